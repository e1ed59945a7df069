//! MLIR's text, in and out.
//!
//! The generic form of any dialect is read and written without loss. What this crate does not look into,
//! such as another dialect's attributes, is kept as written.
//!
//! ```
//! use isomer::text::{PrintOptions, parse, print};
//!
//! let module = parse("%one = arith.constant 1 : i32", "example.mlir")?;
//! assert_eq!(print(&module, &PrintOptions::default()), "module {\n  %c1_i32 = arith.constant 1 : i32\n}\n");
//! # Ok::<(), isomer::ir::Error>(())
//! ```

mod custom;
mod float;
mod format;
mod parse;
mod print;

use isomer_lang::catalog::Catalog;

use crate::ir::{Attribute, Error, Module, Type};
use parse::Parser;

/// How to read a module.
#[derive(Clone, Copy, Debug, Default)]
pub struct ParseOptions<'c> {
    /// The number of lines in the file before the source, when that is one part of a split file.
    pub line_offset: u32,
    /// Declarations whose formats to follow, beside the built-in ones.
    pub catalog: Option<&'c Catalog>,
}

/// How to write a module.
#[derive(Clone, Copy, Debug, Default)]
pub struct PrintOptions<'c> {
    /// Write every op in the generic form.
    pub generic: bool,
    /// Write locations.
    pub debug_info: bool,
    /// Declarations whose formats to follow, beside the built-in ones.
    pub catalog: Option<&'c Catalog>,
}

/// Reads a module. An op without a location gets its place in `file_name`.
///
/// Every use has the type of its definition; [`verify`](crate::ir::verify) checks the rest.
pub fn parse(source: &str, file_name: &str) -> Result<Module, Error> {
    parse_with(source, file_name, &ParseOptions::default())
}

/// Reads a module like [`parse`], with options.
pub fn parse_with(source: &str, file_name: &str, options: &ParseOptions) -> Result<Module, Error> {
    Parser::new(source, file_name, options).run(Parser::file)
}

/// Reads one type, such as `tensor<2x?xf32>`.
pub fn parse_type(source: &str) -> Result<Type, Error> {
    Parser::new(source, "<type>", &ParseOptions::default()).run(Parser::ty)
}

/// Reads one attribute, such as `dense<1.0> : tensor<2xf32>`.
pub fn parse_attribute(source: &str) -> Result<Attribute, Error> {
    Parser::new(source, "<attribute>", &ParseOptions::default()).run(Parser::attribute)
}

/// Writes a module.
pub fn print(module: &Module, options: &PrintOptions) -> String {
    print::Printer::new(module, options).file()
}
