//! A scanner that only pairs things up. It shares nothing with the parser, and so can check on it.

use crate::text::Span;

/// What is certainly wrong with `source`, and where.
pub fn find_mistake(source: &str) -> Option<(String, Span)> {
    Scanner::new(source, 0).run().err()
}

type Mistake = (String, Span);

/// Each opening token with the one that closes it. `then` and `do` take the place of what they follow.
const PAIRS: &[(&str, &str)] = &[
    ("if", "then"),
    ("elif", "then"),
    ("then", "fi"),
    ("else", "fi"),
    ("for", "do"),
    ("while", "do"),
    ("until", "do"),
    ("select", "do"),
    ("do", "done"),
    ("case", "esac"),
    ("{", "}"),
    ("${", "}"),
    ("(", ")"),
    ("$(", ")"),
    ("[[", "]]"),
    ("\"", "\""),
    ("'", "'"),
    ("`", "`"),
];

#[derive(Clone, PartialEq)]
enum Position {
    /// Where a command may start.
    Start,
    /// After a compound command, where only an operator or a closing word may follow.
    AfterCompound,
    /// After this token, which a command must follow.
    Needs(Span),
    Arguments,
}

struct Scanner<'a> {
    source: &'a str,
    at: usize,
    open: Vec<Span>,
    position: Position,
    /// The delimiters of the here-documents that start on the next line.
    heredocs: Vec<String>,
}

impl<'a> Scanner<'a> {
    fn new(source: &'a str, at: usize) -> Self {
        Self { source, at, open: Vec::new(), position: Position::Start, heredocs: Vec::new() }
    }

    fn advance(&mut self, next: char) -> Result<(), Mistake> {
        match (self.innermost(), next) {
            (open @ ("'" | "\"" | "`"), _) if self.rest().starts_with(open) => self.close(open)?,
            ("${", '}') => self.close("}")?,
            ("'", _) => self.at += next.len_utf8(),
            (_, '\\') => self.at += self.rest().chars().take(2).map(char::len_utf8).sum::<usize>(),
            (_, '$' | '`' | '"') => self.open_expansion(),
            ("\"" | "${" | "`", _) => self.at += next.len_utf8(),
            (_, '\'') => self.open_expansion(),
            _ => self.token(next)?,
        }
        Ok(())
    }

