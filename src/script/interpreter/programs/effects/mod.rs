//! What the common programs read, write, contact and install.

mod arguments;
mod files;
mod git;
mod languages;
mod network;
mod table;

use compact_str::{CompactString, format_compact};

use crate::script::domain::{Abstract, taint_of};
use crate::script::facts::{EffectKind, FileChange, GapReason, Taint};
use crate::script::interpreter::command_line::{asks_version, skip_options};
use crate::script::interpreter::effects::pattern_of;
use crate::script::interpreter::io::Stdin;
use crate::script::interpreter::machine::Machine;
use crate::script::source::{Language, Place};
pub(super) use arguments::Arguments;
use arguments::start_of;
use table::{Behaviour, PROGRAMS, UNSAFE_OPTIONS, VALUED_OPTIONS};

/// They put other code into a program that is known.
const INJECTING_VARIABLES: [&str; 3] = ["LD_PRELOAD", "DYLD_INSERT_LIBRARIES", "GIT_EXTERNAL_DIFF"];

/// One run of a program, and what has been found out about it.
struct Run<'a, 'w> {
    name: &'w str,
    words: &'w [Abstract<'a>],
    /// Without the subcommands that chose its row.
    arguments: Arguments<'a>,
    /// Where its arguments and its stdin come from.
    inflow: Taint,
    place: Place,
    /// Where else what it prints comes from.
    output: Taint,
    /// Whether the effects that are recorded are all that it does.
    is_known: bool,
}

