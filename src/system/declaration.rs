//! What a system declares about itself.

use crate::fields::FieldUse;

/// The order of the systems. Those of one stage keep the order in which `src/scene/tables.rs` registers them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    /// Loads what other systems read, such as the rain's pattern.
    Input,
    /// Moves surface water and sediment.
    Flow,
    /// Shapes the land over geological time.
    Geology,
    /// Observes the flow, before the weather adds to it.
    Measurement,
    Weather,
    Vegetation,
    /// Acts on the land and the plants from outside, as fire does.
    Disturbance,
    /// Depends on the other systems' results, or on none of them.
    Derived,
}

/// What a system needs under one scene's settings. It has no default, so that no entry can be forgotten.
pub(crate) struct Declaration {
    /// Every field that the system writes, whether or not it is on.
    pub fields: Vec<FieldUse>,
    pub cadence: Cadence,
    /// The GPU memory that it holds for each cell outside its fields.
    pub private_bytes_per_cell: u64,
    /// The size for each cell of its largest storage buffer, which the adapter limits; 0 if none grows with the grid.
    pub buffer_bytes_per_cell: u64,
}

impl Declaration {
    /// For a system that takes no steps and has no memory for each cell.
    pub const PASSIVE: Self =
        Self { fields: Vec::new(), cadence: Cadence::Never, private_bytes_per_cell: 0, buffer_bytes_per_cell: 0 };
}

/// When the scheduler calls `System::step`. All but `Geological` count the time steps of the surface water.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Cadence {
    Never,
    /// On each step whose number is a multiple of this.
    Steps(u64),
    /// Once in each coupling interval, which is `COUPLING_STEPS` steps, and again at the end of a run that stops at an
    /// exact time. The kernel reads the seconds to cover from `clock.coupling_interval`.
    CouplingInterval,
    /// On each step of the geological clock, and on none of the water's.
    Geological,
}

impl Cadence {
    /// This cadence if the system is on, and otherwise `Never`.
    pub fn when(self, is_on: bool) -> Self {
        if is_on { self } else { Self::Never }
    }
}

/// A system's bounds on the time step, in simulated seconds.
#[derive(Clone, Copy)]
pub(crate) struct StepLimit {
    /// The longest stable step when the GPU has measured no faster wave, as on a dry map.
    pub stable_step: f64,
    /// The longest time between two calls of its `step`.
    pub interval: f32,
    /// The longest step of the geological clock, in years.
    pub geological_step: f64,
}

impl StepLimit {
    pub const NONE: Self = Self { stable_step: f64::MAX, interval: f32::MAX, geological_step: f64::MAX };
}
