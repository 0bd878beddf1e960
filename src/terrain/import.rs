//! Imports a heightmap as terrain: works out its cell size, and converts its heights to metres.

use super::settings::{Crop, TerrainSettings};
use super::{DEFAULT_CELL_METRES, MAX_HEIGHT, cell_metres, height_range};
use crate::error::{Error, Result, bail};
use crate::fields::{Grid, Inputs};
use crate::gpu::Gpu;
use crate::raster::{Georeference, Hints, Raster};
use crate::settings::Files;

/// Returns the grid that the scene asks for, and the file's heights in metres at the file's own resolution.
pub(super) fn import(
    gpu: &Gpu,
    settings: &TerrainSettings,
    files: &Files,
    inputs: &mut Inputs,
) -> Result<(Grid, Raster)> {
    let name = files.title();
    let mut heights = read(files, settings, inputs)?;
    let mut warn = |warning: &str| inputs.warn(&name, warning);
    settle_codes(&mut heights, settings, &mut warn);
    if let Some(Crop { corner, size }) = settings.crop {
        if (0..2).any(|axis| corner[axis] + size[axis] > heights.size[axis]) {
            bail!("{name}: `terrain.crop` reaches past its {} × {} cells", heights.width(), heights.height());
        }
        heights = heights.cropped(corner, size);
    }
    let has_8_bits = heights.full_scale.is_some_and(|white| white > 1.0 && white / heights.quantisation_step() < 256.0);
    if settings.deterrace {
        match heights.values.iter().all(|height| height.is_nan() || height.fract() == 0.0) {
            true => heights.deterrace(),
            false => warn("its heights are not whole numbers, so `terrain.deterrace` does nothing"),
        }
    }
    let size = settings.cells.unwrap_or(heights.size);
    if heights.place.is_none() && settings.cell_size.or(settings.width).is_none() {
        warn(&format!(
            "it has no cell size, so {DEFAULT_CELL_METRES} m is used; set `terrain.cell_size` or `terrain.width`"
        ));
    }
    let own_cell = heights.cell_size().unwrap_or([DEFAULT_CELL_METRES; 2]);
    let cell = cell_metres(
        settings,
        size,
        [0, 1].map(|axis| own_cell[axis] * (f64::from(heights.size[axis]) / f64::from(size[axis]))),
    );
    let place = heights
        .place
        .as_ref()
        .map_or_else(|| Georeference::local(size, cell), |place| place.regridded(heights.size, size));
    let placed_cell = place.cell_metres(size);
    if (0..2).any(|axis| (placed_cell[axis] / cell[axis] - 1.0).abs() > 0.01) {
        warn(&format!(
            "its cells are simulated as {:.2} × {:.2} m, but points and outputs keep its own of {:.2} × {:.2} m",
            cell[0], cell[1], placed_cell[0], placed_cell[1]
        ));
    }
    let grid = Grid::new(size, cell, place);
    grid.check(gpu).map_err(|cause| Error::in_file(&name, cause))?;

    // A file with a full scale holds no metres, only values from 0 for black up to that scale for white.
    if let Some(full_scale) = heights.full_scale {
        let [low, high] = height_range(settings, &grid);
        if settings.height_range.is_none() {
            warn(&format!(
                "it holds no metres, so black to white is taken as {low} to {high:.0} m; set `terrain.height_range`"
            ));
        }
        if has_8_bits && !settings.deterrace {
            warn("it has only 8 bits, so slopes will show terraces; `terrain.deterrace = true` smooths them");
        }
        heights.map(|code| (low + (high - low) * f64::from(code) / f64::from(full_scale)) as f32);
    } else {
        if settings.height_range.is_some() {
            warn("it holds metres, so `terrain.height_range` is ignored; `terrain.height_scale` stretches it");
        }
        // A scene may carry the very factor that the file declares, from when that was not read.
        if heights.applied_scale != 1.0 && (settings.height_scale / heights.applied_scale - 1.0).abs() < 1e-6 {
            warn("`terrain.height_scale` repeats the scale that the file declares, so that is applied only once");
        } else {
            heights.map(|height| (f64::from(height) * settings.height_scale) as f32);
        }
    }
    check_heights(&heights, &grid, &mut warn).map_err(|cause| Error::in_file(&name, cause))?;
    Ok((grid, heights))
}

