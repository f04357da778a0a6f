//! The result of evaluation, as back ends see it. Every handle is `Copy` and borrows the [`Records`].

use std::fmt;
use std::hash::{Hash, Hasher};

use dagsel_diagnostics::{Diagnostic, Span};

use crate::store::{Field, Head, RecordId, RecordKind, Side, Store, ValueId};

/// Every def of a program. It serializes as the JSON of `llvm-tblgen --dump-json`, without `!locs`.
pub struct Records {
    pub(crate) store: Store,
    notes: Vec<Diagnostic>,
}

impl Records {
    pub(crate) fn new(store: Store, notes: Vec<Diagnostic>) -> Self {
        Records { store, notes }
    }

    /// Makes each name that both sides declare mean the built-in one, in place of the user's.
    #[doc(hidden)]
    #[must_use]
    pub fn with_built_in_names(mut self) -> Self {
        self.store.viewer = Side::BuiltIn;
        self
    }

    /// Every def, anonymous ones included, in the order in which they were finished.
    pub fn defs(&self) -> impl ExactSizeIterator<Item = Record<'_>> + DoubleEndedIterator + Clone {
        self.store.defs.iter().map(|&id| self.record(id))
    }

    /// The defs that have `class` among their superclasses, in the order of [`Self::defs`].
    pub fn derived_from<'r>(
        &'r self,
        class: &str,
    ) -> impl DoubleEndedIterator<Item = Record<'r>> + Clone + use<'r> {
        let (store, class) = (&self.store, find_class(&self.store, class));
        self.defs()
            .filter(move |def| class.is_some_and(|it| store.derives_from(store[def.id].ty, it)))
    }

    /// The def of this name.
    pub fn def(&self, name: &str) -> Option<Record<'_>> {
        let store = &self.store;
        let id = store
            .defs_by_name
            .get(store.find_symbol(name)?, store.viewer)?;
        Some(self.record(*id))
    }

    /// The def whose [`Record::id`] is `id`, which must come from these records.
    pub fn record(&self, id: RecordId) -> Record<'_> {
        Record {
            store: &self.store,
            id,
        }
    }

    /// The value `?`.
    pub fn unset(&self) -> Value<'_> {
        Value {
            store: &self.store,
            id: ValueId::UNSET,
        }
    }

    /// Whether the program declares this class.
    pub fn has_class(&self, class: &str) -> bool {
        find_class(&self.store, class).is_some()
    }

    /// The output of the program's `dump` statements, as warnings.
    pub fn notes(&self) -> &[Diagnostic] {
        &self.notes
    }

    /// The records as a JSON tree. Serializing `self` straight to a writer takes far less memory.
    pub fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(self).expect("every key is a string")
    }
}

impl fmt::Debug for Records {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.defs()).finish()
    }
}

fn find_class(store: &Store, name: &str) -> Option<RecordId> {
    store
        .classes
        .get(store.find_symbol(name)?, store.viewer)
        .copied()
}

/// A def. It displays as `llvm-tblgen` prints it.
#[derive(Clone, Copy)]
pub struct Record<'r> {
    store: &'r Store,
    id: RecordId,
}

impl<'r> Record<'r> {
    /// A key for this def that borrows nothing.
    pub fn id(self) -> RecordId {
        self.id
    }

    /// The name; `anonymous_` and a number if it was given none.
    pub fn name(self) -> &'r str {
        self.store.name_of(self.id)
    }

    /// Whether it comes from `def : ...` or from a `Class<...>` in a value.
    pub fn is_anonymous(self) -> bool {
        self.store[self.id].kind == RecordKind::AnonymousDef
    }

    /// Whether `class` is one of its superclasses, direct or not.
    pub fn is_a(self, class: &str) -> bool {
        find_class(self.store, class)
            .is_some_and(|it| self.store.derives_from(self.store[self.id].ty, it))
    }

    /// The names of its superclasses, each after its own. A hidden one is left out.
    pub fn superclasses(self) -> impl Iterator<Item = &'r str> {
        let is_visible = move |class: &RecordId| {
            find_class(self.store, self.store.name_of(*class)) == Some(*class)
        };
        (self.store.superclasses(self.id).filter(is_visible)).map(|class| self.store.name_of(class))
    }

    fn find(self, name: &str) -> Option<&'r Field> {
        let (store, name) = (self.store, self.store.find_symbol(name)?);
        let hidden = (store.hidden_fields.get(&name)).filter(|_| store.viewer == Side::BuiltIn);
        (hidden.and_then(|it| store[self.id].field(*it))).or_else(|| store[self.id].field(name))
    }

    /// The value of a field.
    pub fn field(self, name: &str) -> Option<Value<'r>> {
        self.find(name).map(|field| Value {
            store: self.store,
            id: field.value,
        })
    }

    /// Every field's name and value, in the order of their declarations.
    pub fn fields(self) -> impl ExactSizeIterator<Item = (&'r str, Value<'r>)> {
        let store = self.store;
        (store[self.id].fields.iter()).map(move |it| {
            (
                store.text(it.name),
                Value {
                    store,
                    id: it.value,
                },
            )
        })
    }

    /// Where the field's last value was written, or its declaration if it never had one.
    pub fn field_span(self, name: &str) -> Option<Span> {
        self.find(name).map(|field| self.store.span(field.place))
    }

    /// The name in the `def` statement; for an anonymous def, `def : Class` or `Class<...>`.
    pub fn span(self) -> Span {
        self.store.span(self.store[self.id].place)
    }

    /// The `defm` statements that led to this def, innermost first.
    pub fn instantiations(self) -> impl ExactSizeIterator<Item = Span> + DoubleEndedIterator {
        (self.store[self.id].instantiations.iter()).map(|&place| self.store.span(place))
    }
}

