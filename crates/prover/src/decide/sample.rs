//! Picks inputs for tests: edge values, values related to each other, and seeded random ones.
//!
//! A guard may hold for few inputs, so most samples are mutations of the last one that satisfied
//! it.

use dagsel_runtime::eval::float_from_f64;
use dagsel_runtime::ir::Type;

use crate::formula::{Assignment, Entry, Function, Kind, Node, Role, reached_from};

/// Unknowns with no more bits than this in all are tried exhaustively.
const EXHAUSTIVE_BITS: u32 = 18;

pub(super) struct Sampler<'a> {
    entries: &'a [Entry],
    unknowns: Vec<(usize, Type, Role)>,
    /// The nodes that each sample evaluates.
    needed: Vec<usize>,
    /// The formula's own constants, near which its behaviour tends to change.
    constants: Vec<u128>,
    generator: fastrand::Rng,
    pub current: Assignment,
    /// The unknowns of the sample that later samples mutate.
    base: Option<Vec<u128>>,
}

impl<'a> Sampler<'a> {
    /// Samples give values to `roots` and to what they depend on.
    pub fn new(entries: &'a [Entry], roots: &[Node]) -> Sampler<'a> {
        let is_needed = reached_from(entries, roots);
        let mut sampler = Sampler {
            entries,
            unknowns: Vec::new(),
            needed: Vec::new(),
            constants: vec![0],
            generator: fastrand::Rng::with_seed(0),
            current: Assignment::new(entries),
            base: None,
        };
        sampler.current.evaluate(entries);
        for (index, entry) in entries.iter().enumerate().filter(|it| is_needed[it.0]) {
            match entry.kind {
                Kind::Unknown(role) => sampler.unknowns.push((index, entry.ty, role)),
                Kind::Constant(bits) => sampler.constants.push(bits),
                Kind::Apply(Function::Bound {
                    operand_ty,
                    accuracy,
                    ..
                }) => {
                    let edges = [accuracy.least, accuracy.most].map(f64::from);
                    let edges = edges.into_iter().filter(|it| it.is_normal());
                    (sampler.constants).extend(edges.map(|it| float_from_f64(operand_ty, it)));
                    sampler.needed.push(index);
                }
                _ => sampler.needed.push(index),
            }
        }
        sampler
    }

    /// How many nodes a sample evaluates.
    pub fn cost(&self) -> usize {
        self.needed.len() + self.unknowns.len() + 1
    }

    /// How many samples there are, if they are few enough to try all.
    pub fn population(&self) -> Option<u64> {
        let bits: u32 = self.unknowns.iter().map(|it| it.1.width()).sum();
        let has_functions =
            (self.needed.iter()).any(|&it| matches!(self.entries[it].kind, Kind::Apply(_)));
        (bits <= EXHAUSTIVE_BITS && !has_functions).then(|| 1 << bits)
    }

    /// Makes the current sample number `number` of the [population](Self::population).
    pub fn enumerate(&mut self, mut number: u64) {
        for &(index, ty, _) in &self.unknowns {
            self.current.values[index] = u128::from(number) & ty.mask();
            number >>= ty.width();
        }
        self.evaluate();
    }

    /// Makes the current sample the base that later samples mutate.
    pub fn keep(&mut self) {
        self.base = Some(
            self.unknowns
                .iter()
                .map(|it| self.current.values[it.0])
                .collect(),
        );
    }

    pub fn draw(&mut self) {
        let count = self.unknowns.len();
        let varied = [self.below(count.max(1)), self.below(count.max(1))];
        let base = self.base.clone().filter(|_| self.below(4) > 0);
        for position in 0..count {
            let (index, ty, role) = self.unknowns[position];
            self.current.values[index] = match &base {
                Some(base) if !varied.contains(&position) => base[position],
                Some(base) if self.below(4) == 0 => {
                    base[position] ^ 1 << self.below(ty.width() as usize)
                }
                _ => self.value(ty, role) & ty.mask(),
            };
        }
        self.current.seed = self.random() as u64;
        self.evaluate();
    }

    /// Draws a result for a call of an uninterpreted function, unless it has one, in the same way
    /// as for an unknown. The bytes of a load are drawn in order, so they are cut from one `word`.
    fn draw_call(&mut self, function: Function, entry: &Entry, word: &mut Vec<u8>) {
        let bits = match function {
            Function::Bound { .. } | Function::Step => return,
            Function::Memory { .. } => {
                if word.is_empty() {
                    let ty = self.pick(&[
                        Type::I8,
                        Type::I16,
                        Type::I32,
                        Type::I32,
                        Type::F32,
                        Type::I64,
                    ]);
                    let bytes = self.value(ty, Role::Value).to_le_bytes();
                    word.extend(bytes[..ty.size_in_bytes() as usize].iter().rev());
                }
                word.pop().unwrap_or_default().into()
            }
            _ => self.value(entry.ty, Role::Value) & entry.ty.mask(),
        };
        let operands = entry
            .operands
            .iter()
            .map(|&it| self.current.value(it))
            .collect();
        self.current
            .functions
            .entry((function, operands))
            .or_insert(bits);
    }

    /// Draws floats of a magnitude between 1/16 and 16, with no poison.
    pub fn draw_ordinary(&mut self) {
        for position in 0..self.unknowns.len() {
            let (index, ty, role) = self.unknowns[position];
            self.current.values[index] = match role {
                Role::Poison => 0,
                Role::Value if ty == Type::I1 => 0,
                _ if ty.is_float() => {
                    let exponent = self.below(1 << 30) as f64 / f64::from(1 << 27) - 4.0;
                    float_from_f64(ty, libm::exp2(exponent) * [1.0, -1.0][self.below(2)])
                }
                _ => self.value(ty, role) & ty.mask(),
            };
        }
        self.evaluate();
    }

    fn evaluate(&mut self) {
        self.current.functions.clear();
        let (entries, mut word) = (self.entries, Vec::new());
        for position in 0..self.needed.len() {
            let index = self.needed[position];
            if let Kind::Apply(function) = entries[index].kind {
                self.draw_call(function, &entries[index], &mut word);
            }
            self.current.evaluate_node(entries, index);
        }
    }

    fn random(&mut self) -> u128 {
        self.generator.u128(..)
    }

    fn below(&mut self, bound: usize) -> usize {
        self.generator.u32(..bound as u32) as usize
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    /// Bits above those of `ty` may be set.
    pub fn value(&mut self, ty: Type, role: Role) -> u128 {
        match role {
            Role::Poison => (self.below(8) == 0).into(),
            Role::Knowledge if self.below(4) > 0 => u128::MAX,
            Role::Alignment => self.below(6) as u128,
            Role::Unspecified | Role::Error if self.below(2) == 0 => {
                (self.below(7) as u128).wrapping_sub(3)
            }
            _ if ty.is_float() && self.below(4) > 0 => self.float(ty),
            _ => {
                let bits = self.integer(ty);
                match self.below(12) {
                    0 => bits.wrapping_add(1),
                    1 => bits.wrapping_sub(1),
                    2 => bits.wrapping_neg(),
                    3 => !bits,
                    _ => bits,
                }
            }
        }
    }

    /// The value of another unknown. There may be none, in a rule that fails on every input.
    fn other(&mut self) -> u128 {
        if self.unknowns.is_empty() {
            return 0;
        }
        let position = self.below(self.unknowns.len());
        self.current.values[self.unknowns[position].0]
    }

    fn integer(&mut self, ty: Type) -> u128 {
        let width = ty.width() as usize;
        let (place, other) = (self.below(width), self.other());
        let amount = (other % width as u128) as u32;
        match self.below(14) {
            0 => self.pick(&[0, 1, 2, u128::MAX, 1 << (width - 1), width as u128]),
            1 | 2 => self.below(width + 1) as u128,
            3 => 1 << place,
            4 => (1 << place) - 1,
            5 => (ty.mask() >> self.below(width)) << place,
            6 => other,
            7 => self.pick(&[
                (width as u128).wrapping_sub(other),
                1 << amount,
                ty.mask() >> amount,
                u128::MAX << amount,
            ]),
            8 => {
                let position = self.below(self.constants.len());
                self.constants[position]
            }
            9 => (self.random() & ty.mask()) >> place,
            10 => self.random() << place,
            11 => self.random() & !other,
            _ => self.random(),
        }
    }

    fn float(&mut self, ty: Type) -> u128 {
        let sign = (self.below(2) as u128) << (ty.width() - 1);
        let of = |value| float_from_f64(ty, value);
        let infinity = of(f64::INFINITY);
        let least_normal = infinity & infinity.wrapping_neg();
        let magnitude = match self.below(8) {
            0 | 1 => self.pick(&[
                0,
                0,
                1,
                least_normal,
                infinity,
                of(f64::NAN),
                infinity + 1,
                of(1.0),
            ]),
            2 => self.below(70) as u128 * least_normal + of(0.25),
            3 => of(self.below(40) as f64 / 4.0),
            4 => self.other(),
            5 => (self.random() & (least_normal - 1)) >> self.below(ty.width() as usize),
            6 => self.random() << self.below(ty.width() as usize),
            _ => (self.random() & (32 * least_normal - 1)) + of(1.0 / 256.0),
        };
        sign ^ magnitude.wrapping_add(self.pick(&[0, 0, 0, 0, 1, u128::MAX]))
    }
}
