//! What each tool does, from the press of the button to its release.

use glam::Vec2;

use super::brush::{Brush, Tool};
use super::session::Session;
use crate::error::Result;
use crate::fields::Grid;
use crate::water::{Gauge, Source, WaterSettings};
use crate::weather::{CloudSettings, PlacedCloud};
use crate::world::{Dab, Snapshot};

/// The least fall of a channel's bed.
const CHANNEL_GRADE: f32 = 0.002;
/// The longest lists that a scene may have.
const MOST_MARKS: usize = 1024;

pub(super) struct Stroke {
    tool: Tool,
    /// The land as the stroke found it.
    before: Option<Snapshot>,
    start: Vec2,
    /// The place and the level of the last dab.
    last: Option<(Vec2, f32)>,
}

impl Session {
    /// `centre` is in metres east and south of the north-west corner, and a mark within `near` of it is under the pointer.
    pub fn press(&mut self, centre: Vec2, near: f32, seconds: f32) -> Result<()> {
        if self.stroke.is_none() {
            self.note_changes(None);
            let tool = self.brush.tool;
            let before = tool.changes_land().then(|| self.world.snapshot(self.history.last_land())).transpose()?;
            self.stroke = Some(Stroke { tool, before, start: centre, last: None });
            self.show_canvas();
        }
        let Self { stroke: Some(stroke), brush, draft, world, instruments, .. } = self else { return Ok(()) };
        let (grid, is_first) = (&world.fields.grid, stroke.last.is_none());
        let (dab, at) = (stroke.dab(brush, grid, centre, seconds), grid.to_map(centre.as_dvec2().into()));
        let is_near = |point: [f64; 2]| centre.as_dvec2().distance(grid.to_metres(point).into()) < near.into();
        // Each of these switches its system on.
        if matches!(stroke.tool, Tool::Pour | Tool::Spring | Tool::Gauge) {
            draft.water.get_or_insert_default().enabled = true;
        }
        match stroke.tool {
            Tool::Look => {}
            Tool::Section => instruments.section = (centre != stroke.start).then_some([stroke.start, centre]),
            Tool::Wave | Tool::Spring | Tool::Gauge if !is_first => {}
            Tool::Spring => toggle_spring(draft.water.get_or_insert_default(), at, grid, brush.flow, is_near),
            Tool::Gauge => toggle_gauge(draft.water.get_or_insert_default(), at, is_near),
            Tool::Paint => world.paint(&dab)?,
            Tool::Burn => {
                draft.fire.get_or_insert_default().enabled = true;
                self.offer_draft();
                self.world.ignite(centre.into(), dab.radius)?;
            }
            Tool::Cloud => {
                let clouds = draft.clouds.get_or_insert_with(|| CloudSettings { cover: 0.0, ..Default::default() });
                clouds.enabled = true;
                drag_cloud(clouds, grid, centre, brush.radius);
            }
            Tool::Frost => {
                let dla = draft.dla.get_or_insert_default();
                dla.enabled = true;
                dla.paint(grid, at, f64::from(brush.radius * (1.01 - brush.strength)) / 2.0);
            }
            _ => world.dab(&dab)?,
        }
        Ok(())
    }

    pub fn release(&mut self) -> Result<()> {
        let Some(stroke) = self.stroke.take() else { return Ok(()) };
        if stroke.tool == Tool::Paint {
            self.world.keep_canvas(&mut self.draft)?;
        }
        self.note_changes(stroke.before);
        Ok(())
    }

    pub fn show_canvas(&mut self) {
        let is_shown = self.brush.tool == Tool::Paint && (self.brush.shows_field || self.stroke.is_some());
        let key = (is_shown && self.world.planet.is_none()).then_some(self.brush.field.as_str());
        if let Err(error) = self.world.set_canvas(&self.draft, key) {
            self.brush.tool = Tool::Look;
            self.complain(&error);
        }
    }
}

