//! Our own random kernels: deep expressions, private and local memory, branches and loops.
//!
//! A kernel draws on a few types only, so that its operations feed each other in the shapes that
//! rules match, and so that one type that is refused does not hide the rest.

use fastrand::Rng;

use super::kernel::Kernel;
use super::types::Element::{self, Float, Int};
use super::types::{Type, Value};

const ELEMENTS: [Element; 12] = [
    Int(1),
    Int(8),
    Int(8),
    Int(16),
    Int(16),
    Int(24),
    Int(32),
    Int(48),
    Int(64),
    Int(64),
    Float,
    Float,
];
const VECTOR_LANES: [u32; 6] = [2, 2, 3, 4, 4, 8];

const INTEGER_OPS: &str = "add sub mul and and or xor shl shl lshr lshr ashr";
const DIVISIONS: &str = "udiv urem sdiv srem";
const INTEGER_PREDICATES: &str = "eq ne ult ule ugt uge slt sle sgt sge";
const FLOAT_PREDICATES: &str = "oeq one olt ole ogt oge ord ueq une ult ule ugt uge uno";

const PRIVATE_SPACE: u32 = 5;
const LOCAL_SPACE: u32 = 3;

pub fn kernel(seed: u64) -> Kernel {
    let mut rng = Rng::with_seed(seed);
    let lanes = (rng.u8(..4) == 0).then(|| pick(&mut rng, &VECTOR_LANES));
    let mut generator = Generator {
        elements: [
            Int(32),
            pick(&mut rng, &ELEMENTS),
            pick(&mut rng, &ELEMENTS),
        ],
        lanes,
        rng,
        kernel: Kernel::default(),
        block: "entry".to_owned(),
        visible: Vec::new(),
    };
    for _ in 0..3 {
        let ty = generator.ty();
        let value = generator.statement(ty);
        generator.kernel.observe(&value);
        generator.visible.push(value);
    }
    generator.kernel
}

fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

struct Generator {
    rng: Rng,
    kernel: Kernel,
    elements: [Element; 3],
    lanes: Option<u32>,
    /// The block being written.
    block: String,
    /// The values that dominate the next instruction.
    visible: Vec<Value>,
}

