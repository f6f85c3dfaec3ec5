//! The format is described in docs/json.md.

use serde_json::{Value, json};

use crate::audit::{Effect, Inventory, Item, Needs};
use crate::script::Inflow;

pub fn json(inventories: &[Inventory]) -> Value {
    let mut effects = Vec::new();
    let mut runs = Vec::new();
    for inventory in inventories {
        let mut notable: Vec<_> = inventory.effects().filter(|(_, effect)| effect.kind.is_notable()).collect();
        notable.sort_by_key(|(_, effect)| effect.kind);
        effects.extend(notable.into_iter().map(|(item, effect)| with_item(effect_json(effect), item, inventory)));
        for item in &inventory.items {
            let Some(command) = item.runs() else { continue };
            let run = json!({
                "command": command,
                "when": item.when,
                "summary": item.summary(),
                "programs": item.programs,
                "file": item.place.file.to_string_lossy(),
                "line": item.place.line,
            });
            runs.push(with_item(run, item, inventory));
        }
    }
    let projects: Vec<_> = inventories.iter().map(|inventory| inventory.root.to_string_lossy()).collect();
    json!({"version": 1, "projects": projects, "effects": effects, "runs": runs})
}

pub fn effect_json(effect: &Effect) -> Value {
    json!({
        "kind": effect.kind,
        "target": effect.target,
        "text": effect.text,
        "sends": effect.sends.iter().map(|inflow| name_of(*inflow)).collect::<Vec<_>>(),
        "file": effect.place.file.to_string_lossy(),
        "line": effect.place.line,
    })
}

fn with_item(mut row: Value, item: &Item, inventory: &Inventory) -> Value {
    row["hook"] = json!(item.hook.as_ref().map(|hook| &hook.id));
    row["name"] = json!(item.name);
    row["needs"] = json!(item.needs);
    row["without_trust"] = json!(item.needs == Needs::Nothing && item.obstacle.is_none());
    row["inactive"] = json!(item.obstacle);
    row["project"] = json!(inventory.root.to_string_lossy());
    row
}

fn name_of(inflow: Inflow) -> &'static str {
    match inflow {
        Inflow::Prompt => "prompt",
        Inflow::Event => "event",
        Inflow::Transcript => "transcript",
        Inflow::File => "file",
        Inflow::Variable => "variable",
        Inflow::Download => "download",
    }
}
