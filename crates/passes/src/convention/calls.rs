//! Lowers calls, library calls and long copies of memory to call sequences.

use dagsel_runtime::description::{Arguments, CcRule, ControlOps, Stack};
use dagsel_runtime::ir::{Effects, Function, Module, NewNode, NodeId, Op, OpClass, SymbolId, Type};
use dagsel_runtime::layout::CallSite;
use rustc_hash::FxHashMap;

use super::assign::{Passed, assign};
use super::transfer::{self, StackArea};
use crate::bits::Bits;
use crate::rebuild::Rebuild;
use crate::settings::Settings;
use crate::{Pass, unsupported};

/// Lowers the calls of one function.
pub struct Calls<'a> {
    module: &'a Module,
    settings: &'a Settings,
    arguments: &'a [CcRule],
    results: &'a [CcRule],
    /// Absent if the callees are subroutines.
    stack: Option<&'a Stack>,
    ops: ControlOps,
    /// For each old call, the types of the later results that are used, after their numbers.
    later_results: FxHashMap<NodeId, Vec<(usize, Type)>>,
    /// The new values of each old call.
    values: FxHashMap<NodeId, Vec<Option<NodeId>>>,
}

/// A call, whatever node it comes from.
struct Call {
    /// A name, or else an address.
    callee: Result<String, NodeId>,
    library: Option<Op>,
    arguments: Vec<(NodeId, Passed)>,
    results: Vec<Passed>,
}

pub fn passed(ty: Type, extension: Option<Op>) -> Passed {
    Passed {
        ty,
        extension,
        is_variadic: false,
    }
}

/// C passes an `int` with its sign.
fn as_in_c(ty: Type) -> Passed {
    passed(ty, Some(Op::SEXT).filter(|_| ty == Type::I32))
}

