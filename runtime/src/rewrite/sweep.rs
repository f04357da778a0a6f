//! One pass of rules over a function. Rules that apply within rules wait on a stack of tasks.

use alloc::vec::Vec;

use super::recipe::{self, Ingredient, Matched, Uses};
use super::{Rewrite, RewriteError};
use crate::facts::Facts;
use crate::graph::Analysed;
use crate::ir::{Access, Builder, Effects, Function, NewNode, NodeId, Op};
use crate::matcher::{Matcher, Slot};
use crate::select::{Scratch, Selector, is_structural};
use crate::table::{Phase, Reader, Site};

/// One node may lead to so many rewrites, plus four for each node of the function.
const MAX_REWRITES: usize = 100_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// Only combines.
    Early,
    /// Expands what cannot be selected, and combines only into what can.
    Late,
}

/// What a node became.
#[derive(Clone, Copy)]
struct Value {
    node: NodeId,
    /// If a rule split the node's results, where the second one is in `later_results`.
    later: u32,
}

impl Value {
    const NONE: Value = Value::of(Slot::NO_NODE);

    const fn of(node: NodeId) -> Value {
        Value {
            node,
            later: u32::MAX,
        }
    }
}

/// A recipe that is being followed.
#[derive(Clone, Copy)]
struct Task<'a> {
    code: Reader<'a>,
    nodes_left: u64,
    first_value: usize,
    root_uses: u32,
    matched: Matched,
}

pub(super) struct Sweep<'a> {
    selector: &'a Selector<'a>,
    stage: Stage,
    facts: &'a dyn Facts,
    scratch: &'a mut Scratch,
    builder: Builder,
    /// The first node after the block's start or its last ordered node.
    quiet_from: NodeId,
    tasks: Vec<Task<'a>>,
    /// Those of each task, one task after another.
    values: Vec<Value>,
    later_results: Vec<NodeId>,
    operands: Vec<NodeId>,
    references: Vec<usize>,
}

/// A rule that has matched.
#[derive(Clone, Copy)]
struct Found {
    phase: Phase,
    site: Site,
}

type Fallible<T> = Result<T, RewriteError>;

impl<'a> Sweep<'a> {
    pub(super) fn run(
        selector: &'a Selector<'a>,
        stage: Stage,
        old: &Function,
        facts: &'a dyn Facts,
        scratch: &'a mut Scratch,
    ) -> Fallible<Function> {
        facts.forget_from(NodeId(0));
        let sweep = Sweep {
            selector,
            stage,
            facts,
            scratch,
            builder: Builder::replacing(old),
            quiet_from: NodeId(0),
            tasks: Vec::new(),
            values: Vec::new(),
            later_results: Vec::new(),
            operands: Vec::new(),
            references: Vec::new(),
        };
        sweep.rebuild(old)
    }

    fn rebuild(mut self, old: &Function) -> Fallible<Function> {
        let live_uses = old.live_uses();
        let mut copies = alloc::vec![Value::NONE; old.node_count()];
        let mut phis = Vec::new();
        let budget = MAX_REWRITES + 4 * old.node_count();
        for block in old.blocks() {
            self.builder.start_block(block);
            self.quiet_from = self.next_node();
            for id in old.block_nodes(block) {
                let (node, uses) = (&old[id], live_uses[id.index()]);
                if uses == 0 && node.effects != Effects::Ordered {
                    continue;
                }
                self.builder.set_line(node.line);
                if node.op == Op::PHI {
                    let phi = self.builder.phi(node.ty);
                    self.builder.function.hold(phi, uses);
                    copies[id.index()] = Value::of(phi);
                    phis.push(id);
                    continue;
                }
                let operands = old.operands(id).iter().map(|it| copies[it.index()]);
                self.operands.clear();
                self.operands.extend(operands.clone().map(|it| it.node));
                let first = operands.clone().next().unwrap_or(Value::NONE);
                copies[id.index()] = match self.make(old.template(id), first, uses)? {
                    Some(value) => value,
                    None => self.follow_recipes(budget, node.line)?,
                };
            }
        }
        for phi in phis {
            let inputs = || {
                old.phi_inputs(phi)
                    .map(|(block, it)| (block, copies[it.index()].node))
            };
            if inputs().any(|(_, value)| value >= self.next_node()) {
                return Err(RewriteError::DamagedTable);
            }
            self.builder
                .set_phi_inputs(copies[phi.index()].node, inputs());
        }
        Ok(self.builder.finish())
    }

    fn next_node(&self) -> NodeId {
        NodeId::new(self.builder.function.node_count())
    }

