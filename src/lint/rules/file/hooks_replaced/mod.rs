mod baseline;
mod losses;
mod restore;

use std::sync::Arc;

use self::baseline::{Baseline, Commit};
use self::losses::{Fate, Loss};
use crate::git::Repository;
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::settings::{FileState, Format, HookFile};
use crate::text::{Span, count, join_words, printable, shorten};

pub static RULE: Rule = Rule {
    name: "hooks-replaced",
    severity: Severity::Warning,
    summary: "Hooks that were there are gone, or a guard's successor cannot block",
    explanation: "Pasting a snippet over the file, its `hooks` or an event's array deletes what was there. That is a \
        warning, and so is a guard that is gone or whose successor cannot block. What may well be meant is only noted: \
        another hook removed, or one that went together with its script. A hook that was respelt, moved to another \
        file or into a script, or removed with hookctl is not reported. The file is compared with git's HEAD or \
        `--base REF`; a file outside git, with what hookctl last wrote to it. So if the change was meant, the \
        finding ends with the next commit, or the next edit with hookctl.",
    evidence: "each snippet in Claude Code's documentation is a whole settings file. Of 342 commits that changed \
        settings or a plugin's hooks in 97 public repositories, each linted against its parent, 3 get the warning. In \
        two of them the successor of a hook on PreToolUse cannot block, and the third is a deliberate rewrite.",
    bad: &[
        (
            ".claude/settings.json (committed)",
            r#"{"hooks": {"PreToolUse": [
  {"matcher": "Bash", "hooks": [{"type": "command", "command": "make check"}]}
]}}"#,
        ),
        (
            ".claude/settings.json",
            r#"{"hooks": {
  "Notification": [{"hooks": [{"type": "command", "command": "notify-send Claude"}]}]
}}"#,
        ),
    ],
    good: &[
        (
            ".claude/settings.json (committed)",
            r#"{"hooks": {"PreToolUse": [
  {"matcher": "Bash", "hooks": [{"type": "command", "command": "make check"}]}
]}}"#,
        ),
        (
            ".claude/settings.json",
            r#"{"hooks": {
  "PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "make check"}]}],
  "Notification": [{"hooks": [{"type": "command", "command": "notify-send Claude"}]}]
}}"#,
        ),
    ],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    let mut files = Vec::new();
    for file in context.files().filter(|file| is_comparable(file)) {
        files.push((context.fs.real_path(&file.path).ok().and_then(|real| context.repository(&real)), file));
    }
    let root = |repository: &Option<Arc<Repository>>| repository.as_ref().map(|repository| repository.root.clone());
    files.sort_by_cached_key(|(repository, _)| root(repository));
    for of_repository in files.chunk_by(|(a, _), (b, _)| root(a) == root(b)) {
        let commit = of_repository[0].0.as_deref().map_or(Ok(None), |repository| Commit::of(repository, context));
        for (_, file) in of_repository {
            match commit.as_ref().map(|commit| Baseline::of(file, commit.as_ref(), context)) {
                Ok(Ok(Some(baseline))) => report_losses(file, &baseline, context, findings),
                Ok(Ok(None)) => {}
                Ok(Err(error)) => report_unknown(file, &error, findings),
                Err(error) => report_unknown(file, error, findings),
            }
        }
    }
}

fn report_unknown(file: &HookFile, error: &anyhow::Error, findings: &mut Findings) {
    let message = format!("it is not known whether hooks are gone from this file: {error:#}");
    findings.add(Place::new(file, &(0..0)), message).severity(Severity::Info);
}

fn report_losses(file: &HookFile, baseline: &Baseline, context: &Context, findings: &mut Findings) {
    let old = baseline.hooks();
    let (alarming, unclear): (Vec<Loss>, Vec<Loss>) =
        losses::find(&old, baseline, file, context).into_iter().partition(|loss| loss.is_alarming);
    if !alarming.is_empty() {
        let finding = findings.add(Place::new(file, &span_of(&alarming, file)), message(&alarming, &baseline.name));
        finding.help("`hookctl add --from` adds a snippet beside the hooks that are there, and `hookctl remove` takes one out on purpose");
        for loss in &alarming {
            if let Fate::Disarmed(successor) = loss.fate {
                finding.related(Place::new(&successor.file, &successor.span()), "this successor cannot block");
            }
        }
        let restorable: Vec<_> = alarming.iter().filter(|loss| loss.has_its_scripts).map(|loss| loss.hook).collect();
        let splices = restore::splices(&restorable, &baseline.file, file).unwrap_or_default();
        finding.unsafe_fix(format!("restore {}", count(restorable.len(), "hook")), splices);
    }
    if !unclear.is_empty() {
        let place = Place::new(file, &span_of(&unclear, file));
        findings.add(place, message(&unclear, &baseline.name)).severity(Severity::Info);
    }
}

/// Where reading has stopped at a syntax mistake, the hooks after it only seem to be gone.
fn is_comparable(file: &HookFile) -> bool {
    let is_read = matches!(file.state, FileState::Loaded | FileState::Skipped(_));
    is_read
        && file.document.errors.iter().all(|error| error.repair.is_some())
        && !matches!(file.format, Format::MarketplaceEntry(_))
}

/// The key of their one event, else that of `hooks`, else the start of the file.
fn span_of(losses: &[Loss], file: &HookFile) -> Span {
    let Some(root) = &file.document.root else { return 0..0 };
    let Some(hooks) = root.member("hooks") else {
        return root.child_span(0).map_or(0..0, |first| first.start..first.start);
    };
    let event = &losses[0].hook.event_name;
    let only_event = hooks.node.member(event).filter(|_| losses.iter().all(|loss| loss.hook.event_name == *event));
    only_event.unwrap_or(hooks).key_span.clone()
}

fn message(losses: &[Loss], baseline: &str) -> String {
    const MAX_NAMED: usize = 3;
    let mut names = Vec::new();
    for Loss { hook, .. } in losses.iter().take(MAX_NAMED) {
        names.push(format!("{} `{}`", hook.event_name, shorten(&printable(&hook.handler.summary()), 60)));
    }
    if losses.len() > MAX_NAMED {
        names.push(format!("{} more", losses.len() - MAX_NAMED));
    }
    let names = join_words(names, "and");
    let verb = if losses.len() == 1 { "is" } else { "are" };
    if losses.iter().all(|loss| matches!(loss.fate, Fate::Disarmed(_))) {
        format!("{} from {baseline} {verb} replaced by what cannot block: {names}", count(losses.len(), "guard"))
    } else {
        format!("{} from {baseline} {verb} gone: {names}", count(losses.len(), "hook"))
    }
}
