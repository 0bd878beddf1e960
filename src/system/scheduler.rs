//! Runs the systems: it allocates their fields, configures them, and steps each at its cadence.

use std::any::Any;
use std::time::Duration;

use super::{Cadence, Config, Occasion, Pacing, Setup, State, StepBounds, StepLimit, System};
use crate::error::Result;
use crate::fields::{
    Buffering, CellField, FieldSpec, FieldUse, Geology, Ground, Inputs, Persistence, Scratch, Sculpted,
};
use crate::gpu::{Commands, Profiler};

/// The steps in one coupling interval, which is how often slow systems exchange water with the flow.
pub(crate) const COUPLING_STEPS: u64 = 16;
/// No submission has more steps, so a system's log on the GPU needs no more rows. It divides 2³², so a row that is
/// chosen by the step's number stays right when the GPU's 32-bit count wraps.
pub(crate) const MAX_STEPS_PER_SUBMISSION: u64 = 256;
/// Enough steps for every kernel of the flow to run once.
const WARM_UP_STEPS: u64 = 32;

/// The systems of one world, in the order in which they run.
pub(crate) struct Scheduler {
    systems: Vec<Scheduled>,
}

struct Scheduled {
    system: Box<dyn System>,
    /// As it was last declared.
    cadence: Cadence,
}

impl Scheduler {
    pub fn new(mut systems: Vec<Box<dyn System>>) -> Self {
        systems.sort_by_key(|system| system.stage());
        Self { systems: systems.into_iter().map(|system| Scheduled { system, cadence: Cadence::Never }).collect() }
    }

    pub fn systems(&self) -> impl Iterator<Item = &dyn System> {
        self.systems.iter().map(|scheduled| &*scheduled.system)
    }

    fn systems_mut(&mut self) -> impl Iterator<Item = &mut dyn System> {
        self.systems.iter_mut().map(|scheduled| &mut *scheduled.system)
    }

    /// The system of type `T`, which must be registered.
    pub fn get<T: System>(&self) -> &T {
        self.systems().find_map(|system| (system as &dyn Any).downcast_ref()).expect("the system is registered")
    }

    /// The system of type `T`, which must be registered.
    pub fn get_mut<T: System>(&mut self) -> &mut T {
        self.systems_mut().find_map(|system| (system as &mut dyn Any).downcast_mut()).expect("the system is registered")
    }

    /// Each field that any system declares, once, and whether any needs it under `config`.
    pub fn declared_fields(&self, config: &Config) -> Vec<FieldUse> {
        let mut uses = vec![Ground::needed_if(true)];
        uses.extend(self.systems().flat_map(|system| system.declare(config).fields));
        let shares_scratch =
            uses.iter().any(|field| field.is_needed && field.spec.buffering == Buffering::SharedScratch);
        uses.push(Scratch::needed_if(shares_scratch));

        let mut merged: Vec<FieldUse> = Vec::new();
        for field in uses {
            match merged.iter_mut().find(|known| known.spec.name == field.spec.name) {
                Some(known) => known.is_needed |= field.is_needed,
                None => merged.push(field),
            }
        }
        merged
    }

    /// Every field that a world can have: the declared ones, and those that brushes and carving allocate.
    pub fn all_fields(&self, config: &Config) -> Vec<FieldSpec> {
        let declared = self.declared_fields(config).into_iter().map(|field| field.spec);
        declared.chain([Sculpted::SPEC, Geology::SPEC]).collect()
    }

    /// The GPU memory that the systems take for each cell under `config`, in bytes.
    pub fn bytes_per_cell(&self, config: &Config) -> u64 {
        let needed = self.declared_fields(config).into_iter().filter(|field| field.is_needed);
        let private = self.systems().map(|system| system.declare(config).private_bytes_per_cell);
        needed.map(|field| field.spec.bytes_per_cell()).chain(private).sum()
    }

