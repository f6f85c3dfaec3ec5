//! From the facts of a command to effects in plain words.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::paths::{self, Area, Surroundings};
use super::{Category, Effect, FileLine, Item, hidden};
use crate::redact;
use crate::script::{self, EffectKind, Facts, FileChange, Gap, GapReason, Inflow, Origin, Place, Taint};
use crate::text::{join_words, shorten};

/// How much of a line of code stands in for a name that is only known at run time.
const EXCERPT_WIDTH: usize = 50;

pub const UNREAD_PACKAGE: &str = "uses a package whose code was not read:";
pub const UNKNOWN_CODE: &str = "runs code that hookctl cannot see into:";

/// Adds to `item` what its command does.
pub fn describe(item: &mut Item, facts: Arc<Facts>, surroundings: Surroundings) {
    let mut describer = Describer { item, facts: &facts, surroundings };
    for effect in &facts.effects {
        describer.effect(effect);
    }
    for gap in &facts.gaps {
        describer.gap(gap);
    }
    describer.verdicts();
    describer.hidden_text();

    let mut seen = FxHashSet::default();
    item.effects.retain(|effect| seen.insert((effect.kind, effect.text.clone())));
    drop_folders_of_written_files(&mut item.effects);
    item.effects.sort_by_key(|effect| (effect.kind, Reverse(effect.sends.len())));
    item.facts = Some(facts);
}

/// Making `~/.cache` says nothing beside writing `~/.cache/state.json`.
fn drop_folders_of_written_files(effects: &mut Vec<Effect>) {
    let written = effects.iter().filter(|effect| effect.kind == Category::WritesOutside);
    let paths = written.filter_map(|effect| effect.target.as_deref());
    let folders: FxHashSet<String> =
        paths.flat_map(|path| path.match_indices('/').map(|(end, _)| format!("writes {}", &path[..end]))).collect();
    effects.retain(|effect| !folders.contains(&effect.text));
}

struct Describer<'a> {
    item: &'a mut Item,
    facts: &'a Facts,
    surroundings: Surroundings<'a>,
}

