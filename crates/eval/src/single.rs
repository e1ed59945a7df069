//! Plain loops for the usual element types, in the arithmetic and the tests that weights and masks go through.

use std::cmp::Ordering;

use isomer_ir::{Elements, FloatKind, Type, TypeKind};

use super::arithmetic::Binary;
use super::deferred::Recipe;
use super::elementwise::{BOOL, result_type};
use super::layout::{broadcast_strides, stored_strides, strides, walk};
use super::tensor::room;
use super::{FloatFormat, Format, IntFormat, Tensor};

type Word = [u8; 4];

fn is_plain(x: &Tensor) -> bool {
    *x.ty().element() == TypeKind::Float(FloatKind::F32) && !x.is_poison()
}

/// `a op b`, where bounds on the operands or on the result show that no element needs a closer look.
pub(super) fn compute(op: Binary, a: &Tensor, b: &Tensor) -> Option<Tensor> {
    (is_plain(a) && is_plain(b)).then_some(())?;
    let is_normal =
        |sum: &Tensor| sum.magnitudes().is_some_and(|sizes| sizes.least >= f32::MIN_POSITIVE.into());
    match op {
        Binary::Mul => {
            Recipe::Mul([a.clone(), b.clone()]).magnitudes().and_then(|_| map_floats(a, b, |a, b| a * b))
        }
        Binary::Div => {
            Recipe::Div([a.clone(), b.clone()]).magnitudes().and_then(|_| map_floats(a, b, |a, b| a / b))
        }
        Binary::Add => map_floats(a, b, |a, b| a + b).filter(is_normal),
        Binary::Sub => map_floats(a, b, |a, b| a - b).filter(is_normal),
        _ => None,
    }
}

pub(super) fn copysign(a: &Tensor, b: &Tensor) -> Option<Tensor> {
    (is_plain(a) && is_plain(b)).then(|| map_floats(a, b, f32::copysign))?
}

/// Whether the order of each two elements passes `test`.
pub(super) fn compare(a: &Tensor, b: &Tensor, test: impl Fn(Option<Ordering>) -> bool) -> Option<Tensor> {
    let truth = |order| [u8::from(test(order))];
    match Format::of(a.ty())? {
        Format::Float(FloatFormat::F32) => {
            map(a, b, *BOOL, |a, b| truth(f32::from_le_bytes(a).partial_cmp(&f32::from_le_bytes(b))))
        }
        Format::Int(IntFormat::I32) => {
            map(a, b, *BOOL, |a, b| truth(i32::from_le_bytes(a).partial_cmp(&i32::from_le_bytes(b))))
        }
        Format::Int(IntFormat { width: ..=8, signed: false }) => {
            map(a, b, *BOOL, |[a], [b]| truth(a.partial_cmp(&b)))
        }
        _ => None,
    }
}

fn map_floats(a: &Tensor, b: &Tensor, function: impl Fn(f32, f32) -> f32) -> Option<Tensor> {
    map(a, b, a.ty().element(), |a, b| function(f32::from_le_bytes(a), f32::from_le_bytes(b)).to_le_bytes())
}

/// Applies `function` row by row, if the operands are what such a loop is for.
fn map<const IN: usize, const OUT: usize>(
    a: &Tensor,
    b: &Tensor,
    element: Type,
    function: impl Fn([u8; IN], [u8; IN]) -> [u8; OUT],
) -> Option<Tensor> {
    if a.is_poison() || b.is_poison() || (a.is_splat() && b.is_splat()) {
        return None;
    }
    let ty = result_type(&[a, b], element)?;
    let (&row, outer) = ty.shape()?.split_last().filter(|(row, _)| **row > 0)?;
    let mut words: Vec<[u8; OUT]> = Vec::with_capacity(room(ty, &[a, b])?);
    let inputs = [a.elements(), b.elements()];
    let [left, right] = inputs.each_ref().map(|input| input.bytes().as_chunks::<IN>().0);
    let [left_strides, right_strides] = inputs.each_ref().map(|input| stored_strides(input, outer.len() + 1));
    let apply = |a: &[u8; IN], b: &[u8; IN]| function(*a, *b);
    let (row, varies) = (row as usize, (left_strides[outer.len()] != 0, right_strides[outer.len()] != 0));
    walk(outer, [0, 0], [&left_strides, &right_strides], |[a, b]| match varies {
        (true, true) => {
            words.extend(left[a..][..row].iter().zip(&right[b..][..row]).map(|(a, b)| apply(a, b)))
        }
        (true, false) => words.extend(left[a..][..row].iter().map(|a| apply(a, &right[b]))),
        (false, true) => words.extend(right[b..][..row].iter().map(|b| apply(&left[a], b))),
        (false, false) => words.extend(std::iter::repeat_n(apply(&left[a], &right[b]), row)),
    });
    Some(Tensor::from(Elements::new(ty, words.into_flattened())?).after(&[a, b]))
}

/// The `count` sums of the elements of `x`. `shape` is that of `x`, with 1 along the axes to sum.
pub(super) fn add_up(x: &Tensor, shape: &[i64], count: usize) -> Option<Vec<f64>> {
    let elements = is_plain(x).then(|| x.elements()).filter(|elements| !elements.is_splat())?;
    let (words, mut totals) = (elements.bytes().as_chunks::<4>().0, vec![0.0; count]);
    let (&row, outer) = x.shape().split_last().filter(|(row, _)| **row > 0)?;
    let to = broadcast_strides(shape, shape.len());
    let number = |word: &Word| f64::from(f32::from_le_bytes(*word));
    walk(outer, [0, 0], [&strides(x.shape()), &to], |[first, total]| {
        let row = &words[first..][..row as usize];
        if to[outer.len()] == 0 {
            // Four sums at once need not wait for each other.
            let (fours, rest) = row.as_chunks::<4>();
            let add = |sums: [f64; 4], four: &[Word; 4]| std::array::from_fn(|i| sums[i] + number(&four[i]));
            let sums = fours.iter().fold([0.0; 4], add);
            totals[total] += sums.into_iter().chain(rest.iter().map(number)).sum::<f64>();
        } else {
            totals[total..].iter_mut().zip(row).for_each(|(total, word)| *total += number(word));
        }
    });
    Some(totals)
}
