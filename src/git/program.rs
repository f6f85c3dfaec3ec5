//! Starts git itself, with everything switched off through which a repository could make it run a program.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use super::Repository;

/// Each of these names a program, or lets git start one.
const OVERRIDES: [(&str, &str); 3] =
    [("core.fsmonitor", "false"), ("core.hooksPath", "/dev/null"), ("submodule.recurse", "false")];

/// Inside a git hook these are set for the repository that runs the hook, which need not be ours.
const FOREIGN_VARIABLES: [&str; 6] = [
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_NAMESPACE",
    "GIT_CONFIG_PARAMETERS",
];

impl Repository {
    /// Runs a git command that reads neither the work tree nor the network, and gives what it prints.
    /// `None` is exit status 1, git's way to say that it has found nothing.
    pub(super) fn run_git(&self, arguments: &[&str]) -> Result<Option<String>> {
        output(self.command(self.program()?, &[]).args(arguments))
    }

    /// Runs a git command that writes the index. Doing so can start filters and hooks, so all of them are emptied.
    pub(super) fn run_git_on_index(&self, arguments: &[&str]) -> Result<()> {
        let keys = self.run_git(&["config", "--name-only", "--get-regexp", r"^(filter|hook)\."])?.unwrap_or_default();
        let emptied: Vec<(&str, &str)> = keys.lines().map(|key| (key, "")).collect();
        output(self.command(self.program()?, &emptied).args(arguments))?.context("git failed").map(drop)
    }

    fn program(&self) -> Result<&Path> {
        self.program.get_or_init(|| self.find_program()).as_deref().context("this needs git, which is not on the PATH")
    }

    fn find_program(&self) -> Option<PathBuf> {
        // A relative entry of PATH could lead to a `git` that the repository brings along.
        let is_installed = |path: &PathBuf| path.is_absolute() && path.parent() != Some(&self.root);
        let installed: Vec<PathBuf> = which::which_all_global("git").ok()?.filter(is_installed).collect();
        // The first may be the system's, and too old for a reftable that a later one has made.
        let can_read = |program: &&PathBuf| {
            !self.has_reftable() || output(self.command(program, &[]).args(["rev-parse", "--git-dir"])).is_ok()
        };
        installed.iter().find(can_read).or(installed.first()).cloned()
    }

    fn command(&self, program: &Path, more_overrides: &[(&str, &str)]) -> Command {
        let mut command = Command::new(program);
        command.arg("--no-pager").current_dir(&self.root).stdin(Stdio::null());
        command.env("GIT_DIR", self.root.join(".git")).env("GIT_WORK_TREE", &self.root);
        for name in FOREIGN_VARIABLES {
            command.env_remove(name);
        }
        // A partial clone fetches what it lacks, through programs that it names. Allowing no protocol stops a git
        // from before GIT_NO_LAZY_FETCH too.
        command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "").env("GIT_NO_REPLACE_OBJECTS", "1");
        // Not `-c`, which cuts a key at its first `=`.
        command.env("GIT_CONFIG_COUNT", (OVERRIDES.len() + more_overrides.len()).to_string());
        for (number, (key, value)) in OVERRIDES.iter().chain(more_overrides).enumerate() {
            command.env(format!("GIT_CONFIG_KEY_{number}"), key).env(format!("GIT_CONFIG_VALUE_{number}"), value);
        }
        command
    }
}

fn output(command: &mut Command) -> Result<Option<String>> {
    let output = command.output().context("cannot start git")?;
    match output.status.code() {
        Some(0) => Ok(Some(String::from_utf8_lossy(&output.stdout).trim_end().to_owned())),
        Some(1) => Ok(None),
        _ => bail!("git failed: {}", String::from_utf8_lossy(&output.stderr).trim_end()),
    }
}
