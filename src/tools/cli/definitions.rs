//! `lurcher definitions`: prints the types of the Lua API, for completion and type checks in a code editor.

use std::path::PathBuf;

use clap::Args;

use super::{
    output::{CommandError, Verdict, print_stdout},
    parsers,
};
use lurcher::{
    Diagnostic, Limits, lua_definitions,
    project::{Document, Location},
};

#[derive(Args)]
#[command(after_help = "Example:\n  lurcher definitions > lurcher.d.luau")]
pub(super) struct DefinitionsArgs {
    /// The project's folder
    #[arg(value_name = "DIR", default_value = ".", value_parser = parsers::input_path())]
    folder: PathBuf,
}

impl DefinitionsArgs {
    pub fn execute(&self) -> Result<Verdict, CommandError> {
        if !self.folder.is_dir() {
            let label = self.folder.to_string_lossy();
            return Err(Diagnostic::error(&label, "there is no such folder").into());
        }

        let file = Location::disk(&self.folder).join("scripts").vocabulary();
        let vocabulary = Document::read(file, &Limits::default(), None).parsed?;
        print_stdout(lua_definitions(&vocabulary).trim_end());
        Ok(Verdict::Passed)
    }
}
