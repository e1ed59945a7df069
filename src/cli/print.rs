//! `isomer print`

use super::Failure;
use super::files::Files;

const EXAMPLES: &str = "\
Examples:
  isomer print model.tflite -o model.mlir
  isomer print model.mlir -o model.tflite
  isomer print model.mlir --generic";

/// Read, verify and write a module without optimizing it.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Print {
    #[command(flatten)]
    files: Files,
}

impl Print {
    pub fn run(self) -> Result<(), Failure> {
        self.files.print()
    }
}
