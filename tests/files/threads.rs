//! The number of threads changes nothing that `dagsel select` writes.

use std::process::Output;

use crate::Folder;

const FUNCTIONS: usize = 48;

/// The first are the longest, so threads finish them out of order.
fn kernels(operation: &str) -> String {
    let kernel = |number: usize| {
        let length = 2 * (FUNCTIONS - number);
        let steps = (1..=length).map(|step| {
            let (name, last) = (["add", "mul", "xor"][(number + step) % 3], step - 1);
            format!("  %v{step} = {name} i32 %v{last}, %n\n")
        });
        let steps: String = steps.collect();
        format!(
            "kernel @k{number}(%out: i32 pointer global, %n: i32, %v0: i32) {{\n{steps}  \
             %last = {operation} i32 %v{length}, %n\n  store %last, %out [global]\n  ret\n}}\n"
        )
    };
    (0..FUNCTIONS).map(kernel).collect()
}

#[track_caller]
fn same_with_any_threads(folder: &Folder, arguments: &str) -> Output {
    let [one, several] = ["1", "5"].map(|threads| {
        let mut command = folder.command(arguments);
        command.env("RAYON_NUM_THREADS", threads).output().unwrap()
    });
    assert_eq!(one, several, "{arguments}");
    one
}

#[test]
fn code_is_the_same() {
    let folder = Folder::new();
    folder.write("in.dag", kernels("srl"));
    for options in [
        "--cpu cypress --emit mir --cover greedy",
        "--cpu cayman --emit json --cover optimal",
        "--cpu hsw --emit cost",
    ] {
        let output = same_with_any_threads(&folder, &format!("select in.dag {options}"));
        let text = String::from_utf8(output.stdout).unwrap();
        assert!(text.contains(&format!("k{}", FUNCTIONS - 1)), "{options}");
    }
}

#[test]
fn errors_are_the_same() {
    let folder = Folder::new();
    folder.write("toy.td", crate::TOY);
    folder.write("in.dag", kernels("udiv"));
    let output = same_with_any_threads(&folder, "select in.dag --cpu toy1 --patterns toy.td");
    let errors = String::from_utf8(output.stderr).unwrap();
    assert_eq!(errors.matches("error: ").count(), FUNCTIONS);
}
