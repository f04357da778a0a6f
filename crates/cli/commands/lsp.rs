//! `dagsel lsp`.

use crate::Result;
use crate::patterns::Search;

pub fn run(search: Search) -> Result<()> {
    Ok(dagsel_lsp::serve(search.options()).map_err(|error| error.to_string())?)
}