impl<'a> Calls<'a> {
    /// `None` if the processor has no calls.
    pub fn new(module: &'a Module, old: &Function, settings: &'a Settings) -> Option<Calls<'a>> {
        let machine = &settings.description.machine;
        let convention = settings.callee_convention()?;
        let Arguments::ByRules(arguments) = &convention.arguments else {
            return None;
        };
        let mut later_results = FxHashMap::<_, Vec<_>>::default();
        for node in old.nodes().filter(|it| old[*it].op == Op::RESULT) {
            let result = (old[node].payload as usize, old[node].ty);
            later_results
                .entry(old.operands(node)[0])
                .or_default()
                .push(result);
        }
        Some(Calls {
            module,
            settings,
            arguments,
            results: &convention.results,
            stack: convention.stack.as_ref(),
            ops: machine.control?,
            later_results,
            values: FxHashMap::default(),
        })
    }

    /// Lowers `node` if it is a call or the result of one, and says whether it was.
    pub fn node(
        &mut self,
        walk: &mut Rebuild,
        node: NodeId,
        sites: &mut Vec<CallSite>,
    ) -> Result<bool, String> {
        let old = walk.old[node];
        let call = match old.op {
            Op::CALL => self.source_call(walk, node)?,
            op if op != Op::RESULT && self.stack.is_none() => return Ok(false),
            op if op.class() == OpClass::Bulk => self.memory_call(walk, node),
            op if let Some(symbol) = self.settings.description.machine.library_symbol(op) => Call {
                callee: Ok(symbol.to_owned()),
                library: Some(op),
                arguments: (walk
                    .operands(node)
                    .into_iter()
                    .map(|it| (it, as_in_c(walk.new.type_of(it)))))
                .collect(),
                results: Vec::from_iter((old.ty != Type::VOID).then(|| as_in_c(old.ty))),
            },
            Op::RESULT if let Some(values) = self.values.get(&walk.old.operands(node)[0]) => {
                let value = values.get(old.payload as usize).copied().flatten();
                let value = value.filter(|it| walk.new.type_of(*it) == old.ty);
                walk.define(node, value.ok_or("the call has no such result")?);
                return Ok(true);
            }
            _ => return Ok(false),
        };
        let values = self.lower(walk, call, sites)?;
        if old.ty != Type::VOID {
            let first = values
                .first()
                .copied()
                .flatten()
                .filter(|it| walk.new.type_of(*it) == old.ty);
            walk.define(node, first.ok_or("the call has no such result")?);
        }
        self.values.insert(node, values);
        Ok(true)
    }

    fn source_call(&self, walk: &mut Rebuild, node: NodeId) -> Result<Call, String> {
        let old = walk.old[node];
        let symbol = SymbolId(old.payload as u32);
        let (name, prototype) = (
            &self.module.symbols[symbol.index()],
            self.module.prototype(symbol),
        );
        if let Some(why) = unsupported::callee(name, self.settings)
            && self.module.function(name).is_none()
        {
            return Err(why);
        }
        if self.stack.is_none() && !self.settings.has(Pass::Inline) {
            return Err("a call of a subroutine needs the pass `inline`".into());
        }
        if name.starts_with("llvm.") {
            return Err(format!(
                "`@{name}` is not supported, and the target has no such operation"
            ));
        }
        let mut operands = walk.operands(node);
        let callee = match prototype.is_indirect {
            true => Err(operands.remove(0)),
            false => Ok(name.clone()),
        };
        // A call may leave out what its callee's definition says.
        let defined = callee
            .as_ref()
            .ok()
            .and_then(|it| Some(&*self.module.function(it)?.signature));
        let argument = |(index, value): (u32, NodeId)| {
            let stated = prototype
                .extensions
                .iter()
                .find(|it| it.0 == index)
                .map(|it| it.1);
            let passed = Passed {
                ty: walk.new.type_of(value),
                extension: stated.or_else(|| Some(defined?.extension_of_part(index as usize)?.op)),
                is_variadic: prototype
                    .fixed_arguments
                    .is_some_and(|fixed| index >= fixed),
            };
            (value, passed)
        };
        let arguments = (0..).zip(operands).map(argument).collect();
        let types = match (&prototype.results[..], defined) {
            ([], Some(defined)) => defined.results.clone(),
            ([], None) => self.used_results(node, old.ty)?,
            (stated, _) => stated.to_vec(),
        };
        let extension =
            (prototype.result_extension).or_else(|| Some(defined?.result_extension?.op));
        let results = types.into_iter().map(|ty| passed(ty, extension)).collect();
        Ok(Call {
            callee,
            library: None,
            arguments,
            results,
        })
    }

    /// The types of a call's results, as far as their users tell.
    fn used_results(&self, call: NodeId, first: Type) -> Result<Vec<Type>, String> {
        let mut later = self.later_results.get(&call).cloned().unwrap_or_default();
        later.sort_unstable();
        later.dedup();
        if !(1..)
            .zip(&later)
            .all(|(position, (number, _))| position == *number)
        {
            return Err(
                "the call must list the types of its results, since one in between is unused"
                    .into(),
            );
        }
        let first = Some(first).filter(|it| *it != Type::VOID);
        Ok(first
            .into_iter()
            .chain(later.into_iter().map(|it| it.1))
            .collect())
    }

    fn memory_call(&self, walk: &mut Rebuild, node: NodeId) -> Call {
        let op = walk.old[node].op;
        let [to, mut from, length] = [0, 1, 2].map(|index| walk.operand(node, index));
        let new = &mut walk.new;
        if op == Op::MEMSET {
            from = new.resize(Op::ZEXT, from, Type::I32);
        }
        let length = new.resize(Op::ZEXT, length, new.type_of(to));
        Call {
            callee: Ok(format!("{op:?}")),
            library: Some(op),
            arguments: [to, from, length]
                .map(|it| (it, as_in_c(new.type_of(it))))
                .into(),
            results: Vec::new(),
        }
    }

    fn lower(
        &self,
        walk: &mut Rebuild,
        call: Call,
        sites: &mut Vec<CallSite>,
    ) -> Result<Vec<Option<NodeId>>, String> {
        let (values, passed): (Vec<_>, Vec<_>) = call.arguments.into_iter().unzip();
        let mut arguments =
            assign(self.settings, self.arguments, passed).map_err(|(index, why)| {
                format!("cannot pass argument {} of the call: {why}", index + 1)
            })?;
        let results =
            assign(self.settings, self.results, call.results).map_err(|(index, why)| {
                format!("cannot get result {} of the call: {why}", index + 1)
            })?;
        let alignment = self.stack.map_or(1, |it| it.alignment);
        arguments.stack_size = arguments.stack_size.next_multiple_of(alignment);

        let (new, site) = (&mut walk.new, sites.len() as u64 + 1);
        let step = |op| {
            NewNode::new(op, Type::VOID)
                .effects(Effects::Ordered)
                .payload(site)
        };
        let pieces = transfer::pieces(new, &arguments, &values);
        let size = (self.stack).map(|_| new.constant(Type::I32, arguments.stack_size.into()));
        size.map(|it| new.add(step(self.ops.callseq_start), &[it]));
        let stack = self.stack.filter(|_| arguments.stack_size > 0);
        let stack = stack.map(|&Stack { pointer, .. }| StackArea {
            address: transfer::read_register(new, self.settings.description[pointer].ty, pointer),
            align: alignment,
            space: self.settings.stack_space(),
        });
        transfer::send(new, &arguments, &pieces, stack);
        match call.callee {
            Ok(_) => new.add(step(self.ops.call_direct), &[]),
            Err(address) => new.add(step(self.ops.call_indirect), &[address]),
        };
        size.map(|it| new.add(step(self.ops.callseq_end), &[it]));
        let values = transfer::receive(new, &results, |_| true, |_| None, false);
        sites.push(CallSite {
            callee: call.callee.ok(),
            library: call.library,
            arguments,
            results,
        });
        Ok(values)
    }
}
