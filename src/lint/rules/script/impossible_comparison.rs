use crate::claude::tool;
use crate::lint::{Context, Findings, Rule, Run, Severity};
use crate::script::{Comparison, Constant, Facts, Taint};

pub static RULE: Rule = Rule {
    name: "impossible-comparison",
    severity: Severity::Warning,
    summary: "A field of the event is compared with a value that it never has",
    explanation: "Tool names are case-sensitive, so `tool_name` is `Bash` and never `bash` or `shell`, and the Task \
        tool is now `Agent`. `tool_input.file_path` is always absolute, so it never equals `.env` or starts with \
        `src/`. Without `-r`, jq prints a string with its quotes. The branch behind such a test never runs. A value \
        that only backs up the right one, as in a script for several agents, is not reported.",
    evidence: "The payloads are recorded with Claude Code.",
    bad: script!(
        "PreToolUse",
        "",
        r#"#!/bin/sh
if [ "$(jq -r .tool_name)" = bash ]; then
  echo "Blocked: no commands in this project" >&2
  exit 2
fi
"#
    ),
    good: script!(
        "PreToolUse",
        "",
        r#"#!/bin/sh
if [ "$(jq -r .tool_name)" = Bash ]; then
  echo "Blocked: no commands in this project" >&2
  exit 2
fi
"#
    ),
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (run, event) in context.script_runs_with_event() {
        check_quotes(run, findings);
        if event.has_tool() {
            check_tool_names(run, findings);
            check_paths(run, findings);
        }
    }
}

fn candidates<'a>(comparisons: impl Iterator<Item = &'a Comparison>) -> impl Iterator<Item = &'a Constant> {
    comparisons.flat_map(|comparison| &comparison.candidates)
}

fn check_quotes(run: &Run, findings: &mut Findings) {
    let is_bare_text = |it: &&Constant| {
        it.text.starts_with(|c: char| c.is_ascii_alphabetic()) && !matches!(&*it.text, "true" | "false" | "null")
    };
    let quoted = run.facts.comparisons.iter().filter(|comparison| comparison.taint.has(Taint::QUOTED));
    if let Some(candidate) = candidates(quoted).find(is_bare_text) {
        run.report(findings, candidate.place, "this never matches: jq has printed the field with its quotes")
            .help("read the field with `jq -r`");
    }
}

fn check_tool_names(run: &Run, findings: &mut Findings) {
    let facts = &run.facts;
    let all = || candidates(facts.comparisons_of("tool_name"));
    let as_they_came = facts.comparisons_of("tool_name").filter(|it| !it.taint.has(Taint::CASE_FOLDED));
    for candidate in candidates(as_they_came).take(64) {
        let name = candidate.text.as_str();
        let Some(meant) = tool_meant_by(name).filter(|meant| all().all(|other| other.text != *meant)) else { continue };
        let is_miscased = name.eq_ignore_ascii_case(meant);
        // Beside Claude Code's own names, another agent's are there for that agent.
        let is_for_other_agent =
            !is_miscased && !tool::is_known(name) && all().any(|other| tool::is_known(&other.text));
        if is_for_other_agent || facts.mentions("nocasematch") {
            continue;
        }
        let renamed =
            all().filter(|it| it.text == name).filter_map(|it| super::repairs::rename(facts, it.place, name, meant));
        run.report(findings, candidate.place, format!("this never matches: no tool has the name `{name}`"))
            .help(format!("write `{meant}`"))
            .unsafe_fix(format!("write `{meant}`"), run.replace_all(candidate.place, renamed));
    }
}

fn tool_meant_by(name: &str) -> Option<&str> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if !is_plain || tool::NAMES.contains(&name) || tool::RETIRED.contains(&name) {
        return None;
    }
    Some(tool::current_name(name)).filter(|current| *current != name).or_else(|| tool::resembling(name))
}

fn check_paths(run: &Run, findings: &mut Findings) {
    let facts = &run.facts;
    let of_tool = facts.comparisons_of("file_path").filter(|it| facts.fields[it.field].path[0] == "tool_input");
    if let Some(candidate) = candidates(of_tool).take(64).find(|it| is_only_relative(&it.text, facts)) {
        run.report(findings, candidate.place, "this never matches: `file_path` is always an absolute path")
            .help("match the end of the path, or make it relative to `CLAUDE_PROJECT_DIR` first");
    }
}

/// Whether `pattern` is a relative path that the script does not also look for inside an absolute one.
fn is_only_relative(pattern: &str, facts: &Facts) -> bool {
    let stem = pattern.split('*').next().unwrap_or_default();
    let is_path = stem.contains(['.', '/']) && !stem.contains([':', '[', '?', '(']);
    // A test for `./` or `../` is there to put an unusual path right.
    let is_relative = stem.trim_start_matches('.').starts_with(|c: char| c.is_ascii_alphanumeric());
    is_path
        && is_relative
        && !["/", "*"].iter().any(|start| facts.mentions(&format!("{start}{stem}")))
        && facts.lines_with(stem).count() == 1
}
