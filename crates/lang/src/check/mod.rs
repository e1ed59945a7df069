//! Syntax trees to a checked [`Program`].

mod attributes;
mod build;
mod call;
mod clauses;
mod dependencies;
mod dialect;
mod expr;
mod extensions;
mod functions;
mod generated;
mod mentions;
mod names;
mod operands;
mod ops;
mod parameters;
mod pattern;
mod recall;
mod regions;
mod rule;
mod scope;
mod sizes;
mod target;

pub use clauses::clause_names;
use extensions::Extensions;
use names::Package;
use rayon::prelude::*;
pub use recall::{Compiled, compile_after};
pub use rule::MODIFIERS;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Index;
use crate::catalog::OpId;
use crate::syntax::ast::{Item, Name};
use crate::{Diagnostic, Errors, Program, SourceFile, Span, syntax};

const PRELUDE: &str = include_str!("../prelude.rules");

/// Checks layers of rule files, and reports every error.
///
/// A layer may import the folders of earlier ones by name, and is numbered after them. So the ops, functions
/// and rules of the built-in layer have the same ids whatever follows it.
pub fn compile(layers: Vec<Vec<SourceFile>>) -> Result<Program, Errors> {
    let (mut first_file, mut parsed) = (0, Vec::new());
    for files in std::iter::once(prelude()).chain(layers) {
        let next = first_file + files.len();
        parsed.push((Layer::parse(&files, first_file), files));
        first_file = next;
    }
    let (parsed, files): (Vec<_>, Vec<_>) = parsed.into_iter().unzip();
    let mut checker = Checker::new(None);
    parsed.iter().zip(files).for_each(|(layer, files)| checker.add(layer, files));
    match checker.finish() {
        (program, errors, _) if errors.is_empty() => Ok(program),
        (program, diagnostics, _) => Err(Errors { files: program.files, diagnostics }),
    }
}

/// The first layer of every program.
pub fn prelude() -> Vec<SourceFile> {
    vec![SourceFile::new("prelude.rules", PRELUDE)]
}

/// The items and the syntax errors of some files.
pub struct Layer {
    items: Vec<(usize, Vec<Item>)>,
    errors: Vec<Diagnostic>,
}

impl Layer {
    pub fn parse(files: &[SourceFile], first_file: usize) -> Self {
        Self::parse_numbered((first_file..).zip(files).collect())
    }

    fn parse_numbered(files: Vec<(usize, &SourceFile)>) -> Self {
        let parse = |&(id, file): &(usize, &SourceFile)| {
            let mut errors = Vec::new();
            ((id, syntax::parse(id, &file.text, &mut errors)), errors)
        };
        let (items, errors): (_, Vec<_>) = if files.len() < MIN_PARALLEL_FILES {
            files.iter().map(parse).unzip()
        } else {
            files.par_iter().map(parse).unzip()
        };
        Self { items, errors: errors.concat() }
    }
}

/// Fewer are parsed sooner than threads are started.
const MIN_PARALLEL_FILES: usize = 16;

#[derive(Clone)]
pub struct Checker<'a> {
    program: Program,
    errors: Vec<Diagnostic>,
    packages: Vec<Package<'a>>,
    /// The names that items with syntax errors may have declared. They are not reported as unknown.
    broken_names: FxHashSet<String>,
    /// For each generated file, the names whose declarations in it have given way to others.
    generated: FxHashMap<usize, FxHashSet<&'a str>>,
    /// The families that take in a trait. A pattern leaves out those of their members that it cannot fit.
    trait_families: FxHashSet<Vec<OpId>>,
    /// No function recurses, or expands beyond the limits.
    calls_end: bool,
    /// If not, it only matters whether there are any.
    reports_errors: bool,
    /// What each name stands for, if an editor asks.
    index: Option<Index>,
}

impl<'a> Checker<'a> {
    pub fn new(index: Option<Index>) -> Self {
        let (program, errors, packages, broken_names, generated, trait_families) = Default::default();
        let (calls_end, reports_errors) = (true, true);
        Self {
            program,
            errors,
            packages,
            broken_names,
            generated,
            trait_families,
            calls_end,
            reports_errors,
            index,
        }
    }

    /// Checks the next layer, which was parsed from `files`.
    pub fn add(&mut self, layer: &'a Layer, files: Vec<SourceFile>) {
        self.program.first_new_file = self.program.files.len();
        self.program.files.extend(files);
        self.program.ignored.clear();
        self.errors.extend_from_slice(&layer.errors);
        self.layer(&layer.items);
    }

