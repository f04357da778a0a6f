//! Where each name is declared and used, for editors and for warnings.

use dagsel_diagnostics::Span;

/// A declaration, with its uses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    /// For a def, the name that evaluation gave it.
    pub text: String,
    /// What declares it.
    pub kind: NameKind,
    /// The name in the declaration. The defs of one `def` statement share it.
    pub span: Span,
    /// The top-level statement that it is local to, if any.
    pub scope: Option<Span>,
    /// Where it is written as a name. Pasted and `!cast` names are not followed.
    pub uses: Vec<Span>,
}

/// What a [`Name`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    /// A `class`.
    Class,
    /// A `multiclass`.
    Multiclass,
    /// A `def`, or one of those that a `defm` makes.
    Def,
    /// A `defvar` or a `defset`.
    Variable,
    /// A template parameter.
    Parameter,
    /// The variable of a loop, or of an operator such as `!foreach`.
    Iterator,
    /// A field of a class or a def.
    Field,
}
