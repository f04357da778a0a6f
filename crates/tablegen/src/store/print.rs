//! Types, values and records as `llvm-tblgen` prints them, which `!repr` and the JSON expose.

use std::fmt::{self, Display, Formatter, from_fn};

use dagsel_diagnostics::{Diagnostic, Span};

use super::stack::with_stack;
use super::{Head, Op, RecordId, Store, Symbol, Type, TypeId, ValueId};

fn separated<T: Display>(f: &mut Formatter, items: impl IntoIterator<Item = T>) -> fmt::Result {
    for (index, item) in items.into_iter().enumerate() {
        f.write_str(if index == 0 { "" } else { ", " })?;
        item.fmt(f)?;
    }
    Ok(())
}

impl Store {
    pub fn show_type(&self, ty: TypeId) -> impl Display {
        from_fn(move |f| self.write_type(f, ty))
    }

    fn write_type(&self, f: &mut Formatter, ty: TypeId) -> fmt::Result {
        match self.ty(ty) {
            Type::Unset => f.write_str("?"),
            Type::Bit => f.write_str("bit"),
            Type::Int => f.write_str("int"),
            Type::String => f.write_str("string"),
            Type::Dag => f.write_str("dag"),
            Type::Bits(width) => write!(f, "bits<{width}>"),
            Type::List(element) => write!(f, "list<{}>", self.show_type(*element)),
            Type::Record(classes) => {
                let mut names: Vec<_> = classes.iter().map(|&it| self.name_of(it)).collect();
                names.sort_unstable();
                match names[..] {
                    [only] => f.write_str(only),
                    _ => write!(f, "{{{}}}", names.join(", ")),
                }
            }
        }
    }

    pub fn show(&self, value: ValueId) -> impl Display {
        from_fn(move |f| with_stack(|| self.write_value(f, value)))
    }

    /// A string without its quotes; any other value as usual.
    pub fn show_bare(&self, value: ValueId) -> impl Display {
        from_fn(move |f| match self.as_str(value) {
            Some(text) => f.write_str(text),
            None => self.show(value).fmt(f),
        })
    }

    /// A value in backquotes, cut short to suit a message.
    pub fn quote(&self, value: ValueId) -> String {
        const LONGEST: usize = 80;
        let text = self.show(value).to_string();
        match text.len() {
            0..=LONGEST => format!("`{text}`"),
            _ => format!("`{}...`", &text[..text.floor_char_boundary(LONGEST)]),
        }
    }

    /// A value and its type, for a message.
    pub fn describe(&self, value: ValueId) -> String {
        match self[value].ty {
            TypeId::UNSET => self.quote(value),
            TypeId::ANY_RECORD => format!("{}, a record of no class", self.quote(value)),
            ty => format!("{} of type `{}`", self.quote(value), self.show_type(ty)),
        }
    }

    /// The error for a name that is none of `known`, with a suggestion if one is close.
    pub fn unknown(
        &self,
        what: &str,
        name: Symbol,
        span: Span,
        known: impl IntoIterator<Item = Symbol>,
    ) -> Box<Diagnostic> {
        let known = known.into_iter().map(|it| self.text(it));
        crate::unknown(what, self.text(name), span, known)
    }

    fn write_value(&self, f: &mut Formatter, value: ValueId) -> fmt::Result {
        let operands = self.operands(value);
        let shown = operands.iter().map(|&operand| self.show(operand));
        match self[value].head {
            Head::Unset => f.write_str("?"),
            Head::Bit(bit) => u8::from(bit).fmt(f),
            Head::Int(number) => number.fmt(f),
            Head::String(text) => write!(f, "\"{}\"", self.text(text)),
            Head::Code(text) => write!(f, "[{{{}}}]", self.text(text)),
            Head::Def(record) => self.show_bare(self[record].name).fmt(f),
            Head::Variable(name) | Head::AnonymousName(name) => f.write_str(self.text(name)),
            Head::Bits => {
                f.write_str("{ ")?;
                separated(f, shown.rev())?;
                f.write_str(" }")
            }
            Head::List => {
                f.write_str("[")?;
                separated(f, shown)?;
                f.write_str("]")
            }
            Head::Dag => {
                for (index, &[value, name]) in operands.as_chunks().0.iter().enumerate() {
                    f.write_str(["(", " ", ", "][index.min(2)])?;
                    self.show(value).fmt(f)?;
                    if let Some(name) = self.as_str(name) {
                        write!(f, ":${name}")?;
                    }
                }
                f.write_str(")")
            }
            Head::BitOf(index) => write!(f, "{}{{{index}}}", self.show(operands[0])),
            Head::FieldOf(name) => write!(f, "{}.{}", self.show(operands[0]), self.text(name)),
            Head::NamedArgument(_) => self.show(operands[0]).fmt(f),
            Head::Instance(class) => {
                write!(f, "{}<", self.name_of(class))?;
                let arguments = operands.iter().enumerate().map(|(position, &argument)| {
                    from_fn(move |f| match self[argument].head {
                        Head::NamedArgument(index) => {
                            let name = self.text(self[class].parameters[index as usize].name);
                            write!(f, "\"{name}\": {}", self.show(argument))
                        }
                        _ => write!(f, "{position}: {}", self.show(argument)),
                    })
                });
                separated(f, arguments)?;
                f.write_str(">")
            }
            Head::Op(op, ty) => self.write_operator(f, op, ty, operands),
        }
    }

    fn write_operator(
        &self,
        f: &mut Formatter,
        op: Op,
        ty: TypeId,
        operands: &[ValueId],
    ) -> fmt::Result {
        let show = |index: usize| self.show(operands[index]);
        match op {
            Op::Element | Op::Slice => return write!(f, "{}[{}]", show(0), show(1)),
            Op::Through => return write!(f, "{}...{}", show(0), show(1)),
            _ if op.needs_type() => write!(f, "{}<{}>(", op.name(), self.show_type(ty))?,
            _ => write!(f, "{}(", op.name())?,
        }
        for (index, &operand) in operands.iter().enumerate() {
            f.write_str(match index {
                0 => "",
                _ if op == Op::Cond && index % 2 == 1 => ": ",
                _ => ", ",
            })?;
            match (op, index) {
                (Op::Foreach | Op::Filter, 0) | (Op::Foldl, 2 | 3) => {
                    self.show_bare(operand).fmt(f)?
                }
                _ => self.show(operand).fmt(f)?,
            }
        }
        f.write_str(")")
    }

    pub fn show_record(&self, record: RecordId) -> impl Display {
        from_fn(move |f| {
            write!(f, "{} {{", self.show_bare(self[record].name))?;
            for (index, class) in self.superclasses(record).enumerate() {
                f.write_str(if index == 0 { "\t// " } else { " " })?;
                f.write_str(self.name_of(class))?;
            }
            writeln!(f)?;
            let fields = &self[record].fields;
            let marked = fields.iter().filter(|field| field.is_marked);
            for field in marked.chain(fields.iter().filter(|field| !field.is_marked)) {
                f.write_str(if field.is_marked { "  field " } else { "  " })?;
                match self[field.value].head {
                    Head::Code(_) => f.write_str("code")?,
                    _ => self.write_type(f, field.ty)?,
                }
                writeln!(
                    f,
                    " {} = {};",
                    self.text(field.name),
                    self.show(field.value)
                )?;
            }
            writeln!(f, "}}")
        })
    }
}
