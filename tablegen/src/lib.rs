//! A TableGen front end: text in, records out.
