//! The `[dunes]` table.

use glam::{DVec2, Vec2};

use crate::settings::{Field, choice, settings};

choice! {
    enum SandEdges { Wrap = "wrap", Open = "open" }
}

settings! {
    struct DuneSettings {
        /// Off leaves the dunes as they stand, and keeps these values.
        enabled: bool = true;
        /// The sand that lies on the terrain at the start. If the table is turned on later, this much of the ground
        /// turns to sand.
        sand: Field = Field::uniform(1.0) => unit("m").limits(0.0, 300.0).slider(0.0, 20.0).amount().at_start();
        /// The winds, which blow in turn.
        winds: Vec<Wind> = vec![Wind::default()] => at_most(16);
        /// How freely the sand moves: 0 is not at all. Plants, ice and the sea hold it too.
        mobility: Field = Field::uniform(1.0) => range(0.0, 1.0);
        /// Sand that leaves the map comes back on the far side with `wrap`. With `open` it is lost, and as much blows in
        /// as lies at the edge.
        edges: SandEdges = SandEdges::Wrap;
        /// The years for each real second in the window, as far as the GPU can keep up.
        pace: f64 = 10.0 => unit("yr/s").limits(1e-3, 1e9).log_slider(0.1, 1000.0);
    }
}

settings! {
    struct Wind {
        /// The compass direction that it comes from.
        from: f64 = 270.0 => unit("°").limits(-360.0, 360.0).slider(0.0, 360.0);
        /// The sand that it carries over a dune's crest in a year, for each metre of width.
        flux: f64 = 50.0 => unit("m²/yr").limits(0.0, 1e5).slider(0.0, 200.0);
    }
}

impl Wind {
    /// The unit vector along which it blows, with x east and y south.
    pub(super) fn direction(&self) -> DVec2 {
        let (sine, cosine) = self.from.to_radians().sin_cos();
        DVec2::new(-sine, cosine)
    }
}

impl DuneSettings {
    /// The unit vector of the sum of the winds' fluxes, unless they cancel.
    pub fn resultant(&self) -> Option<Vec2> {
        self.winds.iter().map(|wind| wind.flux * wind.direction()).sum::<DVec2>().as_vec2().try_normalize()
    }
}
