//! Random contents for tensors.

use fastrand::Rng;
use isomer_eval::{FloatFormat, Format, IntFormat, Tensor};
use isomer_ir::Type;

/// Which floats to draw. Integers range over their whole type, unless they are to tie.
#[derive(Clone, Copy, PartialEq)]
pub enum Flavor {
    /// Numbers of modest size, and those at or near one that the rule mentions.
    Ordinary,
    /// The same without signs, which suits roots and logarithms.
    Positive,
    /// Numbers beside which an epsilon counts.
    Tiny,
    /// Any finite number: huge, subnormal, a zero of either sign.
    Extreme,
    /// Infinities and NaN too.
    Special,
    /// A few halves and whole numbers, so that many are equal and rounding meets ties.
    Ties,
    /// Numbers of about this size.
    Around(f64),
    /// Each of another size.
    Mixed,
}

/// From epsilons over offsets to the ends of the range in which wide floats are promised not to overflow.
const SIZES: [f64; 14] =
    [2e-15, 1e-12, 1e-8, 1e-6, 1e-5, 1e-3, 0.03, 1.0, 30.0, 255.0, 8000.0, 4e4, 1e8, 5e14];
/// The same for types that end at 65,504 or before.
const NARROW_SIZES: [f64; 9] = [1e-7, 1e-5, 1e-3, 0.03, 1.0, 30.0, 255.0, 8000.0, 4e4];

/// A share of a number that is small, but that `f16` still holds.
const NEARBY: f64 = 1.0 / 1024.0;

/// A size for the elements of `ty`.
pub fn size(rng: &mut Rng, ty: Type) -> f64 {
    size_in(rng, FloatFormat::of(ty).unwrap_or(FloatFormat::F32))
}

fn size_in(rng: &mut Rng, format: FloatFormat) -> f64 {
    *pick(rng, if format.is_narrow() { &NARROW_SIZES } else { &SIZES })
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
    let stored = || Some(IntFormat { width: ty.element().width().filter(|&it| it <= 64)?, signed: true });
    let format = Format::of(ty).or_else(|| stored().map(Format::Int))?;
    let bits = (0..count).map(|_| match format {
        Format::Int(format) if flavor == Flavor::Ties => rng.i128(-1..=2) as u128 & format.mask(),
        Format::Int(format) => integer(rng, format, notable),
        Format::Float(format) => float(rng, format, flavor, notable),
    });
    Tensor::from_bits(ty, bits)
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
        (Flavor::Ties, _) => f64::from(rng.u8(..7)) / 2.0,
        (Flavor::Around(size), 0) => size.min(format.greatest()),
        (Flavor::Around(size), _) => (size * (0.5 + rng.f64() * 1.5)).min(format.greatest()),
        (Flavor::Mixed, _) => (size_in(rng, format) * (0.5 + rng.f64() * 1.5)).min(format.greatest()),
        (_, 0) => pick(rng, notable).abs(),
        // A threshold that is slightly off shows only beside it.
        (_, 7) => pick(rng, notable).abs() * *pick(rng, &[1.0, 1.0, 1.0 - NEARBY, 1.0 + NEARBY]),
        (_, 1 | 8) => f64::from(rng.u8(..16)) / 2.0,
        (_, 2 | 3 | 9) => rng.f64() * 2.0,
        (_, 5) => rng.f64() * 4.0,
        _ => rng.f64() * 10.0,
    };
    format.encode(if magnitude.is_finite() || flavor == Flavor::Special { magnitude } else { 1.0 }) | sign
}
