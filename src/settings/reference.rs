//! Generates the settings' reference page.

use std::collections::HashMap;

use super::{Entry, Slot, Spec, Table, tag_of, write};

const HEADINGS: &str = "| Key | Type | Default | Limits | Meaning |\n| --- | --- | --- | --- | --- |\n";

/// Returns the page, with a section for `root` and for each table within it.
pub(crate) fn markdown(root: &mut dyn Table) -> String {
    let mut page = String::new();
    section(root, "", "Keys at the top of the file.", &mut page, &mut HashMap::new());
    page
}

/// Appends a table's section. `seen` maps the rows of earlier tables to their titles, so that a repeated table is
/// listed once.
fn section(table: &mut dyn Table, path: &str, help: &str, page: &mut String, seen: &mut HashMap<String, String>) {
    if tag_of(table).is_some() {
        return tagged_sections(table, path, help, page);
    }
    let rows = rows(table).concat();
    let title = if path.is_empty() { "Top level".to_owned() } else { format!("`{path}`") };
    if let Some(first) = seen.get(&rows) {
        // Siblings with the same keys, such as a rule's inputs, need no section each.
        if parent(first) != parent(&title) {
            *page += &format!("\n## {title}\n\n{help} Its keys are those of {first}.\n");
            seen.insert(rows, title);
        }
        return;
    }
    *page += &format!("\n## {title}\n\n{help}\n\n{HEADINGS}{rows}");
    seen.insert(rows, title);
    for Entry { spec, slot } in table.entries() {
        if let Some(inner) = inner_table(slot) {
            section(inner, format!("{path}.{}", spec.name).trim_start_matches('.'), spec.help(), page, seen);
        }
    }
}

/// A row for each of a table's keys.
fn rows(table: &mut dyn Table) -> Vec<String> {
    let defaults: Vec<_> = table.entries().into_iter().map(default).collect();
    let row = |(Entry { spec, slot }, default)| {
        let (kind, limits) = describe(slot, &spec);
        let timing = if spec.at_start { " *At the start.*" } else { "" };
        format!("| `{}` | {kind} | {default} | {limits} | {}{timing} |\n", spec.name, spec.help())
    };
    table.entries().into_iter().zip(defaults).map(row).collect()
}

/// Appends a section for the keys that every kind of a tagged table has, and one for the rest of each kind. A key that
/// an earlier section lists in the same words is only named.
fn tagged_sections(table: &mut dyn Table, path: &str, help: &str, page: &mut String) {
    let names = tag_of(table).map_or(&[][..], |tag| tag.names());
    let mut rows_of = |kind: usize| {
        tag_of(table).into_iter().for_each(|tag| tag.choose(kind));
        rows(table)
    };
    let kinds: Vec<_> = (0..names.len()).map(&mut rows_of).collect();
    let common: Vec<_> = kinds[0].iter().filter(|row| kinds.iter().all(|rows| rows.contains(row))).cloned().collect();
    *page += &format!("\n## `{path}`\n\n{help}\n\n{HEADINGS}{}", common.concat());
    for (kind, (name, rows)) in names.iter().zip(kinds).enumerate() {
        let own = rows.into_iter().filter(|row| !common.contains(row));
        let (listed, new): (Vec<_>, Vec<_>) = own.partition(|row| page.contains(row));
        *page += &format!("\n### `{name}`\n\n");
        if !listed.is_empty() {
            let keys: Vec<_> = listed.iter().filter_map(|row| row.split(' ').nth(1)).collect();
            *page += &format!("As above: {}.\n{}", keys.join(", "), if new.is_empty() { "" } else { "\n" });
        }
        if !new.is_empty() {
            *page += &format!("{HEADINGS}{}", new.concat());
        }
        tag_of(table).into_iter().for_each(|tag| tag.choose(kind));
        for Entry { spec, slot } in table.entries() {
            if let Some(inner) =
                inner_table(slot).map(|inner| self::rows(inner).concat()).filter(|rows| !page.contains(rows))
            {
                *page += &format!("\nThe keys of `{}`:\n\n{HEADINGS}{inner}", spec.name);
            }
        }
    }
}

/// A dotted title without its last part.
fn parent(title: &str) -> &str {
    title.rsplit_once('.').map_or("", |(parent, _)| parent)
}

/// The text of a setting's Default column.
fn default(entry: Entry) -> String {
    match entry.slot {
        _ if entry.spec.required => "required".into(),
        Slot::Table(_) => String::new(),
        Slot::List(list) => format!("{} items", list.items().len()),
        slot => write::value(slot).map_or("absent".into(), |value| format!("`{value}`")),
    }
}

/// The texts of a setting's Type and Limits columns.
fn describe(slot: Slot, spec: &Spec) -> (String, String) {
    let [low, high] = spec.limits;
    // A lower limit of -1e9 is the default, and stands for no limits.
    let limits =
        if low <= -1e9 { spec.unit.to_owned() } else { format!("{low} to {high} {}", spec.unit).trim_end().to_owned() };
    let (kind, limits) = match slot {
        Slot::Toggle(_) => ("true or false", String::new()),
        Slot::Number(_) => ("number", limits),
        Slot::Whole(_) => ("whole number", limits),
        Slot::Text(_) => ("text", String::new()),
        Slot::File(_) => ("path", String::new()),
        Slot::Files(_) => ("path, or list of paths", format!("up to {}", spec.max_items)),
        Slot::Color(_) => ("colour", String::new()),
        Slot::Field(_) if spec.is_over_years => ("field, or series in years", limits),
        Slot::Field(_) if spec.is_storm => ("field, or storm", limits),
        Slot::Field(_) => ("field", limits),
        Slot::Classes(_) => ("table of classes", limits),
        Slot::Series(_) => ("series", limits),
        Slot::Curve(_) => ("curve", limits),
        Slot::Pair(_) => ("pair", limits),
        Slot::Choice(choice) => ("choice", choice.names().join(", ")),
        Slot::Optional(optional) => return describe(optional.get_or_default(), spec),
        Slot::List(list) => {
            let kind = match list.push_default() {
                Slot::Pair(_) if spec.is_point => "list of points",
                Slot::Pair(_) => "list of pairs",
                Slot::Number(_) => "list of numbers",
                Slot::Color(_) => "list of colours",
                _ if spec.takes_file => "list of tables, or path",
                _ => "list of tables",
            };
            (kind, format!("up to {}", spec.max_items))
        }
        Slot::Table(_) => ("table", String::new()),
    };
    (kind.to_owned(), limits)
}

/// The table that a setting holds, if any. One with defaults is created for an absent table, and for a list.
fn inner_table(slot: Slot<'_>) -> Option<&mut dyn Table> {
    match slot {
        Slot::Table(table) => Some(table),
        Slot::Optional(optional) => inner_table(optional.get_or_default()),
        Slot::List(list) => inner_table(list.push_default()),
        _ => None,
    }
}
