//! Typed rules and terms as one line of text, close to how they are written.
//!
//! A type is shown on variables, and on terms whose type differs from that of their first operand.
//! A term with several users is named `$tN` where it first appears.

use std::fmt::{self, Display, Formatter};

use dagsel_runtime::description::Description;
use dagsel_runtime::ir::{Op, Type};
use dagsel_runtime::term::{Fact, Qualifiers, TermId, TermKind, Terms};
use dagsel_runtime::text::write_constant;

use crate::rules::{Rule, RuleKind, Variable, VariableKind};

impl Rule {
    /// `left if guard => right`.
    pub fn display<'a>(&'a self, description: &'a Description) -> impl Display + 'a {
        fmt::from_fn(move |f| {
            let roots = [&[self.left], &self.guards[..], &self.effects, &self.results].concat();
            let mut notation = Notation::new(description, &self.terms, &self.variables, &roots);
            notation.write(f, self.left)?;
            for (index, &guard) in self.guards.iter().enumerate() {
                f.write_str(if index == 0 { " if " } else { " and " })?;
                notation.write(f, guard)?;
            }
            f.write_str(" =>")?;
            if let RuleKind::Alternative(form) = self.kind {
                write!(f, " {}", description[form].name)?;
            }
            for &effect in &self.effects {
                f.write_str(" ")?;
                notation.write(f, effect)?;
                f.write_str(";")?;
            }
            for (index, &result) in self.results.iter().enumerate() {
                f.write_str(if index == 0 { " " } else { ", " })?;
                notation.write(f, result)?;
            }
            Ok(())
        })
    }

    /// One of the rule's terms.
    pub fn display_term<'a>(
        &'a self,
        description: &'a Description,
        term: TermId,
    ) -> impl Display + 'a {
        fmt::from_fn(move |f| {
            Notation::new(description, &self.terms, &self.variables, &[term]).write(f, term)
        })
    }
}

/// Writes terms of one arena. It remembers which it has written.
pub struct Notation<'a> {
    description: &'a Description,
    terms: &'a Terms,
    /// The names of variables. A variable beyond this list is shown by number.
    variables: &'a [Variable],
    uses: Vec<u32>,
    is_written: Vec<bool>,
}

impl<'a> Notation<'a> {
    /// `roots` are all the terms that will be written.
    pub fn new(
        description: &'a Description,
        terms: &'a Terms,
        variables: &'a [Variable],
        roots: &[TermId],
    ) -> Self {
        let mut uses = vec![0; terms.len()];
        for root in roots {
            uses[root.index()] += 1;
        }
        for (id, term) in terms.iter().rev() {
            if uses[id.index()] > 0 {
                for operand in &term.operands {
                    uses[operand.index()] += 1;
                }
            }
        }
        Notation {
            description,
            terms,
            variables,
            uses,
            is_written: vec![false; terms.len()],
        }
    }

    pub fn write(&mut self, f: &mut Formatter, root: TermId) -> fmt::Result {
        let mut open = Vec::new();
        let mut next = Some(root);
        loop {
            if let Some(id) = next
                && self.start(f, id)?
            {
                open.push(self.terms[id].operands.iter().enumerate());
            }
            let Some(operands) = open.last_mut() else {
                return Ok(());
            };
            next = match operands.next() {
                Some((index, &operand)) => {
                    f.write_str(if index == 0 { " " } else { ", " })?;
                    Some(operand)
                }
                None => {
                    open.pop();
                    f.write_str(")")?;
                    None
                }
            };
        }
    }

    /// Writes a term up to its operands, and says whether it has opened a bracket.
    fn start(&mut self, f: &mut Formatter, id: TermId) -> Result<bool, fmt::Error> {
        let (term, description) = (&self.terms[id], self.description);
        let is_repeated = std::mem::replace(&mut self.is_written[id.index()], true);
        let whole = |written: fmt::Result| written.map(|()| false);
        match term.kind {
            TermKind::Constant(bits) => return whole(f.write_str(&write_constant(bits, term.ty))),
            TermKind::Register(it) => return whole(f.write_str(&description[it].name)),
            TermKind::Variable(number) => {
                return whole(self.variable(f, number, term.ty, is_repeated));
            }
            _ if is_repeated => return whole(write!(f, "$t{}", id.index())),
            TermKind::Operation(op, _) => write!(f, "({}", description.op_name(op))?,
            TermKind::Result(index) => write!(f, "(result{index}")?,
            TermKind::Fact(fact) => write!(f, "({}", Fact::NAMED[fact as usize].1)?,
            TermKind::Instruction(it) => write!(f, "({}", description[it].name)?,
            TermKind::Form(it) => write!(f, "({}", description[it].name)?,
            TermKind::Rust(hook) => write!(f, "(rust{}", hook.index())?,
        }
        let is_told = |&first: &TermId| {
            self.terms[first].ty == term.ty
                && !matches!(self.terms[first].kind, TermKind::Constant(_))
        };
        if term.ty != Type::VOID && !term.operands.first().is_some_and(is_told) {
            write!(f, ".{}", term.ty)?;
        }
        if let TermKind::Operation(_, qualifiers) = term.kind
            && qualifiers != Qualifiers::default()
        {
            write!(f, "<{}>", qualifier_names(qualifiers).join(" "))?;
        }
        if self.uses[id.index()] > 1 {
            write!(f, ":$t{}", id.index())?;
        }
        Ok(true)
    }

    fn variable(&self, f: &mut Formatter, number: u32, ty: Type, is_repeated: bool) -> fmt::Result {
        let variable = self.variables.get(number as usize);
        match variable.map(|it| it.kind) {
            _ if is_repeated => {}
            Some(VariableKind::Leaf(Op::CONSTANT)) => write!(f, "imm.{ty}:")?,
            Some(VariableKind::Leaf(Op::BB)) => write!(f, "bb:")?,
            Some(VariableKind::Leaf(op)) => write!(f, "{op:?}.{ty}:")?,
            _ => write!(f, "{ty}:")?,
        }
        match variable {
            Some(variable) => write!(f, "${}", variable.name),
            None => write!(f, "${number}"),
        }
    }
}

fn qualifier_names(qualifiers: Qualifiers) -> Vec<String> {
    let marks = [
        (qualifiers.same_flags, "same_flags"),
        (qualifiers.one_use, "one_use"),
        (qualifiers.maybe_volatile, "maybe_volatile"),
        (qualifiers.not_atomic, "not_atomic"),
    ];
    let marks = marks
        .into_iter()
        .filter_map(|(is_set, name)| is_set.then_some(name));
    (qualifiers.flags.names().chain(marks).map(str::to_owned))
        .chain(qualifiers.spaces.iter().map(|space| space.to_string()))
        .chain(qualifiers.align.map(|bytes| format!("align{bytes}")))
        .chain(qualifiers.consistency.words())
        .chain(qualifiers.accuracy.map(|it| format!("{}ulp", it.ulps)))
        .collect()
}
