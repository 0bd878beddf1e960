//! Modifies the base terrain: blends in the layers, then terraces it, then applies the falloff.

use super::generate::Generation;
use super::settings::{Blend, Generator, TerrainLayer, TerrainSettings};
use super::{MAX_HEIGHT, check_order};
use crate::error::{Error, Result};
use crate::fields::{Footprints, Grid, GroundBelow, Inputs};
use crate::gpu::Gpu;
use crate::raster::{Raster, cells};

pub(super) fn apply(
    gpu: &Gpu,
    settings: &TerrainSettings,
    seed: u32,
    grid: &Grid,
    ground: &mut Raster,
    inputs: &mut Inputs,
) -> Result<()> {
    for (layer, index) in settings.layers.iter().zip(0u32..) {
        let key = format!("terrain.layers.{index}");
        check_order(&key, range_of(layer))?;
        let own = match &layer.file {
            Some(file) => {
                let fitted = inputs.fitted(grid, file, range_of(layer));
                fitted.map_err(|cause| Error::at_key(format!("{key}.file"), cause))?
            }
            None => generation(layer, &key, seed, index, settings.tile).run(gpu, grid, inputs)?.values,
        };
        let mut inputs = inputs.reborrow();
        if layer.mask.expression.is_some() {
            let below = GroundBelow::new(grid, ground.clone(), Footprints::default(), &[]);
            let below = below.within(&inputs.overview, &key)?;
            inputs = inputs.over(&below.into());
        }
        let mask = inputs.field::<TerrainLayer>(grid, &format!("{key}.mask"), &layer.mask)?;
        for (cell, (height, own)) in ground.values.iter_mut().zip(own).enumerate().filter(|(_, (_, own))| !own.is_nan())
        {
            let blended = match layer.blend {
                Blend::Add => *height + own,
                Blend::Multiply => *height * own,
                Blend::Min => height.min(own),
                Blend::Max => height.max(own),
            };
            *height += mask.at(cell) * (blended - *height);
        }
        if ground.values.iter().any(|height| height.abs() > MAX_HEIGHT) {
            return Err(Error::at_key(key, format!("this layer takes the ground past the limit of ±{MAX_HEIGHT} m")));
        }
    }
    if settings.terrace_height > 0.0 {
        ground.map(|height| terraced(height.into(), settings.terrace_height, settings.terrace_flatness) as f32);
    }
    if settings.falloff > 0.0 {
        let [lowest, _] = inputs.overview.value("terrain.falloff", || Ok(ground.range()))?;
        fall_off(grid, ground, settings.falloff, lowest);
    }
    Ok(())
}

/// The layer's lowest and highest value, or the default for its blend.
fn range_of(layer: &TerrainLayer) -> [f64; 2] {
    layer.height_range.unwrap_or([0.0, if layer.blend == Blend::Multiply { 1.0 } else { 100.0 }])
}

/// The generator of the layer at `index`, with a seed of its own. `tiles` makes its noise repeat.
fn generation(layer: &TerrainLayer, key: &str, seed: u32, index: u32, tiles: bool) -> Generation {
    let shape = layer.shape();
    // Valleys share the scene's seed, so that one layer can smooth the floor that another digs.
    let stream = if shape.generator == Generator::Valley { 0 } else { index + 1 };
    let seed = seed.wrapping_add(stream.wrapping_mul(0x9e37_79b9));
    Generation { shape, key: key.to_owned(), seed, tiles, height_range: range_of(layer) }
}

/// Returns a terraced height. Treads lie at whole multiples of `step`, with a smooth riser between them. A `flatness`
/// of 0 changes nothing, and at 1 the riser takes a fifth of each step.
fn terraced(height: f64, step: f64, flatness: f64) -> f64 {
    let steps = height / step;
    if !steps.is_finite() {
        return height;
    }
    let within = steps - steps.floor();
    let riser = smoothstep((within - 0.5) / (1.0 - 0.8 * flatness) + 0.5);
    step * (steps.floor() + within + flatness * (riser - within))
}

/// Sinks the border to the lowest ground, over a `fraction` of the way to the centre.
fn fall_off(window: &Grid, ground: &mut Raster, fraction: f64, lowest: f32) {
    let (grid, origin) = (window.whole(), window.origin());
    let reach = fraction * grid.extent()[0].min(grid.extent()[1]) / 2.0;
    for (height, cell) in ground.values.iter_mut().zip(cells(window.size)) {
        let [across, down] = [0, 1].map(|axis| {
            let index = origin[axis] + cell[axis];
            let inward = f64::from(index.min(grid.size[axis] - 1 - index)) * grid.cell[axis];
            (1.0 - inward / reach).max(0.0)
        });
        // The falloff's corners are rounded, as a crease would show there.
        *height = lowest + (*height - lowest) * smoothstep(1.0 - across.hypot(down)) as f32;
    }
}

fn smoothstep(fraction: f64) -> f64 {
    let fraction = fraction.clamp(0.0, 1.0);
    fraction * fraction * (3.0 - 2.0 * fraction)
}
