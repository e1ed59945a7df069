//! The layers of a library: the built-in rules, those of another crate's build, and those loaded at run time.

use std::borrow::Cow;

use isomer_eval::builtins;
use isomer_formats::text::{parse_literal, unknown_directive, unreadable};
use isomer_lang::catalog::Catalog;
use isomer_lang::program::Function;
use isomer_lang::{Diagnostic, Errors, Program, SourceFile};
use rustc_hash::{FxHashMap, FxHashSet};

use super::interpret::{Interpreter, Source};
use super::{Library, Native};
use crate::runtime::{Clause, Code, Match};

/// The [portable path](SourceFile::portable_path) and the text of each file that one build compiled.
pub type Sources = &'static [(&'static str, &'static str)];

/// What builds generated, for the functions and directions at the start of a catalog.
#[derive(Clone, Default)]
pub struct Compiled {
    pub clauses: Vec<Option<Clause>>,
    pub matchers: Vec<Match>,
    natives: Vec<(&'static str, Native)>,
    /// Loaded files may import these.
    layers: Vec<Sources>,
    /// The catalog of them all, and the places of their functions.
    summary: Option<(&'static Catalog, &'static [(usize, usize)])>,
    /// Where the rules of the last one start.
    first_own_rule: usize,
}

impl Default for Library {
    /// No ops and no rules.
    fn default() -> Self {
        Self::new(Cow::Owned(Catalog::default()), Compiled::default(), None)
    }
}

impl Library {
    /// The compiled part of this library, and on top of it what a build has generated.
    pub fn with_build(&self, catalog: &'static Catalog, code: &Code, sources: Sources) -> Self {
        self.shared.compiled.clone().with_layer(catalog, code, sources)
    }

    /// The compiled part of this library, with the rules in `files` added and interpreted. `natives` are the functions
    /// that they declare `extern`, beside those that are compiled in.
    pub fn with_natives(&self, files: Vec<SourceFile>, natives: &[(&str, Native)]) -> Result<Self, Errors> {
        let compiled = &self.shared.compiled;
        // Checking the compiled layers again is slow, and only messages need it.
        let alone = compiled.summary.and_then(|(catalog, functions)| {
            let only = if let [only] = compiled.layers[..] { only } else { &[] };
            isomer_lang::compile_after(
                isomer_lang::Compiled { catalog, functions, files: only },
                files.clone(),
            )
        });
        let program = alone.map_or_else(|| compiled.with_source(files), Ok)?;

        let natives: Vec<_> =
            program.functions.iter().map(|function| compiled.native(function, natives)).collect();
        let diagnostics = faults(&program, &natives);
        if !diagnostics.is_empty() {
            return Err(Errors { files: program.files, diagnostics });
        }

        let catalog = Cow::Owned(program.catalog.clone());
        let mut library = Self::new(catalog, compiled.clone(), Some(Source { program, natives }));
        let compiled_rules = library.loaded_rules().start;
        library.enabled[..compiled_rules].copy_from_slice(&self.enabled[..compiled_rules]);
        Ok(library)
    }

    /// A quicker way to the rules of `files` alone, if those are the compiled files with only rules changed.
    ///
    /// The rules of a changed file are loaded, and take the place of its compiled ones. `None` after any error.
    pub fn with_revision(&self, files: &[SourceFile]) -> Option<Self> {
        let [compiled] = self.shared.compiled.layers[..] else { return None };
        let revised = isomer_lang::revised_rules(compiled, files)?;
        let paths = compiled.iter().map(|(path, _)| path.to_string()).zip(0..);
        let places: FxHashMap<_, _> =
            paths.chain(files.iter().map(SourceFile::portable_path).zip(0..)).collect();
        let are_unchanged = Vec::from_iter(revised.iter().map(|file| file.text.is_empty()));
        let mut library = self.with_natives(revised, &[]).ok()?;
        let (shared, loaded) = (library.shared.clone(), library.loaded_rules());
        let mut names = FxHashSet::default();
        for (id, rule) in shared.catalog.rules.iter().enumerate() {
            let place = *places.get(rule.origin())?;
            library.enabled[id] = loaded.contains(&id) || are_unchanged[place];
            (!library.enabled[id] || names.insert(&rule.name)).then_some(())?;
            library.ranks.push(place);
        }
        Some(library)
    }

    /// Why [`with_natives`](Self::with_natives) would refuse the files of a program that compiles, given no natives.
    pub fn faults(&self, program: &Program) -> Vec<Diagnostic> {
        let natives = program.functions.iter().map(|function| self.shared.compiled.native(function, &[]));
        faults(program, &Vec::from_iter(natives))
    }

