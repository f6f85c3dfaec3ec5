use super::{Audience, Code, is_powershell_in_sh, scan};
use crate::lint::rules::example::{GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::rules::overlap::demote_merging_fixes;
use crate::lint::{Context, Findings, Rule, Run, Severity};
use crate::platform::Platform;
use crate::script::{Language, Launch, Nesting, Origin};
use crate::shell::{Command, PartKind, Quoting, RedirectKind, Word};
use crate::text::{Span, Splice, apply, file_name, has_drive};

pub static RULE: Rule = Rule {
    name: "windows-path",
    severity: Severity::Error,
    summary: "A path with backslashes or `%NAME%`, which the shell reads differently",
    explanation: "On Windows too, Claude Code gives a command to a POSIX shell, Git Bash. That drops each backslash \
        outside quotes, so `C:\\Users\\ada\\guard.sh` becomes `C:Usersadaguard.sh`, and it does not expand `%NAME%`. \
        The hook is not found on any system. Write forward slashes, which Windows accepts. Backslashes in quotes or in \
        `args` work on Windows alone: for a shared hook that is advice until `platforms` in hookctl.toml names \
        another system.",
    evidence: "How a shell treats backslashes is recorded on Linux. It is a frequent fault in public bug reports.",
    bad: &[
        hook!("PreToolUse", "Bash", r#""command": "\"$CLAUDE_PROJECT_DIR\"\\.claude\\hooks\\guard.sh""#),
        GUARD_SCRIPT,
    ],
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

/// Variables that hold a folder, each with the name that works on every system.
const FOLDERS: &[(&str, &str)] = &[
    ("CLAUDE_PROJECT_DIR", "CLAUDE_PROJECT_DIR"),
    ("CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"),
    ("HOME", "HOME"),
    ("USERPROFILE", "HOME"),
    ("APPDATA", "APPDATA"),
    ("LOCALAPPDATA", "LOCALAPPDATA"),
];

/// Their arguments are text or patterns, where a backslash is an escape.
const TAKE_TEXT: &[&str] = &["awk", "echo", "egrep", "grep", "jq", "printf", "rg", "sed", "tr"];

/// A path that the shell does not pass on as it is meant.
struct Misread {
    effect: &'static str,
    /// What to write in its place.
    corrected: String,
    /// False if it rests on a guess where the path ends.
    is_certain: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Program,
    /// An argument of cmd.exe, which expands its own variables.
    ForCmd,
    Other,
}

fn check(context: &Context, findings: &mut Findings) {
    scan(context, find_misread, |run, place, misread| {
        if is_powershell_in_sh(run) {
            return;
        }
        let is_in_script = matches!(run.facts.locate(place).origin, Origin::File(_));
        let finding =
            run.report(findings, place, format!("{}, so this path is not found on any system", misread.effect));
        finding.help(format!("write `{}`", misread.corrected));
        // A script may get there on some paths only.
        if is_in_script {
            finding.severity(Severity::Warning);
        }
        let title = "write it for a POSIX shell";
        match run.facts.nesting(place) {
            Nesting::None if misread.is_certain => finding.safe_fix(title, run.replace(place, &misread.corrected)),
            Nesting::None => finding.unsafe_fix(title, run.replace(place, &misread.corrected)),
            _ => finding,
        };
    });
    for run in context.runs() {
        for launch in run.facts.launches.iter().filter(|launch| keeps_backslashes(launch, run)) {
            let others = [Platform::Macos, Platform::Linux];
            let Some(affected) = Audience::of(run.hook, context).affected_by(&others) else { continue };
            let message = format!("on {} a backslash is part of a name, so this path is not found", affected.systems);
            let finding = run.report(findings, launch.place, message);
            finding.severity(affected.severity).help("write forward slashes, which Windows accepts too");
            let written = run.facts.excerpt(launch.place);
            let has_escapes = ["\\\"", "\\$", "\\ "].iter().any(|escape| written.contains(escape));
            if run.facts.nesting(launch.place) == Nesting::None && launch.is_in_command && !has_escapes {
                let corrected = written.replace("\\\\", "/").replace('\\', "/");
                finding.safe_fix("write forward slashes", run.replace(launch.place, &corrected));
            }
        }
    }
    demote_merging_fixes(context, findings);
}

/// Whether the launch's path is what is left of one that this rule reports, and so names no file.
pub fn is_misread(launch: &Launch, run: &Run) -> bool {
    let written = run.facts.written(launch.place);
    let has_lost_separators =
        written.split('\\').skip(1).any(starts_name) && !launch.path.trim_start_matches('\\').contains('\\');
    let has_cmd_variable = FOLDERS.iter().any(|(name, _)| launch.path.contains(&format!("%{name}%")));
    !run.is_exec_form() && !run.hook.handler.uses_powershell() && (has_lost_separators || has_cmd_variable)
}

/// Whether a path that could work anywhere has backslashes. PowerShell accepts them on every system.
fn keeps_backslashes(launch: &Launch, run: &Run) -> bool {
    launch.path.contains('\\')
        && run.facts.written(launch.place).contains('\\')
        && !has_drive(run.facts.excerpt(launch.place).trim_start_matches(['"', '\'']))
        && launch.language != Language::PowerShell
        && !launch.file.as_ref().is_some_and(|file| file.is_batch())
        && !run.hook.handler.uses_powershell()
        && !is_misread(launch, run)
}

/// Scripts are full of backslashes in patterns and formats, so there only a clear sign is worth a search.
fn may_have_windows_path(text: &str) -> bool {
    if !text.starts_with("#!") {
        return text.contains(['\\', '%']);
    }
    let is_drive = |(at, _): (usize, &str)| at >= 2 && !text.as_bytes()[at - 2].is_ascii_alphanumeric();
    text.match_indices(":\\").any(is_drive)
        || [".claude\\", "\\hooks\\", "%\\", "%/."].iter().any(|it| text.contains(it))
}

fn find_misread(code: &Code) -> Vec<(Span, Misread)> {
    let mut found = Vec::new();
    if !may_have_windows_path(code.text) {
        return found;
    }
    code.tree.walk(&mut |statement| {
        let files = statement.redirects.iter().filter(|redirect| redirect.kind != RedirectKind::Text);
        for redirect in files {
            found
                .extend(misread(&redirect.target, code.text, Role::Other).map(|it| (redirect.target.span.clone(), it)));
        }
        let Command::Simple(simple) = statement.command else { return };
        for word in simple.assignments.iter().chain(simple.declared).flat_map(|assignment| assignment.values) {
            let is_absolute = has_drive(&code.text[word.span.clone()]);
            found.extend(
                misread(word, code.text, Role::Other).filter(|_| is_absolute).map(|it| (word.span.clone(), it)),
            );
        }
        let program = simple.name().unwrap_or_default().to_ascii_lowercase();
        let name = file_name(&program).trim_end_matches(".exe");
        if TAKE_TEXT.contains(&name) {
            return;
        }
        let mut done = 0;
        for (index, word) in simple.words.iter().enumerate() {
            let role = match index {
                0 => Role::Program,
                _ if name == "cmd" => Role::ForCmd,
                _ => Role::Other,
            };
            if let Some(alone) = misread(word, code.text, role).filter(|_| word.span.start >= done) {
                let (span, whole) = with_spaces(word, code.text).unwrap_or((word.span.clone(), alone));
                done = span.end;
                found.push((span, whole));
            }
        }
    });
    found
}

/// `C:\Program Files\nodejs\node.exe` is several words, and needs quotes as well.
fn with_spaces(first: &Word, text: &str) -> Option<(Span, Misread)> {
    let mut span = first.span.clone();
    while has_drive(&text[span.clone()]) && !file_name(&text[span.clone()]).contains('.') {
        let Some(rest) = text[span.end..].strip_prefix(' ') else { break };
        let folder = rest.strip_prefix("Files (x86)").map_or(0, |after| rest.len() - after.len());
        let length = rest[folder..].find([' ', '\n', ';', '|', '&', ')', '>']).map_or(rest.len(), |at| folder + at);
        let next = &rest[..length];
        if !next.starts_with(char::is_alphanumeric) || !next.contains('\\') || has_drive(next) {
            break;
        }
        span.end += 1 + length;
    }
    let written = &text[span.clone()];
    if span == first.span || written.contains(['"', '\'', '$', '`']) {
        return None;
    }
    let is_certain = written.matches(' ').count() == 1 && written.contains("\\Program Files\\")
        || written.matches(' ').count() == 2 && written.contains("\\Program Files (x86)\\");
    let effect = "the shell drops these backslashes and splits at the space";
    Some((span, Misread { effect, corrected: format!("\"{}\"", written.replace('\\', "/")), is_certain }))
}

fn misread(word: &Word, text: &str, role: Role) -> Option<Misread> {
    let written = &text[word.span.clone()];
    let (mut separators, mut variables) = (Vec::new(), Vec::new());
    for part in word.parts.iter().filter(|part| matches!(part.kind, PartKind::Literal(_))) {
        let (offset, piece) = (part.span.start - word.span.start, &text[part.span.clone()]);
        if part.quoting == Quoting::None {
            separators.extend(dropped_backslashes(piece).map(|at| Splice::new(offset + at..offset + at + 1, "/")));
        }
        for (name, portable) in FOLDERS.iter().filter(|_| role != Role::ForCmd && piece.starts_with('%')) {
            let replacement = match part.quoting {
                _ if !piece.starts_with(&format!("%{name}%")) => continue,
                Quoting::None => format!("\"${portable}\""),
                Quoting::Double => format!("${{{portable}}}"),
                Quoting::Single => format!("'\"${portable}\"'"),
            };
            variables.push(Splice::new(offset..offset + name.len() + 2, replacement));
        }
    }
    // A share, as in `\\server\tools`.
    if written.starts_with(r"\\") && !separators.is_empty() {
        separators.push(Splice::new(0..2, "//"));
    }
    let is_program_in_folder = role == Role::Program && separators.iter().any(|splice| splice.span.start > 0);
    let effect = match (variables.is_empty(), separators.is_empty()) {
        (false, _) => "only cmd.exe expands `%NAME%`",
        (true, false) if is_program_in_folder || is_path(written) => "the shell drops these backslashes",
        _ => return None,
    };
    variables.append(&mut separators);
    variables.sort_by_key(|splice| splice.span.start);
    Some(Misread { effect, corrected: apply(written, &variables), is_certain: true })
}

/// The offsets of the backslashes that escape nothing which needs it.
fn dropped_backslashes(unquoted: &str) -> impl Iterator<Item = usize> {
    let mut characters = unquoted.char_indices();
    std::iter::from_fn(move || {
        loop {
            let (at, _) = characters.find(|(_, character)| *character == '\\')?;
            characters.next();
            if starts_name(&unquoted[at + 1..]) {
                return Some(at);
            }
        }
    })
}

fn starts_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '.' | '_' | '@'))
}

/// Tells a path from a pattern such as `a\.py`, and from `\rm`, which avoids an alias.
fn is_path(written: &str) -> bool {
    let value = written.rsplit('=').next().unwrap_or_default();
    let variable = value.trim_start_matches(['"', '$', '{', '%']);
    let (stem, extension) = value.rsplit_once('.').unwrap_or_default();
    let is_program = Language::of_extension(value).is_some() || matches!(extension, "exe" | "cmd" | "bat");
    has_drive(value)
        || ["~\\", ".\\", "..\\", ".claude\\"].iter().any(|start| value.starts_with(start)) && !value.contains('*')
        || variable != value && FOLDERS.iter().any(|(name, _)| variable.starts_with(name)) && !stem.ends_with('\\')
        || is_program && !stem.ends_with('\\') && !value.contains(['*', '+', '[', '^'])
}
