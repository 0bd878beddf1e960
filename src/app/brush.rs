//! The tools that act on the ground under the pointer.

use egui::Key;

use crate::fields::Grid;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tool {
    Look,
    Section,
    Raise,
    Lower,
    Smooth,
    Flatten,
    Roughen,
    Dam,
    Channel,
    Pour,
    Drain,
    Wave,
    Spring,
    Gauge,
    Paint,
    Burn,
    Cloud,
    Frost,
}

/// A tool, its key and its help.
type Listing = (Tool, Option<Key>, &'static str);

pub(super) const TOOLS: [(&str, &[Listing]); 4] = [
    (
        "View",
        &[
            (Tool::Look, Some(Key::Num1), "Drag to move the camera"),
            (Tool::Section, Some(Key::Num0), "Drag a line to plot the ground and the water along it"),
        ],
    ),
    (
        "Shape the ground",
        &[
            (Tool::Raise, Some(Key::Num2), "Hold to raise the ground"),
            (Tool::Lower, Some(Key::Num3), "Hold to lower the ground"),
            (Tool::Smooth, Some(Key::Num4), "Hold to smooth the ground"),
            (Tool::Flatten, Some(Key::Num5), "Levels the ground to the height where the stroke starts"),
            (Tool::Roughen, Some(Key::Num6), "Hold to add bumps of half the brush's radius"),
            (
                Tool::Dam,
                None,
                "Drag across a valley. The crest is level, and Strength lifts it over the stroke's start",
            ),
            (Tool::Channel, None, "Drag downstream. The bed only ever falls, and Strength makes it deeper"),
        ],
    ),
    (
        "Move water",
        &[
            (Tool::Pour, Some(Key::Num7), "Hold to pour water"),
            (Tool::Drain, Some(Key::Num8), "Hold to take water away"),
            (Tool::Wave, None, "Click on water to raise a wave"),
            (Tool::Spring, None, "Click to place a spring, or on one to remove it"),
            (Tool::Gauge, None, "Click to place a gauge, or on one to remove it"),
        ],
    ),
    (
        "Fields and weather",
        &[
            (
                Tool::Paint,
                Some(Key::Num9),
                "Paints a value into any field: rain, hardness, uplift, a mask, a species' density",
            ),
            (Tool::Burn, None, "Hold to set light to dry plants"),
            (Tool::Cloud, None, "Drag a cloud of your own, or press on clear ground to place one"),
            (Tool::Frost, None, "Drag to lay seeds, from which a cluster grows"),
        ],
    ),
];

impl Tool {
    pub fn listings() -> impl Iterator<Item = &'static Listing> {
        TOOLS.iter().flat_map(|(_, tools)| *tools)
    }

    pub fn help(self) -> &'static str {
        Self::listings().find(|(tool, ..)| *tool == self).map_or("", |(.., help)| help)
    }

    /// Whether it changes the world's state, and not only its settings.
    pub fn changes_land(self) -> bool {
        !matches!(
            self,
            Self::Look | Self::Section | Self::Spring | Self::Gauge | Self::Paint | Self::Cloud | Self::Frost
        )
    }

    pub fn has_ring(self) -> bool {
        !matches!(self, Self::Look | Self::Section | Self::Spring | Self::Gauge)
    }
}

pub(super) struct Brush {
    pub tool: Tool,
    /// Metres.
    pub radius: f32,
    pub strength: f32,
    /// The share of the radius over which it fades.
    pub falloff: f32,
    /// Of a new spring, in m³/s.
    pub flow: f64,
    /// The key of the field to paint, and the value to paint into it.
    pub field: String,
    pub value: f64,
    /// Whether that field is shown between strokes too.
    pub shows_field: bool,
}

impl Brush {
    pub fn new(grid: &Grid) -> Self {
        let [least, most] = Self::radii(grid);
        Self {
            tool: Tool::Look,
            radius: (0.2 * most).max(least),
            strength: 0.5,
            falloff: 1.0,
            flow: (0.1 * grid.cell_area()).min(100.0),
            field: "water.rain".into(),
            value: 250.0,
            shows_field: true,
        }
    }

    /// From one cell to a quarter of the map.
    pub fn radii(grid: &Grid) -> [f32; 2] {
        let (cell, [width, height]) = (grid.cell[0].max(grid.cell[1]), grid.extent());
        [cell as f32, (width.max(height) / 4.0).max(cell) as f32]
    }
}
