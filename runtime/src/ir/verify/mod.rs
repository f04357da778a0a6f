//! Says why a function or a module is ill-formed. It reports the first fault, and panics on none.

mod typing;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::LazyCell;
use core::fmt;

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;
pub(crate) use typing::check_node;

use super::{
    BlockId, Cfg, Dominators, Extension, Function, Module, NodeId, Op, OpClass, Parameter,
    ParameterKind, Part, Signature, SymbolId, Type,
};

/// What is wrong with a function or a global.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VerifyError {
    /// The name of the function or the global.
    pub owner: String,
    pub node: Option<NodeId>,
    /// The line of the input, 0 if there is none.
    pub line: u32,
    pub message: String,
}

impl VerifyError {
    fn in_function(function: &Function, message: impl Into<String>) -> VerifyError {
        VerifyError {
            owner: function.signature.name.clone(),
            node: None,
            line: function.signature.line,
            message: message.into(),
        }
    }

    fn at(function: &Function, node: NodeId, message: impl Into<String>) -> VerifyError {
        VerifyError {
            node: Some(node),
            line: function[node].line,
            ..VerifyError::in_function(function, message)
        }
    }
}

impl fmt::Display for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "in `@{}`", self.owner)?;
        if self.line != 0 {
            write!(f, ", line {}", self.line)?;
        } else if let Some(node) = self.node {
            write!(f, ", node {}", node.0)?;
        }
        write!(f, ": {}", self.message)
    }
}

impl core::error::Error for VerifyError {}

/// Checks a function's blocks, the types of its nodes, its phis and dominance.
pub fn verify(function: &Function) -> Result<(), VerifyError> {
    check_blocks(function)?;
    for node in function.nodes() {
        check_node(function, function.template(node), function.operands(node))
            .map_err(|message| VerifyError::at(function, node, message))?;
        if function[node].op == Op::BB && function[node].payload >= function.block_count() as u64 {
            let message = "a branch names a block that was never started";
            return Err(VerifyError::at(function, node, message));
        }
    }
    let enters = |block: &BlockId| function.successors(*block).any(|it| it == BlockId(0));
    if let Some(block) = function.blocks().find(enters) {
        let branch = function.terminator(block);
        let message = "nothing may branch to the entry block";
        return Err(VerifyError::at(function, branch, message));
    }
    let cfg = LazyCell::new(|| Cfg::new(function));
    let dominators = LazyCell::new(|| Dominators::new(&cfg));
    for block in function.blocks() {
        let start = function.block_range(block).start;
        for node in function.block_nodes(block) {
            let is_local = |operand: &NodeId| (start..node.0).contains(&operand.0);
            match function[node].op {
                Op::PHI => check_phi(function, &cfg, &dominators, block, node),
                _ if function.operands(node).iter().all(is_local) => continue,
                _ => check_dominance(function, &dominators, block, node),
            }
            .map_err(|message| VerifyError::at(function, node, message))?;
        }
    }
    Ok(())
}

/// Checks the globals, and each function: its parameters, its body, and its globals and callees.
pub fn verify_module(module: &Module) -> Result<(), VerifyError> {
    for global in &module.globals {
        let fits = |offset: u64, size: u64| offset.saturating_add(size) <= global.size;
        let mut relocations = global.relocations.iter();
        let message = if !global.align.is_power_of_two() {
            "the alignment is not a power of two"
        } else if !fits(0, global.data.len() as u64) {
            "the data is longer than the global"
        } else if relocations.any(|relocation| {
            !fits(relocation.offset, relocation.ty.size_in_bytes().into())
                || !relocation.ty.is_scalar_int()
                || relocation.target.index() >= module.globals.len()
        }) {
            "a relocation must be an integer within the global, and name a global"
        } else {
            continue;
        };
        return Err(VerifyError {
            owner: global.name.clone(),
            node: None,
            line: 0,
            message: message.into(),
        });
    }
    let mut signatures = HashMap::with_hasher(FxBuildHasher);
    for function in &module.functions {
        let signature = &function.signature;
        if signatures.insert(&signature.name, signature).is_some() {
            let message = "another function has this name";
            return Err(VerifyError::in_function(function, message));
        }
        if let Some(extension) = signature.result_extension
            && !matches!(signature.results[..], [ty] if extension.fits(ty))
        {
            let message = "only a result that is one integer can be extended";
            return Err(VerifyError::in_function(function, message));
        }
        for (number, parameter) in (1..).zip(&signature.parameters) {
            check_parameter(parameter).map_err(|fault| {
                VerifyError::in_function(function, format!("parameter {number} {fault}"))
            })?;
        }
    }
    for function in &module.functions {
        verify(function)?;
        for node in function.nodes() {
            let callee = |call: NodeId| module.symbols.get(function[call].payload as usize);
            let defined = |call: NodeId| {
                let prototype = module.prototype(SymbolId(function[call].payload as u32));
                let is_exact = !prototype.is_indirect && prototype.fixed_arguments.is_none();
                signatures.get(callee(call)?).copied().filter(|_| is_exact)
            };
            let payload = function[node].payload;
            match (function[node].op, function.operands(node)) {
                (Op::GLOBAL_ADDRESS, _) if payload >= module.globals.len() as u64 => {
                    Err(format!("the module has no global #{payload}"))
                }
                (Op::CALL, _) if callee(node).is_none() => {
                    Err(format!("the module has no symbol #{payload}"))
                }
                (Op::CALL, operands)
                    if module.prototype(SymbolId(payload as u32)).is_indirect
                        && !(operands.first())
                            .is_some_and(|it| function[*it].ty.is_scalar_int()) =>
                {
                    Err("an indirect call starts with an address".into())
                }
                (Op::COPY_FROM_REG | Op::COPY_TO_REG | Op::BR_TABLE, _) => {
                    Err("only a pass makes this operation".into())
                }
                (Op::CALL, _) => defined(node).map_or(Ok(()), |to| check_call(function, node, to)),
                (Op::RESULT, &[call]) if function[call].op == Op::CALL => {
                    defined(call).map_or(Ok(()), |to| check_result(function[node].ty, payload, to))
                }
                _ => Ok(()),
            }
            .map_err(|message| VerifyError::at(function, node, message))?;
        }
    }
    Ok(())
}

