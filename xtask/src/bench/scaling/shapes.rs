//! Kernels of any size, which no pass or rule can shrink. Each starts from a value `%v0` that
//! differs between work-items, an argument `%n` and an address `%p`.

use fastrand::Rng;

pub struct Shape {
    pub name: &'static str,
    /// How many nodes or blocks it has in full.
    pub size: usize,
    body: fn(usize) -> String,
}

pub const ALL: [Shape; 4] = [
    Shape {
        name: "block",
        size: 1_000_000,
        body: block,
    },
    Shape {
        name: "sequence",
        size: 100_000,
        body: sequence,
    },
    Shape {
        name: "nest",
        size: 100_000,
        body: nest,
    },
    Shape {
        name: "exits",
        size: 100_000,
        body: exits,
    },
];

const START: &str = r#"target triple = "spir"
declare i32 @_Z13get_global_idj(i32)
define spir_kernel void @k(ptr addrspace(1) %buffer, i32 %n) {
%id = call i32 @_Z13get_global_idj(i32 0)
%p = getelementptr i32, ptr addrspace(1) %buffer, i32 %id
%v0 = load i32, ptr addrspace(1) %p
br label %b1
"#;

impl Shape {
    pub fn kernel(&self, size: usize) -> String {
        format!("{START}{}ret void\n}}\n", (self.body)(size))
    }
}

fn store(value: usize) -> String {
    format!("store volatile i32 %v{value}, ptr addrspace(1) %p\n")
}

/// Computes a value from the one before, and a condition from that.
fn test(i: usize) -> String {
    let last = i - 1;
    format!("%v{i} = mul i32 %v{last}, %n\n%c{i} = icmp ult i32 %v{i}, {i}\n")
}

/// One chain of arithmetic through the whole block, whose values are shared, with a few stores.
fn block(nodes: usize) -> String {
    let mut rng = Rng::with_seed(0);
    let node = |i: usize| {
        let op = ["add", "sub", "mul", "xor", "or"][rng.usize(..5)];
        let (last, earlier) = (i - 1, i.saturating_sub(rng.usize(2..20)));
        let store = if i.is_multiple_of(50) {
            store(i)
        } else {
            String::new()
        };
        format!("%v{i} = {op} i32 %v{last}, %v{earlier}\n{store}")
    };
    let nodes: String = (1..=nodes).map(node).collect();
    format!("b1:\n{nodes}")
}

/// A branch and a loop, again and again.
fn sequence(blocks: usize) -> String {
    let count = blocks / 4;
    let step = |i: usize| {
        let (last, next, store) = (i - 1, i + 1, store(i - 1));
        format!(
            "b{i}:\n%c{i} = icmp ult i32 %v{last}, {i}\nbr i1 %c{i}, label %then{i}, label %join{i}
             then{i}:\n{store}br label %join{i}
             join{i}:\n%first{i} = phi i32 [%v{last}, %b{i}], [%n, %then{i}]\nbr label %loop{i}
             loop{i}:\n%x{i} = phi i32 [%first{i}, %join{i}], [%v{i}, %loop{i}]
             %v{i} = add i32 %x{i}, %id\n%more{i} = icmp ult i32 %v{i}, %n
             br i1 %more{i}, label %loop{i}, label %b{next}\n"
        )
    };
    let steps: String = (1..=count).map(step).collect();
    format!("{steps}b{}:\n{}", count + 1, store(count))
}

/// Branches and loops by turns, each within the one before.
fn nest(blocks: usize) -> String {
    let depth = blocks / 2;
    let open = |i: usize| {
        let jump = match i % 2 {
            0 => format!("br i1 %c{i}, label %b{}, label %end{i}", i + 1),
            _ => format!("br label %b{}", i + 1),
        };
        format!("b{i}:\n{}{jump}\n", test(i))
    };
    let close = |i: usize| {
        let jump = match i % 2 {
            0 => format!("br label %end{}", i - 1),
            _ => format!("br i1 %c{i}, label %b{i}, label %end{}", i - 1),
        };
        format!("end{i}:\n{}{jump}\n", store(i))
    };
    let opens: String = (1..=depth).map(open).collect();
    let closes: String = (1..=depth).rev().map(close).collect();
    format!(
        "{opens}b{}:\nbr label %end{depth}\n{closes}end0:\n",
        depth + 1
    )
}

/// Every block may leave for the last, where one phi has an input from each.
fn exits(blocks: usize) -> String {
    let step = |i: usize| {
        let (test, store, next) = (test(i), store(i), i + 1);
        format!("b{i}:\n{test}{store}br i1 %c{i}, label %out, label %b{next}\n")
    };
    let steps: String = (1..blocks).map(step).collect();
    let inputs: String = (1..blocks).map(|i| format!("[%v{i}, %b{i}], ")).collect();
    format!(
        "{steps}b{blocks}:\nbr label %out\nout:\n%v{blocks} = phi i32 {inputs}[%n, %b{blocks}]\n{}",
        store(blocks)
    )
}
