//! Spelling PowerShell in the part of the language that the grammar knows.
//!
//! tree-sitter-powershell fails on much everyday code: `./guard.ps1`, `$root/x`, `??`, a `switch` on one line. So it
//! is given a stand-in of the same length, in which words and strings are filler and newer operators are older ones.
//! The tree gives the structure, and all text is read from the real code.

use crate::text::Span;

const KEYWORDS: &[&str] = &[
    "break", "catch", "class", "continue", "do", "else", "elseif", "enum", "exit", "filter", "finally", "for",
    "foreach", "function", "hidden", "if", "in", "param", "return", "static", "switch", "throw", "trap", "try",
    "until", "while",
];

pub struct StandIn {
    pub text: Vec<u8>,
    /// The first thing that PowerShell itself would refuse.
    pub fault: Option<(&'static str, Span)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Opener {
    Parenthesis,
    Parameters,
    Brace,
    SwitchBody,
    Quote,
    HereString,
}

struct Respeller {
    text: Vec<u8>,
    at: usize,
    /// Each with its offset.
    open: Vec<(Opener, usize)>,
    /// What the last keyword makes of the next bracket, and at which depth.
    announced: Option<(Opener, usize)>,
    open_ternaries: usize,
    fault: Option<(&'static str, Span)>,
}

pub fn respell(code: &str) -> StandIn {
    let text = code.replace('\u{feff}', "   ").replace('\u{a0}', "  ").to_ascii_lowercase().into_bytes();
    let mut respeller = Respeller { text, at: 0, open: Vec::new(), announced: None, open_ternaries: 0, fault: None };
    // The grammar wants the last statement ended.
    respeller.text.push(b'\n');
    while respeller.at < code.len() {
        match respeller.open.last() {
            Some(&(opener @ (Opener::Quote | Opener::HereString), start)) => respeller.in_string(opener, start),
            _ => respeller.in_code(),
        }
    }
    if let Some(&(opener, start)) = respeller.open.last() {
        let is_string = matches!(opener, Opener::Quote | Opener::HereString);
        respeller.refuse(if is_string { "this string is never closed" } else { "this bracket is never closed" }, start);
    }
    // PowerShell takes typographic quotes for plain ones, and after `--%` nothing is syntax.
    let is_sure = !code.contains(['‘', '’', '“', '”', '„']) && !code.contains("--%");
    StandIn { text: respeller.text, fault: respeller.fault.filter(|_| is_sure) }
}

pub fn is_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// The length of the variable that `text` starts with, as in `$a`, `$env:a` and `${a b}`.
pub fn variable_length(text: &[u8]) -> Option<usize> {
    let name_end = |from: usize| from + text[from..].iter().take_while(|&&byte| is_name(byte)).count();
    match text {
        [b'$', b'{', ..] => text.iter().position(|&byte| byte == b'}').map(|end| end + 1),
        [b'$', b'?' | b'$' | b'^', ..] => Some(2),
        [b'$', first, ..] if is_name(*first) => {
            let end = name_end(1);
            Some(if matches!(text[end..], [b':', next, ..] if is_name(next)) { name_end(end + 1) } else { end })
        }
        _ => None,
    }
}

impl Respeller {
    fn rest(&self) -> &[u8] {
        &self.text[self.at..]
    }

    /// How far the rest goes until `end` has been passed.
    fn length_through(&self, end: &[u8]) -> Option<usize> {
        memchr::memmem::find(self.rest(), end).map(|at| at + end.len())
    }

    fn length_while(&self, from: usize, is_part: impl Fn(u8) -> bool) -> usize {
        from + self.rest()[from..].iter().take_while(|&&byte| is_part(byte)).count()
    }

    /// The last byte before here that is no blank. It is a line break at the start of a line.
    fn previous(&self) -> u8 {
        self.text[..self.at].iter().copied().rfind(|byte| !matches!(byte, b' ' | b'\t')).unwrap_or(b'\n')
    }

    fn fill(&mut self, length: usize, filler: u8) {
        let end = (self.at + length).min(self.text.len() - 1);
        self.text[self.at..end].fill(filler);
        self.at = end;
    }

    fn put(&mut self, bytes: &[u8]) {
        self.text[self.at..][..bytes.len()].copy_from_slice(bytes);
        self.at += bytes.len();
    }

    fn fill_as_string(&mut self, length: usize) {
        self.put(b"'");
        self.fill(length - 2, b'~');
        self.put(b"'");
    }

    fn refuse(&mut self, message: &'static str, at: usize) {
        self.fault.get_or_insert((message, at..at + 1));
    }

    fn in_string(&mut self, opener: Opener, start: usize) {
        match (opener, self.rest()) {
            (_, [b'$', b'(', ..]) => {
                self.open.push((Opener::Parenthesis, self.at + 1));
                self.at += 2;
            }
            (Opener::HereString, [b'\n', b'"', b'@', ..]) => {
                self.open.pop();
                self.put(b"~~\"");
            }
            (Opener::Quote, [b'"', b'"', ..] | [b'`', ..]) | (_, [b'`', b'$' | b'`', ..]) => self.fill(2, b'~'),
            (Opener::Quote, [b'"', ..]) => {
                self.open.pop();
                self.at += 1;
                self.after_string(start);
            }
            _ => self.fill(1, b'~'),
        }
    }

