//! Points, lines and polygons: reading them from GeoJSON, and laying them on a grid.

mod crossings;
mod geojson;
mod rasterise;

pub(crate) use self::geojson::read_geojson;
pub(crate) use crossings::{Crossing, GridLine};

use serde_json::{Map, Value};

use crate::error::{Result, bail};

/// A thing on the map, with its attributes.
pub(crate) struct Feature {
    /// Its place in the file, from 1.
    pub number: usize,
    /// A multi-part geometry has several.
    pub shapes: Vec<Shape>,
    properties: Map<String, Value>,
}

pub(crate) enum Shape {
    Point(Vertex),
    Line(Vec<Vertex>),
    /// An outer ring, and then its holes.
    Polygon(Vec<Vec<Vertex>>),
}

#[derive(Clone, Copy)]
pub(crate) struct Vertex {
    /// In the terrain's map coordinates.
    pub at: [f64; 2],
    pub height: Option<f64>,
}

impl Feature {
    /// A property as text, by its name in any letter case. `None` if it is missing, null or blank.
    pub fn text(&self, name: &str) -> Option<String> {
        let in_any_case =
            || self.properties.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value);
        let text = match self.properties.get(name).or_else(in_any_case)? {
            Value::Null => return None,
            Value::String(text) => text.trim().to_owned(),
            other => other.to_string(),
        };
        Some(text).filter(|text| !text.is_empty())
    }

    /// A property as a number within `limits`. It may be text, and end in the `unit` that is expected.
    pub fn number(&self, name: &str, unit: &str, [low, high]: [f64; 2]) -> Result<Option<f64>> {
        let Some(text) = self.text(name) else { return Ok(None) };
        match text.strip_suffix(unit).unwrap_or(&text).trim().parse() {
            Ok(number) if (low..=high).contains(&number) => Ok(Some(number)),
            _ => bail!("feature {}: its `{name}` is `{text}`, and must be a number from {low} to {high}", self.number),
        }
    }

    /// The names of its properties, for a message.
    pub fn property_names(&self) -> String {
        let names: Vec<_> = self.properties.keys().take(12).map(|name| format!("`{name}`")).collect();
        if names.is_empty() { "none".into() } else { names.join(", ") }
    }
}

impl Shape {
    /// A line's vertices, those of each of a polygon's rings, or a point alone.
    pub fn paths(&self) -> Vec<&[Vertex]> {
        match self {
            Self::Point(vertex) => vec![std::slice::from_ref(vertex)],
            Self::Line(line) => vec![line],
            Self::Polygon(rings) => rings.iter().map(Vec::as_slice).collect(),
        }
    }

    fn vertices_mut(&mut self) -> Vec<&mut Vertex> {
        match self {
            Self::Point(vertex) => vec![vertex],
            Self::Line(line) => line.iter_mut().collect(),
            Self::Polygon(rings) => rings.iter_mut().flatten().collect(),
        }
    }
}
