//! Which clock the window plays: the water's, the seasons' or the geological one, with its timeline.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Session;
use crate::app::model::timeline::Position;
use crate::app::model::tools::BrushSettings;
use crate::error::Result;
use crate::water::WaterSettings;
use crate::world::{Region, World};

/// In Seasons, the weather's seconds for each real one. A year then takes about a minute.
const SEASONS_PACE: f64 = 5e5;
/// Weather at this pace or faster counts as Seasons, as in a scene that was saved there.
const MIN_SEASONS_PACE: f64 = 1e5;
/// While the land evolves, the least real time between two keyframes. Each also brings the camera's ground, the terrain
/// types and the plants up to date.
const KEYFRAME_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::app) enum TimeScale {
    /// The water flows.
    Minutes,
    /// The water flows, and snow, soil water and the date go by in time-lapse.
    Seasons,
    /// The land evolves.
    Ages,
}

/// The state of the time control.
#[derive(Default)]
pub(super) struct TimeControl {
    /// Whether Ages was chosen. The settings tell Minutes from Seasons, so that undo and saved scenes keep that choice.
    is_geological: bool,
    /// `weather.time_lapse` as it was before Seasons, and as Seasons set it.
    lapses: Option<[f64; 2]>,
    /// The years that are due, and that are too few for a step or could not be submitted yet.
    years_due: f64,
    /// When the next keyframe is due, if the land is evolving.
    next_keyframe: Option<Instant>,
    /// The revision of the ground that the timeline's present keyframe holds.
    recorded: Option<[u64; 3]>,
}

impl Session {
    /// Ages needs a table on the geological clock, which an undo or the panel may have taken away.
    pub fn time_scale(&self) -> TimeScale {
        if self.time.is_geological && self.draft.has_geology() {
            TimeScale::Ages
        } else if self.has_fast_weather() {
            TimeScale::Seasons
        } else {
            TimeScale::Minutes
        }
    }

    fn has_fast_weather(&self) -> bool {
        let lapse = self.draft.weather.time_lapse;
        let is_raised = self.time.lapses.is_some_and(|[_, raised]| lapse == raised);
        lapse > 1.0 && (is_raised || lapse * self.water_pace() >= MIN_SEASONS_PACE)
    }

    /// The water's simulated seconds for each real one.
    pub(super) fn water_pace(&self) -> f64 {
        self.draft.water.as_ref().map_or_else(|| WaterSettings::default().pace, |water| water.pace)
    }

    /// Switches the clock that plays, and turns on the systems that it is there to show.
    pub fn set_time_scale(&mut self, scale: TimeScale) {
        let showed_rate = self.shows_erosion_rate();
        if self.has_fast_weather() {
            self.draft.weather.time_lapse = self.time.lapses.map_or(1.0, |[usual, _]| usual);
        }
        let raised = (SEASONS_PACE / self.water_pace()).round().clamp(2.0, 1e7);
        let draft = &mut self.draft;
        match scale {
            TimeScale::Minutes => {}
            TimeScale::Seasons => {
                self.time.lapses = Some([std::mem::replace(&mut draft.weather.time_lapse, raised), raised]);
                draft.snow.get_or_insert_default().enabled = true;
                draft.moisture.get_or_insert_default().enabled = true;
                draft.picture.seasons = true;
                draft.surface.iter_mut().for_each(|surface| surface.overwinter = true);
            }
            TimeScale::Ages if draft.has_geology() => {}
            TimeScale::Ages => _ = draft.start_evolution(),
        }
        self.time.is_geological = scale == TimeScale::Ages;
        self.suggest_uplift_brush();
        if showed_rate && !self.shows_erosion_rate() {
            self.toggle_erosion_rate();
        }
        self.pacer.restart_at(self.played_time());
    }

    /// Starts the time control and the timeline for a world that has just been built.
    pub(super) fn restart_time_control(&mut self, is_new_scene: bool) {
        let TimeControl { is_geological, lapses, .. } = self.time;
        self.time = match is_new_scene {
            true => TimeControl { is_geological: self.draft.has_geology(), ..Default::default() },
            false => TimeControl { is_geological, lapses, ..Default::default() },
        };
        self.suggest_uplift_brush();
        self.timeline = Default::default();
        self.pacer.restart_at(self.played_time());
    }

    /// In Ages, has the Paint tool paint uplift unless the user has chosen a field.
    fn suggest_uplift_brush(&mut self) {
        let has_uplift = self.time_scale() == TimeScale::Ages && self.draft.evolution().is_some();
        if has_uplift && self.brush.field == BrushSettings::new(self.world.grid()).field {
            (self.brush.field, self.brush.value) = ("evolution.uplift".into(), 5.0);
        }
    }

    /// The time on the clock that plays, in seconds or in years.
    fn played_time(&self) -> f64 {
        if self.time_scale() == TimeScale::Ages { self.world.years() } else { self.world.time() }
    }

    pub fn is_evolving(&self) -> bool {
        self.is_playing() && self.time_scale() == TimeScale::Ages && self.world.settings().has_geology()
    }

