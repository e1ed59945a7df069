//! The compiler for isomer's rule language.
//!
//! [`compile`] turns source files into a checked [`Program`], in which each rule has a match plan. The engine
//! walks those plans at run time, or a build script turns them into Rust with [`build::compile_rules`].
//! This crate knows nothing of e-graphs or IR.

#![warn(missing_docs)]

pub mod analysis;
pub mod build;
pub mod catalog;
mod check;
mod codegen;
mod diagnostic;
pub mod evaluate;
pub mod format;
mod lint;
mod order;
mod pattern;
pub mod plan;
pub mod program;
mod revision;
mod source;
mod style;
mod syntax;
mod types;

pub use check::{Compiled, compile, compile_after};
pub use diagnostic::{Diagnostic, Errors, Fix, Severity};
pub use lint::lint;
pub use program::Program;
pub use revision::revised_rules;
pub use source::{SourceFile, Span, read_files, read_imports, rule_files};
pub use style::reformat;
pub use syntax::is_name;
pub use types::Type;
