//! Reads LLVM IR text into dagsel functions.
