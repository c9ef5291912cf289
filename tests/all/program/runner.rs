//! Runs the real program in a [`TempFolder`], and finds the outside data that some tests give it.

use std::{
    env,
    ffi::OsStr,
    fs,
    process::{Command, Output},
};

use serde_json::Value;

use crate::support::TempFolder;

/// Tests that run under an emulator must start the program under it too. `LURCHER_TEST_EMULATOR` then names it.
fn program() -> Command {
    let path = env!("CARGO_BIN_EXE_lurcher");
    let Some(emulator) = env::var_os("LURCHER_TEST_EMULATOR") else { return Command::new(path) };
    let mut command = Command::new(emulator);
    command.arg(path);
    command
}

/// Whether a test can keep the program from opening its window. Windows and macOS always have a display.
pub const CAN_HIDE_DISPLAY: bool = cfg!(any(target_os = "linux", not(feature = "workbench")));

impl TempFolder {
    /// Returns a command that runs the program in this folder, with no display. It lists games in
    /// the folder `games`. `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = program();
        command.args(arguments.split_whitespace()).current_dir(self.root());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command.env("LURCHER_RUNTIME_DIR", self.path("games"));
        command
    }

    /// Runs the program until it exits. `arguments` are split at spaces.
    pub fn run(&self, arguments: &str) -> RunOutput {
        self.command(arguments).output().unwrap().into()
    }

    /// Does the same as [`run`](Self::run), with a last argument that may contain spaces.
    pub fn run_with_path(&self, arguments: &str, path: impl AsRef<OsStr>) -> RunOutput {
        self.command(arguments).arg(path).output().unwrap().into()
    }

    /// Returns each line of `trace.jsonl`, but for a last line that the program is still writing.
    pub fn trace(&self) -> Vec<Value> {
        let text = fs::read_to_string(self.path("trace.jsonl")).unwrap_or_default();
        text.split_inclusive('\n')
            .filter_map(|line| serde_json::from_str(line.strip_suffix('\n')?).ok())
            .collect()
    }
}

/// What one run of the program printed, and how it exited.
pub struct RunOutput {
    pub exit_code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for RunOutput {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            exit_code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl RunOutput {
    /// Parses the standard output as JSON.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("{}{}", self.stdout, self.stderr))
    }

    /// Asserts that the program exited with `exit_code`, and printed each of `expected` on either
    /// stream.
    #[track_caller]
    pub fn assert_exit(&self, exit_code: i32, expected: &[&str]) {
        let printed = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.exit_code, exit_code, "{printed}");
        for text in expected {
            assert!(printed.contains(text), "no {text:?} in {printed}");
        }
    }
}
