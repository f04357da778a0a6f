//! Builds a function from a shape and a model. Its parameters are the shape's unknown values.

use dagsel_runtime::ir::{
    Access, BlockId, Builder, Consistency, Flags, FunctionKind, Global, Module, NewNode, NodeId,
    Op, OpClass, Parameter, ParameterKind, Signature, Space, StackSlot, Type, verify,
};
use dagsel_runtime::term::Fact;
use rustc_hash::FxHashMap;

use super::shape::Shape;
use crate::check::symbolic::{Graph, Id, Kind, Model};
use crate::rules::{Rule, RuleKind, RuleSet};

/// The size of a global or a stack slot.
const OBJECT_BYTES: u64 = 64;
/// A node gets no more users than this.
pub const MOST_USES: u128 = 16;

/// How a parameter gets the known bits that a guard asks for. There are several ways, since another
/// rule may simplify one of them away.
#[derive(Clone, Copy, PartialEq)]
pub enum FactSource {
    /// Masks and shifts.
    Masked,
    /// Masks and shifts, as both sides of a `select`.
    Selected,
    /// Whatever the model says, every integer is small. The model does not tie the facts of a node
    /// to each other, or to those of its operands.
    Small,
    /// Likewise, and each is larger than the one before.
    Rising,
    /// Likewise, and each is smaller than the one before.
    Falling,
    /// Masks and shifts, and a word that need not be uniform differs between work-items.
    Divergent,
}

impl FactSource {
    pub const ALL: [FactSource; 6] = [
        FactSource::Masked,
        FactSource::Selected,
        FactSource::Small,
        FactSource::Rising,
        FactSource::Falling,
        FactSource::Divergent,
    ];
}

struct Building<'b> {
    graph: &'b mut Graph,
    model: &'b mut Model,
    set: &'b RuleSet,
    fact_source: FactSource,
    builder: Builder,
    parameters: Vec<Parameter>,
    globals: Vec<Global>,
    blocks: Vec<BlockId>,
    kind: FunctionKind,
}

/// `None` if the function is ill-formed.
pub fn build(
    graph: &mut Graph,
    set: &RuleSet,
    shape: &Shape,
    model: &mut Model,
    fact_source: FactSource,
) -> Option<Module> {
    let mut builder = Builder::new(Signature::default());
    let entry = builder.new_block();
    builder.start_block(entry);
    let mut building = Building {
        graph,
        model,
        set,
        fact_source,
        builder,
        parameters: Vec::new(),
        globals: Vec::new(),
        blocks: Vec::new(),
        kind: FunctionKind::Plain,
    };
    let results = building.body(shape)?;
    let mut function = building.builder.finish();
    function.signature_mut().name = "example".to_owned();
    function.signature_mut().kind = building.kind;
    function.signature_mut().parameters = building.parameters;
    function.signature_mut().results = results;
    verify(&function).ok()?;
    Some(Module {
        functions: vec![function],
        globals: building.globals,
        ..Module::default()
    })
}

/// A function without parameters may have no defined result at all, as when it is `unreachable`.
/// The new function runs the old body only if a new parameter is set, and otherwise returns zeros.
pub fn with_bypass(module: &Module) -> Option<Module> {
    let old = &module.functions[0];
    if !old.signature.parameters.is_empty() || old.block_count() != 1 {
        return None;
    }
    let mut builder = Builder::replacing(old);
    let [entry, body, bypass] = [builder.new_block(), BlockId(0), builder.new_block()];
    builder.start_block(entry);
    let runs = builder.add(NewNode::new(Op::ARG, Type::I1), &[]);
    let operands = [runs, builder.target(body), builder.target(bypass)];
    builder.node(Op::BRCOND, Type::VOID, &operands);

    builder.start_block(body);
    let mut copies: Vec<NodeId> = Vec::new();
    for id in old.nodes() {
        let operands = Vec::from_iter(old.operands(id).iter().map(|it| copies[it.index()]));
        copies.push(builder.add(old.template(id), &operands));
    }

    builder.start_block(bypass);
    let zeros = old.signature.results.iter();
    let zeros = Vec::from_iter(zeros.map(|ty| builder.constant(*ty, 0)));
    builder.node(Op::RET, Type::VOID, &zeros);

    let mut function = builder.finish();
    let runs = Parameter::new("runs".to_owned(), ParameterKind::Value, Type::I1);
    function.signature_mut().parameters = vec![runs];
    verify(&function).ok()?;
    Some(Module {
        functions: vec![function],
        ..module.clone()
    })
}

