//! What it means that a script reads or writes a path.

use std::path::{Path, PathBuf};

use crate::settings::Environment;
use crate::text::{Files, absolute, absolute_with_tilde, with_slashes};

const TEMPORARY_FOLDERS: [&str; 7] =
    ["/tmp", "/var/tmp", "/private/tmp", "/var/folders", "/private/var/folders", "/run/user", "/dev"];

/// Folders that hold credentials, and paths of files that do, wherever they lie.
const SECRET_PATHS: [&str; 13] = [
    "/.ssh/",
    "/.aws/",
    "/.gnupg/",
    "/.azure/",
    "/.kube/",
    "/.password-store/",
    "/.config/gh/",
    "/.config/gcloud/",
    "/.config/anthropic/",
    "/.anthropic/",
    "/.docker/config.json",
    "/library/keychains/",
    "/etc/shadow",
];

const SECRET_FILES: [&str; 12] = [
    ".env",
    ".envrc",
    ".netrc",
    ".npmrc",
    ".pypirc",
    ".pgpass",
    ".git-credentials",
    ".claude.json",
    "id_rsa",
    "id_ecdsa",
    "id_ed25519",
    "environ",
];

/// Files in a project whose contents are run or obeyed later.
const CONFIGURATION: [&str; 5] =
    [".git/hooks", ".git/config", ".claude/settings.json", ".claude/settings.local.json", ".mcp.json"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Area {
    Project,
    /// In the project, but it decides what git or Claude Code runs.
    Configuration,
    Temporary,
    /// `CLAUDE_ENV_FILE`
    SessionVariables,
    Outside,
    /// Its start is only known at run time.
    Unknown,
}

/// The folders that paths are judged by.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub files: &'a dyn Files,
    pub environment: &'a Environment,
    pub plugin_root: Option<&'a Path>,
}

impl Surroundings<'_> {
    /// `written` is a path as the analysis gives it, with `*` or `$NAME` for what is only known at run time.
    pub fn area_of(self, written: &str) -> Area {
        match written.split('/').next().unwrap_or_default() {
            "$TMPDIR" | "$TMP" | "$TEMP" | "$XDG_RUNTIME_DIR" => return Area::Temporary,
            "$CLAUDE_ENV_FILE" => return Area::SessionVariables,
            "$CLAUDE_PLUGIN_DATA" => return Area::Project,
            "$CLAUDE_CONFIG_DIR" | "$USERPROFILE" | "$APPDATA" | "$LOCALAPPDATA" => return Area::Outside,
            start if start.starts_with("$XDG_") => return Area::Outside,
            start if start.starts_with(['*', '$']) => return Area::Unknown,
            _ => {}
        }
        let Environment { project, home, .. } = self.environment;
        let path = self.resolve(written);
        let real_project = self.files.real_path(project).unwrap_or_else(|_| project.clone());
        if let Ok(inside) = path.strip_prefix(&real_project) {
            let is_configuration = CONFIGURATION.iter().any(|file| inside.starts_with(file));
            return if is_configuration { Area::Configuration } else { Area::Project };
        }
        // The home or the project may itself lie in a temporary folder, so it is the spelling that counts.
        let written = Path::new(written);
        // On Windows, `path` has gained a drive, which Git Bash's `/tmp` does not have.
        let is_temporary = written.has_root()
            && TEMPORARY_FOLDERS.iter().any(|folder| absolute(Path::new("/"), written).starts_with(folder));
        if self.plugin_root.is_some_and(|root| path.starts_with(root)) {
            Area::Project
        } else if is_temporary && !written.starts_with(project) && !path.starts_with(home) {
            Area::Temporary
        } else {
            Area::Outside
        }
    }

    /// With its links followed, since one in the project can lead out of it.
    fn resolve(self, written: &str) -> PathBuf {
        let path = absolute_with_tilde(&self.environment.project, &self.environment.home, written);
        let through = |start: &Path| Some(self.files.real_path(start).ok()?.join(path.strip_prefix(start).ok()?));
        let is_ours = |start: &&Path| start.starts_with(&self.environment.project);
        path.ancestors().take_while(is_ours).find_map(through).unwrap_or(path.clone())
    }

    /// From the project or the home, so that it reads the same on every machine.
    pub fn name_of(self, written: &str) -> String {
        let Environment { project, home, .. } = self.environment;
        let lacks_drive = written.starts_with('/') && Path::new(written).is_relative();
        if written.starts_with(['*', '$']) || lacks_drive {
            return written.to_owned();
        }
        let path: PathBuf = self.resolve(written).components().collect();
        match (path.strip_prefix(project), path.strip_prefix(home)) {
            (Ok(inside), _) => with_slashes(inside),
            (_, Ok(inside)) => format!("~/{}", with_slashes(inside)),
            _ => with_slashes(&path),
        }
    }
}

pub fn holds_credentials(path: &str) -> bool {
    let path = format!("/{}", path.to_lowercase().replace('\\', "/"));
    let name = path.rsplit('/').next().unwrap_or_default();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    if matches!(extension, "example" | "sample" | "template" | "dist" | "pub" | "sh" | "py" | "js" | "ts" | "md") {
        return false;
    }
    let is_named_so =
        matches!(stem.trim_start_matches('.'), "credentials" | "secrets" | "token" | "api_key" | "apikey");
    SECRET_PATHS.iter().any(|secret| format!("{path}/").contains(secret))
        || SECRET_FILES.contains(&name)
        || name.starts_with(".env.")
        || is_named_so
        || matches!(extension, "env" | "pem" | "key" | "p12" | "pfx" | "token")
}

/// Whether it is among Claude Code's own records of conversations.
pub fn holds_conversations(path: &str) -> bool {
    [".claude/projects", ".claude/history.jsonl"].iter().any(|records| path.contains(records))
        && !path.contains("/memory/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_credentials_from_files_that_look_like_them() {
        for path in [".env", "api/.env.local", "~/.ssh", "~/.ssh/id_rsa", "~/.claude/.credentials.json", "*/prod.pem"] {
            assert!(holds_credentials(path), "{path}");
        }
        for path in [".env.example", "~/.ssh/id_rsa.pub", "lib/secrets.sh", "environment.yml", "tokens.json", "*"] {
            assert!(!holds_credentials(path), "{path}");
        }
    }
}
