//! What must hold for one rule, at one choice of types and address spaces, to be right.

use dagsel_matcher_gen::rules::{Rule, RuleKind, VariableKind};
use dagsel_runtime::description::Description;
use dagsel_runtime::ir::{Flags, Op, OpClass, Space, Spaces, Type};
use dagsel_runtime::term::{Fact, Qualifiers, Term, TermId, TermKind};

use super::formula::{Entry, FALSE, Formula, Node, Role};
use super::refine::{Behaviour, Claim, claims};
use super::symbolic::{
    Chooser, Circumstances, FlagSet, Freedom, Lane, Lanes, Machine, Modelled, Place, Strategy,
    Wide, carrier, result,
};

/// How many combinations of address spaces a left side may have.
const MAX_PLACEMENTS: usize = 512;
/// Up to so many choices between two things, a left side tries every combination.
const MAX_SWITCHES: u32 = 3;

/// The address space of each access of a left side, in order.
pub(super) type Placement = Vec<(TermId, Space)>;

pub(super) struct Obligation {
    pub entries: Vec<Entry>,
    /// The rule matches.
    pub matches: Node,
    /// It matches, and the left side is neither undefined nor poison throughout.
    pub matters: Node,
    /// It matches, and no strategy of the left side allows what the right side does.
    pub fails: Node,
    /// The left side with unknowns of [`Role::Choice`] for its open bits, and whether that allows it.
    pub free: Behaviour,
    pub is_allowed: Node,
    /// The left side with all of its open bits zero, and the right side.
    pub left: Behaviour,
    pub right: Behaviour,
    pub claims: Vec<(Claim, Node)>,
    /// The results of each term of the rule on its own side.
    pub values: Vec<Vec<Lanes>>,
    /// What the right side sees of each term of the left side.
    pub seen: Vec<Vec<Lanes>>,
    pub circumstances: Vec<Circumstances>,
}

/// Every way to put the accesses of a left side in address spaces.
pub(super) fn placements(rule: &Rule) -> Modelled<Vec<Placement>> {
    let mut placements = vec![Vec::new()];
    for ((id, term), is_left) in rule.terms.iter().zip(rule.left_terms()) {
        let TermKind::Operation(op, Qualifiers { spaces, .. }) = term.kind else {
            continue;
        };
        if !is_left || !op.accesses_memory() {
            continue;
        }
        let spaces = Space::all()
            .filter(|&it| spaces == Spaces::NONE || spaces.contains(it))
            .filter(|it| op.class() == OpClass::Load || !it.is_read_only());
        let extended = spaces.flat_map(|space| {
            placements
                .iter()
                .map(move |it| [it, &[(id, space)][..]].concat())
        });
        placements = extended.collect();
        if placements.len() > MAX_PLACEMENTS {
            return Err(format!(
                "its accesses have over {MAX_PLACEMENTS} combinations of address spaces"
            ));
        }
    }
    Ok(placements)
}

struct Builder<'a> {
    f: &'a Formula,
    rule: &'a Rule,
    description: &'a Description,
    is_left: Vec<bool>,
    is_constant: Vec<bool>,
    variables: Vec<Lanes>,
    /// For each access of the left side.
    places: Vec<(TermId, Place)>,
    root_flags: FlagSet,
}

