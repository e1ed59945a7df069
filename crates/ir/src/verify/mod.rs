//! Checks a module: that values dominate their uses, and that each op is as its declaration says.

mod declared;

use isomer_lang::catalog;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Attribute, BlockId, Dominance, Error, MAX_NESTING, Module, Name, Op, OpId, RegionId, ValueId};

/// Checks `module` against these declarations, of which the last for each name counts.
///
/// As in MLIR, an op that has none may be a terminator, and a lone block of it may be a graph.
pub fn verify_against<'d>(
    module: &Module,
    declarations: impl IntoIterator<Item = &'d catalog::Op>,
) -> Result<(), Error> {
    let (by_text, by_name, terminators, scopes) = Default::default();
    let definitions = vec![None; module.value_count()];
    let mut verifier = Verifier { module, by_text, by_name, terminators, definitions, scopes };
    let declarations = declarations.into_iter();
    verifier.by_text.reserve(declarations.size_hint().0);
    for declared in declarations {
        verifier.by_text.insert(&declared.name, declared);
        if declared.terminator {
            verifier.terminators.extend([&*declared.name, declared.dialect()]);
        }
    }
    verifier.op(module.root())
}

struct Verifier<'m> {
    module: &'m Module,
    by_text: FxHashMap<&'m str, &'m catalog::Op>,
    /// The same for the names that have been met, which need no hashing.
    by_name: FxHashMap<Name, Option<&'m catalog::Op>>,
    /// The names of the terminators, and of the dialects that declare one.
    terminators: FxHashSet<&'m str>,
    /// For each value of the regions that are open: the depth of its region, and where it is defined.
    definitions: Vec<Option<(u32, Point)>>,
    scopes: Vec<Scope<'m>>,
}

/// A place in a block: 0 for its arguments, then 1 for its first op.
#[derive(Clone, Copy)]
struct Point {
    block: BlockId,
    step: u32,
}

/// A region that is open.
struct Scope<'m> {
    owner: &'m Op,
    declared: Option<&'m catalog::Op>,
    current: Point,
    is_ordered: bool,
    /// Values of the regions outside this depth are out of reach.
    isolation: usize,
    dominance: Option<Dominance>,
    symbols: FxHashMap<&'m [u8], &'m Op>,
}

#[inline]
fn ensure(holds: bool, op: &Op, message: impl FnOnce() -> String) -> Result<(), Error> {
    #[cold]
    #[inline(never)]
    fn fault(op: &Op, message: impl FnOnce() -> String) -> Error {
        Error::new(&op.location, format!("'{}' op {}", op.name, message()))
    }
    if holds { Ok(()) } else { Err(fault(op, message)) }
}

impl<'m> Verifier<'m> {
    fn op(&mut self, id: OpId) -> Result<(), Error> {
        let op = &self.module[id];
        for (index, &operand) in op.operands.iter().enumerate() {
            self.operand(op, index, operand)?;
        }
        let declared = *self.by_name.entry(op.name).or_insert_with(|| self.by_text.get(&*op.name).copied());
        declared.iter().try_for_each(|declared| self.declared(id, declared))?;
        op.regions().iter().try_for_each(|&region| self.region(op, declared, region))
    }

    fn operand(&self, op: &Op, index: usize, value: ValueId) -> Result<(), Error> {
        let definition = self.definitions.get(value.index()).copied().flatten();
        let dominates = definition.is_some_and(|(depth, definition)| {
            let scope = &self.scopes[depth as usize];
            let Point { block, step } = scope.current;
            let dominance = scope.dominance.as_ref();
            if definition.block == block {
                definition.step < step
                    || !scope.is_ordered
                    || dominance.is_some_and(|it| !it.is_reachable(block))
            } else {
                dominance.is_some_and(|tree| tree.dominates(definition.block, block))
            }
        });
        ensure(dominates, op, || format!("operand #{index} does not dominate this use"))?;
        let isolation = self.scopes.last().map_or(0, |scope| scope.isolation);
        ensure(definition.is_some_and(|(depth, _)| depth as usize >= isolation), op, || {
            let owner = self.scopes[isolation].owner.name;
            format!("operand #{index} is defined outside the enclosing '{owner}'")
        })
    }

    fn region(
        &mut self,
        owner: &'m Op,
        declared: Option<&'m catalog::Op>,
        region: RegionId,
    ) -> Result<(), Error> {
        let (module, depth) = (self.module, self.scopes.len());
        let blocks = module[region].blocks();
        let Some(&entry) = blocks.first() else { return Ok(()) };
        ensure(depth <= MAX_NESTING, owner, || format!("is nested more than {MAX_NESTING} deep"))?;
        let is_isolated = declared.is_some_and(|declared| declared.isolated);
        let symbols = self.open(declared, region)?;
        self.scopes.push(Scope {
            owner,
            declared,
            current: Point { block: entry, step: 0 },
            is_ordered: blocks.len() > 1 || declared.is_some_and(|declared| declared.terminated),
            isolation: self.scopes.last().filter(|_| !is_isolated).map_or(depth, |outer| outer.isolation),
            dominance: (blocks.len() > 1).then(|| Dominance::new(module, region)),
            symbols,
        });
        for &block in blocks {
            for (step, &op) in (1..).zip(module[block].ops()) {
                self.scopes[depth].current = Point { block, step };
                self.op(op)?;
            }
        }
        self.scopes.pop();
        for &block in blocks {
            let results = module[block].ops().iter().flat_map(|&op| module[op].results());
            for value in results.chain(module[block].arguments.iter().copied()) {
                self.definitions[value.index()] = None;
            }
        }
        Ok(())
    }

    /// Brings the values of a region into scope, checks its branches, and gathers its symbols.
    fn open(
        &mut self,
        owner: Option<&catalog::Op>,
        region: RegionId,
    ) -> Result<FxHashMap<&'m [u8], &'m Op>, Error> {
        let (module, depth) = (self.module, self.scopes.len() as u32);
        let blocks = module[region].blocks();
        let mut symbols = FxHashMap::default();
        for &block in blocks {
            for argument in &module[block].arguments {
                self.definitions[argument.index()] = Some((depth, Point { block, step: 0 }));
            }
            let ops = module[block].ops();
            for (step, &op) in (1..).zip(ops) {
                let op = &module[op];
                for result in op.results() {
                    self.definitions[result.index()] = Some((depth, Point { block, step }));
                }
                for &successor in &op.successors {
                    ensure(step as usize == ops.len(), op, || "branches, so it must end its block".into())?;
                    ensure(module[successor].parent() == Some(region), op, || {
                        "branches out of its region".into()
                    })?;
                    ensure(successor != blocks[0], op, || "branches to the entry block".into())?;
                }
                if owner.is_none_or(|owner| owner.symbols || !owner.terminated)
                    && let Some(Attribute::String(name, _)) = op.attribute("sym_name")
                {
                    let is_new = symbols.insert(&name[..], op).is_none();
                    ensure(is_new || !owner.is_some_and(|owner| owner.symbols), op, || {
                        format!("redefines the symbol '{}'", String::from_utf8_lossy(name))
                    })?;
                }
            }
        }
        Ok(symbols)
    }
}