    /// Adds a node over `self.operands`, whose uses it takes over. If a rule applies to it, this
    /// starts a task and gives no value yet.
    #[inline]
    fn make(&mut self, node: NewNode, first_operand: Value, uses: u32) -> Fallible<Option<Value>> {
        if node.op == Op::RESULT && first_operand.later != u32::MAX {
            let index = (first_operand.later as usize).wrapping_add(node.payload as usize);
            let result = self.later_results.get(index.wrapping_sub(1));
            let result = *result.ok_or(RewriteError::DamagedTable)?;
            self.builder.function.hold(result, uses);
            return Ok(Some(Value::of(result)));
        }
        let next = self.next_node();
        if self.operands.iter().any(|operand| *operand >= next) {
            return Err(RewriteError::DamagedTable);
        }
        let id = self.builder.add(node, &self.operands);
        let function = &mut self.builder.function;
        let is_new = id >= next;
        if is_new {
            function.hold(id, uses);
        } else {
            function.revive(id, uses);
        }
        function.release(&mut self.operands);
        if id != next || function[id].op == Op::CONSTANT {
            return Ok(Some(Value::of(id)));
        }
        if let Some(found) = self.find_rule(id) {
            self.start_task(found, id, uses)?;
            return Ok(None);
        }
        if self.builder.function[id].effects == Effects::Ordered {
            self.quiet_from = self.next_node();
        }
        Ok(Some(Value::of(id)))
    }

    /// Works off the tasks that one old node started.
    fn follow_recipes(&mut self, budget: usize, line: u32) -> Fallible<Value> {
        let limit = self.scratch.rewrites.len() + budget;
        let mut value = Value::NONE;
        while let Some(task) = self.tasks.last_mut() {
            if self.scratch.rewrites.len() > limit {
                return Err(self.loop_error(line));
            }
            let made = match task.nodes_left.checked_sub(1) {
                Some(nodes_left) => {
                    task.nodes_left = nodes_left;
                    self.make_next().ok_or(RewriteError::DamagedTable)??
                }
                None => Some(self.finish_task().ok_or(RewriteError::DamagedTable)?),
            };
            if let Some(made) = made {
                self.values.push(made);
                value = made;
            }
        }
        self.values.clear();
        Ok(value)
    }

    fn make_next(&mut self) -> Option<Fallible<Option<Value>>> {
        let task = self.tasks.last_mut()?;
        let (ingredient, uses) =
            recipe::read_node(&mut task.code, task.matched, &mut self.references)?;
        let uses = uses.given(task.root_uses);
        let values = &self.values[task.first_value..];
        match ingredient {
            Ingredient::Constant(ty, bits) => {
                let constant = self.builder.constant(ty, bits);
                self.builder.function.hold(constant, uses);
                Some(Ok(Some(Value::of(constant))))
            }
            Ingredient::Node(node) => {
                self.operands.clear();
                for reference in &self.references {
                    self.operands.push(values.get(*reference)?.node);
                }
                let first = self
                    .references
                    .first()
                    .map_or(Value::NONE, |it| values[*it]);
                Some(self.make(node, first, uses))
            }
        }
    }

    fn finish_task(&mut self) -> Option<Value> {
        let mut task = self.tasks.pop()?;
        let (values, next) = (&self.values[task.first_value..], self.next_node());
        let mut value = Value::NONE;
        for index in 0..task.code.byte() {
            let result = values.get(task.code.number() as usize)?.node;
            match index {
                _ if result >= next => return None,
                0 => value = Value::of(result),
                _ => {
                    value.later = value.later.min(self.later_results.len() as u32);
                    self.later_results.push(result);
                }
            }
        }
        self.values.truncate(task.first_value);
        Some(value)
    }

    fn loop_error(&self, line: u32) -> RewriteError {
        let recent = self.scratch.rewrites.iter().rev().take(MAX_REWRITES / 10);
        let mut rules: Vec<_> = recent
            .filter_map(|it| self.selector.rule_of_rewrite(it))
            .collect();
        rules.sort_unstable();
        rules.dedup();
        RewriteError::Loop { rules, line }
    }

    #[inline]
    fn find_rule(&mut self, root: NodeId) -> Option<Found> {
        let mut found = self.search(Phase::Combine, root, false);
        if self.stage == Stage::Early {
            return found;
        }
        while let Some(combine) = found {
            if self.makes_selectable_nodes(combine, root) == Some(true) {
                return found;
            }
            found = self.search(Phase::Combine, root, true);
        }
        let found = self.search(Phase::Expand, root, false)?;
        self.search(Phase::Select, root, false)
            .is_none()
            .then_some(found)
    }

