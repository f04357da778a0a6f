//! Replaces every call with the callee's body, except calls that are declared operations. On a
//! target that has calls, those that cannot be inlined stay.
//!
//! Callees are walked top-down on an explicit stack, so the time is linear in the size of the
//! output. A caller has already copied its `byval` arguments, so those and `sret` are plain
//! addresses. Recursion is never inlined, so all inlined copies of one callee can share its stack slots.

use std::mem;

use dagsel_runtime::ir::{
    BlockId, Builder, Function, GlobalKind, Linkage, Module, NodeId, Op, Signature, SymbolId, Type,
};
use rustc_hash::FxHashMap;

use super::bind;
use crate::bits::Values;
use crate::error::Cause;
use crate::rebuild::Rebuild;
use crate::{Error, Settings, unsupported};

/// A function that is being copied.
struct Frame<'a> {
    walk: Rebuild<'a>,
    /// The results of the calls that it has made.
    results: FxHashMap<NodeId, Vec<NodeId>>,
}

/// A call that is being replaced.
struct Call<'a> {
    caller: Frame<'a>,
    node: NodeId,
    arguments: Values,
    first_slot: u64,
    /// Absent once the only return has left the caller in the same block.
    continuation: Option<BlockId>,
    returns: Vec<(BlockId, Values)>,
}

struct Callee<'a> {
    function: &'a Function,
    first_slot: Option<u64>,
    is_active: bool,
    must_stay: bool,
}

/// Inline assembly may rely on being in a function of its own, to define a label or to have the
/// registers that it clobbers restored.
fn must_stay(module: &Module, function: &Function) -> bool {
    let mut statements = (function.node_list().iter()).filter_map(|it| module.assembly(it));
    function.signature.is_no_inline && statements.any(|it| !it.text.is_empty())
}

pub fn run(
    module: &Module,
    root: &Function,
    settings: &Settings,
) -> Result<Option<Function>, Error> {
    let has_calls = settings.stack().is_some();
    let inlined_name = |function: &Function, node: NodeId| {
        let name = bind::callee(module, function, node)?;
        bind::operation(module, (function, node), settings)
            .is_none()
            .then_some(name)
    };
    if root.nodes().all(|node| inlined_name(root, node).is_none()) {
        return Ok(None);
    }
    // Only those that are called, since a module may have many thousands of roots.
    let mut callees = FxHashMap::<&str, Option<Callee>>::default();
    let mut frame = Frame::new(Rebuild::new(root));
    let mut calls: Vec<Call> = Vec::new();
    let mut size = 0;
    loop {
        let old = frame.walk.old;
        let Some(node) = frame.walk.next_node() else {
            let Some(call) = calls.pop() else {
                return Ok(Some(frame.walk.finish()));
            };
            if let Some(Some(callee)) = callees.get_mut(old.signature.name.as_str()) {
                callee.is_active = false;
            }
            frame = call.resume(frame.walk);
            continue;
        };
        let Some(name) = inlined_name(old, node) else {
            frame.copy(node, calls.last_mut());
            continue;
        };
        let refuse = |why: &str| Error::at(old, node, format!("cannot inline `@{name}`: {why}"));
        let prototype = module.prototype(SymbolId(old[node].payload as u32));
        let defined = callees.entry(name).or_insert_with(|| {
            let function = module.function(name)?;
            Some(Callee {
                function,
                must_stay: must_stay(module, function),
                first_slot: None,
                is_active: name == root.signature.name,
            })
        });
        let callee = match defined {
            _ if prototype.is_indirect && !has_calls => {
                return Err(Error::at(old, node, "cannot inline an indirect call"));
            }
            _ if prototype.is_indirect => Err("the call is indirect"),
            None if let Some(why) = unsupported::callee(name, settings) => {
                return Err(Error::at(old, node, why));
            }
            None if !has_calls => {
                let why = "the input does not define it, and the target has no such operation";
                return Err(refuse(why).because(Cause::UnknownCallee));
            }
            None => Err("it is not defined"),
            Some(_) if prototype.fixed_arguments.is_some() => Err("it is variadic"),
            Some(callee) if callee.is_active => Err("it is recursive"),
            Some(callee) if has_calls && callee.function.signature.linkage == Linkage::Weak => {
                Err("it is weak")
            }
            Some(callee) if has_calls && callee.must_stay => Err("it has inline assembly"),
            Some(callee) => Ok(callee),
        };
        let callee = match callee {
            Ok(callee) => callee,
            Err(_) if has_calls => {
                frame.copy(node, calls.last_mut());
                continue;
            }
            Err(why) => return Err(refuse(why)),
        };
        callee.is_active = true;
        size += callee.function.node_count();
        if size > settings.inline_limit {
            let (root, limit) = (&root.signature.name, settings.inline_limit);
            return Err(refuse(&format!(
                "`@{root}` would grow by more than {limit} nodes"
            )));
        }
        let arguments = frame.walk.operands(node);
        let mut new = mem::replace(&mut frame.walk.new, Builder::new(Signature::default()));
        new.reserve(callee.function.node_count());
        let first_slot = *callee.first_slot.get_or_insert_with(|| {
            let first = new.function().slots.len() as u64;
            for slot in &callee.function.slots {
                new.new_slot(*slot);
            }
            first
        });
        let continuation = Some(new.new_block());
        let caller = mem::replace(
            &mut frame,
            Frame::new(Rebuild::within(callee.function, new)),
        );
        calls.push(Call {
            caller,
            node,
            arguments,
            first_slot,
            continuation,
            returns: Vec::new(),
        });
    }
}

