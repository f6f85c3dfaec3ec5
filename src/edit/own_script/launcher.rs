//! The handler that starts a script. It is in shell form, which Git Bash runs on Windows.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, bail};
use serde_json::{Value, json};

use crate::edit::paths::{self, WrittenPath};
use crate::platform::Platform;
use crate::script::Language;
use crate::settings::{Environment, Scope};
use crate::shell;

pub enum Launcher {
    /// By its `#!` line, or as a compiled program.
    Direct,
    /// By these words of sh.
    Interpreter(String),
    /// By the first of `python3`, `py` and `python` that works. On Windows `python3` often only opens the Store.
    AnyPython,
    /// By the PowerShell that Claude Code finds, which passes on an exit 2.
    PowerShell,
}

/// Where a hook will run.
pub struct Setting<'a> {
    pub scope: Scope,
    pub environment: &'a Environment,
    /// The team's systems. Empty if they are not known.
    pub platforms: &'a [Platform],
}

impl Setting<'_> {
    fn has_windows(&self) -> bool {
        self.environment.platform == Platform::Windows
            || self.scope.source().is_shared() && self.platforms.contains(&Platform::Windows)
    }
}

impl Launcher {
    pub fn choose(path: &Path, text: &str, setting: &Setting) -> Result<Self> {
        let shebang = text.lines().next().and_then(|line| line.strip_prefix("#!"));
        // One that names uv, a virtual environment or options knows better than we do.
        let is_plain_shebang = shebang.is_none_or(|line| {
            let program = line.trim().trim_start_matches("/usr/bin/").trim_start_matches("env").trim();
            matches!(program, "python" | "python3" | "node")
        });
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let words = match Language::of_extension(&path.to_string_lossy()) {
            Some(Language::PowerShell) => return Ok(Self::PowerShell),
            Some(Language::Python) if is_plain_shebang && setting.has_windows() => return Ok(Self::AnyPython),
            Some(Language::Python) if is_plain_shebang => "python3".into(),
            Some(Language::JavaScript) if is_plain_shebang => "node".into(),
            _ if shebang.is_some() || text.contains('\0') => return Ok(Self::Direct),
            Some(Language::TypeScript) => typescript(setting),
            Some(Language::Sh | Language::Bash) => "bash".into(),
            Some(Language::Zsh) => "zsh".into(),
            _ if extension == "rb" => "ruby".into(),
            _ if extension == "pl" => "perl".into(),
            _ if extension == "php" => "php".into(),
            _ => bail!(
                "cannot tell how to run {}; give it a `#!` line, or use --command",
                setting.environment.display(path)
            ),
        };
        Ok(Self::Interpreter(words))
    }

    pub fn handler(&self, path: &Path, arguments: &[String], setting: &Setting) -> Value {
        let Setting { scope, environment, .. } = *setting;
        let mut words = vec![paths::shell_word(scope, environment, path)];
        words.extend(arguments.iter().map(|argument| shell::quote(argument).into_owned()));
        let script = words.join(" ");
        let line = match self {
            Self::Direct => script,
            Self::Interpreter(interpreter) => format!("{interpreter} {script}"),
            // Each branch names the script, so that `lint` and `audit` follow it.
            Self::AnyPython => format!(
                "if python3 -V >/dev/null 2>&1; then python3 {script}; \
                 elif py -V >/dev/null 2>&1; then py {script}; else python {script}; fi"
            ),
            Self::PowerShell => {
                let mut words = vec!["&".to_owned(), WrittenPath::to(path, scope, environment).for_powershell()];
                words.extend(arguments.iter().map(|argument| powershell_argument(argument)));
                return json!({"type": "command", "command": words.join(" "), "shell": "powershell"});
            }
        };
        json!({"type": "command", "command": line})
    }
}

/// A parameter's name counts as one only without quotes.
fn powershell_argument(text: &str) -> String {
    let is_plain = !text.is_empty() && text.chars().all(|character| character.is_alphanumeric() || character == '-');
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', "''")) }
}

/// What the project uses, else what this machine has.
fn typescript(setting: &Setting) -> String {
    let Setting { scope, environment, .. } = *setting;
    let in_project =
        |name: &str| matches!(scope, Scope::Project | Scope::Local) && environment.project.join(name).exists();
    if in_project("node_modules/.bin/tsx") {
        return paths::shell_word(scope, environment, &environment.project.join("node_modules/.bin/tsx"));
    }
    let words = if in_project("bun.lock") || in_project("bun.lockb") {
        "bun"
    } else if in_project("deno.json") || in_project("deno.jsonc") {
        "deno run --allow-all"
    } else if node_runs_typescript() {
        "node"
    } else {
        ["bun", "tsx"].into_iter().find(|program| which::which(program).is_ok()).unwrap_or("npx --yes tsx")
    };
    words.into()
}

/// Node.js strips types without a flag or a warning from 22.18 and 24.3 on.
fn node_runs_typescript() -> bool {
    let version = || {
        let node = which::which_global("node").ok().filter(|path| path.is_absolute())?;
        let output = Command::new(node).arg("--version").stdin(Stdio::null()).output().ok()?;
        semver::Version::parse(String::from_utf8_lossy(&output.stdout).trim().strip_prefix('v')?).ok()
    };
    version().is_some_and(|version| matches!((version.major, version.minor), (22, 18..) | (24, 3..) | (25.., _)))
}
