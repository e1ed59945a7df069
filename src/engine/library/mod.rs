//! A set of op declarations and rules, compiled in or loaded.

mod build;
mod decompose;
mod regions;

use std::borrow::Cow;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use isomer_lang::catalog::{self, Catalog, Dialect, FunctionId, OpId};
use isomer_lang::program::Expr;
use isomer_lang::{Diagnostic, Errors, Program, SourceFile};
use rustc_hash::FxHashMap;

use super::interpret::Interpreter;
use super::matcher::{Matcher, Node};
use super::runtime::{Clause, Code, Match};
use crate::eval::{Value, builtins};
use crate::ir::Name;
pub use build::Application;

mod generated {
    #![allow(warnings, clippy::all, clippy::pedantic)]
    use crate::engine::runtime;
    include!(concat!(env!("OUT_DIR"), "/rules.rs"));
}

/// The Rust function behind an `extern fn`. `None` makes the call fail.
pub type Native = fn(&[Value]) -> Option<Value>;

/// Op declarations and rules, each rule on or off. Clones are cheap.
#[derive(Clone)]
pub struct Library {
    shared: Arc<Shared>,
    enabled: Vec<bool>,
}

struct Shared {
    catalog: Cow<'static, Catalog>,
    compiled: Compiled,
    /// What to interpret for the rest of the catalog.
    interpreter: Option<Interpreter>,
    ops: Vec<OpNames>,
    by_name: FxHashMap<Name, OpId>,
}

/// The path and the text of each file that one build compiled.
type Sources = &'static [(&'static str, &'static str)];

/// What builds generated, for the functions and directions at the start of a catalog.
#[derive(Clone, Default)]
struct Compiled {
    /// Loaded files may import these.
    layers: Vec<Sources>,
    clauses: Vec<Option<Clause>>,
    matchers: Vec<Match>,
    natives: Vec<(&'static str, Native)>,
}

struct OpNames {
    op: Name,
    attributes: Vec<&'static str>,
    dialect: Option<usize>,
}

/// A name that matches no rule and no rule file.
#[derive(Debug)]
pub struct UnknownRule {
    name: String,
    closest: Option<String>,
}

impl Library {
    /// The rules that ship with isomer.
    pub fn builtin() -> Self {
        static BUILTIN: LazyLock<Library> = LazyLock::new(|| {
            let sources = include!(concat!(env!("OUT_DIR"), "/sources.rs"));
            let compiled = Compiled::default().with(&generated::CODE, sources);
            Library::new(Cow::Borrowed(crate::builtin_catalog()), compiled, None)
        });
        BUILTIN.clone()
    }

    /// The built-in library with what another crate's build script generated: see [`include_rules`](crate::include_rules).
    #[doc(hidden)]
    pub fn from_build(catalog: &[u8], code: &Code, sources: Sources) -> Self {
        let catalog = Catalog::from_bytes(catalog).expect("the build wrote it");
        Self::new(Cow::Owned(catalog), Self::builtin().shared.compiled.clone().with(code, sources), None)
    }

    /// The compiled part of this library, with the rules in `files` added and interpreted.
    ///
    /// An op that `files` declare again is theirs from then on, and compiled rules no longer match it.
    pub fn with_files(&self, files: Vec<SourceFile>) -> Result<Self, Errors> {
        self.with_natives(files, &[])
    }

    /// The same, where `natives` are the functions that `files` declare `extern`, beside those that are compiled in.
    pub fn with_natives(&self, files: Vec<SourceFile>, natives: &[(&str, Native)]) -> Result<Self, Errors> {
        let compiled = &self.shared.compiled;
        let layers = compiled
            .layers
            .iter()
            .map(|layer| layer.iter().map(|(path, text)| SourceFile::new(path, text)).collect());
        let program = isomer_lang::compile(layers.chain([files]).collect())?;

        let mut unbound = Vec::new();
        let bind = |function: &isomer_lang::program::Function| {
            let given = || {
                natives
                    .iter()
                    .chain(&compiled.natives)
                    .find(|(name, _)| *name == function.name)
                    .map(|(_, native)| *native)
            };
            let native = if function.is_builtin() { builtins::find(&function.name) } else { given() };
            if function.body.is_none() && native.is_none() {
                let error = Diagnostic::error(
                    function.span,
                    format!("no Rust function stands behind `{}`", function.name),
                );
                unbound.push(error.help("rules with an `extern fn` are compiled by a crate that defines it"));
            }
            native
        };
        let natives = program.functions.iter().map(bind).collect();
        if !unbound.is_empty() {
            return Err(Errors { files: program.files, diagnostics: unbound });
        }

        let catalog = Cow::Owned(program.catalog.clone());
        let compiled_rules = program.layers.last().map_or(0, |loaded| loaded.start);
        let mut library = Self::new(catalog, compiled.clone(), Some(Interpreter { program, natives }));
        library.enabled[..compiled_rules].copy_from_slice(&self.enabled[..compiled_rules]);
        Ok(library)
    }

