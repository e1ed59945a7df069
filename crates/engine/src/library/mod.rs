//! A set of op declarations and rules, compiled in or loaded.

pub mod attributes;
mod build;
mod conversion;
mod effects;
pub(crate) mod index;
mod inference;
mod interpret;
mod layers;
mod ranges;
mod refinement;
pub(crate) mod regions;
pub(crate) mod target;
mod terms;
mod trace;
mod written;

use std::borrow::Cow;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub use build::Application;
pub use effects::unsequenced;
use interpret::Source;
pub use interpret::{Interpreter, operate};
use isomer_eval::Value;
use isomer_formats::text::{parameters, parse_literal};
use isomer_ir::{Attribute, Name, Type, TypeKind};
use isomer_lang::Diagnostic;
use isomer_lang::catalog::{self, ARGUMENT, Catalog, Dialect, FunctionId, OpId};
use isomer_lang::evaluate::{Evaluator, Variables};
use layers::Compiled;
pub use layers::Sources;
pub(crate) use ranges::is_finite;
pub use refinement::Contradiction;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
pub use terms::TermWriter;
pub use trace::Trace;

use crate::runtime::Match;

/// The Rust function behind an `extern fn`. `None` makes the call fail.
pub type Native = fn(&[Value]) -> Option<Value>;

/// Op declarations and rules, each rule on or off. Clones are cheap.
#[derive(Clone)]
pub struct Library {
    shared: Arc<Shared>,
    enabled: Vec<bool>,
    /// By rule: those of a lower rank are tried first. Without any, the order is that of the catalog.
    ranks: Vec<usize>,
    conversion: Option<Arc<conversion::Conversion>>,
}

struct Shared {
    catalog: Cow<'static, Catalog>,
    compiled: Compiled,
    /// What to interpret for the rest of the catalog.
    loaded: Option<Source>,
    /// The same with the source of the compiled layers, if that one was made without.
    whole: OnceLock<Source>,
    ops: Vec<OpNames>,
    scalars: Vec<Type>,
    /// A type is an attribute too. One that cannot be read is `None`.
    literals: Vec<Option<Attribute>>,
    by_name: FxHashMap<Name, OpId>,
}

struct OpNames {
    op: Name,
    attributes: OnceLock<Vec<&'static str>>,
    dialect: Option<usize>,
}

/// A name that matches no rule and no rule file.
#[derive(Debug)]
pub struct UnknownRule {
    name: String,
    closest: Option<String>,
}

impl Library {
    fn new(catalog: Cow<'static, Catalog>, compiled: Compiled, loaded: Option<Source>) -> Self {
        let dialects: FxHashMap<&str, usize> = catalog.dialects.iter().map(|it| &*it.name).zip(0..).collect();
        let names = |op: &catalog::Op| OpNames {
            op: Name::from(&op.name),
            attributes: OnceLock::new(),
            dialect: dialects.get(op.dialect()).copied(),
        };
        let ops: Vec<OpNames> = catalog.ops.iter().map(names).collect();
        let by_name = ops.iter().map(|names| names.op).zip(0..).skip(ARGUMENT as usize + 1).collect();
        let literals = catalog.literals.iter().map(|text| parse_literal(text, &catalog).ok()).collect();
        let scalar = |scalar: &Option<catalog::Scalar>| scalar.map_or(Type::new(TypeKind::None), Type::from);
        let scalars = catalog.scalars.iter().map(scalar).collect();
        let enabled = vec![true; catalog.rules.len()];
        let shared =
            Shared { catalog, compiled, loaded, whole: OnceLock::new(), ops, scalars, literals, by_name };
        Self { shared: Arc::new(shared), enabled, ranks: Vec::new(), conversion: None }
    }

    /// Switches every rule off. The declarations stay, so constants still fold and dead code still goes.
    pub fn disable_all(&mut self) {
        self.enabled.fill(false);
    }

    /// Switches on or off the rules that `name` selects: a rule, with or without its folder, or a file or folder.
    pub fn set_enabled(&mut self, name: &str, enabled: bool) -> Result<(), UnknownRule> {
        for rule in self.select(name)? {
            self.enabled[rule] = enabled;
        }
        Ok(())
    }

