//! Any text compiles, or gives errors that can be shown.
#![no_main]

use isomer_lang::SourceFile;

libfuzzer_sys::fuzz_target!(|source: &str| {
    if let Err(errors) = isomer_lang::compile(vec![vec![SourceFile::new("toy/fuzz.rules", source)]]) {
        assert!(errors.to_string().contains("fuzz.rules"));
    }
});
