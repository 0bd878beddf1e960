//! The terrain types of an empty `[surface]` table. They use no altitude, so they fit any map.

use super::settings::{Range, TerrainType};
use crate::settings::Color;

fn above(from: f64, fade: f64) -> Option<Range> {
    Some(Range { from: Some(from), to: None, fade })
}

fn kind(name: &str, priority: f64, color: u32, tint: u32) -> TerrainType {
    TerrainType {
        name: name.into(),
        priority,
        color: Color::hex(color),
        tint: Some(Color::hex(tint)),
        ..Default::default()
    }
}

pub(super) fn types() -> Vec<TerrainType> {
    vec![
        TerrainType { rockiness: 0.3, water: above(0.15, 0.15), ..kind("mud", 3.0, 0x6b5d48, 0x57503f) },
        TerrainType { rockiness: 1.0, slope: above(40.0, 8.0), ..kind("rock", 2.0, 0x7a746a, 0x55524d) },
        TerrainType { grass: 0.3, trees: 0.9, noise: above(0.45, 0.25), ..kind("forest", 1.0, 0x39492a, 0x41492a) },
        TerrainType { grass: 1.0, trees: 0.01, ..kind("meadow", 0.0, 0x566d35, 0x77793f) },
    ]
}
