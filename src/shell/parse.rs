//! The parser's cursor, and lists of commands.

use super::ast::*;
use super::error::{Parsed, Stop};
use crate::arena::{Arena, ArenaVec};
use crate::text::Span;

/// Real scripts stay under ten. It bounds the parser's recursion, and every walk of the tree.
const MAX_DEPTH: usize = 32;
/// Anything larger is a bundle or a binary.
pub const MAX_SCRIPT_BYTES: usize = 2 << 20;

/// Parses `source` as bash. It never fails: see [`Script::error`].
pub fn parse<'a>(source: &'a str, arena: &'a Arena) -> Script<'a> {
    let mut parser = Parser { source, arena, at: 0, depth: 0, here_documents: None, bashisms: arena.vec(0) };
    let mut body = arena.vec(1);
    let stop = if source.len() > MAX_SCRIPT_BYTES {
        Some(Stop::Limit(0..0))
    } else {
        parser.statements(&mut body).err().or_else(|| parser.peek().map(|_| parser.unexpected()))
    };
    // With CRLF no keyword is one. The line ends are the fault then, and may be those of this checkout only.
    let stop = stop.map(|stop| if source.contains("\r\n") { stop.doubted() } else { stop });
    let error = stop.map(|stop| stop.into_error(source, arena));
    Script { body: body.into_bump_slice(), error, bashisms: parser.bashisms.into_bump_slice() }
}

/// Parses a copy of `source` with LF for its line ends. That keeps every offset, and a wrong line end has a rule of its own.
pub fn parse_with_lf<'a>(source: &str, arena: &'a Arena) -> &'a Script<'a> {
    if !source.contains('\r') {
        return arena.alloc(parse(arena.alloc_str(source), arena));
    }
    let with_lf = source.replace("\\\r\n", " \\\n").replace('\r', "\n");
    arena.alloc(parse(arena.alloc_str(&with_lf), arena))
}

pub(super) struct Parser<'a> {
    /// Cut short while the inside of backquotes or of a here-document is read.
    pub source: &'a str,
    pub arena: &'a Arena,
    pub at: usize,
    depth: usize,
    /// From the end of this line to the end of the here-documents that follow it, which are read already.
    pub here_documents: Option<Span>,
    bashisms: ArenaVec<'a, Bashism>,
}

pub(super) const fn ends_word(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>')
}

fn is_word_end(rest: &[u8]) -> bool {
    rest.strip_prefix(b"\\\n").unwrap_or(rest).first().is_none_or(|&byte| ends_word(byte))
}

