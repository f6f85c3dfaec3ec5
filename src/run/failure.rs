//! Tells a hook that broke from one that decided.
//!
//! The exit status is not enough: Python and dash exit 2 when the script is missing, as a guard does to block, and
//! `|| true` hides any status. So stderr is read too, for what an interpreter says about the hook's own code.

use std::fmt;

use crate::claude::Handler;
use crate::claude::outcome::{Decision, Ending, Outcome, Reply};
use crate::claude::output::Output;
use crate::settings::hookctl_toml::Failure;
use crate::text::file_name;

/// In lower case: how shells, interpreters and launchers say that the program or script is not there.
const CANNOT_START: &[&str] = &[
    "can't open",
    "cannot open",
    "no such file",
    "not found",
    "permission denied",
    "cannot find module",
    "failed to spawn",
    "is not recognized as",
];
/// How the programs that a shell guard reads the event with refuse their arguments.
const MALFORMED_CALLS: &[&str] = &[
    "jq: error: syntax error",
    "jq: Unknown option",
    "grep: Unmatched",
    "grep: Invalid",
    "grep: invalid option",
    "grep: unrecognized option",
];
const SHELLS: &[&str] = &["sh", "bash", "dash", "zsh"];

#[derive(Clone, Debug, PartialEq)]
pub struct Breakdown {
    pub failure: Failure,
    /// What shows it: a line of stderr, or how the hook ended.
    pub evidence: String,
}

/// To follow the hook's name.
impl fmt::Display for Breakdown {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.failure {
            Failure::CannotStart => write!(formatter, "could not start ({})", self.evidence),
            Failure::Crash => write!(formatter, "crashed ({})", self.evidence),
            Failure::Timeout => write!(formatter, "timed out"),
        }
    }
}

impl Breakdown {
    pub(super) fn of(handler: &Handler, reply: &Reply, outcome: &Outcome) -> Option<Self> {
        let because = |failure, evidence: String| Some(Self { failure, evidence });
        // PowerShell colours its errors even in a pipe.
        let stderr = anstream::adapter::strip_str(&reply.stderr).to_string();
        let output = Output::read(&reply.stdout);
        let has_decided = matches!(output, Output::Json(_)) && outcome.decision != Decision::None;
        let ending = || match stderr.trim().lines().next_back() {
            Some(line) => format!("{}: {line}", reply.ending),
            None => reply.ending.to_string(),
        };
        match &reply.ending {
            Ending::TimedOut => return because(Failure::Timeout, ending()),
            Ending::Failed(reason) => return because(Failure::CannotStart, reason.clone()),
            _ => {}
        }
        if let Some(diagnosed) = diagnose(&command_line(handler), &stderr, reply.ending == Ending::Exit(0)) {
            return Some(diagnosed);
        }
        match (&reply.ending, output) {
            (Ending::Exit(2), _) => None,
            (Ending::Exit(0) | Ending::Http(200..300), Output::Invalid(why)) => because(Failure::Crash, why),
            (Ending::Exit(0) | Ending::Http(200..300), _) => None,
            (Ending::Exit(126 | 127), _) => because(Failure::CannotStart, ending()),
            (Ending::Exit(_), _) if has_decided => None,
            _ => because(Failure::Crash, ending()),
        }
    }
}

/// A handler's command and arguments, joined by spaces.
pub fn command_line(handler: &Handler) -> String {
    let words = handler.command().into_iter().chain(handler.args().unwrap_or_default());
    words.filter_map(|word| word.as_str()).collect::<Vec<_>>().join(" ")
}

/// A hook may pass on such messages about other files, as a linter does. Only those about its own code count.
fn diagnose(command: &str, stderr: &str, has_succeeded: bool) -> Option<Breakdown> {
    let lines: Vec<&str> = stderr.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let last = *lines.last()?;
    let found = |failure, line: &str| Some(Breakdown { failure, evidence: line.to_owned() });
    let cannot_start = |line: &str| CANNOT_START.iter().any(|words| line.to_lowercase().contains(words));
    for &line in lines.iter().rev() {
        let Some((speaker, message)) = shell_diagnostic(line) else { continue };
        // A hook that succeeds may have tried a program and fallen back on another.
        let is_fallback =
            has_succeeded && command.contains("||") && message.ends_with("not found") && !message.contains('/');
        // Before the hook's own last words, only a missing program or library shows that it did not decide.
        let counts = match line == last {
            true => SHELLS.contains(&file_name(speaker)) || is_own(speaker, command),
            false => is_own(speaker, command) && cannot_start(message),
        };
        if counts && !is_fallback {
            return found(if cannot_start(message) { Failure::CannotStart } else { Failure::Crash }, line);
        }
    }
    if let Some(line) = lines.iter().find(|line| MALFORMED_CALLS.iter().any(|start| line.starts_with(start))) {
        return found(Failure::Crash, line);
    }
    if let Some(line) = lines.iter().find(|line| cannot_start(line) && is_launch_error(line, command)) {
        return found(Failure::CannotStart, line);
    }
    if lines.iter().filter_map(|line| stack_frame(line)).any(|file| is_own(file, command)) {
        let error = lines.iter().rfind(|line| line.split(':').next().is_some_and(|name| name.ends_with("Error")));
        return found(Failure::Crash, error.unwrap_or(&last));
    }
    let is_usage_error = last.split_once(": error: ").is_some_and(|(script, _)| is_own(script, command))
        && lines[0].starts_with("usage: ");
    let is_go_panic = lines[0].starts_with("panic: ") && stderr.contains("\ngoroutine ");
    match (is_usage_error, is_go_panic) {
        (true, _) => found(Failure::Crash, last),
        (_, true) => found(Failure::Crash, lines[0]),
        _ => None,
    }
}

