//! A model that is accepted can be optimized, and what is written of it is accepted too.
#![no_main]

use isomer::{Optimizer, ir, tflite};

libfuzzer_sys::fuzz_target!(|model: &[u8]| {
    let Ok(mut module) = tflite::read(model.to_vec().into()) else { return };
    if ir::verify(&module).is_ok()
        && Optimizer::default().optimize(&mut module).is_ok()
        && let Ok(plan) = tflite::plan(&module)
    {
        let mut written = Vec::new();
        plan.write(&mut written).unwrap();
        tflite::read(written.into()).unwrap();
    }
});
