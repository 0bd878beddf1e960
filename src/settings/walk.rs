//! Finds settings: by their dotted keys, or all of one kind.

use super::{Choice, Classes, Entry, Field, FileName, Series, Slot, Spec, Table};

/// Empties the optional entry called `name`.
pub(crate) fn clear_entry(table: &mut dyn Table, name: &str) {
    for entry in table.entries() {
        if let (true, Slot::Optional(optional)) = (entry.spec.name == name, entry.slot) {
            optional.clear();
        }
    }
}

/// Returns the table at a dotted key, creating any absent table on the way. An empty key is `root` itself.
pub(crate) fn table_at<'a>(root: &'a mut dyn Table, key: &str) -> Option<&'a mut dyn Table> {
    let step = |slot: Slot<'a>, name: &str| match slot {
        Slot::Table(table) => {
            table.entries().into_iter().find(|entry| entry.spec.name == name).map(|entry| get_or_create(entry.slot))
        }
        Slot::List(list) => item(list.items(), name),
        _ => None,
    };
    match key.split_terminator('.').try_fold(Slot::Table(root), step)? {
        Slot::Table(table) => Some(table),
        _ => None,
    }
}

/// Returns the setting at a dotted key, creating it if it is absent.
pub(crate) fn entry_at<'a>(root: &'a mut dyn Table, key: &str) -> Option<Entry<'a>> {
    let (table, name) = key.rsplit_once('.').unwrap_or(("", key));
    let entry = table_at(root, table)?.entries().into_iter().find(|entry| entry.spec.name == name)?;
    Some(Entry { slot: get_or_create(entry.slot), ..entry })
}

/// Returns the value inside an optional slot, creating it if it is absent.
fn get_or_create(slot: Slot<'_>) -> Slot<'_> {
    if let Slot::Optional(optional) = slot { optional.get_or_default() } else { slot }
}

/// Returns every setting that is not a table or a list, with its key. Absent ones are created.
pub(crate) fn leaves(table: &mut dyn Table) -> Vec<(String, Entry<'_>)> {
    let mut found = Vec::new();
    for Entry { spec, slot } in table.entries() {
        let inner: Vec<_> = match get_or_create(slot) {
            Slot::Table(table) => vec![(spec.name.to_owned(), Slot::Table(table))],
            Slot::List(list) => (0..).map(|index| format!("{}.{index}", spec.name)).zip(list.items()).collect(),
            slot => vec![(spec.name.to_owned(), slot)],
        };
        for (key, slot) in inner {
            match slot {
                Slot::Table(table) => {
                    found.extend(leaves(table).into_iter().map(|(rest, entry)| (format!("{key}.{rest}"), entry)))
                }
                slot => found.push((key, Entry { spec, slot })),
            }
        }
    }
    found
}

/// Returns every file that the settings refer to.
pub(crate) fn files_in(table: &mut dyn Table) -> Vec<&mut FileName> {
    fn within(slot: Slot<'_>) -> Vec<&mut FileName> {
        match slot {
            Slot::File(file) => vec![file],
            Slot::Field(Field { file, lookup, series, radar, .. }) => {
                let parts = [Slot::Table(lookup), Slot::Optional(series), Slot::Optional(radar)];
                file.iter_mut().chain(parts.into_iter().flat_map(within)).collect()
            }
            Slot::Classes(Classes::File(file)) => vec![file],
            Slot::Pair(slots) => slots.into_iter().flat_map(within).collect(),
            Slot::Files(files) => files.0.iter_mut().collect(),
            Slot::Series(Series::File(table)) => vec![&mut table.file],
            Slot::Choice(choice) => choice.payload().map_or(Vec::new(), |payload| within(payload.slot)),
            Slot::Optional(optional) => optional.present().map_or(Vec::new(), within),
            Slot::List(list) => list.items().into_iter().flat_map(within).collect(),
            Slot::Table(table) => files_in(table),
            _ => Vec::new(),
        }
    }
    table.entries().into_iter().flat_map(|entry| within(entry.slot)).collect()
}

/// Returns the path of every file that the settings refer to.
pub(crate) fn file_names(table: &mut dyn Table) -> Vec<String> {
    files_in(table).into_iter().map(|file| file.0.clone()).collect()
}

/// The TOML text of the setting at a dotted key. `None` if it is absent, or a table or list item on the way is.
pub(crate) fn value_at(root: &mut dyn Table, key: &str) -> Option<String> {
    fn child<'a>(slot: Slot<'a>, name: &str) -> Option<Slot<'a>> {
        match slot {
            Slot::Optional(optional) => child(optional.present()?, name),
            Slot::Table(table) => Some(table.entries().into_iter().find(|entry| entry.spec.name == name)?.slot),
            Slot::List(list) => item(list.items(), name),
            _ => None,
        }
    }
    super::write::value(key.split('.').try_fold(Slot::Table(root), child)?).map(|value| value.to_string())
}

/// The index of a list's item, from that index as text or from the value of one of its text entries, such as its name.
pub(super) fn item_index(items: &mut [Slot], name: &str) -> Option<usize> {
    let is_named = |item: &mut Slot| match item {
        Slot::Table(table) => {
            table.entries().iter().any(|entry| matches!(&entry.slot, Slot::Text(text) if **text == name))
        }
        _ => false,
    };
    name.parse().ok().or_else(|| items.iter_mut().position(is_named))
}

fn item<'a>(mut items: Vec<Slot<'a>>, name: &str) -> Option<Slot<'a>> {
    let index = item_index(&mut items, name)?;
    items.into_iter().nth(index)
}

/// The choice that decides which other keys a table has, if it has one.
pub(crate) fn tag_of(table: &mut dyn Table) -> Option<&mut dyn Choice> {
    match table.entries().into_iter().next()? {
        Entry { spec, slot: Slot::Choice(tag) } if spec.is_tag => Some(tag),
        _ => None,
    }
}

/// Calls `visitor` with the key of each text and each field that is present in or under a setting.
pub(crate) fn visit(key: &str, spec: &Spec, slot: Slot, visitor: &mut dyn FnMut(&str, &Spec, Slot)) {
    match slot {
        Slot::Optional(optional) => optional.present().into_iter().for_each(|slot| visit(key, spec, slot, visitor)),
        Slot::List(list) => {
            for (index, item) in list.items().into_iter().enumerate().filter(|(_, item)| matches!(item, Slot::Table(_)))
            {
                visit(&format!("{key}.{index}"), spec, item, visitor);
            }
        }
        Slot::Table(table) => {
            for Entry { spec, slot } in table.entries() {
                visit(&format!("{key}.{}", spec.name), &spec, slot, visitor);
            }
        }
        Slot::Pair(slots) => slots.into_iter().for_each(|slot| visit(key, spec, slot, visitor)),
        Slot::Text(_) | Slot::Field(_) => visitor(key, spec, slot),
        _ => {}
    }
}

/// Whether one of a table's settings has any effect, under the present value of the sibling that it needs.
pub(crate) fn applies(table: &mut dyn Table, spec: &Spec) -> bool {
    let Some((sibling, choices)) = spec.needs else { return true };
    let is_among = |name: &str| choices.is_empty() || choices.contains(&name);
    value_at(table, sibling).is_some_and(|text| is_among(text.trim_matches('"')))
}
