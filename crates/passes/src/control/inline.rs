//! Replaces each call with the callee's body, unless it is a declared operation or the callee is
//! [kept](super::keep). On a target that has a stack, calls that cannot be inlined stay too.
//!
//! Callees are walked top-down on an explicit stack, so the time is linear in the size of the
//! output. A caller has already copied its `byval` arguments, so those and `sret` are plain
//! addresses. Recursion is never inlined, so all inlined copies of one callee can share its stack slots.

use std::mem;

use dagsel_runtime::ir::{
    BlockId, Builder, Function, Linkage, Module, NodeId, Op, Signature, SymbolId, Type,
};
use rustc_hash::FxHashMap;

use super::bind;
use super::keep::Kept;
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
}

pub fn run(
    module: &Module,
    (root, kept): (&Function, &Kept),
    settings: &Settings,
) -> Result<Option<Function>, Error> {
    let has_calls = settings.stack().is_some();
    let inlined_name = |function: &Function, node: NodeId| {
        let name = bind::callee(module, function, node)?;
        let is_operation = bind::operation(module, (function, node), settings).is_some();
        (!is_operation && !kept.has(name)).then_some(name)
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
