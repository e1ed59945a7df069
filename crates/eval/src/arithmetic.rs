//! Arithmetic on plain numbers and on the elements of tensors.
//!
//! Floats are computed in `f64` and then rounded. For `+ - * /` and square roots that equals rounding once.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::cmp::{max_by, max_by_key, min_by, min_by_key};

use isomer_ir::DYNAMIC;

use super::deferred::Recipe;
use super::elementwise::{BOOL, adopt, map, pair, plain, result_type};
use super::repeated::on_cores;
use super::{FloatFormat, Format, IntFormat, Tensor, Value, single};

/// A function from two numbers to one of the same type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    FloorDiv,
    Pow,
    Max,
    Min,
    Atan2,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

impl Binary {
    /// Inlined where the operator is known, plain numbers take a few instructions.
    #[inline(always)]
    pub fn apply(self, a: &Value, b: &Value) -> Option<Value> {
        match (a, b) {
            (&Value::Int(a), &Value::Int(b)) if self != Self::Atan2 => self.on_ints(a, b).map(Value::Int),
            (Value::Float(a), Value::Float(b)) => self.on_floats(a.0, b.0).map(Value::from),
            _ => self.on_others(a, b),
        }
    }

    fn on_others(self, a: &Value, b: &Value) -> Option<Value> {
        use Value::{Bool, Extent, Float, Int};
        match (a, b) {
            (&Bool(a), &Bool(b)) if matches!(self, Self::And | Self::Or | Self::Xor) => {
                Some(Bool(self.on_ints(a.into(), b.into())? == 1))
            }
            (Int(_) | Extent(_), Extent(_)) | (Extent(_), Int(_)) => Some(match (self, a, b) {
                (Self::Add | Self::Sub, _, Int(0)) | (Self::Mul | Self::Div | Self::FloorDiv, _, Int(1)) => {
                    a.clone()
                }
                (Self::Add, Int(0), _) | (Self::Mul, Int(1), _) => b.clone(),
                (Self::Mul, &Extent(own), &Int(by)) | (Self::Mul, &Int(by), &Extent(own)) => {
                    Extent(super::extent::scale(own, |factor| factor.checked_mul(by)))
                }
                (Self::Div | Self::FloorDiv, &Extent(own), &Int(by @ 1..)) => {
                    Extent(super::extent::scale(own, |factor| (factor % by == 0).then_some(factor / by)))
                }
                _ => Extent(DYNAMIC),
            }),
            (Int(_) | Float(_), Int(_) | Float(_)) => self.on_floats(plain(a)?, plain(b)?).map(Value::from),
            _ => self.on_tensors(a, b).map(Value::Tensor),
        }
    }

    fn on_tensors(self, a: &Value, b: &Value) -> Option<Tensor> {
        // An infinite bound changes nothing, even in a type that has no infinities.
        let no_bound = |bound| match self {
            Self::Max => plain(bound) == Some(f64::NEG_INFINITY),
            _ => self == Self::Min && plain(bound) == Some(f64::INFINITY),
        };
        if let Some((x, _)) = [(a, b), (b, a)].into_iter().find(|&(_, bound)| no_bound(bound)) {
            return Format::of(x.ty()?).and(x.tensor().cloned());
        }
        let [a, b] = pair(a, b)?;
        on_cores([&a, &b], |[a, b]| {
            let ty = || result_type(&[a, b], a.ty().element());
            match self {
                Self::Mul => Recipe::Mul([a.clone(), b.clone()]).into_tensor(ty()?),
                Self::Div => Recipe::Div([a.clone(), b.clone()]).into_tensor(ty()?),
                _ => self.compute(a, b),
            }
        })
    }

    /// The result for two tensors of one element type, never deferred.
    pub fn compute(self, a: &Tensor, b: &Tensor) -> Option<Tensor> {
        match (Format::of(a.ty())?, self) {
            (Format::Int(format), _) => map([a, b], a.ty().element(), |[a, b]| self.on_bits(format, a, b)),
            _ if let Some(result) = single::compute(self, a, b) => Some(result),
            (Format::Float(format), _) => {
                self.on_floats(1.0, 1.0)?;
                let may_vanish = matches!(self, Self::Mul | Self::Div | Self::Pow);
                let hazard = if may_vanish { Hazard::Vanishing } else { Hazard::None };
                map_floats([a, b], format, hazard, |[a, b]| self.on_floats(a, b).unwrap_or(f64::NAN))
            }
        }
    }

