//! How the bits of one element stand for a number.

use std::ops::RangeInclusive;

use isomer_ir::{FloatKind, Signedness, Type, TypeKind, float};

use super::Value;

/// Floats that are not [narrow](FloatFormat::is_narrow) are promised not to overflow or underflow anew only for values of
/// these sizes, whose products they can hold.
pub const PROMISED_SIZES: RangeInclusive<f64> = 1e-15..=1e15;

/// An element type that can be computed on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// An integer or index of 1 to 128 bits.
    Int(IntFormat),
    /// A float whose values are all `f64` values.
    Float(FloatFormat),
}

/// A two's complement or unsigned integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntFormat {
    /// The number of bits.
    pub width: u32,
    /// Signless types count as signed, except `i1`.
    pub signed: bool,
}

/// A binary float.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "these are MLIR's float types, under MLIR's names")]
pub enum FloatFormat {
    F8E4M3FN,
    F8E5M2,
    BF16,
    F16,
    F32,
    F64,
}

impl Format {
    /// The format of the elements of `ty`.
    pub fn of(ty: Type) -> Option<Self> {
        Some(match *ty.element().kind() {
            TypeKind::Index => Self::Int(IntFormat::I64),
            TypeKind::Integer { width: width @ 1..=128, signedness } => {
                let signed =
                    signedness == Signedness::Signed || (signedness == Signedness::Signless && width > 1);
                Self::Int(IntFormat { width, signed })
            }
            _ => Self::Float(FloatFormat::of(ty)?),
        })
    }

    /// This, if it is an integer format.
    pub fn int(self) -> Option<IntFormat> {
        if let Self::Int(format) = self { Some(format) } else { None }
    }

    /// This, if it is a float format.
    pub fn float(self) -> Option<FloatFormat> {
        if let Self::Float(format) = self { Some(format) } else { None }
    }

    /// The bits of a plain number. A float format rounds it; an integer format must hold it.
    pub fn adopt(self, number: &Value) -> Option<u128> {
        match (self, number) {
            (_, &Value::Bool(truth)) => self.adopt(&Value::Int(truth.into())),
            (Self::Int(format), &Value::Int(number)) => format.encode(number.into()),
            (Self::Int(format), Value::Float(real)) if real.0.fract() == 0.0 => format.truncate(real.0),
            (Self::Float(format), &Value::Int(number)) => {
                Some(format.encode_integer(IntFormat::I64, (number as u64).into()))
            }
            (Self::Float(format), Value::Float(real)) => Some(format.encode(real.0)),
            _ => None,
        }
    }

    /// The `f64` that is nearest to an element.
    pub fn to_f64(self, bits: u128) -> f64 {
        match self {
            Self::Int(format) if format.signed => format.decode(bits) as f64,
            Self::Int(_) => bits as f64,
            Self::Float(format) => format.decode(bits),
        }
    }

    /// The order of two elements; a NaN has none.
    pub fn compare(self, a: u128, b: u128) -> Option<std::cmp::Ordering> {
        match self {
            Self::Int(format) => Some((a ^ format.lowest()).cmp(&(b ^ format.lowest()))),
            Self::Float(format) => format.decode(a).partial_cmp(&format.decode(b)),
        }
    }
}

impl IntFormat {
    pub(super) const I32: Self = Self { width: 32, signed: true };
    pub(super) const I64: Self = Self { width: 64, signed: true };

    /// Every bit set.
    pub fn mask(self) -> u128 {
        u128::MAX >> (128 - self.width)
    }

    /// The bits of the least value.
    pub fn lowest(self) -> u128 {
        u128::from(self.signed) << (self.width - 1)
    }

    /// The bits of the greatest value.
    pub fn highest(self) -> u128 {
        self.mask() ^ self.lowest()
    }

    /// The value, extended to 128 bits. Only the upper half of `ui128` wraps.
    pub fn decode(self, bits: u128) -> i128 {
        let spare = if self.signed { 128 - self.width } else { 0 };
        (bits << spare) as i128 >> spare
    }

    /// The value without its sign.
    pub(super) fn magnitude(self, bits: u128) -> u128 {
        if self.signed { self.decode(bits).unsigned_abs() } else { bits }
    }

