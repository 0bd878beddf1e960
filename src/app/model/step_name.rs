//! Names a step of the history after the settings that it changed.

use crate::scene::Settings;
use crate::settings::{Entry, Slot, Table, value_text};
use crate::stack::StackEntry;

pub(super) fn name_of_change(before: &Settings, after: &Settings) -> String {
    if before.stack != after.stack {
        return name_of_stack_change(&before.stack, &after.stack);
    }
    match first_difference(&mut before.clone(), &mut after.clone()).as_deref() {
        Some("surface.types") => "Change the terrain types".into(),
        Some(key) => format!("Set {key}"),
        None => "Change settings".into(),
    }
}

fn name_of_stack_change(before: &[StackEntry], after: &[StackEntry]) -> String {
    let index = before.iter().zip(after).take_while(|(old, new)| old == new).count();
    match after.len().cmp(&before.len()) {
        std::cmp::Ordering::Greater => format!("Add {}", after[index].title()),
        std::cmp::Ordering::Less => format!("Remove {}", before[index].title()),
        _ if after[index + 1..].contains(&before[index]) => "Reorder the stack".into(),
        _ => {
            let title = after[index].title();
            match first_difference(&mut before[index].clone(), &mut after[index].clone()).unwrap_or_default().as_str() {
                "at" => format!("Move {title}"),
                "rotation" => format!("Turn {title}"),
                "radius" => format!("Resize {title}"),
                "path" => format!("Reshape {title}"),
                "seed" => format!("Reseed {title}"),
                "strokes" => format!("Stroke on {title}"),
                "enabled" => format!("Switch {title} {}", if after[index].is_enabled() { "on" } else { "off" }),
                key => format!("Set {key} of {title}"),
            }
        }
    }
}

/// The dotted key of the first setting in which two tables of one type differ.
fn first_difference(before: &mut dyn Table, after: &mut dyn Table) -> Option<String> {
    fn present(slot: Slot<'_>) -> Option<Slot<'_>> {
        if let Slot::Optional(optional) = slot { optional.present() } else { Some(slot) }
    }
    before.entries().into_iter().zip(after.entries()).find_map(|(Entry { spec, slot: old }, new)| {
        match (present(old), present(new.slot)) {
            (Some(Slot::Table(old)), Some(Slot::Table(new))) => {
                first_difference(old, new).map(|key| format!("{}.{key}", spec.name))
            }
            (old, new) => (old.map(value_text) != new.map(value_text)).then(|| spec.name.to_owned()),
        }
    })
}
