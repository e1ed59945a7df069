//! Rule files and places in them.

use std::collections::HashSet;
use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fs, io};

use path_clean::PathClean;
use walkdir::{DirEntry, WalkDir};

/// A rule file.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// Its name in messages.
    pub path: PathBuf,
    /// Its contents, with `\n` between lines.
    pub text: String,
    /// Where it is, however it was reached. Files in one folder share their names, and imports are relative to it.
    pub absolute: PathBuf,
    line_ends: Vec<usize>,
}

/// A range of bytes in one of a program's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// The file's place in [`Program::files`](crate::Program::files).
    pub file: usize,
    /// The first byte.
    pub start: usize,
    /// The byte after the last.
    pub end: usize,
}

impl SourceFile {
    /// A file from text in memory.
    pub fn new(path: impl AsRef<Path>, text: &str) -> Self {
        let (path, text) = (path.as_ref().clean(), text.trim_start_matches('\u{feff}'));
        // Finding one byte is many times quicker than finding two.
        let text = if text.contains('\r') { text.replace("\r\n", "\n") } else { text.to_owned() };
        let line_ends = text.match_indices('\n').map(|(at, _)| at).collect();
        Self { absolute: path.clone(), path, text, line_ends }
    }

    /// The same file with other contents.
    pub(crate) fn with_text(&self, text: &str) -> Self {
        Self { absolute: self.absolute.clone(), ..Self::new(&self.path, text) }
    }

    /// The line that `span` starts on, from 1.
    pub fn line(&self, span: Span) -> usize {
        1 + self.line_ends.partition_point(|&end| end < span.start)
    }

    /// The bytes of the whole lines that hold the bytes from `start` to `end`, and of the line on either side.
    pub(crate) fn lines_around(&self, start: usize, end: usize) -> Range<usize> {
        let [first, last] = [start, end].map(|at| self.line_ends.partition_point(|&line_end| line_end < at));
        let start = first.checked_sub(2).map_or(0, |line| self.line_ends[line] + 1);
        start..self.line_ends.get(last + 1).map_or(self.text.len(), |line_end| line_end + 1)
    }

    /// The files and folders that it imports by path.
    pub fn imports(&self) -> impl Iterator<Item = PathBuf> {
        crate::syntax::imported_paths(&self.text).map(|import| self.resolve(&import))
    }

    /// Its path, spelled alike on every system.
    pub fn portable_path(&self) -> String {
        self.path.to_string_lossy().replace('\\', "/")
    }

    pub(crate) fn folder(&self) -> &Path {
        self.absolute.parent().unwrap_or(Path::new(""))
    }

    pub(crate) fn resolve(&self, import: &str) -> PathBuf {
        self.folder().join(import).clean()
    }
}

/// Reads these files, the `.rules` files under these folders, and all that they import by path.
pub fn read_files(paths: &[impl AsRef<Path>]) -> io::Result<Vec<SourceFile>> {
    let mut pending = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        let found = rule_files(path)?;
        if found.is_empty() {
            return Err(io::Error::other(format!("there is no .rules file at {}", path.display())));
        }
        pending.extend(found);
    }
    read_imports(pending, |path| fs::read_to_string(path))
}

/// These files and all that they import by path, each with the text that `read` gives for it.
pub fn read_imports(
    mut pending: Vec<PathBuf>,
    read: impl Fn(&Path) -> io::Result<String>,
) -> io::Result<Vec<SourceFile>> {
    pending.reverse();
    let (mut seen, mut met, mut files) = (HashSet::new(), HashSet::new(), Vec::new());
    // Most imports name files that are listed already, or what another has imported.
    met.extend(pending.iter().map(|path| path.clean()));
    let here = std::env::current_dir()?;
    while let Some(path) = pending.pop() {
        let absolute = here.join(&path).clean();
        // An editor's file may not have been saved yet.
        if !seen.insert(path.canonicalize().unwrap_or_else(|_| absolute.clone())) {
            continue;
        }
        let text = read(&path).map_err(|error| unreadable(&path, &error))?;
        let file = SourceFile::new(absolute.strip_prefix(&here).unwrap_or(&path), &text);
        let file = SourceFile { absolute, ..file };
        // The checker reports an import that is missing, or that includes its own file, with its place.
        let mut imported = Vec::new();
        for import in crate::syntax::imported_paths(&file.text) {
            let target = file.path.with_file_name(&import).clean();
            if !file.absolute.starts_with(file.resolve(&import))
                && met.insert(target.clone())
                && target.exists()
            {
                let is_new = |path: &PathBuf| *path == target || met.insert(path.clone());
                imported.extend(rule_files(&target)?.into_iter().filter(is_new));
            }
        }
        // Of two rules that both match, the earlier wins. So imports do not change the order of the files given.
        pending.splice(..0, imported.into_iter().rev());
        files.push(file);
    }
    Ok(files)
}

/// The file `root`, or the `.rules` files under that folder, in order.
pub fn rule_files(root: &Path) -> io::Result<Vec<PathBuf>> {
    let is_visible =
        |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut found = Vec::new();
    for entry in
        WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible)
    {
        let entry = match entry {
            Ok(entry) => entry,
            // An editor's lock file is a hidden link that leads nowhere.
            Err(error) if error.depth() > 0 && !error.path().is_some_and(may_hold_rules) => continue,
            Err(error) => {
                let cause = error.io_error().map_or(error.to_string(), io::Error::to_string);
                return Err(unreadable(error.path().unwrap_or(root), &cause));
            }
        };
        if entry.file_type().is_file() && (entry.depth() == 0 || is_rule_file(entry.path())) {
            found.push(entry.into_path());
        }
    }
    Ok(found)
}

fn may_hold_rules(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    !is_hidden && (path.is_dir() || is_rule_file(path))
}

fn is_rule_file(path: &Path) -> bool {
    path.extension() == Some("rules".as_ref())
}

fn unreadable(path: &Path, cause: &dyn Display) -> io::Error {
    io::Error::other(format!("cannot read {}: {cause}", path.display()))
}
