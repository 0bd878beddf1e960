use crate::settings::{Color, settings};

pub(crate) const MAX_TYPES: usize = 8;

settings! {
    struct SurfaceSettings {
        /// Off shows plain clay, and keeps these values.
        enabled: bool = true;
        /// How far noise pushes each range's ends, in widths of its fade.
        ragged: f64 = 1.0 => range(0.0, 3.0);
        /// The size of the largest patches of that noise and of the `noise` input.
        patch_size: f64 = 450.0 => unit("m").limits(1e-3, 1e7).log_slider(5.0, 5000.0);
        /// The terrain types. A scene's list replaces the default one: mud, rock, forest and meadow.
        types: Vec<TerrainType> = super::defaults::types() => at_most(MAX_TYPES);
    }
}

settings! {
    struct TerrainType {
        /// What the panel and `--set` call it.
        name: String = "new type".into() => required();
        /// Its colour.
        color: Color = Color::hex(0x8a8070);
        /// A second colour, which it is mottled with.
        tint: Option<Color> = None;
        /// Higher types take their share first, and the lowest takes what is left.
        priority: f64 = 0.0 => limits(-1e6, 1e6).slider(0.0, 10.0);
        /// The share that it takes where all of its ranges hold.
        likelihood: f64 = 1.0 => range(0.0, 1.0);
        /// How craggy and layered it looks.
        rockiness: f64 = 0.0 => range(0.0, 1.0);
        /// How thickly grass grows on it.
        grass: f64 = 0.0 => range(0.0, 1.0);
        /// How thickly trees grow on it.
        trees: f64 = 0.0 => range(0.0, 1.0);
        /// A range of the ground's height. Every input below takes a range of this form.
        altitude: Option<Range> = None => unit("m").slider(-500.0, 5000.0);
        /// The height as a share of the way from the map's lowest ground to its highest.
        height: Option<Range> = None => slider(0.0, 1.0);
        /// Steepness.
        slope: Option<Range> = None => unit("°").slider(0.0, 90.0);
        /// The running average of the water's depth.
        water: Option<Range> = None => unit("m").slider(0.0, 2.0);
        /// The water's discharge for each metre of width.
        flow: Option<Range> = None => unit("m²/s").slider(0.0, 5.0);
        /// The depth of loose soil.
        soil: Option<Range> = None => unit("m").slider(0.0, 5.0);
        /// Ground gained since the start; below zero where it was worn away.
        change: Option<Range> = None => unit("m").slider(-2.0, 2.0);
        /// The change of slope across a cell: above zero on ridges, below in hollows.
        curvature: Option<Range> = None => slider(-0.5, 0.5);
        /// How squarely the ground faces the noon sun, from 0 to 1.
        sun: Option<Range> = None => slider(0.0, 1.0);
        /// Patchy noise from 0 to 1.
        noise: Option<Range> = None => slider(0.0, 1.0);
        /// The area that drained through it when it was carved. This and the next two are 0 without `[carve]`.
        drainage: Option<Range> = None => unit("km²").slider(0.0, 2.0);
        /// How much of the rock carving wore away, from 0 where it wore least to 1 where it wore most.
        wear: Option<Range> = None => slider(0.0, 1.0);
        /// The scree and sediment that carving laid down.
        deposit: Option<Range> = None => unit("m").slider(0.0, 20.0);
    }
}

settings! {
    struct Range {
        /// The low end, at which the likelihood is halved.
        from: Option<f64> = None;
        /// The high end, at which the likelihood is halved.
        to: Option<f64> = None;
        /// The width over which each end fades from nothing to full.
        fade: f64 = 0.0 => limits(0.0, 1e9);
    }
}
