//! Says in a sentence why each check failed.

use dagsel_matcher_gen::rules::RuleSet;
use dagsel_runtime::ir::{Function, Module, NodeId};
use dagsel_runtime::term::{Fact, TermId, TermKind};
use dagsel_runtime::text::{describe_node, write_constant};

use super::attempt::Attempt;
use super::fault::{Binding, Fault, Problem};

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

pub(super) struct Wording<'w> {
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
            Problem::Other(found) => {
                format!("in place of {term} there is {}", self.bindings(found))
            }
            Problem::Type(ty) => format!("{term} has type {ty}, not {}", rule.terms[id].ty),
            Problem::Twice(first, second) => {
                let [first, second] = [first, second].map(|it| self.bindings(it));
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
            Problem::RepeatedEffect(node) => {
                format!(
                    "{} is needed elsewhere too, so a fold would repeat it",
                    self.node(node)
                )
            }
            Problem::OrderedInRewrite => {
                format!("{term} must keep its place, so only a `Pat` can fold it")
            }
            Problem::Obstacle(node) => format!("{term} cannot move past {}", self.node(node)),
            // The generator adds such guards, so the rule's author may not have written one.
            Problem::Guard
                if rule.terms[id].kind == TermKind::Fact(Fact::IsUniform)
                    && description.machine.banks.iter().any(|it| it.is_uniform) =>
            {
                let value = rule.display_term(description, rule.terms[id].operands[0]);
                format!("`{value}` may differ between lanes, so no uniform bank can hold it")
            }
            Problem::Guard => {
                let value = self.attempt.bindings[id.index()].map_or("poison", |_| "false");
                format!("the guard {term} is {value}{}", self.inputs(id))
            }
            Problem::Poison => format!("the constant {term} is poison{}", self.inputs(id)),
            Problem::NoAlternative(form, value) => {
                let (form, value) = (&description[form].name, self.bindings(value));
                format!("no alternative of `{form}` takes {value}")
            }
            Problem::NoRegister => format!("{term} would need the register that this rule defines"),
            Problem::Encoding => format!("the guard of {term} refuses these operands together"),
        }
    }

    fn bindings(&self, bindings: Binding) -> String {
        match bindings {
            Binding::Node { id, .. } => self.node(id),
            Binding::Constant(ty, bits) => format!("`constant {ty} {}`", write_constant(bits, ty)),
            Binding::Register => "a register".to_owned(),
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
            let value = self.attempt.bindings[id.index()].and_then(|it| it.constant(self.function));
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
