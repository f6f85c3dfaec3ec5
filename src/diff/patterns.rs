//! The patterns that a change takes from a guard's list of what to block, or adds to its list of what to let through.
//!
//! The facts say where a guard blocks, but not which texts lead there. Those are read from the changed lines, and only
//! where the lines are plainly a list or a match. In doubt there is no pattern, and the hook is merely "changed".

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::lines::{alternatives, is_case_arm, is_comment, is_declaration, is_list_item, is_match, is_message};
use super::side::Version;
use super::{ScriptChange, scripts};
use crate::redact;
use crate::script::{Origin, Place, Reason};

/// What the name of a list of exceptions has.
const ALLOWING: [&str; 8] = ["allow", "safe", "white", "skip", "exempt", "ignore", "except", "permit"];
/// And that of a list of things to block. These come first, because of `unsafe` and `disallowed`.
const REFUSING: [&str; 13] = [
    "unsafe",
    "disallow",
    "block",
    "deny",
    "denied",
    "danger",
    "forbid",
    "protect",
    "sensitive",
    "secret",
    "banned",
    "black",
    "destruct",
];
/// And that of a list that could be either.
const NEUTRAL: [&str; 4] = ["pattern", "rule", "check", "regex"];

/// A match counts as an exception only if the exit comes within this many lines. Further on, it may set a flag.
const NEAR: usize = 2;
/// A rewrite has no telling patterns, and looking for them would take quadratic time.
const MAX_CHANGED_LINES: usize = 500;

#[derive(Default)]
pub struct Patterns {
    pub no_longer_refused: Vec<String>,
    pub newly_allowed: Vec<String>,
    /// Lines with patterns were removed, and every one of those patterns is still there.
    pub are_all_kept: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Refuses,
    Allows,
}

struct Pattern {
    text: String,
    /// `None` if the code around it does not say.
    purpose: Option<Purpose>,
}

/// A script of one version, or with no `path` the handler's own command.
struct Code<'a> {
    version: Version<'a>,
    path: Option<&'a Path>,
    text: String,
}

pub fn compare(old: Version, new: Version, scripts: &[Arc<ScriptChange>]) -> Patterns {
    if scripts.iter().any(|script| script.lines.len() > MAX_CHANGED_LINES) {
        return Patterns::default();
    }
    let (mut removed, mut added) = (Vec::new(), Vec::new());
    let mut all_new = String::new();
    let mut collect = |before: Code, after: Code| {
        removed.extend(before.patterns_missing_from(&after));
        added.extend(after.patterns_missing_from(&before));
        let code = after.text.lines().filter(|line| !is_comment(line) && !is_message(line));
        all_new.extend(code.flat_map(|line| [line, "\n"]));
    };
    collect(Code::of_command(old), Code::of_command(new));
    for change in scripts {
        let earlier = change.renamed_from.as_deref().unwrap_or(&change.path);
        collect(Code::of_file(old, earlier), Code::of_file(new, &change.path));
    }

    let mut no_longer_refused = only_in(&removed, &added, Purpose::Refuses);
    no_longer_refused.retain(|pattern| !all_new.contains(pattern));
    let mut newly_allowed = only_in(&added, &removed, Purpose::Allows);
    // A pattern that gives way to another may only have been respelt.
    if only_in(&added, &removed, Purpose::Refuses).len() >= no_longer_refused.len() {
        no_longer_refused.clear();
    }
    if !only_in(&removed, &added, Purpose::Allows).is_empty() {
        newly_allowed.clear();
    }
    let are_all_kept = !removed.is_empty() && removed.iter().all(|pattern| all_new.contains(&pattern.text));
    Patterns { no_longer_refused, newly_allowed, are_all_kept }
}

/// The texts with this purpose that `these` have and `those` do not, sorted.
fn only_in(these: &[Pattern], those: &[Pattern], purpose: Purpose) -> Vec<String> {
    let own: BTreeSet<&String> = these.iter().filter(|it| it.purpose == Some(purpose)).map(|it| &it.text).collect();
    let others: BTreeSet<&String> = those.iter().map(|pattern| &pattern.text).collect();
    own.difference(&others).map(|text| text.to_string()).collect()
}

fn is_hidden(pattern: &str, line: &str, shown: &str) -> bool {
    shown.trim() != line && !shown.contains(pattern)
}

impl<'a> Code<'a> {
    fn of_command(version: Version<'a>) -> Self {
        let command = version.hook.handler.command().and_then(|command| command.as_str());
        Self { version, path: None, text: command.unwrap_or_default().to_owned() }
    }

    fn of_file(version: Version<'a>, path: &'a Path) -> Self {
        let text = scripts::read(version.side, path).unwrap_or_default();
        Self { version, path: Some(path), text: text.as_str().to_owned() }
    }

