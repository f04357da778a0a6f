//! The state of one function's lowering: its signature, and the nodes that its names stand for.

use std::rc::Rc;

use dagsel_diagnostics::Span;
use dagsel_runtime::ir::{
    self, Builder, Extension, FunctionKind, LaunchBound, NewNode, NodeId, Op, ParameterKind, Part,
    Prototype, Signature, SymbolId, Type,
};
use rustc_hash::FxHashMap;

use super::block_pointer::{BlockPointer, check_pointers};
use super::context::Context;
use super::flushing::Flushing;
use super::globals::Globals;
use super::meaning::WARP;
use super::spaces::PointerSpaces;
use crate::ast::{self, FunctionAttributes, ItemId, LocalId, Operand, Unit, Value};
use crate::flavour::Flavour;
use crate::layout::Layouts;
use crate::types::TypeId;
use crate::{Result, error};

/// What a symbol names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Called {
    Item(ItemId),
    /// An operation of the target that the file does not name.
    Own(&'static str),
    /// Nothing, since the call is indirect or is inline assembly.
    Nothing,
}

/// The parts of the module that grow as functions are lowered.
pub(super) struct Tables {
    pub globals: Globals,
    pub symbols: Vec<(Called, Prototype)>,
    pub symbol_ids: FxHashMap<(Called, Prototype), SymbolId>,
    /// Each call of a name that is no function.
    pub unknown_calls: FxHashMap<Span, ItemId>,
}

impl Tables {
    pub fn symbol(&mut self, item: ItemId) -> SymbolId {
        self.symbol_with(Called::Item(item), Prototype::PLAIN)
    }

    pub fn symbol_with(&mut self, called: Called, prototype: Prototype) -> SymbolId {
        *self
            .symbol_ids
            .entry((called, prototype))
            .or_insert_with_key(|key| {
                self.symbols.push(key.clone());
                SymbolId::new(self.symbols.len() - 1)
            })
    }
}

/// The nodes of a value: one for a scalar or a vector, and one for each of those in an aggregate.
#[derive(Clone, Debug)]
pub enum Parts {
    None,
    One(NodeId),
    Many(Rc<[NodeId]>),
}

impl Parts {
    pub fn nodes(&self) -> &[NodeId] {
        match self {
            Parts::None => &[],
            Parts::One(node) => std::slice::from_ref(node),
            Parts::Many(nodes) => nodes,
        }
    }
}

impl FromIterator<NodeId> for Parts {
    fn from_iter<I: IntoIterator<Item = NodeId>>(nodes: I) -> Parts {
        let mut nodes = nodes.into_iter().fuse();
        match (nodes.next(), nodes.next()) {
            (Some(only), None) => Parts::One(only),
            (first, second) => Parts::Many(first.into_iter().chain(second).chain(nodes).collect()),
        }
    }
}

pub struct Lowering<'a> {
    pub context: &'a Context<'a>,
    pub layouts: &'a Layouts<'a>,
    pub tables: &'a mut Tables,
    pub source: &'a ast::Function<'a>,
    pub builder: Builder,
    pub spaces: PointerSpaces<'a>,
    pub denormals: Flushing,
    /// Whether the source block is the entry.
    pub is_in_entry: bool,
    /// The ulps that the current instruction's `!fpmath` allows.
    pub accuracy: Option<f64>,
    /// That of an operation on `float` without one.
    pub float_accuracy: Option<f64>,
    pub values: Vec<Option<(TypeId, Parts)>>,
    pub block_pointers: Vec<BlockPointer>,
}

