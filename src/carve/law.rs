//! The settings as the kernels take them.

use super::settings::{CarveSettings, Years};
use crate::fields::Grid;
use crate::gpu::mirror;

/// These three are as in `shaders/carve/level.wgsl`.
const FOREVER: f32 = 1e30;
pub(super) const CEILING: f32 = 1e5;
const SHEER: f32 = 1e9;

mirror! {
    pub(super) struct Law {
        wraps: [u32; 2],
        years: f32,
        area_exponent: f32,
        talus: f32,
        creep: f32,
        variation: f32,
        strata: f32,
        scree: f32,
        deposits: f32,
        strata_thickness: f32,
        seed: u32,
        extent: [f32; 2],
        incision: f32,
        _padding: f32,
    }
}

impl Law {
    pub fn new(settings: &CarveSettings, seed: u32, grid: &Grid) -> Self {
        let [variation, strata, scree, deposits, incision] = settings.refinements();
        Self {
            wraps: settings.edges.wraps().map(u32::from),
            years: match settings.years {
                Years::Number(years) => years as f32,
                Years::Steady => FOREVER,
            },
            area_exponent: settings.area_exponent as f32,
            talus: (settings.talus_angle.to_radians().tan() as f32).min(SHEER),
            creep: settings.creep as f32,
            variation,
            strata,
            scree,
            deposits,
            strata_thickness: settings.strata_thickness as f32,
            seed,
            extent: grid.extent().map(|side| side as f32),
            incision,
            _padding: 0.0,
        }
    }

    pub fn is_steady(&self) -> bool {
        self.years == FOREVER
    }

    pub fn has_talus(&self) -> bool {
        self.talus < SHEER
    }

    pub fn is_plain(&self) -> bool {
        !self.has_slopes() && [self.variation, self.strata, self.scree, self.deposits, self.incision] == [0.0; 5]
    }

    /// Whether anything but rivers wears the ground.
    pub fn has_slopes(&self) -> bool {
        self.has_talus() || self.creep > 0.0
    }
}
