//! The argument that chooses how rules compete.

use dagsel_runtime::select::Cover;
use dagsel_targets::Compiler;

#[derive(Clone, Copy, clap::Args)]
pub struct CoverOption {
    /// How to choose among the rules that match
    #[arg(long, value_enum, default_value_t)]
    cover: Kind,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Kind {
    /// At each node, the rule of the highest rank
    #[default]
    Greedy,
    /// The least sum of instruction costs
    Optimal,
}

impl CoverOption {
    pub fn apply(self, compiler: Compiler<'_>) -> Compiler<'_> {
        compiler.with_cover(match self.cover {
            Kind::Greedy => Cover::Greedy,
            Kind::Optimal => Cover::Optimal,
        })
    }
}
