//! Type inference. Each type variable has a set of candidate types that only shrinks, and a
//! union-find merges equal variables.
//!
//! Each set remembers the place that last shrank it, so that an error can show both sides of a
//! conflict.

use dagsel_diagnostics::{Diagnostic, Span};
use dagsel_runtime::ir::Type;

use super::failure::{Failure, Fallible, fail};
use super::limits;
use super::types::{Relation, TypeSet, Universe};

dagsel_runtime::dense_id! {
    /// The type of a term, while it is being inferred.
    TypeVariable
}

/// What happens to a left-side type that the constraints leave open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Bound {
    /// It takes a default, or else it is an error.
    Open,
    /// It takes a default, or else the rule has an instance at each type.
    Address,
    /// The rule has an instance at each type.
    Listed,
}

#[derive(Clone, Copy)]
struct Class {
    parent: TypeVariable,
    size: u32,
    types: TypeSet,
    bound: Bound,
    reason: Span,
}

#[derive(Clone, Copy)]
struct Related {
    relation: Relation,
    sides: [TypeVariable; 2],
    span: Span,
}

/// A default for a type variable, which applies if the constraints leave it open and allow it.
#[derive(Clone, Copy)]
enum Preference {
    Same(TypeVariable, TypeVariable),
    Type(TypeVariable, Type),
}

#[derive(Clone)]
pub(super) struct Solver<'u> {
    universe: &'u Universe,
    classes: Vec<Class>,
    pending: Vec<Related>,
    preferences: Vec<Preference>,
    last_resorts: Vec<Preference>,
}

impl<'u> Solver<'u> {
    pub fn new(universe: &'u Universe) -> Solver<'u> {
        Solver {
            universe,
            classes: Vec::new(),
            pending: Vec::new(),
            preferences: Vec::new(),
            last_resorts: Vec::new(),
        }
    }

    pub fn fresh(&mut self, types: TypeSet, reason: Span) -> TypeVariable {
        let parent = TypeVariable::new(self.classes.len());
        self.classes.push(Class {
            parent,
            size: 1,
            types,
            bound: Bound::Open,
            reason,
        });
        parent
    }

    fn root(&self, mut variable: TypeVariable) -> usize {
        while self.classes[variable.index()].parent != variable {
            variable = self.classes[variable.index()].parent;
        }
        variable.index()
    }

    fn class(&self, variable: TypeVariable) -> &Class {
        &self.classes[self.root(variable)]
    }

    pub fn restrict(&mut self, variable: TypeVariable, types: TypeSet, span: Span) -> Fallible<()> {
        let root = self.root(variable);
        let class = &mut self.classes[root];
        let kept = class.types & types;
        if kept.is_empty() {
            return Err(self.conflict(types, span, self.class(variable)));
        }
        if kept != class.types {
            (class.types, class.reason) = (kept, span);
        }
        Ok(())
    }

    pub fn bound(&mut self, variable: TypeVariable, bound: Bound) {
        let root = self.root(variable);
        self.classes[root].bound = self.classes[root].bound.max(bound);
    }

    /// Makes a type variable that no listed set bounds range over `listed`, or over `addresses` if
    /// it is an address.
    pub fn choose_among(
        &mut self,
        variable: TypeVariable,
        listed: TypeSet,
        addresses: TypeSet,
        span: Span,
    ) -> Fallible<()> {
        self.propagate()?;
        let Class { types, bound, .. } = *self.class(variable);
        match bound {
            Bound::Open => self.restrict(variable, listed, span)?,
            Bound::Address if types.len() > 1 => self.restrict(variable, addresses, span)?,
            _ => {}
        }
        self.bound(variable, Bound::Listed);
        Ok(())
    }

    /// Unifies two type variables. `span` is the term that requires it.
    pub fn unify(&mut self, a: TypeVariable, b: TypeVariable, span: Span) -> Fallible<()> {
        let (mut kept, mut merged) = (self.root(a), self.root(b));
        if kept == merged {
            return Ok(());
        }
        let (a, b) = (self.classes[kept], self.classes[merged]);
        let types = a.types & b.types;
        if types.is_empty() {
            return Err(self.mismatch("be the same as", [&b, &a], span));
        }
        if a.size < b.size {
            std::mem::swap(&mut kept, &mut merged);
        }
        let parent = TypeVariable::new(kept);
        self.classes[merged].parent = parent;
        self.classes[kept] = Class {
            parent,
            size: a.size + b.size,
            types,
            bound: a.bound.max(b.bound),
            reason: if types == a.types { a.reason } else { b.reason },
        };
        Ok(())
    }

    pub fn relate(&mut self, relation: Relation, sides: [TypeVariable; 2], span: Span) {
        self.pending.push(Related {
            relation,
            sides,
            span,
        });
    }

    /// Earlier preferences go first.
    pub fn prefer(&mut self, variable: TypeVariable, ty: Type) {
        self.preferences.push(Preference::Type(variable, ty));
    }

    /// This goes after all other preferences.
    pub fn prefer_last(&mut self, variable: TypeVariable, ty: Type) {
        self.last_resorts.push(Preference::Type(variable, ty));
    }

    /// This goes before all other preferences.
    pub fn prefer_same(&mut self, a: TypeVariable, b: TypeVariable) {
        self.preferences.insert(0, Preference::Same(a, b));
    }

    fn propagate(&mut self) -> Fallible<()> {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            // Passes alternate in direction, so a chain of constraints converges quickly whichever
            // way it points.
            let mut pending = std::mem::take(&mut self.pending);
            while let Some(related) = pending.pop() {
                let [a, b] = related.sides.map(|side| *self.class(side));
                let kept = self.universe.narrow(related.relation, a.types, b.types);
                if kept[0].is_empty() {
                    return Err(self.mismatch(related.relation.demand(), [&a, &b], related.span));
                }
                self.restrict(related.sides[0], kept[0], related.span)?;
                self.restrict(related.sides[1], kept[1], related.span)?;
                has_changed |= kept != [a.types, b.types];
                if kept.iter().all(|types| types.len() > 1) {
                    self.pending.push(related);
                }
            }
        }
        Ok(())
    }

