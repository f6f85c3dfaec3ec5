//! Findings for people, each with an excerpt of its source.

use std::fmt::Write;
use std::path::Path;

use owo_colors::{OwoColorize, Style};
use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use crate::json::mask_secrets;
use crate::lint::{Finding, Place, Report, Severity};
use crate::settings::Environment;
use crate::text::{count, join_words, printable, shorten, shorten_start, wrap};

/// Info of one rule beyond this would bury the errors.
const MAX_ADVICE: usize = 5;

fn style_of(severity: Severity) -> Style {
    [Style::new().blue(), Style::new().yellow(), Style::new().red()][severity as usize].bold()
}

pub fn render(report: &Report, environment: &Environment, width: usize) -> String {
    let mut page = Page { text: String::new(), environment, width, masked: FxHashMap::default() };
    let mut advice: FxHashMap<&str, usize> = FxHashMap::default();
    for finding in &report.findings {
        let is_repeated = finding.severity == Severity::Info
            && *advice.entry(finding.rule.name).and_modify(|seen| *seen += 1).or_insert(1) > MAX_ADVICE;
        if !is_repeated {
            page.finding(finding);
        }
    }
    let left_out: usize = advice.values().map(|seen| seen.saturating_sub(MAX_ADVICE)).sum();
    if left_out > 0 {
        page.text +=
            &format!("Left out {} of the same kinds; `--format json` has all.\n", count(left_out, "info note"));
    }
    page.text + &summary(report)
}

fn summary(report: &Report) -> String {
    let checked = format!("{} in {}", count(report.hooks.len(), "hook"), count(report.files.len(), "file"));
    let tallies = [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Info, "info note")].map(
        |(severity, noun)| {
            let number = report.findings.iter().filter(|finding| finding.severity == severity).count();
            (number > 0).then(|| count(number, noun).style(style_of(severity)).to_string())
        },
    );
    if report.findings.is_empty() {
        return format!("{} Checked {checked}.\n", "No problems found.".green());
    }
    let fixes = [(true, "`hookctl lint --fix`"), (false, "`--fix --unsafe-fixes`")].map(|(is_safe, flags)| {
        let number = report
            .findings
            .iter()
            .filter(|finding| finding.fix.as_ref().is_some_and(|fix| fix.is_safe == is_safe))
            .count();
        if number == 0 { String::new() } else { format!("{number} can be fixed with {flags}.\n") }
    });
    format!("Found {}. Checked {checked}.\n{}", join_words(tallies.into_iter().flatten(), "and"), fixes.concat())
}

struct Page<'a> {
    text: String,
    environment: &'a Environment,
    width: usize,
    /// Each file's name for display, and its text without secrets.
    masked: FxHashMap<&'a Path, (String, String)>,
}

impl<'a> Page<'a> {
    fn finding(&mut self, finding: &'a Finding) {
        let style = style_of(finding.severity);
        let label = format!("{}[{}]", finding.severity, finding.rule.name);
        self.paragraph("", &label, style, &finding.message);
        let lines =
            finding.related.iter().map(|(place, _)| place).chain([&finding.place]).map(|place| place.start().line);
        let gutter = " ".repeat(lines.max().unwrap_or(1).to_string().len());
        self.excerpt(&finding.place, &gutter, ('^', style), "");
        for (place, label) in &finding.related {
            self.excerpt(place, &gutter, ('-', Style::new().blue()), label);
        }
        let indent = format!("{gutter} = ");
        if let Some(help) = &finding.help {
            self.paragraph(&indent, "help", Style::new().bold(), help);
        }
        if let Some(fix) = &finding.fix {
            self.paragraph(&indent, if fix.is_safe { "fix" } else { "unsafe fix" }, Style::new().bold(), &fix.title);
        }
        self.text.push('\n');
    }

    fn paragraph(&mut self, indent: &str, label: &str, style: Style, text: &str) {
        let start = format!("{indent}{label}: ");
        let wrapped = wrap(&printable(&mask_secrets(text)), self.width, &start, &" ".repeat(indent.len().max(2)));
        let _ = writeln!(self.text, "{indent}{}{}", label.style(style), &wrapped[indent.len() + label.len()..]);
    }

    /// One line of source, cut down to the terminal's width around the place.
    fn excerpt(&mut self, place: &'a Place, gutter: &str, (mark, style): (char, Style), label: &str) {
        let fresh = || (self.environment.display(&place.path), mask_secrets(place.text.as_str()));
        let (name, source) = self.masked.entry(&place.path).or_insert_with(fresh);
        let room = self.width.saturating_sub(gutter.len() + 3).max(20);
        let start = source.floor_char_boundary(place.span.start);
        let window = &source[source.floor_char_boundary(start.saturating_sub(room))..start];
        let ahead = source[start..source.ceil_char_boundary(start + room * 4)].lines().next().unwrap_or_default();
        let (marked, after) = ahead.split_at(ahead.floor_char_boundary(place.span.len()));
        let tidy = |text: &str| printable(&text.replace('\t', "  ")).into_owned();
        let (mut before, marked) = (tidy(window.rsplit('\n').next().unwrap_or_default().trim_start()), tidy(marked));
        let wanted = room.saturating_sub(marked.width() + 8).max(room / 4);
        let is_cut = start > window.len() && !window.contains('\n');
        if before.width() > wanted || is_cut {
            before = shorten_start(&format!("…{before}"), wanted);
        }
        let line = format!("{before}{marked}{}", tidy(after));
        let underline = mark.to_string().repeat(marked.width().min(room - before.width()).max(1));
        let (at, bar) = (place.start(), "|".blue());
        let _ = writeln!(self.text, "{gutter}{} {name}:{}:{}", "-->".blue(), at.line, at.column);
        let _ = writeln!(self.text, "{:>1$} {bar} {2}", at.line.blue(), gutter.len(), shorten(&line, room));
        let annotation = format!("{underline} {}", printable(label));
        let _ =
            writeln!(self.text, "{gutter} {bar} {}{}", " ".repeat(before.width()), annotation.trim_end().style(style));
    }
}
