//! Writes the parts of one rule as TableGen.

use dagsel_matcher_gen::rules::RuleKind;
use dagsel_matcher_gen::{Record, Records};
use dagsel_runtime::description::{Description, Field};
use dagsel_runtime::ir::{Consistency, Op, OpClass, Type};
use dagsel_runtime::machine::Operand;
use dagsel_runtime::term::Qualifiers;
use rustc_hash::FxHashMap;

use crate::candidate::Candidate;
use crate::fragments::Fragments;
use crate::lists::distinct;
use crate::tree::{Head, Tree};

/// A term that is written twice gets a name if it has more nodes than this.
const MOST_REPEATED: u32 = 4;

/// The names that a pattern file has for things.
pub struct Vocabulary<'a> {
    pub description: &'a Description,
    pub records: &'a Records,
    pub fragments: Fragments,
}

#[derive(Clone)]
pub struct Spelled {
    /// `Pat<left,` or the like.
    pub start: String,
    pub right: String,
    pub guard: Option<String>,
    /// The `foreach` that the rule stands in, if any.
    pub repetition: Option<String>,
}

struct Speller<'a> {
    vocabulary: &'a Vocabulary<'a>,
    /// The variables, and the terms that have got a name.
    names: FxHashMap<Tree, String>,
    /// How the left side writes each variable that it has not written yet.
    unbound: FxHashMap<Tree, Option<&'a str>>,
    repeated: Vec<Tree>,
    named_terms: usize,
    repetition: Option<String>,
}

impl Vocabulary<'_> {
    /// `None` if the rule needs a record that has no name.
    pub fn spell(&self, rule: &Candidate) -> Option<Spelled> {
        let mut guards = rule.guards.clone();
        let leaves = rule.left.variables().into_iter().map(|variable| {
            let leaf = |it| self.fragments.for_guard(it, &variable);
            let whole = guards.iter().cloned().reduce(|a, b| a.binary(Op::AND, &b));
            // One leaf for all tests keeps the rank that a guard has.
            let leaf = whole.as_ref().and_then(leaf);
            guards.retain(|_| leaf.is_none());
            (variable, leaf)
        });
        let mut speller = Speller {
            vocabulary: self,
            unbound: leaves.collect(),
            names: self.variable_names(rule),
            repeated: Vec::new(),
            named_terms: 0,
            repetition: None,
        };
        let left = speller.side(&rule.left, false)?;
        let start = match rule.kind {
            RuleKind::Alternative(form) => format!(
                "Alternative<{}, {left},",
                self.named(&self.description[form].name)?
            ),
            kind => format!("{}<{left},", kind.name()),
        };
        let right = match &rule.right {
            only if matches!(
                only.head,
                Head::Value(_) | Head::Register(_) | Head::Literal(_)
            ) =>
            {
                Tree::new(Head::List("results"), only.ty, vec![only.clone()])
            }
            right => right.clone(),
        };
        let right = speller.side(&right, true)?;
        let guard = match guards.into_iter().reduce(|a, b| a.binary(Op::AND, &b)) {
            Some(guard) => Some(speller.side(&guard, true)?),
            None => None,
        };
        Some(Spelled {
            start,
            right,
            guard,
            repetition: speller.repetition,
        })
    }

    fn named<'n>(&self, name: &'n str) -> Option<&'n str> {
        let is_identifier = name
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || it == '_');
        (is_identifier && !self.records.def(name)?.is_anonymous()).then_some(name)
    }

    /// The name of the first record of a class whose `field` is `text`.
    pub fn record_with(&self, class: &str, field: &str, text: &str) -> Option<&str> {
        let has_text = |it: &Record| it.field(field).and_then(|it| it.as_str()) == Some(text);
        let mut records = self.records.derived_from(class).filter(has_text);
        records.find_map(|it| self.named(it.name()))
    }

    /// The operands of a single instruction or form lend their names.
    fn variable_names(&self, rule: &Candidate) -> FxHashMap<Tree, String> {
        let fields: &[Field] = match (rule.kind, rule.right.head) {
            (RuleKind::Alternative(form), _) => &self.description[form].outputs,
            (_, Head::Instruction(id)) if rule.right.instructions().count() == 1 => {
                &self.description[id].inputs
            }
            _ => &[],
        };
        let mut names = FxHashMap::<Tree, String>::default();
        for (field, operand) in fields.iter().zip(&rule.right.operands) {
            if operand.variable().is_some() && !field.name.is_empty() {
                names.entry(operand.clone()).or_insert(field.name.clone());
            }
        }
        let used = rule
            .guards
            .iter()
            .chain([&rule.right])
            .flat_map(Tree::variables);
        let used = Vec::from_iter(used);
        for variable in rule.left.variables() {
            let usual: &[&str] = match variable.head {
                Head::Leaf(Op::CONSTANT, _) => &["c", "d", "e"],
                Head::Leaf(Op::BB, _) => &["taken", "other"],
                Head::Leaf(..) => &["symbol"],
                _ => &["x", "y", "z"],
            };
            let numbered = (1..).map(|it| format!("{}{it}", usual[0]));
            let mut all = usual.iter().map(|it| it.to_string()).chain(numbered);
            let name = all.find(|it| {
                !names
                    .values()
                    .any(|known| known.trim_start_matches('_') == it)
            });
            let is_repeated = rule.left.nodes().filter(|it| **it == variable).count() > 1;
            let mark = if is_repeated || used.contains(&variable) {
                ""
            } else {
                "_"
            };
            names
                .entry(variable)
                .or_insert(format!("{mark}{}", name.unwrap_or_default()));
        }
        names
    }

    fn qualifiers(&self, qualifiers: Qualifiers) -> Option<String> {
        let mut words = Vec::from_iter(qualifiers.flags.names().map(str::to_owned));
        for space in qualifiers.spaces.iter() {
            words.push(
                self.record_with("AddressSpace", "Name", &space.to_string())?
                    .to_owned(),
            );
        }
        words.extend(qualifiers.align.map(|bytes| format!("Aligned<{bytes}>")));
        let names = qualifiers
            .consistency
            .names()
            .into_iter()
            .zip(Consistency::STRONGEST.names());
        let weaker = names
            .zip(["MemoryOrder", "MemoryScope"])
            .filter(|it| it.0.0 != it.0.1);
        words.extend(weaker.map(|((name, _), class)| format!("{class}<\"{name}\">")));
        let marks = [
            (qualifiers.accuracy.is_some(), "relaxed"),
            (qualifiers.not_atomic, "not_atomic"),
            (qualifiers.maybe_volatile, "maybe_volatile"),
            (qualifiers.one_use, "one_use"),
        ];
        words.extend(marks.iter().filter(|it| it.0).map(|it| it.1.to_owned()));
        Some(format!("[{}]", distinct(words).join(", ")))
    }
}

