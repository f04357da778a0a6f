//! The front end, through its public interface.

mod cases;
mod limits;
mod mutations;
mod records;
mod saved_files;

use dagsel_diagnostics::{Diagnostic, Sources};
use dagsel_tablegen::{DirectoryLoader, Loader, Records, evaluate};

/// Tests run in the crate's folder.
const CASES: &str = "tests/cases";

struct Evaluation {
    sources: Sources,
    result: Result<Records, Vec<Diagnostic>>,
}

impl Evaluation {
    fn of(text: &str) -> Evaluation {
        let includes = format!("{CASES}/include").into();
        Self::with(text, &mut DirectoryLoader::new(vec![includes]), &[])
    }

    fn with(text: &str, loader: &mut dyn Loader, defines: &[String]) -> Evaluation {
        let mut sources = Sources::default();
        let root = sources.add("test.td", text);
        let result = evaluate(&mut sources, root, loader, defines);
        Evaluation { sources, result }
    }

    #[track_caller]
    fn records(&self) -> &Records {
        match &self.result {
            Ok(records) => records,
            Err(errors) => panic!("{}", self.render(errors)),
        }
    }

    #[track_caller]
    fn errors(&self) -> &[Diagnostic] {
        match &self.result {
            Ok(records) => panic!(
                "{:.200} gives {records:?}",
                self.sources.text(Default::default())
            ),
            Err(errors) => errors,
        }
    }

    fn render(&self, reports: &[Diagnostic]) -> String {
        reports
            .iter()
            .map(|it| it.render(&self.sources) + "\n")
            .collect()
    }
}
