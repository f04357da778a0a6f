//! Building a record: inheriting from classes, setting fields, and finishing it as a def.

use dagsel_diagnostics::Diagnostic;
use smallvec::SmallVec;

use super::fold::Folded;
use super::resolve::Bindings;
use super::{Context, Evaluator, Substitution, Term};
use crate::store::{Check, Field, Head, Place, RecordData, RecordId, RecordKind, TypeId, ValueId};
use crate::{Fallible, limits};

impl Evaluator {
    /// Pairs each parameter of a class or multiclass with its argument or its default.
    pub fn bind(&self, template: RecordId, arguments: &[ValueId]) -> Substitution {
        let store = &self.store;
        let parameters = store[template].parameters.iter();
        let mut bound: Substitution = parameters.map(|it| (it.name, it.value)).collect();
        for (position, &argument) in arguments.iter().enumerate() {
            match store[argument].head {
                Head::NamedArgument(index) => bound[index as usize].1 = store.operands(argument)[0],
                _ => bound[position].1 = argument,
            }
        }
        bound
    }

    pub fn set_field(
        &mut self,
        record: RecordId,
        index: usize,
        value: ValueId,
        place: Place,
    ) -> Fallible<()> {
        let field = self.store[record].fields[index];
        let value = self.coerce_for_field(value, field.ty).ok_or_else(|| {
            let store = &self.store;
            let (name, ty) = (store.text(field.name), store.show_type(field.ty));
            self.error(
                place,
                format!(
                    "field `{name}` of type `{ty}` cannot hold {}",
                    store.describe(value)
                ),
            )
        })?;
        self.store[record].fields[index] = Field {
            value,
            place,
            ..field
        };
        Ok(())
    }

    /// Adds a field. If there is one of that name, it keeps its type and takes the new value.
    pub fn add_field(&mut self, record: RecordId, mut field: Field) -> Fallible<()> {
        self.spend(self.store[record].fields.len() / 16, field.place)?;
        self.hide_built_in_field(record, &mut field);
        match self.store[record].position(field.name) {
            Some(index) => self.set_field(record, index, field.value, field.place)?,
            None => self.store[record].fields.push(field),
        }
        Ok(())
    }

    pub fn inherit(
        &mut self,
        record: RecordId,
        class: RecordId,
        arguments: &[ValueId],
        place: Place,
    ) -> Fallible<()> {
        let store = &mut self.store;
        if record == class || store[class].ancestors.contains(&record) {
            let name = store.name_of(record).to_owned();
            return Err(self.error(place, format!("class `{name}` inherits from itself")));
        }
        if store.derives_from(store[record].ty, class) {
            let name = store.name_of(class).to_owned();
            return Err(self.error(place, format!("`{name}` is already a superclass")));
        }
        let (fields, checks) = (store[class].fields.clone(), store[class].checks.clone());
        store.account_for(size_of_val(&fields[..]) + size_of_val(&checks[..]));
        store[record].checks.extend(checks);
        if store[record].fields.is_empty() {
            store[record].fields = fields;
        } else {
            let added = fields
                .into_iter()
                .try_for_each(|field| self.add_field(record, field));
            added
                .map_err(|error| Box::new(error.label(self.store.span(place), "inherited here")))?;
        }

        let name = match self.store[record].name_variable {
            Some(variable) => self.store.leaf(Head::Variable(variable), TypeId::STRING),
            None => self.store[record].name,
        };
        let name = self.store[class]
            .name_variable
            .map(|variable| (variable, name));
        let bindings = Bindings::new(self.bind(class, arguments).into_iter().chain(name));
        self.resolve_record(record, &bindings.env(Context::of(record)))
            .map_err(|error| self.within(error, record))?;

        let store = &mut self.store;
        let mut parents: SmallVec<[_; 4]> = store.classes_of(store[record].ty).into();
        parents.push(class);
        store[record].ty = store.record_type(&parents);
        if store[record].kind == RecordKind::Class {
            store[record].ancestors = store.superclasses(record).collect();
            store.account_for(size_of_val(&store[record].ancestors[..]));
        }
        let counts = parents.iter().map(|&it| self.store[it].ancestors.len() + 1);
        self.check_superclasses(counts.sum(), place)?;
        self.check_memory(place)
    }