impl<'a> Parser<'a> {
    pub fn rest(&self) -> &'a [u8] {
        &self.source.as_bytes()[self.at..]
    }

    pub fn peek(&self) -> Option<u8> {
        self.source.as_bytes().get(self.at).copied()
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let is_there = self.rest().starts_with(text.as_bytes());
        self.at += if is_there { text.len() } else { 0 };
        is_there
    }

    /// Takes `text` if it is next, and gives its place.
    pub fn token(&mut self, text: &str) -> Option<Span> {
        self.eat(text).then(|| self.at - text.len()..self.at)
    }

    /// Takes the bracket, quote or keyword that `opener` needs, and gives its place.
    pub fn close(&mut self, opener: Span, closer: &'static str) -> Parsed<Span> {
        self.token(closer).ok_or(Stop::Unclosed { opener, closer })
    }

    /// As [`Self::close`], for a closer that must be a whole word.
    pub fn close_word(&mut self, opener: Span, closer: &'static str) -> Parsed<Span> {
        self.keyword(closer).ok_or(Stop::Unclosed { opener, closer })
    }

    pub fn skip_character(&mut self) {
        self.at = self.source.ceil_char_boundary(self.at + 1);
    }

    /// Takes the bytes that fit, which must be ASCII or include all that are not.
    pub fn take_while(&mut self, fits: impl Fn(u8) -> bool) -> &'a str {
        let start = self.at;
        self.at += self.rest().iter().take_while(|&&byte| fits(byte)).count();
        &self.source[start..self.at]
    }

    /// The next word as it is written, if it is short enough to be a keyword or an operator.
    pub fn peek_word(&self) -> &'a str {
        const LONGEST: usize = "function".len();
        let length = (0..=LONGEST.min(self.rest().len())).find(|&length| is_word_end(&self.rest()[length..]));
        &self.source[self.at..self.at + length.unwrap_or(0)]
    }

    pub fn is_at_word(&self, word: &str) -> bool {
        self.rest().strip_prefix(word.as_bytes()).is_some_and(is_word_end)
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.keyword(word).is_some()
    }

    /// Takes `word` if it is the next whole word, and gives its place.
    pub fn keyword(&mut self, word: &str) -> Option<Span> {
        if self.is_at_word(word) { self.token(word) } else { None }
    }

    pub fn bashism(&mut self, syntax: &'static str, in_dash: InDash, span: Span) {
        self.bashisms.push(Bashism { syntax, in_dash, span });
    }

    /// Skips blanks, continued lines and a comment.
    pub fn skip_blanks(&mut self) {
        loop {
            match self.rest() {
                [b' ' | b'\t', ..] => self.at += 1,
                [b'\\', b'\n', ..] => self.at += 2,
                rest @ [b'#', ..] => self.at += memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
                _ => return,
            }
        }
    }

    pub fn skip_lines(&mut self) {
        self.skip_blanks();
        while self.eat("\n") {
            if let Some(read) = self.here_documents.take_if(|read| read.start < self.at) {
                self.at = read.end.clamp(self.at, self.source.len());
            }
            self.skip_blanks();
        }
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_DEPTH {
            return Err(Stop::Limit(self.at..self.at));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// Parses `span` as if nothing came after it. The cursor stays where it is.
    /// Bash reads such text only when it runs, so a stop in it is no certain error.
    pub fn within<T>(&mut self, span: Span, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let saved = (self.source, self.at, self.here_documents.take());
        (self.source, self.at) = (&self.source[..span.end], span.start);
        let parsed = self.nested(parse);
        (self.source, self.at, self.here_documents) = saved;
        parsed.map_err(Stop::doubted)
    }

    pub fn list(&mut self) -> Parsed<List<'a>> {
        let mut list = self.arena.vec(1);
        self.nested(|parser| parser.statements(&mut list))?;
        Ok(list.into_bump_slice())
    }

    /// Reads up to whatever closes the list.
    fn statements(&mut self, list: &mut ArenaVec<'a, Statement<'a>>) -> Parsed<()> {
        loop {
            self.skip_lines();
            if self.is_at_list_end() {
                return Ok(());
            }
            let mut statement = self.chain()?;
            statement.background = self.eat("&").then(|| self.at - 1..self.at);
            let is_ended =
                statement.background.is_some() || self.is_at_list_end() || self.peek() == Some(b'\n') || self.eat(";");
            list.push(statement);
            if !is_ended {
                return Err(self.unexpected());
            }
        }
    }

    fn is_at_list_end(&self) -> bool {
        match self.rest() {
            [] | [b')', ..] | [b';', b';' | b'&', ..] => true,
            [b't' | b'e' | b'f' | b'd' | b'}', ..] => {
                matches!(self.peek_word(), "then" | "elif" | "else" | "fi" | "do" | "done" | "esac" | "}")
            }
            _ => false,
        }
    }

    fn chain(&mut self) -> Parsed<Statement<'a>> {
        let first = self.pipeline()?;
        let mut rest = self.arena.vec(0);
        while let Some(operator) = self.token("&&").or_else(|| self.token("||")) {
            let connector = if &self.source[operator.clone()] == "&&" { Connector::And } else { Connector::Or };
            self.skip_to_command(operator)?;
            rest.push((connector, self.pipeline()?));
        }
        let Some((_, last)) = rest.last() else { return Ok(first) };
        let span = first.span.start..last.span.end;
        Ok(Statement::new(Command::Chain { first: self.arena.alloc(first), rest: rest.into_bump_slice() }, span))
    }

    /// Moves on to the command that must follow `token`.
    pub fn skip_to_command(&mut self, token: Span) -> Parsed<()> {
        self.skip_lines();
        if self.is_at_list_end() { Err(Stop::NoCommandAfter(token)) } else { Ok(()) }
    }

    fn pipeline(&mut self) -> Parsed<Statement<'a>> {
        let start = self.at;
        let mut is_negated = false;
        while self.eat_word("!") {
            is_negated ^= true;
            self.skip_blanks();
        }
        if self.at > start && matches!(self.peek(), None | Some(b'\n' | b';')) {
            // Bash accepts a `!` with nothing after it.
            return Err(Stop::Unknown(start..self.at));
        }
        let mut statement = if self.eat_word("time") { self.timed(start)? } else { self.command()? };
        let mut earlier = self.arena.vec(0);
        while self.peek() == Some(b'|') && !self.rest().starts_with(b"||") {
            let pipe = self.at..self.at + 1;
            self.at += 1;
            if self.eat("&") {
                self.bashism("|&", InDash::Aborts, self.at - 2..self.at);
            }
            self.skip_to_command(pipe)?;
            earlier.push(std::mem::replace(&mut statement, self.command()?));
        }
        let span = start..statement.span.end;
        if !earlier.is_empty() {
            earlier.push(statement);
            statement = Statement::new(Command::Pipeline(earlier.into_bump_slice()), span.clone());
        }
        Ok(Statement { is_negated, span, ..statement })
    }

    /// What follows the keyword `time` is a group of one.
    fn timed(&mut self, start: usize) -> Parsed<Statement<'a>> {
        self.skip_blanks();
        if self.eat_word("-p") {
            self.skip_blanks();
        }
        let timed = if matches!(self.peek(), None | Some(b'\n' | b';')) {
            &[][..]
        } else {
            self.arena.alloc([self.nested(Self::pipeline)?])
        };
        let span = start..timed.last().map_or(self.at, |last| last.span.end);
        Ok(Statement { keyword: Some(Keyword::Time), ..Statement::new(Command::Group(timed), span) })
    }

    /// Leaves the cursor at the next token.
    pub fn command(&mut self) -> Parsed<Statement<'a>> {
        let start = self.at;
        if self.is_at_list_end() {
            return Err(self.unexpected());
        }
        let first_word = self.peek_word();
        let Some(command) = self.compound()? else { return self.simple() };
        let keyword = match (first_word, &command) {
            ("for", Command::While { .. }) => Some(Keyword::ArithmeticFor),
            ("select", _) => Some(Keyword::Select),
            _ => None,
        };
        let mut statement = Statement { keyword, ..Statement::new(command, start..self.at) };
        self.skip_blanks();
        let mut redirects = self.arena.vec(0);
        while let Some(redirect) = self.redirect()? {
            statement.span.end = redirect.span.end;
            redirects.push(redirect);
            self.skip_blanks();
        }
        statement.redirects = redirects.into_bump_slice();
        Ok(statement)
    }
}