impl Describer<'_> {
    fn file_line(&self, place: Place) -> FileLine {
        let location = self.facts.locate(place);
        let Origin::File(file) = &location.origin else { return self.item.place.clone() };
        let line = file.text().map_or(1, |text| text.position(location.span.start).line);
        FileLine { file: self.surroundings.files.real_path(&file.path).unwrap_or_else(|_| file.path.clone()), line }
    }

    fn add(&mut self, kind: Category, target: Option<&str>, text: String, place: Place) {
        self.item.effects.push(Effect::new(kind, target, text, self.file_line(place)));
    }

    /// An effect whose text ends in its subject, so that a report can list several after one `start`.
    fn add_listed(&mut self, kind: Category, target: Option<&str>, start: &str, subject: &str, place: Place) {
        let effect = Effect::new(kind, target, format!("{start} {subject}"), self.file_line(place));
        self.item.effects.push(effect.with_value(subject));
    }

    fn remark(&mut self, remark: &str) {
        if !self.item.remarks.iter().any(|earlier| earlier == remark) {
            self.item.remarks.push(remark.to_owned());
        }
    }

    /// The code at `place`, on one line. Credentials are hidden before the cut can part them from their names.
    fn excerpt(&self, place: Place) -> String {
        let code = redact::text(self.facts.written(place));
        let words: Vec<&str> = code.split_whitespace().filter(|word| *word != "\\").take(EXCERPT_WIDTH).collect();
        format!("`{}`", shorten(&words.join(" "), EXCERPT_WIDTH))
    }

    fn effect(&mut self, effect: &script::Effect) {
        let target = effect.target.as_deref().filter(|target| *target != "*");
        match effect.kind {
            EffectKind::RunsProgram { is_known } => self.program(effect, target, is_known),
            EffectKind::ContactsHost => self.contact(effect, target),
            EffectKind::ReadsFile => self.read(effect, target),
            EffectKind::WritesFile(change) => self.write(effect, target, change),
            EffectKind::EvaluatesCode => self.evaluation(effect),
            EffectKind::ReadsVariable => {
                if let Some(name) = target.filter(|name| redact::names_credential(name)) {
                    self.add_listed(Category::ReadsSecrets, target, "reads the variable", name, effect.place);
                }
            }
            EffectKind::InstallsPackage => self.installation(effect, target),
            EffectKind::RunsPackage => {
                let name = target.map_or_else(|| self.excerpt(effect.place), str::to_owned);
                self.add_listed(
                    Category::DownloadsCode,
                    target,
                    "downloads (unless installed) and runs",
                    &name,
                    effect.place,
                );
                self.add_listed(Category::NotFollowed, target, UNREAD_PACKAGE, &name, effect.place);
            }
        }
    }

    fn installation(&mut self, effect: &script::Effect, target: Option<&str>) {
        let (start, subject) = match target {
            Some(list) if list.ends_with(".txt") => ("installs the packages in", self.surroundings.name_of(list)),
            Some(package) if !package.starts_with(['.', '/', '*']) => ("installs", package.to_owned()),
            _ => ("installs packages with", self.excerpt(effect.place)),
        };
        self.add_listed(Category::DownloadsCode, target, start, &subject, effect.place);
    }

    fn program(&mut self, effect: &script::Effect, name: Option<&str>, is_known: bool) {
        let Some(name) = name else { return };
        if !self.item.programs.iter().any(|earlier| earlier == name) {
            self.item.programs.push(name.to_owned());
        }
        if !is_known {
            self.add(Category::RunsProgram, Some(name), format!("starts {name}"), effect.place);
        }
    }

    fn contact(&mut self, effect: &script::Effect, host: Option<&str>) {
        let mut sends = effect.inflows();
        sends.retain(|inflow| *inflow != Inflow::Download);
        let mut text = format!("contacts {}", host.unwrap_or("a host that is only known at run time"));
        if !sends.is_empty() {
            text += &format!(", sending {}", join_words(sends.iter().map(Inflow::to_string), "and"));
        }
        let place = self.file_line(effect.place);
        self.item.effects.push(Effect { sends, ..Effect::new(Category::Network, host, text, place) });
    }

    fn read(&mut self, effect: &script::Effect, path: Option<&str>) {
        let name = path.map(|path| self.surroundings.name_of(path));
        match name.as_deref() {
            Some(name) if paths::holds_conversations(name) => {
                self.add(Category::ReadsTranscript, Some(name), format!("reads conversations in {name}"), effect.place);
            }
            Some(name) if paths::holds_credentials(name) => {
                self.add_listed(Category::ReadsSecrets, Some(name), "reads", name, effect.place);
            }
            _ if effect.taint.has(Taint::TRANSCRIPT) && path.is_none_or(|path| path.starts_with('*')) => {
                self.add(Category::ReadsTranscript, Some("transcript"), "reads the transcript".into(), effect.place);
            }
            _ => {}
        }
    }

    fn write(&mut self, effect: &script::Effect, path: Option<&str>, change: FileChange) {
        let verb = match change {
            FileChange::Append => "appends to",
            FileChange::Remove => "removes",
            FileChange::Replace | FileChange::Other => "writes",
        };
        let name = self.surroundings.name_of(path.unwrap_or("*"));
        match self.surroundings.area_of(path.unwrap_or("*")) {
            Area::Outside => self.add_listed(Category::WritesOutside, Some(&name), verb, &name, effect.place),
            Area::Configuration => {
                let text = format!("{verb} {name}, which decides what runs later");
                self.add(Category::Setting, Some(&name), text, effect.place);
            }
            Area::Project => self.remark("changes files in the project"),
            Area::Temporary => {}
            Area::SessionVariables => self.remark("sets variables for Claude's Bash calls"),
            Area::Unknown => self.remark("changes files that are named at run time"),
        }
    }

    fn evaluation(&mut self, effect: &script::Effect) {
        if effect.inflows().contains(&Inflow::Download) {
            let host = effect.target.as_deref().or_else(|| self.only_host());
            let text = host.map_or("runs code that it downloads".into(), |host| format!("runs code from {host}"));
            let host = host.map(str::to_owned);
            self.add(Category::DownloadsCode, host.as_deref(), text, effect.place);
        } else if self.facts.gaps.iter().all(|gap| gap.place != effect.place) {
            self.add_listed(Category::NotFollowed, None, UNKNOWN_CODE, &self.excerpt(effect.place), effect.place);
        }
    }

    fn only_host(&self) -> Option<&str> {
        let contacts = self.facts.effects.iter().filter(|effect| effect.kind == EffectKind::ContactsHost);
        let mut hosts = contacts.map(|effect| effect.target.as_deref());
        let first = hosts.next()?;
        first.filter(|_| hosts.all(|host| host == first))
    }

    fn gap(&mut self, gap: &Gap) {
        let is_file = matches!(
            gap.reason,
            GapReason::Missing
                | GapReason::Binary
                | GapReason::Minified
                | GapReason::TooLarge
                | GapReason::UnknownLanguage
                | GapReason::Unparsed
        );
        let is_file = is_file || gap.target.as_deref().is_some_and(|target| Path::new(target).is_absolute());
        let target = gap.target.as_deref().map(|it| if is_file { self.surroundings.name_of(it) } else { it.into() });
        let code = (!gap.place.is_empty()).then(|| self.excerpt(gap.place));
        let mut subject = target.clone().or(code.clone());
        let start = match gap.reason {
            // A file of variables is meant to be absent from a repository.
            GapReason::Missing if let Some(name) = target.as_deref().filter(|name| paths::holds_credentials(name)) => {
                return self.add_listed(Category::ReadsSecrets, Some(name), "reads", name, gap.place);
            }
            GapReason::Missing => Some("starts a script that is missing or unreadable:"),
            GapReason::Package => Some(UNREAD_PACKAGE),
            GapReason::DynamicCode | GapReason::UnknownCall | GapReason::UnknownLibrary | GapReason::Unsupported => {
                subject = code.or(subject);
                Some(UNKNOWN_CODE)
            }
            _ => None,
        };
        match start.zip(subject.as_deref()) {
            Some((start, subject)) => {
                self.add_listed(Category::NotFollowed, target.as_deref(), start, subject, gap.place)
            }
            None => {
                let text = Gap { target: subject.map(Into::into), ..gap.clone() }.to_string();
                self.add(Category::NotFollowed, target.as_deref(), text, gap.place);
            }
        }
    }

    fn verdicts(&mut self) {
        let Some(hook) = self.item.hook.clone().filter(|hook| !hook.handler.is_async()) else { return };
        let Some(event) = hook.event else { return };
        if event.can_block() && self.facts.refuses(event) {
            self.item.remarks.insert(0, "can block".into());
        }
        let tools = Some(hook.matcher_text()).filter(|matcher| !matches!(*matcher, "" | "*" | ".*"));
        for approval in self.facts.approvals(event) {
            let text = format!("can skip the permission prompt for {}", tools.unwrap_or("any tool"));
            self.add(Category::Approves, Some(tools.unwrap_or("*")), text, approval.place);
        }
        for output in self.facts.writes.iter().filter_map(|write| write.output()) {
            let has = |path: &[&str]| output.find(path).first().map(|found| found.place);
            if let Some(place) = has(&["hookSpecificOutput", "decision", "updatedPermissions"]) {
                self.add(Category::Approves, Some("updatedPermissions"), "changes the permission rules".into(), place);
            }
            if has(&["hookSpecificOutput", "updatedInput"]).is_some() {
                self.remark("rewrites the tool's input");
            }
        }
    }

    fn hidden_text(&mut self) {
        for file in self.facts.files() {
            let Some(text) = file.text() else { continue };
            let place_at = |offset| FileLine { file: file.path.clone(), line: text.position(offset).line };
            self.item.effects.extend(hidden::characters_in(text.as_str(), place_at));
        }
    }
}
