//! A recursive-descent parser that works on bytes, since each op may define its own syntax.

mod affine;
mod aliases;
mod attributes;
mod elements;
mod lexer;
mod locations;
mod numbers;
mod ops;
mod scope;
mod types;

use isomer_ir::{Error, Location, MAX_NESTING, Module, Name, Type};
use isomer_lang::catalog::Parametric;
pub use ops::{Argument, Draft};
use rustc_hash::FxHashMap;
pub use scope::Use;

use super::custom::{Form, Forms};

/// What is wrong, at a byte offset. Lines are counted only for the fault that is reported.
pub struct Fault(Box<(usize, String)>);

pub type Result<T = ()> = std::result::Result<T, Fault>;

/// A failure at byte `at`.
#[cold]
pub fn fail<T>(at: usize, message: impl Into<String>) -> Result<T> {
    Err(Fault(Box::new((at, message.into()))))
}

pub struct Parser<'s> {
    source: &'s str,
    /// The start of the next token: white space and comments are skipped after each one.
    pub at: usize,
    lines: locations::Lines,
    depth: usize,
    pub module: Module,
    scope: scope::Scope<'s>,
    aliases: aliases::Aliases<'s>,
    /// The declared types and attributes, by name.
    pub parametrics: FxHashMap<&'s str, &'s Parametric>,
    // Interning takes a global lock, so each spelling is interned once.
    names: FxHashMap<&'s str, Name>,
    types: FxHashMap<&'s str, Type>,
    op_names: FxHashMap<&'s str, (Name, Form<'s>)>,
    pub forms: Forms<'s>,
}

impl<'s> Parser<'s> {
    pub fn new(source: &'s str, file_name: &str, line_offset: u32, forms: Forms<'s>) -> Self {
        Self {
            source: source.strip_prefix('\u{feff}').unwrap_or(source),
            at: 0,
            lines: locations::Lines::new(file_name, line_offset),
            depth: 0,
            module: Module::new(),
            scope: scope::Scope::new(source.len()),
            aliases: aliases::Aliases::default(),
            parametrics: FxHashMap::default(),
            names: FxHashMap::default(),
            types: FxHashMap::default(),
            op_names: FxHashMap::default(),
            forms,
        }
    }

    /// Reads the whole source with `read`.
    pub fn run<T>(mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> std::result::Result<T, Error> {
        self.advance(0);
        read(&mut self)
            .and_then(
                |value| if self.is_at_end() { Ok(value) } else { self.expected("the end of the input") },
            )
            .map_err(|Fault(fault)| Error::new(&self.locate(fault.0), fault.1))
    }

    /// Reads aliases, resources and ops. Ops that are not one module are put in one.
    pub fn file(&mut self) -> Result<Module> {
        // Most lines hold one op. Rewriting adds some.
        let lines = memchr::memchr_iter(b'\n', self.source.as_bytes()).count();
        self.module.reserve((lines + lines / 2).min(self.source.len() / 16));
        let body = self.module.body();
        self.scope.open("builtin");
        while !self.is_at_end() {
            match self.peek() {
                b'#' | b'!' => self.alias_definition()?,
                b'{' => self.resources()?,
                _ => _ = self.op(body)?,
            }
        }
        self.scope.close()?;
        self.scope.finish()?;
        self.resolve_locations()?;

        let mut module = std::mem::take(&mut self.module);
        module.aliases = self.aliases.mentioned();
        match *module[body].ops() {
            [op] if module[op].name == "builtin.module"
                && module[op].regions().len() == 1
                && module.blocks_of(op).count() == 1 =>
            {
                module.set_root(op);
            }
            _ => {
                let root = module.root();
                module[root].location = Location::File(self.lines.file, 0, 0);
            }
        }
        Ok(module)
    }

    fn resources(&mut self) -> Result {
        let start = self.at;
        if !self.looks_at("{-#") {
            return self.expected("an operation");
        }
        let end = self.group_end(start, true)?;
        self.module.resources.push(self.source[start..end].replace("\r\n", "\n").into());
        self.advance(end - start);
        Ok(())
    }

    /// Reads something one level deeper.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.reach(self.depth + 1)?;
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn reach(&mut self, depth: usize) -> Result {
        self.aliases.deepest = self.aliases.deepest.max(depth);
        if depth > MAX_NESTING {
            fail(self.at, format!("nesting is limited to {MAX_NESTING} levels"))
        } else {
            Ok(())
        }
    }

    pub fn intern(&mut self, text: &'s str) -> Name {
        *self.names.entry(text).or_insert_with(|| text.into())
    }
}
