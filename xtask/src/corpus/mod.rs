//! piglit's programs as LLVM IR, and what LLVM's own R600 back end makes of them.
//!
//! Everything is made when it is first asked for, and kept in `target/corpus` or `$DAGSEL_CORPUS`:
//!
//! ```text
//! FLAVOUR/NAME.ll               as clang and opt write it, in each flavour
//! retargeted/CPU/NAME.ll        the r600 flavour, with its functions marked for another processor
//! prepared/CPU/NAME.ll          the r600 flavour as LLVM's selector receives it
//! llvm-mir/CPU/NAME.mir         LLVM's selection
//! llvm-object/CPU/NAME.o        that selection, finished
//! cases/NAME.json               the program's cases, for `dagsel run --batch`
//! ```

mod cache;
mod flavour;
mod recipe;

use std::fs;
use std::hash::Hash;
use std::path::Path;

use anyhow::{Context, Result};

use crate::failure::{Kind, LLC, Verdict, attempt};
use crate::launch::{Batch, Launch};
use crate::piglit::{self, Case, Program};
use crate::tool::Tool;
use crate::{llc, parallel, workspace};
pub use cache::Artifact;
use cache::Cache;
pub use flavour::Flavour;
use flavour::Library;
pub use recipe::Source;

pub struct Corpus {
    cache: Cache,
    /// The versions of LLVM's tools, which are an input of every file.
    versions: String,
    r600_library: Library,
    nvptx_library: Library,
    amdgcn_library: Library,
}

/// A piglit program that compiles and links.
pub struct Compiled {
    pub program: Program,
    pub ir: Artifact,
}

impl Corpus {
    pub fn open() -> Result<Self> {
        let root = match std::env::var_os("DAGSEL_CORPUS") {
            Some(folder) => std::path::absolute(folder)?,
            None => workspace::root().join("target/corpus"),
        };
        let version = |tool| {
            let text = Tool::new(tool).arg("--version").text()?;
            Ok(text.lines().next().unwrap_or_default().to_owned())
        };
        let versions = ["clang-22", "opt-22", LLC].map(version);
        Ok(Self {
            cache: Cache::new(root),
            versions: versions.into_iter().collect::<Result<_>>()?,
            r600_library: Flavour::R600.library()?,
            nvptx_library: Flavour::Nvptx.library()?,
            amdgcn_library: Flavour::Amdgcn.library()?,
        })
    }

