//! The GIS export: the layers as GeoTIFFs in their own units, georeferenced as the input was.

use std::path::Path;

use serde_json::Value;

use super::Layout;
use super::land::ExportData;
use crate::error::Result;
use crate::raster::Raster;
use crate::world::World;

/// Writes the output layers, the masks and the terrain types' weights as GeoTIFF tiles, lists the files in the
/// manifest, and returns the names of those that it wrote. It leaves out the `dla` layer, which has a grid of its own,
/// and the masks of water and holes, which the layers already show.
pub(super) fn write(
    world: &World,
    land: &ExportData,
    layout: &Layout,
    folder: &Path,
    manifest: &mut Value,
) -> Result<Vec<String>> {
    let terrain = &world.terrain().heights;
    let tiles = layout.written_tiles();
    let (mut all, mut written) = (Vec::new(), Vec::new());
    let rasters = land.layer_names.len() + land.masks.len() + land.splat_layers.len() + 1;
    let mut write = |name: &str, raster: Raster| {
        let mut raster = Raster { nodata: terrain.nodata, ..raster.resampled(terrain.size) };
        raster
            .values
            .iter_mut()
            .zip(&terrain.values)
            .filter(|(_, ground)| ground.is_nan())
            .for_each(|(value, _)| *value = f32::NAN);
        let raster = Raster { place: Some(land.grid.place.clone()), ..raster };
        let raster = if layout.is_build { raster } else { raster.resampled(layout.whole()) };
        all.extend(layout.each_tile().map(|tile| format!("{name}{}.tif", tile.suffix)));
        tiles.iter().try_for_each(|tile| {
            land.gpu.report("Writing the rasters", written.len(), rasters * tiles.len())?;
            let file = written.push_mut(format!("{name}{}.tif", tile.suffix));
            let corner = [0, 1].map(|axis| tile.samples.corner[axis] - tile.samples.origin[axis]);
            raster.cropped(corner, tile.samples.size).save(folder.join(file))
        })
    };
    for name in &land.layer_names {
        write(name, land.layer(world, name)?)?;
    }
    for mask in land.masks.iter().filter(|mask| !["water", "water_depth", "holes"].contains(&mask.name.as_str())) {
        // `landform run` writes layers of these names that have other meanings, so these are renamed.
        let name = match mask.name.as_str() {
            "snow" => "snow_cover",
            "wear" => "total_wear",
            "deposit" => "total_deposit",
            other => other,
        };
        write(name, mask.values.clone())?;
    }
    land.water.iter().try_for_each(|water| write("water_surface", water.surface.clone()))?;
    let total =
        |cell: usize| land.splat_layers.iter().map(|splat| f32::from(splat.weights[cell])).sum::<f32>().max(1.0);
    for splat in &land.splat_layers {
        let fractions = splat.weights.iter().enumerate().map(|(cell, weight)| f32::from(*weight) / total(cell));
        write(&format!("layer_{}", splat.stem), land.grid.raster(fractions.collect()))?;
    }
    manifest["files"] = all.into();
    Ok(written)
}
