//! Applies a function of elements to whole tensors, with broadcasting and poison.

use std::sync::LazyLock;

use isomer_ir::{Elements, Type, TypeKind};

use super::layout::{Axes, stored_strides, walk};
use super::repeated::on_cores;
use super::tensor::{fitting_count, read, room, write};
use super::{Format, Tensor, Value, shapes};

/// `i1`
pub(super) static BOOL: LazyLock<Type> = LazyLock::new(|| Type::integer(1));

/// A tensor as it is, or a plain number as a scalar of `element`.
pub(super) fn adopt(value: &Value, element: Type) -> Option<Tensor> {
    if let Some(tensor) = value.tensor() {
        return (tensor.ty().element() == element).then(|| tensor.clone());
    }
    let format = Format::of(element)?;
    let bits = format.adopt(value)?;
    let is_lost = format.float().zip(plain(value)).is_some_and(|(it, exact)| it.has_lost(exact, bits));
    Some(Tensor::from_bits(element, [bits])?.suspect_if(is_lost))
}

/// Both as tensors of one element type. At least one must be a tensor.
pub(super) fn pair(a: &Value, b: &Value) -> Option<[Tensor; 2]> {
    let element = a.tensor().or(b.tensor())?.ty().element();
    Some([adopt(a, element)?, adopt(b, element)?])
}

/// An int or a float, as a float.
pub(super) fn plain(value: &Value) -> Option<f64> {
    match value {
        Value::Int(number) => Some(*number as f64),
        Value::Float(real) => Some(real.0),
        _ => None,
    }
}

/// The type to which the operands broadcast, in the container of the first that has one.
pub(super) fn result_type(operands: &[&Tensor], element: Type) -> Option<Type> {
    let first = operands.first()?.ty();
    if operands.iter().all(|operand| operand.ty() == first) {
        return Some(first.with_element(element));
    }
    let shape = operands
        .iter()
        .try_fold(Axes::new(), |shape, operand| shapes::broadcast_extents(&shape, operand.shape()))?;
    let fitting = operands.iter().map(|operand| operand.ty()).filter(|ty| ty.shape() == Some(&shape));
    let container =
        fitting.min_by_key(|ty| !matches!(**ty, TypeKind::Tensor { .. } | TypeKind::Vector { .. }));
    Some(container.map_or_else(|| Type::tensor(&shape, element), |ty| ty.with_element(element)))
}

/// Applies `function` to the bits of each group of elements. Where an operand is poison, so is the result.
pub(super) fn map<const N: usize>(
    operands: [&Tensor; N],
    element: Type,
    function: impl FnMut([u128; N]) -> Option<u128>,
) -> Option<Tensor> {
    inherit_poison(map_bits(operands, element, function)?, &operands)
}

fn inherit_poison(result: Tensor, operands: &[&Tensor]) -> Option<Tensor> {
    operands.iter().filter_map(|it| it.poison()).try_fold(result, |result, mask| poison(&mask, &result))
}

/// `x`, with poison where `mask` is true too.
pub(super) fn poison(mask: &Tensor, x: &Tensor) -> Option<Tensor> {
    let cleared =
        map_bits([x, mask], x.ty().element(), |[bits, mask]| Some(if mask == 0 { bits } else { 0 }))?;
    let before = x.poison().unwrap_or_else(|| mask.clone());
    let mask = map_bits([&cleared, mask, &before], *BOOL, |[_, mask, before]| Some(mask | before))?;
    cleared.with_poison(Some(&mask))
}

fn map_bits<const N: usize>(
    operands: [&Tensor; N],
    element: Type,
    mut function: impl FnMut([u128; N]) -> Option<u128>,
) -> Option<Tensor> {
    on_cores(operands, |operands| map_stored(operands, element, &mut function))
}

fn map_stored<const N: usize>(
    operands: [&Tensor; N],
    element: Type,
    mut function: impl FnMut([u128; N]) -> Option<u128>,
) -> Option<Tensor> {
    let (ty, width) = (result_type(&operands, element)?, element.byte_width()?);
    let widths = operands.map(Tensor::element_bytes);
    let is_too_large =
        |operand: &&Tensor| operand.core().is_some() && fitting_count(operand.ty(), &operands).is_none();
    if width > 16 || widths.iter().any(|&width| width > 16) || operands.iter().any(is_too_large) {
        return None;
    }

    let inputs = operands.map(Tensor::elements);
    let data = inputs.each_ref().map(|input| &input.bytes()[..]);
    let mut bytes = Vec::new();
    if inputs.iter().all(Elements::is_splat) {
        bytes.reserve_exact(width);
        write(&mut bytes, function(data.map(read))?, width);
    } else {
        bytes.reserve_exact(room(ty, &operands)? * width);
        let shape = ty.shape()?;
        let strides = inputs.each_ref().map(|input| stored_strides(input, shape.len()));
        let mut has_failed = false;
        walk(shape, [0; N], strides.each_ref().map(|strides| &strides[..]), |at| {
            match function(std::array::from_fn(|i| read(&data[i][at[i] * widths[i]..][..widths[i]]))) {
                Some(bits) => write(&mut bytes, bits, width),
                None => has_failed = true,
            }
        });
        if has_failed {
            return None;
        }
    }
    Some(Tensor::from(Elements::new(ty, bytes)?).after(&operands))
}

/// Poison comes only from the condition and from the side that it chooses.
pub(super) fn select(choice: &Value, a: &Value, b: &Value) -> Option<Tensor> {
    let (choice, [a, b]) = (adopt(choice, *BOOL)?, pair(a, b)?);
    let choose = |a: &Tensor, b: &Tensor| {
        map_bits([a, b, &choice], a.ty().element(), |[a, b, choice]| Some(if choice == 1 { a } else { b }))
    };
    let mut result = choose(&a, &b)?;
    if a.is_poison() || b.is_poison() {
        let mask = |x: &Tensor| x.poison().or_else(|| adopt(&Value::Bool(false), *BOOL));
        result = poison(&choose(&mask(&a)?, &mask(&b)?)?, &result)?;
    }
    inherit_poison(result, &[&choice])
}

pub(super) fn poison_if(when: &Value, x: &Tensor) -> Option<Tensor> {
    if when.bool() == Some(false) {
        return Some(x.clone());
    }
    let when = adopt(when, *BOOL)?;
    inherit_poison(poison(&when, x)?, &[&when])
}

pub(super) fn trap_if(when: &Value, x: &Tensor) -> Option<Tensor> {
    let when = adopt(when, *BOOL)?;
    (!when.is_poison() && !when.has_truth(true)).then(|| x.clone())
}
