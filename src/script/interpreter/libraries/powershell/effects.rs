//! The cmdlets that deal with files, the network and processes.

use super::arguments::Arguments;
use super::scripts::Given;
use super::{STATUS, nothing};
use crate::script::domain::{Abstract, Shape};
use crate::script::facts::{EffectKind, FileChange, GapReason, Taint};
use crate::script::interpreter::effects::pattern_of;
use crate::script::interpreter::machine::Machine;
use crate::script::source::Place;

/// What the cmdlet does to the file that it is given.
fn change_by(cmdlet: &str, arguments: &Arguments) -> Option<FileChange> {
    let kind = || arguments.named("itemtype").or(arguments.named("type"));
    let is_for_file = || kind().is_none_or(|kind| super::lower_text(&kind) == "file");
    Some(match cmdlet {
        "add-content" => FileChange::Append,
        "out-file" | "tee-object" | "export-csv" if arguments.has("append") => FileChange::Append,
        "set-content" | "clear-content" | "out-file" | "tee-object" | "export-csv" | "export-clixml" => {
            FileChange::Replace
        }
        "new-item" if is_for_file() => FileChange::Replace,
        "remove-item" => FileChange::Remove,
        "new-item" | "new-temporaryfile" | "copy-item" | "move-item" | "rename-item" | "set-item"
        | "set-itemproperty" | "expand-archive" | "compress-archive" => FileChange::Other,
        _ => return None,
    })
}

