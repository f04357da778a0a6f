//! A tree of values with names. It has the shape of JSON, but borrows its names and its text.

use std::borrow::Cow;

use serde_json::Value;

#[derive(Clone, Debug)]
pub enum Fact<'a> {
    Absent,
    Bool(bool),
    Number(i128),
    Text(Cow<'a, str>),
    List(Vec<Fact<'a>>),
    Record(Vec<(&'static str, Fact<'a>)>),
}

/// `record! { size: 4u32 }`. Each value is anything that converts to a [`Fact`].
macro_rules! record {
    ($($name:ident: $value:expr),* $(,)?) => {
        Fact::Record(vec![$((stringify!($name), Fact::from($value))),*])
    };
}
pub(super) use record;

impl<'a> Fact<'a> {
    pub fn get(&self, name: &str) -> Option<&Fact<'a>> {
        let Fact::Record(fields) = self else {
            return None;
        };
        fields.iter().find(|it| it.0 == name).map(|it| &it.1)
    }

    /// This record with the fields of another, which replace those of the same names.
    pub fn with(mut self, other: Fact<'a>) -> Fact<'a> {
        if let (Fact::Record(fields), Fact::Record(others)) = (&mut self, other) {
            for (name, fact) in others {
                match fields.iter_mut().find(|it| it.0 == name) {
                    Some(field) => field.1 = fact,
                    None => fields.push((name, fact)),
                }
            }
        }
        self
    }

    /// Whether it is neither zero nor empty.
    pub fn is_true(&self) -> bool {
        match self {
            Fact::Absent => false,
            Fact::Bool(holds) => *holds,
            Fact::Number(number) => *number != 0,
            Fact::Text(text) => !text.is_empty(),
            Fact::List(items) => !items.is_empty(),
            Fact::Record(_) => true,
        }
    }
}

macro_rules! conversions {
    ($($from:ty => $variant:ident),*) => {$(
        impl<'a> From<$from> for Fact<'a> {
            fn from(value: $from) -> Fact<'a> {
                Fact::$variant(value.into())
            }
        }
    )*};
}

conversions!(bool => Bool, u32 => Number, u64 => Number, i64 => Number, &'a str => Text, String => Text);

impl From<usize> for Fact<'_> {
    fn from(number: usize) -> Self {
        Fact::Number(number as i128)
    }
}

impl<'a, T: Into<Fact<'a>>> From<Option<T>> for Fact<'a> {
    fn from(value: Option<T>) -> Fact<'a> {
        value.map_or(Fact::Absent, T::into)
    }
}

impl<'a, T: Into<Fact<'a>>> FromIterator<T> for Fact<'a> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Fact<'a> {
        Fact::List(items.into_iter().map(T::into).collect())
    }
}

impl From<Fact<'_>> for Value {
    fn from(fact: Fact) -> Value {
        match fact {
            Fact::Absent => Value::Null,
            Fact::Bool(holds) => holds.into(),
            Fact::Number(number) => serde_json::Number::from_i128(number).into(),
            Fact::Text(text) => text.into(),
            Fact::List(items) => items.into_iter().collect(),
            Fact::Record(fields) => fields.into_iter().collect(),
        }
    }
}