impl<'a> Machine<'a, '_> {
    /// Records the run of a program, with what it is known to do. Says what it reads besides its arguments and stdin.
    pub fn record_program(&mut self, name: &str, words: &[Abstract<'a>], place: Place) -> Taint {
        let piped = if let Stdin::Piped(value) = self.stdin { value.taint } else { Taint::NONE };
        let (inflow, language) = (piped | taint_of(words), Language::of_interpreter(name));
        let (program, words) = match words {
            [option, module, rest @ ..] if language == Some(Language::Python) && option.is("-m") => {
                (module.as_str().unwrap_or_default(), rest)
            }
            _ => (name.strip_suffix(".exe").unwrap_or(name).into(), words),
        };
        let mut arguments = Arguments::parse(words, VALUED_OPTIONS.get(&program).unwrap_or(&""), self.arena);
        let behaviour = take_behaviour(&program, &mut arguments);
        let is_known =
            !UNSAFE_OPTIONS.get(&program).is_some_and(|options| arguments.has(options)) && !self.has_altered_programs();
        let mut run = Run { name: &program, words, arguments, inflow, place, output: Taint::NONE, is_known };
        match behaviour {
            _ if asks_version(words) => run.is_known &= behaviour.is_some() || language.is_some(),
            Some(behaviour) => self.record_behaviour(behaviour, &mut run),
            // `go run` takes a module of anybody's, if that has a version.
            None if program == "go"
                && run.arguments.operands.get(1).and_then(pattern_of).is_some_and(|it| it.contains('@')) =>
            {
                run.arguments.operands.remove(0);
                self.record_package_run(&mut run);
            }
            None => run.is_known = false,
        }
        self.record_effect(EffectKind::RunsProgram { is_known: run.is_known }, Some(name), inflow, place);
        self.note_redirected_output(&run);
        run.output
    }

    fn record_behaviour(&mut self, behaviour: Behaviour, run: &mut Run<'a, '_>) {
        let (place, path) = (run.place, |path| Abstract::string(path, Taint::NONE, Place::default()));
        match behaviour {
            Behaviour::Harmless => {}
            Behaviour::Reads => self.read_operands(run, 0),
            Behaviour::Searches => self.record_search(run),
            Behaviour::Converts => self.record_conversion(run),
            Behaviour::PrintsEnvironment => run.output |= Taint::ENVIRONMENT,
            Behaviour::Writes(change) => self.write_operands(run, change, 0),
            Behaviour::SetsMode => {
                // A mode such as `-x` looks like an option.
                let first = usize::from(run.arguments.operands.len() > 1);
                self.write_operands(run, FileChange::Other, first);
            }
            Behaviour::WritesTo(file) => {
                self.record_write(FileChange::Other, &path(file), run.inflow, place);
                run.is_known = false;
            }
            Behaviour::Reveals(file) => {
                run.output |= self.record_read(&path(file), place);
                run.is_known = false;
            }
            Behaviour::Copies => self.record_copies(run, FileChange::Other),
            Behaviour::Moves => self.record_copies(run, FileChange::Replace),
            Behaviour::MakesTemporary => self.record_write(FileChange::Other, &path("/tmp/*"), Taint::NONE, place),
            Behaviour::Connects => self.record_connection(run),
            Behaviour::CopiesRemotely => self.record_remote_copy(run),
            Behaviour::Contacts(host) => {
                let files = self.read_private_operands(run);
                self.record_contact(Some(host), run.inflow | files, place);
                run.is_known = false;
            }
            Behaviour::RunsPackage => self.record_package_run(run),
            Behaviour::Wraps(operands) => self.record_wrapper(run, operands),
            Behaviour::Processes => {
                self.read_operands(run, 0);
                run.is_known = false;
            }
            Behaviour::OpensDatabase => {
                if let Some(file) = run.arguments.operands.first().filter(|file| !file.is(":memory:")) {
                    self.record_write(FileChange::Other, file, run.inflow, place);
                }
                run.is_known = false;
            }
            Behaviour::Installs => self.record_installs(run),
            Behaviour::Interprets => self.record_interpreter(run),
            Behaviour::Awk => self.record_awk(run),
            Behaviour::Crontab if run.arguments.has("-l") => {}
            Behaviour::Crontab => self.record_write(FileChange::Other, &path("/var/spool/cron"), run.inflow, place),
            Behaviour::Curl => self.record_curl(run),
            Behaviour::Dd => self.record_dd(run),
            Behaviour::Find => self.record_find(run),
            Behaviour::Git => self.record_git(run),
            Behaviour::Openssl => self.record_openssl(run),
            Behaviour::Osascript => self.record_osascript(run),
            Behaviour::Sed => self.record_sed(run),
            Behaviour::Tar => self.record_tar(run),
            Behaviour::Tee if run.arguments.has("-a --append") => self.write_operands(run, FileChange::Append, 0),
            Behaviour::Tee => self.write_operands(run, FileChange::Replace, 0),
            Behaviour::Uniq => {
                if run.name == "xxd" && run.arguments.has("-r") {
                    run.output |= Taint::DECODED;
                }
                self.read_operands(run, 0);
                self.write_operands(run, FileChange::Replace, 1);
            }
            Behaviour::Unzip => self.record_unzip(run),
            Behaviour::Wget => self.record_wget(run),
            Behaviour::Zip => self.record_zip(run),
        }
    }

    /// Whether the hook has set a variable that makes a program's name stand for other code.
    fn has_altered_programs(&self) -> bool {
        let is_local =
            |path: Abstract| path.taint.has(Taint::ANCHORED) || start_of(&path).is_some_and(|it| it.starts_with('.'));
        self.variable("PATH", self.frame.scope).is_some_and(is_local)
            || INJECTING_VARIABLES.iter().any(|name| self.variable(name, self.frame.scope).is_some())
    }

    fn record_package_run(&mut self, run: &mut Run<'a, '_>) {
        run.is_known = false;
        let package = run.arguments.operands.first().and_then(pattern_of);
        self.record_effect(EffectKind::RunsPackage, package.as_deref(), Taint::NONE, run.place);
    }

    fn record_wrapper(&mut self, run: &mut Run<'a, '_>, operands: usize) {
        run.is_known = false;
        let valued: Vec<&str> = VALUED_OPTIONS.get(run.name).unwrap_or(&"").split(' ').collect();
        let command = skip_options(run.words, &valued).get(operands..).unwrap_or_default();
        let shell = command.first().filter(|it| it.is("-c")).map(|_| Abstract::string("sh", Taint::NONE, run.place));
        self.play_fallback(|machine| machine.run_program(&[shell.as_slice(), command].concat(), run.place));
    }

    fn record_installs(&mut self, run: &mut Run<'a, '_>) {
        run.is_known = false;
        if run.arguments.operands.is_empty() {
            self.record_effect(EffectKind::InstallsPackage, None, Taint::NONE, run.place);
        }
        for package in &run.arguments.operands {
            self.record_effect(EffectKind::InstallsPackage, pattern_of(package).as_deref(), Taint::NONE, run.place);
        }
    }

    /// It has no script file, or that would have been followed.
    fn record_interpreter(&mut self, run: &mut Run<'a, '_>) {
        run.is_known = false;
        if !run.arguments.has("-v -c -l --check --test") {
            self.record_unread_code(run);
        }
    }

    fn record_unread_code(&mut self, run: &mut Run<'a, '_>) {
        run.is_known = false;
        self.record_gap(GapReason::UnreadCode, Some(run.name), run.place);
        let origins = taint_of(run.words) & (Taint::DOWNLOAD | Taint::DECODED);
        if !origins.is_empty() {
            self.record_evaluation(&Abstract::unknown(origins, run.place), run.place);
        }
    }

    /// The shell has recorded the statement's redirections before it knew what the program would print.
    fn note_redirected_output(&mut self, run: &Run) {
        if run.output.is_empty() {
            return;
        }
        for effect in self.facts.effects.iter_mut().rev().take_while(|effect| run.place.contains(effect.place)) {
            if effect.place != run.place && matches!(effect.kind, EffectKind::WritesFile(_) | EffectKind::ContactsHost)
            {
                effect.taint |= run.output;
            }
        }
    }
}

/// Finds the program's row, and takes the subcommands that are part of its name off the operands.
fn take_behaviour(program: &str, arguments: &mut Arguments) -> Option<Behaviour> {
    if program.contains('.') {
        return None;
    }
    let mut name = CompactString::new(program);
    let (mut found, mut subcommands) = (PROGRAMS.get(program), 0);
    for (index, subcommand) in arguments.operands.iter().take(2).map_while(Abstract::as_str).enumerate() {
        name = format_compact!("{name}.{subcommand}");
        if let Some(behaviour) = PROGRAMS.get(&name) {
            (found, subcommands) = (Some(behaviour), index + 1);
        }
    }
    arguments.operands.drain(..subcommands);
    // These two install when they are told nothing.
    let is_bare_installer = matches!(program, "yarn" | "bundle") && arguments.operands.is_empty();
    found.copied().or(is_bare_installer.then_some(Behaviour::Installs))
}
