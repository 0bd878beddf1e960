//! The forcing of the water: bed friction, sources, evaporation, and the edges that ghost cells hold.
//! `shaders/water/forcing.wgsl` gives the meaning of each texture.

use std::collections::BTreeMap;

use glam::IVec2;

use super::border::{ALL_WALL, Border, BorderCell};
use super::culverts::Culverts;
use super::edge_settings::Condition;
use super::series::{self, PackedSeries};
use super::sources::source_fractions;
use super::{Source, WaterSettings};
use crate::error::{Error, Result};
use crate::fields::{Grid, Ice, Inputs, Values, field};
use crate::gpu::{Bindings, Buffer, Commands, Gpu, Texture, shader_struct};
use crate::raster::{Raster, cell_count, cells};
use crate::series::Measure;
use crate::settings::Field;
use crate::system::{Clock, MM_PER_HOUR, State, YEAR};

/// The code of a free outfall in `shaders/water/forcing.wgsl`. A wall is 0.
const OPEN_EDGE: f32 = 1.0;
/// The code of a stage boundary in `shaders/water/forcing.wgsl`.
const LEVEL_EDGE: f32 = 2.0;
/// The threads in a row of `shaders/water/inflow.wgsl`.
const INFLOWS_PER_ROW: u32 = 4096;
/// Keeps the terms of all hydrographs within a storage binding.
const MAX_TERMS: usize = 4_000_000;

shader_struct!("water/forcing", WaterForcing);
shader_struct!("water/inflow", InflowCell);
shader_struct!("water/inflow", InflowTerm);

field! {
    /// Manning's n² at a cell's faces. It is allocated only if a raster gives the friction.
    struct Roughness {
        east,
        south,
    }
    name: "roughness",
    ghost_cells: true,
    buffering: Single,
    persistence: Transient,
    stores: Nothing,
}

/// The forcing of one cell at one moment.
pub(super) struct CellForcing {
    /// Rain and sources, less evaporation, in m/s.
    pub rate: f32,
    /// Manning's n.
    pub manning: f32,
    /// The water level beyond an edge that the cell can drain over, in metres.
    pub outlet_level: Option<f32>,
}

pub(super) struct Forcing {
    /// What sources add to each cell in m/s, and in the ghost cells the value of each boundary condition.
    inflow: Texture,
    /// The code of the west, east, north and south edge.
    edges: [f32; 4],
    /// The texels of `inflow` that hydrographs write, each with its range of `terms`.
    inflow_cells: Buffer,
    /// Weights on hydrographs, each with its range of `points`. A texel's value is the sum of its terms. A term's
    /// `span` is the fraction of the step that it is averaged over: 1 for a discharge, and 0 for a stage.
    terms: Buffer,
    /// The times and values of all hydrographs, one after another.
    points: Buffer,
    inflow_count: u32,
    /// Whether any source or edge changes with time.
    pub varies_with_time: bool,
    /// The most that sources ever add to one cell, in m/s.
    pub peak_inflow: f64,
    /// The deepest water that a stage boundary ever holds, in metres.
    pub peak_edge_depth: f64,
    pub has_meltwater: bool,
}

/// The settings that a `Forcing` is built from. Uniform friction is not among them, so its slider rebuilds nothing.
pub(super) fn dependencies(settings: &WaterSettings) -> impl PartialEq + '_ {
    (settings.manning.varies().then_some(&settings.manning), &settings.edges, &settings.sources)
}

impl Forcing {
    /// The GPU memory for each cell, which is its inflow.
    pub const BYTES_PER_CELL: u64 = 4;

    /// Reads the friction raster and the hydrographs that `settings` name, and lays them out on the world's grid.
    pub fn new(state: &State, settings: &WaterSettings, culverts: &Culverts, inputs: &mut Inputs) -> Result<Self> {
        let grid = state.grid();
        let mut builder = Builder {
            grid,
            bed: &state.bed(),
            has_open_nodata: super::has_open_nodata(&state.config),
            inflow: vec![0.0; cell_count(grid.padded_size())],
            edges: [0.0; 4],
            terms: BTreeMap::new(),
            points: PackedSeries::default(),
            varies: false,
            peak_edge_depth: 0.0,
            peak_melt: 0.0,
        };
        if state.fields.has::<Ice>() && settings.enabled {
            builder.add_meltwater(&state.fields.read()?);
        }
        builder.add_edges(settings, inputs)?;
        for (index, source) in settings.sources.iter().enumerate() {
            builder.add_source(source, &format!("water.sources.{index}"), inputs)?;
        }
        culverts.cells.iter().for_each(|end| builder.keep_active(end.cell));
        if settings.manning.varies() {
            let manning = inputs.field::<WaterSettings>(grid, "water.manning", &settings.manning)?;
            state.fields.write(&face_roughness(grid, &manning, settings.edges.wraps()))?;
        }
        builder.finish(&state.gpu)
    }

