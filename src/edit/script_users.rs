//! Who would miss a script. In doubt somebody would: a stray file costs less than a guard that is gone.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::paths::Anchor;
use super::{Change, walk};
use crate::platform::real_path;
use crate::script::{self, Language};
use crate::settings::{Config, Environment, HookFile, Scope};
use crate::text::{Disk, Files, Overlay, Presence, Text};

/// Everything that could name a script once a change has been made.
pub struct ScriptUsers<'a> {
    environment: &'a Environment,
    files: Overlay,
    /// Files that a hook is known to run or a link leads to, by their real paths, each with the file that says so.
    reached: Vec<(PathBuf, PathBuf)>,
    sources: Vec<Source>,
}

/// Text that may name a script where the analysis does not follow: in a status line, a broken file or a wrapper that
/// no hook runs.
struct Source {
    path: PathBuf,
    text: String,
    plugin_root: Option<PathBuf>,
}

impl<'a> ScriptUsers<'a> {
    pub fn after(change: &Change, config: &'a Config) -> Result<Self> {
        let environment = &config.environment;
        let after = change.preview(config)?;
        let mut users = Self { environment, files: change.overlay(), reached: Vec::new(), sources: Vec::new() };
        users.sources.extend(after.files.iter().map(|file| Source::of_hook_file(file)));
        let mut scripts = neighbours(environment);
        scripts.extend(change.files.iter().filter(|file| file.access.is_executable()).map(|file| file.path.clone()));
        let hooks: Vec<_> = after.hooks.iter().collect();
        for (hook, facts) in hooks.iter().zip(script::analyse(&hooks, environment, &users.files)) {
            for file in facts.iter().flat_map(|facts| facts.files()) {
                users.reached.extend(real_path(&file.path).ok().map(|real| (real, hook.file.path.clone())));
                scripts.extend(hook.file.plugin_root().is_none().then(|| file.path.clone()));
            }
        }
        scripts.sort();
        scripts.dedup();
        scripts.retain(|path| after.files.iter().all(|file| file.path != *path));
        for path in scripts {
            if path.is_symlink() {
                users.reached.extend(real_path(&path).ok().map(|real| (real, path.clone())));
            }
            let text = change.text_after(&path).ok().flatten().map(|text| without_comments(&text));
            let plugin_root = environment.plugin_root().map(Path::to_owned);
            users.sources.extend(text.map(|text| Source { path, text, plugin_root }));
        }
        Ok(users)
    }

    /// A file that runs or names `script`, other than those that are `going` with it.
    pub fn find(&self, script: &Path, going: &[PathBuf]) -> Option<&Path> {
        let real = real_path(script).ok()?;
        let runner = self.reached.iter().find(|(reached, _)| *reached == real).map(|(_, by)| by);
        let mut staying = self.sources.iter().filter(|source| !going.contains(&source.path));
        let user = runner.or_else(|| Some(&staying.find(|source| source.names(script, self))?.path));
        user.map(PathBuf::as_path)
    }
}

/// The files beside the settings, and the project's task files, that can run a script or tell Claude to.
fn neighbours(environment: &Environment) -> Vec<PathBuf> {
    const MAX_ENTRIES: usize = 2000;
    const SKIPPED: &[&str] = &[".git", ".gitattributes", "node_modules", ".venv", "venv", "__pycache__", "README.md"];
    const INERT: &[&str] = &["json", "jsonl", "log", "txt", "mp3", "wav", "png", "jpg", "pdf"];
    const FOLDERS: &[&str] = &["hooks", "scripts", "bin", "skills", "agents", "commands", ".husky"];
    let mut roots: Vec<PathBuf> = Scope::available(environment).iter().map(|scope| scope.folder(environment)).collect();
    roots.push(environment.project.clone());
    roots.dedup();
    let mut files = Vec::new();
    for root in roots {
        let at_top = Disk.list(&root).into_iter().map(|(path, _)| path);
        files.extend(at_top.filter(|path| Language::of_extension(&path.to_string_lossy()).is_some()));
        for name in FOLDERS {
            files.extend(walk::files_in(&root.join(name), SKIPPED, MAX_ENTRIES).unwrap_or_default());
        }
    }
    files.retain(|file| !file.extension().is_some_and(|extension| INERT.iter().any(|inert| extension == *inert)));
    // A large file in a `bin` folder is a compiled program.
    files.retain(|file| !matches!(Disk.presence(file), Presence::File { bytes, .. } if bytes > 1 << 20));
    files.extend(["package.json", "Makefile", "justfile"].map(|name| environment.project.join(name)));
    files
}

fn without_comments(text: &Text) -> String {
    let is_comment = |line: &&str| line.trim_start().starts_with('#') || line.trim_start().starts_with("//");
    text.as_str().lines().filter(|line| !is_comment(line)).collect::<Vec<_>>().join("\n")
}

impl Source {
    fn of_hook_file(file: &HookFile) -> Self {
        let mut text = file.document.source().to_owned();
        // A permission rule runs nothing.
        if let Some(permissions) = file.document.get("permissions") {
            text.replace_range(permissions.span.clone(), "");
        }
        Self { path: file.path.clone(), text, plugin_root: file.plugin_root().map(Path::to_owned) }
    }

    fn names(&self, script: &Path, users: &ScriptUsers) -> bool {
        let name = script.file_name().unwrap_or_default().to_string_lossy();
        if !self.text.contains(&*name) {
            return false;
        }
        // Quotes can stand inside a path, but in JSON those before `:` and `}` end one.
        let text = self.text.replace("\\\"", "").replace("\":", " ").replace("\"}", " ");
        let text = text.replace(['"', '\''], "").replace('\\', "/");
        let mut words = text.split(|character: char| character.is_whitespace() || ";&|()<>=,[]`".contains(character));
        words.any(|word| self.could_mean(word, script, users))
    }

    fn could_mean(&self, word: &str, script: &Path, users: &ScriptUsers) -> bool {
        let parts: Vec<&str> = word.split('/').filter(|part| !part.is_empty()).collect();
        let is_literal =
            |part: &&&str| !part.contains(['$', '~', '}', '*', '%', '+', ':']) && !matches!(**part, "." | "..");
        let (start, literal) = parts.split_at(parts.len() - parts.iter().rev().take_while(is_literal).count());
        let tail: PathBuf = literal.iter().collect();
        if literal.is_empty() || !script.ends_with(&tail) {
            return false;
        }
        match start.last().and_then(|part| Anchor::spelt(part)) {
            Some(Anchor::Project) => users.environment.project.join(tail) == script,
            Some(Anchor::Home) => users.environment.home.join(tail) == script,
            Some(Anchor::Plugin) if let Some(root) = &self.plugin_root => root.join(tail) == script,
            _ => {
                let beside = self.path.with_file_name(tail);
                beside == script || !users.files.exists(&beside)
            }
        }
    }
}
