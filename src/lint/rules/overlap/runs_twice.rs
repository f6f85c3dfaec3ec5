use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lint::rules::example::{GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::{Context, Findings, Place, Rule, Run, Severity};
use crate::script::{EffectKind, Launch};
use crate::settings::{Hook, State};

pub static RULE: Rule = Rule {
    name: "runs-twice",
    severity: Severity::Warning,
    summary: "One script or tool is registered in two ways, and so runs twice",
    explanation: "Claude Code drops a duplicate only when the commands are equal byte for byte, and never between \
        settings, managed settings and plugins. Two spellings of one script both run, at the same time, and so do two \
        installed copies of one tool. Remove one of them.",
    evidence: "Recorded with Claude Code.",
    bad: &[
        GUARD_HOOK,
        GUARD_SCRIPT,
        (
            ".claude/settings.local.json",
            hook!("PreToolUse", "Bash", r#""command": "bash \"$CLAUDE_PROJECT_DIR\"/.claude/hooks/guard.sh""#).1,
        ),
    ],
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

/// A longer script is not compared with others, since that is done for each hook.
const MAX_COPY_BYTES: usize = 64 << 10;

/// What makes two hooks run the same thing.
#[derive(PartialEq, Eq, Hash)]
enum Identity<'a> {
    File(PathBuf, &'a [Option<String>]),
    /// A copy of a script that stands alone: its name and its text.
    Copy(&'a OsStr, &'a str, &'a [Option<String>]),
    /// A file of an installed package, by its path from the folder of all packages.
    Packaged(&'a str, &'a [Option<String>]),
    /// An installed program, and the rest of its command as written.
    Tool(String, Vec<&'a str>),
}

fn check(context: &Context, findings: &mut Findings) {
    let active = || context.runs_with_event().filter(|(run, _)| run.hook.state == State::Active);
    if active().nth(1).is_none() {
        return;
    }
    let mut real_paths = FxHashMap::default();
    let repeated = repeated_names(context);
    let mut keyed = Vec::new();
    for (run, event) in active() {
        let all = identities(run, context, &repeated, &mut real_paths).into_iter().flatten();
        keyed.extend(all.map(|identity| ((identity, run.hook.handler.condition()), run.hook, event)));
    }
    let both_run = |a: &Hook, b: &Hook| a.file.pool() != b.file.pool() || a.handler.action() != b.handler.action();
    let mut reported = FxHashSet::default();
    for (first, second, event) in super::overlapping(keyed.into_iter(), context, both_run) {
        if reported.insert(&second.id) {
            let message = format!("this script runs twice on one {} event", event.name);
            findings
                .about(second, Place::new(&second.file, &second.span()), message)
                .related(Place::new(&first.file, &first.span()), "this hook runs it, or a copy of it, too")
                .help("remove one of the two");
        }
    }
}

/// The file names that scripts in different folders have. Only those can be copies.
fn repeated_names<'a>(context: &'a Context) -> FxHashSet<&'a OsStr> {
    let (mut first_paths, mut repeated) = (FxHashMap::default(), FxHashSet::default());
    for file in context.runs().iter().filter_map(|run| only_script(run)?.file.as_ref()) {
        let name = file.path.file_name().unwrap_or_default();
        if *first_paths.entry(name).or_insert(&file.path) != &file.path {
            repeated.insert(name);
        }
    }
    repeated
}

fn identities<'a>(
    run: &'a Run,
    context: &Context,
    repeated_names: &FxHashSet<&OsStr>,
    real_paths: &mut FxHashMap<&'a Path, PathBuf>,
) -> [Option<Identity<'a>>; 3] {
    let Some((launch, file)) = only_script(run).and_then(|launch| Some((launch, launch.file.as_ref()?))) else {
        return [tool(run), None, None];
    };
    let (facts, arguments) = (&run.facts, launch.arguments.as_slice());
    let real = real_paths
        .entry(&file.path)
        .or_insert_with(|| context.fs.real_path(&file.path).unwrap_or_else(|_| file.path.clone()));
    // A script that looks beside itself does something else in each folder.
    let stands_alone = |code: &&str| {
        let own_folder =
            ["$0", "BASH_SOURCE", "__file__", "__dirname", "import.meta", "PSScriptRoot", "CLAUDE_PLUGIN_"];
        facts.modules.is_empty() && code.len() <= MAX_COPY_BYTES && !own_folder.iter().any(|word| code.contains(word))
    };
    let name = file.path.file_name().filter(|name| repeated_names.contains(name));
    let copy = || Some(Identity::Copy(name?, file.code().filter(stands_alone)?, arguments));
    let in_package = ["/node_modules/", "/site-packages/"].iter().find_map(|folder| launch.path.rsplit_once(folder));
    let other = in_package.map(|(_, path)| Identity::Packaged(path, arguments)).or_else(copy);
    [Some(Identity::File(real.clone(), arguments)), other, tool(run)]
}

/// The program, if the command only runs one that is on the `PATH` or in a `bin` folder outside the project.
fn tool<'a>(run: &'a Run) -> Option<Identity<'a>> {
    let command = run.command.as_str().filter(|_| !run.facts.is_compound)?.trim();
    let (program, rest) =
        if run.is_exec_form() { (command, "") } else { command.split_once(' ').unwrap_or((command, "")) };
    let rest: Vec<&str> = rest.split_whitespace().chain(run.strings().skip(1).map(|(_, text)| text)).collect();
    let program = program.replace(['"', '\''], "");
    let (folder, name) = program.rsplit_once('/').unwrap_or(("", &program));
    let is_installed = match folder {
        // Two hooks may well both print a line, or have the same program work on files of their own.
        "" => run.facts.programs().any(|it| it.kind == EffectKind::RunsProgram { is_known: false }),
        _ => folder.starts_with(['/', '~', '$']) && (folder.ends_with("bin") || folder.ends_with("shims")),
    };
    (is_installed && !run.strings().any(|(_, text)| text.contains("CLAUDE_P")))
        .then(|| Identity::Tool(name.into(), rest))
}

/// The script, if running it with constant arguments is all that the command does.
fn only_script<'a>(run: &'a Run) -> Option<&'a Launch> {
    let facts = &run.facts;
    let launch = facts.launches.iter().find(|launch| launch.is_in_command)?;
    // An `=` outside the arguments sets a variable, which may make the script do something else.
    let equals_signs = |text: &str| text.matches('=').count();
    let in_arguments: usize = launch.arguments.iter().flatten().map(|it| equals_signs(it)).sum();
    let is_plain =
        !facts.is_compound && run.strings().map(|(_, text)| equals_signs(text)).sum::<usize>() == in_arguments;
    (is_plain && launch.arguments.iter().all(Option::is_some)).then_some(launch)
}