impl Obligation {
    pub fn new(
        rule: &Rule,
        description: &Description,
        placement: &Placement,
    ) -> Modelled<Obligation> {
        let formula = Formula::new();
        let f = &formula;
        let builder = Builder::new(f, rule, description, placement);
        let mut freedom = Freedom::default();
        let (first, matched) = builder.left(&mut freedom, Chooser::FirstLeft)?;
        let (right, matches, seen) = builder.right(&mut freedom, &matched)?;

        let pinned = builder.pinned();
        let mut run = |switches, wide| {
            let (strategy, pinned) = (Strategy { switches, wide }, &pinned[..]);
            builder.left(&mut freedom, Chooser::Left { strategy, pinned })
        };
        let allows = |left: &Behaviour| {
            let claims = claims(f, left, &right).into_iter().map(|(_, holds)| holds);
            f.or(left.effects.is_undefined, f.all(claims))
        };
        let (left, mut values) = run(0, Wide::Zeros)?;
        let (free, _) = run(0, Wide::Free)?;
        let mut holds = allows(&first);
        for strategy in strategies(&freedom, f, &right) {
            let chooser = Chooser::Left {
                strategy,
                pinned: &pinned,
            };
            holds = f.or(holds, allows(&builder.left(&mut freedom, chooser)?.0));
        }

        let lanes = left.results.iter().flat_map(|it| &it.lanes);
        let has_effect = !left.effects.accesses.is_empty() || left.results.is_empty();
        let has_value = f.or(
            f.truth(has_effect),
            f.any(lanes.map(|lane| f.not(lane.is_poison))),
        );
        for (index, value) in values
            .iter_mut()
            .enumerate()
            .filter(|it| !builder.is_left[it.0])
        {
            value.clone_from(&seen[index]);
        }
        let circumstances = rule
            .terms
            .iter()
            .map(|it| builder.circumstances(it, &values))
            .collect();
        Ok(Obligation {
            matches,
            matters: f.all([matches, f.not(left.effects.is_undefined), has_value]),
            fails: f.and(matches, f.not(holds)),
            is_allowed: allows(&free),
            free,
            claims: claims(f, &left, &right),
            left,
            right,
            values,
            seen,
            circumstances,
            entries: formula.into_entries(),
        })
    }
}

fn strategies(freedom: &Freedom, f: &Formula, right: &Behaviour) -> Vec<Strategy> {
    let switches = match freedom.switches {
        count @ ..=MAX_SWITCHES => (0..1 << count).collect(),
        _ => vec![0, u64::MAX],
    };
    let mut wide = vec![Wide::Zeros];
    if freedom.wide > 0 {
        wide.extend([Wide::Same, Wide::Sign, Wide::Natural]);
        let stored = right
            .effects
            .accesses
            .iter()
            .find(|it| (1..=16).contains(&it.written.len()));
        let stored = stored.and_then(|it| {
            let ty = Type::int(8 * it.size)?;
            let placed = (0..)
                .zip(&it.written)
                .map(|(at, byte)| f.with(Op::SHL, f.resize(byte.bits, ty), 8 * at));
            placed.reduce(|a, b| f.or(a, b))
        });
        let given = right.results.first().map(|it| it.lane(0).bits);
        wide.extend(
            given
                .into_iter()
                .chain(stored)
                .flat_map(|it| [Wide::Low(it), Wide::High(it)]),
        );
    }
    (switches.into_iter())
        .flat_map(|switches| wide.iter().map(move |&wide| Strategy { switches, wide }))
        .collect()
}

impl<'a> Builder<'a> {
    fn new(
        f: &'a Formula,
        rule: &'a Rule,
        description: &'a Description,
        placement: &Placement,
    ) -> Self {
        let is_rewrite = matches!(rule.kind, RuleKind::Combine | RuleKind::Expand);
        let variables = rule.variables.iter().map(|variable| {
            Lanes::from_fn(variable.ty, |_| {
                let bits = f.unknown(carrier(variable.ty), Role::Value);
                let may_be_poison = is_rewrite && variable.kind == VariableKind::Value;
                Lane::new(
                    bits,
                    if may_be_poison {
                        f.unknown(Type::I1, Role::Poison)
                    } else {
                        FALSE
                    },
                )
            })
        });
        let places = placement.iter().map(|&(id, space)| {
            let qualifiers = qualifiers(&rule.terms[id]);
            let alignment = f.binary(Op::SHL, f.constant(Type::I32, 1), {
                f.resize(
                    f.unknown(Type::int(5).unwrap_or(Type::I1), Role::Alignment),
                    Type::I32,
                )
            });
            let required = qualifiers.align.unwrap_or(1) - 1;
            let zero_bits = f.with(Op::OR, f.with(Op::SUB, alignment, 1), required.into());
            let is_volatile = qualifiers.maybe_volatile;
            (
                id,
                Place {
                    space,
                    zero_bits,
                    is_volatile,
                },
            )
        });
        Builder {
            f,
            rule,
            description,
            is_left: rule.left_terms(),
            is_constant: rule.constant_terms(),
            variables: variables.collect(),
            places: places.collect(),
            root_flags: root_flags(f, rule),
        }
    }

