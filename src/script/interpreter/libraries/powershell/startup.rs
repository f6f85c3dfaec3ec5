//! The command line of `pwsh` and `powershell`.

use super::lower_text;
use crate::script::domain::{Abstract, Frame, Shape};
use crate::script::facts::{GapReason, MisuseKind, Runner, Taint};
use crate::script::interpreter::io::Stdin;
use crate::script::interpreter::machine::Machine;
use crate::script::ir::lower_program;
use crate::script::source::{Language, Place};

const OPTIONS_WITH_VALUE: &[&str] = &[
    "configurationname",
    "ep",
    "executionpolicy",
    "inputformat",
    "of",
    "outputformat",
    "settingsfile",
    "version",
    "windowstyle",
];
/// No shell script has variables of these names.
const AUTOMATIC_VARIABLES: &[&str] =
    &["lastexitcode", "null", "true", "false", "psscriptroot", "erroractionpreference"];

impl<'a> Machine<'a, '_> {
    /// Runs the program `name`, and gives its status.
    pub fn run_powershell(&mut self, name: &str, arguments: &[Abstract<'a>], place: Place) -> Abstract<'a> {
        if let Some(variable) = self.variable_taken_by_sh(arguments) {
            self.note_misuse(MisuseKind::ExpandedBySh, variable);
            return self.run_unknown_code(GapReason::DynamicCode, arguments, place);
        }
        let (mut words, mut folder) = (arguments, None);
        // Without `-File` or `-Command`, Windows PowerShell expects a command and `pwsh` a file.
        let mut is_file = name.to_ascii_lowercase().starts_with("pwsh");
        while let Some((word, rest)) = words.split_first()
            && let Some(option) = lower_text(word).strip_prefix('-').filter(|option| !option.is_empty())
        {
            let means = |full: &&str| full.starts_with(option.trim_start_matches('-'));
            words = rest;
            if means(&"command") || means(&"file") {
                is_file = means(&"file");
                break;
            } else if means(&"encodedcommand") || option == "ec" {
                self.record_evaluation(&Abstract::unknown(Taint::DECODED, place), place);
                return self.run_unknown_script(arguments, place);
            } else if option == "wd" || option.starts_with("wo") {
                folder = words.split_off_first();
            } else if OPTIONS_WITH_VALUE.iter().any(means) {
                words.split_off_first();
            }
        }
        self.subprocess(|machine| {
            if let Some(folder) = folder {
                machine.set_location(folder);
            }
            match words {
                [script, rest @ ..] if is_file && !script.is("-") => {
                    // `-File` takes its path as it is. Other quotes would not mend that, so only the variable is noted.
                    if machine.facts.excerpt(script.place).starts_with("$env:")
                        && lower_text(script).starts_with("$env:")
                    {
                        machine.facts.unexpanded_paths.push(script.place.part(0.."$env:".len()));
                    }
                    machine.run_file(script, Runner::Interpreter(name.to_owned()), Some(Language::PowerShell), rest)
                }
                [first, ..] if !first.is("-") => {
                    machine.run_command_text(&Abstract::joined(machine.arena, words, " ", place), place)
                }
                _ if let Stdin::Piped(code) = machine.stdin => machine.run_command_text(&code, place),
                _ => machine.run_unknown_code(GapReason::DynamicCode, arguments, place),
            }
        })
    }

    /// Runs the command of a handler with `"shell": "powershell"`, which is at `place`.
    pub fn run_powershell_handler(&mut self, command: &str, place: Place) -> Abstract<'a> {
        self.run_source(command, Frame { language: Language::PowerShell, ..self.frame }, place)
    }

    /// Whether the code is the command of such a handler, which Claude Code changes in two ways: it rewrites
    /// placeholders, and passes on an exit 2.
    pub(super) fn is_handlers_own_code(&self) -> bool {
        self.frame.source == Place::default().source
    }

    fn run_command_text(&mut self, code: &Abstract<'a>, place: Place) -> Abstract<'a> {
        self.record_evaluation(code, place);
        self.spawn(Abstract::default(), &[], |machine| {
            let (frame, text) = machine.embedded_frame(code, Language::PowerShell);
            machine.run_source(text, frame, place)
        })
    }

    fn run_source(&mut self, code: &str, frame: Frame, place: Place) -> Abstract<'a> {
        self.in_frame(frame, |machine| match lower_program(code, Language::PowerShell, machine.arena) {
            Ok(program) => machine.run_main(program),
            Err(failure) => machine.run_unparsed(failure, &[], place),
        })
    }

    pub(super) fn run_unknown_code(
        &mut self,
        reason: GapReason,
        arguments: &[Abstract<'a>],
        place: Place,
    ) -> Abstract<'a> {
        self.record_gap(reason, None, place);
        self.run_unknown_script(arguments, place)
    }

    /// The first variable in `arguments` that is PowerShell's, and that a shell has replaced.
    fn variable_taken_by_sh(&self, arguments: &[Abstract<'a>]) -> Option<Place> {
        let is_unset =
            |piece: &&Abstract| matches!(piece.shape, Shape::Unknown) && !self.facts.is_powershell(piece.place);
        let is_powershells = |place: &Place| {
            let text = self.facts.sources.text(place.source);
            let after = text.get(place.span().end..).unwrap_or_default();
            let name = self.facts.excerpt(*place).strip_prefix('$').unwrap_or_default().to_ascii_lowercase();
            let is_assigned =
                !name.is_empty() && [" = ", "=[", "=(", "=@", "=$input"].iter().any(|it| after.starts_with(it));
            name == "env" && after.starts_with(':')
                || name.starts_with("{env:")
                || name == "input" && after.trim_start().starts_with('|')
                || is_assigned
                || AUTOMATIC_VARIABLES.contains(&&*name)
        };
        arguments.iter().flat_map(Abstract::pieces).filter(is_unset).map(|piece| piece.place).find(is_powershells)
    }
}
