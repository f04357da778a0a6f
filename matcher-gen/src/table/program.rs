//! Compiles the rules of one phase into its section.

use std::collections::{BTreeMap, VecDeque};

use dagsel_diagnostics::Diagnostic;
use dagsel_runtime::description::{FormId, ProcessorId};
use dagsel_runtime::table::Phase;

use super::bytes::{Bytes, Pool, width_of};
use super::layout::Layout;
use super::left::required_op;
use super::orders::{is_plain, orders};
use super::path::{Action, Context, Fallible, Path};
use super::tree::Tree;
use crate::rules::{Rule, RuleKind, RuleSet};

type Paths = VecDeque<VecDeque<Action>>;

pub fn compile<'a>(
    set: &'a RuleSet,
    phase: Phase,
    conditions: &'a mut Vec<Vec<ProcessorId>>,
    errors: &mut Vec<Diagnostic>,
) -> Bytes {
    let (kind, form_count) = match phase {
        Phase::Select => (RuleKind::Pat, set.description.forms.len()),
        Phase::Combine => (RuleKind::Combine, 0),
        Phase::Expand => (RuleKind::Expand, 0),
    };
    let mut context = Context {
        set,
        pool: Pool::default(),
        conditions,
        form_slots: Vec::new(),
        plain_alternatives: Vec::new(),
    };
    // Forms have the first entries, and then each operation has one.
    let mut entries = BTreeMap::<usize, Paths>::new();
    let mut add = |context: &mut Context<'a>, entry: usize, rule| {
        add_paths(context, rule, entries.entry(entry).or_default()).unwrap_or_else(|error| {
            errors.push(*error);
            0
        })
    };
    for form in 0..form_count {
        let alternatives = ranked(set, RuleKind::Alternative(FormId::new(form)));
        let slots = alternatives
            .iter()
            .map(|rule| add(&mut context, form, rule))
            .max();
        context.form_slots.push(slots.unwrap_or(1));
        let processor_count = set.description.processors.len();
        let plain = alternatives
            .into_iter()
            .find(|rule| is_plain(rule, processor_count));
        context.plain_alternatives.push(plain);
    }
    for rule in ranked(set, kind) {
        let root = required_op(rule, rule.left).unwrap_or_default();
        add(&mut context, form_count + usize::from(root.0), rule);
    }
    entries.retain(|_, paths| !paths.is_empty());
    section(&context, entries)
}

/// The winner first.
fn ranked(set: &RuleSet, kind: RuleKind) -> Vec<&Rule> {
    let applies = |rule: &&Rule| rule.kind == kind && !rule.processors.is_empty();
    let mut rules: Vec<_> = set.rules.iter().filter(applies).collect();
    rules.sort_by_key(|rule| rule.rank.key());
    rules
}

/// Gives the most slots that any of the rule's paths takes.
fn add_paths<'a>(context: &mut Context<'a>, rule: &'a Rule, paths: &mut Paths) -> Fallible<u8> {
    let mut slots = 0;
    for order in orders(context, rule) {
        let mut path = Path::new(context, rule);
        path.left_side(&order)?;
        path.conditions()?;
        path.right_side()?;
        slots = slots.max(path.slot_count as u8);
        paths.push_back(path.actions.into());
    }
    Ok(slots)
}

fn section(context: &Context, entries: BTreeMap<usize, Paths>) -> Bytes {
    let form_count = context.form_slots.len();
    let entry_count = entries
        .keys()
        .next_back()
        .map_or(0, |last| last + 1)
        .max(form_count);
    let mut tree = Tree::default();
    let roots: Vec<_> = (entries.into_iter())
        .map(|(entry, paths)| (entry, tree.merge(paths)))
        .collect();

    let mut layout = Layout::new(&tree);
    let mut positions = vec![None; entry_count];
    for (entry, root) in roots.into_iter().rev() {
        positions[entry] = Some(match context.form_slots.get(entry) {
            Some(slots) => {
                layout.put_in_front(root);
                layout.prepend(&Bytes(vec![*slots]))
            }
            None => layout.place(root),
        });
    }
    let steps = layout.finish();

    let length = |width: usize| entry_count * width + steps.len();
    let width = (1..4)
        .find(|width| width_of(length(*width) as u64) <= *width)
        .unwrap_or(4);
    let code = positions.iter().fold(Bytes::default(), |code, position| {
        code.fixed(
            position.map_or(0, |position| length(width) - position) as u64,
            width,
        )
    });
    let header = Bytes::default()
        .index(form_count)
        .index(entry_count)
        .index(width);
    header
        .section(&context.pool.bytes)
        .section(&code.append(&steps).0)
}
