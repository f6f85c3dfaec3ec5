use std::path::PathBuf;

use rustc_hash::FxHashSet;

use crate::lint::rules::example::CHECK_SETTINGS;
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::settings::{Format, HookFile, Scope, Source};

pub static RULE: Rule = Rule {
    name: "never-read-file",
    severity: Severity::Error,
    summary: "Hooks are in a file that Claude Code never reads",
    explanation: "`hooks.json` counts only inside a plugin. In `.claude/`, hooks belong in `settings.json` or \
        `settings.local.json`. `~/.claude.json` and `~/.claude/settings.local.json` are not read for hooks \
        either.",
    evidence: "`root/files-never-read`.",
    bad: &[(
        ".claude/hooks.json",
        r#"{"hooks": {"PreToolUse": [
  {"matcher": "Bash", "hooks": [{"type": "command", "command": "make check"}]}
]}}"#,
    )],
    good: &[CHECK_SETTINGS],
    check,
};

const IN_CLAUDE_FOLDER: &[&str] = &[
    "hooks.json",
    "hooks/hooks.json",
    "hooks/settings.json",
    "hooks.local.json",
    "setting.json",
    "settings.jsonc",
    "config.json",
];

fn check(context: &Context, findings: &mut Findings) {
    for path in candidates(context).into_iter().filter(|path| context.files().all(|file| file.path != *path)) {
        let Some(text) = context
            .fs
            .read(&path)
            .ok()
            .filter(|text| text.as_str().contains("ommand\"") || text.as_str().contains("\"hooks\""))
        else {
            continue;
        };
        let file = HookFile::parse(text, &path, Source::Project, Format::Settings);
        let is_named_for_hooks = path.ends_with("hooks.json");
        let declared = file
            .document
            .root
            .as_ref()
            .and_then(|root| root.member("hooks"))
            .filter(|hooks| is_named_for_hooks && hooks.node.is_array() || hooks.node.members().next().is_some());
        let Some(span) =
            declared.map(|hooks| hooks.key_span.clone()).or(file.entries.first().map(|entry| entry.span()))
        else {
            continue;
        };
        // A copy that is kept as a template loses nothing.
        let loaded: FxHashSet<_> = context.config.hooks.iter().map(|hook| hook.handler.action()).collect();
        let is_copy =
            !file.entries.is_empty() && file.entries.iter().all(|entry| loaded.contains(&entry.handler.action()));
        let name = context.config.environment.display(&path);
        findings
            .add(Place::new(&file, &span), "Claude Code never reads hooks from this file")
            .severity(if is_copy { Severity::Info } else { Severity::Error })
            .help(format!("move them to the settings: `hookctl add --from {name}`"));
    }
}

fn candidates(context: &Context) -> Vec<PathBuf> {
    let environment = &context.config.environment;
    let is_linted = |scope: &Scope| context.files().any(|file| file.source == scope.source());
    let mut paths = Vec::new();
    for scope in [Scope::User, Scope::Project].into_iter().filter(is_linted) {
        paths.extend(IN_CLAUDE_FOLDER.iter().map(|name| scope.folder(environment).join(name)));
        if scope == Scope::User {
            paths.extend([environment.config_dir.join("settings.local.json"), environment.home.join(".claude.json")]);
        }
    }
    for root in context.files().filter(|file| file.format == Format::Manifest).filter_map(HookFile::plugin_root) {
        paths.extend([".claude-plugin/hooks.json", ".claude-plugin/hooks/hooks.json"].map(|name| root.join(name)));
    }
    paths
}
