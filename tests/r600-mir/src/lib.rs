//! Reads the R600 MIR that LLVM 22 has after `finalize-isel`, so that its selection can be simulated.
//!
//! An instruction is known by its mnemonic and its `Format`, as the printer writes them. Only
//! LLVM's target-independent instructions, such as `COPY` and `PHI`, are named here.

mod body;
mod document;
mod template;

use dagsel_passes::{Error, pipeline};
use dagsel_runtime::ir::{Function, Module, SlotId, Space};
use dagsel_targets::{Compiled, Compiler};

use self::document::Fault;
pub use self::document::embedded_ir;

/// The code that the MIR file `text` has for `function`. That, and `module`, come from the file's
/// [`embedded_ir`]. The nodes of the function that is given back only carry line numbers.
pub fn read_function(
    compiler: &Compiler,
    module: &Module,
    function: &Function,
    text: &str,
) -> Result<Compiled, Error> {
    let (description, signature) = (&*compiler.description, &function.signature);
    let error = |(line, message): Fault| Error {
        function: signature.name.clone(),
        line,
        message,
        cause: None,
    };
    let document = document::find(text, &signature.name)
        .ok_or_else(|| error((signature.line, "the function has no machine code".into())))?;

    // LLVM has made constants of all local and private addresses.
    let mut layout = pipeline::entry_layout(module, function, compiler.settings()?)?;
    let local = (description.machine).memory(compiler.selector.processor(), Space::LOCAL);
    layout.local.size = local.and_then(|it| it.size).unwrap_or(0);
    for (index, object) in document.stack().map_err(error)?.into_iter().enumerate() {
        let size = object.size.saturating_add(3) & !3;
        (layout.frame.place(SlotId::new(index), size, object.align))
            .ok_or_else(|| error((signature.line, "the frame is too large".into())))?;
    }

    let templates = template::Templates::new(description).map_err(Error::in_patterns)?;
    let (function, code) =
        body::read(&templates, module, signature, document.section("body")).map_err(error)?;
    Ok(Compiled {
        function,
        code,
        layout,
    })
}
