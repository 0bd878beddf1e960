//! Brushes that move ground and water, and ignition.

use glam::Vec2;

use super::{Region, StrokeLevel};
use crate::error::{Result, bail};
use crate::fields::{CellField, Grid, Ground, Sculpted, SurfaceWater};
use crate::fire::{self, IgnitionDisc};
use crate::gpu::{Bindings, Commands, TextureCopy, shader_struct};
use crate::world::World;

/// The largest length in metres that a brush takes. It is the limit on a terrain's heights.
const MAX_METRES: f64 = 1e5;
/// The sides of a dam or a channel end this many radii from its centre line, as in `shaders/world/brush_ground.wgsl`.
const BANK_RADII: f32 = 4.0;

shader_struct!("world/dab", Dab);

impl Dab {
    /// The tiles that it can change.
    pub fn region(&self, grid: &Grid) -> Region {
        let centre = Vec2::from(self.centre);
        let radii = if self.earthwork == 0.0 { 1.0 } else { BANK_RADII };
        Region::around(grid, [centre, centre + Vec2::from(self.to_previous)], radii * self.radius)
    }

    /// The same dab, for a kernel that covers only `region`.
    pub(super) fn within(&self, region: Region) -> Self {
        Self { first_cell: region.low.as_ivec2().into(), ..*self }
    }
}

/// What [`World::brush`] does. Its full effect is at the centre, and fades smoothly to nothing at the radius.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Brush {
    /// Raises the ground by this many metres, or lowers it if they are negative.
    Raise(f64),
    /// Moves the ground this fraction of the way, from 0 to 1, to the mean of the ground around it.
    Smooth(f64),
    /// Moves the ground to this height in metres.
    Flatten(f64),
    /// Adds bumps of about this height in metres, and about half the radius wide, or three cells if that is more.
    Roughen(f64),
    /// Adds this depth of water in metres, or takes away what there is of it if it is negative.
    Pour(f64),
    /// Raises a hump of water by this fraction of the depth under it, from 0 to 1. That depth counts only up to 0.3 of
    /// the radius.
    Wave(f64),
}

impl World {
    /// Applies a brush once, at a map point and within `radius` metres. The mass balance counts what it adds or takes.
    pub fn brush(&mut self, brush: Brush, at: [f64; 2], radius: f64) -> Result<()> {
        let centre = self.disc_centre(at, radius)?;
        let dab = Dab { centre, radius: (radius as f32).max(1e-6), seed: centre[0].to_bits(), ..Dab::default() };
        let metres = |metres| checked(metres, -MAX_METRES, MAX_METRES, "a brush's amount in metres");
        let fraction = |fraction| checked(fraction, 0.0, 1.0, "a brush's fraction");
        self.dab(&match brush {
            Brush::Raise(rise) => Dab { ground: metres(rise)?, ..dab },
            Brush::Smooth(amount) => Dab { smoothing: fraction(amount)?, ..dab },
            Brush::Flatten(height) => Dab { levelling: 1.0, level: metres(height)?, ..dab },
            Brush::Roughen(height) => Dab { roughness: metres(height)?, ..dab },
            Brush::Pour(_) | Brush::Wave(_) if self.settings().water().is_none() => {
                bail!("this world has no `[water]` for a brush to move; set `water={{}}` first")
            }
            Brush::Pour(depth) => Dab { water: metres(depth)?, ..dab },
            Brush::Wave(amount) => Dab { wave: fraction(amount)?, ..dab },
        })
    }

    /// Sets fire to whatever can burn within `radius` metres of a map point. The world needs a `[fire]` table.
    pub fn ignite(&mut self, at: [f64; 2], radius: f64) -> Result<()> {
        if self.settings().fire().is_none() {
            bail!("this world has no `[fire]`; set `fire={{}}` first");
        }
        self.ignite_disc(self.disc_centre(at, radius)?, radius as f32)
    }

    /// Like `ignite`, with `centre` in metres east and south of the north-west corner. With no `[fire]` it does
    /// nothing.
    pub(crate) fn ignite_disc(&mut self, centre: [f32; 2], radius: f32) -> Result<()> {
        fire::ignite(&mut self.state, IgnitionDisc { centre, radius, min_cloud_cover: 0.0 })
    }

    /// Applies one dab, which is a single application of a brush, to the ground and then to the water. Both changes are
    /// counted in the mass balance.
    pub(crate) fn dab(&mut self, dab: &Dab) -> Result<()> {
        self.dab_at_level(dab, &StrokeLevel::new(self.gpu()))
    }

    /// Like `dab`, with a stroke's `level` added to the dab's own.
    pub(crate) fn dab_at_level(&mut self, dab: &Dab, level: &StrokeLevel) -> Result<()> {
        self.state.fields.set_allocated(&Sculpted::SPEC, true);
        let region = dab.region(self.grid());
        let bindings = self.fields().bindings().constants("dab", &dab.within(region));
        let bindings = bindings.buffer("stroke_levels", &level.levels);
        self.rewrite::<Ground>("world/brush_ground", region, &bindings)?;
        self.rewrite::<SurfaceWater>("world/brush_water", region, &bindings)?;

        let moves_ground = dab.water == 0.0 && dab.wave == 0.0 || dab.ground != 0.0;
        self.state.revision.sculpted += u64::from(moves_ground);
        self.finish_edit(region)
    }

    /// Runs a kernel that reads the field `F` and writes a region of it. The new values pass through the water's back
    /// buffer, which the step after an edit overwrites whole.
    fn rewrite<F: CellField>(&self, kernel: &'static str, region: Region, bindings: &Bindings) -> Result<()> {
        let from = self.fields().pair::<SurfaceWater>().back_buffer();
        let mut commands = Commands::new(self.gpu());
        commands.run(kernel, region.size(), &bindings.clone().texture(&format!("{}_next", F::SPEC.name), from));
        commands.submit()?;
        let corner = region.first_texel(&F::SPEC).into();
        let to = self.fields().texture::<F>();
        self.gpu().copy_textures([TextureCopy {
            from,
            from_corner: corner,
            to,
            to_corner: corner,
            size: region.size(),
        }])
    }

    /// A map point in metres east and south of the north-west corner. Refuses one off the map, or an impossible radius.
    fn disc_centre(&self, at: [f64; 2], radius: f64) -> Result<[f32; 2]> {
        if self.planet().is_some() {
            bail!("a planet that is seen from orbit cannot be edited; set `planet.site`");
        }
        checked(radius, 0.0, 100.0 * MAX_METRES, "a radius in metres")?;
        self.grid().cell_at(at, "at")?;
        Ok(self.grid().to_metres(at).map(|metres| metres as f32))
    }
}

/// `value` as an `f32`, or an error that calls it `what` if it is outside `low` to `high` or is NaN.
fn checked(value: f64, low: f64, high: f64, what: &str) -> Result<f32> {
    if !(low..=high).contains(&value) {
        bail!("{what} is from {low} to {high}, not {value}");
    }
    Ok(value as f32)
}
