//! Lets the engine rewrite one instance, and holds the result to the rule's class.

use std::rc::Rc;

use fastrand::Rng;
use isomer_lang::catalog::{OpId, Precision};
use itertools::Itertools;

use super::compare::{self, Gap};
use super::generate::Instance;
use super::generate::numbers::{self, Flavor};
use super::run::{self, Run};
use super::{Subject, emit};
use crate::engine;
use crate::eval::{Format, Tensor, Term, Value, builtins};
use crate::ir::{Module, Type};

/// How many jittered runs may explain a difference as rounding.
const JITTERED_RUNS: u64 = 16;

pub enum Outcome {
    /// The engine does not apply the rule.
    Refused,
    /// The replacement has an op that cannot be run.
    Meaningless(OpId),
    /// In every run, the rule promised nothing.
    Vacuous,
    Agreed,
    Differed(Box<Witness>),
}

/// One run of both sides of a rule.
pub struct Witness {
    pub instance: Instance,
    pub replacements: Vec<Value>,
    /// The contents of each leaf.
    pub leaves: Vec<Value>,
    pub before: Vec<Tensor>,
    pub after: Option<Vec<Tensor>>,
}

/// Runs the instance on its own contents and, with `rng`, on others.
pub fn trial(subject: &Subject, instance: &Instance, rng: Option<&mut Rng>) -> Outcome {
    let proposals: Vec<Vec<Value>> = proposals(subject, instance).unwrap_or_default();
    let own = instance.leaves.iter().map(|leaf| leaf.contents.clone()).collect();
    let others = rng.filter(|_| !proposals.is_empty()).map(|rng| other_contents(subject, instance, rng));
    let runs: Vec<Vec<Value>> = std::iter::once(own).chain(others.into_iter().flatten()).collect();
    let mut outcome = if proposals.is_empty() { Outcome::Refused } else { Outcome::Vacuous };
    for replacements in proposals {
        let lacks_meaning = |op: &OpId| {
            subject.library.op(*op).means.is_none() && !subject.library.op(*op).operands.is_empty()
        };
        if let Some(op) = run::terms(&replacements).iter().map(|term| term.op).find(lacks_meaning) {
            return Outcome::Meaningless(op);
        }
        // An op such as poison has no operand that would tell it a dynamic extent.
        let is_unsized = |term: &&Rc<Term>| {
            term.operands.is_empty() && term.types.iter().any(|ty| ty.element_count().is_none())
        };
        if run::terms(&replacements).iter().any(is_unsized) {
            continue;
        }
        for leaves in &runs {
            let sides = Sides { subject, leaves, roots: [&instance.roots, &replacements] };
            let (mut old, mut new) = (sides.run(None), sides.run(None));
            let Some(before) = old.tensors(&instance.roots) else { continue };
            let after = new.tensors(&replacements);
            if is_beyond_meanings(subject, &old.seen, &before, after.as_deref(), &replacements) {
                continue;
            }
            match sides.agree(&before, after.as_deref(), [&old.seen, &new.seen]) {
                Some(true) => outcome = Outcome::Agreed,
                Some(false) => {
                    let (instance, leaves) = (instance.clone(), leaves.clone());
                    return Outcome::Differed(Box::new(Witness {
                        instance,
                        replacements,
                        leaves,
                        before,
                        after,
                    }));
                }
                None => {}
            }
        }
    }
    outcome
}

/// Whether the right side lacks a result of the right type for a reason that says nothing about the rule.
fn is_beyond_meanings(
    subject: &Subject,
    seen: &[Tensor],
    before: &[Tensor],
    after: Option<&[Tensor]>,
    replacements: &[Value],
) -> bool {
    // Meanings and kernels alike are vague about tensors without elements.
    let is_empty = before.iter().all(|result| result.byte_size() == 0);
    let Some(after) = after else {
        let moves = run::terms(replacements).iter().any(|term| !subject.library.op(term.op).elementwise);
        return seen.iter().any(|tensor| tensor.byte_size() == 0)
            || (moves && before.iter().any(Tensor::is_poison));
    };
    // A dialect of tensors meets scalars only because its declarations do not rule them out.
    let is_rewrapped =
        |(a, b): (&Tensor, &Tensor)| a.shape() == b.shape() && a.ty().element() == b.ty().element();
    before.iter().zip(after).any(|(a, b)| a.ty() != b.ty())
        && (is_empty || before.iter().zip(after).all(is_rewrapped))
}

/// The instance's first run, whatever it shows.
pub fn witness(subject: &Subject, instance: &Instance) -> Option<Witness> {
    let replacements = proposals(subject, instance)?.pop()?;
    let leaves: Vec<Value> = instance.leaves.iter().map(|leaf| leaf.contents.clone()).collect();
    let [before, after] =
        [&instance.roots, &replacements].map(|roots| Run::new(subject.library, &leaves, None).tensors(roots));
    Some(Witness { instance: instance.clone(), replacements, leaves, before: before?, after })
}

/// Each list of values that the engine would put in the place of the roots.
fn proposals(subject: &Subject, instance: &Instance) -> Option<Vec<Vec<Value>>> {
    let mut module = Module::new();
    let emitted = emit::function(subject.library, &mut module, "before", instance, &instance.roots)?;
    let found = engine::probe(
        subject.index,
        subject.direction,
        &module,
        emitted.block,
        &emitted.roots,
        &emitted.values,
    )?;
    Some(found.into_iter().filter(|replacements| replacements.len() == instance.roots.len()).collect())
}

