//! The integration tests, in one binary so that they cost one link.

mod cli;
mod command;
mod function;
mod passes;
mod text;
