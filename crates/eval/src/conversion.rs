//! From one element type to another.

use isomer_ir::{self as ir, FloatKind, Quantized, Signedness, Type, TypeKind};

use super::elementwise::{BOOL, adopt, map, plain, poison};
use super::repeated::on_cores;
use super::tensor::read;
use super::{FloatFormat, Format, IntFormat, Tensor, Value, movement, shapes};

pub(super) fn convert(x: &Tensor, element: Type) -> Option<Tensor> {
    if x.ty().element() == element {
        return Some(x.clone());
    }
    if let (&TypeKind::Float(from), &TypeKind::Float(to)) = (x.ty().element().kind(), element.kind())
        && Format::of(x.ty()).and(Format::of(element)).is_none()
    {
        return map([x], element, |[bits]| ir::float::convert_exactly(bits, from, to));
    }
    match (Format::of(x.ty())?, Format::of(element)?) {
        (Format::Int(from), Format::Int(to)) => {
            map([x], element, |[bits]| Some(from.decode(bits) as u128 & to.mask()))
        }
        (Format::Float(from), Format::Int(to)) => {
            let whole = |bits| to.truncate(from.decode(bits));
            let misfits = map([x], *BOOL, |[bits]| Some(whole(bits).is_none().into()))?;
            poison(&misfits, &map([x], element, |[bits]| whole(bits).or(Some(0)))?)
        }
        (from, Format::Float(to)) => {
            let mut suspect = false;
            let result = map([x], element, |[bits]| {
                let number = from.to_f64(bits);
                let bits = from.int().map_or_else(|| to.encode(number), |from| to.encode_integer(from, bits));
                suspect |= to.has_lost(number, bits);
                // A total order tells the two signs of NaN apart, and processors keep them here.
                Some(if number.is_nan() && number.is_sign_negative() { bits | to.sign() } else { bits })
            })?;
            Some(result.suspect_if(suspect))
        }
    }
}

pub(super) fn bitcast(x: &Tensor, element: Type) -> Option<Tensor> {
    (x.ty().element().width()? == element.width()?).then_some(())?;
    let retype = |[x]: [&Tensor; 1]| movement::retype(x, x.ty().with_element(element));
    match x.poison() {
        Some(poison) => on_cores([&x.with_poison(None)?], retype)?.with_poison(Some(&poison)),
        None => on_cores([x], retype),
    }
}

pub(super) fn with_signedness(x: &Tensor, signedness: Signedness) -> Option<Tensor> {
    bitcast(x, shapes::integer_type(x.ty().element().width()?.into(), signedness)?)
}

/// The number that every element equals.
pub(super) fn float(x: &Value) -> Option<f64> {
    let Some(x) = x.tensor() else { return plain(x) };
    Some(Format::of(x.ty())?.to_f64(read(x.splat_elements()?.bytes())))
}

pub(super) fn full(x: &Value, ty: Type) -> Option<Tensor> {
    movement::retype(&adopt(x, ty.element())?.splat()?, ty)
}

/// The least or the greatest element, as a scalar.
pub(super) fn extreme(element: Type, is_highest: bool) -> Option<Tensor> {
    let [lowest, highest] = match Format::of(element)? {
        Format::Int(format) => [format.lowest(), format.highest()],
        Format::Float(format) => [-format.greatest(), format.greatest()].map(|end| format.encode(end)),
    };
    Tensor::from_bits(element, [if is_highest { highest } else { lowest }])
}

pub(super) fn is_near(x: &Value, target: f64) -> Option<bool> {
    let Some(number) = float(x) else { return Some(false) };
    let tolerance = match Format::of(x.ty()?)? {
        Format::Int(_) => 0.0,
        // A wide constant may have been computed in its own type, as 1 / sqrt(2) is. A narrow one was only rounded.
        Format::Float(format) => format.epsilon() * if format.layout().1 > 10 { 2.0 } else { 0.5 },
    };
    Some(number == target || (target.is_finite() && (number - target).abs() <= tolerance * target.abs()))
}

pub(super) fn quantize(x: &Tensor, element: Type) -> Option<Tensor> {
    let (quantized, from) = (shapes::quantized(element)?, FloatFormat::of(x.ty())?);
    let (to, [scales, zero_points]) = (storage(quantized)?, parameters(quantized, x.shape())?);
    let (low, high) =
        quantized.range.unwrap_or((to.decode(to.lowest()) as i64, to.decode(to.highest()) as i64));
    map([x, &scales, &zero_points], element, |[bits, scale, zero_point]| {
        let exact = from.decode(bits) / f64::from_bits(scale as u64);
        // A format without infinities overflows to NaN.
        let steps = Some(from.round(exact)).filter(|steps| !steps.is_nan()).unwrap_or(exact);
        let stored = libm::round(steps) + zero_point as i64 as f64;
        (!stored.is_nan()).then(|| to.truncate(stored.max(low as f64).min(high as f64)))?
    })
}

pub(super) fn dequantize(x: &Tensor) -> Option<Tensor> {
    let quantized = shapes::quantized(x.ty())?;
    let (from, to) = (storage(quantized)?, FloatFormat::of(quantized.expressed)?);
    let [scales, zero_points] = parameters(quantized, x.shape())?;
    map([x, &scales, &zero_points], quantized.expressed, |[bits, scale, zero_point]| {
        let steps = from.decode(bits) - i128::from(zero_point as i64);
        Some(to.encode(steps as f64 * f64::from_bits(scale as u64)))
    })
}

fn storage(quantized: &Quantized) -> Option<IntFormat> {
    let &Quantized { width, signed, .. } = quantized;
    (1..=32).contains(&width).then_some(IntFormat { width, signed })
}

/// The scales and the zero points, as tensors that broadcast to `shape`.
fn parameters(quantized: &Quantized, shape: &[i64]) -> Option<[Tensor; 2]> {
    let mut extents = vec![1; shape.len()];
    if let Some(axis) = quantized.axis {
        *extents.get_mut(axis as usize)? = *shape.get(axis as usize)?;
    }
    let (scales, zero_points): (Vec<u128>, Vec<u128>) =
        quantized.parameters.iter().map(|&(scale, zero)| (u128::from(scale), zero as u128)).unzip();
    let tensor = |element, bits| Tensor::from_bits(Type::tensor(&extents, element), bits);
    Some([tensor(Type::float(FloatKind::F64), scales)?, tensor(Type::integer(64), zero_points)?])
}
