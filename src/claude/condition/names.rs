//! Commands of which Claude Code knows only the names: one plain command whose arguments are unknown.

use super::wrappers;
use crate::shell::{Command, Modifier, PartKind, Quoting, Script, Statement, Word};

/// Commands that can run their arguments or change the shell, besides the wrappers.
const RUNS_CODE: &str = ". : [ alias bind compgen complete coproc declare enable eval exit export fc getopts hash jobs \
    let local mapfile printf read readonly return set shift shopt source test trap typeset unset wait \
    sh bash zsh dash fish ksh csh tcsh pwsh python node nodejs deno bun perl ruby php lua expect awk gawk mawk \
    busybox chroot find parallel runuser script su";

pub fn of(script: &Script, source: &str) -> Option<Vec<String>> {
    let mut names = Vec::new();
    collect(script.body, source, &mut names)?;
    // Without any expansion it was something else that was not understood.
    source.contains(['$', '`']).then_some(names)
}

fn runs_code(name: &str) -> bool {
    let unversioned = name.trim_end_matches(".exe").trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    wrappers::is_wrapper(name) || RUNS_CODE.split(' ').any(|known| known == name || known == unversioned)
}

fn collect(list: &[Statement], source: &str, names: &mut Vec<String>) -> Option<()> {
    let [statement @ Statement { command: Command::Simple(simple), is_negated: false, .. }] = list else { return None };
    let name = simple.name().filter(|name| source.get(simple.words[0].span.clone()) == Some(name))?;
    let base = name.rsplit('/').next()?;
    let is_plain = statement.redirects.is_empty() && simple.assignments.is_empty();
    (is_plain && !runs_code(base)).then(|| names.push(name.clone()))?;
    simple.words[1..].iter().try_for_each(|word| argument(word, source, names))
}

fn argument(word: &Word, source: &str, names: &mut Vec<String>) -> Option<()> {
    let written = source.get(word.span.clone())?;
    let is_flag_with_text = written.starts_with('-') && written.contains('"') && word.literal().is_none();
    word.parts.iter().try_for_each(|part| match &part.kind {
        PartKind::Literal(_) => match part.quoting {
            Quoting::None => !source.get(part.span.clone())?.contains(['$', '\\']),
            Quoting::Single => false,
            Quoting::Double => !is_flag_with_text,
        }
        .then_some(()),
        PartKind::Substitution(list) => collect(list, source, names),
        PartKind::Variable { name, modifier: Modifier::None } => {
            (written.strip_prefix('$') == Some(*name)).then_some(())
        }
        _ => None,
    })
}
