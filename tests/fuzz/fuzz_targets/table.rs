#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    dagsel_fuzz::table(bytes);
});