    /// The terms of the left side whose values something else reads.
    fn pinned(&self) -> Vec<bool> {
        let mut pinned = vec![false; self.rule.terms.len()];
        for result in &self.rule.results {
            pinned[result.index()] = true;
        }
        for (id, term) in self.rule.terms.iter().rev() {
            let reads = !matches!(
                term.kind,
                TermKind::Fact(Fact::UseCount | Fact::Alignment | Fact::IsUniform)
            );
            if reads && (pinned[id.index()] || !self.is_left[id.index()]) {
                for operand in &term.operands {
                    pinned[operand.index()] = true;
                }
            }
        }
        pinned
    }

    fn circumstances(&self, (id, term): (TermId, &Term), values: &[Vec<Lanes>]) -> Circumstances {
        let TermKind::Operation(op, stated) = term.kind else {
            return Circumstances::default();
        };
        let is_left = self.is_left[id.index()];
        let mut flags = match stated.same_flags || id == self.rule.left {
            true => self.root_flags.clone(),
            false => FlagSet::default(),
        };
        flags.certain |= stated.flags;
        let contracts = |term: &Term| qualifiers(term).flags.contains(Flags::CONTRACT);
        let product = term.operands.iter().enumerate().find_map(|(at, &operand)| {
            let operand = &self.rule.terms[operand];
            let is_product = matches!(operand.kind, TermKind::Operation(Op::FMUL, _));
            let may_fuse = matches!(op, Op::FADD | Op::FSUB)
                && is_product
                && contracts(term)
                && contracts(operand);
            may_fuse.then(|| {
                (
                    at,
                    [0, 1].map(|it| values[operand.operands[it].index()][0].clone()),
                )
            })
        });
        let place = match is_left {
            true => self.places.iter().find(|it| it.0 == id).map(|it| it.1),
            false => op
                .accesses_memory()
                .then(|| self.right_place(op, stated, term)),
        };
        Circumstances {
            flags,
            place,
            product,
        }
    }

    /// What a right side's access does not state, it takes from the left side's first.
    fn right_place(&self, op: Op, stated: Qualifiers, term: &Term) -> Place {
        let (f, first) = (self.f, self.places.first().map(|it| it.1));
        let ty = if op.class() == OpClass::Store {
            self.rule.terms[term.operands[0]].ty
        } else {
            term.ty
        };
        let size = op
            .narrow_access_size()
            .unwrap_or(ty.size_in_bytes())
            .next_power_of_two();
        let inherited = first.map_or(f.constant(Type::I32, u128::MAX), |it| it.zero_bits);
        Place {
            space: (stated.spaces.iter().next().or(first.map(|it| it.space))).unwrap_or_default(),
            zero_bits: match stated.align {
                Some(bytes) => f.constant(Type::I32, (bytes - 1).into()),
                None => f.with(Op::AND, inherited, (size - 1).into()),
            },
            is_volatile: false,
        }
    }

    fn run(
        &self,
        machine: &mut Machine,
        id: TermId,
        values: &[Vec<Lanes>],
    ) -> Modelled<Vec<Lanes>> {
        let term = &self.rule.terms[id];
        let value = |of: TermId, index| result(Some(&values[of.index()]), index);
        Ok(match term.kind {
            TermKind::Variable(number) => vec![self.variables[number as usize].clone()],
            TermKind::Result(index) => {
                vec![machine.read_as(&value(term.operands[0], index.into())?, term.ty)]
            }
            TermKind::Fact(fact) => vec![Lanes::scalar(
                term.ty,
                Lane::plain(self.fact(fact, term, values)),
            )],
            _ => {
                let operands: Vec<_> = term
                    .operands
                    .iter()
                    .map(|&it| value(it, 0))
                    .collect::<Modelled<_>>()?;
                machine.rule_term(
                    (id, term),
                    &operands,
                    &self.circumstances((id, term), values),
                )?
            }
        })
    }

