//! The JSON result of a launch.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::simulate::{Buffer, Element, Outcome};
use crate::value::{Lane, Value};

#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply<'a> {
    Finished {
        args: Vec<Option<Numbers<'a>>>,
        result: Option<Numbers<'a>>,
        /// The results and buffer elements that are poison. Their values are printed as 0.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        poison: Vec<String>,
    },
    Failed(Failed),
}

/// Why a launch has no outcome.
#[derive(Serialize)]
pub struct Failed {
    pub error: String,
    /// The tag `cause` of the diagnostic, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
}

impl From<String> for Failed {
    fn from(error: String) -> Failed {
        Failed { error, cause: None }
    }
}

impl<'a> Reply<'a> {
    pub fn finished(outcome: &'a Outcome) -> Reply<'a> {
        let args = Vec::from_iter(
            outcome
                .buffers
                .iter()
                .map(|it| it.as_ref().map(Numbers::Buffer)),
        );
        let result = match &outcome.results[..] {
            [] => None,
            [only] => Some(Numbers::Value(only)),
            fields => Some(Numbers::Fields(fields)),
        };
        let mut poison = Vec::new();
        for (index, numbers) in args.iter().enumerate() {
            numbers.inspect(|it| it.find_poison(&format!("args[{index}]"), &mut poison));
        }
        result.inspect(|it| it.find_poison("result", &mut poison));
        Reply::Finished {
            args,
            result,
            poison,
        }
    }
}

impl fmt::Display for Reply<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

/// The elements of a buffer. They are serialized one by one, since a JSON tree of a large buffer
/// would take many times its size.
#[derive(Clone, Copy)]
pub enum Numbers<'a> {
    Buffer(&'a Buffer),
    Value(&'a Value),
    Fields(&'a [Value]),
}

impl Numbers<'_> {
    fn find_poison(self, path: &str, places: &mut Vec<String>) {
        let among = |lanes: &mut dyn Iterator<Item = Lane>| {
            let poisoned = lanes.enumerate().filter(|(_, lane)| lane.is_none());
            Vec::from_iter(poisoned.map(|(index, _)| format!("{path}[{index}]")))
        };
        match self {
            Numbers::Buffer(buffer) if !buffer.bytes.contains(&None) => {}
            Numbers::Buffer(buffer) => places.extend(among(&mut buffer.elements())),
            Numbers::Value(value) if value.ty().is_vector() => {
                places.extend(among(&mut value.lanes()))
            }
            Numbers::Value(value) => places.extend(value.has_poison().then(|| path.to_owned())),
            Numbers::Fields(fields) => {
                for (index, field) in fields.iter().enumerate() {
                    Numbers::Value(field).find_poison(&format!("{path}[{index}]"), places);
                }
            }
        }
    }
}

impl Serialize for Numbers<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let number = |element: Element, lane: Lane| element.to_json(lane.unwrap_or(0));
        match *self {
            Numbers::Buffer(buffer) => {
                serializer.collect_seq(buffer.elements().map(|it| number(buffer.element, it)))
            }
            Numbers::Value(value) => {
                let element = Element {
                    ty: value.ty().element(),
                    signed: false,
                };
                match value.ty().is_vector() {
                    true => serializer.collect_seq(value.lanes().map(|it| number(element, it))),
                    false => number(element, value.bits()).serialize(serializer),
                }
            }
            Numbers::Fields(fields) => serializer.collect_seq(fields.iter().map(Numbers::Value)),
        }
    }
}
