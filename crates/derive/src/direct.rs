//! Rules that restate semantics, for what the search cannot evaluate: operand forms, accesses,
//! branches and other effects, vectors and approximations.

use dagsel_matcher_gen::Records;
use dagsel_matcher_gen::rules::RuleKind;
use dagsel_runtime::description::{Field, FieldKind, FormId, InstructionId, Semantics};
use dagsel_runtime::ir::{Consistency, Flags, Op, OpClass, Type};
use dagsel_runtime::machine::Operand;
use dagsel_runtime::term::Qualifiers;

use crate::candidate::Candidate;
use crate::encoding::readers;
use crate::lists::product;
use crate::machine::Machine;
use crate::operator::{class_of, leaves};
use crate::samples;
use crate::selection::Selection;
use crate::shapes::at_narrower_types;
use crate::tree::{Head, MOST_VARIABLES, Tree};

/// An instruction with more ways to fill its operands gets no rule.
const MOST_FILLINGS: usize = 256;

pub struct Restater<'a> {
    pub selection: &'a Selection<'a>,
    pub records: &'a Records,
    pub machines: &'a [Machine],
}

/// A left side, its guards, and the operands that compute it.
struct Filling {
    left: Tree,
    guards: Vec<Tree>,
    operands: Vec<Tree>,
}

/// The one result or the one effect of some semantics.
fn meaning_of(semantics: Option<&Semantics>) -> Option<Tree> {
    let semantics = semantics?;
    match [&semantics.effects[..], &semantics.results].concat()[..] {
        [root] => Tree::of_term(&semantics.terms, root),
        _ => None,
    }
}

