//! Interned types.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;

use isomer_lang::catalog::Scalar;
pub use isomer_lang::catalog::{FloatKind, Signedness};
use rustc_hash::FxBuildHasher;

use super::pool::Pool;
use super::{Attribute, Name};

pub(crate) static POOL: Pool<TypeKind> = Pool::new();

/// The extent of a dimension that is known only at run time (`?`).
pub const DYNAMIC: i64 = -1;

/// An interned type: copied and compared in constant time. It dereferences to its [`TypeKind`].
#[derive(Clone, Copy, Debug, Eq)]
pub struct Type(&'static TypeKind);

/// The structure of a [`Type`]. A `shape` of `None` is unranked.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "these are MLIR's builtin types, under MLIR's names")]
pub enum TypeKind {
    None,
    Index,
    Integer {
        width: u32,
        signedness: Signedness,
    },
    Float(FloatKind),
    Complex(Type),
    Tensor {
        shape: Option<Box<[i64]>>,
        element: Type,
        encoding: Option<Attribute>,
    },
    Vector {
        shape: Box<[i64]>,
        scalable: Box<[bool]>,
        element: Type,
    },
    MemRef {
        shape: Option<Box<[i64]>>,
        element: Type,
        layout: Option<Attribute>,
        space: Option<Attribute>,
    },
    Tuple(Box<[Type]>),
    Function {
        inputs: Box<[Type]>,
        results: Box<[Type]>,
    },
    Quantized(Quantized),
    /// Any other dialect's type, as written, from the `!` on.
    Opaque(Name),
}

/// `!quant.uniform`: a real number is `scale * (stored - zero_point)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Quantized {
    /// The width of the stored integer.
    pub width: u32,
    /// Whether the stored integer is signed.
    pub signed: bool,
    /// The lowest and highest stored values, where they are narrower than the width allows.
    pub range: Option<(i64, i64)>,
    /// The float type that it stands for.
    pub expressed: Type,
    /// The dimension along which the parameters vary, for per-axis quantization.
    pub axis: Option<u32>,
    /// The bits of each `f64` scale, with its zero point.
    pub parameters: Box<[(u64, i64)]>,
}

impl Type {
    /// The one type with this structure.
    pub fn new(kind: TypeKind) -> Self {
        if let TypeKind::Tensor { shape: Some(shape), element, encoding: None } = &kind {
            return Self::tensor(shape, *element);
        }
        // These are few, and statics hold some of them.
        let is_always_kept = matches!(
            kind,
            TypeKind::None | TypeKind::Index | TypeKind::Float(_) | TypeKind::Integer { width: ..=128, .. }
        );
        let hash = FxBuildHasher.hash_one(&kind);
        Self(POOL.intern((kind, hash), is_always_kept, TypeKind::eq, |kind| kind))
    }

    /// The signless integer type of `width` bits.
    pub fn integer(width: u32) -> Self {
        Self::new(TypeKind::Integer { width, signedness: Signedness::Signless })
    }

    /// A float type.
    pub fn float(kind: FloatKind) -> Self {
        Self::new(TypeKind::Float(kind))
    }

    /// A ranked tensor type.
    pub fn tensor(shape: &[i64], element: Type) -> Self {
        // Most of them exist, so the shape is copied only if need be.
        let is_same = |kind: &TypeKind, _: &()| match kind {
            TypeKind::Tensor { shape: Some(own), element: its, encoding: None } => {
                *its == element && **own == *shape
            }
            _ => false,
        };
        let make = |()| TypeKind::Tensor { shape: Some(shape.into()), element, encoding: None };
        Self(POOL.intern(((), FxBuildHasher.hash_one((shape, element))), false, is_same, make))
    }

    /// A function type.
    pub fn function(inputs: &[Type], results: &[Type]) -> Self {
        Self::new(TypeKind::Function { inputs: inputs.into(), results: results.into() })
    }

    /// The structure of this type.
    #[inline]
    pub fn kind(self) -> &'static TypeKind {
        self.0
    }

    /// The extents: empty for a scalar, `None` for an unranked type.
    #[inline]
    pub fn shape(self) -> Option<&'static [i64]> {
        match self.kind() {
            TypeKind::Tensor { shape, .. } | TypeKind::MemRef { shape, .. } => shape.as_deref(),
            TypeKind::Vector { shape, .. } => Some(shape),
            _ => Some(&[]),
        }
    }

    /// The type of one element; a scalar type is its own element.
    #[inline]
    pub fn element(self) -> Type {
        match self.kind() {
            TypeKind::Tensor { element, .. }
            | TypeKind::MemRef { element, .. }
            | TypeKind::Vector { element, .. } => *element,
            _ => self,
        }
    }

    /// The same container around another element type.
    pub fn with_element(self, new: Type) -> Type {
        if self.element() == new {
            return self;
        }
        if let TypeKind::Tensor { shape: Some(shape), encoding: None, .. } = self.kind() {
            return Self::tensor(shape, new);
        }
        let mut kind = self.kind().clone();
        match &mut kind {
            TypeKind::Tensor { element, .. }
            | TypeKind::MemRef { element, .. }
            | TypeKind::Vector { element, .. } => *element = new,
            _ => return new,
        }
        Type::new(kind)
    }

    /// The number of elements, if the shape is static and the count fits.
    pub fn element_count(self) -> Option<u64> {
        self.shape()?.iter().try_fold(1u64, |count, &extent| count.checked_mul(extent.try_into().ok()?))
    }

    /// The number of bits in a scalar of this type. `index` counts as 64.
    #[inline]
    pub fn width(self) -> Option<u32> {
        match self.kind() {
            TypeKind::Index => Some(64),
            TypeKind::Integer { width, .. } => Some(*width),
            TypeKind::Float(kind) => Some(kind.width()),
            TypeKind::Quantized(quantized) => Some(quantized.width),
            _ => None,
        }
    }

    /// The number of bytes that a scalar of this type takes in [`Elements`](super::Elements).
    #[inline]
    pub fn byte_width(self) -> Option<usize> {
        let (parts, part) = if let TypeKind::Complex(part) = self.kind() { (2, *part) } else { (1, self) };
        Some(parts * part.width()?.div_ceil(8).max(1) as usize)
    }
}

impl PartialEq for Type {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Hash for Type {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Self {
        Self::new(match scalar {
            Scalar::Index => TypeKind::Index,
            Scalar::Integer(width, signedness) => TypeKind::Integer { width, signedness },
            Scalar::Float(kind) => TypeKind::Float(kind),
        })
    }
}

impl Deref for Type {
    type Target = TypeKind;

    fn deref(&self) -> &TypeKind {
        self.kind()
    }
}
