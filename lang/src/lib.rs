//! The compiler for isomer's rule language.