impl Restater<'_> {
    /// The alternatives of each form that has a register among its fields, and no alternative yet.
    pub fn alternatives(&self) -> Vec<Candidate> {
        let mut rules = Vec::new();
        for id in (0..self.selection.set.description.forms.len()).map(FormId::new) {
            let kind = RuleKind::Alternative(id);
            if self.is_matched(id) && self.selection.set.rules.iter().all(|it| it.kind != kind) {
                for Filling {
                    left,
                    guards,
                    operands,
                } in self.form_fillings(id)
                {
                    let right = Tree::new(Head::List("outs"), left.ty, operands);
                    let lefts = with_disjoint_or(&left).into_iter();
                    rules.extend(
                        lefts.map(|it| Candidate::new(kind, it, guards.clone(), right.clone())),
                    );
                }
            }
        }
        rules
    }

    /// The rules of each instruction that no rule emits, and that is no operator of the search.
    pub fn instructions(&self) -> Vec<Candidate> {
        let emitted = self.selection.emitted();
        let mut rules = Vec::new();
        for id in (0..self.selection.set.description.instructions.len()).map(InstructionId::new) {
            let instruction = &self.selection.set.description[id];
            let excuse = self
                .records
                .def(&instruction.name)
                .and_then(|it| it.field("MayBeUnused")?.as_int());
            if !emitted.contains(&Head::Instruction(id)) && excuse == Some(0) {
                let own = self.instruction(id).unwrap_or_default().into_iter();
                rules.extend(own.map(|it| (&instruction.processors, it)));
            }
        }
        // Of two instructions that do the same, the first is taken.
        let mut seen = rustc_hash::FxHashSet::default();
        rules.retain(|(processors, it)| seen.insert((*processors, it.left.clone())));
        rules.into_iter().map(|it| it.1).collect()
    }

    fn instruction(&self, id: InstructionId) -> Option<Vec<Candidate>> {
        let instruction = &self.selection.set.description[id];
        let machine = &self.machines[instruction.processors.first()?.index()];
        let meaning = meaning_of(instruction.semantics.as_ref())?;
        if let ([input], Head::Value(_)) = (&instruction.inputs[..], meaning.head)
            && let FieldKind::Form(form) = input.kind
        {
            return Some(self.moves(id, form));
        }
        if meaning.is_arithmetic() && machine.operator(Head::Instruction(id)).is_some() {
            return None;
        }
        let mut rules = Vec::new();
        for meaning in at_narrower_types(machine, &meaning)
            .iter()
            .flat_map(|it| at_each_width(machine, it))
        {
            let leaves = leaves(self.records, &instruction.name, "InOperandList");
            let mut fillings = self.fillings(&meaning, &instruction.inputs, &leaves);
            fillings.extend(self.with_split_symbol(id, &meaning));
            for Filling {
                left,
                guards,
                operands,
            } in fillings
            {
                let right = Tree::new(Head::Instruction(id), left.ty, operands);
                let sides = match left.op() {
                    None if matches!(left.head, Head::Value(_)) => Vec::new(),
                    Some(Op::BR_IF) => self.with_jump(id, &left, &right),
                    _ => vec![(with_volatile(&left), right)],
                };
                let rule =
                    |(left, right)| Candidate::new(RuleKind::Pat, left, guards.clone(), right);
                rules.extend(sides.into_iter().map(rule));
            }
        }
        Some(rules)
    }

    /// An instruction that moves the value of a form computes whatever the form can fold.
    fn moves(&self, id: InstructionId, form: FormId) -> Vec<Candidate> {
        let mut fillings = self.form_fillings(form);
        fillings.retain(|it| it.left.op().is_some());
        let rule = |Filling {
                        left,
                        guards,
                        operands,
                    }| {
            let operand = Tree::new(Head::Form(form), left.ty, operands);
            let right = Tree::new(Head::Instruction(id), left.ty, vec![operand]);
            Candidate::new(RuleKind::Pat, left, guards, right)
        };
        fillings.into_iter().map(rule).collect()
    }

    /// Whether rules pass a value to a form. They spell out the fields of one that holds a symbol.
    fn is_matched(&self, form: FormId) -> bool {
        self.selection.set.description[form]
            .outputs
            .iter()
            .any(|it| class_of(it).is_some())
    }

    fn form_fillings(&self, id: FormId) -> Vec<Filling> {
        let form = &self.selection.set.description[id];
        let leaves = leaves(self.records, &form.name, "Outputs");
        let meaning = meaning_of(form.semantics.as_ref());
        meaning.map_or(Vec::new(), |it| self.fillings(&it, &form.outputs, &leaves))
    }

    /// The operand that gives a form of immediates the address in variable `number`.
    fn symbol(&self, form: FormId, number: usize) -> Option<(Tree, Tree)> {
        let filling = self
            .form_fillings(form)
            .into_iter()
            .find(|it| it.left.size == 1)?;
        let Head::Leaf(op, _) = filling.left.head else {
            return None;
        };
        let leaf = Tree::leaf(op, number, filling.left.ty);
        let operand = Tree::new(Head::Form(form), leaf.ty, filling.operands);
        Some((operand.replace(&filling.left, &leaf), leaf))
    }

    /// What each field may hold, with the value that the semantics then reads.
    fn contents(&self, number: usize, field: &Field, leaf: Op, ty: Type) -> Vec<(Tree, Tree)> {
        let (value, variable) = (Tree::value(number, ty), Tree::leaf(leaf, number, ty));
        let both = |trees: &[Tree]| Vec::from_iter(trees.iter().map(|it| (it.clone(), it.clone())));
        let literal = |bits| Tree::literal(bits, ty);
        match (field.default, field.kind) {
            (Some(Operand::Immediate(bits)), _) => both(&[literal(bits)]),
            (Some(_), _) => both(&[literal(0)]),
            (_, FieldKind::Form(form)) if !self.is_matched(form) => {
                Vec::from_iter(self.symbol(form, number))
            }
            (_, FieldKind::Register(_) | FieldKind::Form(_)) => both(&[value]),
            (_, FieldKind::RegisterOrImmediate(_)) => both(&[variable, value]),
            (_, FieldKind::Block) => both(&[Tree::leaf(Op::BB, number, ty)]),
            (_, FieldKind::Immediate) if leaf != Op::CONSTANT => both(&[variable]),
            (_, FieldKind::Immediate) if ty == Type::I1 => both(&[literal(1), literal(0)]),
            (_, FieldKind::Immediate) => both(&[variable, literal(0)]),
        }
    }

    fn fillings(&self, meaning: &Tree, fields: &[Field], leaves: &[Op]) -> Vec<Filling> {
        let variables = meaning.variables();
        let contents = fields.iter().enumerate().map(|(n, field)| {
            let ty = variables
                .iter()
                .find(|it| it.variable() == Some(n))
                .map_or(field.ty, |it| it.ty);
            self.contents(n, field, leaves.get(n).copied().unwrap_or(Op::CONSTANT), ty)
        });
        let contents = Vec::from_iter(contents);
        if fields.len() >= MOST_VARIABLES
            || contents.iter().map(Vec::len).product::<usize>() > MOST_FILLINGS
        {
            return Vec::new();
        }
        let filling = |choice: Vec<(Tree, Tree)>| {
            let (operands, values): (Vec<_>, Vec<_>) = choice.into_iter().unzip();
            let left = meaning.substitute(&values).simplified();
            let mut filling = Filling {
                left,
                guards: Vec::new(),
                operands,
            };
            for constant in filling.left.constants() {
                filling.match_decoded(&constant)?;
            }
            let (left, bound) = (&filling.left, filling.left.variables());
            let is_folded = |it: &Tree| it.op().is_some() && it.is_constant();
            let is_bound = filling
                .operands
                .iter()
                .flat_map(Tree::variables)
                .all(|it| bound.contains(&it));
            // A graph has its address arithmetic in this one shape.
            let is_address = |it: &Tree| {
                matches!(
                    it.head,
                    Head::Leaf(Op::GLOBAL_ADDRESS | Op::FRAME_ADDRESS, _)
                )
            };
            let computes = |it: &Tree| {
                it.operands.iter().any(is_address)
                    && it
                        .op()
                        .is_some_and(|op| op != Op::ADD && op.is_scalar_function())
            };
            (is_bound && !left.nodes().any(|it| is_folded(it) || computes(it))).then_some(filling)
        };
        product(&contents).into_iter().filter_map(filling).collect()
    }

    /// For an access that adds a part of a symbol to a register: the access at that symbol, with
    /// another instruction for the rest of it.
    fn with_split_symbol(&self, id: InstructionId, meaning: &Tree) -> Option<Filling> {
        let description = &self.selection.set.description;
        let inputs = &description[id].inputs;
        let access = meaning
            .nodes()
            .find(|it| it.op().is_some_and(Op::accesses_memory))?;
        let address = access.operands.get(access.op()?.address_index()?)?;
        let mut parts = Vec::from_iter(address.variables().iter().filter_map(Tree::variable));
        parts.sort_by_key(|&it| class_of(&inputs[it]).is_none());
        let (&[high, low], FieldKind::Form(form)) = (&parts[..], inputs[*parts.last()?].kind)
        else {
            return None;
        };
        let (operand, symbol) = self.symbol(form, low)?;
        let mut operands = Vec::from_iter(
            inputs
                .iter()
                .enumerate()
                .map(|(n, it)| Tree::value(n, it.ty)),
        );
        for variable in meaning.variables() {
            operands[variable.variable()?] = variable.clone();
        }
        let completes = |other: &InstructionId| {
            let takes_symbol = matches!(&description[*other].inputs[..], [only] if only.kind == FieldKind::Form(form));
            let rest = meaning_of(description[*other].semantics.as_ref()).filter(|_| takes_symbol);
            rest.is_some_and(|rest| {
                let whole = address.replace(&operands[high], &rest);
                let mut all = samples::constants(symbol.ty).into_iter();
                all.all(|it| whole.evaluate(&[it; MOST_VARIABLES]) == Some(it))
            })
        };
        let other = (0..description.instructions.len())
            .map(InstructionId::new)
            .find(completes)?;
        operands[high] = Tree::new(Head::Instruction(other), symbol.ty, vec![operand.clone()]);
        operands[low] = operand;
        Some(Filling {
            left: meaning.replace(address, &symbol),
            guards: Vec::new(),
            operands,
        })
    }

    /// A `brcond` is a conditional branch and then a jump. The branch may also test an `i1`.
    fn with_jump(&self, id: InstructionId, left: &Tree, right: &Tree) -> Vec<(Tree, Tree)> {
        let description = &self.selection.set.description;
        let is_jump = |jump: &InstructionId| {
            let (jump, processors) = (&description[*jump], &description[id].processors);
            meaning_of(jump.semantics.as_ref()).is_some_and(|it| it.op() == Some(Op::BR))
                && processors.iter().all(|it| jump.processors.contains(it))
        };
        let Some(jump) = (0..description.instructions.len())
            .map(InstructionId::new)
            .find(is_jump)
        else {
            return Vec::new();
        };
        let (condition, other) = (
            &left.operands[0],
            Tree::leaf(Op::BB, MOST_VARIABLES - 1, Type::VOID),
        );
        let machine = &self.machines[description[id].processors[0].index()];
        let is_graph = condition.is_arithmetic() && condition.constants().is_empty();
        let combined = is_graph
            .then(|| self.selection.example(machine.processor, condition))
            .flatten();
        let mut sides = vec![(
            combined.map_or(condition.clone(), |it| it.graph),
            right.clone(),
        )];
        if let (Some(Op::SETNE), [a, b]) = (condition.op(), &condition.operands[..])
            && let Some((zero, _)) = machine
                .registers
                .iter()
                .find(|it| it.1 == 0 && it.0.ty == b.ty)
            && let Head::Value(number) = a.head
        {
            let truth = Tree::value(number, Type::I1);
            sides.push((truth.clone(), right.replace(a, &truth).replace(b, zero)));
        }
        let jump = Tree::new(Head::Instruction(jump), Type::VOID, vec![other.clone()]);
        let whole = |(condition, branch)| {
            let left = Tree::operation(
                Op::BRCOND,
                Type::VOID,
                vec![condition, left.operands[1].clone(), other.clone()],
            );
            (
                left,
                Tree::new(Head::List("seq"), Type::VOID, vec![branch, jump.clone()]),
            )
        };
        sides.into_iter().map(whole).collect()
    }
}