fn literal(bits: u64, ty: Type) -> String {
    match ty.signed(bits.into()) {
        0 if ty.is_float() => "\"0.0\"".to_owned(),
        _ if ty.is_float() => format!("\"{bits:#x}\""),
        _ if ty == Type::I1 => bits.to_string(),
        number @ -4096..255 => number.to_string(),
        _ => format!("{bits:#x}"),
    }
}

impl Speller<'_> {
    /// Names last for one side, so that a reader finds each before its uses.
    fn side(&mut self, tree: &Tree, is_typed: bool) -> Option<String> {
        self.names.retain(|it, _| it.variable().is_some());
        self.repeated.clear();
        self.find_repeated(tree, &mut Vec::new());
        let text = self.term(tree, is_typed)?;
        Some(if text.starts_with('(') {
            text
        } else {
            format!(
                "({} {})",
                tree.ty,
                text.trim_start_matches(&format!("{}:", tree.ty))
            )
        })
    }

    fn find_repeated(&mut self, tree: &Tree, seen: &mut Vec<Tree>) {
        if seen.contains(tree) {
            let is_computed = !tree.is_constant()
                && !tree.operands.is_empty()
                && !matches!(tree.head, Head::Form(_));
            let is_long = self
                .vocabulary
                .fragments
                .for_term(tree)
                .map_or(tree.size, |it| it.1.size + 1)
                > MOST_REPEATED;
            self.repeated
                .extend((is_computed || is_long).then(|| tree.clone()));
            return;
        }
        seen.push(tree.clone());
        match self.fragment(tree) {
            Some((_, argument)) => self.find_repeated(&argument, seen),
            None => tree
                .operands
                .iter()
                .for_each(|it| self.find_repeated(it, seen)),
        }
    }

    fn fragment(&self, tree: &Tree) -> Option<(String, Tree)> {
        let found = tree
            .op()
            .and_then(|_| self.vocabulary.fragments.for_term(tree));
        found.map(|(name, argument)| (name.to_owned(), argument))
    }

    /// `is_typed` says that the context gives the term its type.
    fn term(&mut self, tree: &Tree, is_typed: bool) -> Option<String> {
        let (vocabulary, ty) = (self.vocabulary, tree.ty);
        let description = vocabulary.description;
        let typed = |text: String| {
            if is_typed || ty == Type::VOID {
                text
            } else {
                format!("({ty} {text})")
            }
        };
        if let Some(name) = self.names.get(tree) {
            return Some(match (self.unbound.remove(tree), tree.head) {
                (None, _) => format!("${name}"),
                (Some(Some(leaf)), _) => typed(format!("{leaf}:${name}")),
                (_, Head::Leaf(Op::CONSTANT, _)) => typed(format!("imm:${name}")),
                (_, Head::Leaf(op, _)) => typed(format!("{}:${name}", op.name()?)),
                _ if is_typed => format!("${name}"),
                _ => format!("{ty}:${name}"),
            });
        }
        let (head, operands, tells_type) = match tree.head {
            Head::Value(_) | Head::Leaf(..) => return None,
            Head::Literal(bits) => return Some(typed(literal(bits, ty))),
            Head::Register(id) => {
                return vocabulary.named(&description[id].name).map(str::to_owned);
            }
            Head::List(name) => (name.to_owned(), self.fields(&[], tree)?, true),
            Head::Form(id) => (
                vocabulary.named(&description[id].name)?.to_owned(),
                self.fields(&description[id].outputs, tree)?,
                true,
            ),
            Head::Instruction(id) => (
                vocabulary.named(&description[id].name)?.to_owned(),
                self.fields(&description[id].inputs, tree)?,
                true,
            ),
            Head::Operation(..) if let Some((name, argument)) = self.fragment(tree) => (
                name,
                vec![self.term(&argument, is_typed && argument.ty == ty)?],
                true,
            ),
            Head::Operation(op, qualifiers) => {
                let keeps_type = matches!(op.class(), OpClass::Lanewise | OpClass::Overflow);
                let operands = self.operands(tree, op, is_typed && keeps_type)?;
                (
                    self.operation(op, qualifiers)?,
                    operands,
                    keeps_type || op.class() == OpClass::Compare,
                )
            }
        };
        let mut head = head;
        if self.repeated.contains(tree) {
            self.named_terms += 1;
            let name = format!("t{}", self.named_terms);
            head = format!("{head}:${name}");
            self.names.insert(tree.clone(), name);
        }
        let text = if operands.is_empty() {
            format!("({head})")
        } else {
            format!("({head} {})", operands.join(", "))
        };
        Some(if tells_type { text } else { typed(text) })
    }

    fn operation(&mut self, op: Op, qualifiers: Qualifiers) -> Option<String> {
        let vocabulary = self.vocabulary;
        let name =
            vocabulary.record_with("SDNode", "Opcode", vocabulary.description.op_name(op))?;
        let list = vocabulary.qualifiers(qualifiers)?;
        // A plain access has no ordering, so it needs qualifiers of its own.
        if qualifiers.consistency != Consistency::STRONGEST
            && matches!(op.class(), OpClass::Load | OpClass::Store)
        {
            let plain = Qualifiers {
                not_atomic: true,
                consistency: Consistency::STRONGEST,
                ..qualifiers
            };
            self.repetition = Some(format!(
                "foreach access = [{}, {list}] in",
                vocabulary.qualifiers(plain)?
            ));
            return Some(format!("With<{name}, access>"));
        }
        Some(match list.as_str() {
            "[]" => name.to_owned(),
            "[one_use]" if vocabulary.records.has_class("Sole") => format!("Sole<{name}>"),
            _ => format!("With<{name}, {list}>"),
        })
    }

    /// Of the operands that must have one type, only one states it.
    fn operands(&mut self, tree: &Tree, op: Op, is_typed: bool) -> Option<Vec<String>> {
        let alike = match op.class() {
            _ if op == Op::SELECT => 1..3,
            _ if op == Op::FLDEXP => 0..1,
            OpClass::Lanewise | OpClass::Overflow | OpClass::Compare => 0..tree.operands.len(),
            _ => 0..0,
        };
        let teller = alike.clone().min_by_key(|&it| {
            (
                tree.operands[it].bits().is_some(),
                tree.operands[it].is_constant(),
            )
        });
        let is_condition =
            |n| n == 0 && [Op::SELECT, Op::BRCOND].contains(&op) && tree.operands[0].op().is_some();
        let operands = tree.operands.iter().enumerate().map(|(n, operand)| {
            self.term(
                operand,
                is_condition(n) || alike.contains(&n) && (is_typed || teller != Some(n)),
            )
        });
        operands.collect()
    }

    fn fields(&mut self, fields: &[Field], tree: &Tree) -> Option<Vec<String>> {
        let mut texts = Vec::new();
        for (n, operand) in tree.operands.iter().enumerate() {
            match fields.get(n).and_then(|it| Some((it.default?, &it.name))) {
                Some((Operand::Immediate(bits), name)) if operand.bits() != Some(bits) => {
                    texts.push(format!("{}:${name}", self.term(operand, true)?));
                }
                Some(_) => {}
                None => texts.push(self.term(operand, true)?),
            }
        }
        Some(texts)
    }
}
