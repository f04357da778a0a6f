//! Source files, spans and rendered errors for dagsel.
