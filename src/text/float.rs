//! Floats of every format, to and from the decimal text that MLIR uses.

use std::fmt::Write;

use rustc_apfloat::ieee::{BFloat, Double, Half, IeeeFloat, Quad, Semantics, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert};

use crate::ir::FloatKind;

struct Tf32;

impl Semantics for Tf32 {
    const BITS: usize = 19;
    const EXP_BITS: usize = 8;
}

/// The bits of the `kind` nearest to `value`. MLIR too reads every decimal as an `f64` first.
pub fn encode(value: f64, kind: FloatKind) -> u128 {
    fn convert<F: Float>(value: f64) -> u128
    where
        Double: FloatConvert<F>,
    {
        Double::from_bits(value.to_bits().into()).convert(&mut false).value.to_bits()
    }
    match kind {
        FloatKind::F64 => value.to_bits().into(),
        FloatKind::F32 => (value as f32).to_bits().into(),
        FloatKind::F16 => convert::<Half>(value),
        FloatKind::BF16 => convert::<BFloat>(value),
        FloatKind::TF32 => convert::<IeeeFloat<Tf32>>(value),
        FloatKind::F80 => convert::<X87DoubleExtended>(value),
        FloatKind::F128 => convert::<Quad>(value),
        _ => Small::of(kind).encode(value),
    }
}

/// The value of `bits`, with the precision of its format.
fn decode(bits: u128, kind: FloatKind) -> (Quad, usize) {
    fn widen<F: FloatConvert<Quad>>(bits: u128) -> (Quad, usize) {
        (F::from_bits(bits).convert(&mut false).value, F::PRECISION)
    }
    match kind {
        FloatKind::F64 => widen::<Double>(bits),
        FloatKind::F32 => widen::<Single>(bits),
        FloatKind::F16 => widen::<Half>(bits),
        FloatKind::BF16 => widen::<BFloat>(bits),
        FloatKind::TF32 => widen::<IeeeFloat<Tf32>>(bits),
        FloatKind::F80 => widen::<X87DoubleExtended>(bits),
        FloatKind::F128 => widen::<Quad>(bits),
        _ => widen::<Double>(Small::of(kind).decode(bits as u32).to_bits().into()),
    }
}

/// Writes six digits if they read back exactly, else all digits if they have a dot, else the bits in hex.
/// Returns whether the text is decimal.
pub fn write(out: &mut String, bits: u128, kind: FloatKind) -> bool {
    (kind == FloatKind::F32 && write_fraction(out, f32::from_bits(bits as u32)).is_some())
        || write_any(out, bits, kind)
}

/// What [`write_any`] writes for a typical weight, in a tenth of the time: an `f32` that needs all nine digits
/// and no exponent. Like LLVM, it cuts the exact decimal off before it rounds.
fn write_fraction(out: &mut String, value: f32) -> Option<()> {
    (0.002..1000.0).contains(&value.abs()).then_some(())?;
    let (mantissa, halvings) =
        (value.to_bits() & 0x7F_FFFF | 0x80_0000, 150 - (value.to_bits() >> 23 & 0xFF));
    let halvings = halvings.checked_sub(mantissa.trailing_zeros())?;
    let exact = u128::from(mantissa >> mantissa.trailing_zeros()) * 5u128.pow(halvings);
    let rounded = |digits: u32| {
        let cut = (exact.ilog2() + 1).saturating_sub((digits * 196).div_ceil(59)) * 59 / 196;
        let kept = (exact / 10u128.pow(cut)) as u64;
        let extra = (kept.ilog10() + 1).saturating_sub(digits);
        Some(((kept + 10u64.pow(extra) / 2) / 10u64.pow(extra), halvings.checked_sub(cut + extra)?))
    };
    let reads_back =
        |(digits, places): (u64, u32)| (digits as f64 / 10u64.pow(places) as f64) as f32 == value.abs();
    let (digits, places) =
        rounded(9).filter(|&long| reads_back(long) && rounded(6).is_some_and(|short| !reads_back(short)))?;
    let (whole, fraction) = (digits / 10u64.pow(places), digits % 10u64.pow(places));
    (fraction > 0).then_some(())?;
    write!(out, "{}{whole}.{fraction:0width$}", if value < 0.0 { "-" } else { "" }, width = places as usize)
        .ok()?;
    out.truncate(out.trim_end_matches('0').len());
    Some(())
}

fn write_any(out: &mut String, bits: u128, kind: FloatKind) -> bool {
    let (value, precision) = decode(bits, kind);
    let start = out.len();
    let reads_back = |text: &str| text.contains('.') && text.parse().is_ok_and(|it| encode(it, kind) == bits);
    if value.is_finite() {
        if may_fit_six_digits(out, bits, kind) {
            let _ = write!(out, "{value:#padding$.6}", padding = 0);
            if reads_back(&out[start..]) {
                return true;
            }
            out.truncate(start);
        }
        let _ = write!(out, "{value:.digits$}", digits = 2 + precision * 59 / 196);
        if reads_back(&out[start..]) {
            return true;
        }
        out.truncate(start);
    }
    let _ = write!(out, "0x{bits:X}");
    false
}

/// Most weights need more than six digits, which the standard library finds out much sooner.
fn may_fit_six_digits(scratch: &mut String, bits: u128, kind: FloatKind) -> bool {
    let start = scratch.len();
    let _ = match kind {
        FloatKind::F32 => write!(scratch, "{:e}", f32::from_bits(bits as u32).abs()),
        FloatKind::F64 => write!(scratch, "{:e}", f64::from_bits(bits as u64).abs()),
        _ => return true,
    };
    let may_fit = scratch[start..].find('e') <= Some("1.23456".len());
    scratch.truncate(start);
    may_fit
}

