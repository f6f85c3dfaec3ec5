//! `hookctl log`

use std::thread;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use jiff::{Timestamp, ZonedDateTime};

use super::run::coloured;
use super::{ClaudeFlags, Format, Status, completion, output};
use crate::claude::Event;
use crate::records::{Entry, Filter, Latest, Outcome, Query, Scanner, Summary, parse_time, report};
use crate::run::{Page, Tone};
use crate::settings::{Config, Environment};
use crate::text::{Disk, count};

const POLL_INTERVAL: Duration = Duration::from_millis(300);

#[derive(Args)]
#[command(after_help = "Examples:
  hookctl log
  hookctl log --since 2h --outcome blocked --list
  hookctl log --follow

Claude Code keeps no record of a hook that succeeds silently, unless it was started with --debug.")]
pub struct Log {
    #[command(flatten)]
    period: PeriodFlags,
    /// Only this hook
    #[arg(long, value_name = "ID", add = completion::ids())]
    hook: Option<String>,
    /// Only the hooks of this event
    #[arg(long, add = completion::events())]
    event: Option<String>,
    /// Only the runs that ended so
    #[arg(long, value_enum, value_delimiter = ',')]
    outcome: Vec<Outcome>,
    /// Read the sessions of every project
    #[arg(long, visible_alias = "all")]
    all_projects: bool,
    /// List single runs instead of the table
    #[arg(long)]
    list: bool,
    /// How many of the latest runs to list [default: 10; with --list 100; in JSON 1000]
    #[arg(long, short = 'n', value_name = "N")]
    limit: Option<usize>,
    /// List runs as they are recorded, until Ctrl-C; JSON is then one entry a line
    #[arg(long, short, conflicts_with = "until")]
    follow: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    claude: ClaudeFlags,
}

// `log` and `replay` share these. A doc comment here would replace their descriptions.
#[derive(Args)]
pub struct PeriodFlags {
    /// From this long ago, or from this date: 30m, 12h, 2w, 2027-01-31
    #[arg(long, value_name = "WHEN", default_value = "7d", value_parser = time)]
    since: Timestamp,
    /// Up to this long ago, or up to this date
    #[arg(long, value_name = "WHEN", value_parser = time)]
    until: Option<Timestamp>,
    /// Only the Claude Code session whose ID starts so
    #[arg(long, value_name = "ID")]
    session: Option<String>,
}

fn time(text: &str) -> Result<Timestamp> {
    parse_time(text, &ZonedDateTime::now())
}

impl PeriodFlags {
    pub fn query(&self, all_projects: bool) -> Result<Query> {
        let is_in_order = self.until.is_none_or(|until| until >= self.since);
        anyhow::ensure!(is_in_order, "--until is earlier than --since, which is 7d unless given");
        Ok(Query { since: self.since, until: self.until, session: self.session.clone(), all_projects })
    }
}

impl Log {
    pub fn run(self, environment: &Environment) -> Result<Status> {
        let config = Config::load(&Disk, environment, &self.claude.request(environment))?;
        let (query, filter) = (self.period.query(self.all_projects)?, self.filter(&config)?);
        if self.follow {
            return self.follow(&config, &query, &filter);
        }
        let latest = match self.format {
            Format::Json => Latest::entries(self.limit.unwrap_or(1000)),
            Format::Text if self.list => Latest::entries(self.limit.unwrap_or(100)),
            Format::Text => Latest::problems(self.limit.unwrap_or(10)),
        };
        let summary = Summary::read(&config, &query, &filter, latest);
        match self.format {
            Format::Json => output::print_json(&report::json(&summary, &query))?,
            Format::Text => output::print(&self.text(&summary, &query, &config))?,
        }
        Ok(Status::Fine)
    }

    fn filter(&self, config: &Config) -> Result<Filter> {
        let hook = match &self.hook {
            // It may be another project's.
            Some(id) if self.all_projects => Some(id.to_lowercase()),
            Some(id) => Some(config.find(id)?.id.clone()),
            None => None,
        };
        Ok(Filter { hook, event: self.event.as_deref().map(Event::parse).transpose()?, outcomes: self.outcome.clone() })
    }

    fn text(&self, summary: &Summary, query: &Query, config: &Config) -> String {
        let mut page = Page::new(output::width());
        page.paragraph(Tone::Strong, "", &report::scope(&summary.coverage, query, &config.environment));
        if self.list {
            report::list(summary, &mut page);
        } else {
            report::overview(summary, query, &config.environment, &mut page);
        }
        let mut notes = Vec::from_iter(report::skipped(&summary.coverage));
        if let Some(hook) = self.hook.as_ref().and_then(|id| config.find(id).ok())
            && let Some(&nameless) = summary.nameless.get(hook.event_name.as_str())
        {
            let (records, event) = (count(nameless, "block or failure record"), &hook.event_name);
            notes.push(format!("on {event}, no hook is named in {records}; `hookctl log --event {event}` has them"));
        }
        coloured(page.lines, "") + &output::notes(notes)
    }

    /// Ends only by a signal, or when nobody reads the output any more.
    fn follow(&self, config: &Config, query: &Query, filter: &Filter) -> Result<Status> {
        let mut scanner = Scanner::new(config, query);
        let mut latest = Latest::entries(self.limit.unwrap_or(10));
        loop {
            scanner.poll(|entry| {
                if filter.admits(&entry) {
                    latest.add(entry);
                }
            });
            for entry in latest.iter() {
                if !output::print_while_read(&self.line(entry)?)? {
                    return Ok(Status::Fine);
                }
            }
            latest = Latest::entries(usize::MAX);
            thread::sleep(POLL_INTERVAL);
        }
    }

    fn line(&self, entry: &Entry) -> Result<String> {
        if self.format == Format::Json {
            return output::json_line(&report::entry_json(entry));
        }
        let mut page = Page::new(output::width());
        report::entry(entry, &mut page);
        Ok(coloured(page.lines, ""))
    }
}
