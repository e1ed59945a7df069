//! The functions that the prelude declares `extern`, and documents.

use isomer_ir::{DYNAMIC, Name, Signedness, Type, TypeKind};

use super::allowance::visit;
use super::applying::{self, tensors};
use super::arithmetic::{self, Binary, Hazard, map_ints, real};
use super::elementwise::{self, plain};
use super::lists::{self, numbers};
use super::{
    Range, Value, compound, contract, conversion, movement, operators, range, shapes, special, spelled,
};

/// A builtin that takes its arguments as a slice.
pub type Builtin = fn(&[Value]) -> Option<Value>;

fn list(items: Vec<impl Into<Value>>) -> Value {
    items.into_iter().map(Into::into).collect()
}

fn are_spelled_as(own: &Value, wanted: &Value) -> Option<bool> {
    let (own, wanted) = (own.items()?, visit(wanted)?);
    let are_alike = |(a, b): (&Value, &Value)| same_type(a, b) == Some(true.into());
    Some(own.len() == wanted.len() && own.iter().zip(wanted).all(are_alike))
}

macro_rules! builtins {
    ($($name:ident($($argument:ident),*) = $body:expr;)*) => {
        $(
            #[doc = concat!("The prelude's `", stringify!($name), "`.")]
            #[inline]
            pub fn $name($($argument: &Value),*) -> Option<Value> {
                // A number or a truth comes back in a register, and the caller sees which it is.
                fn typed($($argument: &Value),*) -> Option<impl Into<Value> + use<>> {
                    Some($body)
                }
                typed($($argument),*).map(Into::into)
            }
        )*

        /// The builtin called `name`.
        pub fn find(name: &str) -> Option<Builtin> {
            match name {
                $(stringify!($name) => Some(|arguments| {
                    let [$($argument),*] = arguments else { return None };
                    $name($($argument),*)
                }),)*
                _ => None,
            }
        }
    };
}

