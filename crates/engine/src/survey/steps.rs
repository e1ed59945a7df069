//! Which float values reach a step: an op such as floor or a comparison, which turns a last bit into another answer.
//!
//! The walk goes from each step against the flow of data, through calls, regions, branches and memory. Where it
//! cannot tell which value flows where, it takes them all.

use isomer_eval::Value;
use isomer_ir::{Module, Name, Op, OpId, Type, TypeKind, ValueId, ValueOwner};
use isomer_lang::catalog::{Access, RuleKind};
use rustc_hash::FxHashMap;

use super::bounds::Bounds;
use crate::library::Library;
use crate::runtime::is_true;

/// What later ops can see of a value, beyond its number up to rounding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Watch {
    #[default]
    None,
    /// Whether it makes a divisor zero, or the operand of a root negative.
    Pole,
    /// Every bit.
    Bits,
}

/// The ops whose results are watched.
#[derive(Default)]
pub struct Steps {
    ops: FxHashMap<OpId, Reach>,
    freezes_any: bool,
}

/// A watch, and how far back it goes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    /// These two end at an op whose bits differ among kernels anyway.
    Pole,
    Bits,
    /// Quantizing at run time magnifies a last bit at each layer, so it watches all that comes before.
    Everything,
}

/// Where a watch can spread to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Value(ValueId),
    /// The values that leave the regions of an op or a function.
    Exits(OpId),
    /// The values that enter the blocks of one.
    Entries(OpId),
    /// All that ops take if they write, or if they have no results and so may.
    Memory,
}

struct Walk<'a> {
    module: &'a Module,
    library: &'a Library,
    bounds: Bounds<'a>,
    pending: Vec<(Place, Reach)>,
    /// Those with a body, by name. A name that several tables have stands for all.
    functions: FxHashMap<Name, Vec<OpId>>,
    callers: FxHashMap<Name, Vec<OpId>>,
    stores: Vec<OpId>,
}

impl Steps {
    /// Walks back from each step and pole of `module`.
    pub fn find(module: &Module, library: &Library) -> Self {
        let (pending, functions, callers, stores) = Default::default();
        let bounds = Bounds::new(module, library);
        let mut walk = Walk { module, library, bounds, pending, functions, callers, stores };
        for op in module.walk(module.root()).filter(|&op| module.blocks_of(op).next().is_some()) {
            module[op]
                .symbol_name()
                .into_iter()
                .for_each(|name| walk.functions.entry(name).or_default().push(op));
        }
        module.walk(module.root()).for_each(|op| walk.note(op));
        let (mut seen, mut steps) = (FxHashMap::default(), Self::default());
        while let Some((place, reach)) = walk.pending.pop() {
            if seen.get(&place) < Some(&reach) {
                seen.insert(place, reach);
                if let Some(op) = walk.spread(place, reach) {
                    steps.freezes_any |= reach >= Reach::Bits && !module[op].operands.is_empty();
                    steps.ops.entry(op).and_modify(|own| *own = reach.max(*own)).or_insert(reach);
                }
            }
        }
        steps
    }

    /// What is seen of the results of `op`.
    pub fn watch(&self, op: OpId) -> Watch {
        match self.ops.get(&op) {
            None => Watch::None,
            Some(Reach::Pole) => Watch::Pole,
            Some(Reach::Bits | Reach::Everything) => Watch::Bits,
        }
    }

    /// Whether no op is watched.
    pub fn is_empty(&self) -> bool {
        self.ops.is_empty()
    }

    /// Whether an op that computes must keep every bit.
    pub fn freezes_any(&self) -> bool {
        self.freezes_any
    }
}

