//! Whether one result may stand for another.

use crate::eval::{Format, Tensor};

/// How many units in the last place count as rounding without further evidence.
const ULPS: f64 = 8.0;
/// How far beyond the spread that jitter causes a difference may go.
const MARGIN: f64 = 4.0;

/// Whether `after` equals `before` wherever that is not poison. All NaNs are alike; the zeros are, if `zeros_alike`.
pub fn refines(before: &Tensor, after: &Tensor, zeros_alike: bool) -> bool {
    if before == after || before.ty() != after.ty() {
        return before == after;
    }

    let format = Format::of(before.ty()).and_then(Format::float);
    let are_alike = |a: u128, b: u128| {
        let numbers = format.map(|format| (format.decode(a), format.decode(b)));
        a == b || numbers.is_some_and(|(a, b)| (a.is_nan() && b.is_nan()) || (zeros_alike && a == b))
    };
    let (Some(old), Some(new)) = (before.to_bits(), after.to_bits()) else {
        return before.elements() == after.elements();
    };
    itertools::izip!(old, new, poison(before), poison(after))
        .all(|(a, b, was_poison, is_poison)| was_poison == 1 || (is_poison == 0 && are_alike(a, b)))
}

/// Whether an element is poison only afterwards.
pub fn adds_poison(before: &Tensor, after: &Tensor) -> bool {
    let count = after.ty().element_count().unwrap_or(0) as usize;
    poison(before).zip(poison(after)).take(count).any(|(was_poison, is_poison)| is_poison > was_poison)
}

/// 1 for each element that is poison, and 0 for the others, without end.
pub fn poison(tensor: &Tensor) -> impl Iterator<Item = u128> + use<> {
    tensor.poison().and_then(|mask| mask.to_bits()).into_iter().flatten().chain(std::iter::repeat(0))
}

/// Two results of one type, and how much of their difference rounding has been seen to explain.
pub struct Gap {
    before: Vec<f64>,
    after: Vec<f64>,
    /// What rounding explains at any element.
    floor: f64,
    spread: Vec<f64>,
}

impl Gap {
    /// `scale` is the size of the numbers that the results were computed from, if they may have cancelled.
    pub fn new(before: &Tensor, after: &Tensor, scale: f64) -> Option<Self> {
        let epsilon = Format::of(before.ty())?.float().map_or(0.0, |format| format.epsilon());
        let (before, after) = (before.to_f64s()?, after.to_f64s().filter(|_| before.ty() == after.ty())?);
        Some(Self {
            floor: ULPS * epsilon * magnitude(&before).max(scale),
            spread: vec![0.0; before.len()],
            before,
            after,
        })
    }

    /// Notes how far a jittered run of one side came from the plain one. A run that fails excuses everything.
    pub fn observe(&mut self, jittered: Option<&Tensor>, is_before: bool) {
        let plain = if is_before { &self.before } else { &self.after };
        match jittered.and_then(Tensor::to_f64s).filter(|moved| moved.len() == plain.len()) {
            Some(moved) => itertools::izip!(&mut self.spread, plain, moved)
                .for_each(|(spread, &plain, moved)| *spread = spread.max(distance(plain, moved))),
            None => self.floor = f64::INFINITY,
        }
    }

    /// Lets the spread at any element count for all, which takes fewer runs where there are many.
    pub fn pool(&mut self) {
        self.floor += MARGIN * magnitude(&self.spread);
    }

    pub fn is_rounding(&self) -> bool {
        self.distances().zip(&self.spread).all(|(distance, spread)| distance <= self.floor + MARGIN * spread)
    }

    /// The largest difference, and the largest finite element before.
    pub fn largest(&self) -> (f64, f64) {
        (self.distances().fold(0.0, f64::max), magnitude(&self.before))
    }

    fn distances(&self) -> impl Iterator<Item = f64> {
        self.before.iter().zip(&self.after).map(|(&a, &b)| distance(a, b))
    }
}

fn distance(a: f64, b: f64) -> f64 {
    match (a - b).abs() {
        _ if a == b || (a.is_nan() && b.is_nan()) => 0.0,
        distance if distance.is_nan() => f64::INFINITY,
        distance => distance,
    }
}

/// The greatest finite magnitude.
pub fn magnitude(numbers: &[f64]) -> f64 {
    numbers
        .iter()
        .filter(|number| number.is_finite())
        .fold(0.0, |greatest, number| greatest.max(number.abs()))
}
