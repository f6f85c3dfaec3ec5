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

/// Windows has `py` or `python`, and a `python3` that only opens the Store. Many other systems have only `python3`.
const ANY_PYTHON: &str = r#"py=python3; $py -V >/dev/null 2>&1 || py=$(command -v py || echo python); "$py""#;

pub enum Launcher {
    /// By its `#!` line, or as a compiled program.
    Direct,
    /// By these words of sh.
    Interpreter(String),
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
            Some(Language::Python) if is_plain_shebang => python(setting).to_owned(),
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
        let mut line = match self {
            Self::Direct => paths::shell_word(scope, environment, path),
            Self::Interpreter(words) => format!("{words} {}", paths::shell_word(scope, environment, path)),
            Self::PowerShell => format!("& {}", WrittenPath::to(path, scope, environment).for_powershell()),
        };
        for argument in arguments {
            line += &match self {
                Self::PowerShell
                    if argument.chars().all(|it| it.is_alphanumeric() || it == '-') && !argument.is_empty() =>
                {
                    format!(" {argument}")
                }
                Self::PowerShell => format!(" '{}'", argument.replace('\'', "''")),
                _ => format!(" {}", shell::quote(argument)),
            };
        }
        match self {
            Self::PowerShell => json!({"type": "command", "command": line, "shell": "powershell"}),
            _ => json!({"type": "command", "command": line}),
        }
    }
}

fn python(setting: &Setting) -> &'static str {
    let may_be_windows = match setting.scope.source().is_shared() {
        true => setting.platforms.is_empty() || setting.platforms.contains(&Platform::Windows),
        false => setting.environment.platform == Platform::Windows,
    };
    if may_be_windows { ANY_PYTHON } else { "python3" }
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
