//! Dense constants.

use isomer_ir::{Attribute, Elements, Type, TypeKind};
use num_bigint::Sign;

use super::numbers::MAX_CONSTANT_BITS;
use super::{Parser, Result, fail};

/// Clears the bits that elements of `element` do not use.
fn clear_padding(bytes: &mut [u8], element: Type) {
    let part = if let TypeKind::Complex(part) = element.kind() { *part } else { element };
    if let (Some(width), Some(size)) = (part.width(), part.byte_width())
        && width as usize != 8 * size
    {
        bytes.chunks_exact_mut(size).for_each(|value| value[size - 1] &= (1 << (width % 8)) - 1);
    }
}

/// Gives each Boolean a byte, where the hex form has eight to a byte.
fn unpack_bits(bytes: Vec<u8>, count: u64) -> Vec<u8> {
    if bytes.len() as u64 == count.div_ceil(8) {
        (0..count as usize).map(|index| bytes[index / 8] >> (index % 8)).collect()
    } else {
        bytes
    }
}

impl Parser<'_> {
    /// `<[1, 2]> : tensor<2xi32>`
    pub(super) fn dense(&mut self, known: Option<Type>) -> Result<Attribute> {
        // The literal can only be read once its type is known, and that comes after it.
        let start = self.at;
        if !self.looks_at("<") {
            return self.expected("'<'");
        }
        let literal = self.take(self.group_end(start, true)?);
        let (type_start, ty) = (self.at, known.map_or_else(|| self.colon_type(), Ok)?);
        let is_shaped = ty.element() != ty;
        let (true, Some(shape), Some(count)) = (is_shaped, ty.shape(), ty.element_count()) else {
            return fail(type_start, format!("a dense constant needs a static shape, not {ty}"));
        };
        let element = ty.element();
        let Some(size) = element.byte_width() else {
            return Ok(Attribute::Opaque(format!("dense{}", literal.replace("\r\n", "\n")).into(), Some(ty)));
        };
        if size > MAX_CONSTANT_BITS as usize / 8 {
            return fail(type_start, format!("integer constants are limited to {MAX_CONSTANT_BITS} bits"));
        }

        let end = std::mem::replace(&mut self.at, start);
        let mut bytes = vec![];
        self.expect("<")?;
        match self.peek() {
            b'>' => {}
            b'"' if element.width() == Some(1) => bytes = unpack_bits(self.hex(literal)?, count),
            b'"' => bytes = self.hex(literal)?,
            b'[' => self.rows(shape, element, &mut bytes)?,
            _ => self.element(element, &mut bytes)?,
        }
        self.expect(">")?;
        self.at = end;
        clear_padding(&mut bytes, element);
        let length = bytes.len();
        match Elements::new(ty, bytes) {
            Some(elements) => Ok(Attribute::Dense(elements)),
            None => fail(start, format!("{length} bytes of elements do not fit {ty}")),
        }
    }

    /// `"0x0A0B"`, at the start of `literal`.
    fn hex(&mut self, literal: &str) -> Result<Vec<u8>> {
        let start = self.at;
        // Weights are spelled like this, and need no second search for their end.
        let text = match literal.strip_prefix("<\"").and_then(|rest| rest.strip_suffix("\">")) {
            Some(text) => {
                self.advance(text.len() + 2);
                text.as_bytes().into()
            }
            None => self.string()?,
        };
        let bytes = text.strip_prefix(b"0x").and_then(|digits| faster_hex::hex_decode_vec(digits).ok());
        bytes.map_or_else(|| fail(start, "expected pairs of hex digits after '0x'"), Ok)
    }

    fn rows(&mut self, shape: &[i64], element: Type, bytes: &mut Vec<u8>) -> Result {
        let Some((&extent, inner)) = shape.split_first() else { return self.element(element, bytes) };
        let (start, mut count) = (self.at, 0);
        self.nested(|parser| {
            parser.delimited("[", "]", |parser| {
                count += 1;
                parser.rows(inner, element, bytes)
            })
        })?;
        if count != extent {
            return fail(start, format!("expected {extent} items in this list, found {count}"));
        }
        Ok(())
    }

    /// One element of type `ty`, whose bytes go at the end of `bytes`.
    pub fn element(&mut self, ty: Type, bytes: &mut Vec<u8>) -> Result {
        let size = ty.byte_width().unwrap_or_default();
        match ty.kind() {
            TypeKind::Float(kind) => bytes.extend(&self.number()?.float(*kind)?.to_le_bytes()[..size]),
            TypeKind::Complex(part) => {
                self.enclosed("(", ",", |parser| parser.element(*part, bytes))?;
                self.element(*part, bytes)?;
                self.expect(")")?;
            }
            TypeKind::Integer { width: 1, .. } if self.eat("true") => bytes.push(1),
            TypeKind::Integer { width: 1, .. } if self.eat("false") => bytes.push(0),
            _ => {
                let (value, end) = (self.number()?.integer(ty)?, bytes.len() + size);
                bytes.extend(value.to_signed_bytes_le());
                bytes.resize(end, if value.sign() == Sign::Minus { 0xFF } else { 0 });
                clear_padding(&mut bytes[end - size..], ty);
            }
        }
        Ok(())
    }

    /// `i32: 1, 2`
    pub(super) fn dense_array(&mut self) -> Result<Attribute> {
        let element = self.number_type()?;
        let mut bytes = vec![];
        if self.eat(":") {
            self.separated(|parser| parser.element(element, &mut bytes))?;
        }
        Ok(array_of(element, bytes))
    }

    /// `[1, 2]`, as a dense array of `element`, an integer or float type.
    pub fn bare_dense_array(&mut self, element: Type) -> Result<Attribute> {
        let mut bytes = vec![];
        self.delimited("[", "]", |parser| parser.element(element, &mut bytes))?;
        Ok(array_of(element, bytes))
    }

    /// `1, 2`, likewise.
    pub fn unbracketed_dense_array(&mut self, element: Type, has_items: bool) -> Result<Attribute> {
        let mut bytes = vec![];
        if has_items {
            self.separated(|parser| parser.element(element, &mut bytes))?;
        }
        Ok(array_of(element, bytes))
    }
}

fn array_of(element: Type, bytes: Vec<u8>) -> Attribute {
    let count = bytes.len() / element.byte_width().expect("integers and floats have a width");
    let elements = Elements::new(Type::tensor(&[count as i64], element), bytes);
    Attribute::DenseArray(elements.expect("the count comes from the bytes"))
}
