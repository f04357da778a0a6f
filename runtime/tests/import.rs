//! What `import` says of a host's graph.

use std::ops::Range;

use dagsel_runtime::graph::{Graph, import};
use dagsel_runtime::ir::{BlockId, Module, NodeId, Op, Signature, StackSlot, Type};
use dagsel_runtime::text;

struct Host {
    nodes: Vec<(Op, Type, Vec<u32>, u64)>,
    blocks: Vec<Range<u32>>,
    use_count: u32,
}

impl Graph for Host {
    fn node_count(&self) -> usize {
        self.nodes.len()
    }

    fn op(&self, node: NodeId) -> Op {
        self.nodes[node.index()].0
    }

    fn ty(&self, node: NodeId) -> Type {
        self.nodes[node.index()].1
    }

    fn operand_count(&self, node: NodeId) -> usize {
        self.nodes[node.index()].2.len()
    }

    fn operand(&self, node: NodeId, index: usize) -> NodeId {
        NodeId(self.nodes[node.index()].2[index])
    }

    fn payload(&self, node: NodeId) -> u64 {
        self.nodes[node.index()].3
    }

    fn block(&self, block: BlockId) -> Option<Range<u32>> {
        self.blocks.get(block.index()).cloned()
    }

    fn phi_block(&self, _: NodeId, index: usize) -> BlockId {
        BlockId::new(index)
    }

    fn use_count(&self, _: NodeId) -> u32 {
        self.use_count
    }
}

/// Imports a loop that doubles the address of a slot, after an edit.
fn imported(edit: fn(&mut Host)) -> String {
    let mut host = Host {
        nodes: vec![
            (Op::FRAME_ADDRESS, Type::I32, vec![], 0),
            (Op::BB, Type::VOID, vec![], 1),
            (Op::BR, Type::VOID, vec![1], 0),
            (Op::PHI, Type::I32, vec![0, 4], 0),
            (Op::ADD, Type::I32, vec![3, 3], 0),
            (Op::BR, Type::VOID, vec![1], 0),
        ],
        blocks: vec![0..3, 3..6],
        use_count: 2,
    };
    edit(&mut host);
    let signature = Signature {
        name: "f".into(),
        ..Signature::default()
    };
    match import(&host, signature, &[StackSlot { size: 4, align: 4 }]) {
        Ok(function) => {
            let mut module = Module::default();
            module.functions.push(function);
            text::print(&module, &[])
        }
        Err(error) => error.to_string(),
    }
}

#[test]
fn a_sound_graph_is_copied_and_each_slip_is_named() {
    let edits: [fn(&mut Host); _] = [
        |_| {},
        |host| host.blocks[1] = 0..6,
        |host| host.blocks[1] = 3..7,
        |host| host.blocks[1] = 3..5,
        |host| host.nodes[4].2[1] = 4,
        |host| host.nodes[3].2[1] = 6,
        |host| host.use_count = 1,
        |host| host.nodes[0].3 = 1,
        |host| host.nodes[0] = (Op::CONSTANT, Type::I32, vec![], -1i64 as u64),
        |host| host.nodes[4].2.truncate(1),
        |host| host.nodes[3].2.truncate(1),
        |host| host.nodes[1].3 = 2,
        |host| host.nodes[5] = (Op::FREEZE, Type::I32, vec![4], 0),
    ];
    insta::assert_snapshot!(edits.map(imported).join("\n"));
}
