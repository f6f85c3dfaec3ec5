//! What the common programs write, contact and install.

use crate::script::domain::{Abstract, taint_of};
use crate::script::facts::{EffectKind, FileChange, Taint};
use crate::script::interpreter::command_line::{Line, is_one_of};
use crate::script::interpreter::effects::pattern_of;
use crate::script::interpreter::io::Stdin;
use crate::script::interpreter::machine::Machine;
use crate::script::source::Place;

/// They change nothing and contact nobody, whatever their arguments.
const READ_ONLY: &[&str] = &[
    "jq",
    "jaq",
    "gojq",
    "grep",
    "egrep",
    "fgrep",
    "cat",
    "head",
    "tail",
    "tr",
    "cut",
    "wc",
    "md5sum",
    "sha256sum",
    "shasum",
    "dirname",
    "basename",
    "realpath",
    "readlink",
    "date",
    "ls",
    "stat",
    "uname",
    "whoami",
    "hostname",
    "id",
    "du",
    "df",
    "ps",
    "pgrep",
    "diff",
    "expr",
    "seq",
    "bc",
    "tput",
    "sleep",
    "xargs",
];

const READ_ONLY_IN_GIT: &[&str] =
    &["rev-parse", "status", "diff", "diff-index", "log", "show", "ls-files", "check-ignore", "rev-list", "merge-base"];

/// The options of curl that take a value, so that the value is not taken for the address.
const VALUED_IN_CURL: &[&str] = &[
    "-X",
    "-H",
    "-d",
    "-F",
    "-o",
    "-u",
    "-m",
    "-w",
    "-A",
    "-T",
    "--request",
    "--header",
    "--data",
    "--data-binary",
    "--data-raw",
    "--data-urlencode",
    "--json",
    "--form",
    "--form-string",
    "--output",
    "--user",
    "--max-time",
    "--connect-timeout",
    "--retry",
];

impl<'a> Machine<'a, '_> {
    /// Records the run of a program, with what it is known to do.
    pub(super) fn record_program(&mut self, name: &str, arguments: &[Abstract<'a>], place: Place) {
        let piped = if let Stdin::Piped(value) = self.stdin { value.taint } else { Taint::NONE };
        let inflow = piped | taint_of(arguments);
        let is_known = is_read_only(name, arguments) || self.record_changes(name, arguments, inflow, place);
        self.record_effect(EffectKind::RunsProgram { is_known }, Some(name), inflow, place);
    }

    /// Says whether that is all that the program does.
    fn record_changes(&mut self, name: &str, arguments: &[Abstract<'a>], inflow: Taint, place: Place) -> bool {
        let line = Line::split(arguments, |option| usize::from(name == "curl" && VALUED_IN_CURL.contains(&option)));
        let operands = line.operands.as_slice();
        let (change, paths) = match name {
            "curl" | "wget" => {
                let url = operands.iter().find(|word| pattern_of(word).is_some_and(|it| it.contains("://")));
                self.record_request(&url.or(operands.last()).map(|url| **url).unwrap_or_default(), inflow, place);
                return false;
            }
            "npm" | "pnpm" | "yarn" | "bun" | "pip" | "pip3" | "cargo" | "brew" | "gem"
                if operands.first().is_some_and(|task| is_one_of(task, &["install", "add", "i", "ci"])) =>
            {
                let package = operands.get(1).and_then(|word| pattern_of(word));
                self.record_effect(EffectKind::InstallsPackage, package.as_deref(), Taint::NONE, place);
                return false;
            }
            "tee" if line.has(&['a'], "--append") => (FileChange::Append, operands),
            "tee" | "touch" | "mv" => (FileChange::Replace, operands),
            "rm" | "rmdir" => (FileChange::Remove, operands),
            "mkdir" => (FileChange::Other, operands),
            "chmod" | "chown" | "cp" | "ln" if !operands.is_empty() => {
                (FileChange::Other, &operands[operands.len() - 1..])
            }
            _ => return false,
        };
        for path in paths {
            self.record_write(change, path, inflow, place);
        }
        true
    }
}

fn is_read_only(name: &str, arguments: &[Abstract]) -> bool {
    let line =
        Line::split(arguments, |option| usize::from(matches!((name, option), ("git", "-C") | ("awk", "-v" | "-F"))));
    let first = line.operands.first().and_then(|word| word.as_str());
    let has_option =
        |names: &[&str]| line.options.iter().any(|(option, _)| names.iter().any(|it| option.starts_with(it)));
    match name {
        "rg" => !has_option(&["--pre"]),
        "sort" | "base64" => !line.has(&['o'], "--output") && !has_option(&["--output", "--compress"]),
        "uniq" => line.operands.len() < 2,
        "find" => !has_option(&["-exec", "-ok", "-delete", "-fprint", "-fls"]),
        "sed" => {
            let scripts = if line.has(&['e'], "--expression") {
                &line.operands[..]
            } else {
                line.operands.get(..1).unwrap_or_default()
            };
            !line.has(&['i', 'f'], "--file")
                && !has_option(&["--in-place", "--file", "--expression="])
                && scripts.iter().all(|script| pattern_of(script).is_some_and(|it| sed_only_filters(&it)))
        }
        "awk" => !line.has(&['f', 'i'], "--file") && first.is_some_and(|program| awk_only_filters(&program)),
        "git" if has_option(&["-c", "--output", "--exec"]) => false,
        "git" if matches!(first.as_deref(), Some("branch")) => has_option(&["--show-current"]),
        "git" if matches!(first.as_deref(), Some("symbolic-ref")) => {
            line.operands.len() == 2 && !line.has(&['d'], "--delete")
        }
        "git" => first.is_some_and(|subcommand| READ_ONLY_IN_GIT.contains(&&*subcommand)),
        _ => READ_ONLY.contains(&name),
    }
}

/// Whether no word could be the `w` that writes a file or the `e` that runs a command, alone or among flags.
fn sed_only_filters(script: &str) -> bool {
    let is_flags =
        |word: &str| word.contains(['w', 'W', 'e']) && word.chars().all(|letter| "wWegpiImM".contains(letter));
    !script.split(|character: char| !character.is_ascii_alphabetic()).any(is_flags)
}

/// Whether it neither starts a command nor redirects what it prints.
fn awk_only_filters(program: &str) -> bool {
    let redirects = |(start, _)| {
        let mut is_quoted = false;
        let mut characters = program[start..].chars();
        while let Some(character) = characters.next() {
            match character {
                '\\' => _ = characters.next(),
                '"' => is_quoted = !is_quoted,
                '>' | '|' if !is_quoted => return true,
                ';' | '}' | '\n' if !is_quoted => return false,
                _ => {}
            }
        }
        false
    };
    let calls_system = program.split("system").skip(1).any(|after| after.trim_start().starts_with('('));
    !calls_system && !program.contains("getline") && !program.match_indices("print").any(redirects)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_filters_from_scripts_that_write() {
        assert!(awk_only_filters(r#"/a|b/ && NR > 1 { print "x > y"; n = a > b }"#));
        for program in [r#"{ print $1 > "log" }"#, r#"{ printf "%s", $0 | "sh" }"#, r#"{ system ("id") }"#] {
            assert!(!awk_only_filters(program), "{program}");
        }
        assert!(sed_only_filters("s/new/old/g"));
        assert!(!sed_only_filters("s/a/b/gw log") && !sed_only_filters("1e date"));
    }
}
