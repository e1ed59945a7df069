//! Telling an edited copy of compiled rule files, so that only the edited rules need checking.

use std::ops::Range;
use std::path::Path;

use crate::SourceFile;
use crate::syntax::ast::Item;
use crate::syntax::{self, Token};

/// If `files` are the `compiled` ones with only rules changed, a layer with the rules of the changed files.
///
/// It has a file for each of `files`, which is empty if that has not changed.
pub fn revised_rules(compiled: &[(&str, &str)], files: &[SourceFile]) -> Option<Vec<SourceFile>> {
    let old_root = Path::new(compiled.first()?.0).parent()?.parent()?;
    let new_root = files.first()?.folder().parent()?;
    let pairs = || compiled.iter().zip(files);
    let is_copy = |((path, _), file): (&(&str, &str), &SourceFile)| {
        Path::new(path).strip_prefix(old_root).is_ok_and(|path| file.absolute == new_root.join(path))
    };
    (compiled.len() == files.len() && pairs().all(is_copy)).then_some(())?;
    let revise = |(&(_, old), file): (&(&str, &str), &SourceFile)| {
        let text = if old == file.text {
            String::new()
        } else {
            imports(file, files)? + &rules_alone(old, &file.text)?
        };
        Some(file.with_text(&text))
    };
    pairs().map(revise).collect()
}

/// What gives a file the names that `file` sees, out of the compiled folders.
fn imports(file: &SourceFile, files: &[SourceFile]) -> Option<String> {
    let targets = files.iter().filter(|it| it.folder() == file.folder()).flat_map(SourceFile::imports);
    let imported = targets.flat_map(|target| files.iter().filter(move |it| it.absolute.starts_with(&target)));
    let mut folders = Vec::from_iter([file].into_iter().chain(imported).map(SourceFile::folder));
    folders.dedup();
    folders.iter().map(|folder| Some(format!("import {};", folder.file_name()?.to_str()?))).collect()
}

/// The rules of `new`, each on its own line still, if all else is as in `old`.
fn rules_alone(old: &str, new: &str) -> Option<String> {
    let rules = rule_places(new)?;
    tokens_outside(old, &rule_places(old)?).eq(tokens_outside(new, &rules)).then_some(())?;
    let (mut text, mut end) = (String::new(), 0);
    for rule in rules {
        text.extend(new[end..rule.start].matches('\n'));
        end = rule.end;
        text.push_str(&new[rule]);
    }
    Some(text)
}

/// The bytes of each rule, and of each use of a template. `None` after a syntax error.
fn rule_places(text: &str) -> Option<Vec<Range<usize>>> {
    let mut errors = Vec::new();
    let places = syntax::parse_as_written(0, text, &mut errors).into_iter().filter_map(|item| match item {
        Item::Rule(rule) => Some(rule.modifiers.first().map_or(rule.span, |it| it.span).start..rule.span.end),
        Item::Use(instance) => Some(instance.span.start..instance.span.end),
        _ => None,
    });
    errors.is_empty().then(|| places.collect())
}

fn tokens_outside<'t>(text: &'t str, places: &[Range<usize>]) -> impl Iterator<Item = Token<'t>> {
    let is_outside =
        |at: usize| places.get(places.partition_point(|it| it.end <= at)).is_none_or(|it| at < it.start);
    let outside = syntax::lexemes(text).filter(move |(_, bytes)| is_outside(bytes.start));
    outside.map(|(token, _)| token).filter(|token| !matches!(token, Token::Comment(_)))
}
