//! Gathers the findings that a reader would take for repetitions.

use rustc_hash::FxHashMap;

use crate::lint::Finding;

/// Findings of one rule and severity that are in one file, or say the same, as those about a shared script do.
pub struct Group<'a> {
    pub first: &'a Finding,
    /// All the others.
    pub repeats: Vec<Repeat<'a>>,
}

/// One or more findings with the same message and help.
pub type Repeat<'a> = Vec<&'a Finding>;

/// In the order of their first findings.
pub fn of<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<Group<'a>> {
    let mut groups: Vec<Group> = Vec::new();
    let mut group_of_file = FxHashMap::default();
    let mut group_of_message = FxHashMap::default();
    let mut repeat_of_text = FxHashMap::default();
    for finding in findings {
        let file = (finding.rule.name, finding.severity, &finding.place.path);
        let message = (finding.rule.name, finding.severity, &finding.message);
        let known = group_of_file.get(&file).or(group_of_message.get(&message)).copied();
        let index = known.unwrap_or(groups.len());
        group_of_file.entry(file).or_insert(index);
        group_of_message.entry(message).or_insert(index);
        let Some(Group { repeats, .. }) = groups.get_mut(index) else {
            groups.push(Group { first: finding, repeats: Vec::new() });
            continue;
        };
        let repeat = *repeat_of_text.entry((index, &finding.message, &finding.help)).or_insert(repeats.len());
        match repeats.get_mut(repeat) {
            Some(repeat) => repeat.push(finding),
            None => repeats.push(vec![finding]),
        }
    }
    groups
}
