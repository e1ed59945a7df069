//! Types and their extents. A negative extent is dynamic, and below [`DYNAMIC`] it is a symbol.

use isomer_ir::{DYNAMIC, Quantized, Signedness, Type, TypeKind};

use super::Value;
use super::layout::Axes;

#[inline]
pub(super) fn extent(number: i64) -> Value {
    if number < 0 { Value::Extent(number) } else { Value::Int(number) }
}

/// The extent of `x` along an axis.
pub(super) fn along(x: &Value, axis: i64) -> Option<i64> {
    let shape = x.ty()?.shape()?;
    Some(shape[super::layout::axis(axis, shape.len())?])
}

/// The extents in a list, none of which may be a negative int.
pub(super) fn extents(list: &Value) -> Option<Axes> {
    let number = |item: &Value| match *item {
        Value::Int(number @ 0..) | Value::Extent(number) => Some(number),
        _ => None,
    };
    list.items()?.iter().map(number).collect()
}

/// The shape to which both broadcast.
pub fn broadcast_extents(a: &[i64], b: &[i64]) -> Option<Axes> {
    let (long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
    let mut shape = Axes::from_slice(long);
    for (extent, &other) in shape.iter_mut().rev().zip(short.iter().rev()) {
        *extent = match (*extent, other) {
            (a, b) if a == b => a,
            (1, kept) | (kept, 1) => kept,
            (0.., 0..) => return None,
            (a, b) => a.max(b).max(DYNAMIC),
        };
    }
    Some(shape)
}

/// Whether the types are the same, apart from the symbols for their dynamic extents.
pub(super) fn are_spelled_alike(a: Type, b: Type) -> bool {
    match (a.kind(), b.kind()) {
        (
            TypeKind::Tensor { shape: Some(first), element, encoding },
            TypeKind::Tensor { shape: Some(second), element: other, encoding: another },
        ) => {
            let [first, second] =
                [first, second].map(|shape| shape.iter().map(|&extent| extent.max(DYNAMIC)));
            (element, encoding) == (other, another) && first.eq(second)
        }
        _ => a == b,
    }
}

pub(super) fn is_static(ty: Type) -> bool {
    ty.shape().is_some_and(|shape| shape.iter().all(|&extent| extent >= 0))
}

pub(super) fn size(ty: Type) -> Option<Value> {
    if let Some(count) = ty.element_count() {
        return count.try_into().ok().map(Value::Int);
    }
    ty.shape()?.iter().try_fold(Value::Int(1), |size, &next| super::operators::mul(&size, &extent(next)))
}

pub(super) fn quantized(ty: Type) -> Option<&'static Quantized> {
    if let TypeKind::Quantized(quantized) = ty.element().kind() { Some(quantized) } else { None }
}

/// The scale and zero point of a type that has one of each.
pub(super) fn quantization(ty: Type) -> Option<(f64, i64)> {
    let &[(scale, zero_point)] = &*quantized(ty)?.parameters else { return None };
    Some((f64::from_bits(scale), zero_point))
}

pub(super) fn integer_type(width: i64, signedness: Signedness) -> Option<Type> {
    let width = u32::try_from(width).ok().filter(|width| (1..1 << 24).contains(width))?;
    Some(Type::new(TypeKind::Integer { width, signedness }))
}

/// A memref has no symbols for its dynamic extents.
pub fn memref_type(shape: &Value, element: Type) -> Option<Type> {
    let shape = extents(shape)?.iter().map(|&extent| extent.max(DYNAMIC)).collect();
    Some(Type::new(TypeKind::MemRef { shape: Some(shape), element, layout: None, space: None }))
}
