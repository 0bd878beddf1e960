//! Reading the fields back as rasters.

use super::World;
use crate::error::{Result, bail};
use crate::gpu::Texture;
use crate::raster::{Raster, cells};

/// A quantity with a value at every cell, in metres unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layer {
    /// The height of the ground. A planet's is an equirectangular map.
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
    /// The snow, as the water that it would make.
    Snow,
    /// The water in the soil.
    Moisture,
    /// The share of the sky overhead that is clouded, from 0 to 1.
    CloudCover,
    /// The scar of a fire, from 1 when it is fresh to 0 when it has healed.
    Burn,
    /// The order in which each cell joined the `[dla]` cluster, or 0. It has the cluster's own cells.
    Dla,
}

impl World {
    /// Reads a layer back from the GPU, with the terrain's position and no data at its walls.
    pub fn layer(&self, layer: Layer) -> Result<Raster> {
        match layer {
            Layer::Height if let Some(planet) = &self.planet => return planet.heights(&self.gpu),
            Layer::CloudCover => return self.cloud_cover(),
            Layer::Dla => return self.cluster_plan(),
            _ => {}
        }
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

    /// Those of the systems that run, each with the name of its file.
    pub(crate) fn layers(&self) -> impl Iterator<Item = (&'static str, Layer)> {
        let (settings, is_carved) = (self.settings(), self.fields.is_carved());
        let all = [
            ("height", Layer::Height, true),
            ("water", Layer::Water, settings.water().is_some()),
            ("water_max", Layer::WaterMax, settings.water().is_some()),
            ("sediment", Layer::Sediment, settings.erosion().is_some()),
            ("snow", Layer::Snow, settings.snow().is_some()),
            ("moisture", Layer::Moisture, settings.moisture().is_some()),
            ("cloud_cover", Layer::CloudCover, self.clouds.is_some()),
            ("burn", Layer::Burn, settings.fire().is_some()),
            ("dla", Layer::Dla, self.growth.is_some()),
            ("drainage", Layer::Drainage, is_carved),
            ("wear", Layer::Wear, is_carved),
            ("deposit", Layer::Deposit, is_carved),
        ];
        all.into_iter().filter(|(.., runs)| *runs).map(|(name, layer, _)| (name, layer))
    }

    /// The ground that was worn away and the ground that was laid down, by carving and since, but not by hand.
    pub(crate) fn wear_and_deposit(&self) -> Result<[Raster; 2]> {
        let mut changes: Vec<_> =
            self.fields.ground.read::<[f32; 4]>(&self.gpu)?.iter().map(|texel| texel[1]).collect();
        let by_hand = self.fields.sculpted.read::<f32>(&self.gpu)?;
        changes.iter_mut().zip(by_hand).for_each(|(change, by_hand)| *change -= by_hand);
        let geology = self.fields.geology.read::<[f32; 4]>(&self.gpu)?;
        Ok([(1, -1.0), (2, 1.0)].map(|(channel, sign)| {
            let carved = geology.iter().map(|texel| texel[channel]).chain(std::iter::repeat(0.0));
            self.fields
                .grid
                .raster(changes.iter().zip(carved).map(|(change, carved)| carved + (sign * change).max(0.0)).collect())
        }))
    }

    /// The water with that of the snow and the soil, and the ground above height 0 with its sediment, in m³.
    pub(super) fn volumes(&self) -> Result<[f64; 2]> {
        // A planet's fields only stand in for a map.
        if self.planet.is_some() {
            return Ok([0.0; 2]);
        }
        let volume = |layer| {
            Ok(self.layer_values(layer)?.filter(|value| !value.is_nan()).sum::<f64>() * self.fields.grid.cell_area())
        };
        let [water, ground, sediment]: [Result<f64>; 3] = [Layer::Water, Layer::Height, Layer::Sediment].map(volume);
        let stores = [("snowpack", Layer::Snow), ("soil_water", Layer::Moisture)]
            .into_iter()
            .filter(|(name, _)| self.fields.keeps(name));
        Ok([water? + stores.map(|(_, layer)| volume(layer)).sum::<Result<f64>>()?, ground? + sediment?])
    }

    fn cloud_cover(&self) -> Result<Raster> {
        let Some(clouds) = &self.clouds else { bail!("this world has no `[clouds]`, so it has no CloudCover layer") };
        let (grid, size) = (&self.fields.grid, clouds.overcast.size());
        let cover =
            Raster::new(size, clouds.overcast.read::<[f32; 2]>(&self.gpu)?.iter().map(|[cover, _]| *cover).collect());
        let [corner, far] = [-0.5, 0.5]
            .map(|side| [0, 1].map(|axis| (0.5 + side * grid.extent()[axis] / clouds.width) * f64::from(size[axis])));
        let values = cover.window(grid.size, corner, far).into_iter().zip(&self.terrain.heights.values);
        let values = values.map(|(cover, ground)| if ground.is_nan() { f32::NAN } else { cover.clamp(0.0, 1.0) });
        Ok(Raster { nodata: self.terrain.heights.nodata, ..grid.raster(values.collect()) })
    }

    fn layer_values(&self, layer: Layer) -> Result<impl Iterator<Item = f64>> {
        let fields = &self.fields;
        // A layer is the sum of some channels.
        let (texture, summed): (&Texture, _) = match layer {
            Layer::Height => (&fields.ground, 0..2),
            Layer::Water => (&fields.water, 1..2),
            Layer::WaterMax => (&fields.water_max, 0..1),
            Layer::Sediment => (&fields.sediment, 0..1),
            Layer::Snow if fields.keeps("snowpack") => (&fields.snowpack, 0..1),
            Layer::Moisture if fields.keeps("soil_water") => (&fields.soil_water, 0..1),
            Layer::Burn if fields.keeps("blaze") => (&fields.blaze, 1..2),
            Layer::Snow | Layer::Moisture | Layer::Burn | Layer::CloudCover | Layer::Dla => {
                bail!("this world does not run the system that has a {layer:?} layer")
            }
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
