//! The notable effects by kind, then a line for everything that runs, then what the audit cannot vouch for.

use owo_colors::OwoColorize;

use super::entries::{Entry, Found, distinct, fold, groups};
use crate::audit::summary::some_of;
use crate::audit::{Category, Inventory, Item, Needs};
use crate::settings::{Environment, Format};
use crate::text::{count, join_words, printable, shorten, wrap};

/// How many are named before the rest are counted.
const MAX_TRIGGERS: usize = 4;
const MAX_OWNERS: usize = 2;
const MAX_PROGRAMS: usize = 12;

pub fn text(inventories: &[Inventory], environment: &Environment, width: usize) -> String {
    let mut reports = Vec::new();
    for inventory in inventories {
        // Paths start from the audited folder, and a heading names it unless it is the obvious one.
        let root = &inventory.root;
        let is_obvious = inventories.len() == 1 && *root == environment.project;
        let inside = Environment { cwd: root.clone(), ..environment.in_project(root) };
        let mut report = Report {
            inventory,
            environment: if is_obvious { environment } else { &inside },
            width,
            text: String::new(),
        };
        if !is_obvious {
            report.text = format!("{}\n\n", environment.display(root).bold().underline());
        }
        report.notable();
        report.everything_that_runs();
        report.conclusion();
        reports.push(report.text);
    }
    if reports.is_empty() { "No project or plugin was found.\n".into() } else { reports.join("\n") }
}

fn heading(kind: Category) -> &'static str {
    match kind {
        Category::HiddenText => "Hidden text",
        Category::DownloadsCode => "Downloads or installs code",
        Category::Network => "Network",
        Category::ReadsSecrets => "Reads credentials",
        Category::ReadsTranscript => "Reads the conversation",
        Category::WritesOutside => "Writes outside the project",
        Category::Approves => "Grants permissions",
        Category::NotFollowed => "Not followed: this code could do anything",
        Category::Setting => "Settings",
        Category::RunsProgram => "Programs",
    }
}

struct Report<'a> {
    inventory: &'a Inventory,
    environment: &'a Environment,
    width: usize,
    text: String,
}

