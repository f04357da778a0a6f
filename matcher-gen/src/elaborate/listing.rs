//! A `spell` term, flattened into pieces that each have their conditions.

use dagsel_diagnostics::Span;
use dagsel_runtime::description::{Field, FieldKind, Listing, ListingPiece, Shown};
use dagsel_runtime::ir::Type;
use dagsel_tablegen::{DagArg, Record};

use super::context::Context;
use super::failure::{Fallible, fail};
use super::fields::{Fields, is_headed_by, value_type};
use super::limits;
use super::vocabulary::unnamed_field;

impl<'r> Context<'r> {
    pub(super) fn listing(
        &self,
        record: Record<'r>,
        field: &str,
        outputs: &[Field],
    ) -> Fallible<Option<Listing>> {
        let Some(term) = record.optional_term(field) else {
            return Ok(None);
        };
        let span = term.span();
        let flag = unnamed_field(FieldKind::Immediate, Type::I1);
        let kinds = outputs
            .iter()
            .map(|it| (format!("{}_is_register", it.name), &flag, span));
        let mut flattener = Flattener {
            context: self,
            outputs,
            variables: (outputs.iter().map(|it| (it.name.clone(), it, span)))
                .chain(kinds)
                .collect(),
            conditions: Vec::new(),
            steps: 0,
            listing: Listing::default(),
        };
        flattener.piece(DagArg {
            value: record.get(field, Some)?,
            name: None,
            span,
        })?;
        Ok(Some(flattener.listing))
    }
}

struct Flattener<'c, 'r> {
    context: &'c Context<'r>,
    outputs: &'c [Field],
    /// What terms can read.
    variables: Vec<(String, &'c Field, Span)>,
    /// The choices that lead to the current piece.
    conditions: Vec<(usize, u32)>,
    steps: usize,
    listing: Listing,
}

impl<'r> Flattener<'_, 'r> {
    fn piece(&mut self, piece: DagArg<'r>) -> Fallible<()> {
        self.steps += 1;
        if self.steps > limits::LISTING_PIECES {
            let most = limits::LISTING_PIECES;
            return fail(piece.span, format!("a listing has at most {most} pieces"));
        }
        let shown = match (piece.value.as_dag(), piece.value.as_str()) {
            (Some(dag), _) if is_headed_by(dag, "spell") => {
                return dag.args().try_for_each(|it| self.piece(it));
            }
            (Some(dag), _) if is_headed_by(dag, "spell_by") => {
                let mut arguments = dag.args();
                let Some(selector) = arguments.next() else {
                    return fail(piece.span, "`spell_by` needs a number to choose by");
                };
                let selector = self.number(selector)?;
                for (value, choice) in (0..).zip(arguments) {
                    self.conditions.push((selector, value));
                    self.piece(choice)?;
                    self.conditions.pop();
                }
                return Ok(());
            }
            (Some(_), _) => Shown::Number(self.number(piece)?),
            (_, Some(text)) => Shown::Text(text.to_owned()),
            _ => self.output(piece)?,
        };
        let conditions = self.conditions.clone();
        self.listing.pieces.push(ListingPiece { conditions, shown });
        Ok(())
    }

    fn number(&mut self, term: DagArg<'r>) -> Fallible<usize> {
        let scalars = self.context.universe.scalars;
        let number = self.context.arithmetic(term, scalars, &self.variables, 0)?;
        self.listing.numbers.push(number);
        Ok(self.listing.numbers.len() - 1)
    }

    fn output(&self, piece: DagArg<'r>) -> Fallible<Shown> {
        let mut names = self.outputs.iter().map(|it| it.name.as_str());
        let Some(index) = names.position(|name| Some(name) == piece.name) else {
            return fail(piece.span, "expected text, a term or an output of the form");
        };
        let ty = match piece.value.as_record() {
            Some(ty) if ty.is_a("ValueType") => value_type(ty)?,
            _ if piece.value.is_unset() => self.outputs[index].ty,
            _ => return fail(piece.span, "only a type can stand before an output"),
        };
        Ok(Shown::Output(index, ty))
    }
}
