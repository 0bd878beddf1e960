//! The `[glaciers]` table.

use crate::settings::{Field, choice, settings};

choice! {
    enum IceEdges { Open = "open", Closed = "closed" }
}

settings! {
    struct GlacierSettings {
        /// Off removes the ice, and keeps these values and the land that it has carved.
        enabled: bool = true;
        /// The ice at the start.
        thickness: Field = Field::uniform(0.0) => unit("m").limits(0.0, 5000.0).slider(0.0, 500.0).amount().at_start();
        /// The snow line of the glaciers: ice gathers above this height, and melts below it.
        equilibrium_line: Field = Field::uniform(2400.0) => unit("m").limits(-3e4, 3e4).slider(0.0, 4000.0);
        /// The metres of ice gained in a year, for each metre above the equilibrium line. 0 is no gain or melt.
        balance_gradient: f64 = 0.005 => unit("/yr").limits(0.0, 0.1).slider(0.0, 0.02);
        /// The most ice that gathers in a year, however high the ground.
        snowfall: f64 = 2.0 => unit("m/yr").limits(0.0, 100.0).slider(0.0, 5.0);
        /// A of Glen's flow law. Softer ice flows faster, and lies thinner.
        softness: f64 = 1e-16 => unit("Pa⁻³/yr").limits(0.0, 1e-12).log_slider(1e-18, 1e-15);
        /// Scales how fast the ice slides on its bed. At 0 it is frozen to it, and erodes nothing.
        sliding: f64 = 1.0 => limits(0.0, 100.0).slider(0.0, 3.0);
        /// The depth of rock that is worn away, for each metre that the ice slides.
        erodibility: Field = Field::uniform(1e-4) => limits(0.0, 0.1).log_slider(1e-5, 1e-2);
        /// The fraction of that rock that is left as moraines. Meltwater takes the rest off the map.
        moraines: f64 = 0.03 => limits(0.0, 1.0).slider(0.0, 0.2);
        /// Whether ice flows off the map. By default it does, unless `balance_gradient` is 0.
        edges: Option<IceEdges> = None;
        /// The most cells along a side that the flow is solved on. Twice as many take eight times as long.
        resolution: u32 = 128 => limits(8.0, 1024.0).log_slider(32.0, 256.0);
        /// The length of a step. With one that is longer than the default, the ice lags behind a change of climate, and
        /// erodes as much.
        time_step: Option<f64> = None => unit("yr").limits(1e-3, 1e5).log_slider(1.0, 1000.0).suggest(&[100.0]);
        /// The years for each real second in the window, as far as the GPU can keep up.
        pace: f64 = 200.0 => unit("yr/s").limits(1e-3, 1e9).log_slider(10.0, 1e4);
    }
}

impl GlacierSettings {
    pub(super) fn has_open_edges(&self) -> bool {
        self.edges.map_or(self.balance_gradient > 0.0, |edges| edges == IceEdges::Open)
    }
}
