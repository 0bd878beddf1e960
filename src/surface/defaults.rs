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
    TerrainType { name: name.into(), priority, color: Color::hex(color), tint: Some(Color::hex(tint)), ..Default::default() }
}

pub(super) fn alpine() -> Vec<TerrainType> {
    vec![
        TerrainType { rockiness: 0.15, water: above(0.22, 0.2), ..kind("riverbed", 7.0, 0x8c8270, 0x6d6658) },
        TerrainType { height: above(0.76, 0.12), slope: below(40.0, 10.0), water: below(0.05, 0.04), ..kind("snow", 6.0, 0xf0f3f7, 0xe0e7f0) },
        TerrainType { rockiness: 1.0, slope: above(37.0, 9.0), ..kind("rock", 5.0, 0x827d76, 0x5c5957) },
        TerrainType { rockiness: 0.1, change: above(0.35, 0.4), ..kind("silt", 4.0, 0x9c8c6e, 0x857a62) },
        TerrainType { rockiness: 0.45, height: above(0.57, 0.14), ..kind("scree", 3.0, 0x90877a, 0x756e64) },
        TerrainType { rockiness: 0.3, change: below(-0.5, 0.5), ..kind("gully", 2.0, 0x7d6c56, 0x6a6258) },
        TerrainType { grass: 0.3, trees: 1.0, height: below(0.38, 0.14), noise: above(0.42, 0.1), slope: above(4.0, 6.0), ..kind("forest", 1.0, 0x3c5028, 0x4a5229) },
        TerrainType { grass: 1.0, trees: 0.004, ..kind("meadow", 0.0, 0x5f7c37, 0x838848) },
    ]
}
