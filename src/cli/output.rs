//! Writing results, so that a failure leaves an existing file as it was.

use std::fs::{self, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::Failure;

/// Writes to `path`, or to standard output for `-`.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    if path == Path::new("-") || path == Path::new("/dev/stdout") {
        return write_stdout(bytes);
    }
    let written = replaceable_file(path).and_then(|file| match file {
        Some(file) => {
            let mut file = AtomicWriteFile::open(file)?;
            file.write_all(bytes)?;
            file.commit()
        }
        None => OpenOptions::new().append(true).open(path)?.write_all(bytes),
    });
    finish(written, &path.to_string_lossy())
}

pub fn write_stdout(bytes: &[u8]) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    finish(stdout.write_all(bytes).and_then(|()| stdout.flush()), "to standard output")
}

/// The regular file, existing or not, that `path` leads to. `None` for a device, a pipe or an open descriptor.
fn replaceable_file(path: &Path) -> io::Result<Option<PathBuf>> {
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
