//! Gives accesses through generic pointers their address spaces.
//!
//! A pointer is traced through sums, masks, selects and phis to the variables, stack slots and
//! arguments that it comes from. One that was loaded, or computed in any other way, may lead to
//! global memory or to any object whose address has escaped. Where more than one space remains, the
//! access branches on its address.

use dagsel_runtime::ir::{
    Access, Builder, Function, FunctionKind, Module, Node, NodeId, Op, OpClass, ParameterKind,
    Space, Spaces, Type,
};

use super::origins::trace;
use crate::rebuild::{Rebuild, any_node};
use crate::{Pass, Settings};

/// The spaces that an address can be tested for. Global memory is what remains.
const TESTS: [(Space, Op); 2] = [
    (Space::LOCAL, Op::IS_LOCAL_ADDRESS),
    (Space::PRIVATE, Op::IS_PRIVATE_ADDRESS),
];
const WRITABLE: Spaces = Spaces::NONE
    .with(Space::GLOBAL)
    .with(Space::LOCAL)
    .with(Space::PRIVATE);

/// Without `dispatch-generic`, an access that may reach several spaces stays generic.
pub fn run(module: &Module, old: &Function, settings: &Settings) -> Function {
    let origins = Origins::new(module, old, settings.stack().is_some());
    let dispatches = settings.has(Pass::DispatchGeneric);
    Rebuild::new(old).map(|walk, node| {
        is_generic_access(&old[node]).then_some(())?;
        let index = old[node].op.address_index()?;
        let mut spaces = origins.spaces(old.operands(node)[index]);
        if old[node].op.class() != OpClass::Load {
            spaces = Spaces(spaces.0 & WRITABLE.0);
        }
        let operands = walk.operands(node);
        let access_in = |new: &mut Builder, space| {
            let access = Access {
                space,
                ..old[node].access()
            };
            new.add(old.template(node).access(access), &operands)
        };
        match Vec::from_iter(spaces.iter())[..] {
            [] => Some(access_in(&mut walk.new, Space::GLOBAL)),
            [only] => Some(access_in(&mut walk.new, only)),
            _ if dispatches && spaces.0 & !WRITABLE.with(Space::CONSTANT).0 == 0 => Some(dispatch(
                &mut walk.new,
                operands[index],
                spaces,
                old[node].ty,
                access_in,
            )),
            _ => None,
        }
    })
}

fn is_generic_access(node: &Node) -> bool {
    node.op.address_index().is_some() && node.access().space == Space::GENERIC
}

/// Branches on the address, with one copy of the access for each of `spaces`. Constant memory
/// counts as global.
pub fn dispatch(
    new: &mut Builder,
    address: NodeId,
    spaces: Spaces,
    ty: Type,
    access_in: impl Fn(&mut Builder, Space) -> NodeId,
) -> NodeId {
    let mut tests = Vec::from_iter(TESTS.into_iter().filter(|it| spaces.contains(it.0)));
    let last = match spaces.contains(Space::GLOBAL) || spaces.contains(Space::CONSTANT) {
        true => Space::GLOBAL,
        false => tests.pop().map_or(Space::GLOBAL, |(space, _)| space),
    };
    let (join, mut values) = (new.new_block(), Vec::new());
    for (space, test) in tests {
        let (there, elsewhere) = (new.new_block(), new.new_block());
        let is_there = new.node(test, Type::I1, &[address]);
        new.branch(is_there, there, elsewhere);
        new.start_block(there);
        values.push((there, access_in(new, space)));
        new.jump(join);
        new.start_block(elsewhere);
    }
    let value = access_in(new, last);
    values.push((new.current_block(), value));
    new.jump(join);
    new.start_block(join);
    if ty == Type::VOID {
        return value;
    }
    let phi = new.phi(ty);
    new.set_phi_inputs(phi, values);
    phi
}

struct Origins {
    /// For each value, the spaces that it may point into. The generic one stands for "unknown".
    traced: Vec<Spaces>,
    /// The spaces that a pointer of unknown origin may lead to.
    unknown: Spaces,
}

impl Origins {
    fn new(module: &Module, function: &Function, has_calls: bool) -> Origins {
        let signature = &function.signature;
        let kinds = Vec::from_iter(signature.parts().map(|it| signature.parameters[it.0].kind));
        let mut pending = Vec::new();
        let mut unknown = Spaces::NONE.with(Space::GLOBAL);
        for node in function.nodes() {
            let (sources, index) = (sources(function, node), function[node].payload as usize);
            let space = match function[node].op {
                Op::GLOBAL_ADDRESS => module.globals[index].space,
                Op::FRAME_ADDRESS => Space::PRIVATE,
                Op::ARG => match kinds[index] {
                    ParameterKind::Pointer(space) | ParameterKind::Indirect(space) => space,
                    ParameterKind::Value => Space::GENERIC,
                },
                Op::CONSTANT if is_null(&function[node]) => continue,
                _ if sources.is_empty() => Space::GENERIC,
                _ => continue,
            };
            pending.push((node, space));
        }
        // Pointers to the memory of a caller or a callee are beyond this function's sight.
        let has_caller = signature.kind == FunctionKind::Plain
            && (has_calls || kinds.contains(&ParameterKind::Pointer(Space::GENERIC)));
        if has_caller || any_node(function, |op, _| op == Op::CALL) {
            unknown = WRITABLE;
        }
        for relocation in module.globals.iter().flat_map(|it| &it.relocations) {
            unknown = unknown.with(module.globals[relocation.target.index()].space);
        }

        let traced = trace(function, pending, |node| sources(function, node));
        for node in function.nodes() {
            escaping(function, node).for_each(|it| unknown.0 |= traced[it.index()].0);
        }
        Origins { traced, unknown }
    }

    fn spaces(&self, address: NodeId) -> Spaces {
        let traced = self.traced[address.index()];
        let unknown = if traced.contains(Space::GENERIC) {
            self.unknown
        } else {
            Spaces::NONE
        };
        Spaces((traced.0 | unknown.0) & !Spaces::NONE.with(Space::GENERIC).0)
    }
}

/// Whether a constant is a null pointer (zero or all ones), which is never accessed.
fn is_null(constant: &Node) -> bool {
    constant.payload == 0 || u128::from(constant.payload) == constant.ty.mask()
}

/// The operands that a node derives its pointer from. In an addition, the base is the first
/// operand.
fn sources(function: &Function, node: NodeId) -> &[NodeId] {
    match (function[node].op, function.operands(node)) {
        (Op::PHI | Op::FREEZE | Op::ZEXT | Op::TRUNC, all) => all,
        (Op::SELECT, all) => &all[1..],
        (Op::ADD, all) if function.constant(all[0]).is_none() => &all[..1],
        (Op::SUB | Op::AND | Op::OR, all) if function.constant(all[1]).is_some() => &all[..1],
        _ => &[],
    }
}

/// The operands that escape through a node, so that a pointer of unknown origin may alias them.
fn escaping(function: &Function, node: NodeId) -> impl Iterator<Item = NodeId> {
    let (op, sources) = (function[node].op, sources(function, node));
    let only_tests = op.class() == OpClass::Compare || op.tests_address();
    let is_followed = move |index: usize| match op {
        Op::SELECT => true,
        _ => index < sources.len() || Some(index) == op.address_index(),
    };
    let operands = function.operands(node).iter().enumerate();
    operands
        .filter(move |(index, _)| !only_tests && !is_followed(*index))
        .map(|(_, it)| *it)
}
