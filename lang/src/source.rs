//! Rule files and places in them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use path_clean::PathClean;
use walkdir::WalkDir;

/// A rule file.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// Its name in messages. Files in one folder share their names, and imports are relative to it.
    pub path: PathBuf,
    /// Its contents.
    pub text: String,
}

/// A range of bytes in one of a program's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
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
        Self { path: path.as_ref().clean(), text: text.trim_start_matches('\u{feff}').to_owned() }
    }

    /// The line that `span` starts on, from 1.
    pub fn line(&self, span: Span) -> usize {
        1 + self.text.as_bytes()[..span.start].iter().filter(|&&byte| byte == b'\n').count()
    }

    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    pub(crate) fn resolve(&self, import: &str) -> PathBuf {
        self.folder().join(import).clean()
    }
}

/// Reads these files, the `.rules` files under these folders, and all that they import by path.
pub fn read_files(paths: &[impl AsRef<Path>]) -> io::Result<Vec<SourceFile>> {
    let mut pending: Vec<PathBuf> = paths.iter().rev().map(|path| path.as_ref().to_owned()).collect();
    let mut seen = HashSet::new();
    let mut files = Vec::new();
    while let Some(root) = pending.pop() {
        for entry in WalkDir::new(&root).follow_links(true).sort_by_file_name() {
            let entry = entry?;
            let path = entry.path();
            let hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            let wanted = entry.depth() == 0 || (!hidden && path.extension() == Some("rules".as_ref()));
            if entry.file_type().is_dir() || !wanted || !seen.insert(path.canonicalize()?) {
                continue;
            }
            let named =
                |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", path.display()));
            let file = SourceFile::new(shortest_name(path)?, &fs::read_to_string(path).map_err(named)?);
            // The checker reports a missing import, with its place.
            let imports = crate::syntax::imported_paths(&file.text).map(|import| file.resolve(&import));
            pending.extend(imports.filter(|import| import.exists()));
            files.push(file);
        }
    }
    Ok(files)
}

/// One name for a file however it was reached, so that its folder and its importers agree.
fn shortest_name(path: &Path) -> io::Result<PathBuf> {
    let absolute = std::path::absolute(path)?.clean();
    Ok(absolute.strip_prefix(std::env::current_dir()?).unwrap_or(path).to_owned())
}
