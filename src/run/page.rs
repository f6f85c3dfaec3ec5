//! Lines of text for people, which the command line and the browser each colour in their own way.

use crate::redact;
use crate::text::{count, printable, shorten, wrap};

/// Of each line that is quoted.
const MAX_QUOTED_WIDTH: usize = 400;

/// How a line should stand out.
#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Plain,
    Strong,
    Faint,
    Blocking,
}

/// Whatever is put on it is made printable first.
pub struct Page {
    width: usize,
    pub lines: Vec<(Tone, String)>,
}

impl Page {
    pub fn new(width: usize) -> Self {
        Self { width, lines: Vec::new() }
    }

    /// One empty line between parts.
    pub fn blank(&mut self) {
        if self.lines.last().is_some_and(|(_, line)| !line.is_empty()) {
            self.lines.push((Tone::Plain, String::new()));
        }
    }

    /// A row of a table, which stays whole however narrow the page is.
    pub fn row(&mut self, tone: Tone, text: &str) {
        self.lines.push((tone, printable(text).into_owned()));
    }

    pub fn cut(&mut self, tone: Tone, text: &str) {
        self.lines.push((tone, shorten(&printable(text), self.width).into_owned()));
    }

    /// A paragraph of about two lines at most.
    pub fn brief(&mut self, tone: Tone, lead: &str, text: &str) {
        self.paragraph(tone, lead, &shorten(&printable(text), 2 * self.width.saturating_sub(lead.len())));
    }

    /// `lead` is put before the first line, and as many spaces before the others.
    pub fn paragraph(&mut self, tone: Tone, lead: &str, text: &str) {
        let wrapped = wrap(&printable(text), self.width, lead, &" ".repeat(lead.len()));
        self.lines.extend(wrapped.lines().map(|line| (tone, line.to_owned())));
    }

    /// The first lines of something that a hook has said.
    pub fn quote(&mut self, lead: &str, text: &str, max_lines: usize) {
        // A credential can span lines, so it is hidden before the text is taken apart.
        let text = redact::text(text.trim_end());
        let blank = " ".repeat(lead.len());
        for (index, line) in text.lines().take(max_lines).enumerate() {
            let lead = if index == 0 { lead } else { &blank };
            self.paragraph(Tone::Plain, lead, &shorten(&line.replace('\t', "  "), MAX_QUOTED_WIDTH));
        }
        if let Some(more @ 1..) = text.lines().count().checked_sub(max_lines) {
            self.paragraph(Tone::Faint, &blank, &format!("({} more)", count(more, "line")));
        }
    }
}
