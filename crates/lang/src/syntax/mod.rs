//! Text to syntax trees.

pub mod ast;
mod length;
mod lexer;
mod migrate;

use std::collections::HashMap;

use lalrpop_util::ParseError;
pub use lexer::{Token, is_name, lexemes, tokens};
use logos::Logos;

use crate::{Diagnostic, Span};

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, clippy::pedantic)]
    grammar,
    "/syntax/grammar.rs"
);

/// Returns the items that could be read, and reports the rest.
pub fn parse(file: usize, text: &str, errors: &mut Vec<Diagnostic>) -> Vec<ast::Item> {
    let mut items = parse_as_written(file, text, errors);
    expand_abbreviations(&mut items);
    migrate::from_version_1(&mut items);
    items
}

/// The same, with a tree that has nothing but what the text has.
pub fn parse_as_written(file: usize, text: &str, errors: &mut Vec<Diagnostic>) -> Vec<ast::Item> {
    let Ok(tokens) = tokens(file, text, errors).map_err(|error| errors.push(error)) else {
        return Vec::new();
    };
    let (parser, mut faults) = (grammar::FileParser::new(), Vec::new());
    let items = parser.parse(file, &mut faults, tokens.iter().cloned()).unwrap_or_else(|fault| {
        faults.push(fault);
        // The last item does not end. The others still count, as when it is being typed.
        let ending = [";", "}", ";"].map(|symbol| (text.len(), Token::Symbol(symbol), text.len()));
        parser.parse(file, &mut Vec::new(), tokens.iter().cloned().chain(ending)).unwrap_or_default()
    });
    errors.extend(faults.into_iter().filter_map(|fault| describe(file, text, &tokens, fault)));
    items
}

/// Puts the value of each `let` where a declaration below it names it as an attribute's kind or as its format.
fn expand_abbreviations(items: &mut [ast::Item]) {
    let mut values = HashMap::new();
    for item in items {
        let (attributes, clauses) = match item {
            ast::Item::Abbreviation(name, value, uses) => {
                values.insert(&name.text, (&*value, uses));
                continue;
            }
            ast::Item::Op(ast::Op { attributes, clauses, .. })
            | ast::Item::Parametric(ast::Parametric { parameters: attributes, clauses, .. }) => {
                (&mut attributes[..], clauses)
            }
            ast::Item::Extension(_, clauses) => (&mut [][..], clauses),
            _ => continue,
        };
        let kinds = attributes.iter_mut().map(|attribute| &mut attribute.kind);
        let formats = clauses.iter_mut().filter(|clause| clause.name.text == "format");
        for place in kinds.chain(formats.flat_map(|clause| &mut clause.value)) {
            if let Some((value, uses)) = place.as_name().and_then(|name| values.get_mut(&name.text)) {
                uses.push(place.span);
                place.clone_from(value);
            }
        }
    }
}

/// The paths after `import`, found without parsing.
pub fn imported_paths(text: &str) -> impl Iterator<Item = String> {
    let mut after_import = false;
    // Most files import nothing, or only by name. `contains` finds that out faster than `split`.
    let may_import = text.contains("import")
        && text.split("import").skip(1).any(|rest| rest.trim_start().starts_with(['"', '/']));
    Token::lexer(if may_import { text } else { "" }).flatten().filter_map(move |token| {
        match (std::mem::replace(&mut after_import, token == Token::Import), token) {
            (true, Token::Str(path)) => Some(path),
            _ => None,
        }
    })
}

type Fault<'a> = ParseError<usize, Token<'a>, std::convert::Infallible>;

fn describe(
    file: usize,
    text: &str,
    tokens: &[(usize, Token, usize)],
    fault: Fault<'_>,
) -> Option<Diagnostic> {
    let (start, end, expected) = match fault {
        // The lexer has reported it.
        ParseError::UnrecognizedToken { token: (_, Token::Invalid, _), .. } => return None,
        ParseError::UnrecognizedToken { token: (start, _, end), expected } => (start, end, expected),
        ParseError::UnrecognizedEof { location, expected } => (location, location, expected),
        ParseError::ExtraToken { token: (start, _, end) } => (start, end, Vec::new()),
        ParseError::InvalidToken { location } => (location, location, Vec::new()),
    };
    let found = match &text[start..end] {
        "" => "end of file".to_owned(),
        comment if comment.starts_with("///") => "comment".to_owned(),
        token => format!("`{token}`"),
    };
    let mut error = Diagnostic::error(Span { file, start, end }, format!("unexpected {found}"));
    let previous_end =
        tokens[..tokens.partition_point(|token| token.0 < start)].last().map_or(0, |token| token.2);
    let ends_line = start == end || text[previous_end..start].contains('\n');
    if ends_line && expected.iter().any(|name| name == "\";\"") {
        error = error.fix("Add `;`", Span { file, start: previous_end, end: previous_end }, ";");
    }
    Some(match summarize(&expected).as_slice() {
        [] => error,
        choices => error.help(format!("expected {}", choices.join(" or "))),
    })
}

/// Every operator may follow an expression, so a long list is cut to the tokens that would end it.
fn summarize(expected: &[String]) -> Vec<String> {
    const CLOSERS: [&str; 8] = [";", ",", ")", "]", "}", "=>", "then", "else"];
    let names: Vec<&str> = expected.iter().map(|name| name.trim_matches('"')).collect();
    if names.contains(&"a string") && names.contains(&"[") {
        return vec!["an expression".to_owned()];
    }
    let shown = names.iter().filter(|name| !names.contains(&"+") || CLOSERS.contains(name));
    shown.map(|name| if name.contains(' ') { name.to_string() } else { format!("`{name}`") }).collect()
}
