//! Hydrographs: values over time, from a scene or from a file.

use super::settings::{MAX_FLOW, MAX_LEVEL};
use crate::error::{Error, Result};
use crate::fields::Inputs;
use crate::gpu::{Buffer, Gpu};
use crate::series::{self, Measure};
use crate::settings::Series;

/// The points of a series as seconds and values in SI units, in order of time and never empty.
pub(super) fn points(series: &Series, measure: Measure, key: &str, inputs: &mut Inputs) -> Result<Vec<[f64; 2]>> {
    let limit = if measure == Measure::Level { MAX_LEVEL } else { MAX_FLOW };
    match series {
        Series::Constant(value) => Ok(vec![[0.0, *value]]),
        Series::Points(points) => Ok(points.clone()),
        Series::File(keys) => {
            let points = inputs.points(&keys.file, |text| series::parse(text, keys, measure, limit));
            points.map_err(|cause| Error::at_key(key, cause))
        }
    }
}

/// The points of several series, one after another, as `shaders/fields/series.wgsl` reads them.
#[derive(Default)]
pub(super) struct PackedSeries(Vec<[f32; 2]>);

impl PackedSeries {
    /// Appends a series, and returns its range.
    pub fn add(&mut self, series: &[[f64; 2]]) -> [u32; 2] {
        let start = self.0.len() as u32;
        self.0.extend(series.iter().map(|point| point.map(|number| number as f32)));
        [start, self.0.len() as u32]
    }

    pub fn upload(&self, gpu: &Gpu) -> Buffer {
        Buffer::array(gpu, "points", &self.0)
    }
}