pub fn lower<'a>(
    context: &'a Context<'a>,
    tables: &'a mut Tables,
    item: ItemId,
    source: &'a ast::Function,
) -> Result<ir::Function> {
    let attributes = attributes(context.unit, source)?;
    // Clang has folded the size of a wave into the code.
    let wave_size = attributes.wave_size.filter(|_| context.is_linked_gpu);
    let simd =
        required_simd(context, item, source)?.or(wave_size.filter(|it| [32, 64].contains(it)));
    context.check_linkable(item, source.prefix.other_convention)?;
    if source.prefix.kind == FunctionKind::Plain {
        let mut parameters = source.parameters.iter();
        parameters.try_for_each(|it| context.check_passing(Some(item), it.attributes, it.span))?;
    }
    let item = &context.unit.items[item.index()];
    let kind = if item.is_annotated_kernel {
        FunctionKind::Kernel
    } else {
        source.prefix.kind
    };
    let is_entry = kind != FunctionKind::Plain
        || !(item.is_called || context.unit.is_opencl || context.is_linked_gpu);
    let spaces = PointerSpaces::infer(context, source, is_entry);
    let results = context.layouts.passed_parts(source.result, source.span)?;
    let parameters = source
        .parameters
        .iter()
        .map(|it| parameter(context, &spaces, it));
    let mut bounds = item.bounds.clone();
    bounds.extend(attributes.bounds);
    if let Some(size) = source
        .group_size
        .and_then(|it| context.unit.counts.get(&it))
    {
        bounds.insert(LaunchBound::GroupSize, size.clone());
    }
    // The exact size says more, and PTX allows only one of them.
    if bounds.contains_key(&LaunchBound::GroupSize) {
        bounds.remove(&LaunchBound::MaxGroupSize);
    }
    // Clang exports a kernel's body as a function, and marks it `noinline` for some targets.
    let is_twin = item.name.starts_with("__clang_ocl_kern_imp_");
    let signature = Signature {
        name: item.name.clone(),
        kind,
        // There, the kernel's local variables have no address.
        linkage: if is_twin && context.flavour == Flavour::Amd && context.is_linked {
            ir::Linkage::Internal
        } else {
            item.linkage
        },
        parameters: parameters.collect::<Result<_>>()?,
        result_extension: extension(source.prefix.result_extension, &results),
        results: results.into_iter().map(|(_, ty)| ty).collect(),
        is_non_uniform: attributes.is_non_uniform && context.has_short_groups,
        inlining: match () {
            () if is_twin || attributes.is_always_inline => ir::Inlining::Always,
            // At `-O0`, clang gives every function both.
            () if attributes.is_no_inline && !attributes.is_optnone => ir::Inlining::Never,
            () => ir::Inlining::ByCost,
        },
        simd,
        bounds,
        line: source.line,
    };
    let instructions = source.blocks.iter().map(|it| it.instructions.len());
    let mut lowering = Lowering {
        context,
        layouts: &context.layouts,
        tables,
        source,
        builder: Builder::with_capacity(signature, instructions.sum()),
        spaces,
        denormals: Flushing::new(attributes.denormals),
        is_in_entry: true,
        accuracy: None,
        float_accuracy: attributes.accuracy,
        values: vec![None; source.local_count],
        block_pointers: Vec::new(),
    };
    lowering.blocks()?;
    let function = lowering.builder.finish();
    check_pointers(&lowering.block_pointers, &function)?;
    Ok(function)
}

/// A function's own attributes, with those of its groups.
fn attributes(unit: &Unit, source: &ast::Function) -> Result<FunctionAttributes> {
    let (own, groups) = &source.attributes;
    let groups = groups
        .iter()
        .filter_map(|number| unit.attribute_groups.get(number));
    let mut all = FunctionAttributes::default();
    for stated in groups.chain([own]) {
        if let Some(fault) = &stated.fault {
            return Err(fault.clone());
        }
        all.denormals = [0, 1].map(|it| stated.denormals[it].or(all.denormals[it]));
        all.is_non_uniform |= stated.is_non_uniform;
        all.is_no_inline |= stated.is_no_inline;
        all.is_always_inline |= stated.is_always_inline;
        all.is_optnone |= stated.is_optnone;
        all.accuracy = stated.accuracy.or(all.accuracy);
        all.wave_size = stated.wave_size.or(all.wave_size);
        all.bounds.extend(stated.bounds.clone());
    }
    Ok(all)
}

