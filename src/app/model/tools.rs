//! The tools that act on the ground under the pointer.

use crate::fields::Grid;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::app) enum Tool {
    /// No brush: a drag moves the camera.
    Look,
    /// Draws the line of a cross-section.
    Section,
    /// Chooses the point from which a river's long profile is plotted.
    River,
    Raise,
    Lower,
    Smooth,
    Flatten,
    Roughen,
    Dam,
    Channel,
    /// Draws the trace of a fault, which moves as the land evolves.
    Fault,
    /// Opens a volcanic vent, which erupts as the land evolves.
    Vent,
    Pour,
    Drain,
    Wave,
    Spring,
    Gauge,
    /// Draws a line whose discharge is recorded.
    Discharge,
    Levee,
    Culvert,
    Paint,
    Burn,
    Cloud,
    /// Lays the seeds of a diffusion-limited aggregation (DLA) cluster.
    Frost,
}

/// A tool and its help text.
type Listing = (Tool, &'static str);

/// Each group of the toolbox, with its title.
pub(in crate::app) const TOOLS: [(&str, &[Listing]); 4] = [
    (
        "View",
        &[
            (Tool::Look, "Drag to move the camera"),
            (Tool::Section, "Drag a line to plot the ground and the water along it"),
            (Tool::River, "Click near a source to plot the river's long profile"),
        ],
    ),
    (
        "Shape the ground",
        &[
            (Tool::Raise, "Hold to raise the ground"),
            (Tool::Lower, "Hold to lower the ground"),
            (Tool::Smooth, "Hold to smooth the ground"),
            (Tool::Flatten, "Levels the ground to a typed height, or to that where the stroke starts"),
            (Tool::Roughen, "Hold to add bumps of half the brush's radius"),
            (Tool::Dam, "Drag across a valley. The crest is level, and Strength lifts it over the stroke's start"),
            (Tool::Channel, "Drag downstream. The bed only ever falls, and Strength makes it deeper"),
            (Tool::Fault, "Drag a fault, whose left side rises in Ages. Strength is its slip, and Radius its reach"),
            (Tool::Vent, "Click to open a volcanic vent, which erupts in Ages, or on one to close it"),
        ],
    ),
    (
        "Move water",
        &[
            (Tool::Pour, "Hold to pour water"),
            (Tool::Drain, "Hold to take water away"),
            (Tool::Wave, "Click on water to raise a wave"),
            (Tool::Spring, "Click to place a spring, or on one to remove it"),
            (Tool::Gauge, "Click to place a gauge, or on one to remove it"),
            (
                Tool::Discharge,
                "Drag across a river from its left bank to plot its discharge. Click a line to remove it",
            ),
            (Tool::Levee, "Drag a levee, which stands Height over the ground at its two ends. Click one to remove it"),
            (Tool::Culvert, "Drag a culvert from one end to the other. Click one to remove it"),
        ],
    ),
    (
        "Fields and weather",
        &[
            (Tool::Paint, "Paints a value into any field: rain, hardness, uplift, a mask, a species' density"),
            (Tool::Burn, "Hold to set light to dry plants"),
            (Tool::Cloud, "Drag a cloud of your own, or press on clear ground to place one"),
            (Tool::Frost, "Drag to lay seeds, from which a cluster grows"),
        ],
    ),
];

impl Tool {
    /// Every tool, in the order of the toolbox.
    pub fn all() -> impl Iterator<Item = Self> {
        TOOLS.iter().flat_map(|(_, tools)| *tools).map(|(tool, _)| *tool)
    }

    pub fn help(self) -> &'static str {
        TOOLS.iter().flat_map(|(_, tools)| *tools).find(|(tool, _)| *tool == self).map_or("", |(_, help)| help)
    }

    /// Whether the tool directly changes the simulated state, such as the ground or the water, so that undo needs a
    /// copy of that. Paint changes a setting's raster instead.
    pub fn changes_land(self) -> bool {
        !self.draws_structure()
            && !matches!(
                self,
                Self::Look
                    | Self::Section
                    | Self::River
                    | Self::Fault
                    | Self::Vent
                    | Self::Spring
                    | Self::Gauge
                    | Self::Paint
                    | Self::Cloud
                    | Self::Frost
            )
    }

    /// Whether the tool has a radius, which is drawn as a ring on the ground.
    pub fn has_cursor_ring(self) -> bool {
        !self.draws_structure()
            && !matches!(self, Self::Look | Self::Section | Self::River | Self::Vent | Self::Spring | Self::Gauge)
    }

    /// Whether its stroke becomes a line of the `[water]` table.
    pub fn draws_structure(self) -> bool {
        matches!(self, Self::Discharge | Self::Levee | Self::Culvert)
    }
}

#[derive(Clone, PartialEq)]
pub(in crate::app) struct BrushSettings {
    pub tool: Tool,
    /// In metres.
    pub radius: f32,
    /// From 0 to 1.
    pub strength: f32,
    /// The fraction of the radius over which the brush fades out.
    pub falloff: f32,
    /// The discharge of a new spring, in m³/s.
    pub flow: f64,
    /// The height of a new levee over the ground, in metres.
    pub levee_height: f64,
    /// That of a new culvert, in metres.
    pub diameter: f64,
    /// The dotted key of the field that the Paint tool changes. Here a field is a setting that can vary over the map.
    pub field: String,
    /// The value that the Paint tool paints, in that field's unit.
    pub value: f64,
    /// Whether that field is shown between strokes too.
    pub shows_field: bool,
    /// The height in metres that Flatten levels to, in place of that where its stroke starts.
    pub level: Option<f32>,
    /// The radius, the strength and the falloff that each tool was left with.
    remembered: Vec<(Tool, [f32; 3])>,
}

impl BrushSettings {
    /// The default brush, with a radius and a spring's discharge that suit the grid's scale.
    pub fn new(grid: &Grid) -> Self {
        let [least, most] = Self::radii(grid);
        Self {
            tool: Tool::Look,
            radius: (0.2 * most).max(least),
            strength: 0.5,
            falloff: 1.0,
            flow: (0.1 * grid.cell_area()).min(100.0),
            levee_height: 2.0,
            diameter: 1.0,
            field: "water.rain".into(),
            value: 250.0,
            shows_field: true,
            level: None,
            remembered: Vec::new(),
        }
    }

    /// Changes the tool. Each has its own radius, strength and falloff, and starts with those of the one before it.
    pub fn choose(&mut self, tool: Tool) {
        self.remembered.retain(|(own, _)| *own != self.tool);
        self.remembered.push((self.tool, [self.radius, self.strength, self.falloff]));
        if let Some((_, kept)) = self.remembered.iter().find(|(own, _)| *own == tool && tool.has_cursor_ring()) {
            [self.radius, self.strength, self.falloff] = *kept;
        }
        self.tool = tool;
    }

    /// The least and the greatest radius of a brush in metres: one cell, and a quarter of the map.
    pub fn radii(grid: &Grid) -> [f32; 2] {
        let cell = grid.cell[0].max(grid.cell[1]);
        let [width, height] = grid.extent();
        [cell as f32, (width.max(height) / 4.0).max(cell) as f32]
    }
}
