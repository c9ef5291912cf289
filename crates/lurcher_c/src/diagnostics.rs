//! The faults, notes and printed lines of scripts.

use std::mem::MaybeUninit;

use lurcher::{Diagnostic, Severity};

use crate::{
    instance::{LurcherRuntime, with_instance},
    pointers::{Arena, LurcherBool, Text, required},
    status::LurcherStatus,
};

/// One of the `LURCHER_SEVERITY_` constants.
pub type LurcherSeverity = u32;

/// A file did not load, or a script failed and its enemy is parked.
pub const LURCHER_SEVERITY_ERROR: LurcherSeverity = 0;
/// Something has happened that the designer should know about.
pub const LURCHER_SEVERITY_NOTE: LurcherSeverity = 1;
/// A script has called `print`.
pub const LURCHER_SEVERITY_PRINT: LurcherSeverity = 2;

/// A message for the designer about a script or a data file.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherDiagnostic {
    severity: LurcherSeverity,
    /// The line, counted from 1, or 0 if there is none.
    line: u32,
    /// The column, in the same way.
    column: u32,
    has_enemy: LurcherBool,
    /// The enemy whose script was running, if `has_enemy`.
    enemy: u64,
    file: Text,
    message: Text,
    /// What to do about it, or NULL.
    help: Text,
    /// All of the above as a compiler would print it, with the line of source.
    text: Text,
}

impl LurcherDiagnostic {
    fn new(diagnostic: &Diagnostic, arena: &Arena) -> Self {
        Self {
            severity: match diagnostic.severity {
                Severity::Error => LURCHER_SEVERITY_ERROR,
                Severity::Print => LURCHER_SEVERITY_PRINT,
                _ => LURCHER_SEVERITY_NOTE,
            },
            line: diagnostic.line.unwrap_or(0),
            column: diagnostic.column.unwrap_or(0),
            has_enemy: diagnostic.enemy.is_some().into(),
            enemy: diagnostic.enemy.map_or(0, |id| id.0),
            file: arena.text(&diagnostic.file),
            message: arena.text(&diagnostic.message),
            help: arena.optional_text(diagnostic.help.as_deref()),
            text: arena.text(&diagnostic.to_string()),
        }
    }
}

/// Gives the diagnostics since the last call. Call it in each frame and show them, or a broken enemy only stands still.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_take_diagnostics(
    runtime: LurcherRuntime,
    diagnostics: Option<&mut MaybeUninit<*const LurcherDiagnostic>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> LurcherStatus {
    with_instance(runtime, |instance| {
        let (first, count) = (required(diagnostics, "diagnostics")?, required(count, "count")?);
        let mut taken = std::mem::take(&mut instance.reload_errors);
        taken.extend(instance.runtime.take_diagnostics());

        let arena = instance.lent.diagnostics.renewed();
        first.write(
            arena.list(taken.iter().map(|diagnostic| LurcherDiagnostic::new(diagnostic, arena))),
        );
        count.write(taken.len());
        Ok(())
    })
}
