//! Records as the JSON of `llvm-tblgen --dump-json`, without `!locs`. Keys come in sorted order.

use std::collections::BTreeMap;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::Records;
use crate::store::{Head, RecordId, RecordKind, Store, ValueId, with_stack};

/// A part of the output, converted only as it is written.
enum Json<'r> {
    Record(&'r Store, RecordId),
    Value(&'r Store, ValueId),
    Printable(&'r Store, ValueId),
    Args(&'r Store, &'r [[ValueId; 2]]),
    Instances(&'r Store),
    Names(Vec<&'r str>),
    Text(&'r str),
    Flag(bool),
    Number(u32),
}

fn object<S: Serializer>(mut entries: Vec<(&str, Json)>, serializer: S) -> Result<S::Ok, S::Error> {
    entries.sort_by_key(|&(key, _)| key);
    // A def may be named like one of the `!` keys.
    entries.dedup_by_key(|&mut (key, _)| key);
    let mut map = serializer.serialize_map(Some(entries.len()))?;
    for (key, value) in &entries {
        map.serialize_entry(key, value)?;
    }
    map.end()
}

impl Serialize for Records {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let store = &self.store;
        let mut entries = vec![
            ("!instanceof", Json::Instances(store)),
            ("!tablegen_json_version", Json::Number(1)),
        ];
        let visible = self.defs().filter(|it| self.def(it.name()) == Some(*it));
        entries.extend(visible.map(|def| (def.name(), Json::Record(store, def.id()))));
        object(entries, serializer)
    }
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Json::Record(store, record) => object(record_entries(store, record), serializer),
            Json::Value(store, value) => with_stack(|| match store[value].head {
                Head::Unset => serializer.serialize_unit(),
                Head::Bit(bit) => serializer.serialize_u8(bit.into()),
                Head::Int(number) => serializer.serialize_i64(number),
                Head::String(text) | Head::Code(text) => serializer.serialize_str(store.text(text)),
                Head::Bits | Head::List => serializer.collect_seq(
                    store
                        .operands(value)
                        .iter()
                        .map(|&it| Json::Value(store, it)),
                ),
                _ => object(value_entries(store, value), serializer),
            }),
            Json::Printable(store, value) => serializer.collect_str(&store.show(value)),
            Json::Args(store, args) => {
                serializer.collect_seq(args.iter().map(|arg| arg.map(|it| Json::Value(store, it))))
            }
            Json::Instances(store) => serializer.collect_map(instances(store)),
            Json::Names(ref names) => serializer.collect_seq(names),
            Json::Text(text) => serializer.serialize_str(text),
            Json::Flag(flag) => serializer.serialize_bool(flag),
            Json::Number(number) => serializer.serialize_u32(number),
        }
    }
}

fn instances(store: &Store) -> BTreeMap<&str, Vec<&str>> {
    let mut instances: BTreeMap<_, _> = store
        .classes
        .names()
        .map(|it| (store.text(it), Vec::new()))
        .collect();
    let mut defs = store.defs.clone();
    defs.sort_by_key(|&def| store.name_of(def));
    for def in defs {
        for class in store.superclasses(def) {
            instances
                .entry(store.name_of(class))
                .or_default()
                .push(store.name_of(def));
        }
    }
    instances
}

fn record_entries(store: &Store, record: RecordId) -> Vec<(&str, Json<'_>)> {
    let fields = &store[record].fields;
    let marked = fields
        .iter()
        .filter(|it| it.is_marked)
        .map(|it| store.text(it.name));
    let superclasses = store.superclasses(record).map(|it| store.name_of(it));
    let mut entries = vec![
        (
            "!anonymous",
            Json::Flag(store[record].kind == RecordKind::AnonymousDef),
        ),
        ("!fields", Json::Names(marked.collect())),
        ("!name", Json::Text(store.name_of(record))),
        ("!superclasses", Json::Names(superclasses.collect())),
    ];
    entries.extend(
        fields
            .iter()
            .map(|it| (store.text(it.name), Json::Value(store, it.value))),
    );
    entries
}

fn value_entries(store: &Store, value: ValueId) -> Vec<(&str, Json<'_>)> {
    let mut entries = vec![("printable", Json::Printable(store, value))];
    let first = store.operands(value).first().map(|&it| store[it].head);
    let kind = match (store[value].head, first, store.as_dag(value)) {
        (Head::Def(record), ..) => {
            entries.push(("def", Json::Text(store.name_of(record))));
            "def"
        }
        (Head::Variable(name), ..) => {
            entries.push(("var", Json::Text(store.text(name))));
            "var"
        }
        (Head::BitOf(index), Some(Head::Variable(name)), _) => {
            entries.extend([
                ("var", Json::Text(store.text(name))),
                ("index", Json::Number(index)),
            ]);
            "varbit"
        }
        (.., Some((&[operator, name], args))) => {
            entries.extend([
                ("operator", Json::Value(store, operator)),
                ("args", Json::Args(store, args)),
            ]);
            entries.extend(store.as_str(name).map(|name| ("name", Json::Text(name))));
            "dag"
        }
        _ => "complex",
    };
    entries.push(("kind", Json::Text(kind)));
    entries
}