    fn new(catalog: Cow<'static, Catalog>, compiled: Compiled, interpreter: Option<Interpreter>) -> Self {
        let names = |op: &catalog::Op| OpNames {
            op: Name::from(&op.name),
            attributes: op.attributes.iter().map(|attribute| Name::from(&attribute.name).as_str()).collect(),
            dialect: catalog.dialects.iter().rposition(|dialect| dialect.name == op.dialect()),
        };
        let ops: Vec<OpNames> = catalog.ops.iter().map(names).collect();
        let by_name = ops.iter().map(|names| names.op).zip(0..).skip(1).collect();
        let enabled = vec![true; catalog.rules.len()];
        Self { shared: Arc::new(Shared { catalog, compiled, interpreter, ops, by_name }), enabled }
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
            let file = Path::new(&rule.file);
            let is_in = !name.is_empty() && file.ancestors().any(|place| place.ends_with(name));
            let folder = rule.name.rsplit_once('.').map(|(folder, _)| folder);
            rule.name == name || short_name(rule) == name || folder == Some(name) || is_in
        };
        let selected: Vec<usize> = (0..rules.len()).filter(|&rule| selects(&rules[rule])).collect();
        if selected.is_empty() {
            let known = rules.iter().flat_map(|rule| [rule.name.as_str(), short_name(rule)]);
            return Err(UnknownRule {
                name: name.to_owned(),
                closest: Diagnostic::closest(name, known).map(String::from),
            });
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
        let end = self.catalog().rules.len();
        self.program().and_then(|program| program.layers.last().cloned()).unwrap_or(end..end)
    }

    /// The checked source of every rule, if some were loaded.
    pub fn program(&self) -> Option<&Program> {
        self.shared.interpreter.as_ref().map(|interpreter| &interpreter.program)
    }

    pub(super) fn interpreter(&self) -> Option<&Interpreter> {
        self.shared.interpreter.as_ref()
    }

    pub(crate) fn find_op(&self, name: Name) -> Option<OpId> {
        self.shared.by_name.get(&name).copied()
    }

    /// The declaration of the op called `name`.
    pub(crate) fn declaration(&self, name: Name) -> Option<&catalog::Op> {
        self.find_op(name).map(|op| self.op(op))
    }

    pub(crate) fn op(&self, op: OpId) -> &catalog::Op {
        &self.catalog().ops[op as usize]
    }

    pub(crate) fn op_name(&self, op: OpId) -> Name {
        self.shared.ops[op as usize].op
    }

    pub(crate) fn attribute_names(&self, op: OpId) -> &[&'static str] {
        &self.shared.ops[op as usize].attributes
    }

    pub(crate) fn dialect(&self, op: OpId) -> Option<&Dialect> {
        self.shared.ops[op as usize].dialect.map(|dialect| &self.catalog().dialects[dialect])
    }

    pub(crate) fn call(&self, clause: FunctionId, arguments: &[Value]) -> Option<Value> {
        match self.shared.compiled.clauses.get(clause) {
            Some(Some(compiled)) => compiled(self, arguments),
            _ => self.shared.interpreter.as_ref()?.call(self, clause, arguments),
        }
    }

    /// An expression of the [`program`](Self::program), given the variables of its body.
    pub(crate) fn evaluate_expression(&self, expr: &Expr, variables: &[Value]) -> Option<Value> {
        self.shared.interpreter.as_ref()?.evaluate(self, expr, variables)
    }

    pub(super) fn run(&self, direction: usize, matcher: &Matcher, root: Node) -> Option<()> {
        match self.shared.compiled.matchers.get(direction) {
            Some(compiled) => compiled(self, matcher, root),
            None => self.shared.interpreter.as_ref()?.run(self, direction, matcher, root),
        }
    }
}

impl Compiled {
    fn with(mut self, code: &Code, sources: Sources) -> Self {
        for &(id, clause) in code.clauses {
            self.clauses.resize(self.clauses.len().max(id + 1), None);
            self.clauses[id] = Some(clause);
        }
        self.matchers.extend(code.matchers);
        self.natives.extend(code.natives);
        self.layers.push(sources);
        self
    }
}

/// The built-in [`Library`], with the rules that this crate's build script passed to
/// [`compile_rules`](isomer_lang::build::compile_rules).
///
/// An `extern fn` in them is the Rust function of that name in the calling module. It takes a `&Value` for each
/// parameter and returns an `Option<Value>`. `examples/downstream` is a whole crate.
#[macro_export]
macro_rules! include_rules {
    () => {{
        #[allow(warnings, clippy::all, clippy::pedantic)]
        mod generated {
            use $crate::engine::runtime;
            include!(concat!(env!("OUT_DIR"), "/rules.rs"));
        }
        $crate::Library::from_build(
            include_bytes!(concat!(env!("OUT_DIR"), "/catalog.bin")),
            &generated::CODE,
            include!(concat!(env!("OUT_DIR"), "/sources.rs")),
        )
    }};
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