    /// The files of each compiled layer.
    pub fn sources(&self) -> Vec<Vec<SourceFile>> {
        self.shared.compiled.sources().collect()
    }

    /// The places in the catalog of the loaded rules or, without any, of those that the last build added.
    pub fn own_rules(&self) -> std::ops::Range<usize> {
        let loaded = self.loaded_rules();
        if loaded.is_empty() { self.shared.compiled.first_own_rule..loaded.start } else { loaded }
    }

    /// The files that were loaded.
    pub fn loaded_files(&self) -> &[SourceFile] {
        self.shared.loaded.as_ref().map_or(&[], |loaded| loaded.program.new_files())
    }

    /// The checked source of every rule, if some were loaded.
    pub fn program(&self) -> Option<&Program> {
        self.interpreter().map(|interpreter| &interpreter.source.program)
    }

    /// An interpreter for every rule, if some were loaded.
    pub fn interpreter(&self) -> Option<Interpreter<'_>> {
        let (loaded, compiled) = (self.shared.loaded.as_ref()?, &self.shared.compiled);
        if loaded.program.layers.len() > compiled.layers.len() {
            return self.loaded();
        }
        let source = self.shared.whole.get_or_init(|| {
            let files = self.loaded_files().to_vec();
            let program = compiled.with_source(files).expect("each layer has compiled before");
            let known = program.functions.iter().zip(&loaded.natives);
            let natives =
                known.map(|(function, native)| native.or_else(|| compiled.native(function, &[]))).collect();
            Source { program, natives }
        });
        Some(Interpreter { library: self, source })
    }
}

impl Compiled {
    fn with_layer(mut self, catalog: &'static Catalog, code: &Code, sources: Sources) -> Library {
        self.clauses.resize(code.functions.len(), None);
        for &(id, clause) in code.clauses {
            self.clauses[id] = Some(clause);
        }
        self.matchers.extend(code.matchers);
        self.natives.extend(code.natives);
        self.layers.push(sources);
        self.first_own_rule = self.summary.map_or(0, |(earlier, _)| earlier.rules.len());
        self.summary = Some((catalog, code.functions));
        Library::new(Cow::Borrowed(catalog), self, None)
    }

    /// The program of these layers and then `files`.
    fn with_source(&self, files: Vec<SourceFile>) -> Result<Program, Errors> {
        isomer_lang::compile(self.sources().chain([files]).collect())
    }

    fn sources(&self) -> impl Iterator<Item = Vec<SourceFile>> {
        self.layers.iter().map(|layer| layer.iter().map(|(path, text)| SourceFile::new(path, text)).collect())
    }

    fn native(&self, function: &Function, given: &[(&str, Native)]) -> Option<Native> {
        if function.is_builtin() {
            return builtins::find(&function.name);
        }
        given.iter().chain(&self.natives).find(|(name, _)| *name == function.name).map(|(_, native)| *native)
    }
}

/// The errors that the rule compiler cannot see, since it knows neither Rust functions nor MLIR.
fn faults(program: &Program, natives: &[Option<Native>]) -> Vec<Diagnostic> {
    let lacks_code = |(function, native): &(&Function, &Option<_>)| {
        function.body.is_none() && native.is_none() && !function.is_builtin()
    };
    let unbound = program.functions.iter().zip(natives).filter(lacks_code).map(|(function, _)| {
        Diagnostic::error(function.span, format!("no Rust function stands behind `{}`", function.name))
            .help("rules with an `extern fn` are compiled by a crate that defines it")
    });
    let (ops, parametrics) = (&program.catalog.ops, &program.catalog.parametrics);
    let of_ops = ops.iter().rev().map(|op| unreadable(op.format.as_ref()?));
    let of_parametrics = parametrics.iter().rev().map(|it| unknown_directive(&it.format));
    let formats = (of_ops.zip(program.op_spans.iter().rev()))
        .chain(of_parametrics.zip(program.parametric_spans.iter().rev()));
    let unreadable = formats.filter_map(|(fault, &span)| Some(Diagnostic::error(span, fault?)));
    let literals = program.catalog.literals.iter().rev().zip(program.literal_spans.iter().rev());
    let misspelt = literals.filter_map(|(text, &span)| {
        Some(Diagnostic::error(span, parse_literal(text, &program.catalog).err()?.message))
    });
    unbound.chain(unreadable).chain(misspelt).collect()
}
