//! What the fuzz targets share: a scratch project, and what must hold for every report and fix.

use std::fs;
use std::sync::LazyLock;

use hookctl::lint::{self, Edit, Options, Report, Target, report};
use hookctl::platform::{Platform, real_path};
use hookctl::settings::{Config, Environment, Request};
use hookctl::text::{Disk, Span};

pub const SETTINGS: &str = ".claude/settings.json";

pub static ENVIRONMENT: LazyLock<Environment> = LazyLock::new(|| {
    let root = real_path(&std::env::temp_dir()).unwrap().join(format!("hookctl-fuzz/scratch-{}", std::process::id()));
    Environment {
        cwd: root.join("project"),
        project: root.join("project"),
        home: root.join("home"),
        config_dir: root.join("home/.claude"),
        plugins_dir: root.join("home/.claude/plugins"),
        managed_dir: root.join("managed"),
        state_dir: root.join("state"),
        platform: Platform::CURRENT,
    }
});

/// Files that are in the scratch project until this is dropped.
pub struct Project(Vec<&'static str>);

impl Project {
    pub fn with(files: &[(&'static str, &[u8])]) -> Self {
        for (name, bytes) in files {
            let path = ENVIRONMENT.project.join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
        Self(files.iter().map(|file| file.0).collect())
    }

    pub fn config(&self) -> Config {
        Config::load(&Disk, &ENVIRONMENT, &Request::repository()).unwrap()
    }

    pub fn check_lint(&self) {
        let report = self.target().lint(&Disk, &Options::default()).unwrap();
        check_places(&report);
        report::text::render(&report, &ENVIRONMENT, 60);
        report::json::render(&report);
        report::github::render(&report, &ENVIRONMENT);
        report::sarif::render(&report, &ENVIRONMENT);
    }

    /// It is an error for a fix to break a file that could be parsed, or for fixes not to converge.
    pub fn check_fixes(&self) {
        lint::fix_all(&[self.target()], &Options::default(), true).unwrap().diff(&ENVIRONMENT);
    }

    fn target(&self) -> Target {
        Target { environment: ENVIRONMENT.clone(), request: Request::repository(), only: Vec::new() }
    }
}

impl Drop for Project {
    fn drop(&mut self) {
        self.0.iter().for_each(|name| fs::remove_file(ENVIRONMENT.project.join(name)).unwrap());
    }
}

fn check_places(report: &Report) {
    for finding in &report.findings {
        for place in finding.related.iter().map(|(place, _)| place).chain([&finding.place]) {
            assert!(place.text.as_str().get(place.span.clone()).is_some(), "{} points nowhere", finding.rule.name);
        }
        if let Some(Edit::Splices(splices)) = finding.fix.as_ref().map(|fix| &fix.edit) {
            let mut spans: Vec<&Span> = splices.iter().map(|splice| &splice.span).collect();
            spans.sort_by_key(|span| (span.start, span.end));
            assert!(spans.is_sorted_by(|a, b| a.end <= b.start), "the splices of {} overlap", finding.rule.name);
        }
    }
}
