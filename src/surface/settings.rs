//! The `[surface]` table, and the inputs that its rules can read.

use super::artwork::{DrapeSettings, RampSettings, TextureSettings};
use super::climate::Climate;
use crate::expr::Expression;
use crate::settings::{Color, Diagnostic, Field, Spec, choice, settings};

pub(crate) const MAX_TYPES: usize = 12;
const MAX_NAMED_MASKS: usize = 64;

choice! {
    enum Material { Plain = "plain", Rock = "rock", Scree = "scree", Soil = "soil", Grass = "grass", Sand = "sand", Snow = "snow" }
}

settings! {
    struct SurfaceSettings {
        /// Off leaves the ground untextured and of one colour, and keeps these values.
        enabled: bool = true;
        /// A name, or a number from -1 for arctic through 0 for meadow to 1 for desert. It sets the snow, the moisture
        /// and the default types.
        climate: Climate = Climate::Meadow;
        /// The height where snow starts in the meadow climate. By default it follows `sky.latitude`.
        snow_line: Option<f64> = None => unit("m").limits(-1e5, 1e5).slider(0.0, 6000.0).suggest(&[2000.0]);
        /// Lets plants grow under `[snow]` that lies below the snow line, so that a winter does not clear the forest.
        overwinter: bool = false;
        /// Makes all the ground moister or drier than its climate would.
        dampness: f64 = 0.0 => range(-1.0, 1.0);
        /// How far the colour of turf follows the land, from lush in moist hollows to straw on sunny ridges. It gives a
        /// ramp to each type of `grass` that has neither that nor a texture.
        variety: f64 = 0.0 => range(0.0, 1.0);
        /// How far noise shifts the ends of each range, in multiples of its `fade`.
        ragged: f64 = 1.0 => range(0.0, 3.0);
        /// The size of the largest patches of that noise and of the `noise` input.
        patch_size: f64 = 450.0 => unit("m").limits(1e-3, 1e7).log_slider(5.0, 5000.0);
        /// A painted mask, which the rules read as the input `mask1`.
        mask1: Field = Field::uniform(0.0) => range(0.0, 1.0);
        /// A second mask.
        mask2: Field = Field::uniform(0.0) => range(0.0, 1.0);
        /// A third mask.
        mask3: Field = Field::uniform(0.0) => range(0.0, 1.0);
        /// A fourth mask.
        mask4: Field = Field::uniform(0.0) => range(0.0, 1.0);
        /// Further masks, which expressions read by their names.
        masks: Vec<NamedMask> = Vec::new() => at_most(MAX_NAMED_MASKS);
        /// An image, such as an aerial photograph, that is laid over the ground.
        drape: Option<DrapeSettings> = None;
        /// The terrain types. With none, the climate gives its own.
        types: Vec<TerrainType> = Vec::new() => at_most(MAX_TYPES);
    }
}

settings! {
    struct NamedMask {
        /// What expressions call it: one word.
        name: String = "mask_".into() => required();
        /// Its value, which can be painted.
        value: Field = Field::uniform(0.0) => range(0.0, 1.0);
    }
}

