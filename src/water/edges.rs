//! The edges whose flow a law imposes: an inflow, normal depth, a rating curve or a sea.

use super::GRAVITY;
use super::border::{ALL_WALL, Border, BorderCell};
use super::edge_settings::{Condition, Edges};
use super::forcing::CellForcing;
use super::imposed::Slots;
use super::series::{self, PackedSeries};
use crate::error::{Error, Result, bail};
use crate::fields::{Grid, Inputs};
use crate::gpu::{Bindings, Buffer, Gpu, shader_struct};
use crate::raster::Raster;
use crate::series::{Measure, parse_rating};
use crate::settings::{Series, interpolate};

/// Cells within this many metres of the lowest all start an inflow, as the arms of a braided river do.
const THALWEG_TOLERANCE: f64 = 0.01;
/// A slope under this counts as level.
const MIN_SLOPE: f64 = 1e-7;

shader_struct!("water/laws/edges", EdgeLaw);
shader_struct!("water/laws/edges", EdgeCell);

/// The order is that of the constants in `shaders/water/laws/edges.wgsl`.
#[derive(Clone, Copy, PartialEq)]
enum Law {
    Inflow,
    NormalDepth,
    Rating,
    Sea,
}

/// One edge with a law.
pub(super) struct Boundary {
    law: Law,
    border: Border,
    thalweg: BorderCell,
    /// For each open cell, the height over the thalweg that water must reach to spread to it along the edge, in metres.
    sills: Vec<f64>,
    /// Its hydrograph, or its rating curve.
    points: Vec<[f64; 2]>,
    /// The slope of the bed in the direction of the flow.
    slope: f64,
    /// For an inflow, pairs of a discharge and the depth at the thalweg that passes it as critical flow.
    critical_depths: Vec<[f64; 2]>,
}

impl Boundary {
    /// Each of `edges` that has a law. It also closes the faces of a `level` edge that lie outside its span.
    pub fn all(grid: &Grid, bed: &Raster, edges: &Edges, slots: &mut Slots, inputs: &mut Inputs) -> Result<Vec<Self>> {
        let mut boundaries = Vec::new();
        for (side, (name, edge)) in edges.sides().into_iter().enumerate() {
            let key = format!("water.edges.{name}");
            let border = Border::new(grid, bed, side, &edge.span, &key)?;
            let mut read = |series, measure, name| series::points(series, measure, &format!("{key}.{name}"), inputs);
            let (law, points) = match &edge.condition {
                Condition::Flow(flow) => (Law::Inflow, read(flow, Measure::Discharge, "flow")?),
                Condition::Sea(level) => (Law::Sea, read(level, Measure::Level, "sea")?),
                Condition::Rating(_) => (Law::Rating, Vec::new()),
                Condition::Normal(_) => (Law::NormalDepth, Vec::new()),
                _ => {
                    let outside = border.cells.iter().filter(|cell| cell.coverage == 0.0);
                    outside.for_each(|cell| slots.close_face(cell.cell, border.outward));
                    continue;
                }
            };
            let Some(thalweg) = border.thalweg() else {
                // One value may set all four edges, of which a clipped map reaches only some.
                if law == Law::NormalDepth {
                    continue;
                }
                return Err(Error::at_key(key, ALL_WALL));
            };
            let (sills, slope) = (sills(&border, thalweg), border.outward_slope(grid, bed));
            let mut boundary = Self { law, border, thalweg, sills, points, slope, critical_depths: Vec::new() };
            match &edge.condition {
                Condition::Flow(_) => {
                    boundary.slope = -slope;
                    boundary.critical_depths = boundary.critical_depths(grid);
                }
                Condition::Normal(Some(given)) => boundary.slope = *given,
                Condition::Normal(None) if slope < MIN_SLOPE => {
                    inputs.warn(&key, "the ground does not fall toward this edge, so it has no normal depth and is a wall; `{ normal = 0.001 }` gives it a slope");
                    continue;
                }
                Condition::Rating(rating) => {
                    let key = format!("{key}.rating");
                    let curve = rating_curve(rating, thalweg.ground.into(), &key, inputs);
                    boundary.points = curve.map_err(|cause| Error::at_key(key, cause))?;
                }
                _ => {}
            }
            boundaries.push(boundary);
        }
        Ok(boundaries)
    }

    /// Each open cell, with its height of `sills`.
    fn cells(&self) -> impl Iterator<Item = (BorderCell, f64)> {
        self.border.open_cells().zip(self.sills.iter().copied())
    }

    fn critical_depths(&self, grid: &Grid) -> Vec<[f64; 2]> {
        let width = grid.cell[usize::from(self.border.outward.x != 0)];
        let discharge = |depth: f64| -> f64 {
            self.cells()
                .map(|(cell, sill)| cell.coverage * width * GRAVITY.sqrt() * (depth - sill).max(0.0).powf(1.5))
                .sum()
        };
        // The depths run from 0.1 mm to 10 km.
        (-32..=32).map(|power| 10f64.powf(f64::from(power) / 8.0)).map(|depth| [discharge(depth), depth]).collect()
    }

