//! With the feature `isle`, compiles the generated rules into Rust.

#[cfg(feature = "isle")]
#[path = "isle/rules.rs"]
mod rules;
#[cfg(feature = "isle")]
#[path = "isle/to_isle.rs"]
mod to_isle;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "isle")]
    {
        let path = std::path::Path::new(&std::env::var("OUT_DIR")?).join("rules.isle");
        std::fs::write(&path, to_isle::source(&rules::generate()))?;
        let options = cranelift_isle::codegen::CodegenOptions {
            exclude_global_allow_pragmas: true,
            ..Default::default()
        };
        let rust = cranelift_isle::compile::from_files([&path], &options);
        let rust = rust.map_err(|errors| format!("{errors:?}"))?;
        std::fs::write(path.with_extension("rs"), rust)?;
    }
    Ok(())
}
