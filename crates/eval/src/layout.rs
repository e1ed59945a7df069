//! Walks over row-major storage.

use isomer_ir::Elements;
use smallvec::SmallVec;

/// One number for each axis.
pub(super) type Axes = SmallVec<[i64; 6]>;

/// How far apart the neighbours along each axis are.
pub(super) fn strides(shape: &[i64]) -> Axes {
    let mut strides = Axes::from_elem(1, shape.len());
    for axis in (1..shape.len()).rev() {
        strides[axis - 1] = strides[axis].saturating_mul(shape[axis]);
    }
    strides
}

/// The strides that read `shape` as if it were broadcast to `rank` dimensions.
pub(super) fn broadcast_strides(shape: &[i64], rank: usize) -> Axes {
    let own =
        strides(shape).into_iter().zip(shape).map(|(stride, &extent)| if extent == 1 { 0 } else { stride });
    std::iter::repeat_n(0, rank - shape.len()).chain(own).collect()
}

/// The same for what a constant stores, which for a splat is one element.
pub(super) fn stored_strides(elements: &Elements, rank: usize) -> Axes {
    broadcast_strides(elements.ty().shape().filter(|_| !elements.is_splat()).unwrap_or_default(), rank)
}

/// The axis that `axis` names; a negative one counts from the end.
#[inline]
pub(super) fn axis(axis: i64, rank: usize) -> Option<usize> {
    usize::try_from(if axis < 0 { axis + rank as i64 } else { axis }).ok().filter(|&axis| axis < rank)
}

/// How many windows fit along each axis, if they start `steps` apart and their elements are `dilations` apart.
pub(super) fn window_counts(
    extents: &[i64],
    sizes: &[i64],
    steps: &[i64],
    dilations: &[i64],
) -> Option<Axes> {
    let is_valid =
        |all: &&[i64]| all.len() == extents.len() && all.iter().all(|it| (1..1 << 24).contains(it));
    [sizes, steps, dilations].iter().all(is_valid).then_some(())?;
    let count = |(&extent, size, step, dilation): (&i64, &i64, &i64, &i64)| {
        Some((extent - (size - 1) * dilation - 1).checked_add(*step)?.max(0) / step)
    };
    itertools::izip!(extents, sizes, steps, dilations).map(count).collect()
}

/// Visits every position of `shape` in row-major order, with its offset under each of the `strides`.
#[inline]
pub(super) fn walk<const N: usize>(
    shape: &[i64],
    mut offsets: [i64; N],
    strides: [&[i64]; N],
    mut visit: impl FnMut([usize; N]),
) {
    if shape.contains(&0) {
        return;
    }
    let Some((&row, outer)) = shape.split_last() else { return visit(offsets.map(|offset| offset as usize)) };
    let steps = strides.map(|strides| strides[outer.len()]);
    let mut position = Axes::from_elem(0, outer.len());
    loop {
        for index in 0..row {
            visit(std::array::from_fn(|which| (offsets[which] + index * steps[which]) as usize));
        }
        let Some(carry) = (0..outer.len()).rfind(|&axis| position[axis] + 1 < outer[axis]) else { return };
        for axis in carry..outer.len() {
            let change = if axis == carry { 1 } else { -position[axis] };
            position[axis] += change;
            offsets.iter_mut().zip(strides).for_each(|(offset, strides)| *offset += change * strides[axis]);
        }
    }
}

/// The elements, of `width` bytes each, that a walk visits.
pub(super) fn pick(bytes: &[u8], width: usize, shape: &[i64], start: i64, strides: &[i64]) -> Vec<u8> {
    let mut picked = Vec::with_capacity(shape.iter().product::<i64>() as usize * width);
    if width == 4 {
        let words = bytes.as_chunks::<4>().0;
        walk(shape, [start], [strides], |[at]| picked.extend_from_slice(&words[at]));
    } else {
        walk(shape, [start], [strides], |[at]| picked.extend_from_slice(&bytes[at * width..][..width]));
    }
    picked
}
