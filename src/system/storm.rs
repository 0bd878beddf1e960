//! Rain that changes with time: a hyetograph, or radar frames.
//!
//! The GPU chooses each time step, so it also averages the storm over that step. No rain is then lost or doubled at the
//! end of a block or a frame.

use wgpu::TextureFormat::R32Float;

use super::{COUPLING_STEPS, Clock, MAX_RAIN, State};
use crate::error::{Error, Result};
use crate::fields::{Inputs, Values};
use crate::gpu::{Bindings, Buffer, Commands, Gpu, Texture, shader_struct};
use crate::raster::{Raster, cell_count, cells};
use crate::series::{intensities, parse_hyetograph};
use crate::settings::{Field, FrameUnit, Radar, Series, Spec, interpolate};

/// The side of the largest atlas of frames, in texels. Frames that would not fit are averaged over blocks of cells.
const ATLAS_SIDE: u32 = 4096;
/// With this shift, every cell is in a frame's first texel.
const WHOLE_MAP: u32 = 30;
const KEY: &str = "water.rain";

shader_struct!("fields/storm", StormSpan);
shader_struct!("fields/storm", StormSpans);
shader_struct!("system/storm", StormFrames);

/// A factor on the rain at each cell and time.
pub(super) struct Storm {
    /// Seconds, and the mean factor over the land.
    pub means: Vec<[f64; 2]>,
    /// The greatest factor anywhere.
    pub peak: f64,
    frames: StormFrames,
    atlas: Texture,
    points: Buffer,
    spans: Buffer,
}

impl Storm {
    /// A factor of 1.
    pub fn steady(gpu: &Gpu) -> Result<Self> {
        Self::from_points(gpu, vec![[0.0, 1.0]])
    }

    /// The hyetograph or the frames of `rain`, in mm/h, or else a factor of 1.
    pub fn new(state: &State, rain: &Field, inputs: &mut Inputs) -> Result<Self> {
        let points = match (&rain.radar, &rain.series) {
            (Some(radar), _) => return Self::from_radar(state, radar, inputs),
            (_, None) => return Self::steady(&state.gpu),
            (_, Some(Series::Constant(rate))) => Ok(vec![[0.0, *rate]]),
            (_, Some(Series::Points(rows))) => intensities(rows, rain.shape),
            (_, Some(Series::File(keys))) => {
                inputs.points(&keys.file, |text| parse_hyetograph(text, keys, rain.shape, MAX_RAIN))
            }
        };
        Self::from_points(&state.gpu, points.map_err(|cause| Error::at_key(KEY, cause))?)
    }

    fn from_points(gpu: &Gpu, means: Vec<[f64; 2]>) -> Result<Self> {
        let frames = StormFrames { shift: WHOLE_MAP, ..Default::default() };
        let peak = means.iter().fold(0.0, |peak, [_, rate]| rate.max(peak));
        Self::upload(gpu, means, peak, frames, &Raster::new([1; 2], vec![1.0]))
    }