    /// Searches for `Pat` rules with a matcher of its own, so that the other keeps its match.
    fn search(&mut self, phase: Phase, root: NodeId, resume: bool) -> Option<Found> {
        let function = &self.builder.function;
        let graph = Analysed {
            function,
            facts: self.facts,
        };
        let quiet_from = self.quiet_from;
        let search = (self.selector).search(phase, &graph, root, |node| node >= quiet_from);
        let matcher: &mut Matcher = match phase {
            Phase::Select => &mut self.scratch.probe,
            _ => &mut self.scratch.matcher,
        };
        matcher.pieces.clear();
        matcher.drafts.clear();
        let site = matcher.find(&search, resume)?.site;
        Some(Found { phase, site })
    }

    /// Reads what follows a `Rewrite` step. Gives the task, and a reader of its captures.
    fn open_recipe(&self, found: Found, root: NodeId) -> (Task<'a>, Reader<'a>) {
        let program = self.selector.table().program(found.phase);
        let mut step = Reader::new(program.code, found.site.0 as usize);
        let code = Reader::new(program.expressions, step.number() as usize);
        let source = &self.scratch.matcher.slots[step.byte()];
        let matched = Matched {
            flags: self.builder.function[root].flags,
            access: match source.op.accesses_memory() {
                true => Access::from_payload(source.bits),
                false => Access::default(),
            },
        };
        let task = Task {
            code,
            nodes_left: 0,
            first_value: self.values.len(),
            root_uses: 0,
            matched,
        };
        (task, step)
    }

    /// Replaces the root, which is the last node, by a task.
    fn start_task(&mut self, found: Found, root: NodeId, root_uses: u32) -> Fallible<()> {
        let (mut task, mut captures) = self.open_recipe(found, root);
        let function = &self.builder.function;
        self.scratch.rewrites.push(Rewrite {
            phase: found.phase,
            site: found.site,
            line: function[root].line,
        });
        self.operands.extend_from_slice(function.operands(root));
        self.builder.withdraw_last();
        self.facts.forget_from(root);
        for _ in 0..captures.byte() {
            let slot = self.scratch.matcher.slots[captures.byte()];
            let node = match slot.node(root) {
                Some(node) if node < root => node,
                None if slot.ty.width() > 0 => self.builder.constant(slot.ty, slot.bits.into()),
                _ => return Err(RewriteError::DamagedTable),
            };
            let uses = Uses(task.code.number()).given(root_uses);
            self.builder.function.hold(node, uses);
            self.values.push(Value::of(node));
        }
        self.builder.function.release(&mut self.operands);
        (task.nodes_left, task.root_uses) = (task.code.number(), root_uses);
        self.tasks.push(task);
        Ok(())
    }

    /// Appends a recipe's nodes as they are written, asks for a `Pat` for each, and drops them.
    fn makes_selectable_nodes(&mut self, found: Found, root: NodeId) -> Option<bool> {
        let (mut task, mut captures) = self.open_recipe(found, root);
        let first_new = self.next_node();
        let mut verdict = Some(true);
        for _ in 0..captures.byte() {
            task.code.number();
            let slot = self.scratch.matcher.slots[captures.byte()];
            let constant = NewNode::new(Op::CONSTANT, slot.ty).payload(slot.bits);
            let node = slot.node(root).filter(|node| *node < root);
            let node = node.unwrap_or_else(|| self.builder.push(constant, &[]));
            self.values.push(Value::of(node));
        }
        let mut nodes_left = task.code.number();
        while nodes_left > 0 && verdict == Some(true) {
            nodes_left -= 1;
            verdict = self.try_next_node(&mut task);
        }
        self.values.truncate(task.first_value);
        self.builder.drop_unshared_from(first_new);
        self.facts.forget_from(first_new);
        verdict
    }

    fn try_next_node(&mut self, task: &mut Task) -> Option<bool> {
        let (ingredient, uses) =
            recipe::read_node(&mut task.code, task.matched, &mut self.references)?;
        let node = match ingredient {
            Ingredient::Constant(ty, bits) => NewNode::new(Op::CONSTANT, ty).payload(bits as u64),
            Ingredient::Node(node) => node,
        };
        self.operands.clear();
        for reference in &self.references {
            let value = self.values[task.first_value..].get(*reference)?;
            self.operands.push(value.node);
        }
        let id = self
            .builder
            .push(node.with_generic_effects(), &self.operands);
        self.operands.clear();
        self.values.push(Value::of(id));
        self.builder.function.hold(id, uses.given(1));
        let needs_no_rule = node.op == Op::CONSTANT || is_structural(node.op);
        Some(needs_no_rule || self.search(Phase::Select, id, false).is_some())
    }
}