impl Walk<'_> {
    fn note(&mut self, id: OpId) {
        let (module, op) = (self.module, &self.module[id]);
        if !op.operands.iter().any(|&operand| holds_floats(module.ty(operand))) {
            return;
        }
        let callees = op.symbol_references();
        callees.iter().for_each(|&callee| self.callers.entry(callee).or_default().push(id));
        let is_last = || op.parent().is_some_and(|block| module[block].ops().last() == Some(&id));
        let effects = self.library.declaration(op.name).map_or(&[][..], |declaration| &declaration.effects);
        let may_store = effects.is_empty() && op.results().len() == 0 && !is_last();
        if may_store || effects.iter().any(|effect| effect.access == Access::Writes) {
            self.stores.push(id);
        }
        let runs_a_body =
            !op.regions().is_empty() || callees.iter().any(|it| self.functions.contains_key(it));
        if let Some(reach) = self.step(op, !runs_a_body) {
            self.watch_operands(id, reach);
        }
        if let Some(clause) = self.library.declaration(op.name).and_then(|declaration| declaration.poles) {
            let poles = self.bounds.ask(op, clause);
            let is_pole = |place: i64| {
                poles.as_ref().and_then(Value::items).is_none_or(|it| it.contains(&place.into()))
            };
            let operands = op.operands.iter().zip(0..).filter(|&(_, place)| is_pole(place));
            operands.for_each(|(&operand, _)| self.watch(operand, Reach::Pole));
        }
    }

    /// How far an op that takes floats watches them. Unless its declaration says, the types of a plain op tell.
    fn step(&mut self, op: &Op, is_plain: bool) -> Option<Reach> {
        let (module, declaration) = (self.module, self.library.declaration(op.name));
        if let Some(clause) = declaration.and_then(|declaration| declaration.inspects) {
            return (self.bounds.ask(op, clause) != Some(Value::Bool(false))).then_some(Reach::Bits);
        }
        let elements = |value| module.ty(value).element().kind();
        let mut all = op.operands.iter().copied().chain(op.results()).map(elements);
        let is_tiny = |kind: &TypeKind| matches!(kind, TypeKind::Float(kind) if kind.width() <= 8);
        let makes_tiny = op.results().map(elements).any(is_tiny)
            && !op.operands.iter().map(|&operand| elements(operand)).any(is_tiny);
        if is_plain && (makes_tiny || all.any(|kind| matches!(kind, TypeKind::Quantized(_)))) {
            return Some(Reach::Everything);
        }
        let is_discrete = |kind: &TypeKind| matches!(kind, TypeKind::Integer { .. } | TypeKind::Index);
        // Where a dialect is declared and this op of it is not, it may do anything.
        let dialects = &self.library.catalog().dialects;
        let is_unknown =
            || declaration.is_none() && dialects.iter().any(|dialect| dialect.name == op.dialect());
        let is_step = op.results().map(elements).any(is_discrete) || (op.results().len() > 0 && is_unknown());
        (is_plain && is_step).then_some(Reach::Bits)
    }

    /// Passes a watch on. Returns the op that it reaches, if that must keep its result.
    fn spread(&mut self, place: Place, reach: Reach) -> Option<OpId> {
        let module = self.module;
        match place {
            Place::Value(value) => match *module.owner(value) {
                ValueOwner::Op(op) => return self.spread_through(op, reach),
                ValueOwner::Block(block, _) => {
                    self.pending.push((Place::Entries(module[module[block].parent()?].parent()?), reach))
                }
            },
            Place::Exits(op) => self.watch_terminators(op, reach, |_| true),
            Place::Entries(op) => {
                let Some(name) = module[op].symbol_name() else {
                    // What a region gives may come back to it, as in a loop.
                    self.pending.push((Place::Exits(op), reach));
                    self.watch_operands(op, reach);
                    return None;
                };
                self.watch_terminators(op, reach, |terminator| !terminator.successors.is_empty());
                for caller in self.callers.get(&name).cloned().unwrap_or_default() {
                    self.watch_operands(caller, reach);
                    if module[caller].symbol_references().len() > 1 {
                        self.watch_callees(caller, reach);
                    }
                }
            }
            Place::Memory => {
                for store in self.stores.clone() {
                    self.watch_operands(store, reach);
                    // An op may store what its regions give.
                    self.pending.push((Place::Exits(store), reach));
                }
            }
        }
        None
    }

    fn spread_through(&mut self, id: OpId, reach: Reach) -> Option<OpId> {
        let op = &self.module[id];
        if reach != Reach::Everything && self.is_inexact(id) {
            return None;
        }
        self.watch_operands(id, reach);
        self.watch_callees(id, reach);
        if !op.regions().is_empty() {
            self.pending.push((Place::Exits(id), reach));
        }
        if !self.library.is_pure(op) {
            self.pending.push((Place::Memory, reach));
        }
        Some(id)
    }

    /// An op that applies its region in an open order is inexact only if the order shows, as in a sum but not in a maximum.
    fn is_inexact(&mut self, id: OpId) -> bool {
        let (module, catalog) = (self.module, self.library.catalog());
        let rounds_when_regrouped = |inner: OpId| {
            let op = self.library.find_op(module[inner].name);
            let directions =
                catalog.directions.iter().filter(|it| op.is_some_and(|op| it.roots.contains(&op)));
            directions
                .map(|it| &catalog.rules[it.rule])
                .any(|it| it.kind == RuleKind::Regroup && it.precision.rounds())
        };
        let Some(declaration) = self.library.declaration(module[id].name) else { return false };
        declaration.inexact
            && (module[id].regions().is_empty() || module.walk(id).skip(1).any(rounds_when_regrouped))
            && declaration.inexact_when.is_none_or(|it| is_true(self.bounds.ask(&module[id], it)))
    }

    fn watch_callees(&mut self, caller: OpId, reach: Reach) {
        let names = self.module[caller].symbol_references();
        let callees = names.iter().filter_map(|name| self.functions.get(name)).flatten();
        self.pending.extend(callees.map(|&callee| (Place::Exits(callee), reach)));
    }

    fn watch_terminators(&mut self, op: OpId, reach: Reach, counts: impl Fn(&Op) -> bool) {
        let module = self.module;
        let terminators = module.blocks_of(op).filter_map(|block| module[block].ops().last().copied());
        terminators.filter(|&last| counts(&module[last])).for_each(|last| self.watch_operands(last, reach));
    }

    fn watch_operands(&mut self, op: OpId, reach: Reach) {
        self.module[op].operands.iter().for_each(|&operand| self.watch(operand, reach));
    }

    fn watch(&mut self, value: ValueId, reach: Reach) {
        if holds_floats(self.module.ty(value)) {
            self.pending.push((Place::Value(value), reach));
            if matches!(*self.module.ty(value), TypeKind::MemRef { .. }) {
                self.pending.push((Place::Memory, reach));
            }
        }
    }
}

/// A tuple or a dialect's own type may.
pub fn holds_floats(ty: Type) -> bool {
    matches!(
        *ty.element(),
        TypeKind::Float(_) | TypeKind::Complex(_) | TypeKind::Tuple(_) | TypeKind::Opaque(_)
    )
}
