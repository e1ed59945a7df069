//! Constant tensors, stored or deferred.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use isomer_ir::{Attribute, Elements, Type, TypeKind};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::deferred::{Magnitudes, Recipe};
use super::{Format, Range, Value, allowance};

/// How many elements a result may store beyond twice those of its operands.
const MAX_GROWTH: usize = 1 << 25;

/// A constant scalar, vector or tensor. Clones are cheap.
///
/// A splat stores one element, and a large result may be only a recipe until it is read. `==` and hashing are
/// structural, so a recipe differs from the constant that it gives.
#[derive(Clone, Debug)]
pub struct Tensor(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    ty: Type,
    source: Source,
    /// Which elements are poison, if any is. Their bits are zero.
    poison: Option<Elements>,
    suspect: bool,
    magnitudes: OnceLock<Option<Magnitudes>>,
    range: OnceLock<Range>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Source {
    Stored(Elements),
    Deferred(Box<Recipe>),
}

impl Tensor {
    /// The constant that a dense, integer or float attribute holds.
    pub fn from_attribute(attribute: &Attribute) -> Option<Self> {
        match attribute {
            Attribute::Dense(elements) | Attribute::DenseArray(elements) => Some(elements.clone().into()),
            Attribute::Float(bits, kind) => Self::from_bits(Type::float(*kind), [*bits]),
            Attribute::Integer(number, ty) => {
                let bits = number.to_u128().or_else(|| Some(number.to_i128()? as u128))?;
                Self::from_bits(*ty, [bits & Format::of(*ty)?.int()?.mask()])
            }
            _ => None,
        }
    }

    /// The attribute that holds this constant. Poison reads as zero.
    pub fn to_attribute(&self) -> Attribute {
        let (ty, elements) = (self.ty(), self.elements());
        match (ty.kind(), Format::of(ty)) {
            (TypeKind::Float(kind), _) => Attribute::Float(read(elements.bytes()), *kind),
            (TypeKind::Integer { .. } | TypeKind::Index, Some(Format::Int(format))) => {
                let bits = read(elements.bytes());
                Attribute::Integer(
                    if format.signed { format.decode(bits).into() } else { BigInt::from(bits) },
                    ty,
                )
            }
            _ => Attribute::Dense(elements),
        }
    }

    /// A constant from the bits of each element, or of one for a splat.
    pub fn from_bits(ty: Type, bits: impl IntoIterator<Item = u128>) -> Option<Self> {
        let width = ty.element().byte_width().filter(|&width| width <= 16)?;
        let bits = bits.into_iter();
        let mut bytes = Vec::with_capacity(bits.size_hint().0 * width);
        bits.for_each(|bits| write(&mut bytes, bits, width));
        Elements::new(ty, bytes).map(Self::from)
    }

    /// The bits of every element, a splat's too. `None` if they are too many or too wide.
    pub fn to_bits(&self) -> Option<Vec<u128>> {
        self.map_bits(|bits| bits)
    }

    /// The `f64` nearest to every element.
    pub fn to_f64s(&self) -> Option<Vec<f64>> {
        let format = Format::of(self.ty())?;
        self.map_bits(|bits| format.to_f64(bits))
    }

    /// The type, whose shape is static.
    pub fn ty(&self) -> Type {
        self.0.ty
    }

    /// The extents.
    pub fn shape(&self) -> &'static [i64] {
        self.ty().shape().unwrap_or_default()
    }

    /// The number of bytes that the elements would take if all were stored.
    pub fn byte_size(&self) -> u64 {
        (self.count() as u64).saturating_mul(self.element_bytes() as u64)
    }

    /// The contents. A deferred tensor computes them each time, and keeps nothing.
    pub fn elements(&self) -> Elements {
        match &self.0.source {
            Source::Stored(elements) => elements.clone(),
            Source::Deferred(recipe) => recipe.compute(self.ty()),
        }
    }

    /// The element that all equal, as a tensor of rank 0 or as the scalar itself. A deferred tensor has none.
    pub fn splat(&self) -> Option<Tensor> {
        if self.shape().is_empty() && !self.is_poison() {
            return Some(self.clone());
        }
        let bytes = self.splat_elements()?.bytes();
        Some(Self::from(Elements::new(Type::tensor(&[], self.ty().element()), bytes.clone())?).after(&[self]))
    }

    /// Whether [`splat`](Self::splat) has an answer.
    pub fn is_splat(&self) -> bool {
        self.splat_elements().is_some()
    }

    /// Whether every element is `value`: an int exactly (0 is both zeros), a float or a splat bit for bit.
    pub fn is_splat_of(&self, value: &Value) -> bool {
        let Some(elements) = self.splat_elements() else { return false };
        if let Some(other) = value.tensor() {
            return other.ty().element() == self.ty().element()
                && other.splat_elements().is_some_and(|other| other.bytes() == elements.bytes());
        }
        match (Format::of(self.ty()), value) {
            (Some(Format::Float(format)), Value::Float(_)) => {
                Value::from(format.decode(read(elements.bytes()))) == *value
            }
            (Some(Format::Float(format)), &Value::Int(number)) => {
                let element = format.decode(read(elements.bytes()));
                element == number as f64 && element as i128 == number.into()
            }
            (Some(format), _) => format.adopt(value) == Some(read(elements.bytes())),
            (None, _) => false,
        }
    }

    /// Whether no element is infinite or NaN. It is false for floats that cannot be computed on.
    pub fn is_finite(&self) -> bool {
        !matches!(*self.ty().element(), TypeKind::Float(_)) || self.magnitudes().is_some()
    }

    /// Whether no float element is NaN, or greater in magnitude than `limit`.
    pub fn is_within(&self, limit: f64) -> bool {
        !matches!(*self.ty().element(), TypeKind::Float(_))
            || self.magnitudes().is_some_and(|magnitudes| magnitudes.greatest <= limit)
    }

    /// Bounds on the elements. For a large tensor they come from its magnitudes, which are cheaper to find.
    pub fn range(&self) -> Range {
        const MAX_SCANNED: usize = 1 << 12;
        *self.0.range.get_or_init(|| {
            if let Some(core) = self.core() {
                return core.range();
            }
            let small = self.splat().or_else(|| (self.count() <= MAX_SCANNED).then(|| self.clone()));
            let Some(numbers) = small.and_then(|small| small.to_f64s()) else {
                let bounds = self.magnitudes().map(|it| [-it.greatest, it.greatest]);
                return bounds.map_or(Range::ANY, Range::spanning);
            };
            let range = Range::spanning(numbers.iter().copied());
            let is_far_from_zero = |number: &f64| number.abs() >= f32::MIN_POSITIVE.into();
            if numbers.iter().all(is_far_from_zero) { range.without_zero() } else { range }
        })
    }

    /// Whether float arithmetic on the way here overflowed, underflowed or gave a NaN.
    pub fn is_suspect(&self) -> bool {
        self.0.suspect
    }

    /// Whether any element is poison.
    pub fn is_poison(&self) -> bool {
        self.0.poison.is_some()
    }

    /// Which elements are poison, if any is.
    pub fn poison(&self) -> Option<Tensor> {
        self.0.poison.clone().map(Self::from)
    }

    /// Whether the elements have yet to be computed.
    pub fn is_deferred(&self) -> bool {
        self.recipe().is_some()
    }

    /// The same constant with its elements stored, so that reading it again costs nothing. A repeated one stays so.
    pub(super) fn computed(&self) -> Self {
        let is_due = self.is_deferred() && self.core().is_none();
        if is_due { Self::from(self.elements()).after(&[self]) } else { self.clone() }
    }

    /// Whether both are clones of one tensor, which is more than being equal.
    pub fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// A number that only its clones have too, as long as it lives.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    fn new(ty: Type, source: Source, poison: Option<Elements>, suspect: bool) -> Self {
        let (magnitudes, range) = Default::default();
        Self(Arc::new(Contents { ty, source, poison, suspect, magnitudes, range }))
    }

    pub(super) fn deferred(ty: Type, recipe: Recipe) -> Self {
        let suspect = recipe.operands().iter().any(Tensor::is_suspect);
        Self::new(ty, Source::Deferred(Box::new(recipe)), None, suspect)
    }

    pub(super) fn recipe(&self) -> Option<&Recipe> {
        if let Source::Deferred(recipe) = &self.0.source { Some(recipe) } else { None }
    }

    /// Bounds on the elements, if they are finite floats.
    pub(super) fn magnitudes(&self) -> Option<Magnitudes> {
        *self.0.magnitudes.get_or_init(|| match &self.0.source {
            Source::Stored(elements) => Magnitudes::of(elements),
            Source::Deferred(recipe) => recipe.magnitudes(),
        })
    }

    pub(super) fn suspect_if(self, suspect: bool) -> Self {
        if !suspect || self.is_suspect() {
            return self;
        }
        if let Some(core) = self.core() {
            return Self::deferred(self.ty(), Recipe::Broadcast(core.clone().suspect_if(true)));
        }
        Self::new(self.ty(), self.0.source.clone(), self.0.poison.clone(), true)
    }

    /// Passes on suspicion from the tensors that this was made of.
    pub(super) fn after(self, operands: &[&Tensor]) -> Self {
        self.suspect_if(operands.iter().any(|operand| operand.is_suspect()))
    }

    /// Replaces the record of poison by `mask`, which has this shape and marks elements that are zero.
    pub(super) fn with_poison(&self, mask: Option<&Tensor>) -> Option<Self> {
        let Some(mask) = mask.filter(|mask| mask.has_truth(true)) else {
            return Some(Self::new(self.ty(), self.0.source.clone(), None, self.is_suspect()));
        };
        let (source, poison) = (self.spelled_out()?.0.source.clone(), mask.spelled_out()?.elements());
        Some(Self::new(self.ty(), source, Some(poison), self.is_suspect()))
    }

    /// Whether some element of a Boolean tensor is `wanted`.
    pub(super) fn has_truth(&self, wanted: bool) -> bool {
        self.core().unwrap_or(self).elements().bytes().contains(&wanted.into())
    }

    pub(super) fn count(&self) -> usize {
        self.ty().element_count().unwrap_or(0) as usize
    }

    /// The number of bytes that one element takes.
    pub fn element_bytes(&self) -> usize {
        self.ty().element().byte_width().unwrap_or(1)
    }

    pub(super) fn splat_elements(&self) -> Option<&Elements> {
        match &self.0.source {
            Source::Stored(elements) if elements.is_splat() && !self.is_poison() => Some(elements),
            _ => None,
        }
    }

    pub(super) fn map_bits<T: Clone>(&self, decode: impl Fn(u128) -> T) -> Option<Vec<T>> {
        let width = Some(self.element_bytes()).filter(|&width| width <= 16)?;
        let (count, elements) = (room(self.ty(), &[self])?, self.elements());
        Some(if elements.is_splat() {
            vec![decode(read(elements.bytes())); count]
        } else {
            elements.bytes().chunks_exact(width).map(|bytes| decode(read(bytes))).collect()
        })
    }
}

