//! The cmdlets that print, convert and compute.

use super::arguments::Arguments;
use super::scripts::{Given, Scope};
use super::{STATUS, lower_text, nothing};
use crate::script::domain::{Abstract, Closure, Shape};
use crate::script::facts::{GapReason, MisuseKind, Stream, Taint};
use crate::script::interpreter::io::Sink;
use crate::script::interpreter::machine::Machine;
use crate::script::source::Place;

/// What `ConvertTo-Json` keeps below the outermost object.
const DEFAULT_DEPTH: i64 = 2;

/// These change nothing, and give something that is computed from what they are given.
const COMPUTING: &[&str] = &[
    "compare-object",
    "convert-path",
    "convertfrom-csv",
    "convertfrom-stringdata",
    "convertto-csv",
    "format-list",
    "format-table",
    "get-member",
    "get-process",
    "get-random",
    "get-unique",
    "get-variable",
    "group",
    "group-object",
    "join-string",
    "measure-command",
    "measure-object",
    "new-guid",
    "new-timespan",
    "select-object",
    "sort",
    "sort-object",
    "test-json",
];
/// These neither change nor print anything, with the usual preferences.
const SILENT: &[&str] = &[
    "add-member",
    "export-modulemember",
    "out-null",
    "remove-variable",
    "set-strictmode",
    "write-debug",
    "write-information",
    "write-progress",
    "write-verbose",
];

/// How many levels of objects and lists there are below this one.
fn depth_below(value: &Abstract) -> i64 {
    let depth = |(value, _): (&Abstract, _)| match value.shape {
        Shape::Object(object) => object.members.iter().map(|it| 1 + depth_below(&it.value)).max().unwrap_or(0),
        Shape::List(items) => items.iter().map(|it| 1 + depth_below(it)).max().unwrap_or(0),
        _ => -1,
    };
    value.alternatives().map(depth).max().unwrap_or(-1)
}

