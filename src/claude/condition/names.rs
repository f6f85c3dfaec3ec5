//! Commands of which Claude Code knows only the names: one plain command whose arguments are unknown.

use super::wrappers;
use crate::shell::{Command, Modifier, PartKind, Quoting, Script, Statement, Word};

/// Commands that can run their arguments, besides the wrappers.
const RUNS_CODE: &[&str] = &[
    "eval", "source", ".", "sh", "bash", "zsh", "dash", "python", "python3", "node", "perl", "ruby", "awk", "find",
    "su", "trap", "printf", "read", "test", "[", "alias", "export", "declare", "local", "chroot", "parallel",
    "busybox",
];

pub fn of(script: &Script, source: &str) -> Option<Vec<String>> {
    let mut names = Vec::new();
    let is_plain = !source.contains(['\'', '\\']) && collect(&script.body, source, &mut names).is_some();
    // Without any expansion it was something else that was not understood.
    (is_plain && source.contains(['$', '`'])).then_some(names)
}

fn collect(list: &[Statement], source: &str, names: &mut Vec<String>) -> Option<()> {
    let [statement @ Statement { command: Command::Simple(simple), is_negated: false, .. }] = list else { return None };
    let name = simple.name().filter(|name| source.get(simple.words[0].span.clone()) == Some(name))?;
    let base = name.rsplit('/').next()?;
    let is_plain = statement.redirects.is_empty() && simple.assignments.is_empty();
    (is_plain && !RUNS_CODE.contains(&base) && !wrappers::is_wrapper(base)).then(|| names.push(name.clone()))?;
    simple.words[1..].iter().try_for_each(|word| argument(word, source, names))
}

fn argument(word: &Word, source: &str, names: &mut Vec<String>) -> Option<()> {
    word.parts.iter().try_for_each(|part| match &part.kind {
        PartKind::Literal(text) => (part.quoting != Quoting::None || !text.contains('$')).then_some(()),
        PartKind::Substitution(list) => collect(list, source, names),
        PartKind::Variable { name, modifier: Modifier::None } => {
            (source.get(word.span.clone())?.strip_prefix('$') == Some(name)).then_some(())
        }
        _ => None,
    })
}