impl<'a> Statement<'a> {
    pub(super) fn new(command: Command<'a>, span: Span) -> Self {
        Self { command, redirects: &[], keyword: None, is_negated: false, background: None, span }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_commands_of_each_construct() {
        for (source, names) in [
            ("if a; then b; elif ! c; then d; else e; fi >x; f &", "a b c d e f"),
            ("case $(a) in (x|y) b;; *) c ;& @(p|q)) ;; esac", "a b c"),
            ("for x in `a`\ndo b; done; for y do c; done; for ((;;)) { d; }; until e; do :; done", "a b c d e :"),
            ("f() { a; }; function g\n{ b; }; function h() ( c )", "a b c"),
            ("[[ ! ( -n $(a) || x =~ ^(b c|d)$ ) && x < y ]] && (( i++ > $(e) )); ((f) || g)", "a e f g"),
            ("a <<A <<-'B' | b # it's\n$(c) \"\nA\n\t$(no)\n\tB\nd \"$(e <<X\n)\nX\n)\"", "a c b d e"),
            ("x=(1 $(a) # c\n) y[$i]+=2 b ${z:-$(c)} ${#w[@]} ${v//\\}/'}'} $((1 + (2))) 2>&- < <(d)", "b a c d"),
            ("time -p a |& b; a=1; echo é \\é $((é)) fi }", "a b echo"),
        ] {
            let arena = Arena::default();
            let script = parse(source, &arena);
            let found: Vec<_> = script.simple_commands().iter().filter_map(|simple| simple.name()).collect();
            assert_eq!((found.join(" ").as_str(), script.error.map(|error| error.message)), (names, None), "{source}");
        }
    }
}
