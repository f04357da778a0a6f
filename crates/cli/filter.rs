//! `--filter`, which picks written rules.

use dagsel_diagnostics::Diagnostic;

use crate::Result;

#[derive(clap::Args)]
pub struct Filter {
    /// Only the rules at this `FILE:LINE`, or whose name or file contains this; may be repeated
    #[arg(long = "filter", value_name = "TEXT")]
    texts: Vec<String>,
}

/// The parts of a rule that a filter can match.
pub struct Identity<'a> {
    pub name: &'a str,
    /// The file and line of the rule, and of the `defm` that instantiated it.
    pub places: Vec<(&'a str, u32)>,
}

impl Filter {
    /// The rules that match any of the filters, or all rules if there is no filter. A filter that
    /// matches no rule is an error.
    pub fn pick<'a, R>(
        &self,
        mut rules: Vec<R>,
        identify: impl Fn(&R) -> Identity<'a>,
    ) -> Result<Vec<R>> {
        let names = |text: &str, rule: &R| identify(rule).is_named_by(text);
        rules.retain(|rule| self.texts.is_empty() || self.texts.iter().any(|it| names(it, rule)));
        let is_idle = |text: &&String| !rules.iter().any(|rule| names(text, rule));
        match self.texts.iter().find(is_idle) {
            Some(text) => {
                let error = Diagnostic::error(format!("no rule has `{text}` in its name or place"));
                Err(error.tag("cause", "no-such-rule").into())
            }
            None => Ok(rules),
        }
    }
}

impl Identity<'_> {
    fn is_named_by(&self, text: &str) -> bool {
        let is_at = |&(file, line): &(&str, u32)| {
            let is_place =
                |(end, number): (&str, &str)| file.ends_with(end) && number.parse() == Ok(line);
            file.contains(text) || text.rsplit_once(':').is_some_and(is_place)
        };
        self.name.contains(text) || self.places.iter().any(is_at)
    }
}
