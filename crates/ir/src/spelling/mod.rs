//! Types, attributes and locations, as MLIR writes them.

mod aliases;
mod elements;
mod float;

use std::fmt::{self, Display, Write};
use std::sync::Arc;

pub use aliases::Aliases;
use rustc_hash::FxHashMap;

use crate::{Attribute, DYNAMIC, FloatKind, Location, Name, Quantized, Signedness, Type, TypeKind};

/// Text under construction.
#[derive(Default)]
pub struct Writer {
    pub out: String,
    /// The aliases made so far, when a whole file is written.
    pub aliases: Option<Aliases>,
    /// The weights that are left out, when a whole file is written.
    pub weights: Option<Weights>,
    spellings: FxHashMap<Type, Box<str>>,
}

/// Places in a text, each with the bytes whose hex digits belong there.
pub type Weights = Vec<(usize, bytes::Bytes)>;

impl Writer {
    #[inline]
    pub fn text(&mut self, text: &str) -> &mut Self {
        // Punctuation is not worth a call to `memcpy`.
        match *text.as_bytes() {
            [byte @ ..0x80] => self.out.push(byte.into()),
            _ => self.out.push_str(text),
        }
        self
    }

    pub fn show(&mut self, value: impl Display) -> &mut Self {
        let _ = write!(self.out, "{value}");
        self
    }

    pub fn integer(&mut self, value: impl itoa::Integer) -> &mut Self {
        self.text(itoa::Buffer::new().format(value))
    }

