//! What generated matchers call. The interpreter calls the same, which keeps the two equal.
#![doc(hidden)]

/// Around a value that owns nothing, to spare it the call of `drop`.
pub use std::mem::ManuallyDrop as Plain;

use isomer_eval::allowance;
pub use isomer_eval::{Value, builtins, comprehend, operators};
pub use isomer_lang::program::{Conversion, Intrinsic};

pub use crate::library::{Library, Native};
pub use crate::saturate::matcher::{Item, Matcher, Node};

pub type Clause = fn(&Library, &[&Value]) -> Option<Value>;
pub type Match = fn(&Library, &Matcher, Node) -> Option<()>;

/// The generated half of a library.
pub struct Code {
    /// The clauses of ops, by function id.
    pub clauses: &'static [(usize, Clause)],
    /// One for each direction that the build adds to the catalog.
    pub matchers: &'static [Match],
    /// Each `extern fn` outside the prelude.
    pub natives: &'static [(&'static str, Native)],
    /// For each function of the catalog's program, the number of its file and where its name starts there.
    pub functions: &'static [(usize, usize)],
}

#[inline]
pub fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

#[inline]
pub(crate) fn is_true(answer: Option<Value>) -> bool {
    matches!(answer, Some(Value::Bool(true)))
}

pub fn list<const N: usize>(items: [Value; N]) -> Value {
    Value::List(items.into())
}

/// `any` of a comprehension, or with `wanted` false the opposite of `all`, without the list.
pub fn has_truth(
    list: &Value,
    wanted: bool,
    item: &mut dyn FnMut(&Value) -> Option<Option<bool>>,
) -> Option<bool> {
    let (mut count, mut found) = (0, false);
    allowance::limited(|| {
        for truth in allowance::visit(list)?.iter().map(item) {
            count += usize::from(truth?.is_some());
            found |= truth? == Some(wanted);
        }
        Some(())
    })?;
    allowance::spend(count).map(|()| found)
}

pub fn otherwise(
    first: impl FnOnce() -> Option<Value>,
    second: impl FnOnce() -> Option<Value>,
) -> Option<Value> {
    first().or_else(second)
}

pub fn is_equal(matched: &Value, wanted: &Value) -> bool {
    match (matched.tensor(), wanted.tensor()) {
        (Some(matched), Some(wanted)) => matched == wanted,
        _ => is_true(operators::eq(matched, wanted)),
    }
}

pub fn is_same_type(matched: &Value, wanted: &Value) -> bool {
    let (matched, wanted) = (matched.one_or_many(), wanted.one_or_many());
    let are_same = |(a, b)| is_true(builtins::same_type(a, b));
    matched.len() == wanted.len() && matched.iter().zip(wanted).all(are_same)
}

pub fn is_splat(matched: &Value, number: &Value) -> bool {
    matched.tensor().is_some_and(|tensor| tensor.is_splat_of(number))
}

pub fn is_near(matched: &Value, number: &Value) -> bool {
    is_true(builtins::is_near(matched, number))
}
