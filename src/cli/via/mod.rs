//! `--via`: reading and writing modules through the user's own tool, or directly if none is named.

mod disguise;
mod tool;

use std::io::Write;
use std::path::Path;

use isomer_formats::text::{Printed, printed};
use isomer_ir::{Error, Location, Module};
use tool::{BYTECODE, DEBUG_INFO, GENERIC, Subject, Tool};

use super::Failure;
use super::input::{Input, Part};
use crate::Library;
use crate::library::builtin_catalog;
use crate::text::{self, PrintOptions};
use crate::tflite;

#[derive(clap::Args, Default)]
pub struct Via {
    /// Read and write MLIR through a program like mlir-opt, for its custom forms, bytecode and verifiers. It may carry arguments.
    #[arg(long = "via", value_name = "TOOL", help_heading = None)]
    tool: Option<Tool>,
}

/// Why a module was not read, changed or written.
pub enum Fault {
    /// isomer found an error.
    Own(Error),
    /// The tool found errors, which its `messages` describe.
    Rejected { verdict: String, messages: String },
    /// The tool does not work, so there is no point in going on to other modules.
    Unusable(Failure),
}

/// The way of one module in and out.
pub struct Passage<'a> {
    tool: Option<&'a Tool>,
    part: &'a Part,
    library: &'a Library,
    /// What the tool has said in runs that succeeded.
    pub warnings: String,
}

impl Via {
    /// Reads `path`, which may hold bytecode if there is a tool.
    pub fn open(&self, path: &Path) -> Result<Input, Failure> {
        Input::read(path, self.takes_bytecode())
    }

    pub fn takes_bytecode(&self) -> bool {
        self.tool.is_some()
    }

    /// Text follows the formats of `library`.
    pub fn passage<'a>(&'a self, part: &'a Part, library: &'a Library) -> Passage<'a> {
        Passage { tool: self.tool.as_ref(), part, library, warnings: String::new() }
    }
}

impl Passage<'_> {
    /// Reads and verifies the module.
    pub fn read(&mut self) -> Result<Module, Fault> {
        let part = self.part;
        let Some(tool) = self.tool.filter(|_| !tflite::is_model(&part.bytes)) else {
            return Ok(part.parse(self.library)?);
        };
        // Empty lines in place of the earlier parts make the tool count lines as the file does.
        let bytes = [&b"\n".repeat(part.line_offset as usize)[..], &part.bytes].concat();
        let role = format!("the input, {}", part.file);
        let subject = Subject { role: &role, file: &part.file, bytes: &bytes };
        let bytes = self.run(tool, &subject, &[GENERIC, DEBUG_INFO])?.into();
        let generic = Part { file: format!("<output of {}>", tool.program).into(), bytes, line_offset: 0 };
        let module = generic.parse_unverified(self.library).map_err(|error| {
            Error::new(&Location::Unknown, format!("cannot read what {} wrote: {error}", tool.program))
        })?;
        crate::ir::verify_with(&module, self.library.catalog())?;
        Ok(module)
    }

    /// `module` as text, with the choices of `style` and the formats of this passage.
    pub fn text(&mut self, module: &Module, style: PrintOptions) -> Result<Printed, Fault> {
        let flags = [style.generic.then_some(GENERIC), style.debug_info.then_some(DEBUG_INFO)];
        let direct = PrintOptions {
            generic: style.generic,
            debug_info: style.debug_info,
            ..self.library.print_options()
        };
        match self.tool {
            Some(tool) => {
                self.send(tool, module, &Vec::from_iter(flags.into_iter().flatten())).map(Printed::from)
            }
            None => Ok(printed(module, &direct, builtin_catalog())),
        }
    }

    pub fn bytecode(&mut self, module: &Module) -> Result<Printed, Fault> {
        let help = "add `--via mlir-opt`, or name your own tool";
        let lack = || Fault::Unusable(Failure::with_help("isomer does not write MLIR bytecode itself", help));
        self.send(self.tool.ok_or_else(lack)?, module, &[BYTECODE]).map(Printed::from)
    }

    /// Has the tool, if any, verify a result that it is not going to write.
    pub fn verify(&mut self, module: &Module) -> Result<(), Fault> {
        self.tool.map_or(Ok(()), |tool| self.send(tool, module, &[]).map(drop))
    }

    /// Locations always go along, so that the tool's errors point into the input.
    fn send(&mut self, tool: &Tool, module: &Module, flags: &[&str]) -> Result<Vec<u8>, Fault> {
        let options = PrintOptions { generic: true, debug_info: true, ..self.library.print_options() };
        let (text, role) = (text::print(module, &options), format!("isomer's result for {}", self.part.file));
        self.run(tool, &Subject { role: &role, file: "<isomer's result>", bytes: text.as_bytes() }, flags)
    }

    fn run(&mut self, tool: &Tool, subject: &Subject, flags: &[&str]) -> Result<Vec<u8>, Fault> {
        let reply = tool.run(subject, flags)?;
        // The way back often repeats the warnings of the way in.
        if !self.warnings.contains(&reply.warnings) {
            let _ = writeln!(anstream::stderr(), "{}", reply.warnings);
            self.warnings += &(reply.warnings + "\n");
        }
        Ok(reply.module)
    }
}

impl Fault {
    /// How to tell the user, if the module came from `input`.
    pub fn failure(self, input: &Input) -> Failure {
        match self {
            Self::Own(error) => input.failure(&error),
            Self::Rejected { verdict, messages } => Failure::new(verdict).quoting(&messages),
            Self::Unusable(failure) => failure,
        }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Own(error)
    }
}
