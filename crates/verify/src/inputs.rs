//! Contents for the arguments of an instance, chosen to break what a class promises.

use fastrand::Rng;
use isomer_eval::{FloatFormat, Range, Tensor, Value, builtins};
use isomer_ir::Type;
use isomer_lang::catalog::Precision;
use itertools::Itertools;

use super::contract::marks::broadcast;
use super::floats::{self, unit};
use super::generate::numbers::{self, Flavor, below, chance, pick};
use super::generate::{Instance, bounds};
use super::machine::{IndexWidth, Machine};
use super::{Subject, run};

/// How many steps of the secant method look for a zero. The first is enough for an affine function, but for rounding.
const SECANT_STEPS: usize = 3;

/// A way to fill all arguments for one run.
#[derive(Clone, Copy)]
enum Plan {
    Drawn(Flavor),
    /// Each argument has a size of its own.
    Scaled,
    /// All are near one large number.
    Offset,
    /// The elements of each are neighbours among the floats, so that rounding may make them equal.
    Crowded,
    /// Ordinary numbers with one or two of these among them, since many would make every sum NaN.
    Sprinkled(&'static [f64]),
    /// Each repeats or negates the elements of another leaf.
    Echoed,
    /// One makes a value of the match zero, or nearly so.
    Cancelling,
    Poisoned,
}

struct Inputs<'a> {
    subject: &'a Subject<'a>,
    instance: &'a Instance,
    rng: &'a mut Rng,
    /// The numbers that the rule and the instance's constants have.
    notable: Vec<f64>,
}

/// The contents of every leaf, for each of several runs.
pub fn draw(subject: &Subject, instance: &Instance, rng: &mut Rng) -> Vec<Vec<Value>> {
    if !instance.leaves.iter().any(|leaf| leaf.varies) {
        return Vec::new();
    }
    let constants = instance.leaves.iter().filter_map(|leaf| leaf.operand.tensor()?.to_f64s());
    let firsts = constants.flat_map(|numbers| numbers.into_iter().take(2));
    let notable = firsts.chain(subject.notable.iter().copied()).collect();
    let mut plans = plans(subject.rule.precision, rng);
    let is_elementwise =
        run::terms(&instance.roots).iter().all(|term| subject.library.op(term.op).elementwise);
    plans.extend((subject.has_poison && is_elementwise).then_some(Plan::Poisoned));
    let mut inputs = Inputs { subject, instance, rng, notable };
    plans.into_iter().filter_map(|plan| inputs.follow(plan)).collect()
}

fn plans(class: Precision, rng: &mut Rng) -> Vec<Plan> {
    use Flavor::{Extreme, Mixed, Ordinary, Positive, Special, Ties, Tiny};
    use Plan::{Cancelling, Crowded, Drawn, Echoed, Offset, Scaled, Sprinkled};
    const INFINITIES: Plan = Sprinkled(&[f64::INFINITY, f64::NEG_INFINITY, 0.0]);
    const NANS: Plan = Sprinkled(&[f64::NAN, f64::NAN, f64::INFINITY, -0.0]);
    match class {
        Precision::Exact => {
            let rarer = *pick(rng, &[Drawn(Ties), Echoed, INFINITIES, Drawn(Special)]);
            vec![Drawn(Ordinary), Drawn(Extreme), Drawn(Special), rarer]
        }
        Precision::Equal => {
            vec![Drawn(Ordinary), Drawn(Extreme), Drawn(Special), Drawn(Ties), INFINITIES, NANS, Echoed]
        }
        Precision::Stable => {
            let rarer = *pick(rng, &[Drawn(Positive), Drawn(Ties), Drawn(Mixed), Crowded]);
            let special = [Drawn(Special), INFINITIES, NANS];
            [&[rarer, Scaled, Scaled, Offset], &special[..], &[Echoed, Cancelling, Cancelling]].concat()
        }
        Precision::Finite => vec![Drawn(Ordinary), Drawn(Positive), Drawn(Extreme), Drawn(Ties), Echoed],
        Precision::Rounding => vec![Drawn(Ordinary), Drawn(Positive), Drawn(Tiny), Drawn(Ties)],
    }
}

