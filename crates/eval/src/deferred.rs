//! Large constants that are computed only when they are read.
//!
//! Saturation makes several variants of each weight, and one at most is written out. Arithmetic is put off only
//! where bounds on its operands show that it neither overflows nor underflows.

use isomer_ir::{Elements, Type};

use super::arithmetic::{self, Binary};
use super::tensor::{fitting_count, read};
use super::{FloatFormat, Tensor, movement};

/// Results with no more elements than this are computed at once.
const EAGER_ELEMENTS: usize = 1024;
/// The most steps that reading one constant may take.
const MAX_STEPS: usize = 24;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Recipe {
    Mul([Tensor; 2]),
    Div([Tensor; 2]),
    Neg(Tensor),
    Broadcast(Tensor),
    Reshape(Tensor),
    Transpose(Tensor, Vec<usize>),
    Concat(Vec<Tensor>, usize),
}

/// Bounds on the magnitudes of finite floats.
#[derive(Clone, Copy, Debug)]
pub(super) struct Magnitudes {
    /// Of the elements that are not zero.
    pub least: f64,
    pub greatest: f64,
    has_zero: bool,
}

impl Recipe {
    /// The result, of type `ty`: deferred if that is safe and worth it, and else computed.
    pub fn into_tensor(self, ty: Type) -> Option<Tensor> {
        let operands = self.operands();
        let is_worth_it = ty.element_count()? > EAGER_ELEMENTS as u64
            && !operands.iter().all(Tensor::is_splat)
            && !operands.iter().any(Tensor::is_poison)
            && fitting_count(ty, &operands.iter().collect::<Vec<_>>()).is_some()
            && self.steps() <= MAX_STEPS;
        let is_arithmetic = matches!(self, Self::Mul(_) | Self::Div(_) | Self::Neg(_));
        if is_worth_it && (!is_arithmetic || self.magnitudes().is_some()) {
            return Some(Tensor::deferred(ty, self));
        }
        self.run(ty)
    }

    pub fn compute(&self, ty: Type) -> Elements {
        self.run(ty).expect("a recipe is deferred only if it has a result").elements()
    }

    fn run(&self, ty: Type) -> Option<Tensor> {
        match self {
            Self::Mul([a, b]) => Binary::Mul.compute(a, b),
            Self::Div([a, b]) => Binary::Div.compute(a, b),
            Self::Neg(x) => arithmetic::compute_neg(x),
            Self::Broadcast(x) => movement::compute_broadcast(x, ty),
            Self::Reshape(x) => movement::retype(x, ty),
            Self::Transpose(x, order) => movement::compute_transpose(x, order, ty),
            Self::Concat(parts, axis) => movement::compute_concat(parts, *axis, ty),
        }
    }

    pub fn operands(&self) -> &[Tensor] {
        match self {
            Self::Mul(operands) | Self::Div(operands) => operands,
            Self::Neg(x) | Self::Broadcast(x) | Self::Reshape(x) | Self::Transpose(x, _) => {
                std::slice::from_ref(x)
            }
            Self::Concat(parts, _) => parts,
        }
    }

    fn steps(&self) -> usize {
        1 + self.operands().iter().filter_map(Tensor::recipe).map(Self::steps).sum::<usize>()
    }

    /// Bounds on the result, if they show that it is finite and that its arithmetic is not suspect.
    pub fn magnitudes(&self) -> Option<Magnitudes> {
        let (Self::Mul([x, y]) | Self::Div([x, y])) = self else {
            return self.operands().iter().map(Tensor::magnitudes).reduce(|a, b| Some(a?.union(b?)))?;
        };
        let (format, a, b) = (FloatFormat::of(x.ty())?, x.magnitudes()?, y.magnitudes()?);
        let (least, greatest) = match self {
            Self::Mul(_) => (a.least * b.least, a.greatest * b.greatest),
            _ if b.has_zero => return None,
            _ => (a.least / b.greatest, a.greatest / b.least),
        };
        // Rounding is monotonic, so the rounded bounds hold for the rounded elements.
        let [least, greatest] = [least, greatest].map(|bound| format.round(bound));
        let bounds = Magnitudes { least, greatest, has_zero: a.has_zero || b.has_zero };
        (least >= format.least_normal() && greatest.is_finite() && greatest > 0.0).then_some(bounds)
    }
}

impl Magnitudes {
    /// The exact bounds, if the elements are finite floats.
    pub fn of(elements: &Elements) -> Option<Self> {
        let format = FloatFormat::of(elements.ty())?;
        let mask = (format.sign() - 1) as u64;
        let [below_least, greatest, below_greatest] = match elements.ty().element().byte_width()? {
            4 => bounds_of_words(elements.bytes().as_chunks().0)
                .map(|bound| i64::from(bound.cast_signed()).cast_unsigned()),
            width => {
                let sizes = elements.bytes().chunks_exact(width).map(|bytes| read(bytes) as u64 & mask);
                sizes.fold([u64::MAX, 0, 0], |bounds, size| widened(bounds, size, size.wrapping_sub(1)))
            }
        };
        let has_zero = below_greatest == u64::MAX;
        let least = below_least.checked_add(1).map_or(f64::INFINITY, |bits| format.decode(bits.into()));
        let greatest = format.decode(greatest.into());
        greatest.is_finite().then_some(Self { least, greatest, has_zero })
    }

    fn union(self, other: Self) -> Self {
        Self {
            least: self.least.min(other.least),
            greatest: self.greatest.max(other.greatest),
            has_zero: self.has_zero || other.has_zero,
        }
    }
}

/// Without their signs, floats are ordered as their bits are, and NaNs come last. One `below` zero is the greatest of all.
#[inline]
fn widened<T: Ord + Copy>([below_least, greatest, below_greatest]: [T; 3], size: T, below: T) -> [T; 3] {
    [below_least.min(below), greatest.max(size), below_greatest.max(below)]
}

/// The same for many `f32`s at once, as processors can that compare unsigned words.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn bounds_of_words(words: &[[u8; 4]]) -> [u32; 3] {
    let mut bounds = [u32::MAX, 0, 0];
    for &word in words {
        let size = u32::from_le_bytes(word) & u32::MAX >> 1;
        bounds = widened(bounds, size, size.wrapping_sub(1));
    }
    bounds
}