fn extension(op: Option<Op>, parts: &[(u64, Type)]) -> Option<Extension> {
    let (op, &[(0, from)]) = (op?, parts) else {
        return None;
    };
    Some(Extension { op, from }).filter(|it| it.fits(from))
}

fn required_simd(context: &Context, item: ItemId, source: &ast::Function) -> Result<Option<u32>> {
    let is_warp = context.runs_in_warps[item.index()];
    let Some(node) = source.sub_group_size else {
        return Ok(is_warp.then_some(WARP));
    };
    let message = match context.unit.counts.get(&node).map(|it| &it[0]) {
        Some(width) if is_warp && *width != WARP => format!(
            "it requires a sub-group size of {width}, but NVPTX and its libclc count on warps of {WARP}"
        ),
        Some(width) if Signature::is_simd_width(*width) => return Ok(Some(*width)),
        _ => "the required sub-group size must be a power of two up to 64".into(),
    };
    Err(error(message, source.span))
}

fn parameter(
    context: &Context,
    spaces: &PointerSpaces,
    source: &ast::Parameter,
) -> Result<ir::Parameter> {
    let (layouts, ty, span) = (&context.layouts, source.ty, source.span);
    let is_pointer =
        layouts.types.address_space(ty).is_some() && layouts.types.vector(ty).is_none();
    let space = || spaces.of_local(source.local, ty, span);
    let (kind, passed, align) = match source.attributes.by_value {
        Some(by_value) => (
            ParameterKind::Indirect(space()?),
            by_value.ty,
            by_value.align,
        ),
        None if is_pointer => (ParameterKind::Pointer(space()?), ty, None),
        None => (ParameterKind::Value, ty, None),
    };
    let layout = layouts.of(passed, span)?;
    let narrow =
        |bytes| u32::try_from(bytes).map_err(|_| error("this parameter is too large", span));
    let part = |(offset, ty)| {
        Ok(Part {
            offset: narrow(offset)?,
            ty,
        })
    };
    let parts = layouts.passed_parts(ty, span)?;
    Ok(ir::Parameter {
        name: source.name.into(),
        kind,
        size: narrow(layout.size)?,
        align: narrow(align.unwrap_or(layout.align))?,
        extension: extension(source.attributes.extension, &parts),
        pointee_align: (source.attributes.align)
            .filter(|_| context.is_linked_gpu && kind == ParameterKind::Pointer(ir::Space::LOCAL))
            .map(narrow)
            .transpose()?,
        parts: parts.into_iter().map(part).collect::<Result<_>>()?,
    })
}

