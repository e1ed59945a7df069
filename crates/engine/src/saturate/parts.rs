//! What a replacement is made of, and what it leaves out of the match.

use egg::Id;
use isomer_eval::{Tensor, Term, Value};
use isomer_lang::catalog::{OpId, RESULT};
use smallvec::SmallVec;

use crate::graph::{Graph, Matched};
use crate::survey::SHARED_WEIGHTS;

/// The parts of a replacement.
#[derive(Default)]
pub struct Parts<'a> {
    /// The outermost first.
    pub ops: SmallVec<[&'a Term; 4]>,
    pub operands: SmallVec<[Id; 4]>,
    pub constants: SmallVec<[&'a Tensor; 4]>,
}

impl<'a> Parts<'a> {
    /// Fails for what is no value, and for terms too deep to add.
    pub fn collect(&mut self, graph: &Graph, value: &'a Value, depth: usize) -> Option<()> {
        const MAX_DEPTH: usize = 64;
        match value {
            Value::Operand(operand) => self.operands.push(graph.class(operand)),
            Value::Tensor(tensor) => self.constants.push(tensor),
            Value::Term(term, _) if self.ops.iter().any(|&seen| std::ptr::eq(seen, &**term)) => {}
            Value::Term(term, _) if depth < MAX_DEPTH => {
                self.ops.push(term);
                term.inputs().try_for_each(|operand| self.collect(graph, operand, depth + 1))?;
            }
            _ => return None,
        }
        Some(())
    }

    /// The leaves of the match that the replacement does not use, each after the op that does.
    pub fn dropped(&self, graph: &Graph, matched: &[Matched]) -> SmallVec<[(Id, Id); 4]> {
        let is_matched = |class: Id| matched[1..].iter().any(|node| graph.are_same(node.id, class));
        let is_picked = |class: Id| {
            matched[1..].iter().any(|node| graph.op(node.id) == Some(RESULT))
                && graph
                    .members(class)
                    .any(|it| graph.op(it) == Some(RESULT) && is_matched(graph.node(it).operands[0]))
        };
        let is_inner = |class: Id| is_matched(class) || graph.facts(class).is_local || is_picked(class);
        uses(graph, matched)
            .filter(|&(_, class)| !is_inner(class) && !self.keeps(graph, class, matched))
            .collect()
    }

    /// The matched ops that have shapes of their own and that nothing stands in for, each after the op that uses it.
    ///
    /// Nothing does if the replacement only maps one value, since it then has the shape of that.
    pub fn dropped_shapes(&self, graph: &Graph, matched: &[Matched]) -> SmallVec<[(Id, Id); 4]> {
        let is_elementwise = |op| graph.library.op(op).elementwise;
        if !self.ops.iter().all(|term| is_elementwise(term.op) && term.operands.len() == 1) {
            return SmallVec::new();
        }
        let has_own_shape = |class: Id| {
            matched[1..]
                .iter()
                .any(|it| graph.are_same(it.id, class) && !graph.op(it.id).is_some_and(is_elementwise))
        };
        uses(graph, matched)
            .filter(|&(_, class)| has_own_shape(class) && !self.keeps(graph, class, matched))
            .collect()
    }

    /// Whether its constants may be too large to extract: a variant of shared weights, or a splat that is spelled out.
    pub fn copies_weights(
        &self,
        graph: &Graph,
        root_op: OpId,
        matched: &[Matched],
        dropped: &[(Id, Id)],
    ) -> bool {
        let Some(dialect) = graph.library.dialect(root_op) else { return false };
        let bytes = |tensor: &Tensor| dialect.constant.map_or(0, |it| graph.library.stored_bytes(it, tensor));
        // A repeated constant takes the room of its core, but a new one only if the dialect can repeat it.
        let stored = |tensor: &Tensor| bytes(tensor.core().unwrap_or(tensor));
        let added = |new: &&Tensor| if dialect.broadcast.is_some() { stored(new) } else { bytes(new) };
        let is_shared_weight = |&(_, leaf): &(Id, Id)| {
            let is_large = |old: &Tensor| old.core().unwrap_or(old).byte_size() > SHARED_WEIGHTS;
            graph.facts(leaf).shared && graph.tensor(leaf).is_some_and(is_large)
        };
        let new_bytes: u64 = self.constants.iter().map(added).sum();
        let operands = matched.iter().flat_map(|node| &graph.node(node.id).operands);
        let old_bytes = || operands.filter_map(|&operand| graph.tensor(operand)).map(stored).sum::<u64>();
        dropped.iter().any(is_shared_weight) || (new_bytes > SHARED_WEIGHTS && new_bytes > 2 * old_bytes())
    }

    /// Whether the replacement keeps `leaf` or, through `y @`, a matched op that is computed from it.
    fn keeps(&self, graph: &Graph, leaf: Id, matched: &[Matched]) -> bool {
        if self.operands.contains(&leaf) {
            return true;
        }
        // Users come before their operands in a match.
        let mut wanted: SmallVec<[Id; 4]> = SmallVec::from_slice(&[leaf]);
        for node in matched[1..].iter().rev() {
            if graph.node(node.id).operands.iter().any(|&it| wanted.contains(&graph.egraph.find(it))) {
                wanted.push(graph.egraph.find(node.id));
            }
        }
        wanted[1..].iter().any(|user| self.operands.contains(user))
    }
}

/// Each matched op with each of its operands.
fn uses(graph: &Graph, matched: &[Matched]) -> impl Iterator<Item = (Id, Id)> {
    matched
        .iter()
        .flat_map(|node| graph.node(node.id).operands.iter().map(|&it| (node.id, graph.egraph.find(it))))
}
