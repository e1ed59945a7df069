//! The run-time library of the rule language: values, constant tensors and the functions over them.
//!
//! Nothing here knows a dialect. What an op computes is an expression in its declaration, made of [`operators`]
//! and [`builtins`]. Each of these returns `None` where it has no answer, and none panics.

#![warn(missing_docs)]

pub mod allowance;
mod applying;
mod arithmetic;
pub mod builtins;
mod compound;
mod contract;
mod conversion;
mod deferred;
mod elementwise;
pub mod extent;
mod format;
mod layout;
mod lists;
mod movement;
pub mod operators;
mod range;
mod region;
mod repeated;
mod shapes;
mod single;
mod special;
mod spelled;
mod tensor;
mod value;

pub use format::{FloatFormat, Format, IntFormat, PROMISED_SIZES};
pub use lists::comprehend;
pub use range::Range;
pub use region::{Region, Runner};
pub use shapes::broadcast_extents;
pub use tensor::Tensor;
pub use value::{Operand, Real, Term, Value};

#[cfg(test)]
mod tests;