    /// The patterns on the lines that `other` does not have.
    fn patterns_missing_from(&self, other: &Code) -> Vec<Pattern> {
        let kept: BTreeSet<&str> = other.text.lines().map(str::trim).collect();
        let lines: Vec<&str> = self.text.lines().map(str::trim).collect();
        let redacted = redact::text(&self.text);
        let shown_lines: Vec<&str> = redacted.lines().collect();
        let verdicts = self.verdicts();
        let mut found = Vec::new();
        for (index, line) in lines.iter().enumerate().filter(|(_, line)| !kept.contains(*line) && !is_comment(line)) {
            // A credential is no pattern, and apart from its name it would be printed.
            let mut patterns = alternatives(line);
            patterns.retain(|pattern| shown_lines.get(index).is_some_and(|shown| !is_hidden(pattern, line, shown)));
            if patterns.is_empty() {
                continue;
            }
            let purpose = if is_list_item(line) {
                let name = lines[..index].iter().rev().find(|line| !is_list_item(line) && !is_comment(line));
                name.and_then(|name| self.purpose_of_list(name)).or_else(|| self.purpose_of_file())
            } else if let Some((name, _)) = line.split_once('=').filter(|(name, _)| is_declaration(name)) {
                self.purpose_of_list(name)
            } else if is_match(line) && Self::returns_on_match(line, lines.get(index + 1).unwrap_or(&"")) {
                Some(Purpose::Allows)
            } else if is_match(line) {
                let next = verdicts.iter().find(|(at, _)| *at >= index);
                next.and_then(|(at, purpose)| purpose.filter(|it| *it == Purpose::Refuses || at - index <= NEAR))
            } else if let Some(purpose) = self.purpose_of_file() {
                Some(purpose)
            } else {
                continue;
            };
            found.extend(patterns.into_iter().map(|text| Pattern { text, purpose }));
        }
        found
    }

    /// By its name. One that only says "patterns" holds what to block, unless the guard blocks what does not match.
    fn purpose_of_list(&self, name: &str) -> Option<Purpose> {
        let name = name.to_lowercase();
        let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
        let (facts, event) = self.version.facts().zip(self.version.hook.event)?;
        if has(&REFUSING) {
            Some(Purpose::Refuses)
        } else if has(&ALLOWING) {
            Some(Purpose::Allows)
        } else {
            let blocks_matches = facts.refusals(event).all(|(_, cause)| cause.reason != Reason::Unmatched);
            (has(&NEUTRAL) && blocks_matches).then_some(Purpose::Refuses)
        }
    }

    /// `if command.startswith("git"): return`. In a shell, `return 0` may as well mean "yes, it is dangerous".
    fn returns_on_match(line: &str, next_line: &str) -> bool {
        let is_shell = line.contains("then") || line.contains("&&") && !line.starts_with("if (") || is_case_arm(line);
        let returns = |line: &str| ["return", "return 0"].iter().any(|end| line.trim_end_matches(';').ends_with(end));
        !is_shell && !line.contains("not ") && !line.contains('!') && (returns(line) || returns(next_line))
    }

    /// For a file of data, such as `blocked.txt`.
    fn purpose_of_file(&self) -> Option<Purpose> {
        let is_script = self.version.facts()?.files().into_iter().any(|file| Some(&*file.path) == self.path);
        self.purpose_of_list(&self.path.filter(|_| !is_script)?.file_name()?.to_string_lossy())
    }

    /// The index of each line that ends the hook or prints a refusal, in order, with what a match before it does.
    fn verdicts(&self) -> Vec<(usize, Option<Purpose>)> {
        let (Some(facts), Some(event)) = (self.version.facts(), self.version.hook.event) else { return Vec::new() };
        let line_of = |place: Place| {
            let location = facts.locate(place);
            let is_here = match &location.origin {
                Origin::File(file) => Some(&*file.path) == self.path,
                _ => self.path.is_none(),
            };
            let before = self.text.get(..location.span.start).filter(|_| is_here)?;
            Some(before.matches('\n').count())
        };
        let mut verdicts = Vec::new();
        for (place, cause) in facts.refusals(event) {
            let purpose = match cause.reason {
                Reason::Matched => Some(Purpose::Refuses),
                Reason::Unmatched => Some(Purpose::Allows),
                _ => None,
            };
            verdicts.extend(line_of(place).map(|line| (line, purpose)));
        }
        for (_, exit) in facts.final_exits().filter(|(ending, _)| !facts.may_block(ending, event)) {
            let is_chosen = exit.cause.reason == Reason::Matched && exit.cause.is_enclosing && exit.cause.is_selected;
            verdicts.extend(line_of(exit.place).map(|line| (line, is_chosen.then_some(Purpose::Allows))));
        }
        verdicts.sort_by_key(|(line, _)| *line);
        verdicts
    }
}