    fn left(
        &self,
        freedom: &mut Freedom,
        chooser: Chooser,
    ) -> Modelled<(Behaviour, Vec<Vec<Lanes>>)> {
        let mut machine = Machine::new(self.f, self.description, freedom, chooser);
        let mut values = vec![Vec::new(); self.rule.terms.len()];
        for (id, _) in self
            .rule
            .terms
            .iter()
            .filter(|(id, _)| self.is_left[id.index()])
        {
            values[id.index()] = self.run(&mut machine, id, &values)?;
        }
        let is_used =
            !self.rule.results.is_empty() || matches!(self.rule.kind, RuleKind::Alternative(_));
        let results = if is_used {
            values[self.rule.left.index()].clone()
        } else {
            Vec::new()
        };
        let effects = machine.effects;
        Ok((Behaviour { results, effects }, values))
    }

    /// The right side, when the rule matches, and the value of each term as the right side sees it.
    fn right(
        &self,
        freedom: &mut Freedom,
        matched: &[Vec<Lanes>],
    ) -> Modelled<(Behaviour, Node, Vec<Vec<Lanes>>)> {
        let (f, rule) = (self.f, self.rule);
        let mut machine = Machine::new(f, self.description, freedom, Chooser::Right);
        let mut values = matched.to_vec();
        let right_terms = || {
            rule.terms
                .iter()
                .filter(|(id, _)| !self.is_left[id.index()])
        };
        for (id, term) in right_terms().filter(|(id, _)| self.is_constant[id.index()]) {
            values[id.index()] = self.constant(&mut machine, (id, term), &values)?;
        }
        let first = |id: &TermId| values[id.index()][0].lane(0);
        let emitted = right_terms().filter(|(id, _)| !self.is_constant[id.index()]);
        let needed = emitted
            .clone()
            .flat_map(|(_, it)| &it.operands)
            .chain(&rule.results)
            .chain(&rule.guards);
        let has_value = needed
            .filter(|it| self.is_constant[it.index()])
            .map(|it| f.not(first(it).is_poison));
        let matches = f.all(has_value.chain(rule.guards.iter().map(|it| first(it).bits)));

        let is_selection = matches!(rule.kind, RuleKind::Pat | RuleKind::Alternative(_));
        if is_selection {
            let in_registers = values.iter_mut().zip(&self.is_left).filter(|it| *it.1);
            for lane in in_registers
                .flat_map(|it| it.0)
                .flat_map(|it| &mut it.lanes)
            {
                *lane = Lane::plain(machine.freeze(*lane).bits);
            }
        }
        for id in evaluation_order(rule) {
            if !self.is_left[id.index()] && !self.is_constant[id.index()] {
                values[id.index()] = self.run(&mut machine, id, &values)?;
            }
        }
        let results = rule
            .results
            .iter()
            .map(|it| result(Some(&values[it.index()]), 0));
        let mut results: Vec<_> = results.collect::<Modelled<_>>()?;
        if let RuleKind::Alternative(form) = rule.kind {
            let form = &self.description[form];
            results =
                machine.described(&form.name, form.semantics.as_ref(), &form.outputs, &results)?;
        }
        let wanted = &matched[rule.left.index()];
        let results = results
            .iter()
            .zip(wanted)
            .map(|(it, wanted)| machine.read_as(it, wanted.ty))
            .collect();
        let effects = machine.effects;
        Ok((Behaviour { results, effects }, matches, values))
    }

    /// A term that is evaluated while matching. Where it has no value, it is poison.
    fn constant(
        &self,
        machine: &mut Machine,
        (id, term): (TermId, &Term),
        values: &[Vec<Lanes>],
    ) -> Modelled<Vec<Lanes>> {
        let f = self.f;
        let mut results = self.run(machine, id, values)?;
        let lane = &mut results[0].lanes[0];
        *lane = lane.poisoned_if(
            f,
            std::mem::replace(&mut machine.effects.is_undefined, FALSE),
        );
        if let (TermKind::Operation(op @ (Op::AND | Op::OR), _), Type::I1) = (term.kind, term.ty) {
            let first = values[term.operands[0].index()][0].lane(0);
            let decides = f.equal(first.bits, f.truth(op == Op::OR));
            lane.is_poison = f.select(decides, first.is_poison, lane.is_poison);
        }
        Ok(results)
    }