    #[inline]
    fn on_ints(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Sub => a.checked_sub(b),
            Self::Mul => a.checked_mul(b),
            Self::Div => a.checked_div(b),
            Self::Rem => a.checked_rem(b),
            Self::Pow => a.checked_pow(b.try_into().ok()?),
            Self::ShiftLeft => (i128::from(a) << u32::try_from(b).ok().filter(|&b| b < 64)?).try_into().ok(),
            _ => self.on_bits(IntFormat::I64, (a as u64).into(), (b as u64).into()).map(|bits| bits as i64),
        }
    }

    pub fn on_bits(self, format: IntFormat, a: u128, b: u128) -> Option<u128> {
        let (x, y) = (format.decode(a), format.decode(b));
        let bits = match self {
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::Div | Self::FloorDiv if !format.signed => a.checked_div(b)?,
            Self::Rem if !format.signed => a.checked_rem(b)?,
            Self::Div => format.encode(x.checked_div(y)?)?,
            Self::FloorDiv => {
                format.encode(x.checked_div(y)? - i128::from(x % y != 0 && (x < 0) != (y < 0)))?
            }
            Self::Rem => (y != 0).then(|| x.wrapping_rem(y))? as u128,
            Self::Pow if format.signed && y < 0 => return None,
            Self::Pow => (0..format.width).rev().fold(1u128, |power, bit| {
                power.wrapping_mul(power).wrapping_mul(if b >> bit & 1 == 1 { a } else { 1 })
            }),
            Self::Max => max_by_key(a, b, |bits| bits ^ format.lowest()),
            Self::Min => min_by_key(a, b, |bits| bits ^ format.lowest()),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft => a.unbounded_shl(b.min(128) as u32),
            Self::ShiftRight if format.signed => (x >> b.min(127)) as u128,
            Self::ShiftRight => a.unbounded_shr(b.min(128) as u32),
            Self::Atan2 => return None,
        };
        Some(bits & format.mask())
    }

    #[inline]
    pub fn on_floats(self, a: f64, b: f64) -> Option<f64> {
        Some(match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Div => a / b,
            Self::Rem => libm::fmod(a, b),
            Self::FloorDiv => libm::floor(a / b),
            Self::Pow => libm::pow(a, b),
            Self::Atan2 => libm::atan2(a, b),
            Self::Max | Self::Min if a.is_nan() || b.is_nan() => f64::NAN,
            Self::Max => max_by(a, b, f64::total_cmp),
            Self::Min => min_by(a, b, f64::total_cmp),
            _ => return None,
        })
    }
}

/// What may go wrong in a float function, beside overflow, NaN and a subnormal result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hazard {
    None,
    /// A zero result for operands that are not zero is an underflow.
    Vanishing,
}

/// Applies `function`, rounds to `format`, and notes whether that was suspect.
#[inline]
fn map_floats<const N: usize>(
    operands: [&Tensor; N],
    format: FloatFormat,
    hazard: Hazard,
    function: impl Fn([f64; N]) -> f64,
) -> Option<Tensor> {
    let least = format.least_normal();
    let mut suspect = false;
    let result = map(operands, operands[0].ty().element(), |bits| {
        let inputs = bits.map(|bits| format.decode(bits));
        let exact = function(inputs);
        let bits = format.encode(exact);
        let size = format.decode(bits).abs();
        if !(least..f64::INFINITY).contains(&size) {
            let underflowed = size < least && (exact != 0.0 || hazard == Hazard::Vanishing);
            suspect |= size.is_nan()
                || (size.is_infinite() && inputs.iter().all(|input| input.is_finite()))
                || (underflowed && inputs.iter().all(|input| (least..f64::INFINITY).contains(&input.abs())));
        }
        Some(bits)
    })?;
    Some(result.suspect_if(suspect))
}

/// Applies a function of reals to a plain number or to a tensor of floats.
pub(super) fn real(x: &Value, hazard: Hazard, function: fn(f64) -> f64) -> Option<Value> {
    let Some(x) = x.tensor() else { return Some(function(plain(x)?).into()) };
    map_floats([x], FloatFormat::of(x.ty())?, hazard, |[x]| function(x)).map(Value::Tensor)
}

