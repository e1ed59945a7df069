//! Proofs for all values at the shapes that testing met.
//!
//! Both sides of an instance are run on unknown elements. Where they give the same term, as moves do, that is the
//! proof. The solver gets each other pair of elements.

mod builtins;
mod claim;
mod elements;
mod sides;
mod symbolic;
mod totals;

use std::io;

pub use builtins::{ELEMENTWISE, find};
use claim::Claim;
use elements::{Element, Id};
use isomer_eval::{FloatFormat, Tensor};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use sides::Sides;

use super::formula::Answer;
use super::{Prover, difficulty};
use crate::generate::{Gene, Genes, Instance};
use crate::{Coverage, shrink};

/// The elements that the claims of one direction may have in all, and those that the solver sees.
const MAX_COPIED: usize = 3_000_000;
const MAX_ASKED: usize = 30_000;
/// What asking costs by itself, and what it costs to get no answer.
const QUESTION: usize = 40;
const NO_ANSWER: usize = MAX_ASKED / 2;
/// And to get one that is no proof.
const NO_PROOF: usize = MAX_ASKED / 12;

#[derive(Default)]
struct Claims {
    /// Whether each was proved.
    known: FxHashMap<Claim, bool>,
    copied: usize,
    asked: usize,
}

impl Prover<'_> {
    /// Proves at least three in four of the instances, or claims nothing.
    pub(super) fn prove_tensors(&mut self, tested: &[(Instance, Genes)]) -> io::Result<Coverage> {
        let (mut claims, mut coverage) = (Claims::default(), Coverage::default());
        let are_all_empty = tested.iter().all(|(instance, _)| instance.is_empty());
        let telling = tested.iter().filter(|(instance, _)| are_all_empty || !instance.is_empty());
        let easiest_first = telling.sorted_by_cached_key(|(instance, _)| difficulty(instance));
        let may_stay_open = easiest_first.len() / 4;
        for (place, (instance, genes)) in easiest_first.enumerate() {
            if let Some(sides) = self.budget.spend(|| Sides::of(self.subject, instance)).flatten()
                && self.are_equal(&sides, instance, genes, &mut claims)?
            {
                coverage.instances += 1;
                coverage.fixes_constants |= sides.fixes_constants;
            }
            if self.proof.refutation.is_some() || place + 1 - coverage.instances > may_stay_open {
                return Ok(Coverage::default());
            }
        }
        Ok(coverage)
    }

    fn are_equal(
        &mut self,
        sides: &Sides,
        instance: &Instance,
        genes: &Genes,
        claims: &mut Claims,
    ) -> io::Result<bool> {
        for &pair in &sides.differing {
            if claims.copied > MAX_COPIED {
                return Ok(false);
            }
            let is_real = self.subject.rule.precision.rounds();
            let (claim, unknowns) =
                Claim::new(&sides.state.elements, pair, &sides.state.assumptions, is_real);
            claims.copied += claim.size() + sides.state.assumptions.len();
            if !claims.known.contains_key(&claim) && claims.asked <= MAX_ASKED {
                let (places, ids): (Vec<Id>, Vec<Id>) = unknowns.into_iter().unzip();
                let answer = claim.ask(self.subject, &mut self.solver, &places)?;
                claims.asked += QUESTION
                    + claim.size()
                    + match answer {
                        Answer::Unknown => NO_ANSWER,
                        Answer::Possible(_) => NO_PROOF,
                        _ => 0,
                    };
                if let Answer::Possible(Some(model)) = &answer {
                    let suspected =
                        with_numbers(sides, instance, genes, ids.into_iter().zip(model.iter().copied()));
                    self.proof.refutation = shrink::replay(self.subject, suspected, &mut self.budget);
                }
                claims.known.insert(claim.clone(), matches!(answer, Answer::Impossible));
            }
            if claims.known.get(&claim) != Some(&true) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The genes of the same instance with these numbers for its unknowns.
fn with_numbers(
    sides: &Sides,
    instance: &Instance,
    genes: &Genes,
    numbers: impl Iterator<Item = (Id, u128)>,
) -> Genes {
    let mut genes = genes.clone();
    for (id, number) in numbers {
        let &Element::Unknown { leaf, place, .. } = sides.state.elements.get(id) else { continue };
        let Some(Gene::Data(tensor)) = genes.get_mut(&instance.leaves[leaf].site) else { continue };
        // To the solver all NaNs are one.
        let number =
            FloatFormat::of(tensor.ty()).map_or(number, |format| format.encode(format.decode(number)));
        let bits = tensor.to_bits().unwrap_or_default().into_iter().enumerate();
        let bits = bits.map(|(at, old)| if place.is_none_or(|place| place == at) { number } else { old });
        *tensor = Tensor::from_bits(tensor.ty(), bits).unwrap_or_else(|| tensor.clone());
    }
    genes
}
