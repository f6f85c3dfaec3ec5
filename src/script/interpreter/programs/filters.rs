//! Programs through which the event's text and a script's paths pass.

use std::path::Path;

use crate::script::domain::{Abstract, Frame, Shape, taint_of};
use crate::script::facts::{Question, Stream, Taint};
use crate::script::interpreter::command_line::{Line, asks_version};
use crate::script::interpreter::effects::pattern_of;
use crate::script::interpreter::io::Stdin;
use crate::script::interpreter::json::parse_json;
use crate::script::interpreter::machine::Machine;
use crate::script::ir::lower_jq;
use crate::script::source::{Language, Place};
use crate::text::{is_rooted, with_slashes};

impl<'a> Machine<'a, '_> {
    /// Gives the status, or `None` if `name` is no filter.
    pub fn run_filter(&mut self, name: &str, arguments: &[Abstract<'a>], place: Place) -> Option<Abstract<'a>> {
        let output = match name {
            _ if name != "sort" && asks_version(arguments) => return None,
            "awk" if arguments.last().and_then(pattern_of).is_some_and(|program| reads_nothing(&program)) => {
                Abstract::unknown(taint_of(arguments), place).derived(place)
            }
            "jq" | "jaq" | "gojq" => return Some(self.run_jq(name, arguments, place)),
            "grep" | "egrep" | "fgrep" | "rg" => return Some(self.run_grep(name, arguments, place)),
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
            "tr" => Abstract::unknown(self.searched_input(&[], place).taint, place),
            "sed" | "awk" | "cut" | "sort" | "uniq" | "wc" | "base64" | "md5sum" | "sha256sum" | "shasum" => {
                let is_piped = matches!(self.stdin, Stdin::Piped(_));
                let is_alone =
                    Line::split(arguments, |_| 0).operands.len() <= usize::from(matches!(name, "sed" | "awk"));
                let input = if is_piped || is_alone { self.searched_input(&[], place).taint } else { Taint::FILE };
                self.note_raw_patterns(input, arguments);
                let decodes = name == "base64" && Line::split(arguments, |_| 0).has(&['d', 'D'], "--decode");
                let decoded = if decodes { Taint::DECODED } else { Taint::NONE };
                Abstract::unknown(input | decoded | taint_of(arguments), place).derived(place)
            }
            "dirname" => arguments.last()?.map(|path| path.folder(self.arena, place)),
            "basename" => Abstract::unknown(taint_of(arguments), place),
            "realpath" | "readlink" => self.behind_link(arguments.last()?),
            _ => return None,
        };
        self.write(Stream::Stdout, &output, place);
        Some(Abstract::new(Shape::Status, Taint::NONE, place))
    }

    /// Where a link leads. Any other path stays as it is spelt.
    fn behind_link(&self, path: &Abstract<'a>) -> Abstract<'a> {
        let files = self.loader.files;
        let link = path.as_str().filter(|text| is_rooted(text) && files.is_link(Path::new(&**text)));
        match link.and_then(|link| files.real_path(Path::new(&*link)).ok()) {
            Some(target) => Abstract::string(self.arena.alloc_str(&with_slashes(&target)), path.taint, path.place),
            None => *path,
        }
    }

    /// What a filter reads, given the `files` on its command line.
    fn input_of(&mut self, files: &[&Abstract<'a>], place: Place) -> Abstract<'a> {
        if files.iter().all(|file| file.as_str().is_some_and(|name| matches!(&*name, "-" | "/dev/stdin"))) {
            return self.drain_stdin(place);
        }
        let mut content = Taint::FILE;
        for file in files {
            content |= self.record_read(file, place) | file.derived(place).taint;
        }
        Abstract::unknown(content, place)
    }

    fn searched_input(&mut self, files: &[&Abstract<'a>], place: Place) -> Abstract<'a> {
        let input = self.input_of(files, place);
        self.consume(std::slice::from_ref(&input));
        input
    }

    fn run_grep(&mut self, name: &str, arguments: &[Abstract<'a>], place: Place) -> Abstract<'a> {
        let line =
            Line::split(arguments, |option| usize::from(matches!(option, "-e" | "-f" | "-A" | "-B" | "-C" | "-m")));
        let pattern_count = usize::from(line.options.iter().all(|option| option.0 != "-e" && option.0 != "-f"));
        let files = line.operands.get(pattern_count..).unwrap_or_default();
        let searched = if line.has(&['r', 'R'], "--recursive") {
            Abstract::unknown(Taint::FILE | Taint::CHECK, place)
        } else {
            self.searched_input(files, place)
        };
        self.consume(arguments);
        self.note_grep(arguments, &line, searched.taint, place);
        if name != "rg" {
            self.note_if_pattern_is_option(arguments, &line, place);
        }
        let taint = (searched.taint | taint_of(arguments)).without(Taint::VERBATIM | Taint::OPAQUE);
        if !line.has(&['q'], "--quiet") {
            self.write(Stream::Stdout, &Abstract::unknown(taint, place), place);
        }
        let found = Abstract::answer(Question::Matches, taint, place);
        if line.has(&['v'], "--invert-match") { found.not() } else { found }
    }

    fn run_xargs(&mut self, arguments: &[Abstract<'a>], place: Place) -> Abstract<'a> {
        let items = Abstract::unknown(self.drain_stdin(place).taint, place);
        let (mut rest, mut placeholder) = (arguments, None);
        while let Some(option) = rest.first().and_then(Abstract::as_str).filter(|word| word.starts_with('-')) {
            let has_value = matches!(&*option, "-I" | "-n" | "-P" | "-d" | "-L");
            if let Some(attached) = option.strip_prefix("-I") {
                placeholder = if has_value {
                    rest.get(1).and_then(Abstract::as_str).map(Into::into)
                } else {
                    Some(attached.to_owned())
                };
            }
            rest = rest.get(1 + usize::from(has_value)..).unwrap_or_default();
        }
        if rest.is_empty() {
            self.write(Stream::Stdout, &items, place);
            return Abstract::status(0);
        }
        let fill = |word: &Abstract<'a>| {
            let Some((text, placeholder)) = word.as_str().zip(placeholder.as_ref()) else { return *word };
            match text.split_once(placeholder.as_str()) {
                // An address keeps its host.
                Some((start, _)) if start.starts_with("http") && start.contains("://") => {
                    let start = Abstract::string(self.arena.alloc_str(start), word.taint, word.place);
                    Abstract::concat(self.arena, [start, items], word.place)
                }
                Some(_) => items,
                None => *word,
            }
        };
        let words: Vec<Abstract<'a>> = rest.iter().map(fill).chain(placeholder.is_none().then_some(items)).collect();
        let status = self.with_stdin(Stdin::Piped(Abstract::default()), |machine| machine.run_program(&words, place));
        // Whatever the command's failure, xargs reports 123.
        status.map(|status| if status.as_int().is_some_and(|code| code != 0) { Abstract::status(123) } else { *status })
    }

    fn run_jq(&mut self, name: &str, arguments: &[Abstract<'a>], place: Place) -> Abstract<'a> {
        let line = Line::split(arguments, |option| match option {
            "--arg" | "--argjson" | "--slurpfile" | "--rawfile" => 2,
            "--indent" => 1,
            _ => 0,
        });
        let mut input = if line.has(&['n'], "--null-input") {
            Abstract::of(Shape::Null, place)
        } else {
            self.input_of(line.operands.get(1..).unwrap_or_default(), place)
        };
        if line.has(&['R', 's', 'f'], "--slurp") {
            input = input.derived(place);
        }
        self.note_json_input(&input);
        let input = input.map(|input| match &input.shape {
            Shape::Json(inner) => **inner,
            Shape::Str(_) | Shape::Text(_) => parse_json(input, self).unwrap_or_else(|| input.derived(place)),
            _ => *input,
        });
        let result = match line.operands.first() {
            Some(filter) => {
                let (frame, text) = self.embedded_frame(filter, Language::Other);
                if name == "jq" {
                    self.note_jq_keywords(text, frame.source, &line);
                }
                self.apply_jq_filter(text, frame, input, &line, place)
            }
            None => input,
        };
        let is_raw = line.has(&['r', 'j'], "--raw-output");
        let output = result.map(|result| match result.shape {
            Shape::Object(_) => Abstract::of(Shape::Json(self.arena.alloc(*result)), place),
            Shape::Bool(truth) => Abstract::string(if truth { "true" } else { "false" }, result.taint, place),
            Shape::Answer { .. } | Shape::Null => result.derived(place),
            Shape::Str(_) | Shape::Text(_) if !is_raw => result.derived(place),
            Shape::Input(Some(_)) if is_raw => {
                Abstract::new(result.shape, result.taint.without(Taint::QUOTED), result.place)
            }
            Shape::Input(Some(_)) => result.tainted(Taint::QUOTED),
            _ => *result,
        });
        self.write(Stream::Stdout, &output, place);
        if line.has(&['e'], "--exit-status") {
            result.truthy()
        } else if self.is_event_name(&result) {
            // What follows a `||` here is for an event that cannot be read.
            Abstract::status(0)
        } else {
            Abstract::new(Shape::Status, Taint::NONE, place)
        }
    }

    fn apply_jq_filter(
        &mut self,
        filter: &'a str,
        frame: Frame,
        input: Abstract<'a>,
        line: &Line<'a, '_>,
        place: Place,
    ) -> Abstract<'a> {
        let program = lower_jq(filter, self.arena).filter(|_| frame.hole_taint.is_none());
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

/// Whether an awk program is only a `BEGIN` block, as when it is used to compute.
fn reads_nothing(program: &str) -> bool {
    program.trim_start().starts_with("BEGIN")
        && program.matches('{').count() == 1
        && program.trim_end().ends_with('}')
        && !program.contains("getline")
}
