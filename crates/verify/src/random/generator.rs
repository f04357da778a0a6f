//! The generator's state, and the prologue and epilogue around a function's random body.

use dagsel_runtime::eval::float_from_f64;
use dagsel_runtime::ir::{
    Builder, Function, FunctionKind, Global, GlobalKind, Module, NewNode, NodeId, Op, OpClass,
    Parameter, ParameterKind, Prototype, Signature, Space, Type,
};
use fastrand::Rng;

use super::Case;
use super::case::Options;
use crate::simulate::{Argument, Buffer, Element, Launch};

/// The bytes of each region.
pub(super) const REGION_SIZE: u64 = 160;

pub(super) struct Generator<'a> {
    pub options: &'a Options,
    pub random: &'a mut Rng,
    /// The globals, and the functions that this one may call.
    pub module: &'a Module,
    pub builder: Builder,
    /// The values that dominate the current block, oldest first.
    pub values: Vec<NodeId>,
    /// The start of the memory that the function may use in each space.
    pub regions: Vec<(Space, NodeId)>,
    /// The start of the buffer of results, and how many of its bytes are taken.
    pub results: (NodeId, &'a mut u64),
}

pub(super) fn generate(seed: u64, options: &Options) -> Case {
    let random = &mut Rng::with_seed(seed);
    let mut module = Module::default();
    for (space, name) in [(Space::LOCAL, "shared"), (Space::CONSTANT, "table")] {
        if options.spaces.contains(&space) {
            let length = if space.is_read_only() { REGION_SIZE } else { 0 };
            let data = (0..length).map(|_| random.u8(..)).collect();
            let name = name.into();
            module.globals.push(Global {
                name,
                space,
                size: REGION_SIZE,
                align: 16,
                data,
                ..Global::default()
            });
        }
    }
    let mut result_size = 0;
    for remaining in (0..=random.usize(..=options.callees)).rev() {
        let signature = signature(random, options, remaining);
        let function = function(random, options, &module, signature, &mut result_size);
        let Signature { name, results, .. } = Signature::clone(&function.signature);
        if options.has_indirect_calls && random.bool() {
            let prototype = Prototype {
                is_indirect: true,
                results,
                ..Prototype::PLAIN
            };
            module.add_symbol(String::new(), prototype);
            module.globals.push(Global {
                name,
                kind: GlobalKind::Function,
                align: 1,
                ..Global::default()
            });
        } else {
            module.add_symbol(name, Prototype::PLAIN);
        }
        module.functions.push(function);
    }

    let buffer = |bytes| {
        Argument::Buffer(Buffer {
            element: Element {
                ty: Type::I32,
                signed: false,
            },
            bytes,
        })
    };
    let mut arguments = vec![
        buffer(vec![
            Some(0);
            result_size.next_multiple_of(16) as usize + 16
        ]),
        buffer((0..REGION_SIZE).map(|_| Some(random.u8(..))).collect()),
    ];
    for parameter in &module.functions[module.functions.len() - 1]
        .signature
        .parameters[2..]
    {
        let ty = parameter.parts[0].ty;
        let lanes = (0..parameter.size * 8 / ty.width())
            .map(|_| interesting_bits(random, ty).to_le_bytes());
        let bytes = lanes.flat_map(|bytes| bytes.into_iter().take(ty.width() as usize / 8));
        arguments.push(Argument::Value(bytes.collect()));
    }
    Case {
        module,
        launch: Launch {
            keeps_denormals: true,
            ..Launch::new(arguments)
        },
    }
}

/// Function 0 is the kernel. Each starts with the addresses of the two global buffers.
fn signature(random: &mut Rng, options: &Options, number: usize) -> Signature {
    let is_kernel = number == 0;
    let pointer = |name: &str| {
        Parameter::new(
            name.into(),
            ParameterKind::Pointer(Space::GLOBAL),
            options.pointer,
        )
    };
    let mut parameters = vec![pointer("results"), pointer("data")];
    for index in 0..options.parameters {
        let is_passable = |ty: &Type| !is_kernel || [8, 16, 32, 64].contains(&ty.width());
        let ty = Some(any_type(random, options))
            .filter(is_passable)
            .unwrap_or(Type::I32);
        parameters.push(Parameter::new(
            format!("p{index}"),
            ParameterKind::Value,
            ty,
        ));
    }
    let result_count = if is_kernel {
        0
    } else {
        random.usize(..=options.results)
    };
    Signature {
        linkage: Default::default(),
        simd: None,
        is_non_uniform: false,
        inlining: Default::default(),
        bounds: Default::default(),
        result_extension: None,
        name: if is_kernel {
            "random".into()
        } else {
            format!("callee{number}")
        },
        kind: if is_kernel {
            FunctionKind::Kernel
        } else {
            FunctionKind::Plain
        },
        parameters,
        results: (0..result_count)
            .map(|_| any_type(random, options))
            .collect(),
        line: 0,
    }
}

