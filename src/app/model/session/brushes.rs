//! What each tool does to the session, from the press of the button to its release.

use glam::{DVec2, Vec2};

use super::{Session, structures};
use crate::app::model::stroke::Stroke;
use crate::app::model::tools::{BrushSettings, Tool};
use crate::error::Result;
use crate::evolution::Fault;
use crate::fields::Grid;
use crate::scene::Settings;
use crate::volcanism::Vent;
use crate::water::{Gauge, Source, WaterSettings};
use crate::weather::{CloudSettings, PlacedCloud};
use crate::world::{Snapshot, StrokeLevel, World};

/// The most springs, and the most gauges, that a scene may have.
const MAX_POINTS: usize = 1024;
/// The pointer grabs a placed cloud from within this many of that cloud's radii.
const CLOUD_GRAB_RADII: f64 = 1.5;
/// The least radius of a newly placed cloud, in metres.
const MIN_CLOUD_RADIUS: f64 = 400.0;
/// The distance between the points of a drawn fault, as a fraction of the map's width.
const FAULT_SPACING: f64 = 0.04;
/// A drawn fault's slip at full strength in mm a year, and its width in the brush's radii.
const MAX_FAULT_SLIP: f64 = 4.0;
const FAULT_RADII: f64 = 4.0;

impl Session {
    /// Holds the tool down for `seconds` at `centre`, in metres east and south of the north-west corner, and starts a
    /// stroke if there is none. A spring or a gauge within `pick_radius` metres counts as under the pointer.
    pub fn press(&mut self, centre: Vec2, pick_radius: f32, seconds: f32) -> Result<()> {
        if self.stroke.is_none() {
            self.commit_changes(None);
            let tool = self.brush.tool;
            let before = tool.changes_land().then(Snapshot::default);
            let level = StrokeLevel::new(self.world.gpu());
            self.stroke = Some(Stroke {
                tool,
                before,
                start: centre,
                last: None,
                has_fault: false,
                level,
                line: Vec::new(),
                pick_radius,
            });
        }
        let Some(stroke) = &mut self.stroke else { return Ok(()) };
        let is_first = stroke.last.is_none();
        let dab = stroke.dab(&self.brush, centre, seconds);
        if stroke.tool.changes_land() {
            self.prepare_to_change(dab.region(self.world.grid()));
        }
        let Self { stroke: Some(stroke), brush, draft, world, workspace, .. } = self else { return Ok(()) };
        let grid = world.grid();
        let at = grid.to_map(centre.as_dvec2().into());
        let is_near = |point: [f64; 2]| centre.as_dvec2().distance(grid.to_metres(point).into()) < pick_radius.into();
        // These tools add water or measure it, so they turn the surface water on.
        if matches!(stroke.tool, Tool::Pour | Tool::Spring | Tool::Gauge) {
            draft.water.get_or_insert_default().enabled = true;
        }
        match stroke.tool {
            Tool::Look => {}
            Tool::Section => {
                // The last line stays until there is a new one, or its plot would close and resize the picture.
                workspace.section = (centre != stroke.start).then_some([stroke.start, centre]).or(workspace.section);
                workspace.river = None;
            }
            Tool::River => (workspace.section, workspace.river) = (None, Some(centre)),
            Tool::Discharge | Tool::Levee | Tool::Culvert => structures::extend_line(stroke, centre),
            Tool::Fault => extend_fault(draft, stroke, grid, at, brush),
            // These tools act once for each click, however long it is held.
            Tool::Wave | Tool::Vent | Tool::Spring | Tool::Gauge if !is_first => {}
            Tool::Vent => toggle_vent(draft, grid.rounded(at), world.years(), is_near),
            Tool::Spring => toggle_spring(draft.water.get_or_insert_default(), at, grid, brush.flow, is_near),
            Tool::Gauge => toggle_gauge(draft.water.get_or_insert_default(), at, is_near),
            Tool::Paint => self.with_draft_applied(move |session| session.world.paint(&dab))?,
            Tool::Burn => {
                draft.fire.get_or_insert_default().enabled = true;
                self.with_draft_applied(move |session| session.world.ignite_disc(centre.into(), dab.radius))?;
            }
            Tool::Cloud => {
                let clouds = draft.clouds.get_or_insert_with(|| CloudSettings { cover: 0.0, ..Default::default() });
                clouds.enabled = true;
                drag_cloud(clouds, grid, centre, brush.radius);
            }
            Tool::Frost => {
                let dla = draft.dla.get_or_insert_default();
                dla.enabled = true;
                // The tool lays the seeds of a diffusion-limited aggregation cluster, closer together for a stronger
                // brush. The 1.01 keeps the spacing above zero.
                let seed_spacing = f64::from(brush.radius * (1.01 - brush.strength)) / 2.0;
                dla.paint(grid, at, seed_spacing);
            }
            _ => {
                if let Some(rule) = stroke.level_rule(brush, &dab) {
                    stroke.level.apply(&rule, world, stroke.before.as_ref())?;
                }
                world.dab_at_level(&dab, &stroke.level)?;
            }
        }
        Ok(())
    }

