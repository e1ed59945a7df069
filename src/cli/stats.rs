//! What `isomer opt` says about its work: `--stats`, and the summary on a terminal.

use std::collections::BTreeMap;
use std::time::Duration;

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;

use crate::engine::{RuleCounts, Stop, Tally};
use crate::{Library, Report};

#[derive(Serialize)]
pub struct Stats<'a> {
    ops: Change,
    cost: Change,
    ops_by_kind: BTreeMap<&'static str, Change>,
    stop: Stop,
    rounds: usize,
    e_nodes: u64,
    folds: u64,
    seconds: Seconds,
    /// The rule that grew the e-graph most comes first.
    rules: IndexMap<&'a str, RuleCounts>,
}

#[derive(Clone, Copy, Default, Serialize)]
struct Change {
    before: u64,
    after: u64,
}

/// The engine's phases are summed over threads.
#[derive(Serialize)]
struct Seconds {
    read_and_write: f64,
    passes: f64,
    saturate: f64,
    extract: f64,
    elaborate: f64,
}

impl<'a> Stats<'a> {
    /// `passes` is the part of the `total` time that went into optimizing.
    pub fn new(reports: Vec<Report>, library: &'a Library, total: Duration, passes: Duration) -> Self {
        let (mut tally, mut rounds) = (Tally::default(), 0);
        let mut ops_by_kind: BTreeMap<&str, Change> = BTreeMap::new();
        for report in reports {
            report
                .ops_before
                .0
                .iter()
                .for_each(|(kind, count)| ops_by_kind.entry(kind).or_default().before += count);
            report
                .ops_after
                .0
                .iter()
                .for_each(|(kind, count)| ops_by_kind.entry(kind).or_default().after += count);
            rounds = rounds.max(report.rounds);
            tally += report.tally;
        }
        let rules = tally.rules.iter().sorted_by_key(|(_, counts)| std::cmp::Reverse(counts.nodes));
        Self {
            ops: Change {
                before: ops_by_kind.values().map(|change| change.before).sum(),
                after: ops_by_kind.values().map(|change| change.after).sum(),
            },
            cost: Change { before: tally.cost, after: tally.cost.saturating_sub(tally.saving) },
            ops_by_kind,
            stop: tally.stop,
            rounds,
            e_nodes: tally.e_nodes,
            folds: tally.folds,
            seconds: Seconds {
                read_and_write: total.saturating_sub(passes).as_secs_f64(),
                passes: passes.as_secs_f64(),
                saturate: tally.saturate.as_secs_f64(),
                extract: tally.extract.as_secs_f64(),
                elaborate: tally.elaborate.as_secs_f64(),
            },
            rules: rules
                .map(|(&rule, &counts)| (library.catalog().rules[rule].name.as_str(), counts))
                .collect(),
        }
    }

    /// One line, with the kinds of op whose counts changed most.
    pub fn summary(&self) -> String {
        const SHOWN: usize = 6;
        let Self { ops, cost, seconds, .. } = self;
        let changed = self.ops_by_kind.iter().filter(|(_, change)| change.before != change.after);
        let changed =
            changed.sorted_by_key(|(_, change)| std::cmp::Reverse(change.before.abs_diff(change.after)));
        let more = if changed.len() > SHOWN { ", ..." } else { "" };
        let kinds = changed
            .take(SHOWN)
            .map(|(kind, change)| format!("{kind} {} -> {}", change.before, change.after))
            .join(", ");
        format!(
            "{} -> {} ops, estimated run time {:.0}% lower, in {:.0} ms{}",
            ops.before,
            ops.after,
            100.0 * (cost.before - cost.after) as f64 / cost.before.max(1) as f64,
            1000.0 * (seconds.read_and_write + seconds.passes),
            if kinds.is_empty() { kinds } else { format!(" ({kinds}{more})") },
        )
    }

    /// Names the rule that most likely used up a budget.
    pub fn budget_note(&self) -> Option<String> {
        let (rule, counts) = self.rules.first().filter(|_| self.stop != Stop::Saturated)?;
        let nodes = counts.nodes;
        Some(format!(
            "note: saturation stopped at its budget; rule `{rule}` added the most, {nodes} of {} e-nodes",
            self.e_nodes
        ))
    }
}