    fn run(&mut self) -> Result<(), Mistake> {
        while let Some(next) = self.rest().chars().next() {
            self.advance(next)?;
        }
        if let Some(open) = self.open.last() {
            return Err(self.unclosed(open));
        }
        self.end_command()
    }

    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn innermost(&self) -> &'a str {
        self.open.last().map_or("", |open| &self.source[open.clone()])
    }

    fn take(&mut self, length: usize) -> Span {
        self.at += length;
        self.at - length..self.at
    }

    fn unclosed(&self, open: &Span) -> Mistake {
        let opener = &self.source[open.clone()];
        let closer = PAIRS.iter().find(|pair| pair.0 == opener).map_or("", |pair| pair.1);
        let message = if opener == closer {
            "this quote is never closed".into()
        } else {
            format!("this `{opener}` has no `{closer}`")
        };
        (message, open.clone())
    }

    fn unexpected(&self, token: Span) -> Mistake {
        (format!("`{}` is not expected here", &self.source[token.clone()]), token)
    }

    fn end_command(&self) -> Result<(), Mistake> {
        match &self.position {
            Position::Needs(token) => {
                Err((format!("no command follows `{}`", &self.source[token.clone()]), token.clone()))
            }
            _ => Ok(()),
        }
    }

    fn open_expansion(&mut self) {
        let opener = ["$(", "${", "\"", "'", "`"].into_iter().find(|opener| self.rest().starts_with(opener));
        let span = self.take(opener.map_or(1, str::len));
        self.open.extend(opener.map(|_| span));
        self.position = if opener == Some("$(") { Position::Start } else { Position::Arguments };
    }

    fn close(&mut self, closer: &str) -> Result<(), Mistake> {
        self.end_command()?;
        let (opener, token) = (self.innermost(), self.take(closer.len()));
        let closes = PAIRS.contains(&(opener, closer)) || opener == "then" && matches!(closer, "elif" | "else");
        match self.open.pop() {
            Some(open) if !closes => return Err(self.unclosed(&open)),
            None => return Err(self.unexpected(token)),
            Some(_) if matches!(closer, "then" | "elif" | "else" | "do") => {
                self.open.push(token.clone());
                self.position = Position::Needs(token);
            }
            Some(_) => {
                self.position = if closer.len() == 1 && opener != "{" && opener != "(" {
                    Position::Arguments
                } else {
                    Position::AfterCompound
                }
            }
        }
        Ok(())
    }

    fn token(&mut self, next: char) -> Result<(), Mistake> {
        let rest = self.rest();
        let is_word_start =
            self.source[..self.at].chars().next_back().is_none_or(|it| it.is_whitespace() || ";&|()".contains(it));
        // These have a syntax of their own, in which anything may stand.
        let is_loose = matches!(self.innermost(), "case" | "[[");
        match next {
            '\n' => self.end_line(),
            '#' if is_word_start => self.at += rest.find('\n').unwrap_or(rest.len()),
            '<' | '>' => self.redirection()?,
            '&' if rest.starts_with("&>") => self.redirection()?,
            ')' if self.innermost() == "case" => (self.at, self.position) = (self.at + 1, Position::Start),
            ')' => self.close(")")?,
            '(' => {
                let is_in_word = self.source[..self.at].ends_with(|it| "=<>@!?*+(".contains(it));
                let is_function = rest[1..].trim_start().starts_with(')');
                let span = self.take(1);
                let is_nested =
                    self.open.iter().rev().take(2).any(|open| self.source[open.clone()].ends_with(['(', '[']));
                if self.position == Position::Arguments
                    && !(is_in_word || is_function || is_loose || is_nested || self.innermost() == "for")
                {
                    return Err(self.unexpected(span));
                }
                self.open.push(span);
                self.position = Position::Start;
            }
            ';' | '&' | '|' => {
                let length = ["&&", "||", "|&", ";;"].iter().find(|it| rest.starts_with(**it)).map_or(1, |it| it.len());
                self.end_command()?;
                let span = self.take(length);
                if (rest.starts_with(";;") || self.position == Position::Start) && !is_loose && self.innermost() != "("
                {
                    return Err(self.unexpected(span));
                }
                let needs_command = (rest.starts_with("&&") || next == '|') && !is_loose;
                self.position = if needs_command { Position::Needs(span) } else { Position::Start };
            }
            _ if next.is_whitespace() => self.at += next.len_utf8(),
            _ => self.word(is_word_start)?,
        }
        Ok(())
    }

    fn word(&mut self, is_word_start: bool) -> Result<(), Mistake> {
        let rest = self.rest();
        let length = rest.find(|c: char| c.is_whitespace() || ";&|()<>\\$`\"'".contains(c)).unwrap_or(rest.len());
        let (word, is_whole) =
            (&rest[..length], is_word_start && !rest[length..].starts_with(['\\', '$', '`', '"', '\'']));
        let is_keyword = is_whole && self.position != Position::Arguments && self.innermost() != "[[";
        match word {
            "]]" if self.innermost() == "[[" => return self.close(word),
            "then" | "elif" | "else" | "fi" | "do" | "done" | "esac" | "}" if is_keyword => return self.close(word),
            _ => {}
        }
        let span = self.take(length);
        let is_body =
            word == "{" && self.source[..span.start].trim_end().rsplit(char::is_whitespace).nth(1) == Some("function");
        let opens = (is_keyword || is_body) && PAIRS.iter().any(|pair| pair.0 == word);
        self.open.extend(opens.then_some(span));
        let precedes_command =
            opens && !matches!(word, "for" | "select" | "case") || is_keyword && matches!(word, "!" | "time");
        self.position = if precedes_command { Position::Start } else { Position::Arguments };
        Ok(())
    }

    fn redirection(&mut self) -> Result<(), Mistake> {
        let rest = self.rest();
        let length = rest.find(|c| !"<>&|-".contains(c)).unwrap_or(rest.len());
        if matches!(&rest[..length], "<<" | "<<-") && self.innermost() != "(" {
            let delimiter =
                rest[length..].trim_start().split(|c: char| c.is_whitespace() || ";&|)<>".contains(c)).next();
            self.heredocs.push(delimiter.unwrap_or_default().replace(['"', '\'', '\\'], ""));
        }
        let span = self.take(length);
        self.position = Position::Arguments;
        let is_dangling = !rest[..length].ends_with('-')
            && self.rest().trim_start_matches(' ').chars().next().is_none_or(|next| ";\n".contains(next));
        if is_dangling && self.innermost() != "[[" {
            Err((format!("no file follows `{}`", &rest[..length]), span))
        } else {
            Ok(())
        }
    }

    fn end_line(&mut self) {
        self.at += 1;
        if !matches!(self.position, Position::Needs(_)) {
            self.position = Position::Start;
        }
        for delimiter in std::mem::take(&mut self.heredocs) {
            for line in self.rest().split_inclusive('\n') {
                self.at += line.len();
                if line.trim() == delimiter {
                    break;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::find_mistake;

    #[test]
    fn names_the_mistake_and_its_token() {
        for (source, message, token) in [
            ("if a; then b", "this `then` has no `fi`", "then"),
            ("if a; b; fi", "this `if` has no `then`", "if"),
            ("a && { b; exit 2 }", "this `{` has no `}`", "{"),
            ("echo \"a $(b 'c)\"", "this quote is never closed", "'"),
            ("for a in b; do c", "this `do` has no `done`", "do"),
            ("a; fi", "`fi` is not expected here", "fi"),
            ("| a", "`|` is not expected here", "|"),
            ("date >", "no file follows `>`", ">"),
            ("a &&", "no command follows `&&`", "&&"),
            ("if a; then fi", "no command follows `then`", "then"),
            ("echo Blocked (by policy)", "`(` is not expected here", "("),
        ] {
            let (found, span) = find_mistake(source).unwrap_or_else(|| panic!("{source}"));
            assert_eq!((found.as_str(), &source[span]), (message, token), "{source}");
        }
    }

    #[test]
    fn accepts_valid_shell() {
        for source in [
            "f() { case $1 in a|b) echo fi;; (c) ;; esac; } # it's",
            "function f { cat <<'E' | g\nit's (\nE\n}",
            "a=(1 2); [[ $a =~ (b|c) && -n \"${d:-it's}\" ]] &> /dev/null; for ((;;)); do x=$((1 << (2))); done",
        ] {
            assert_eq!(find_mistake(source), None, "{source}");
        }
    }
}
