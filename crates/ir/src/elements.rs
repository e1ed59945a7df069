//! The storage of dense constants.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use bytes::Bytes;

use super::{Type, TypeKind};

/// The contents of a dense constant, shared and bit for bit.
///
/// Elements are little-endian and row-major, each in [`Type::byte_width`] bytes with unused high bits clear.
/// When all are equal only one is stored, so a splat is never expanded and equal constants have equal bytes.
/// Integers of 2 or 4 bits that arrive packed stay packed until [`Self::bytes`] is asked for.
#[derive(Clone, Debug)]
pub struct Elements(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    ty: Type,
    /// At least one of `bytes` and `packed` is set; for a splat, `bytes` is.
    bytes: OnceLock<Bytes>,
    packed: OnceLock<Bytes>,
    digest: OnceLock<u64>,
    is_splat: bool,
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
        let ((packed, digest), is_splat) = (Default::default(), bytes.len() == width);
        Some(Self(Arc::new(Contents { ty, bytes: bytes.into(), packed, digest, is_splat })))
    }

    /// Takes every element of a 2-bit or 4-bit integer type, packed from the low bits of each byte up.
    pub fn from_packed(ty: Type, mut packed: Bytes) -> Option<Self> {
        let (bits, count) = (packed_bits(ty)?, usize::try_from(ty.element_count()?).ok()?);
        if packed.len() != count.div_ceil(8 / bits) {
            return None;
        }
        let skipped = packed.len().saturating_sub(2);
        let end = unpack(&packed[skipped..], bits, count - skipped * (8 / bits));
        if end.iter().all(|value| *value == end[0]) && packed[..skipped].iter().all(|&b| b == packed[skipped])
        {
            return Self::new(ty, end.slice(..count.min(1)));
        }
        let clean_end = pack(&end, bits);
        if clean_end != packed[skipped..] {
            packed = [&packed[..skipped], &clean_end].concat().into();
        }
        let (bytes, digest) = Default::default();
        Some(Self(Arc::new(Contents { ty, bytes, packed: packed.into(), digest, is_splat: false })))
    }

    /// The stored elements at their smallest: [`Self::bytes`], but packed for integers of 2 or 4 bits.
    pub fn packed(&self) -> &Bytes {
        match packed_bits(self.ty()) {
            Some(bits) if !self.is_splat() => self.0.packed.get_or_init(|| pack(self.bytes(), bits)),
            _ => self.bytes(),
        }
    }

    /// The type, whose shape is static.
    pub fn ty(&self) -> Type {
        self.0.ty
    }

    /// The stored bytes: one element if this is a splat, else all.
    pub fn bytes(&self) -> &Bytes {
        self.0.bytes.get_or_init(|| {
            let (bits, count) = packed_bits(self.ty()).zip(self.ty().element_count()).expect("it is packed");
            unpack(self.0.packed.wait(), bits, count as usize)
        })
    }

    /// Whether there are elements and all are equal.
    pub fn is_splat(&self) -> bool {
        self.0.is_splat
    }

    /// Every element, if they are integers of at most 64 bits. This expands a splat.
    pub fn integers(&self) -> Option<Vec<i64>> {
        let element = self.ty().element();
        let size =
            element.byte_width().filter(|&size| size <= 8 && matches!(*element, TypeKind::Integer { .. }))?;
        let values = self.bytes().chunks(size).map(|bytes| {
            let sign = i64::from(bytes[size - 1].cast_signed() >> 7);
            bytes.iter().rfold(sign, |value, &byte| value << 8 | i64::from(byte))
        });
        Some(values.cycle().take(self.ty().element_count()? as usize).collect())
    }

    /// A hash of the bytes, computed once.
    pub fn digest(&self) -> u64 {
        *self.0.digest.get_or_init(|| xxhash_rust::xxh3::xxh3_64(self.packed()))
    }
}

fn packed_bits(ty: Type) -> Option<usize> {
    let is_integer = matches!(*ty.element(), TypeKind::Integer { .. } | TypeKind::Quantized(_));
    ty.element().width().filter(|width| is_integer && matches!(width, 2 | 4)).map(|width| width as usize)
}

fn pack(values: &[u8], bits: usize) -> Bytes {
    let byte = |group: &[u8]| group.iter().rfold(0, |byte, value| byte << bits | value);
    values.chunks(8 / bits).map(byte).collect()
}

fn unpack(packed: &[u8], bits: usize, count: usize) -> Bytes {
    (0..count).map(|index| packed[index * bits / 8] >> (index * bits % 8) & ((1 << bits) - 1)).collect()
}

impl PartialEq for Elements {
    fn eq(&self, other: &Self) -> bool {
        let same_kind = self.ty() == other.ty() && self.is_splat() == other.is_splat();
        Arc::ptr_eq(&self.0, &other.0) || (same_kind && self.packed() == other.packed())
    }
}

impl Eq for Elements {}

impl Hash for Elements {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.ty(), self.digest()).hash(state);
    }
}