    /// Any answer that an analysis may give.
    fn fact(&self, fact: Fact, term: &Term, values: &[Vec<Lanes>]) -> Node {
        let (f, of) = (self.f, term.operands[0]);
        let subject = || values[of.index()][0].lane(0);
        let known = |bits| {
            let sound = f.select(subject().is_poison, f.constant(term.ty, u128::MAX), bits);
            f.and(f.unknown(term.ty, Role::Knowledge), sound)
        };
        match fact {
            Fact::KnownZeros => known(f.not(subject().bits)),
            Fact::KnownOnes => known(subject().bits),
            Fact::SignBits => {
                let (bits, width) = (subject().bits, f.ty(subject().bits).width().into());
                let magnitude = f.binary(Op::XOR, bits, f.with(Op::SRA, bits, width - 1));
                let actual = f.resize(f.unary(Op::CTLZ, magnitude), Type::I32);
                let most = f.select(subject().is_poison, f.constant(Type::I32, width), actual);
                f.with(
                    Op::UMAX,
                    f.binary(Op::UMIN, f.unknown(Type::I32, Role::Knowledge), most),
                    1,
                )
            }
            Fact::Alignment => {
                let place = self.places.iter().find(|it| it.0 == of);
                f.with(
                    Op::ADD,
                    place.map_or(f.constant(Type::I32, 0), |it| it.1.zero_bits),
                    1,
                )
            }
            Fact::UseCount | Fact::IsUniform => f.unknown(term.ty, Role::Value),
        }
    }
}

pub(super) fn qualifiers(term: &Term) -> Qualifiers {
    match term.kind {
        TermKind::Operation(_, qualifiers) => qualifiers,
        _ => Qualifiers::default(),
    }
}

/// The terms that the effects and then the results use, each after its operands.
pub(super) fn evaluation_order(rule: &Rule) -> Vec<TermId> {
    let (mut order, mut is_seen) = (Vec::new(), vec![false; rule.terms.len()]);
    let roots = rule.effects.iter().chain(&rule.results);
    let mut open: Vec<_> = roots.rev().map(|&it| (it, false)).collect();
    while let Some((id, has_operands)) = open.pop() {
        if has_operands {
            order.push(id);
        } else if !std::mem::replace(&mut is_seen[id.index()], true) {
            open.push((id, true));
            open.extend(rule.terms[id].operands.iter().rev().map(|&it| (it, false)));
        }
    }
    order
}

/// A root with more flags only promises more, so those matter only if the right side copies them.
fn root_flags(f: &Formula, rule: &Rule) -> FlagSet {
    let root = &rule.terms[rule.left];
    let is_copied = rule
        .terms
        .iter()
        .any(|(_, term)| qualifiers(term).same_flags);
    let on_floats =
        root.ty.is_float() || root.operands.iter().any(|&it| rule.terms[it].ty.is_float());
    let possible: &[Flags] = match root.kind {
        TermKind::Operation(op, _) if is_copied => match op {
            Op::ADD | Op::SUB | Op::MUL | Op::SHL | Op::TRUNC => &[Flags::NSW, Flags::NUW],
            Op::ABS => &[Flags::NSW],
            Op::SRL | Op::SRA | Op::SDIV | Op::UDIV => &[Flags::EXACT],
            Op::OR => &[Flags::DISJOINT],
            Op::ZEXT | Op::UINT_TO_FP => &[Flags::NNEG],
            _ if on_floats && op.class() != OpClass::Reshape => {
                &[Flags::NNAN, Flags::NINF, Flags::NSZ]
            }
            _ => &[],
        },
        _ => &[],
    };
    FlagSet {
        certain: qualifiers(root).flags,
        possible: possible
            .iter()
            .map(|&flag| (flag, f.unknown(Type::I1, Role::Value)))
            .collect(),
    }
}
