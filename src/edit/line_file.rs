//! Edits files that hold one rule on each line, as git's do.

use std::path::Path;

use anyhow::Result;

use super::{Access, Change};
use crate::text::{Span, Splice};

/// Appends the line, unless it is there.
pub fn add_line(change: &mut Change, path: &Path, line: &str) -> Result<()> {
    let old = change.text_after(path)?.unwrap_or_default();
    let text = old.as_str();
    if find_line(text, line).is_some() {
        return Ok(());
    }
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let gap = if text.is_empty() || text.ends_with('\n') { "" } else { line_end };
    let new = old.spliced(&[Splice::insert(text.len(), format!("{gap}{line}{line_end}"))]);
    change.put(path, Some(new), Access::Usual)
}

/// The file goes with its last line.
pub fn remove_line(change: &mut Change, path: &Path, line: &str) -> Result<()> {
    let old = change.text_after(path)?.unwrap_or_default();
    let Some(span) = find_line(old.as_str(), line) else { return Ok(()) };
    let new = Some(old.spliced(&[Splice::delete(span)])).filter(|new| !new.as_str().is_empty());
    change.put(path, new, Access::Usual)
}

/// With its line end.
fn find_line(text: &str, wanted: &str) -> Option<Span> {
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        if line.trim_end() == wanted {
            return Some(start..start + line.len());
        }
        start += line.len();
    }
    None
}