    /// Unlike sh, PowerShell ends a word at the closing quote of `"$root"/guard.ps1`.
    fn after_string(&mut self, start: usize) {
        if matches!(self.rest(), [b'/' | b'\\', next, ..] if next.is_ascii_alphabetic() || *next == b'.') {
            if self.text[..start].trim_ascii().is_empty() {
                self.refuse("PowerShell wants `&` before a quoted path, and all of the path in the quotes", self.at);
            }
            self.fill(1, b' ');
            self.fill(self.word_length(), b'x');
        }
    }

    fn in_code(&mut self) {
        let before = self.at.checked_sub(1).map_or(b'\n', |at| self.text[at]);
        let is_after_value = is_name(before) || b")]}'\"".contains(&before);
        match *self.rest() {
            [b'#', ..] => self.fill(self.length_while(0, |byte| !matches!(byte, b'\r' | b'\n')), b' '),
            [b'<', b'#', ..] => self.fill(self.length_through(b"#>").unwrap_or(self.rest().len()), b' '),
            [b'`', b'\r', b'\n', ..] => self.fill(3, b' '),
            [b'`', b'\n', ..] => self.fill(2, b' '),
            [b'\t' | b'\r', ..] => self.fill(1, b' '),
            [b'\'', ..] => self.verbatim_string(),
            [b'@', b'\'', ..] if let Some(length) = self.length_through(b"\n'@") => self.fill_as_string(length),
            [b'@', b'"', ..] => self.enter(Opener::HereString, b"\"~"),
            [b'"', ..] => self.enter(Opener::Quote, b"\""),
            [b'(', ..] => self.enter_bracket(Opener::Parameters, Opener::Parenthesis),
            [b'{', ..] => {
                self.enter_bracket(Opener::SwitchBody, Opener::Brace);
                // The grammar wants a statement in a script block.
                if before != b'@' && self.rest().starts_with(b" }") {
                    self.put(b";");
                }
            }
            [b'|', ..] if self.previous() == b'\n' => {
                let end_of_last_line = self.text[..self.at].trim_ascii_end().len();
                self.text[end_of_last_line..self.at].fill(b' ');
                self.at += 1;
            }
            [closer @ (b')' | b'}'), ..] => self.leave_bracket(closer),
            [b'[', next, ..] if next.is_ascii_alphabetic() => self.type_or_attribute(),
            [b'$', ..] if let Some(length) = variable_length(self.rest()) => self.variable(length),
            [b'>', b'&', b'2', ..] if !matches!(before, b'2'..=b'6' | b'*') => {
                self.refuse("PowerShell has no `>&2`", self.at);
                self.at += 3;
            }
            [b'?', b'?', b'=', ..] => self.put(b"+= "),
            [b'?', b'?', ..] => self.put(b"+ "),
            [b'?', b'.', ..] if is_after_value => self.member(b"._"),
            [b'.', next, ..] if is_after_value && is_name(next) => self.member(b"."),
            [b':', b':', ..] => self.member(b"::"),
            [b'@', next, ..] if is_name(next) => self.member(b"@"),
            [b'?' | b':', b' ', ..] if before == b' ' => self.ternary(),
            [b',', ..] if self.rest()[self.length_while(1, |byte| byte == b' ')].is_ascii_alphabetic() => {
                self.fill(1, b' ');
            }
            [b'-', b'-', next, ..] if next.is_ascii_alphabetic() => self.fill(self.word_length(), b'x'),
            [b'-', next, ..] if next.is_ascii_alphabetic() => self.dashed_name(),
            [b'0'..=b'9', ..] => self.at += self.length_while(0, is_name),
            [b'.', b'.', b'/' | b'\\', ..] | [b'.' | b'~', b'/' | b'\\', ..] | [b'`' | b'\\', ..] => self.word(),
            [b'.' | b'/', next, ..] if !is_after_value && next.is_ascii_alphabetic() => self.word(),
            [first, ..] if is_name(first) => self.word(),
            _ => self.at += 1,
        }
    }

    fn enter(&mut self, opener: Opener, spelling: &[u8]) {
        self.open.push((opener, self.at));
        self.put(spelling);
    }

    fn enter_bracket(&mut self, special: Opener, plain: Opener) {
        let announced = self.announced.take_if(|it| *it == (special, self.open.len()));
        self.open.push((if announced.is_some() { special } else { plain }, self.at));
        self.at += 1;
    }

