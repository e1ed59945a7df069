//! `isomer opt` on bytes in memory, which is all that the bindings call.

use std::ffi::OsString;
use std::io::{self, Write};
use std::time::Instant;

use bytes::Bytes;
use clap::parser::ValueSource;
use clap::{Args, FromArgMatches};

use super::Failure;
use super::files::Contents;
use super::input::Input;
use super::opt::{Log, Opt};
use super::stats::Stats;
use crate::{Library, Optimizer};

/// The arguments of `opt` that name its own files, with what a user calls them.
const FILE_ARGUMENTS: [(&str, &str); 3] =
    [("input", "an input file"), ("output", "-o"), ("stats", "--stats")];

/// Does what `isomer opt` does with the same flags, from bytes to bytes. Threads may share one.
///
/// ```
/// use isomer::{Library, cli::Driver};
///
/// let source = "func.func @f(%x: i32) -> i32 { %0 = arith.andi %x, %x : i32  return %0 : i32 }";
/// let driver = Driver::new(Library::builtin(), ["--precision", "exact"]).unwrap();
/// let output = driver.run("f.mlir", source.into()).unwrap();
/// assert!(String::from_utf8(output.into_bytes()).unwrap().contains("return %arg0"));
///
/// let failure = driver.run("f.mlir", "\n  ?".into()).err().unwrap();
/// assert_eq!(failure.diagnostics()[0].position, Some(("f.mlir".into(), 2, 3)));
/// ```
pub struct Driver {
    opt: Opt,
    optimizer: Optimizer,
}

/// What a [`Driver`] made of its input, in the format of `--emit`, or else in that of the input.
pub struct Output {
    contents: Contents,
    /// What the command would say on standard error: the findings of `--validate`, and a budget that ran out.
    pub notes: Vec<String>,
}

impl Driver {
    /// Takes the flags of `isomer opt`, and loads the files of `--rules` on top of `library`.
    pub fn new(
        library: Library,
        flags: impl IntoIterator<Item = impl Into<OsString> + Clone>,
    ) -> Result<Self, Failure> {
        let command = Opt::augment_args(clap::Command::new("isomer opt")).no_binary_name(true);
        let matches = command.try_get_matches_from(flags)?;
        let is_given = |id| matches.value_source(id) == Some(ValueSource::CommandLine);
        if let Some((_, name)) = FILE_ARGUMENTS.iter().find(|(id, _)| is_given(id)) {
            return Err(Failure::new(format!("only the command line takes {name}")));
        }
        let opt = Opt::from_arg_matches(&matches)?;
        Ok(Self { optimizer: opt.rules.optimizer(library)?, opt })
    }

    /// Optimizes MLIR text or a `.tflite` model. Locations and messages call it `name`.
    pub fn run(&self, name: &str, input: Bytes) -> Result<Output, Failure> {
        let Self { opt, optimizer } = self;
        let (start, mut log) = (Instant::now(), Log::default());
        let input = Input::new(name, input, opt.files.via.takes_bytecode())?;
        let converted = opt.files.on_its_threads(|| {
            opt.files.convert(&input, false, &optimizer.library, |module, writes_tflite| {
                opt.change(optimizer, module, writes_tflite, &mut log)
            })
        })?;
        let stats = Stats::new(log.reports, &optimizer.library, start.elapsed(), log.in_passes);
        log.notes.extend(stats.budget_note());
        Ok(Output { contents: converted.contents, notes: log.notes })
    }

    /// The ops and rules in use.
    pub fn library(&self) -> &Library {
        &self.optimizer.library
    }
}

impl Output {
    /// The number of bytes.
    pub fn size(&self) -> usize {
        match &self.contents {
            Contents::Model(plan) => plan.size(),
            Contents::Bytes(bytes) => bytes.size(),
        }
    }

    /// Writes the bytes. A model's weights go there straight from the input.
    pub fn write(&self, output: &mut dyn Write) -> io::Result<()> {
        self.contents.write(output)
    }

    /// The bytes.
    pub fn into_bytes(self) -> Vec<u8> {
        // C's strings need one byte more.
        let mut bytes = Vec::with_capacity(self.size() + 1);
        self.write(&mut bytes).expect("a vector takes any write");
        bytes
    }
}
