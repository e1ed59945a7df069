//! A declarative rewrite-rule engine for MLIR, on an e-graph.

pub mod cli;
pub mod eval;
pub mod ir;
pub mod passes;
pub mod text;
pub mod tflite;
