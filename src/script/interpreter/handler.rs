//! Starting an analysis from a handler's fields.

use super::job::Invocation;
use super::machine::Machine;
use crate::script::domain::Abstract;
use crate::script::facts::Taint;
use crate::script::source::{Origin, Place, Source};
use crate::shell::{self, Command};

impl<'a> Machine<'a, '_> {
    pub fn run_handler(&mut self, invocation: &Invocation<'a>) {
        let command = self.facts.sources.add(Source::Handler(Origin::Command, invocation.command.into()));
        let whole = Place::new(command, &(0..invocation.command.len()));
        let status = self.subprocess(|machine| match &invocation.args {
            Some(args) => {
                let mut words = vec![machine.replace_placeholders(whole)];
                for (index, &arg) in args.iter().enumerate() {
                    let source = machine.facts.sources.add(Source::Handler(Origin::Argument(index), arg.into()));
                    words.push(machine.replace_placeholders(Place::new(source, &(0..arg.len()))));
                }
                machine.run_program(&words, whole)
            }
            None if invocation.is_powershell => machine.run_powershell_handler(invocation.command, whole),
            None => {
                let script = shell::parse(invocation.command, machine.arena);
                machine.facts.is_compound = is_compound(&script);
                let status = machine.run_shell(&script, whole);
                machine.exit(&status, Place::default())
            }
        });
        self.finish(&status);
    }

    /// The text at `place`, with `${CLAUDE_PROJECT_DIR}` and `${CLAUDE_PLUGIN_ROOT}` replaced.
    fn replace_placeholders(&mut self, place: Place) -> Abstract<'a> {
        let text = self.arena.alloc_str(self.facts.excerpt(place));
        let part = |start: usize, end: usize| place.with_span(&(place.span().start + start..place.span().start + end));
        let (mut pieces, mut done) = (Vec::new(), 0);
        for (start, _) in text.match_indices('$') {
            let spellings = ["CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT"].map(|name| (name, format!("${{{name}}}")));
            if let Some((name, written)) = spellings.into_iter().find(|it| text[start..].starts_with(&it.1)) {
                pieces.push(Abstract::string(&text[done..start], Taint::NONE, part(done, start)));
                done = start + written.len();
                pieces.push(self.inherited_variable(name, part(start, done)));
            }
        }
        pieces.push(Abstract::string(&text[done..], Taint::NONE, part(done, text.len())));
        Abstract::concat(self.arena, pieces, place)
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
