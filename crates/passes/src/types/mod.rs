//! Passes that change the types of values.
//!
//! Each gives an old value a new one of the same type, made by a joining node such as
//! `build_vector`, `build_pair` or `trunc`. Users look through that node, which then dies. It lives
//! on only where the whole value is wanted: by a declared operation, a `ret` or memory.

pub mod arguments;
pub mod halve;
pub mod lower;
pub mod phis;
pub mod promote;
pub mod results;
mod scalarize;
pub mod wide;