impl Building<'_> {
    /// Gives the types of the function's results.
    fn body(&mut self, shape: &Shape) -> Option<Vec<Type>> {
        let (mut nodes, mut returned) = (FxHashMap::default(), Vec::new());
        let root = shape.root();
        let ends_block = self.graph[root].op()?.class() == OpClass::Terminator;
        // Each block returns a value of its own, so that a wrong jump shows.
        let is_block = |id: &&Id| self.graph[**id].op() == Some(Op::BB);
        let falls_through = self.graph[root].op() == Some(Op::BR_IF);
        if falls_through {
            self.blocks.push(self.builder.new_block());
        }
        let marks = self.blocks.len() + shape.nodes.iter().filter(is_block).count();
        let marks: Vec<_> = (0..marks).map(|_| self.parameter(Type::I32)).collect();
        for &id in &shape.nodes {
            let operands: Vec<_> = self.graph[id].operands.iter().map(|it| nodes[it]).collect();
            let node = self.node(id, &operands)?;
            nodes.insert(id, node);
            let least = shape.least_uses(self.graph, id);
            if id == root && least == 1 {
                returned.push(node);
                returned.extend(self.later_results(node, shape.rule.results.len()));
            }
            let uses = self.fact(Fact::UseCount, id).min(MOST_USES) as u32;
            returned.extend((least..uses).map(|_| node));
        }
        if !ends_block {
            self.builder.node(Op::RET, Type::VOID, &returned);
        } else if marks.is_empty() {
            returned = self.builder.function().operands(nodes[&root]).to_vec();
        }
        for (&block, &mark) in self.blocks.iter().zip(&marks) {
            self.builder.start_block(block);
            self.builder
                .node(Op::RET, Type::VOID, &[&[mark], &returned[..]].concat());
        }
        let results = marks.first().into_iter().chain(&returned);
        Some(results.map(|it| self.builder.function()[*it].ty).collect())
    }

    fn later_results(&mut self, node: NodeId, count: usize) -> Vec<NodeId> {
        let op = self.builder.function()[node].op;
        let declared = op
            .declared_index()
            .map(|it| &self.set.description.operations[it]);
        let semantics = declared.and_then(|it| it.semantics.as_ref());
        let result = |index: usize| {
            let ty = semantics.map_or(Type::I1, |it| it.terms[it.results[index]].ty);
            self.builder
                .add(NewNode::new(Op::RESULT, ty).payload(index as u64), &[node])
        };
        (1..count).map(result).collect()
    }

    fn node(&mut self, id: Id, operands: &[NodeId]) -> Option<NodeId> {
        let (kind, ty) = (self.graph[id].kind, self.graph[id].ty);
        let node = match kind {
            Kind::Value(None, _) => return Some(self.with_facts(id)),
            Kind::Value(Some(Op::BB), _) => {
                let block = self.builder.new_block();
                self.blocks.push(block);
                return Some(self.builder.target(block));
            }
            Kind::Value(Some(Op::GLOBAL_ADDRESS), _) => {
                self.globals.push(Global {
                    name: format!("g{}", self.globals.len()),
                    size: OBJECT_BYTES,
                    align: OBJECT_BYTES,
                    ..Global::default()
                });
                NewNode::new(Op::GLOBAL_ADDRESS, ty).payload(self.globals.len() as u64 - 1)
            }
            Kind::Value(Some(op), _) => {
                let (size, align) = (OBJECT_BYTES, OBJECT_BYTES);
                NewNode::new(op, ty)
                    .payload(self.builder.new_slot(StackSlot { size, align }).0.into())
            }
            // Only a pass can make `br_if`. As text, it is a branch whose other target comes next.
            Kind::Operation(Op::BR_IF, _) => {
                let next = self.builder.target(self.blocks[0]);
                let operands = [operands, &[next]].concat();
                return Some(self.builder.node(Op::BRCOND, Type::VOID, &operands));
            }
            Kind::Result(index) => NewNode::new(Op::RESULT, ty).payload(index.into()),
            Kind::Operation(op, traits) => {
                let mut node = NewNode::new(op, ty).flags(Flags(self.value(traits.flags)? as u16));
                if let Some(index) = op.declared_index() {
                    node.effects = self.set.description.operations[index].effects;
                }
                let code = traits.consistency.map_or(Some(0), |it| self.value(it))?;
                let consistency = Consistency::from_code(code as u16);
                match traits.access {
                    Some(access) => node.access(Access {
                        space: Space::from_code(self.value(access.space)? as u8)?,
                        align_log2: self.value(access.align_log2)?.min(30) as u8,
                        volatile: self.value(access.is_volatile)? == 1,
                        atomic: self.value(access.is_atomic)? == 1,
                        consistency,
                    }),
                    None => node.payload(consistency.to_payload()),
                }
            }
            _ => {
                let bits = self.value(id)?;
                return Some(self.builder.constant(ty, bits));
            }
        };
        Some(self.builder.add(node, operands))
    }

    fn value(&mut self, id: Id) -> Option<u128> {
        self.model.value(self.graph, id)
    }

    fn fact(&mut self, fact: Fact, of: Id) -> u128 {
        let ty = match fact {
            Fact::KnownZeros | Fact::KnownOnes => self.graph[of].ty,
            Fact::IsUniform => Type::I1,
            _ => Type::I32,
        };
        let fact = self.graph.fact(fact, ty, of);
        self.value(fact).unwrap_or(0)
    }

    fn parameter(&mut self, ty: Type) -> NodeId {
        let number = self.parameters.len();
        let name = ('a'..='z')
            .nth(number)
            .map_or(format!("v{number}"), String::from);
        self.parameters
            .push(Parameter::new(name, ParameterKind::Value, ty));
        self.builder
            .add(NewNode::new(Op::ARG, ty).payload(number as u64), &[])
    }

    /// A value with the facts that the model gives it.
    fn with_facts(&mut self, id: Id) -> NodeId {
        let ty = self.graph[id].ty;
        let (first_new, mut value) = (self.builder.function().node_count(), self.masked(id));
        if self.fact_source == FactSource::Selected && value.index() > first_new {
            let operands = [self.parameter(Type::I1), value, self.masked(id)];
            value = self.builder.node(Op::SELECT, ty, &operands);
        }
        if self.fact(Fact::IsUniform, id) != 1 {
            if self.fact_source == FactSource::Divergent && ty == Type::I32 {
                let first = self.builder.constant(ty, 0);
                let id = self.builder.node(Op::LOCAL_ID, ty, &[first]);
                value = self.builder.node(Op::XOR, ty, &[value, id]);
            }
            return value;
        }
        let selects_shuffle = |it: &Rule| {
            it.kind == RuleKind::Pat
                && it.required_op(it.left) == Some(Op::SHUFFLE)
                && it.terms[it.left].ty == ty
        };
        if !self.set.rules.iter().any(selects_shuffle) {
            // All arguments of a kernel are uniform.
            self.kind = FunctionKind::Kernel;
            return value;
        }
        let first_lane = self.builder.constant(Type::I32, 0);
        self.builder.node(Op::SHUFFLE, ty, &[value, first_lane])
    }

    fn masked(&mut self, id: Id) -> NodeId {
        let ty = self.graph[id].ty;
        let mut value = self.parameter(ty);
        if !ty.is_int() || ty.is_vector() {
            return value;
        }
        let step = (self.parameters.len() as u128 - 1) << 4;
        let (sign_bits, zeros, ones) = match self.fact_source {
            FactSource::Small => (1, !0xf, 0),
            FactSource::Rising => (1, !0xf, step),
            FactSource::Falling => (1, !0xf, !step & 0x70),
            _ => (
                self.fact(Fact::SignBits, id),
                self.fact(Fact::KnownZeros, id),
                self.fact(Fact::KnownOnes, id),
            ),
        };
        // The sign bits are equal, so if one of them is known, all are.
        let signs = ty.mask() & !(ty.mask().checked_shr(sign_bits as u32)).unwrap_or(0);
        let [zeros, ones] = [zeros, ones].map(|it| if it & signs != 0 { it | signs } else { it });
        let steps = [
            (Op::SRA, sign_bits.saturating_sub(1), 0),
            (Op::AND, ty.mask() & !zeros, ty.mask()),
            (Op::OR, ty.mask() & ones, 0),
        ];
        for (op, bits, _) in steps
            .into_iter()
            .filter(|(_, bits, neutral)| bits != neutral)
        {
            let constant = self.builder.constant(ty, bits);
            value = self.builder.node(op, ty, &[value, constant]);
        }
        value
    }
}
