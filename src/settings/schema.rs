//! Generates the settings' JSON Schema.

use serde_json::{Map, Value, json};

use super::{
    Choice, Entry, Joined, Lookup, Radar, ScaledFile, SeriesFile, Slot, Spec, StormShape, Table, tag_of, write,
};

pub(crate) fn json_schema(root: &mut dyn Table) -> Value {
    let mut schema = json!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": "Landform scene" });
    if let (Some(schema), Value::Object(table)) = (schema.as_object_mut(), table(root)) {
        schema.extend(table);
    }
    schema
}

/// The schema of a table, with each entry's help and default, and the keys that are required or exclude each other.
fn table(table: &mut dyn Table) -> Value {
    let defaults: Vec<_> = table.entries().into_iter().map(default).collect();
    let mut properties = Map::new();
    let mut required = Vec::new();
    let mut exclusions = Map::new();
    for (Entry { spec, slot }, default) in table.entries().into_iter().zip(defaults) {
        // Describing a choice leaves its last option chosen, which must not happen to a tag.
        let mut schema = if spec.is_tag { json!({}) } else { value(slot, &spec) };
        let unit = if spec.unit.is_empty() { String::new() } else { format!(" ({})", spec.unit) };
        schema["description"] = format!("{}{unit}", spec.help()).into();
        default.into_iter().for_each(|default| schema["default"] = default);
        properties.insert(spec.name.into(), schema);
        required.extend(spec.required.then_some(spec.name));
        exclusions.extend(spec.excludes.map(|other| (spec.name.into(), json!({ "not": { "required": [other] } }))));
    }
    let mut schema = object(properties.into(), &required);
    if !exclusions.is_empty() {
        schema["dependencies"] = exclusions.into();
    }
    schema
}

/// Returns a setting's default. Tables, lists and required settings have none.
fn default(Entry { spec, slot }: Entry) -> Option<Value> {
    if spec.required || matches!(slot, Slot::Table(_) | Slot::List(_)) {
        return None;
    }
    serde_json::from_str(&write::value(slot)?.to_string()).ok()
}

/// The schema of one setting, which allows every form in which it can be written.
fn value(slot: Slot, spec: &Spec) -> Value {
    let bounded = |kind: &str| json!({ "type": kind, "minimum": spec.limits[0], "maximum": spec.limits[1] });
    let number = bounded("number");
    let path = json!({ "type": "string", "minLength": 1 });
    let pair = |items: Value| json!({ "type": "array", "items": items, "minItems": 2, "maxItems": 2 });
    let points = json!({ "type": "array", "items": pair(json!([{ "type": "number" }, number])), "minItems": 1 });
    match slot {
        Slot::Toggle(_) => json!({ "type": "boolean" }),
        Slot::Number(_) => number,
        Slot::Whole(_) => bounded("integer"),
        Slot::Text(_) if spec.takes_bare_value => json!({ "type": ["string", "integer"] }),
        Slot::Text(_) => json!({ "type": "string" }),
        Slot::File(_) => path,
        Slot::Files(_) => {
            json!({ "anyOf": [path, { "type": "array", "items": path, "minItems": 1, "maxItems": spec.max_items }] })
        }
        Slot::Color(_) => json!({ "type": "string", "pattern": "^#[0-9a-fA-F]{6}$" }),
        Slot::Field(_) => {
            let file = table(&mut Joined::<ScaledFile, Lookup>::default());
            let expression = object(json!({ "expression": { "type": "string" } }), &["expression"]);
            let steady = json!({ "anyOf": [number, path, file, expression] });
            let mut series = object(json!({ "series": { "anyOf": [points, path, number] } }), &["series"]);
            let mut forms = Vec::new();
            if spec.is_storm {
                let mut csv = table(&mut SeriesFile::default());
                series["properties"]["series"] = json!({ "anyOf": [points, path, number, csv] });
                for form in [&mut series, &mut csv] {
                    form["properties"]["shape"] = choice(&mut StormShape::default());
                }
                forms.extend([csv, table(&mut Radar::default())]);
            } else if !spec.is_over_years {
                return steady;
            }
            forms.push(series);
            forms.iter_mut().for_each(|form| form["properties"]["pattern"] = steady.clone());
            json!({ "anyOf": ([vec![steady, points], forms].concat()) })
        }
        Slot::Classes(_) => json!({ "anyOf": [path, { "type": "object", "additionalProperties": number }] }),
        Slot::Series(_) => json!({ "anyOf": [number, path, points, table(&mut SeriesFile::default())] }),
        Slot::Curve(_) => json!({ "anyOf": [number, points] }),
        Slot::Pair(slots) => pair(slots.into_iter().map(|slot| value(slot, spec)).collect()),
        Slot::Choice(choice) => self::choice(choice),
        Slot::Optional(optional) => value(optional.get_or_default(), spec),
        Slot::List(list) => {
            let items =
                json!({ "type": "array", "items": value(list.push_default(), spec), "maxItems": spec.max_items });
            if spec.takes_file { json!({ "anyOf": [items, path] }) } else { items }
        }
        Slot::Table(inner) if spec.templates.is_some() => json!({ "anyOf": [table(inner), { "type": "string" }] }),
        Slot::Table(inner) if spec.shorthand => {
            let whole = table(inner);
            let first = inner.entries().swap_remove(0);
            json!({ "anyOf": [whole, value(first.slot, &first.spec)] })
        }
        Slot::Table(inner) => match tag_of(inner).map(|tag| tag.names()) {
            Some(kinds) => json!({ "oneOf": (0..kinds.len()).map(|kind| of_kind(inner, kind)).collect::<Value>() }),
            None => table(inner),
        },
    }
}

/// The schema of a tagged table of one kind.
fn of_kind(tagged: &mut dyn Table, kind: usize) -> Value {
    let name = tag_of(tagged).map(|tag| {
        tag.choose(kind);
        tag.names()[kind]
    });
    let mut schema = table(tagged);
    schema["properties"][tagged.entries()[0].spec.name]["enum"] = json!([name]);
    schema
}

/// The schema of a choice: a plain name, `{ name = payload }` or a bare number. It leaves the last option chosen.
fn choice(choice: &mut dyn Choice) -> Value {
    let mut words = Vec::new();
    let mut forms = Vec::new();
    let is_bare = choice.has_bare_number();
    for (index, name) in choice.names().iter().enumerate() {
        choice.choose(index);
        if choice.payload().is_none_or(|payload| matches!(payload.slot, Slot::Optional(_))) {
            words.push(name);
        }
        match choice.payload().map(|payload| value(payload.slot, &payload.spec)) {
            Some(number) if is_bare => forms.push(number),
            Some(payload) => {
                let mut properties = choice.options().map_or(json!({}), |options| table(options)["properties"].take());
                properties[*name] = payload;
                forms.push(object(properties, &[name]));
            }
            None => {}
        }
    }
    let words = json!({ "enum": words });
    if forms.is_empty() { words } else { json!({ "anyOf": ([vec![words], forms].concat()) }) }
}

/// The schema of an object that has these properties and no others.
fn object(properties: Value, required: &[&str]) -> Value {
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}
