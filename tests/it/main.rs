//! The integration tests, in one binary so that they cost one link.

mod authoring;
mod cli;
mod command;
mod dialects;
mod driver;
mod engine;
mod fmt;
mod function;
mod import;
mod interface;
mod lowering;
mod lsp;
mod natives;
mod passes;
mod properties;
mod revision;
mod rules;
mod targets;
mod text;
mod tflite;
mod validate;
mod verify;
mod via;
mod windows;

#[path = "../generators/random_arith.rs"]
mod random_arith;
#[path = "../generators/random_effects.rs"]
mod random_effects;
#[path = "../generators/random_regions.rs"]
mod random_regions;
#[path = "../generators/random_tfl.rs"]
mod random_tfl;
#[path = "../generators/stress.rs"]
mod stress;
