//! The operators of the rule language.
//!
//! Plain ints never overflow: they fail. With a tensor on either side an operator works on each element, and
//! integers wrap. Where a dynamic extent leaves the answer open, neither `==` nor `!=` holds.

use std::cmp::Ordering::{Equal, Less};

use isomer_ir::{DYNAMIC, Type};

use super::arithmetic::{self, Binary, compare};
use super::{Value, lists, shapes};

macro_rules! binary {
    ($($(#[$doc:meta])* $name:ident($a:ident, $b:ident) = $body:expr;)*) => {
        $($(#[$doc])* #[inline] pub fn $name($a: &Value, $b: &Value) -> Option<Value> { $body })*
    };
}

binary! {
    /// `a + b`
    add(a, b) = Binary::Add.apply(a, b);
    /// `a - b`
    sub(a, b) = Binary::Sub.apply(a, b);
    /// `a * b`
    mul(a, b) = Binary::Mul.apply(a, b);
    /// `a / b`. An integer quotient is rounded towards zero, and fails if it overflows or `b` is zero.
    div(a, b) = Binary::Div.apply(a, b);
    /// `a % b`, which has the sign of `a`.
    rem(a, b) = Binary::Rem.apply(a, b);
    /// `a & b`
    and(a, b) = Binary::And.apply(a, b);
    /// `a | b`
    or(a, b) = Binary::Or.apply(a, b);
    /// `a ^ b`
    xor(a, b) = Binary::Xor.apply(a, b);
    /// `a < b`
    lt(a, b) = compare(a, b, |order| order == Some(Less));
    /// `a <= b`
    le(a, b) = compare(a, b, |order| matches!(order, Some(Less | Equal)));
    /// `a > b`
    gt(a, b) = lt(b, a);
    /// `a >= b`
    ge(a, b) = le(b, a);
    /// `a == b`
    eq(a, b) = equality(a, b, true);
    /// `a != b`
    ne(a, b) = equality(a, b, false);
    /// `a ++ b`
    join(a, b) = lists::join([a, b]);
    /// `item in list`. It fails if a dynamic extent leaves that open.
    contains(list, item) = is_among(list.items()?, item).map(Value::Bool);
    /// `list[place]`. A negative place counts from the end.
    index(list, place) = item(list, place).cloned();
}

/// `list[place]`, without a copy.
#[inline]
pub fn item<'a>(list: &'a Value, place: &Value) -> Option<&'a Value> {
    let items = list.items()?;
    items.get(super::layout::axis(place.int()?, items.len())?)
}

/// `item in [items]`
pub fn is_among(items: &[Value], item: &Value) -> Option<bool> {
    super::allowance::spend(items.len())?;
    any_is(true, items.iter().map(|other| same(other, item)))
}

/// `shape(x)[axis]`
#[inline]
pub fn extent(x: &Value, axis: &Value) -> Option<Value> {
    shapes::along(x, axis.int()?).map(shapes::extent)
}

/// `shape(a) == shape(b)`
pub fn have_one_shape(a: &Value, b: &Value) -> Option<bool> {
    let (a, b) = (a.ty()?.shape()?, b.ty()?.shape()?);
    Some(a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| same_extent(a, b) == Some(true)))
}

/// `-x`
#[inline]
pub fn neg(x: &Value) -> Option<Value> {
    match x {
        Value::Int(number) => number.checked_neg().map(Value::Int),
        Value::Extent(_) => Some(Value::Extent(DYNAMIC)),
        Value::Float(real) => Some((-real.0).into()),
        _ => arithmetic::neg(x.tensor()?).map(Value::Tensor),
    }
}

/// `!x`, which flips every bit of an integer.
#[inline]
pub fn not(x: &Value) -> Option<Value> {
    match x {
        Value::Bool(truth) => Some(Value::Bool(!truth)),
        Value::Int(number) => Some(Value::Int(!number)),
        _ => arithmetic::not(x.tensor()?).map(Value::Tensor),
    }
}

/// `list[from..to]`. A bound may be `none`, and a negative one counts from the end. It fails out of range.
pub fn slice(list: &Value, from: &Value, to: &Value) -> Option<Value> {
    let items = list.items()?;
    let place = |bound: &Value, default| match *bound {
        Value::None => Some(default),
        Value::Int(place) => usize::try_from(if place < 0 { place + items.len() as i64 } else { place }).ok(),
        _ => None,
    };
    Some(Value::List(items.get(place(from, 0)?..place(to, items.len())?)?.into()))
}

#[inline]
fn equality(a: &Value, b: &Value, wanted: bool) -> Option<Value> {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => Some(Value::Bool((a == b) == wanted)),
        (Value::Op(a), Value::Op(b)) => Some(Value::Bool((a == b) == wanted)),
        _ => equality_of_any(a, b, wanted),
    }
}