/// A format of at most eight bits.
struct Small {
    exponent_bits: u32,
    fraction_bits: u32,
    bias: i32,
    specials: Specials,
}

/// Which bit patterns of a [`Small`] format are not numbers.
#[derive(PartialEq)]
enum Specials {
    None,
    /// The highest exponent is for infinity and NaN.
    Ieee,
    /// All ones is NaN.
    AllOnes,
    /// Negative zero is NaN.
    NegativeZero,
}

impl Small {
    fn of(kind: FloatKind) -> Self {
        let (exponent_bits, fraction_bits, bias, specials) = match kind {
            FloatKind::F4E2M1FN => (2, 1, 1, Specials::None),
            FloatKind::F6E2M3FN => (2, 3, 1, Specials::None),
            FloatKind::F6E3M2FN => (3, 2, 3, Specials::None),
            FloatKind::F8E3M4 => (3, 4, 3, Specials::Ieee),
            FloatKind::F8E4M3 => (4, 3, 7, Specials::Ieee),
            FloatKind::F8E4M3FN => (4, 3, 7, Specials::AllOnes),
            FloatKind::F8E4M3FNUZ => (4, 3, 8, Specials::NegativeZero),
            FloatKind::F8E4M3B11FNUZ => (4, 3, 11, Specials::NegativeZero),
            FloatKind::F8E5M2 => (5, 2, 15, Specials::Ieee),
            FloatKind::F8E5M2FNUZ => (5, 2, 16, Specials::NegativeZero),
            _ => (8, 0, 127, Specials::AllOnes),
        };
        Self { exponent_bits, fraction_bits, bias, specials }
    }

    fn sign_bit(&self) -> u32 {
        1 << (self.exponent_bits + self.fraction_bits)
    }

    /// The lowest pattern without a sign that is above every number.
    fn overflow(&self) -> u32 {
        match self.specials {
            Specials::None | Specials::NegativeZero => self.sign_bit(),
            Specials::Ieee => self.sign_bit() - (1 << self.fraction_bits),
            Specials::AllOnes => self.sign_bit() - 1,
        }
    }

    /// The value of a pattern without a sign, as if the exponent had no upper limit.
    fn magnitude(&self, bits: u32) -> f64 {
        let one = 1 << self.fraction_bits;
        let (exponent, significand) = match bits / one {
            0 if self.fraction_bits > 0 => (1, bits),
            exponent => (exponent, one + bits % one),
        };
        libm::ldexp(significand.into(), exponent as i32 - self.bias - self.fraction_bits as i32)
    }

    /// The value, with NaN for infinity too.
    fn decode(&self, bits: u32) -> f64 {
        let unsigned = bits % self.sign_bit();
        if unsigned >= self.overflow() || (self.specials == Specials::NegativeZero && bits == self.sign_bit())
        {
            return f64::NAN;
        }
        if bits == unsigned { self.magnitude(unsigned) } else { -self.magnitude(unsigned) }
    }

    fn encode(&self, value: f64) -> u128 {
        let rounds_to = |&bits: &u32| {
            let midpoint = f64::midpoint(self.magnitude(bits), self.magnitude(bits + 1));
            value.abs() < midpoint || (value.abs() == midpoint && bits % 2 == 0 && self.fraction_bits > 0)
        };
        let saturated = self.overflow() - u32::from(self.specials == Specials::None);
        let unsigned = (0..self.overflow()).find(rounds_to).unwrap_or(saturated);
        let has_sign = self.fraction_bits > 0 && (unsigned > 0 || self.specials != Specials::NegativeZero);
        (if has_sign && value.is_sign_negative() { unsigned | self.sign_bit() } else { unsigned }).into()
    }
}

/// Every float type, under its name.
pub const NAMES: [(&str, FloatKind); 18] = [
    ("f32", FloatKind::F32),
    ("f64", FloatKind::F64),
    ("f16", FloatKind::F16),
    ("bf16", FloatKind::BF16),
    ("tf32", FloatKind::TF32),
    ("f80", FloatKind::F80),
    ("f128", FloatKind::F128),
    ("f4E2M1FN", FloatKind::F4E2M1FN),
    ("f6E2M3FN", FloatKind::F6E2M3FN),
    ("f6E3M2FN", FloatKind::F6E3M2FN),
    ("f8E3M4", FloatKind::F8E3M4),
    ("f8E4M3", FloatKind::F8E4M3),
    ("f8E4M3FN", FloatKind::F8E4M3FN),
    ("f8E4M3FNUZ", FloatKind::F8E4M3FNUZ),
    ("f8E4M3B11FNUZ", FloatKind::F8E4M3B11FNUZ),
    ("f8E5M2", FloatKind::F8E5M2),
    ("f8E5M2FNUZ", FloatKind::F8E5M2FNUZ),
    ("f8E8M0FNU", FloatKind::F8E8M0FNU),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_way_writes_the_same() {
        let mut quick_ones = 0;
        for bits in (0.001f32.to_bits()..2000f32.to_bits())
            .step_by(4093)
            .chain((1..2000).map(|n| (n as f32 / -64.0).to_bits()))
        {
            let (mut quick, mut general) = (String::new(), String::new());
            if write_fraction(&mut quick, f32::from_bits(bits)).is_some() {
                write_any(&mut general, bits.into(), FloatKind::F32);
                assert_eq!(quick, general);
                quick_ones += 1;
            }
        }
        assert!(quick_ones > 30_000);
    }
}
