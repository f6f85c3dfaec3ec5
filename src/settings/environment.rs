//! The folders of this user and machine.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::platform::{self, Platform};
use crate::text::{Disk, absolute, printable, with_slashes};

#[derive(Clone, Debug)]
pub struct Environment {
    /// Where hookctl was started, or the folder given by `-C`.
    pub cwd: PathBuf,
    /// The folder that Claude Code would start in.
    pub project: PathBuf,
    pub home: PathBuf,
    /// `~/.claude`, or `CLAUDE_CONFIG_DIR`.
    pub config_dir: PathBuf,
    /// `plugins` in there, or `CLAUDE_CODE_PLUGIN_CACHE_DIR`.
    pub plugins_dir: PathBuf,
    pub managed_dir: PathBuf,
    /// Where the undo history is kept.
    pub state_dir: PathBuf,
    pub platform: Platform,
}

impl Environment {
    /// `directory` is the value of `-C`.
    pub fn from_process(directory: Option<&Path>) -> Result<Self> {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let folders = directories::BaseDirs::new().context("cannot find the home folder; set HOME")?;
        // On Windows Claude Code follows USERPROFILE, which the system's known folders do not.
        let home = env::home_dir().unwrap_or_else(|| folders.home_dir().into());
        let home = platform::real_path(&home).unwrap_or(home);
        let state = folders.state_dir().unwrap_or(folders.data_local_dir());
        let state = state.strip_prefix(folders.home_dir()).map_or(state.into(), |below| home.join(below));
        let cwd = match directory {
            // On Windows the current folder can be spelt through a junction, which `-C` resolves too.
            None => {
                let cwd = env::current_dir().context("cannot read the current folder")?;
                platform::real_path(&cwd).unwrap_or(cwd)
            }
            Some(directory) => platform::real_path(&directory.join("."))
                .with_context(|| format!("cannot use the folder {}", directory.display()))?,
        };
        let project = if directory.is_some() { cwd.clone() } else { super::project::find(&Disk, &cwd, &home) };
        let folder = |name, usual: PathBuf| variable(name).map_or(usual, |dir| absolute(&project, dir));
        let config_dir = folder("CLAUDE_CONFIG_DIR", home.join(".claude"));
        Ok(Self {
            plugins_dir: folder("CLAUDE_CODE_PLUGIN_CACHE_DIR", config_dir.join("plugins")),
            config_dir,
            managed_dir: absolute(
                &cwd,
                variable("HOOKCTL_MANAGED_DIR").unwrap_or(Platform::CURRENT.managed_dir().into()),
            ),
            state_dir: state.join("hookctl"),
            platform: Platform::CURRENT,
            cwd,
            project,
            home,
        })
    }

    /// The same machine, with Claude Code started in another folder.
    pub fn in_project(&self, project: &Path) -> Self {
        Self { project: project.to_owned(), ..self.clone() }
    }

    /// The name of the folder below `projects` that has the transcripts of sessions started in `start`. Claude Code cuts
    /// a long name and adds a hash, which is left out.
    pub fn transcript_folder_name(start: &Path) -> String {
        const MAX_LENGTH: usize = 200;
        let plain = |unit| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).map_or('-', char::from);
        start.to_string_lossy().encode_utf16().map(plain).take(MAX_LENGTH).collect()
    }

    /// The folder of the plugin that hookctl was started in, if that is part of the project.
    pub fn plugin_root(&self) -> Option<&Path> {
        self.folders_up_to_project().find(|folder| super::is_plugin(&Disk, folder))
    }

    /// The current folder if it is in the project, those above it, and lastly the project's.
    pub(super) fn folders_up_to_project(&self) -> impl Iterator<Item = &Path> {
        let below =
            self.cwd.ancestors().take_while(|folder| folder.starts_with(&self.project) && *folder != self.project);
        below.chain([self.project.as_path()])
    }

    /// The shortest plain way to name a path from here, safe to print. It has `/` on every system, as in git.
    pub fn display(&self, path: &Path) -> String {
        let from_project = || {
            let up: PathBuf = self.cwd.strip_prefix(&self.project).ok()?.iter().map(|_| "..").collect();
            Some(up.join(path.strip_prefix(&self.project).ok()?))
        };
        let from_home = || Some(Path::new("~").join(path.strip_prefix(&self.home).ok()?));
        let from_here = path.strip_prefix(&self.cwd).ok().map(Path::to_owned);
        let short = match path.starts_with(&self.config_dir) {
            true => from_home().or(from_here),
            false => from_here.or_else(from_project).or_else(from_home),
        };
        let text = with_slashes(short.as_deref().unwrap_or(path));
        if text.is_empty() { ".".into() } else { printable(&text).into_owned() }
    }
}