    /// The file `name`, made again whenever `inputs` or LLVM's version change.
    pub fn cached(
        &self,
        name: &str,
        inputs: impl Hash,
        make: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<Artifact> {
        self.cache.get(name, (&self.versions, inputs), make)
    }

    /// The programs whose name `wanted` accepts and that compile and link in `flavour`.
    pub fn compile(
        &self,
        flavour: Flavour,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<Compiled>> {
        let programs = piglit::programs(wanted)?;
        let irs = parallel::map(&programs, |program| attempt(self.ir(flavour, program)))?;
        let compiled = |(program, ir): (_, Verdict<_>)| {
            Some(Compiled {
                program,
                ir: ir.ok()?,
            })
        };
        Ok(programs.into_iter().zip(irs).filter_map(compiled).collect())
    }

    fn ir(&self, flavour: Flavour, program: &Program) -> Result<Artifact> {
        let library = self.library(flavour);
        let clang = flavour.clang(library, &program.source, &program.build_options);
        let opt = Tool::new("opt-22")
            .args(["-S", "-passes=internalize,always-inline,globaldce"])
            .arg(format!(
                "-internalize-public-api-list={}",
                program.kernels().join(",")
            ));
        let source = fs::read(&program.source)
            .with_context(|| format!("cannot read {}", program.source.display()))?;
        let inputs = (clang.to_string(), opt.to_string(), library.hash, source);
        self.cached(&format!("{flavour}/{}.ll", program.name), inputs, || {
            let ir = opt.input(clang.run()?).text()?;
            match undefined_function(&ir) {
                Some(name) => Err(clang.failure(Kind::Refused, format!("nothing defines {name}")))?,
                None => Ok(ir.into_bytes()),
            }
        })
    }

    fn library(&self, flavour: Flavour) -> &Library {
        match flavour {
            Flavour::R600 => &self.r600_library,
            Flavour::Nvptx => &self.nvptx_library,
            Flavour::Amdgcn => &self.amdgcn_library,
        }
    }

    /// The IR of any OpenCL file, with all its kernels.
    pub fn linked(
        &self,
        flavour: Flavour,
        name: &str,
        source: &Path,
        options: &[String],
    ) -> Result<Artifact> {
        let library = self.library(flavour);
        let clang = flavour.clang(library, source, options);
        let inputs = (clang.to_string(), library.hash, fs::read(source)?);
        self.cached(&format!("{flavour}/{name}.ll"), inputs, || clang.run())
    }

    /// A file of launches, for `dagsel run --batch`.
    pub fn batch(&self, name: &str, launches: &[Launch]) -> Result<Batch> {
        let json = || Ok(serde_json::to_vec(launches)?);
        let file = self.cached(&format!("cases/{name}.json"), launches, json)?;
        Ok(Batch {
            path: file.path,
            launches: launches.len(),
        })
    }

    /// The launches of a program's cases, in their order.
    pub fn cases(&self, program: &Program) -> Result<Batch> {
        let launches: Vec<_> = program.cases.iter().map(Case::launch).collect();
        self.batch(&program.name, &launches)
    }

    /// The programs whose name `wanted` accepts and that llc takes all the way to an object.
    pub fn compiled_by_llc(
        &self,
        cpu: &str,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<Compiled>> {
        let programs = self.compile(Flavour::R600, wanted)?;
        let objects = parallel::map(&programs, |compiled| {
            attempt(
                self.prepared(compiled, cpu)
                    .and_then(|_| self.llvm_object(compiled, cpu)),
            )
        })?;
        let finished = programs
            .into_iter()
            .zip(objects)
            .filter(|(_, object)| object.is_ok());
        Ok(finished.map(|(compiled, _)| compiled).collect())
    }

    /// The forms in which dagsel must take a program of the r600 flavour, each with its name.
    /// The prepared form is absent where LLVM's selection fails.
    pub fn forms(&self, compiled: &Compiled, cpu: &str) -> Result<Vec<(&'static str, Artifact)>> {
        let mut forms = vec![("clang", compiled.ir.clone())];
        forms.extend(attempt(self.prepared(compiled, cpu))?.map(|ir| ("prepared", ir)));
        Ok(forms)
    }

    /// The program after llc's IR passes, which is what LLVM's selector receives.
    pub fn prepared(&self, compiled: &Compiled, cpu: &str) -> Result<Artifact> {
        let mir = self.llvm_mir(compiled, cpu)?;
        let name = format!("prepared/{cpu}/{}.ll", compiled.program.name);
        self.cached(&name, &mir, || {
            Ok(llc::embedded_ir(&fs::read_to_string(&mir.path)?).into_bytes())
        })
    }

    /// LLVM's selection of the program, whether or not llc can finish it.
    pub fn llvm_mir(&self, compiled: &Compiled, cpu: &str) -> Result<Artifact> {
        let ir = self.retargeted(compiled, cpu)?;
        let llc = llc::select(&ir.path, cpu);
        let name = format!("llvm-mir/{cpu}/{}.mir", compiled.program.name);
        self.cached(&name, (llc.to_string(), &ir), || llc.run())
    }

    /// The program with `cpu` as its functions' processor, which in llc wins over `-mcpu`.
    fn retargeted(&self, compiled: &Compiled, cpu: &str) -> Result<Artifact> {
        if cpu == flavour::R600_CPU {
            return Ok(compiled.ir.clone());
        }
        let [old, new] = [flavour::R600_CPU, cpu].map(|cpu| format!(r#""target-cpu"="{cpu}""#));
        let name = format!("retargeted/{cpu}/{}.ll", compiled.program.name);
        self.cached(&name, &compiled.ir, || {
            let ir = fs::read_to_string(&compiled.ir.path)?;
            Ok(ir.replace(&old, &new).into_bytes())
        })
    }

    /// The object that llc makes from its own selection.
    pub fn llvm_object(&self, compiled: &Compiled, cpu: &str) -> Result<Artifact> {
        let mir = self.llvm_mir(compiled, cpu)?;
        let llc = llc::finish(&mir.path, cpu);
        let name = format!("llvm-object/{cpu}/{}.o", compiled.program.name);
        self.cached(&name, (llc.to_string(), &mir), || llc.run())
    }
}

/// The first function that `ir` only declares, apart from intrinsics and those of NVIDIA's library.
pub fn undefined_function(ir: &str) -> Option<&str> {
    let declarations = ir.lines().filter(|line| line.starts_with("declare "));
    let mut names = declarations.filter_map(|line| line.split_once('@')?.1.split('(').next());
    names.find(|name| !name.starts_with("llvm.") && !name.starts_with("__nv_"))
}

/// `cargo xtask corpus`: fills the cache and prints what it holds.
pub fn fill() -> Result<()> {
    let corpus = Corpus::open()?;
    for flavour in Flavour::ALL {
        let compiled = corpus.compile(flavour, |_| true)?;
        parallel::map(&compiled, |compiled| corpus.cases(&compiled.program))?;
        let programs = || compiled.iter().map(|compiled| &compiled.program);
        println!(
            "{}: {} programs, {} kernels, {} cases",
            corpus.cache.root().join(flavour.to_string()).display(),
            compiled.len(),
            programs().map(|p| p.kernels().len()).sum::<usize>(),
            programs().map(|p| p.cases.len()).sum::<usize>(),
        );
    }
    for cpu in llc::COMPUTE_CPUS {
        let programs = corpus.compiled_by_llc(cpu, |_| true)?;
        println!("llc compiles {} programs for {cpu}", programs.len());
    }
    Ok(())
}
