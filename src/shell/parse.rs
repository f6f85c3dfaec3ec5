//! Running the parser within limits.

use shuck_parser::parser::Parser;
use shuck_parser::{Error, ShellDialect, ShellProfile};

use super::ast::{Script, SyntaxError};
use super::balance::find_mistake;
use super::convert::Converter;
use crate::text::with_stack;

/// Real scripts stay under ten. The parser recurses, and unoptimised builds have large frames.
const MAX_DEPTH: usize = 24;
/// Anything larger is a bundle or a binary. Its tree would take two hundred times as much memory.
pub const MAX_SCRIPT_BYTES: usize = 2 << 20;

/// Parses `source` as bash. It never fails: see [`Script::error`].
pub fn parse(source: &str) -> Script {
    if source.len() > MAX_SCRIPT_BYTES {
        return unparsed("it is too long");
    }
    // The parser limits its own depth, except in arithmetic and after these keywords.
    let brackets = source.bytes().filter(|byte| matches!(byte, b'(' | b'{')).count();
    let is_keyword = |&(at, word): &(usize, &str)| source[at + word.len()..].starts_with([' ', '\t', '\\']);
    let keywords = source.match_indices("time").chain(source.match_indices("coproc")).filter(is_keyword).count();
    let levels = 2 * brackets + 16 * keywords;
    with_stack(source, levels, || parse_within_limits(source)).unwrap_or_else(|| unparsed("it is nested too deeply"))
}

fn unparsed(reason: &str) -> Script {
    Script { error: Some(SyntaxError::doubtful(reason.into())), ..Script::default() }
}

fn parse_within_limits(source: &str) -> Script {
    let fuel = source.len() + 10_000;
    let parsed =
        Parser::with_limits_and_profile(source, MAX_DEPTH, fuel, ShellProfile::native(ShellDialect::Bash)).parse();
    let mut converter = Converter { source, bashisms: Vec::new(), lacks_separator: false, depth: 0 };
    let body = converter.list(&parsed.file.body);
    let mistake = (parsed.is_err() || converter.lacks_separator).then(|| find_mistake(source)).flatten();
    let error = match mistake {
        Some((message, span)) => Some(SyntaxError { message, span, is_certain: true }),
        None => parsed.is_err().then(|| {
            let Error::Parse { message, .. } = parsed.strict_error();
            SyntaxError::doubtful(message)
        }),
    };
    Script { body, error, bashisms: converter.bashisms }
}
