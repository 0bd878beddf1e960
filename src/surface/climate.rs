//! The built-in climates. All have the same terrain types under the same rules, and differ only in numbers and colours,
//! so one fades into the next with nothing to compile. No rule uses an absolute altitude, so they fit any map.

use super::settings::{Material, Range, TerrainType};
use crate::settings::{Choice, Color, Entry, Setting, Slot, Spec};

/// A named climate, or a number between them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Climate {
    Between(f64),
    Arctic,
    #[default]
    Meadow,
    Desert,
}

impl Climate {
    pub const NAMED: [Self; 3] = [Self::Arctic, Self::Meadow, Self::Desert];

    /// Returns the climate as a number: -1 for arctic, 0 for meadow and 1 for desert.
    pub fn number(self) -> f64 {
        match self {
            Self::Between(number) => number,
            Self::Arctic => -1.0,
            Self::Meadow => 0.0,
            Self::Desert => 1.0,
        }
    }

    /// Interpolates among a value for the arctic, one for the meadow and one for the desert.
    fn interpolate(self, [arctic, meadow, desert]: [f64; 3]) -> f64 {
        meadow + self.number().abs() * (if self.number() < 0.0 { arctic } else { desert } - meadow)
    }

    /// Interpolates among the hexadecimal sRGB colours of the arctic, the meadow and the desert.
    fn color(self, colors: [u32; 3]) -> Color {
        Color(
            [0, 1, 2]
                .map(|channel| self.interpolate(colors.map(|rgb| Color::hex(rgb).0[channel].into())).round() as u8),
        )
    }

    /// Returns the ground's typical moisture, from 0 to 1.
    pub(super) fn moisture(self) -> f64 {
        self.interpolate([0.45, 0.5, 0.05])
    }

    /// Returns the snow line in metres, given the meadow climate's. `span` is the height over which `cold` goes from 0
    /// to 1. `low` and `high` bound the land. An arctic snow line is below all of it, and a desert's is at least `span`
    /// above.
    pub(super) fn snow_line(self, usual: f64, [low, high]: [f64; 2], span: f64) -> f64 {
        // Going from meadow to arctic, a snow line far above the land first drops to `near`, over the first tenth of
        // the way. Otherwise no snow would show until the very end.
        let near = usual.min(high + 0.6 * span);
        match self.number() {
            number @ ..-0.1 => near + (near.min(low - 0.1 * span) - near) * (-0.1 - number) / 0.9,
            number @ ..0.0 => usual + (near - usual) * number / -0.1,
            number => usual + (usual.max(high + span) - usual) * number,
        }
    }

