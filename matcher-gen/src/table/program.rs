//! Compiles the rules of one phase into its section.

use std::collections::{BTreeMap, VecDeque};

use dagsel_diagnostics::Diagnostic;
use dagsel_runtime::description::FormId;
use dagsel_runtime::table::Phase;
use dagsel_runtime::table::code::{MAX_PENDING, PADDING};

use super::bytes::{Bytes, Pool, width_of};
use super::conditions::Conditions;
use super::forms::Form;
use super::layout::Layout;
use super::orders::orders;
use super::path::{Context, Fallible, Path};
use super::tree::{Steps, Tree};
use crate::rules::{Rule, RuleKind, RuleSet};

type Paths<'a> = VecDeque<Steps<'a>>;

pub struct Sections {
    pub program: Bytes,
    /// The map from sites to rules.
    pub sites: Bytes,
}

/// An entry point of the interpreter, with its index in the list of its kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Entry {
    Form(usize),
    Generic(usize),
    Declared(usize),
}

/// The section has all alternatives, and those of the phase's other rules that are wanted.
pub fn compile<'a>(
    set: &'a RuleSet,
    (phase, is_wanted): (Phase, impl Fn(&Rule) -> bool),
    conditions: &'a mut Conditions,
    errors: &mut Vec<Diagnostic>,
) -> Sections {
    let (kind, form_count) = match phase {
        Phase::Select => (RuleKind::Pat, set.description.forms.len()),
        Phase::Combine => (RuleKind::Combine, 0),
        Phase::Expand => (RuleKind::Expand, 0),
    };
    let mut context = Context {
        set,
        pool: Pool::default(),
        conditions,
        forms: Vec::new(),
    };
    let mut entries = BTreeMap::<Entry, Paths>::new();
    let mut add = |context: &mut Context<'a>, entry: Entry, rule| {
        add_paths(context, rule, entries.entry(entry).or_default()).unwrap_or_else(|error| {
            errors.push(*error);
            0
        })
    };
    for form in 0..form_count {
        let alternatives = ranked(set, RuleKind::Alternative(FormId::new(form)));
        let slots = alternatives
            .iter()
            .map(|rule| add(&mut context, Entry::Form(form), rule))
            .max();
        context
            .forms
            .push(Form::new(set, &alternatives, slots.unwrap_or(1)));
    }
    for rule in ranked(set, kind).into_iter().filter(|it| is_wanted(it)) {
        let root = rule.required_op(rule.left).unwrap_or_default();
        let entry = root
            .declared_index()
            .map_or(Entry::Generic(root.0.into()), Entry::Declared);
        add(&mut context, entry, rule);
    }
    entries.retain(|_, paths| !paths.is_empty());
    sections(&context, entries, errors)
}

/// The rules of one kind, from the highest rank to the lowest.
fn ranked(set: &RuleSet, kind: RuleKind) -> Vec<&Rule> {
    let applies = |rule: &&Rule| rule.kind == kind && !rule.processors.is_empty();
    let mut rules: Vec<_> = set.rules.iter().filter(applies).collect();
    rules.sort_by_key(|rule| rule.rank.key());
    rules
}

/// Gives the most slots that any of the rule's paths takes.
fn add_paths<'a>(context: &mut Context<'a>, rule: &'a Rule, paths: &mut Paths<'a>) -> Fallible<u8> {
    let mut slots = 0;
    for order in orders(context, rule) {
        let mut path = Path::new(context, rule);
        path.left_side(&order)?;
        path.conditions()?;
        path.right_side()?;
        slots = slots.max(path.slot_count as u8);
        paths.push_back(Steps {
            actions: path.actions.into(),
            processors: &rule.processors,
        });
    }
    Ok(slots)
}

fn sections(
    context: &Context,
    entries: BTreeMap<Entry, Paths>,
    errors: &mut Vec<Diagnostic>,
) -> Sections {
    let mut tree = Tree::default();
    let roots: Vec<_> = (entries.into_iter())
        .map(|(entry, paths)| (entry, tree.merge(paths)))
        .collect();
    let is_form = |entry: &Entry| matches!(entry, Entry::Form(_));
    let forms = roots.iter().filter(|(entry, _)| is_form(entry));
    let in_forms = tree.most_open_choices(forms.map(|(_, root)| *root), 0);
    if tree.most_open_choices(roots.iter().map(|(_, root)| *root), in_forms) > MAX_PENDING {
        errors.push(
            Diagnostic::error(format!(
                "matching one node would leave more than {MAX_PENDING} choices open"
            ))
            .help("split the largest rules"),
        );
    }
    let mut layout = Layout::new(&tree);
    let mut form_starts = vec![0; context.forms.len()];
    let mut lists = [Vec::new(), Vec::new()];
    for (entry, root) in roots.into_iter().rev() {
        let start = layout.place(root);
        let (list, index) = match entry {
            Entry::Form(index) => {
                form_starts[index] = start;
                continue;
            }
            Entry::Generic(index) => (&mut lists[0], index),
            Entry::Declared(index) => (&mut lists[1], index),
        };
        list.resize(list.len().max(index + 1), 0);
        list[index] = start as u64;
    }
    let (code, sites) = layout.finish();

    let width = width_of(code.len() as u64).max(2);
    let forms = context.forms.iter().zip(form_starts);
    let forms: Vec<_> = forms
        .flat_map(|(form, start)| form.entry(start).0)
        .collect();
    let header = Bytes::of(&[width as u8]).section(&forms);
    let header = lists.iter().fold(header, |header, list| {
        let starts = list.iter();
        header.section(
            &starts
                .fold(Bytes::default(), |bytes, it| bytes.fixed(*it, width))
                .0,
        )
    });
    let mut pool = context.pool.bytes.clone();
    pool.extend(if pool.is_empty() {
        &[][..]
    } else {
        &[0; PADDING]
    });
    Sections {
        program: header.section(&pool).section(&code),
        sites: (sites.iter()).fold(Bytes::default(), |bytes, (site, rule)| {
            bytes.fixed(site.0.into(), 4).fixed(rule.0.into(), 4)
        }),
    }
}