    /// The input of the surface rules that gives the erosion on the clock that plays.
    fn erosion_input(&self) -> &'static str {
        if self.time_scale() == TimeScale::Ages { "erosion_rate" } else { "scour_rate" }
    }

    pub fn shows_erosion_rate(&self) -> bool {
        self.draft.picture.overlay.as_deref() == Some(self.erosion_input())
    }

    pub fn toggle_erosion_rate(&mut self) {
        self.draft.picture.overlay = (!self.shows_erosion_rate()).then(|| self.erosion_input().to_owned());
        self.draft.picture.overlay_type = None;
        self.draft.picture.flood_map = None;
        self.draft.picture.overlay_range = None;
    }

    /// Pauses, and asks for the land of a keyframe.
    pub fn scrub_to(&mut self, position: Position) {
        self.playing = false;
        self.timeline.wanted = Some(position);
    }

    /// Starts the task that geological time needs now, if any: going to a keyframe, recording one, or bringing the
    /// water back to steady flow.
    pub(super) fn update_geology(&mut self) -> Result<()> {
        if !self.is_live() || self.is_busy() || self.stroke.as_ref().is_some_and(|stroke| stroke.tool.changes_land()) {
            return Ok(());
        }
        if let Some(position) = self.timeline.wanted.take() {
            return self.go_to_keyframe(position);
        }
        let is_due = match self.time.next_keyframe.filter(|_| self.is_evolving()) {
            Some(due) => Instant::now() >= due && self.world.is_terrain_stale(),
            None => self.world.is_terrain_stale() || self.is_evolving(),
        };
        if is_due {
            return self.record_keyframe(|session| {
                session.timeline.trim(session.preferences.undo_mib);
                Ok(())
            });
        }
        let needs_flow = self.is_playing() && self.world.must_resume_hydraulics() || self.world.lacks_rivers();
        if needs_flow && !self.is_evolving() {
            self.prepare_to_change(Region::whole(self.world.grid()));
            return self.run_task(World::resume_hydraulics, |_, resumed| resumed);
        }
        Ok(())
    }

    /// Brings the world in line with its evolved land, and adds that to the timeline unless it is there.
    fn record_keyframe(&mut self, then: impl FnOnce(&mut Self) -> Result<()> + Send + 'static) -> Result<()> {
        let is_new = self.time.recorded != Some(ground_revision(&self.world));
        let work = move |world: &mut World| -> Result<_> {
            let began = Instant::now();
            world.adopt_evolved_land()?;
            Ok((if is_new { world.keyframe()? } else { None }, began.elapsed()))
        };
        self.run_task(work, |session, result| {
            let (keyframe, cost) = result?;
            if let Some(keyframe) = keyframe {
                session.timeline.record(keyframe);
            }
            session.time.recorded = Some(ground_revision(&session.world));
            session.time.next_keyframe = session.is_evolving().then(|| Instant::now() + KEYFRAME_INTERVAL);
            session.put_off_keyframe(cost);
            then(session)
        })
    }

    /// Delays the next keyframe by a multiple of the time that work for the last took, which leaves most of the time to
    /// the steps.
    pub(super) fn put_off_keyframe(&mut self, cost: Duration) {
        self.time.next_keyframe.iter_mut().for_each(|due| *due = (*due).max(Instant::now() + 4 * cost));
    }

    /// Keeps the present land on the timeline, and then restores another.
    fn go_to_keyframe(&mut self, position: Position) -> Result<()> {
        let Some(keyframe) = self.timeline.at(position) else { return Ok(()) };
        self.prepare_to_change(Region::whole(self.world.grid()));
        self.record_keyframe(move |session| {
            session.timeline.move_to(position, Arc::clone(&keyframe));
            session.timeline.trim(session.preferences.undo_mib);
            session.run_task(
                move |world| world.restore_keyframe(&keyframe),
                |session, restored| {
                    session.time.recorded = Some(ground_revision(&session.world));
                    session.document.note_change(false);
                    session.pacer.restart_at(session.played_time());
                    restored
                },
            )
        })
    }

    /// Submits the geological steps for `elapsed` real seconds at the pace of the settings, or as many as fit in a
    /// frame.
    pub(super) fn play_ages(&mut self, elapsed: f64) -> Result<()> {
        let step = self.world.geological_step_years();
        let years = elapsed * self.world.settings().pacing_table().map_or(0.0, |(_, pace)| pace);
        // Years that the GPU cannot keep up with are dropped.
        self.time.years_due = self.time.years_due.min(step.max(years)) + years;
        let steps = self.world.play_years(self.time.years_due, self.pacer.request(elapsed).1.max(1))?;
        self.time.years_due -= steps as f64 * step;
        let cells = self.world.grid().cell_count() * World::GEOLOGICAL_STEP_COST as usize;
        self.pacer.record(elapsed, steps, cells, self.world.years());
        Ok(())
    }
}

/// Changes whenever a brush, an undo, a geological step or the water's erosion may have moved the ground.
fn ground_revision(world: &World) -> [u64; 3] {
    [world.revision().world, world.revision().sculpted, world.settings().erosion().map_or(0, |_| world.steps())]
}