impl Report<'_> {
    fn wrapped(&self, text: &str, first_indent: &str, next_indent: &str) -> String {
        wrap(&printable(text), self.width, first_indent, next_indent)
    }

    fn notable(&mut self) {
        let all = self.inventory.effects().map(|(item, effect)| Found { item, effect });
        let mut notable: Vec<Found> = all.filter(|found| found.effect.kind.is_notable()).collect();
        notable.sort_by_key(|found| found.effect.kind);
        for of_kind in notable.chunk_by(|one, other| one.effect.kind == other.effect.kind) {
            self.text += &format!("{}\n", heading(of_kind[0].effect.kind).yellow().bold());
            for entry in fold(of_kind.to_vec()) {
                let whereabouts = self.wrapped(&self.whereabouts(&entry), "    ", "    ");
                self.text += &format!("{}\n{}\n", self.wrapped(&entry.text, "  ", "    "), whereabouts.dimmed());
            }
            self.text.push('\n');
        }
    }

    /// "hooks/sync.sh:3,7 and 1 other file, on Stop, without trust".
    fn whereabouts(&self, entry: &Entry) -> String {
        let Found { item, effect: first } = entry.found[0];
        let places = || entry.found.iter().map(|found| &found.effect.place);
        let lines = distinct(places().filter(|place| place.file == first.place.file).map(|place| place.line));
        // The items of a setting's list follow each other.
        let most = if item.runs().is_none() { 1 } else { entry.named };
        let lines: Vec<String> = lines.iter().take(most).map(usize::to_string).collect();
        let mut text = format!("{}:{}", self.environment.display(&first.place.file), lines.join(","));
        let other_files = distinct(places().map(|place| &place.file)).len() - 1;
        if other_files > 0 {
            text += &format!(" and {}", count(other_files, "other file"));
        }
        if !entry.text.contains(&item.name) {
            let names = distinct(entry.found.iter().map(|found| found.item.name.as_str()));
            text += &format!(", {} {}", if item.hook.is_some() { "on" } else { "by" }, some_of(&names, MAX_OWNERS));
        }
        match &item.obstacle {
            Some(obstacle) => format!("{text}, inactive ({obstacle})"),
            None => format!("{text}, {}", item.needs.words()),
        }
    }

    fn everything_that_runs(&mut self) {
        // A command with a notable setting has been named above.
        let is_listed = |item: &&Item| item.hook.is_some() || item.command.is_some() && item.obstacle.is_some();
        let mut items: Vec<&Item> = self.inventory.items.iter().filter(is_listed).collect();
        let section = |item: &Item| item.obstacle.is_none().then_some(item.needs);
        items.sort_by_key(|item| (item.obstacle.is_some(), section(item)));
        for of_section in items.chunk_by(|one, other| section(one) == section(other)) {
            let title = match section(of_section[0]) {
                Some(Needs::Nothing) => "Hooks that run without trust (`claude -p` does not ask)".into(),
                Some(needs) => format!("Hooks that run {}", needs.words()),
                None => "Inactive as things stand".into(),
            };
            self.text += &format!("{}\n", title.bold());
            let key = |item: &&Item| match item.hook {
                Some(_) => (item.runs(), item.obstacle.clone(), item.summary()),
                None => (None, item.obstacle.clone(), String::new()),
            };
            for alike in groups(of_section, key) {
                self.run(&alike);
            }
            self.text.push('\n');
        }
    }

    /// Two lines for the hooks that run one command.
    fn run(&mut self, alike: &[&&Item]) {
        let item = alike[0];
        let triggers: Vec<String> = alike.iter().map(|item| trigger(item)).collect();
        let triggers = some_of(&distinct(triggers.iter().map(String::as_str)), MAX_TRIGGERS);
        let triggers = printable(&triggers);
        let (id, what) = match &item.hook {
            Some(hook) => (hook.id.as_str(), without_roots(&hook.handler.summary())),
            None => ("      ", count(alike.len(), "command")),
        };
        let indent = " ".repeat(id.len() + 4);
        let room = self.width - indent.len();
        // The command gets a line of its own where too little of it would be left.
        let what = match room.checked_sub(triggers.len() + 2).filter(|left| *left >= what.len().min(room / 2)) {
            Some(left) => format!(" {}", shorten(&printable(&what), left)),
            None => format!("\n{indent}{}", shorten(&printable(&what), room)),
        };
        self.text +=
            &format!("  {}  {}:{what}\n", id.cyan(), wrap(&triggers, self.width, &indent, &indent).trim_start());
        let does = item.obstacle.clone().unwrap_or_else(|| item.summary());
        self.text += &format!("{}\n", self.wrapped(&does, &indent, &indent).dimmed());
    }

    /// Says that nothing is notable only as far as the code was read.
    fn conclusion(&mut self) {
        let effects = || self.inventory.effects().map(|(_, effect)| effect);
        let gaps = distinct(effects().filter(|it| it.kind == Category::NotFollowed).map(|it| &it.text)).len();
        let programs = effects().filter(|effect| effect.kind == Category::RunsProgram);
        let programs = distinct(programs.filter_map(|effect| effect.target.as_deref()));
        let hooks = self.inventory.items.iter().filter(|item| item.hook.is_some()).count();
        let commands = self.inventory.items.iter().filter(|item| item.command.is_some()).count();
        let counted = [(hooks, "hook"), (commands, "other command")];
        let counted: Vec<String> = counted.into_iter().filter(|it| it.0 > 0).map(|it| count(it.0, it.1)).collect();

        let mut sentences = vec![match counted.is_empty() {
            true if effects().next().is_some() => "No hook or other command was found.".into(),
            true => "Nothing here runs a command.".into(),
            false => format!("{}.", join_words(counted, "and")),
        }];
        if gaps > 0 {
            sentences.push(format!("The list is incomplete: {} could not be followed.", count(gaps, "place")));
        } else if hooks + commands > 0 && effects().all(|effect| !effect.kind.is_notable()) {
            sentences.push(format!("Nothing notable{}.", if programs.is_empty() { "" } else { " in their own code" }));
        }
        if !programs.is_empty() {
            let names = some_of(&programs, MAX_PROGRAMS);
            sentences.push(format!("hookctl does not look into the programs that they start: {names}."));
        }
        self.text += &format!("{}\n", self.wrapped(&sentences.join(" "), "", ""));
    }
}

/// "PreToolUse(Bash)", "Stop in the skill review".
fn trigger(item: &Item) -> String {
    let Some(hook) = &item.hook else { return item.name.clone() };
    let mut text = item.name.clone();
    if !matches!(hook.matcher_text(), "" | "*") {
        text += &format!("({})", hook.matcher_text());
    }
    if hook.file.format == Format::Frontmatter {
        text += &format!(" in the {}", hook.file.origin());
    }
    text
}

/// Nearly every command starts so, which takes half a line and says nothing.
fn without_roots(command: &str) -> String {
    let mut command = command.to_owned();
    for name in ["CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT"] {
        for spelling in
            [format!("\"${name}\"/"), format!("\"${{{name}}}\"/"), format!("${name}/"), format!("${{{name}}}/")]
        {
            command = command.replace(&spelling, "");
        }
    }
    command
}
