//! Runs the real program in a folder of its own.

use std::{
    fs,
    path::PathBuf,
    process::{Command, Output},
};

use serde_json::Value;

/// Where the outside test data is. If it is not there it says so, and under `.ci/run` fails.
pub fn data() -> Option<PathBuf> {
    let found = PathBuf::from("../shared/data").canonicalize().ok();
    if found.is_none() {
        assert!(std::env::var_os("LURCHER_NEEDS_DATA").is_none(), "../shared/data is absent");
        // Past the capture of output, so that it shows when the test passes.
        _ = std::io::Write::write_all(
            &mut std::io::stderr(),
            b"skipped a test: ../shared/data is absent\n",
        );
    }
    found
}

pub struct Folder(tempfile::TempDir);

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::Builder::new().prefix("my gäme ").tempdir().unwrap());
        files.iter().for_each(|(path, text)| folder.write(path, text));
        folder
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    /// `arguments` are parted by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lurcher"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    /// With one more argument, which may have spaces.
    pub fn run_on(&self, arguments: &str, last: impl AsRef<std::ffi::OsStr>) -> Ran {
        self.command(arguments).arg(last).output().unwrap().into()
    }

    /// The whole lines of `trace.jsonl`.
    pub fn trace(&self) -> Vec<Value> {
        let text = fs::read_to_string(self.path("trace.jsonl")).unwrap_or_default();
        text.split_inclusive('\n')
            .filter_map(|line| serde_json::from_str(line.strip_suffix('\n')?).ok())
            .collect()
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }
}

impl Ran {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{}{}", self.out, self.err))
    }

    #[track_caller]
    pub fn expect(&self, code: i32, words: &[&str]) {
        let all = format!("{}{}", self.out, self.err);
        assert_eq!(self.code, code, "{all}");
        words.iter().for_each(|word| assert!(all.contains(word), "no {word:?} in {all}"));
    }
}
