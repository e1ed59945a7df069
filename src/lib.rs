//! A declarative rewrite-rule engine for MLIR, on an e-graph.
//!
//! Read a module with [`text::parse`] or [`tflite::read`], check it with [`ir::verify`], and hand it to an
//! [`Optimizer`]. A [`Library`] holds the rules, and [`cli::main`] is the whole command line for one.

#![warn(missing_docs)]

pub mod cli;
pub mod engine;
pub mod eval;
pub mod ir;
pub mod passes;
pub mod text;
pub mod tflite;
pub mod verify;

pub use engine::Library;
pub use isomer_lang::catalog::Precision;
pub use passes::{Optimizer, Pass, Report};

use std::sync::LazyLock;

use isomer_lang::catalog::Catalog;

/// The declarations and rules that the build compiled from `rules/`.
pub(crate) fn builtin_catalog() -> &'static Catalog {
    static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
        Catalog::from_bytes(include_bytes!(concat!(env!("OUT_DIR"), "/catalog.bin")))
            .expect("the build wrote it")
    });
    &CATALOG
}
