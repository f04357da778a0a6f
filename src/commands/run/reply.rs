//! The JSON that tells what came of a launch.

use std::fmt;

use dagsel_verify::simulate::{Buffer, Element, Outcome};
use dagsel_verify::value::{Lane, Value};
use serde::Serialize;
use serde_json::Value as Json;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply {
    Finished {
        args: Vec<Option<Json>>,
        result: Json,
        /// The places that hold poison, and show 0.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        poison: Vec<String>,
    },
    Failed {
        error: String,
    },
}

impl Reply {
    pub fn finished(outcome: &Outcome) -> Reply {
        let mut numbers = Numbers::default();
        let buffers = outcome.buffers.iter().enumerate();
        let args = buffers
            .map(|(index, buffer)| {
                Some(numbers.buffer(&format!("args[{index}]"), buffer.as_ref()?))
            })
            .collect();
        let result = match &outcome.results[..] {
            [] => Json::Null,
            [only] => numbers.value("result", only),
            fields => (fields.iter().enumerate())
                .map(|(index, field)| numbers.value(&format!("result[{index}]"), field))
                .collect(),
        };
        Reply::Finished {
            args,
            result,
            poison: numbers.poison,
        }
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

/// Writes numbers, and notes the path of each that is poison.
#[derive(Default)]
struct Numbers {
    poison: Vec<String>,
}

impl Numbers {
    fn buffer(&mut self, path: &str, buffer: &Buffer) -> Json {
        self.list(path, buffer.element, buffer.elements())
    }

    fn value(&mut self, path: &str, value: &Value) -> Json {
        let element = Element {
            ty: value.ty().element(),
            signed: false,
        };
        if value.ty().is_vector() {
            self.list(path, element, value.lanes())
        } else {
            self.number(|| path.to_owned(), element, value.bits())
        }
    }

    fn list(&mut self, path: &str, element: Element, lanes: impl Iterator<Item = Lane>) -> Json {
        let number = |(index, lane)| self.number(|| format!("{path}[{index}]"), element, lane);
        lanes.enumerate().map(number).collect()
    }

    fn number(&mut self, path: impl FnOnce() -> String, element: Element, lane: Lane) -> Json {
        if lane.is_none() {
            self.poison.push(path());
        }
        element.to_json(lane.unwrap_or(0))
    }
}
