//! The tests of `bindings/csharp`.