    /// The bits of `number`, if it is in range.
    pub fn encode(self, number: i128) -> Option<u128> {
        let bits = number as u128 & self.mask();
        (self.decode(bits) == number && (self.signed || number >= 0)).then_some(bits)
    }

    /// The bits of `number` rounded towards zero, if that is in range.
    pub fn truncate(self, number: f64) -> Option<u128> {
        let whole = libm::trunc(number);
        let end = libm::scalbn(1.0, (self.width - u32::from(self.signed)) as i32);
        let start = if self.signed { -end } else { 0.0 };
        (start..end)
            .contains(&whole)
            .then(|| if whole < 0.0 { whole as i128 as u128 } else { whole as u128 } & self.mask())
    }
}

impl FloatFormat {
    /// The format of the elements of `ty`, if they are floats that can be computed on.
    pub fn of(ty: Type) -> Option<Self> {
        let &TypeKind::Float(kind) = ty.element().kind() else { return None };
        let all = [Self::F32, Self::F64, Self::F16, Self::BF16, Self::F8E5M2, Self::F8E4M3FN];
        all.into_iter().find(|format| format.kind() == kind)
    }

    #[inline]
    fn kind(self) -> FloatKind {
        match self {
            Self::F8E4M3FN => FloatKind::F8E4M3FN,
            Self::F8E5M2 => FloatKind::F8E5M2,
            Self::BF16 => FloatKind::BF16,
            Self::F16 => FloatKind::F16,
            Self::F32 => FloatKind::F32,
            Self::F64 => FloatKind::F64,
        }
    }

    /// Whether ordinary numbers overflow it, as they do `f16`.
    pub fn is_narrow(self) -> bool {
        self.layout().0 < 8
    }

    /// The number of exponent bits, and of stored significand bits.
    pub fn layout(self) -> (u32, u32) {
        match self {
            Self::F8E4M3FN => (4, 3),
            Self::F8E5M2 => (5, 2),
            Self::BF16 => (8, 7),
            Self::F16 => (5, 10),
            Self::F32 => (8, 23),
            Self::F64 => (11, 52),
        }
    }

    /// The sign bit.
    pub fn sign(self) -> u128 {
        1 << (self.layout().0 + self.layout().1)
    }

    /// The gap between 1 and the next value.
    pub fn epsilon(self) -> f64 {
        1.0 / (1u64 << self.layout().1) as f64
    }

    /// The least positive value that is not subnormal.
    pub fn least_normal(self) -> f64 {
        self.decode(1 << self.layout().1)
    }

    /// The greatest finite value.
    pub fn greatest(self) -> f64 {
        self.decode(self.encode(f64::INFINITY) - 1)
    }

    /// The value, exactly.
    #[inline]
    pub fn decode(self, bits: u128) -> f64 {
        float::to_f64(bits, self.kind())
    }

    /// The nearest value. Every NaN becomes the same one, since machines differ in which they make.
    #[inline]
    pub fn encode(self, number: f64) -> u128 {
        if number.is_nan() {
            let unset = if self == Self::F8E4M3FN { 0 } else { self.layout().1 - 1 };
            return self.sign() - (1 << unset);
        }
        float::encode(number, self.kind())
    }

    /// The nearest value, as a number.
    pub fn round(self, number: f64) -> f64 {
        self.decode(self.encode(number))
    }

    /// Whether `bits` stand for an ordinary `number` that has overflowed or underflowed.
    pub(super) fn has_lost(self, number: f64, bits: u128) -> bool {
        number.is_normal() && !(self.least_normal()..f64::INFINITY).contains(&self.decode(bits).abs())
    }

    /// The value nearest to an integer.
    pub(super) fn encode_integer(self, from: IntFormat, bits: u128) -> u128 {
        let magnitude = from.magnitude(bits);
        // A sticky last bit keeps the second rounding from going astray.
        let lost = if self == Self::F64 { 0 } else { (128 - magnitude.leading_zeros()).saturating_sub(53) };
        let sticky = u128::from(magnitude.trailing_zeros() < lost);
        let number = ((magnitude >> lost | sticky) << lost) as f64;
        self.encode(if from.signed && from.decode(bits) < 0 { -number } else { number })
    }
}
