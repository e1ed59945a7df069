//! Proofs. An elementwise rule is proved for one element, and any other at each of its test shapes, in `tensors`.
//!
//! Testing has found which ops, discrete attributes and element types a rule applies to. For each such case the
//! solver covers all numbers: bit-vectors with poison, IEEE floats, or reals if the rule may round.

mod case;
mod encode;
mod facts;
mod formula;
mod indices;
mod path;
mod paths;
mod tensors;

use std::io;

use case::{Case, Finding};
use fastrand::Rng;
pub use formula::Solver;
use isomer_eval::{FloatFormat, Format, Value};
use isomer_ir::{FloatKind, Type};
use itertools::Itertools;
use paths::Paths;

use super::budget::Budget;
use super::generate::{Drafter, Genes, Instance, replace_everywhere};
use super::machine::IndexWidth;
use super::trial::Witness;
use super::{Coverage, Subject, run, shrink};

/// The work of expressions on the paths of all cases.
const MAX_VISITS: i64 = 5_000_000;
const MAX_VISITS_ON_TENSORS: i64 = 50_000_000;

/// What the solver found for one direction of a rule.
#[derive(Default)]
pub struct Proof {
    /// The element types of the arguments and constants in the cases that were proved bit by bit.
    pub types: Vec<Type>,
    /// Whether the cases with floats were proved with reals in their place.
    pub over_reals: bool,
    /// Failing those, what was proved at the shapes of the instances.
    pub at_shapes: Coverage,
    /// Whether an argument about indices covers all values at every size, so that nothing else was tried.
    pub at_every_size: bool,
    pub refutation: Option<(Box<Witness>, Genes)>,
}

struct Prover<'a> {
    subject: &'a Subject<'a>,
    solver: Solver,
    budget: Budget,
    proof: Proof,
    /// The solver has failed on one element.
    is_too_hard: bool,
}

pub fn prove(subject: &Subject, tested: &[(Instance, Genes)]) -> io::Result<Proof> {
    if indices::holds_at_every_size(subject) {
        return Ok(Proof { at_every_size: true, ..Proof::default() });
    }
    let (solver, budget) = (Solver::start()?, Budget::new(MAX_VISITS));
    let mut prover = Prover { subject, solver, budget, proof: Proof::default(), is_too_hard: false };
    prover.prove_one_element(tested)?;
    if prover.proof.types.is_empty() && !prover.proof.over_reals && !prover.is_too_hard {
        prover.budget = Budget::new(MAX_VISITS_ON_TENSORS);
        prover.proof.at_shapes = prover.prove_tensors(tested)?;
    }
    Ok(prover.proof)
}