    /// Writes each of `items`, with commas between them.
    pub fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (index, item) in items.into_iter().enumerate() {
            write(if index > 0 { self.text(", ") } else { self }, item);
        }
        self
    }

    /// What `write` writes, on the side.
    pub fn capture(&mut self, write: impl FnOnce(&mut Self) -> &mut Self) -> String {
        let (start, weights) = (self.out.len(), self.weights.take());
        write(self).weights = weights;
        self.out.split_off(start)
    }

    /// Takes back all but the first `length` bytes.
    pub fn rewind(&mut self, length: usize) {
        self.out.truncate(length);
        while self.weights.as_mut().and_then(|all| all.pop_if(|(at, _)| *at > length)).is_some() {}
    }

    pub fn string(&mut self, bytes: &[u8]) -> &mut Self {
        self.out.push('"');
        for &byte in bytes {
            match byte {
                b'\\' => self.out.push_str("\\\\"),
                b' '..=b'~' if byte != b'"' => self.out.push(byte.into()),
                _ => _ = faster_hex::hex_append_upper(&[byte], &mut self.text("\\").out),
            }
        }
        self.text("\"")
    }

    /// A name, in quotes if it needs them.
    pub fn name(&mut self, name: &str) -> &mut Self {
        if is_identifier(name) { self.text(name) } else { self.string(name.as_bytes()) }
    }

    pub fn ty(&mut self, ty: Type) -> &mut Self {
        if let Some(spelling) = self.spellings.get(&ty) {
            self.out.push_str(spelling);
            return self;
        }
        let spelling = self.capture(|out| out.new_type(ty));
        self.out.push_str(&spelling);
        self.spellings.insert(ty, spelling.into());
        self
    }

    pub fn types(&mut self, types: impl IntoIterator<Item = Type>) -> &mut Self {
        self.separated(types, Self::ty)
    }

    /// One type, or any other number in parentheses.
    pub fn result_types(&mut self, types: impl IntoIterator<Item = Type, IntoIter: Clone>) -> &mut Self {
        let types = types.into_iter();
        match itertools::Itertools::exactly_one(types.clone()) {
            Ok(only) if !matches!(only.kind(), TypeKind::Function { .. }) => self.ty(only),
            _ => self.text("(").types(types).text(")"),
        }
    }

    /// `(inputs) -> results`
    pub fn signature(
        &mut self,
        inputs: impl IntoIterator<Item = Type>,
        results: impl IntoIterator<Item = Type, IntoIter: Clone>,
    ) -> &mut Self {
        self.text("(").types(inputs).text(") -> ").result_types(results)
    }

    fn new_type(&mut self, ty: Type) -> &mut Self {
        match ty.kind() {
            TypeKind::None => self.text("none"),
            TypeKind::Index => self.text("index"),
            TypeKind::Integer { width, signedness: Signedness::Signless } => self.text("i").integer(*width),
            TypeKind::Integer { width, signedness: Signedness::Signed } => self.text("si").integer(*width),
            TypeKind::Integer { width, signedness: Signedness::Unsigned } => self.text("ui").integer(*width),
            TypeKind::Float(kind) => self.float_type(*kind),
            TypeKind::Complex(part) => self.text("complex<").ty(*part).text(">"),
            TypeKind::Tensor { encoding, .. } => {
                self.text("tensor<").shaped(ty).parameter(encoding, true).text(">")
            }
            TypeKind::MemRef { layout, space, .. } => {
                self.text("memref<").shaped(ty).parameter(layout, false).parameter(space, false).text(">")
            }
            TypeKind::Vector { shape, scalable, element } => {
                self.text("vector<");
                for (&extent, &is_scalable) in shape.iter().zip(scalable) {
                    let [open, close] = if is_scalable { ["[", "]x"] } else { ["", "x"] };
                    self.text(open).integer(extent).text(close);
                }
                self.ty(*element).text(">")
            }
            TypeKind::Tuple(parts) => self.text("tuple<").types(parts.iter().copied()).text(">"),
            TypeKind::Function { inputs, results } => {
                self.signature(inputs.iter().copied(), results.iter().copied())
            }
            TypeKind::Quantized(quantized) => self.quantized(quantized),
            TypeKind::Opaque(text) => self.text(text),
        }
    }

    fn float_type(&mut self, kind: FloatKind) -> &mut Self {
        self.text(FloatKind::NAMES.iter().find(|named| named.1 == kind).map_or("", |named| named.0))
    }

    fn shaped(&mut self, ty: Type) -> &mut Self {
        let Some(shape) = ty.shape() else { return self.text("*x").ty(ty.element()) };
        for &extent in shape {
            if extent == DYNAMIC { self.text("?") } else { self.integer(extent) }.text("x");
        }
        self.ty(ty.element())
    }

    fn parameter(&mut self, parameter: &Option<Attribute>, shows_type: bool) -> &mut Self {
        match parameter {
            Some(attribute) if shows_type => self.text(", ").attribute(attribute),
            Some(attribute) => self.text(", ").short_attribute(attribute),
            None => self,
        }
    }

    fn quantized(&mut self, quantized: &Quantized) -> &mut Self {
        self.text(if quantized.signed { "!quant.uniform<i" } else { "!quant.uniform<u" })
            .integer(quantized.width);
        if let Some((lowest, highest)) = quantized.range {
            self.show(format_args!("<{lowest}:{highest}>"));
        }
        self.text(":").ty(quantized.expressed);
        match quantized.axis {
            Some(axis) => self.text(":").integer(axis).text(", {"),
            None => self.text(", "),
        };
        for (index, &(scale, zero_point)) in quantized.parameters.iter().enumerate() {
            float::write(&mut self.text(if index > 0 { "," } else { "" }).out, scale.into(), FloatKind::F64);
            if zero_point != 0 {
                self.text(":").integer(zero_point);
            }
        }
        self.text(if quantized.axis.is_some() { "}>" } else { ">" })
    }

    pub fn attribute(&mut self, attribute: &Attribute) -> &mut Self {
        self.untyped_attribute(attribute);
        match attribute {
            Attribute::Integer(_, ty) if **ty == BOOL => self,
            Attribute::Float(_, kind) => self.text(" : ").float_type(*kind),
            Attribute::Dense(elements) => self.text(" : ").ty(elements.ty()),
            Attribute::Integer(_, ty) | Attribute::String(_, Some(ty)) | Attribute::Opaque(_, Some(ty)) => {
                self.text(" : ").ty(*ty)
            }
            _ => self,
        }
    }

    /// An attribute, without its type if that is the default for its literal.
    fn short_attribute(&mut self, attribute: &Attribute) -> &mut Self {
        match attribute {
            Attribute::Integer(value, ty) if **ty == I64 => self.show(value),
            Attribute::Float(bits, FloatKind::F64) => {
                let is_decimal = float::write(&mut self.out, *bits, FloatKind::F64);
                self.text(if is_decimal { "" } else { " : f64" })
            }
            _ => self.attribute(attribute),
        }
    }

    /// An attribute without the type that would follow it.
    pub fn untyped_attribute(&mut self, attribute: &Attribute) -> &mut Self {
        match attribute {
            Attribute::Unit => self.text("unit"),
            Attribute::Integer(_, ty) if **ty == BOOL => self.show(attribute.as_bool() == Some(true)),
            Attribute::Integer(value, _) => match attribute.as_i64() {
                Some(small) => self.integer(small),
                None => self.show(value),
            },
            Attribute::Float(bits, kind) => {
                float::write(&mut self.out, *bits, *kind);
                self
            }
            Attribute::String(bytes, _) => self.string(bytes),
            Attribute::Type(ty) => self.ty(*ty),
            Attribute::Array(items) => {
                self.text("[").separated(items.iter(), Self::short_attribute).text("]")
            }
            Attribute::Dictionary(dictionary) => self.dictionary(dictionary.entries()),
            Attribute::Symbol(path) => {
                for (index, name) in path.iter().enumerate() {
                    self.text(if index > 0 { "::@" } else { "@" }).name(name);
                }
                self
            }
            Attribute::Dense(elements) => self.text("dense<").dense(elements).text(">"),
            Attribute::DenseArray(elements) => {
                self.text("array<").ty(elements.ty().element());
                self.text(if elements.bytes().is_empty() { "" } else { ": " })
                    .flat_elements(elements)
                    .text(">")
            }
            Attribute::Location(location) => {
                self.text("loc(").location(location, Self::inline_location).text(")")
            }
            Attribute::Opaque(text, _) => self.opaque(text),
        }
    }

    fn opaque(&mut self, text: &Arc<str>) -> &mut Self {
        match self.aliases.as_mut().and_then(|aliases| aliases.of_attribute(text)) {
            Some(alias) => self.out.push_str(alias),
            None => self.out.push_str(text),
        }
        self
    }

    pub fn dictionary<'a>(&mut self, entries: impl IntoIterator<Item = &'a (Name, Attribute)>) -> &mut Self {
        self.text("{").separated(entries, |out, (name, value)| match value {
            Attribute::Unit => out.name(name),
            _ => out.name(name).text(" = ").attribute(value),
        });
        self.text("}")
    }

    pub fn inline_location(&mut self, location: &Location) -> &mut Self {
        self.location(location, Self::inline_location)
    }

    /// What stands inside `loc(...)`, with `part` for the locations within it.
    pub fn location(
        &mut self,
        location: &Location,
        part: for<'w> fn(&'w mut Self, &Location) -> &'w mut Self,
    ) -> &mut Self {
        match location {
            Location::Unknown => self.text("unknown"),
            Location::File(file, line, column) => {
                self.string(file.as_bytes()).show(format_args!(":{line}:{column}"))
            }
            Location::Range(range) => {
                let (file, [line, column, last_line, last_column]) = **range;
                self.location(&Location::File(file, line, column), part).text(" to ");
                if last_line == line { self } else { self.integer(last_line) }.text(":").integer(last_column)
            }
            Location::Named(named) if named.1 == Location::Unknown => self.string(named.0.as_bytes()),
            Location::Named(named) => part(self.string(named.0.as_bytes()).text("("), &named.1).text(")"),
            Location::CallSite(call) => {
                part(part(self.text("callsite("), &call.0).text(" at "), &call.1).text(")")
            }
            Location::Fused(fused) => {
                self.text("fused");
                if let Some(metadata) = &fused.0 {
                    self.text("<").attribute(metadata).text(">");
                }
                self.text("[").separated(&fused.1, part).text("]")
            }
        }
    }
}

/// Whether a bare name may start with `byte`.
#[inline]
pub fn starts_identifier(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_'
}

/// Whether a bare name may go on with `byte`.
#[inline]
pub fn continues_identifier(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let (mut table, mut index) = ([false; 256], 0);
        while index < table.len() {
            table[index] = (index as u8).is_ascii_alphanumeric() || matches!(index as u8, b'_' | b'$' | b'.');
            index += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// Whether `text` can be written without quotes.
pub fn is_identifier(text: &str) -> bool {
    text.bytes().next().is_some_and(starts_identifier) && text.bytes().all(continues_identifier)
}

/// `i1`
pub const BOOL: TypeKind = TypeKind::Integer { width: 1, signedness: Signedness::Signless };
const I64: TypeKind = TypeKind::Integer { width: 64, signedness: Signedness::Signless };

/// As MLIR writes it.
impl Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Writer::default().ty(*self).out)
    }
}

/// As MLIR writes it.
impl Display for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Writer::default().attribute(self).out)
    }
}

/// As MLIR writes it, with `loc(...)` around it.
impl Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Writer::default().text("loc(").inline_location(self).text(")").out)
    }
}
