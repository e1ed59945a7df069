//! Compiling rule files from a build script.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use crate::{SourceFile, codegen, compile, read_files};

/// Where the build of `isomer-opt` has put the built-in rule files. Cargo sets it for the crates that depend on that.
const BUILTIN_SOURCES: &str = "DEP_ISOMER_SOURCES";

/// Compiles the rule files under `folder` into `OUT_DIR`, or prints their errors and fails.
///
/// In a crate that depends on `isomer-opt` they may import the built-in folders, and `isomer::include_rules!()`
/// gives the library with them.
pub fn compile_rules(folder: impl AsRef<Path>) -> ExitCode {
    match try_compile(folder.as_ref()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

/// Writes `rules.rs` (the matchers), `catalog.bin` and `sources.rs` (the files' text, for loaded rules to import).
fn try_compile(folder: &Path) -> Result<(), Box<dyn Error>> {
    let out =
        PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set; call this from a build script")?);
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut own = Vec::new();
    for file in read_files(&[folder])? {
        println!("cargo::rerun-if-changed={}", file.path.display());
        own.push((file.portable_path(), file.text));
    }

    let mut layers: Vec<Vec<(String, String)>> = Vec::new();
    if let Some(builtin) = env::var_os(BUILTIN_SOURCES) {
        layers.push(postcard::from_bytes(&fs::read(builtin)?).map_err(|error| error.to_string())?);
    } else {
        let path = out.join("sources.bin");
        fs::write(&path, postcard::to_allocvec(&own).map_err(|error| error.to_string())?)?;
        println!("cargo::metadata=sources={}", path.display());
    }
    fs::write(out.join("sources.rs"), format!("&{own:#?}\n"))?;
    layers.push(own);

    // These are the very files that are compiled again at run time, when more are loaded.
    let files = |layer: &Vec<(String, String)>| {
        layer.iter().map(|(path, text)| SourceFile::new(path, text)).collect()
    };
    let program = compile(layers.iter().map(files).collect())?;
    fs::write(out.join("rules.rs"), codegen::generate(&program)?)?;
    let catalog = postcard::to_allocvec(&program.catalog).map_err(|error| error.to_string())?;
    Ok(fs::write(out.join("catalog.bin"), catalog)?)
}
