//! The selection DAG, the table format and the interpreter of dagsel.
