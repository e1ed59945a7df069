//! Which ops a target takes, and what they cost there.

use isomer_eval::Value;
use isomer_ir::{self as ir, Dictionary, Location, Module, Name, Type, ValueId};
use isomer_lang::catalog::{CAST, Catalog, FunctionId, Limit, Op, OpId, Verdict};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::{Application, Library, attributes};

/// A bit for each reason why an op may not be added.
pub type Obstacles = u8;

/// The target itself refuses it, so it goes wherever rules can remove it.
pub const ILLEGAL: Obstacles = 1;
/// It asks more than the input does, or more targets avoid it than there are bits to tell apart.
pub const BEYOND: Obstacles = 1 << 7;

/// Says whether an op needs no later version than the input does.
pub type Versions = Box<dyn Fn(&Candidate) -> bool + Sync>;

/// An op that a rule has built.
pub struct Candidate<'a> {
    /// `dialect.name`
    pub name: Name,
    /// Its inherent attributes.
    pub properties: Dictionary,
    /// The types of its operands.
    pub operands: &'a [Type],
    /// The types of its results.
    pub results: &'a [Type],
}

/// An op that a target does not take.
#[derive(Clone, Debug)]
pub struct Refusal {
    /// `dialect.name`
    pub op: Name,
    /// Where the op came from.
    pub location: Location,
    /// The name of the target.
    pub target: String,
    /// The statement that calls the op illegal, or else all those that would call it legal and do not hold.
    pub statements: Vec<String>,
}

/// Weights may be stored under this many ops that are not folded, such as one that expands and one that converts.
pub(crate) const MAX_STORED_DEPTH: usize = 3;

/// A target, prepared for one module.
pub struct Target<'a> {
    catalog: &'a Catalog,
    /// By place in the catalog's targets.
    limits: Vec<Limits<'a>>,
    place: usize,
    avoided: Vec<usize>,
    /// Lists of ops and dialects. An op is illegal unless each has it.
    only: Vec<Vec<String>>,
    /// The kinds of op in the input, if no other may be added.
    kinds: Option<FxHashSet<Name>>,
    versions: Option<Versions>,
}

/// The limits of one target that name each op, and each dialect.
#[derive(Default)]
struct Limits<'a> {
    by_op: Vec<Vec<&'a Limit>>,
    by_name: FxHashMap<&'a str, Vec<&'a Limit>>,
}

/// An op, or the name of one that is not declared.
type Kind = Result<OpId, Name>;

impl<'a> Target<'a> {
    /// `place` is one in the catalog's targets.
    pub fn new(
        catalog: &'a Catalog,
        place: usize,
        input: &Module,
        versions: impl FnOnce() -> Versions,
    ) -> Self {
        let extended = closure(catalog, vec![place], false);
        let avoided = extended.iter().flat_map(|&target| &catalog.targets[target].avoids).copied().collect();
        let involved = closure(catalog, vec![place], true);
        let keeps = |what: fn(&isomer_lang::catalog::Target) -> bool| {
            involved.iter().any(|&target| what(&catalog.targets[target]))
        };
        let limits = (0..catalog.targets.len()).map(|target| match involved.contains(&target) {
            true => Limits::of(catalog, target),
            false => Limits::default(),
        });
        let only = extended.iter().map(|&target| catalog.targets[target].only.clone());
        Self {
            catalog,
            only: only.filter(|names| !names.is_empty()).collect(),
            limits: limits.collect(),
            place,
            avoided: closure(catalog, avoided, true),
            kinds: keeps(|it| it.keeps_kinds)
                .then(|| input.walk(input.root()).map(|op| input[op].name).collect()),
            versions: keeps(|it| it.keeps_versions).then(versions),
        }
    }

    /// The same, in which no op outside these dialects is legal.
    pub fn within(mut self, dialects: Vec<String>) -> Self {
        self.only.push(dialects);
        self
    }

    /// The functions that convert types, in the order in which they are tried.
    pub(super) fn conversions(&self) -> Vec<FunctionId> {
        let targets = closure(self.catalog, vec![self.place], false).into_iter();
        targets.flat_map(|target| self.catalog.targets[target].conversions.iter().rev().copied()).collect()
    }

    /// Whether a legal op is given the converted types as it stands.
    pub fn retypes(&self, op: OpId) -> bool {
        let (declaration, mut targets) =
            (self.catalog.op(op), closure(self.catalog, vec![self.place], false).into_iter());
        let only_passes_values =
            declaration.calls.is_some() || declaration.terminator || !declaration.regions.is_empty();
        let is_named = |target| self.limits(target, Ok(op), Verdict::Retypes).next().is_some();
        // Only a rule knows what a constant's elements become.
        !declaration.constant && ((only_passes_values && !declaration.rigid) || targets.any(is_named))
    }

