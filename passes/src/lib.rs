//! The target-independent passes and analyses of dagsel.
