//! Snapshot files in insta's format: a YAML header between `---` lines, then the text.

use std::io::ErrorKind;
use std::path::Path;

use itertools::Itertools;
use similar::TextDiff;

use crate::cli::{Failure, output};

/// Fails with a diff unless the snapshot at `path` holds `results`.
pub fn compare(path: &Path, results: &str) -> Result<(), Failure> {
    let (stored, complaint) = match std::fs::read_to_string(path) {
        Ok(stored) => (stored, "differs from the results"),
        Err(error) if error.kind() == ErrorKind::NotFound => (String::new(), "does not exist yet"),
        Err(error) => return Err(Failure::new(format!("cannot read {}: {error}", path.display()))),
    };
    let stored = stored.lines().skip(1).skip_while(|line| *line != "---").skip(1).join("\n");
    let [old, new] =
        [&stored, results].map(|text| text.trim_end().lines().map(|line| format!("{line}\n")).join(""));
    if old == new {
        return Ok(());
    }
    let diff = TextDiff::from_lines(&old, &new).unified_diff().header("snapshot", "results").to_string();
    let failure = Failure::with_help(
        format!("{} {complaint}", path.display()),
        "if the results are right, --accept keeps them",
    );
    Err(failure.and(Failure::verbatim(diff)))
}

pub fn write(path: &Path, cases: &Path, results: &str) -> Result<(), Failure> {
    // JSON's strings are YAML's too.
    let name = serde_json::Value::from(cases.file_name().unwrap_or_default().to_string_lossy());
    output::write(path, format!("---\ninput_file: {name}\n---\n{results}").as_bytes())
}