builtins! {
    type_of(x) = x.ty()?;
    same_type(a, b) = shapes::are_spelled_alike(a.ty()?, b.ty()?);
    element(x) = x.ty()?.element();
    shape(x) = x.ty()?.shape()?.iter().copied().map(shapes::extent).collect::<Value>();
    rank(x) = x.ty()?.shape()?.len() as i64;
    size(x) = shapes::size(x.ty()?)?;
    width(x) = i64::from(x.ty()?.element().width()?);
    tensor_type(shape, element) = Type::tensor(&shapes::extents(shape)?, element.ty()?.element());
    memref_type(shape, element) = shapes::memref_type(shape, element.ty()?.element())?;
    integer_type(width) = shapes::integer_type(width.int()?, Signedness::Signless)?;
    with_element(x, element) = x.ty()?.with_element(element.ty()?.element());
    broadcast(a, b) = shapes::broadcast_extents(&shapes::extents(a)?, &shapes::extents(b)?)?
        .into_iter().map(shapes::extent).collect::<Value>();
    is_static(x) = shapes::is_static(x.ty()?);
    is_known(extent) = extent.int().is_some();
    unknown() = Value::Extent(DYNAMIC);
    is_float(x) = matches!(*x.ty()?.element(), TypeKind::Float(_));
    is_integer(x) = matches!(*x.ty()?.element(), TypeKind::Integer { .. } | TypeKind::Index);
    is_unsigned(x) = matches!(*x.ty()?.element(), TypeKind::Integer { signedness: Signedness::Unsigned, .. });
    is_quantized(x) = shapes::quantized(x.ty()?).is_some();
    is_per_axis(x) = shapes::quantized(x.ty()?).is_some_and(|quantized| quantized.axis.is_some());
    is_none(x) = matches!(x, Value::None) || matches!(*x.ty()?, TypeKind::None);
    scale(x) = shapes::quantization(x.ty()?)?.0;
    zero_point(x) = shapes::quantization(x.ty()?)?.1;
    has_encoding(x) = matches!(*x.ty()?, TypeKind::Tensor { encoding: Some(_), .. });
    storage_type(x) = {
        let quantized = shapes::quantized(x.ty()?)?;
        let signedness = if quantized.signed { Signedness::Signless } else { Signedness::Unsigned };
        shapes::integer_type(quantized.width.into(), signedness)?
    };

    len(items) = items.items()?.len() as i64;
    range(start, end) = lists::range(start.int()?, end.int()?)?;
    index_of(items, item) = lists::index_of(visit(items)?, item)?;
    flatten(lists) = lists::join(visit(lists)?)?;
    sorted(items) = itertools::sorted(numbers(items)?).map(Value::Int).collect::<Value>();
    sum(items) = visit(items)?.iter().try_fold(Value::Int(0), |total, item| operators::add(&total, item))?;
    offsets(items) = lists::offsets(visit(items)?)?;
    product(items) = visit(items)?.iter().try_fold(Value::Int(1), |total, item| operators::mul(&total, item))?;
    all(items) = !lists::has_truth(items, false)?;
    any(items) = lists::has_truth(items, true)?;
    words(text) = text.str()?.split(',').map(|word| Value::Str(word.trim())).collect::<Value>();
    listed(words) = {
        let words: Vec<&str> = words.items()?.iter().map(Value::str).collect::<Option<_>>()?;
        Value::Str(Name::from(words.join(",")).as_str())
    };

    as_int(x) = x.unwrapped()?.int()?;
    as_str(x) = Value::Str(x.unwrapped()?.str()?);

    uses(x) = if let Value::Operand(operand) = x { i64::from(operand.uses) } else { return None };
    argument_types(body) = body.region()?.body.blocks.first()?.arguments.iter().map(|it| it.0.into()).collect::<Value>();
    dependencies(body) = body.region()?.dependencies()?;
    is_pure(body) = body.region().is_none_or(|region| region.is_pure);
    run(body, arguments) = Value::List(body.region()?.run(arguments.items()?)?.into());

    is_constant(x) = x.tensor().is_some();
    is_constant_like(x) = x.tensor().is_some() || matches!(x, Value::Operand(operand) if operand.is_constant_like);
    is_splat(x) = x.tensor().is_some_and(super::Tensor::is_splat);
    constant(x) = x.tensor()?.clone();
    ints(x) = lists::ints(x.tensor()?)?;
    float(x) = conversion::float(x)?;
    vector(items, element) = lists::vector(visit(items)?, element.ty()?)?;
    full(x, ty) = conversion::full(x, ty.ty()?)?;
    lowest(x) = conversion::extreme(x.ty()?.element(), false)?;
    highest(x) = conversion::extreme(x.ty()?.element(), true)?;
    is_near(x, target) = conversion::is_near(x, plain(target)?)?;

    lower_bound(x) = Range::of(x)?.low();
    upper_bound(x) = Range::of(x)?.high();
    is_finite(x) = range::is_finite(x)?;
    may_be_zero(x) = Range::of(x)?.may_be_zero();

    field(text, name) = spelled::field(text.str()?, name.str()?)?;
    bracketed(text) = spelled::bracketed(text.str()?);

    max(a, b) = Binary::Max.apply(a, b)?;
    min(a, b) = Binary::Min.apply(a, b)?;
    abs(x) = arithmetic::abs(x)?;
    pow(a, b) = Binary::Pow.apply(a, b)?;
    floor_div(a, b) = Binary::FloorDiv.apply(a, b)?;
    copysign(a, b) = arithmetic::copysign(a, b)?;
    atan2(a, b) = Binary::Atan2.apply(a, b)?;
    fma(a, b, c) = arithmetic::fma(a.tensor()?, b, c)?;
    sqrt(x) = real(x, Hazard::None, libm::sqrt)?;
    cbrt(x) = real(x, Hazard::None, libm::cbrt)?;
    exp(x) = real(x, Hazard::Vanishing, libm::exp)?;
    exp2(x) = real(x, Hazard::Vanishing, libm::exp2)?;
    expm1(x) = real(x, Hazard::None, libm::expm1)?;
    log(x) = real(x, Hazard::None, libm::log)?;
    log2(x) = real(x, Hazard::None, libm::log2)?;
    log10(x) = real(x, Hazard::None, libm::log10)?;
    log1p(x) = real(x, Hazard::None, libm::log1p)?;
    sin(x) = real(x, Hazard::None, libm::sin)?;
    cos(x) = real(x, Hazard::None, libm::cos)?;
    tan(x) = real(x, Hazard::None, libm::tan)?;
    asin(x) = real(x, Hazard::None, libm::asin)?;
    acos(x) = real(x, Hazard::None, libm::acos)?;
    atan(x) = real(x, Hazard::None, libm::atan)?;
    sinh(x) = real(x, Hazard::None, libm::sinh)?;
    cosh(x) = real(x, Hazard::None, libm::cosh)?;
    tanh(x) = real(x, Hazard::None, libm::tanh)?;
    asinh(x) = real(x, Hazard::None, libm::asinh)?;
    acosh(x) = real(x, Hazard::None, special::acosh)?;
    atanh(x) = real(x, Hazard::None, libm::atanh)?;
    erf(x) = real(x, Hazard::None, libm::erf)?;
    erfc(x) = real(x, Hazard::Vanishing, libm::erfc)?;
    erf_inv(x) = real(x, Hazard::None, special::erf_inv)?;
    lgamma(x) = real(x, Hazard::None, libm::lgamma)?;
    digamma(x) = real(x, Hazard::None, special::digamma)?;
    floor(x) = real(x, Hazard::None, libm::floor)?;
    ceil(x) = real(x, Hazard::None, libm::ceil)?;
    trunc(x) = real(x, Hazard::None, libm::trunc)?;
    round(x) = real(x, Hazard::None, libm::roundeven)?;
    round_away(x) = real(x, Hazard::None, libm::round)?;

    shift_left(a, b) = Binary::ShiftLeft.apply(a, b)?;
    shift_right(a, b) = Binary::ShiftRight.apply(a, b)?;
    count_ones(x) = map_ints(x.tensor()?, |_, bits| bits.count_ones().into())?;
    leading_zeros(x) = map_ints(x.tensor()?, |format, bits| (bits.leading_zeros() + format.width - 128).into())?;

    select(condition, a, b) = elementwise::select(condition, a, b)?;
    poison_if(condition, x) = elementwise::poison_if(condition, x.tensor()?)?;
    trap_if(condition, x) = elementwise::trap_if(condition, x.tensor()?)?;
    convert(x, element) = conversion::convert(x.tensor()?, element.ty()?.element())?;
    bitcast(x, element) = conversion::bitcast(x.tensor()?, element.ty()?.element())?;
    signed(x) = conversion::with_signedness(x.tensor()?, Signedness::Signed)?;
    unsigned(x) = conversion::with_signedness(x.tensor()?, Signedness::Unsigned)?;
    signless(x) = conversion::with_signedness(x.tensor()?, Signedness::Signless)?;
    quantize(x, element) = conversion::quantize(x.tensor()?, element.ty()?.element())?;
    dequantize(x) = conversion::dequantize(x.tensor()?)?;

    reshape(x, shape) = movement::reshape(x.tensor()?, &numbers(shape)?)?;
    transpose(x, order) = movement::transpose(x.tensor()?, &numbers(order)?)?;
    broadcast_to(x, shape) = movement::broadcast_to(x.tensor()?, &numbers(shape)?)?;
    slice(x, starts, sizes, steps) = movement::slice(x.tensor()?, &numbers(starts)?, &numbers(sizes)?, &numbers(steps)?)?;
    concat(parts, axis) = movement::concat(visit(parts)?, axis.int()?)?;
    pad(x, before, after, fill) = movement::pad(x.tensor()?, &numbers(before)?, &numbers(after)?, fill)?;
    dilate(x, steps, fill) = movement::dilate(x.tensor()?, &numbers(steps)?, fill)?;
    gather(x, indices, axis) = movement::gather(x.tensor()?, indices.tensor()?, axis.int()?)?;
    reduce(x, axes, how) = contract::reduce(x.tensor()?, &numbers(axes)?, how.str()?)?;
    scan(x, axis, how) = contract::scan(x.tensor()?, axis.int()?, how.str()?)?;
    sort_order(x, axis, descending) = contract::order(x.tensor()?, axis.int()?, descending.bool()?)?;
    matmul(a, b) = contract::matmul(a.tensor()?, b.tensor()?)?;
    convolve(x, filter, strides, dilations) =
        contract::convolve(x.tensor()?, filter.tensor()?, &numbers(strides)?, &numbers(dilations)?)?;
    pool(x, window, strides, how) = contract::pool(x.tensor()?, &numbers(window)?, &numbers(strides)?, how.str()?)?;
    all_windows(x, sizes, strides, dilations) =
        movement::windows(x.tensor()?, &numbers(sizes)?, &numbers(strides)?, &numbers(dilations)?)?;
    gather_at(x, coordinates, shape) = movement::gather_at(x.tensor()?, &tensors(coordinates)?, &numbers(shape)?)?;

    has_arguments(body, types) = are_spelled_as(&argument_types(body)?, types)?;
    has_results(body, types) = are_spelled_as(&list(body.region()?.result_types()?), types)?;
    reduce_by(body, inputs, initial) = list(applying::reduce(body.region()?, tensors(inputs)?, &tensors(initial)?)?);
    sort_by(before, inputs) = list(applying::sort(before.region()?, &tensors(inputs)?)?);
    scatter_by(body, inputs, coordinates, updates) =
        list(applying::scatter(body.region()?, &tensors(inputs)?, &tensors(coordinates)?, &tensors(updates)?)?);
    iterate(condition, body, initial, limit) =
        applying::iterate(condition.region()?, body.region()?, initial.items()?, limit.int()?)?;

    complex_type(part) = compound::complex_type(part.ty()?.element())?;
    complex_part_type(x) = compound::part_type(x.ty()?.element())?;
    complex(real, imaginary) = compound::complex(real.tensor()?, imaginary.tensor()?)?;
    real_part(x) = compound::part(x.tensor()?, 0)?;
    imaginary_part(x) = compound::part(x.tensor()?, 1)?;
    tuple_type(members) = compound::tuple_type(visit(members)?)?;
    member_types(x) = compound::member_types(x.ty()?)?;
    tuple(members) = compound::tuple(visit(members)?)?;
    tuple_members(x) = if let Value::Tuple(members) = x { Value::List(members.clone()) } else { return None };
}
