//! Programs that start another.

use super::effects::Arguments;
use crate::script::domain::{Abstract, Shape};
use crate::script::facts::{EffectKind, GapReason, Runner, Stream, Taint};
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
    Wrapper { name: "doas", subcommands: &[], valued: &["-u"] },
    Wrapper { name: "caffeinate", subcommands: &[], valued: &["-t", "-w"] },
    Wrapper { name: "setsid", subcommands: &[], valued: &[] },
    Wrapper { name: "ionice", subcommands: &[], valued: &["-c", "-n"] },
    Wrapper { name: "busybox", subcommands: &[], valued: &[] },
    Wrapper { name: "nohup", subcommands: &[], valued: &[] },
    Wrapper { name: "nice", subcommands: &[], valued: &["-n"] },
    Wrapper { name: "stdbuf", subcommands: &[], valued: &[] },
    Wrapper { name: "time", subcommands: &[], valued: &[] },
    Wrapper { name: "timeout", subcommands: &[], valued: &["-k", "-s"] },
    Wrapper { name: "gtimeout", subcommands: &[], valued: &["-k", "-s"] },
    Wrapper { name: "npx", subcommands: &[], valued: &["-p", "--package", "--prefix"] },
    Wrapper { name: "bunx", subcommands: &[], valued: &["-p", "--package"] },
    Wrapper { name: "pnpx", subcommands: &[], valued: &["--package"] },
    Wrapper { name: "pipx", subcommands: &["run"], valued: &["--spec", "--python"] },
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
        let own = &arguments[..arguments.len() - rest.len()];
        let has_option = |names: &[&str]| own.iter().any(|word| is_one_of(word, names));
        let is_script = has_option(&["--script", "-s"]);
        if has_option(&["--directory", "-C"]) {
            self.record_gap(GapReason::Unsupported, None, place);
            return Some(self.run_unknown_script(rest, place));
        }
        let options = Arguments::parse(own, "-p --package --from --spec --with", self.arena);
        let fetches = matches!(name, "npx" | "bunx" | "pnpx" | "uvx" | "pipx" | "npm") || has_option(&["dlx"]);
        if fetches && !options.has("--no-install --no --offline --version") {
            let package = options.value("-p --package --from --spec").or(rest.first().copied());
            let package = package.as_ref().and_then(pattern_of);
            self.record_effect(EffectKind::RunsPackage, package.as_deref(), Taint::NONE, place);
        }
        for package in options.values("--with") {
            self.record_effect(EffectKind::InstallsPackage, pattern_of(&package).as_deref(), Taint::NONE, place);
        }
        // They run the command with other rights, or write a file of their own.
        if matches!(name, "sudo" | "doas") || name == "time" && options.has("-o --output") {
            self.record_effect(EffectKind::RunsProgram { is_known: false }, Some(name), Taint::NONE, place);
        }
        if name == "env" && rest.is_empty() {
            self.write(Stream::Stdout, &Abstract::unknown(Taint::ENVIRONMENT, place), place);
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
                    machine.run_with_uv(script, arguments, options.has("--no-project --no-sync"))
                }
                _ => machine.run_program(rest, place),
            }
        }))
    }

    fn run_with_uv(&mut self, script: &Abstract<'a>, arguments: &[Abstract<'a>], skips_project: bool) -> Abstract<'a> {
        let launch = self.facts.launches.len();
        let status = self.run_file(script, Runner::Interpreter("uv run".into()), Some(Language::Python), arguments);
        let file = self.facts.launches.get(launch).and_then(|launch| launch.file.clone());
        let stands_alone = file.is_some_and(|file| self.record_inline_dependencies(&file, script.place));
        // Otherwise uv first brings the project's environment up to date.
        if !stands_alone && !skips_project && self.loader.files.exists(&self.roots.project.join("pyproject.toml")) {
            self.record_effect(EffectKind::RunsProgram { is_known: false }, Some("uv"), Taint::NONE, script.place);
        }
        status
    }

    fn split_assignment(&self, word: &Abstract<'a>) -> Option<(&'a str, Abstract<'a>)> {
        let (first, rest) = word.pieces().split_first()?;
        let Shape::Str(text) = first.shape else { return None };
        let (name, start) = text.split_once('=')?;
        let start = Abstract::string(start, first.taint, first.place);
        Some((name, Abstract::concat(self.arena, std::iter::once(start).chain(rest.iter().copied()), word.place)))
    }
}
