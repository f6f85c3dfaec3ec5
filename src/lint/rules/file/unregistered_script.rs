use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::lint::rules::example::{CHECK_SETTINGS, GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::script::Language;
use crate::settings::{Scope, Source};
use crate::text::Files;

pub static RULE: Rule = Rule {
    name: "unregistered-script",
    severity: Severity::Info,
    summary: "A script in `.claude/hooks/` that nothing runs",
    explanation: "Unlike git, Claude Code does not run a script because it lies in the hooks folder: a hook has to \
        name it. A script counts as used if settings, a skill, a command, an agent, `CLAUDE.md`, `package.json` or a \
        script in use names it. Tests and helper modules are left alone.",
    evidence: "Claude Code's documentation: hooks come only from settings, plugins and frontmatter.",
    bad: &[CHECK_SETTINGS, GUARD_SCRIPT],
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

/// Past this many files and folders in one place, nothing is said.
const MAX_LISTED: usize = 500;

/// Folders and words of file names that mark what is no hook.
const HELPERS: &str = "test tests spec fixtures example examples sample template templates lib libs utils util common \
    shared helper helpers src dist node_modules venv init pycache install setup config d archive archived disabled old";

/// Code with one of these may run every script of a folder without naming any.
const LISTS_FOLDER: &[&str] = &["hooks/*", "run-parts", "import_module", "iter_modules"];

/// Only the project's scripts: any other project may register one of the user's.
fn check(context: &Context, findings: &mut Findings) {
    if !context.files().any(|file| file.source == Source::Project) {
        return;
    }
    let environment = &context.config.environment;
    for path in unregistered(context, &Scope::Project.folder(environment)).unwrap_or_default() {
        let Ok(text) = context.fs.read(&path) else { continue };
        let first_line = 0..text.as_str().find(['\r', '\n']).unwrap_or(0);
        let name = environment.display(&path);
        findings
            .add(Place { path, text: text.into(), span: first_line }, "no hook runs this script")
            .help(format!("register it with `hookctl add --event EVENT --script {name}`, or delete it"));
    }
}

/// `None` if it cannot be told.
fn unregistered(context: &Context, claude_folder: &Path) -> Option<Vec<PathBuf>> {
    let (files, environment) = (context.fs, &context.config.environment);
    let hooks_folder = claude_folder.join("hooks");
    let mut scripts = files_below(files, &hooks_folder, |folder| !is_helper(folder))?;
    scripts.retain(|path| path.extension().is_none() || Language::of_extension(&path.to_string_lossy()).is_some());
    if scripts.is_empty() {
        return None;
    }
    let mut search = Search { files, unnamed: scripts, seen: FxHashSet::default() };
    let mut reached = FxHashSet::default();
    for run in context.runs() {
        reached.extend(run.facts.files().into_iter().map(|file| file.path.clone()));
    }
    search.unnamed.retain(|path| !reached.contains(path) && !is_helper(path));

    // From the cheapest source to the dearest: each is read only while a script is left.
    search.read_all(context.files().map(|file| file.path.clone()))?;
    search.read_all(Scope::ALL.map(|scope| scope.path(environment)))?;
    search.read_all(reached)?;
    search
        .read_all(["CLAUDE.md", "package.json", "Makefile", ".mcp.json"].map(|name| environment.project.join(name)))?;
    search.read_all([claude_folder.join("CLAUDE.md"), hooks_folder.join("package.json")])?;
    for name in ["commands", "agents", "skills"] {
        if !search.unnamed.is_empty() {
            let mut pages = files_below(files, &claude_folder.join(name), |folder| !is_helper(folder))?;
            pages.retain(|path| path.extension().is_some_and(|extension| extension == "md" || extension == "sh"));
            search.read_all(pages)?;
        }
    }
    search.unnamed.retain(|path| is_program(files, path));
    Some(search.unnamed)
}

/// Strikes off the scripts that other files name.
struct Search<'a> {
    files: &'a dyn Files,
    unnamed: Vec<PathBuf>,
    seen: FxHashSet<PathBuf>,
}

impl Search<'_> {
    /// Reads these files, then the scripts that they name, and so on. `None` if one of them may run any script.
    fn read_all(&mut self, paths: impl IntoIterator<Item = PathBuf>) -> Option<()> {
        let mut waiting: Vec<PathBuf> = paths.into_iter().collect();
        while let Some(path) = waiting.pop().filter(|_| !self.unnamed.is_empty()) {
            if !self.seen.insert(path.clone()) {
                continue;
            }
            let Ok(text) = self.files.read(&path) else { continue };
            let is_prose = path.extension().is_some_and(|extension| extension == "md");
            let is_script = !is_prose && path.extension().is_none_or(|extension| extension != "json");
            if is_script && LISTS_FOLDER.iter().any(|sign| text.as_str().contains(sign)) {
                return None;
            }
            // A launcher or an import leaves the extension out. In prose, the bare name is just a word.
            let is_named = |script: &mut PathBuf| {
                let name = if is_prose { script.file_name() } else { script.file_stem() };
                has_word(text.as_str(), &name.unwrap_or_default().to_string_lossy())
            };
            waiting.extend(self.unnamed.extract_if(.., is_named));
        }
        Some(())
    }
}

fn has_word(text: &str, word: &str) -> bool {
    let continues = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-');
    let mut found = memchr::memmem::find_iter(text.as_bytes(), word);
    found.any(|at| !text[..at].ends_with(continues) && !text[at + word.len()..].starts_with(continues))
}

fn is_helper(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_listed = |word: &str| HELPERS.split(' ').any(|helper| helper == word);
    let stem = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem);
    let is_test = ["test_", "test-"].iter().any(|start| stem.starts_with(start))
        || ["_test", "-test"].iter().any(|end| stem.ends_with(end));
    name.starts_with(['.', '_']) || is_test || stem.split('.').any(is_listed)
}

/// A file without an extension is a script only by its first line.
fn is_program(files: &dyn Files, path: &Path) -> bool {
    path.extension().is_some() || files.read(path).is_ok_and(|text| text.as_str().starts_with("#!"))
}

/// `None` past [`MAX_LISTED`].
fn files_below(files: &dyn Files, top: &Path, enters: impl Fn(&Path) -> bool) -> Option<Vec<PathBuf>> {
    let (mut folders, mut found, mut listed) = (vec![top.to_owned()], Vec::new(), 0);
    while let Some(folder) = folders.pop() {
        for (path, is_folder) in files.list(&folder) {
            listed += 1;
            if !is_folder {
                found.push(path);
            } else if enters(&path) {
                folders.push(path);
            }
        }
        if listed > MAX_LISTED {
            return None;
        }
    }
    Some(found)
}
