//! The `Semantics` of instructions, forms and declared operations. A term is evaluated once, and
//! only on the paths through `select`s that need it.

use dagsel_runtime::description::{Field, Semantics};
use dagsel_runtime::ir::{Consistency, Op, OpClass, Type};
use dagsel_runtime::term::{Qualifiers, TermId, TermKind, Terms};

use super::context::{FlagSet, MatchContext, Modelled};
use super::effects::Place;
use super::{Chooser, Lane, Lanes, Machine, Strength, carrier, result};
use crate::formula::{FALSE, Node};

/// The terms of one semantics, as far as they are evaluated.
struct Frame<'a> {
    terms: &'a Terms,
    variables: &'a [Lanes],
    results: Vec<Option<Vec<Lanes>>>,
    /// For a term whose evaluation depended on the path condition, the conditions under which it
    /// has been evaluated.
    paths: Vec<Vec<Node>>,
    /// The path conditions of the enclosing `select` arms.
    open_paths: Vec<Node>,
}

impl Machine<'_> {
    /// The results of an instruction or a form, whose fields are given these values.
    pub fn described(
        &mut self,
        name: &str,
        semantics: Option<&Semantics>,
        fields: &[Field],
        values: &[Lanes],
    ) -> Modelled<Vec<Lanes>> {
        let semantics = semantics.ok_or_else(|| format!("`{name}` has no semantics"))?;
        let inputs = fields
            .iter()
            .zip(values)
            .map(|(field, value)| self.read_as(value, field.ty));
        let inputs: Vec<_> = inputs.collect();
        self.semantics(semantics, &inputs)
    }

    pub(super) fn semantics(
        &mut self,
        semantics: &Semantics,
        variables: &[Lanes],
    ) -> Modelled<Vec<Lanes>> {
        let mut frame = Frame {
            terms: &semantics.terms,
            variables,
            results: vec![None; semantics.terms.len()],
            paths: vec![Vec::new(); semantics.terms.len()],
            open_paths: vec![self.path],
        };
        for &effect in &semantics.effects {
            self.demand(&mut frame, effect)?;
        }
        (semantics.results.iter())
            .map(|&it| self.value(&mut frame, it))
            .collect()
    }

    fn value(&mut self, frame: &mut Frame, id: TermId) -> Modelled<Lanes> {
        self.demand(frame, id)?;
        result(frame.results[id.index()].as_deref(), 0)
    }

    /// Evaluates a term on the current path, unless it has already been evaluated there.
    fn demand(&mut self, frame: &mut Frame, id: TermId) -> Modelled<()> {
        let (f, paths) = (self.f, &frame.paths[id.index()]);
        let is_open = paths.iter().any(|it| frame.open_paths.contains(it));
        if frame.results[id.index()].is_some() && (paths.is_empty() || is_open) {
            self.path_uses += usize::from(is_open);
            return Ok(());
        }
        // A term that several arms use has its effects on the first path that reaches it.
        let (is_done, uses) = (f.any(paths.iter().copied()), self.path_uses);
        let mut results = self.only_if(frame, f.not(is_done), |machine, frame| {
            stacker::maybe_grow(256 << 10, 4 << 20, || machine.compute(frame, id))
        })?;
        let earlier = frame.results[id.index()].iter().flatten();
        for (result, earlier) in results.iter_mut().zip(earlier) {
            for (lane, &earlier) in result.lanes.iter_mut().zip(&earlier.lanes) {
                *lane = Lane::select(f, is_done, earlier, *lane);
            }
        }
        frame.results[id.index()] = Some(results);
        if self.path_uses > uses || is_done != FALSE {
            self.path_uses += 1;
            frame.paths[id.index()].push(self.path);
        }
        Ok(())
    }

    fn compute(&mut self, frame: &mut Frame, id: TermId) -> Modelled<Vec<Lanes>> {
        let term = &frame.terms[id];
        let operands = match (term.kind, &term.operands[..]) {
            (TermKind::Variable(number), _) => {
                return Ok(vec![frame.variables[number as usize].clone()]);
            }
            (TermKind::Result(index), &[of]) => {
                self.demand(frame, of)?;
                return Ok(vec![result(
                    frame.results[of.index()].as_deref(),
                    index.into(),
                )?]);
            }
            (TermKind::Operation(Op::SELECT, _), &[condition, on_true, on_false])
                if !frame.terms[condition].ty.is_vector() =>
            {
                let condition = self.value(frame, condition)?;
                let holds = condition.lane(0).bits;
                let on_true = self.arm(frame, on_true, holds)?;
                let on_false = self.arm(frame, on_false, self.f.not(holds))?;
                vec![condition, on_true, on_false]
            }
            (_, operands) => (operands.iter())
                .map(|&it| self.value(frame, it))
                .collect::<Modelled<_>>()?,
        };
        let context = match term.kind {
            TermKind::Operation(op, qualifiers) => self.stated(op, qualifiers),
            _ => MatchContext::default(),
        };
        self.term(term, &operands, &context)
    }

    fn arm(&mut self, frame: &mut Frame, id: TermId, condition: Node) -> Modelled<Lanes> {
        if condition == FALSE {
            let ty = frame.terms[id].ty;
            return Ok(Lanes::scalar(
                ty,
                Lane::plain(self.f.constant(carrier(ty), 0)),
            ));
        }
        self.only_if(frame, condition, |machine, frame| machine.value(frame, id))
    }

    /// Runs `step` on the part of the current path where `condition` holds.
    fn only_if<T>(
        &mut self,
        frame: &mut Frame,
        condition: Node,
        step: impl FnOnce(&mut Self, &mut Frame) -> T,
    ) -> T {
        let outer = self.path;
        self.path = self.f.and(outer, condition);
        frame.open_paths.push(self.path);
        let result = step(self, frame);
        frame.open_paths.pop();
        self.path = outer;
        result
    }

    fn stated(&self, op: Op, qualifiers: Qualifiers) -> MatchContext {
        let is_atomic =
            op.class() == OpClass::Atomic || qualifiers.consistency != Consistency::STRONGEST;
        let is_kept = self.is_observable || (is_atomic && !matches!(self.chooser, Chooser::Right));
        MatchContext {
            flags: FlagSet {
                accuracy: qualifiers.accuracy,
                ..FlagSet::of(qualifiers.flags)
            },
            place: qualifiers.spaces.iter().next().map(|space| Place {
                space,
                zero_bits: (self.f).constant(Type::I32, (qualifiers.align.unwrap_or(1) - 1).into()),
                strength: match is_kept {
                    true => Strength::at_most(qualifiers),
                    false => Strength::Plain,
                },
            }),
            consistency: qualifiers.consistency,
            ..MatchContext::default()
        }
    }
}