pub(super) fn fma(a: &Tensor, b: &Value, c: &Value) -> Option<Tensor> {
    let (format, element) = (FloatFormat::of(a.ty())?, a.ty().element());
    map_floats([a, &adopt(b, element)?, &adopt(c, element)?], format, Hazard::None, |[a, b, c]| {
        let sum = libm::fma(a, b, c);
        // A narrower product is exact, so this is what the sum lost. An odd last bit keeps it for the next rounding.
        let part = sum - c;
        let lost = (a * b - part) + (c - (sum - part));
        match lost.partial_cmp(&0.0) {
            _ if format == FloatFormat::F64 || sum.to_bits() & 1 == 1 => sum,
            Some(Greater) => sum.next_up(),
            Some(Less) => sum.next_down(),
            _ => sum,
        }
    })
}

pub(super) fn neg(x: &Tensor) -> Option<Tensor> {
    on_cores([x], |[x]| match x.recipe() {
        Some(Recipe::Neg(inner)) => Some(inner.clone().after(&[x])),
        _ => Recipe::Neg(x.clone()).into_tensor(x.ty()),
    })
}

pub(super) fn not(x: &Tensor) -> Option<Tensor> {
    map_ints(x, |_, bits| !bits)
}

pub(super) fn compute_neg(x: &Tensor) -> Option<Tensor> {
    match Format::of(x.ty())? {
        Format::Int(_) => map_ints(x, |_, bits| bits.wrapping_neg()),
        Format::Float(format) => map([x], x.ty().element(), |[bits]| Some(bits ^ format.sign())),
    }
}

pub(super) fn abs(x: &Value) -> Option<Value> {
    match x {
        Value::Int(number) => number.checked_abs().map(Value::Int),
        Value::Extent(_) => Some(x.clone()),
        _ if let Some(Format::Int(_)) = x.ty().and_then(Format::of) => {
            map_ints(x.tensor()?, IntFormat::magnitude).map(Value::Tensor)
        }
        _ => copysign(x, &Value::Int(1)),
    }
}

pub(super) fn copysign(a: &Value, b: &Value) -> Option<Value> {
    if let (Some(a), Some(b)) = (plain(a), plain(b)) {
        return Some(a.copysign(b).into());
    }
    let [a, b] = pair(a, b)?;
    let sign = FloatFormat::of(a.ty())?.sign();
    let slowly = |[a, b]: [&Tensor; 2]| map([a, b], a.ty().element(), |[a, b]| Some(a & !sign | b & sign));
    on_cores([&a, &b], |[a, b]| single::copysign(a, b).or_else(|| slowly([a, b]))).map(Value::Tensor)
}

/// Applies `function` to the bits of integers, and wraps the result.
pub(super) fn map_ints(x: &Tensor, function: impl Fn(IntFormat, u128) -> u128) -> Option<Tensor> {
    let format = Format::of(x.ty())?.int()?;
    map([x], x.ty().element(), |[bits]| Some(function(format, bits) & format.mask()))
}

/// Whether the order of two numbers, or of each two elements, passes `test`.
#[inline]
pub(super) fn compare(a: &Value, b: &Value, test: impl Fn(Option<Ordering>) -> bool) -> Option<Value> {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => Some(Value::Bool(test(Some(a.cmp(b))))),
        _ => compare_any(a, b, [None, Some(Less), Some(Equal), Some(Greater)].map(test)),
    }
}

/// `answers` are those for no order, and for each order from less to greater.
fn compare_any(a: &Value, b: &Value, answers: [bool; 4]) -> Option<Value> {
    let test = move |order: Option<Ordering>| answers[order.map_or(0, |order| (order as isize + 2) as usize)];
    if let (Some(a), Some(b)) = (plain(a), plain(b)) {
        return Some(Value::Bool(test(a.partial_cmp(&b))));
    }
    let [a, b] = pair(a, b)?;
    let format = Format::of(a.ty())?;
    let slowly =
        |operands: [&Tensor; 2]| map(operands, *BOOL, |[a, b]| Some(test(format.compare(a, b)).into()));
    on_cores([&a, &b], |[a, b]| single::compare(a, b, test).or_else(|| slowly([a, b]))).map(Value::Tensor)
}