    /// Gives the superclasses of a class to those that derived from its forward declaration.
    pub fn complete_subclasses(&mut self, class: RecordId) -> Fallible<()> {
        let (gained, place) = (self.store[class].ancestors.clone(), self.store[class].place);
        if gained.is_empty() {
            return Ok(());
        }
        for subclass in self.store.classes.values().copied().collect::<Vec<_>>() {
            let mut ancestors = Vec::new();
            for &ancestor in &self.store[subclass].ancestors {
                if ancestor == class {
                    ancestors.extend(&gained);
                }
                ancestors.push(ancestor);
            }
            self.check_superclasses(ancestors.len(), place)?;
            self.spend(1 + ancestors.len(), place)?;
            self.store[subclass].ancestors = ancestors;
        }
        Ok(())
    }

    fn check_superclasses(&self, count: usize, place: Place) -> Fallible<()> {
        if count > limits::SUPERCLASSES {
            let message = format!(
                "a record has more than {} superclasses",
                limits::SUPERCLASSES
            );
            return Err(self.error(place, message));
        }
        Ok(())
    }

    /// `Class<arguments>` becomes an anonymous def once its arguments hold no variable. Equal
    /// arguments give the same def.
    pub(super) fn fold_instance(&mut self, term: Term, class: RecordId) -> Folded {
        if term
            .operands
            .iter()
            .any(|&it| self.store[it].variables != 0)
        {
            return Ok(None);
        }
        let bare: SmallVec<[_; 8]> = term
            .operands
            .iter()
            .map(|&it| self.store.without_places(it))
            .collect();
        let key = self
            .store
            .value(term.head, term.ty, Place::default(), &bare);
        if let Some(&def) = self.instances.get(&key) {
            return Ok(Some(def));
        }
        self.class_depth += 1;
        if self.class_depth > limits::CLASS_RECURSION {
            let (name, limit) = (self.store.name_of(class), limits::CLASS_RECURSION);
            let error = self.error(
                term.place,
                format!("class `{name}` recurses more than {limit} deep"),
            );
            return Err(Box::new(error.help(
                "only `!if` and `!cond` leave the branches that they do not take unevaluated",
            )));
        }
        let name = self.anonymous_name();
        let record = self.store.add_record(RecordData {
            ty: term.ty,
            fields: self.store[class].fields.clone(),
            checks: self.store[class].checks.clone(),
            ..RecordData::new(RecordKind::AnonymousDef, name, term.place)
        });
        let bindings = Bindings::new(self.bind(class, term.operands));
        self.resolve_record(record, &bindings.env(Context::of(record)))
            .and_then(|()| self.resolve_fields(record))
            .and_then(|()| self.register(record))
            .map_err(|error| self.within(error, record))?;
        self.class_depth -= 1;
        let def = self.store.def(record);
        self.instances.insert(key, def);
        Ok(Some(def))
    }

    /// Makes a def of a record that has all its superclasses and `let`s.
    pub fn define(&mut self, record: RecordId) -> Fallible<()> {
        self.resolve_fields(record)
            .and_then(|()| self.check_resolved(record))
            .and_then(|()| self.register(record))
            .and_then(|()| self.join_defsets(record))
            .map_err(|error| self.within(error, record))
    }

    /// Resolves the references between a record's fields, for the last time.
    fn resolve_fields(&mut self, record: RecordId) -> Fallible<()> {
        // Every copy of an anonymous prototype has the same name; all but the first get another.
        let mut renaming = None;
        if let Head::AnonymousName(name) = self.store[self.store[record].name].head
            && self.store[record].kind == RecordKind::AnonymousDef
            && self.store.defs_by_name.contains(name)
        {
            renaming = Some((name, self.anonymous_name()));
        }
        let (store, data) = (&self.store, &self.store[record]);
        let checks = data
            .checks
            .iter()
            .flat_map(|it| it.condition.into_iter().chain([it.message]));
        let values = data.fields.iter().map(|field| field.value).chain(checks);
        let used = values.fold(0, |used, value| used | store[value].variables);
        let fields = (data.fields.iter())
            .filter(|field| field.name.mask() & used != 0 && field.value != ValueId::UNSET)
            .map(|field| (field.name, field.value));
        let bindings = Bindings::new(fields.chain(renaming));
        let mut env = bindings.env(Context {
            record: Some(record),
            is_final: true,
        });
        env.keeps_unset_bits = true;
        self.resolve_record(record, &env)
    }

