//! Tests of the public API and of the real program.
