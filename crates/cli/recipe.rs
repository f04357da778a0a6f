//! The commands that make LLVM IR which dagsel can select. `docs/llvm-ir.md` explains them.

const OPENCL: &str = "clang -x cl -O2 -target nvptx64--nvidiacl -Xclang -cl-ext=+all -Xclang -default-function-attr -Xclang fpmath=2.5 \
                      -Xclang -mlink-builtin-bitcode -Xclang libclc.bc -S -emit-llvm";
const LIBRARY: &str = "llvm-extract --delete --rfunc='^_Z[0-9]+(get_|isinf|barrier|.*mem_fence|atomic_.*_explicit|native_|m(ad|ul)24|(clamp|f?min|f?max|sqrt|pow|sin|cos|(exp|log)(2|10)?)(Dv[0-9]+_)?f)' \
                       /usr/lib/clc/nvptx64--nvidiacl.bc -o libclc.bc";
const OPENCL_32: &str = "-target r600-- -mcpu=cypress";

/// The language of a source file, and the command that compiles it.
pub fn for_source(name: &str) -> Option<(&'static str, String)> {
    let (language, command) = match name.rsplit_once('.')?.1 {
        "cl" => (
            "OpenCL",
            "clang -x cl -O2 -target nvptx64--nvidiacl -S -emit-llvm",
        ),
        "cu" => ("CUDA", "clang -x cuda -O2 --cuda-device-only -S -emit-llvm"),
        "c" | "cc" | "cpp" => ("C or C++", "clang -O2 -S -emit-llvm"),
        "rs" => (
            "Rust",
            "rustc --crate-type lib -O -C panic=abort -C relocation-model=static --emit=llvm-ir",
        ),
        _ => return None,
    };
    Some((language, format!("{command} {name}")))
}

/// How to define the function that `message` says is undefined, if it may be one of OpenCL's.
pub fn for_callee(message: &str, program: &str) -> Option<String> {
    let is_mangled = message.contains("`@_Z") || message.contains("`_Z");
    (is_mangled && program.contains("!opencl.")).then(|| {
        format!(
            "libclc defines OpenCL's built-in functions: make a copy of it with `{LIBRARY}`, and \
             compile with `{OPENCL}`; for 32-bit addresses, take `{OPENCL_32}` and `cypress-r600--.bc`"
        )
    })
}
