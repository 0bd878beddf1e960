//! What the settings prescribe at each cell, and the length of step that suits it.

use glam::{DVec2, Vec2};
use wgpu::TextureFormat::Rgba32Float;

use super::settings::{EvolutionSettings, Fault, MAX_UPLIFT};
use crate::error::{Error, Result};
use crate::fields::{Grid, Inputs, Values};
use crate::gpu::{Bindings, Buffer, Gpu, Texture, shader_struct};
use crate::raster::cell_count;
use crate::settings::Series;
use crate::system::round_step;
use crate::{files, series};

/// Flow accumulation has 28 bits, and rounding may add one count for each cell.
const DRAINAGE_COUNTS: f64 = (1 << 28) as f64;
/// The longest step that is chosen unasked, in years. It and every shorter one divide 10,000.
const MAX_STEP_YEARS: f64 = 1e4;
/// In one step, the uplift is at most this fraction of a cell's side.
const MAX_UPLIFT_CELLS: f64 = 0.08;
/// In one step, a knickpoint on a river that drains a quarter of the map travels at most this many cells.
const MAX_KNICKPOINT_CELLS: f64 = 24.0;

shader_struct!("evolution/structure", Bedding);
shader_struct!("evolution/structure", FaultSegment);

pub(super) struct Forcing {
    /// Each cell's uplift, erodibility, rain and talus slope; one texel if they are uniform.
    pub texture: Texture,
    /// Pairs of a year and the factor on every cell's uplift. There is at least one.
    pub uplift_series: Vec<[f64; 2]>,
    /// The integer counts of flow accumulation for a rain of 1.
    pub counts_per_rain: f32,
    /// The greatest rate of uplift or subsidence at any place and time, in metres a year.
    pub peak_uplift: f64,
    /// The speed of a knickpoint on a large river, in metres a year.
    celerity: f64,
}

impl Forcing {
    /// The GPU memory of `texture` for each cell.
    pub fn bytes_per_cell(settings: &EvolutionSettings) -> u64 {
        if is_uniform(settings) { 0 } else { 16 }
    }

    pub fn new(gpu: &Gpu, grid: &Grid, settings: &EvolutionSettings, inputs: &mut Inputs) -> Result<Self> {
        let mut read = |key, field| inputs.field::<EvolutionSettings>(grid, &format!("evolution.{key}"), field);
        let uplift = read("uplift", &settings.uplift)?;
        let erodibility = read("erodibility", &settings.erodibility)?;
        let rain = read("rain", &settings.rain)?;
        let talus = read("talus_angle", &settings.talus_angle)?;
        let uplift_series =
            uplift_series(settings, inputs).map_err(|cause| Error::at_key("evolution.uplift", cause))?;
        let size = if is_uniform(settings) { [1; 2] } else { grid.size };
        let slope = |index| f64::from(talus.at(index)).to_radians().tan().min(1e9) as f32;
        let texel = |index| [1e-3 * uplift.at(index), erodibility.at(index), rain.at(index), slope(index)];
        let mut texels: Vec<_> = (0..cell_count(size)).map(texel).collect();
        for (index, inflow) in settings.inflows.iter().enumerate() {
            let [column, row] = grid.cell_at(inflow.at, &format!("evolution.inflows.{index}.at"))?;
            texels[(row * size[0] + column) as usize][2] += (1e6 * inflow.area / grid.cell_area()) as f32;
        }
        let texture = Texture::new(gpu, "forcing", size, Rgba32Float);
        texture.write(gpu, &texels)?;

        let mean =
            |channel: usize| texels.iter().map(|texel| f64::from(texel[channel])).sum::<f64>() / texels.len() as f64;
        let cells = grid.cell_count() as f64;
        let own_rain =
            mean(2) * cells - settings.inflows.iter().map(|inflow| 1e6 * inflow.area).sum::<f64>() / grid.cell_area();
        let peak_factor = uplift_series.iter().map(|[_, factor]| factor.abs()).fold(0.0, f64::max);
        let peak_slip = settings.faults.iter().map(|fault| fault.slip.abs()).fold(0.0, f64::max);
        Ok(Self {
            texture,
            uplift_series,
            counts_per_rain: (0.99 * (DRAINAGE_COUNTS - cells) / (cells * mean(2).max(1e-9))) as f32,
            peak_uplift: 1e-3 * (peak_factor * peak_magnitude(&uplift) + peak_slip),
            celerity: mean(1) * (0.25 * own_rain.max(0.0) * grid.cell_area()).powf(settings.area_exponent),
        })
    }