fn check_parameter(parameter: &Parameter) -> Result<(), &'static str> {
    if (parameter.pointee_align).is_some_and(|it| !it.is_power_of_two()) {
        return Err("an alignment is a power of two");
    }
    let is_within = |part: &Part| {
        u64::from(part.offset) + u64::from(part.ty.size_in_bytes()) <= parameter.size.into()
    };
    let is_address = matches!(parameter.parts[..], [Part { offset: 0, ty }] if ty.is_scalar_int());
    let can_extend = |it: Extension| is_address && it.fits(parameter.parts[0].ty);
    match parameter.kind {
        _ if !parameter.extension.is_none_or(can_extend) => {
            Err("is extended, and must be one integer")
        }
        ParameterKind::Pointer(_) | ParameterKind::Indirect(_) if !is_address => {
            Err("is an address, and must be one scalar integer")
        }
        // Its size is that of what it points to.
        ParameterKind::Indirect(_) => Ok(()),
        _ if parameter.parts.iter().all(is_within) => Ok(()),
        _ => Err("has a part that ends past its size"),
    }
}

fn check_call(function: &Function, call: NodeId, callee: &Signature) -> Result<(), String> {
    let operands = function.operands(call).iter();
    let given: Vec<Type> = operands.map(|operand| function[*operand].ty).collect();
    let wanted: Vec<Type> = callee.parts().map(|(_, part)| part.ty).collect();
    if given != wanted {
        return Err(format!(
            "`@{}` takes {wanted:?}, but the call passes {given:?}",
            callee.name
        ));
    }
    match function[call].ty {
        Type::VOID => Ok(()),
        ty => check_result(ty, 0, callee),
    }
}

fn check_result(ty: Type, index: u64, callee: &Signature) -> Result<(), String> {
    match callee.results.get(index as usize) {
        Some(result) if *result == ty => Ok(()),
        _ => Err(format!(
            "`@{}` returns {:?}, so result #{index} cannot be {ty}",
            callee.name, callee.results
        )),
    }
}

fn check_blocks(function: &Function) -> Result<(), VerifyError> {
    if function.block_count() == 0 || function.block_range(BlockId(0)).start != 0 {
        let message = "a function must start with its entry block";
        return Err(VerifyError::in_function(function, message));
    }
    if !(function.slots.iter()).all(|slot| slot.align.is_power_of_two()) {
        let message = "a slot's alignment is not a power of two";
        return Err(VerifyError::in_function(function, message));
    }
    for block in function.blocks() {
        let Some(last) = function.block_nodes(block).next_back() else {
            let message = format!("block {} is empty, but needs a terminator", block.0);
            return Err(VerifyError::in_function(function, message));
        };
        let mut past_phis = false;
        for node in function.block_nodes(block) {
            let op = function[node].op;
            past_phis |= op != Op::PHI;
            let message = match (op.class() == OpClass::Terminator, node == last) {
                (true, false) => format!("`{op:?}` ends a block, but more follows it"),
                (false, true) => format!("the block ends with `{op:?}`, not with a terminator"),
                _ if op == Op::PHI && past_phis => "phis must come first in their block".into(),
                _ => continue,
            };
            return Err(VerifyError::at(function, node, message));
        }
    }
    Ok(())
}

fn check_phi(
    function: &Function,
    cfg: &Cfg,
    dominators: &Dominators,
    block: BlockId,
    phi: NodeId,
) -> Result<(), String> {
    let numbers = |blocks: &[BlockId]| blocks.iter().map(|block| block.0).collect::<Vec<_>>();
    let mut sources = function.phi_blocks(phi).to_vec();
    sources.sort_unstable();
    if block == BlockId(0) {
        return Err("the entry block cannot have a phi".into());
    }
    if sources != cfg.predecessors(block) {
        return Err(format!(
            "a phi needs one input from each predecessor, blocks {:?}, but has inputs from {:?}",
            numbers(cfg.predecessors(block)),
            numbers(&sources),
        ));
    }
    let mut inputs = function.phi_inputs(phi);
    match inputs.find(|(source, value)| !dominators.dominates(function.block_of(*value), *source)) {
        Some((source, _)) => Err(format!(
            "the phi's input from block {} is not computed on every path to that block",
            source.0
        )),
        None => Ok(()),
    }
}

fn check_dominance(
    function: &Function,
    dominators: &Dominators,
    block: BlockId,
    node: NodeId,
) -> Result<(), String> {
    let start = function.block_range(block).start;
    let reaches = |operand: NodeId| {
        operand < node
            && (operand.0 >= start || dominators.dominates(function.block_of(operand), block))
    };
    match function.operands(node).iter().position(|o| !reaches(*o)) {
        Some(index) => Err(format!(
            "operand {} of `{:?}` is not computed on every path that leads here",
            index + 1,
            function[node].op
        )),
        None => Ok(()),
    }
}