    /// Returns the climate's terrain types, from the highest priority down.
    pub fn types(self) -> Vec<TerrainType> {
        // Each array of three has the values for the arctic, the meadow and the desert. In an expression, `smooth(a, b,
        // x)` runs from 0 at `a` to 1 at `b`.
        let rounded = |values| (100.0 * self.interpolate(values)).round() / 100.0;
        let above = |from, fade| Some(Range { from: Some(from), to: None, fade });
        let kind = |name: &str, material, colors, tints| TerrainType {
            name: name.into(),
            material,
            color: self.color(colors),
            tint: Some(self.color(tints)),
            ..Default::default()
        };
        // `dunes` is the likelihood of sand on dry, gentle ground, and `rubble` is the slope in degrees where scree
        // starts.
        let dunes = rounded([0.0, 0.0, 1.0]);
        let rubble = rounded([24.0, 33.0, 13.0]);
        let mut types = vec![
            TerrainType {
                expression: Some("snow".into()),
                ..kind("snow", Material::Snow, [0xeef1f5; 3], [0xe2e8f0; 3])
            },
            TerrainType {
                expression: Some("smooth(0.35, 0.8, burn + 0.3 * noise - 0.15) * smooth(0, 0.1, burn)".into()),
                ..kind("ash", Material::Soil, [0x1f1d1c; 3], [0x45413e; 3])
            },
            TerrainType {
                slope: above(rounded([38.0, 43.0, 31.0]), 14.0),
                expression: Some("smooth(0.6, 0.1, sand)".into()),
                ..kind("rock", Material::Rock, [0x5c5c5e, 0x727270, 0x8c5234], [0x3a3b40, 0x4d4c4a, 0xa9805a])
            },
            TerrainType {
                expression: Some(format!(
                    "max(max(smooth(3, 0.5, shore), smooth(0.05, 0.4, sand)), {dunes} * smooth(15, 5, slope) * smooth(0.25, 0.5, noise) * smooth(0.2, 0.05, water))"
                )),
                ..kind("sand", Material::Sand, [0x5e5c58, 0xb9aa88, 0xb88f62], [0x4b4a48, 0xb09f7c, 0xc2a078])
            },
            TerrainType {
                expression: Some(
                    "max(smooth(0.5, 1.8, water), smooth(-0.3, -1.2, change) * smooth(0, 0.02, water))".into(),
                ),
                ..kind("gravel", Material::Scree, [0x66686a, 0x847f73, 0x9a8468], [0x4c4e52, 0x656157, 0x7d6850])
            },
            TerrainType {
                expression: Some(
                    "max(smooth(0.06, 0.25, water), smooth(0.3, 1, change) * smooth(0, 0.02, water))".into(),
                ),
                ..kind("mud", Material::Soil, [0x4f4b44, 0x6b5a43, 0x94734f], [0x403d39, 0x54483a, 0xa98c68])
            },
            TerrainType {
                expression: Some(format!(
                    "max(smooth(0.75, 1, cold), 0.7 * smooth({rubble}, {:.2}, slope) * smooth(0.6, 0.35, moisture))",
                    rubble + 12.0
                )),
                grass: 0.03,
                ..kind("scree", Material::Scree, [0x626264, 0x7b7871, 0x855b3e], [0x4a4a4e, 0x62605a, 0x977354])
            },
            TerrainType {
                expression: Some(format!(
                    "smooth(0.72, 0.55, cold) * smooth({}, {}, moisture + 0.9 * noise) * smooth(1, 7, slope)",
                    rounded([0.9, 0.85, 1.05]),
                    rounded([1.1, 1.05, 1.25])
                )),
                trees: rounded([0.5, 1.0, 0.15]),
                grass: 0.3,
                ..kind("forest", Material::Grass, [0x3d4632, 0x35461f, 0x6e6a3c], [0x4c4a36, 0x474c24, 0x8a7a4c])
            },
            TerrainType {
                trees: rounded([0.0, 0.01, 0.0]) / 2.0,
                grass: rounded([0.3, 1.0, 0.03]),
                ..kind("grass", Material::Grass, [0x66633f, 0x4b6429, 0x96754f], [0x75603f, 0x6f743a, 0x846a4a])
            },
        ];
        types.iter_mut().rev().zip(0..).for_each(|(kind, priority)| kind.priority = f64::from(priority));
        types
    }
}

impl Choice for Climate {
    fn names(&self) -> &'static [&'static str] {
        &["a number", "arctic", "meadow", "desert"]
    }

    /// Choice 0 is a number, and the named climates follow it.
    fn chosen(&self) -> usize {
        Self::NAMED.iter().position(|named| named == self).map_or(0, |index| index + 1)
    }

    fn choose(&mut self, index: usize) {
        *self = index.checked_sub(1).map_or(Self::Between(self.number()), |index| Self::NAMED[index]);
    }

    fn payload(&mut self) -> Option<Entry<'_>> {
        let Self::Between(number) = self else { return None };
        let spec = Spec::new("number", "-1 is arctic, 0 is meadow and 1 is desert.").range(-1.0, 1.0);
        Some(Entry { spec, slot: number.slot() })
    }

    fn has_bare_number(&self) -> bool {
        true
    }
}

impl Setting for Climate {
    fn slot(&mut self) -> Slot<'_> {
        Slot::Choice(self)
    }
}
