//! Rules about a file's syntax, shape and place.

mod all_hooks_disabled;
mod disabled_guard;
mod duplicate_key;
mod event_case;
mod hooks_replaced;
mod http_not_allowed;
mod ignored_field;
mod intent;
mod invalid_handler;
mod invalid_json;
mod invalid_plugin;
mod invalid_setting;
mod invalid_shape;
mod local_settings_tracked;
mod misplaced_hooks;
mod needs_newer_claude;
mod never_read_file;
mod rewriter;
mod timeout_in_milliseconds;
mod unknown_event;
mod unknown_field;
mod unread_frontmatter;
mod unreadable_file;
mod unregistered_script;
mod unsupported_handler;
pub mod unused_ignore;

pub use intent::{Intent, has_ignored_limit, is_off_switch};
pub use rewriter::Rewriter;

use crate::lint::{Finding, Findings, Place, Rule};
use crate::settings::{Effect, Fault, Format, HookFile, Source};
use crate::text::count;

pub static RULES: &[&Rule] = &[
    &invalid_json::RULE,
    &unreadable_file::RULE,
    &unread_frontmatter::RULE,
    &invalid_shape::RULE,
    &invalid_handler::RULE,
    &misplaced_hooks::RULE,
    &event_case::RULE,
    &unknown_event::RULE,
    &invalid_setting::RULE,
    &invalid_plugin::RULE,
    &duplicate_key::RULE,
    &hooks_replaced::RULE,
    &unknown_field::RULE,
    &ignored_field::RULE,
    &unsupported_handler::RULE,
    &timeout_in_milliseconds::RULE,
    &never_read_file::RULE,
    &local_settings_tracked::RULE,
    &all_hooks_disabled::RULE,
    &disabled_guard::RULE,
    &unregistered_script::RULE,
    &http_not_allowed::RULE,
    &needs_newer_claude::RULE,
    &unused_ignore::RULE,
];

/// Reports a fault with what Claude Code does about it.
fn report_fault<'a>(findings: &'a mut Findings, file: &HookFile, fault: &Fault) -> &'a mut Finding {
    findings.add(Place::new(file, &fault.span), format!("{}: {}", fault.kind, consequence(file, fault.effect)))
}

fn consequence(file: &HookFile, effect: Effect) -> String {
    let hooks = count(file.entries.len(), "hook");
    let denies = file
        .document
        .get("permissions")
        .and_then(|rules| rules.get("deny"))
        .is_some_and(|deny| !deny.items().is_empty());
    match effect {
        Effect::DropsEntry => "Claude Code drops this without a word".into(),
        Effect::Latent => "Claude Code would not load this".into(),
        Effect::VoidsFile if file.fails_plugin() => "Claude Code loads nothing of this plugin".into(),
        Effect::VoidsFile if file.source == Source::Managed => {
            "Claude Code drops this policy, or refuses to start".into()
        }
        Effect::VoidsFile if file.source == Source::Agent => "Claude Code removes this agent".into(),
        Effect::VoidsFile if file.format == Format::Frontmatter => "Claude Code drops all of this skill's hooks".into(),
        Effect::VoidsFile if denies => format!("Claude Code skips the whole file, with {hooks} and its deny rules"),
        Effect::VoidsFile if file.entries.is_empty() => "Claude Code skips the whole file".into(),
        Effect::VoidsFile => format!("Claude Code skips the whole file, with {hooks}"),
    }
}
