//! Proofs of elementwise rules, for one element.
//!
//! Testing has found which ops, discrete attributes and element types a rule applies to. For each such case the
//! solver covers all numbers: bit-vectors with poison, IEEE floats, or reals if the rule may round.

mod case;
mod encode;
mod formula;
mod path;

use std::io;

use fastrand::Rng;
use itertools::Itertools;

use super::generate::{Drafter, Genes, Instance, replace_everywhere};
use super::trial::Witness;
use super::{Subject, run, shrink};
use crate::eval::{Format, Value};
use crate::ir::{FloatKind, Type};
use case::Finding;
pub use formula::Solver;

/// How many combinations of element types are tried, beyond those that cover the ops and attributes.
const MAX_TYPINGS: usize = 10;

pub enum Proof {
    /// The element types of the arguments and constants in the cases that were proved.
    Proved(Vec<Type>),
    Refuted(Box<Witness>, Genes),
    Open,
}

pub fn prove(subject: &Subject, tested: &[(Instance, Genes)]) -> io::Result<Proof> {
    let is_elementwise = |(instance, _): &(Instance, Genes)| {
        let is_scalar = |ty: &Type| ty.element() == *ty;
        let terms = run::terms(&instance.roots);
        instance.roots.len() == 1
            && terms.iter().all(|term| {
                subject.library.op(term.op).elementwise
                    || term.types.iter().all(is_scalar)
                    || term.types.len() > 1
            })
    };
    let is_encodable = |(instance, _): &&(Instance, Genes)| {
        !instance.repeats_leaf && typing(instance).iter().all(|&ty| Format::of(ty).is_some())
    };
    let cases =
        tested.iter().filter(is_encodable).sorted_by_key(|(instance, _)| difficulty(instance)).collect_vec();
    if cases.is_empty() || !tested.iter().all(is_elementwise) {
        return Ok(Proof::Open);
    }

    let (mut solver, mut proved, mut inputs) = (Solver::start()?, Vec::new(), Vec::new());
    let variants = cases
        .iter()
        .unique_by(|(instance, _)| variant(instance))
        .map(|&case| (true, narrowed(subject, case).unwrap_or_else(|| case.clone())));
    let typings = cases
        .iter()
        .unique_by(|(instance, _)| typing(instance))
        .take(MAX_TYPINGS)
        .map(|&case| (false, case.clone()));
    for (is_needed, (instance, genes)) in variants.chain(typings) {
        if !is_needed && proved.contains(&typing(&instance)) {
            continue;
        }
        let finding = case::prove(subject, &mut solver, &instance, &genes)?;
        match finding {
            Finding::Proved => {
                proved.push(typing(&instance));
                inputs.extend(instance.leaves.iter().filter_map(|leaf| leaf.operand.ty()).map(Type::element));
            }
            Finding::Suspected(genes)
                if let Some((witness, genes)) = shrink::replay(subject, genes.clone()) =>
            {
                return Ok(Proof::Refuted(witness, genes));
            }
            _ if is_needed => return Ok(Proof::Open),
            // Wider types are no easier.
            _ => break,
        }
    }
    Ok(Proof::Proved(inputs))
}

/// The ops of an instance, with the attributes that are not floats.
fn variant(instance: &Instance) -> Vec<Value> {
    let terms = run::terms(&instance.roots)
        .into_iter()
        .flat_map(|term| std::iter::once(Value::Op(term.op)).chain(term.attributes.clone()));
    let families = instance.variables.iter().filter(|value| matches!(value, Value::Op(_))).cloned();
    terms.filter(|value| !matches!(value, Value::Float(_))).chain(families).collect()
}

fn typing(instance: &Instance) -> Vec<Type> {
    let results = run::terms(&instance.roots).into_iter().flat_map(|term| term.types.clone());
    instance
        .leaves
        .iter()
        .filter_map(|leaf| leaf.operand.ty())
        .chain(results)
        .map(Type::element)
        .unique()
        .collect()
}

/// Narrow types are easier, but one bit proves little.
fn difficulty(instance: &Instance) -> u32 {
    typing(instance)
        .iter()
        .filter_map(|ty| ty.width())
        .max()
        .map_or(0, |width| if width == 1 { 33 } else { width })
}

/// The same case with its widest type made narrow, if it is still one.
fn narrowed(subject: &Subject, (instance, genes): &(Instance, Genes)) -> Option<(Instance, Genes)> {
    let widest =
        typing(instance).into_iter().max_by_key(|ty| ty.width()).filter(|ty| ty.width() > Some(16))?;
    let narrow =
        if Format::of(widest)?.float().is_some() { Type::float(FloatKind::F16) } else { Type::integer(8) };
    let mut drafter = Drafter::new(subject, Rng::with_seed(0));
    drafter.genes.clone_from(genes);
    replace_everywhere(&mut drafter.genes, &widest.into(), &narrow.into());
    let narrowed = drafter.draft().ok().filter(|narrowed| variant(narrowed) == variant(instance))?;
    Some((narrowed, drafter.genes))
}