    /// What it or a target that it extends states of each overhead.
    pub(crate) fn overhead(&self, overhead: usize) -> Option<i64> {
        fn stated(catalog: &Catalog, target: usize, overhead: usize) -> Option<i64> {
            let target = &catalog.targets[target];
            target.overheads[overhead]
                .or_else(|| target.extends.iter().find_map(|&other| stated(catalog, other, overhead)))
        }
        stated(self.catalog, self.place, overhead)
    }

    /// The work of an op, if the target or one that it extends states it.
    pub fn cost(&self, library: &Library, application: Application) -> Option<i64> {
        self.cost_in(library, self.place, application)
    }

    fn cost_in(&self, library: &Library, target: usize, application: Application) -> Option<i64> {
        let mut costs = self.limits(target, Ok(application.op), Verdict::Cost).rev();
        let mut extended = library.catalog().targets[target].extends.iter();
        costs
            .find_map(|limit| evaluate(library, limit, application, None)?.int())
            .or_else(|| extended.find_map(|&other| self.cost_in(library, other, application)))
    }

    /// `stored` lists the operands that are constants, or that ops which are not folded compute from constants.
    pub(crate) fn obstacles(&self, library: &Library, application: Application, stored: &Value) -> Obstacles {
        let name = library.op_name(application.op);
        let is_new_kind = self.kinds.as_ref().is_some_and(|kinds| !kinds.contains(&name));
        let is_too_late = self.versions.as_ref().is_some_and(|admits| {
            let Application { op, operands, attributes, results } = application;
            let properties = attributes::write(library.op(op), attributes, operands.len());
            let operands: SmallVec<[Type; 4]> = operands.iter().filter_map(Value::ty).collect();
            let results = results.unwrap_or_default();
            !admits(&Candidate { name, properties, operands: &operands, results })
        });
        let answer = |limit: &Limit| evaluate(library, limit, application, Some(stored))?.bool();
        let refuses = |target| !self.is_legal(target, Ok(application.op), &answer);
        let avoiding = self.avoided.iter().zip(1..).filter(|&(&target, _)| refuses(target));
        let own = if self.takes(Ok(application.op), &answer) { 0 } else { ILLEGAL };
        avoiding.fold(own | if is_new_kind || is_too_late { BEYOND } else { 0 }, |all, (_, bit)| {
            all | ILLEGAL << bit.min(7)
        })
    }

    /// Whether an op of the IR is illegal.
    pub fn refuses(&self, library: &Library, module: &Module, id: ir::OpId) -> bool {
        let name = module[id].name;
        !self.takes(library.find_op(name).ok_or(name), &|limit| holds(library, module, id, limit))
    }

    /// Why an op of the IR is illegal in this target, and in each that it avoids.
    pub fn refusals(&self, library: &Library, module: &Module, id: ir::OpId) -> Vec<Refusal> {
        let name = module[id].name;
        let (kind, answer) =
            (library.find_op(name).ok_or(name), |limit: &Limit| holds(library, module, id, limit));
        let unlisted = self.only.iter().find(|names| !self.is_among(names, kind));
        let refusal = |target: usize| {
            let statements = match unlisted.filter(|_| target == self.place) {
                Some(names) => vec![format!("only {}", names.join(" | "))],
                None => {
                    let limits = self.refusing(target, kind, &answer)?.into_iter();
                    limits.map(|limit| format!("{} ({})", limit.text, limit.place)).collect()
                }
            };
            let (target, location) = (self.catalog.targets[target].name.clone(), module[id].location.clone());
            Some(Refusal { op: name, location, target, statements })
        };
        let avoided = self.avoided.iter().copied().filter(|&target| target != self.place);
        std::iter::once(self.place).chain(avoided).filter_map(refusal).collect()
    }

    /// Whether `op` is illegal whatever its operands and attributes.
    pub fn always_refuses(&self, op: OpId) -> bool {
        !self.takes(Ok(op), &|limit| Some(limit.verdict == Verdict::Legal))
    }

    fn takes(&self, kind: Kind, answer: &impl Fn(&Limit) -> Option<bool>) -> bool {
        if kind == Ok(CAST) {
            let mut extended = closure(self.catalog, vec![self.place], false).into_iter();
            return extended.any(|target| self.limits(target, kind, Verdict::Legal).next().is_some())
                && self.is_legal(self.place, kind, answer);
        }
        self.only.iter().all(|names| self.is_among(names, kind)) && self.is_legal(self.place, kind, answer)
    }

    /// Every program needs its modules, functions, calls and returns, and a dialect needs the op for its constants.
    fn is_among(&self, names: &[String], kind: Kind) -> bool {
        let has = |name: &str| names.iter().any(|it| it == name || Some(&**it) == name.split('.').next());
        let Ok(id) = kind else { return kind.is_err_and(|name| has(&name)) };
        let op = self.catalog.op(id);
        has(&op.name)
            || op.function
            || op.symbols
            || op.calls.is_some()
            || (op.terminator && op.successors.is_empty())
            || (op.constant
                && self.catalog.dialects.iter().any(|it| it.constant == Some(id) && has(&it.name)))
    }