fn equality_of_any(a: &Value, b: &Value, wanted: bool) -> Option<Value> {
    let is_number =
        |x: &Value| matches!(x, Value::Int(_) | Value::Float(_) | Value::Bool(_)) || x.tensor().is_some();
    if a.tensor().or(b.tensor()).is_some() && is_number(a) && is_number(b) {
        return compare(a, b, |order| (order == Some(Equal)) == wanted);
    }
    Some(Value::Bool(same(a, b) == Some(wanted)))
}

/// Whether two values are the same as wholes, if that is known.
pub(super) fn same(a: &Value, b: &Value) -> Option<bool> {
    use Value::{Extent, Float, Int, List, Operand};
    match (a, b) {
        (Int(a), Int(b)) => Some(a == b),
        (Value::Str(a), Value::Str(b)) => Some(a == b),
        (Value::Op(a), Value::Op(b)) => Some(a == b),
        (&Extent(a), &Extent(b)) => same_extent(a, b),
        (Extent(_), &Int(known)) | (&Int(known), Extent(_)) => (known < 0).then_some(false),
        (Int(_) | Float(_), Int(_) | Float(_)) => compare(a, b, |order| order == Some(Equal))?.bool(),
        (&Value::Type(a), &Value::Type(b)) => same_type(a, b),
        (List(a), List(b)) if a.len() == b.len() => {
            any_is(false, a.iter().zip(&**b).map(|(a, b)| same(a, b))).map(|differs| !differs)
        }
        (Value::Attribute(_), Int(_) | Float(_) | Value::Bool(_) | Value::Str(_)) => {
            a.unwrapped().map_or(Some(false), |a| same(&a, b))
        }
        (Int(_) | Float(_) | Value::Bool(_) | Value::Str(_), Value::Attribute(_)) => same(b, a),
        (Value::Attributes(a), Value::Attributes(b)) => {
            let [a, b] = [a, b].map(|all| all.iter().filter(|(name, _)| !name.is_empty()));
            Some(a.eq(b))
        }
        (Operand(a), Operand(b)) => Some(a.id == b.id),
        _ => Some(a.tensor().zip(b.tensor()).map_or_else(|| a == b, |(a, b)| a == b)),
    }
}

fn same_extent(a: i64, b: i64) -> Option<bool> {
    ((a >= 0 && b >= 0) || (a == b && a != DYNAMIC)).then_some(a == b)
}

fn same_type(a: Type, b: Type) -> Option<bool> {
    if a == b {
        return (!a.shape()?.contains(&DYNAMIC)).then_some(true);
    }
    if a.element() != b.element() || (shapes::is_static(a) && shapes::is_static(b)) {
        return Some(false);
    }
    let (a, b) = (a.shape()?, b.shape()?);
    // If the extents are the same, something else is not.
    (a.len() != b.len() || any_is(false, a.iter().zip(b).map(|(&a, &b)| same_extent(a, b))).is_some())
        .then_some(false)
}

/// Whether some answer is `wanted`, if that is known.
fn any_is(wanted: bool, answers: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut found = Some(false);
    for answer in answers {
        match answer {
            Some(answer) if answer == wanted => return Some(true),
            Some(_) => {}
            None => found = None,
        }
    }
    found
}
