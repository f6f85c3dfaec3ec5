//! Finds the hooks in a document, loadable or not, and every fault in their shape.

use super::{Effect, Entry, Fault, FaultKind, Format, Source, stray};
use crate::claude::handler::{Flaw, HandlerKind};
use crate::claude::{Event, Handler, other_settings};
use crate::json::{Document, Member, Node};
use crate::text::{Span, closest, same_but_for_case};

/// Each handler has its own copy of its event's name and its matcher, and all work on it grows with them.
pub const MAX_REPEATED_BYTES: usize = 4 << 20;

/// `None` beyond [`MAX_REPEATED_BYTES`].
pub fn read(document: &Document, source: Source, format: Format) -> Option<(Vec<Entry>, Vec<Fault>)> {
    let mut reader = Reader { document, source, format, entries: Vec::new(), faults: Vec::new(), repeated_bytes: 0 };
    match format.root(document) {
        Some(root) if root.is_object() => root.all_members().iter().for_each(|member| reader.top_level(root, member)),
        Some(root) => drop(reader.fault(FaultKind::RootNotObject, root.span.clone(), true, &None)),
        None => {}
    }
    (reader.repeated_bytes <= MAX_REPEATED_BYTES).then_some((reader.entries, reader.faults))
}

/// Why what is being read is not loaded, if it is not.
type Lost = Option<String>;

struct Reader<'a> {
    document: &'a Document,
    source: Source,
    format: Format,
    entries: Vec<Entry>,
    faults: Vec<Fault>,
    repeated_bytes: usize,
}

/// The event that groups and handlers are being read under.
struct Under<'a> {
    name: &'a str,
    event: Option<&'static Event>,
}

impl Under<'_> {
    fn is_guard(&self) -> bool {
        self.event.is_some_and(|event| event.is_guard)
    }
}

