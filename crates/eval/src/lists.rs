//! Lists, and the passage between them and tensors.

use std::mem;
use std::rc::Rc;

use isomer_ir::Type;
use isomer_lang::program::MAX_ITEMS;

use super::allowance::{limited, spend, visit};
use super::layout::Axes;
use super::{Format, IntFormat, Tensor, Value, operators};

pub(super) fn numbers(list: &Value) -> Option<Axes> {
    visit(list)?.iter().map(Value::int).collect()
}

pub(super) fn range(start: i64, end: i64) -> Option<Value> {
    spend(Some(end.checked_sub(start)?.max(0) as usize).filter(|&length| length <= MAX_ITEMS)?)?;
    Some((start..end).map(Value::Int).collect())
}

pub(super) fn join<'a>(lists: impl IntoIterator<Item = &'a Value> + Clone) -> Option<Value> {
    let length = lists.clone().into_iter().try_fold(0, |length, list| Some(length + visit(list)?.len()))?;
    let mut items = lists.into_iter().flat_map(Value::one_or_many);
    // With the length known, the list is allocated once.
    (length <= MAX_ITEMS).then(|| (0..length).map(|_| items.next().cloned().unwrap_or_default()).collect())
}

pub(super) fn offsets(items: &[Value]) -> Option<Value> {
    let mut offsets = vec![Value::Int(0)];
    for item in items {
        offsets.push(operators::add(offsets.last()?, item)?);
    }
    Some(Value::List(offsets.into()))
}

pub(super) fn index_of(items: &[Value], item: &Value) -> Option<i64> {
    let place = items.iter().position(|other| operators::same(other, item) != Some(false))?;
    operators::same(&items[place], item).map(|_| place as i64)
}

/// Whether some item of a list, or some element of a Boolean tensor, is `wanted`.
pub(super) fn has_truth(items: &Value, wanted: bool) -> Option<bool> {
    let Some(tensor) = items.tensor() else {
        return visit(items)?.iter().try_fold(false, |found, item| Some(found | (item.bool()? == wanted)));
    };
    let is_boolean = tensor.ty().element().width() == Some(1) && !tensor.is_poison();
    is_boolean.then(|| tensor.has_truth(wanted))
}

/// The elements of an integer tensor.
pub(super) fn integers(x: &Tensor) -> Option<Vec<i64>> {
    let format = Format::of(x.ty())?.int().filter(|_| !x.is_poison())?;
    let number =
        |bits| if format.signed { format.decode(bits).try_into().ok() } else { i64::try_from(bits).ok() };
    x.map_bits(number)?.into_iter().collect()
}

pub(super) fn ints(x: &Tensor) -> Option<Value> {
    (x.count() <= MAX_ITEMS).then(|| spend(x.count()))??;
    // Shapes, axes and orders are such constants, and most rules read one.
    if Format::of(x.ty()) == Some(Format::Int(IntFormat::I32)) && !x.is_poison() {
        let elements = x.elements();
        let (words, step) = (elements.bytes().as_chunks().0, usize::from(!elements.is_splat()));
        return Some(
            (0..x.count()).map(|at| Value::Int(i32::from_le_bytes(words[at * step]).into())).collect(),
        );
    }
    Some(integers(x)?.into_iter().map(Value::Int).collect())
}

pub(super) fn vector(items: &[Value], element: Type) -> Option<Tensor> {
    let format = Format::of(element)?;
    let bits: Option<Vec<u128>> = items.iter().map(|item| format.adopt(item)).collect();
    Tensor::from_bits(Type::tensor(&[items.len() as i64], element.element()), bits?)
}

/// The list of what `item` gives for each item of `list`. It fails, or says whether there is an item.
pub fn comprehend(list: &Value, item: &mut dyn FnMut(&Value) -> Option<Option<Value>>) -> Option<Value> {
    limited(|| {
        let (items, mut count) = (visit(list)?, 0);
        let mut results: Rc<[Value]> = items.iter().map(|_| Value::None).collect();
        let places = Rc::get_mut(&mut results)?;
        for each in items {
            if let Some(kept) = item(each)? {
                // That is a `none`, which is not worth a call of `drop`.
                mem::forget(mem::replace(&mut places[count], kept));
                count += 1;
            }
        }
        let is_full = count == items.len();
        Some(if is_full { Value::List(results) } else { places[..count].iter_mut().map(mem::take).collect() })
    })
}