    fn register(&mut self, record: RecordId) -> Fallible<()> {
        let (store, place) = (&self.store, self.store[record].place);
        let name = store.as_symbol(store[record].name).ok_or_else(|| {
            self.error(
                place,
                format!(
                    "this name does not resolve: {}",
                    self.cause(store[record].name, Some(record))
                ),
            )
        })?;
        let side = store.side(store.span(store[record].site()));
        if let Some(&first) = store.defs_by_name.declared(name, side) {
            let error = self.error(place, format!("`{}` is already defined", store.text(name)));
            let first = store[first].site();
            return Err(match first == place {
                true => error,
                false => Box::new(error.label(store.span(first), "first defined here")),
            });
        }
        self.store[record].is_finished = true;
        self.store[record].fields.shrink_to_fit();
        self.store.defs_by_name.insert(name, side, record);
        self.store.defs.push(record);
        for check in std::mem::take(&mut self.store[record].checks) {
            self.run_check(check, Some(record))?;
        }
        self.check_memory(place)
    }

    fn join_defsets(&mut self, record: RecordId) -> Fallible<()> {
        for index in 0..self.defsets.len() {
            let (def, set) = (self.store.def(record), &self.defsets[index]);
            if !self.store.is_subtype(self.store[def].ty, set.element) {
                let (def, ty) = (self.store.describe(def), self.store.show_type(set.element));
                let error = self.error(
                    self.store[record].place,
                    format!("a set of `{ty}` cannot hold {def}"),
                );
                return Err(Box::new(error.label(self.store.span(set.place), "the set")));
            }
            self.defsets[index].members.push(def);
        }
        Ok(())
    }

    /// Reports a `dump` or a failed `assert`. Evaluation goes on after either.
    pub(super) fn run_check(&mut self, check: Check, record: Option<RecordId>) -> Fallible<()> {
        let store = &self.store;
        let message = || store.show_bare(check.message);
        let report = match check.condition.map(|it| (it, store.as_number(it))) {
            None if store.as_str(check.message).is_none() => {
                let message = format!(
                    "`dump` needs a string or a def, not {}",
                    store.describe(check.message)
                );
                return Err(self.error(check.place, message));
            }
            None => Diagnostic::warning(message().to_string()),
            Some((_, Some(0))) => Diagnostic::error(format!("assertion failed: {}", message())),
            Some((_, Some(_))) => return Ok(()),
            Some((condition, None)) => {
                let message = format!(
                    "an assertion needs a known number, not {}",
                    store.describe(condition)
                );
                return Err(self.error(check.place, message));
            }
        };
        let mut report = Box::new(report.label(store.span(check.place), ""));
        if let Some(record) = record {
            report = self.within(report, record);
        }
        self.store
            .account_for(report.message().len() + 4 * size_of::<Diagnostic>());
        self.reports.push(*report);
        self.check_memory(check.place)
    }

    /// Adds to an error the def that was being built, and the `defm`s that led to it.
    pub(super) fn within(&self, mut error: Box<Diagnostic>, record: RecordId) -> Box<Diagnostic> {
        const MOST_LABELS: usize = 6;
        let (store, data) = (&self.store, &self.store[record]);
        let what = match store.as_str(data.name) {
            Some(name) if data.kind != RecordKind::AnonymousDef => format!("in `{name}`"),
            _ => "in this record".to_owned(),
        };
        let instantiations = data
            .instantiations
            .iter()
            .map(|&it| (it, "instantiated here"));
        for (place, text) in [(data.place, &*what)].into_iter().chain(instantiations) {
            let span = store.span(place);
            if error.labels().count() < MOST_LABELS && error.labels().all(|(it, _)| it != span) {
                *error = error.label(span, text);
            }
        }
        error
    }
}
