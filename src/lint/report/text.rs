//! Findings for people. Those that are alike share one excerpt.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer};
use owo_colors::OwoColorize;

use super::excerpt::Excerpts;
use super::groups::{self, Repeat};
use super::{style_of, summary};
use crate::lint::{Finding, Report, Severity};
use crate::settings::Environment;
use crate::text::{join_words, printable, wrap};

/// How many differing messages a group spells out.
const MAX_MESSAGES: usize = 10;
/// How many places are named for one message.
const MAX_PLACES: usize = 12;
/// The room that the line numbers and ` = ` take before a note.
const GUTTER: usize = 7;

pub fn render(report: &Report, environment: &Environment, width: usize) -> String {
    page(report.findings.iter(), environment, width) + &summary::render(report, environment, width)
}

/// As [`render`], with one closing line in place of the info findings.
pub fn render_folded(report: &Report, environment: &Environment, width: usize) -> String {
    let grave = report.findings.iter().filter(|finding| finding.severity > Severity::Info);
    page(grave, environment, width) + &summary::render_folded(report, environment, width)
}

fn page<'a>(findings: impl Iterator<Item = &'a Finding>, environment: &'a Environment, width: usize) -> String {
    let mut excerpts = Excerpts::new(environment, width);
    let renderer = Renderer::styled().term_width(width);
    let mut page = String::new();
    for group in groups::of(findings) {
        let first = group.first;
        let mut body = Group::with_level(level_of(first.severity));
        body = body.element(excerpts.of(&first.place, AnnotationKind::Primary, None));
        for (place, label) in &first.related {
            body = body.element(excerpts.of(place, AnnotationKind::Context, Some(label)));
        }
        for (name, text) in notes(&group, environment) {
            let room = width.saturating_sub(GUTTER + name.len() + ": ".len());
            body = body.element(Level::NOTE.with_name(name).message(wrap(&printable(&text), room, "", "")));
        }
        page += &format!("{}\n{}\n\n", title(first, width), renderer.render(&[body]));
    }
    page
}

fn level_of(severity: Severity) -> Level<'static> {
    match severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info => Level::INFO,
    }
}

/// The library would indent a title's later lines by the whole label, which leaves half a terminal.
fn title(finding: &Finding, width: usize) -> String {
    let label = format!("{}[{}]", finding.severity, finding.rule.name);
    let wrapped = wrap(&printable(&finding.message), width, &format!("{label}: "), "  ");
    format!("{}{}", label.style(style_of(finding.severity)), &wrapped[label.len()..])
}

/// The lines below the excerpt, each with its name.
fn notes(group: &groups::Group, environment: &Environment) -> Vec<(&'static str, String)> {
    let first = group.first;
    let mut notes = Vec::new();
    if let Some(help) = &first.help {
        notes.push(("help", help.clone()));
    }
    if let Some(fix) = &first.fix {
        notes.push((if fix.is_safe { "fix" } else { "unsafe fix" }, fix.title.clone()));
    }
    for repeat in group.repeats.iter().take(MAX_MESSAGES) {
        notes.push(("also", describe(repeat, first, environment)));
    }
    let left_out: usize = group.repeats.iter().skip(MAX_MESSAGES).map(Vec::len).sum();
    if left_out > 0 {
        notes.push(("also", format!("{left_out} more; `--format concise` lists them")));
    }
    notes
}

/// Where the findings are, and what they say that the `first` of their group has not.
fn describe(repeat: &Repeat, first: &Finding, environment: &Environment) -> String {
    let finding = repeat[0];
    let message = Some(finding.message.as_str()).filter(|message| *message != first.message);
    let help = finding.help.as_deref().filter(|_| finding.help != first.help);
    let news: Vec<&str> = message.into_iter().chain(help).collect();
    let places = places(repeat, first, environment);
    if news.is_empty() { places } else { format!("{places}: {}", news.join("; ")) }
}

/// "lines 7, 12 and 15", or with other files "line 7 and other.json:3".
fn places(repeat: &Repeat, first: &Finding, environment: &Environment) -> String {
    let is_list_of_lines = repeat.len() > 1 && repeat.iter().all(|finding| finding.place.path == first.place.path);
    let (before_all, before_each) = if is_list_of_lines { ("lines ", "") } else { ("", "line ") };
    let mut names = Vec::new();
    for finding in repeat.iter().take(MAX_PLACES) {
        let start = finding.place.start();
        names.push(if finding.place.path != first.place.path {
            format!("{}:{}", environment.display(&finding.place.path), start.line)
        } else if start.line == first.place.start().line {
            format!("{before_each}{}:{}", start.line, start.column)
        } else {
            format!("{before_each}{}", start.line)
        });
    }
    if repeat.len() > MAX_PLACES {
        names.push(format!("{} more", repeat.len() - MAX_PLACES));
    }
    format!("{before_all}{}", join_words(names, "and"))
}