fn function(
    random: &mut Rng,
    options: &Options,
    module: &Module,
    signature: Signature,
    result_size: &mut u64,
) -> Function {
    let mut builder = Builder::new(signature.clone());
    let entry = builder.new_block();
    builder.start_block(entry);
    let mut values: Vec<_> = ((0..).zip(signature.parts()))
        .map(|(index, (_, part))| builder.add(NewNode::new(Op::ARG, part.ty).payload(index), &[]))
        .collect();
    let (results, data) = (values.remove(0), values.remove(0));
    let mut generator = Generator {
        options,
        random,
        module,
        builder,
        values,
        regions: vec![(Space::GLOBAL, data)],
        results: (results, result_size),
    };
    generator.add_regions();
    let is_kernel = signature.kind == FunctionKind::Kernel;
    generator.statements(options.size / if is_kernel { 1 } else { 3 }, options.depth);
    generator.leave();
    generator.builder.finish()
}

fn any_type(random: &mut Rng, options: &Options) -> Type {
    let scalars: Vec<_> = options
        .types
        .iter()
        .chain(&[Type::I1, Type::I32, Type::I32])
        .collect();
    let scalar = *scalars[random.usize(..scalars.len())];
    let lanes = random
        .choice(&options.lanes)
        .filter(|_| random.u8(..4) == 0);
    lanes
        .and_then(|lanes| scalar.with_lanes(*lanes))
        .unwrap_or(scalar)
}

/// One lane, most often near an edge of its range.
pub fn interesting_bits(random: &mut Rng, ty: Type) -> u128 {
    let power = 1 << random.u32(..ty.width());
    let bits = match random.u8(..7) {
        0..5 if ty.is_float() => {
            float_from_f64(ty.element(), f64::from(random.i16(-300..300)) / 4.0)
        }
        0 | 1 => random.i128(-2..10) as u128,
        2 => power,
        3 => power - 1,
        4 => (ty.mask() >> 1) + random.u128(..2),
        _ => random.u128(..),
    };
    bits & ty.mask()
}

impl Generator<'_> {
    pub fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    pub fn any_type(&mut self) -> Type {
        any_type(self.random, self.options)
    }

    pub fn type_of(&self, value: NodeId) -> Type {
        self.builder.function()[value].ty
    }

    /// A random operation that satisfies `wanted` and is not excluded.
    pub fn pick(&mut self, wanted: impl Fn(Op) -> bool) -> Option<Op> {
        let is_allowed = |op: &Op| wanted(*op) && !self.options.excluded.contains(op);
        let allowed: Vec<_> = Op::all_generic().filter(is_allowed).collect();
        self.random.choice(allowed)
    }

    pub fn constant(&mut self, ty: Type) -> NodeId {
        let lanes: Vec<_> = (0..ty.lanes())
            .map(|_| {
                self.builder
                    .constant(ty.element(), interesting_bits(self.random, ty))
            })
            .collect();
        match lanes[..] {
            [scalar] => scalar,
            _ => self.builder.node(Op::BUILD_VECTOR, ty, &lanes),
        }
    }

    /// A value of type `ty`: most often a recent one, else a constant or some value converted.
    pub fn operand(&mut self, ty: Type) -> NodeId {
        let recent = self
            .values
            .iter()
            .rev()
            .filter(|value| self.type_of(**value) == ty);
        let recent: Vec<_> = recent.take(4).copied().collect();
        match (self.random.u8(..6), self.random.choice(recent)) {
            (0, _) => self.constant(ty),
            (2.., Some(value)) => value,
            _ => {
                let source = self.values[self.random.usize(..self.values.len())];
                self.convert(source, ty)
            }
        }
    }

    /// An operation of `value` and a constant of its type.
    pub fn with_constant(&mut self, op: Op, value: NodeId, bits: u128) -> NodeId {
        let constant = self.builder.constant(self.type_of(value), bits);
        self.binary(op, value, constant)
    }

    pub fn binary(&mut self, op: Op, a: NodeId, b: NodeId) -> NodeId {
        let ty = match op.class() {
            OpClass::Compare => self.type_of(a).with_element(Type::I1),
            _ => self.type_of(a),
        };
        self.builder.node(op, ty, &[a, b])
    }

    /// An `i32` from 0 to `most`, constant or not.
    pub fn index(&mut self, most: u32) -> NodeId {
        if self.random.bool() {
            return self
                .builder
                .constant(Type::I32, self.random.u32(..=most).into());
        }
        let value = self.operand(Type::I32);
        let masked =
            self.with_constant(Op::AND, value, ((most + 1).next_power_of_two() - 1).into());
        self.with_constant(Op::UMIN, masked, most.into())
    }
}
