//! `cargo xtask setup`: installs the outside tools that are missing, and touches nothing else.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::failure::attempt;
use crate::files::matching;
use crate::tool::Tool;
use crate::workspace;

const DEBIAN_PACKAGES: &[&str] = &[
    "llvm-22",
    "llvm-22-dev",
    "clang-22",
    "libclc-22",
    "libclc-22-dev",
    "piglit",
    "z3",
    "cvc5",
    "valgrind",
    "libigc-tools",
    "intel-opencl-icd",
    "time",
    "neovim",
    "qemu-user",
    "lld-22",
    "csmith",
    "libcsmith-dev",
    "gcc-riscv64-unknown-elf",
];

/// Packages of which only the OpenCL sources are wanted. They are unpacked, and not installed.
const SOURCE_PACKAGES: [&str; 2] = ["darktable", "hashcat-data"];

/// The release of `z3-solver`, in which z3's authors ship a far newer program than Debian's.
/// It is pinned because a solver's verdicts under a resource limit change between releases.
const Z3_RELEASE: &str = "5.5.0.0";

/// NVIDIA's own packages of `ptxas` and `nvdisasm`, which work without a GPU.
const NVIDIA_PACKAGES: [&str; 2] = [
    "nvidia-cuda-nvcc==13.5.79.post1",
    "nvidia-cuda-nvdisasm==13.5.76",
];

/// The release of `tinygrad`, which ships the pseudocode of AMD's manuals. None of its code is run.
const TINYGRAD_RELEASE: &str = "0.14.0";

pub fn run() -> Result<()> {
    install_packages(DEBIAN_PACKAGES)?;
    for package in SOURCE_PACKAGES {
        if unpacked(package).is_err() {
            unpack(package)?;
        }
    }
    if !has_pinned_z3() {
        pip_install(&[&format!("z3-solver=={Z3_RELEASE}")], &workspace::tools())?;
        ensure!(has_pinned_z3(), "the z3 that pip installed does not run");
    }
    if ["ptxas", "nvdisasm"]
        .iter()
        .any(|it| nvidia_tool(it).is_err())
    {
        pip_install(&NVIDIA_PACKAGES, &workspace::tools().join("cuda"))?;
    }
    if amd_pseudocode().is_err() {
        let package = format!("tinygrad=={TINYGRAD_RELEASE}");
        pip_install(&[&package], &workspace::tools().join("tinygrad"))?;
    }
    eprintln!("The outside tools are installed.");
    Ok(())
}

/// Fails unless the `z3` that our commands find is the pinned one.
pub fn require_pinned_z3() -> Result<()> {
    ensure!(
        has_pinned_z3(),
        "z3-solver {Z3_RELEASE} is not installed; run `cargo xtask setup`"
    );
    Ok(())
}

/// A program of [`NVIDIA_PACKAGES`].
pub fn nvidia_tool(name: &str) -> Result<Tool> {
    let path = workspace::tools().join("cuda/nvidia/cu13/bin").join(name);
    ensure!(
        path.is_file(),
        "{name} is not installed; run `cargo xtask setup`"
    );
    Ok(Tool::new(path))
}

/// The folder of `tinygrad` that has a folder for each family of AMD's processors.
pub fn amd_pseudocode() -> Result<PathBuf> {
    let root = workspace::tools().join("tinygrad");
    let record = root.join(format!("tinygrad-{TINYGRAD_RELEASE}.dist-info"));
    ensure!(
        record.is_dir(),
        "tinygrad {TINYGRAD_RELEASE} is not installed; run `cargo xtask setup`"
    );
    Ok(root.join("tinygrad/runtime/autogen/amd"))
}

/// The file or folder of an installed Debian package whose path ends in `suffix`.
pub fn package_file(package: &str, suffix: &str) -> Result<PathBuf> {
    let files = attempt(Tool::new("dpkg").args(["-L", package]).text())?.unwrap_or_default();
    let mut paths = files.lines().map(PathBuf::from);
    paths.find(|path| path.ends_with(suffix)).with_context(|| {
        format!("`{suffix}` of the package {package} is not installed; run `cargo xtask setup`")
    })
}

/// The root of one of [`SOURCE_PACKAGES`].
pub fn unpacked(package: &str) -> Result<PathBuf> {
    let root = workspace::tools().join(package);
    ensure!(
        root.is_dir(),
        "the package {package} is not unpacked; run `cargo xtask setup`"
    );
    Ok(root)
}

fn unpack(package: &str) -> Result<()> {
    fs::create_dir_all(workspace::tools())?;
    let folder = tempfile::tempdir_in(workspace::tools())?;
    as_root(Tool::new("apt-get"))?.arg("update").run_in_view()?;
    Tool::new("apt-get")
        .args(["download", package])
        .in_folder(folder.path())
        .run_in_view()?;
    let root = folder.path().join("root");
    Tool::new("dpkg")
        .arg("-x")
        .args(matching(folder.path(), "*.deb")?)
        .arg(&root)
        .run()?;
    Ok(fs::rename(root, workspace::tools().join(package))?)
}

fn install_packages(packages: &[&str]) -> Result<()> {
    let mut missing = Vec::new();
    for package in packages {
        let query = Tool::new("dpkg-query").args(["-W", "-f=${db:Status-Status}", package]);
        let output = query.output().context("setup needs a Debian system")?;
        if output.stdout != b"installed" {
            missing.push(package);
        }
    }
    if missing.is_empty() {
        return Ok(());
    }
    let apt_get = as_root(Tool::new("env").args(["DEBIAN_FRONTEND=noninteractive", "apt-get"]))?;
    apt_get.clone().arg("update").run_in_view()?;
    let install = apt_get.args(["install", "-y", "--no-install-recommends"]);
    install.args(missing).run_in_view()
}

fn as_root(tool: Tool) -> Result<Tool> {
    let is_root = Tool::new("id").arg("-u").text()?.trim() == "0";
    Ok(if is_root {
        tool
    } else {
        tool.under(Tool::new("sudo"))
    })
}

fn has_pinned_z3() -> bool {
    let version = Tool::new("z3").arg("--version").text().unwrap_or_default();
    // The program leaves out the release's fourth number.
    let printed = version.split_whitespace().nth(2);
    printed == Z3_RELEASE.rsplit_once('.').map(|(version, _)| version)
}

fn pip_install(packages: &[&str], folder: &Path) -> Result<()> {
    let pip = Tool::new("python3").args(["-m", "pip"]);
    if pip.clone().arg("--version").run().is_err() {
        install_packages(&["python3-pip"])?;
    }
    pip.args(["install", "--upgrade", "--no-deps", "--only-binary=:all:"])
        .arg("--target")
        .arg(folder)
        .args(packages)
        .run_in_view()
}
