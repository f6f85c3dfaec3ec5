//! A scratch machine for running the real binary: a home, a project and a managed folder of its own.

// Each test binary uses its own part of this.
#![allow(dead_code)]

mod case;

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

#[allow(unused_imports)]
pub use case::{Case, in_parallel};
use hookctl::platform::Platform;
use hookctl::settings::{Config, Environment, Request, Source};
use serde_json::{Value, json};

pub const SETTINGS: &str = ".claude/settings.json";
pub const LOCAL: &str = ".claude/settings.local.json";
pub const USER: &str = "../home/.claude/settings.json";

pub struct Sandbox {
    _folder: tempfile::TempDir,
    pub root: PathBuf,
    /// Where commands run, and what relative paths start from.
    pub project: PathBuf,
    pub env: BTreeMap<String, String>,
}

pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON:\n{}{}", self.stdout, self.stderr))
    }

    /// Checks the exit status, and that the output has each text, however it is wrapped.
    #[track_caller]
    pub fn expect(self, status: i32, texts: &[&str]) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.status, status, "{all}");
        let flat = all.split_whitespace().collect::<Vec<_>>().join(" ");
        texts.iter().for_each(|text| assert!(flat.contains(text), "`{text}` is not in:\n{all}"));
        self
    }
}

impl Sandbox {
    /// The project's name has a space and a letter outside ASCII, so that every test covers both.
    pub fn new() -> Self {
        Self::in_folder("my projé")
    }

    pub fn in_folder(project: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = hookctl::platform::real_path(folder.path()).unwrap();
        for name in ["home", "managed", "bin", project] {
            fs::create_dir_all(root.join(name)).unwrap();
        }
        let text = |name: &str| root.join(name).to_str().unwrap().to_owned();
        let system_folders: Vec<PathBuf> = match cfg!(windows) {
            true => std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect(),
            false => ["/usr/bin", "/bin", "/usr/local/bin", "/opt/homebrew/bin"].map(PathBuf::from).into(),
        };
        let path = std::env::join_paths([root.join("bin")].into_iter().chain(system_folders)).unwrap();
        let mut env = BTreeMap::from([
            ("HOME".to_owned(), text("home")),
            ("HOOKCTL_MANAGED_DIR".to_owned(), text("managed")),
            ("PATH".to_owned(), path.into_string().unwrap()),
        ]);
        if cfg!(windows) {
            env.insert("USERPROFILE".into(), text("home"));
            env.insert("SystemRoot".into(), std::env::var("SystemRoot").unwrap());
        }
        Self { _folder: folder, project: root.join(project), env, root }
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::new();
        files.iter().for_each(|(path, text)| sandbox.write(path, text));
        sandbox
    }

    pub fn path(&self, path: &str) -> PathBuf {
        hookctl::text::absolute(&self.project, path)
    }

    /// Content that starts with `#!` is made executable.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), &content).unwrap();
        if content.as_ref().starts_with(b"#!") {
            self.chmod(path, 0o755);
        }
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn read_json(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    pub fn chmod(&self, path: &str, mode: u32) {
        hookctl::platform::set_mode(&fs::File::open(self.path(path)).unwrap(), mode).unwrap();
    }

    pub fn mode(&self, path: &str) -> u32 {
        hookctl::platform::mode(&fs::metadata(self.path(path)).unwrap())
    }

    pub fn symlink(&self, path: &str, target: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        assert!(self.command("ln").args(["-s", target]).arg(self.path(path)).status().unwrap().success());
    }

    /// Every file and folder with its bytes and mode, but for git's objects and hookctl's own state.
    pub fn snapshot(&self) -> BTreeMap<PathBuf, (Vec<u8>, u32)> {
        fn visit(folder: &Path, found: &mut BTreeMap<PathBuf, (Vec<u8>, u32)>) {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                let metadata = path.symlink_metadata().unwrap();
                if ![".local", "Library", "AppData", "objects"].iter().any(|name| path.ends_with(name)) {
                    found.insert(
                        path.clone(),
                        (fs::read(&path).unwrap_or_default(), hookctl::platform::mode(&metadata)),
                    );
                    if metadata.is_dir() {
                        visit(&path, found);
                    }
                }
            }
        }
        let mut found = BTreeMap::new();
        visit(&self.root, &mut found);
        found
    }

    /// The hooks as the library loads them, for tests that call it directly.
    pub fn config(&self) -> Config {
        let home = self.root.join("home");
        let state = match Platform::CURRENT {
            Platform::Linux => ".local/state/hookctl",
            Platform::Macos => "Library/Application Support/hookctl",
            Platform::Windows => r"AppData\Local\hookctl",
        };
        let environment = Environment {
            cwd: self.project.clone(),
            project: self.project.clone(),
            config_dir: home.join(".claude"),
            plugins_dir: home.join(".claude/plugins"),
            managed_dir: self.root.join("managed"),
            state_dir: home.join(state),
            platform: Platform::CURRENT,
            home,
        };
        Config::load(&hookctl::text::Disk, &environment, &Request::of(&Source::ALL)).unwrap()
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.env).current_dir(&self.project);
        command
    }

    pub fn git(&self, arguments: &[&str]) {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
        let output = self.command("git").args(identity).args(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }

    pub fn commit(&self) {
        self.git(&["init", "-q", "-b", "main"]);
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", "test"]);
    }

    pub fn hookctl(&self, arguments: &[&str]) -> Output {
        self.hookctl_with_input(arguments, "")
    }

    pub fn hookctl_with_input(&self, arguments: &[&str], input: &str) -> Output {
        let mut command = self.command(env!("CARGO_BIN_EXE_hookctl"));
        let mut child = command
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // hookctl may exit without reading.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output { status: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// The list under `key` in the JSON of a command.
    pub fn list(&self, arguments: &[&str], key: &str) -> Vec<Value> {
        self.hookctl(&[arguments, &["--format", "json"]].concat()).json()[key].as_array().unwrap().clone()
    }

    pub fn findings(&self) -> Vec<Value> {
        self.list(&["lint"], "findings")
    }

    /// The rules of the warnings and errors.
    pub fn alarms(&self) -> Vec<String> {
        let findings = self.findings().into_iter().filter(|finding| finding["severity"] != "info");
        findings.map(|finding| finding["rule"].as_str().unwrap().to_owned()).collect()
    }

    pub fn hooks(&self) -> Vec<Value> {
        self.list(&["show"], "hooks")
    }

    /// The ID of the first hook with this command.
    pub fn id_of(&self, command: &str) -> String {
        self.hooks().iter().find(|hook| hook["handler"]["command"] == command).unwrap()["id"]
            .as_str()
            .unwrap()
            .to_owned()
    }

    pub fn ids(&self) -> Vec<String> {
        self.hooks().iter().map(|hook| hook["id"].as_str().unwrap().to_owned()).collect()
    }
}

/// Settings with one group.
pub fn settings(event: &str, matcher: &str, handlers: &[Value]) -> String {
    format!("{:#}\n", json!({"hooks": {event: [{"matcher": matcher, "hooks": handlers}]}}))
}

pub fn command(line: &str) -> Value {
    json!({"type": "command", "command": line})
}
