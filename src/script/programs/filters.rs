//! Programs through which the event's text and a script's paths pass.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::script::cause::Question;
use crate::script::machine::{Frame, Kind, Machine, Stdin, Value, taint_of};
use crate::script::{Language, Place, Stream, Taint, lower, output};

/// A command line split into its options and operands.
struct Line<'a, 'w> {
    /// Each with the values that follow it.
    options: SmallVec<[(Cow<'a, str>, &'w [Value<'a>]); 4]>,
    operands: SmallVec<[&'w Value<'a>; 4]>,
}

impl<'a, 'w> Line<'a, 'w> {
    fn split(mut words: &'w [Value<'a>], value_count: impl Fn(&str) -> usize) -> Self {
        let mut line = Self { options: SmallVec::new(), operands: SmallVec::new() };
        while let Some((word, rest)) = words.split_first() {
            words = rest;
            match word.as_str().filter(|text| text.starts_with('-')) {
                Some(text) if text == "--" => line.operands.extend(std::mem::take(&mut words)),
                Some(text) if text != "-" => {
                    let values;
                    (values, words) = words.split_at(value_count(&text).min(words.len()));
                    line.options.push((text, values));
                }
                _ => line.operands.push(word),
            }
        }
        line
    }

    fn has(&self, letters: &[char], long: &str) -> bool {
        self.options.iter().any(|(text, _)| text == long || !text.starts_with("--") && text.contains(letters))
    }
}

impl<'a> Machine<'a, '_> {
    /// Gives the status, or `None` if `name` is no filter.
    pub(super) fn run_filter(&mut self, name: &str, arguments: &[Value<'a>], place: Place) -> Option<Value<'a>> {
        let output = match name {
            "jq" | "jaq" | "gojq" => return Some(self.run_jq(arguments, place)),
            "grep" | "egrep" | "fgrep" | "rg" => return Some(self.run_grep(arguments, place)),
            "xargs" => return Some(self.run_xargs(arguments, place)),
            "cat" => self.input_of(&Line::split(arguments, |_| 0).operands, place),
            "tee" => {
                let input = self.drain_stdin(place);
                if arguments.iter().any(|file| file.is("/dev/stderr")) {
                    self.write(Stream::Stderr, &input, place);
                }
                input
            }
            "head" | "tail" => {
                self.input_of(&Line::split(arguments, |it| usize::from(it == "-n" || it == "-c")).operands, place)
            }
            "tr" => Value::unknown(self.searched_input(&[], place).taint, place),
            "sed" | "awk" | "cut" | "sort" | "uniq" | "wc" | "base64" | "md5sum" | "sha256sum" | "shasum" => {
                let is_piped = matches!(self.stdin, Stdin::Piped(_));
                let is_alone =
                    Line::split(arguments, |_| 0).operands.len() <= usize::from(matches!(name, "sed" | "awk"));
                let input = if is_piped || is_alone { self.searched_input(&[], place).taint } else { Taint::FILE };
                Value::unknown(input | taint_of(arguments), place).derived(place)
            }
            "dirname" => arguments.last()?.map(|path| path.folder(self.arena, place)),
            "basename" => Value::unknown(taint_of(arguments), place),
            "realpath" | "readlink" => *arguments.last()?,
            _ => return None,
        };
        self.write(Stream::Stdout, &output, place);
        Some(Value::new(Kind::Status, Taint::NONE, place))
    }

    /// What a filter reads, given the `files` on its command line.
    fn input_of(&mut self, files: &[&Value<'a>], place: Place) -> Value<'a> {
        if files.iter().all(|file| file.as_str().is_some_and(|name| matches!(&*name, "-" | "/dev/stdin"))) {
            return self.drain_stdin(place);
        }
        Value::unknown(files.iter().fold(Taint::FILE, |taint, file| taint | file.derived(place).taint), place)
    }

    fn searched_input(&mut self, files: &[&Value<'a>], place: Place) -> Value<'a> {
        let input = self.input_of(files, place);
        self.consume(std::slice::from_ref(&input));
        input
    }

    fn run_grep(&mut self, arguments: &[Value<'a>], place: Place) -> Value<'a> {
        let line =
            Line::split(arguments, |option| usize::from(matches!(option, "-e" | "-f" | "-A" | "-B" | "-C" | "-m")));
        let pattern_count = usize::from(line.options.iter().all(|option| option.0 != "-e" && option.0 != "-f"));
        let files = line.operands.get(pattern_count..).unwrap_or_default();
        let searched = if line.has(&['r', 'R'], "--recursive") {
            Value::unknown(Taint::FILE | Taint::CHECK, place)
        } else {
            self.searched_input(files, place)
        };
        self.consume(arguments);
        let taint = (searched.taint | taint_of(arguments)).without(Taint::VERBATIM | Taint::OPAQUE);
        if !line.has(&['q'], "--quiet") {
            self.write(Stream::Stdout, &Value::unknown(taint, place), place);
        }
        let found = Value::answer(Question::Matches, taint, place);
        if line.has(&['v'], "--invert-match") { found.not() } else { found }
    }

    fn run_xargs(&mut self, arguments: &[Value<'a>], place: Place) -> Value<'a> {
        let items = Value::unknown(self.drain_stdin(place).taint, place);
        let (mut rest, mut placeholder) = (arguments, None);
        while let Some(option) = rest.first().and_then(Value::as_str).filter(|word| word.starts_with('-')) {
            let has_value = matches!(&*option, "-I" | "-n" | "-P" | "-d" | "-L");
            if let Some(attached) = option.strip_prefix("-I") {
                placeholder = if has_value {
                    rest.get(1).and_then(Value::as_str).map(Into::into)
                } else {
                    Some(attached.to_owned())
                };
            }
            rest = rest.get(1 + usize::from(has_value)..).unwrap_or_default();
        }
        if rest.is_empty() {
            self.write(Stream::Stdout, &items, place);
            return Value::status(0);
        }
        let is_filled =
            |word: &Value| word.as_str().zip(placeholder.as_ref()).is_some_and(|(word, it)| word.contains(it));
        let fill = |word: &Value<'a>| if is_filled(word) { items } else { *word };
        let words: Vec<Value<'a>> = rest.iter().map(fill).chain(placeholder.is_none().then_some(items)).collect();
        let status = self.with_stdin(Stdin::Piped(Value::default()), |machine| machine.run_program(&words, place));
        // Whatever the command's failure, xargs reports 123.
        status.map(|status| if status.as_int().is_some_and(|code| code != 0) { Value::status(123) } else { *status })
    }

    fn run_jq(&mut self, arguments: &[Value<'a>], place: Place) -> Value<'a> {
        let line = Line::split(arguments, |option| match option {
            "--arg" | "--argjson" | "--slurpfile" | "--rawfile" => 2,
            "--indent" => 1,
            _ => 0,
        });
        let mut input = if line.has(&['n'], "--null-input") {
            Value::of(Kind::Null, place)
        } else {
            self.input_of(line.operands.get(1..).unwrap_or_default(), place)
        };
        if line.has(&['R', 's', 'f'], "--slurp") {
            input = input.derived(place);
        }
        let input = input.map(|input| match &input.kind {
            Kind::Json(inner) => **inner,
            Kind::Str(_) | Kind::Text(_) => output::parse_json(input, self).unwrap_or_else(|| input.derived(place)),
            _ => *input,
        });
        let result = match line.operands.first() {
            Some(filter) => self.apply_jq_filter(filter, input, &line, place),
            None => input,
        };
        let is_raw = line.has(&['r', 'j'], "--raw-output");
        let output = result.map(|result| match result.kind {
            Kind::Object(_) => Value::of(Kind::Json(self.arena.alloc(*result)), place),
            Kind::Bool(truth) => Value::string(if truth { "true" } else { "false" }, result.taint, place),
            Kind::Answer { .. } | Kind::Null => result.derived(place),
            Kind::Str(_) | Kind::Text(_) if !is_raw => result.derived(place),
            _ => *result,
        });
        self.write(Stream::Stdout, &output, place);
        if line.has(&['e'], "--exit-status") { result.truthy() } else { Value::new(Kind::Status, Taint::NONE, place) }
    }

    fn apply_jq_filter(
        &mut self,
        filter: &Value<'a>,
        input: Value<'a>,
        line: &Line<'a, '_>,
        place: Place,
    ) -> Value<'a> {
        let (frame, text) = self.embedded_frame(filter, Language::Other);
        let program = lower::jq(text, self.arena).filter(|_| frame.hole_taint.is_none());
        let Some(program) = program else {
            self.consume(std::slice::from_ref(&input));
            return input.derived(place).tainted(Taint::OPAQUE);
        };
        let (scope, jumps) = (self.open_scope(None), self.jumps.len());
        self.define(scope, ".", input);
        for (option, values) in &line.options {
            if let [name, value] = values {
                let value = if option == "--arg" { *value } else { value.derived(place) };
                self.define(scope, self.arena.concat(["$", &name.as_str().unwrap_or_default()]), value);
            }
        }
        let result = self.in_frame(Frame { scope, ..frame }, |machine| machine.eval(&program));
        self.close_scope(scope, jumps);
        result
    }
}
