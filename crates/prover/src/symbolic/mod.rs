//! Symbolic execution of one side of a rule, which gives its results and effects as formulas.

mod approximate;
mod arithmetic;
mod context;
mod effects;
mod float;
mod freedom;
mod lanes;
mod memory;
mod semantics;

use dagsel_model::evaluate::is_arithmetic;
use dagsel_runtime::description::Description;
use dagsel_runtime::ir::{Effects as Ordering, Op, Type};
use dagsel_runtime::term::{Term, TermId, TermKind};

use crate::formula::{FALSE, Formula, Function, Node, Role, TRUE};
pub(super) use approximate::Reassociated;
pub(super) use context::{FlagSet, MatchContext, Modelled};
pub(super) use effects::{Access, Effects, Place, Strength, answer_type};
use freedom::{Choices, Opening};
pub(super) use freedom::{Chooser, Freedom, Strategy, Wide};
pub(super) use lanes::{Lane, Lanes, carrier};

/// How many nodes a rule's formula may have.
const MAX_NODES: usize = 1_000_000;

/// One run of one side.
pub(super) struct Machine<'a> {
    f: &'a Formula,
    description: &'a Description,
    freedom: &'a mut Freedom,
    chooser: Chooser<'a>,
    choices: Choices,
    /// The path condition under which the current term is evaluated.
    path: Node,
    /// Counts the steps that depended on `path`.
    path_uses: usize,
    /// Whether the accesses of the rule's current term are volatile or atomic.
    is_observable: bool,
    /// Arithmetic has no error and keeps denormals, as it does while matching.
    pub is_exact: bool,
    pub effects: Effects,
}