/// Declares each input once: as a name for expressions, as a range of a type, and as a scale for overlays.
/// `shaders/surface/inputs.wgsl` computes them.
macro_rules! inputs {
    ($(#[doc = $doc:literal] $name:ident: $unit:literal, $low:literal to $high:literal;)*) => {
        pub(crate) const INPUTS: &[&str] = &[$(stringify!($name)),*];

        settings! {
            struct TerrainType {
                /// What the panel and `--set` call it.
                name: String = "new type".into() => required();
                /// Its procedural texture. `plain` has none.
                material: Material = Material::Plain;
                /// Its colour.
                color: Color = Color::hex(0x8a8070);
                /// A second colour, which it is mottled with.
                tint: Option<Color> = None;
                /// Images that take the place of its `material` near the eye, and of its `color` everywhere.
                texture: Option<TextureSettings> = None;
                /// Colours that follow an input, in place of its `color` and `tint`. They recolour its `texture`.
                ramp: Option<RampSettings> = None;
                /// How far `surface.drape` covers it. At 0, fresh snow or mud shows over a photograph.
                draped: f64 = 1.0 => range(0.0, 1.0);
                /// Types with a higher priority take their weight first, and the lowest takes what is left.
                priority: f64 = 0.0 => limits(-1e6, 1e6).slider(0.0, 10.0);
                /// How thickly grass grows on it.
                grass: f64 = 0.0 => range(0.0, 1.0);
                /// How thickly trees grow on it.
                trees: f64 = 0.0 => range(0.0, 1.0);
                /// The fraction of the remaining weight that it takes where its expression and all of its ranges hold.
                likelihood: f64 = 1.0 => range(0.0, 1.0);
                /// A formula from 0 to 1 over the inputs below, such as `smooth(30, 42, slope) * (1 - snow)`. Each of
                /// them also takes a range.
                expression: Option<String> = None => checked(check_expression);
                $(#[doc = $doc] $name: Option<Range> = None => unit($unit).slider($low, $high);)*
            }
        }

        impl TerrainType {
            /// Gives the type a range over the upper half of the input that `spec` declares.
            pub fn start_range(&mut self, spec: &Spec) {
                let [low, high] = spec.slider.unwrap_or_default();
                let range = Some(Range { from: Some(low.midpoint(high)), to: None, fade: (high - low) / 10.0 });
                match spec.name {
                    $(stringify!($name) => self.$name = range,)*
                    _ => {}
                }
            }

            /// Returns the type's ranges, each with the name of its input.
            pub(super) fn ranges(&self) -> impl Iterator<Item = (&'static str, &Range)> {
                [$((stringify!($name), &self.$name)),*].into_iter().filter_map(|(name, range)| Some((name, range.as_ref()?)))
            }
        }
    };
}

inputs! {
    /// The ground's height.
    altitude: "m", -500.0 to 5000.0;
    /// The height as a fraction of the way from the map's lowest ground to its highest.
    height: "", 0.0 to 1.0;
    /// The height over `water.level`, or 1,000 km if there is none.
    shore: "m", -20.0 to 20.0;
    /// Steepness.
    slope: "°", 0.0 to 70.0;
    /// The change of slope across a cell: above zero on ridges, below in hollows.
    curvature: "", -0.3 to 0.3;
    /// How surely rock that falls from a cliff within 150 m reaches this place, from 0 to 1.
    rockfall: "", 0.0 to 1.0;
    /// How squarely the ground faces the noon sun, from 0 to 1.
    sun: "", 0.0 to 1.0;
    /// The exposure to the wind, from 0 on a lee slope to 1 on a windward crest.
    wind: "", 0.0 to 1.0;
    /// Coldness: 1 at the snow line, falling to 0 below it over the map's relief, or over 2,000 m if that is less.
    cold: "", 0.0 to 1.5;
    /// How fully snow covers the ground, from 0 to 1.
    snow: "", 0.0 to 1.0;
    /// How moist the ground is, from 0 to 1.
    moisture: "", 0.0 to 1.0;
    /// The scar of a fire, from 1 when it is fresh to 0 when it has healed.
    burn: "", 0.0 to 1.0;
    /// The running average of the water's depth.
    water: "m", 0.0 to 2.0;
    /// The water's depth now.
    depth: "m", 0.0 to 5.0;
    /// The water's greatest depth so far.
    deepest: "m", 0.0 to 5.0;
    /// The water's speed.
    speed: "m/s", 0.0 to 8.0;
    /// The water's discharge for each metre of width.
    flow: "m²/s", 0.0 to 5.0;
    /// Suspended sediment, as the thickness of ground that it would make.
    sediment: "m", 0.0 to 0.5;
    /// The depth of loose soil.
    soil: "m", 0.0 to 5.0;
    /// Ground gained since the start, or since the land last evolved; below zero where it was worn away.
    change: "m", -2.0 to 2.0;
    /// The drainage area at the start, or as the land last evolved.
    drainage: "km²", 0.0 to 2.0;
    /// How much of the rock carving wore away, from 0 where it wore least to 1 where it wore most.
    wear: "", 0.0 to 1.0;
    /// The scree and sediment that carving laid down.
    deposit: "m", 0.0 to 20.0;
    /// How fast the water is eroding the ground; below zero where it deposits.
    scour_rate: "m/h", -10.0 to 10.0;
    /// How fast the land is eroding through geological time; below zero where sediment builds up.
    erosion_rate: "mm/yr", -3.0 to 3.0;
    /// The hardness of the bed of rock that evolving land exposes, from -1 to 1.
    bed: "", -1.0 to 1.0;
    /// The thickness of glacier ice.
    ice: "m", 0.0 to 300.0;
    /// The thickness of loose sand in dunes, beaches and point bars.
    sand: "m", 0.0 to 5.0;
    /// Lava and tephra, from 1 when they are new to 0 when they have weathered.
    lava: "", 0.0 to 1.0;
    /// Patchy noise from 0 to 1.
    noise: "", 0.0 to 1.0;
    /// `surface.mask1`.
    mask1: "", 0.0 to 1.0;
    /// `surface.mask2`.
    mask2: "", 0.0 to 1.0;
    /// `surface.mask3`.
    mask3: "", 0.0 to 1.0;
    /// `surface.mask4`.
    mask4: "", 0.0 to 1.0;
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

pub(crate) fn check_expression(text: &str, footprints: &[&str]) -> Result<(), Diagnostic> {
    Expression::parse(text, &[INPUTS, footprints].concat()).map(drop)
}