impl Lowering<'_> {
    pub fn define_parameters(&mut self) -> Result<()> {
        let mut indices = 0..;
        for parameter in self.source.parameters {
            let parts = self.layouts.parts(parameter.ty, parameter.span)?;
            let nodes = parts.into_iter().zip(&mut indices).map(|((_, ty), index)| {
                self.builder
                    .add(NewNode::new(Op::ARG, ty).payload(index), &[])
            });
            let nodes = nodes.collect();
            self.define(parameter.local, parameter.ty, nodes);
        }
        Ok(())
    }

    /// `parts` must be those of `ty`.
    pub fn define(&mut self, local: LocalId, ty: TypeId, parts: Parts) {
        self.values[local.index()] = Some((ty, parts));
    }

    pub fn type_of(&self, node: NodeId) -> Type {
        self.builder.function()[node].ty
    }

    /// The node of an operand that is not an aggregate.
    pub fn node(&mut self, operand: &Operand) -> Result<NodeId> {
        let ty = self.layouts.value_type(operand.ty, operand.span)?;
        match operand.value {
            Value::Local(local)
                if let Some((defined, Parts::One(node))) = self.values[local.index()]
                    && defined == operand.ty =>
            {
                Ok(self.remade(node))
            }
            Value::Bits(bits) => Ok(self.builder.constant(ty, bits)),
            _ => self.only_part(operand),
        }
    }

    #[inline(never)]
    fn only_part(&mut self, operand: &Operand) -> Result<NodeId> {
        Ok(self.parts(operand)?.nodes()[0])
    }

    pub fn nodes(&mut self, operands: &[Operand]) -> Result<Vec<NodeId>> {
        let mut nodes = Vec::with_capacity(operands.len());
        for operand in operands {
            nodes.push(self.node(operand)?);
        }
        Ok(nodes)
    }

    /// The parts of several operands, one after the other.
    pub fn flatten(&mut self, operands: &[Operand]) -> Result<Vec<NodeId>> {
        let mut nodes = Vec::with_capacity(operands.len());
        for operand in operands {
            nodes.extend_from_slice(self.parts(operand)?.nodes());
        }
        Ok(nodes)
    }

    pub fn parts(&mut self, operand: &Operand) -> Result<Parts> {
        let (ty, span) = (operand.ty, operand.span);
        match (&operand.value, self.layouts.of(ty, span)?.value) {
            (Value::Local(local), _) => self.local(*local, ty, span),
            (Value::Expression(operation), _) => self.operation(operation),
            (Value::Global(item), _) => {
                let global = self.tables.globals.id(self.context, *item, operand)?;
                let ty = self.layouts.value_type(ty, span)?;
                Ok(Parts::One(self.builder.global_address(ty, global)))
            }
            (Value::Bits(bits), Some(ty)) => Ok(Parts::One(self.builder.constant(ty, *bits))),
            (Value::Zero | Value::Undefined, Some(ty)) => {
                Ok(Parts::One(self.builder.constant(ty, 0)))
            }
            (Value::Splat(lane), Some(ty)) => {
                let lane = self.node(lane)?;
                Ok(Parts::One(self.splat(lane, ty.lanes())))
            }
            (Value::Elements(lanes), Some(ty)) => {
                let lanes = self.nodes(lanes)?;
                Ok(Parts::One(self.build_vector(ty, &lanes)))
            }
            (Value::Zero | Value::Undefined | Value::Bytes(_) | Value::Elements(_), None) => {
                self.aggregate(operand)
            }
            _ => Err(error("this constant is not supported", span)),
        }
    }

    fn aggregate(&mut self, operand: &Operand) -> Result<Parts> {
        let parts = self.layouts.parts(operand.ty, operand.span)?;
        Ok(match &operand.value {
            Value::Elements(members) => self.flatten(members)?.into_iter().collect(),
            Value::Bytes(bytes) => bytes
                .iter()
                .map(|byte| self.builder.constant(Type::I8, (*byte).into()))
                .collect(),
            _ => parts
                .iter()
                .map(|(_, ty)| self.builder.constant(*ty, 0))
                .collect(),
        })
    }

    fn local(&mut self, local: LocalId, ty: TypeId, span: Span) -> Result<Parts> {
        let Some((defined, parts)) = &self.values[local.index()] else {
            return Err(error(
                "no value of this name is defined before this use",
                span,
            ));
        };
        if *defined != ty {
            let (defined, ty) = (
                self.layouts.types.show(*defined),
                self.layouts.types.show(ty),
            );
            return Err(error(
                format!("this has type `{defined}`, but is used as `{ty}`"),
                span,
            ));
        }
        if let Parts::One(node) = *parts {
            return Ok(Parts::One(self.remade(node)));
        }
        Ok(parts
            .clone()
            .nodes()
            .iter()
            .map(|node| self.remade(*node))
            .collect())
    }

    /// Returns the node, or a copy in the current block if it is a constant.
    #[inline]
    pub fn remade(&mut self, node: NodeId) -> NodeId {
        match self.builder.function().constant(node) {
            Some(bits) => self.builder.constant(self.type_of(node), bits.into()),
            None => node,
        }
    }

    /// An integer at another width. `extend` is `zext` or `sext`.
    pub fn resize(&mut self, node: NodeId, ty: Type, extend: Op) -> NodeId {
        match self.type_of(node) {
            from if from == ty => node,
            from if from.width() > ty.width() => self.builder.node(Op::TRUNC, ty, &[node]),
            _ => self.builder.node(extend, ty, &[node]),
        }
    }
}