fn other_contents(subject: &Subject, instance: &Instance, rng: &mut Rng) -> Vec<Vec<Value>> {
    use Flavor::{Extreme, Ordinary, Positive, Special, Tiny};
    let flavors: &[Flavor] = match subject.rule.precision {
        Precision::Exact => &[Ordinary, Extreme, Special, Special],
        Precision::Equal | Precision::Finite => &[Ordinary, Positive, Extreme],
        Precision::Stable | Precision::Rounding => &[Ordinary, Positive, Tiny],
    };
    let constants = instance.leaves.iter().filter_map(|leaf| leaf.operand.tensor()?.to_f64s());
    let notable: Vec<f64> = constants
        .flat_map(|numbers| numbers.into_iter().take(2))
        .chain(subject.notable.iter().copied())
        .collect_vec();
    let takes_poison = subject.has_poison
        && run::terms(&instance.roots).iter().all(|term| subject.library.op(term.op).elementwise);
    let mut draw = |flavor, is_poisoned: bool, ty: Type| {
        let tensor = numbers::tensor(rng, ty, flavor, &notable, false)?.into();
        let mask = numbers::tensor(rng, ty.with_element(Type::integer(1)), flavor, &notable, false)
            .filter(|_| is_poisoned);
        mask.map_or(Some(Value::clone(&tensor)), |mask| builtins::poison_if(&mask.into(), &tensor))
    };
    let kinds = flavors.iter().map(|&flavor| (flavor, false)).chain(takes_poison.then_some((Ordinary, true)));
    let mut contents = |(flavor, is_poisoned)| {
        let varied = instance.leaves.iter().map(|leaf| {
            let drawn =
                leaf.contents.ty().filter(|_| leaf.varies).and_then(|ty| draw(flavor, is_poisoned, ty));
            drawn.unwrap_or_else(|| leaf.contents.clone())
        });
        varied.collect()
    };
    kinds.map(&mut contents).collect()
}

/// Both sides of a rule, on one set of contents.
struct Sides<'a> {
    subject: &'a Subject<'a>,
    leaves: &'a [Value],
    roots: [&'a [Value]; 2],
}

impl Sides<'_> {
    fn run(&self, noise: Option<Rng>) -> Run<'_> {
        Run::new(self.subject.library, self.leaves, noise)
    }

    /// `None` if the rule's class promises nothing for these numbers. `seen` has the tensors of each side.
    fn agree(&self, before: &[Tensor], after: Option<&[Tensor]>, seen: [&[Tensor]; 2]) -> Option<bool> {
        let Some(after) =
            after.filter(|after| after.iter().map(Tensor::ty).eq(before.iter().map(Tensor::ty)))
        else {
            return Some(false);
        };
        let class = self.subject.rule.precision;
        let are_equal =
            before.iter().zip(after).all(|(a, b)| compare::refines(a, b, class != Precision::Exact));
        if class == Precision::Exact {
            return Some(are_equal);
        }
        seen[0].iter().all(Tensor::is_finite).then_some(())?;
        if are_equal {
            return Some(true);
        }
        // The replacement may overflow, but a NaN out of finite numbers is a root or a quotient that does not exist.
        let floats = |tensors: &[Tensor]| {
            tensors.iter().filter(|tensor| is_float(tensor)).filter_map(Tensor::to_f64s).concat()
        };
        floats(seen[1]).iter().all(|number| !number.is_infinite()).then_some(())?;
        if !class.rounds() || !seen[0].iter().any(is_float) {
            return Some(false);
        }
        if before.iter().chain(after).any(Tensor::is_poison) {
            // The runs without poison tell about the numbers.
            return before
                .iter()
                .zip(after)
                .any(|(before, after)| compare::adds_poison(before, after))
                .then_some(false);
        }
        if !after.iter().all(Tensor::is_finite) {
            return (!before.iter().any(Tensor::is_suspect)).then_some(false);
        }
        (!seen.concat().iter().any(|tensor| tensor.is_suspect() || has_subnormal(tensor))).then_some(())?;
        Some(self.differ_by_rounding(before, after, compare::magnitude(&floats(seen[0])).min(1.0)))
    }

    fn differ_by_rounding(&self, before: &[Tensor], after: &[Tensor], scale: f64) -> bool {
        let gaps: Option<Vec<Gap>> =
            before.iter().zip(after).map(|(before, after)| Gap::new(before, after, scale)).collect();
        let Some(mut gaps) = gaps else { return false };
        for seed in 0..2 * JITTERED_RUNS {
            if gaps.iter().all(Gap::is_rounding) {
                return true;
            }
            let side = (seed % 2) as usize;
            let jittered = self.run(Some(Rng::with_seed(seed))).tensors(self.roots[side]);
            for (place, gap) in gaps.iter_mut().enumerate() {
                gap.observe(jittered.as_ref().map(|results| &results[place]), side == 0);
            }
        }
        gaps.iter().all(Gap::is_rounding)
    }
}

fn is_float(tensor: &Tensor) -> bool {
    matches!(Format::of(tensor.ty()), Some(Format::Float(_)))
}

fn has_subnormal(tensor: &Tensor) -> bool {
    let Some(Format::Float(format)) = Format::of(tensor.ty()) else { return false };
    tensor
        .to_f64s()
        .unwrap_or_default()
        .iter()
        .any(|&number| number != 0.0 && number.abs() < format.least_normal())
}