    fn apply_preferences(&mut self) -> Fallible<()> {
        self.preferences.append(&mut self.last_resorts);
        for preference in std::mem::take(&mut self.preferences) {
            let (variable, wanted) = match preference {
                Preference::Same(a, b) => (a, self.class(b).types),
                Preference::Type(variable, ty) => (variable, self.universe.only(ty)),
            };
            let Class { types, reason, .. } = *self.class(variable);
            match preference {
                _ if (types & wanted).is_empty() => continue,
                Preference::Same(a, b) => self.unify(a, b, reason)?,
                Preference::Type(..) if types == wanted => continue,
                Preference::Type(..) => self.restrict(variable, wanted, reason)?,
            }
            self.propagate()?;
        }
        Ok(())
    }

    /// Propagates the constraints and applies the preferences.
    pub fn solve(mut self) -> Fallible<Solver<'u>> {
        self.propagate()?;
        self.apply_preferences()?;
        Ok(self)
    }

    /// Calls `each` with a solution for each way to choose the bounded types among `left`.
    pub fn solve_each(
        self,
        left: &[TypeVariable],
        span: Span,
        mut each: impl FnMut(&Solver<'u>) -> Fallible<()>,
    ) -> Fallible<()> {
        let (mut is_solved, mut first_failure, mut work) = (false, None, 0);
        let mut open = vec![self];
        while let Some(mut solver) = open.pop() {
            match solver.next_choice(left) {
                Err(failure) => first_failure = first_failure.or(Some(failure)),
                Ok(None) => {
                    is_solved = true;
                    each(&solver)?;
                }
                Ok(Some(root)) => {
                    let choices: Vec<_> = solver.classes[root].types.positions().collect();
                    work += choices.len() * solver.classes.len();
                    if work > limits::TERMS_OF_INSTANCES {
                        return fail(span, "this rule has too many choices of types");
                    }
                    open.extend(choices.into_iter().rev().map(|position| {
                        let mut chosen = solver.clone();
                        chosen.classes[root].types = TypeSet::single(position);
                        chosen
                    }));
                }
            }
        }
        first_failure.filter(|_| !is_solved).map_or(Ok(()), Err)
    }

    fn next_choice(&mut self, left: &[TypeVariable]) -> Fallible<Option<usize>> {
        let undecided = |solver: &Solver, bound| {
            (left.iter().map(|&variable| solver.root(variable))).find(|&root| {
                solver.classes[root].bound == bound && solver.classes[root].types.len() > 1
            })
        };
        self.propagate()?;
        if let Some(root) = undecided(self, Bound::Listed) {
            return Ok(Some(root));
        }
        self.apply_preferences()?;
        Ok(undecided(self, Bound::Address))
    }

    /// The one type that is left for the term at `span`.
    pub fn solution(&self, variable: TypeVariable, span: Span) -> Fallible<Type> {
        let types = self.class(variable).types;
        let mut members = self.universe.members(types);
        if let (Some(ty), None) = (members.next(), members.next()) {
            return Ok(ty);
        }
        let label = match types & self.universe.values {
            values if values == self.universe.values => "this could be anything".to_owned(),
            values => format!("this could be {}", self.universe.describe(values)),
        };
        let error = Diagnostic::error("cannot infer a type")
            .label(span, label)
            .help("write `i32:$x` or `(i32 term)`; on a left side, a `TypeSet` makes a rule for each of its types");
        Err(error.into())
    }

    fn conflict(&self, needed: TypeSet, span: Span, found: &Class) -> Failure {
        let [needed, is] = [needed, found.types].map(|types| self.universe.describe(types));
        Diagnostic::error(format!("expected {needed}, found {is}"))
            .label(span, format!("this must be {needed}"))
            .label(found.reason, format!("this makes it {is}"))
            .into()
    }

    fn mismatch(&self, demand: &str, sides: [&Class; 2], span: Span) -> Failure {
        let [a, b] = sides.map(|side| self.universe.describe(side.types));
        Diagnostic::error(format!("conflicting types: {a} must {demand} {b}"))
            .label(span, "")
            .label(sides[0].reason, format!("{a} comes from here"))
            .label(sides[1].reason, format!("{b} comes from here"))
            .into()
    }
}
