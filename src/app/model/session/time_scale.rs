//! Which clock the window plays: the water's, the seasons' or the geological one, with its timeline.

use std::time::{Duration, Instant};

use super::Session;
use crate::app::model::timeline::Position;
use crate::app::model::tools::BrushSettings;
use crate::error::Result;
use crate::world::{Region, World};

/// In Seasons, the weather's seconds for each real one. A year then takes about a minute.
const SEASONS_PACE: f64 = 5e5;
/// While the land evolves, the least real time between two keyframes. Each also brings the camera's ground, the terrain
/// types and the plants up to date.
const KEYFRAME_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::app) enum TimeScale {
    /// The water flows.
    #[default]
    Minutes,
    /// The water flows, and snow, soil water and the date go by in time-lapse.
    Seasons,
    /// The land evolves.
    Ages,
}

/// The state of the time control.
#[derive(Default)]
pub(super) struct TimeControl {
    pub scale: TimeScale,
    /// `weather.time_lapse` as it was before Seasons raised it.
    usual_lapse: Option<f64>,
    /// The years that are due, and that are too few for a step or could not be submitted yet.
    years_due: f64,
    /// When the next keyframe is due, if the land is evolving.
    next_keyframe: Option<Instant>,
    /// The revision of the ground that the timeline's present keyframe holds.
    recorded: Option<[u64; 2]>,
}

impl Session {
    /// Ages needs `[evolution]`, which an undo or the panel may have taken away.
    pub fn time_scale(&self) -> TimeScale {
        match self.time.scale {
            TimeScale::Ages if self.draft.evolution().is_none() => TimeScale::Minutes,
            chosen => chosen,
        }
    }

    /// Switches the clock that plays, and turns on the systems that it is there to show.
    pub fn set_time_scale(&mut self, scale: TimeScale) {
        let showed_rate = self.shows_erosion_rate();
        let draft = &mut self.draft;
        if let Some(lapse) = self.time.usual_lapse.take() {
            draft.weather.time_lapse = lapse;
        }
        match scale {
            TimeScale::Minutes => {}
            TimeScale::Seasons => {
                let lapse = (SEASONS_PACE / draft.water.clone().unwrap_or_default().pace).round().clamp(1.0, 1e7);
                self.time.usual_lapse = Some(std::mem::replace(&mut draft.weather.time_lapse, lapse));
                draft.snow.get_or_insert_default().enabled = true;
                draft.moisture.get_or_insert_default().enabled = true;
            }
            TimeScale::Ages => _ = draft.start_evolution(),
        }
        self.time.scale = scale;
        self.suggest_uplift_brush();
        if showed_rate && !self.shows_erosion_rate() {
            self.toggle_erosion_rate();
        }
        self.pacer.restart_at(self.played_time());
    }

    /// Starts the time control and the timeline for a world that has just been built.
    pub(super) fn restart_time_control(&mut self, is_new_scene: bool) {
        if is_new_scene {
            let scale = if self.draft.evolution().is_some() { TimeScale::Ages } else { TimeScale::Minutes };
            self.time = TimeControl { scale, ..Default::default() };
        }
        self.suggest_uplift_brush();
        self.timeline = Default::default();
        self.pacer.restart_at(self.played_time());
    }

    /// In Ages, has the Paint tool paint uplift unless the user has chosen a field.
    fn suggest_uplift_brush(&mut self) {
        if self.time_scale() == TimeScale::Ages && self.brush.field == BrushSettings::new(self.world.grid()).field {
            (self.brush.field, self.brush.value) = ("evolution.uplift".into(), 5.0);
        }
    }

    /// The time on the clock that plays, in seconds or in years.
    fn played_time(&self) -> f64 {
        if self.time_scale() == TimeScale::Ages { self.world.years() } else { self.world.time() }
    }

    pub fn is_evolving(&self) -> bool {
        self.is_playing() && self.time_scale() == TimeScale::Ages && self.world.settings().evolution().is_some()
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
            return self.record_keyframe(|_| Ok(()));
        }
        if self.is_playing() && !self.is_evolving() && self.world.must_resume_hydraulics() {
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
                session.timeline.record(keyframe, session.preferences.undo_mib);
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
            session.timeline.move_to(position.branch, &keyframe);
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

    /// Submits the geological steps for `elapsed` real seconds at `evolution.pace`, or as many as fit in a frame.
    pub(super) fn play_ages(&mut self, elapsed: f64) -> Result<()> {
        let step = self.world.geological_step_years();
        let years = elapsed * self.world.settings().evolution().map_or(0.0, |evolution| evolution.pace);
        // Years that the GPU cannot keep up with are dropped.
        self.time.years_due = self.time.years_due.min(step.max(years)) + years;
        let steps = self.world.play_years(self.time.years_due, self.pacer.request(elapsed).1.max(1))?;
        self.time.years_due -= steps as f64 * step;
        let cells = self.world.grid().cell_count() * World::GEOLOGICAL_STEP_COST as usize;
        self.pacer.record(elapsed, steps, cells, self.world.years());
        Ok(())
    }
}

/// Changes whenever a brush, an undo or a geological step has moved the ground.
fn ground_revision(world: &World) -> [u64; 2] {
    [world.revision().world, world.revision().sculpted]
}
