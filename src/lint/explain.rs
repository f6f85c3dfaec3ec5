//! The documentation of rules, as Markdown that also reads well in a terminal.

use super::{Example, Rule, rules};
use crate::text::wrap;

const WIDTH: usize = 80;

pub fn explain(rule: &Rule) -> String {
    let paragraphs = |text: &str| {
        text.split("\n\n").map(|paragraph| wrap(paragraph, WIDTH, "", "")).collect::<Vec<_>>().join("\n\n")
    };
    format!(
        "### {}\n\n{}\n\n{}\n\n**Bad**\n{}\n**Good**\n{}\n{}\n",
        rule.name,
        paragraphs(&format!("{} ({}).", rule.summary, rule.severity)),
        paragraphs(rule.explanation),
        example(rule.bad),
        example(rule.good),
        paragraphs(&format!("Evidence: {}", rule.evidence)),
    )
}

fn example(files: Example) -> String {
    let block = |&(path, text): &(&str, &str)| {
        let extension =
            path.split(' ').next().and_then(|path| path.rsplit_once('.')).map_or("", |(_, extension)| extension);
        format!("\n{path}\n\n```{extension}\n{}\n```\n", text.trim_end().replace('\r', "␍"))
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
        page.extend(rules.iter().map(|rule| format!("\n{}", explain(rule))));
    }
    page
}
