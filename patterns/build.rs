//! Lists the `.td` files of this package for `include_str!`.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let mut files = Vec::new();
    collect(Path::new("."), &mut files)?;
    files.sort();
    let entries = files.iter().map(|path| {
        let parts: Vec<_> = path.iter().skip(1).map(|it| it.to_string_lossy()).collect();
        let name = parts.join("/");
        format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {name:?}))),")
    });
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(
        out.join("files.rs"),
        format!("&[{}]", entries.collect::<String>()),
    )
}

fn collect(directory: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(directory)? {
        let path = entry?.path();
        if path.is_dir() {
            collect(&path, files)?;
        } else if path.extension().is_some_and(|extension| extension == "td") {
            files.push(path);
        }
    }
    Ok(())
}
