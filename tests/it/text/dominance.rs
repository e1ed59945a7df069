//! The dominator tree against its definition.

use isomer::ir::{BlockId, Dominance, Location, Module, Op};
use proptest::collection::vec;
use proptest::prelude::*;

/// The blocks that `entry` reaches without passing `avoided`.
fn reachable(module: &Module, entry: BlockId, avoided: Option<BlockId>) -> Vec<BlockId> {
    let (mut seen, mut pending) = (vec![], vec![entry]);
    while let Some(block) = pending.pop() {
        if Some(block) != avoided && !seen.contains(&block) {
            seen.push(block);
            pending.extend(module.successors(block));
        }
    }
    seen
}

proptest! {
    #![proptest_config(super::properties::seeded(300))]

    #[test]
    fn a_block_dominates_what_cannot_be_reached_without_it(edges in vec(vec(0..64usize, 0..4), 1..16)) {
        let mut module = Module::new();
        let blocks = Vec::from_iter(edges.iter().map(|_| module.add_block()));
        for (&block, targets) in blocks.iter().zip(&edges) {
            let mut branch = Op::new("a.branch", &[], Location::Unknown);
            branch.successors = targets.iter().map(|target| blocks[target % blocks.len()]).collect();
            let branch = module.add_op(branch, &[]);
            module.append(block, branch);
        }
        let region = module.add_region(blocks.clone());
        let tree = Dominance::new(&module, region);

        for &dominator in &blocks {
            let others = reachable(&module, blocks[0], Some(dominator));
            for &block in &blocks {
                prop_assert_eq!(tree.dominates(dominator, block), !others.contains(&block));
            }
        }
        prop_assert_eq!(tree.preorder().len(), reachable(&module, blocks[0], None).len());
        let mut open = vec![];
        for &block in tree.preorder() {
            open.retain(|&outer| tree.dominates(outer, block));
            prop_assert_eq!(tree.immediate_dominator(block), open.last().copied());
            open.push(block);
        }
    }
}
