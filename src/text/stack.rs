//! Giving a parser that recurses without a limit the stack that its input may need.

/// Real code stays under thirty. Some parsers take quadratic time in this.
const MAX_BRACKET_DEPTH: usize = 200;
/// Unoptimised builds have larger frames.
const BYTES_PER_LEVEL: usize = if cfg!(debug_assertions) { 8192 } else { 1024 };
/// So few levels fit on any stack, which saves asking the system for its size.
const FEW_LEVELS: usize = (1 << 20) / BYTES_PER_LEVEL;
const MAX_LEVELS: usize = 400_000;

/// Runs `parse` on a stack that can take `levels` of recursion. `None` if `code` is nested beyond reason.
pub fn with_stack<T>(code: &str, levels: usize, parse: impl FnOnce() -> T) -> Option<T> {
    match levels {
        _ if is_too_deep(code) => None,
        0..FEW_LEVELS => Some(parse()),
        // The stack is only reserved: pages that the parser does not reach cost nothing.
        FEW_LEVELS..MAX_LEVELS => {
            Some(stacker::maybe_grow(levels * BYTES_PER_LEVEL, 2 * levels * BYTES_PER_LEVEL, parse))
        }
        _ => None,
    }
}

/// Brackets in strings count too, which the generous limit allows for.
fn is_too_deep(code: &str) -> bool {
    // Counting is much faster than following, and settles it for most scripts.
    if b"([{<".iter().map(|&opener| memchr::memchr_iter(opener, code.as_bytes()).count()).sum::<usize>()
        <= MAX_BRACKET_DEPTH
    {
        return false;
    }
    let (mut brackets, mut angles) = (0_usize, 0);
    code.bytes().any(|byte| {
        match byte {
            b'(' | b'[' | b'{' => brackets += 1,
            b')' | b']' | b'}' => (brackets, angles) = (brackets.saturating_sub(1), 0),
            b'<' => angles += 1,
            b'>' | b';' => angles = 0,
            _ => return false,
        }
        brackets.max(angles) > MAX_BRACKET_DEPTH
    })
}
