//! The way of a module from an input file to an output file, which `opt` and `print` share.

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use isomer_formats::text::Printed;
use isomer_ir::{Error, Module};

use super::input::{Format, Input, SPLIT_MARKER};
use super::overlap::{self, UsedFile};
use super::via::{Fault, Passage, Via};
use super::{Failure, expectations, output};
use crate::text::PrintOptions;
use crate::{Library, tflite};

const MLIR_OPT: &str = "As in mlir-opt";

#[derive(clap::Args)]
pub struct Files {
    /// MLIR text, a .tflite model or, with --via, MLIR bytecode; - is standard input.
    #[arg(default_value = "-", value_name = "FILE")]
    input: PathBuf,
    /// Where to write; - is standard output. Its extension picks the format. A file is replaced whole or not at all.
    #[arg(short, long, default_value = "-", value_name = "FILE")]
    output: PathBuf,
    /// The format to write, whatever the name of the output.
    #[arg(long, value_name = "FORMAT")]
    emit: Option<Format>,
    /// Write every op in the generic form.
    #[arg(long, visible_alias = "mlir-print-op-generic")]
    generic: bool,
    #[command(flatten)]
    pub(super) via: Via,
    /// Write locations.
    #[arg(long, help_heading = MLIR_OPT)]
    mlir_print_debuginfo: bool,
    /// Treat each part between `// -----` lines as a module of its own.
    #[arg(long, help_heading = MLIR_OPT)]
    split_input_file: bool,
    /// Succeed if the errors are exactly those that `expected-error` comments announce.
    #[arg(long, help_heading = MLIR_OPT)]
    verify_diagnostics: bool,
    /// Use one thread. The output is the same.
    #[arg(long, help_heading = MLIR_OPT)]
    mlir_disable_threading: bool,
    /// No effect: unknown dialects are always allowed.
    #[arg(long, help_heading = MLIR_OPT)]
    allow_unregistered_dialect: bool,
}

/// A result that is ready to be written.
pub struct Converted {
    pub contents: Contents,
    /// They go along so that the caller chooses whether to spend time on dropping them.
    _modules: Vec<Module>,
}

pub enum Contents {
    Model(tflite::Plan),
    Bytes(Printed),
}

impl Contents {
    pub fn write(&self, file: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Model(plan) => plan.write(file),
            Self::Bytes(bytes) => bytes.write(file),
        }
    }
}

impl Files {
    /// Reads the input, passes each module in it through `change`, and writes the output unless one fails.
    ///
    /// Text follows the formats of `library`. `change` is told whether the output is a `.tflite` model.
    pub fn process(
        &self,
        stdout_takes_text: bool,
        library: &Library,
        change: impl FnMut(&mut Module, bool) -> Result<(), Error>,
    ) -> Result<(), Failure> {
        if self.mlir_disable_threading {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global();
            pool.map_err(|error| Failure::new(format!("cannot disable threading: {error}")))?;
        }
        let input = self.via.open(&self.input)?;
        // The process is about to end, which frees a large module faster than dropping it.
        let converted = ManuallyDrop::new(self.convert(&input, stdout_takes_text, library, change)?);
        output::stream(&self.output, Some(&self.input), |file| converted.contents.write(file))
    }

    /// Runs `work` on one thread if that is asked for, in a process whose other work may use more.
    pub fn on_its_threads<T: Send>(
        &self,
        work: impl FnOnce() -> Result<T, Failure> + Send,
    ) -> Result<T, Failure> {
        if !self.mlir_disable_threading {
            return work();
        }
        rayon::ThreadPoolBuilder::new().num_threads(1).build().map_err(Failure::new)?.install(work)
    }

