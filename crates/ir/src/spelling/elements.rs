//! Dense constants.

use num_bigint::{BigInt, Sign};

use super::{BOOL, Writer, float};
use crate::{Elements, MAX_NESTING, Signedness, Type, TypeKind};

/// Constants with more elements than this are written in hex.
const MAX_LISTED: u64 = 100;

impl Writer {
    /// What stands inside `dense<...>`.
    pub fn dense(&mut self, elements: &Elements) -> &mut Self {
        let (ty, bytes) = (elements.ty(), elements.bytes());
        let (element, shape) = (ty.element(), ty.shape().unwrap_or_default());
        // Versions of MLIR disagree on how Booleans are packed in hex.
        let is_long =
            ty.element_count().is_some_and(|count| count > MAX_LISTED) && element.width() != Some(1);
        if bytes.is_empty() {
            self
        } else if elements.is_splat() {
            self.element(bytes, element)
        } else if is_long || shape.len() > MAX_NESTING / 2 {
            self.text("\"0x");
            match &mut self.weights {
                Some(weights) => weights.push((self.out.len(), bytes.clone())),
                None => _ = faster_hex::hex_append_upper(bytes, &mut self.out),
            }
            self.text("\"")
        } else {
            self.rows(bytes, shape, element)
        }
    }

    fn rows(&mut self, bytes: &[u8], shape: &[i64], element: Type) -> &mut Self {
        let Some((&extent, inner)) = shape.split_first() else { return self.element(bytes, element) };
        let rows = bytes.chunks(bytes.len() / extent as usize);
        self.text("[").separated(rows, |out, row| out.rows(row, inner, element)).text("]")
    }

    /// Every element, with commas between them.
    pub fn flat_elements(&mut self, elements: &Elements) -> &mut Self {
        let (element, count) = (elements.ty().element(), elements.ty().element_count().unwrap_or_default());
        let values = elements.bytes().chunks(element.byte_width().unwrap_or(1)).cycle();
        self.separated(values.take(count as usize), |out, value| out.element(value, element))
    }

    pub fn element(&mut self, bytes: &[u8], ty: Type) -> &mut Self {
        let is_unsigned = match ty.kind() {
            TypeKind::Complex(part) => {
                let (real, imaginary) = bytes.split_at(bytes.len() / 2);
                return self.text("(").element(real, *part).text(",").element(imaginary, *part).text(")");
            }
            TypeKind::Float(kind) => {
                let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte));
                float::write(&mut self.out, bits, *kind);
                return self;
            }
            kind if *kind == BOOL => return self.show(bytes[0] != 0),
            TypeKind::Integer { signedness, .. } => *signedness == Signedness::Unsigned,
            TypeKind::Quantized(quantized) => !quantized.signed,
            _ => false,
        };
        let (value, width) = (BigInt::from_bytes_le(Sign::Plus, bytes), u64::from(ty.width().unwrap_or(0)));
        let is_negative = !is_unsigned && width > 0 && value.bits() == width;
        self.show(if is_negative { value - (BigInt::from(1) << width) } else { value })
    }
}
