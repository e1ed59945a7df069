//! Random contents for tensors.

use fastrand::Rng;

use crate::eval::{FloatFormat, Format, IntFormat, Tensor};
use crate::ir::Type;

/// Which floats to draw. Integers always range over their whole type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flavor {
    /// Numbers of modest size, and those that the rule mentions.
    Ordinary,
    /// The same without signs, which suits roots and logarithms.
    Positive,
    /// Numbers beside which an epsilon counts.
    Tiny,
    /// Any finite number: huge, subnormal, a zero of either sign.
    Extreme,
    /// Infinities and NaN too.
    Special,
}

pub fn pick<'a, T>(rng: &mut Rng, items: &'a [T]) -> &'a T {
    &items[below(rng, items.len())]
}

/// Unlike `Rng::usize`, it draws the same on every machine.
pub fn below(rng: &mut Rng, end: usize) -> usize {
    rng.u32(..end as u32) as usize
}

pub fn chance(rng: &mut Rng, percent: u32) -> bool {
    rng.u32(..100) < percent
}

/// A tensor of a static type. `notable` are numbers at which behaviour may change.
pub fn tensor(rng: &mut Rng, ty: Type, flavor: Flavor, notable: &[f64], is_splat: bool) -> Option<Tensor> {
    let count = if is_splat { 1 } else { ty.element_count()? };
    let format = Format::of(ty).or_else(|| {
        Some(Format::Int(IntFormat {
            width: ty.element().width().filter(|&width| width <= 64)?,
            signed: true,
        }))
    })?;
    Tensor::from_bits(
        ty,
        (0..count).map(|_| match format {
            Format::Int(format) => integer(rng, format, notable),
            Format::Float(format) => float(rng, format, flavor, notable),
        }),
    )
}

fn integer(rng: &mut Rng, format: IntFormat, notable: &[f64]) -> u128 {
    let power = 1u128 << rng.u32(..format.width);
    let bits = match rng.u32(..10) {
        0..3 => rng.i128(-2..=6) as u128,
        3 | 4 => (*pick(rng, notable) as i128).saturating_add(*pick(rng, &[0, 0, 1, -1])) as u128,
        5 => *pick(rng, &[format.lowest(), format.highest(), format.lowest() + 1, u128::MAX]),
        6 => *pick(rng, &[power, power, power - 1, power.wrapping_neg()]),
        7 => rng.u32(..=format.width).into(),
        8 => rng.i128(-130..130) as u128,
        _ => rng.u128(..),
    };
    bits & format.mask()
}

pub fn float(rng: &mut Rng, format: FloatFormat, flavor: Flavor, notable: &[f64]) -> u128 {
    let sign = if rng.bool() && flavor != Flavor::Positive { format.sign() } else { 0 };
    let magnitude = match (flavor, rng.u32(..10)) {
        (Flavor::Special, 0 | 1) => f64::INFINITY,
        (Flavor::Special, 2) => return format.encode(f64::NAN),
        (Flavor::Special | Flavor::Extreme, 3 | 4) => 0.0,
        (Flavor::Extreme, 0 | 1 | 8) | (Flavor::Special, 5) => {
            format.decode(rng.u128(..format.encode(format.greatest())))
        }
        (Flavor::Extreme, 5 | 6) => {
            *pick(rng, &[format.greatest(), format.least_normal(), format.decode(1), 1.0 / format.epsilon()])
        }
        (Flavor::Tiny, _) => rng.f64() / 256.0,
        (_, 0 | 7) => pick(rng, notable).abs(),
        (_, 1 | 8) => f64::from(rng.u8(..16)) / 2.0,
        (_, 2 | 3 | 9) => rng.f64() * 2.0,
        (_, 5) => rng.f64() * 4.0,
        _ => rng.f64() * 10.0,
    };
    format.encode(if magnitude.is_finite() || flavor == Flavor::Special { magnitude } else { 1.0 }) | sign
}
