//! Runs the table on inputs that may loop.

use dagsel_runtime::description::{ProcessorId, RuleId};
use dagsel_runtime::ir::Function;
use dagsel_runtime::select::{Scratch, Selector};
use dagsel_runtime::table::{Hook, Table};
use dagsel_runtime::term::TermKind;

use crate::check::examples::inputs;
use crate::check::symbolic::{Example, Id, Matcher};
use crate::rules::{Rule, RuleSet};

pub struct Loop {
    pub rules: Vec<RuleId>,
    pub input: String,
    pub processors: Vec<ProcessorId>,
}

pub struct Trials<'t> {
    set: &'t RuleSet,
    table: Table<'t>,
    /// Two sets of replacements for the Rust blocks: one always gives false, and one true.
    hooks: [Vec<Hook>; 2],
    scratch: Scratch,
}

impl<'t> Trials<'t> {
    pub fn new(set: &'t RuleSet, table: &'t [u8]) -> Trials<'t> {
        let answers: [Hook; 2] = [|_, _| 0, |_, _| 1];
        Trials {
            set,
            table: Table::new(table).expect("the table was just made"),
            hooks: answers.map(|it| vec![it; set.hooks.len()]),
            scratch: Scratch::default(),
        }
    }

    /// Tries inputs that have the shape of `root`, which `rule` matches, and meet a condition.
    pub fn run(
        &mut self,
        matcher: &mut Matcher,
        rule: &Rule,
        root: Id,
        condition: Id,
    ) -> Option<Loop> {
        let processor = matcher.processors()[0];
        let (mut model, (function, rules)) = inputs(
            &mut matcher.graph,
            self.set,
            (rule, root),
            condition,
            |function| {
                self.looping(&function, processor)
                    .map(|rules| (function, rules))
            },
        )?;
        let description = &self.set.description;
        let all = (0..description.processors.len()).map(ProcessorId::new);
        let loops = |&it: &ProcessorId| {
            it == processor || self.looping(&function, it).as_ref() == Some(&rules)
        };
        Some(Loop {
            processors: all.filter(loops).collect(),
            input: (Example::new(&matcher.graph, description, &mut model).show(root, [])).0,
            rules,
        })
    }

    /// A loop through a Rust block does not count, since the block may be what ends it.
    fn looping(&mut self, function: &Function, processor: ProcessorId) -> Option<Vec<RuleId>> {
        let set = self.set;
        let has_rust = |rule: &Rule| {
            rule.terms
                .iter()
                .any(|it| matches!(it.1.kind, TermKind::Rust(_)))
        };
        let answers = &self.hooks[..1 + usize::from(!set.hooks.is_empty())];
        answers.iter().find_map(|hooks| {
            let selector = Selector::new(
                self.table.with_hooks(hooks),
                &set.description[processor].name,
            )
            .ok()?;
            let rules = selector.find_loop(function, &mut self.scratch)?;
            let mut involved = set.rules.iter().filter(|it| rules.contains(&it.source));
            (!involved.any(has_rust)).then_some(rules)
        })
    }
}
