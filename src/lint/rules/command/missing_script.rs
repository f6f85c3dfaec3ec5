use std::path::Path;

use super::{machine_path, status_when_missing};
use crate::lint::rules::example::GUARD_SCRIPT;
use crate::lint::{Context, Findings, Rule, Run, Severity};
use crate::script::{Anchor, File, Launch, Presence, Runner};
use crate::settings::Source;
use crate::text::{Files, closest};

pub static RULE: Rule = Rule {
    name: "missing-script",
    severity: Severity::Error,
    summary: "A hook runs a script that is not there",
    explanation: "A missing script fails in opposite ways. Run directly or by `bash` it exits 127, so a guard is skipped \
        without a word. Run by `python3`, `uv` or dash it exits 2, so every matching call is blocked. A script whose \
        presence the hook tests first is not reported, and one that git ignores, such as a build's output, is only \
        mentioned.",
    evidence: "Recorded with Claude Code, for each of these ways to run a script.",
    bad: &[hook!("PreToolUse", "Bash", r#""command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/gaurd.sh""#), GUARD_SCRIPT],
    good: &[
        hook!("PreToolUse", "Bash", r#""command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/guard.sh""#),
        GUARD_SCRIPT,
    ],
    check,
};

/// Looking through a folder for a similar name is worth it for a few findings only.
const MAX_SUGGESTIONS: usize = 20;

fn check(context: &Context, findings: &mut Findings) {
    let mut suggestions = 0..MAX_SUGGESTIONS;
    for run in context.runs() {
        for launch in &run.facts.launches {
            let Some(file) = launch.file.as_ref().filter(|file| !file.is_file()) else { continue };
            let Some(severity) = severity(launch, file, run, context) else { continue };
            let problem = if file.presence == Presence::Missing { "does not exist" } else { "is not a file" };
            let consequence = run.consequence_of(status_when_missing(launch, run));
            let message = format!("{} {problem}, so {consequence}", context.config.environment.display(&file.path));
            let similar = suggestions.next().and_then(|_| similar_name(file, context));
            let help =
                similar.map_or("add the script, or correct the path".into(), |name| format!("did you mean `{name}`?"));
            run.report(findings, launch.place, message).severity(severity).help(help);
        }
    }
}

/// `None` if the script may well be there when it counts, or another rule has more to say.
fn severity(launch: &Launch, file: &File, run: &Run, context: &Context) -> Option<Severity> {
    let is_own = |root: &Path| file.path.starts_with(root);
    let plugin_root = run.hook.file.plugin_root();
    let is_elsewhere = match launch.anchor {
        Anchor::Guess => true,
        Anchor::WorkingFolder => {
            !launch.is_in_command || plugin_root.is_some_and(|root| root.join(&launch.path).is_file())
        }
        Anchor::Root => false,
        Anchor::Home | Anchor::Absolute => !launch.is_in_command || machine_path::is_personal(launch, run, context),
    };
    let holds_arguments =
        run.is_exec_form() && launch.runner == Runner::Direct && run.facts.written(launch.place).contains(' ');
    if is_elsewhere || holds_arguments || launch.is_probed(&run.facts) {
        return None;
    }
    let is_for_any_project =
        !matches!(run.hook.file.source, Source::Project | Source::Local | Source::Skill | Source::Agent);
    let is_in_project = is_own(&context.config.environment.project)
        && !plugin_root.is_some_and(is_own)
        && launch.anchor != Anchor::Home;
    let is_built = || {
        context
            .repository(&run.hook.file.path)
            .is_some_and(|it| is_own(&it.root) && it.is_ignored(&file.path) && !it.is_ignored(&run.hook.file.path))
    };
    // In a repository of dotfiles, `.claude` is yet to be linked into the home folder.
    let environment = &context.config.environment;
    let is_to_be_linked = || {
        launch.anchor == Anchor::Home
            && file.path.strip_prefix(&environment.home).is_ok_and(|rest| environment.project.join(rest).is_file())
    };
    Some(match launch.anchor {
        _ if run.hook.file.source == Source::Plugin && is_in_project || is_to_be_linked() || is_built() => {
            Severity::Info
        }
        _ if is_for_any_project && is_in_project || !launch.is_in_command => Severity::Warning,
        Anchor::Home | Anchor::Absolute if run.is_shared() => Severity::Warning,
        _ => Severity::Error,
    })
}

fn similar_name(file: &File, context: &Context) -> Option<String> {
    let siblings = context.overlay.list(file.path.parent()?);
    let names =
        siblings.iter().filter(|(path, _)| *path != file.path).filter_map(|(path, _)| path.file_name()?.to_str());
    closest(file.path.file_name()?.to_str()?, names).map(Into::into)
}
