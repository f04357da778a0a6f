//! Turns a parsed file into a module of selection DAGs.
//!
//! Pointers become integers and aggregates lists of parts. Lowering checks what it relies on, and
//! leaves the other typing rules and dominance to the runtime's verifier.

mod address;
mod block_pointer;
mod builtin;
mod call;
mod context;
mod control;
mod conversion;
mod denormals;
mod flushing;
mod formula;
mod function;
mod globals;
mod hsa;
mod image;
mod intrinsic;
mod known_call;
mod limbs;
mod mangling;
mod math;
mod meaning;
mod memory;
mod nvidia;
mod offset;
mod operation;
mod ordering;
mod spaces;
mod sub_group;
mod vector;
mod warp;
mod work_group;

use dagsel_diagnostics::{Sources, Span};
use dagsel_runtime::description::TRAP_SYMBOL;
use dagsel_runtime::ir::{self, Consistency, Module, Op, Prototype, verify};
use rustc_hash::FxHashMap;

use crate::ast::{self, Definition, ItemId, Unit};
use crate::data_layout::DataLayout;
use crate::flavour::Flavour;
use crate::layout::Layouts;
use crate::reading::Target;
use crate::types::TypeId;
use crate::{Error, Reading, Refusal, Result, error};
use context::{Callee, Context};
use function::{Called, Tables};
use globals::Globals;
use meaning::Meaning;

pub fn lower(unit: &Unit, sources: &Sources, target: Target) -> Result<Reading> {
    let context = Context::new(unit, target)?;
    let mut tables = Tables {
        globals: Globals::default(),
        symbols: Vec::new(),
        symbol_ids: FxHashMap::default(),
        unknown_calls: FxHashMap::default(),
    };
    let mut results = Vec::with_capacity(unit.functions.len());
    for (item, parsed) in &unit.functions {
        results.push(parsed.as_ref().map_err(Error::clone).and_then(|parsed| {
            let function = function::lower(&context, &mut tables, *item, parsed)?;
            verify(&function).map_err(|fault| {
                error(fault.message, statement(sources, parsed.span, fault.line))
            })?;
            Ok(function)
        }));
    }
    refuse_callers(unit, &tables.symbols, &mut results);

    let name = |item: &ItemId| unit.items[item.index()].name.clone();
    let mut refused = Vec::new();
    for item in (0..unit.items.len())
        .map(ItemId::new)
        .filter(|_| context.is_linked)
    {
        if let Err(error) = tables.globals.export(&context, item) {
            refused.push(Refusal {
                name: name(&item),
                diagnostic: *error,
                unknown_callee: None,
            });
        }
    }
    let symbol = |item: &ItemId| match context.callees[item.index()] {
        Callee::Known(Meaning::Image(call)) => call.symbol().into(),
        Callee::Known(Meaning::Trap | Meaning::Warp(_) | Meaning::WarpBarrier) => {
            TRAP_SYMBOL.into()
        }
        _ => name(item),
    };
    let mut module = Module {
        globals: tables.globals.finish(),
        functions: Vec::with_capacity(results.len()),
        nulls: context.nulls(),
        abi: unit.abi.clone(),
        ..Module::default()
    };
    for (called, prototype) in tables.symbols {
        let name = match called {
            Called::Item(item) => symbol(&item),
            Called::Own(name) => name.into(),
            Called::Nothing => String::new(),
        };
        module.add_symbol(name, prototype);
    }
    for ((item, _), result) in unit.functions.iter().zip(results) {
        match result {
            Ok(function) => module.functions.push(function),
            Err(error) => refused.push(Refusal {
                name: name(item),
                unknown_callee: error
                    .span()
                    .and_then(|it| tables.unknown_calls.get(&it))
                    .map(name),
                diagnostic: *error,
            }),
        }
    }
    Ok(Reading { module, refused })
}

/// A line without its indentation, in the file of `near`.
fn statement(sources: &Sources, near: Span, line: u32) -> Span {
    let line = sources.span_at(near.file, line, 1);
    let text = sources.text(near.file)[line.range()].trim_start();
    Span {
        start: line.end - text.len() as u32,
        ..line
    }
}

/// Passes each error on to all that call its function, to which it would else look external.
fn refuse_callers(
    unit: &Unit,
    symbols: &[(Called, Prototype)],
    results: &mut [Result<ir::Function>],
) {
    let mut pending: Vec<usize> = (0..results.len())
        .filter(|it| results[*it].is_err())
        .collect();
    if pending.is_empty() {
        return;
    }
    let mut callers = vec![Vec::new(); unit.items.len()];
    for (caller, result) in results.iter().enumerate() {
        let nodes = result
            .iter()
            .flat_map(|function| function.nodes().map(|node| function[node]));
        for call in nodes.filter(|node| node.op == Op::CALL) {
            if let Called::Item(callee) = symbols[call.payload as usize].0 {
                callers[callee.index()].push(caller);
            }
        }
    }
    while let Some(callee) = pending.pop() {
        for caller in &callers[unit.functions[callee].0.index()] {
            if results[*caller].is_ok() {
                results[*caller] = results[callee].clone();
                pending.push(*caller);
            }
        }
    }
}

