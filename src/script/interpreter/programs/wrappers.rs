//! Programs that start another.

use crate::script::domain::{Abstract, Shape};
use crate::script::facts::{EffectKind, GapReason, Runner, Taint};
use crate::script::interpreter::command_line::{is_one_of, language_by_name, skip_options};
use crate::script::interpreter::effects::pattern_of;
use crate::script::interpreter::machine::Machine;
use crate::script::source::{Language, Place};

/// A program that runs the rest of its line.
struct Wrapper {
    name: &'static str,
    /// One of these must follow, if there are any.
    subcommands: &'static [&'static str],
    /// The options that take a value.
    valued: &'static [&'static str],
}

const WRAPPERS: &[Wrapper] = &[
    Wrapper { name: "env", subcommands: &[], valued: &["-u"] },
    Wrapper { name: "sudo", subcommands: &[], valued: &["-u"] },
    Wrapper { name: "nohup", subcommands: &[], valued: &[] },
    Wrapper { name: "nice", subcommands: &[], valued: &["-n"] },
    Wrapper { name: "stdbuf", subcommands: &[], valued: &[] },
    Wrapper { name: "time", subcommands: &[], valued: &[] },
    Wrapper { name: "timeout", subcommands: &[], valued: &["-k", "-s"] },
    Wrapper { name: "gtimeout", subcommands: &[], valued: &["-k", "-s"] },
    Wrapper { name: "npx", subcommands: &[], valued: &["-p", "--package", "--prefix"] },
    Wrapper { name: "bunx", subcommands: &[], valued: &["-p", "--package"] },
    Wrapper { name: "uvx", subcommands: &[], valued: &["--from", "--with", "--python"] },
    Wrapper {
        name: "uv",
        subcommands: &["run"],
        valued: &["--with", "--python", "-p", "--project", "--group", "--extra", "--env-file", "--package"],
    },
    Wrapper { name: "poetry", subcommands: &["run"], valued: &[] },
    Wrapper { name: "pipenv", subcommands: &["run"], valued: &[] },
    Wrapper { name: "pdm", subcommands: &["run"], valued: &[] },
    Wrapper { name: "bundle", subcommands: &["exec"], valued: &[] },
    Wrapper { name: "npm", subcommands: &["exec"], valued: &[] },
    Wrapper { name: "pnpm", subcommands: &["exec", "dlx"], valued: &[] },
    Wrapper { name: "yarn", subcommands: &["exec", "dlx"], valued: &[] },
];

pub fn is_wrapper(name: &str) -> bool {
    WRAPPERS.iter().any(|wrapper| wrapper.name == name)
}

impl<'a> Machine<'a, '_> {
    /// Gives the status, or `None` if `name` is no wrapper.
    pub fn run_wrapped(&mut self, name: &str, arguments: &[Abstract<'a>], place: Place) -> Option<Abstract<'a>> {
        let &Wrapper { subcommands, valued, .. } = WRAPPERS.iter().find(|wrapper| wrapper.name == name)?;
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
            self.record_gap(GapReason::Unsupported, None, place);
            return Some(self.run_unknown_script(rest, place));
        }
        if matches!(name, "npx" | "bunx" | "uvx") || has_option(&["dlx"]) || name == "npm" {
            let package = rest.first().and_then(pattern_of);
            self.record_effect(EffectKind::RunsPackage, package.as_deref(), Taint::NONE, place);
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

    fn split_assignment(&self, word: &Abstract<'a>) -> Option<(&'a str, Abstract<'a>)> {
        let (first, rest) = word.pieces().split_first()?;
        let Shape::Str(text) = first.shape else { return None };
        let (name, start) = text.split_once('=')?;
        let start = Abstract::string(start, first.taint, first.place);
        Some((name, Abstract::concat(self.arena, std::iter::once(start).chain(rest.iter().copied()), word.place)))
    }
}
