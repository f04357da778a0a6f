#![no_main]

dagsel_fuzz::text_target!(dagsel_fuzz::ll);