    fn leave_bracket(&mut self, closer: u8) {
        let opener = self.open.pop().map(|(opener, _)| opener);
        match (opener, closer) {
            (Some(Opener::Parenthesis | Opener::Parameters), b')') => {}
            (Some(Opener::Brace | Opener::SwitchBody), b'}') => {}
            _ => self.refuse("this bracket closes nothing", self.at),
        }
        self.at += 1;
        // The grammar wants `param(...)` and each clause of a `switch` ended.
        let is_clause = closer == b'}' && matches!(self.open.last(), Some((Opener::SwitchBody, _)));
        let is_followed = self.rest()[0] == b' ' && !self.rest().trim_ascii_start().starts_with(b"{");
        if is_followed && (is_clause || opener == Some(Opener::Parameters) && !self.open.is_empty()) {
            self.put(b";");
        }
    }

    fn verbatim_string(&mut self) {
        let (start, mut length) = (self.at, 0);
        // Two quotes in a row stand for one.
        while self.rest()[length] == b'\'' {
            length = self.length_while(length + 1, |byte| byte != b'\'') + 1;
            if length > self.rest().len() {
                self.refuse("this string is never closed", start);
                return self.fill(length, b'~');
            }
        }
        self.fill_as_string(length);
        self.after_string(start);
    }

    fn type_or_attribute(&mut self) {
        let name_end = self.length_while(1, |byte| is_name(byte) || byte == b'.');
        if self.rest()[name_end] == b'(' {
            return self.fill(self.length_through(b")]").unwrap_or(self.rest().len()), b' ');
        }
        let mut depth = 0;
        let is_part = |byte: &&u8| is_name(**byte) || b"[]., =+`".contains(byte);
        let end = self.rest().iter().take_while(is_part).position(|&byte| {
            depth += i32::from(byte == b'[') - i32::from(byte == b']');
            depth == 0
        });
        self.at += 1;
        self.fill(end.map_or(0, |end| end - 1), b'x');
    }

    fn variable(&mut self, length: usize) {
        let is_folder = self.rest().starts_with(b"$env:") || self.rest().starts_with(b"$psscriptroot");
        let is_path = match self.rest()[length..] {
            [b'\\', ..] => true,
            [b'/', next, ..] => is_folder || next.is_ascii_alphabetic() || next == b'.',
            _ => false,
        };
        if is_path {
            return self.fill_as_string(self.word_length());
        }
        self.at += 1;
        self.fill(length - 1, b'x');
    }

    fn member(&mut self, operator: &[u8]) {
        self.put(operator);
        self.fill(self.length_while(0, is_name), b'x');
    }

    /// `a ? b : c` becomes `a-orb-orc`. After a pipe, `?` is a command.
    fn ternary(&mut self) {
        match self.rest()[0] {
            b'?' if self.previous() != b'|' => self.open_ternaries += 1,
            b':' if self.open_ternaries > 0 => self.open_ternaries -= 1,
            _ => return self.at += 1,
        }
        self.at -= 1;
        self.put(b"-or");
    }

    /// An operator or a parameter stays. A program's option such as `-t=1` is a word.
    fn dashed_name(&mut self) {
        let length = self.length_while(1, |byte| is_name(byte) || byte == b'-');
        if b"=./\\".contains(&self.rest()[length]) {
            self.fill(self.word_length(), b'x');
        } else {
            self.at += length;
        }
    }

    /// To the end of an unquoted argument.
    fn word_length(&self) -> usize {
        let (rest, mut length) = (self.rest(), 0);
        loop {
            length += match &rest[length..] {
                [b'$', b'(', ..] | [] => return length,
                [b'`', next, _, ..] if !matches!(next, b'\r' | b'\n') => 2,
                [first, ..] if first.is_ascii_whitespace() || b";|&(){},'\"".contains(first) => return length,
                text => variable_length(text).unwrap_or(1),
            };
        }
    }

    fn word(&mut self) {
        let name_length = self.length_while(0, is_name);
        let next = self.rest()[name_length..].trim_ascii_start().first().copied();
        // The key of a hashtable, which may be a keyword.
        if next == Some(b'=') && name_length > 0 {
            return self.fill(name_length, b'x');
        }
        let length = self.word_length().max(1);
        let starts_statement = b"\n;{}()=".contains(&self.previous());
        let word = &self.rest()[..length];
        match word {
            b"using" if self.rest().starts_with(b"using namespace") => {
                return self.fill(self.length_while(0, |byte| !matches!(byte, b';' | b'\n')), b' ');
            }
            // These are read as commands, so their block must be on their line.
            b"begin" | b"process" | b"end" if next == Some(b'{') => {
                self.fill(length, b'x');
                return self.fill(self.length_while(0, |byte| byte != b'{'), b' ');
            }
            // A label is left out.
            b"break" | b"continue" if self.rest()[length] == b' ' => {
                self.at += length;
                return self.fill(self.length_while(0, |byte| byte == b' ' || is_name(byte)), b' ');
            }
            b"switch" if starts_statement => self.announced = Some((Opener::SwitchBody, self.open.len())),
            b"param" if starts_statement => self.announced = Some((Opener::Parameters, self.open.len())),
            _ if !b"|&".contains(&self.previous()) && KEYWORDS.iter().any(|it| it.as_bytes() == word) => {}
            _ => return self.fill(length, b'x'),
        }
        self.at += length;
    }
}