impl Filling {
    /// A left side matches the number that the hardware decodes from an immediate. So the operand
    /// must encode that number again, and a guard must see that nothing is lost.
    fn match_decoded(&mut self, constant: &Tree) -> Option<()> {
        let [decoded] = &readers(&self.left, constant)[..] else {
            return None;
        };
        if decoded == constant {
            return Some(());
        }
        let number = Tree::leaf(Op::CONSTANT, constant.variable()?, decoded.ty);
        let shifted =
            (1..number.width()).flat_map(|it| [number.by(Op::SRA, it), number.by(Op::SRL, it)]);
        let encodings = [number.clone()]
            .into_iter()
            .chain(shifted)
            .flat_map(|it| it.conversions(constant.ty));
        let samples = samples::constants(constant.ty);
        let numbers = Vec::from_iter(
            samples
                .iter()
                .filter_map(|it| decoded.evaluate(&[*it; MOST_VARIABLES])),
        );
        let (encoded, guard) = encodings
            .map(|it| {
                (
                    it.clone(),
                    number.binary(Op::SETEQ, &decoded.replace(constant, &it)),
                )
            })
            .find(|(_, guard)| numbers.iter().all(|it| guard.holds(&[*it; MOST_VARIABLES])))?;
        self.left = self.left.replace(decoded, &number);
        self.operands = self
            .operands
            .iter()
            .map(|it| it.replace(constant, &encoded))
            .collect();
        self.guards.push(guard);
        Some(())
    }
}

