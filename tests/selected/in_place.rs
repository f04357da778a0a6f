//! Rules give the same code in place, on any `Graph`, as they give on the bundled DAG.

use dagsel_runtime::analysis::{Analysed, Analysis};
use dagsel_runtime::facts::Fact;
use dagsel_runtime::graph::{Graph, import};
use dagsel_runtime::ir::{NodeId, Op, Type};
use dagsel_runtime::select::Scratch;
use dagsel_runtime::text;
use dagsel_targets::Compiler;
use dagsel_verify::random::{Case, Options};

use crate::random::{plain, scale};

#[test]
fn random_kernels_are_rewritten_alike() {
    let (scratch, mut applied) = (&mut Scratch::default(), 0);
    for (cpu, pointer) in [("cypress", Type::I32), ("sm_90", Type::I64)] {
        let compiler = Compiler::shipped(cpu).unwrap();
        let selector = &compiler.selector;
        for seed in 0..20 * scale() {
            let case = Case::new(seed, &Options { pointer, ..plain() });
            let function = &compiler.prepare(&case.module, case.kernel()).unwrap();
            let bundled = selector.rewrite(function, scratch).unwrap();
            let in_place = selector.rewrite_in_place(function, scratch).unwrap();
            applied += scratch.rewrites().len();

            let signature = (*function.signature).clone();
            let copy = import(&in_place, signature, &function.slots).unwrap();
            let [ours, theirs] = [&copy, &bundled].map(|function| {
                let facts = &Analysis::default();
                let code = selector.select_function(&Analysed { function, facts }, scratch);
                selector.cost(&code.unwrap())
            });
            let direct = selector.cost(&selector.select_function(&in_place, scratch).unwrap());
            assert_eq!([ours, direct], [theirs; 2], "{cpu}, seed {seed}");
        }
    }
    assert!(applied > 1000, "only {applied} rules applied");
}

#[test]
fn each_node_names_the_one_that_it_comes_from() {
    let source = "function @f(%x: i32) -> i32 {\n %y = urem i32 %x, 8\n ret %y\n}";
    let host = &text::parse(source, &[]).unwrap().functions[0];
    let selector = Compiler::shipped("cypress").unwrap().selector;
    let rewritten = selector
        .rewrite_in_place(host, &mut Scratch::default())
        .unwrap();
    let nodes = (0..rewritten.node_count()).map(NodeId::new);
    let origins = nodes.map(|it| (rewritten.op(it), host[rewritten.origin(it)].op));
    let expected = [
        (Op::ARG, Op::ARG),
        (Op::CONSTANT, Op::UREM),
        (Op::AND, Op::UREM),
        (Op::RET, Op::RET),
    ];
    assert_eq!(Vec::from_iter(origins), expected);
}

/// One block of `i32` nodes. Each has its operands and its payload. The host says `fact` of one.
struct Host {
    nodes: Vec<(Op, Vec<u32>, u64)>,
    fact: Option<(u32, Fact, u64)>,
}

impl Graph for Host {
    fn node_count(&self) -> usize {
        self.nodes.len()
    }

    fn op(&self, node: NodeId) -> Op {
        self.nodes[node.index()].0
    }

    fn ty(&self, node: NodeId) -> Type {
        if self.op(node) == Op::RET {
            Type::VOID
        } else {
            Type::I32
        }
    }

    fn operand_count(&self, node: NodeId) -> usize {
        self.nodes[node.index()].1.len()
    }

    fn operand(&self, node: NodeId, index: usize) -> NodeId {
        NodeId(self.nodes[node.index()].1[index])
    }

    fn payload(&self, node: NodeId) -> u64 {
        self.nodes[node.index()].2
    }

    fn fact(&self, fact: Fact, node: NodeId) -> Option<u64> {
        Some(self.fact.filter(|it| (it.0, it.1) == (node.0, fact))?.2)
    }
}

impl Host {
    /// The operations after R600's rules, each with whether it is uniform.
    fn rewritten(&self) -> Vec<(Op, bool)> {
        let selector = Compiler::shipped("cypress").unwrap().selector;
        let graph = selector
            .rewrite_in_place(self, &mut Scratch::default())
            .unwrap();
        let nodes = (0..graph.node_count()).map(NodeId::new);
        nodes
            .map(|it| (graph.op(it), graph.fact(Fact::IsUniform, it) == Some(1)))
            .collect()
    }

    fn count(&self, op: Op) -> usize {
        self.rewritten().iter().filter(|it| it.0 == op).count()
    }
}

#[test]
fn a_fact_of_the_host_outlasts_copying_and_merging() {
    // Node 4 is copied, since its constant is merged with node 1, and then equals node 2.
    let nodes = vec![
        (Op::ARG, vec![], 0),
        (Op::CONSTANT, vec![], 255),
        (Op::ADD, vec![0, 1], 0),
        (Op::CONSTANT, vec![], 255),
        (Op::ADD, vec![0, 3], 0),
        (Op::AND, vec![4, 3], 0),
        (Op::RET, vec![2, 5], 0),
    ];
    let mut host = Host { nodes, fact: None };
    assert_eq!([Op::ADD, Op::AND].map(|op| host.count(op)), [1, 1]);
    host.fact = Some((4, Fact::KnownZeros, 0xffff_ff00));
    assert_eq!([Op::ADD, Op::AND].map(|op| host.count(op)), [2, 0]);
}

#[test]
fn only_the_host_says_what_is_uniform() {
    let nodes = vec![
        (Op::ARG, vec![], 0),
        (Op::MUL, vec![0, 0], 0),
        (Op::RET, vec![1], 0),
    ];
    let fact = Some((0, Fact::IsUniform, 1));
    assert_eq!(
        Host { nodes, fact }.rewritten()[..2],
        [(Op::ARG, true), (Op::MUL, false)]
    );
}

/// In quadratic time, this would take minutes.
#[test]
fn an_expression_can_be_rewritten_again_and_again() {
    const REPEATS: u32 = 100_000;
    let mut nodes = vec![(Op::ARG, vec![], 0)];
    for last in (0..REPEATS).map(|it| 3 * it) {
        nodes.push((Op::CONSTANT, vec![], 8));
        nodes.push((Op::MUL, vec![0, last + 1], 0));
        nodes.push((Op::ADD, vec![last, last + 2], 0));
    }
    nodes.push((Op::RET, vec![3 * REPEATS], 0));
    assert_eq!(Host { nodes, fact: None }.count(Op::SHL), 1);
}
