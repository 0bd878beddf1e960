//! All that acts on the water from outside: friction, rain, sources and edges.
//! `shaders/water/forcing.wgsl` gives the meaning of each texture.

use std::collections::BTreeMap;

use super::inlets::{edge_shares, source_shares};
use super::settings::{Edge, MAX_FLOW, MAX_LEVEL};
use super::{WaterSettings, series};
use crate::error::{Error, Result};
use crate::fields::{Grid, Inputs, Values};
use crate::gpu::{Bindings, Buffer, Commands, Gpu, Texture, mirror};
use crate::raster::{Raster, cell_count, cells};
use crate::settings::{Field, Series};

const MM_PER_HOUR: f64 = 1e-3 / 3600.0;
/// These three are as in the shaders.
const OPEN_EDGE: f32 = 1.0;
const LEVEL_EDGE: f32 = 2.0;
const FEEDS_PER_ROW: u32 = 4096;
/// Keeps the feeds within a storage binding.
const MAX_TERMS: usize = 4_000_000;
const ALL_WALL: &str = "this whole edge is a wall of nodata, so nothing can flow through it";

mirror! {
    struct Conditions {
        edges: [f32; 4],
        manning_squared: f32,
        rain: f32,
        evaporation: f32,
        is_roused: u32,
    }
}

mirror! {
    struct Feed {
        texel: [u32; 2],
        terms: [u32; 2],
    }
}

mirror! {
    struct Term {
        points: [u32; 2],
        weight: f32,
        span: f32,
    }
}

/// What acts on one cell at a moment.
pub(super) struct Supply {
    /// Rain and sources, less evaporation, in m/s.
    pub rate: f32,
    pub manning: f32,
    /// The surface past an edge that it can drain over.
    pub beyond: Option<f32>,
}

pub(super) struct Forcing {
    inflow: Texture,
    /// One texel of ones, unless a raster gives the friction or the rain.
    patterns: Texture,
    /// The kind of the west, east, north and south edge.
    edges: [f32; 4],
    feeds: Buffer,
    terms: Buffer,
    points: Buffer,
    feed_count: u32,
    /// Whether any source or edge changes with time.
    pub varies: bool,
    /// The most that sources and edges ever add to one cell, in m/s.
    peak_inflow: f64,
    peak_rain_pattern: f64,
    /// The deepest water that a level edge ever holds.
    pub peak_edge_depth: f64,
}

/// What the forcing depends on. Uniform rain and friction are left out, so their sliders are free.
pub(super) fn recipe(settings: &WaterSettings) -> impl PartialEq + '_ {
    let raster = |field: &Field| field.file.is_some().then(|| field.clone());
    (raster(&settings.rain), raster(&settings.manning), &settings.edges, &settings.sources)
}

pub(super) fn steady_rain(settings: &WaterSettings) -> f32 {
    (scale(&settings.rain) * MM_PER_HOUR) as f32
}

impl Forcing {
    /// `heights` is the ground at the start, with no data at walls.
    pub fn new(
        gpu: &Gpu,
        settings: &WaterSettings,
        grid: &Grid,
        heights: &Raster,
        inputs: &mut Inputs,
    ) -> Result<Self> {
        let mut builder = Builder {
            grid,
            heights,
            inflow: vec![0.0; cell_count(grid.ringed_size())],
            edges: [0.0; 4],
            terms: BTreeMap::new(),
            points: Vec::new(),
            varies: false,
            peak_edge_depth: 0.0,
        };
        let mut pattern = |key, field: &Field| match field.file {
            Some(_) => inputs.field::<WaterSettings>(grid, key, field),
            None => Ok(Values::Uniform(1.0)),
        };
        let (manning, rain) = (pattern("water.manning", &settings.manning)?, pattern("water.rain", &settings.rain)?);
        let land = heights.values.iter().enumerate().filter(|(_, height)| !height.is_nan());
        let peak_rain_pattern = land.map(|(index, _)| rain.at(index)).fold(0.0, f32::max).into();
        let patterns = patterns(gpu, grid, &manning, &rain, settings.edges.wraps())?;
        builder.add_edges(settings, inputs)?;
        for (index, source) in settings.sources.iter().enumerate() {
            let key = format!("water.sources.{index}");
            let shares = source_shares(grid, heights, source, &format!("{key}.at"))?;
            builder.add_flow(&source.flow, &format!("{key}.flow"), inputs, |_| shares)?;
        }
        builder.finish(gpu, patterns, peak_rain_pattern)
    }

