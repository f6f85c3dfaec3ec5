//! All that is known of the selected hook.

use ratatui::prelude::*;

use super::Browser;
use super::parts::{cell, paragraph, severity_style, state_style};
use crate::lint::report::full_message;
use crate::redact;
use crate::script;
use crate::settings::Hook;
use crate::text::Text;

const SCRIPT_LINES: usize = 40;

impl Browser {
    pub(super) fn detail_lines(&self, hook: &Hook, width: usize) -> Vec<Line<'static>> {
        let environment = &self.config.environment;
        let mut lines = Vec::new();
        let mut add =
            |label: &str, text: &str, style| lines.extend(paragraph(text, width, &format!("{label:9} "), style));
        add("file", &format!("{} ({})", self.config.place_of(hook), hook.file.origin()), Style::new());
        add("state", hook.state.why().unwrap_or("active"), state_style(&hook.state));
        let mut handler = hook.handler.node.to_value();
        redact::json(&mut handler);
        match handler {
            serde_json::Value::Object(fields) => {
                // A command's type goes without saying, and at 24 lines each one counts.
                for (name, value) in fields.iter().filter(|(name, value)| *name != "type" || *value != "command") {
                    add(name, &value.as_str().map_or_else(|| value.to_string(), str::to_owned), Style::new());
                }
            }
            other => add("handler", &other.to_string(), Style::new()),
        }
        if !hook.matcher_text().is_empty() {
            add("matcher", hook.matcher_text(), Style::new());
        }
        if let Some(summary) = self.summaries.get(&hook.id).filter(|summary| !summary.is_empty()) {
            add("does", summary, Style::new());
        }
        for finding in self.findings_of(hook) {
            let elsewhere = Some(&finding.place).filter(|place| place.path != hook.file.path);
            let place = elsewhere.map_or(String::new(), |place| {
                format!("{}:{}: ", environment.display(&place.path), place.start().line)
            });
            let fix = finding.fix.as_ref().map_or(String::new(), |fix| format!(" (f: {})", fix.title));
            add(
                &finding.severity.to_string(),
                &format!("{place}{} [{}]{fix}", full_message(finding), finding.rule.name),
                severity_style(finding.severity),
            );
        }
        for (index, line) in self.history.lines_of(hook).iter().enumerate() {
            add(if index == 0 { "last week" } else { "" }, line, Style::new());
        }
        if let Some(event) = hook.event {
            add(
                "exit 2",
                if hook.handler.is_async() { "decides nothing: the hook is async" } else { event.exit_2_effect() },
                Style::new(),
            );
        }
        for file in script::files_of(hook, environment) {
            let text = Text::read(&file.path).ok().filter(|text| !text.as_str().contains('\0'));
            let remark = if file.exists { "" } else { " (missing)" };
            lines.extend(paragraph(
                &format!("{}{remark}", environment.display(&file.path)),
                width,
                "script    ",
                Style::new(),
            ));
            let start =
                text.iter().flat_map(|text| text.as_str().lines().take(SCRIPT_LINES)).collect::<Vec<_>>().join("\n");
            lines.extend(
                redact::text(&start)
                    .lines()
                    .map(|line| Line::from(cell(&format!("  {}", line.replace('\t', "  ")), width)).dim()),
            );
        }
        lines
    }
}