impl<'a> Machine<'a, '_> {
    /// Gives its output. `None` if there is no such cmdlet here.
    pub(super) fn run_cmdlet(&mut self, name: &str, given: Given<'a>) -> Option<Abstract<'a>> {
        let (arguments, place) = (Arguments::of_cmdlet(given.words), given.place);
        let subject = given.input.or(arguments.main(&["inputobject"])).unwrap_or_else(nothing);
        Some(match name {
            "write-output" => self.message(&arguments, given),
            "write-host" | "out-host" | "out-default" | "write-warning" | "write-error" => {
                self.show(name, &arguments, given);
                nothing()
            }
            "out-string" => {
                subject.map(|it| if matches!(it.shape, Shape::Object(_)) { it.derived(place) } else { *it })
            }
            // With a prompt, it is meant to ask the user.
            "read-host" if !given.words.is_empty() => {
                self.facts.terminal_uses.push(place);
                Abstract::default()
            }
            "read-host" => self.peek_stdin(place),
            "convertfrom-json" => self.parse(&subject, place),
            "convertto-json" => self.convert_to_json(&subject, &arguments, place),
            "select-object" if let Some(name) = arguments.named("expandproperty") => self.property(&subject, &name),
            "foreach-object" => self.for_each(&subject, given),
            "where-object" | "select-string" => self.filter(&arguments, given),
            "invoke-command" if arguments.named("computername").or(arguments.named("session")).is_none() => {
                let Shape::Function(block) = arguments.main(&["scriptblock"])?.shape else { return None };
                let words = self.arena.collect(arguments.named("argumentlist"));
                self.run_function(block, Scope::Own, Given { words, ..given });
                nothing()
            }
            "start-job" | "start-threadjob" => {
                let Shape::Function(block) = arguments.main(&["scriptblock"])?.shape else { return None };
                self.start_job(block, &arguments, place)
            }
            "import-module" => {
                self.import_module(&arguments.main(&["name"])?, place);
                nothing()
            }
            "set-variable" | "new-variable" => {
                let name = arguments.main(&["name"])?.as_str()?.to_lowercase();
                let value = arguments.named("value").or(arguments.positional.get(1).copied()).unwrap_or_default();
                self.define(self.frame.scope, self.arena.concat(["$", &name]), value);
                nothing()
            }
            "new-object" => self.new_object(&arguments, place),
            "get-date" => self.some_object(Taint::NONE, place),
            "get-command" | "get-module" => self.probe(&arguments.main(&["name"]).unwrap_or_default(), place),
            "start-sleep" => {
                match arguments.named("milliseconds") {
                    Some(duration) => self.note_sleep(&duration, 0.001, place),
                    None => self.note_sleep(&arguments.main(&["seconds"]).unwrap_or_default(), 1.0, place),
                }
                nothing()
            }
            _ if SILENT.contains(&name) => nothing(),
            _ if COMPUTING.contains(&name) => self.compute(given),
            _ => {
                return self
                    .run_path_cmdlet(name, &arguments, given)
                    .or_else(|| self.run_effect_cmdlet(name, &arguments, given));
            }
        })
    }

    fn message(&self, arguments: &Arguments<'a>, given: Given<'a>) -> Abstract<'a> {
        let named = ["object", "message", "inputobject", "exception"].iter().find_map(|name| arguments.named(name));
        match (given.input.or(named), arguments.positional.as_slice()) {
            (Some(message), _) | (None, &[message]) => message,
            (None, words) => Abstract::joined(self.arena, words, " ", given.place),
        }
    }

    fn show(&mut self, cmdlet: &str, arguments: &Arguments<'a>, given: Given<'a>) {
        let (message, place) = (self.message(arguments, given), given.place);
        let action = match cmdlet {
            "write-error" => {
                self.preference("$erroractionpreference", arguments.named("erroraction").or(arguments.named("ea")))
            }
            "write-warning" => self.preference("$warningpreference", arguments.named("warningaction")),
            _ => String::new(),
        };
        match (cmdlet, action.as_str()) {
            (_, "silentlycontinue" | "ignore") => {}
            (_, "stop") => {
                let after = self.facts.around(place).1.trim_start_matches(|c: char| c.is_whitespace() || c == ';');
                if after.get(.."exit 2".len()).is_some_and(|next| next.eq_ignore_ascii_case("exit 2")) {
                    self.note_misuse(MisuseKind::ExitNotReached, place);
                }
                self.throw("writeerrorexception", message, Abstract::status(1), place);
            }
            ("write-error", _) => {
                self.print(Stream::Stderr, &message, place);
                self.set_register(STATUS, Abstract::of(Shape::Int(1), place));
            }
            ("write-warning", _) => {
                let label = Abstract::string("WARNING: ", Taint::NONE, place);
                self.print(Stream::Stdout, &Abstract::concat(self.arena, [label, message], place), place);
            }
            _ => self.print(Stream::Stdout, &message, place),
        }
    }

    fn convert_to_json(&mut self, value: &Abstract<'a>, arguments: &Arguments<'a>, place: Place) -> Abstract<'a> {
        let limit = arguments.named("depth").map_or(Some(DEFAULT_DEPTH), |depth| depth.as_int());
        for (object, _) in value.alternatives() {
            let needed = depth_below(object);
            if !arguments.is_open && limit.is_some_and(|limit| needed > limit) {
                self.note_misuse(MisuseKind::JsonTooDeep { object: object.place, needed }, place);
            }
        }
        self.serialise(value, place)
    }

    /// Plays the script blocks among `given` for one item that stands for all.
    pub(super) fn for_each(&mut self, items: &Abstract<'a>, given: Given<'a>) -> Abstract<'a> {
        let blocks = || {
            given.words.iter().filter_map(|it| if let Shape::Function(block) = it.shape { Some(block) } else { None })
        };
        if blocks().next().is_none() {
            // `ForEach-Object Delete` calls that method.
            return self.give_up(GapReason::Unsupported, given.place).tainted(given.taint());
        }
        let (scope, is_single) =
            (self.frame.scope, matches!(items.shape, Shape::Input(_) | Shape::Str(_) | Shape::Text(_)));
        let outer = self.variable("$_", scope).unwrap_or_default();
        let item = if is_single { *items } else { self.item_of(items, given.place) };
        let condition = match items.shape {
            Shape::Choice(_) | Shape::Arguments(_) => *items,
            _ => Abstract::either(),
        };
        let round = |machine: &mut Self| {
            machine.define(scope, "$_", item);
            for block in blocks() {
                machine.run_function(block, Scope::Callers, Given { place: given.place, ..Given::default() });
            }
        };
        if is_single {
            round(self)
        } else {
            self.repeat(&condition, round)
        }
        self.define(scope, "$_", outer);
        nothing()
    }

    /// The result of code that changes nothing, but may run the script blocks that it is given.
    pub(super) fn compute(&mut self, given: Given<'a>) -> Abstract<'a> {
        let input = given.input.unwrap_or_default();
        self.consume(given.words);
        self.consume(&[input]);
        let (mut taint, mut pending) = (given.taint(), given.words.to_vec());
        while let Some(word) = pending.pop() {
            match word.shape {
                Shape::List(items) => pending.extend(items),
                Shape::Object(object) => pending.extend(object.members.iter().map(|member| member.value)),
                Shape::Function(_) => {
                    let block = Given { words: self.arena.alloc([word]), ..given };
                    let result = self.collect_output(|machine| {
                        machine.for_each(&input.derived(given.place), block);
                    });
                    taint |= result.taint;
                    result.alternatives().filter_map(|(_, side)| side).for_each(|side| taint |= side.cause.taint);
                }
                _ => {}
            }
        }
        Abstract::unknown(taint.without(Taint::VERBATIM), given.place)
    }

    fn filter(&mut self, arguments: &Arguments<'a>, given: Given<'a>) -> Abstract<'a> {
        let mut found = self.compute(given);
        if let Some(path) = arguments.named("path").or(arguments.named("literalpath")) {
            self.record_read(&path, given.place);
            found.taint |= Taint::FILE;
        }
        if arguments.has("quiet") { self.search(&[found], given.place) } else { found }
    }

    /// A job has a process of its own, whose output and status the hook does not get.
    fn start_job(&mut self, block: &Closure<'a>, arguments: &Arguments<'a>, place: Place) -> Abstract<'a> {
        let words = match arguments.named("argumentlist") {
            Some(Abstract { shape: Shape::List(items), .. }) => items,
            other => self.arena.collect(other),
        };
        self.subprocess(|machine| {
            (machine.sinks, machine.process.is_detached) = ([Sink::Elsewhere; 2], true);
            machine.run_function(block, Scope::Own, Given { words, input: None, place });
            nothing()
        });
        self.some_object(Taint::NONE, place)
    }

    fn import_module(&mut self, name: &Abstract<'a>, place: Place) {
        match name
            .pieces()
            .last()
            .is_some_and(|end| lower_text(end).ends_with(".psm1") || lower_text(end).ends_with(".ps1"))
        {
            true => {
                let path = self.command_path(name);
                self.run_powershell_script(&path, Scope::Callers, Given { place, ..Given::default() });
            }
            false => self.record_gap(GapReason::Package, name.as_str().as_deref(), place),
        }
    }
}
