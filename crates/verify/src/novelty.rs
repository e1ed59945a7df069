//! What sets the shapes of an instance apart from those of the others.
//!
//! A wrong axis or a missing guard shows only where some extents are 1, equal, unequal or dynamic. So the search goes on
//! from the instances that were the first to have such a trait.

use std::hash::BuildHasher;

use isomer_eval::Value;
use isomer_ir::{DYNAMIC, Type};
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::generate::Instance;
use super::run;

/// The traits that have been seen, by their hashes.
#[derive(Default)]
pub struct Traits(FxHashSet<u64>);

impl Traits {
    /// Notes those of `instance`, and returns whether any is new.
    pub fn note(&mut self, instance: &Instance) -> bool {
        let (known, terms) = (self.0.len(), run::terms(&instance.roots));
        let leaves = instance.leaves.iter().filter(|leaf| !leaf.is_index).map(|leaf| leaf.contents.ty());
        let types = leaves.flatten().chain(terms.iter().flat_map(|term| term.types.iter().copied()));
        let shapes = types.filter_map(Type::shape).collect_vec();
        for (place, shape) in shapes.iter().enumerate() {
            self.add((place, shape.iter().map(|&extent| extent.min(2)).collect_vec()));
            self.add((place, shape.iter().tuple_combinations().map(|(a, b)| *a > 1 && a == b).collect_vec()));
        }
        for (a, b) in (0..shapes.len()).tuple_combinations() {
            let pairs = shapes[a].iter().rev().zip(shapes[b].iter().rev());
            self.add((a, b, pairs.map(|(&a, &b)| (a.cmp(&b), a.min(b) > 1)).collect_vec()));
        }
        for (place, leaf) in instance.leaves.iter().enumerate() {
            let [written, actual] = [&leaf.operand, &leaf.contents].map(|it| it.ty().and_then(Type::shape));
            self.add((place, written.is_none()));
            let extents = written.unwrap_or_default().iter().zip(actual.unwrap_or_default());
            for (axis, (_, &extent)) in extents.rev().enumerate().filter(|(_, (written, _))| **written < 0) {
                self.add((place, axis, extent.min(2), DYNAMIC));
            }
        }
        let indices = instance.leaves.iter().filter(|leaf| leaf.is_index).map(|leaf| &leaf.contents);
        for (place, setting) in indices.chain(terms.iter().flat_map(|term| &term.attributes)).enumerate() {
            self.add((place, outline(setting)));
        }
        self.0.len() > known
    }

    fn add(&mut self, it: impl std::hash::Hash) {
        self.0.insert(FxBuildHasher.hash_one(it));
    }
}

/// Indices or an attribute, with all large numbers alike.
fn outline(setting: &Value) -> Vec<Value> {
    let small = |number: i64| Value::Int(number.clamp(-1, 3));
    match setting {
        Value::Tensor(_) => {
            let numbers = isomer_eval::builtins::ints(setting).and_then(|all| run::ints(&all));
            numbers.unwrap_or_default().into_iter().take(12).map(small).collect()
        }
        Value::List(items) => items.iter().flat_map(outline).collect(),
        &Value::Int(number) => vec![small(number)],
        Value::Float(_) | Value::Region(_) => Vec::new(),
        _ => vec![setting.clone()],
    }
}