/// For each function, whether nothing needs it once the others have had their calls inlined: it is
/// internal, its address is not taken, it need not stay, and it lies on no path between cycles of
/// calls.
pub fn only_inlined(module: &Module) -> Vec<bool> {
    let functions = &module.functions;
    let numbers = functions
        .iter()
        .map(|it| it.signature.name.as_str())
        .zip(0..);
    let numbers = FxHashMap::<_, usize>::from_iter(numbers);
    let mut edges = Vec::new();
    for (caller, function) in functions.iter().enumerate() {
        let callees = function
            .nodes()
            .filter_map(|it| bind::callee(module, function, it));
        edges.extend(callees.filter_map(|it| Some([caller, *numbers.get(it)?])));
    }
    let mut is_free = vec![false; functions.len()];
    for (near, far) in [(0, 1), (1, 0)] {
        let (mut degrees, mut others) =
            (vec![0; functions.len()], vec![Vec::new(); functions.len()]);
        for edge in &edges {
            degrees[edge[near]] += 1;
            others[edge[far]].push(edge[near]);
        }
        let mut ends = Vec::from_iter((0..functions.len()).filter(|it| degrees[*it] == 0));
        while let Some(end) = ends.pop() {
            is_free[end] = true;
            for &other in &others[end] {
                degrees[other] -= 1;
                ends.extend((degrees[other] == 0).then_some(other));
            }
        }
    }
    for global in module
        .globals
        .iter()
        .filter(|it| it.kind == GlobalKind::Function)
    {
        if let Some(&number) = numbers.get(global.name.as_str()) {
            is_free[number] = false;
        }
    }
    let is_internal = |it: &Function| it.signature.linkage == Linkage::Internal;
    (functions.iter().zip(is_free))
        .map(|(it, is_free)| is_free && is_internal(it) && !must_stay(module, it))
        .collect()
}

impl<'a> Frame<'a> {
    fn new(walk: Rebuild<'a>) -> Frame<'a> {
        Frame {
            walk,
            results: FxHashMap::default(),
        }
    }

    /// Copies a node of the function that `call` calls, or of the root.
    fn copy(&mut self, node: NodeId, call: Option<&mut Call>) {
        let (template, walk) = (self.walk.old.template(node), &mut self.walk);
        let value = match (template.op, call) {
            (Op::RESULT, _) => match self.results.get(&walk.old.operands(node)[0]) {
                Some(results) => results[template.payload as usize],
                None => return walk.copy(node),
            },
            (Op::ARG, Some(call)) => call.arguments[template.payload as usize],
            (Op::FRAME_ADDRESS, Some(call)) => walk
                .new
                .add(template.payload(template.payload + call.first_slot), &[]),
            (Op::RET, Some(call)) => {
                call.returns
                    .push((walk.new.current_block(), walk.operands(node)));
                let is_only = call.returns.len() == 1 && !walk.has_waiting_blocks();
                call.continuation.take_if(|_| is_only);
                return call
                    .continuation
                    .into_iter()
                    .for_each(|it| walk.new.jump(it));
            }
            _ => return walk.copy(node),
        };
        walk.define(node, value);
    }
}

impl<'a> Call<'a> {
    /// Goes back to the caller, once the callee's walk has ended.
    fn resume(mut self, callee: Rebuild) -> Frame<'a> {
        let types = &callee.old.signature.results;
        let mut new = callee.into_builder();
        let results = if let Some(continuation) = self.continuation {
            new.start_block(continuation);
            let phi = |(index, ty): (usize, &Type)| {
                let (phi, returns) = (new.phi(*ty), self.returns.iter());
                new.set_phi_inputs(phi, returns.map(|(from, values)| (*from, values[index])));
                phi
            };
            types.iter().enumerate().map(phi).collect()
        } else {
            self.returns[0].1.to_vec()
        };
        if let Some(first) = results.first() {
            self.caller.walk.define(self.node, *first);
        }
        self.caller.results.insert(self.node, results);
        self.caller.walk.new = new;
        self.caller
    }
}