    /// The rate in m/s at which an inflow of this discharge fills each open cell, while the map is dry.
    fn filling_rates(&self, grid: &Grid, discharge: f64) -> Vec<f64> {
        let depth = interpolate(&self.critical_depths, discharge.abs());
        let shares: Vec<_> =
            self.cells().map(|(cell, sill)| cell.coverage * (depth - sill).max(0.0).powf(5.0 / 3.0)).collect();
        let total: f64 = shares.iter().sum();
        shares.iter().map(|share| discharge * share / (total * grid.cell_area())).collect()
    }

    fn peak(&self) -> f64 {
        self.points.iter().map(|[_, value]| *value).fold(f64::MIN, f64::max)
    }

    /// The most that it ever adds to one cell, in m/s.
    pub fn peak_inflow(&self, grid: &Grid) -> f64 {
        if self.law == Law::Inflow {
            self.filling_rates(grid, self.peak()).into_iter().fold(0.0, f64::max)
        } else {
            0.0
        }
    }

    /// The deepest water that it ever holds, in metres.
    pub fn peak_depth(&self) -> f64 {
        if self.law == Law::Sea { self.peak() - f64::from(self.thalweg.ground) } else { 0.0 }
    }

    /// Adds its inflow or its outlets at a time in seconds to the forcing of a steady start.
    pub fn add_to(&self, forcing: &mut [CellForcing], grid: &Grid, time: f64) {
        let cells = self.border.open_cells().map(|cell| (grid.index(cell.cell.as_uvec2().into()), cell.ground));
        if self.law == Law::Inflow {
            let rates = self.filling_rates(grid, interpolate(&self.points, time));
            return cells.zip(rates).for_each(|((index, _), rate)| forcing[index].rate += rate as f32);
        }
        let level = if self.law == Law::Sea { interpolate(&self.points, time) as f32 } else { f32::MIN };
        cells.for_each(|(index, ground)| forcing[index].outlet_level = Some(level.max(ground)));
    }
}

/// Binds the boundaries for the kernel `water/laws/edges`, and gives each of their cells its slots.
pub(super) fn bind(gpu: &Gpu, boundaries: &[Boundary], slots: &mut Slots) -> Bindings {
    let (mut laws, mut cells, mut points) = (Vec::new(), Vec::new(), PackedSeries::default());
    for boundary in boundaries {
        let outward = boundary.border.outward;
        let first = cells.len() as u32;
        for (BorderCell { cell, coverage, .. }, sill) in boundary.cells() {
            let slot = slots.face(cell, outward);
            slots.depth(cell + outward);
            cells.push(EdgeCell {
                cell: cell.into(),
                coverage: coverage as f32,
                sill: sill as f32,
                slot,
                ..Default::default()
            });
        }
        laws.push(EdgeLaw {
            outward: outward.into(),
            thalweg: boundary.thalweg.cell.into(),
            cells: [first, cells.len() as u32],
            series: points.add(&boundary.points),
            critical_depths: points.add(&boundary.critical_depths),
            law: boundary.law as u32,
            slope: boundary.slope as f32,
        });
    }
    (Bindings::new().buffer("edge_laws", &Buffer::structs(gpu, "edge_laws", &laws)))
        .buffer("edge_cells", &Buffer::structs(gpu, "edge_cells", &cells))
        .buffer("points", &points.upload(gpu))
}

/// For each open cell, the highest ground between it and the nearest of the lowest cells, over the lowest.
fn sills(border: &Border, thalweg: BorderCell) -> Vec<f64> {
    let heights: Vec<_> = border.open_cells().map(|cell| f64::from(cell.ground) - f64::from(thalweg.ground)).collect();
    let climb = |highest: &mut f64, height: &f64| {
        *highest = if *height <= THALWEG_TOLERANCE { *height } else { highest.max(*height) };
        Some(*highest)
    };
    let backward: Vec<_> = heights.iter().rev().scan(f64::MAX, climb).collect();
    heights.iter().scan(f64::MAX, climb).zip(backward.into_iter().rev()).map(|(a, b)| a.min(b)).collect()
}

/// A rating's points, from no flow at the `bed` to far beyond its last level at its last gradient.
fn rating_curve(rating: &Series, bed: f64, key: &str, inputs: &mut Inputs) -> Result<Vec<[f64; 2]>> {
    let mut points = match rating {
        Series::Constant(_) => Vec::new(),
        Series::Points(points) => points.clone(),
        Series::File(keys) => inputs.points(&keys.file, |text| parse_rating(text, keys))?,
    };
    let &[[first, least], .., last] = &points[..] else {
        bail!("a rating needs two or more pairs of a level and a discharge")
    };
    if least < 0.0 || points.windows(2).any(|pair| pair[1][0] <= pair[0][0] || pair[1][1] < pair[0][1]) {
        bail!("a rating has one discharge at each level, which is not negative and never falls as the level rises");
    }
    if last[0] <= bed {
        inputs.warn(key, &format!("all its levels are under the bed at {bed:.2} m; give them on the terrain's datum"));
    }
    let before = points[points.len() - 2];
    points.push([last[0] + 1e3, last[1] + 1e3 * (last[1] - before[1]) / (last[0] - before[0])]);
    points.splice(..0, (first > bed).then_some([bed, 0.0]));
    Ok(points)
}
