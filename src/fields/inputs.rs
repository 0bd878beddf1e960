//! Turning a scene's numbers and file names into values on the grid.

use std::sync::Arc;

use super::lookup::check_lookup;
use super::{Assets, Grid, GroundBelow, Overview};
use crate::error::{Error, Result, bail};
use crate::files;
use crate::gpu::{Gpu, Texture};
use crate::raster::{Hints, Overlay, Quantity, Raster, Resampling, projection_names};
use crate::series::Reading;
use crate::settings::{Field, FileName, Slot, Spec, Table};
use crate::vector::{Feature, read_geojson};

const MAX_GEOJSON_BYTES: u64 = 128 * files::MIB;

/// A field's value at each cell.
pub(crate) enum Values {
    Uniform(f32),
    Cells(Vec<f32>),
}

impl Values {
    pub fn at(&self, index: usize) -> f32 {
        match self {
            Self::Uniform(value) => *value,
            Self::Cells(values) => values[index],
        }
    }

    /// A texture of the values for `load_clamped`, which is one texel if they are uniform.
    pub fn upload(&self, gpu: &Gpu, grid: &Grid) -> Result<Texture> {
        let (size, values) = match self {
            Self::Uniform(value) => ([1; 2], std::slice::from_ref(value)),
            Self::Cells(values) => (grid.size, &values[..]),
        };
        let texture = Texture::new(gpu, "field", size, wgpu::TextureFormat::R32Float);
        texture.write(gpu, values).map(|()| texture)
    }
}

/// Reads the files that settings name, and collects warnings about them.
pub(crate) struct Inputs<'a> {
    pub assets: &'a mut Assets,
    pub warnings: &'a mut Vec<String>,
    /// Whether the terrain came with a position, which other rasters are then matched to.
    pub georeferenced: bool,
    /// What the fields' expressions read. There is none before the terrain has been generated.
    pub ground: Option<Arc<GroundBelow>>,
    /// Where a tiled build keeps what depends on the whole map.
    pub overview: Overview,
}

impl<'a> Inputs<'a> {
    pub fn new(assets: &'a mut Assets, warnings: &'a mut Vec<String>, georeferenced: bool) -> Self {
        Self { assets, warnings, georeferenced, ground: None, overview: Overview::None }
    }

    /// Lets the fields' expressions read this ground.
    pub fn over(self, ground: &Arc<GroundBelow>) -> Self {
        Self { ground: Some(Arc::clone(ground)), ..self }
    }

