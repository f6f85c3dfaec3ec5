//! From a command's words to the code that runs: wrappers, interpreters and script files.

use std::borrow::Cow;

use std::sync::Arc;

use super::command_line::{Code, asks_version, find_code, language_by_name};
use super::effects::pattern_of;
use super::io::Stdin;
use super::machine::Machine;
use super::programs::is_wrapper;
use crate::script::domain::{Abstract, Frame, Shape};
use crate::script::facts::{Anchor, CodeText, GapReason, Launch, Runner, Taint};
use crate::script::ir::{Program, Unparsed, lower_program};
use crate::script::source::{File, Language, Place, Source};
use crate::text::{file_name, is_rooted, with_slashes};

/// Where the system keeps programs. What is there is no script of the hook's, and differs between machines.
const SYSTEM_FOLDERS: &[&str] =
    &["/bin/", "/sbin/", "/usr/", "/opt/homebrew/", "/System/", "/Applications/", "/mnt/c/", "/nix/"];

impl<'a> Machine<'a, '_> {
    /// Runs a command that is neither a function nor a builtin of the shell, and gives its status.
    pub fn run_program(&mut self, words: &[Abstract<'a>], place: Place) -> Abstract<'a> {
        self.step(place, |machine| {
            machine.spend(words.len());
            let Some((first, arguments)) = words.split_first() else { return Abstract::status(0) };
            let Some((path, _)) = first.likely_str().or_else(|| program_in_unknown_folder(first)) else {
                machine.record_if_fetched(first);
                machine.guess_interpreter(arguments, place);
                machine.record_gap(GapReason::DynamicCode, None, place);
                return machine.run_unknown_script(words, place);
            };
            let name = file_name(&path);
            machine.note_if_session(&path, name, arguments, place);
            if name == "env" {
                for assignment in arguments.iter().filter_map(pattern_of) {
                    machine.note_key(assignment.split('=').next().unwrap_or_default());
                }
            }
            let language = Language::of_interpreter(name);
            let is_script = path.contains(['/', '\\']) && !is_installed(&path, name, first.taint);
            if !is_script || language.is_some() {
                machine.play_other_programs(words, language, place);
            }
            if is_script {
                if language.is_none() && !is_wrapper(name) {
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

    fn run_interpreter(
        &mut self,
        name: &str,
        language: Language,
        arguments: &[Abstract<'a>],
        place: Place,
    ) -> Abstract<'a> {
        if asks_version(arguments) {
            return self.run_external(name, arguments, place);
        }
        if language == Language::PowerShell {
            return self.run_powershell(name, arguments, place);
        }
        let code = find_code(name, language, arguments);
        if let Code::File(rest) | Code::Inline(rest) | Code::Stdin(rest) = code
            && language.is_shell()
        {
            self.process.options_for_child = self.arena.alloc_copy(&arguments[..arguments.len() - rest.len()]);
        }
        if let Code::File(rest) | Code::Inline(rest) | Code::Stdin(rest) = code {
            self.record_preloads(language, &arguments[..arguments.len() - rest.len()]);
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
                    _ => (Abstract::default(), rest),
                };
                self.spawn(script, rest, |machine| machine.run_code(code, language, place))
            }
            Code::Stdin(rest) if let Stdin::Piped(code) = self.stdin => {
                let run = |machine: &mut Self| machine.run_code(&code, language, place);
                self.with_stdin(Stdin::Program(place), |machine| machine.spawn(Abstract::default(), rest, run))
            }
            _ => self.run_external(name, arguments, place),
        }
    }

    /// Runs code that is given as a string, to the end of its process.
    fn run_code(&mut self, code: &Abstract<'a>, language: Language, place: Place) -> Abstract<'a> {
        if language.is_shell() {
            let status = self.in_frame(Frame { language, ..self.frame }, |it| it.run_shell_text(code, place));
            return self.exit(&status, Place::default());
        }
        self.record_evaluation(code, place);
        let (frame, text) = self.embedded_frame(code, language);
        match lower_program(text, language, self.arena) {
            Ok(program) => self.in_frame(frame, |machine| machine.run_main(program)),
            Err(error) => self.in_frame(frame, |machine| machine.run_unparsed(error, &[], place)),
        }
    }

    /// Runs the current frame's code, which could not be parsed.
    pub fn run_unparsed(&mut self, failure: &Unparsed, arguments: &[Abstract<'a>], place: Place) -> Abstract<'a> {
        self.record_unparsed(failure, place);
        self.run_unknown_script(arguments, place)
    }

    /// The text of `code`, with the frame for running it.
    pub fn embedded_frame(&mut self, code: &Abstract<'a>, language: Language) -> (Frame, &'a str) {
        let embedded = self.embed(code);
        let hole_taint = embedded.holes.iter().map(|hole| hole.1.taint.without(Taint::VERBATIM)).reduce(|a, b| a | b);
        (Frame { source: embedded.source, language, hole_taint, ..self.frame }, embedded.text)
    }

    /// Records that the current frame's text is run.
    pub fn record_text(&mut self) {
        let Frame { source, language, .. } = self.frame;
        let place = Place::new(source, &(0..self.facts.sources.text(source).len()));
        self.facts.texts.push(CodeText { place, language });
    }

    pub fn program_of(&self, file: &File, language: Language) -> &'a Program<'a> {
        if self.loader.is_for_findings && language != Language::Python && file.is_bundle() {
            return &Err(Unparsed::Skipped(GapReason::Minified));
        }
        self.trees.program(file, language)
    }

    /// The frame for running `file`.
    pub fn file_frame(&mut self, file: &Arc<File>, language: Language) -> Frame {
        let source = self.facts.sources.add(Source::File(file.clone()));
        Frame { source, language, file: Some(source), hole_taint: None, ..self.frame }
    }

    /// Runs the script at `path`. Without a `language`, the file says which it is in.
    pub fn run_file(
        &mut self,
        path: &Abstract<'a>,
        runner: Runner,
        language: Option<Language>,
        arguments: &[Abstract<'a>],
    ) -> Abstract<'a> {
        let (is_sourced, is_direct) = (runner == Runner::Sourced, runner == Runner::Direct);
        // As in `bash <(curl ...)`.
        if matches!(path.shape, Shape::Unknown) && path.taint.has(Taint::DOWNLOAD | Taint::DECODED) {
            self.record_evaluation(&path.derived(path.place), path.place);
        }
        self.record_if_fetched(path);
        if is_sourced && language_by_name(path).is_none() {
            self.record_read(path, path.place);
        }
        let launch = self.record_launch(path, runner.clone(), language, arguments);
        self.play_other_scripts(path, &runner, language, arguments);
        let (file, language) = match launch {
            Some((file, language)) if file.code().is_some() => (file, language),
            unread => {
                match unread {
                    Some((file, _)) => self.record_unread_file(&file, path.place),
                    None => self.record_gap(GapReason::DynamicCode, pattern_of(path).as_deref(), path.place),
                }
                self.process.has_unknown_variables |= is_sourced;
                return if is_sourced {
                    Abstract::unknown(Taint::OPAQUE, path.place)
                } else {
                    self.run_unknown_script(arguments, path.place)
                };
            }
        };
        if is_direct && file.shebang().is_some_and(|line| line.contains("uv run")) {
            self.record_inline_dependencies(&file, path.place);
        }
        let run = |machine: &mut Self| {
            let frame = machine.file_frame(&file, language);
            let whole = Place::new(frame.source, &(0..file.code().unwrap_or_default().len()));
            if language.is_shell() {
                let options = file.shebang().filter(|_| is_direct).into_iter().flat_map(str::split_whitespace).skip(1);
                let arena = machine.arena;
                machine.set_options(
                    arena.collect(options.map(|it| Abstract::string(arena.alloc_str(it), Taint::NONE, whole))),
                );
                let status = machine.in_frame(frame, |machine| machine.run_shell(machine.trees.script(&file), whole));
                return if is_sourced { status } else { machine.exit(&status, Place::default()) };
            }
            match machine.program_of(&file, language) {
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

    pub fn record_launch(
        &mut self,
        word: &Abstract<'a>,
        runner: Runner,
        language: Option<Language>,
        arguments: &[Abstract<'a>],
    ) -> Option<(Arc<File>, Language)> {
        let (path, is_guess) = word.likely_str()?;
        let path = if self.loader.mends_paths { self.mend(&path).into() } else { path };
        self.note_if_unexpanded(&path, word.place);
        // These come from a mistake in quoting, and name no file.
        if path.is_empty()
            || path.bytes().any(|byte| matches!(byte, b'$' | b'"' | b'\'' | b'*'))
                && !self.loader.files.exists(&self.roots.project.join(&*path))
            || path.starts_with('~')
        {
            return None;
        }
        let (file, anchor) = self.resolve(&path, word.taint);
        let own_language = || file.as_ref().map(|file| file.own_language());
        let language = language.or_else(own_language).unwrap_or(Language::Other);
        let is_after_cd = !self.working_folder().is(".");
        self.facts.launches.push(Launch {
            is_after_cd,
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

    /// `path` without quotes, and with the folder in the place of a variable at its start.
    fn mend(&self, path: &str) -> String {
        let path = path.replace(['"', '\'', '{', '}'], "");
        let (start, rest) = path.split_once('/').unwrap_or_default();
        let folder = match start {
            "$CLAUDE_PROJECT_DIR" => self.roots.project,
            "$CLAUDE_PLUGIN_ROOT" => self.roots.plugin.unwrap_or(self.roots.project),
            "$HOME" | "~" => self.roots.home,
            _ => return path,
        };
        with_slashes(&folder.join(rest))
    }

    pub fn note_if_unexpanded(&mut self, path: &str, place: Place) {
        if ["~/", "$CLAUDE_", "${CLAUDE_", "$HOME/", "${HOME}"].iter().any(|start| path.starts_with(start)) {
            self.facts.unexpanded_paths.push(place);
        }
    }

    fn resolve(&mut self, path: &str, taint: Taint) -> (Option<Arc<File>>, Anchor) {
        let path = if path.contains('\\') { path.replace('\\', "/").into() } else { Cow::Borrowed(path) };
        let (path, taint) = if is_rooted(&path) {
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
            _ if !is_rooted(&path) => Anchor::WorkingFolder,
            _ if taint.has(Taint::ANCHORED) => Anchor::Root,
            _ if taint.has(Taint::HOME) => Anchor::Home,
            _ => Anchor::Absolute,
        };
        (Some(self.loader.load(&self.roots.project.join(&*path))), anchor)
    }

    /// `.` until the hook changes its folder.
    pub fn working_folder(&mut self) -> Abstract<'a> {
        let scope = if self.frame.language.is_shell() { self.frame.scope } else { self.process.environment };
        self.variable("PWD", scope).unwrap_or_else(|| self.inherited_variable("PWD", Place::default()))
    }
}

/// Whether the program is the system's or a package manager's.
fn is_installed(path: &str, name: &str, taint: Taint) -> bool {
    SYSTEM_FOLDERS.iter().any(|it| path.starts_with(it)) && !taint.has(Taint::ANCHORED | Taint::HOME)
        || path.starts_with('@')
        || matches!(name, "gradlew" | "mvnw")
        || path.split_inclusive('/').any(|folder| folder.ends_with("node_modules/") || folder.ends_with("venv/"))
}

/// Recognises the like of `"$VENV/bin/python"` and `"$DIR/node_modules/.bin/tsc"`.
fn program_in_unknown_folder<'a>(word: &Abstract<'a>) -> Option<(Cow<'a, str>, bool)> {
    let last = word.pieces().last()?.as_str()?;
    let name = last.rsplit_once('/')?.1;
    let is_installed = Language::of_interpreter(name).is_some() || last.contains("node_modules/.bin/");
    is_installed.then(|| (name.to_owned().into(), true))
}
