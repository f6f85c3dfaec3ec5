//! A set as its author ships it, and where its files go.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::ownership;
use crate::edit::paths::{self, Anchor, WrittenPath};
use crate::edit::{NewHook, Snippet, scripts, walk};
use crate::platform::real_path;
use crate::script::Language;
use crate::settings::{Environment, Scope};
use crate::text::{Disk, Files, MAX_FILE_BYTES, Text, absolute, join_words};

const HOOK_FILES: [&str; 4] = ["hooks.json", "hooks/hooks.json", "settings.json", ".claude/settings.json"];
const MAX_ENTRIES: usize = 2000;
/// What belongs to the author's checkout or machine.
const NOT_COPIED: &[&str] = &[
    ".git",
    ".github",
    ".gitattributes",
    ".gitignore",
    ".claude",
    ".claude-plugin",
    ".env",
    ".env.local",
    ".credentials.json",
    "settings.local.json",
    ".DS_Store",
    "__pycache__",
    ownership::FILE_NAME,
];

pub struct SetSource {
    pub(super) snippet: Snippet,
    folder: Option<SourceFolder>,
}

struct SourceFolder {
    /// Without links.
    path: PathBuf,
    hooks_file: PathBuf,
}

/// A set as it is to be in one scope.
#[derive(Default)]
pub(super) struct Wanted {
    pub hooks: Vec<NewHook>,
    pub files: Vec<WantedFile>,
}

pub(super) struct WantedFile {
    pub path: PathBuf,
    pub text: Text,
    pub is_executable: bool,
    pub needs_lf: bool,
}

impl SetSource {
    pub fn of_snippet(snippet: Snippet) -> Self {
        Self { snippet, folder: None }
    }

    pub fn of_folder(folder: &Path, environment: &Environment) -> Result<Self> {
        let path = real_path(folder)?;
        let hooks_file = find_hooks_file(&path).with_context(|| {
            format!("{} has no hooks: they go in {}", environment.display(folder), join_words(HOOK_FILES, "or"))
        })?;
        let read = || Snippet::parse(Text::read(&hooks_file)?.as_str());
        let snippet = read().with_context(|| format!("cannot use {}", environment.display(&hooks_file)))?;
        Ok(Self { snippet, folder: Some(SourceFolder { path, hooks_file }) })
    }

    pub(super) fn wanted(&self, name: &str, scope: Scope, environment: &Environment) -> Result<Wanted> {
        let mut hooks: Vec<NewHook> = Vec::new();
        for hook in &self.snippet.hooks {
            if !hooks.iter().any(|earlier| super::hooks::is_alike(earlier, hook)) {
                hooks.push(hook.clone());
            }
        }
        ensure!(!hooks.is_empty(), "there is no hook in that");
        match &self.folder {
            Some(folder) => folder.place(&hooks, name, scope, environment),
            None => Ok(Wanted { hooks, files: Vec::new() }),
        }
    }
}

/// One of the usual names, or else the folder's only JSON file.
fn find_hooks_file(folder: &Path) -> Option<PathBuf> {
    let usual = HOOK_FILES.iter().map(|name| absolute(folder, name)).find(|path| path.is_file());
    let files = Disk.list(folder).into_iter().map(|(path, _)| path);
    let mut json: Vec<_> = files.filter(|path| path.extension().is_some_and(|extension| extension == "json")).collect();
    usual.or_else(|| json.pop().filter(|_| json.is_empty()))
}

/// The folder that is copied, and where to.
struct Layout {
    from: PathBuf,
    to: PathBuf,
    /// The files in it that the hooks name.
    named: Vec<PathBuf>,
}

impl SourceFolder {
    fn place(&self, hooks: &[NewHook], name: &str, scope: Scope, environment: &Environment) -> Result<Wanted> {
        let Some(Layout { from, to, named }) = self.layout(hooks, name, scope, environment)? else {
            return Ok(Wanted { hooks: hooks.to_vec(), files: Vec::new() });
        };
        ensure!(
            !to.starts_with(&from),
            "the set would be installed inside its own source, {}; keep it in a folder of its own",
            environment.display(&from)
        );
        let new_place = |path: &Path| Some(to.iter().chain(path.strip_prefix(&from).ok()?).collect::<PathBuf>());
        let mut wanted = Wanted::default();
        let mut total_bytes = 0;
        for path in self.files_to_copy(&from, &named)? {
            if let Some(place) = new_place(&path).filter(|_| path != self.hooks_file) {
                let file = self.read_file(&path, place, environment);
                let file = file.with_context(|| format!("cannot copy {}", environment.display(&path)))?;
                total_bytes += file.text.bytes().len() as u64;
                ensure!(total_bytes <= MAX_FILE_BYTES, "a set is limited to {} MB", MAX_FILE_BYTES >> 20);
                wanted.files.push(file);
            }
        }
        let reads_root = wanted
            .files
            .iter()
            .any(|file| is_script(&file.path, &file.text) && file.text.as_str().contains(Anchor::Plugin.variable()));
        for hook in hooks {
            // After a launcher that is named by its full path, a bare name is an argument that it resolves itself.
            let is_launcher = |written: &WrittenPath| written.anchor.is_some() && self.find(written, name).is_some();
            let has_launcher = paths::written_paths(hook).iter().any(is_launcher);
            let is_argument =
                |written: &WrittenPath| has_launcher && written.anchor.is_none() && !written.rest.contains('/');
            let place = |written: &WrittenPath| new_place(&self.find(written, name).filter(|_| !is_argument(written))?);
            let placed = paths::rewrite(hook, scope, environment, place)?;
            wanted.hooks.push(match scope {
                Scope::Plugin => placed,
                _ => paths::without_plugin(&placed, reads_root && placed.json != hook.json, &to, scope, environment)?,
            });
        }
        Ok(wanted)
    }

