//! Keeps LiteRT's builtin kernels from overwriting a tensor that is still needed.
//!
//! LiteRT's memory planner lets some ops write their result over an operand. It checks that the operand, and the first
//! tensor to hold its buffer, have one user each. It does not check the tensors in between, so in
//! `y = add(t, c); z = mul(reshape(y), d); concat(z, y)` the `mul` destroys `y`. Rewriting can bring about such a chain.
//! This pass follows the planner, and gives the overwriting op a copy.

use rustc_hash::FxHashMap;

use crate::ir::{Attribute, BlockId, Module, Op, OpId, Type, TypeKind, ValueId};

/// The planner does not overwrite a tensor of this size or less.
const SCALAR_BYTES: u64 = 4;

pub fn protect(module: &mut Module, scope: OpId) {
    let blocks: Vec<BlockId> = module.walk(scope).flat_map(|op| module.blocks_of(op)).collect();
    for block in blocks {
        let mut ops = module[block].ops().to_vec();
        for (place, operand) in harmful_overwrites(module, &ops).into_iter().rev() {
            let user = ops[place];
            let copy = add_copy(module, user, module[user].operands[operand]);
            module[user].operands[operand] = module[copy].results().next().expect("a copy has a result");
            ops.insert(place, copy);
        }
        module.set_ops(block, ops);
    }
}

#[derive(Clone, Copy, Default)]
struct Usage {
    count: u32,
    /// The place of the last user.
    last: usize,
}

/// The places of the ops that would overwrite a needed tensor, each with the operand through which it would.
fn harmful_overwrites(module: &Module, ops: &[OpId]) -> Vec<(usize, usize)> {
    // Only computed tensors are planned: arguments and constants keep their memory.
    let mut usages: FxHashMap<ValueId, Usage> = FxHashMap::default();
    for (place, &op) in ops.iter().enumerate() {
        for operand in module.walk(op).flat_map(|inner| &module[inner].operands) {
            usages.entry(*operand).and_modify(|usage| *usage = Usage { count: usage.count + 1, last: place });
        }
        if !module[op].operands.is_empty() {
            usages.extend(module[op].results().map(|result| (result, Usage::default())));
        }
    }

    // By tensor: the first one in its buffer, and the last place at which one before it is read.
    let mut buffers: FxHashMap<ValueId, (ValueId, usize)> = FxHashMap::default();
    let mut harmful = Vec::new();
    for (place, op) in ops.iter().map(|&op| &module[op]).enumerate() {
        let (candidates, overwrites) = match op.name.as_str() {
            "tfl.reshape" | "tfl.squeeze" | "tfl.expand_dims" | "tfl.bitcast" => (1, false),
            "tfl.softmax" | "tfl.dynamic_update_slice" => (1, true),
            "tfl.add" | "tfl.sub" | "tfl.mul" | "tfl.div" => (2, true),
            _ => continue,
        };
        let is_returned = |value: &ValueId| usages.get(value).is_some_and(|it| it.last + 1 == ops.len());
        let Some(result) = op.results().next().filter(|result| !is_returned(result)) else { continue };
        let is_shareable = |operand: &ValueId| {
            let fits = || may_hold(module.ty(*operand), module.ty(result));
            usages.get(operand).is_some_and(|usage| !overwrites || (usage.count == 1 && fits()))
        };
        let Some(operand) = op.operands.iter().take(candidates).position(is_shareable) else { continue };
        let source = op.operands[operand];
        let (first, needed_until) = buffers.get(&source).copied().unwrap_or((source, 0));
        if overwrites && usages[&first].count > 1 {
            continue;
        }
        if overwrites && needed_until > place {
            harmful.push((place, operand));
        } else {
            buffers.insert(result, (first, needed_until.max(usages[&source].last)));
        }
    }
    harmful
}

fn may_hold(operand: Type, result: Type) -> bool {
    let bytes = |ty: Type| ty.element_count()?.checked_mul(ty.element().byte_width()? as u64);
    match (bytes(operand), bytes(result)) {
        (Some(operand), Some(result)) => operand == result && operand > SCALAR_BYTES,
        (known, _) => known.is_none_or(|bytes| bytes > SCALAR_BYTES),
    }
}

/// An op that only copies `value`. LiteRT's exporter drops such a cast, so it stands in only where no concatenation runs.
fn add_copy(module: &mut Module, user: OpId, value: ValueId) -> OpId {
    let (ty, location) = (module.ty(value), module[user].location.clone());
    if ty.shape() == Some(&[]) || matches!(*ty.element(), TypeKind::Complex(_)) {
        return module.add_op(Op::new("tfl.cast", &[value], location), &[ty]);
    }
    let mut copy = Op::new("tfl.concatenation", &[value], location);
    copy.properties.set("axis", Attribute::integer(0, 32));
    copy.properties.set("fused_activation_function", Attribute::string("NONE"));
    module.add_op(copy, &[ty])
}
