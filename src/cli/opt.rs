//! `isomer opt`

use std::io::{IsTerminal, Write, stderr, stdout};
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use isomer_ir::{Error, Module};

use super::files::Files;
use super::interface::Interface;
use super::pipeline::Pipeline;
use super::progress::Progress;
use super::rule_options::RuleOptions;
use super::stats::Stats;
use super::{Failure, output};
use crate::{Library, Optimizer, Report};

const EXAMPLES: &str = "\
Passes run in the order given. With none, helper functions are inlined and the rules are applied.

Examples:
  isomer opt model.tflite -o faster.tflite
  isomer opt model.tflite --outputs logits --input-shape tokens=1x128 -o fixed.tflite
  isomer opt model.mlir --inline --symbol-dce
  isomer opt jax.mlir --lower-to tfl -o model.tflite
  isomer opt kernel.mlir --via mlir-opt
  isomer opt test.mlir -split-input-file -transform-interpreter | FileCheck test.mlir";

/// Optimize a module.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Opt {
    #[command(flatten)]
    pub(super) files: Files,
    /// Write counts, costs and times as JSON.
    #[arg(long, value_name = "FILE", help_heading = None)]
    stats: Option<PathBuf>,
    /// Run each public function before and after on random inputs, and write nothing if one cannot be run or differs beyond rounding.
    #[arg(long, help_heading = None)]
    validate: bool,
    #[command(flatten)]
    pub(super) rules: RuleOptions,
    #[command(flatten)]
    interface: Interface,
    #[command(flatten)]
    pipeline: Pipeline,
}

/// What the passes have done so far.
#[derive(Default)]
pub struct Log {
    pub reports: Vec<Report>,
    pub in_passes: Duration,
    pub notes: Vec<String>,
}

impl Opt {
    /// Does to one module all that the flags ask for. The bindings share this, through [`Driver`](super::Driver).
    pub fn change(
        &self,
        optimizer: &Optimizer,
        module: &mut Module,
        writes_tflite: bool,
        log: &mut Log,
    ) -> Result<(), Error> {
        let optimizer = Optimizer { writes_tflite: Some(writes_tflite), ..optimizer.clone() };
        let optimizer = self.interface.applied_to(optimizer);
        let original = self.validate.then(|| optimizer.baseline(module)).transpose()?;
        let start = Instant::now();
        log.reports.push(optimizer.run(module, self.pipeline.passes())?);
        log.in_passes += start.elapsed();
        original.map_or(Ok(()), |original| {
            super::validate::validate(&optimizer, &original, module, &mut log.notes)
        })
    }

    pub fn run(self, library: Library) -> Result<(), Failure> {
        let start = Instant::now();
        // The process is about to end, which frees loaded rules faster than dropping them.
        let optimizer = ManuallyDrop::new(self.rules.quick_optimizer(library)?);
        self.files.check_output(&optimizer.library)?;
        if let Some(path) = &self.stats {
            self.files.check_other_output("--stats", path, &optimizer.library)?;
        }
        let mut log = Log::default();
        let progress = Progress::start("reading".into());
        self.files.process(stdout().is_terminal(), &optimizer.library, |module, writes_tflite| {
            progress.step("optimizing");
            let outcome = self.change(&optimizer, module, writes_tflite, &mut log);
            progress.step("writing");
            if self.validate || self.files.writes_to_stdout() {
                progress.clear();
            }
            for note in log.notes.drain(..) {
                let _ = writeln!(stderr(), "{note}");
            }
            outcome
        })?;
        drop(progress);

        let stats = Stats::new(log.reports, &optimizer.library, start.elapsed(), log.in_passes);
        let summary = stderr().is_terminal().then(|| stats.summary());
        for line in stats.budget_note().into_iter().chain(summary) {
            // The output is written, and a closed standard error does not undo that.
            let _ = writeln!(stderr(), "{line}");
        }
        let Some(path) = &self.stats else { return Ok(()) };
        let json = serde_json::to_string_pretty(&stats).map_err(Failure::new)?;
        output::write(path, (json + "\n").as_bytes())
    }
}
