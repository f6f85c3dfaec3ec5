use super::code::Call;
use super::differences::{LETTERS_WITH_VALUES, MISSING_OPTIONS, MissingOption, Spelling};
use super::{ALL_SYSTEMS, Audience, Code, scan};
use crate::lint::{Context, Findings, Rule, Severity};
use crate::text::{Span, file_name};

pub static RULE: Rule = Rule {
    name: "unportable-option",
    severity: Severity::Warning,
    summary: "An option that only GNU's or only BSD's version of a program has",
    explanation: "Linux and Git for Windows have GNU's tools, and macOS has BSD's. With `grep -P`, `date -d` or \
        `stat -c` the command fails on macOS and gives no output, so a guard's test is always false. `sed -i ''` and \
        `date -v` fail on the others. Code that asks which system it is on, or tries both spellings, is not reported. \
        For a shared hook this is advice until `platforms` in hookctl.toml names the system.",
    evidence: "Seen in public bug reports. Not tried on macOS or Windows.",
    bad: &[
        hook!("SessionStart", "", r#""command": "git branch --show-current | grep -oP '[A-Z]+-\\d+'""#),
        ALL_SYSTEMS,
    ],
    good: &[
        hook!("SessionStart", "", r#""command": "git branch --show-current | grep -oE '[A-Z]+-[0-9]+'""#),
        ALL_SYSTEMS,
    ],
    check,
};

struct Use {
    option: &'static MissingOption,
    spelling: Spelling,
}

fn check(context: &Context, findings: &mut Findings) {
    scan(context, find_uses, |run, place, Use { option, spelling }| {
        let audience = Audience::of(run.hook, context);
        let Some(affected) = audience.affected_by(option.missing_on) else { return };
        if audience.is_this_machine() && is_replaced_here(option.program) {
            return;
        }
        let written = match spelling {
            Spelling::Letter(letter) => format!("-{letter}"),
            Spelling::Word(text) | Spelling::Before(_, _, text) => (*text).into(),
            Spelling::Within(text) => format!("'{text}'"),
        };
        let (program, systems) = (option.program, affected.systems);
        let message = format!("`{program} {written}` fails or means something else on {systems}");
        run.report(findings, place, message).severity(affected.severity).help(option.help);
    });
}

/// Whether the user has put another version before the system's, as Homebrew's `gnubin` does.
pub(super) fn is_replaced_here(program: &str) -> bool {
    which::which(program)
        .is_ok_and(|path| path.starts_with("/opt") || path.starts_with("/usr/local") || path.starts_with("/nix"))
}

fn find_uses(code: &Code) -> Vec<(Span, Use)> {
    let calls = code.calls(|program| {
        let name = file_name(program);
        MISSING_OPTIONS.iter().any(|option| option.program == name)
    });
    let mut uses = Vec::new();
    for call in calls.iter().filter(|call| !call.has_fallback()) {
        let name = call.name();
        for option in MISSING_OPTIONS.iter().filter(|option| option.program == name) {
            if let Some(&spelling) = option.spellings.iter().find(|spelling| has(call, **spelling)) {
                uses.push((call.span.clone(), Use { option, spelling }));
            }
        }
    }
    if uses.is_empty() || code.tells_systems_apart() {
        return Vec::new();
    }
    // Code that has both spellings, or asks for the version, picks the right one.
    let is_used = |option: &&MissingOption| {
        let mut own = calls.iter().filter(|call| call.name() == option.program);
        let is_option = !matches!(option.spellings[0], Spelling::Within(_));
        is_option && own.any(|call| option.spellings.iter().any(|spelling| has(call, *spelling)))
    };
    let used: Vec<&MissingOption> = MISSING_OPTIONS.iter().filter(is_used).collect();
    let versioned: Vec<&str> = calls.iter().filter(|it| has(it, Spelling::Word("--version"))).map(Call::name).collect();
    uses.retain(|(_, Use { option, .. })| {
        let has_twin =
            used.iter().any(|other| other.program == option.program && other.missing_on != option.missing_on);
        !has_twin && !versioned.contains(&option.program)
    });
    uses
}

fn has(call: &Call, spelling: Spelling) -> bool {
    let name = call.name();
    let with_value = LETTERS_WITH_VALUES.iter().find(|row| row.0 == name).map_or("", |row| row.1);
    for (index, argument) in call.arguments.iter().enumerate() {
        let Some(argument) = argument.as_deref() else { continue };
        // What follows the program that `xargs` runs is that program's.
        if argument == "--" || name == "xargs" && argument.starts_with(char::is_alphabetic) {
            break;
        }
        let cluster = argument.strip_prefix('-').filter(|rest| !rest.starts_with('-')).unwrap_or_default();
        let value_start = cluster.find(|c: char| with_value.contains(c)).map_or(cluster.len(), |at| at + 1);
        let letters = cluster[..value_start].split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        let is_there = match spelling {
            Spelling::Letter(letter) => letters.contains(letter),
            Spelling::Within(part) => {
                let has_other_syntax = || {
                    has(call, Spelling::Letter('P'))
                        || has(call, Spelling::Letter('F'))
                        || has(call, Spelling::Word("--perl-regexp"))
                };
                argument.replace("\\\\", "").contains(part) && !has_other_syntax()
            }
            Spelling::Word(word) => argument.split('=').next() == Some(word),
            Spelling::Before(letter, fits, _) => {
                let next = call.arguments.get(index + 1).and_then(Option::as_deref);
                letters == cluster && letters.ends_with(letter) && fits(next)
            }
        };
        if is_there {
            return true;
        }
    }
    false
}
