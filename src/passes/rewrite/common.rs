//! Merging a pure op with an equal one that dominates it. Within a block the e-graph does the same and more.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Replacements, schedule};
use crate::engine::Library;
use crate::ir::{BlockId, Dictionary, Dominance, Module, Name, OpId, Type, ValueId};

pub fn merge(module: &Module, unit: OpId, library: &Library, replaced: &mut Replacements) {
    Merger { module, library, replaced, seen: FxHashMap::default(), scope: Vec::new() }.regions(unit);
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key<'m> {
    name: Name,
    operands: SmallVec<[ValueId; 4]>,
    attributes: [&'m Dictionary; 2],
    types: SmallVec<[Type; 1]>,
}

struct Merger<'m> {
    module: &'m Module,
    library: &'m Library,
    replaced: &'m mut Replacements,
    seen: FxHashMap<Key<'m>, OpId>,
    /// The keys in `seen`, in the order that they came into scope.
    scope: Vec<Key<'m>>,
}

impl<'m> Merger<'m> {
    fn regions(&mut self, op: OpId) {
        for &region in
            self.module[op].regions().iter().filter(|&&region| !self.module[region].blocks().is_empty())
        {
            let (tree, outer) = (Dominance::new(self.module, region), self.scope.len());
            let mut dominators: Vec<(BlockId, usize)> = Vec::new();
            for &block in tree.preorder() {
                while let Some((_, start)) =
                    dominators.pop_if(|(dominator, _)| !tree.dominates(*dominator, block))
                {
                    self.leave(start);
                }
                dominators.push((block, self.scope.len()));
                self.module[block].ops().iter().for_each(|&op| self.op(op));
            }
            self.leave(outer);
        }
    }

    fn leave(&mut self, start: usize) {
        for key in self.scope.drain(start..) {
            self.seen.remove(&key);
        }
    }

    fn op(&mut self, id: OpId) {
        let (module, op) = (self.module, &self.module[id]);
        let declaration = self.library.declaration(op.name);
        if schedule::is_open(module, id, self.library) {
            if declaration.is_some() {
                return self.regions(id);
            }
            // An unknown op may be isolated, so nothing in it starts to use an outer value.
            return merge(module, id, self.library, self.replaced);
        }
        // A constant costs nothing where it is, and some targets cannot capture one.
        if !self.library.is_pure(op) || op.operands.is_empty() || !op.regions().is_empty() {
            return;
        }
        let key = Key {
            name: op.name,
            operands: op.operands.iter().map(|&operand| self.replaced.resolve(operand)).collect(),
            attributes: [&op.properties, &op.attributes],
            types: op.results().map(|result| module.ty(result)).collect(),
        };
        match self.seen.get(&key) {
            Some(&earlier) => self.replaced.extend(op.results().zip(module[earlier].results())),
            None => {
                self.seen.insert(key.clone(), id);
                self.scope.push(key);
            }
        }
    }
}
