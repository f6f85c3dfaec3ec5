//! The documentation of rules, for a terminal and as Markdown.

use owo_colors::OwoColorize;

use super::report::style_of;
use super::{Example, Rule, rules};
use crate::text::wrap;

/// Longer lines of prose are hard to read.
const MAX_WIDTH: usize = 80;

/// `hookctl explain`
pub fn rule_list(width: usize) -> String {
    let name_width = rules::all().map(|rule| rule.name.len()).max().unwrap_or_default();
    let mut families = Vec::new();
    for (family, rules) in rules::FAMILIES {
        let mut text = format!("{}\n", family.bold());
        for rule in *rules {
            let name = format!("  {:name_width$}  ", rule.name);
            text += &format!("{}\n", wrap(rule.summary, width, &name, &" ".repeat(name.len())));
        }
        families.push(text);
    }
    families.join("\n")
}

/// `hookctl explain RULE`
pub fn explain(rule: &Rule, width: usize) -> String {
    let width = width.min(MAX_WIDTH);
    let sections = [
        format!("{} ({})", rule.name.bold(), rule.severity.style(style_of(rule.severity))),
        paragraphs(&format!("{}.", rule.summary), width),
        paragraphs(rule.explanation, width),
        format!("{}\n{}", "Bad:".red().bold(), indented_example(rule.bad)),
        format!("{}\n{}", "Good:".green().bold(), indented_example(rule.good)),
        paragraphs(&format!("Evidence: {}", rule.evidence), width),
    ];
    sections.join("\n\n") + "\n"
}

fn indented_example(files: Example) -> String {
    let mut lines = Vec::new();
    for (path, text) in files {
        lines.push(format!("  {}", path.underline()));
        lines.extend(visible(text).lines().map(|line| format!("    {line}").trim_end().to_owned()));
    }
    lines.join("\n")
}

fn paragraphs(text: &str, width: usize) -> String {
    text.split("\n\n").map(|paragraph| wrap(paragraph, width, "", "")).collect::<Vec<_>>().join("\n\n")
}

/// An example's text, in which a carriage return may be the point.
fn visible(text: &str) -> String {
    text.trim_end().replace('\r', "␍")
}

/// The rule's section of docs/rules.md.
pub(super) fn markdown(rule: &Rule) -> String {
    let paragraphs = |text: &str| paragraphs(text, MAX_WIDTH);
    format!(
        "### {}\n\n{}\n\n{}\n\n**Bad**\n{}\n**Good**\n{}\n{}\n",
        rule.name,
        paragraphs(&format!("{} ({}).", rule.summary, rule.severity)),
        paragraphs(rule.explanation),
        fenced_example(rule.bad),
        fenced_example(rule.good),
        paragraphs(&format!("Evidence: {}", rule.evidence)),
    )
}

fn fenced_example(files: Example) -> String {
    let block = |&(path, text): &(&str, &str)| {
        let extension =
            path.split(' ').next().and_then(|path| path.rsplit_once('.')).map_or("", |(_, extension)| extension);
        format!("\n{path}\n\n```{extension}\n{}\n```\n", visible(text))
    };
    files.iter().map(block).collect()
}

/// docs/rules.md
pub fn reference_page() -> String {
    let mut page = String::from(
        "# Rules\n\nGenerated from the rules' source; `hookctl explain RULE` prints one section. \
         A severity is the rule's usual one:\na finding can be milder. Case names refer to `testdata/conformance`.\n",
    );
    for (family, rules) in rules::FAMILIES {
        page += &format!("\n| {family} | Severity | Finds |\n|---|---|---|\n");
        for rule in *rules {
            page +=
                &format!("| [{0}](#{0}) | {1} | {2} |\n", rule.name, rule.severity, rule.summary.replace('|', "\\|"));
        }
    }
    for (family, rules) in rules::FAMILIES {
        page += &format!("\n## {family}\n");
        page.extend(rules.iter().map(|rule| format!("\n{}", markdown(rule))));
    }
    page
}