    /// The length of a step in years: the longest that keeps the result accurate. `most` is a further limit.
    pub fn step_years(&self, grid: &Grid, most: f64) -> f64 {
        let side = grid.shorter_side();
        let limits = [MAX_UPLIFT_CELLS * side / self.peak_uplift, MAX_KNICKPOINT_CELLS * side / self.celerity, most];
        round_step(limits.into_iter().fold(MAX_STEP_YEARS, f64::min).max(1.0))
    }
}

fn uplift_series(settings: &EvolutionSettings, inputs: &mut Inputs) -> Result<Vec<[f64; 2]>> {
    let file = match &settings.uplift.series {
        None => return Ok(vec![[0.0, 1.0]]),
        Some(Series::Constant(factor)) => return Ok(vec![[0.0, *factor]]),
        Some(Series::Points(points)) => return Ok(points.clone()),
        Some(Series::File(table)) => &table.file,
    };
    let text = files::text(&inputs.assets.bytes(file, files::MAX_TEXT_BYTES)?);
    let points = series::parse_uplift(&text).map_err(|cause| Error::in_file(&file.0, cause))?;
    match points.iter().find(|[_, rate]| rate.abs() > MAX_UPLIFT) {
        Some([year, rate]) => {
            Err(Error::in_file(&file.0, format!("{rate} mm/yr in year {year} is outside ±{MAX_UPLIFT}")))
        }
        None => Ok(points),
    }
}

fn is_uniform(settings: &EvolutionSettings) -> bool {
    let fields = [&settings.uplift, &settings.erodibility, &settings.rain, &settings.talus_angle];
    fields.iter().all(|field| !field.varies()) && settings.inflows.is_empty()
}

fn peak_magnitude(values: &Values) -> f64 {
    match values {
        Values::Uniform(value) => value.abs().into(),
        Values::Cells(values) => values.iter().fold(0.0, |peak, value| value.abs().max(peak)).into(),
    }
}

/// Binds the shape of the beds and the faults, for the kernel `evolution/structure`.
pub(super) fn bind_structure(gpu: &Gpu, grid: &Grid, settings: &EvolutionSettings) -> Result<Bindings> {
    let mut segments = Vec::new();
    for (index, fault) in settings.faults.iter().enumerate() {
        let own = segments_of(grid, fault);
        if own.is_empty() {
            return Err(Error::at_key(format!("evolution.faults.{index}.line"), "a fault needs two different points"));
        }
        segments.extend(own);
    }
    let (east, north) = (settings.dip_direction.to_radians() as f32).sin_cos();
    let down_dip = Vec2::new(east, -north);
    let bedding = Bedding {
        gradient: (-down_dip * settings.dip.to_radians().tan() as f32).into(),
        wavenumber: (down_dip * (std::f64::consts::TAU / settings.fold_length) as f32).into(),
        fold_height: settings.fold_height as f32,
        fault_count: segments.len() as u32,
    };
    Ok(Bindings::new().constants("bedding", &bedding).buffer("faults", &Buffer::structs(gpu, "faults", &segments)))
}

/// The straight parts of a fault's trace, leaving out any of no length.
fn segments_of(grid: &Grid, fault: &Fault) -> Vec<FaultSegment> {
    let mut points: Vec<_> = fault.line.iter().map(|point| DVec2::from(grid.to_metres(*point)).as_vec2()).collect();
    points.dedup_by(|later, earlier| later.distance(*earlier) < 1e-3);
    let whole = points.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
    let mut travelled = 0.0;
    let segment = |(index, ends): (usize, &[Vec2])| {
        let before = travelled;
        travelled += ends[0].distance(ends[1]);
        FaultSegment {
            start: ends[0].into(),
            end: ends[1].into(),
            before,
            whole,
            slip: 1e-3 * fault.slip as f32,
            width: fault.width as f32,
            is_last: (index + 2 == points.len()).into(),
            ..Default::default()
        }
    };
    points.windows(2).enumerate().map(segment).collect()
}