    /// Allocates the fields that `state.config` needs, frees the others, and configures each system.
    /// If a live change fails, the world goes back to the previous settings, with the contents of its fields.
    pub fn configure(&mut self, state: &mut State, mut setup: Setup) -> Result<()> {
        let mut changes = self.declared_fields(&state.config);
        changes.retain(|field| field.is_needed != state.fields.is_allocated(&field.spec));
        // A field that holds water or ground, such as the snow, brings that with it when it is switched on in a running
        // world, and takes it away when switched off. The mass balance must count both.
        let changes_storage = setup.previous.is_some() && changes.iter().any(|field| field.spec.storage.is_some());
        let storage_before = changes_storage.then(|| state.storage_totals()).transpose()?;
        let replaced: Vec<_> =
            changes.iter().filter_map(|field| state.fields.set_allocated(&field.spec, field.is_needed)).collect();
        setup.new_fields = changes.iter().filter(|field| field.is_needed).map(|field| field.spec.name).collect();
        state.revision.fields += u64::from(!changes.is_empty());

        for index in 0..self.systems.len() {
            let Err(error) = self.systems[index].system.configure(state, &mut setup) else { continue };
            if let Some(previous) = setup.previous.filter(|_| setup.occasion == Occasion::Change) {
                replaced.into_iter().for_each(|slot| state.fields.put_back(slot));
                let failed = std::mem::replace(&mut state.config, previous.clone());
                let mut undo = Setup::change(setup.inputs.reborrow(), &failed);
                self.systems_mut().take(index).try_for_each(|system| system.configure(state, &mut undo))?;
            }
            return Err(error);
        }
        self.adopt_cadences(&state.config);
        storage_before.map_or(Ok(()), |before| state.record_storage_change(before))?;

        self.run_due_events(state, Pacing::Paused)?;
        if setup.occasion == Occasion::Start {
            self.systems_mut().try_for_each(|system| system.spin_up(state, &mut setup))?;
        }
        Ok(())
    }

    fn adopt_cadences(&mut self, config: &Config) {
        self.systems.iter_mut().for_each(|scheduled| scheduled.cadence = scheduled.system.declare(config).cadence);
    }

    /// The tightest of the systems' limits. Its `interval` is for one step, whatever each system's cadence.
    pub fn limit_time_step(&self, state: &State) -> StepLimit {
        self.systems.iter().fold(StepLimit::NONE, |tightest, Scheduled { system, cadence }| {
            let limit = system.step_limit(state);
            let steps = period(*cadence).unwrap_or(1);
            StepLimit {
                stable_step: tightest.stable_step.min(limit.stable_step),
                interval: tightest.interval.min((limit.interval / steps as f32).max(1e-6)),
                geological_step: tightest.geological_step.min(limit.geological_step),
            }
        })
    }

    /// Submits `steps` time steps within `bounds`, and starts the readbacks that `poll` takes in. It does not wait.
    pub fn submit_steps(
        &mut self,
        state: &mut State,
        steps: u64,
        bounds: StepBounds,
        profiler: Option<&mut Profiler>,
    ) -> Result<()> {
        let first_step = state.clock.steps() + 1;
        let limit = self.limit_time_step(state);
        let bounds = StepBounds { max_dt: bounds.max_dt.min(limit.interval), ..bounds };
        let cell_side = state.grid().shorter_side();
        let mut commands = Commands::new(&state.gpu);
        self.systems_mut().for_each(|system| system.before_steps(&mut commands, state));
        for _ in 0..steps {
            state.clock.tick(&mut commands, bounds, cell_side, limit.stable_step);
            for Scheduled { system, cadence } in &mut self.systems {
                if period(*cadence).is_some_and(|period| state.clock.steps().is_multiple_of(period)) {
                    system.step(&mut commands, state)?;
                }
            }
        }
        match profiler {
            Some(profiler) => profiler.submit(commands)?,
            None => commands.submit()?,
        }
        state.revision.fields += 1;
        self.request_readbacks(state, first_step);
        Ok(())
    }

    /// Submits at most `steps` geological steps toward `end`. It does not wait.
    pub fn submit_geological_steps(
        &mut self,
        state: &mut State,
        steps: u64,
        end: Duration,
        profiler: Option<&mut Profiler>,
    ) -> Result<()> {
        let mut commands = Commands::new(&state.gpu);
        for _ in 0..steps {
            if state.geological_clock.time() >= end {
                break;
            }
            let step_years = self.limit_time_step(state).geological_step;
            state.geological_clock.tick(step_years, end);
            for scheduled in self.systems.iter_mut().filter(|scheduled| scheduled.cadence == Cadence::Geological) {
                scheduled.system.step(&mut commands, state)?;
            }
        }
        match profiler {
            Some(profiler) => profiler.submit(commands)?,
            None => commands.submit()?,
        }
        // The water's clock has not moved, but its readback shows when the steps are done.
        state.clock.request_readback();
        Ok(())
    }

    /// Submits what the systems derive from the land, which the geological steps so far have changed.
    pub fn finish_geological_steps(&mut self, state: &mut State) -> Result<()> {
        let mut commands = Commands::new(&state.gpu);
        self.systems_mut().for_each(|system| system.after_geological_steps(&mut commands, state));
        state.revision.sculpted += 1;
        self.submit_edit(state, commands)
    }

    pub fn after_rewind(&mut self, state: &mut State) -> Result<()> {
        self.systems_mut().try_for_each(|system| system.after_rewind(state))
    }