impl Generator {
    fn word(&mut self, words: &'static str) -> &'static str {
        pick(&mut self.rng, &words.split(' ').collect::<Vec<_>>())
    }

    fn ty(&mut self) -> Type {
        let element = pick(&mut self.rng, &self.elements);
        Type {
            element,
            lanes: self.lanes,
        }
    }

    fn statement(&mut self, ty: Type) -> Value {
        match self.rng.u8(..10) {
            0 => self.branches(ty),
            1 => self.repetition(ty),
            // An `alloca` belongs in the entry block.
            2 if self.block == "entry" => self.through_memory(ty, PRIVATE_SPACE),
            3 => self.through_memory(ty, LOCAL_SPACE),
            _ => self.expression(ty, 4),
        }
    }

    fn expression(&mut self, ty: Type, depth: u8) -> Value {
        if depth == 0 || self.rng.u8(..6) == 0 {
            return self.leaf(ty);
        }
        let depth = depth - 1;
        let value = match self.rng.u8(..12) {
            _ if ty.element == Int(1) && self.rng.bool() => self.comparison(ty, depth),
            0 | 1 => {
                let condition = self.expression(ty.of(Int(1)), depth);
                let (a, b) = self.pair(ty, depth);
                self.kernel.select(&condition, &a, &b)
            }
            2..=4 => self.conversion(ty, depth),
            5 if self.lanes.is_some() => self.lane_operation(ty, depth),
            _ if ty.is_float() => self.float_operation(ty, depth),
            _ => self.integer_operation(ty, depth),
        };
        self.visible.push(value.clone());
        value
    }

    fn leaf(&mut self, ty: Type) -> Value {
        let mut known = self.visible.clone();
        known.retain(|value| value.ty == ty);
        if !known.is_empty() && self.rng.bool() {
            return pick(&mut self.rng, &known);
        }
        let value = self.kernel.input(ty);
        self.visible.push(value.clone());
        value
    }

    /// Two operands, of which the second is often a constant.
    fn pair(&mut self, ty: Type, depth: u8) -> (Value, Value) {
        let first = self.expression(ty, depth);
        let second = match self.rng.u8(..6) {
            0 => ty.constant(|| ty.element.sample(&mut self.rng)),
            1 | 2 => ty.splat(ty.element.sample(&mut self.rng)),
            _ => self.expression(ty, depth),
        };
        (first, second)
    }

    fn comparison(&mut self, ty: Type, depth: u8) -> Value {
        let compared = ty.of(self.ty().element);
        let (a, b) = self.pair(compared, depth);
        let predicate = match compared.element {
            Float => format!("fcmp {}", self.word(FLOAT_PREDICATES)),
            Int(_) => format!("icmp {}", self.word(INTEGER_PREDICATES)),
        };
        self.kernel.compare(&predicate, &a, &b)
    }

    fn conversion(&mut self, ty: Type, depth: u8) -> Value {
        let from = if self.rng.u8(..5) == 0 {
            Int(1)
        } else {
            self.ty().element
        };
        let value = self.expression(ty.of(from), depth);
        let op = self.word(match (from, ty.element) {
            (Int(32), Float) => "sitofp uitofp bitcast",
            (Float, Int(32)) => "fptosi fptoui bitcast",
            (_, Float) => "sitofp uitofp",
            (Float, _) => "fptosi fptoui",
            (Int(from), Int(to)) if from > to => "trunc",
            _ => "zext sext",
        });
        self.kernel.cast(op, &value, ty)
    }

    fn integer_operation(&mut self, ty: Type, depth: u8) -> Value {
        let kind = self.rng.u8(..16);
        if kind < 2 {
            let whole_pairs = ty.element.bits().is_multiple_of(16);
            let name = match self.word("ctpop bitreverse bswap abs ctlz cttz") {
                "bswap" if !whole_pairs => "bitreverse",
                name => name,
            };
            let mut arguments = vec![self.expression(ty, depth)];
            if matches!(name, "abs" | "ctlz" | "cttz") {
                arguments.push(Type::scalar(Int(1)).splat(0));
            }
            return self.kernel.intrinsic(name, ty, &arguments);
        }
        let (a, b) = self.pair(ty, depth);
        let (names, arguments) = match kind {
            2 | 3 => (
                "smin smax umin umax sadd.sat ssub.sat uadd.sat usub.sat",
                vec![a, b],
            ),
            4 => ("fshl fshr", vec![self.leaf(ty), a, b]),
            _ => {
                let op = self.word(if kind == 5 { DIVISIONS } else { INTEGER_OPS });
                return self.kernel.binary(op, &a, &b);
            }
        };
        let name = self.word(names);
        self.kernel.intrinsic(name, ty, &arguments)
    }

    fn float_operation(&mut self, ty: Type, depth: u8) -> Value {
        match self.word("fadd fadd fsub fmul fmul fneg fabs floor ceil trunc rint copysign") {
            op @ ("fadd" | "fsub" | "fmul") => {
                let (a, b) = self.pair(ty, depth);
                self.kernel.binary(op, &a, &b)
            }
            "copysign" => {
                let (a, b) = self.pair(ty, depth);
                self.kernel.intrinsic("copysign", ty, &[a, b])
            }
            "fneg" => {
                let value = self.expression(ty, depth);
                self.kernel.define(ty, format_args!("fneg {value}"))
            }
            name => {
                let value = self.expression(ty, depth);
                self.kernel.intrinsic(name, ty, &[value])
            }
        }
    }

    fn lane_operation(&mut self, ty: Type, depth: u8) -> Value {
        let vector_ty = Type {
            lanes: self.lanes,
            ..ty
        };
        let vector = self.expression(vector_ty, depth);
        match (ty.lanes, self.rng.bool()) {
            (None, true) if !ty.is_float() => {
                let name = format!(
                    "vector.reduce.{}",
                    self.word("add mul and or xor smin umax")
                );
                self.kernel.intrinsic(&name, ty, &[vector])
            }
            (None, _) => {
                let index = self.index();
                self.kernel.extract(&vector, &index)
            }
            (Some(_), true) => {
                let (element, index) = (
                    self.expression(Type::scalar(ty.element), depth),
                    self.index(),
                );
                self.kernel.insert(&vector, &element, &index)
            }
            (Some(lanes), false) => {
                let mask = ty.of(Int(32)).constant(|| self.rng.u32(..2 * lanes).into());
                let other = self.leaf(ty);
                self.kernel.shuffle(&vector, &other, &mask)
            }
        }
    }

    fn index(&mut self) -> Value {
        match self.rng.bool() {
            true => self.leaf(Type::I32),
            false => Type::I32.splat(self.rng.u64(..64)),
        }
    }

    /// Fills an array, overwrites a part of it with a value of another type, and reads it.
    fn through_memory(&mut self, ty: Type, space: u32) -> Value {
        let other = self.ty();
        let slot = ty.bytes().max(other.bytes()).max(4);
        let (size, array) = (2 * slot, format!("[{} x i32]", slot / 2));
        let base = self.kernel.fresh(if space == LOCAL_SPACE {
            "@array"
        } else {
            "%array"
        });
        if space == LOCAL_SPACE {
            self.kernel.global(format!(
                "{base} = internal addrspace({space}) global {array} undef, align {slot}"
            ));
        } else {
            self.kernel.line(format!(
                "{base} = alloca {array}, align {slot}, addrspace({space})"
            ));
        }
        for offset in (0..size).step_by(4) {
            let word = self.leaf(Type::I32);
            let address = self
                .kernel
                .address(space, &base, &Type::I32.splat(offset.into()));
            self.kernel.store(&word, &address, 4);
        }
        // Each access starts in the first half, so it ends within the array.
        let place = |this: &mut Self, ty: Type| {
            let align = if this.rng.u8(..4) == 0 { 1 } else { ty.bytes() };
            let (index, mask) = (this.index(), Type::I32.splat((slot - align).into()));
            let offset = this.kernel.binary("and", &index, &mask);
            (this.kernel.address(space, &base, &offset), align)
        };
        let (stored, (address, align)) = (self.expression(other, 2), place(self, other));
        self.kernel.store(&stored, &address, align);
        let (address, align) = place(self, ty);
        self.kernel.load(ty, &address, align)
    }

    fn enter(&mut self, block: &str) {
        self.kernel.line(format!("{block}:"));
        self.block = block.to_owned();
    }

    /// An `if` or a `switch`, with a phi of its arms.
    fn branches(&mut self, ty: Type) -> Value {
        let [a, b, c, join] = ["arm", "arm", "arm", "join"].map(|name| self.kernel.fresh(name));
        let arms = if self.rng.bool() {
            let condition = self.expression(Type::scalar(Int(1)), 2);
            self.kernel
                .line(format!("br {condition}, label %{a}, label %{b}"));
            vec![a, b]
        } else {
            let value = self.expression(Type::I32, 2);
            let cases = format!("i32 0, label %{b} i32 1, label %{c} i32 -1, label %{b}");
            self.kernel
                .line(format!("switch {value}, label %{a} [{cases}]"));
            vec![a, b, c]
        };
        let dominating = self.visible.len();
        let mut incoming = Vec::new();
        for arm in arms {
            self.enter(&arm);
            incoming.push(format!("[{}, %{arm}]", self.expression(ty, 2).text));
            self.kernel.line(format!("br label %{join}"));
            self.visible.truncate(dominating);
        }
        self.enter(&join);
        self.kernel
            .define(ty, format_args!("phi {ty} {}", incoming.join(", ")))
    }

    /// A loop of one to four rounds that carries a value from each to the next.
    fn repetition(&mut self, ty: Type) -> Value {
        let (initial, count) = (self.leaf(ty), self.leaf(Type::I32));
        let count = self.kernel.binary("and", &count, &Type::I32.splat(3));
        let before = self.block.clone();
        let [body, exit, next, left] =
            ["loop", "exit", "%next", "%left"].map(|name| self.kernel.fresh(name));
        self.kernel.line(format!("br label %{body}"));
        self.enter(&body);
        let [carried, count] =
            [(initial, &next), (count, &left)].map(|(Value { ty, text }, again)| {
                self.kernel.define(
                    ty,
                    format_args!("phi {ty} [{text}, %{before}], [{again}, %{body}]"),
                )
            });
        self.visible.extend([carried.clone(), count.clone()]);
        let step = self.expression(ty, 3);
        let result =
            self.kernel
                .binary(if ty.is_float() { "fsub" } else { "sub" }, &step, &carried);
        self.kernel.line(format!("{next} = freeze {result}"));
        self.kernel.line(format!("{left} = add {count}, -1"));
        let done = self.kernel.compare("icmp eq", &count, &Type::I32.splat(0));
        self.kernel
            .line(format!("br {done}, label %{exit}, label %{body}"));
        self.enter(&exit);
        result
    }
}
