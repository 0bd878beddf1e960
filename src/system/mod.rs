//! The `System` trait that every natural process implements, the state that systems share, and their scheduler.
//!
//! Systems never call each other. They exchange fields and precipitation through `State`, and read the scene through
//! `Config`. `src/ash/` is a complete system to copy.

mod buildings;
mod calendar;
mod clock;
mod config;
mod declaration;
mod geological_clock;
mod ground_change;
mod layer;
mod lightning;
mod precipitation;
mod rule_inputs;
mod saving;
mod scheduler;
mod state;
mod storm;
mod thin_film;

use std::any::Any;
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

pub(crate) use buildings::{Buildings, MAX_BUILDING_HEIGHT};
pub(crate) use calendar::{Calendar, Pacing};
pub(crate) use clock::{CFL, Clock, ClockState, EROSION_STEPS, StepBounds};
pub(crate) use config::{Config, Environment, Occasion, Setup, Site, Tables};
pub(crate) use declaration::{Cadence, Declaration, Stage, StepLimit};
pub(crate) use geological_clock::{GeologicalClock, YEAR, round_step};
pub(crate) use ground_change::Booking;
pub(crate) use layer::{LayerData, LayerSpec};
pub(crate) use lightning::{Lightning, Strike};
pub(crate) use precipitation::{CloudRain, MAX_RAIN, MM_PER_HOUR, Precipitation, Rain, Rainfall};
pub(crate) use rule_inputs::{RuleInputs, SurfaceMasks};
pub(crate) use saving::{ArchiveReader, ArchiveWriter, PendingState, SavedState};
pub(crate) use scheduler::{COUPLING_STEPS, MAX_STEPS_PER_SUBMISSION, Scheduler};
pub(crate) use state::{Revision, State};
pub(crate) use thin_film::ThinFilm;

use crate::error::Result;
use crate::fields::Inputs;
use crate::gpu::Commands;

/// A natural process, or an instrument that observes one.
///
/// A world has one of each registered system, made with `Default`, whether or not the scene turns it on.
/// The first four methods are required. The others have defaults that suit a system whose state is all in fields.
pub(crate) trait System: Any + Send {
    /// Where it runs among the systems, in `configure`, in each step and for timed events.
    fn stage(&self) -> Stage;

    /// The fields, memory and cadence that it needs under `config`. It is called before anything is allocated.
    fn declare(&self, config: &Config) -> Declaration;

    /// Brings the system in line with `state.config`: when a world starts, when it resumes, and at each change of any
    /// setting. Its fields are already allocated. It must return quickly if its own settings have not changed, and
    /// must change nothing if it fails.
    fn configure(&mut self, state: &mut State, setup: &mut Setup) -> Result<()>;

    /// The rasters that users can read from it now.
    fn layers(&self, state: &State) -> Vec<LayerSpec<'_>>;

    /// Runs once in a new world, after every system is configured, for whatever happens before time 0.
    fn spin_up(&mut self, _state: &mut State, _setup: &mut Setup) -> Result<()> {
        Ok(())
    }

    /// The longest time step that it can take.
    fn step_limit(&self, _state: &State) -> StepLimit {
        StepLimit::NONE
    }

    /// Records its kernels. The scheduler calls it as often as the `cadence` of its declaration says.
    fn step(&mut self, _commands: &mut Commands, _state: &mut State) -> Result<()> {
        Ok(())
    }

    /// Records what must come before the first step of a submission.
    fn before_steps(&mut self, _commands: &mut Commands, _state: &mut State) {}

    /// Records what it must recompute after a brush or an undo has changed the fields.
    fn after_edit(&mut self, _commands: &mut Commands, _state: &mut State) {}

    /// Records what it derives from the land, after a batch of geological steps.
    fn after_geological_steps(&mut self, _commands: &mut Commands, _state: &mut State) {}

    /// Rebuilds its state outside the fields, after an undo or a keyframe has brought back the land of another year.
    fn after_rewind(&mut self, _state: &mut State) -> Result<()> {
        Ok(())
    }

    /// Starts again on land that has evolved, which `state.terrain` now holds, if what it had no longer suits that.
    fn adopt_terrain(&mut self, _state: &mut State, _inputs: &mut Inputs) -> Result<()> {
        Ok(())
    }

    /// Runs before the first step of the water that follows geological time.
    fn resume_hydraulics(&mut self, _state: &mut State, _inputs: &mut Inputs) -> Result<()> {
        Ok(())
    }

    /// The simulated time of its next event. The scheduler ends a submission with the step that passes that time.
    fn next_event(&self, _state: &State) -> Option<Duration> {
        None
    }

    /// Runs the events that are due, as many as `pacing` allows. Returns whether any are still due.
    fn run_due_events(&mut self, _state: &mut State, _pacing: Pacing) -> Result<bool> {
        Ok(false)
    }

    /// Starts to download what its kernels logged in `steps`, which have just been submitted.
    fn request_readback(&mut self, _state: &State, _steps: RangeInclusive<u64>) {}

    /// Takes in whatever has arrived of the downloads that `request_readback` started. Several may be in flight.
    fn collect_readback(&mut self) -> Result<()> {
        Ok(())
    }

    /// Its state outside the fields, for a saved world. It starts any downloads, and does not wait for them.
    /// `Setup::saved` hands the state back on resuming.
    fn save(&self, _state: &State) -> Option<PendingState> {
        None
    }

    /// Reads from a file what `save` wrote, and refuses values that are impossible. There is no GPU yet.
    fn load(&self, _archive: &mut ArchiveReader) -> Result<Option<Box<dyn SavedState>>> {
        Ok(None)
    }

    /// The names of the files that `write_outputs` writes, so that a run can refuse to replace an input with one.
    fn output_files(&self, _state: &State) -> Vec<&'static str> {
        Vec::new()
    }

    /// Writes the files of a run other than its layers.
    fn write_outputs(&self, _state: &State, _folder: &Path) -> Result<()> {
        Ok(())
    }

    /// A copy that runs the same kernel variants on the few cells of `tiny`, so that the driver compiles them before
    /// timed steps. Only the systems that dominate a step need one.
    fn miniature(&self, _tiny: &State) -> Result<Option<Box<dyn System>>> {
        Ok(None)
    }
}