    /// Binds the forcing for the step kernel. `rain` is the steady rain that the step must add itself, in m/s.
    pub fn bind(&self, bindings: Bindings, settings: &WaterSettings, rain: f32, is_all_active: bool) -> Bindings {
        let [west, east, north, south] = self.edges;
        let forcing = WaterForcing {
            edges: [east, west, south, north],
            manning_squared: manning_squared(settings),
            rain,
            evaporation: (settings.evaporation * MM_PER_HOUR) as f32,
            is_all_active: is_all_active.into(),
            arrival_depth: settings.arrival_depth as f32,
            ..Default::default()
        };
        bindings.texture("inflow", &self.inflow).constants("forcing", &forcing)
    }

    /// Reads back the forcing of each cell, as `update_inflow` last left it.
    pub fn read_back(&self, state: &State, settings: &WaterSettings) -> Result<Vec<CellForcing>> {
        let heights = state.bed();
        let inflow = self.inflow.read::<f32>(&state.gpu)?;
        let pitch = self.inflow.size()[0] as usize;
        let roughness = state.fields.read::<Roughness>()?;
        let rain_pattern = state.precipitation.read_pattern(&state.gpu)?;
        let rain = state.precipitation.steady_rate() * state.precipitation.storm_factor(state.clock.seconds()) as f32;
        let evaporation = (settings.evaporation * MM_PER_HOUR) as f32;
        let forcing = |([column, row], ground): ([u32; 2], &f32)| {
            let texel = (row as usize + 1) * pitch + column as usize + 1;
            let friction = if settings.manning.varies() { roughness[texel].east } else { 1.0 };
            let [columns, rows] = heights.size;
            let pattern = rain_pattern.at(row as usize * columns as usize + column as usize);
            let ghosts = [
                (column == 0, texel - 1),
                (column + 1 == columns, texel + 1),
                (row == 0, texel - pitch),
                (row + 1 == rows, texel + pitch),
            ];
            let beyond = ghosts.into_iter().zip(self.edges).filter_map(|((is_beside, ghost), kind)| match kind {
                _ if !is_beside || ground.is_nan() => None,
                OPEN_EDGE => Some(ground - inflow[ghost]),
                LEVEL_EDGE => Some(inflow[ghost].max(*ground)),
                _ => None,
            });
            let manning = friction.sqrt() * uniform_factor(&settings.manning) as f32;
            let rain = if ground.is_nan() { 0.0 } else { pattern * rain };
            CellForcing { rate: inflow[texel] + rain - evaporation, manning, outlet_level: beyond.reduce(f32::min) }
        };
        Ok(cells(heights.size).zip(&heights.values).map(forcing).collect())
    }

    /// Records the kernel that evaluates every hydrograph at the clock's time, into the inflow texture.
    pub fn update_inflow(&self, commands: &mut Commands, clock: &Clock) {
        if self.inflow_count > 0 {
            let bindings = clock
                .bind(Bindings::new())
                .buffer("inflow_cells", &self.inflow_cells)
                .buffer("terms", &self.terms)
                .buffer("points", &self.points)
                .texture("inflow", &self.inflow);
            commands.run(
                "water/inflow",
                [self.inflow_count.min(INFLOWS_PER_ROW), self.inflow_count.div_ceil(INFLOWS_PER_ROW)],
                &bindings,
            );
        }
    }
}

/// Manning's n² if it is uniform, or 1 if the `Roughness` field gives it.
pub(super) fn manning_squared(settings: &WaterSettings) -> f32 {
    uniform_factor(&settings.manning).powi(2) as f32
}

/// A uniform field's value, or 1 for a raster, whose values already include the scene's scale.
fn uniform_factor(field: &Field) -> f64 {
    if field.varies() { 1.0 } else { field.scale }
}

/// The roughness of every cell and ghost cell, from Manning's n in each cell.
fn face_roughness(grid: &Grid, manning: &Values, wraps: [bool; 2]) -> Vec<Roughness> {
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
        Roughness { east: face([x + 1, y]), south: face([x, y + 1]) }
    };
    cells(grid.padded_size()).map(texel).collect()
}

/// Collects the hydrographs of edges and sources on the CPU.
struct Builder<'a> {
    grid: &'a Grid,
    bed: &'a Raster,
    has_open_nodata: bool,
    inflow: Vec<f32>,
    edges: [f32; 4],
    /// The terms that write each texel, each with its peak in m/s.
    terms: BTreeMap<[u32; 2], Vec<(InflowTerm, f64)>>,
    points: PackedSeries,
    varies: bool,
    peak_edge_depth: f64,
    /// In m/s.
    peak_melt: f64,
}

