use super::differences::is_in_ansi_code_page;
use super::{ALL_SYSTEMS, Audience};
use crate::lint::{Context, Findings, Rule, Run, Severity};
use crate::platform::Platform;
use crate::script::{CodeText, Content, Facts, Json, Language, Stream, Write};

pub static RULE: Rule = Rule {
    name: "python-encoding",
    severity: Severity::Warning,
    summary: "Python prints a character that it cannot encode on Windows",
    explanation: "On Windows, Python before 3.15 encodes a piped stdout in the ANSI code page, mostly Windows-1252. \
        Printing an emoji or an arrow raises `UnicodeEncodeError`, so the hook exits 1 and its output is lost. Call \
        `sys.stdout.reconfigure(encoding=\"utf-8\")` first, or let `json.dumps` escape the character. For a shared \
        hook this is advice until `platforms` in hookctl.toml names Windows.",
    evidence: "Seen in public bug reports. Not tried on Windows.",
    bad: &[HOOK, ("sprint.py", "print(\"\\U0001F4CC Sprint 14\")\n"), ALL_SYSTEMS],
    good: &[HOOK, ("sprint.py", "print(\"Sprint 14\")\n"), ALL_SYSTEMS],
    check,
};

const HOOK: (&str, &str) = hook!("SessionStart", "", r#""command": "uv run \"$CLAUDE_PROJECT_DIR\"/sprint.py""#);

const VARIABLES: [&str; 2] = ["PYTHONUTF8", "PYTHONIOENCODING"];
/// Other signs that the hook chooses the encoding itself.
const REMEDIES: [&str; 7] =
    ["reconfigure", "stdout.buffer", "stdout.detach", "stdout.fileno", "UnicodeEncodeError", "X utf8", "Xutf8"];

fn check(context: &Context, findings: &mut Findings) {
    for run in context.runs() {
        let Some(affected) = Audience::of(run.hook, context).affected_by(&[Platform::Windows]) else { continue };
        let facts = &run.facts;
        for text in facts.texts.iter().filter(|text| text.language == Language::Python) {
            let mut prints =
                facts.writes.iter().filter(|it| it.stream == Stream::Stdout && text.place.contains(it.place));
            let found = prints.find_map(|write| Some((write, unencodable_in(write, *text, facts)?)));
            let Some((write, character)) = found.filter(|_| !chooses_encoding(run, context)) else { continue };
            let message = format!(
                "on Windows, printing `{character}` raises UnicodeEncodeError in most code pages, so the output is lost"
            );
            let help = match write.json() {
                Some(_) if keeps_characters(facts.excerpt(text.place)) => "remove `ensure_ascii=False`",
                _ => "call `sys.stdout.reconfigure(encoding=\"utf-8\")` first",
            };
            run.report(findings, write.place, message).severity(affected.severity).help(help);
        }
    }
}

fn chooses_encoding(run: &Run, context: &Context) -> bool {
    let is_set_here =
        |name: &str| Audience::of(run.hook, context).is_this_machine() && std::env::var_os(name).is_some();
    VARIABLES.iter().any(|name| context.sets_variable(name) || run.facts.mentions(name) || is_set_here(name))
        || REMEDIES.iter().any(|remedy| run.facts.mentions(remedy))
        || run.strings().any(|(_, text)| text == "utf8")
}

fn unencodable_in(write: &Write, code: CodeText, facts: &Facts) -> Option<char> {
    let statement = facts.excerpt(write.place);
    // The JSON may have been made by an earlier statement.
    let maker = if statement.contains("dump") { statement } else { facts.excerpt(code.place) };
    match &write.content {
        Content::Text(text) => first_unencodable(text),
        Content::Json(json) => {
            unencodable_in_json(json, facts).filter(|_| keeps_characters(maker) || !maker.contains("dump"))
        }
        _ if statement.contains("dump") && !keeps_characters(statement) => None,
        _ => first_unencodable(statement),
    }
}

fn keeps_characters(code: &str) -> bool {
    let mut after_keyword = code.split("ensure_ascii").skip(1);
    after_keyword.any(|rest| rest.trim_start_matches([' ', '=']).starts_with("False"))
}

fn unencodable_in_json(json: &Json, facts: &Facts) -> Option<char> {
    match json.members() {
        // A string that is put together at run time still shows its constant parts in the code.
        [] => first_unencodable(json.as_str().unwrap_or_else(|| facts.excerpt(json.place))),
        members => members.iter().flat_map(|it| &it.values).find_map(|value| unencodable_in_json(value, facts)),
    }
}

fn first_unencodable(text: &str) -> Option<char> {
    text.chars().find(|character| !is_in_ansi_code_page(*character))
}
