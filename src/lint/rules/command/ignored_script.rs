use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::consequence_when_missing;
use crate::lint::rules::example::{GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::{Context, Findings, Rule, Run, Severity};
use crate::script::{Anchor, Language};
use crate::text::with_slashes;

pub static RULE: Rule = Rule {
    name: "ignored-script",
    severity: Severity::Warning,
    summary: "A shared hook runs a script that git ignores",
    explanation: "The settings are committed and the script is not, as after `.claude/*` with an exception for \
        settings.json alone. The hook works for its author. In every fresh clone and worktree the script is missing, \
        so the hook is skipped or blocks every call. Make an exception for the script in .gitignore and commit it, or \
        move the hook to settings.local.json. What a build or an installation makes is not reported.",
    evidence: "Recorded with Claude Code after `git clean`, and seen in public bug reports.",
    bad: &[GUARD_HOOK, GUARD_SCRIPT, (".gitignore (committed)", ".claude/*\n!.claude/settings.json\n")],
    good: &[GUARD_HOOK, GUARD_SCRIPT, (".gitignore (committed)", ".claude/settings.local.json\n")],
    check,
};

/// Folders that a build or a package manager fills.
const MADE_FOLDERS: &[&str] = &[".venv", "build", "dist", "node_modules", "out", "target", "vendor", "venv"];

fn check(context: &Context, findings: &mut Findings) {
    let mut known = FxHashMap::<(&Path, PathBuf), bool>::default();
    for run in context.runs().iter().filter(|run| run.is_shared()) {
        let mut is_left_out = |script: &Path| {
            let key = (run.hook.file.path.as_path(), script.to_owned());
            *known.entry(key).or_insert_with(|| is_left_out_of_git(script, run, context))
        };
        let name = |script: &Path| context.config.environment.display(script);
        let mut has_finding = false;
        for launch in &run.facts.launches {
            let is_anchored = matches!(launch.anchor, Anchor::Root | Anchor::WorkingFolder);
            let Some(file) = launch.file.as_ref().filter(|_| is_anchored && !run.facts.probes_script(launch)) else {
                continue;
            };
            if (launch.is_in_command || file.is_file() && !has_finding) && is_left_out(&file.path) {
                let consequence = consequence_when_missing(launch, run, context);
                let message = match file.is_file() {
                    true => format!("git ignores {}, so in a fresh clone {consequence}", name(&file.path)),
                    false => format!("git ignores {} and this clone lacks it, so {consequence}", name(&file.path)),
                };
                run.report(findings, launch.place, message).help(help(&file.path, context));
                has_finding = true;
            }
        }
        if !has_finding && let Some(module) = run.facts.modules.iter().find(|module| is_left_out(&module.path)) {
            let message = format!("git ignores {}, so in a fresh clone the hook cannot import it", name(&module.path));
            findings.about(run.hook, run.command_place(), message).help(help(&module.path, context));
        }
    }
}

/// Whether clones get the hook and never this file, which somebody wrote.
pub(super) fn is_left_out_of_git(script: &Path, run: &Run, context: &Context) -> bool {
    let (settings, config_dir) = (&run.hook.file.path, &context.config.environment.config_dir);
    if !run.is_shared() || settings.starts_with(config_dir) {
        return false;
    }
    let Some(git) = context.repository(settings) else { return false };
    let Ok(name) = script.strip_prefix(&git.root) else { return false };
    let is_tracked = if context.is_commit() { context.fs.exists(script) } else { git.is_tracked(script) };
    !is_tracked
        && git.is_ignored(script)
        && (git.is_tracked(settings) || !git.is_ignored(settings))
        && context.repository(script).is_none_or(|own| own.root == git.root)
        && is_written_by_hand(script, name, context)
}

/// `name` is its path in the repository.
fn is_written_by_hand(script: &Path, name: &Path, context: &Context) -> bool {
    let is_in_made_folder = name.iter().any(|folder| MADE_FOLDERS.iter().any(|made| folder == *made));
    let language = Language::of_extension(&name.to_string_lossy());
    let is_compiled = language == Some(Language::JavaScript) && context.fs.is_file(&script.with_extension("ts"));
    let has_shebang = || context.fs.read(script).is_ok_and(|text| text.as_str().starts_with("#!"));
    !is_in_made_folder && !is_compiled && (language.is_some() || has_shebang())
}

fn help(script: &Path, context: &Context) -> String {
    let name = with_slashes(script.strip_prefix(&context.config.environment.project).unwrap_or(script));
    format!("commit it with `git add -f {}`, or move the hook to settings.local.json", crate::shell::quote(&name))
}
