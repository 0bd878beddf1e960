//! What a vent adds to the ground in one step: a cinder cone that grows, and lava from a breakout on its side.

use std::f64::consts::TAU;

use glam::DVec2;

use super::settings::{Vent, VolcanismSettings};
use crate::fields::Grid;
use crate::gpu::shader_struct;
use crate::random::Random;

shader_struct!("volcanism/load", Eruption);

/// A cone's volume over the cube of its base's radius, for the shape that `cone_shape` gives.
const CONE_VOLUME: f64 = 0.53;
/// The least radius of a cone's base, in cells. A smaller cone is lower instead.
const MIN_CONE_CELLS: f64 = 3.0;

/// A cone's height over its base's radius, at a fraction of that radius from its axis. The rim is at 0.4, and the slopes
/// are 31°. `shaders/volcanism/load.wgsl` has the same.
fn cone_shape(fraction: f64) -> f64 {
    0.6 * (0.6 - (fraction - 0.4).hypot(0.04).min(0.3).max(fraction - 0.4)).max(0.0)
}

/// The radius of a cone of this volume, and the factor on `cone_shape` with which the map's cells hold just that.
fn cone(grid: &Grid, centre: DVec2, volume: f64) -> [f32; 2] {
    let cell = DVec2::from(grid.cell);
    let radius = (volume / CONE_VOLUME).cbrt().max(MIN_CONE_CELLS * cell.max_element());
    let size = DVec2::from(grid.size.map(f64::from));
    let [low, high] =
        [-radius, radius + cell.max_element()].map(|reach| ((centre + reach) / cell).min(size).as_uvec2());
    let cells = (low.y..high.y).flat_map(|row| (low.x..high.x).map(move |column| [column, row]));
    let sum: f64 = cells.map(|cell| cone_shape(centre.distance(grid.centre(cell).into()) / radius)).sum();
    [radius as f32, (volume / (sum * grid.cell_area())) as f32]
}

impl Eruption {
    /// What a vent erupts from the first of `years` to the second. `seed` is the vent's own.
    pub fn of(grid: &Grid, settings: &VolcanismSettings, vent: &Vent, years: [f64; 2], seed: u32) -> Self {
        let [before, after] = years.map(|year| vent.erupted_by(year));
        let centre = DVec2::from(grid.to_metres(vent.at));
        let cone_at = |volume: f64| cone(grid, centre, settings.tephra * volume);

        let number = (before / settings.eruption_volume).floor();
        let mut random = Random::new(Random::child(seed, number as u32));
        let side = DVec2::from_angle(TAU * random.fraction()) * (0.5 + 0.5 * random.fraction());
        let radius = (settings.tephra * (number + 1.0) * settings.eruption_volume / CONE_VOLUME).cbrt();
        let last_cell = DVec2::from(grid.size.map(f64::from)) - 1.0;
        let cell_of = |point: DVec2| (point / DVec2::from(grid.cell)).clamp(DVec2::ZERO, last_cell).as_ivec2().into();
        Self {
            centre: centre.as_vec2().into(),
            old_cone: cone_at(before),
            new_cone: cone_at(after),
            crater: cell_of(centre),
            breakout: cell_of(centre + radius * side),
            lava: ((1.0 - settings.tephra) * (after - before) / grid.cell_area()) as f32,
            ..Default::default()
        }
    }
}
