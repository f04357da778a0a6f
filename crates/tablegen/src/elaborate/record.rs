//! `class`, `def`, `multiclass` and `defm`, with their parameters, parents and bodies.

use super::state::{Let, Scope};
use super::value::Mode;
use super::{Children, Elaborator};
use crate::eval::{Entry, Expansion};
use crate::store::{
    Field, Op, Operands, Place, RecordData, RecordId, RecordKind, Symbol, TypeId, ValueId,
};
use crate::syntax::{Node, Nodes, Rule};
use crate::{Fallible, NameKind};

impl Elaborator<'_> {
    pub(super) fn class(&mut self, mut children: Nodes) -> Fallible<()> {
        let name_node = children.required();
        let name = self.identifier(&name_node)?;
        let side = self.side(&name_node);
        if self.type_aliases.declared(name, side).is_some() {
            return Err(self.already_defined(&name_node));
        }
        let declared = self.eval.store.classes.declared(name, side).copied();
        let class = match declared {
            None => self.template(RecordKind::Class, &name_node),
            Some(declared) => {
                // Only an empty class can have been a forward declaration.
                let data = &self.eval.store[declared];
                if !(data.fields.is_empty()
                    && data.parameters.is_empty()
                    && data.ancestors.is_empty())
                {
                    let first = self.eval.store.span(data.place);
                    return Err(Box::new(
                        self.already_defined(&name_node)
                            .label(first, "first defined here"),
                    ));
                }
                self.eval.store[declared].place = self.place(&name_node);
                declared
            }
        };
        self.eval.store.classes.insert(name, side, class);
        self.record = Some(class);
        self.parameters(class, children.required())?;
        self.record_body(class, children)?;
        if declared.is_some() {
            self.eval.complete_subclasses(class)?;
        }
        self.scopes.pop();
        Ok(())
    }

    pub(super) fn multiclass(&mut self, mut children: Nodes) -> Fallible<()> {
        let name_node = children.required();
        let name = self.identifier(&name_node)?;
        let side = self.side(&name_node);
        if self.multiclasses.declared(name, side).is_some() {
            return Err(self.already_defined(&name_node));
        }
        let multiclass = self.template(RecordKind::Multiclass, &name_node);
        self.multiclass = Some(multiclass);
        self.parameters(multiclass, children.required())?;
        let (own_name, mut inherited) = (self.name_variable(multiclass), Vec::new());
        let parents = children.required().into_inner();
        let has_parents = !parents.is_empty();
        for parent in parents {
            inherited = self.instantiate(parent, own_name, None, inherited)?;
        }
        self.bodies.push(inherited);
        match children.next() {
            Some(block) if !block.clone().into_inner().is_empty() => self.block(block)?,
            None if has_parents => {}
            _ => return Err(self.error(&name_node, "a multiclass needs at least one statement")),
        }
        let entries = self.bodies.pop().expect("pushed above");
        self.multiclasses.insert(name, side, (multiclass, entries));
        self.multiclass = None;
        self.scopes.pop();
        Ok(())
    }

    pub(super) fn def(&mut self, mut children: Nodes, keyword: Place) -> Fallible<()> {
        let (kind, (name, place)) = match self.record_name(&mut children)? {
            Some(named) => (RecordKind::Def, named),
            None => (
                RecordKind::AnonymousDef,
                (self.eval.anonymous_name(), self.header(keyword, &children)),
            ),
        };
        let record = self
            .eval
            .store
            .add_record(RecordData::new(kind, name, place));
        self.record = Some(record);
        self.record_body(record, children)?;
        self.add(Entry::Record(record))
    }

    pub(super) fn defm(&mut self, mut children: Nodes, keyword: Place) -> Fallible<()> {
        let (name, place) = match self.record_name(&mut children)? {
            Some(named) => named,
            None => {
                let name = self.eval.anonymous_name();
                (
                    self.prefixed(name, keyword)?,
                    self.header(keyword, &children),
                )
            }
        };
        let mut parents = children.required().into_inner();
        let mut entries = self.instantiate(parents.required(), name, Some(place), Vec::new())?;
        let mut is_past_multiclasses = false;
        for parent in parents {
            let parent_name = self.identifier(&parent.clone().into_inner().required())?;
            let (classes, side) = (&self.eval.store.classes, self.side(&parent));
            is_past_multiclasses |= match self.multiclasses.declared(parent_name, side) {
                Some(_) => classes.declared(parent_name, side).is_some(),
                None => classes.contains(parent_name),
            };
            if !is_past_multiclasses {
                entries = self.instantiate(parent, name, Some(place), entries)?;
                continue;
            }
            let (class, arguments, place) = self.parent(parent)?;
            for entry in &entries {
                entry.for_each_record(&mut |it| self.eval.inherit(it, class, &arguments, place))?;
            }
        }
        for entry in entries {
            entry.for_each_record(&mut |record| self.apply_lets(record))?;
            self.add(entry)?;
        }
        Ok(())
    }

    /// `def : Parent`, which stands in for the name of a record that has none.
    fn header(&mut self, keyword: Place, rest: &Nodes) -> Place {
        let first_parent = rest.clone().required().into_inner().next();
        let Some(parent) = first_parent else {
            return keyword;
        };
        let (start, end) = (
            self.eval.store.span(keyword),
            self.span(&parent.into_inner().required()),
        );
        if start.file != end.file {
            return keyword;
        }
        self.eval.store.place(start.to(end))
    }

    fn record_name(&mut self, children: &mut Nodes) -> Fallible<Option<(ValueId, Place)>> {
        let Some(node) = children.optional(Rule::name) else {
            return Ok(None);
        };
        let place = self.place(&node);
        let name = self.value_in(Mode::Name, node.clone(), Some(TypeId::STRING))?;
        match self.type_of(name) {
            TypeId::UNSET => Ok(None),
            TypeId::STRING => Ok(Some((self.prefixed(name, place)?, place))),
            _ => Err(self.mismatch(&node, "a name", name)),
        }
    }

    /// Inside a multiclass, prefixes a record's name with `NAME` unless it already uses `NAME`.
    fn prefixed(&mut self, name: ValueId, place: Place) -> Fallible<ValueId> {
        let Some(multiclass) = self.multiclass else {
            return Ok(name);
        };
        let prefix = self.name_variable(multiclass);
        if self.eval.store.uses_variable(name, prefix) {
            return Ok(name);
        }
        self.apply(Op::StrConcat, TypeId::STRING, place, &[prefix, name])
    }

    fn template(&mut self, kind: RecordKind, name: &Node) -> RecordId {
        let (place, name) = (self.place(name), self.eval.store.string(name.as_str()));
        let template = self
            .eval
            .store
            .add_record(RecordData::new(kind, name, place));
        self.eval.store[template].name_variable = Some(self.qualified(template, "NAME"));
        template
    }

    fn qualified(&mut self, template: RecordId, name: &str) -> Symbol {
        let store = &mut self.eval.store;
        let separator = if store[template].kind == RecordKind::Class {
            ":"
        } else {
            "::"
        };
        store.symbol(&[store.name_of(template), separator, name].concat())
    }

    fn name_variable(&mut self, template: RecordId) -> ValueId {
        self.variable(
            self.eval.store[template].name_variable.expect("a template"),
            TypeId::STRING,
        )
    }

    /// Declares the parameters in a new scope, which the caller closes.
    fn parameters(&mut self, template: RecordId, node: Node) -> Fallible<()> {
        let mut scope = Scope::default();
        let name = (self.name_variable(template), Default::default());
        scope.variables.insert(self.eval.store.symbol("NAME"), name);
        self.note_record(template, None);
        self.scopes.push(scope);
        for declaration in node.into_inner() {
            let (mut parameter, name, default) = self.declaration(declaration)?;
            parameter.name = self.qualified(template, name.as_str());

            if let Some(node) = default {
                let value = self.value(node.clone(), Some(parameter.ty))?;
                parameter.value = (self.eval.coerce_for_field(value, parameter.ty))
                    .ok_or_else(|| self.type_mismatch(&node, parameter.ty, value))?;
            }
            let variable = self.variable(parameter.name, parameter.ty);
            self.declare(&name, NameKind::Parameter, variable)?;
            self.eval.store[template].parameters.push(parameter);
        }
        Ok(())
    }

    /// An unset field, with the syntax of its name and of its value.
    fn declaration<'p>(&mut self, node: Node<'p>) -> Fallible<(Field, Node<'p>, Option<Node<'p>>)> {
        let mut children = node.into_inner();
        let is_marked = children.optional(Rule::field_word).is_some();
        let ty = self.ty(children.required())?;
        let name = children.required();
        if name.as_str() == "NAME" {
            return Err(self.error(&name, "`NAME` is reserved for the name of the record"));
        }
        let field = Field {
            name: self.identifier(&name)?,
            ty,
            value: self
                .eval
                .coerce_for_field(ValueId::UNSET, ty)
                .expect("`?` has every type"),
            place: self.place(&name),
            is_marked,
            side: self.side(&name),
        };
        Ok((field, name, children.next()))
    }

    fn record_body(&mut self, record: RecordId, mut children: Nodes) -> Fallible<()> {
        self.scopes.push(Scope {
            record: Some(record),
            ..Scope::default()
        });
        for parent in children.required().into_inner() {
            let (class, arguments, place) = self.parent(parent)?;
            self.eval.inherit(record, class, &arguments, place)?;
        }
        self.apply_lets(record)?;
        for item in children.required().into_inner() {
            match item.as_rule() {
                Rule::defvar => self.defvar(item.into_inner())?,
                Rule::declaration => self.field(record, item)?,
                Rule::assignment => {
                    let binding = self.binding(item, Some(record))?;
                    self.assign(record, &binding)?;
                }
                _ => {
                    let check = self.check(item.into_inner())?;
                    self.eval.store[record].checks.push(check);
                }
            }
        }
        self.scopes.pop();
        self.record = None;
        Ok(())
    }

    fn field(&mut self, record: RecordId, node: Node) -> Fallible<()> {
        let (field, name, value) = self.declaration(node)?;
        if self
            .scopes
            .last()
            .is_some_and(|it| it.variables.contains_key(&field.name))
        {
            return Err(self.already_defined(&name));
        }
        self.eval.add_field(record, field)?;
        self.note_field(record, field.name, &name);
        let Some(value) = value else { return Ok(()) };
        let binding = Let {
            end: None,
            name: field.name,
            name_span: self.span(&name),
            bits: Vec::new(),
            place: self.place(&value),
            value: self.value(value, Some(field.ty))?,
        };
        self.assign(record, &binding)
    }

    fn parent(&mut self, node: Node) -> Fallible<(RecordId, Operands, Place)> {
        let mut children = node.into_inner();
        let name = children.required();
        let class = self.class_named(&name)?;
        Ok((
            class,
            self.arguments(class, &name, children.next())?,
            self.place(&name),
        ))
    }

    /// Appends to `entries` those of the multiclass that `node` names, with `name` as their `NAME`.
    fn instantiate(
        &mut self,
        node: Node,
        name: ValueId,
        site: Option<Place>,
        entries: Vec<Entry>,
    ) -> Fallible<Vec<Entry>> {
        let mut children = node.into_inner();
        let name_node = children.required();
        let key = self.identifier(&name_node)?;
        let side = self.side(&name_node);
        let Some(&(multiclass, _)) = self.multiclasses.get(key, side) else {
            let store = &self.eval.store;
            return Err(if store.classes.contains(key) {
                self.error(
                    &name_node,
                    format!("`{}` is a class, not a multiclass", name_node.as_str()),
                )
            } else if self
                .multiclass
                .is_some_and(|it| store.name_of(it) == name_node.as_str())
            {
                self.error(&name_node, "a multiclass cannot instantiate itself")
            } else {
                store.unknown(
                    "multiclass",
                    key,
                    self.span(&name_node),
                    self.multiclasses.names(),
                )
            });
        };
        self.note_record(multiclass, Some(&name_node));
        let arguments = self.arguments(multiclass, &name_node, children.next())?;
        let mut substitution = self.eval.bind(multiclass, &arguments);
        substitution.extend(
            self.eval.store[multiclass]
                .name_variable
                .map(|it| (it, name)),
        );
        let is_final = self.multiclass.is_none() && self.loop_depth == 0;
        let mut expansion = Expansion {
            substitution,
            is_final,
            site,
            output: Some(entries),
        };
        let (_, body) = self.multiclasses.get(key, side).expect("found above");
        self.eval.expand(body, &mut expansion)?;
        Ok(expansion.output.unwrap_or_default())
    }
}
