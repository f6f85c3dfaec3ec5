use rustc_hash::FxHashMap;

use super::code::{Call, OnFailure, has_version};
use super::differences::{MISSING_PROGRAMS, MissingProgram, NEED_A_SHELL_ON_WINDOWS, OWN_FOLDERS, UNIX_MODULES};
use super::{ALL_SYSTEMS, Audience, Code, scan};
use crate::lint::{Context, Findings, Rule, Run, Severity};
use crate::platform::Platform::{self, Linux, Macos, Windows};
use crate::script::{Language, Place, Runner};
use crate::text::{Span, file_name};

pub static RULE: Rule = Rule {
    name: "unportable-program",
    severity: Severity::Warning,
    summary: "A program or module that one of the systems lacks",
    explanation: "Windows has no working `python3` and no `fcntl` module, macOS has no `python` and no `timeout`, and \
        only Windows runs a .cmd file. A hook that cannot start is skipped, and a guard then lets every call through. \
        With `args`, Windows starts only an .exe, and `bash` there is missing or is WSL's. Code that tests for the \
        program, tries another after `||` or asks which system it is on is not reported. For a shared hook this is \
        advice until `platforms` in hookctl.toml names the system.",
    evidence: "Seen in public bug reports. Not tried on macOS or Windows.",
    bad: &[hook!("PostToolUse", "Write", r#""command": "timeout 20 cargo fmt""#), ALL_SYSTEMS],
    good: &[hook!("PostToolUse", "Write", r#""command": "cargo fmt", "timeout": 20"#), ALL_SYSTEMS],
    check,
};

/// Something that a hook needs, and where it is not to be had.
struct Need {
    /// To be followed by "on macOS".
    problem: String,
    missing_on: &'static [Platform],
    highest_severity: Severity,
    help: &'static str,
    /// The name by which the hook, or hookctl on this machine, can look for it.
    program: Option<String>,
}

impl Need {
    fn new(problem: String, missing_on: &'static [Platform], help: &'static str) -> Self {
        Self { problem, missing_on, highest_severity: Severity::Warning, help, program: None }
    }
}

fn check(context: &Context, findings: &mut Findings) {
    let mut report = |run: &Run, place: Place, need: &Need| {
        let audience = Audience::of(run.hook, context);
        let Some(affected) = audience.affected_by(need.missing_on) else { return };
        let is_there =
            |program: &String| run.facts.probes(program) || audience.is_this_machine() && which::which(program).is_ok();
        // `missing-interpreter` looks for these on this machine.
        let is_looked_for = |program: &String| {
            audience.is_this_machine()
                && program.starts_with('/')
                && Language::of_interpreter(file_name(program)).is_some()
        };
        if !need.program.as_ref().is_some_and(|program| is_there(program) || is_looked_for(program)) {
            let message = format!("{} on {}, so this fails there", need.problem, affected.systems);
            run.report(findings, place, message).severity(affected.severity.min(need.highest_severity)).help(need.help);
        }
    };
    scan(context, needs_of_code, &mut report);
    let mut searched = FxHashMap::default();
    for run in context.runs() {
        for (place, need) in needs_of_scripts(run) {
            report(run, place, &need);
        }
        for text in run.facts.texts.iter().filter(|text| text.language == Language::Python) {
            let code = run.facts.excerpt(text.place);
            for (span, need) in searched.entry(code).or_insert_with(|| needs_of_python(code)) {
                report(run, text.place.with_span(span), need);
            }
        }
    }
}

fn needs_of_code(code: &Code) -> Vec<(Span, Need)> {
    let calls = code.calls(|program| {
        known(program).is_some()
            || program.starts_with('/')
            || is_in_windows_folder(program)
            || code.has_no_shell() && NEED_A_SHELL_ON_WINDOWS.contains(&program)
    });
    let mut needs = Vec::new();
    let mut seen: Vec<&str> = Vec::new();
    for call in calls.iter().filter(|call| !call.has_fallback()) {
        if !seen.contains(&call.program.as_str())
            && let Some(need) = need_of_call(call, &calls, code)
        {
            seen.push(&call.program);
            needs.push((call.span.clone(), need));
        }
    }
    if !needs.is_empty() && code.tells_systems_apart() {
        needs.clear();
    }
    needs
}

fn known(program: &str) -> Option<&'static MissingProgram> {
    let name = program.strip_prefix("/usr/bin/").unwrap_or(program);
    MISSING_PROGRAMS.iter().find(|row| row.names.contains(&name))
}

fn need_of_call(call: &Call, all: &[Call], code: &Code) -> Option<Need> {
    let program = &call.program;
    if code.has_no_shell() && NEED_A_SHELL_ON_WINDOWS.contains(&program.as_str()) {
        let problem = format!("without a shell, `{program}` is not found or is the wrong one");
        return Some(Need::new(
            problem,
            &[Windows],
            "run it through a shell; in a handler, drop `args` and write one command line",
        ));
    }
    // A path with a version is `missing-interpreter`'s to judge.
    let own_folder =
        OWN_FOLDERS.iter().find(|row| program.starts_with(row.0) && !has_version(program)).map(|row| row.1);
    if let Some(missing_on) = own_folder.or(is_in_windows_folder(program).then_some(&[Macos, Linux])) {
        let need = Need::new("this folder does not exist".into(), missing_on, "name the program without its folder");
        return Some(Need { program: Some(program.clone()), ..need });
    }
    let row = known(program)?;
    // A hook that has a second name for Python, or a second notifier, chooses between them.
    let is_alternative = |other: &MissingProgram| {
        other.help == row.help && !other.missing_on.iter().all(|system| row.missing_on.contains(system))
    };
    if row.stand_ins.iter().any(|word| code.text.contains(word))
        || all.iter().filter_map(|other| known(&other.program)).any(is_alternative)
    {
        return None;
    }
    let is_advice = row.is_often_there || call.on_failure == OnFailure::Ignored;
    Some(Need {
        highest_severity: if is_advice { Severity::Info } else { Severity::Warning },
        program: Some(program.clone()),
        ..Need::new(format!("`{}` is usually missing", file_name(program)), row.missing_on, row.help)
    })
}

/// Whether the path is where Windows keeps programs for all of its users.
pub fn is_in_windows_folder(path: &str) -> bool {
    let Some(rest) = path.get(1..).and_then(|rest| rest.strip_prefix(':')) else { return false };
    let rest = rest.to_ascii_lowercase().replace('\\', "/");
    ["/program files", "/progra~1/", "/windows/"].iter().any(|folder| rest.starts_with(folder))
}

/// Scripts that are started by their path alone.
fn needs_of_scripts(run: &Run) -> Vec<(Place, Need)> {
    let mut needs = Vec::new();
    for launch in run.facts.launches.iter().filter(|launch| launch.is_in_command && launch.runner == Runner::Direct) {
        let Some(file) = &launch.file else { continue };
        if file.is_batch() && !run.facts.is_compound {
            let help = "write it as a shell script, which Git Bash can run too";
            needs.push((launch.place, Need::new("a batch file cannot be run".into(), &[Macos, Linux], help)));
        }
        if run.is_exec_form() && file.text().is_some() {
            let help = "make the interpreter the `command`, or drop `args` and write one command line";
            let problem = "with `args`, a script cannot be started by its path".into();
            needs.push((launch.place, Need::new(problem, &[Windows], help)));
        }
    }
    needs
}

/// Imports that are not indented, and so neither in a `try` nor behind a test.
fn needs_of_python(code: &str) -> Vec<(Span, Need)> {
    let (mut needs, mut start) = (Vec::new(), 0);
    for line in code.split_inclusive('\n') {
        if let Some(module) = unix_module_imported_by(line) {
            let help = "import it inside `try`, and do without it on `ImportError`";
            let need = Need::new(format!("Python has no `{module}` module"), &[Windows], help);
            needs.push((start..start + line.trim_end().len(), need));
        }
        start += line.len();
    }
    needs
}

fn unix_module_imported_by(line: &str) -> Option<&str> {
    let modules =
        line.strip_prefix("import ").or_else(|| Some(line.strip_prefix("from ")?.split_once(" import ")?.0))?;
    modules.split(',').filter_map(|item| item.split_whitespace().next()).find(|name| UNIX_MODULES.contains(name))
}
