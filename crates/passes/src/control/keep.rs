//! Decides which functions stay calls, on a target that has calls.
//!
//! The decision is made for one root at a time, callers first. A function stays if its source asks
//! for that, or if the copies of it in the root would be much larger than their calls.

use dagsel_runtime::description::{CallingConv, SAMPLER_SYMBOL};
use dagsel_runtime::ir::{
    Access, Function, FunctionKind, GlobalKind, Inlining, Linkage, Module, Op, Space,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::bind;
use crate::{Pass, Settings, convention};

/// The nodes by which inlining one function may grow a root.
const GROWTH: usize = 256;

/// The nodes that a call costs, besides one for each argument on either side.
const CALL_COST: usize = 8;

/// The functions that a root calls and does not inline, each after all of its callers.
#[derive(Default)]
pub struct Kept<'a> {
    pub functions: Vec<&'a Function>,
    names: FxHashSet<&'a str>,
}

impl<'a> Kept<'a> {
    pub fn by(module: &'a Module, root: &'a Function, settings: &'a Settings) -> Kept<'a> {
        let may_keep = settings.has(Pass::Inline) && settings.callee_convention().is_some();
        match may_keep && root.node_list().iter().any(|it| it.op == Op::CALL) {
            true => CallGraph::new(module, settings).kept_by(root),
            false => Kept::default(),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }
}

/// What the decision needs to know of a function.
struct Summary<'a> {
    /// The defined callee of each call.
    callees: Vec<&'a Function>,
    /// Whether it has something that only a kernel can have.
    needs_kernel: bool,
    /// Whether it must be inlined together with all else that its kernel calls.
    needs_whole_kernel: bool,
}

/// Grows as roots reach more of the module.
struct CallGraph<'a> {
    module: &'a Module,
    settings: &'a Settings,
    definitions: FxHashMap<&'a str, Option<&'a Function>>,
    summaries: FxHashMap<&'a str, Summary<'a>>,
}

fn name(function: &Function) -> &str {
    &function.signature.name
}

