//! The patterns that a change takes from a guard's list of what to block, or adds to its list of what to let through.
//!
//! The facts say where a guard blocks, but not which texts lead there. Those are read from the changed lines, and only
//! where the lines are plainly a list or a match. In doubt there is no pattern, and the hook is merely "changed".

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::side::Version;
use super::{ScriptChange, scripts};
use crate::script::{Origin, Place, Reason};

/// What a line has if it matches a text against a pattern.
const MATCHING: [&str; 13] = [
    "grep ",
    "=~",
    "==",
    "re.search",
    "re.match",
    "re.compile",
    ".test(",
    ".match(",
    ".includes(",
    "startswith(",
    "endswith(",
    " in ",
    "-match ",
];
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

const NEUTRAL: [&str; 4] = ["pattern", "rule", "check", "regex"];

/// A match counts as an exception only if the exit comes within this many lines. Further on, it may set a flag.
const NEAR: usize = 2;
/// A text with more words is a message.
const MAX_WORDS: usize = 6;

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

/// A script of one version, or with no `path` the handler's own command.
struct Code<'a> {
    version: Version<'a>,
    path: Option<&'a Path>,
    text: String,
}

pub fn compare(old: Version, new: Version, scripts: &[Arc<ScriptChange>]) -> Patterns {
    let (mut removed, mut added) = (Vec::new(), Vec::new());
    let mut all_new = String::new();
    let mut collect = |before: Code, after: Code| {
        removed.extend(before.patterns_missing_from(&after));
        added.extend(after.patterns_missing_from(&before));
        all_new.extend(after.text.lines().filter(|line| !is_comment(line)).flat_map(|line| [line, "\n"]));
    };
    collect(Code::of_command(old), Code::of_command(new));
    for change in scripts {
        let earlier = change.renamed_from.as_deref().unwrap_or(&change.path);
        collect(Code::of_file(old, earlier), Code::of_file(new, &change.path));
    }

    let only = |these: &[(String, Option<Purpose>)], those: &[(String, Option<Purpose>)], purpose| {
        let is_own = |(text, own): &&(String, _)| *own == Some(purpose) && those.iter().all(|other| other.0 != *text);
        these.iter().filter(is_own).map(|(text, _)| text.clone()).collect::<BTreeSet<_>>()
    };
    let mut lost = only(&removed, &added, Purpose::Refuses);
    lost.retain(|pattern| !all_new.contains(pattern));
    // A pattern that gives way to another may have been respelt or widened.
    let is_respelt = only(&added, &removed, Purpose::Refuses).len() >= lost.len();
    let is_allowed_respelt = !only(&removed, &added, Purpose::Allows).is_empty();
    Patterns {
        are_all_kept: !removed.is_empty() && removed.iter().all(|(pattern, _)| all_new.contains(pattern)),
        no_longer_refused: if is_respelt { Vec::new() } else { lost.into_iter().collect() },
        newly_allowed: if is_allowed_respelt {
            Vec::new()
        } else {
            Vec::from_iter(only(&added, &removed, Purpose::Allows))
        },
    }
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
    fn patterns_missing_from(&self, other: &Code) -> Vec<(String, Option<Purpose>)> {
        let kept: BTreeSet<&str> = other.text.lines().map(str::trim).collect();
        let lines: Vec<&str> = self.text.lines().map(str::trim).collect();
        let verdicts = self.verdicts();
        let mut found = Vec::new();
        for (index, line) in lines.iter().enumerate().filter(|(_, line)| !kept.contains(*line) && !is_comment(line)) {
            let patterns = alternatives(line);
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
            found.extend(patterns.into_iter().map(|pattern| (pattern, purpose)));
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

pub fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty() || ["#", "//", "/*", "* "].iter().any(|start| line.starts_with(start))
}

/// `"rm -rf",`, `(r"sudo", "why"),` or `/x/i,`.
fn is_list_item(line: &str) -> bool {
    let start = line.trim_start_matches(['(', '[', '{', ' ']).trim_start_matches("re.compile(").trim_start_matches('r');
    start.starts_with(['"', '\'', '/']) && !line.contains("exit")
}

/// What stands before the `=` in `const BLOCKED =`.
fn is_declaration(name: &str) -> bool {
    let is_plain = |character: char| character.is_alphanumeric() || "_ :[]-".contains(character);
    name.chars().all(is_plain) && !["if ", "elif ", "["].iter().any(|start| name.starts_with(start))
}

fn is_match(line: &str) -> bool {
    is_case_arm(line) || MATCHING.iter().any(|sign| line.contains(sign))
}

/// `*.env|*.pem) exit 2 ;;`
fn is_case_arm(line: &str) -> bool {
    line.split_once(')').is_some_and(|(head, _)| head.contains('*') && !head.contains(['(', '$']))
}

/// The parts between `|` of the texts that a line matches against. Its messages are not among them.
fn alternatives(line: &str) -> Vec<String> {
    let ends = ["; then", "&& {", "&& echo", "&& exit", ": print", ": sys.", ") {"];
    let condition = ends.iter().filter_map(|end| line.rfind(end)).min().map_or(line, |end| &line[..end]);
    let mut texts = match line.split_once(')') {
        Some((head, _)) if is_case_arm(line) => vec![head.rsplit(" in ").next().unwrap_or(head)],
        _ if let Some((_, regex)) = condition.split_once("=~ ") => vec![regex.split(" ]]").next().unwrap_or(regex)],
        _ => literals(condition),
    };
    if texts.is_empty() && !line.contains(['=', '(', ';', '{', '}', '[', ']']) {
        texts.push(line);
    }
    // In `(r"sudo", "Do not use sudo")` the second is the message.
    if is_list_item(line) && line.starts_with(['(', '[', '{']) {
        texts.truncate(1);
    }
    let is_pattern = |text: &&str| {
        let is_message = !text.contains('|') && text.split(' ').count() > MAX_WORDS || text.contains(". ");
        !text.starts_with(['$', '%']) && !text.starts_with(".tool_") && !is_message
    };
    let parts = texts.into_iter().filter(is_pattern).flat_map(|text| {
        let mut is_in_class = false;
        text.split(move |character| {
            is_in_class = character == '[' || is_in_class && character != ']';
            !is_in_class && matches!(character, '|' | '(' | ')')
        })
    });
    let parts = parts.map(|part| part.trim_matches([' ', '"', '\'', '*', '^', '$']).trim_start_matches("?:"));
    parts.filter(|part| part.contains(char::is_alphanumeric)).map(str::to_owned).collect()
}

/// What stands between quotes, and between the slashes of a JavaScript regular expression.
fn literals(line: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut open: Option<(char, usize)> = None;
    let mut previous = ' ';
    for (offset, character) in line.char_indices() {
        match open {
            Some((quote, start)) if character == quote && previous != '\\' => {
                found.push(&line[start..offset]);
                open = None;
            }
            None if character == '#' && previous == ' ' => break,
            None if matches!(character, '"' | '\'') || character == '/' && " ([!".contains(previous) => {
                open = Some((character, offset + 1));
            }
            _ => {}
        }
        previous = character;
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_patterns_of_a_line_and_not_its_message() {
        for (line, expected) in [
            (r#"if echo "$c" | grep -qE 'rm -rf|(sudo|su) '; then echo "no" >&2; fi"#, &["rm -rf", "sudo", "su"][..]),
            (r#"*.env|*"git push"*) echo "no"; exit 2 ;;"#, &[".env", "git push"]),
            (r#"[[ $c =~ ^(rm|dd) ]] && exit 2"#, &["rm", "dd"]),
            (r#"(r"\bsudo\b", "Do not use sudo"),  # "root""#, &[r"\bsudo\b"]),
            (r#"if (/rm -rf|mkfs/.test(command)) {"#, &["rm -rf", "mkfs"]),
            (r#"printf '%s' "$c" | grep -E 'git[^;|]*clean'"#, &["git[^;|]*clean"]),
            (r#"BLOCKED = ["a", 'b']"#, &["a", "b"]),
        ] {
            assert_eq!(alternatives(line), expected, "{line}");
        }
    }
}
