//! The `[clouds]` table.

use crate::settings::{choice, settings};

choice! {
    enum CloudKind {
        Automaton = "automaton", Cumulus = "cumulus", Cirrus = "cirrus", Layer = "layer", Midpoint = "midpoint", Noise = "noise",
    }
}

settings! {
    struct CloudSettings {
        /// Off clears the sky, and keeps these values.
        enabled: bool = true;
        /// Dobashi's `automaton`; Ebert's `cumulus` or `cirrus`; a flat `layer` or a volume by `midpoint` displacement;
        /// or a volume of `noise`.
        kind: CloudKind = CloudKind::Automaton;
        /// About the fraction of the sky that is clouded.
        cover: f64 = 0.3 => range(0.0, 1.0);
        /// About the fraction of the sky that a veil of cirrus covers, 5 km over these clouds. It casts no shadow.
        cirrus: f64 = 0.0 => range(0.0, 1.0);
        /// The width of a typical cloud.
        size: f64 = 1600.0 => unit("m").limits(1.0, 1e6).log_slider(300.0, 8000.0);
        /// The height of their undersides. By default near the summits, and at least 900 m over the lowest ground.
        /// Cirrus lies 5 km higher.
        base: Option<f64> = None => unit("m").limits(-1e5, 1e5).slider(0.0, 8000.0).suggest(&[2000.0]);
        /// The height from the cloud base to the highest tops. Cirrus and a `layer` take a fifth of it.
        thickness: f64 = 1400.0 => unit("m").limits(1.0, 1e5).log_slider(200.0, 6000.0);
        /// The rainfall under the thickest cloud, in addition to `water.rain`.
        rain: f64 = 8.0 => unit("mm/h").limits(0.0, 1e4).slider(0.0, 200.0);
        /// How much slopes that face the wind gather cloud and rain, and lee slopes lose them.
        orographic: f64 = 1.0 => range(0.0, 4.0);
        /// How many times faster than the water the clouds change. They are updated every 15 seconds of their own time.
        time_lapse: f64 = 1.0 => unit("×").limits(0.0, 1000.0).log_slider(0.01, 100.0);
        /// Clouds of your own, which stay in their places. They are for `automaton`, `cumulus` and `cirrus`.
        placed: Vec<PlacedCloud> = Vec::new() => at_most(CloudSettings::MAX_PLACED);
        /// How much light the clouds block, in the picture.
        opacity: f64 = 1.0 => limits(0.0, 100.0).log_slider(0.1, 5.0);
        /// The haze under the clouds, in which shafts of light show.
        shafts: f64 = 0.15 => range(0.0, 1.0);
        /// The width of the square cloud grid. It is centred on the map, covers at least the map, and repeats in the
        /// picture. By default 16 km, or one and a half maps.
        width: Option<f64> = None => unit("m").limits(10.0, 1e8).log_slider(2000.0, 100_000.0).suggest(&[16_000.0]);
        /// The columns and rows of the cloud grid.
        cells: [u32; 2] = [192, 192] => range(8.0, 512.0);
        /// The number of cells from the cloud base to the top.
        layers: u32 = 20 => range(4.0, 24.0);
        /// How much faster the wind is at the cloud tops than at their base, as a fraction. At the base it is twice the
        /// ground's.
        shear: f64 = 0.2 => range(0.0, 3.0);
        /// For `automaton`: the probability that a cell at a cloud's centre clears.
        extinction: f64 = 0.1 => range(0.0, 1.0);
        /// For `automaton`: the probability that a cell at a cloud's centre becomes humid.
        humidity: f64 = 0.1 => range(0.0, 1.0);
        /// For `automaton`: the probability that a cell at a cloud's centre starts to condense.
        activation: f64 = 0.001 => limits(0.0, 1.0).log_slider(0.0001, 0.1);
        /// For `cumulus` and `cirrus`: the fraction of the density that comes from implicit spheres. Turbulence gives
        /// the rest.
        blend: f64 = 0.7 => range(0.0, 1.0);
    }
}

settings! {
    struct PlacedCloud {
        /// The map point under its middle.
        at: [f64; 2] = [0.0; 2] => point().required();
        /// Half its width.
        radius: f64 = 800.0 => unit("m").limits(1.0, 1e6).log_slider(100.0, 8000.0);
        /// How far it rises, as a fraction of `thickness`.
        height: f64 = 0.9 => range(0.05, 1.0);
    }
}

impl CloudKind {
    /// Whether clouds of this kind form inside ellipsoids, and so can be placed.
    pub fn forms_in_ellipsoids(self) -> bool {
        matches!(self, Self::Automaton | Self::Cumulus | Self::Cirrus)
    }
}

impl CloudSettings {
    pub const MAX_PLACED: usize = 64;

    /// These settings with zeros for those that do not affect the clouds' shapes, so that a comparison shows whether
    /// the shapes have changed.
    pub(super) fn shape(&self) -> Self {
        Self { rain: 0.0, cirrus: 0.0, time_lapse: 0.0, opacity: 0.0, shafts: 0.0, ..self.clone() }
    }

    /// Whether the sky has no cloud, haze or rain under the veil of cirrus.
    pub fn is_veil_only(&self) -> bool {
        self.placed.is_empty() && [self.cover, self.orographic, self.rain, self.shafts] == [0.0; 4]
    }

    /// How overcast the day looks, from 0 under scattered or thin cloud to 1 under a closed, thick layer.
    pub fn overcast_fraction(&self) -> f64 {
        let thickness = match self.kind {
            CloudKind::Cirrus => 0.0,
            CloudKind::Layer => 0.5,
            _ => 1.0,
        };
        ((self.cover - 0.45) / 0.45).clamp(0.0, 1.0) * (thickness * self.opacity).min(1.0)
    }
}
