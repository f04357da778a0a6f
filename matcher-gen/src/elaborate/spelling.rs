//! Terms and records as they would be written, for messages and for the names of anonymous rules.

use dagsel_tablegen::{Dag, Record, Value};

use super::fields::Fields;

/// The most anonymous records that one text spells out. Each may contain another twice, so the text
/// could grow exponentially.
const SPELLED_RECORDS: usize = 256;

pub(super) fn dag_spelling(dag: Dag) -> String {
    Speller::default().dag(dag)
}

pub(super) fn record_spelling(record: Record) -> String {
    Speller::default().record(record)
}

#[derive(Default)]
struct Speller {
    spelled_records: usize,
}

impl Speller {
    fn named(&mut self, value: Value, name: Option<&str>) -> String {
        let text = match (value.as_record(), value.as_dag()) {
            (Some(record), _) => self.record(record),
            (_, Some(dag)) => self.dag(dag),
            _ => value.to_string(),
        };
        match name {
            Some(name) if value.is_unset() => format!("${name}"),
            Some(name) => format!("{text}:${name}"),
            None => text,
        }
    }

    fn dag(&mut self, dag: Dag) -> String {
        let head = self.named(dag.operator(), dag.operator_name());
        let operands: Vec<_> = dag.args().map(|it| self.named(it.value, it.name)).collect();
        if operands.is_empty() {
            format!("({head})")
        } else {
            format!("({head} {})", operands.join(", "))
        }
    }

    fn record(&mut self, record: Record) -> String {
        if !record.is_anonymous() {
            return record.name().to_owned();
        }
        self.spelled_records += 1;
        let class = record.superclasses().last().unwrap_or_default();
        let arguments = match (class, record.record("Operator"), record.field("Bytes")) {
            _ if self.spelled_records > SPELLED_RECORDS => "...".to_owned(),
            ("With", Ok(op), _) => {
                format!("{}, {}", self.record(op), self.list(record, "Qualifiers"))
            }
            (_, Ok(op), _) => self.record(op),
            _ if let Ok([term, ..]) = record.list("Fragments", Value::as_dag).as_deref() => {
                self.dag(*term)
            }
            ("Aligned", _, Some(bytes)) => bytes.to_string(),
            ("TypeSet", ..) => self.list(record, "Members"),
            _ => "...".to_owned(),
        };
        format!("{class}<{arguments}>")
    }

    fn list(&mut self, record: Record, field: &str) -> String {
        let members = record.records(field).unwrap_or_default().into_iter();
        let members: Vec<_> = members.map(|it| self.record(it)).collect();
        format!("[{}]", members.join(", "))
    }
}