    /// The ground, and the saved fields that the geological systems need under `config`.
    pub fn geological_fields(&self, config: &Config) -> Vec<FieldSpec> {
        let declarations = self.systems().map(|system| system.declare(config));
        let uses = declarations.filter(|declared| declared.cadence == Cadence::Geological).flat_map(|own| own.fields);
        let mut specs = vec![Ground::SPEC];
        for FieldUse { spec, is_needed } in uses {
            let is_new = specs.iter().all(|known| known.name != spec.name);
            specs.extend((is_needed && is_new && spec.persistence != Persistence::Transient).then_some(spec));
        }
        specs
    }

    pub fn adopt_terrain(&mut self, state: &mut State, inputs: &mut Inputs) -> Result<()> {
        self.systems_mut().try_for_each(|system| system.adopt_terrain(state, inputs))?;
        state.geological_clock.is_terrain_stale = false;
        Ok(())
    }

    pub fn resume_hydraulics(&mut self, state: &mut State, inputs: &mut Inputs) -> Result<()> {
        self.systems_mut().try_for_each(|system| system.resume_hydraulics(state, inputs))?;
        state.geological_clock.is_water_routed = false;
        self.submit_edit(state, Commands::new(&state.gpu))
    }

    /// Starts to download the clock, and what the systems have logged from `first_step` on.
    pub fn request_readbacks(&mut self, state: &mut State, first_step: u64) {
        self.systems_mut().for_each(|system| system.request_readback(state, first_step..=state.clock.steps()));
        // The clock is requested last, so its arrival shows that the others have arrived.
        state.clock.request_readback();
    }

    /// Brings the clock and the systems' logs up to what the GPU has finished. It never waits.
    pub fn poll(&mut self, state: &mut State) -> Result<()> {
        state.clock.poll()?;
        self.systems_mut().try_for_each(System::collect_readback)
    }

    /// Waits until at most `most` submissions are in flight, and brings the clock and the logs up to the rest.
    pub fn wait_until_in_flight(&mut self, state: &mut State, most: usize) -> Result<()> {
        state.clock.wait_until_in_flight(most)?;
        self.systems_mut().try_for_each(System::collect_readback)
    }

    /// Steps the coupled systems over the part of a coupling interval that has passed, so that they reach the
    /// clock's time.
    pub fn flush_coupling_interval(&mut self, state: &mut State) -> Result<()> {
        if state.clock.steps().is_multiple_of(COUPLING_STEPS) {
            return Ok(());
        }
        let mut commands = Commands::new(&state.gpu);
        for scheduled in self.systems.iter_mut().filter(|scheduled| scheduled.cadence == Cadence::CouplingInterval) {
            scheduled.system.step(&mut commands, state)?;
        }
        commands.submit()?;
        state.clock.restart_coupling_interval();
        state.revision.fields += 1;
        Ok(())
    }

    /// The simulated time of the next event of any system.
    pub fn next_event(&self, state: &State) -> Option<Duration> {
        self.systems().filter_map(|system| system.next_event(state)).min()
    }

    /// Runs each system's due events, as many as `pacing` allows. Returns whether any are still due.
    pub fn run_due_events(&mut self, state: &mut State, pacing: Pacing) -> Result<bool> {
        self.systems_mut()
            .try_fold(false, |has_backlog, system| Ok(system.run_due_events(state, pacing)? | has_backlog))
    }

    /// Submits `commands`, which change the fields from outside, followed by what each system must then recompute.
    pub fn submit_edit(&mut self, state: &mut State, mut commands: Commands) -> Result<()> {
        self.systems_mut().for_each(|system| system.after_edit(&mut commands, state));
        state.revision.fields += 1;
        commands.submit()
    }

    /// Submits some steps of a miniature world, which compiles their kernels.
    pub fn step_miniature(&self, state: &State) -> Result<()> {
        let mut tiny = state.miniature()?;
        let miniatures = self.systems().filter_map(|system| system.miniature(&tiny).transpose());
        let mut scheduler = Self::new(miniatures.collect::<Result<_>>()?);
        scheduler.adopt_cadences(&tiny.config);
        scheduler.submit_steps(&mut tiny, WARM_UP_STEPS, StepBounds::NONE, None)
    }
}

/// The water's steps from one run of a system to its next, or `None` if it runs on none.
fn period(cadence: Cadence) -> Option<u64> {
    match cadence {
        Cadence::Never | Cadence::Geological => None,
        Cadence::Steps(steps) => Some(steps),
        Cadence::CouplingInterval => Some(COUPLING_STEPS),
    }
}
