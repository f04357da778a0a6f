//! The checks that a rule can fail, and their wording.

use dagsel_matcher_gen::rules::RuleSet;
use dagsel_runtime::description::FormId;
use dagsel_runtime::ir::{Flags, Function, Module, NodeId, Space, Type};
use dagsel_runtime::term::{TermId, TermKind};
use dagsel_runtime::text::{describe_node, write_constant};

use super::attempt::{Attempt, Held};

#[derive(Clone, Copy, Debug)]
pub(super) struct Fault {
    pub term: TermId,
    pub problem: Problem,
}

/// A failed check. Each variant holds what the graph has, since the rule's term says what was
/// expected.
#[derive(Clone, Copy, Debug)]
pub(super) enum Problem {
    Processor,
    /// Another operation or constant.
    Other(Held),
    Type(Type),
    /// A term that the left side names twice.
    Twice(Held, Held),
    /// The flags that the node lacks.
    Flags(Flags),
    Uses(u32),
    Space(Space),
    Alignment(u64),
    Volatile,
    Atomic,
    TooStrong,
    SharedEffect,
    OrderedInRewrite,
    /// A side effect lies between a folded access and the root.
    Obstacle(NodeId),
    Guard,
    Poison,
    NoAlternative(FormId, Held),
    NoRegister,
    /// An instruction's guard.
    Encoding,
}

impl Problem {
    /// Whether the graph has the left side's shape despite this problem, so that each term is still
    /// bound to a value of its type.
    pub fn leaves_the_shape(self) -> bool {
        !matches!(
            self,
            Problem::Other(_) | Problem::Type(_) | Problem::NoAlternative(..)
        )
    }
}

impl Attempt<'_> {
    pub(super) fn has_wrong_type(&self) -> bool {
        (self.faults.iter()).any(|it| matches!(it.problem, Problem::Type(_)))
    }

    /// A sentence for each check that fails. `function` is the one that the attempt was made on.
    pub fn failed_checks(
        &self,
        set: &RuleSet,
        module: &Module,
        function: &Function,
    ) -> Vec<String> {
        let wording = Wording {
            attempt: self,
            set,
            module,
            function,
        };
        self.faults.iter().map(|it| wording.fault(*it)).collect()
    }
}

struct Wording<'w> {
    attempt: &'w Attempt<'w>,
    set: &'w RuleSet,
    module: &'w Module,
    function: &'w Function,
}

impl Wording<'_> {
    fn fault(&self, Fault { term: id, problem }: Fault) -> String {
        let (rule, description) = (self.attempt.rule, &self.set.description);
        let term = match rule.terms[id].kind {
            TermKind::Operation(op, _) if id == rule.left => {
                format!("the `{}`", description.op_name(op))
            }
            TermKind::Instruction(it) => format!("`{}`", description[it].name),
            _ => format!("`{}`", rule.display_term(description, id)),
        };
        match problem {
            Problem::Processor => {
                let names = rule.processors.iter().map(|it| &*description[*it].name);
                format!("it applies only on {}", Vec::from_iter(names).join(", "))
            }
            Problem::Other(found) => format!("in place of {term} there is {}", self.held(found)),
            Problem::Type(ty) => format!("{term} has type {ty}, not {}", rule.terms[id].ty),
            Problem::Twice(first, second) => {
                let [first, second] = [first, second].map(|it| self.held(it));
                format!("{term} would be two values, {first} and {second}")
            }
            Problem::Flags(flags) => {
                let names = Vec::from_iter(flags.names()).join("` and `");
                format!("{term} lacks `{names}`")
            }
            Problem::Uses(count) => format!("{term} has {count} uses, not one"),
            Problem::Space(space) => format!("{term} is in the space `{space}`"),
            Problem::Alignment(bytes) => format!("{term} has an alignment of only {bytes}"),
            Problem::Volatile => format!("{term} is volatile or atomic"),
            Problem::Atomic => format!("{term} is atomic"),
            Problem::TooStrong => {
                format!("{term} has a stronger ordering, a wider scope or more fenced memories")
            }
            Problem::SharedEffect => {
                format!("{term} is needed elsewhere too, so a fold would repeat it")
            }
            Problem::OrderedInRewrite => {
                format!("{term} must keep its place, so only a `Pat` can fold it")
            }
            Problem::Obstacle(node) => format!("{term} cannot move past {}", self.node(node)),
            Problem::Guard => {
                let value = self.attempt.held[id.index()].map_or("poison", |_| "false");
                format!("the guard {term} is {value}{}", self.inputs(id))
            }
            Problem::Poison => format!("the constant {term} is poison{}", self.inputs(id)),
            Problem::NoAlternative(form, value) => {
                let (form, value) = (&description[form].name, self.held(value));
                format!("no alternative of `{form}` takes {value}")
            }
            Problem::NoRegister => format!("{term} would need the register that this rule defines"),
            Problem::Encoding => format!("the guard of {term} refuses these operands together"),
        }
    }

    fn held(&self, held: Held) -> String {
        match held {
            Held::Node { id, .. } => self.node(id),
            Held::Constant(ty, bits) => format!("`constant {ty} {}`", write_constant(bits, ty)),
            Held::Register => "a register".to_owned(),
        }
    }

    fn node(&self, node: NodeId) -> String {
        let declared = &self.set.description.operations;
        format!(
            "`{}`",
            describe_node(self.function, node, self.module, declared)
        )
    }

    /// The constants and the facts that a term reads.
    fn inputs(&self, id: TermId) -> String {
        let rule = self.attempt.rule;
        let (mut is_read, mut inputs) = (vec![false; rule.terms.len()], Vec::new());
        is_read[id.index()] = true;
        for (id, term) in rule.terms.iter().rev() {
            let name = match term.kind {
                _ if !is_read[id.index()] => continue,
                TermKind::Variable(number) => format!("${}", rule.variables[number as usize].name),
                TermKind::Fact(_) => rule.display_term(&self.set.description, id).to_string(),
                _ => {
                    (term.operands.iter()).for_each(|it| is_read[it.index()] = true);
                    continue;
                }
            };
            let value = self.attempt.held[id.index()].and_then(|it| it.constant(self.function));
            inputs.extend(
                value.map(|(ty, bits)| format!("`{name}` is {}", write_constant(bits, ty))),
            );
        }
        inputs.reverse();
        match inputs.is_empty() {
            true => String::new(),
            false => format!(", where {}", inputs.join(" and ")),
        }
    }
}
