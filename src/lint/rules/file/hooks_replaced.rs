use rustc_hash::FxHashSet;

use super::Rewriter;
use crate::edit::{History, member};
use crate::json::quote;
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::platform::real_path;
use crate::settings::{Entry, Format, HookFile};
use crate::text::{Files, Splice, Text, count, join_words, shorten};

pub static RULE: Rule = Rule {
    name: "hooks-replaced",
    severity: Severity::Warning,
    summary: "Hooks that were there are gone, and others stand in their place",
    explanation: "Pasting a snippet over the `hooks` object, or over an event's array, deletes what was there. The \
        file is compared with git's HEAD or `--base REF`; a file outside git, with what hookctl last wrote \
        to it. Removing or editing one hook is not reported, nor is moving hooks to another file.",
    evidence: "each snippet in Claude Code's documentation is a whole settings file.",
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
    for file in
        context.files().filter(|file| !file.entries.is_empty() && !matches!(file.format, Format::MarketplaceEntry(_)))
    {
        let Some((text, name)) = baseline(context, file).filter(|(text, _)| text.as_str() != file.document.source())
        else {
            continue;
        };
        let old = HookFile::parse(text, &file.path, file.source, file.format);
        let gone = replaced(&old, file, context);
        let Some(hooks) =
            file.document.root.as_ref().and_then(|root| root.member("hooks")).filter(|_| !gone.is_empty())
        else {
            continue;
        };
        let only_event = hooks
            .node
            .member(&gone[0].event_name)
            .filter(|_| gone.iter().all(|entry| entry.event_name == gone[0].event_name));
        let named = gone
            .iter()
            .take(3)
            .map(|entry| format!("{} `{}`", entry.event_name, shorten(&entry.handler.summary(), 60)));
        let more = (gone.len() > 3).then(|| format!("{} more", gone.len() - 3));
        let message = format!(
            "these hooks have replaced {} from {name}: {}",
            count(gone.len(), "hook"),
            join_words(named.chain(more), "and")
        );
        findings
            .add(Place::new(file, &only_event.unwrap_or(hooks).key_span), message)
            .help("`hookctl add --from` adds a snippet beside the hooks that are there")
            .unsafe_fix("restore them beside the new ones", restore(&old, &gone, file).unwrap_or_default());
    }
}

/// The file's earlier text, and what to call it.
fn baseline(context: &Context, file: &HookFile) -> Option<(Text, String)> {
    let committed = || {
        let real = real_path(&file.path).ok()?;
        let repository = context.repository(&real)?;
        // `--base` is about the project's repository, not the one that holds the user's dotfiles.
        let base = context.base.filter(|_| context.config.environment.project.starts_with(&repository.root));
        let revision = base.map_or_else(|| repository.head(), |base| repository.base(base).ok())?;
        Some((revision.read(&real).ok()?, base.unwrap_or("HEAD").to_owned()))
    };
    let written = || History::of(&context.config.environment).last_written(&file.path, &file.document.text);
    committed().or_else(|| Some((written()?, "what hookctl last wrote".into())))
}

/// The old hooks of the whole file, or of single events, of which nothing is left beside the newcomers.
fn replaced<'a>(old: &'a HookFile, new: &HookFile, context: &Context) -> Vec<&'a Entry> {
    let [old_actions, new_actions] =
        [old, new].map(|file| file.entries.iter().map(|entry| entry.handler.action()).collect::<FxHashSet<_>>());
    let anywhere: FxHashSet<_> =
        context.config.hooks.iter().map(|hook| (hook.event_name.as_str(), hook.handler.action())).collect();
    let within = |event: Option<&str>| {
        let is_within = |entry: &&Entry| event.is_none_or(|event| entry.event_name == event);
        let before: Vec<&Entry> =
            old.entries.iter().filter(is_within).filter(|entry| entry.dropped.is_none()).collect();
        let newcomers: Vec<&Entry> = new
            .entries
            .iter()
            .filter(is_within)
            .filter(|entry| !old_actions.contains(&entry.handler.action()))
            .collect();
        let is_intact =
            newcomers.is_empty() || before.iter().any(|entry| new_actions.contains(&entry.handler.action()));
        let mut gone = if is_intact || is_edit(&before, &newcomers) { Vec::new() } else { before };
        gone.retain(|entry| !anywhere.contains(&(entry.event_name.as_str(), entry.handler.action())));
        gone
    };
    let mut events: Vec<&str> =
        old.entries.iter().filter(|entry| entry.event.is_some()).map(|entry| entry.event_name.as_str()).collect();
    events.dedup();
    Some(within(None))
        .filter(|gone| !gone.is_empty())
        .unwrap_or_else(|| events.into_iter().flat_map(|event| within(Some(event))).collect())
}

fn is_edit(before: &[&Entry], newcomers: &[&Entry]) -> bool {
    /// Comparing is quadratic, and one resemblance is enough.
    const SAMPLE: usize = 100;
    let has_same_place = |old: &Entry| {
        newcomers.iter().any(|new| new.event_name == old.event_name && new.matcher_text() == old.matcher_text())
    };
    let [old_words, new_words] = [before, newcomers]
        .map(|entries| entries.iter().take(SAMPLE).map(|entry| telling_words(entry)).collect::<Vec<_>>());
    let resembles =
        |a: &FxHashSet<String>, b: &FxHashSet<String>| 2 * a.intersection(b).count() >= a.union(b).count().max(1);
    matches!(before, [only] if has_same_place(only))
        || old_words.iter().any(|old| new_words.iter().any(|new| resembles(old, new)))
}

/// The words of what it runs, without those that most hooks share.
fn telling_words(entry: &Entry) -> FxHashSet<String> {
    const COMMON: &[&str] = &[
        "",
        "CLAUDE_PROJECT_DIR",
        "CLAUDE_PLUGIN_ROOT",
        "claude",
        "hooks",
        "scripts",
        "sh",
        "py",
        "js",
        "ts",
        "bash",
        "python3",
        "node",
        "echo",
    ];
    let summary = entry.handler.summary();
    summary
        .split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '-'))
        .filter(|word| !COMMON.contains(word))
        .map(str::to_owned)
        .collect()
}

fn restore(old: &HookFile, gone: &[&Entry], file: &HookFile) -> Option<Vec<Splice>> {
    let (from, to) = (Rewriter::of(old)?, Rewriter::of(file)?);
    let hooks = file.document.get("hooks").filter(|hooks| hooks.is_object())?;
    let (mut splices, mut new_events) = (Vec::new(), Vec::new());
    for of_event in gone.chunk_by(|a, b| a.event_name == b.event_name) {
        let groups = of_event.chunk_by(|a, b| a.group == b.group).map(|group| {
            let handlers: Vec<&str> =
                group.iter().map(|entry| from.copy(&entry.handler.node)).collect::<Option<_>>()?;
            let matcher = group[0]
                .matcher
                .as_ref()
                .map_or(String::new(), |_| format!(r#""matcher":{},"#, quote(group[0].matcher_text())));
            Some(format!(r#"{{{matcher}"hooks":[{}]}}"#, handlers.join(",")))
        });
        let groups: Vec<String> = groups.collect::<Option<_>>()?;
        match hooks.get(&of_event[0].event_name) {
            Some(array) => splices.push(array.is_array().then(|| to.append(array, &groups))?),
            None => new_events.push(member(&of_event[0].event_name, &format!("[{}]", groups.join(",")))),
        }
    }
    splices.extend((!new_events.is_empty()).then(|| to.append(hooks, &new_events)));
    Some(splices)
}
