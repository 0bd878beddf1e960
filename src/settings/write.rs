//! Writes settings as TOML. Every value is written out, so the text does not depend on defaults.

use toml_edit::{Array, DocumentMut, InlineTable, Item, Value};

use super::{Color, Curve, Field, Files, Series, Slot, Table};

/// Returns a whole TOML document, with a `[heading]` for each top-level table.
pub(crate) fn to_toml(root: &mut dyn Table) -> String {
    let mut document = DocumentMut::new();
    for (name, value) in inline_table(root) {
        document[name.as_str()] = match value {
            Value::InlineTable(table) => Item::Table(table.into_table()),
            plain => Item::Value(plain),
        };
    }
    document.to_string()
}

/// Returns one value as TOML text, which is empty for an absent setting.
pub(crate) fn value_text(slot: Slot) -> String {
    value(slot).map_or(String::new(), |value| value.to_string())
}

fn inline_table(table: &mut dyn Table) -> InlineTable {
    table.entries().into_iter().filter_map(|entry| Some((entry.spec.name, value(entry.slot)?))).collect()
}

/// Returns a setting as a TOML value, or `None` if it is absent.
pub(super) fn value(slot: Slot) -> Option<Value> {
    Some(match slot {
        Slot::Toggle(on) => (*on).into(),
        Slot::Number(number) => (*number).into(),
        Slot::Whole(whole) => i64::from(*whole).into(),
        Slot::Text(text) => text.as_str().into(),
        Slot::File(file) => file.0.as_str().into(),
        Slot::Files(Files(files)) if files.len() == 1 => files[0].0.as_str().into(),
        Slot::Files(Files(files)) => files.iter().map(|file| file.0.as_str()).collect(),
        Slot::Series(Series::File(table)) if table.is_bare() => table.file.0.as_str().into(),
        Slot::Series(Series::File(table)) => inline_table(&mut **table).into(),
        Slot::Color(Color([red, green, blue])) => format!("#{red:02x}{green:02x}{blue:02x}").into(),
        Slot::Field(Field { scale, file, expression, series: Some(series) }) => {
            let mut pattern = Field { scale: *scale, file: file.clone(), expression: expression.clone(), series: None };
            let series = value(Slot::Series(series))?;
            if pattern == Field::uniform(1.0) && series.is_array() {
                return Some(series);
            }
            InlineTable::from_iter([("series", series), ("pattern", value(Slot::Field(&mut pattern))?)]).into()
        }
        Slot::Field(Field { expression: Some(text), .. }) => {
            InlineTable::from_iter([("expression", Value::from(text.as_str()))]).into()
        }
        Slot::Field(Field { scale, file: None, .. }) | Slot::Series(Series::Constant(scale)) => (*scale).into(),
        Slot::Field(Field { scale, file: Some(file), .. }) => {
            InlineTable::from_iter([("file", Value::from(file.0.as_str())), ("scale", Value::from(*scale))]).into()
        }
        Slot::Series(Series::Points(points)) | Slot::Curve(Curve { points }) => {
            points.iter().map(|point| Array::from_iter(*point)).collect()
        }
        Slot::Pair(slots) => slots.into_iter().filter_map(value).collect(),
        Slot::Choice(choice) => {
            let name = choice.names()[choice.chosen()];
            let is_bare = choice.has_bare_number();
            match choice.payload() {
                Some(payload) if is_bare => value(payload.slot)?,
                Some(payload) => InlineTable::from_iter([(name, value(payload.slot)?)]).into(),
                None => name.into(),
            }
        }
        Slot::Optional(optional) => value(optional.present()?)?,
        Slot::List(list) => {
            let mut array: Array = list.items().into_iter().filter_map(value).collect();
            let tables = array.iter_mut().filter(|item| item.is_inline_table());
            tables.for_each(|item| item.decor_mut().set_prefix("\n    "));
            array.into()
        }
        Slot::Table(table) => inline_table(table).into(),
    })
}
