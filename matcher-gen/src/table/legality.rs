//! Works out which rules can apply to each kind of node, as
//! [`dagsel_runtime::table::legality`] reads it.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use dagsel_runtime::description::ProcessorId;
use dagsel_runtime::facts::Fact;
use dagsel_runtime::graph::Graph;
use dagsel_runtime::ir::{Flags, NodeId, Op, OpClass, Type};
use dagsel_runtime::select::{Scratch, Selector};
use dagsel_runtime::table::legality::{HAS_EXPAND, HAS_PAT};
use dagsel_runtime::table::{Hook, Table};

use super::bytes::Bytes;
use super::conditions::Conditions;
use crate::rules::{Rule, RuleKind, RuleSet};

#[derive(Default)]
struct Kind {
    /// Those of a `Pat`'s root, if the kind has one.
    operand_types: Option<Vec<Type>>,
    combine_screen: u64,
    has_expand: bool,
}

/// Whether a rule is a `Pat` that names no more than its root and has no guard. A better rule that
/// has one must not hide that this one always matches.
pub fn is_unconditional(rule: &Rule) -> bool {
    let operands = &rule.terms[rule.left].operands;
    rule.kind == RuleKind::Pat
        && rule.guards.is_empty()
        && operands.iter().all(|it| rule.required_op(*it).is_none())
}

/// `table` has the rules of `set` that are [unconditional](is_unconditional).
pub fn section(set: &RuleSet, table: &[u8], conditions: &mut Conditions) -> Bytes {
    let mut kinds = kinds(set);
    let rewrites = |kind: &Kind| kind.has_expand || kind.combine_screen != 0;
    let is_needed = kinds.values().any(rewrites);
    kinds.retain(|_, kind| kind.operand_types.is_some() || kind.combine_screen != 0);
    if !is_needed || kinds.len() > u16::MAX.into() {
        return Bytes::default();
    }
    // The reader searches an operation's entries in order, and words are the commonest values.
    let mut kinds = Vec::from_iter(kinds);
    let words = |ty: Type| u8::from(matches!(ty, Type::I32 | Type::F32));
    kinds.sort_by_key(|((op, ty, first), _)| (*op, Reverse(words(*ty) + words(*first))));

    // A block of Rust can read anything, so its stand-in makes a query.
    let hooks = vec![(|graph, _| graph.use_count(NodeId(0)).into()) as Hook; set.hooks.len()];
    let table = Table::new(table).expect("the table was just made");
    let selectors = Vec::from_iter(table.processors().map(|name| {
        Selector::new(table.with_hooks(&hooks), name).expect("the table has this processor")
    }));
    let scratch = &mut Scratch::default();
    let (mut starts, mut entries) = (Bytes::default(), Bytes::default());
    for (index, ((op, ty, first), kind)) in kinds.iter().enumerate() {
        while starts.len() / 2 <= op.0.into() {
            starts = starts.fixed(index as u64, 2);
        }
        let always = selectors.iter().filter(|selector| {
            (kind.operand_types.as_ref())
                .is_some_and(|types| is_always_selectable(selector, (*op, *ty), types, scratch))
        });
        let always: Vec<ProcessorId> = always.map(Selector::processor).collect();
        let condition = (!always.is_empty()).then(|| conditions.number(&always) + 1);
        let has_pat = if kind.operand_types.is_some() {
            HAS_PAT
        } else {
            0
        };
        entries = (entries.fixed(ty.code().into(), 2))
            .fixed(first.code().into(), 2)
            .fixed(kind.combine_screen, 8)
            .byte(has_pat | if kind.has_expand { HAS_EXPAND } else { 0 })
            .byte(condition.and_then(|it| it.try_into().ok()).unwrap_or(0));
    }
    let starts = starts.fixed(kinds.len() as u64, 2);
    Bytes::default().section(&starts.0).section(&entries.0)
}

fn kinds(set: &RuleSet) -> BTreeMap<(Op, Type, Type), Kind> {
    let mut kinds = BTreeMap::<_, Kind>::new();
    for rule in set.rules.iter().filter(|it| !it.processors.is_empty()) {
        let (root, Some(op)) = (&rule.terms[rule.left], rule.required_op(rule.left)) else {
            continue;
        };
        let types = Vec::from_iter(root.operands.iter().map(|it| rule.terms[*it].ty));
        let key = (op, root.ty, types.first().copied().unwrap_or(Type::VOID));
        let kind = kinds.entry(key).or_default();
        match rule.kind {
            RuleKind::Pat => kind.operand_types = Some(types),
            RuleKind::Combine => kind.combine_screen |= screen(rule),
            RuleKind::Expand => kind.has_expand = true,
            RuleKind::Alternative(_) => {}
        }
    }
    kinds
}

/// The rule needs an operand with one of these bits. A repeated operand counts as a constant.
fn screen(rule: &Rule) -> u64 {
    let operands = &rule.terms[rule.left].operands;
    let repeats = (0..operands.len()).any(|index| operands[..index].contains(&operands[index]));
    let required = operands.iter().filter_map(|it| rule.required_op(*it));
    let rarest = required.min_by_key(|op| *op == Op::CONSTANT);
    (rarest.or(repeats.then_some(Op::CONSTANT))).map_or(u64::MAX, Op::screen_bit)
}

/// A rule that matches placeholders without a query about them matches any operands.
fn is_always_selectable(
    selector: &Selector,
    root: (Op, Type),
    types: &[Type],
    scratch: &mut Scratch,
) -> bool {
    // In these classes, the kind fixes all the types, and there is no payload.
    use OpClass::{Compare, Convert, Lanewise, Reshape};
    let graph = Placeholders {
        root,
        types,
        is_queried: Cell::new(false),
    };
    matches!(root.0.class(), Lanewise | Compare | Convert | Reshape)
        && selector.has_pat(&graph, NodeId::new(types.len()), scratch)
        && !graph.is_queried.get()
}

/// Operands of which only the types are known, and then their user.
struct Placeholders<'a> {
    root: (Op, Type),
    types: &'a [Type],
    is_queried: Cell<bool>,
}

impl Placeholders<'_> {
    fn node(&self, node: NodeId) -> (Op, Type) {
        let unnameable = Op::declared(Op::MAX_DECLARED);
        (self.types.get(node.index())).map_or(self.root, |ty| (unnameable, *ty))
    }

    fn query<T>(&self, answer: T) -> T {
        self.is_queried.set(true);
        answer
    }
}

impl Graph for Placeholders<'_> {
    fn node_count(&self) -> usize {
        self.types.len() + 1
    }

    fn op(&self, node: NodeId) -> Op {
        self.node(node).0
    }

    fn ty(&self, node: NodeId) -> Type {
        self.node(node).1
    }

    fn operand_count(&self, node: NodeId) -> usize {
        usize::from(node.index() == self.types.len()) * self.types.len()
    }

    fn operand(&self, _: NodeId, index: usize) -> NodeId {
        NodeId::new(index)
    }

    fn payload(&self, _: NodeId) -> u64 {
        0
    }

    fn flags(&self, _: NodeId) -> Flags {
        self.query(Flags::NONE)
    }

    fn use_count(&self, _: NodeId) -> u32 {
        self.query(1)
    }

    fn fact(&self, _: Fact, _: NodeId) -> Option<u64> {
        self.query(None)
    }
}
