//! Configuration that lies in a submodule. Both sides read that from the disk, so only its commit can be compared.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::side::Side;
use super::{ChangeKind, SettingChange};
use crate::audit::FileLine;

pub fn changes(old: &Side, new: &Side) -> Vec<SettingChange> {
    let mut moved = BTreeMap::new();
    for path in places_of_configuration(old).into_iter().chain(places_of_configuration(new)) {
        if let (Some(was), Some(is)) = (old.submodule_holding(&path), new.submodule_holding(&path))
            && was != is
        {
            let detail =
                format!("it went from {:.7} to {:.7}; what it configures is not compared", was.commit, is.commit);
            moved.insert(is.folder, detail);
        }
    }
    let change = |(folder, detail): (PathBuf, String)| {
        let name = format!("submodule {}", new.environment.display(&folder));
        let place = FileLine { file: new.environment.project.join(".gitmodules"), line: 1 };
        SettingChange::new(ChangeKind::Changed, name, place, vec![detail])
    };
    moved.into_iter().map(change).collect()
}

/// The folders too, since a submodule may have lost all that it configured, or may not be checked out.
fn places_of_configuration(side: &Side) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = side.inventory.items.iter().map(|item| item.place.file.clone()).collect();
    for name in ["skills", "commands", "agents"] {
        let folder = side.environment.project.join(".claude").join(name);
        paths.extend(side.files().into_iter().flat_map(|files| files.list(&folder)).map(|(path, _)| path));
        paths.push(folder);
    }
    paths
}