impl<'a> Machine<'a> {
    pub fn new(
        f: &'a Formula,
        description: &'a Description,
        freedom: &'a mut Freedom,
        chooser: Chooser<'a>,
    ) -> Machine<'a> {
        Machine {
            f,
            description,
            freedom,
            chooser,
            choices: Choices::default(),
            path: TRUE,
            path_uses: 0,
            is_observable: false,
            is_exact: false,
            effects: Effects::new(f),
        }
    }

    /// All results of a term of a rule, other than a variable, a later result or a fact.
    pub fn rule_term(
        &mut self,
        (id, term): (TermId, &Term),
        operands: &[Lanes],
        context: &MatchContext,
    ) -> Modelled<Vec<Lanes>> {
        self.choices.place = (id, 0);
        self.is_observable = match (&self.chooser, term.kind) {
            // A declared operation that is not ordered may be dropped or merged, so its accesses
            // are not observable.
            (Chooser::Right, TermKind::Operation(op, _)) => (op.declared_index())
                .is_some_and(|it| self.description.operations[it].effects == Ordering::Ordered),
            (Chooser::Right, _) => true,
            _ => context.is_observable,
        };
        self.term(term, operands, context)
    }

    fn term(&mut self, term: &Term, operands: &[Lanes], it: &MatchContext) -> Modelled<Vec<Lanes>> {
        let (f, description) = (self.f, self.description);
        if f.len() > MAX_NODES {
            return Err(format!("its formula has more than {MAX_NODES} nodes"));
        }
        let mut results = match term.kind {
            TermKind::Constant(bits) => vec![Lanes::scalar(
                term.ty,
                Lane::plain(f.constant(term.ty, bits)),
            )],
            TermKind::Operation(op, _) if is_arithmetic(op) => {
                self.arithmetic(op, term.ty, operands, it)
            }
            TermKind::Operation(op, _) => {
                match op.declared_index().map(|it| &description.operations[it]) {
                    Some(declared) if let Some(semantics) = &declared.semantics => {
                        self.semantics(semantics, operands)?
                    }
                    _ => self.perform(op, term.ty, operands, it)?,
                }
            }
            TermKind::Instruction(id) => {
                let it = &description[id];
                self.described(&it.name, it.semantics.as_ref(), &it.inputs, operands)?
            }
            TermKind::Form(id) => {
                let it = &description[id];
                self.described(&it.name, it.semantics.as_ref(), &it.outputs, operands)?
            }
            TermKind::Register(register) => match &description[register].semantics {
                Some(semantics) => self.semantics(semantics, &[])?,
                None => vec![Lanes::from_fn(term.ty, |lane| {
                    Lane::plain(f.apply(
                        Function::Register { register, lane },
                        carrier(term.ty),
                        &[],
                    ))
                })],
            },
            TermKind::Rust(_) => return Err("it has a block of Rust".to_owned()),
            TermKind::Variable(_) | TermKind::Result(_) | TermKind::Fact(_) => {
                return Err(format!("{:?} has no meaning here", term.kind));
            }
        };
        if let Some(first) = results.first_mut() {
            *first = self.read_as(first, term.ty);
        }
        Ok(results)
    }

    /// What a register that was given `value` holds when it is read as `ty`.
    pub fn read_as(&mut self, value: &Lanes, ty: Type) -> Lanes {
        let (f, first) = (self.f, value.lane(0));
        let true_is_all_ones = self.description.true_is_all_ones;
        let truth = |ty: Type| if true_is_all_ones { ty.mask() } else { 1 };
        match (value.ty, ty) {
            (from, _) if from == ty => value.clone(),
            (Type::I1, _) => {
                let [yes, no] = [truth(carrier(ty)), 0].map(|bits| f.constant(carrier(ty), bits));
                Lanes::scalar(
                    ty,
                    Lane::new(f.select(first.bits, yes, no), first.is_poison),
                )
            }
            (from, Type::I1) => {
                let is_true = f.with(Op::SETEQ, f.bits(first.bits), truth(carrier(from)));
                let is_truth = f.or(is_true, f.with(Op::SETEQ, f.bits(first.bits), 0));
                let is_garbage = f.or(first.is_poison, f.not(is_truth));
                let happens = f.and(self.reached(), is_garbage);
                self.effects.spoils_truth = f.or(self.effects.spoils_truth, happens);
                Lanes::scalar(ty, Lane::new(is_true, is_garbage))
            }
            _ => self.bitcast(value, ty),
        }
    }

    /// The same bits as type `ty`, with unspecified bits above them if `ty` is wider.
    fn bitcast(&mut self, value: &Lanes, ty: Type) -> Lanes {
        let mut pieces: Vec<_> = value.lanes.iter().map(|&lane| self.observe(lane)).collect();
        let piece = carrier(value.ty).to_int();
        while (pieces.len() as u32) * piece.width() < carrier(ty).width() * ty.lanes() {
            pieces.push(Lane::plain(self.f.unknown(piece, Role::Unspecified)));
        }
        let lanes = lanes::recut(self.f, &pieces, carrier(ty), ty.lanes());
        Lanes { ty, lanes }
    }

    fn choose(&mut self, op: Op, operands: &[Node], ty: Type, natural: Option<Node>) -> Node {
        self.choose_for(Opening {
            op,
            operands,
            ty,
            role: Role::Unspecified,
            natural,
        })
    }

    fn choose_for(&mut self, opening: Opening) -> Node {
        (self.choices).choose(self.f, self.freedom, &self.chooser, opening)
    }

    /// The strategy for the current term's open bits, if it is on a left side and not pinned.
    fn wide_strategy(&self) -> Option<Wide> {
        match self.chooser {
            Chooser::Left { strategy, pinned } if !pinned[self.choices.place.0.index()] => {
                Some(strategy.wide)
            }
            _ => None,
        }
    }

    /// Makes the behaviour undefined where this is reached and `condition` holds.
    fn undefined_if(&mut self, condition: Node) {
        if condition != FALSE {
            let is_undefined = self.f.and(self.reached(), condition);
            self.effects.is_undefined = self.f.or(self.effects.is_undefined, is_undefined);
        }
    }

    /// The condition under which the current term is reached.
    fn reached(&mut self) -> Node {
        self.path_uses += 1;
        self.f.and(self.path, self.f.not(self.effects.has_jumped))
    }
}

pub(super) fn result(results: Option<&[Lanes]>, index: usize) -> Modelled<Lanes> {
    let result = results.and_then(|results| results.get(index)).cloned();
    result.ok_or_else(|| "an operation without semantics has several results".to_owned())
}
