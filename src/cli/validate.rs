//! `isomer opt --validate`

use std::io::{Write, stderr};

use crate::Library;
use crate::ir::{Error, Location, Module};
use crate::verify::{self, Agreement};

/// Reports on each function, and fails if one has changed.
pub fn validate(library: &Library, before: &Module, after: &Module) -> Result<(), Error> {
    for validation in verify::validate(library, before, after) {
        if matches!(validation.agreement, Agreement::Different(_)) {
            return Err(Error::new(&Location::Unknown, validation.to_string()));
        }
        let _ = writeln!(stderr(), "{validation}");
    }
    Ok(())
}
