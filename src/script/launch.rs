//! From a command's words to the code that runs: wrappers, interpreters and script files.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use super::machine::{Frame, Kind, Machine, Stdin, Value};
use super::place::Source;
use super::{Anchor, File, Language, Launch, Place, Runner, SyntaxError, Taint, lower};
use crate::shell::SyntaxError as ParseError;

/// Programs that run the rest of their line: the name, the subcommands of which one must follow, and the options
/// that take a value.
const WRAPPERS: &[(&str, &[&str], &[&str])] = &[
    ("env", &[], &["-u"]),
    ("sudo", &[], &["-u"]),
    ("nohup", &[], &[]),
    ("nice", &[], &["-n"]),
    ("stdbuf", &[], &[]),
    ("time", &[], &[]),
    ("timeout", &[], &["-k", "-s"]),
    ("gtimeout", &[], &["-k", "-s"]),
    ("npx", &[], &["-p", "--package", "--prefix"]),
    ("bunx", &[], &["-p", "--package"]),
    ("uvx", &[], &["--from", "--with", "--python"]),
    ("uv", &["run"], &["--with", "--python", "-p", "--project", "--group", "--extra", "--env-file", "--package"]),
    ("poetry", &["run"], &[]),
    ("pipenv", &["run"], &[]),
    ("pdm", &["run"], &[]),
    ("bundle", &["exec"], &[]),
    ("npm", &["exec"], &[]),
    ("pnpm", &["exec", "dlx"], &[]),
    ("yarn", &["exec", "dlx"], &[]),
];

/// Where the system keeps programs. What is there is no script of the hook's, and differs between machines.
const SYSTEM_FOLDERS: &[&str] =
    &["/bin/", "/sbin/", "/usr/", "/opt/homebrew/", "/System/", "/Applications/", "/mnt/c/", "/nix/"];

/// How an interpreter was told what to run.
#[derive(Clone, Copy)]
enum Code<'a, 'w> {
    File(&'w [Value<'a>]),
    Inline(&'w [Value<'a>]),
    Stdin(&'w [Value<'a>]),
    /// A module, a subcommand or the like.
    Other,
}