    /// The places in the catalog of the rules that `name` selects, as for [`set_enabled`](Self::set_enabled).
    pub fn select(&self, name: &str) -> Result<Vec<usize>, UnknownRule> {
        let rules = &self.catalog().rules;
        let selects = |rule: &catalog::Rule| {
            let mut places =
                [&rule.file, rule.origin()].into_iter().flat_map(|file| Path::new(file).ancestors());
            let is_in = !name.is_empty() && places.any(|place| place.ends_with(name));
            let folder = rule.name.rsplit_once('.').map(|(folder, _)| folder);
            rule.name == name || short_name(rule) == name || folder == Some(name) || is_in
        };
        let selected: Vec<usize> = (0..rules.len()).filter(|&rule| selects(&rules[rule])).collect();
        if selected.is_empty() {
            let known = rules.iter().flat_map(|rule| [rule.name.as_str(), short_name(rule)]);
            let closest = Diagnostic::closest(name, known).map(String::from);
            return Err(UnknownRule { name: name.to_owned(), closest });
        }
        Ok(selected)
    }

    /// Whether the rule at this place in the catalog is on.
    pub fn is_enabled(&self, rule: usize) -> bool {
        self.enabled[rule]
    }

    /// The declarations and rules.
    pub fn catalog(&self) -> &Catalog {
        &self.shared.catalog
    }

    /// The places in the catalog of the rules that were loaded, which follow the compiled ones.
    pub fn loaded_rules(&self) -> std::ops::Range<usize> {
        let (end, loaded) = (self.catalog().rules.len(), self.shared.loaded.as_ref());
        loaded.and_then(|loaded| loaded.program.layers.last().cloned()).unwrap_or(end..end)
    }

    /// The place in the catalog of the op called `name`.
    pub fn find_op(&self, name: Name) -> Option<OpId> {
        self.shared.by_name.get(&name).copied()
    }

    /// The declaration of the op called `name`.
    pub fn declaration(&self, name: Name) -> Option<&catalog::Op> {
        self.find_op(name).map(|op| self.op(op))
    }

    /// Whether `text` is that of a type with a declaration.
    pub(crate) fn declares_type(&self, text: &str) -> bool {
        self.catalog().parametrics.iter().any(|declared| parameters::after_name(declared, text).is_some())
    }

    /// The declaration at this place in the catalog.
    pub fn op(&self, op: OpId) -> &catalog::Op {
        &self.catalog().ops[op as usize]
    }

    /// Its name, interned.
    pub fn op_name(&self, op: OpId) -> Name {
        self.shared.ops[op as usize].op
    }

    /// The names of its attributes, interned.
    pub fn attribute_names(&self, op: OpId) -> &[&'static str] {
        let names =
            || self.op(op).attributes.iter().map(|attribute| Name::from(&attribute.name).as_str()).collect();
        self.shared.ops[op as usize].attributes.get_or_init(|| isomer_ir::pool::keep(names))
    }

    /// Its dialect, if that is declared.
    pub fn dialect(&self, op: OpId) -> Option<&Dialect> {
        self.shared.ops[op as usize].dialect.map(|dialect| &self.catalog().dialects[dialect])
    }

    /// Runs a clause.
    pub fn call(&self, clause: FunctionId, arguments: &[Value]) -> Option<Value> {
        self.call_on(clause, &SmallVec::<[_; 12]>::from_iter(arguments))
    }

    fn call_on(&self, clause: FunctionId, arguments: &[&Value]) -> Option<Value> {
        match self.shared.compiled.clauses.get(clause) {
            Some(Some(compiled)) => compiled(self, arguments),
            _ => self.loaded()?.function(clause, &Variables::from_iter(arguments.iter().copied().cloned())),
        }
    }

    pub(crate) fn compiled_matcher(&self, direction: usize) -> Option<Match> {
        self.shared.compiled.matchers.get(direction).copied()
    }

    /// An interpreter for what was loaded.
    pub(crate) fn loaded(&self) -> Option<Interpreter<'_>> {
        Some(Interpreter { library: self, source: self.shared.loaded.as_ref()? })
    }
}

fn short_name(rule: &catalog::Rule) -> &str {
    rule.name.rsplit('.').next().unwrap_or_default()
}

impl fmt::Display for UnknownRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "no rule or rule file is called `{}`", self.name)?;
        self.closest.iter().try_for_each(|closest| write!(f, "; did you mean `{closest}`?"))
    }
}

impl std::error::Error for UnknownRule {}
