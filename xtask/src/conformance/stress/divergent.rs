//! Kernels whose lanes take different paths through a random control-flow graph, irreducible ones
//! included. Variables live in stack slots, which `opt` turns into phis.

use fastrand::Rng;

use super::kernel::Kernel;
use super::types::Type;

/// More than one wave of any width, and the last one not full.
const WORK_ITEMS: u32 = 72;

/// The first half of each kind starts uniform.
const WORDS: usize = 4;
const FLAGS: usize = 2;

/// Each back edge spends one of these, so that every lane ends.
const FUEL: u32 = 6;

struct Generator {
    rng: Rng,
    kernel: Kernel,
}

pub fn kernel(seed: u64) -> Kernel {
    let mut it = Generator {
        rng: Rng::with_seed(seed),
        kernel: Kernel::default(),
    };
    it.start();
    let blocks = it.rng.usize(3..10);
    for block in 0..blocks {
        it.kernel.line(format_args!("b{block}:"));
        (0..it.rng.usize(..4)).for_each(|_| it.statement());
        it.branch(block, blocks);
    }
    it.kernel.line(format_args!("b{blocks}:"));
    it.finish();
    it.kernel
}

impl Generator {
    fn define(&mut self, instruction: String) -> String {
        self.kernel.define(Type::I32, instruction).text
    }

    fn load(&mut self, ty: &str, slot: &str) -> String {
        self.define(format!("load {ty}, ptr addrspace(5) %{slot}"))
    }

    fn store(&mut self, ty: &str, value: &str, slot: &str) {
        (self.kernel).line(format_args!("store {ty} {value}, ptr addrspace(5) %{slot}"));
    }

    fn declare(&mut self, ty: &str, slot: &str, value: &str) {
        (self.kernel).line(format_args!("%{slot} = alloca {ty}, addrspace(5)"));
        self.store(ty, value, slot);
    }

    fn start(&mut self) {
        self.kernel
            .global("declare i32 @llvm.amdgcn.workitem.id.x()".into());
        self.kernel
            .global("declare i32 @llvm.amdgcn.workgroup.id.x()".into());
        self.kernel
            .line("%id = call i32 @llvm.amdgcn.workitem.id.x()");
        self.kernel
            .line("%group = call i32 @llvm.amdgcn.workgroup.id.x()");
        for word in 0..WORDS {
            let start = match word < WORDS / 2 {
                true => format!("add i32 %group, {}", self.rng.u16(..)),
                false => format!("mul i32 %id, {}", self.kernel.input(Type::I32).text),
            };
            let start = self.define(start);
            self.declare("i32", &format!("w{word}"), &start);
        }
        (0..FLAGS).for_each(|flag| self.declare("i1", &format!("f{flag}"), "false"));
        (0..2).for_each(|tank| self.declare("i32", &format!("fuel{tank}"), &FUEL.to_string()));
        self.kernel.line("br label %b0");
    }

    /// A variable of the first `count`.
    fn word(&mut self, count: usize) -> String {
        let slot = format!("w{}", self.rng.usize(..count));
        self.load("i32", &slot)
    }

    fn condition(&mut self) -> String {
        let count = [WORDS / 2, WORDS][self.rng.usize(..2)];
        let (word, flag) = (self.word(count), format!("f{}", self.rng.usize(..FLAGS)));
        let mask = 3 << self.rng.u8(..4);
        let bits = self.define(format!("and i32 {word}, {mask}"));
        match self.rng.u8(..6) {
            0 => self.load("i1", &flag),
            1 => {
                let (old, new) = (
                    self.load("i1", &flag),
                    self.define(format!("icmp eq i32 {bits}, 0")),
                );
                self.define(format!("xor i1 {old}, {new}"))
            }
            2 => {
                let number = self.define(format!("uitofp i32 {bits} to float"));
                self.define(format!("fcmp ogt float {number}, 2.0"))
            }
            kind => self.define(format!(
                "icmp {} i32 {bits}, 0",
                ["eq", "ne"][usize::from(kind % 2)]
            )),
        }
    }

    fn statement(&mut self) {
        let target = self.rng.usize(..WORDS);
        let count = if target < WORDS / 2 { WORDS / 2 } else { WORDS };
        let (a, b) = (self.word(count), self.word(count));
        let value = match self.rng.u8(..5) {
            0 => {
                let (condition, flag) = (self.condition(), self.rng.usize(..FLAGS));
                return self.store("i1", &condition, &format!("f{flag}"));
            }
            1 => format!("select i1 {}, i32 {a}, i32 {b}", self.condition()),
            2 => {
                let condition = self.condition();
                let bit = self.define(format!("zext i1 {condition} to i32"));
                format!("add i32 {a}, {bit}")
            }
            _ => {
                let product = format!("mul i32 {a}, {}", self.rng.u8(..) | 1);
                format!("add i32 {}, {b}", self.define(product))
            }
        };
        let value = self.define(value);
        self.store("i32", &value, &format!("w{target}"));
    }

    fn branch(&mut self, block: usize, blocks: usize) {
        let (mut condition, next) = (self.condition(), block + 1);
        let mut targets = [self.rng.usize(next..=blocks), next];
        if self.rng.u8(..3) == 0 {
            let tank = format!("fuel{}", self.rng.u8(..2));
            let fuel = self.load("i32", &tank);
            let rest = self.define(format!("add i32 {fuel}, -1"));
            self.store("i32", &rest, &tank);
            let has_fuel = self.define(format!("icmp sgt i32 {rest}, 0"));
            condition = match self.rng.u8(..3) {
                0 => has_fuel,
                _ => self.define(format!("and i1 {has_fuel}, {condition}")),
            };
            targets[0] = self.rng.usize(..=block);
        } else if self.rng.u8(..4) == 0 {
            targets[1] = targets[0];
        }
        let [yes, no] = targets;
        (self.kernel).line(format_args!(
            "br i1 {condition}, label %b{yes}, label %b{no}"
        ));
    }

    /// Stores each variable of each work-item.
    fn finish(&mut self) {
        let variables = WORDS + FLAGS;
        self.kernel.spread(WORK_ITEMS, 4 * variables as u32);
        let first = self.define(format!("mul i32 %id, {}", 4 * variables));
        for index in 0..variables {
            let value = match index.checked_sub(WORDS) {
                None => self.load("i32", &format!("w{index}")),
                Some(flag) => {
                    let flag = self.load("i1", &format!("f{flag}"));
                    self.define(format!("zext i1 {flag} to i32"))
                }
            };
            let offset = self.define(format!("add i32 {first}, {}", 4 * index));
            let address = self.kernel.address(1, "%out", &Type::I32.value(offset));
            self.kernel.store(&Type::I32.value(value), &address, 4);
        }
    }
}