impl<'a> Context<'a> {
    fn new(unit: &'a Unit, target: Target<'a>) -> Result<Context<'a>> {
        let options = target.options;
        if let Some(fault) = unit.linked_fault.as_ref().filter(|_| options.is_linked) {
            return Err(fault.clone());
        }
        let triple = unit.triple.as_deref();
        let flavour = triple.map(Flavour::of_triple).or(unit.implied_flavour);
        let flavour = flavour.unwrap_or(Flavour::Other);
        let (layout, span) = match &unit.data_layout {
            Some((text, span)) => (text.as_str(), *span),
            None => (
                flavour.default_layout(triple, options.pointer_width),
                Span::default(),
            ),
        };
        let data = DataLayout::parse(layout).map_err(|message| error(message, span))?;

        let is_for_cpu = options.is_linked
            && !target.has_kernels
            && flavour == Flavour::Other
            && !unit.is_opencl;
        let callee = |item: &ast::Item| match Callee::by_name(item, is_for_cpu) {
            block @ Callee::Known(Meaning::Block(_)) => block,
            _ if target.binds(&item.name) => Callee::External,
            callee => callee,
        };
        let mut callees = Vec::from_iter(unit.items.iter().map(callee));
        for (item, function) in &unit.functions {
            callees[item.index()] = Callee::Defined(function);
        }
        let is_by_recipe = callees.iter().any(Callee::is_removed_from_libclc);
        let runs_in_warps =
            warp::functions_in_warps(unit, flavour == Flavour::Nvptx && !is_by_recipe, &callees);
        let rewrites_images = unit
            .items
            .iter()
            .any(|it| it.name.contains("ocl_image") && it.name.contains("_rw"));
        let own_attributes = unit
            .functions
            .iter()
            .flat_map(|it| &it.1)
            .map(|it| &it.attributes.0);
        let reads_group_id =
            |it: &Callee| matches!(it, Callee::Known(Meaning::WorkItem(Op::GROUP_ID, _)));
        Ok(Context {
            unit,
            layouts: Layouts::new(&unit.types, data),
            flavour,
            target,
            apertures: hsa::APERTURES
                .into_iter()
                .filter(|it| target.has_operation(it.1))
                .collect(),
            is_linked: options.is_linked,
            is_for_cpu,
            is_linked_gpu: options.is_linked && target.has_kernels,
            has_independent_lanes: target.binds("llvm.nvvm.bar.warp.sync"),
            generic_space: spaces::generic_space(unit, flavour),
            stated_spaces: (0..unit.types.count())
                .map(|ty| flavour.space(unit.types.address_space(TypeId::new(ty))?))
                .collect(),
            is_by_recipe,
            may_meet_across_arms: warp::may_meet_across_arms(unit, &runs_in_warps),
            runs_in_warps,
            all_memories: if rewrites_images {
                Consistency::STRONGEST
            } else {
                Consistency::NO_IMAGE
            },
            has_short_groups: unit
                .attribute_groups
                .values()
                .chain(own_attributes)
                .any(|it| it.is_non_uniform)
                && !callees.iter().any(reads_group_id),
            callees,
        })
    }
}

impl Callee<'_> {
    fn by_name(item: &ast::Item, is_for_cpu: bool) -> Self {
        // An intrinsic needs no declaration.
        let meaning = match item.definition {
            Definition::Declaration | Definition::Missing if item.name.starts_with("llvm.") => {
                intrinsic::meaning(&item.name)
            }
            Definition::Declaration if is_for_cpu => None,
            Definition::Declaration => builtin::meaning(&item.name),
            _ => return Callee::NoFunction,
        };
        meaning.map_or(Callee::External, Callee::Known)
    }

    fn is_removed_from_libclc(&self) -> bool {
        use meaning::Query::{GlobalId, Id};
        use meaning::SubGroup;
        matches!(
            self,
            Callee::Known(
                Meaning::Query(GlobalId | Id(Op::LOCAL_ID | Op::GROUP_ID))
                    | Meaning::WorkItem(Op::LANE_ID | Op::SIMD_SIZE, _)
                    | Meaning::SubGroup(SubGroup::Id | SubGroup::Size | SubGroup::Count)
                    | Meaning::IsInClass(meaning::INFINITE)
            )
        )
    }
}