/// Reads one heightmap, or joins several tiles.
fn read(files: &Files, settings: &TerrainSettings, inputs: &mut Inputs) -> Result<Raster> {
    let hints = Hints { read: settings.read.clone(), ..Hints::default() };
    if let [only] = &files.0[..] {
        return inputs.raster(only, hints);
    }
    let mut tiles = Vec::new();
    // Tiles share their warnings, apart from figures such as the latitude, so only those of the first are kept.
    let mut later_warnings = Vec::new();
    for file in &files.0 {
        let warnings = if tiles.is_empty() { &mut *inputs.warnings } else { &mut later_warnings };
        tiles.push((file.0.as_str(), Inputs::new(inputs.assets, warnings, false).raster(file, hints.clone())?));
    }
    let wording = |note: &String| note.chars().filter(|letter| letter.is_alphabetic()).collect::<String>();
    let mut given: Vec<_> = tiles[0].1.notes.iter().map(wording).collect();
    for (name, note) in tiles.iter().flat_map(|(name, tile)| tile.notes.iter().map(move |note| (name, note))) {
        if !given.contains(&wording(note)) {
            given.push(wording(note));
            inputs.warn(name, note);
        }
    }
    let mosaic = Raster::mosaic(&tiles)?;
    mosaic.notes.iter().for_each(|note| inputs.warn(&files.title(), note));
    Ok(mosaic)
}

/// Decides whether values that could be either are metres or codes, by which key the scene sets.
fn settle_codes(heights: &mut Raster, settings: &TerrainSettings, warn: &mut impl FnMut(&str)) {
    if settings.height_range.is_some() {
        // Gaea and World Machine write TIFFs whose heights run from 0 to 1.
        let fraction = heights.is_normalised().then_some(1.0);
        heights.full_scale = heights.full_scale.or(fraction).or(heights.possible_full_scale);
    } else if heights.possible_full_scale.is_some() && settings.height_scale != 1.0 {
        heights.full_scale = None;
    } else if heights.possible_full_scale.is_some() && heights.full_scale.is_none() {
        warn(
            "it has no position or unit, so its whole numbers are taken as metres; if they are grey levels, set `terrain.height_range`",
        );
    }
}

/// Refuses heights that no land has, and warns of those that suggest a misreading.
fn check_heights(heights: &Raster, grid: &Grid, warn: &mut impl FnMut(&str)) -> Result<()> {
    match heights.statistics() {
        Some(statistics) if statistics.min.abs().max(statistics.max.abs()) > MAX_HEIGHT => bail!(
            "its heights run from {} to {} m, past the limit of ±{MAX_HEIGHT}; if one stands for no data, set `terrain.read.nodata`",
            statistics.min,
            statistics.max
        ),
        Some(statistics) if [-9999.0, -32767.0, -32768.0].contains(&statistics.min) => {
            warn(&format!(
                "its lowest height is {} m, which looks like a nodata value; if it is, set `terrain.read.nodata`",
                statistics.min
            ));
        }
        Some(statistics) if [9999.0, 32767.0, 65535.0].contains(&statistics.max) => {
            warn(&format!(
                "its greatest height is {} m, which looks like a nodata value; if it is, set `terrain.read.nodata`",
                statistics.max
            ));
        }
        Some(statistics) if f64::from(statistics.max - statistics.min) > 100.0 * grid.extent()[0] => {
            warn(
                "it is over 100 times as high as it is wide; if its cell size is in degrees, set `terrain.read.units`",
            );
        }
        _ => {}
    }
    Ok(())
}
