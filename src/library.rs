//! The rules that ship with isomer, and those that other crates compile on top of them.

use std::ops::{Deref, DerefMut};
use std::sync::LazyLock;

use isomer_engine::runtime::Code;
use isomer_engine::{Native, Sources};
use isomer_formats::text::{ParseOptions, PrintOptions};
use isomer_ir::pool::keep;
use isomer_lang::catalog::Catalog;
use isomer_lang::{Errors, SourceFile};

mod generated {
    #![allow(warnings, clippy::all, clippy::pedantic)]
    use isomer_engine::runtime;
    include!(concat!(env!("OUT_DIR"), "/rules.rs"));
}

/// The built-in op declarations and rules, and any that were added to them. Clones are cheap.
#[derive(Clone)]
pub struct Library(isomer_engine::Library);

impl Library {
    /// The rules that ship with isomer.
    pub fn builtin() -> Self {
        static BUILTIN: LazyLock<Library> = LazyLock::new(|| {
            let sources = include!(concat!(env!("OUT_DIR"), "/sources.rs"));
            let build =
                || isomer_engine::Library::default().with_build(builtin_catalog(), &generated::CODE, sources);
            Library(keep(build))
        });
        BUILTIN.clone()
    }

    /// The work of [`include_rules`](crate::include_rules), which calls it once.
    #[doc(hidden)]
    pub fn from_build(catalog: &[u8], code: &Code, sources: Sources) -> Self {
        let catalog = Box::leak(Box::new(Catalog::from_bytes(catalog).expect("the build wrote it")));
        Self(keep(|| Self::builtin().with_build(catalog, code, sources)))
    }

    /// The options that read text by the declarations in this library.
    pub fn parse_options(&self) -> ParseOptions<'_> {
        ParseOptions { line_offset: 0, catalog: Some(self.catalog()), inference: Some(&self.0) }
    }

    /// The options that write text by them.
    pub fn print_options(&self) -> PrintOptions<'_> {
        PrintOptions { catalog: Some(self.catalog()), inference: Some(&self.0), ..PrintOptions::default() }
    }

    /// The compiled part of this library, with the rules in `files` added and interpreted.
    ///
    /// An op that `files` declare again is theirs from then on, and compiled rules no longer match it.
    pub fn with_files(&self, files: Vec<SourceFile>) -> Result<Self, Errors> {
        self.with_natives(files, &[])
    }

    /// The rules in `files` alone, if those are the built-in files with only rules changed. That is quicker to load.
    pub fn with_revision(&self, files: &[SourceFile]) -> Option<Self> {
        keep(|| self.0.with_revision(files)).map(Self)
    }

    /// Like [`with_files`](Self::with_files), where `natives` are the functions that `files` declare `extern`, beside those that are compiled in.
    pub fn with_natives(&self, files: Vec<SourceFile>, natives: &[(&str, Native)]) -> Result<Self, Errors> {
        keep(|| self.0.with_natives(files, natives)).map(Self)
    }
}

impl Deref for Library {
    type Target = isomer_engine::Library;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Library {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// The declarations and rules that the build compiled from `rules/`.
pub(crate) fn builtin_catalog() -> &'static Catalog {
    static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
        Catalog::from_bytes(include_bytes!(concat!(env!("OUT_DIR"), "/catalog.bin")))
            .expect("the build wrote it")
    });
    &CATALOG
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