impl Prover<'_> {
    fn prove_one_element(&mut self, tested: &[(Instance, Genes)]) -> io::Result<()> {
        let subject = self.subject;
        let is_elementwise = |(instance, _): &(Instance, Genes)| {
            let is_scalar = |ty: &Type| ty.element() == *ty;
            let terms = run::terms(&instance.roots);
            instance.roots.len() == 1
                && terms.iter().all(|term| subject.library.op(term.op).regions.is_empty())
                && terms.iter().all(|term| {
                    subject.library.op(term.op).elementwise
                        || term.types.iter().all(is_scalar)
                        || term.types.len() > 1
                })
        };
        // Floats of 8 bits prove little, and not all of them are IEEE floats.
        let is_known =
            |&ty: &Type| Format::of(ty).is_some_and(|it| it.int().is_some() || ty.width() > Some(8));
        let is_encodable = |(instance, _): &&(Instance, Genes)| {
            let has_elements = instance.roots[0].ty().is_some_and(|ty| ty.element_count() != Some(0));
            has_elements && !instance.repeats_leaf && instance.element_types().iter().all(is_known)
        };
        let cases =
            tested.iter().filter(is_encodable).sorted_by_cached_key(|it| difficulty(&it.0)).collect_vec();
        if cases.is_empty() || !tested.iter().all(is_elementwise) {
            return Ok(());
        }
        // What holds for integers says nothing about floats.
        let (floats, integers): (Vec<_>, Vec<_>) =
            cases.into_iter().partition(|(instance, _)| has_floats(instance));
        self.proof.types = self.prove_all(&integers, false)?;
        if subject.rule.precision.rounds() {
            self.proof.over_reals = !self.prove_all(&floats, true)?.is_empty();
        } else {
            let types = self.prove_all(&floats, false)?;
            self.proof.types.extend(types);
        }
        Ok(())
    }

    /// Proves each variant in a narrow type, and then each element type in one variant. Returns those of the leaves.
    fn prove_all(&mut self, cases: &[&(Instance, Genes)], is_real: bool) -> io::Result<Vec<Type>> {
        let mut proved: Vec<Instance> = Vec::new();
        for &case in cases.iter().unique_by(|(instance, _)| variant(instance)) {
            let narrow = (!is_real).then(|| self.budget.spend(|| narrowed(self.subject, case))).flatten();
            let (instance, genes) = narrow.flatten().unwrap_or_else(|| case.clone());
            if !self.proves(&instance, &genes, is_real)? {
                return Ok(Vec::new());
            }
            proved.push(instance);
        }
        let leaf_types = |instance: &Instance| {
            instance.leaves.iter().filter_map(|leaf| leaf.operand.ty()).map(Type::element).collect_vec()
        };
        let mut types = proved.iter().flat_map(leaf_types).collect_vec();
        let mut met = proved.iter().flat_map(Instance::element_types).collect_vec();
        for (instance, genes) in cases.iter().filter(|_| !is_real) {
            let is_new = !instance.element_types().iter().all(|ty| met.contains(ty))
                || !leaf_types(instance).iter().all(|ty| types.contains(ty));
            if is_new {
                // Wider types are no easier.
                if !self.proves(instance, genes, is_real)? {
                    break;
                }
                types.extend(leaf_types(instance));
                met.extend(instance.element_types());
            }
        }
        Ok(types)
    }

    fn proves(&mut self, instance: &Instance, genes: &Genes, is_real: bool) -> io::Result<bool> {
        if self.proof.refutation.is_some() {
            return Ok(false);
        }
        for &index in IndexWidth::all_for(instance) {
            let case = Case { paths: Paths { subject: self.subject, is_real, index }, instance, genes };
            match self.budget.spend(|| case.prove(&mut self.solver)).transpose()? {
                Some(Finding::Proved) => continue,
                Some(Finding::Suspected(genes)) => {
                    self.proof.refutation = shrink::replay(self.subject, genes, &mut self.budget);
                    self.is_too_hard = true;
                }
                Some(Finding::Open) => self.is_too_hard = true,
                Some(Finding::Unasked) | None => {}
            }
            return Ok(false);
        }
        Ok(true)
    }
}

fn has_floats(instance: &Instance) -> bool {
    instance.element_types().iter().any(|&ty| FloatFormat::of(ty).is_some())
}

/// The ops of an instance, with the attributes that are not floats.
fn variant(instance: &Instance) -> Vec<Value> {
    let terms = run::terms(&instance.roots)
        .into_iter()
        .flat_map(|term| std::iter::once(Value::Op(term.op)).chain(term.attributes.clone()));
    let families = instance.variables.iter().filter(|value| matches!(value, Value::Op(_))).cloned();
    terms.filter(|value| !matches!(value, Value::Float(_))).chain(families).collect()
}

/// Narrow types are easier, but one bit proves little.
fn difficulty(instance: &Instance) -> u32 {
    let widest = instance.element_types().into_iter().filter_map(Type::width).max();
    widest.map_or(0, |width| if width == 1 { 33 } else { width })
}

/// The same case with its widest type made narrow, if it is still one.
fn narrowed(subject: &Subject, (instance, genes): &(Instance, Genes)) -> Option<(Instance, Genes)> {
    let widest = instance.element_types().into_iter().max_by_key(|ty| ty.width())?;
    (widest.width() > Some(16)).then_some(())?;
    let narrow =
        if Format::of(widest)?.float().is_some() { Type::float(FloatKind::F16) } else { Type::integer(8) };
    let mut drafter = Drafter::new(subject, Rng::with_seed(0));
    drafter.genes.clone_from(genes);
    replace_everywhere(&mut drafter.genes, &widest.into(), &narrow.into());
    let narrowed = drafter.draft().ok().filter(|narrowed| variant(narrowed) == variant(instance))?;
    Some((narrowed, drafter.genes))
}