    fn from_radar(state: &State, radar: &Radar, inputs: &mut Inputs) -> Result<Self> {
        let grid = state.grid();
        let count = radar.frames.0.len() as u32;
        let block_size = |shift: u32| grid.size.map(|side| side.div_ceil(1 << shift));
        let fits = |shift: &u32| cell_count(block_size(*shift).map(|side| ATLAS_SIDE / side)) >= count as usize;
        let shift = (0..WHOLE_MAP).find(fits).unwrap_or(WHOLE_MAP);
        let size = block_size(shift);
        let columns = (ATLAS_SIDE / size[0]).min(count);
        let atlas_size = [columns * size[0], count.div_ceil(columns) * size[1]];
        let mut atlas = Raster::new(atlas_size, vec![0.0; cell_count(atlas_size)]);

        let (scale, unit) =
            if radar.unit == FrameUnit::Depth { (3600.0 / radar.interval, "mm") } else { (1.0, "mm/h") };
        let spec = Spec::new("rain", "").unit(unit).limits(0.0, MAX_RAIN).amount();
        let mut means = Vec::new();
        for (number, file) in (0..).zip(&radar.frames.0) {
            // Frames share their warnings, so only those of the first are kept.
            let mut later_warnings = Vec::new();
            let mut inputs = inputs.reborrow();
            if number > 0 {
                inputs.warnings = &mut later_warnings;
            }
            let rates = inputs.declared_field(grid, KEY, &Field::raster(file.clone(), scale), (spec, 0.0))?;
            let (blocks, mean) = block_means(&rates, &state.terrain.heights, shift, size);
            for ([x, y], rate) in cells(size).zip(blocks) {
                let [x, y] = [number % columns * size[0] + x, number / columns * size[1] + y];
                atlas.values[(y * atlas_size[0] + x) as usize] = rate;
            }
            means.extend([number, number + 1].map(|end| [f64::from(end) * radar.interval, mean]));
        }
        means.push([f64::from(count) * radar.interval, 0.0]);
        let frames = StormFrames {
            size: size.map(u32::cast_signed),
            count: count as i32,
            columns: columns as i32,
            interval: radar.interval as f32,
            shift,
        };
        let peak = atlas.values.iter().copied().fold(0.0, f32::max);
        Self::upload(&state.gpu, means, peak.into(), frames, &atlas)
    }

    fn upload(gpu: &Gpu, means: Vec<[f64; 2]>, peak: f64, frames: StormFrames, atlas: &Raster) -> Result<Self> {
        let texture = Texture::new(gpu, "radar", atlas.size, R32Float);
        texture.write(gpu, &atlas.values)?;
        let points: Vec<_> = means.iter().map(|point| point.map(|number| number as f32)).collect();
        let steady = StormSpan { weights: [1.0, 0.0], shift: WHOLE_MAP, ..Default::default() };
        let spans = Buffer::structs(gpu, "storm", &[StormSpans { step: steady, coupling_interval: steady }]);
        Ok(Self { means, peak, frames, atlas: texture, points: Buffer::array(gpu, "points", &points), spans })
    }

    pub fn has_radar(&self) -> bool {
        self.frames.count > 0
    }

    /// The mean factor over the land at a time in seconds.
    pub fn mean_at(&self, time: f64) -> f64 {
        interpolate(&self.means, time)
    }

    /// The longest step in seconds with which a coupling interval touches no more than two frames.
    pub fn max_step(&self) -> f32 {
        if self.has_radar() { self.frames.interval / COUPLING_STEPS as f32 } else { f32::MAX }
    }

    pub fn bind(&self, bindings: Bindings) -> Bindings {
        bindings.buffer("storm", &self.spans).texture("radar", &self.atlas)
    }

    /// Records the kernel that averages the storm over the clock's step.
    pub fn update(&self, commands: &mut Commands, clock: &Clock) {
        let bindings = Bindings::new().constants("frames", &self.frames).buffer("points", &self.points);
        commands.run("system/storm", [1, 1], &clock.bind(bindings).buffer("storm_out", &self.spans));
    }
}

/// The mean of the rates over the land in each of `size` blocks of 2^`shift` cells a side, and over all of it.
fn block_means(rates: &Values, heights: &Raster, shift: u32, size: [u32; 2]) -> (Vec<f32>, f64) {
    let mut sums = vec![glam::DVec2::ZERO; cell_count(size)];
    for (index, [x, y]) in cells(heights.size).enumerate().filter(|(index, _)| !heights.values[*index].is_nan()) {
        sums[((y >> shift) * size[0] + (x >> shift)) as usize] += glam::DVec2::new(rates.at(index).into(), 1.0);
    }
    let mean = |sum: glam::DVec2| sum.x / sum.y.max(1.0);
    (sums.iter().map(|sum| mean(*sum) as f32).collect(), mean(sums.iter().sum()))
}
