//! A pattern file declares a name that a built-in file has. `tests/compatibility` has more that work.

use crate::Folder;

/// What `select` says of the toy target with this text after it, and whether it succeeds.
fn select_with(text: &str) -> (bool, String) {
    let folder = Folder::with_toy();
    folder.write("mine.td", format!("include \"toy.td\"\n{text}\n"));
    let mut command = folder.command("select f.dag --patterns mine.td --cpu toy1");
    let output = command.output().unwrap();
    (
        output.status.success(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn a_def_of_a_hiding_class_is_none_of_the_built_in_class() {
    for class in ["Pass", "Register", "Instruction", "Pat", "SDNode"] {
        let outcome = select_with(&format!(
            "class {class} {{ int Mine = 1; }}\ndef A : {class};"
        ));
        assert_eq!(outcome, (true, String::new()), "{class}");
    }
}

#[test]
fn a_field_of_the_first_release_cannot_be_hidden() {
    let (succeeds, errors) =
        select_with("def I : Instruction { Feature Requires = FeatureBitfield; }");
    assert!(
        !succeeds && errors.contains("field `Requires` of type `list<Feature>` cannot hold"),
        "{errors}"
    );
}

#[test]
fn a_hidden_field_gets_a_warning() {
    let folder = Folder::with_toy();
    folder.write(
        "mine.td",
        "include \"toy.td\"\ndef R : RegisterClass<[i32]> { int Bank = 1; }\n",
    );
    let output = folder.command("check mine.td").output().unwrap();
    insta::assert_snapshot!(String::from_utf8(output.stderr).unwrap());
}

#[test]
fn a_cast_that_fits_both_defs_is_refused() {
    let text = "multiclass Twice {\n  def \"\" : PatFrag<(ops $x), (add $x, $x)>;\n  \
        def : Combine<(shl i32:$x, 1), (!cast<PatFrag>(NAME) $x)>;\n}\ndefm not : Twice;";
    let (succeeds, errors) = select_with(text);
    assert!(!succeeds);
    insta::assert_snapshot!(errors);
}