    /// The fastest that any cell can fill, in m/s.
    pub fn peak_rate(&self, settings: &WaterSettings) -> f64 {
        self.peak_inflow + self.peak_rain_pattern * scale(&settings.rain) * MM_PER_HOUR
    }

    /// Takes blank patterns if the other has any, so that both run the same variant of the step.
    pub fn imitate(&mut self, gpu: &Gpu, other: &Self) {
        if other.patterns.size() != [1; 2] {
            self.patterns = Texture::new(gpu, "forcing", self.inflow.size(), wgpu::TextureFormat::Rgba32Float);
        }
    }

    /// Offers any system the patterns.
    pub fn bind(&self, bindings: Bindings) -> Bindings {
        bindings.texture("forcing", &self.patterns)
    }

    /// All that the water's step needs.
    pub fn drive(&self, bindings: Bindings, settings: &WaterSettings, rains: bool, is_roused: bool) -> Bindings {
        let [west, east, north, south] = self.edges;
        let conditions = Conditions {
            edges: [east, west, south, north],
            manning_squared: scale(&settings.manning).powi(2) as f32,
            rain: steady_rain(settings) * f32::from(rains),
            evaporation: (settings.evaporation * MM_PER_HOUR) as f32,
            is_roused: is_roused.into(),
        };
        let bindings = self.bind(bindings).flag("HAS_PATTERNS", self.patterns.size() != [1; 2]);
        bindings.texture("inflow", &self.inflow).constants("conditions", &conditions)
    }

    /// Reads back what was last fed. `heights` has no data at walls.
    pub fn supplies(&self, gpu: &Gpu, settings: &WaterSettings, heights: &Raster) -> Result<Vec<Supply>> {
        let (inflow, pitch) = (self.inflow.read::<f32>(gpu)?, self.inflow.size()[0] as usize);
        let patterns = self.patterns.read::<[f32; 4]>(gpu)?;
        let [rain, evaporation] = [scale(&settings.rain), settings.evaporation].map(|rate| (rate * MM_PER_HOUR) as f32);
        let supply = |([column, row], ground): ([u32; 2], &f32)| {
            let texel = (row as usize + 1) * pitch + column as usize + 1;
            let [friction, _, pattern, _] = patterns[texel.min(patterns.len() - 1)];
            let [columns, rows] = heights.size;
            let rings = [
                (column == 0, texel - 1),
                (column + 1 == columns, texel + 1),
                (row == 0, texel - pitch),
                (row + 1 == rows, texel + pitch),
            ];
            let beyond = rings.into_iter().zip(self.edges).filter_map(|((is_ring, ring), kind)| match kind {
                _ if !is_ring || ground.is_nan() => None,
                OPEN_EDGE => Some(ground - inflow[ring]),
                LEVEL_EDGE => Some(inflow[ring].max(*ground)),
                _ => None,
            });
            let manning = friction.sqrt() * scale(&settings.manning) as f32;
            let rain = if ground.is_nan() { 0.0 } else { pattern * rain };
            Supply { rate: inflow[texel] + rain - evaporation, manning, beyond: beyond.reduce(f32::min) }
        };
        Ok(cells(heights.size).zip(&heights.values).map(supply).collect())
    }

