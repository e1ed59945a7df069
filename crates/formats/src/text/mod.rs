//! MLIR's text, in and out.
//!
//! The generic form of any dialect is read and written without loss. What this crate does not look into,
//! such as another dialect's attributes, is kept as written.

mod custom;
mod format;
mod parse;
mod print;

use custom::Forms;
pub use format::{parameters, unknown_directive, unreadable};
use isomer_ir::{Attribute, Error, Module, Op, Type};
use isomer_lang::catalog::Catalog;
use parse::Parser;
pub use print::Printed;

/// Runs the clauses that give the result types which a format leaves out. A library of rules does this.
pub trait Inference: Sync {
    /// The result types of an op with the name and the attributes of `op`, and operands of these types.
    fn result_types(&self, op: &Op, operands: &[Type]) -> Option<Vec<Type>>;
}

impl std::fmt::Debug for dyn Inference + '_ {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Inference")
    }
}

/// How to read a module.
#[derive(Clone, Copy, Debug, Default)]
pub struct ParseOptions<'c> {
    /// The number of lines in the file before the source, when that is one part of a split file.
    pub line_offset: u32,
    /// Declarations whose formats to follow, beside the built-in ones.
    pub catalog: Option<&'c Catalog>,
    /// The library of those declarations, for the formats that leave out result types.
    pub inference: Option<&'c dyn Inference>,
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
    /// The library of those declarations, for the formats that leave out result types.
    pub inference: Option<&'c dyn Inference>,
}

/// Reads a module, with the formats of `known` and those in `options`. An op without a location gets its place in
/// `file_name`.
pub fn parse(
    source: &str,
    file_name: &str,
    options: &ParseOptions,
    known: &Catalog,
) -> Result<Module, Error> {
    let forms = Forms::new([options.catalog, Some(known)], options.inference);
    let mut parser = Parser::new(source, file_name, options.line_offset, forms);
    let declared = known.parametrics.iter().chain(options.catalog.iter().flat_map(|it| &it.parametrics));
    parser.parametrics = declared.map(|declared| (declared.name.as_str(), &**declared)).collect();
    parser.run(Parser::file)
}

/// Reads one type, such as `tensor<2x?xf32>`.
pub fn parse_type(source: &str) -> Result<Type, Error> {
    Parser::new(source, "<type>", 0, Forms::default()).run(Parser::ty)
}

/// Reads one attribute, such as `dense<1.0> : tensor<2xf32>`.
pub fn parse_attribute(source: &str) -> Result<Attribute, Error> {
    Parser::new(source, "<attribute>", 0, Forms::default()).run(Parser::attribute)
}

/// The same, where the types and attributes of `catalog` get their usual spelling. A type is an attribute too.
pub fn parse_literal(source: &str, catalog: &Catalog) -> Result<Attribute, Error> {
    let mut parser = Parser::new(source, "<attribute>", 0, Forms::default());
    parser.parametrics = catalog.parametrics.iter().map(|it| (it.name.as_str(), &**it)).collect();
    parser.run(Parser::attribute)
}

/// Writes a module, with the formats of `known` and those in `options`.
pub fn print(module: &Module, options: &PrintOptions, known: &Catalog) -> String {
    String::from_utf8(printed(module, options, known).into_bytes()).expect("the printer writes text")
}

/// The same, without room for the digits of its weights.
pub fn printed(module: &Module, options: &PrintOptions, known: &Catalog) -> Printed {
    print::Printer::new(module, options, Forms::new([options.catalog, Some(known)], options.inference)).file()
}
