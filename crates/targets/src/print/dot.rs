//! The graph for Graphviz: each tile is a cluster of nodes, labelled with its instructions.

use std::collections::BTreeMap;
use std::fmt::Write;

use dagsel_runtime::ir::{Effects, Function, NodeId, Op};
use dagsel_runtime::machine::MachineInstruction;
use dagsel_runtime::text::describe_node;

use super::Names;
use crate::Selected;

/// Solid edges carry values, and dashed ones the order of effects.
pub fn dot(names: Names, functions: &[Selected]) -> String {
    let mut out = String::from(
        "digraph {\n  node [shape=box, fontname=monospace];\n  graph [fontname=monospace, labeljust=l];\n",
    );
    for (number, selected) in functions.iter().enumerate() {
        write_function(&mut out, names, number, selected).expect("a string takes any text");
    }
    out + "}\n"
}

/// Left-aligned lines, in which nothing is markup.
fn label(lines: impl IntoIterator<Item = String>) -> String {
    let escape = |line: String| {
        line.replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('&', "&amp;")
            + "\\l"
    };
    format!(
        "label=\"{}\"",
        lines.into_iter().map(escape).collect::<String>()
    )
}

fn write_function(
    out: &mut String,
    names: Names,
    number: usize,
    selected: &Selected,
) -> std::fmt::Result {
    let Selected { function, code, .. } = *selected;
    let id = |node: NodeId| format!("f{number}n{}", node.0);
    let mut tiles = BTreeMap::<NodeId, Vec<&MachineInstruction>>::new();
    for instruction in code.instructions() {
        tiles.entry(instruction.node).or_default().push(instruction);
    }
    let owners = owners(function, |node| tiles.contains_key(&node));
    let mut members = BTreeMap::<NodeId, Vec<NodeId>>::new();
    for (node, owner) in function.nodes().zip(&owners) {
        if let Some(owner) = owner {
            members.entry(*owner).or_default().push(node);
        }
    }

    let name = function.signature.name.escape_debug();
    writeln!(
        out,
        "  subgraph cluster_f{number} {{\n    {};",
        label([format!("@{name}")])
    )?;
    for block in function.blocks() {
        writeln!(
            out,
            "    subgraph cluster_f{number}b{} {{ {};",
            block.0,
            label([format!("b{}", block.0)])
        )?;
        for root in function.block_nodes(block) {
            let Some(nodes) = members.get(&root) else {
                continue;
            };
            let lines = tiles
                .get(&root)
                .into_iter()
                .flatten()
                .map(|it| names.line(code, it));
            writeln!(
                out,
                "      subgraph cluster_{} {{ style=filled; fillcolor=gray95; {};",
                id(root),
                label(lines)
            )?;
            for node in nodes {
                let text =
                    describe_node(function, *node, names.module, &names.description.operations);
                writeln!(out, "        {} [{}];", id(*node), label([text]))?;
            }
            writeln!(out, "      }}")?;
        }
        writeln!(out, "    }}")?;
        let mut last_ordered = None;
        for node in function
            .block_nodes(block)
            .filter(|node| owners[node.index()].is_some())
        {
            for operand in function
                .operands(node)
                .iter()
                .filter(|it| owners[it.index()].is_some())
            {
                writeln!(out, "    {} -> {};", id(*operand), id(node))?;
            }
            if let Some(earlier) = last_ordered.filter(|_| function[node].effects != Effects::Pure)
            {
                writeln!(out, "    {} -> {} [style=dashed];", id(earlier), id(node))?;
            }
            if function[node].effects == Effects::Ordered {
                last_ordered = Some(node);
            }
        }
    }
    writeln!(out, "  }}")
}

/// For each node that is drawn, the root of its tile. A node that several tiles fold is drawn in
/// the last. Constants and blocks without instructions are shown in their users.
fn owners(function: &Function, is_root: impl Fn(NodeId) -> bool) -> Vec<Option<NodeId>> {
    let mut owners = vec![None; function.node_count()];
    for node in function.nodes().rev() {
        if is_root(node) {
            owners[node.index()] = Some(node);
        }
        let Some(owner) = owners[node.index()] else {
            continue;
        };
        for operand in function.operands(node).iter().filter(|it| **it < node) {
            if !matches!(function[*operand].op, Op::CONSTANT | Op::BB) {
                owners[operand.index()].get_or_insert(owner);
            }
        }
    }
    owners
}
