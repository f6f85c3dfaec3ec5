//! Starting an analysis from a handler's fields.

use super::job::Invocation;
use super::machine::Machine;
use crate::script::domain::Abstract;
use crate::script::facts::{GapReason, Runner, Taint};
use crate::script::source::{Language, Origin, Place, Source, SourceId};
use crate::shell::{self, Command};

impl<'a> Machine<'a, '_> {
    pub fn run_handler(&mut self, invocation: &Invocation<'a>) {
        let command = self.facts.sources.add(Source::Handler(Origin::Command, invocation.command.into()));
        let whole = Place::new(command, &(0..invocation.command.len()));
        let status = self.subprocess(|machine| match &invocation.args {
            Some(args) => {
                let mut words = vec![machine.replace_placeholders(whole, &BRACED)];
                for (index, &arg) in args.iter().enumerate() {
                    let source = machine.facts.sources.add(Source::Handler(Origin::Argument(index), arg.into()));
                    words.push(machine.replace_placeholders(Place::new(source, &(0..arg.len())), &BRACED));
                }
                machine.run_program(&words, whole)
            }
            None if invocation.is_powershell => machine.find_powershell_script(invocation.command, command),
            None => {
                let script = shell::parse(invocation.command, machine.arena);
                machine.facts.is_compound = is_compound(&script);
                let status = machine.run_shell(&script, whole);
                machine.exit(&status, Place::default())
            }
        });
        self.finish(&status);
    }

    /// The text at `place`, with the variables replaced that are written between a pair of `delimiters`.
    fn replace_placeholders(&mut self, place: Place, delimiters: &[(&str, &str)]) -> Abstract<'a> {
        let text = self.arena.alloc_str(self.facts.excerpt(place));
        let part = |start: usize, end: usize| place.with_span(&(place.span().start + start..place.span().start + end));
        let (mut pieces, mut done) = (Vec::new(), 0);
        for (start, _) in text.match_indices('$') {
            let spellings = ["CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT"]
                .into_iter()
                .flat_map(|name| delimiters.iter().map(move |(open, close)| (name, format!("{open}{name}{close}"))));
            if let Some((name, written)) = spellings.into_iter().find(|it| text[start..].starts_with(&it.1)) {
                pieces.push(Abstract::string(&text[done..start], Taint::NONE, part(done, start)));
                done = start + written.len();
                pieces.push(self.inherited_variable(name, part(start, done)));
            }
        }
        pieces.push(Abstract::string(&text[done..], Taint::NONE, part(done, text.len())));
        Abstract::concat(self.arena, pieces, place)
    }

    /// PowerShell is not parsed: this only finds the script that a command names.
    fn find_powershell_script(&mut self, command: &str, source: SourceId) -> Abstract<'a> {
        if let Some(end) = command.find(".ps1").map(|at| at + ".ps1".len()) {
            let quote = command[end..].chars().next().filter(|next| matches!(next, '"' | '\''));
            let start = command[..end].rfind(quote.unwrap_or(' ')).map_or(0, |at| at + 1);
            let path = self.replace_placeholders(Place::new(source, &(start..end)), &POWERSHELL);
            self.run_file(&path, Runner::Interpreter("PowerShell".into()), Some(Language::PowerShell), &[]);
        }
        self.give_up(GapReason::UnknownLanguage, Place::new(source, &(0..command.len())))
    }
}

fn is_compound(script: &shell::Script) -> bool {
    let is_setup = |word: &shell::Word| word.plain() == Some("cd");
    let mut count = 0;
    script.walk(&mut |statement| {
        count +=
            usize::from(matches!(statement.command, Command::Simple(it) if !it.words.first().is_some_and(is_setup)));
    });
    count != 1
}

const BRACED: [(&str, &str); 1] = [("${", "}")];
const POWERSHELL: [(&str, &str); 3] = [("${", "}"), ("$env:", ""), ("${env:", "}")];
