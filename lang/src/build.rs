//! Compiling rule files from a build script.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use crate::{Program, codegen, compile, read_files};

/// Compiles the rule files under `folder` into `OUT_DIR`, or prints their errors and fails.
///
/// It writes `rules.rs` (the matchers), `catalog.bin` and `sources.rs` (the files' text, for loaded rules to import).
pub fn compile_rules(folder: impl AsRef<Path>) -> ExitCode {
    match try_compile(folder.as_ref()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn try_compile(folder: &Path) -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={}", folder.display());
    let program = compile(vec![read_files(&[folder])?])?;
    let out =
        PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set; call this from a build script")?);
    fs::write(out.join("rules.rs"), codegen::generate(&program)?)?;
    fs::write(
        out.join("catalog.bin"),
        postcard::to_allocvec(&program.catalog).map_err(|error| error.to_string())?,
    )?;
    fs::write(out.join("sources.rs"), sources(&program)?)?;
    Ok(())
}

fn sources(program: &Program) -> Result<String, std::fmt::Error> {
    let mut list = String::from("&[\n");
    for file in &program.files[1..] {
        writeln!(list, "    ({:?}, {:?}),", file.path.to_string_lossy(), file.text)?;
    }
    Ok(list + "]\n")
}