    /// All of `from`, unless that is a project or a `.claude` folder, which holds much else. Then only the folders of
    /// the named files, and at its top only the scripts.
    fn files_to_copy(&self, from: &Path, named: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let is_mixed = from == self.path && self.hooks_file.ends_with(".claude/settings.json");
        let mut folders: BTreeSet<&Path> = named.iter().filter_map(|file| file.parent()).collect();
        folders.extend((!is_mixed).then_some(from));
        folders.retain(|folder| folder.starts_with(from));
        let mut files: BTreeSet<PathBuf> = named.iter().filter(|file| file.is_file()).cloned().collect();
        for folder in folders {
            if is_mixed && (folder == from || folder.ends_with(".claude")) {
                let beside = Disk.list(folder).into_iter().map(|(path, _)| path);
                files.extend(beside.filter(|path| Text::read(path).is_ok_and(|text| is_script(path, &text))));
            } else {
                let found = walk::files_in(folder, NOT_COPIED, MAX_ENTRIES);
                files.extend(found.with_context(|| format!("a set is limited to {MAX_ENTRIES} files and folders"))?);
            }
        }
        Ok(files.into_iter().collect())
    }

    /// `None` if the hooks name no file of the folder.
    ///
    /// A set gets a folder of its own. But if its hooks are written for `.claude/hooks/`, its scripts may find one
    /// another by that path, so they go there.
    fn layout(&self, hooks: &[NewHook], name: &str, scope: Scope, environment: &Environment) -> Result<Option<Layout>> {
        let (mut named, mut stand_ins) = (Vec::new(), Vec::new());
        for written in hooks.iter().flat_map(paths::written_paths) {
            if let Some(file) = self.find(&written, name) {
                stand_ins.push(stand_in_for_hooks_folder(&written, &file));
                named.push(file);
            } else if written.anchor == Some(Anchor::Plugin) {
                bail!("a hook names `{}`, which is not in {}", written.rest, environment.display(&self.path));
            }
        }
        let uses_root = hooks.iter().any(|hook| hook.json.contains(Anchor::Plugin.variable()));
        let scripts_folder = paths::scripts_folder(scope, environment);
        stand_ins.dedup();
        let (from, to) = match stand_ins.as_slice() {
            [] if !uses_root => return Ok(None),
            [Some(from)] if !uses_root && from.starts_with(&self.path) => (from.clone(), scripts_folder),
            _ => (self.path.clone(), scripts_folder.join(name)),
        };
        Ok(Some(Layout { from, to, named }))
    }

    /// What a word of a command names in this folder.
    fn find(&self, written: &WrittenPath, name: &str) -> Option<PathBuf> {
        let inside =
            |folder: &Path, rest: &str| Some(absolute(folder, rest)).filter(|path| path.starts_with(&self.path));
        if written.anchor == Some(Anchor::Plugin) {
            return inside(&self.path, &written.rest).filter(|path| path.exists() || !has_script_name(path));
        }
        let rest = written.rest.trim_start_matches("./");
        let installed_in = ["", ".claude/", ".claude/hooks/", &format!(".claude/hooks/{name}/")];
        let from_root = installed_in.iter().filter_map(|start| inside(&self.path, rest.strip_prefix(start)?));
        let from_hooks_file = self.hooks_file.parent().filter(|_| written.anchor.is_none());
        let mut candidates = from_root.chain(from_hooks_file.and_then(|folder| inside(folder, rest)));
        // `make` is a program and `package.json` the project's, whatever the folder holds.
        let is_ours = |path: &PathBuf| match Text::read(path) {
            Ok(text) if is_script(path, &text) => written.rest.contains(['/', '.']),
            Ok(_) => written.rest.starts_with("./") || rest.starts_with(".claude/hooks/"),
            Err(_) => false,
        };
        candidates.find(is_ours)
    }

    fn read_file(&self, path: &Path, place: PathBuf, environment: &Environment) -> Result<WantedFile> {
        ensure!(real_path(path)?.starts_with(&self.path), "it is a link that leads out of the set's folder");
        let text = Text::read(path)?;
        let has_bit = environment.platform.has_executable_bit() && scripts::is_executable(path);
        let needs_lf = scripts::needs_lf(path, &text);
        Ok(WantedFile {
            path: place,
            is_executable: has_bit || text.as_str().starts_with("#!"),
            text: if needs_lf { scripts::with_lf(&text) } else { text },
            needs_lf,
        })
    }
}

/// If `written` is `.claude/hooks/X` and `file` is `FOLDER/X`, that folder.
fn stand_in_for_hooks_folder(written: &WrittenPath, file: &Path) -> Option<PathBuf> {
    let inner = Path::new(written.rest.trim_start_matches("./").strip_prefix(".claude/hooks/")?);
    file.ancestors().nth(inner.iter().count()).filter(|_| file.ends_with(inner)).map(Path::to_owned)
}

fn is_script(path: &Path, text: &Text) -> bool {
    text.as_str().starts_with("#!") || has_script_name(path)
}

fn has_script_name(path: &Path) -> bool {
    Language::of_extension(&path.to_string_lossy()).is_some()
}
