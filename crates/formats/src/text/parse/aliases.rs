//! Aliases, and the dialect types and attributes that are kept as text and may mention them.

use std::sync::Arc;

use indexmap::IndexMap;
use isomer_ir::{Attribute, Name};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Parser, Result, fail};
use crate::text::format::parameters;

/// How many times the size of the file one alias may stand for. Aliases that double would be exponential.
const MAX_EXPANSION: usize = 64;

#[derive(Default)]
pub struct Aliases<'s> {
    defined: IndexMap<&'s str, Alias, FxBuildHasher>,
    /// The deepest nesting since the last definition began.
    pub deepest: usize,
    /// The bytes that uses of aliases stood for since the last definition began.
    expanded: usize,
    /// Opaque types and their parameters, by their text without needless spaces.
    spellings: FxHashMap<String, Arc<str>>,
}

struct Alias {
    value: Attribute,
    depth: usize,
    size: usize,
    is_mentioned: bool,
}

impl Aliases<'_> {
    pub fn get(&self, name: &str) -> Option<&Attribute> {
        self.defined.get(name).map(|alias| &alias.value)
    }

    /// The aliases that must be printed again, because text that is kept as written needs them.
    pub fn mentioned(&self) -> Vec<(Name, Attribute)> {
        let mentioned = self.defined.iter().filter(|(_, alias)| alias.is_mentioned);
        mentioned.map(|(&name, alias)| (name.into(), alias.value.clone())).collect()
    }
}

impl<'s> Parser<'s> {
    /// `#name = attribute` or `!name = type`
    pub(super) fn alias_definition(&mut self) -> Result {
        let (start, sigil) = (self.at, self.peek());
        let name = self.prefixed(sigil, "the name of an alias")?;
        if name.contains('.') {
            return fail(start, "names with a '.' are reserved for dialects");
        }
        self.expect("=")?;
        (self.aliases.deepest, self.aliases.expanded) = (0, 0);
        let value = if sigil == b'!' { Attribute::Type(self.ty()?) } else { self.attribute()? };
        let (depth, size) = (self.aliases.deepest, self.aliases.expanded.saturating_add(self.at - start));
        // Within another location, this one has no `loc(...)` around it.
        let depth = depth.saturating_sub(matches!(value, Attribute::Location(_)).into());
        if size / MAX_EXPANSION > self.source.len().max(1 << 14) {
            let message = format!("'{name}' stands for more than {MAX_EXPANSION} times the size of the file");
            return fail(start, message);
        }
        match self.aliases.defined.insert(name, Alias { value, depth, size, is_mentioned: false }) {
            Some(_) => fail(start, format!("redefinition of the alias '{name}'")),
            None => Ok(()),
        }
    }

    /// The value of the alias that is next, unless a dialect's type or attribute is.
    pub(super) fn alias_use(&mut self) -> Result<Option<Attribute>> {
        let end = self.name_end(self.at);
        let name = &self.source[self.at..end];
        if name.contains('.') || self.byte(end) == b'<' {
            return Ok(None);
        }
        let Some(alias) = self.aliases.defined.get(name) else {
            return fail(self.at, format!("undefined alias '{name}'"));
        };
        let (value, depth) = (alias.value.clone(), alias.depth);
        self.aliases.expanded = self.aliases.expanded.saturating_add(alias.size);
        self.reach(self.depth + depth.saturating_sub(1))?;
        self.take(end);
        Ok(Some(value))
    }

    /// `#dialect.name<body>` or `!dialect<body>`, as written.
    ///
    /// One that is declared gets its usual spelling if it is a type, so that it equals the type that a rule builds,
    /// or if it may mention an alias, which means nothing outside this file.
    pub(super) fn dialect_symbol(&mut self) -> Result<String> {
        let (start, body) = (self.at, self.name_end(self.at));
        let end = if self.byte(body) == b'<' { self.group_end(body, false)? } else { body };
        if self.peek() == b'!' || self.source[body..end].contains(['#', '!']) {
            self.take(end);
            let after = std::mem::replace(&mut self.at, start);
            match self.respelled(body) {
                Some(text) if self.at == after => return Ok(text),
                _ => self.at = start,
            }
        }
        self.verbatim(body, end)
    }

    /// Reads a declared type or attribute, whose name may follow the bracket at `body`.
    fn respelled(&mut self, body: usize) -> Option<String> {
        let head = self.take(body);
        let is_inside = !head.contains('.') && self.eat("<");
        let name = if is_inside { format!("{head}.{}", self.word().ok()?) } else { head.to_owned() };
        let declared = *self.parametrics.get(&*name)?;
        let text = parameters::respell(self, declared).ok()?;
        ((!is_inside || self.eat(">")) && parameters::read(declared, &text).is_some()).then_some(text)
    }

    /// The first spelling in this file of a type that is kept as text, so that spacing does not tell types apart.
    pub(super) fn first_spelling(&mut self, text: &str) -> Arc<str> {
        let is_word = |it: char| it.is_alphanumeric() || it == '_';
        let (mut key, mut in_string, mut previous) = (String::new(), false, ' ');
        for next in text.chars() {
            if in_string || !next.is_whitespace() {
                if !in_string && previous.is_whitespace() && is_word(next) && key.ends_with(is_word) {
                    key.push(' ');
                }
                key.push(next);
            }
            // An escaped quote does not end its string.
            in_string ^= next == '"' && previous != '\\';
            previous = if previous == '\\' { '_' } else { next };
        }
        self.aliases.spellings.entry(key).or_insert_with(|| text.into()).clone()
    }

    /// Whether `#name =` is next, which may follow the last op of a file.
    pub fn looks_at_alias_definition(&self) -> bool {
        self.byte(self.token_after(self.name_end(self.at))) == b'='
    }

    /// Passes the text up to `end`, which is kept as written, and notes the aliases in it from `at` on.
    fn verbatim(&mut self, mut at: usize, end: usize) -> Result<String> {
        while let Some(length) = memchr::memchr3(b'#', b'!', b'"', &self.source.as_bytes()[at.min(end)..end])
        {
            let start = at + length;
            at = if self.byte(start) == b'"' { self.string_end(start)? } else { self.name_end(start) };
            if let Some(alias) = self.aliases.defined.get_mut(&self.source[start..at]) {
                alias.is_mentioned = true;
            }
        }
        Ok(self.take(end).replace("\r\n", "\n"))
    }

    /// The next group in brackets, as written but for its comments, which could hide what is printed after them.
    pub fn verbatim_group(&mut self, open: &str) -> Result<String> {
        if !self.looks_at(open) {
            return self.expected(&format!("'{open}'"));
        }
        let (mut at, end, mut text) = (self.at, self.group_end(self.at, true)?, String::new());
        while let Some(length) = memchr::memchr2(b'"', b'/', &self.source.as_bytes()[at..end]) {
            let start = at + length;
            at = match [self.byte(start), self.byte(start + 1)] {
                [b'"', _] => self.string_end(start)?,
                [_, b'/'] => {
                    text = text + self.verbatim(self.at, start)?.trim_end() + " ";
                    self.at
                }
                _ => start + 1,
            };
        }
        Ok(text + &self.verbatim(self.at, end)?)
    }
}
