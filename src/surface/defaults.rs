//! The terrain types of an empty `[surface]` table. They use no absolute altitude, so they fit any map.

use super::settings::{Range, TerrainType};
use crate::settings::Color;

fn above(from: f64, fade: f64) -> Option<Range> {
    Some(Range { from: Some(from), to: None, fade })
}

fn below(to: f64, fade: f64) -> Option<Range> {
    Some(Range { from: None, to: Some(to), fade })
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

pub(super) fn alpine() -> Vec<TerrainType> {
    vec![
        TerrainType { rockiness: 0.3, water: above(0.2, 0.2), ..kind("riverbed", 7.0, 0x777062, 0x5c574c) },
        TerrainType {
            height: above(0.74, 0.16),
            slope: below(43.0, 12.0),
            water: below(0.05, 0.04),
            ..kind("snow", 6.0, 0xf0f3f7, 0xe0e7f0)
        },
        TerrainType { rockiness: 1.0, slope: above(40.0, 10.0), ..kind("rock", 5.0, 0x75716a, 0x4c4b4a) },
        TerrainType { rockiness: 0.2, change: above(0.5, 0.5), ..kind("silt", 4.0, 0x7d735c, 0x696350) },
        TerrainType { rockiness: 0.6, height: above(0.58, 0.22), ..kind("scree", 3.0, 0x7c766b, 0x5e5a52) },
        TerrainType { rockiness: 0.5, change: below(-0.4, 0.5), ..kind("gully", 2.0, 0x6b604e, 0x5a564e) },
        TerrainType {
            grass: 0.3,
            trees: 1.0,
            height: below(0.38, 0.24),
            noise: above(0.43, 0.3),
            ..kind("forest", 1.0, 0x36472a, 0x41492a)
        },
        TerrainType { grass: 1.0, trees: 0.004, ..kind("meadow", 0.0, 0x526a35, 0x6f7243) },
    ]
}
