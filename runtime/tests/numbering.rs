//! A builder merges exactly the nodes that are equal.

use dagsel_runtime::ir::{Builder, NewNode, Op, Signature, Type};

#[test]
fn only_commutative_operands_count_in_either_order() {
    let mut builder = Builder::new(Signature::default());
    let entry = builder.new_block();
    builder.start_block(entry);
    let [a, b] = [0, 1].map(|it| builder.add(NewNode::new(Op::ARG, Type::I32).payload(it), &[]));
    let mut both_orders = || {
        [Op::SHL, Op::SUB, Op::ADD]
            .map(|op| [[a, b], [b, a]].map(|it| builder.node(op, Type::I32, &it)))
    };
    let first = both_orders();
    assert_eq!(first.map(|[one, other]| one == other), [false, false, true]);
    assert_eq!(both_orders(), first);
}
