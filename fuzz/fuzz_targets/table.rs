#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| _ = dagsel_fuzz::table(bytes));
