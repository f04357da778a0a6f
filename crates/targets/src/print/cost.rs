//! What selected code costs.

use dagsel_runtime::select::Selector;
use dagsel_runtime::text::write_name;

use crate::Selected;

/// A line for each function.
pub fn costs(selector: &Selector, functions: &[Selected]) -> String {
    let line = |Selected { function, code, .. }: &Selected| {
        let name = write_name('@', &function.signature.name);
        format!("{} {name}\n", selector.cost(code))
    };
    functions.iter().map(line).collect()
}
