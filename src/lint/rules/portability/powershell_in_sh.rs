use crate::arena::Arena;
use crate::lint::{Context, Findings, Rule, Run, Severity};
use crate::script::{Launch, Runner};
use crate::shell::{self, PartKind, Simple, Word};
use crate::text::{Splice, line_start};

pub static RULE: Rule = Rule {
    name: "powershell-in-sh",
    severity: Severity::Warning,
    summary: "PowerShell code in a handler without `\"shell\": \"powershell\"`",
    explanation: "Without `shell`, Claude Code gives the command to `sh`, and on Windows to Git Bash. Only a Windows \
        without Git uses PowerShell. To `sh` the code is an unknown command, which skips the hook, or a syntax error, \
        which exits 2 and blocks. Add `\"shell\": \"powershell\"`, or start a script with `pwsh -File`.",
    evidence: "Recorded with Claude Code on Linux. The shell on Windows is from its documentation.",
    bad: &[hook!("SessionStart", "", r#""command": "Get-Date""#)],
    good: &[hook!("SessionStart", "", r#""command": "Get-Date", "shell": "powershell""#)],
    check,
};

/// The verbs of the cmdlets that hooks use.
const VERBS: &[&str] = &[
    "Add",
    "ConvertFrom",
    "ConvertTo",
    "Copy",
    "ForEach",
    "Get",
    "Import",
    "Invoke",
    "Join",
    "New",
    "Out",
    "Push",
    "Remove",
    "Select",
    "Set",
    "Start",
    "Test",
    "Where",
    "Write",
];

fn check(context: &Context, findings: &mut Findings) {
    for run in context.runs() {
        let script = run.facts.launches.iter().find(|launch| is_bare_powershell_script(launch, run));
        if is_powershell_in_sh(run) {
            let status = if run.facts.syntax_errors.is_empty() { 127 } else { 2 };
            let message =
                format!("this is PowerShell, but `sh` or Git Bash runs it, so {}", run.consequence_of(status));
            findings
                .about(run.hook, run.command_place(), message)
                .help("add `\"shell\": \"powershell\"` to the handler")
                .unsafe_fix("run it with PowerShell", shell_field(run));
        } else if let Some(launch) = script {
            run.report(findings, launch.place, "nothing here starts PowerShell, so this script fails")
                .help("put `pwsh -NoProfile -File` before it");
        }
    }
}

/// Whether the handler names a .ps1 file as if that were a program.
pub fn is_bare_powershell_script(launch: &Launch, run: &Run) -> bool {
    launch.is_in_command
        && launch.runner == Runner::Direct
        && launch.path.to_ascii_lowercase().ends_with(".ps1")
        && launch.file.as_ref().is_some_and(|file| file.is_file() && file.shebang().is_none())
        && !run.hook.handler.uses_powershell()
}

/// Whether the handler's own command is PowerShell, and goes to `sh`.
pub fn is_powershell_in_sh(run: &Run) -> bool {
    let command = run.command.as_str().unwrap_or_default().trim_start();
    let has_call_operator = command.starts_with("& ");
    let has_cmdlet = || command.split(|c: char| !c.is_ascii_alphabetic() && c != '-').any(is_cmdlet);
    let has_block =
        ["if (", "foreach (", "try {"].iter().any(|start| command.starts_with(start)) && command.contains('{');
    let has_signs = has_call_operator
        || has_block && !command.contains("then")
        || command.contains("$env:")
        || command.contains("]::")
        || has_cmdlet();
    if !has_signs || run.is_exec_form() || run.hook.handler.uses_powershell() {
        return false;
    }
    let arena = Arena::default();
    let script = shell::parse(command, &arena);
    // What is given to PowerShell as an argument is meant to be PowerShell.
    let starts_powershell = ["pwsh", "powershell"].iter().any(|name| command.to_ascii_lowercase().contains(name));
    match script.error {
        Some(_) => has_call_operator || !starts_powershell,
        None => script.simple_commands().into_iter().any(|simple| {
            is_named_like_powershell(simple, command) || !starts_powershell && simple.words.iter().any(reads_env_drive)
        }),
    }
}

fn is_cmdlet(word: &str) -> bool {
    word.split_once('-').is_some_and(|(verb, noun)| VERBS.contains(&verb) && noun.starts_with(char::is_uppercase))
}

fn is_named_like_powershell(simple: &Simple, command: &str) -> bool {
    let name = simple.words.first().map_or("", |word| &command[word.span.clone()]);
    is_cmdlet(name) || name.starts_with("$env:") || name.starts_with('[') && name.contains("]::")
}

/// `$env:NAME`, which to `sh` is the variable `env` and some text.
fn reads_env_drive(word: &Word) -> bool {
    word.parts.windows(2).any(|pair| {
        let name = pair[1].literal().and_then(|text| text.strip_prefix(':'));
        matches!(pair[0].kind, PartKind::Variable { name: "env", .. })
            && name.is_some_and(|name| name.starts_with(char::is_uppercase))
    })
}

/// The edit that adds the field before `command`, on a line of its own if that has one.
fn shell_field(run: &Run) -> Vec<Splice> {
    let (handler, source) = (&run.hook.handler.node, run.hook.file.document.source());
    let is_json = source[handler.span.start..].starts_with('{');
    let Some(command) = handler.member("command").filter(|_| is_json && handler.get("shell").is_none()) else {
        return Vec::new();
    };
    let start = command.key_span.start;
    let indent = &source[line_start(source, start)..start];
    let line_end = if source.contains("\r\n") { "\r\n" } else { "\n" };
    let gap = if indent.trim().is_empty() { format!("{line_end}{indent}") } else { " ".into() };
    vec![Splice::insert(start, format!("\"shell\": \"powershell\",{gap}"))]
}
