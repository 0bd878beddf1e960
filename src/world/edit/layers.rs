//! Replacing a layer with a raster, as a coupled model does.

use super::Region;
use crate::error::{Result, bail};
use crate::fields::{CellField, Ground, Sculpted, Sediment, Snowpack, SoilWater, SurfaceWater, WALL};
use crate::raster::{Raster, cells};
use crate::terrain::MAX_HEIGHT;
use crate::world::World;

/// The layers that hold state. The others are derived from it, or record the past.
const WRITABLE: [&str; 5] = ["height", "water", "sediment", "snow", "moisture"];

impl World {
    /// Replaces the layer `height`, `water`, `sediment`, `snow` or `moisture` with a raster of the world's size.
    ///
    /// A cell of NaN keeps its value, as does a wall. The water keeps its velocity, and its depth over new ground.
    /// The mass balance counts what is added or taken. A failure changes nothing.
    pub fn set_layer(&mut self, name: &str, raster: &Raster) -> Result<()> {
        self.check_layer(name, raster)?;
        self.finish_steps()?;
        self.resume_hydraulics()?;
        let water = self.fields().read::<SurfaceWater>()?;
        let is_wall = SurfaceWater::cells(self.grid(), bytemuck::cast_slice(&water)).map(|cell| cell.ground >= WALL);
        let values: Vec<_> =
            raster.values.iter().zip(is_wall).map(|(value, is_wall)| if is_wall { f32::NAN } else { *value }).collect();
        let before = self.state.storage_totals()?;
        match name {
            "height" => self.set_heights(&values),
            "water" => self.update_cells(&values, |cell: &mut SurfaceWater, depth| cell.depth = depth),
            "sediment" => self.update_cells(&values, |cell: &mut Sediment, thickness| cell.thickness = thickness),
            "snow" => self.update_cells(&values, |cell: &mut Snowpack, depth| cell.water_equivalent = depth),
            _ => self.update_cells(&values, |cell: &mut SoilWater, depth| cell.depth = depth),
        }?;
        self.state.record_storage_change(before)?;
        self.finish_edit(Region::whole(self.grid()))
    }

    fn check_layer(&self, name: &str, raster: &Raster) -> Result<()> {
        if self.planet().is_some() {
            bail!("a planet that is seen from orbit cannot be edited; set `planet.site`");
        }
        // The water's fields are there even while nothing moves them.
        let outputs = self.output_layers();
        let writable: Vec<_> = WRITABLE.into_iter().filter(|name| outputs.contains(name)).collect();
        if !writable.contains(&name) {
            bail!("the layer `{name}` cannot be set in this world; these can: {}", writable.join(", "));
        }
        let [columns, rows] = self.size();
        if raster.size != self.size() {
            let [own_columns, own_rows] = raster.size;
            bail!("{name}: it has {own_columns} columns and {own_rows} rows, and the world has {columns} and {rows}");
        }
        let least = if name == "height" { -MAX_HEIGHT } else { 0.0 };
        let is_outside = |(_, value): &([u32; 2], &f32)| **value < least || **value > MAX_HEIGHT;
        match cells(raster.size).zip(&raster.values).find(is_outside) {
            Some(([column, row], value)) => {
                bail!("{name}: column {column}, row {row} gives {value}, outside {least} to {MAX_HEIGHT} m")
            }
            None => Ok(()),
        }
    }

    /// Moves the ground as a brush does, so that the change counts as neither erosion nor deposition.
    fn set_heights(&mut self, heights: &[f32]) -> Result<()> {
        let ground = self.fields().read::<Ground>()?;
        // Writing a height that is already there would round away the erosion below its last bit.
        let rise = |(ground, height): (&Ground, &f32)| match *height == ground.height() {
            true => f32::NAN,
            false => (height - ground.base) - ground.change,
        };
        let rises: Vec<_> = ground.iter().zip(heights).map(rise).collect();
        let bed = |(ground, rise): (&Ground, &f32)| ground.base + (ground.change + rise);
        let beds: Vec<_> = ground.iter().zip(&rises).map(bed).collect();
        self.state.fields.set_allocated(&Sculpted::SPEC, true);
        self.state.revision.sculpted += 1;
        self.update_cells(&rises, |cell: &mut Ground, rise| cell.change += rise)?;
        self.update_cells(&rises, |cell: &mut Sculpted, rise| cell.rise += rise)?;
        self.update_cells(&beds, |cell: &mut SurfaceWater, bed| cell.ground = bed)
    }

    /// Gives each cell of the field `F` its value, unless that is NaN.
    fn update_cells<F: CellField>(&self, values: &[f32], update: fn(&mut F, f32)) -> Result<()> {
        let border = u32::from(F::SPEC.ghost_cells);
        let texels_in_row = (self.size()[0] + 2 * border) as usize;
        let mut texels = self.fields().read::<F>()?;
        for ([column, row], value) in cells(self.size()).zip(values).filter(|(_, value)| !value.is_nan()) {
            update(&mut texels[(row + border) as usize * texels_in_row + (column + border) as usize], *value);
        }
        self.fields().write(&texels)
    }
}
