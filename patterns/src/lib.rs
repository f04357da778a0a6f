//! The prelude and the shipped pattern files of dagsel.