impl Builder<'_> {
    /// Adds the melt of the glaciers, at its mean over the year.
    fn add_meltwater(&mut self, ice: &[Ice]) {
        let pitch = self.grid.padded_size()[0] as usize;
        for ([column, row], ice) in cells(self.grid.size).zip(ice) {
            if ice.thickness > 0.0 && ice.balance < 0.0 && !self.bed.at(column, row).is_nan() {
                let rate = f64::from(-ice.balance * Ice::RELATIVE_DENSITY) / YEAR;
                self.inflow[(row as usize + 1) * pitch + column as usize + 1] = rate as f32;
                self.peak_melt = self.peak_melt.max(rate);
            }
        }
    }

    /// Sets the code and the ghost cells of each side that is a free outfall or holds a level.
    fn add_edges(&mut self, settings: &WaterSettings, inputs: &mut Inputs) -> Result<()> {
        let sides = settings.edges.sides();
        for (side, (name, edge)) in sides.into_iter().enumerate() {
            let key = format!("water.edges.{name}");
            let border = Border::new(self.grid, self.bed, side, &edge.span, &key)?;
            let ghost = |cell: IVec2| (cell + border.outward + 1).as_uvec2();
            match (&edge.condition, border.thalweg()) {
                (Condition::Open, None) if self.has_open_nodata => {}
                (Condition::Open, None) => inputs.warn(&key, ALL_WALL),
                (Condition::Level(_), None) => return Err(Error::at_key(key, ALL_WALL)),
                (Condition::Wrap, _) if sides[side ^ 1].1.condition != Condition::Wrap => {
                    let opposite = sides[side ^ 1].0;
                    return Err(Error::at_key(key, format!("this edge wraps, so the {opposite} one must too")));
                }
                (Condition::Open, _) => {
                    self.edges[side] = OPEN_EDGE;
                    for BorderCell { cell, ground, .. } in &border.cells {
                        let (inner, texel) = ((cell - border.outward).as_uvec2(), ghost(*cell));
                        // The land beyond goes on falling as it did. `max` turns a wall's NaN to 0.
                        let drop = (self.bed.at(inner.x, inner.y) - ground).max(0.0);
                        self.inflow[(texel.y * self.grid.padded_size()[0] + texel.x) as usize] = drop;
                    }
                }
                (Condition::Level(level), Some(thalweg)) => {
                    let levels = series::points(level, Measure::Level, &format!("{key}.level"), inputs)?;
                    let depths = levels.iter().map(|[_, level]| level - f64::from(thalweg.ground));
                    self.peak_edge_depth = depths.fold(self.peak_edge_depth, f64::max);
                    let term = InflowTerm { points: self.add_points(&levels), weight: 1.0, span: 0.0 };
                    self.edges[side] = LEVEL_EDGE;
                    border
                        .cells
                        .iter()
                        .for_each(|cell| self.terms.entry(ghost(cell.cell).into()).or_default().push((term, 0.0)));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn add_source(&mut self, source: &Source, key: &str, inputs: &mut Inputs) -> Result<()> {
        let fractions = source_fractions(self.grid, self.bed, source, &format!("{key}.at"))?;
        let key = format!("{key}.flow");
        let series = series::points(&source.flow, Measure::Discharge, &key, inputs)?;
        let peak = series.iter().fold(0.0, |peak, [_, flow]| flow.abs().max(peak));
        let points = self.add_points(&series);
        if fractions.len() + self.terms.values().map(Vec::len).sum::<usize>() > MAX_TERMS {
            return Err(Error::at_key(
                key,
                format!("sources cover over {MAX_TERMS} cells; use `water.rain` for wide areas"),
            ));
        }
        for ([column, row], fraction) in fractions {
            let weight = fraction / self.grid.cell_area();
            self.terms
                .entry([column + 1, row + 1])
                .or_default()
                .push((InflowTerm { points, weight: weight as f32, span: 1.0 }, peak * weight));
        }
        Ok(())
    }

    /// Keeps the step from skipping a cell, as it does that of a source with no flow.
    fn keep_active(&mut self, cell: [i32; 2]) {
        self.terms.entry(cell.map(|index| index as u32 + 1)).or_default();
    }

    /// Appends a hydrograph's times and values, and returns their range in `points`.
    fn add_points(&mut self, series: &[[f64; 2]]) -> [u32; 2] {
        self.varies |= series.len() > 1;
        self.points.add(series)
    }

    /// Uploads what has been collected.
    fn finish(self, gpu: &Gpu) -> Result<Forcing> {
        let mut inflow_cells = Vec::new();
        let mut terms = Vec::new();
        let mut peak_inflow = self.peak_melt;
        for (texel, cell_terms) in self.terms {
            let start = terms.len() as u32;
            terms.extend(cell_terms.iter().map(|(term, _)| *term));
            inflow_cells.push(InflowCell { texel, terms: [start, terms.len() as u32] });
            peak_inflow = peak_inflow.max(cell_terms.iter().map(|(_, peak)| peak).sum());
        }
        let inflow = Texture::new(gpu, "inflow", self.grid.padded_size(), wgpu::TextureFormat::R32Float);
        inflow.write(gpu, &self.inflow)?;
        Ok(Forcing {
            inflow,
            edges: self.edges,
            inflow_cells: Buffer::structs(gpu, "inflow_cells", &inflow_cells),
            terms: Buffer::structs(gpu, "terms", &terms),
            points: self.points.upload(gpu),
            inflow_count: inflow_cells.len() as u32,
            varies_with_time: self.varies,
            peak_inflow,
            peak_edge_depth: self.peak_edge_depth,
            has_meltwater: self.peak_melt > 0.0,
        })
    }
}
