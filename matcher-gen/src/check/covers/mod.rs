//! Checks that each processor can select what the `Covers` records promise.

mod builder;
mod detours;
mod exclusions;
mod explain;
mod gap;
mod legalize;
mod select;
mod survey;
mod wrapper;

use dagsel_runtime::description::RuleId;
use rustc_hash::FxHashSet;

use super::report::Report;
use super::symbolic::{Entry, Instance, Matcher};
pub use exclusions::accesses_left_out;
use gap::Gap;
use legalize::Legalizer;
use survey::{Case, Survey};

/// The loops of the `looping` rules are reported already.
pub fn check<'a>(
    matcher: &mut Matcher<'a>,
    promises: &'a [Entry<'a>],
    looping: &FxHashSet<RuleId>,
    report: &mut Report,
) {
    let set = report.set;
    let cases = promises.iter().flat_map(|it| Case::of(set, it));
    let mut gaps = Vec::from_iter(cases.flat_map(|it| find_gaps(matcher, &it, None)));
    // A loop, or a gap on the plain path, would be reported again for each rule that leads there.
    // Where the shared expansions go round in a cycle, those ways are also too many to follow.
    if gaps.is_empty() && looping.is_empty() && !promises.is_empty() {
        let mut survey = Survey::new(matcher.ranking, promises);
        while let Some(case) = survey.pending.pop_front() {
            gaps.extend(find_gaps(matcher, &case, Some(&mut survey)));
        }
    }
    gaps.retain(|gap| !gap.is_endless() || gap.path.iter().all(|it| !looping.contains(&it.source)));
    explain::by_cause(gaps, report);
}

fn find_gaps<'a>(
    matcher: &mut Matcher<'a>,
    case: &Case<'a>,
    mut survey: Option<&mut Survey<'a>>,
) -> Vec<Gap<'a>> {
    let (mut processors, mut gaps) = (case.processors.clone(), Vec::new());
    while !processors.is_empty() {
        matcher.release_nodes();
        let ((gap, reached), alike) = matcher.ask(&mut processors, |matcher| {
            let mut legalizer = Legalizer::new(matcher, survey.as_deref_mut());
            let (root, holds) = match case.stage {
                Some(stage) => (None, legalizer.survives(case.entry, stage)),
                None => {
                    let graph = &mut legalizer.matcher.graph;
                    let mut promise = Instance::with_swaps(graph, case.entry, &case.swaps);
                    promise.assume_alignment(graph);
                    let holds = legalizer.selects(promise.root());
                    (
                        Some(promise.root()),
                        legalizer.provided(promise.condition, holds),
                    )
                }
            };
            let further = |&(entry, stage, node): &_| {
                let trail = [&case.trail[..], &legalizer.path(node)].concat();
                (entry, stage, trail)
            };
            let reached: Vec<_> = legalizer.reached.iter().map(further).collect();
            (Gap::find(&mut legalizer, case, root, holds), reached)
        });
        for (entry, stage, trail) in reached {
            let further = Case {
                promise: case.promise,
                entry,
                swaps: Vec::new(),
                stage: Some(stage),
                trail,
                processors: alike.clone(),
            };
            (survey.as_deref_mut().expect("only a survey reaches rules")).reach(further, stage);
        }
        gaps.extend(gap.map(|gap| Gap {
            processors: alike,
            ..gap
        }));
    }
    gaps
}
