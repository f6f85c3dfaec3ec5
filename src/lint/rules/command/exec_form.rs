use crate::lint::rules::example::GUARD_SCRIPT;
use crate::lint::rules::overlap::demote_merging_fixes;
use crate::lint::{Context, Findings, Place, Rule, Run, Severity};
use crate::script::{Launch, Runner};
use crate::settings::Source;
use crate::text::{Span, Splice, file_name};

pub static RULE: Rule = Rule {
    name: "exec-form",
    severity: Severity::Error,
    summary: "Shell syntax in a handler that has `args`",
    explanation: "With `args` there is no shell. `command` is the name of one program, and only the braced \
        `${CLAUDE_PROJECT_DIR}` is replaced, with `${CLAUDE_PLUGIN_ROOT}` and `${CLAUDE_PLUGIN_DATA}` in a plugin. \
        Other variables, quotes, `~`, spaces and pipes stay as they are, so the program or its script is not found.",
    evidence: "Recorded with Claude Code, for each of these spellings.",
    bad: &[
        hook!("PreToolUse", "Bash", r#""command": "$CLAUDE_PROJECT_DIR/.claude/hooks/guard.sh", "args": []"#),
        GUARD_SCRIPT,
    ],
    good: &[
        hook!("PreToolUse", "Bash", r#""command": "${CLAUDE_PROJECT_DIR}/.claude/hooks/guard.sh", "args": []"#),
        GUARD_SCRIPT,
    ],
    check,
};

const REPLACED: [&str; 3] = ["CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA"];
const QUOTES: [char; 2] = ['"', '\''];
const OPERATORS: [&str; 8] = ["|", "||", "&&", ">", ">>", "2>&1", ">&2", "2>/dev/null"];

/// Shell syntax in one string, which nothing will interpret.
struct Mistake {
    span: Span,
    effect: &'static str,
    help: String,
    changes: Vec<Splice>,
}

fn check(context: &Context, findings: &mut Findings) {
    for run in context.runs().iter().filter(|run| run.is_exec_form()) {
        let mut previous = None;
        for (node, text) in run.strings() {
            let (is_program, is_code) = (previous.is_none(), previous.is_some_and(takes_code));
            previous = Some(text);
            let Some(mistake) = find_mistake(text, is_program, run).filter(|_| !is_code) else { continue };
            let message = format!("with `args` there is no shell: {}, so {}", mistake.effect, run.consequence_of(127));
            let place = Place::in_string(&run.hook.file, node, mistake.span);
            let finding = findings.about(run.hook, place, message).help(&mistake.help);
            if !mistake.changes.is_empty() {
                finding.safe_fix(mistake.help, run.hook.file.document.edit_string(node, &mistake.changes));
            }
        }
    }
    demote_merging_fixes(context, findings);
}

/// Whether the argument after this one is a program in some language, and no path.
fn takes_code(option: &str) -> bool {
    let is_short = option.starts_with('-') && !option.starts_with("--") && option.len() <= 4;
    is_short && option.ends_with('c') || matches!(option, "--eval" | "-Command" | "/c")
}

fn find_mistake(text: &str, is_program: bool, run: &Run) -> Option<Mistake> {
    let whole = |effect, help: &str| Mistake { span: 0..text.len(), effect, help: help.into(), changes: Vec::new() };
    let is_path = is_program || text.trim_start_matches(QUOTES).starts_with(['$', '~']) && text.contains('/');
    let is_one_word = !text.contains(' ');
    let quotes: Vec<_> = text.match_indices(QUOTES).map(|(at, _)| Splice::delete(at..at + 1)).collect();
    if is_program && has_arguments(run) {
        Some(whole("all of this is taken for the program's name", "move every word but the first into `args`"))
    } else if is_path && quotes.len() == 2 && text.starts_with(QUOTES) && (is_one_word || text.ends_with(QUOTES)) {
        Some(Mistake { changes: quotes, ..whole("the quotes become part of the path", "remove the quotes") })
    } else if OPERATORS.contains(&text) {
        Some(whole("this is passed as an ordinary argument", "drop `args` and write one command line"))
    } else {
        unbraced(text).filter(|_| is_path || is_one_word).or_else(|| unexpanded(text, run).filter(|_| is_path))
    }
}

fn unbraced(text: &str) -> Option<Mistake> {
    let start_of = |name: &str| {
        let start = text.find(&format!("${name}"))?;
        let is_longer_name =
            text[start + 1 + name.len()..].starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
        (!is_longer_name).then_some(start)
    };
    let (name, start) = REPLACED.iter().find_map(|name| Some((name, start_of(name)?)))?;
    let (span, braced) = (start..start + 1 + name.len(), format!("${{{name}}}"));
    let help = format!("write `{braced}`");
    Some(Mistake {
        changes: vec![Splice::new(span.clone(), braced)],
        span,
        effect: "only a braced variable is replaced",
        help,
    })
}

fn unexpanded(text: &str, run: &Run) -> Option<Mistake> {
    let is_replaced = |name: &str| {
        let is_skills_own = name == "CLAUDE_SKILL_DIR" && run.hook.file.source == Source::Skill;
        REPLACED.contains(&name) || name.starts_with("user_config.") || is_skills_own
    };
    let braced_name = |at: usize| Some(text[at..].strip_prefix("${")?.split_once('}')?.0);
    let variable = text.match_indices('$').map(|(at, _)| at).find(|&at| !braced_name(at).is_some_and(is_replaced));
    let start = variable.or(text.starts_with("~/").then_some(0))?;
    Some(Mistake {
        span: start..text[start..].find('/').map_or(text.len(), |length| start + length),
        effect: "this is not expanded",
        help: "start from `${CLAUDE_PROJECT_DIR}`, or drop `args` to get a shell".into(),
        changes: Vec::new(),
    })
}

/// Tells a `command` such as `bash -e` or `./check.sh strict` from a path with a space in it.
pub(super) fn has_arguments(run: &Run) -> bool {
    let words = run.command.as_str().filter(|_| run.is_exec_form()).and_then(|command| command.split_once(' '));
    let Some((first, rest)) = words else { return false };
    let name = file_name(first);
    let is_file =
        |launch: &Launch| launch.runner == Runner::Direct && launch.file.as_ref().is_some_and(|it| it.is_file());
    (name == first || name.contains('.') || first.contains("/bin/") || rest.starts_with(['-', '$', '/', '"']))
        && !run.facts.launches.first().is_some_and(is_file)
}