/// The script and the message of dash's `x.sh: 3: ...`, or of bash's `x.sh: line 3: ...` and `sh: -c: line 1: ...`.
fn shell_diagnostic(line: &str) -> Option<(&str, &str)> {
    let (speaker, rest) = line.split_once(": ")?;
    let (place, message) = rest.trim_start_matches("-c: ").split_once(": ")?;
    place.trim_start_matches("line ").parse::<u32>().ok().map(|_| (speaker, message))
}

/// Whether an interpreter or launcher speaks, about the script that the command gives it.
fn is_launch_error(line: &str, command: &str) -> bool {
    const OPENINGS: &[&str] = &[
        "Error: Cannot find module",
        "error: Failed to spawn",
        "Can't open perl script",
        "The term '",
        "The argument '",
    ];
    let speaker = line.split_once(": ").map_or("", |(speaker, _)| file_name(speaker));
    let is_interpreter = SHELLS.contains(&speaker)
        || speaker.to_lowercase().starts_with("python")
        || ["ruby", "awk"].contains(&speaker)
        || OPENINGS.iter().any(|opening| line.contains(opening));
    let mut words = line.split([' ', '\'', '"', '`', ':']).skip(1);
    is_interpreter && words.any(|word| word.contains(['/', '\\', '.']) && is_own(word, command))
}

/// The file in a line of Python's or Node's stack trace.
fn stack_frame(line: &str) -> Option<&str> {
    if let Some(python) = line.strip_prefix("File \"") {
        return python.split_once("\", line ").map(|(file, _)| file);
    }
    let place = line.strip_prefix("at ")?.trim_end_matches(')');
    let file = place.trim_end_matches(|c: char| c.is_ascii_digit() || c == ':');
    (file.len() < place.len()).then(|| file.rsplit('(').next().unwrap_or(file))
}

/// Whether `file` is code of the hook: named by its command, written in it, or kept among the hooks.
fn is_own(file: &str, command: &str) -> bool {
    let name = file_name(file);
    let is_named = command.split(|c: char| c.is_whitespace() || "/\\\"';|&()".contains(c)).any(|word| word == name);
    let is_inline = ["<string>", "<stdin>", "[eval]"].contains(&name);
    !name.is_empty() && is_named || is_inline || file.replace('\\', "/").contains(".claude/hooks/")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn failure(command: &str, stderr: &str) -> Option<Failure> {
        diagnose(command, stderr, false).map(|breakdown| breakdown.failure)
    }

    #[test]
    fn knows_how_each_launcher_misses_its_script() {
        for (command, stderr) in [
            ("python3 g.py", "python3: can't open file '/my p/g.py': [Errno 2] No such file or directory"),
            ("py g.py", r"C:\Python\python.exe: can't open file 'C:\\p\\g.py': [Errno 2] No such file or directory"),
            ("sh g.sh", "sh: 0: cannot open g.sh: No such file"),
            ("bash g.sh || exit 2", "bash: g.sh: No such file or directory"),
            ("bash g.sh", "g.sh: line 2: jq: command not found\nBlocked: no command"),
            ("./g || exit 2", "/bin/sh: line 1: ./g: Permission denied"),
            ("uv run g.py", "error: Failed to spawn: `g.py`\n  Caused by: No such file or directory (os error 2)"),
            ("perl g.pl", "Can't open perl script \"g.pl\": No such file or directory"),
            ("node g.js || exit 2", "Error: Cannot find module '/p/g.js'\n    at x (node:internal/a:1:2)\nNode.js v22"),
            ("& ./g.ps1", "&: The term './g.ps1' is not recognized as a name of a cmdlet"),
        ] {
            assert_eq!(failure(command, stderr), Some(Failure::CannotStart), "{stderr}");
        }
    }

    #[test]
    fn knows_a_crash_that_ends_in_exit_2() {
        for (command, stderr) in [
            ("./g.sh", "./g.sh: 2: set: Illegal option -o pipefail"),
            ("bash g.sh", "g.sh: line 3: syntax error near unexpected token `fi'\ng.sh: line 3: `fi'"),
            ("if", "/bin/sh: -c: line 2: syntax error: unexpected end of file"),
            ("python3 g.py || exit 2", "Traceback (most recent call last):\n  File \"/p/g.py\", line 1\nKeyError: 'a'"),
            ("node g.js || exit 2", "TypeError: x\n    at Object.<anonymous> (/p/g.js:1:7)\nNode.js v22"),
            ("python3 g.py --x", "usage: g.py [-h]\ng.py: error: unrecognized arguments: --x"),
            ("bash g.sh", "jq: Unknown option --raw\nUse jq --help for help with command-line options"),
            ("bash g.sh", "grep: Unmatched ( or \\("),
            ("bash g.sh", "Traceback (most recent call last):\n  File \"<string>\", line 1\nModuleNotFoundError: x"),
        ] {
            assert_eq!(failure(command, stderr), Some(Failure::Crash), "{stderr}");
        }
    }

    #[test]
    fn a_guards_own_words_are_no_failure() {
        for stderr in [
            "g.sh: permission denied for .env",
            "Blocked by g.sh: config not found",
            "deploy.sh: line 3: syntax error near unexpected token `fi'",
            "Traceback (most recent call last):\n  File \"tests/test_a.py\", line 1\nAssertionError",
            "bash: rm is not found on the allowlist.",
        ] {
            assert_eq!(failure("bash g.sh", stderr), None, "{stderr}");
        }
        assert_eq!(diagnose("python3 g.py || python g.py", "sh: 1: python3: not found", true), None);
    }
}
