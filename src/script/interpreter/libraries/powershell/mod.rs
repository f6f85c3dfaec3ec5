//! PowerShell: the intrinsics that its lowering calls, its cmdlets, and the parts of .NET that hooks use.
//!
//! What PowerShell keeps for a whole process is in variables of the environment's scope, so that forks join it.
//! A cmdlet, type or method that is not listed here is a gap.

mod arguments;
mod cmdlets;
mod commands;
mod dotnet;
mod effects;
mod methods;
mod operators;
mod pipeline;
mod scripts;
mod startup;
mod variables;

use crate::script::domain::{Abstract, Shape};
use crate::script::facts::{Misuse, MisuseKind};
use crate::script::interpreter::eval::Call;
use crate::script::interpreter::machine::Machine;
use crate::script::source::Place;
use scripts::Scope;

/// The status of the last command, of which `$?` says whether it is 0.
const STATUS: &str = "<status>";
/// The status of the last program or script.
const LAST_EXIT_CODE: &str = "<last exit code>";

/// What a command without output gives.
fn nothing<'a>() -> Abstract<'a> {
    Abstract::of(Shape::Absent, Place::default())
}

/// In lower case. It is empty unless it is constant.
fn lower_text(value: &Abstract) -> String {
    value.as_str().unwrap_or_default().to_lowercase()
}

impl<'a> Machine<'a, '_> {
    pub(super) fn call_powershell(&mut self, intrinsic: &str, call: &mut Call<'a>) -> Abstract<'a> {
        let (first, second, place) = (call.argument(0), call.argument(1), call.place);
        match intrinsic {
            "<script>" => self.run_first_script(&first),
            "<command>" => self.run_powershell_command(Scope::Own, call),
            "<dot>" => self.run_powershell_command(Scope::Callers, call),
            "<output>" => self.output_expression(&first, place),
            "<exit>" => self.exit_script(&first, place),
            "<finally>" => self.run_with_cleanup(&first, &second),
            "<set input>" => self.assign_input(second, first.place),
            "<set environment>" => self.set_environment_variable(&first, second),
            "<collect>" => return self.collect_output(|machine| machine.run_in_place(&first)),
            "<input>" => return self.pipeline_input(place),
            "<array>" => return self.as_array(&first, place),
            "<cast>" => return self.cast(&lower_text(&first), &second, place),
            "<operator>" => return self.operate(&first, &lower_text(&second), &call.argument(2), place),
            "<member>" => return self.property(&first, &second),
            "<method>" => return self.invoke_method(call),
            _ => return self.call_unknown(call),
        }
        nothing()
    }

    fn register(&self, name: &str) -> Abstract<'a> {
        self.variable(name, self.process.environment).unwrap_or_default()
    }

    fn set_register(&mut self, name: &'a str, value: Abstract<'a>) {
        self.define(self.process.environment, name, value);
    }

    fn note_misuse(&mut self, kind: MisuseKind, place: Place) {
        let (misuse, all) = (Misuse { kind, place }, &mut self.facts.powershell.misuses);
        if self.state.is_live && !all.contains(&misuse) {
            all.push(misuse);
        }
    }
}
