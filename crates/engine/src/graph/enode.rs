//! The nodes of the e-graph, as egg sees them.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use egg::{Id, Language};
use isomer_ir::ValueId;
use isomer_lang::catalog::OpId;
use smallvec::SmallVec;

pub type Operands = SmallVec<[Id; 4]>;

#[derive(Debug)]
pub struct ENode {
    pub label: Label,
    pub operands: Operands,
    /// The operands are kept sorted, and match in both orders.
    pub commutes: bool,
    /// Not part of its identity.
    pub id: Id,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Label {
    /// An op, and its place in the graph's heads.
    Op(OpId, u32),
    /// A place in the graph's constants.
    Constant(u32),
    /// A value that is computed outside the e-graph.
    Given(ValueId),
}

impl Language for ENode {
    type Discriminant = ();

    fn discriminant(&self) {}

    fn matches(&self, other: &Self) -> bool {
        self.label == other.label && self.operands.len() == other.operands.len()
    }

    fn children(&self) -> &[Id] {
        &self.operands
    }

    fn children_mut(&mut self) -> &mut [Id] {
        &mut self.operands
    }

    fn update_children<F: FnMut(Id) -> Id>(&mut self, mut canonical: F) {
        self.operands.iter_mut().for_each(|operand| *operand = canonical(*operand));
        if self.commutes && self.operands[0] > self.operands[1] {
            self.operands.swap(0, 1);
        }
    }
}

impl ENode {
    fn identity(&self) -> (Label, &[Id]) {
        (self.label, &self.operands)
    }
}

impl Clone for ENode {
    /// egg clones each new node three times, and a `SmallVec` clones item by item.
    #[inline]
    fn clone(&self) -> Self {
        Self { operands: Operands::from_slice(&self.operands), ..*self }
    }
}

impl PartialEq for ENode {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for ENode {}

impl Ord for ENode {
    fn cmp(&self, other: &Self) -> Ordering {
        self.identity().cmp(&other.identity())
    }
}

impl PartialOrd for ENode {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for ENode {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}