    /// With errors, the program lacks the parts that have them.
    pub fn finish(mut self) -> (Program, Vec<Diagnostic>, Option<Index>) {
        self.index_folders();
        self.program.layers.remove(0);
        // The two directions of a rule and the members of a family repeat errors.
        self.errors.sort_by_key(|error| error.span);
        self.errors.dedup_by_key(|error| error.span);
        (self.program, self.errors, self.index)
    }

    fn layer(&mut self, files: &'a [(usize, Vec<Item>)]) {
        let mut items = self.add_packages(files);
        self.put_generated_last(&mut items);
        let items = self.needed_first(&items);
        for (_, items) in files {
            self.refuse_repeats(
                items.iter().filter_map(|it| if let Item::Dialect(name, _) = it { Some(name) } else { None }),
            );
        }
        self.refuse_repeats(
            items.iter().filter_map(|(_, it)| if let Item::Target(it) = it { Some(&it.name) } else { None }),
        );

        // Each pass declares what the later ones may name.

        for &(package, item) in &items {
            match item {
                Item::Parametric(source) if self.gives_way(package, &source.name, false) => {}
                Item::Parametric(source) => self.declare_parametric(package, source),
                Item::Template(template) => self.declare_template(package, template),
                _ => {}
            }
        }
        let (mut ops, mut functions, first_function) = (Vec::new(), Vec::new(), self.program.functions.len());
        let mut extensions = Extensions::of(&items);
        for &(package, item) in &items {
            let Item::Op(op) = item else { continue };
            if self.gives_way(package, &op.name, extensions.names(&op.name.text)) {
                continue;
            }
            let clauses = self.clauses_of(package, op, &mut extensions);
            ops.push((self.declare_op(package, op, &clauses), clauses));
        }
        self.refuse_stray_extensions(extensions);
        for &(package, item) in &items {
            let Item::Family(name, members) = item else { continue };
            self.declare_family(package, name, members);
        }
        for &(package, item) in &items {
            let Item::Function(function) = item else { continue };
            functions.push((package, self.declare_function(package, function), function));
        }
        // The clauses come first, since a function that builds a region must know how it ends.
        for (id, clauses) in ops {
            self.define_clauses(id, &clauses);
        }
        for (package, id, function) in functions {
            self.define_function(package, id, function);
        }
        let first_dialect = self.program.catalog.dialects.len();
        for &(package, item) in &items {
            match item {
                Item::Dialect(name, clauses) if self.dialect_gives_way(name, clauses, first_dialect) => {}
                Item::Dialect(name, clauses) => self.declare_dialect(package, name, clauses, first_dialect),
                Item::Target(target) => self.declare_target(package, target),
                _ => {}
            }
        }
        self.check_calls(first_function);

        let (first_rule, first_rewrite) = (self.program.catalog.rules.len(), self.program.rewrites.len());
        for &(package, item) in &items {
            match item {
                Item::Rule(rule) if self.rule_gives_way(rule) => {}
                Item::Rule(rule) => self.rule(package, rule, None),
                Item::Use(instance) => self.instantiate(package, instance),
                _ => {}
            }
        }
        self.program.layers.push(first_rule..self.program.catalog.rules.len());
        if self.calls_end {
            self.check_sizes(first_function, first_rewrite);
        }
        self.index_items(&items);
    }

    fn refuse_repeats<'n>(&mut self, names: impl Iterator<Item = &'n Name>) {
        let mut seen = FxHashMap::default();
        for name in names {
            if let Some(earlier) = seen.insert(&name.text, name.span) {
                let error = Diagnostic::error(name.span, format!("`{}` is given twice", name.text));
                self.errors.push(error.related(earlier, "first given here"));
            }
        }
    }

    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.errors.push(Diagnostic::error(span, message));
    }
}

fn counted(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The error for a name that is none of the `known` ones.
fn misspelt<'k>(what: &str, name: &Name, known: impl IntoIterator<Item = &'k str>) -> Diagnostic {
    Diagnostic::error(name.span, format!("unknown {what} `{}`", name.text)).suggest(&name.text, known)
}

/// The error for a use of a function or a template with the wrong number of arguments.
fn miscounted(name: &str, span: Span, declared: Span, wanted: usize, given: usize) -> Diagnostic {
    let message = format!("`{name}` takes {}, not {given}", counted(wanted, "argument"));
    Diagnostic::error(span, message).related(declared, "declared here")
}