    /// A second handle on the same files and warnings, for a shorter time.
    pub fn reborrow(&mut self) -> Inputs<'_> {
        let (ground, overview) = (self.ground.clone(), self.overview.clone());
        Inputs { ground, overview, ..Inputs::new(self.assets, self.warnings, self.georeferenced) }
    }

    /// Adds the warning `subject: note`, unless it has already been given.
    pub fn warn(&mut self, subject: &str, note: &str) {
        let warning = format!("{subject}: {note}");
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Refuses a file over a doubt about its meaning, unless it came inside a saved world. Then it only warns, and
    /// `fallback` says how the file is read.
    pub fn doubt(&mut self, file: &FileName, doubt: &str, fallback: &str) -> Result<()> {
        if !self.assets.stored.contains(&file.0) {
            return Err(Error::in_file(&file.0, doubt));
        }
        self.warn(&file.0, &format!("{doubt}. This saved world goes on with {fallback}"));
        Ok(())
    }

    /// Decodes a raster file of the scene. The file's name and its `.prj` file, if any, are added to `hints`.
    pub fn raster(&mut self, file: &FileName, hints: Hints) -> Result<Raster> {
        let bytes = self.assets.bytes(file, files::MAX_RASTER_BYTES)?;
        let beside = self.assets.first_of(projection_names(&file.0));
        let path = self.assets.folder.join(&file.0);
        let hints = Hints {
            name: file.0.clone(),
            path: path.to_string_lossy().into_owned(),
            projection: beside.map(|file| files::text(&file.bytes)),
            ..hints
        };
        let mut raster = Raster::decode(&bytes, &hints).map_err(|cause| Error::in_file(&file.0, cause))?;
        raster.note_sidecars(&path);
        raster.notes.iter().for_each(|note| self.warn(&file.0, note));
        Ok(raster)
    }

    /// The value at each cell of the setting `key`, which belongs to the table `T`. That setting's declaration gives
    /// the limits of the cells, and the value of those with no data.
    pub fn field<T: Table + Default>(&mut self, grid: &Grid, key: &str, field: &Field) -> Result<Values> {
        self.declared_field(grid, key, field, declaration::<T>(key))
    }

    /// The value at each cell of `field`. A raster's cells outside the limits of `spec` are refused, and those with no
    /// data get `default`. An expression is clamped to those limits.
    pub fn declared_field(
        &mut self,
        grid: &Grid,
        key: &str,
        field: &Field,
        (spec, default): (Spec, f32),
    ) -> Result<Values> {
        if let Some(text) = &field.expression {
            let ground = self
                .ground
                .as_ref()
                .ok_or_else(|| Error::at_key(key, "there is no ground below it for an expression to read"))?;
            let mut raster = ground.evaluate(text).map_err(|cause| Error::at_key(key, cause))?;
            raster.map(|value| value.max(spec.limits[0] as f32).min(spec.limits[1] as f32));
            return Ok(Values::Cells(raster.resampled(grid.size).values));
        }
        let Some(file) = &field.file else { return Ok(Values::Uniform(field.scale as f32)) };
        let default = field.lookup.elsewhere.map_or(default, |value| (value * field.scale) as f32);
        let values = self.read_field(grid, file, field, &spec, default).map_err(|cause| Error::at_key(key, cause))?;
        Ok(Values::Cells(values.into_iter().map(|value| if value.is_nan() { default } else { value }).collect()))
    }

    /// The values that a field's file gives the cells, with NaN where it gives none.
    fn read_field(
        &mut self,
        grid: &Grid,
        file: &FileName,
        field: &Field,
        spec: &Spec,
        default: f32,
    ) -> Result<Vec<f32>> {
        check_lookup(field, spec)?;
        if field.is_vector() {
            return self.rasterised(grid, file, field, spec);
        }
        let quantity = match spec.unit {
            _ if field.lookup.classes.is_some() => Quantity::Classes,
            "m" => Quantity::Length,
            unit => Quantity::Other(unit),
        };
        let mut raster = self.raster(file, Hints { likely_size: Some(grid.size), quantity, ..Hints::default() })?;
        if quantity == Quantity::Classes {
            self.reclassify(&mut raster, grid, file, field, spec)?;
        } else {
            self.scale(&mut raster, file, field.scale, spec)?;
        }
        let method = if spec.is_amount { Resampling::Conservative } else { Resampling::Smooth };
        let Overlay { values, uncovered, .. } = self.fit(&raster, grid, file, method)?;
        let missing = self.on_land(grid, &values).filter(|value| value.is_nan()).count();
        let holes = missing.saturating_sub(uncovered);
        if holes > 0 && raster.nodata_cells() > 0 && field.lookup.elsewhere.is_none() {
            let note =
                format!("it has holes with no data, so {holes} of the terrain's cells take the default of {default}");
            self.warn(&file.0, format!("{note} {}", spec.unit).trim_end());
        }
        Ok(values)
    }

    /// Multiplies a raster by a field's `scale`, and refuses it if that leaves the limits of `spec`.
    fn scale(&mut self, raster: &mut Raster, file: &FileName, scale: f64, spec: &Spec) -> Result<()> {
        let scale = scale / f64::from(raster.full_scale.unwrap_or(1.0));
        raster.map(|value| (f64::from(value) * scale) as f32);
        let classes = (scale == 1.0 && looks_like_classes(raster, spec)).then(|| {
            let grey = if spec.limits == [0.0, 1.0] { ", or save it as a PNG if they are shades of grey" } else { "" };
            format!("its values are all whole numbers, and look like class codes; give each its value with `{{ file, classes = {{ 11 = 0.04 }} }}`{grey}")
        });
        if let Err(cause) = check_limits(raster, spec.limits) {
            return Err(Error::in_file(&file.0, classes.map_or(cause.to_string(), |hint| format!("{cause}; {hint}"))));
        }
        classes.into_iter().for_each(|note| self.warn(&file.0, &note));
        Ok(())
    }

    /// Those of a grid's values at which the terrain has data, as far as that is known.
    pub(super) fn on_land<'v>(&self, grid: &Grid, values: &'v [f32]) -> impl Iterator<Item = f32> + use<'v> {
        let ground = self.ground.clone().filter(|ground| ground.grid.size == grid.size);
        let has_data =
            move |index: usize| ground.as_ref().is_none_or(|ground| ground.is_nodata.get(index) != Some(&true));
        values.iter().enumerate().filter(move |(index, _)| has_data(*index)).map(|(_, value)| *value)
    }

    /// The features of a GeoJSON file, in the grid's map coordinates.
    pub fn features(&mut self, grid: &Grid, file: &FileName) -> Result<Vec<Feature>> {
        let text = files::text(&self.assets.bytes(file, MAX_GEOJSON_BYTES)?);
        let (features, note) = read_geojson(&text, &grid.place).map_err(|cause| Error::in_file(&file.0, cause))?;
        note.into_iter().for_each(|note| self.warn(&file.0, &note));
        Ok(features)
    }

    /// The points that `parse` finds in the text of a file. Its doubts are refusals, and its notes are warnings.
    pub fn points(&mut self, file: &FileName, parse: impl FnOnce(&str) -> Result<Reading>) -> Result<Vec<[f64; 2]>> {
        let text = files::text(&self.assets.bytes(file, files::MAX_TEXT_BYTES)?);
        let reading = parse(&text).map_err(|cause| Error::in_file(&file.0, cause))?;
        for doubt in &reading.doubts {
            self.doubt(file, doubt, "its numbers as they stand")?;
        }
        reading.notes.iter().for_each(|note| self.warn(&file.0, note));
        Ok(reading.points)
    }

    /// A heightmap resampled to the grid, with NaN for no data. If it holds grey levels and not metres, black is `low`
    /// and white is `high`.
    pub fn fitted(&mut self, grid: &Grid, file: &FileName, [low, high]: [f64; 2]) -> Result<Vec<f32>> {
        let mut raster = self.raster(file, Hints { likely_size: Some(grid.size), ..Hints::default() })?;
        if let Some(full_scale) = raster.full_scale {
            raster.map(|code| (low + (high - low) * f64::from(code / full_scale)) as f32);
        }
        Ok(self.fit(&raster, grid, file, Resampling::Smooth)?.values)
    }

    /// Lays the raster over the grid by position if both have one, and otherwise edge to edge.
    pub(super) fn fit(&mut self, raster: &Raster, grid: &Grid, file: &FileName, method: Resampling) -> Result<Overlay> {
        let Some(place) = raster.place.as_ref().filter(|_| self.georeferenced) else {
            return Ok(raster.stretched_over(grid.part(), method));
        };
        let overlay = match raster.overlay(place, &grid.place, grid.size, method) {
            Ok(overlay) => overlay,
            Err(cause) => {
                self.doubt(file, &cause.to_string(), "its coordinates taken as the terrain's")?;
                raster.overlay_in_one_system(place, &grid.place, grid.size, method)
            }
        };
        if !grid.is_window()
            && overlay.uncovered == grid.cell_count()
            && overlay.values.iter().all(|value| value.is_nan())
        {
            let [[x, y], [own_x, own_y]] = [grid.place.corner, place.corner];
            let doubt = format!(
                "its corner is at {own_x}, {own_y} and the terrain's is at {x}, {y}, and they do not overlap; does each name its right coordinate system?"
            );
            self.doubt(file, &doubt, "the default everywhere")?;
        } else if overlay.uncovered > 0 {
            self.warn(&file.0, "it covers only part of the terrain; the rest takes the default");
        }
        overlay.note.iter().for_each(|note| self.warn(&file.0, note));
        Ok(overlay)
    }
}