impl<'a> Machine<'a, '_> {
    /// Runs a command that is neither a function nor a builtin of the shell, and gives its status.
    pub fn run_program(&mut self, words: &[Value<'a>], place: Place) -> Value<'a> {
        self.step(|machine| {
            machine.spend(words.len());
            let Some((first, arguments)) = words.split_first() else { return Value::status(0) };
            let Some((path, _)) = first.likely_str().or_else(|| interpreter_in_unknown_folder(first)) else {
                return machine.run_unknown_script(words, place);
            };
            let name = &path[memchr::memrchr2(b'/', b'\\', path.as_bytes()).map_or(0, |at| at + 1)..];
            let language = Language::of_interpreter(name);
            if path.as_bytes().contains(&b'/') && !is_installed(&path, name, first.taint) {
                let is_wrapper = WRAPPERS.iter().any(|wrapper| wrapper.0 == name);
                if language.is_none() && !is_wrapper {
                    return machine.run_file(first, Runner::Direct, None, arguments);
                }
                machine.record_launch(first, Runner::Direct, Some(Language::Other), arguments);
            }
            match (machine.run_wrapped(name, arguments, place), language) {
                (Some(status), _) => status,
                (None, Some(language)) => machine.run_interpreter(name, language, arguments, place),
                (None, None) => machine.run_external(name, arguments, place),
            }
        })
    }

    fn run_wrapped(&mut self, name: &str, arguments: &[Value<'a>], place: Place) -> Option<Value<'a>> {
        let &(_, subcommands, valued) = WRAPPERS.iter().find(|wrapper| wrapper.0 == name)?;
        let mut rest = arguments;
        if !subcommands.is_empty() {
            rest = skip_options(rest, valued);
            let (first, after) = rest.split_first()?;
            // `pnpm tsx` and `yarn node` need no subcommand.
            if first.as_str().is_none_or(|it| Language::of_interpreter(&it).is_none()) {
                rest = is_one_of(first, subcommands).then_some(after)?;
            }
        }
        rest = skip_options(rest, valued);
        let has_option =
            |names: &[&str]| arguments[..arguments.len() - rest.len()].iter().any(|word| is_one_of(word, names));
        let is_script = has_option(&["--script", "-s"]);
        if has_option(&["--directory", "-C"]) {
            return Some(self.run_unknown_script(rest, place));
        }
        if name.ends_with("timeout") {
            rest = rest.get(1..)?;
        }
        Some(self.subprocess(|machine| {
            while let Some((variable, value)) =
                rest.first().and_then(|word| machine.split_assignment(word)).filter(|_| name == "env")
            {
                machine.define(machine.frame.scope, variable, value);
                rest = &rest[1..];
            }
            match rest.split_first() {
                Some((script, arguments))
                    if name == "uv" && (is_script || language_by_name(script) == Some(Language::Python)) =>
                {
                    machine.run_file(script, Runner::Interpreter("uv run".into()), Some(Language::Python), arguments)
                }
                _ => machine.run_program(rest, place),
            }
        }))
    }

    fn split_assignment(&self, word: &Value<'a>) -> Option<(&'a str, Value<'a>)> {
        let (first, rest) = word.pieces().split_first()?;
        let Kind::Str(text) = first.kind else { return None };
        let (name, start) = text.split_once('=')?;
        let start = Value::string(start, first.taint, first.place);
        Some((name, Value::concat(self.arena, std::iter::once(start).chain(rest.iter().copied()), word.place)))
    }

    fn run_interpreter(&mut self, name: &str, language: Language, arguments: &[Value<'a>], place: Place) -> Value<'a> {
        let code = find_code(name, language, arguments);
        if let Code::File(rest) | Code::Inline(rest) | Code::Stdin(rest) = code
            && language.is_shell()
        {
            self.process.options_for_child = self.arena.alloc_copy(&arguments[..arguments.len() - rest.len()]);
        }
        match code {
            Code::File([script, rest @ ..]) => {
                let by_name =
                    language_by_name(script).filter(|it| matches!(it, Language::JavaScript | Language::TypeScript));
                let is_node = matches!(language, Language::JavaScript | Language::TypeScript);
                let language = by_name.filter(|_| is_node).unwrap_or(language);
                self.run_file(script, Runner::Interpreter(name.to_owned()), Some(language), rest)
            }
            Code::Inline([code, rest @ ..]) => {
                // A shell's first argument is its `$0`, and Node.js has no script to put before the arguments.
                let (script, rest) = match rest.split_first() {
                    Some((first, rest)) if language != Language::Python => (*first, rest),
                    _ => (Value::default(), rest),
                };
                self.spawn(script, rest, |machine| machine.run_code(code, language, place))
            }
            Code::Stdin(rest) if let Stdin::Piped(code) = self.stdin => {
                let run = |machine: &mut Self| machine.run_code(&code, language, place);
                self.with_stdin(Stdin::Program(place), |machine| machine.spawn(Value::default(), rest, run))
            }
            _ => self.run_external(name, arguments, place),
        }
    }

    /// Runs code that is given as a string, to the end of its process.
    fn run_code(&mut self, code: &Value<'a>, language: Language, place: Place) -> Value<'a> {
        if language.is_shell() {
            let status = self.in_frame(Frame { language, ..self.frame }, |it| it.run_shell_text(code, place));
            return self.exit(&status, Place::default());
        }
        self.evaluate(code, place);
        let (frame, text) = self.embedded_frame(code, language);
        match lower::program(text, language, self.arena) {
            Ok(program) => self.in_frame(frame, |machine| machine.run_main(program)),
            Err(error) => self.in_frame(frame, |machine| machine.run_unparsed(error, &[], place)),
        }
    }

    /// Runs the current frame's code, which could not be parsed.
    pub fn run_unparsed(&mut self, error: &ParseError, arguments: &[Value<'a>], place: Place) -> Value<'a> {
        let language = self.frame.language;
        // Code that is put together may differ at run time, and zsh has more syntax than the parser knows.
        if error.is_certain && !self.facts.sources.is_assembled(self.frame.source) && language != Language::Zsh {
            self.facts.syntax_errors.push(SyntaxError {
                message: error.message.into(),
                language,
                place: self.place(&error.span),
            });
        }
        self.run_unknown_script(arguments, place)
    }

    /// The text of `code`, with the frame for running it.
    pub fn embedded_frame(&mut self, code: &Value<'a>, language: Language) -> (Frame, &'a str) {
        let embedded = self.embed(code);
        let hole_taint = embedded.holes.iter().map(|hole| hole.1.taint.without(Taint::VERBATIM)).reduce(|a, b| a | b);
        (Frame { source: embedded.source, language, hole_taint, ..self.frame }, embedded.text)
    }

    /// The frame for running `file`.
    pub fn file_frame(&mut self, file: &Arc<File>, language: Language) -> Frame {
        let source = self.facts.sources.add(Source::File(file.clone()));
        Frame { source, language, file: Some(source), hole_taint: None, ..self.frame }
    }

    /// Runs the script at `path`. Without a `language`, the file says which it is in.
    pub fn run_file(
        &mut self,
        path: &Value<'a>,
        runner: Runner,
        language: Option<Language>,
        arguments: &[Value<'a>],
    ) -> Value<'a> {
        let (is_sourced, is_direct) = (runner == Runner::Sourced, runner == Runner::Direct);
        let launch = self.record_launch(path, runner, language, arguments);
        let readable = launch.filter(|(file, _)| self.follows_files && file.code().is_some());
        let Some((file, language)) = readable else {
            self.process.has_unknown_variables |= is_sourced;
            return if is_sourced { self.give_up(path.place) } else { self.run_unknown_script(arguments, path.place) };
        };
        let run = |machine: &mut Self| {
            let frame = machine.file_frame(&file, language);
            let whole = Place::new(frame.source, &(0..file.code().unwrap_or_default().len()));
            if language.is_shell() {
                let options = file.shebang().filter(|_| is_direct).into_iter().flat_map(str::split_whitespace).skip(1);
                let arena = machine.arena;
                machine.set_options(
                    arena.collect(options.map(|it| Value::string(arena.alloc_str(it), Taint::NONE, whole))),
                );
                let status = machine.in_frame(frame, |machine| machine.run_shell(machine.trees.script(&file), whole));
                return if is_sourced { status } else { machine.exit(&status, Place::default()) };
            }
            match machine.trees.program(&file, language) {
                Ok(program) => machine.in_frame(frame, |machine| machine.run_main(program)),
                Err(error) => machine.in_frame(frame, |machine| machine.run_unparsed(error, arguments, path.place)),
            }
        };
        let script = self.path_of(&file, path.place);
        self.unless_recursive(
            Arc::as_ptr(&file),
            |it| if is_sourced { run(it) } else { it.spawn(script, arguments, run) },
        )
    }

    fn record_launch(
        &mut self,
        word: &Value<'a>,
        runner: Runner,
        language: Option<Language>,
        arguments: &[Value<'a>],
    ) -> Option<(Arc<File>, Language)> {
        let (path, is_guess) = word.likely_str()?;
        self.note_if_unexpanded(&path, word.place);
        // These come from a mistake in quoting, and name no file.
        if path.is_empty()
            || path.bytes().any(|byte| matches!(byte, b'$' | b'"' | b'\'' | b'*')) && !Path::new(&*path).exists()
            || path.starts_with('~')
        {
            return None;
        }
        let (file, anchor) = self.resolve(&path, word.taint, language == Some(Language::PowerShell));
        let own_language = || file.as_ref().filter(|_| self.follows_files).map(|file| file.own_language());
        let language = language.or_else(own_language).unwrap_or(Language::Other);
        self.facts.launches.push(Launch {
            path: path.into(),
            file: file.clone(),
            anchor: if is_guess { Anchor::Guess } else { anchor },
            runner,
            language,
            arguments: arguments.iter().map(|argument| argument.as_str().map(Into::into)).collect(),
            is_in_command: self.frame.file.is_none(),
            place: word.place,
        });
        Some((file?, language))
    }

    pub fn note_if_unexpanded(&mut self, path: &str, place: Place) {
        if ["~/", "$CLAUDE_", "${CLAUDE_", "$HOME/", "${HOME}"].iter().any(|start| path.starts_with(start)) {
            self.facts.unexpanded_paths.push(place);
        }
    }

    fn resolve(&mut self, path: &str, taint: Taint, has_backslashes: bool) -> (Option<Arc<File>>, Anchor) {
        let path = if has_backslashes { path.replace('\\', "/").into() } else { Cow::Borrowed(path) };
        let is_absolute =
            |path: &str| path.starts_with('/') || path.get(1..3).is_some_and(|it| it == ":/" || it == ":\\");
        let (path, taint) = if is_absolute(&path) {
            (path, taint)
        } else {
            let folder = self.working_folder();
            match folder.likely_str() {
                Some((known, false)) => (format!("{known}/{path}").into(), folder.taint),
                Some((known, true)) => (format!("{known}/{path}").into(), folder.taint | Taint::GUESSED),
                None => return (None, Anchor::Guess),
            }
        };
        let anchor = match taint {
            _ if taint.has(Taint::GUESSED) => Anchor::Guess,
            _ if !is_absolute(&path) => Anchor::WorkingFolder,
            _ if taint.has(Taint::ANCHORED) => Anchor::Root,
            _ if taint.has(Taint::HOME) => Anchor::Home,
            _ => Anchor::Absolute,
        };
        (Some(self.files.get(&self.roots.project.join(&*path))), anchor)
    }

    /// `.` until the hook changes its folder.
    pub fn working_folder(&mut self) -> Value<'a> {
        let scope = if self.frame.language.is_shell() { self.frame.scope } else { self.process.environment };
        self.variable("PWD", scope).unwrap_or_else(|| self.inherited_variable("PWD", Place::default()))
    }
}

/// Whether the program is the system's or a package manager's.
fn is_installed(path: &str, name: &str, taint: Taint) -> bool {
    SYSTEM_FOLDERS.iter().any(|it| path.starts_with(it)) && !taint.has(Taint::ANCHORED | Taint::HOME)
        || matches!(name, "gradlew" | "mvnw")
        || path.split_inclusive('/').any(|folder| folder.ends_with("node_modules/") || folder.ends_with("venv/"))
}

fn is_one_of(word: &Value, names: &[&str]) -> bool {
    word.as_str().is_some_and(|word| names.contains(&&*word))
}

fn language_by_name(script: &Value) -> Option<Language> {
    Language::of_extension(&script.pieces().last()?.as_str()?)
}

/// Recognises the like of `"$VENV/bin/python"`.
fn interpreter_in_unknown_folder<'a>(word: &Value<'a>) -> Option<(Cow<'a, str>, bool)> {
    let last = word.pieces().last()?.as_str()?;
    let name = last.rsplit_once('/')?.1;
    Language::of_interpreter(name).map(|_| (name.to_owned().into(), true))
}

fn option<'a>(word: &Value<'a>) -> Option<Cow<'a, str>> {
    word.pieces().first()?.as_str().filter(|text| text.starts_with('-') && text.len() > 1)
}

fn skip_options<'a, 'w>(mut words: &'w [Value<'a>], valued: &[&str]) -> &'w [Value<'a>] {
    while let Some(option) = words.first().and_then(option) {
        words = words.get(1 + usize::from(valued.contains(&&*option))..).unwrap_or_default();
    }
    words
}

fn find_code<'a, 'w>(name: &str, language: Language, mut words: &'w [Value<'a>]) -> Code<'a, 'w> {
    let has_subcommands = matches!(name, "bun" | "deno");
    if has_subcommands && words.first().is_some_and(|word| is_one_of(word, &["run"])) {
        words = &words[1..];
    }
    while let Some(option) = words.first().and_then(option) {
        words = &words[1..];
        let is_short = !option.starts_with("--");
        let takes_value = match (language, &*option) {
            (Language::Sh | Language::Bash | Language::Zsh, _) if is_short && option.contains('c') => {
                return Code::Inline(words);
            }
            (Language::Sh | Language::Bash | Language::Zsh, "-s") => return Code::Stdin(words),
            (Language::Sh | Language::Bash | Language::Zsh, "-n") => return Code::Other,
            (Language::Sh | Language::Bash | Language::Zsh, _) => is_short && option.ends_with('o'),
            (Language::Python, _) if is_short && option.ends_with('c') => return Code::Inline(words),
            (Language::Python, "-m") => return Code::Other,
            (Language::Python, _) => matches!(&*option, "-W" | "-X"),
            (Language::PowerShell, _) => match option.to_ascii_lowercase().as_str() {
                "-file" | "-f" => return Code::File(words),
                "-command" | "-c" | "-encodedcommand" => return Code::Other,
                other => matches!(other, "-executionpolicy" | "-ep" | "-windowstyle"),
            },
            (Language::Other, _) | (_, "-p" | "-pe" | "--print" | "--check" | "-c" | "--test" | "--cwd") => {
                return Code::Other;
            }
            (_, "-e" | "--eval") => return Code::Inline(words),
            (_, other) => matches!(other, "-r" | "--require" | "--import" | "--loader" | "--env-file" | "--tsconfig"),
        };
        words = words.get(usize::from(takes_value)..).unwrap_or_default();
    }
    match words.first() {
        None => Code::Stdin(words),
        Some(first) if is_one_of(first, &["-", "/dev/stdin"]) => Code::Stdin(&words[1..]),
        Some(first) if (has_subcommands || language == Language::PowerShell) && language_by_name(first).is_none() => {
            Code::Other
        }
        Some(_) => Code::File(words),
    }
}
