//! Which blocks are rewritten, and in what order.

use isomer_engine::{Library, RuleIndex, Window};
use isomer_ir::{BlockId, Dominance, Module, OpId, RegionId};

use super::loops;

/// The most ops in a window of a block that is cut. Their e-graph fits the processor's cache.
const WINDOW: usize = 8192;

/// `scope` and the isolated ops under it. No value is used in two of them.
pub fn units(module: &Module, scope: OpId, rules: &RuleIndex) -> Vec<OpId> {
    let mut units = vec![scope];
    let mut pending = vec![scope];
    while let Some(op) = pending.pop() {
        for op in module.children(op).filter(|&op| !module[op].regions().is_empty()) {
            let declaration = rules.library().declaration(module[op].name);
            if !declaration.is_some_and(|declaration| declaration.sealed) && !rules.must_replace(module, op) {
                units.extend(declaration.is_some_and(|declaration| declaration.isolated).then_some(op));
                pending.push(op);
            }
        }
    }
    units
}

/// Whether the regions of `op` belong to the unit around it.
pub fn is_open(module: &Module, op: OpId, library: &Library) -> bool {
    let is_closed = |op: &isomer_lang::catalog::Op| op.isolated || op.sealed;
    !module[op].regions().is_empty() && !library.declaration(module[op].name).is_some_and(is_closed)
}

/// The reachable blocks of a unit, each after those whose values it can use.
pub fn blocks(module: &Module, unit: OpId, rules: &RuleIndex) -> Vec<BlockId> {
    let under = |op: OpId| module[op].regions().iter().flat_map(|&region| in_dominance_order(module, region));
    let mut blocks: Vec<BlockId> = under(unit).collect();
    let mut next = 0;
    while let Some(&block) = blocks.get(next) {
        let open = module[block]
            .ops()
            .iter()
            .copied()
            .filter(|&op| is_open(module, op, rules.library()) && !rules.must_replace(module, op));
        blocks.extend(open.flat_map(under));
        next += 1;
    }
    blocks
}

fn in_dominance_order(module: &Module, region: RegionId) -> Vec<BlockId> {
    match module[region].blocks() {
        blocks @ ([] | [_]) => blocks.to_vec(),
        _ => Dominance::new(module, region).preorder().to_vec(),
    }
}

/// The block, cut into windows if it is long. Each round cuts elsewhere, so that no pattern stays cut in two.
pub fn windows(module: &Module, block: BlockId, library: &Library, round: usize) -> Vec<Window> {
    let ops = module[block].ops();
    // In a graph, a window could use what a later one defines.
    let is_ordered = |last: OpId| {
        let owner = module.parent_op(last).and_then(|owner| library.declaration(module[owner].name));
        owner.is_some_and(|owner| owner.terminated)
    };
    if ops.len() <= WINDOW || !is_ordered(ops[ops.len() - 1]) {
        let rounds = loops::rounds(module, block, library).unwrap_or(1);
        return vec![Window { rounds, ..Window::whole(module, block) }];
    }
    let size = ops.len().div_ceil(ops.len().div_ceil(WINDOW));
    let (first, rest) = ops.split_at(size / round);
    let parts = std::iter::once(first).chain(rest.chunks(size)).enumerate();
    parts.map(|(place, ops)| Window { block, ops: ops.to_vec(), is_first: place == 0, rounds: 1 }).collect()
}
