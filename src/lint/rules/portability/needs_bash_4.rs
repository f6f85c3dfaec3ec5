use super::differences::{BASH_4_BUILTINS, BASH_4_SHELL_OPTIONS, BASH_4_VARIABLES};
use super::unportable_option::is_replaced_here;
use super::{ALL_SYSTEMS, Audience, Code, scan};
use crate::lint::{Context, Findings, Rule, Run, Severity};
use crate::platform::Platform;
use crate::script::Language;
use crate::shell::{Command, PartKind, Simple, Statement, Test, Word};
use crate::text::Span;

pub static RULE: Rule = Rule {
    name: "needs-bash-4",
    severity: Severity::Warning,
    summary: "Bash syntax that is newer than the bash of macOS",
    explanation: "macOS comes with bash 3.2, which has no `mapfile`, `declare -A`, `${name,,}` or `|&`. The command \
        fails there, its variable stays empty, and a guard finds nothing to object to. A script that looks at \
        `BASH_VERSINFO` or names Homebrew's bash is not reported. For a shared hook this is advice until `platforms` \
        in hookctl.toml names macOS.",
    evidence: "Seen in public bug reports. Not tried on macOS.",
    bad: &[hook!("SessionStart", "", r#""command": "bash -c 'echo \"Hello, ${USER,,}\"'""#), ALL_SYSTEMS],
    good: &[hook!("SessionStart", "", r#""command": "echo \"Hello, $USER\" | tr A-Z a-z""#), ALL_SYSTEMS],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    scan(context, find_new_syntax, |run, place, syntax| {
        let audience = Audience::of(run.hook, context);
        let Some(affected) = audience.affected_by(&[Platform::Macos]) else { return };
        let has_newer_bash = || audience.is_this_machine() && !has_text(run, "/bin/bash") && is_replaced_here("bash");
        let picks_bash = ["BASH_VERS", "homebrew/bin/bash", "/usr/local/bin/bash"].iter().any(|it| has_text(run, it));
        // Dash lacks it too, which `bash-syntax-in-sh` reports.
        let is_in_sh = || run.facts.texts.iter().any(|it| it.language == Language::Sh && it.place.contains(place));
        if picks_bash || has_newer_bash() || audience.includes(Platform::Linux) && is_in_sh() {
            return;
        }
        let message = format!("the bash of macOS is 3.2 and has no `{syntax}`, so this fails there");
        run.report(findings, place, message).severity(affected.severity).help(help_for(syntax));
    });
}

/// Unlike `Facts::mentions`, this sees a `#!` line.
fn has_text(run: &Run, wanted: &str) -> bool {
    run.facts.texts.iter().any(|text| run.facts.excerpt(text.place).contains(wanted))
}

fn help_for(syntax: &str) -> &'static str {
    match syntax {
        "mapfile" | "readarray" => "read the lines in a loop: `while IFS= read -r line; do lines+=(\"$line\"); done`",
        "${name,,}" | "${name^^}" => "change the case with `tr '[:upper:]' '[:lower:]'`, or the other way round",
        "|&" => "write `2>&1 |`",
        "&>>" => "write `>> FILE 2>&1`",
        "[[ -v name ]]" => "write `[[ -n ${name+set} ]]`",
        _ if syntax.ends_with("-A") => "look the values up with `case`",
        _ => "do without it, or test `BASH_VERSINFO` and stop with a message",
    }
}

/// The first use of each kind.
fn find_new_syntax(code: &Code) -> Vec<(Span, String)> {
    if !matches!(code.language, Language::Bash | Language::Sh) {
        return Vec::new();
    }
    let script = code.tree;
    let mut found: Vec<(Span, String)> = Vec::new();
    let mut add = |span: &Span, syntax: &str| {
        if found.iter().all(|known| known.1 != syntax) {
            found.push((span.clone(), syntax.into()));
        }
    };
    for bashism in script.bashisms {
        match bashism.syntax {
            "${name,,}" if code.text[bashism.span.clone()].contains('^') => add(&bashism.span, "${name^^}"),
            "${name,,}" | "|&" => add(&bashism.span, bashism.syntax),
            _ => {}
        }
    }
    script.walk(&mut |statement| find_in_statement(statement, code.text, &mut add));
    found
}

fn find_in_statement(statement: &Statement, text: &str, add: &mut dyn FnMut(&Span, &str)) {
    for redirect in statement.redirects {
        if redirect.operator == "&>>" {
            add(&redirect.span, "&>>");
        }
        find_in_word(&redirect.target, text, add);
    }
    match &statement.command {
        Command::Simple(simple) => {
            if let Some(syntax) = new_builtin(simple) {
                add(&simple.words[0].span, &syntax);
            }
            let values = simple.assignments.iter().chain(simple.declared).flat_map(|assignment| assignment.values);
            for word in simple.words.iter().chain(values) {
                find_in_word(word, text, add);
            }
        }
        Command::Test(test) => find_in_test(test, text, add),
        Command::Case { arms, .. } => {
            for end in arms.iter().filter_map(|arm| arm.body.last()).map(|last| last.span.end) {
                let after = text[end..].trim_start();
                if let Some(ending) = [";;&", ";&"].into_iter().find(|ending| after.starts_with(ending)) {
                    let start = text.len() - after.len();
                    add(&(start..start + ending.len()), ending);
                }
            }
        }
        _ => {}
    }
}

fn new_builtin(simple: &Simple) -> Option<String> {
    let (name, arguments) = simple.words.split_first()?;
    let (name, mut arguments) = (name.plain()?, arguments.iter().filter_map(Word::plain));
    if name == "shopt" {
        return arguments.find(|it| BASH_4_SHELL_OPTIONS.contains(it)).map(|option| format!("shopt -s {option}"));
    }
    let Some(new_letters) = BASH_4_BUILTINS.iter().find(|row| row.0 == name)?.1 else { return Some(name.into()) };
    let mut letters = arguments.filter_map(|argument| argument.strip_prefix('-')).flat_map(str::chars);
    letters.find(|letter| new_letters.contains(*letter)).map(|letter| format!("{name} -{letter}"))
}

fn find_in_test(test: &Test, text: &str, add: &mut dyn FnMut(&Span, &str)) {
    match test {
        Test::Unary { operator: "-v", operand } => add(&operand.span, "[[ -v name ]]"),
        Test::Word(word) | Test::Unary { operand: word, .. } => find_in_word(word, text, add),
        Test::Binary { left, right, .. } => {
            find_in_word(left, text, add);
            find_in_word(right, text, add);
        }
        Test::Not(inner) => find_in_test(inner, text, add),
        Test::Joined(left, _, right) => {
            find_in_test(left, text, add);
            find_in_test(right, text, add);
        }
    }
}

fn find_in_word(word: &Word, text: &str, add: &mut dyn FnMut(&Span, &str)) {
    for part in word.parts {
        let PartKind::Variable { name, .. } = part.kind else { continue };
        let written = &text[part.span.clone()];
        let after_name = written.split_once(name).map_or("", |(_, rest)| rest);
        if BASH_4_VARIABLES.contains(&name) && matches!(after_name, "" | "}") {
            add(&part.span, name);
        } else if after_name.starts_with("[-") {
            add(&part.span, "${name[-1]}");
        } else if after_name.starts_with('@') && !written.starts_with("${!") {
            add(&part.span, "${name@Q}");
        }
    }
}
