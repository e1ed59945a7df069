//! Floats of every format, as the decimal text that MLIR writes.

use std::fmt::Write;

use rustc_apfloat::Float;

use crate::FloatKind;
use crate::float::{decode, encode};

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
    let odd = u64::from(mantissa >> mantissa.trailing_zeros());
    let exact_bits = (u128::from(odd) * 5u128.pow(halvings)).ilog2() + 1;
    let rounded = |digits: u32| {
        let cut = exact_bits.saturating_sub((digits * 196).div_ceil(59)) * 59 / 196;
        let kept = odd.checked_mul(5u64.checked_pow(halvings.checked_sub(cut)?)?)? >> cut;
        let extra = (kept.ilog10() + 1).saturating_sub(digits);
        Some(((kept + 10u64.pow(extra) / 2) / 10u64.pow(extra), halvings.checked_sub(cut + extra)?))
    };
    let reads_back =
        |(digits, places): (u64, u32)| (digits as f64 / 10u64.pow(places) as f64) as f32 == value.abs();
    let (digits, places) =
        rounded(9).filter(|&long| reads_back(long) && rounded(6).is_some_and(|short| !reads_back(short)))?;
    let (whole, fraction) = (digits / 10u64.pow(places), digits % 10u64.pow(places));
    (fraction > 0).then_some(())?;
    out.extend((value < 0.0).then_some('-'));
    out.push_str(itoa::Buffer::new().format(whole));
    out.push('.');
    // The leading 1 keeps the zeros after it.
    out.push_str(&itoa::Buffer::new().format(10u64.pow(places) + fraction)[1..]);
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
