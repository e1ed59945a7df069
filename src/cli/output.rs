//! Writing results, so that a failure leaves an existing file as it was.

use std::fs::{self, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use super::Failure;

/// Writes to `path`, or to standard output for `-`.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    stream(path, None, |output| output.write_all(bytes))
}

/// Like [`write`], for contents that come in pieces and were made from the file `source`.
pub fn stream(
    path: &Path,
    source: Option<&Path>,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    let fill = |output: &mut dyn Write| {
        let mut output = BufWriter::new(output);
        contents(&mut output).and_then(|()| output.flush())
    };
    if is_stdout(path) {
        return finish(fill(&mut io::stdout().lock()), "to standard output");
    }
    let written = replaceable_file(path).and_then(|file| match file {
        Some(file) => {
            let mut draft = draft_of(&file)?;
            fill(&mut draft)?;
            // Any other file can be made again after a power cut, and waiting for the disk can double a run.
            if source.is_some_and(|source| same_file::is_same_file(source, &file).unwrap_or(false)) {
                draft.as_file().sync_all()?;
            }
            put_in_place(draft.into_temp_path(), &file)
        }
        None => fill(&mut OpenOptions::new().append(true).open(path)?),
    });
    finish(written, &path.to_string_lossy())
}

/// A new file beside `file`, with the permissions that it has or would get.
fn draft_of(file: &Path) -> io::Result<NamedTempFile> {
    let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
    let draft = tempfile::Builder::new().make_in(file.parent().unwrap_or(file), create)?;
    if let Ok(existing) = fs::metadata(file) {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    Ok(draft)
}

fn put_in_place(draft: TempPath, file: &Path) -> io::Result<()> {
    // A rename over a file makes ext4 write it out at once, and an exchange does not. The draft's name is then deleted.
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, &*draft, CWD, file, RenameFlags::EXCHANGE).is_ok() {
            return Ok(());
        }
    }
    Ok(draft.persist(file)?)
}

pub fn write_stdout(bytes: &[u8]) -> Result<(), Failure> {
    write(Path::new("-"), bytes)
}

pub fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

/// The regular file, existing or not, that `path` leads to. `None` for a device, a pipe or an open descriptor.
pub fn replaceable_file(path: &Path) -> io::Result<Option<PathBuf>> {
    match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => return Ok(None),
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
        _ => {}
    }
    // The system has just followed these links, so they have an end.
    let mut path = path.to_owned();
    while let Ok(target) = fs::read_link(&path) {
        if path.starts_with("/dev/fd") || path.starts_with("/proc") {
            return Ok(None);
        }
        path.pop();
        path.push(target);
    }
    Ok(Some(path))
}

/// A reader that has seen enough, as `head` does, is no failure.
fn finish(written: io::Result<()>, target: &str) -> Result<(), Failure> {
    match written {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::new(format!("cannot write {target}: {error}")))
        }
        _ => Ok(()),
    }
}
