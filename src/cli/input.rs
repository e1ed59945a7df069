//! Reading a file or standard input, and the modules in it.

use std::io::{self, IsTerminal, Read};
use std::path::Path;

use bytes::Bytes;
use isomer_ir::{Error, Location, Module, Name};

use super::{Failure, foreign};
use crate::text::{self, ParseOptions};
use crate::{Library, tflite};

/// The line between the modules of a split file.
pub const SPLIT_MARKER: &str = "// -----";

/// What locations call standard input, here and in MLIR.
pub const STDIN: &str = "<stdin>";

/// How a module is stored.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[value(name = "mlir")]
    Text,
    #[value(name = "mlirbc")]
    Bytecode,
    #[value(name = "tflite")]
    Model,
}

pub fn is_bytecode(bytes: &[u8]) -> bool {
    bytes.starts_with(b"ML\xEFR")
}

/// The contents of a file, in a format that may be ours.
pub struct Input {
    name: Name,
    bytes: Bytes,
}

/// The bytes of one module.
pub struct Part {
    pub file: Name,
    pub bytes: Bytes,
    /// The number of lines before it in the file.
    pub line_offset: u32,
}

impl Input {
    /// Reads `path`, or standard input for `-`.
    pub fn read(path: &Path, takes_bytecode: bool) -> Result<Self, Failure> {
        let (name, bytes) = match path.to_string_lossy() {
            name if name == "-" => (STDIN.into(), read_stdin()),
            name => (name, std::fs::read(path)),
        };
        let unreadable = |error| {
            foreign_failure(&name, &[])
                .unwrap_or_else(|| Failure::new(format!("cannot read {name}: {error}")))
        };
        Self::new(&name, bytes.map_err(unreadable)?.into(), takes_bytecode)
    }

    /// Takes `bytes` as the contents of the file `name`.
    pub fn new(name: &str, bytes: Bytes, takes_bytecode: bool) -> Result<Self, Failure> {
        if !(tflite::is_model(&bytes) || takes_bytecode && is_bytecode(&bytes)) {
            if let Some(failure) = foreign_failure(name, &bytes) {
                return Err(failure);
            }
            if Path::new(name).extension().is_some_and(|it| it.eq_ignore_ascii_case("tflite")) {
                let problem = "it does not start as a .tflite model does";
                return Err(Failure::new(format!("{name} is damaged: {problem}")));
            }
        }
        let (name, mut bytes) = (Name::from(name), bytes);
        // Lines that end in a bare CR become lines to all that reads the text.
        if !(tflite::is_model(&bytes) || is_bytecode(&bytes) || bytes.contains(&b'\n')) {
            bytes = bytes.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect();
        }
        let mark = "\u{feff}".as_bytes();
        Ok(Self { name, bytes: bytes.slice(if bytes.starts_with(mark) { mark.len() } else { 0 }..) })
    }

    pub fn format(&self) -> Format {
        match &self.bytes {
            bytes if tflite::is_model(bytes) => Format::Model,
            bytes if is_bytecode(bytes) => Format::Bytecode,
            _ => Format::Text,
        }
    }

    pub fn whole(&self) -> Part {
        Part { file: self.name, bytes: self.bytes.clone(), line_offset: 0 }
    }

    /// The parts between marker lines.
    pub fn split(&self) -> Vec<Part> {
        let (mut parts, mut rest, mut length) = (vec![], self.whole(), 0);
        for (line, number) in self.bytes.split_inclusive(|&byte| byte == b'\n').zip(1..) {
            length += line.len();
            if line.trim_ascii() == SPLIT_MARKER.as_bytes() {
                let bytes = rest.bytes.split_to(length).slice(..length - line.len());
                parts.push(Part { bytes, ..rest });
                (rest.line_offset, length) = (number, 0);
            }
        }
        parts.push(rest);
        parts
    }

    /// The parts that are more than comments. A file may start with a comment on all its cases, or end with a marker.
    pub fn cases(&self) -> Vec<Part> {
        let is_comment = |line: &str| line.is_empty() || line.starts_with("//") && !line.contains("fires:");
        let has_code =
            |part: &Part| !String::from_utf8_lossy(&part.bytes).lines().map(str::trim).all(is_comment);
        self.split().into_iter().filter(has_code).collect()
    }

    /// `error`, shown in its line if that is in this file.
    pub fn failure(&self, error: &Error) -> Failure {
        let located = |error| Failure::located(error, self.name, &self.bytes);
        error.others.iter().map(located).fold(located(error), Failure::and)
    }
}

impl Part {
    /// Reads and verifies the module, whose text may use the formats of `library`.
    pub fn parse(&self, library: &Library) -> Result<Module, Error> {
        let module = self.parse_unverified(library)?;
        crate::ir::verify_with(&module, library.catalog())?;
        Ok(module)
    }

    pub fn parse_unverified(&self, library: &Library) -> Result<Module, Error> {
        if tflite::is_model(&self.bytes) {
            let in_file =
                |error: Error| Error { message: format!("{}: {}", self.file, error.message), ..error };
            return tflite::read(self.bytes.clone()).map_err(in_file);
        }
        let source = simdutf8::compat::from_utf8(&self.bytes)
            .map_err(|error| self.encoding_error(error.valid_up_to()))?;
        let options = ParseOptions { line_offset: self.line_offset, ..library.parse_options() };
        text::parse_with(source, &self.file, &options)
    }

    fn encoding_error(&self, offset: usize) -> Error {
        let lines = self.bytes[..offset].split(|&byte| byte == b'\n');
        let (column, line) = (lines.clone().next_back().map_or(0, <[u8]>::len) + 1, lines.count());
        let location = Location::File(self.file, self.line_offset + line as u32, column as u32);
        Error::new(&location, "this is neither UTF-8 text nor a .tflite model")
    }
}

fn foreign_failure(name: &str, contents: &[u8]) -> Option<Failure> {
    let (format, advice) = foreign::recognize(Path::new(name), contents)?;
    Some(Failure::with_help(format!("{name} is {format}"), advice))
}

fn read_stdin() -> io::Result<Vec<u8>> {
    if io::stdin().is_terminal() {
        anstream::eprintln!("Reading standard input; end it with Ctrl-D, or see --help.");
    }
    let mut bytes = vec![];
    io::stdin().read_to_end(&mut bytes).map(|_| bytes)
}
