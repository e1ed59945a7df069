//! The rewrite pass: every block through the engine, with clean-up around it.
//!
//! Saturation sees one block at a time, and the ops of the input as siblings. So when a round has changed a
//! function in a way that may open up more, another round follows.

mod branches;
mod common;
mod dead;
mod schedule;

use rayon::prelude::*;

use super::Report;
use crate::engine::{self, Outcome, RuleIndex, Uses};
use crate::ir::{BlockId, Module, OpId, ValueId};

const MAX_ROUNDS: usize = 6;

/// Fewer ops than this are done sooner than threads are started.
const MIN_PARALLEL_OPS: usize = 500;

/// Rewrites the regions of `scopes`, none of which is inside another.
pub fn rewrite(module: &mut Module, scopes: &[OpId], rules: &RuleIndex, report: &mut Report) {
    let library = rules.library();
    let mut units: Vec<OpId> =
        scopes.iter().flat_map(|&scope| schedule::units(module, scope, library)).collect();
    let mut replaced = Replacements::default();
    let mut uses = Uses::default();

    for round in 1..=MAX_ROUNDS {
        report.rounds = report.rounds.max(round);
        let mut schedules = Vec::new();
        for &unit in &units {
            let blocks = schedule::blocks(module, unit, library);
            if blocks.len() > 1 {
                common::merge(module, unit, library, &mut replaced);
                replaced.update(module, unit, &blocks);
            }
            dead::erase(module, unit, &blocks, library, &mut uses);
            schedules.push(schedule::blocks(module, unit, library));
        }

        let (mut changed, mut may_improve) = (vec![false; units.len()], vec![false; units.len()]);
        let mut active: Vec<usize> = (0..units.len()).collect();
        // A block sees the finished form of those that dominate it, so only blocks of different units run at once.
        for wave in 0.. {
            active.retain(|&unit| wave < schedules[unit].len());
            if active.is_empty() {
                break;
            }
            let blocks: Vec<BlockId> = active.iter().map(|&unit| schedules[unit][wave]).collect();
            if wave > 0 {
                blocks.iter().for_each(|&block| replaced.update_block(module, block));
            }
            for (&unit, mut outcome) in active.iter().zip(optimize_blocks(module, &blocks, &uses, rules)) {
                if let Some(edit) = outcome.edit {
                    replaced.extend(edit.apply(module));
                    replaced.update_block(module, schedules[unit][wave]);
                    changed[unit] = true;
                    // What one block stops using may let another shrink.
                    may_improve[unit] |=
                        outcome.may_improve || (schedules[unit].len() > 1 && outcome.tally.saving > 0);
                }
                outcome.tally.cost *= u64::from(round == 1);
                report.tally += outcome.tally;
            }
        }

        for unit in (0..units.len()).filter(|&unit| changed[unit]) {
            replaced.update(module, units[unit], &schedules[unit]);
            dead::erase(module, units[unit], &schedules[unit], library, &mut uses);
        }
        for (unit, blocks) in schedules.iter().enumerate().filter(|(_, blocks)| blocks.len() > 1) {
            if branches::resolve(module, blocks, library, &mut replaced) {
                replaced.update(module, units[unit], blocks);
                may_improve[unit] = true;
            }
        }
        units =
            units.into_iter().zip(may_improve).filter_map(|(unit, again)| again.then_some(unit)).collect();
        if units.is_empty() {
            break;
        }
    }
}

fn optimize_blocks(module: &Module, blocks: &[BlockId], uses: &Uses, rules: &RuleIndex) -> Vec<Outcome> {
    let optimize = |&block: &BlockId| engine::optimize_block(module, block, uses, rules);
    let sizes = blocks.iter().map(|&block| module[block].ops().len());
    if sizes.clone().sum::<usize>() - sizes.max().unwrap_or(0) < MIN_PARALLEL_OPS {
        blocks.iter().map(optimize).collect()
    } else {
        blocks.par_iter().map(optimize).collect()
    }
}

/// Values that are gone, each with the one that takes its place.
#[derive(Default)]
struct Replacements(Vec<Option<ValueId>>);

impl Replacements {
    fn extend(&mut self, pairs: impl IntoIterator<Item = (ValueId, ValueId)>) {
        for (old, new) in pairs {
            self.0.resize(self.0.len().max(old.index() + 1), None);
            self.0[old.index()] = Some(new);
        }
    }

    fn resolve(&self, mut value: ValueId) -> ValueId {
        while let Some(&Some(newer)) = self.0.get(value.index()) {
            value = newer;
        }
        value
    }

    fn update_block(&self, module: &mut Module, block: BlockId) {
        for place in 0..module[block].ops().len() {
            let op = module[block].ops()[place];
            module[op].operands.iter_mut().for_each(|operand| *operand = self.resolve(*operand));
        }
    }

    /// Updates every use under `unit`, also in regions that are not rewritten.
    fn update(&self, module: &mut Module, unit: OpId, blocks: &[BlockId]) {
        let is_flat =
            |&block: &BlockId| module[block].ops().iter().all(|&op| module[op].regions().is_empty());
        if blocks.len() > 1 || !blocks.iter().all(is_flat) {
            module.replace_uses(unit, |value| self.resolve(value));
        }
    }
}
