//! Affine maps, integer sets and strided layouts. They are kept as text, in one spelling, so that
//! memref types compare equal however their layouts were spaced and their variables named.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Parser, Result, fail};
use crate::ir::Attribute;

type Variables<'s> = FxHashMap<&'s str, String>;

/// Whether `layout` is the identity map of `rank` dimensions, which a memref type leaves out.
pub fn is_identity(layout: &Attribute, rank: usize) -> bool {
    let dimensions = (0..rank).map(|index| format!("d{index}")).join(", ");
    matches!(layout, Attribute::Opaque(text, _) if **text == format!("affine_map<({dimensions}) -> ({dimensions})>"))
}

/// Whether the attribute after a memref's element type is its layout, as opposed to its memory space.
pub fn is_layout(attribute: &Attribute) -> bool {
    matches!(attribute, Attribute::Opaque(text, _) if text.starts_with("affine_map<") || text.starts_with("strided<"))
}

impl<'s> Parser<'s> {
    /// `(i, j)[n] -> (i + n, j)` or, for a set, `(i)[n] : (i - n >= 0)`
    pub fn affine_structure(&mut self, keyword: &str) -> Result<Attribute> {
        let mut variables = Variables::default();
        let mut text = format!("{keyword}<({})", self.affine_variables("(", ")", 'd', &mut variables)?);
        if self.looks_at("[") {
            let symbols = self.affine_variables("[", "]", 's', &mut variables)?;
            if !symbols.is_empty() {
                text += &format!("[{symbols}]");
            }
        }
        let separator = if keyword == "affine_map" { "->" } else { ":" };
        self.expect(separator)?;
        let results = self.list("(", ")", |parser| parser.affine_expression(&variables))?;
        Ok(Attribute::Opaque(format!("{text} {separator} ({})>", results.join(", ")).into(), None))
    }

    fn affine_variables(
        &mut self,
        open: &str,
        close: &str,
        letter: char,
        all: &mut Variables<'s>,
    ) -> Result<String> {
        let first = all.len();
        let names = self.list(open, close, |parser| {
            let (at, name, renamed) = (parser.at, parser.word()?, format!("{letter}{}", all.len() - first));
            match all.insert(name, renamed.clone()) {
                Some(_) => fail(at, format!("redefinition of '{name}'")),
                None => Ok(renamed),
            }
        })?;
        Ok(names.join(", "))
    }

    fn affine_expression(&mut self, variables: &Variables) -> Result<String> {
        let mut text = String::new();
        loop {
            while self.eat("-") {
                text.push('-');
            }
            if self.looks_at("(") {
                let inner =
                    self.nested(|parser| parser.enclosed("(", ")", |it| it.affine_expression(variables)))?;
                text += &format!("({inner})");
            } else if self.looks_at_number() {
                text += &self.integer::<u64>()?.to_string();
            } else if let Some(renamed) = variables.get(self.peek_word()) {
                self.word()?;
                text += renamed;
            } else {
                return self.expected("a dimension, a symbol or an integer");
            }
            let operators = ["+", "-", "*", "floordiv", "ceildiv", "mod", ">=", "<=", "=="];
            match operators.into_iter().find(|operator| self.eat(operator)) {
                Some(operator) => text += &format!(" {operator} "),
                None => return Ok(text),
            }
        }
    }

    /// `[4, ?], offset: 2`
    pub(super) fn strided_layout(&mut self) -> Result<Attribute> {
        let entry = |parser: &mut Self| {
            Ok(if parser.eat("?") { "?".into() } else { parser.integer::<i64>()?.to_string() })
        };
        let mut text = format!("strided<[{}]", self.list("[", "]", entry)?.join(", "));
        if self.eat(",") {
            self.expect_all("offset :")?;
            let offset: String = entry(self)?;
            if offset != "0" {
                text += &format!(", offset: {offset}");
            }
        }
        Ok(Attribute::Opaque((text + ">").into(), None))
    }
}
