//! What a back end sees.

use dagsel_diagnostics::Span;
use dagsel_tablegen::{Dag, DirectoryLoader};

use crate::Evaluation;

impl Evaluation {
    fn text(&self, span: Span) -> &str {
        &self.sources.text(span.file)[span.range()]
    }

    fn dag(&self, def: &str, field: &str) -> Dag<'_> {
        let def = self.records().def(def).unwrap();
        def.field(field).unwrap().as_dag().unwrap()
    }

    /// The source text of a dag, then that of each argument.
    fn written(&self, dag: Dag) -> Vec<&str> {
        let spans = std::iter::once(dag.span()).chain(dag.args().map(|arg| arg.span));
        spans.map(|span| self.text(span)).collect()
    }
}

#[test]
fn dags_keep_their_spans() {
    let evaluation = Evaluation::of(
        "def op; def other;
        class Wrap<dag d> { dag Inner = d; }
        class C<dag d, int n> {
          dag Passed = Wrap<d>.Inner;
          dag Filled = (op n:$n, d);
          dag Joined = !con(d, (op $c));
          dag Edited = !setdagarg(!setdagop(d, other), 0, 7);
          dag Mapped = !foreach(x, d, other);
          dag Chosen = !head(!if(n, [d], []<dag>));
        }
        multiclass M<dag d> { foreach i = [1] in def _a : C<d, i>; }
        defm X : M<(op 1:$a, /* why */ $b)>;",
    );
    let written = |field| evaluation.written(evaluation.dag("X_a", field));
    for field in ["Passed", "Edited", "Mapped", "Chosen"] {
        assert_eq!(written(field), ["(op 1:$a, /* why */ $b)", "1:$a", "$b"]);
    }
    assert_eq!(written("Filled"), ["(op n:$n, d)", "n:$n", "d"]);
    assert_eq!(written("Joined"), ["!con(d, (op $c))", "1:$a", "$b", "$c"]);
}

#[test]
fn equal_dags_have_their_own_spans() {
    let evaluation = Evaluation::of("def op; def A { dag X = (op 1); dag Y = (op  1); }");
    assert_eq!(
        evaluation.written(evaluation.dag("A", "X")),
        ["(op 1)", "1"]
    );
    assert_eq!(
        evaluation.written(evaluation.dag("A", "Y")),
        ["(op  1)", "1"]
    );
}

#[test]
fn instances_are_operators_and_arguments() {
    let evaluation = Evaluation::of(
        "class Op; def add : Op;
        class With<Op op> { Op Base = op; }
        class C<Op op> { dag D = (With<op>:$sum With<add>:$a); }
        def A : C<add>;",
    );
    let dag = evaluation.dag("A", "D");
    let operator = dag.operator().as_record().unwrap();
    assert!(operator.is_anonymous() && operator.is_a("With") && !operator.is_a("Op"));
    assert_eq!(
        operator.field("Base").unwrap().as_record().unwrap().name(),
        "add"
    );
    assert_eq!(dag.operator_name(), Some("sum"));
    assert_eq!(dag.args().next().unwrap().value.as_record(), Some(operator));
}

#[test]
fn defs_know_where_they_come_from() {
    let evaluation = Evaluation::of(
        "class C { int Kept = 1; int Set = 2; }
        multiclass Inner { def _def : C { let Set = 3; } }
        multiclass Outer { defm _inner : Inner; }
        defm Top : Outer;",
    );
    let def = evaluation.records().def("Top_inner_def").unwrap();
    assert_eq!(evaluation.text(def.span()), "_def");
    let sites: Vec<_> = def.instantiations().map(|it| evaluation.text(it)).collect();
    assert_eq!(sites, ["_inner", "Top"]);
    let written = |field| evaluation.text(def.field_span(field).unwrap());
    assert_eq!(["Kept", "Set"].map(written), ["1", "3"]);
}

#[test]
fn an_encoding_names_its_operands() {
    let evaluation = Evaluation::of("def A { bits<2> dst; bits<4> Inst = { 1, ?, dst }; }");
    let encoding = evaluation
        .records()
        .def("A")
        .unwrap()
        .field("Inst")
        .unwrap();
    let bits: Vec<_> = encoding.as_bits().unwrap().collect();
    assert_eq!(bits[0].as_field_bit(), Some(("dst", 0)));
    assert_eq!(bits[1].as_field_bit(), Some(("dst", 1)));
    assert!(bits[2].is_unset());
    assert_eq!((bits[3].as_int(), encoding.as_int()), (Some(1), None));
}

#[test]
fn macros_can_be_defined_from_outside() {
    let text = "#ifdef FAST\ndef Fast;\n#endif";
    let evaluation = Evaluation::with(text, &mut DirectoryLoader::default(), &["FAST".into()]);
    assert!(evaluation.records().def("Fast").is_some());
}

#[test]
fn json() {
    let evaluation = Evaluation::of(
        r#"class C; class Unused;
        def "op\"" : C;
        def {
          bits<2> Operand;
          bits<2> Encoding = { Operand{1}, 1 };
          int Unknown;
          field int Same = Unknown;
          field int Next = !add(Unknown, 1);
          dag D = (!cast<C>("op\""):$root ?:$a, ["s"]);
        }"#,
    );
    insta::assert_snapshot!(serde_json::to_string_pretty(evaluation.records()).unwrap());
}