/// An extending load or a truncating store works at each integer type that its register holds.
fn at_each_width(machine: &Machine, access: &Tree) -> Vec<Tree> {
    let Some((op, bytes)) = access
        .op()
        .and_then(|op| Some((op, op.narrow_access_size()?)))
    else {
        return vec![access.clone()];
    };
    let value = if op.class() == OpClass::Store {
        &access.operands[0]
    } else {
        access
    };
    let fits = |ty: &&Type| {
        ty.is_int() && ty.width() > bytes * 8 && machine.shares_register(**ty, value.ty)
    };
    let at = |&ty| access.replace(value, &Tree::new(value.head, ty, value.operands.clone()));
    machine.legal.iter().filter(fits).map(at).collect()
}

/// An instruction that is exactly one access may also be a volatile one. A load or a store is
/// taken to be atomic only if its semantics states an ordering.
fn with_volatile(left: &Tree) -> Tree {
    let accesses = left
        .nodes()
        .filter(|it| it.op().is_some_and(Op::accesses_memory));
    match Vec::from_iter(accesses)[..] {
        [access] if let Head::Operation(op, own) = access.head => {
            let head = Head::Operation(
                op,
                Qualifiers {
                    maybe_volatile: true,
                    not_atomic: own.not_atomic
                        || op.class() != OpClass::Atomic
                            && own.consistency == Consistency::STRONGEST,
                    ..own
                },
            );
            left.replace(access, &Tree::new(head, access.ty, access.operands.clone()))
        }
        _ => left.clone(),
    }
}

/// LLVM writes a sum as an `or` if the operands share no bit.
fn with_disjoint_or(left: &Tree) -> Vec<Tree> {
    let disjoint = Qualifiers {
        flags: Flags::DISJOINT,
        ..Qualifiers::default()
    };
    let or = Tree::new(
        Head::Operation(Op::OR, disjoint),
        left.ty,
        left.operands.clone(),
    );
    [left.clone()]
        .into_iter()
        .chain((left.op() == Some(Op::ADD)).then_some(or))
        .collect()
}