    /// Brings sources and edges up to the clock's time.
    pub fn feed(&self, commands: &mut Commands, clock: Bindings) {
        if self.feed_count > 0 {
            let bindings = clock
                .buffer("feeds", &self.feeds)
                .buffer("terms", &self.terms)
                .buffer("points", &self.points)
                .texture("inflow", &self.inflow);
            commands.run(
                "water/feed",
                [self.feed_count.min(FEEDS_PER_ROW), self.feed_count.div_ceil(FEEDS_PER_ROW)],
                &bindings,
            );
        }
    }
}

/// What multiplies a field's pattern. A raster's pattern already holds its values.
fn scale(field: &Field) -> f64 {
    if field.file.is_some() { 1.0 } else { field.scale }
}

fn patterns(gpu: &Gpu, grid: &Grid, manning: &Values, rain: &Values, wraps: [bool; 2]) -> Result<Texture> {
    let is_uniform = [manning, rain].iter().all(|values| matches!(values, Values::Uniform(_)));
    let size = if is_uniform { [1; 2] } else { grid.ringed_size() };
    let at = |values: &Values, texel: [u32; 2]| {
        let [column, row] = [0, 1].map(|axis| match texel[axis].saturating_sub(1) {
            beyond if beyond >= grid.size[axis] && wraps[axis] => 0,
            cell => cell.min(grid.size[axis] - 1) as usize,
        });
        values.at(row * grid.size[0] as usize + column)
    };
    let texel = |[x, y]: [u32; 2]| {
        // A face takes the mean of its two cells.
        let face = |other| ((at(manning, [x, y]) + at(manning, other)) / 2.0).powi(2);
        [face([x + 1, y]), face([x, y + 1]), at(rain, [x, y]), 0.0]
    };
    let texture = Texture::new(gpu, "forcing", size, wgpu::TextureFormat::Rgba32Float);
    texture.write(gpu, &cells(size).map(texel).collect::<Vec<_>>()).map(|()| texture)
}

struct Builder<'a> {
    grid: &'a Grid,
    heights: &'a Raster,
    inflow: Vec<f32>,
    edges: [f32; 4],
    /// By texel, each with its peak in m/s.
    terms: BTreeMap<[u32; 2], Vec<(Term, f64)>>,
    points: Vec<[f32; 2]>,
    varies: bool,
    peak_edge_depth: f64,
}

