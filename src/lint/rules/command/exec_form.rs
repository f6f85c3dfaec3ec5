use crate::json::Node;
use crate::lint::rules::example::GUARD_SCRIPT;
use crate::lint::{Context, Findings, Place, Rule, Run, Severity};
use crate::text::{Span, Splice};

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
const OPERATORS: [&str; 8] = ["|", "||", "&&", ">", ">>", "2>&1", ">&2", "2>/dev/null"];

fn check(context: &Context, findings: &mut Findings) {
    for run in context.runs().iter().filter(|run| run.is_exec_form()) {
        let mut is_code = false;
        for (index, (node, text)) in run.strings().enumerate() {
            if !std::mem::replace(&mut is_code, takes_code(text)) {
                check_string(run, node, text, index == 0, findings);
            }
        }
    }
}

/// Whether the argument after this one is a program in some language, and no path.
fn takes_code(option: &str) -> bool {
    let is_short = option.starts_with('-') && !option.starts_with("--") && option.len() <= 4;
    is_short && option.ends_with('c') || matches!(option, "--eval" | "-Command" | "/c")
}

fn check_string(run: &Run, node: &Node, text: &str, is_program: bool, findings: &mut Findings) {
    let mut report = |span: Span, what: &str, help: &str, changes: Vec<Splice>| {
        let message = format!("with `args` there is no shell: {what}, so {}", run.consequence_of(127));
        let finding = findings.about(run.hook, Place::in_string(&run.hook.file, node, span), message).help(help);
        if !changes.is_empty() {
            finding.safe_fix(help, run.hook.file.document.edit_string(node, &changes));
        }
    };
    let is_path = is_program || text.trim_start_matches(['"', '\'']).starts_with(['$', '~']) && text.contains('/');
    let is_one_word = !text.contains(' ');
    for name in REPLACED {
        for (at, written) in text.match_indices(&format!("${name}")).filter(|_| is_path || is_one_word) {
            let (span, braced) = (at..at + written.len(), format!("${{{name}}}"));
            report(
                span.clone(),
                "only a braced variable is replaced",
                &format!("write `{braced}`"),
                vec![Splice::new(span, braced)],
            );
        }
    }
    let quotes: Vec<_> = text.match_indices(['"', '\'']).map(|(at, _)| Splice::delete(at..at + 1)).collect();
    let is_replaced = |at: usize| {
        text[at + 1..].starts_with("{user_config.")
            || REPLACED
                .iter()
                .any(|name| text[at + 1..].starts_with(name) || text[at + 1..].starts_with(&format!("{{{name}}}")))
    };
    let unreplaced = text.match_indices('$').find(|(at, _)| !is_replaced(*at)).map(|(at, _)| at);
    let has_words = run
        .facts
        .launches
        .iter()
        .all(|launch| launch.file.as_ref().is_none_or(|it| !it.is_file()) || !launch.path.contains(' '));
    if is_path && text.starts_with(['"', '\'']) && quotes.len() == 2 && (is_one_word || text.ends_with(['"', '\''])) {
        report(0..text.len(), "the quotes become part of the path", "remove the quotes", quotes);
    } else if is_program
        && has_words
        && text.split_once(' ').is_some_and(|(first, rest)| is_program_and_arguments(first, rest))
    {
        report(
            0..text.len(),
            "all of this is taken for the program's name",
            "move every word but the first into `args`",
            Vec::new(),
        );
    } else if let Some(at) = unreplaced.or(text.starts_with("~/").then_some(0)).filter(|_| is_path) {
        let end = text[at..].find('/').map_or(text.len(), |length| at + length);
        report(
            at..end,
            "this is not expanded",
            "start from `${CLAUDE_PROJECT_DIR}`, or drop `args` to get a shell",
            Vec::new(),
        );
    } else if OPERATORS.contains(&text) {
        report(
            0..text.len(),
            "this is passed as an ordinary argument",
            "drop `args` and write one command line",
            Vec::new(),
        );
    }
}

/// Tells `bash -e` and `./check.sh strict` from a path with a space in it.
fn is_program_and_arguments(first: &str, rest: &str) -> bool {
    let name = first.rsplit(['/', '\\']).next().unwrap_or_default();
    name == first || name.contains('.') || first.contains("/bin/") || rest.starts_with(['-', '$', '/', '"'])
}
