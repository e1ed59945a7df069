//! `isomer opt`

use super::Failure;
use super::files::Files;
use super::pipeline::Pipeline;

const EXAMPLES: &str = "\
Passes run in the order given. With none, helper functions are inlined and the rules are applied.

Examples:
  isomer opt model.tflite -o faster.tflite
  isomer opt model.mlir --inline --symbol-dce
  isomer opt test.mlir -split-input-file -transform-interpreter | FileCheck test.mlir";

/// Optimize a module.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Opt {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    pipeline: Pipeline,
}

impl Opt {
    pub fn run(self) -> Result<(), Failure> {
        self.files.process(|module| self.pipeline.passes().iter().try_for_each(|pass| pass.run(module)))
    }
}
