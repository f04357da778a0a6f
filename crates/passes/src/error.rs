//! Why a function cannot be compiled.

use std::fmt;

use dagsel_runtime::description::{Description, ProcessorId};
use dagsel_runtime::ir::{Function, Module, NodeId, Type};
use dagsel_runtime::rewrite::RewriteError;
use dagsel_runtime::text::describe_node;

/// The kinds of error that a tool may treat specially.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// Nothing defines a callee. All its callers then have the same message.
    UnknownCallee,
    /// No rule selects a node, and the pattern file does not say why.
    Unselectable,
    /// An `Unsupported` record says that the processor cannot compute with this type.
    NoArithmetic(Type),
    /// The selected code, or its text, breaks a rule of the target.
    BadOutput,
}

/// A fault of the input or of the pattern file, with its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The function's name, empty if the fault is the pattern file's.
    pub function: String,
    /// The line of the input, 0 if there is none.
    pub line: u32,
    pub message: String,
    pub cause: Option<Cause>,
}

impl Error {
    /// An error at the line that `node` comes from.
    pub fn at(function: &Function, node: NodeId, message: impl Into<String>) -> Error {
        Error {
            line: function[node].line,
            ..Error::in_function(function, message)
        }
    }

    /// An error at the line where a function starts.
    pub fn in_function(function: &Function, message: impl Into<String>) -> Error {
        Error {
            function: function.signature.name.clone(),
            line: function.signature.line,
            message: message.into(),
            cause: None,
        }
    }

    pub fn because(self, cause: Cause) -> Error {
        Error {
            cause: Some(cause),
            ..self
        }
    }

    pub(crate) fn unselectable(
        module: &Module,
        function: &Function,
        node: NodeId,
        description: &Description,
        processor: ProcessorId,
    ) -> Error {
        let shown = describe_node(function, node, module, &description.operations);
        let processor = &description[processor].name;
        Error::at(
            function,
            node,
            format!("cannot select `{shown}` for {processor}"),
        )
        .because(Cause::Unselectable)
    }

    pub(crate) fn in_rewriting(
        function: &Function,
        error: RewriteError,
        description: &Description,
    ) -> Error {
        let RewriteError::Loop { rules, line } = error else {
            return Error::in_patterns(error.to_string());
        };
        let names = rules.iter().map(|rule| {
            let rule = &description[*rule];
            format!("`{}` ({}:{})", rule.name, rule.file, rule.line)
        });
        let names = Vec::from_iter(names).join(", ");
        Error {
            line,
            ..Error::in_function(
                function,
                format!("these rules rewrite without end: {names}"),
            )
        }
    }

    pub fn in_patterns(message: String) -> Error {
        Error {
            function: String::new(),
            line: 0,
            message,
            cause: None,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.function.as_str(), self.line) {
            ("", 0) => f.write_str(&self.message),
            (name, 0) => write!(f, "in `@{name}`: {}", self.message),
            (name, line) => write!(f, "in `@{name}`, line {line}: {}", self.message),
        }
    }
}

impl std::error::Error for Error {}
