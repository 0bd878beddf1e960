//! Edits a TOML text as little as possible, so that its comments and its layout survive.

use toml_edit::{Decor, DocumentMut, InlineTable, Item, RawString, Value};

use super::{List, Slot, Spec, Table, tag_of, write};
use crate::error::{Error, Result};

/// Returns `text` with every setting in which `new` differs from `old` written into it. As a side effect, an optional
/// setting that only `new` has is created in `old` with its default.
pub(crate) fn edited(text: &str, old: &mut dyn Table, new: &mut dyn Table) -> Result<String> {
    let mut document: DocumentMut = text.parse().map_err(Error::new)?;
    table(document.as_item_mut(), old, new, true);
    let edited = document.to_string();
    Ok(if text.contains("\r\n") { edited.replace("\r\n", "\n").replace('\n', "\r\n") } else { edited })
}

/// Updates a TOML table from `old` to `new`, key by key.
fn table(item: &mut Item, old: &mut dyn Table, new: &mut dyn Table, is_root: bool) {
    let Some(written) = item.as_table_like_mut() else { return };
    let to_values =
        |table: &mut dyn Table| table.entries().into_iter().map(|entry| write::value(entry.slot)).collect::<Vec<_>>();
    let mut orphaned_comments = String::new();
    let mut toml_values = [to_values(old), to_values(new)].map(Vec::into_iter);
    for (old, new) in old.entries().into_iter().zip(new.entries()) {
        let spec = new.spec;
        let [before, after] = toml_values.each_mut().map(|values| values.next().flatten());
        let Some(after) = after else {
            if before.is_some() {
                let above = written.key(spec.name).and_then(|key| key.leaf_decor().prefix()?.as_str());
                orphaned_comments.extend(above.filter(|above| above.contains('#')).map(str::to_owned));
                written.remove(spec.name);
            }
            continue;
        };
        let is_missing = !written.contains_key(spec.name);
        if before.is_some_and(|before| before.to_string() == after.to_string()) && !(spec.required && is_missing) {
            continue;
        }
        let [old, new] =
            [old.slot, new.slot].map(|slot| if let Slot::Optional(slot) = slot { slot.get_or_default() } else { slot });
        if is_missing {
            // This is a placeholder of the right shape, which `change` fills in below.
            let blank = match new {
                Slot::Table(_) if is_root => toml_edit::table(),
                Slot::List(_) if is_root => toml_edit::array(),
                Slot::Table(_) => InlineTable::new().into(),
                _ => false.into(),
            };
            written.insert(spec.name, blank);
        }
        written
            .get_mut(spec.name)
            .into_iter()
            .zip([(old, new, after)])
            .for_each(|(item, (old, new, whole))| change(item, &spec, old, new, whole));
    }
    // Comments above a removed key move to the top of its table.
    let decor = |decor: &mut Decor| {
        decor.set_prefix(orphaned_comments.clone() + decor.prefix().and_then(RawString::as_str).unwrap_or_default())
    };
    if let Some(table) = item.as_table_mut().filter(|_| !orphaned_comments.is_empty()) {
        let first = table.iter_mut().find(|(_, item)| item.is_value()).map(|(mut key, _)| decor(key.leaf_decor_mut()));
        first.unwrap_or_else(|| decor(table.decor_mut()));
    }
    // The mere presence of a table turns its system on, so an empty one must still be written out.
    match item {
        Item::Table(table) if table.is_empty() => {
            table.set_dotted(false);
            table.set_implicit(false);
        }
        Item::Value(Value::InlineTable(table)) if table.is_empty() => table.set_dotted(false),
        _ => {}
    }
}

/// Updates one TOML item from `old` to `new`. `whole` is `new` written out in full.
fn change<'a>(item: &mut Item, spec: &Spec, mut old: Slot<'a>, mut new: Slot<'a>, whole: Value) {
    // Three kinds of table cannot be edited key by key, and are replaced whole: one that may be written as a single
    // value for all its entries, one whose `name` or `like` has changed, as that selects the template for its defaults,
    // and one whose tag has changed.
    let [old_tag, new_tag] = [&mut old, &mut new].map(|slot| match slot {
        Slot::Table(table) => tag_of(*table).map(|tag| tag.chosen()),
        _ => None,
    });
    let is_renamed =
        |key| item.get(key).and_then(Item::as_str) != whole.as_inline_table().and_then(|all| all.get(key)?.as_str());
    let has_new_template = spec.templates.is_some() && ["name", "like"].into_iter().any(is_renamed);
    let can_edit_by_key = !spec.shorthand && !has_new_template && old_tag == new_tag;
    match (old, new) {
        (Slot::Table(old), Slot::Table(new)) if item.is_table_like() && can_edit_by_key => table(item, old, new, false),
        (Slot::List(old), Slot::List(new)) if item.is_array() || item.is_array_of_tables() => {
            list(item, spec, old, new)
        }
        _ => match (item, whole) {
            (Item::Value(value), mut whole) => {
                *whole.decor_mut() = value.decor().clone();
                *value = whole;
            }
            (Item::Table(table), Value::InlineTable(whole)) => {
                table.clear();
                table.extend(whole);
            }
            (item, whole) => *item = whole.into(),
        },
    }
}

/// Updates a TOML list. Unchanged items at its start and its end stay as they were written.
fn list(item: &mut Item, spec: &Spec, old: &mut dyn List, new: &mut dyn List) {
    let to_values = |list: &mut dyn List| list.items().into_iter().filter_map(write::value).collect::<Vec<_>>();
    let before = to_values(old);
    let after = to_values(new);
    let is_same = |(before, after): &(&Value, &Value)| before.to_string() == after.to_string();
    // This counts the items at the end that have not changed.
    let tail = before.iter().rev().zip(after.iter().rev()).take_while(is_same).count();
    let mut items: Vec<Item> = match &*item {
        Item::ArrayOfTables(tables) => tables.iter().cloned().map(Item::Table).collect(),
        values => values.as_array().into_iter().flatten().cloned().map(Item::Value).collect(),
    };
    let kept = items.split_off(items.len().saturating_sub(tail));
    items.truncate(after.len() - tail);
    for ((item, (old, new)), pair) in
        items.iter_mut().zip(old.items().into_iter().zip(new.items())).zip(before.iter().zip(&after))
    {
        if !is_same(&pair) {
            change(item, spec, old, new, pair.1.clone());
        }
    }
    let indent = |value: &Value| if value.is_inline_table() { "\n    " } else { " " };
    let added = after[items.len()..after.len() - tail]
        .iter()
        .map(|value| Item::Value(value.clone().decorated(indent(value), "")));
    let items: Vec<_> = items.iter().cloned().chain(added).chain(kept).collect();
    match item {
        Item::Value(Value::Array(array)) => {
            array.clear();
            items.into_iter().filter_map(|item| item.into_value().ok()).for_each(|value| array.push_formatted(value));
        }
        _ if items.is_empty() => *item = toml_edit::Array::new().into(),
        _ => *item = Item::ArrayOfTables(items.into_iter().filter_map(|item| item.into_table().ok()).collect()),
    }
}