/// The declaration and the default value of the field setting `key` in the table `T`. An optional field has no default,
/// so its suggested value stands in. Both fields of a pair are 0.
fn declaration<T: Table + Default>(key: &str) -> (Spec, f32) {
    let name = key.rsplit('.').next().unwrap_or(key);
    let mut defaults = T::default();
    let declared = defaults.entries().into_iter().find_map(|entry| match entry.slot {
        _ if entry.spec.name != name => None,
        Slot::Field(field) => Some((entry.spec, field.scale as f32)),
        Slot::Pair(_) => Some((entry.spec, 0.0)),
        _ => entry.spec.suggestion.first().map(|usual| (entry.spec, *usual as f32)),
    });
    declared.expect("the key names a field of its table")
}

/// Whether a raster for a field with no unit holds only whole numbers, and some beyond the field's usual range, as a
/// map of land cover or of soil types does.
fn looks_like_classes(raster: &Raster, spec: &Spec) -> bool {
    let usual_top = spec.slider.map_or(spec.limits[1], |[_, top]| top) as f32;
    spec.unit.is_empty()
        && raster.values.iter().all(|value| value.is_nan() || value.fract() == 0.0)
        && raster.values.iter().any(|value| *value > usual_top)
}

/// Refuses a raster with any value outside `low` to `high`, and names the first such cell.
fn check_limits(raster: &Raster, [low, high]: [f64; 2]) -> Result<()> {
    match raster.values.iter().position(|value| *value < low as f32 || *value > high as f32) {
        None => Ok(()),
        Some(index) => {
            let column = index % raster.width() as usize;
            let row = index / raster.width() as usize;
            bail!("column {column}, row {row} gives {}, outside {low} to {high}", raster.values[index])
        }
    }
}