    /// The part of [`process`](Self::process) between reading and writing.
    pub fn convert(
        &self,
        input: &Input,
        stdout_takes_text: bool,
        library: &Library,
        mut change: impl FnMut(&mut Module, bool) -> Result<(), Error>,
    ) -> Result<Converted, Failure> {
        let format = self.output_format(input, stdout_takes_text)?;
        let mut changed = |passage: &mut Passage| {
            let mut module = passage.read()?;
            change(&mut module, format == Format::Model)?;
            Ok::<_, Fault>(module)
        };
        if format == Format::Model {
            let whole = input.whole();
            let passage = &mut self.via.passage(&whole, library);
            let converted = changed(passage).and_then(|module| {
                passage.verify(&module)?;
                Ok(Converted { contents: Contents::Model(tflite::plan(&module)?), _modules: vec![module] })
            });
            return converted.map_err(|fault| fault.failure(input));
        }
        let style = PrintOptions {
            generic: self.generic,
            debug_info: self.mlir_print_debuginfo,
            ..PrintOptions::default()
        };
        let mut modules = vec![];
        let bytes = self.join_parts(input, library, |passage| {
            let module = modules.push_mut(changed(passage)?);
            if format == Format::Bytecode { passage.bytecode(module) } else { passage.text(module, style) }
        })?;
        Ok(Converted { contents: Contents::Bytes(bytes), _modules: modules })
    }

    /// Fails if the output would overwrite a rule file. It may be the input.
    pub fn check_output(&self, library: &Library) -> Result<(), Failure> {
        overlap::refuse("-o", &self.output, [], library)
    }

    /// Fails if `path`, which `flag` asks to write, would overwrite the input, the output or a rule file.
    pub fn check_other_output(&self, flag: &str, path: &Path, library: &Library) -> Result<(), Failure> {
        let used = [UsedFile::input(&self.input), UsedFile::output(&self.output)];
        overlap::refuse(flag, path, used.into_iter().flatten(), library)
    }

    pub fn writes_to_stdout(&self) -> bool {
        output::is_stdout(&self.output)
    }

    /// `--emit` or the extension of the output picks its format. Without a known one, it has that of the input.
    fn output_format(&self, input: &Input, stdout_takes_text: bool) -> Result<Format, Failure> {
        let format = match self.output.extension() {
            _ if let Some(format) = self.emit => format,
            Some(extension) if extension.eq_ignore_ascii_case("tflite") => Format::Model,
            Some(extension) if extension.eq_ignore_ascii_case("mlirbc") => Format::Bytecode,
            Some(extension) if extension.eq_ignore_ascii_case("mlir") => Format::Text,
            _ if stdout_takes_text && self.writes_to_stdout() => Format::Text,
            _ => input.format(),
        };
        if [input.format(), format] != [Format::Text; 2] && (self.split_input_file || self.verify_diagnostics)
        {
            return Err(Failure::new("--split-input-file and --verify-diagnostics are for MLIR text only"));
        }
        Ok(format)
    }

    /// What `convert` makes of each part of `input`, or all the errors that were not expected.
    fn join_parts(
        &self,
        input: &Input,
        library: &Library,
        mut convert: impl FnMut(&mut Passage) -> Result<Printed, Fault>,
    ) -> Result<Printed, Failure> {
        let (mut outputs, mut failures) = (vec![], vec![]);
        for part in if self.split_input_file { input.split() } else { vec![input.whole()] } {
            let mut passage = self.via.passage(&part, library);
            let (output, fault) = match convert(&mut passage) {
                Ok(output) => (output, None),
                Err(Fault::Unusable(failure)) => {
                    failures.push(failure);
                    break;
                }
                Err(fault) => (Printed::default(), Some(fault)),
            };
            outputs.push(output);
            if self.verify_diagnostics {
                failures.extend(expectations::mismatches(input, &part, &passage.warnings, fault));
            } else {
                failures.extend(fault.map(|fault| fault.failure(input)));
            }
        }
        let marker = || Printed::from(format!("{SPLIT_MARKER}\n").into_bytes());
        let joined = outputs.into_iter().reduce(|all, next| all.then(marker()).then(next));
        failures.into_iter().reduce(Failure::and).map_or(Ok(joined.unwrap_or_default()), Err)
    }
}