impl Inputs<'_> {
    fn follow(&mut self, plan: Plan) -> Option<Vec<Value>> {
        let offset = *pick(self.rng, &[300.0, -1000.0, 8000.0, -8000.0, 1e6]);
        let mut leaves = self.instance.contents();
        for place in self.instance.leaves.iter().positions(|leaf| leaf.varies) {
            let ty = leaves[place].ty()?;
            let flavor = match plan {
                Plan::Drawn(flavor) => flavor,
                Plan::Scaled => Flavor::Around(numbers::size(self.rng, ty)),
                Plan::Cancelling if chance(self.rng, 30) => Flavor::Around(numbers::size(self.rng, ty)),
                _ => Flavor::Ordinary,
            };
            let drawn = self.tensor(ty, flavor)?;
            let changed = match plan {
                Plan::Offset => floats::map(drawn, |_, _, number| offset + number),
                Plan::Crowded => self.crowded(drawn),
                Plan::Sprinkled(specials) => self.sprinkled(drawn, specials),
                Plan::Echoed => self.echo(&leaves, place).unwrap_or(drawn),
                Plan::Poisoned => {
                    let mask = self.tensor(ty.with_element(Type::integer(1)), flavor)?;
                    builtins::poison_if(&mask.into(), &drawn.into())?.tensor()?.clone()
                }
                _ => drawn,
            };
            leaves[place] = self.confined(changed, place);
        }
        if matches!(plan, Plan::Cancelling) {
            self.cancel(&mut leaves)?;
        }
        Some(leaves)
    }

    fn tensor(&mut self, ty: Type, flavor: Flavor) -> Option<Tensor> {
        numbers::tensor(self.rng, ty, flavor, &self.notable, false)
    }

    fn confined(&self, tensor: Tensor, leaf: usize) -> Value {
        let range =
            if let Value::Operand(it) = &self.instance.leaves[leaf].operand { it.range } else { Range::ANY };
        bounds::confine(tensor, range).into()
    }

    fn crowded(&mut self, tensor: Tensor) -> Tensor {
        let middle = self.rng.f64() * 8.0 - 4.0;
        floats::map(tensor, |format, _, _| middle + unit(format, middle) * f64::from(self.rng.i8(-1..=1)))
    }

    fn sprinkled(&mut self, tensor: Tensor, specials: &[f64]) -> Tensor {
        let count = tensor.ty().element_count().unwrap_or(0) as usize;
        // A place past the end leaves a small tensor ordinary now and then.
        let places = [count + 1, 2 * count + 2].map(|end| below(self.rng, end));
        let mut special = |place| places.contains(&place).then(|| *pick(self.rng, specials));
        floats::map(tensor, |_, place, number| special(place).unwrap_or(number))
    }

    /// The elements of a constant or of an earlier argument, laid out as broadcasting would, or their negations.
    fn echo(&mut self, leaves: &[Value], own: usize) -> Option<Tensor> {
        let ty = leaves[own].ty()?;
        let is_settled = |place: usize| place < own || !self.instance.leaves[place].varies;
        let others =
            (0..leaves.len()).filter(|&place| is_settled(place)).filter_map(|place| leaves[place].tensor());
        let others = others.filter(|other| other.ty().element() == ty.element()).collect_vec();
        let other = (!others.is_empty()).then(|| *pick(self.rng, &others))?;
        let copy = Tensor::from_bits(ty, broadcast(&other.to_bits()?, other.shape(), ty.shape()?)?)?;
        Some(if self.rng.bool() { floats::map(copy, |_, _, number| -number) } else { copy })
    }

    /// Solves for an argument at which one value of the match is zero, and then moves some elements a little.
    fn cancel(&mut self, leaves: &mut [Value]) -> Option<()> {
        let is_float = |place: &usize| leaves[*place].ty().and_then(FloatFormat::of).is_some();
        let arguments =
            self.instance.leaves.iter().positions(|leaf| leaf.varies).filter(is_float).collect_vec();
        let terms = run::terms(&self.instance.roots);
        let rounding =
            terms.into_iter().filter(|term| self.subject.words[term.op as usize].rounds).collect_vec();
        (!arguments.is_empty() && !rounding.is_empty()).then_some(())?;
        let (argument, target) =
            (*pick(self.rng, &arguments), [Value::Term((*pick(self.rng, &rounding)).clone(), 0)]);

        let start = leaves[argument].tensor()?.clone();
        let mut heights = |at: &Tensor| {
            leaves[argument] = at.clone().into();
            let machine = Machine { subject: self.subject, leaves, index: IndexWidth::Wide };
            let value = machine.run(&target)?.results.pop()?;
            broadcast(&floats::of(&value)?, value.shape(), at.shape())
        };
        let at_origin = heights(&floats::map(start.clone(), |_, _, _| 0.0))?;
        let mut guess = start;
        for _ in 0..SECANT_STEPS {
            let at_guess = heights(&guess)?;
            guess = floats::map(guess, |_, place, number| {
                let next = number - at_guess[place] * number / (at_guess[place] - at_origin[place]);
                // Where a large constant absorbs the guess, a larger one finds the slope.
                if next.is_finite() { next } else { -at_origin[place] }
            });
        }
        let near = floats::map(guess, |format, _, number| match self.rng.u32(..4) {
            0 => number + unit(format, number) * f64::from(self.rng.i8(-3..=3)),
            1 => number * (1.0 + (self.rng.f64() - 0.5) / 256.0),
            _ => number,
        });
        leaves[argument] = self.confined(near, argument);
        Some(())
    }
}
