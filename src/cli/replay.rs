//! `hookctl replay`

use std::num::NonZeroUsize;

use anyhow::{Result, bail, ensure};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressStyle};

use super::log::PeriodFlags;
use super::run::{CaseFlags, coloured, interruptible, text};
use super::{ClaudeFlags, Format, Status, completion, output};
use crate::records::EventKind;
use crate::records::report::scope;
use crate::replay::{self, Choice, Collection, Limits, Results, report};
use crate::run::{self, Page, Tone};
use crate::settings::{Config, Environment};
use crate::text::{Disk, join_words};

#[derive(Args)]
#[command(after_help = "Examples:
  hookctl replay
  hookctl replay 3fa9c1 --since 30d
  hookctl replay --only 5d41402a --expect none --save 'lets grep through'

Tool calls are never carried out. Unless you name hooks, only those are run that are known to change nothing.")]
pub struct Replay {
    /// Run just these hooks, whatever they do
    #[arg(value_name = "ID", add = completion::ids())]
    ids: Vec<String>,
    #[command(flatten)]
    period: PeriodFlags,
    /// The events to replay [default: PreToolUse and UserPromptSubmit, or those of the hooks named]
    #[arg(long, value_delimiter = ',', value_parser = events())]
    event: Vec<EventKind>,
    /// Replay at most this many distinct events, the latest
    #[arg(long, short = 'n', value_name = "N", default_value = "5000")]
    limit: NonZeroUsize,
    /// How many events to play at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Replay just the event with this ID, and show it as `run` does
    #[arg(long, value_name = "EVENT_ID", conflicts_with = "dry_run")]
    only: Option<String>,
    #[command(flatten)]
    case: CaseFlags,
    /// Say which hooks would be run and run nothing
    #[arg(long)]
    dry_run: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    claude: ClaudeFlags,
}

fn events() -> impl TypedValueParser<Value = EventKind> {
    PossibleValuesParser::new(EventKind::ALL.map(EventKind::name))
        .try_map(|name| EventKind::named(&name).ok_or("unknown"))
}

impl Replay {
    pub fn run(self, environment: &Environment) -> Result<Status> {
        ensure!(
            self.only.is_some() || !self.case.is_given(),
            "say which event with --only EVENT_ID; a replay lists them"
        );
        let config = Config::load(&Disk, environment, &self.claude.request(environment))?;
        run::learn_credentials(&config);
        let (query, choice) = (self.period.query(false)?, Choice::new(&config, &self.ids, &self.event)?);
        let limits = Limits { max_events: self.limit.get(), only: self.only.as_deref().map(str::to_lowercase) };
        let collection = Collection::read(&config, &query, &choice, &limits);
        if self.only.is_some() {
            return self.run_one(&config, &choice, &collection);
        }
        let played = self.play(&config, &choice, &collection)?;
        if self.format == Format::Json {
            let mut json = report::json(&played, &choice, &collection);
            json["dry_run"] = self.dry_run.into();
            output::print_json(&json)?;
        } else {
            let mut page = Page::new(output::width());
            page.paragraph(Tone::Strong, "", &scope(&collection.coverage, &query, environment));
            if choice.chosen.is_empty() && choice.left_out.is_empty() {
                let events = join_words(choice.events.iter().map(|kind| kind.name()), "or");
                page.paragraph(Tone::Plain, "", &format!("No hook is set on {events}; --event chooses other events."));
            } else if self.dry_run {
                report::plan(&choice, &collection, &mut page);
            } else if !choice.chosen.is_empty() && collection.coverage.sessions > 0 {
                report::results(&played, &choice, &collection, &mut page);
            }
            report::left_out(&choice, &mut page);
            let notices = [report::notices(&played, &collection), config.all_notices()].concat();
            output::print(&(coloured(page.lines, "") + &output::notes(notices)))?;
        }
        Ok(if played.is_interrupted { Status::CouldNotRun } else { Status::from_failure(played.has_findings()) })
    }

    fn play<'a>(&self, config: &Config, choice: &'a Choice, collection: &'a Collection) -> Result<Results<'a>> {
        let events = if self.dry_run { &[] } else { &collection.events[..] };
        // It is drawn only on a terminal.
        let style = ProgressStyle::with_template("Replaying {pos}/{len} {wide_bar} {eta}")?;
        let progress = ProgressBar::new(events.len() as u64).with_style(style);
        progress.tick();
        let options = interruptible()?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.map_or(0, NonZeroUsize::get)).build()?;
        let played = pool.install(|| replay::replay(config, choice, events, &options, || progress.inc(1)));
        progress.finish_and_clear();
        played
    }

    fn run_one(&self, config: &Config, choice: &Choice, collection: &Collection) -> Result<Status> {
        let event = match &collection.events[..] {
            [event] => event,
            [] => bail!("no event has that ID; give the same IDs, --since and --event as when it was listed"),
            _ => bail!("several events have an ID that starts so"),
        };
        let playback = replay::play_one(config, choice, event, &interruptible()?)?;
        match self.format {
            Format::Text => output::print(&text(&playback, ""))?,
            Format::Json => output::print_json(&run::report::json(&playback))?,
        }
        if !self.case.is_given() {
            return Ok(Status::Fine);
        }
        self.case.apply(&event.sample(config)?, &playback, &config.environment, self.format == Format::Text)
    }
}
