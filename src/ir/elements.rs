use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use bytes::Bytes;

use super::Type;

/// The contents of a dense constant, shared and bit for bit.
///
/// Elements are little-endian and row-major, each in [`Type::byte_width`] bytes with unused high bits clear.
/// When all are equal only one is stored, so a splat is never expanded and equal constants have equal bytes.
#[derive(Clone, Debug)]
pub struct Elements(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    ty: Type,
    bytes: Bytes,
    digest: OnceLock<u64>,
}

impl Elements {
    /// Takes the bytes of every element, or of one for a splat. `None` if they do not fit the type.
    pub fn new(ty: Type, bytes: impl Into<Bytes>) -> Option<Self> {
        let mut bytes: Bytes = bytes.into();
        let (width, count) = (ty.element().byte_width()?, ty.element_count()?);
        if bytes.len() != width && Some(bytes.len() as u64) != count.checked_mul(width as u64) {
            return None;
        }
        if count == 0 {
            bytes.clear();
        } else if bytes.len() > width && bytes[width..] == bytes[..bytes.len() - width] {
            bytes = Bytes::copy_from_slice(&bytes[..width]);
        }
        Some(Self(Arc::new(Contents { ty, bytes, digest: OnceLock::new() })))
    }

    /// The type, whose shape is static.
    pub fn ty(&self) -> Type {
        self.0.ty
    }

    /// The stored bytes: one element if this is a splat, else all.
    pub fn bytes(&self) -> &Bytes {
        &self.0.bytes
    }

    /// Whether there are elements and all are equal.
    pub fn is_splat(&self) -> bool {
        Some(self.bytes().len()) == self.ty().element().byte_width()
    }

    /// A hash of the bytes, computed once.
    pub fn digest(&self) -> u64 {
        *self.0.digest.get_or_init(|| xxhash_rust::xxh3::xxh3_64(self.bytes()))
    }
}

impl PartialEq for Elements {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.ty() == other.ty() && self.bytes() == other.bytes())
    }
}

impl Eq for Elements {}

impl Hash for Elements {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.ty(), self.digest()).hash(state);
    }
}