impl Reader<'_> {
    /// Records a fault, and returns why what it lies in is lost.
    fn fault(&mut self, kind: FaultKind, span: Span, voids: bool, lost: &Lost) -> Lost {
        let effect = match (lost, voids) {
            (Some(_), _) => Effect::Latent,
            (None, true) => Effect::VoidsFile,
            (None, false) => Effect::DropsEntry,
        };
        let reason = lost.clone().unwrap_or_else(|| kind.to_string());
        self.faults.push(Fault { kind, span, effect });
        Some(reason)
    }

    fn unless_replaced(&self, parent: &Node, member: &Member, lost: &Lost) -> Lost {
        lost.clone().or_else(|| {
            let last = member.is_replaced.then(|| parent.member(&member.key))??;
            let line = self.document.text.position(last.key_span.start).line;
            Some(format!("a second `{}` key on line {line} replaces the first", member.key))
        })
    }

    fn top_level(&mut self, root: &Node, member: &Member) {
        let Member { key, key_span, node, .. } = member;
        let mut lost = self.unless_replaced(root, member, &None);
        if key == "hooks" {
            if let Some(reason) = self.document.unread {
                lost = self.fault(FaultKind::UnreadFrontmatter(reason), key_span.clone(), true, &lost);
            }
            return self.hooks(node, &lost);
        }
        let is_policy = self.source == Source::Managed;
        let voids = !is_policy && stray::beside_hooks(member);
        if event_meant(key).is_some() && stray::is_declared(node) && (voids || node.is_array() || node.is_object()) {
            let lost = self.fault(FaultKind::EventOutsideHooks(key.to_string()), key_span.clone(), voids, &lost);
            self.event_value(member, &lost);
        } else if closest(key, ["hooks"]).is_some() && node.members().any(|inner| event_meant(&inner.key).is_some()) {
            let lost = self.fault(FaultKind::MisspeltHooks(key.to_string()), key_span.clone(), voids, &lost);
            self.events(node, &lost);
        } else if voids {
            let lost = self.fault(FaultKind::StrayHooks(key.to_string()), key_span.clone(), true, &lost);
            node.members()
                .filter(|inner| event_meant(&inner.key).is_some())
                .for_each(|inner| self.event_value(inner, &lost));
        } else if self.format == Format::Settings && lost.is_none() {
            self.other_setting(key, node, !is_policy);
        }
    }

    fn other_setting(&mut self, path: &str, node: &Node, voids: bool) {
        match other_settings::wanted_type(path) {
            Some(_) if self.document.is_cut_short(node) => {}
            Some(wanted) if !wanted.accepts(node) => {
                self.fault(FaultKind::OtherSetting(path.to_owned(), wanted), node.span.clone(), voids, &None);
            }
            Some(_) => node
                .members()
                .for_each(|inner| self.other_setting(&format!("{path}.{}", inner.key), &inner.node, voids)),
            None => {}
        }
    }

    fn hooks(&mut self, node: &Node, lost: &Lost) {
        match self.format {
            // Paths to other files are for the plugin's loader.
            Format::Manifest => {
                node.items_or_self().iter().filter(|item| item.is_object()).for_each(|map| self.events(map, lost))
            }
            Format::MarketplaceEntry(_) if node.as_str().is_some() => {}
            _ if node.is_object() && !stray::is_bare_group(node) => self.events(node, lost),
            _ if stray::is_declared(node) || self.format == Format::PluginHooks && !node.is_null() => {
                let voids = self.format == Format::PluginHooks || node.items_or_self().iter().any(Node::is_object);
                let lost = self.fault(FaultKind::HooksNotObject, node.span.clone(), voids, lost);
                node.items().iter().for_each(|item| self.listed_hook(item, &lost));
            }
            _ => {}
        }
    }

    /// An item of `"hooks": [{"event": ...}]`, a layout that Claude Code never had.
    fn listed_hook(&mut self, item: &Node, lost: &Lost) {
        if let Some(name) = item.get_str("event") {
            let faults = self.faults.len();
            self.group(item, &Under { name, event: event_meant(name) }, lost);
            self.faults.truncate(faults);
        }
    }

    fn events(&mut self, map: &Node, lost: &Lost) {
        for member in map.all_members() {
            let Member { key, key_span, node, .. } = member;
            let mut lost = self.unless_replaced(map, member, lost);
            let voids = stray::inside_event(member);
            if key == "hooks" && node.is_object() {
                let lost = self.fault(FaultKind::NestedHooks, key_span.clone(), voids, &lost);
                self.events(node, &lost);
                continue;
            }
            if Event::named(key).is_none() {
                // JSON has no comments, so people write them as keys.
                let is_remark =
                    !key.starts_with(char::is_alphabetic) || matches!(key.as_str(), "comment" | "description");
                if is_remark && !voids {
                    continue;
                }
                lost = self.fault(FaultKind::UnknownEvent(key.to_string()), key_span.clone(), voids, &lost);
            } else if voids {
                self.fault(FaultKind::StrayHooks(key.to_string()), key_span.clone(), true, &lost);
            }
            self.event_value(member, &lost);
        }
    }

    fn event_value(&mut self, member: &Member, lost: &Lost) {
        let under = Under { name: &member.key, event: event_meant(&member.key) };
        let node = &member.node;
        if node.is_array() {
            return node.items().iter().for_each(|group| self.group(group, &under, lost));
        }
        if node.is_null() || under.event.is_none() && !node.is_object() && node.as_str().is_none() {
            return;
        }
        let lost =
            self.fault(FaultKind::EventNotArray(member.key.to_string()), node.span.clone(), under.is_guard(), lost);
        if node.get("hooks").is_some() {
            self.group(node, &under, &lost);
        } else if node.as_str().is_some() || looks_like_handler(node) {
            self.handler(node, node, &under, &lost, false);
        }
    }

    fn group(&mut self, group: &Node, under: &Under, lost: &Lost) {
        let voids = under.is_guard();
        let mut lost_here = lost.clone();
        if let Some(matcher) = group.get("matcher").filter(|matcher| matcher.as_str().is_none()) {
            lost_here = self.fault(FaultKind::MatcherNotString, matcher.span.clone(), voids, lost);
        }
        let kind = match group.get("hooks") {
            Some(_) => return self.handlers_of(group, under, &lost_here),
            None if self.document.is_cut_short(group) => return,
            None if looks_like_handler(group) => FaultKind::HandlerWithoutGroup,
            None if group.is_object() => FaultKind::GroupWithoutHooks,
            None => FaultKind::GroupNotObject,
        };
        let lost = self.fault(kind, group.span.clone(), voids, lost);
        if group.as_str().is_some() || looks_like_handler(group) {
            self.handler(group, group, under, &lost, false);
        }
    }

    fn handlers_of(&mut self, group: &Node, under: &Under, lost: &Lost) {
        for member in group.all_members().iter().filter(|member| member.key == "hooks") {
            let mut lost = self.unless_replaced(group, member, lost);
            let list = &member.node;
            if !list.is_array() {
                lost = self.fault(FaultKind::GroupHooksNotArray, list.span.clone(), under.is_guard(), &lost);
            }
            let handlers = if list.is_null() { &[] } else { list.items_or_self() };
            handlers.iter().for_each(|node| self.handler(node, group, under, &lost, list.is_array()));
        }
    }

    /// A handler that is out of place is not checked: its fields follow some other layout.
    fn handler(&mut self, node: &Node, group: &Node, under: &Under, lost: &Lost, is_in_place: bool) {
        self.repeated_bytes += under.name.len() + group.get_str("matcher").map_or(0, str::len);
        if self.repeated_bytes > MAX_REPEATED_BYTES {
            return;
        }
        let handler = Handler::new(node.clone());
        let mut dropped = lost.clone();
        for (flaw, span) in if is_in_place { handler.flaws() } else { Vec::new() } {
            if !self.document.is_cut_short(node) || matches!(flaw, Flaw::UnknownType) {
                let reason = self.fault(FaultKind::Handler(flaw), span, under.is_guard(), lost);
                dropped = dropped.or(reason);
            }
        }
        let read_as =
            Event::named(under.name).filter(|_| self.source == Source::Agent).and_then(|event| event.in_agent);
        self.entries.push(Entry {
            event_name: read_as.unwrap_or(under.name).into(),
            event: read_as.map_or(under.event, Event::named),
            group: group.span.clone(),
            matcher: group.get("matcher").filter(|matcher| matcher.as_str().is_some()).cloned(),
            handler,
            dropped,
        });
    }
}

fn event_meant(key: &str) -> Option<&'static Event> {
    Event::named(key).or_else(|| Event::named(same_but_for_case(key, Event::names())?))
}

fn looks_like_handler(node: &Node) -> bool {
    node.members().any(|member| member.key == "type" || HandlerKind::requiring(&member.key).is_some())
}