    fn is_legal(&self, target: usize, kind: Kind, answer: &impl Fn(&Limit) -> Option<bool>) -> bool {
        self.refusing(target, kind, answer).is_none()
    }

    /// The statements that make an op illegal, if it is. A condition without an `answer` counts against the op.
    fn refusing(
        &self,
        target: usize,
        kind: Kind,
        answer: &impl Fn(&Limit) -> Option<bool>,
    ) -> Option<SmallVec<[&'a Limit; 4]>> {
        let limits = |verdict| self.limits(target, kind, verdict);
        let applies = |limit: &&Limit| limit.function.is_some() && answer(limit) != Some(false);
        if let Some(limit) = limits(Verdict::Illegal).find(applies) {
            return Some(smallvec![limit]);
        }
        if limits(Verdict::Legal).next().is_some() {
            let admits = |limit: &Limit| limit.function.is_none() || answer(limit) == Some(true);
            return (!limits(Verdict::Legal).any(admits)).then(|| limits(Verdict::Legal).collect());
        }
        let mut extended = self.catalog.targets[target].extends.iter();
        (limits(Verdict::Illegal).find(|limit| limit.function.is_none()).map(|limit| smallvec![limit]))
            .or_else(|| extended.find_map(|&other| self.refusing(other, kind, answer)))
    }

    fn limits(
        &self,
        target: usize,
        kind: Kind,
        verdict: Verdict,
    ) -> impl DoubleEndedIterator<Item = &'a Limit> {
        let Limits { by_op, by_name } = &self.limits[target];
        let limits = match kind {
            Ok(op) => by_op.get(op as usize),
            Err(name) => name.split('.').next().and_then(|dialect| by_name.get(dialect)),
        };
        limits.into_iter().flatten().copied().filter(move |limit| limit.verdict == verdict)
    }
}

/// Whether the condition of `limit` holds for an op of the IR.
fn holds(library: &Library, module: &Module, id: ir::OpId, limit: &Limit) -> Option<bool> {
    let op = &module[id];
    let operands = || op.operands.iter().map(|&operand| library.operand(module, operand));
    let stored =
        operands().zip(&op.operands).filter(|(_, it)| is_stored(library, module, **it, MAX_STORED_DEPTH));
    let stored: Value = stored.map(|(operand, _)| Value::Operand(operand)).collect();
    if limit.only_op().is_some() {
        return library
            .applied(module, op, operands(), |it| evaluate(library, limit, it, Some(&stored)))?
            .bool();
    }
    let results = module.result_types(id).into_iter().map(Value::Type).collect();
    library.call(limit.function?, &[operands().map(Value::Operand).collect(), results, stored])?.bool()
}

fn is_stored(library: &Library, module: &Module, value: ValueId, depth: usize) -> bool {
    let Some(op) = module.defining_op(value).map(|op| &module[op]) else { return false };
    library.declaration(op.name).is_some_and(|declaration| {
        declaration.constant
            || (declaration.unfolded
                && depth > 0
                && op.operands.iter().all(|&it| is_stored(library, module, it, depth - 1)))
    })
}

/// `targets` and those that they extend or, with `avoided`, avoid.
fn closure(catalog: &Catalog, mut targets: Vec<usize>, avoided: bool) -> Vec<usize> {
    let mut found = Vec::new();
    while let Some(next) = targets.pop() {
        if !found.contains(&next) {
            found.push(next);
            let target = &catalog.targets[next];
            targets.extend(target.extends.iter().chain(target.avoids.iter().filter(|_| avoided)));
        }
    }
    found
}

impl<'a> Limits<'a> {
    /// An op that is declared again, as in an edited copy of its folder, keeps its limits if it takes the same.
    fn of(catalog: &'a Catalog, target: usize) -> Self {
        let mut by_name: FxHashMap<&str, Vec<&Limit>> = FxHashMap::default();
        for limit in &catalog.targets[target].limits {
            limit
                .subjects
                .iter()
                .for_each(|subject| by_name.entry(subject.name(catalog)).or_default().push(limit));
        }
        let parameters = |op: &Op| (op.operands.len(), op.attributes.len());
        let limits = |op: &Op| {
            let named = [op.dialect(), &op.name].into_iter().filter_map(|name| by_name.get(name)).flatten();
            let fits = |limit: &&Limit| {
                limit.only_op().is_none_or(|it| parameters(catalog.op(it)) == parameters(op))
            };
            named.copied().filter(fits).collect()
        };
        Self { by_op: catalog.ops.iter().map(limits).collect(), by_name }
    }
}

/// A condition takes `stored`, and a cost does not.
fn evaluate(
    library: &Library,
    limit: &Limit,
    application: Application,
    stored: Option<&Value>,
) -> Option<Value> {
    let mut arguments = match limit.only_op() {
        Some(_) => library.arguments(application)?,
        None => {
            let results = application.results?.iter().copied().map(Value::Type).collect();
            vec![application.operands.iter().cloned().collect(), results]
        }
    };
    arguments.extend(stored.cloned());
    library.call(limit.function?, &arguments)
}
