//! The shipped targets of dagsel: tables, calling conventions and printers.
