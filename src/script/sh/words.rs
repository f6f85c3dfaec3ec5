//! Expanding shell words and assigning variables.

use crate::script::machine::{HOLE, Kind, Machine, Value, taint_of};
use crate::script::{Language, Nesting, Place, Taint};
use crate::shell::{Arithmetic, Assignment, Command, List, Modifier, Part, PartKind, Quoting, RedirectKind, Word};

impl<'a> Machine<'a, '_> {
    /// The arguments that `words` become.
    pub(super) fn expand_words(&mut self, words: &[Word<'a>]) -> &'a [Value<'a>] {
        let mut values = self.arena.vec(words.len());
        let is_printed = matches!(words.first().and_then(Word::plain), Some("echo" | "printf"));
        for word in words {
            if let Some(value) = self.constant(word) {
                values.push(value);
                continue;
            }
            let passes_on_arguments =
                matches!(word.parts, [Part { kind: PartKind::Variable { name, .. }, .. }] if *name == "@");
            if passes_on_arguments && !is_printed && self.process.arguments.as_ref().is_some_and(|all| all.is_empty()) {
                continue;
            }
            let value = self.expand_word(word, !is_printed && self.frame.language != Language::Zsh);
            let is_split = matches!(word.parts, [Part { kind: PartKind::Variable { .. }, quoting: Quoting::None, .. }]);
            match value.kind {
                Kind::List(items) => values.extend_from_slice_copy(items),
                // An unquoted folder is taken whole: the space that it may have is another rule's matter.
                Kind::Str(text) if is_split && !value.taint.has(Taint::ANCHORED | Taint::HOME) && text.len() < 256 => {
                    values.extend(text.split_whitespace().map(|field| Value::string(field, value.taint, value.place)));
                }
                _ => values.push(value),
            }
        }
        values.into_bump_slice()
    }

    /// Expands a word in a place where the shell does not split it.
    #[inline]
    pub(super) fn expand(&mut self, word: &Word<'a>) -> Value<'a> {
        self.constant(word).unwrap_or_else(|| self.expand_word(word, false))
    }

    /// The value of a word that is one piece of text and no path, as most are.
    #[inline(always)]
    fn constant(&mut self, word: &Word<'a>) -> Option<Value<'a>> {
        let [Part { kind: PartKind::Literal(text), span, .. }] = word.parts else { return None };
        (self.frame.hole_taint.is_none() && !text.starts_with(['~', '/'])).then(|| {
            self.spend(1);
            Value::string(text, Taint::NONE, self.place(span))
        })
    }

    fn expand_word(&mut self, word: &Word<'a>, splitting_matters: bool) -> Value<'a> {
        let value = self.expand_parts(word, splitting_matters);
        self.spend(word.parts.len() + value.weight());
        value
    }

    fn expand_parts(&mut self, word: &Word<'a>, splitting_matters: bool) -> Value<'a> {
        let place = self.place(&word.span);
        let mut pieces = self.arena.vec(if word.parts.len() > 1 { word.parts.len() } else { 0 });
        for part in word.parts {
            if self.is_exhausted() {
                return self.give_up(place);
            }
            let place = self.place(&part.span);
            match part.literal().and_then(|text| text.strip_prefix('~')) {
                Some(rest)
                    if pieces.is_empty()
                        && part.quoting == Quoting::None
                        && (rest.is_empty() || rest.starts_with('/')) =>
                {
                    pieces.push(self.shell_variable("HOME", place));
                    pieces.push(Value::string(rest, Taint::NONE, place));
                }
                _ => {
                    let value = self.expand_part(part, place);
                    if splitting_matters && part.quoting == Quoting::None && self.holds_root(part, &value, place) {
                        self.facts.unquoted_paths.push(place);
                    }
                    if word.parts.len() == 1 {
                        return value;
                    }
                    pieces.push(value);
                }
            }
        }
        Value::concat(self.arena, pieces, place)
    }

    /// Whether a part of a word brings in the project's or the plugin's folder.
    fn holds_root(&self, part: &Part<'a>, value: &Value<'a>, place: Place) -> bool {
        match (&part.kind, &value.kind) {
            // An outer shell has already put the path into this code.
            (PartKind::Literal(text), _) => {
                text.starts_with('/')
                    && self.facts.nesting(place) == Nesting::InShell
                    && self.facts.written(place).contains("CLAUDE_P")
            }
            (PartKind::Variable { name, .. }, _) if name.starts_with("CLAUDE_") => value.taint.has(Taint::ANCHORED),
            (_, Kind::Str(_) | Kind::Text(_)) => {
                value.taint.has(Taint::ANCHORED) && value.as_str().is_some_and(|it| it.starts_with('/'))
            }
            _ => false,
        }
    }

    fn expand_part(&mut self, part: &Part<'a>, place: Place) -> Value<'a> {
        match &part.kind {
            PartKind::Literal(text) => match self.frame.hole_taint {
                Some(taint) if text.contains(HOLE) => Value::unknown(taint, place),
                _ => Value::string(text, Taint::NONE, place),
            },
            PartKind::Variable { name, modifier } => self.expand_variable(name, modifier, place),
            PartKind::Substitution(body) => self.substitute(body, place),
            PartKind::Process(body) => {
                let output = self.substitute(body, place);
                if matches!(output.kind, Kind::Input(None)) { output } else { output.derived(place) }
            }
            PartKind::Arithmetic(arithmetic) => self.arithmetic(arithmetic, place),
        }
    }

    fn substitute(&mut self, body: List<'a>, place: Place) -> Value<'a> {
        // `$(< file)`
        if let [only] = body
            && let (Command::Simple(simple), [redirect]) = (&only.command, only.redirects)
            && simple.words.is_empty()
            && redirect.kind == RedirectKind::Read
        {
            let is_stdin = redirect.target.literal().is_some_and(|name| name == "/dev/stdin");
            return if is_stdin { self.drain_stdin(place) } else { Value::unknown(Taint::FILE, place) };
        }
        let (output, status) = self.capture(|machine| {
            machine.process.exits_on_error = false;
            machine.run_list(body)
        });
        self.process.last_status = status;
        output
    }

    fn expand_variable(&mut self, name: &str, modifier: &Modifier<'a>, place: Place) -> Value<'a> {
        let absent_arguments = self.facts.absent_arguments.len();
        let value = self.shell_variable(name, place);
        match modifier {
            Modifier::None => value,
            Modifier::Default(_) if matches!(value.kind, Kind::Unknown) && value.taint.has(Taint::ANCHORED) => value,
            Modifier::Default(word) if word.parts.iter().all(|part| part.literal() == Some("")) => value,
            Modifier::Default(word) => {
                self.facts.absent_arguments.truncate(absent_arguments);
                self.or_else(&value, |machine| machine.expand(word))
            }
            Modifier::Alternative(word) => {
                self.fork(
                    &value,
                    |machine, is_set| {
                        if is_set { machine.expand(word) } else { Value::string("", Taint::NONE, place) }
                    },
                )
            }
            Modifier::Folder => value.folder(self.arena, place),
            Modifier::Other if value.is_empty() => value,
            Modifier::Other => value.derived(place),
        }
    }

    fn shell_variable(&mut self, name: &str, place: Place) -> Value<'a> {
        let arguments = self.process.arguments;
        match (name, name.parse::<usize>()) {
            ("?", _) => self.state.narrow(&self.process.last_status),
            ("0", _) => self.process.script,
            ("BASH_SOURCE", _) => self.script_path(place),
            ("@" | "*", _) if arguments.as_ref().is_some_and(|all| all.is_empty()) => self.argument(0, place),
            ("@" | "*", _) => arguments.map_or_else(Value::default, |all| Value::list(all, place)),
            ("#", _) => arguments.map_or_else(Value::default, |all| Value::of(Kind::Int(all.len() as i64), place)),
            (_, Ok(number)) => self.argument(number.saturating_sub(1), place),
            _ => self.variable(name, self.frame.scope).unwrap_or_else(|| self.inherited_variable(name, place)),
        }
    }

    pub(super) fn arithmetic(&mut self, arithmetic: &Arithmetic<'a>, place: Place) -> Value<'a> {
        let operands = &*self.arena.alloc_slice(arithmetic.operands.iter().map(|word| self.expand(word)));
        let result = Value::unknown(taint_of(operands), place).derived(place);
        arithmetic.assigned.iter().for_each(|name| self.assign_variable(name, result));
        // A test of one counter keeps the conditions under which it was raised.
        match operands {
            [only] if arithmetic.assigned.is_empty() && matches!(only.kind, Kind::Choice(_)) => {
                only.map(|it| it.derived(place))
            }
            _ => result,
        }
    }

    pub(super) fn assigned_value(&mut self, assignment: &Assignment<'a>, place: Place) -> Value<'a> {
        let value = match assignment.values {
            [word] if !assignment.is_array => self.expand(word),
            words => Value::list(self.expand_words(words), place),
        };
        let value = match &value.kind {
            Kind::List(items) if !assignment.is_array => Value::concat(self.arena, items.iter().cloned(), place),
            _ => value,
        };
        if !assignment.keeps_old_value {
            return value;
        }
        match self.variable(assignment.name, self.frame.scope) {
            Some(old) if assignment.is_array => Value::unknown(old.taint | value.taint, place),
            Some(old) => Value::concat(self.arena, [old.derived(place), value], place),
            None => value,
        }
    }

    pub(super) fn assign_variable(&mut self, name: &'a str, value: Value<'a>) {
        let own = self.scope_of(name, self.frame.scope).filter(|&scope| scope >= self.process.environment);
        self.define(own.unwrap_or(self.process.environment), name, value);
    }
}
