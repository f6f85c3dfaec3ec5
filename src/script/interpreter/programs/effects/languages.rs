//! sed, awk and osascript, whose own languages can write files and start programs.

use std::iter::Peekable;
use std::str::Chars;

use super::Run;
use crate::script::facts::FileChange;
use crate::script::interpreter::effects::pattern_of;
use crate::script::interpreter::machine::Machine;

impl<'a> Machine<'a, '_> {
    pub(super) fn record_sed(&mut self, run: &mut Run<'a, '_>) {
        // The sed of macOS wants an empty suffix after `-i`.
        run.arguments.operands.retain(|operand| !operand.is_empty());
        let mut scripts: Vec<_> = run.arguments.values("-e --expression").collect();
        let has_script_file = run.arguments.has("-f --file");
        let first_file = usize::from(scripts.is_empty() && !has_script_file);
        scripts.extend(run.arguments.operands.iter().take(first_file));
        let only_filters = scripts.iter().all(|it| self.spellings_of(it).iter().all(|it| sed_only_filters(it)));
        if has_script_file || !only_filters {
            self.record_unread_code(run);
        }
        self.read_operands(run, first_file);
        if run.arguments.has("-i -I --in-place") {
            self.write_operands(run, FileChange::Other, first_file);
        }
    }

    pub(super) fn record_osascript(&mut self, run: &mut Run<'a, '_>) {
        run.is_known = false;
        let runs_shell = |text: &str| ["shell script", "doShellScript", "do script"].iter().any(|it| text.contains(it));
        if run.words.iter().filter_map(pattern_of).any(|text| runs_shell(&text)) {
            self.record_unread_code(run);
        }
    }

    pub(super) fn record_awk(&mut self, run: &mut Run<'a, '_>) {
        let is_one_operand = !run.arguments.has("-f -e -i -E -l -o -p -d --file --source --include --load --exec");
        let program = run.arguments.operands.first().filter(|_| is_one_operand);
        if !program
            .is_some_and(|it| it.alternatives().all(|it| it.0.as_str().is_some_and(|text| awk_only_filters(&text))))
        {
            self.record_unread_code(run);
        }
        self.read_operands(run, usize::from(is_one_operand));
    }
}

type Cursor<'t> = Peekable<Chars<'t>>;

/// Goes past the next `end` that is not escaped, nor in the brackets of a regular expression.
fn skip_past(cursor: &mut Cursor, end: char, is_regex: bool) -> Option<()> {
    loop {
        match cursor.next()? {
            '\\' => _ = cursor.next(),
            character if character == end => return Some(()),
            '[' if is_regex => {
                cursor.next_if_eq(&'^');
                cursor.next_if_eq(&']');
                cursor.find(|character| *character == ']')?;
            }
            _ => {}
        }
    }
}

/// Whether each command is one that neither writes a file nor runs anything. `*` is a part that is not known.
fn sed_only_filters(script: &str) -> bool {
    let mut cursor = script.chars().peekable();
    let mut previous = ' ';
    while let Some(command) = cursor.next() {
        let is_closed = match command {
            '/' => skip_past(&mut cursor, '/', true),
            '\\' => cursor.next().and_then(|end| skip_past(&mut cursor, end, true)),
            // Its flags are read as commands, which have the same `w` and `e`.
            's' | 'y' => cursor.next().and_then(|end| {
                skip_past(&mut cursor, end, command == 's')?;
                skip_past(&mut cursor, end, false)?;
                while cursor.next_if(|flag| "gpiImM".contains(*flag)).is_some() {}
                Some(())
            }),
            'a' | 'i' | 'c' | 'r' | '#' => Some(_ = cursor.find(|it| *it == '\n')),
            ':' | 'b' | 't' | 'T' => Some(_ = cursor.find(|it| matches!(it, '\n' | ';'))),
            // Before a command it is a line's number.
            '*' if previous == ',' || cursor.peek().is_some_and(|next| ",pdqs".contains(*next)) => Some(()),
            _ if command.is_ascii_digit() || command.is_whitespace() => Some(()),
            _ => "$,~+!;{}=dDgGhHIlnNpPqQxz".contains(command).then_some(()),
        };
        if is_closed.is_none() {
            return false;
        }
        previous = command;
    }
    true
}

/// Whether it neither starts a command nor redirects what it prints.
fn awk_only_filters(program: &str) -> bool {
    let mut cursor = program.chars().peekable();
    // After an operand a slash divides. Elsewhere it starts a regular expression.
    let mut is_after_operand = false;
    let (mut depth, mut print_depth, mut previous) = (0, None, ' ');
    while let Some(character) = cursor.next() {
        let mut is_operand = false;
        match character {
            ' ' | '\t' | '\r' => continue,
            '\\' => {
                cursor.next();
                continue;
            }
            '#' => {
                while cursor.next_if(|next| *next != '\n').is_some() {}
                continue;
            }
            '/' if is_after_operand => {}
            '"' | '/' if skip_past(&mut cursor, character, character == '/').is_none() => return false,
            '"' | '/' => is_operand = true,
            '|' if cursor.next_if_eq(&'|').is_some() => {}
            '|' | '@' => return false,
            '>' if print_depth == Some(depth) => return false,
            '+' | '-' if cursor.next_if_eq(&character).is_some() => is_operand = is_after_operand,
            '(' | '[' => depth += 1,
            ')' | ']' => (depth, is_operand) = (depth - 1, true),
            ';' | '}' => print_depth = None,
            '\n' if !",&|?:".contains(previous) => print_depth = None,
            _ if character.is_alphanumeric() || character == '_' => {
                let mut word = String::from(character);
                word.extend(std::iter::from_fn(|| cursor.next_if(|next| next.is_alphanumeric() || *next == '_')));
                match word.as_str() {
                    "system" => return false,
                    "print" | "printf" => print_depth = Some(depth),
                    _ => is_operand = !matches!(word.as_str(), "return" | "else" | "case"),
                }
            }
            _ => {}
        }
        (is_after_operand, previous) = (is_operand, character);
    }
    !program.contains("\"/inet")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_awk_filters_from_programs_that_write() {
        let filters = [
            r#"/a|b/ && NR > 1 { print "x > y"; n = a > b }"#,
            r#"{ print (a > b), n / 2 } # system | sort"#,
            r#"name ~ /^(printf|system)[/|]$/ || x { getline; printed = a > b }"#,
        ];
        for program in filters {
            assert!(awk_only_filters(program), "{program}");
        }
        let writers = [
            r#"{ print $1 > "log" }"#,
            "{ print $1,\n $2 >> file }",
            r#"{ printf "%s", $0 | "sh" }"#,
            r#"{ n = a / 2; system ("id"); n = a / 2 }"#,
            r#"BEGIN { "date" | getline now }"#,
        ];
        for program in writers {
            assert!(!awk_only_filters(program), "{program}");
        }
    }

    #[test]
    fn tells_sed_filters_from_scripts_that_write() {
        for script in ["s/new/e/g", "/we/,$d; s|[|]w|*|2p", ":a;N;$!ba;s/\\n/ /g", "*,*p"] {
            assert!(sed_only_filters(script), "{script}");
        }
        for script in ["s/a/b/gw log", "1e date", "/a/wlog", "s/a/b/e", "*"] {
            assert!(!sed_only_filters(script), "{script}");
        }
    }
}
