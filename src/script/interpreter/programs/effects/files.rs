//! Programs that read, copy, pack and find files.

use super::Run;
use super::arguments::{after, start_of};
use crate::script::domain::Abstract;
use crate::script::facts::{FileChange, Taint};
use crate::script::interpreter::command_line::is_one_of;
use crate::script::interpreter::machine::Machine;

impl<'a> Machine<'a, '_> {
    pub(super) fn read_operands(&mut self, run: &mut Run<'a, '_>, first: usize) {
        for path in run.arguments.operands_from(first).iter().filter(|it| !is_one_of(it, &["-", "/dev/stdin"])) {
            run.output |= self.record_read(path, run.place);
        }
    }

    /// Any operand of a service's client may be a file to send. The transcript and those in the home are taken to be.
    pub(super) fn read_private_operands(&mut self, run: &Run<'a, '_>) -> Taint {
        let is_path = |it: &&Abstract| it.taint.has(Taint::TRANSCRIPT | Taint::HOME) && !it.taint.has(Taint::FILE);
        let mut content = Taint::NONE;
        for path in run.arguments.operands.iter().filter(is_path) {
            content |= self.record_read(path, run.place);
        }
        content
    }

    pub(super) fn write_operands(&mut self, run: &Run<'a, '_>, change: FileChange, first: usize) {
        for path in run.arguments.operands_from(first) {
            self.record_write(change, path, run.inflow, run.place);
        }
    }

    pub(super) fn record_search(&mut self, run: &mut Run<'a, '_>) {
        // The model of jq, which knows its options, records what that reads.
        if !matches!(run.name, "jq" | "jaq" | "gojq") {
            for patterns in run.arguments.values("-f --file") {
                self.record_read(&patterns, run.place);
            }
            let has_pattern_operand = run.arguments.value("-e -f --regexp --file").is_none();
            self.read_operands(run, usize::from(has_pattern_operand));
        }
    }

    pub(super) fn record_conversion(&mut self, run: &mut Run<'a, '_>) {
        self.read_operands(run, 0);
        if run.name.starts_with("base") && run.arguments.has("-d -D --decode") {
            run.output |= Taint::DECODED;
        }
        if let Some(path) = run.arguments.value("-o --output") {
            self.record_write(FileChange::Replace, &path, run.inflow | run.output, run.place);
        }
    }

    pub(super) fn record_copies(&mut self, run: &Run<'a, '_>, change: FileChange) {
        let (target, sources) = match (run.arguments.value("-t --target-directory"), &run.arguments.operands[..]) {
            (Some(folder), sources) => (folder, sources),
            (None, [sources @ .., last]) => (*last, sources),
            (None, []) => return,
        };
        let mut content = Taint::NONE;
        for source in sources {
            content |= self.record_read(source, run.place);
            if run.name == "mv" {
                self.record_write(FileChange::Remove, source, Taint::NONE, run.place);
            }
        }
        self.record_write(change, &target, content, run.place);
    }

    pub(super) fn record_dd(&mut self, run: &mut Run<'a, '_>) {
        for word in run.words {
            match start_of(word).and_then(|text| text.get(..3)) {
                Some("if=") => run.output |= self.record_read(&after(word, 3, self.arena), run.place),
                Some("of=") => {
                    let path = after(word, 3, self.arena);
                    self.record_write(FileChange::Replace, &path, run.inflow | run.output, run.place);
                }
                _ => {}
            }
        }
    }

    pub(super) fn record_tar(&mut self, run: &mut Run<'a, '_>) {
        // In `tar xzf FILE` the options have no dash.
        let letters = run.words.first().and_then(Abstract::as_str).filter(|word| !word.starts_with('-'));
        let has = |letter| letters.as_ref().is_some_and(|letters| letters.contains(letter));
        let first = usize::from(letters.is_some()) + usize::from(has('f'));
        let archive = if has('f') { run.arguments.operands.get(1).copied() } else { run.arguments.value("-f --file") };
        let archive = archive.filter(|archive| !archive.is("-"));
        if has('x') || run.arguments.has("-x --extract") {
            self.record_unpacking(run, archive, "-C --directory");
        } else if !has('t') && !run.arguments.has("-t --list") {
            self.record_packing(run, archive, first);
        }
    }

    pub(super) fn record_unzip(&mut self, run: &mut Run<'a, '_>) {
        self.record_unpacking(run, run.arguments.operands.first().copied(), "-d");
    }

    pub(super) fn record_zip(&mut self, run: &mut Run<'a, '_>) {
        self.record_packing(run, run.arguments.operands.first().copied().filter(|archive| !archive.is("-")), 1);
    }

    fn record_packing(&mut self, run: &mut Run<'a, '_>, archive: Option<Abstract<'a>>, first_file: usize) {
        self.read_operands(run, first_file);
        if let Some(archive) = archive {
            self.record_write(FileChange::Other, &archive, run.output, run.place);
        }
    }

    fn record_unpacking(&mut self, run: &Run<'a, '_>, archive: Option<Abstract<'a>>, folder_options: &str) {
        let content = archive.map_or(run.inflow, |archive| self.record_read(&archive, run.place));
        let folder = run.arguments.value(folder_options).unwrap_or(Abstract::string(".", Taint::NONE, run.place));
        self.record_write(FileChange::Other, &self.path_below(&folder), content, run.place);
    }

    pub(super) fn record_find(&mut self, run: &mut Run<'a, '_>) {
        let folder = run.words.first().filter(|word| !start_of(word).is_some_and(|text| text.starts_with('-')));
        let found = self.path_below(folder.unwrap_or(&Abstract::string(".", Taint::NONE, run.place)));
        for (index, word) in run.words.iter().enumerate() {
            let rest = &run.words[index + 1..];
            match word.likely_str().unwrap_or_default().0.as_ref() {
                "-delete" => self.record_write(FileChange::Remove, &found, Taint::NONE, run.place),
                "-fprint" | "-fprint0" | "-fprintf" | "-fls" => {
                    let path = rest.first().copied().unwrap_or_default();
                    self.record_write(FileChange::Replace, &path, Taint::NONE, run.place);
                }
                "-exec" | "-execdir" | "-ok" | "-okdir" => {
                    let command = rest.iter().take_while(|word| !is_one_of(word, &[";", "+"]));
                    let command: Vec<_> = command.map(|word| if word.is("{}") { found } else { *word }).collect();
                    self.play_fallback(|machine| machine.run_program(&command, run.place));
                }
                _ => {}
            }
        }
    }
}