impl PartialEq for Record<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Record<'_> {}

impl Hash for Record<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl fmt::Debug for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Display for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "def {}", self.store.show_record(self.id))
    }
}

/// The value of a field, or a part of one. It displays as TableGen text.
#[derive(Clone, Copy)]
pub struct Value<'r> {
    store: &'r Store,
    id: ValueId,
}

impl<'r> Value<'r> {
    fn part(self, id: ValueId) -> Value<'r> {
        Value { id, ..self }
    }

    /// Whether it is `?`.
    pub fn is_unset(self) -> bool {
        self.id == ValueId::UNSET
    }

    /// An `int`, a `bit`, or the low 64 of `bits` that are all known.
    pub fn as_int(self) -> Option<i64> {
        self.store.as_number(self.id)
    }

    /// A `string` or `code`.
    pub fn as_str(self) -> Option<&'r str> {
        self.store.as_str(self.id)
    }

    /// A def.
    pub fn as_record(self) -> Option<Record<'r>> {
        self.store.as_def(self.id).map(|id| Record {
            store: self.store,
            id,
        })
    }

    /// The elements of a list.
    pub fn as_list(
        self,
    ) -> Option<impl ExactSizeIterator<Item = Value<'r>> + DoubleEndedIterator + Clone> {
        Some(
            self.store
                .as_list(self.id)?
                .iter()
                .map(move |&it| self.part(it)),
        )
    }

    /// The bits of a `bits` value, least significant first. Each is a number, `?`, or a
    /// [reference](Self::as_field_bit).
    pub fn as_bits(
        self,
    ) -> Option<impl ExactSizeIterator<Item = Value<'r>> + DoubleEndedIterator + Clone> {
        let bits = self
            .store
            .operands(self.id)
            .iter()
            .map(move |&it| self.part(it));
        (self.store[self.id].head == Head::Bits).then_some(bits)
    }

    /// A bit that refers to an unset bit of a field, as `let Inst{3...0} = dst` leaves one: the
    /// field's name and the bit's index in it.
    pub fn as_field_bit(self) -> Option<(&'r str, u32)> {
        let Head::BitOf(index) = self.store[self.id].head else {
            return None;
        };
        match self.store[self.store.operands(self.id)[0]].head {
            Head::Variable(name) => Some((self.store.text(name), index)),
            _ => None,
        }
    }

    /// A dag.
    pub fn as_dag(self) -> Option<Dag<'r>> {
        (self.store[self.id].head == Head::Dag).then_some(Dag(self))
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.store.show(self.id))
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// `(operator:$name argument:$name, ...)`, nested at most [`limits::NESTING`](crate::limits::NESTING) deep.
#[derive(Clone, Copy, Debug)]
pub struct Dag<'r>(Value<'r>);

/// One argument of a [`Dag`].
#[derive(Clone, Copy, Debug)]
pub struct DagArg<'r> {
    /// The value; `?` for a bare `$name`.
    pub value: Value<'r>,
    /// The name, without its `$`.
    pub name: Option<&'r str>,
    /// Where the argument was written, with its name.
    pub span: Span,
}

impl<'r> Dag<'r> {
    /// The operator, which is usually a record.
    pub fn operator(self) -> Value<'r> {
        self.0.part(self.0.store.operands(self.0.id)[0])
    }

    /// The name in `(operator:$name ...)`, without its `$`.
    pub fn operator_name(self) -> Option<&'r str> {
        self.0.store.as_str(self.0.store.operands(self.0.id)[1])
    }

    /// The arguments.
    pub fn args(self) -> impl ExactSizeIterator<Item = DagArg<'r>> + DoubleEndedIterator + Clone {
        let Value { store, id } = self.0;
        let args = store.operands(id)[2..].as_chunks().0;
        args.iter()
            .enumerate()
            .map(move |(index, &[value, name])| DagArg {
                value: self.0.part(value),
                name: store.as_str(name),
                span: store.span(store[id].place.of_dag_arg(index)),
            })
    }

    /// Where the dag was written, or the `!con` or `!dag` that made it.
    pub fn span(self) -> Span {
        self.0.store.span(self.0.store[self.0.id].place)
    }
}

impl fmt::Display for Dag<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
