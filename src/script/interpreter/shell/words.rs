//! Expanding shell words and assigning variables.

use crate::script::domain::{Abstract, Shape, taint_of};
use crate::script::facts::{GapReason, Taint};
use crate::script::interpreter::machine::Machine;
use crate::script::source::{HOLE, Language, Nesting, Place};
use crate::shell::{Arithmetic, Assignment, Command, List, Modifier, Part, PartKind, Quoting, RedirectKind, Word};
use crate::text::is_rooted;

impl<'a> Machine<'a, '_> {
    /// The arguments that `words` become.
    pub fn expand_words(&mut self, words: &[Word<'a>]) -> &'a [Abstract<'a>] {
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
            match value.shape {
                Shape::List(items) => values.extend_from_slice_copy(items),
                // An unquoted folder is taken whole: the space that it may have is another rule's matter.
                Shape::Str(text) if is_split && !value.taint.has(Taint::ANCHORED | Taint::HOME) && text.len() < 256 => {
                    values
                        .extend(text.split_whitespace().map(|field| Abstract::string(field, value.taint, value.place)));
                }
                _ => values.push(value),
            }
        }
        values.into_bump_slice()
    }

    /// Expands a word in a place where the shell does not split it.
    pub fn expand(&mut self, word: &Word<'a>) -> Abstract<'a> {
        self.constant(word).unwrap_or_else(|| self.expand_word(word, false))
    }

    /// The value of a word that is one piece of text and no path, as most are.
    fn constant(&mut self, word: &Word<'a>) -> Option<Abstract<'a>> {
        let [Part { kind: PartKind::Literal(text), span, .. }] = word.parts else { return None };
        (self.frame.hole_taint.is_none() && !text.starts_with(['~', '/'])).then(|| {
            self.spend(1);
            Abstract::string(text, Taint::NONE, self.place(span))
        })
    }

    fn expand_word(&mut self, word: &Word<'a>, splitting_matters: bool) -> Abstract<'a> {
        let value = self.expand_parts(word, splitting_matters);
        self.spend(word.parts.len() + value.weight());
        value
    }

    fn expand_parts(&mut self, word: &Word<'a>, splitting_matters: bool) -> Abstract<'a> {
        let place = self.place(&word.span);
        let mut pieces = self.arena.vec(if word.parts.len() > 1 { word.parts.len() } else { 0 });
        for part in word.parts {
            if self.is_exhausted() {
                return self.give_up(GapReason::Limit, place);
            }
            let place = self.place(&part.span);
            match part.literal().and_then(|text| text.strip_prefix('~')) {
                Some(rest)
                    if pieces.is_empty()
                        && part.quoting == Quoting::None
                        && (rest.is_empty() || rest.starts_with('/')) =>
                {
                    pieces.push(self.shell_variable("HOME", place));
                    pieces.push(Abstract::string(rest, Taint::NONE, place));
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
        Abstract::concat(self.arena, pieces, place)
    }

    /// Whether a part of a word brings in the project's or the plugin's folder.
    fn holds_root(&self, part: &Part<'a>, value: &Abstract<'a>, place: Place) -> bool {
        match (&part.kind, &value.shape) {
            // An outer shell has already put the path into this code.
            (PartKind::Literal(text), _) => {
                is_rooted(text)
                    && self.facts.nesting(place) == Nesting::InShell
                    && self.facts.written(place).contains("CLAUDE_P")
            }
            (PartKind::Variable { name, .. }, _) if name.starts_with("CLAUDE_") => value.taint.has(Taint::ANCHORED),
            (_, Shape::Str(_) | Shape::Text(_)) => {
                value.taint.has(Taint::ANCHORED) && value.as_str().is_some_and(|it| is_rooted(&it))
            }
            _ => false,
        }
    }

    fn expand_part(&mut self, part: &Part<'a>, place: Place) -> Abstract<'a> {
        match &part.kind {
            PartKind::Literal(text) => match self.frame.hole_taint {
                Some(taint) if text.contains(HOLE) => Abstract::unknown(taint, place),
                _ => Abstract::string(text, Taint::NONE, place),
            },
            PartKind::Variable { name, modifier } => self.expand_variable(name, modifier, place),
            PartKind::Substitution(body) => self.substitute(body, place),
            PartKind::Process(body) => {
                let output = self.substitute(body, place);
                if matches!(output.shape, Shape::Input(None)) { output } else { output.derived(place) }
            }
            PartKind::Arithmetic(arithmetic) => self.arithmetic(arithmetic, place),
        }
    }

    fn substitute(&mut self, body: List<'a>, place: Place) -> Abstract<'a> {
        // `$(< file)`
        if let [only] = body
            && let (Command::Simple(simple), [redirect]) = (&only.command, only.redirects)
            && simple.words.is_empty()
            && redirect.kind == RedirectKind::Read
        {
            let is_stdin = redirect.target.literal().is_some_and(|name| name == "/dev/stdin");
            if is_stdin {
                return self.drain_stdin(place);
            }
            let path = self.expand(&redirect.target);
            return Abstract::unknown(self.record_read(&path, place), place);
        }
        let (output, status) = self.capture(|machine| {
            machine.process.exits_on_error = false;
            machine.process.is_substitution = true;
            machine.run_list(body)
        });
        self.process.last_status = status;
        output
    }

    fn expand_variable(&mut self, name: &str, modifier: &Modifier<'a>, place: Place) -> Abstract<'a> {
        let absent_arguments = self.facts.absent_arguments.len();
        let mut value = self.shell_variable(name, place);
        if name == "PIPESTATUS" && !matches!(modifier, Modifier::Item(_)) {
            value = item_of_array(&value, 0);
        }
        match modifier {
            Modifier::None => value,
            Modifier::Item(index) if name == "PIPESTATUS" => item_of_array(&value, *index),
            // Of other arrays only the first items are known, and a word among them may have been split.
            Modifier::Item(_) => value,
            Modifier::Default(_) if matches!(value.shape, Shape::Unknown) && value.taint.has(Taint::ANCHORED) => value,
            Modifier::Default(word) if word.parts.iter().all(|part| part.literal() == Some("")) => value,
            Modifier::Default(word) => {
                self.facts.absent_arguments.truncate(absent_arguments);
                self.or_else(&value, |machine| machine.expand(word))
            }
            Modifier::Alternative(word) => {
                self.fork(
                    &value,
                    |machine, is_set| {
                        if is_set { machine.expand(word) } else { Abstract::string("", Taint::NONE, place) }
                    },
                )
            }
            Modifier::Folder => value.folder(self.arena, place),
            Modifier::Substituting(word) => {
                self.play_fallback(|machine| machine.expand(word));
                value.derived(place)
            }
            Modifier::Other if value.is_empty() => value,
            Modifier::Other => {
                if matches!(value.shape, Shape::Input(None)) {
                    let code = self.arena.alloc_str(self.facts.excerpt(place));
                    self.note_raw_patterns(value.taint, &[Abstract::string(code, Taint::NONE, place)]);
                }
                value.derived(place)
            }
        }
    }

    fn shell_variable(&mut self, name: &str, place: Place) -> Abstract<'a> {
        let arguments = self.process.arguments;
        match (name, name.parse::<usize>()) {
            ("?", _) => self.state.narrow(&self.process.last_status),
            ("0", _) => self.process.script,
            ("BASH_SOURCE", _) => self.script_path(place),
            ("@" | "*", _) if arguments.as_ref().is_some_and(|all| all.is_empty()) => self.argument(0, place),
            ("@" | "*", _) => arguments.map_or_else(Abstract::default, |all| Abstract::list(all, place)),
            ("#", _) => {
                arguments.map_or_else(Abstract::default, |all| Abstract::of(Shape::Int(all.len() as i64), place))
            }
            (_, Ok(number)) => self.argument(number.saturating_sub(1), place),
            _ => self.variable(name, self.frame.scope).unwrap_or_else(|| self.inherited_variable(name, place)),
        }
    }

    pub fn arithmetic(&mut self, arithmetic: &Arithmetic<'a>, place: Place) -> Abstract<'a> {
        let operands = &*self.arena.alloc_slice(arithmetic.operands.iter().map(|word| self.expand(word)));
        let result = Abstract::unknown(taint_of(operands), place).derived(place);
        for name in arithmetic.assigned {
            self.assign_variable(name, result);
        }
        // A test of one counter keeps the conditions under which it was raised.
        match operands {
            [only] if arithmetic.assigned.is_empty() && matches!(only.shape, Shape::Choice(_)) => {
                only.map(|it| it.derived(place))
            }
            _ => result,
        }
    }

    pub fn assigned_value(&mut self, assignment: &Assignment<'a>, place: Place) -> Abstract<'a> {
        let value = match assignment.values {
            [word] if !assignment.is_array => self.expand(word),
            words => Abstract::list(self.expand_words(words), place),
        };
        let value = match &value.shape {
            Shape::List(items) if !assignment.is_array => Abstract::concat(self.arena, items.iter().cloned(), place),
            _ => value,
        };
        if !assignment.keeps_old_value {
            return value;
        }
        match self.variable(assignment.name, self.frame.scope) {
            Some(Abstract { shape: Shape::List(old @ [_, ..]), .. }) if let Shape::List(new) = value.shape => {
                Abstract::list(self.arena.collect(old.iter().chain(new).copied()), place)
            }
            Some(old) if assignment.is_array => Abstract::unknown(old.taint | value.taint, place),
            Some(old) => Abstract::concat(self.arena, [old.derived(place), value], place),
            None => value,
        }
    }

    pub fn assign_variable(&mut self, name: &'a str, value: Abstract<'a>) {
        let own = self.scope_of(name, self.frame.scope).filter(|&scope| scope >= self.process.environment);
        self.define(own.unwrap_or(self.process.environment), name, value);
    }
}

fn item_of_array<'a>(array: &Abstract<'a>, index: usize) -> Abstract<'a> {
    array.map(|array| match array.shape {
        Shape::List(items) => items.get(index).copied().unwrap_or_default(),
        _ => *array,
    })
}
