//! The layers of a library: the built-in rules, those of another crate's build, and those loaded at run time.

use std::borrow::Cow;
use std::sync::LazyLock;

use isomer_lang::catalog::Catalog;
use isomer_lang::program::Function;
use isomer_lang::{Diagnostic, Errors, Program, SourceFile};

use super::{Library, Native};
use crate::engine::interpret::Interpreter;
use crate::engine::runtime::{Clause, Code, Match};
use crate::eval::builtins;

mod generated {
    #![allow(warnings, clippy::all, clippy::pedantic)]
    use crate::engine::runtime;
    include!(concat!(env!("OUT_DIR"), "/rules.rs"));
}

/// The path and the text of each file that one build compiled.
type Sources = &'static [(&'static str, &'static str)];

/// What builds generated, for the functions and directions at the start of a catalog.
#[derive(Clone, Default)]
pub struct Compiled {
    pub clauses: Vec<Option<Clause>>,
    pub matchers: Vec<Match>,
    natives: Vec<(&'static str, Native)>,
    /// Loaded files may import these.
    layers: Vec<Sources>,
    /// The catalog of them all, and their number of functions.
    summary: Option<(&'static Catalog, usize)>,
    /// Where the rules of the last one start.
    first_own_rule: usize,
}

impl Library {
    /// The rules that ship with isomer.
    pub fn builtin() -> Self {
        static BUILTIN: LazyLock<Library> = LazyLock::new(|| {
            let sources = include!(concat!(env!("OUT_DIR"), "/sources.rs"));
            Compiled::default().with_layer(crate::builtin_catalog(), &generated::CODE, sources)
        });
        BUILTIN.clone()
    }

    /// The work of [`include_rules`](crate::include_rules), which calls it once.
    #[doc(hidden)]
    pub fn from_build(catalog: &[u8], code: &Code, sources: Sources) -> Self {
        let catalog = Box::leak(Box::new(Catalog::from_bytes(catalog).expect("the build wrote it")));
        Self::builtin().shared.compiled.clone().with_layer(catalog, code, sources)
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
        // Reading the compiled layers again is slow, and only imports and messages need it.
        let alone = compiled
            .summary
            .and_then(|(catalog, functions)| isomer_lang::compile_after(catalog, functions, files.clone()));
        let program = alone.map_or_else(|| compiled.with_source(files), Ok)?;

        let natives: Vec<_> =
            program.functions.iter().map(|function| compiled.native(function, natives)).collect();
        let lacks_code = |(function, native): &(&Function, &Option<_>)| {
            function.body.is_none() && native.is_none() && !function.is_builtin()
        };
        let unbound = program.functions.iter().zip(&natives).filter(lacks_code).map(|(function, _)| {
            Diagnostic::error(function.span, format!("no Rust function stands behind `{}`", function.name))
                .help("rules with an `extern fn` are compiled by a crate that defines it")
        });
        let diagnostics: Vec<Diagnostic> = unbound.collect();
        if !diagnostics.is_empty() {
            return Err(Errors { files: program.files, diagnostics });
        }

        let catalog = Cow::Owned(program.catalog.clone());
        let mut library = Self::new(catalog, compiled.clone(), Some(Interpreter { program, natives }));
        let compiled_rules = library.loaded_rules().start;
        library.enabled[..compiled_rules].copy_from_slice(&self.enabled[..compiled_rules]);
        Ok(library)
    }

    /// The places in the catalog of the loaded rules or, without any, of those that the last build added.
    pub(crate) fn own_rules(&self) -> std::ops::Range<usize> {
        let loaded = self.loaded_rules();
        if loaded.is_empty() { self.shared.compiled.first_own_rule..loaded.start } else { loaded }
    }

    /// The checked source of every rule, if some were loaded.
    pub fn program(&self) -> Option<&Program> {
        self.interpreter().map(|interpreter| &interpreter.program)
    }

    /// An interpreter for every rule, if some were loaded.
    pub(in crate::engine) fn interpreter(&self) -> Option<&Interpreter> {
        let (loaded, compiled) = (self.shared.interpreter.as_ref()?, &self.shared.compiled);
        if loaded.program.layers.len() > compiled.layers.len() {
            return Some(loaded);
        }
        Some(self.shared.whole.get_or_init(|| {
            let files = loaded.program.files[loaded.program.first_new_file..].to_vec();
            let program = compiled.with_source(files).expect("each layer has compiled before");
            let known = program.functions.iter().zip(&loaded.natives);
            let natives =
                known.map(|(function, native)| native.or_else(|| compiled.native(function, &[]))).collect();
            Interpreter { program, natives }
        }))
    }
}

impl Compiled {
    fn with_layer(mut self, catalog: &'static Catalog, code: &Code, sources: Sources) -> Library {
        self.clauses.resize(code.functions, None);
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
        let read = |layer: &Sources| layer.iter().map(|(path, text)| SourceFile::new(path, text)).collect();
        isomer_lang::compile(self.layers.iter().map(read).chain([files]).collect())
    }

    fn native(&self, function: &Function, given: &[(&str, Native)]) -> Option<Native> {
        if function.is_builtin() {
            return builtins::find(&function.name);
        }
        given.iter().chain(&self.natives).find(|(name, _)| *name == function.name).map(|(_, native)| *native)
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
        static LIBRARY: ::std::sync::LazyLock<$crate::Library> = ::std::sync::LazyLock::new(|| {
            $crate::Library::from_build(
                include_bytes!(concat!(env!("OUT_DIR"), "/catalog.bin")),
                &generated::CODE,
                include!(concat!(env!("OUT_DIR"), "/sources.rs")),
            )
        });
        LIBRARY.clone()
    }};
}
