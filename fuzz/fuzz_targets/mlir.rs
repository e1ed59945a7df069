//! Text that is accepted can be optimized, and the result is accepted too.
#![no_main]

use isomer::{Optimizer, ir, text};

libfuzzer_sys::fuzz_target!(|source: &str| {
    let Ok(mut module) = text::parse(source, "fuzz.mlir") else { return };
    if ir::verify(&module).is_ok() && Optimizer::default().optimize(&mut module).is_ok() {
        let printed = text::print(&module, &Default::default());
        let again = text::parse(&printed, "printed.mlir").and_then(|module| ir::verify(&module));
        assert_eq!(again, Ok(()), "{printed}");
    }
});
