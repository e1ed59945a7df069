//! How the ops and values of a window map to the e-graph.

use egg::Id;
use isomer_ir::{OpId, ValueId};
use rustc_hash::FxHashMap;

/// A window, in terms of the e-graph.
#[derive(Default)]
pub struct Loaded {
    /// The constants from outside that only this window uses, and that therefore count as its own.
    pub adopted: Vec<Id>,
    /// For each op: its node, or `None` if it is part of the skeleton.
    pub ops: Vec<Option<Id>>,
    /// The node of each value that the block defines or uses.
    pub values: FxHashMap<ValueId, Id>,
    /// Those of them that come from outside the window, and all that rules see behind those.
    pub outer: Vec<ValueId>,
    /// In a loop: how often it runs, and the values that come from outside it.
    pub rounds: u32,
    pub invariants: Vec<Id>,
    /// What the skeleton and other blocks use.
    pub roots: Vec<Id>,
    /// The values that other blocks use, with the positions of their ops.
    pub escaping: Vec<(u32, ValueId)>,
    /// The firings that loading rests on: an op was an earlier one with its operands swapped, or a value was refined.
    pub firings: Vec<u32>,
    /// Why ops stayed out of the graph, if a question asks for that.
    pub obstacles: Vec<(OpId, String)>,
}

impl Loaded {
    /// The nodes whose costs add up to that of the window as it is.
    pub fn input(&self) -> impl Iterator<Item = Id> {
        self.ops.iter().flatten().chain(&self.adopted).copied()
    }
}