impl<'a> CallGraph<'a> {
    fn new(module: &'a Module, settings: &'a Settings) -> CallGraph<'a> {
        CallGraph {
            module,
            settings,
            definitions: FxHashMap::default(),
            summaries: FxHashMap::default(),
        }
    }

    fn summarize(&mut self, function: &'a Function) {
        let (module, settings) = (self.module, self.settings);
        let has_subroutines = settings.has_subroutines();
        let mut summary = Summary {
            callees: Vec::new(),
            needs_kernel: false,
            needs_whole_kernel: false,
        };
        // No argument of a subroutine is uniform, and the rule for an image's operation needs that.
        let may_need_uniform = |op: Op| {
            let declared = (op.declared_index()).map(|it| &settings.description.operations[it]);
            has_subroutines && declared.is_some_and(|it| it.operand_count > 0)
        };
        for (id, node) in function.nodes().zip(function.node_list()) {
            summary.needs_kernel |= may_need_uniform(node.op);
            match node.op {
                Op::CALL if let Some(callee) = bind::callee(module, function, id) => {
                    summary.needs_kernel |= callee == SAMPLER_SYMBOL;
                    if let Some((op, _)) = bind::operation(module, (function, id), settings) {
                        summary.needs_kernel |= may_need_uniform(op);
                    } else {
                        let defined = self.definitions.entry(callee);
                        (summary.callees)
                            .extend(*defined.or_insert_with(|| module.function(callee)));
                    }
                }
                Op::GLOBAL_ADDRESS => {
                    summary.needs_kernel |=
                        settings.places(module.globals[node.payload as usize].space)
                }
                Op::IMPLICIT_ARGS => summary.needs_kernel |= has_subroutines,
                // Testing an address changes what all pointers of the kernel look like.
                op if has_subroutines && (op.tests_address() || op.accesses_memory()) => {
                    let spaces = [node.access(), Access::source_from_payload(node.payload)];
                    let spaces = spaces.map(|it| it.space);
                    summary.needs_whole_kernel |=
                        op.tests_address() || spaces.contains(&Space::GENERIC);
                }
                _ => {}
            }
        }
        self.summaries.insert(name(function), summary);
    }

    /// The functions that matter to `root`, each after those that it calls unless they recurse.
    fn postorder(&mut self, root: &'a Function) -> Vec<&'a Function> {
        // Otherwise, a function that asks to stay hides all that it calls.
        let sees_all = self.settings.has_subroutines()
            || (self.module.globals.iter()).any(|it| self.settings.places(it.space));
        let (mut order, mut path) = (Vec::new(), vec![(root, 0)]);
        let mut seen = FxHashSet::from_iter([name(root)]);
        while let Some((function, next)) = path.pop() {
            if !self.summaries.contains_key(name(function)) {
                self.summarize(function);
            }
            let is_open = sees_all || path.is_empty() || !self.asks_to_stay(function);
            let callees = &self.summaries[name(function)].callees;
            let Some(&callee) = callees.get(next).filter(|_| is_open) else {
                order.push(function);
                continue;
            };
            path.push((function, next + 1));
            path.extend(seen.insert(name(callee)).then_some((callee, 0)));
        }
        order
    }

    fn can_be_called(&self, function: &Function) -> bool {
        let passes =
            |it: &CallingConv| convention::can_pass(it, &function.signature, self.settings);
        function.signature.kind == FunctionKind::Plain
            && self.settings.callee_convention().is_some_and(passes)
    }

    fn asks_to_stay(&self, function: &Function) -> bool {
        function.signature.inlining == Inlining::Never && self.can_be_called(function)
    }

    fn kept_by(&mut self, root: &'a Function) -> Kept<'a> {
        let (order, mut kept) = (self.postorder(root), Kept::default());
        let has_subroutines = self.settings.has_subroutines();
        let mut bound = FxHashSet::default();
        for function in &order {
            let summary = &self.summaries[name(function)];
            if summary.needs_whole_kernel {
                return kept;
            }
            if summary.needs_kernel || summary.callees.iter().any(|it| bound.contains(name(it))) {
                bound.insert(name(function));
            }
        }
        // How often each function would be inlined, until it is decided.
        let mut copies = FxHashMap::from_iter(order.iter().map(|it| (name(it), 0usize)));
        let mut is_recursive = false;
        for &function in order.iter().rev() {
            let (signature, count) = (&function.signature, copies.remove(name(function)));
            let mut count = count.unwrap_or(0);
            // Other modules may call a public function, so one copy of it remains in any case.
            let is_shared = signature.linkage != Linkage::Internal
                && !has_subroutines
                && !root.signature.is_kernel();
            let added = (count + usize::from(is_shared)).saturating_sub(1);
            let call = CALL_COST + 2 * signature.parts().count();
            let stays = match signature.inlining {
                Inlining::Always => false,
                Inlining::Never => true,
                Inlining::ByCost => added * function.node_count() > GROWTH + count * call,
            };
            if name(function) == name(root) {
                count = 1;
            } else if stays
                && count > 0
                && !bound.contains(name(function))
                && self.can_be_called(function)
            {
                kept.functions.push(function);
                kept.names.insert(name(function));
                // Any other callee is a root of its own.
                count = has_subroutines.into();
            }
            for callee in &self.summaries[name(function)].callees {
                match copies.get_mut(name(callee)) {
                    Some(copies) => *copies = (*copies + count).min(self.settings.inline_limit),
                    None => is_recursive = true,
                }
            }
        }
        // Subroutines have no stack. Inlining finds the call at fault.
        match is_recursive && has_subroutines {
            true => Kept::default(),
            false => kept,
        }
    }

    fn with_kept(&mut self, mut pending: Vec<&'a Function>) -> FxHashSet<&'a str> {
        let mut needed = FxHashSet::from_iter(pending.iter().map(|it| name(it)));
        while let Some(root) = pending.pop() {
            let kept = self.kept_by(root).functions.into_iter();
            pending.extend(kept.filter(|it| needed.insert(name(it))));
        }
        needed
    }
}

/// For each function, whether nothing needs it once the others have had their calls inlined.
pub fn only_inlined(module: &Module, settings: &Settings) -> Vec<bool> {
    let (functions, mut graph) = (&module.functions, CallGraph::new(module, settings));
    graph.definitions = functions.iter().map(|it| (name(it), Some(it))).collect();
    functions.iter().for_each(|it| graph.summarize(it));
    let taken = (module.globals.iter()).filter(|it| it.kind == GlobalKind::Function);
    let taken = FxHashSet::from_iter(taken.map(|it| it.name.as_str()));
    let is_root = |(it, recurses): &(&Function, bool)| {
        *recurses
            || it.signature.linkage != Linkage::Internal
            || it.signature.kind != FunctionKind::Plain
            || taken.contains(name(it))
    };
    let roots = functions.iter().zip(between_cycles(&graph)).filter(is_root);
    let needed = graph.with_kept(roots.map(|it| it.0).collect());
    (functions.iter().map(|it| !needed.contains(name(it)))).collect()
}

/// For each function, whether it is one of `roots` or stays a callee of one of them.
pub fn with_kept(module: &Module, roots: Vec<&Function>, settings: &Settings) -> Vec<bool> {
    let needed = CallGraph::new(module, settings).with_kept(roots);
    (module.functions.iter().map(|it| needed.contains(name(it)))).collect()
}

/// For each function, whether it lies on a cycle of calls, or on a path from one to another.
fn between_cycles(graph: &CallGraph) -> Vec<bool> {
    let functions = &graph.module.functions;
    let numbers = FxHashMap::<_, usize>::from_iter(functions.iter().map(name).zip(0..));
    let mut edges = Vec::new();
    for (caller, function) in functions.iter().enumerate() {
        let callees = graph.summaries[name(function)].callees.iter();
        edges.extend(callees.map(|it| [caller, numbers[name(it)]]));
    }
    let mut is_between = vec![true; functions.len()];
    for (near, far) in [(0, 1), (1, 0)] {
        let (mut degrees, mut others) =
            (vec![0; functions.len()], vec![Vec::new(); functions.len()]);
        for edge in &edges {
            degrees[edge[near]] += 1;
            others[edge[far]].push(edge[near]);
        }
        let mut ends = Vec::from_iter((0..functions.len()).filter(|it| degrees[*it] == 0));
        while let Some(end) = ends.pop() {
            is_between[end] = false;
            for &other in &others[end] {
                degrees[other] -= 1;
                ends.extend((degrees[other] == 0).then_some(other));
            }
        }
    }
    is_between
}
