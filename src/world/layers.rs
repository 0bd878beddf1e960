//! Reading the fields back as rasters.

use super::World;
use crate::error::{Result, bail};
use crate::gpu::Texture;
use crate::raster::{Raster, cells};

/// A quantity with a value at every cell, in metres unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layer {
    /// The height of the ground.
    Height,
    /// The depth of the water.
    Water,
    /// The greatest depth so far.
    WaterMax,
    /// Suspended sediment, as the thickness of ground that it would make.
    Sediment,
    /// The area that drained through each cell when it was carved, in m², weighted by `carve.rain`.
    Drainage,
    /// The rock that carving wore away.
    Wear,
    /// The scree and sediment that carving laid down.
    Deposit,
}

impl World {
    /// Reads a layer back from the GPU, with the terrain's position and no data at its walls.
    pub fn layer(&self, layer: Layer) -> Result<Raster> {
        let mut values: Vec<f32> = self.layer_values(layer)?.map(|value| value as f32).collect();
        if layer == Layer::WaterMax {
            // The GPU notes the greatest depth only every few steps.
            values
                .iter_mut()
                .zip(self.layer_values(Layer::Water)?)
                .for_each(|(greatest, now)| *greatest = greatest.max(now as f32));
        }
        Ok(Raster { nodata: self.terrain.heights.nodata, ..self.fields.grid.raster(values) })
    }

    /// The water, and the ground above height 0 with its sediment, in m³.
    pub(super) fn volumes(&self) -> Result<[f64; 2]> {
        let volume = |layer| {
            Ok(self.layer_values(layer)?.filter(|value| !value.is_nan()).sum::<f64>() * self.fields.grid.cell_area())
        };
        let [water, ground, sediment]: [Result<f64>; 3] = [Layer::Water, Layer::Height, Layer::Sediment].map(volume);
        Ok([water?, ground? + sediment?])
    }

    fn layer_values(&self, layer: Layer) -> Result<impl Iterator<Item = f64>> {
        let fields = &self.fields;
        // A layer is the sum of some channels.
        let (texture, summed): (&Texture, _) = match layer {
            Layer::Height => (&fields.ground, 0..2),
            Layer::Water => (&fields.water, 1..2),
            Layer::WaterMax => (&fields.water_max, 0..1),
            Layer::Sediment => (&fields.sediment, 0..1),
            _ if !fields.is_carved() => bail!("this world was not carved, so it has no {layer:?} layer"),
            Layer::Drainage => (&fields.geology, 0..1),
            Layer::Wear => (&fields.geology, 1..2),
            Layer::Deposit => (&fields.geology, 2..3),
        };
        let texels = texture.read::<f32>(&self.gpu)?;
        let (pitch, channels) = (texture.size()[0] as usize, texture.channels());
        let ring = (pitch - fields.grid.size[0] as usize) / 2;
        Ok(cells(fields.grid.size).zip(&self.terrain.heights.values).map(move |([column, row], start)| {
            let texel = &texels[((row as usize + ring) * pitch + column as usize + ring) * channels..];
            if start.is_nan() { f64::NAN } else { texel[summed.clone()].iter().copied().map(f64::from).sum() }
        }))
    }
}
