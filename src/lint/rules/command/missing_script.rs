use std::path::Path;

use super::{consequence_when_missing, exec_form, ignored_script, machine_path, may_exit_2_when_missing};
use crate::lint::rules::example::{GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::rules::portability::{
    Audience, Spellings, has_version, is_in_windows_folder, is_misread, is_powershell_in_sh,
};
use crate::lint::{Context, Findings, Rule, Run, Severity};
use crate::platform::Platform;
use crate::script::{Anchor, File, Launch};
use crate::settings::{Hook, Source};
use crate::text::{Presence, closest};

pub static RULE: Rule = Rule {
    name: "missing-script",
    severity: Severity::Error,
    summary: "A hook runs a script that is not there",
    explanation: "A missing script fails in opposite ways. Run directly or by `bash` it exits 127, so a guard is \
        skipped without a word. Run by `python3`, `uv` or Debian's `sh` it exits 2, so every matching call is blocked. A script \
        whose presence the hook tests first is not reported, and one that git ignores, such as a build's output, is \
        only mentioned.",
    evidence: "Recorded with Claude Code, for each of these ways to run a script.",
    bad: &[hook!("PreToolUse", "Bash", r#""command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/gaurd.sh""#), GUARD_SCRIPT],
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

/// Looking through a folder for a similar name is worth it for a few findings only.
const MAX_SUGGESTIONS: usize = 20;

fn check(context: &Context, findings: &mut Findings) {
    let mut suggestions = 0..MAX_SUGGESTIONS;
    let mut spellings = Spellings::default();
    for run in context.runs() {
        for launch in &run.facts.launches {
            let Some(file) = launch.file.as_ref().filter(|file| !file.is_file() && !is_excused(launch, run, context))
            else {
                continue;
            };
            if spellings.correction(&file.path, run, context).is_some() {
                continue;
            }
            let severity = severity(launch, &file.path, run, context);
            let problem = if file.presence == Presence::Missing { "does not exist" } else { "is not a file" };
            let consequence = consequence_when_missing(launch, run, context);
            let message = format!("{} {problem}, so {consequence}", context.config.environment.display(&file.path));
            let similar = suggestions.next().and_then(|_| similar_name(file, context));
            let is_installed =
                matches!(launch.anchor, Anchor::Home | Anchor::Absolute) && launch.path.contains("/bin/");
            let help = match similar {
                Some(name) => format!("did you mean `{name}`?"),
                None if is_installed && has_version(&launch.path) => {
                    "an upgrade may have removed it: name the program without its folder".into()
                }
                None => "add the script, or correct the path".into(),
            };
            run.report(findings, launch.place, message).severity(severity).help(help);
        }
    }
}

/// The hooks that, whenever they fire, block for no other reason than that their script is missing.
pub fn blocking_for_want_of_script<'a>(context: &'a Context) -> Vec<&'a Hook> {
    let mut hooks = Vec::new();
    for (run, event) in context.script_runs_with_event().filter(|(_, event)| !event.is_stop()) {
        let blocks = |launch: &Launch| {
            launch.is_missing_for_command()
                && run.is_blocked_by(event, if may_exit_2_when_missing(launch) { 2 } else { 127 })
                && !is_excused(launch, run, context)
        };
        if run.facts.launches.iter().any(blocks) {
            hooks.push(run.hook);
        }
    }
    hooks
}

/// Whether the script may well be there when it counts, or another rule has more to say.
fn is_excused(launch: &Launch, run: &Run, context: &Context) -> bool {
    let is_in_plugin = || run.hook.file.plugin_root().is_some_and(|root| context.fs.is_file(&root.join(&launch.path)));
    let is_elsewhere = match launch.anchor {
        Anchor::Root => false,
        Anchor::Guess => true,
        Anchor::WorkingFolder => !launch.is_in_command || is_in_plugin(),
        Anchor::Home | Anchor::Absolute => !launch.is_in_command || machine_path::is_personal(launch, run, context),
    };
    let is_on_another_system = is_in_windows_folder(&launch.path)
        && context.config.environment.platform != Platform::Windows
        && !Audience::of(run.hook, context).is_this_machine();
    let is_ignored = || {
        let file = launch
            .file
            .as_ref()
            .filter(|_| launch.is_in_command && matches!(launch.anchor, Anchor::Root | Anchor::WorkingFolder));
        file.is_some_and(|file| ignored_script::is_left_out_of_git(&file.path, run, context))
    };
    is_elsewhere
        || is_on_another_system
        || run.facts.probes_script(launch)
        || exec_form::has_arguments(run)
        || is_misread(launch, run)
        || is_powershell_in_sh(run)
        || is_ignored()
}

fn severity(launch: &Launch, path: &Path, run: &Run, context: &Context) -> Severity {
    let (environment, file) = (&context.config.environment, &run.hook.file);
    let is_outside = matches!(launch.anchor, Anchor::Home | Anchor::Absolute);
    let is_in_project = !is_outside && file.plugin_root().is_none_or(|root| !path.starts_with(root));
    // In a repository of dotfiles, `.claude` is yet to be linked into the home folder.
    let is_to_be_linked = || {
        is_outside
            && path.strip_prefix(&environment.home).is_ok_and(|it| context.fs.is_file(&environment.project.join(it)))
    };
    let is_to_be_built =
        || context.repository(&file.path).is_some_and(|git| git.is_ignored(path) && !git.is_ignored(&file.path));
    match file.source {
        _ if is_to_be_linked() || is_to_be_built() => Severity::Info,
        // These run in other projects too, which may have the script.
        Source::Plugin if is_in_project => Severity::Info,
        Source::User | Source::Managed | Source::Flag if is_in_project => Severity::Warning,
        _ if !launch.is_in_command || is_outside && run.is_shared() => Severity::Warning,
        _ => Severity::Error,
    }
}

fn similar_name(file: &File, context: &Context) -> Option<String> {
    let siblings = context.fs.list(file.path.parent()?);
    let names =
        siblings.iter().filter(|(path, _)| *path != file.path).filter_map(|(path, _)| path.file_name()?.to_str());
    closest(file.path.file_name()?.to_str()?, names).map(Into::into)
}