/// The number of elements of `ty`, unless it is too many to store for a result of these operands.
pub(super) fn room(ty: Type, operands: &[&Tensor]) -> Option<usize> {
    fitting_count(ty, operands).inspect(|&count| allowance::compute(count))
}

/// The same for elements that are not computed yet.
pub(super) fn fitting_count(ty: Type, operands: &[&Tensor]) -> Option<usize> {
    let stored = operands.iter().filter(|it| !it.is_splat()).map(|it| it.core().unwrap_or(it).count());
    let limit = stored.fold(MAX_GROWTH, |limit, count| limit.saturating_add(count.saturating_mul(2)));
    // An empty tensor may still have huge extents, over which loops would run.
    let span =
        ty.shape()?.iter().try_fold(1usize, |span, &extent| span.checked_mul(extent.max(1) as usize))?;
    (span <= limit).then_some(ty.element_count()? as usize)
}

/// The bits of an element of at most 16 bytes.
#[inline]
pub(super) fn read(bytes: &[u8]) -> u128 {
    match *bytes {
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        _ => bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte)),
    }
}

#[inline]
pub(super) fn write(bytes: &mut Vec<u8>, bits: u128, width: usize) {
    match width {
        4 => bytes.extend_from_slice(&(bits as u32).to_le_bytes()),
        _ => bytes.extend_from_slice(&bits.to_le_bytes()[..width]),
    }
}

impl From<Elements> for Tensor {
    fn from(elements: Elements) -> Self {
        Self::new(elements.ty(), Source::Stored(elements), None, false)
    }
}

impl PartialEq for Tensor {
    fn eq(&self, other: &Self) -> bool {
        let (a, b) = (&self.0, &other.0);
        Arc::ptr_eq(a, b) || (a.ty == b.ty && a.source == b.source && a.poison == b.poison)
    }
}

impl Eq for Tensor {}

impl Hash for Tensor {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.ty(), &self.0.source).hash(state);
    }
}