    /// Ends the stroke, if there is one, and makes it one undo step.
    pub fn release(&mut self) -> Result<()> {
        let commit = |session: &mut Self| {
            let before = session.stroke.take().and_then(|stroke| stroke.before);
            session.commit_changes(before);
            Ok(())
        };
        match self.stroke.as_ref().map(|stroke| stroke.tool) {
            None => Ok(()),
            Some(Tool::Paint) => self.run_task(World::store_canvas, move |session, stored| {
                let assigned = stored.and_then(|()| session.world.assign_canvas(&mut session.draft));
                commit(session).and(assigned)
            }),
            Some(tool) if tool.draws_structure() => {
                self.stroke.iter().for_each(|stroke| {
                    structures::add_or_remove(&mut self.draft, stroke, &self.brush, self.world.terrain())
                });
                commit(self)
            }
            Some(_) => commit(self),
        }
    }
}

/// Removes the spring that is near the pointer, or else adds one at the map point `at`, with `flow` in m³/s.
fn toggle_spring(water: &mut WaterSettings, at: [f64; 2], grid: &Grid, flow: f64, is_near: impl Fn([f64; 2]) -> bool) {
    match water.sources.iter().position(|source| is_near(source.at)) {
        Some(index) => drop(water.sources.remove(index)),
        None if water.sources.len() < MAX_POINTS => {
            water.sources.push(Source {
                at,
                radius: 1.5 * grid.cell[0],
                flow: crate::settings::Series::Constant(flow),
            });
        }
        None => {}
    }
}

/// Closes the vent that is near the pointer, or else opens one at the map point `at` from `year` on.
fn toggle_vent(draft: &mut Settings, at: [f64; 2], year: f64, is_near: impl Fn([f64; 2]) -> bool) {
    let volcanism = draft.volcanism.get_or_insert_default();
    match volcanism.vents.iter().position(|vent| is_near(vent.at)) {
        Some(index) if volcanism.enabled && volcanism.vents[index].until.is_none() => {
            let vent = &mut volcanism.vents[index];
            vent.until = Some(year.max(vent.since));
        }
        Some(index) => volcanism.vents[index].until = None,
        None if volcanism.vents.len() < Vent::MAX_COUNT => {
            volcanism.vents.push(Vent { at, since: year, ..Default::default() });
        }
        None => {}
    }
    volcanism.enabled = true;
}

/// Removes the gauge that is near the pointer, or else adds one with an unused name at the map point `at`.
fn toggle_gauge(water: &mut WaterSettings, at: [f64; 2], is_near: impl Fn([f64; 2]) -> bool) {
    let mut names = (1..=MAX_POINTS).map(|number| format!("gauge {number}"));
    let name = names.find(|name| water.gauges.iter().all(|gauge| gauge.name != *name));
    match water.gauges.iter().position(|gauge| is_near(gauge.at)) {
        Some(index) => drop(water.gauges.remove(index)),
        None if water.gauges.len() < MAX_POINTS => {
            water.gauges.extend(name.map(|name| Gauge { name, at, observed: None }))
        }
        None => {}
    }
}

/// Adds the map point `at` to the fault that the stroke draws, once it is far enough from the last.
fn extend_fault(draft: &mut Settings, stroke: &mut Stroke, grid: &Grid, at: [f64; 2], brush: &BrushSettings) {
    let faults = draft.evolution.as_ref().map_or(&[][..], |evolution| &evolution.faults);
    let drawn = faults.last().filter(|_| stroke.has_fault);
    let last =
        drawn.and_then(|fault| fault.line.last().copied()).unwrap_or(grid.to_map(stroke.start.as_dvec2().into()));
    let is_far =
        DVec2::from(grid.to_metres(last)).distance(grid.to_metres(at).into()) > FAULT_SPACING * grid.extent()[0];
    if !is_far || drawn.map_or(faults.len() == Fault::MAX_COUNT, |fault| fault.line.len() == Fault::MAX_POINTS) {
        return;
    }
    let faults = &mut draft.start_evolution().faults;
    if !std::mem::replace(&mut stroke.has_fault, true) {
        let slip = MAX_FAULT_SLIP * f64::from(brush.strength);
        faults.push(Fault { line: vec![last], slip, width: FAULT_RADII * f64::from(brush.radius) });
    }
    faults.last_mut().into_iter().for_each(|fault| fault.line.push(at));
}

/// Moves the placed cloud that is over this point to it, or places one there.
fn drag_cloud(clouds: &mut CloudSettings, grid: &Grid, centre: Vec2, radius: f32) {
    let at = grid.to_map(centre.as_dvec2().into());
    let distance = |cloud: &PlacedCloud| centre.as_dvec2().distance(grid.to_metres(cloud.at).into()) / cloud.radius;
    let has_room = clouds.placed.len() < CloudSettings::MAX_PLACED;
    let over = clouds.placed.iter_mut().filter(|cloud| distance(cloud) < CLOUD_GRAB_RADII);
    match over.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
        Some(cloud) => cloud.at = at,
        None if has_room => clouds.placed.push(PlacedCloud {
            at,
            radius: f64::from(radius).max(MIN_CLOUD_RADIUS),
            ..Default::default()
        }),
        None => {}
    }
}
