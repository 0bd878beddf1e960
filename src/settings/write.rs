//! Writes settings as TOML. Every value is written out, so the text does not depend on defaults.

use toml_edit::{Array, DocumentMut, InlineTable, Item, Value};

use super::{Classes, Color, Curve, Entry, Field, Files, Series, Setting, Slot, StormShape, Table};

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
    let written = |Entry { spec, slot }: Entry| {
        // An empty list stands for an absent one where another key may take its place.
        let is_absent = |value: &Value| spec.excludes.is_some() && value.as_array().is_some_and(Array::is_empty);
        Some((spec.name, value(slot).filter(|value| !is_absent(value))?))
    };
    table.entries().into_iter().filter_map(written).collect()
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
        Slot::Field(field) => self::field(field)?,
        Slot::Series(Series::Constant(value)) => (*value).into(),
        Slot::Classes(Classes::File(file)) => file.0.as_str().into(),
        Slot::Classes(Classes::Listed(classes)) => {
            InlineTable::from_iter(classes.iter().map(|(class, value)| (class.as_str(), *value))).into()
        }
        Slot::Series(Series::Points(points)) | Slot::Curve(Curve { points }) => {
            points.iter().map(|point| Array::from_iter(*point)).collect()
        }
        Slot::Pair(slots) => slots.into_iter().filter_map(value).collect(),
        Slot::Choice(choice) => {
            let name = choice.names()[choice.chosen()];
            let is_bare = choice.has_bare_number();
            match choice.payload().and_then(|payload| value(payload.slot)) {
                Some(payload) if is_bare => payload,
                Some(payload) => {
                    let mut table = InlineTable::from_iter([(name, payload)]);
                    table.extend(choice.options().map(inline_table).unwrap_or_default());
                    table.into()
                }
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

/// Returns a field in the shortest of its forms.
fn field(field: &mut Field) -> Option<Value> {
    let mut pattern = field.pattern();
    let mut table = InlineTable::new();
    if let Some(radar) = &mut field.radar {
        table = inline_table(radar);
    } else if let Some(series) = &mut field.series {
        let series = value(series.slot())?;
        if pattern == Field::uniform(1.0) && field.shape == StormShape::Auto && series.is_array() {
            return Some(series);
        }
        table.insert("series", series);
        table.extend(
            value(field.shape.slot()).filter(|_| field.shape != StormShape::Auto).map(|shape| ("shape", shape)),
        );
    } else if let Some(text) = &field.expression {
        table.insert("expression", text.as_str().into());
    } else if let Some(file) = &field.file {
        table.extend([("file", Value::from(file.0.as_str())), ("scale", field.scale.into())]);
        table.extend(inline_table(&mut field.lookup));
    } else {
        return Some(field.scale.into());
    }
    if field.varies_with_time() {
        table.insert("pattern", self::field(&mut pattern)?);
    }
    Some(table.into())
}