impl<'a> Machine<'a, '_> {
    /// Those that work on paths or look at files.
    pub(super) fn run_path_cmdlet(
        &mut self,
        name: &str,
        arguments: &Arguments<'a>,
        given: Given<'a>,
    ) -> Option<Abstract<'a>> {
        let place = given.place;
        let path = arguments.main(&["path", "literalpath"]).or(given.input).unwrap_or_default();
        Some(match name {
            "join-path" => {
                let (first, last) = (given.input.or(arguments.named("path")), arguments.named("childpath"));
                let parts = first.into_iter().chain(arguments.positional.iter().copied()).chain(last);
                let parts: Vec<_> = parts.chain(arguments.named("additionalchildpath")).collect();
                Abstract::joined(self.arena, &parts, "/", place)
            }
            "split-path" if arguments.has("leaf") || arguments.has("extension") => path.derived(place),
            "split-path" => self.folder_of(&path, place),
            "resolve-path" => path,
            "test-path" => self.file_exists(&path, place),
            "get-location" => self.working_folder(),
            "set-location" | "push-location" | "pop-location" => {
                self.set_location(&path);
                nothing()
            }
            // Outside Windows, `cat` is the program.
            "get-content" if path.names_stdin() || given.words.is_empty() && given.input.is_none() => {
                self.drain_stdin(place)
            }
            "get-content" | "import-csv" | "get-filehash" => self.read_file(&path, place),
            "get-item" | "get-childitem" | "get-itemproperty"
                if pattern_of(&path).is_some_and(|it| it.to_lowercase().starts_with("env:")) =>
            {
                self.record_effect(EffectKind::ReadsVariable, None, Taint::NONE, place);
                Abstract::unknown(Taint::ENVIRONMENT, place)
            }
            "get-item" | "get-childitem" | "get-itemproperty" => self.compute(given).tainted(Taint::FILE),
            _ => return None,
        })
    }

    /// Those that change something.
    pub(super) fn run_effect_cmdlet(
        &mut self,
        name: &str,
        arguments: &Arguments<'a>,
        given: Given<'a>,
    ) -> Option<Abstract<'a>> {
        let (inflow, place) = (given.taint(), given.place);
        let result = match name {
            _ if let Some(change) = change_by(name, arguments) => self.change_file(name, change, arguments, given),
            "invoke-webrequest" | "invoke-restmethod" => {
                self.record_request(&arguments.main(&["uri"]).unwrap_or_default(), inflow, place);
                match arguments.named("outfile") {
                    Some(path) => {
                        self.record_write(FileChange::Replace, &path, Taint::DOWNLOAD, place);
                        nothing()
                    }
                    None => Abstract::unknown(Taint::DOWNLOAD, place),
                }
            }
            "invoke-expression" => {
                self.evaluate(&given.input.or(arguments.main(&["command"])).unwrap_or_default(), place)
            }
            "start-process" | "invoke-item" | "stop-process" => {
                let program = if name == "stop-process" { Some(name.into()) } else { pattern_of(&arguments.path()) };
                self.record_effect(EffectKind::RunsProgram { is_known: false }, program.as_deref(), inflow, place);
                self.note_if_session_is_started(&program.unwrap_or_default(), arguments, place);
                if arguments.has("passthru") { Abstract::unknown(Taint::OPAQUE, place) } else { nothing() }
            }
            "install-module" | "install-package" | "install-psresource" => {
                let package = pattern_of(&arguments.main(&["name"]).unwrap_or_default());
                self.record_effect(EffectKind::InstallsPackage, package.as_deref(), inflow, place);
                nothing()
            }
            "add-type" => {
                match arguments.named("assemblyname").map(|assembly| assembly.as_str()) {
                    // Loading a part of .NET runs nothing. Its types are judged where they are used.
                    Some(Some(assembly)) if assembly.to_lowercase().starts_with("system.") => {}
                    Some(assembly) => self.record_gap(GapReason::Package, assembly.as_deref(), place),
                    None => self.record_gap(GapReason::UnknownLanguage, None, place),
                }
                nothing()
            }
            _ => return None,
        };
        self.consume(given.words);
        self.consume(given.input.as_slice());
        if given.input.is_none() {
            self.set_register(STATUS, Abstract::of(Shape::Status, place));
        }
        Some(result)
    }

    /// `Start-Process` takes the program's arguments as a list or as one line, and does not wait for it.
    fn note_if_session_is_started(&mut self, program: &str, arguments: &Arguments<'a>, place: Place) {
        let Some(line) = arguments.named("argumentlist").or(arguments.positional.get(1).copied()) else { return };
        let Shape::List(words) = self.words_of(&line).unwrap_or(line).shape else { return };
        if arguments.named("workingdirectory").is_none() {
            self.play_fallback(|machine| {
                machine.note_if_session(program, program, words, place);
                nothing()
            });
        }
    }

    fn change_file(
        &mut self,
        cmdlet: &str,
        change: FileChange,
        arguments: &Arguments<'a>,
        given: Given<'a>,
    ) -> Abstract<'a> {
        let (mut path, place) = (arguments.path(), given.place);
        if matches!(cmdlet, "copy-item" | "move-item" | "expand-archive" | "compress-archive") {
            if cmdlet == "move-item" {
                self.record_write(FileChange::Remove, &path, Taint::NONE, place);
            }
            let destination = arguments.named("destinationpath").or(arguments.positional.last().copied());
            path = destination.unwrap_or_default();
        }
        let content =
            given.input.or(arguments.named("value")).or(arguments.positional.get(1).copied()).unwrap_or_default();
        if arguments.named("variable").is_none() {
            self.write_to_file(change, &path, &content, place);
        }
        match cmdlet {
            "new-item" | "new-temporaryfile" => self.some_object(Taint::FILE, place),
            "tee-object" => content,
            _ if arguments.has("passthru") => self.some_object(content.taint, place),
            _ => nothing(),
        }
    }

    pub(super) fn write_to_file(
        &mut self,
        change: FileChange,
        path: &Abstract<'a>,
        content: &Abstract<'a>,
        place: Place,
    ) {
        match path.stream().filter(|_| path.as_int().is_none()) {
            Some(stream) => self.print(stream, content, place),
            None => self.record_write(change, path, content.taint, place),
        }
    }

    pub(super) fn read_file(&mut self, path: &Abstract<'a>, place: Place) -> Abstract<'a> {
        self.consume(std::slice::from_ref(path));
        path.derived(place).tainted(self.record_read(path, place))
    }

    pub(super) fn evaluate(&mut self, code: &Abstract<'a>, place: Place) -> Abstract<'a> {
        self.record_evaluation(code, place);
        self.set_register(super::LAST_EXIT_CODE, Abstract::unknown(Taint::OPAQUE, place));
        self.give_up(GapReason::DynamicCode, place)
    }
}
