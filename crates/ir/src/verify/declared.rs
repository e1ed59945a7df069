//! What a declaration asks of one op.

use isomer_lang::catalog::{self, Count, Port, Ranges, SEGMENTS, admits, share, split};
use itertools::Itertools;

use super::{Verifier, ensure};
use crate::function::signature;
use crate::{Attribute, BlockId, Error, Op, OpId, Type, ValueId};

/// Marks a module as a part of a larger one, whose other functions it may call.
const EXCERPT: &str = "isomer.excerpt";

impl Op {
    /// Which of its operands belong to each declared one, if they fit the declaration.
    pub fn operand_groups(&self, declared: &catalog::Op) -> Option<Ranges> {
        let Some(sizes) = self.attribute(SEGMENTS).filter(|_| declared.has_segments()) else {
            return declared.evident_groups(self.operands.len());
        };
        let sizes = sizes.as_integers(32)?.into_iter().map(|size| size as usize);
        split(&declared.operands, sizes, self.operands.len())
    }
}

impl Verifier<'_> {
    pub(super) fn declared(&self, id: OpId, declared: &catalog::Op) -> Result<(), Error> {
        let op = &self.module[id];
        count(op, "operands", op.operands.len(), &declared.operands)?;
        count(op, "results", op.results().len(), &declared.results)?;
        ensure(!declared.has_segments() || op.operand_groups(declared).is_some(), op, || {
            format!("needs an '{SEGMENTS}' that shares its operands among ({})", names(&declared.operands))
        })?;
        // A declaration that names no region or no successor says nothing about them.
        if !declared.regions.is_empty() {
            count(op, "regions", op.regions().len(), &declared.regions)?;
            self.body(id, declared)?;
        }
        if !declared.successors.is_empty() {
            count(op, "successors", op.successors.len(), &declared.successors)?;
            self.branch(op, declared)?;
        }
        if declared.terminator {
            self.terminator(id, declared)?;
        }
        declared.calls.map_or(Ok(()), |callee| self.call(op, &declared.attributes[callee].name))
    }

    fn body(&self, id: OpId, declared: &catalog::Op) -> Result<(), Error> {
        let (module, op) = (self.module, &self.module[id]);
        ensure(!declared.symbols || module.blocks_of(id).count() == 1, op, || {
            "needs one region of one block".into()
        })?;
        if declared.function {
            self.function(op, module.blocks_of(id).next())?;
        }
        for block in module.blocks_of(id).filter(|_| declared.terminated) {
            let last = module[block].ops().last().map(|&last| &module[last]);
            ensure(last.is_some_and(|last| self.may_terminate(last)), op, || {
                "has a block with no terminator".into()
            })?;
            let ends_well = |last: &Op| {
                !last.successors.is_empty() || declared.terminators.iter().any(|it| last.name == *it)
            };
            ensure(declared.terminators.is_empty() || last.is_some_and(ends_well), op, || {
                format!("has a block that does not end in '{}'", declared.terminators.join("' or '"))
            })?;
        }
        Ok(())
    }

    /// Where a dialect declares no terminator, any of its ops without results may be one.
    fn may_terminate(&self, op: &Op) -> bool {
        let is_open = op.results().len() == 0 && !self.terminators.contains(op.dialect());
        is_open
            || !op.successors.is_empty()
            || self.terminators.contains(&*op.name)
            || !self.by_text.contains_key(&*op.name)
    }

    fn function(&self, op: &Op, entry: Option<BlockId>) -> Result<(), Error> {
        let is_named = matches!(op.attribute("sym_name"), Some(Attribute::String(..)));
        ensure(is_named, op, || "needs a string 'sym_name'".into())?;
        let Some((inputs, results)) = signature(op) else {
            return ensure(false, op, || "needs a 'function_type'".into());
        };
        for (name, count) in [("arg_attrs", inputs.len()), ("res_attrs", results.len())] {
            let fits = op.attribute(name).is_none_or(|list| {
                matches!(list, Attribute::Array(list)
                    if list.len() == count && list.iter().all(|entry| matches!(entry, Attribute::Dictionary(_))))
            });
            ensure(fits, op, || format!("needs {count} dictionaries in '{name}'"))?;
        }
        let Some(entry) = entry else { return Ok(()) };
        let arguments = self.module[entry].arguments.iter().copied();
        self.types_match(op, "has arguments", arguments, "its type has", inputs)
    }

    fn terminator(&self, id: OpId, declared: &catalog::Op) -> Result<(), Error> {
        let op = &self.module[id];
        let Some(scope) = self.scopes.last() else { return Ok(()) };
        ensure(self.module[scope.current.block].ops().last() == Some(&id), op, || {
            "must end its block".into()
        })?;
        if declared.parents.is_empty() {
            return Ok(());
        }
        ensure(declared.parents.iter().any(|parent| scope.owner.name == *parent), op, || {
            format!("must be directly in a '{}'", declared.parents.join("' or '"))
        })?;
        match signature(scope.owner).filter(|_| scope.declared.is_some_and(|parent| parent.function)) {
            Some((_, results)) => {
                self.types_match(op, "returns", op.operands.iter().copied(), "the function returns", results)
            }
            None => Ok(()),
        }
    }

    fn call(&self, op: &Op, attribute: &str) -> Result<(), Error> {
        let name = match op.attribute(attribute) {
            Some(Attribute::Symbol(path)) if path.len() == 1 => path[0],
            _ => return ensure(false, op, || format!("needs a flat symbol as its '{attribute}'")),
        };
        // An unknown op may be a symbol table, so the search goes outward as far as the nearest declared one.
        let callee = (self.scopes.iter().rev())
            .take_while_inclusive(|scope| !scope.declared.is_some_and(|declared| declared.symbols))
            .find_map(|scope| scope.symbols.get(name.as_bytes()))
            .filter(|callee| self.by_text.get(&*callee.name).is_some_and(|declared| declared.function));
        if callee.is_none() && self.module[self.module.root()].attribute(EXCERPT).is_some() {
            return Ok(());
        }
        let Some((inputs, results)) = callee.and_then(|callee| signature(callee)) else {
            return ensure(false, op, || format!("'{name}' does not reference a valid function"));
        };
        self.types_match(op, "passes", op.operands.iter().copied(), "the callee takes", inputs)?;
        self.types_match(op, "has results", op.results(), "the callee returns", results)
    }

    fn branch(&self, op: &Op, declared: &catalog::Op) -> Result<(), Error> {
        let groups = op.operand_groups(declared).zip(share(&declared.successors, op.successors.len()));
        let Some((operands, successors)) = groups else { return Ok(()) };
        for (targets, passed) in successors.into_iter().zip(&declared.passes) {
            let &Some(passed) = passed else { continue };
            let arguments = op.successors[targets].iter().flat_map(|&target| &self.module[target].arguments);
            let values = &op.operands[operands[passed].clone()];
            let types = arguments.map(|&it| self.module.ty(it)).collect_vec();
            self.types_match(op, "passes", values.iter().copied(), "its successor takes", &types)?;
        }
        Ok(())
    }

    fn types_match(
        &self,
        op: &Op,
        verb: &str,
        values: impl Iterator<Item = ValueId> + Clone,
        source: &str,
        expected: &[Type],
    ) -> Result<(), Error> {
        let types = values.map(|value| self.module.ty(value));
        ensure(types.clone().eq(expected.iter().copied()), op, || {
            format!("{verb} ({}), but {source} ({})", types.format(", "), expected.iter().format(", "))
        })
    }
}

#[inline]
fn count(op: &Op, what: &str, count: usize, ports: &[Port]) -> Result<(), Error> {
    ensure(admits(ports, count), op, || {
        format!("is declared with the {what} ({}), but has {count}", names(ports))
    })
}

fn names(ports: &[Port]) -> String {
    let name = |Port { name, count }: &Port| match count {
        Count::One => name.clone(),
        Count::Optional => format!("{name}?"),
        Count::Many => format!("..{name}"),
    };
    ports.iter().map(name).join(", ")
}