impl Builder<'_> {
    fn add_edges(&mut self, settings: &WaterSettings, inputs: &mut Inputs) -> Result<()> {
        let edges = &settings.edges;
        let sides = [("west", &edges.west), ("east", &edges.east), ("north", &edges.north), ("south", &edges.south)];
        for (side, &(name, edge)) in sides.iter().enumerate() {
            let key = format!("water.edges.{name}");
            let (axis, is_far) = (side / 2, side % 2 == 1);
            let size = self.grid.size;
            // The texels along this side, `inward` from the ring.
            let line = |inward: u32| {
                let across = if is_far { size[axis] + 1 - inward } else { inward };
                (1..=size[1 - axis]).map(move |along| if axis == 0 { [across, along] } else { [along, across] })
            };
            let heights = self.heights;
            let height = |[x, y]: [u32; 2]| heights.at(x - 1, y - 1);
            // `min` passes over a wall's NaN.
            let lowest = line(1).map(height).fold(f32::INFINITY, f32::min);
            match edge {
                Edge::Open if lowest.is_infinite() => inputs.warn(&key, ALL_WALL),
                Edge::Level(_) | Edge::Flow(_) if lowest.is_infinite() => return Err(Error::at_key(key, ALL_WALL)),
                Edge::Wall => {}
                Edge::Wrap => {
                    let (opposite, other) = sides[side ^ 1];
                    if *other != Edge::Wrap {
                        return Err(Error::at_key(key, format!("this edge wraps, so the {opposite} one must too")));
                    }
                }
                Edge::Open => {
                    self.edges[side] = OPEN_EDGE;
                    for (([x, y], border), inner) in line(0).zip(line(1)).zip(line(2)) {
                        // The land beyond goes on falling as it did. `max` turns a wall's NaN to 0.
                        self.inflow[(y * (size[0] + 2) + x) as usize] = (height(inner) - height(border)).max(0.0);
                    }
                }
                Edge::Level(level) => {
                    let levels = series::points(level, MAX_LEVEL, &format!("{key}.level"), inputs)?;
                    let depths = levels.iter().map(|[_, level]| level - f64::from(lowest));
                    self.peak_edge_depth = depths.fold(self.peak_edge_depth, f64::max);
                    let points = self.add_points(&levels);
                    self.edges[side] = LEVEL_EDGE;
                    for ring in line(0) {
                        self.terms.entry(ring).or_default().push((Term { points, weight: 1.0, span: 0.0 }, 0.0));
                    }
                }
                Edge::Flow(flow) => {
                    let border: Vec<_> = line(1)
                        .map(|[x, y]| [x - 1, y - 1])
                        .filter(|&[column, row]| !heights.at(column, row).is_nan())
                        .collect();
                    let width = self.grid.cell[1 - axis];
                    self.add_flow(flow, &format!("{key}.flow"), inputs, |peak| {
                        edge_shares(heights, &border, peak / width)
                    })?;
                }
            }
        }
        Ok(())
    }

    /// `shares` divides the flow among cells, given its peak in m³/s.
    fn add_flow(
        &mut self,
        flow: &Series,
        key: &str,
        inputs: &mut Inputs,
        shares: impl FnOnce(f64) -> Vec<([u32; 2], f64)>,
    ) -> Result<()> {
        let series = series::points(flow, MAX_FLOW, key, inputs)?;
        let peak = series.iter().fold(0.0, |peak, [_, flow]| flow.abs().max(peak));
        let points = self.add_points(&series);
        let shares = shares(peak);
        if shares.len() + self.terms.values().map(Vec::len).sum::<usize>() > MAX_TERMS {
            return Err(Error::at_key(
                key,
                format!("sources cover over {MAX_TERMS} cells; use `water.rain` for wide areas"),
            ));
        }
        for ([column, row], share) in shares {
            let weight = share / self.grid.cell_area();
            self.terms
                .entry([column + 1, row + 1])
                .or_default()
                .push((Term { points, weight: weight as f32, span: 1.0 }, peak * weight));
        }
        Ok(())
    }

    fn add_points(&mut self, series: &[[f64; 2]]) -> [u32; 2] {
        let start = self.points.len() as u32;
        self.points.extend(series.iter().map(|point| point.map(|number| number as f32)));
        self.varies |= series.len() > 1;
        [start, self.points.len() as u32]
    }

    fn finish(self, gpu: &Gpu, patterns: Texture, peak_rain_pattern: f64) -> Result<Forcing> {
        let (mut feeds, mut terms, mut peak_inflow) = (Vec::new(), Vec::new(), 0f64);
        for (texel, cell_terms) in self.terms {
            let start = terms.len() as u32;
            terms.extend(cell_terms.iter().map(|(term, _)| *term));
            feeds.push(Feed { texel, terms: [start, terms.len() as u32] });
            peak_inflow = peak_inflow.max(cell_terms.iter().map(|(_, peak)| peak).sum());
        }
        let inflow = Texture::new(gpu, "inflow", self.grid.ringed_size(), wgpu::TextureFormat::R32Float);
        inflow.write(gpu, &self.inflow)?;
        Ok(Forcing {
            inflow,
            patterns,
            edges: self.edges,
            feeds: Buffer::structs(gpu, "feeds", &feeds),
            terms: Buffer::structs(gpu, "terms", &terms),
            points: Buffer::array(gpu, "points", &self.points),
            feed_count: feeds.len() as u32,
            varies: self.varies,
            peak_inflow,
            peak_rain_pattern,
            peak_edge_depth: self.peak_edge_depth,
        })
    }
}
