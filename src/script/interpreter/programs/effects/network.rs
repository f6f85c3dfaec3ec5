//! Programs that send and fetch.

use super::Run;
use super::arguments::{after, start_of};
use crate::script::domain::Abstract;
use crate::script::facts::{FileChange, Taint};
use crate::script::interpreter::effects::pattern_of;
use crate::script::interpreter::io::Stdin;
use crate::script::interpreter::machine::Machine;

/// With these options of curl, `@path` and `name=@path` send a file.
const DATA_OPTIONS: &str = "-d -F -H --data --data-binary --data-ascii --data-urlencode --json --form --header";

impl<'a> Machine<'a, '_> {
    pub(super) fn record_curl(&mut self, run: &mut Run<'a, '_>) {
        let mut files: Vec<_> = run.arguments.values("-T --upload-file").collect();
        for data in run.arguments.values(DATA_OPTIONS) {
            let text = start_of(&data).unwrap_or_default();
            let marker =
                if text.starts_with('@') { Some(0) } else { text.find("=@").or(text.find("=<")).map(|at| at + 1) };
            files.extend(marker.map(|at| after(&data, at + 1, self.arena)));
        }
        let urls = self.record_transfer(run, &files);
        let folder = run.arguments.value("--output-dir");
        for path in run.arguments.values("-o --output") {
            self.save_download(run, folder, path);
        }
        for url in urls.iter().filter(|_| run.arguments.has("-O --remote-name --remote-name-all")) {
            self.save_download(run, folder, self.file_name_in(url));
        }
    }

    pub(super) fn record_wget(&mut self, run: &mut Run<'a, '_>) {
        let files: Vec<_> = run.arguments.values("--post-file --body-file").collect();
        let urls = self.record_transfer(run, &files);
        if let Some(path) = run.arguments.value("-O --output-document") {
            return self.save_download(run, None, path);
        }
        for url in urls.iter().filter(|_| !run.arguments.has("--spider")) {
            self.save_download(run, run.arguments.value("-P --directory-prefix"), self.file_name_in(url));
        }
    }

    /// Records the requests of curl or wget, which send `files`. Gives their addresses.
    fn record_transfer(&mut self, run: &mut Run<'a, '_>, files: &[Abstract<'a>]) -> Vec<Abstract<'a>> {
        let mut sent = run.inflow;
        for file in files {
            sent |= match self.stdin {
                _ if !file.is("-") && !file.is("/dev/stdin") => self.record_read(file, run.place),
                Stdin::Event => Taint::of_field(&[]),
                _ => Taint::NONE,
            };
        }
        let mut urls: Vec<_> = run.arguments.operands.iter().copied().chain(run.arguments.values("--url")).collect();
        // The others may be values of options that the table lacks.
        if urls.iter().any(is_url) {
            urls.retain(is_url);
        }
        if urls.is_empty() {
            urls.push(Abstract::default());
        }
        for url in &urls {
            self.record_request(url, sent, run.place);
        }
        run.output |= Taint::DOWNLOAD;
        urls
    }

    fn save_download(&mut self, run: &Run<'a, '_>, folder: Option<Abstract<'a>>, name: Abstract<'a>) {
        if !name.is("-") {
            let path = folder.map_or(name, |folder| Abstract::joined(self.arena, &[folder, name], "/", run.place));
            self.record_write(FileChange::Other, &path, Taint::DOWNLOAD, run.place);
        }
    }

    pub(super) fn file_name_in(&self, url: &Abstract<'a>) -> Abstract<'a> {
        let pattern = pattern_of(url).unwrap_or_default();
        let name = pattern.split(['?', '#']).next().and_then(|path| path.rsplit_once('/')).map_or("*", |it| it.1);
        Abstract::string(self.arena.concat(["./", name.trim_end_matches(".git")]), Taint::NONE, url.place)
    }

    pub(super) fn record_connection(&mut self, run: &mut Run<'a, '_>) {
        // HTTPie takes a method first, and dig a record's type or a server.
        let is_host = |word: &&Abstract| {
            !word.as_str().is_some_and(|it| it.starts_with(['+', '@']) || it.chars().all(|c| c.is_ascii_uppercase()))
        };
        let operands = &run.arguments.operands;
        let host = operands.iter().find(|it| is_url(it)).filter(|_| run.name != "ssh");
        let host = match run.name {
            "socat" => operands.iter().find_map(|address| self.host_in_socat_address(address)),
            _ => host.or(operands.iter().find(is_host)).copied(),
        };
        let host = host.unwrap_or_default();
        let passes_stdin_on = matches!(run.name, "ssh" | "nc" | "ncat" | "netcat" | "socat" | "telnet" | "http" | "xh");
        let sends_event = passes_stdin_on && matches!(self.stdin, Stdin::Event) && self.state.drained.is_none();
        let event = if sends_event { Taint::of_field(&[]) } else { Taint::NONE };
        self.record_request(&host, run.inflow | event, run.place);
        run.output |= Taint::DOWNLOAD;
        run.is_known = false;
    }

    /// As in `TCP:host:port`.
    fn host_in_socat_address(&self, address: &Abstract<'a>) -> Option<Abstract<'a>> {
        let start = start_of(address)?;
        let (kind, _) = start.split_once(':')?;
        let is_remote = ["TCP", "UDP", "SSL", "OPENSSL"].iter().any(|it| kind.to_ascii_uppercase().starts_with(it));
        is_remote.then(|| after(address, kind.len() + 1, self.arena))
    }

    /// Its options are words with one dash.
    pub(super) fn record_openssl(&mut self, run: &mut Run<'a, '_>) {
        run.is_known = false;
        let value_of = |option| run.words.windows(2).find(|pair| pair[0].is(option)).map(|pair| pair[1]);
        if let Some(path) = value_of("-in") {
            run.output |= self.record_read(&path, run.place);
        }
        if run.words.iter().any(|word| word.is("-d")) {
            run.output |= Taint::DECODED;
        }
        if let Some(path) = value_of("-out") {
            self.record_write(FileChange::Other, &path, run.inflow | run.output, run.place);
        }
        if let Some(address) = value_of("-connect") {
            self.record_request(&address, run.inflow, run.place);
            run.output |= Taint::DOWNLOAD;
        }
    }

    pub(super) fn record_remote_copy(&mut self, run: &mut Run<'a, '_>) {
        run.is_known = false;
        let Some((target, sources)) = run.arguments.operands.split_last() else { return };
        let mut content = Taint::NONE;
        for source in sources {
            if is_remote(source) {
                self.record_request(source, Taint::NONE, run.place);
                content |= Taint::DOWNLOAD;
            } else {
                content |= self.record_read(source, run.place);
            }
        }
        if is_remote(target) || run.name == "scp" && !content.has(Taint::DOWNLOAD) {
            self.record_request(target, content | run.inflow, run.place);
        } else {
            self.record_write(FileChange::Other, target, content, run.place);
        }
    }
}

fn is_url(word: &Abstract) -> bool {
    pattern_of(word).is_some_and(|pattern| pattern.contains("://"))
}

/// Whether it is a URL or `host:path`.
pub fn is_remote(word: &Abstract) -> bool {
    pattern_of(word).is_some_and(|pattern| pattern.split('/').next().is_some_and(|start| start.contains(':')))
}