impl Stroke {
    /// What holding the button for `seconds` does. Rates follow the radius, so a brush of any size builds the same slopes.
    fn dab(&mut self, brush: &Brush, grid: &Grid, centre: Vec2, seconds: f32) -> Dab {
        let height_at = |place| self.before.as_ref().map_or(0.0, |before| before.height_at(grid, place));
        let (size, trail) = (brush.strength * brush.radius, self.last.map_or(Vec2::ZERO, |(last, _)| last - centre));
        let level = match self.tool {
            Tool::Paint => brush.value as f32,
            Tool::Dam => height_at(self.start) + 0.3 * size,
            Tool::Channel => {
                let falling = self.last.map_or(f32::MAX, |(_, bed)| bed - CHANNEL_GRADE * trail.length());
                falling.min(height_at(centre) - 0.4 * size)
            }
            _ => height_at(self.start),
        };
        let last_level = self.last.replace((centre, level)).map_or(level, |(_, level)| level);
        let (amount, share) = (size * seconds, 1.0 - (-12.0 * brush.strength * seconds).exp());
        let dab = Dab {
            centre: centre.into(),
            trail: trail.into(),
            radius: brush.radius,
            core: 1.0 - brush.falloff,
            level: [level, last_level],
            seed: self.start.x.to_bits(),
            ..Dab::default()
        };
        match self.tool {
            Tool::Raise => Dab { ground: 0.6 * amount, ..dab },
            Tool::Lower => Dab { ground: -0.6 * amount, ..dab },
            Tool::Smooth => Dab { smoothing: share, ..dab },
            Tool::Flatten | Tool::Paint => Dab { levelling: share, ..dab },
            Tool::Roughen => Dab { roughness: 0.4 * amount, ..dab },
            Tool::Dam => Dab { earthwork: 1.0, ..dab },
            Tool::Channel => Dab { earthwork: -0.4 * size, ..dab },
            Tool::Pour => Dab { water: 0.05 * amount, ..dab },
            Tool::Drain => Dab { water: -0.2 * amount, ..dab },
            Tool::Wave => Dab { wave: brush.strength, ..dab },
            _ => dab,
        }
    }
}

fn toggle_spring(water: &mut WaterSettings, at: [f64; 2], grid: &Grid, flow: f64, is_near: impl Fn([f64; 2]) -> bool) {
    match water.sources.iter().position(|source| is_near(source.at)) {
        Some(index) => drop(water.sources.remove(index)),
        None if water.sources.len() < MOST_MARKS => {
            water.sources.push(Source {
                at,
                radius: 1.5 * grid.cell[0],
                flow: crate::settings::Series::Constant(flow),
            });
        }
        None => {}
    }
}

fn toggle_gauge(water: &mut WaterSettings, at: [f64; 2], is_near: impl Fn([f64; 2]) -> bool) {
    let mut names = (1..=MOST_MARKS).map(|number| format!("gauge {number}"));
    let name = names.find(|name| water.gauges.iter().all(|gauge| gauge.name != *name));
    match water.gauges.iter().position(|gauge| is_near(gauge.at)) {
        Some(index) => drop(water.gauges.remove(index)),
        None if water.gauges.len() < MOST_MARKS => water.gauges.extend(name.map(|name| Gauge { name, at })),
        None => {}
    }
}

/// Moves the placed cloud that is over this point to it, or places one there.
fn drag_cloud(clouds: &mut CloudSettings, grid: &Grid, centre: Vec2, radius: f32) {
    let at = grid.to_map(centre.as_dvec2().into());
    let distance = |cloud: &PlacedCloud| centre.as_dvec2().distance(grid.to_metres(cloud.at).into()) / cloud.radius;
    let has_room = clouds.placed.len() < CloudSettings::MOST_PLACED;
    let over = clouds.placed.iter_mut().filter(|cloud| distance(cloud) < 1.5);
    match over.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
        Some(cloud) => cloud.at = at,
        None if has_room => {
            clouds.placed.push(PlacedCloud { at, radius: f64::from(radius).max(400.0), ..Default::default() })
        }
        None => {}
    }
}
