//! Advancing a world through geological time, and bringing the other systems in line with the land that results.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::stepping::{MAX_FRAMES_IN_FLIGHT, Observer, PROGRESS_INTERVAL};
use super::{Goal, World};
use crate::error::Result;
use crate::evolution::Evolution;
use crate::fields::{CellField, Ground, Sculpted};
use crate::terrain::Terrain;

impl World {
    /// A geological step costs about as much as this many steps of the water.
    pub(crate) const GEOLOGICAL_STEP_COST: u64 = 16;

    /// Geological years since the world started. They are counted apart from [`time`](Self::time).
    pub fn years(&self) -> f64 {
        self.state.geological_clock.years()
    }

    /// Evolves the land for this many geological years. The scene needs `[evolution]`, `[glaciers]`, `[dunes]`,
    /// `[meanders]`, `[coast]` or `[volcanism]`.
    ///
    /// The rivers and lakes are then those of the routed discharge, and the plants and the snow suit the new land.
    /// The next step of the water starts from steady flow.
    pub fn evolve(&mut self, years: f64) -> Result<()> {
        self.run_until(self.goal_after_years(years)?, |_| ControlFlow::Continue(()))
    }

    /// The goal that is `years` later than [`years`](Self::years).
    pub fn goal_after_years(&self, years: f64) -> Result<Goal> {
        self.scene.check_years(years)?;
        self.state.geological_clock.after(years).map(Goal::GeologicalTime)
    }

    /// Takes geological steps up to `end`, and then adopts the land.
    pub(super) fn run_geological(&mut self, end: Duration, mut observer: Option<Observer>) -> Result<()> {
        self.finish_steps()?;
        self.adopt_evolved_land()?;
        let mut is_stopped = |world: &Self| observer.as_mut().is_some_and(|observer| observer(world).is_break());
        while !is_stopped(self) && self.state.geological_clock.time() < end {
            let began = Instant::now();
            while self.state.geological_clock.time() < end && began.elapsed() < PROGRESS_INTERVAL {
                self.submit_geological_steps(self.geological_steps_per_submission(), end)?;
                self.scheduler.wait_until_in_flight(&mut self.state, 1)?;
            }
        }
        self.finish_steps()?;
        self.adopt_evolved_land()?;
        if self.lacks_rivers() { self.resume_hydraulics() } else { Ok(()) }
    }

    /// Whether the rivers and lakes are still those of older land, as no system routes them.
    pub(crate) fn lacks_rivers(&self) -> bool {
        self.state.geological_clock.is_water_routed && self.settings().evolution().is_none()
    }

    /// Submits whole steps for up to `years`, and at most `max_steps`, for a frame of the window. It does not wait, and
    /// returns the steps that it submitted.
    pub(crate) fn play_years(&mut self, years: f64, max_steps: u64) -> Result<u64> {
        self.poll_steps()?;
        let steps = ((years / self.geological_step_years()) as u64).min(max_steps);
        let steps = steps.min(self.geological_steps_per_submission());
        let are_rivers_stale = self.state.geological_clock.are_rivers_stale;
        if steps == 0 || are_rivers_stale || self.state.clock.in_flight() >= MAX_FRAMES_IN_FLIGHT {
            return Ok(0);
        }
        let end = self.state.geological_clock.after(steps as f64 * self.geological_step_years())?;
        self.submit_geological_steps(steps, end)?;
        self.scheduler.finish_geological_steps(&mut self.state)?;
        Ok(steps)
    }

    /// The length of a geological step under the present settings.
    pub(crate) fn geological_step_years(&self) -> f64 {
        self.scheduler.limit_time_step(&self.state).geological_step
    }

    /// Makes the evolved ground the terrain, which the camera and the surface rules go by, and has the systems start
    /// their plants and snow on it. It reads the ground back, and does nothing if that has not evolved.
    pub(crate) fn adopt_evolved_land(&mut self) -> Result<()> {
        if !self.state.geological_clock.is_terrain_stale {
            return Ok(());
        }
        if std::mem::take(&mut self.state.geological_clock.are_rivers_stale) {
            Evolution::find_rivers(&self.state)?;
            self.scheduler.after_rewind(&mut self.state)?;
        }
        self.scheduler.finish_geological_steps(&mut self.state)?;
        let Terrain { grid, heights, georeferenced, .. } = &*self.state.terrain;
        let ground = self.fields().read::<Ground>()?;
        let mut heights = heights.clone();
        let with_data = heights.values.iter_mut().zip(ground).filter(|(height, _)| !height.is_nan());
        with_data.for_each(|(height, ground)| *height = ground.base);
        let terrain = Terrain::of(grid.clone(), heights, *georeferenced);
        self.state.config = self.settings().config(&terrain, &self.state.starting_ground.springs);
        self.state.replace_terrain(terrain);
        // What brushes did is now part of the terrain.
        if self.state.fields.set_allocated(&Sculpted::SPEC, false).is_some() {
            self.state.fields.set_allocated(&Sculpted::SPEC, true);
        }
        let mut inputs = self.state.inputs(&mut self.scene.assets, &mut self.warnings);
        self.scheduler.adopt_terrain(&mut self.state, &mut inputs)
    }

    /// Whether `adopt_evolved_land` has work to do.
    pub(crate) fn is_terrain_stale(&self) -> bool {
        self.state.geological_clock.is_terrain_stale
    }

    /// Whether `resume_hydraulics` has work to do, which waits for the GPU.
    pub(crate) fn must_resume_hydraulics(&self) -> bool {
        self.state.geological_clock.is_water_routed || self.is_terrain_stale()
    }

    /// Replaces the routed rivers with steady flow, before the first hydraulic step on evolved land.
    pub(crate) fn resume_hydraulics(&mut self) -> Result<()> {
        self.adopt_evolved_land()?;
        if !self.state.geological_clock.is_water_routed {
            return Ok(());
        }
        let mut inputs = self.state.inputs(&mut self.scene.assets, &mut self.warnings);
        self.scheduler.resume_hydraulics(&mut self.state, &mut inputs)
    }

    fn geological_steps_per_submission(&self) -> u64 {
        self.steps_per_submission().div_ceil(Self::GEOLOGICAL_STEP_COST)
    }

    fn submit_geological_steps(&mut self, steps: u64, end: Duration) -> Result<()> {
        self.scene.check_years(f64::MIN_POSITIVE)?;
        self.scheduler.submit_geological_steps(&mut self.state, steps, end, self.profiler.as_mut())
    }
}
