//! The evaluation of one entry: what a kind works with, and how its proposal is blended in.

use std::cell::OnceCell;
use std::sync::Arc;

use glam::{DVec2, Vec2};
use wgpu::TextureFormat::{R32Float, Rg32Float, Rgba8Unorm};

use super::cache::{THUMBNAIL_SIDE, Thumbnail};
use super::entry::{CommonSettings, StackEntry, footprint_names};
use super::stage::{Erosion, Stage};
use super::{Bounds, Group, Stack};
use crate::error::{Cause, Error, Result};
use crate::fields::{Footprint, Grid, GroundBelow, Inputs, PROTECTED, RIVERS, Values};
use crate::gpu::{Bindings, Commands, Gpu, Texture, Throttle, shader_struct};
use crate::random::Random;
use crate::raster::cell_count;
use crate::settings::{Field, Table};

/// The most cells times cost in one submission, so that no driver times it out.
const WORK_PER_SUBMISSION: u64 = 1 << 27;
/// The rows of a kernel's workgroup. A band has a multiple of them, since a kernel must reach each cell only once.
const WORKGROUP_ROWS: u32 = 16;

shader_struct!("stack/entry", EntryParams);
shader_struct!("stack/blend", Blending);

/// The textures that every entry reuses.
pub(super) struct Scratch {
    footprint: Texture,
    clearance: Texture,
    /// A second buffer of heights, for a kind's own use.
    pub spare: Texture,
    throttle: Throttle,
}

impl Scratch {
    pub fn new(gpu: &Gpu, grid: &Grid) -> Self {
        let [footprint, clearance, spare] =
            ["footprint", "clearance", "spare"].map(|label| Texture::new(gpu, label, grid.size, R32Float));
        Self { footprint, clearance, spare, throttle: Throttle::default() }
    }
}

/// An entry that is being evaluated. Its kernels change `heights`, which start as those of the stage `below`.
pub(super) struct Step<'a> {
    pub stack: &'a Stack<'a>,
    whole: &'a Grid,
    pub index: usize,
    pub seed: u32,
    pub below: &'a Stage,
    pub heights: Texture,
    pub scratch: &'a Scratch,
    pub inputs: Inputs<'a>,
    /// Takes the fraction of the entry that is done, and fails to cancel it.
    pub report: &'a dyn Fn(f32) -> Result<()>,
    /// One of `SHARED_FOOTPRINTS`, if the entry's own footprint adds to it.
    pub shared_footprint: Option<&'static str>,
    pub erosion: Option<Arc<Erosion>>,
    ground: OnceCell<Arc<GroundBelow>>,
}

impl<'a> Step<'a> {
    /// Evaluates the entry at `index`, and returns the stage after it.
    pub fn apply(
        stack: &'a Stack,
        whole: &'a Grid,
        index: usize,
        below: &'a Stage,
        scratch: &'a Scratch,
        inputs: Inputs<'a>,
        report: &'a dyn Fn(f32) -> Result<()>,
    ) -> Result<Stage> {
        let entry = &stack.entries[index];
        let mut step = Self {
            stack,
            whole,
            index,
            seed: Random::child(stack.seed, entry.common.seed),
            below,
            heights: Texture::new(stack.gpu, "heights", stack.grid.size, R32Float),
            scratch,
            inputs,
            report,
            shared_footprint: None,
            erosion: None,
            ground: OnceCell::new(),
        };
        let covers_map = matches!(entry.group(), Group::Filter | Group::Erosion);
        step.run("stack/start", Bounds::ALL, 1, &Bindings::new().flag("covers_map", covers_map))?;
        match step.result_from_overview()? {
            Some(heights) => step.heights.write(stack.gpu, &heights)?,
            None => entry.apply(&mut step)?,
        }
        step.blend(entry)
    }

    pub fn gpu(&self) -> &'a Gpu {
        self.stack.gpu
    }

    /// The whole map's grid, by which places are measured.
    pub fn grid(&self) -> &'a Grid {
        self.whole
    }

    /// The grid of the textures, which is a part of the whole one for a tile of a build.
    pub fn window(&self) -> &'a Grid {
        self.stack.grid
    }

    /// The part of the map in which its result is needed.
    pub fn needed(&self) -> Bounds {
        self.stack.regions.get(self.index + 1).copied().unwrap_or(Bounds::ALL)
    }

    pub fn entry(&self) -> &'a StackEntry {
        &self.stack.entries[self.index]
    }

    /// The longer side of a cell, in metres.
    pub fn cell(&self) -> f32 {
        self.grid().longer_side() as f32
    }

    /// The sea's level, which is below all ground if there is no sea.
    pub fn sea_level(&self) -> f32 {
        self.stack.sea_level.map_or(-1e9, |level| level as f32)
    }

    /// The entry's dotted key.
    pub fn key(&self) -> String {
        format!("stack.{}", self.index)
    }

    pub fn error(&self, name: &str, cause: impl Cause) -> Error {
        Error::at_key(format!("{}.{name}", self.key()), cause)
    }

    pub fn warn(&mut self, note: &str) {
        let subject = format!("stack.{}", self.entry().title());
        self.inputs.warn(&subject, note);
    }

    /// A map point in metres east and south of the north-west corner. With none it is the map's centre.
    pub fn place(&self, point: Option<[f64; 2]>) -> Vec2 {
        let centre = self.grid().extent().map(|side| side / 2.0);
        DVec2::from(point.map_or(centre, |point| self.grid().to_metres(point))).as_vec2()
    }

    /// The ground below the entry, which is read back when it is first needed.
    pub fn ground(&self) -> Result<&Arc<GroundBelow>> {
        if let Some(ground) = self.ground.get() {
            return Ok(ground);
        }
        let heights = self.window().raster(self.below.heights.read(self.gpu())?);
        let names = footprint_names(&self.stack.entries[..self.index]);
        let ground = GroundBelow::new(self.window(), heights, self.below.footprints.clone(), &names);
        let ground = ground.within(&self.inputs.overview, &self.key())?;
        Ok(self.ground.get_or_init(|| ground.into()))
    }

    /// A reader that can evaluate this field.
    pub fn inputs_for(&mut self, field: &Field) -> Result<Inputs<'_>> {
        let ground = field.expression.is_some().then(|| self.ground().cloned()).transpose()?;
        Ok(ground.iter().fold(self.inputs.reborrow(), Inputs::over))
    }

    /// Uploads the field `name` of the table `T`. A uniform one takes a single texel.
    pub fn field_texture<T: Table + Default>(&mut self, name: &str, field: &Field) -> Result<Texture> {
        let (grid, key) = (self.window(), format!("{}.{name}", self.key()));
        let (size, values) = match self.inputs_for(field)?.field::<T>(grid, &key, field)? {
            Values::Uniform(value) => ([1; 2], vec![value]),
            Values::Cells(values) => (grid.size, values),
        };
        let texture = Texture::new(self.gpu(), name, size, R32Float);
        texture.write(self.gpu(), &values).map(|()| texture)
    }

    /// Runs a kernel that imports `stack/entry`. `cost` is its work for one cell, where 1 is a few texture reads.
    pub fn run(&self, kernel: &'static str, bounds: Bounds, cost: usize, bindings: &Bindings) -> Result<()> {
        let region = self.stack.regions.get(self.index).copied().unwrap_or(Bounds::ALL);
        let [corner, end] = bounds.intersection(region).cells(self.window());
        let columns = end.x.saturating_sub(corner.x);
        let rows = (WORK_PER_SUBMISSION / (u64::from(columns) * cost as u64).max(1)).max(1) as u32;
        let rows = rows.next_multiple_of(WORKGROUP_ROWS);
        let bindings = bindings
            .clone()
            .texture("below", &self.below.heights)
            .texture("heights", &self.heights)
            .texture("footprint", &self.scratch.footprint)
            .texture("clearance", &self.scratch.clearance);
        for row in (corner.y..end.y).step_by(rows as usize).filter(|_| columns > 0) {
            let threads = [columns, rows.min(end.y - row)];
            let entry = self.parameters([corner.x, row]);
            let mut commands = Commands::new(self.gpu());
            commands.run(kernel, threads, &bindings.clone().constants("entry", &entry));
            commands.submit()?;
            // Even a kernel of a few threads holds buffers until it has run.
            self.scratch.throttle.note(self.gpu(), (cell_count(threads) * cost.div_ceil(16)).max(1 << 14))?;
        }
        Ok(())
    }

    fn parameters(&self, corner: [u32; 2]) -> EntryParams {
        let Grid { size, cell, .. } = *self.window();
        let (size, cell) = (size.map(|side| side as i32), cell.map(|side| side as f32));
        let origin = self.window().origin().map(u32::cast_signed);
        EntryParams { size, cell, corner, origin, seed: self.seed, ..Default::default() }
    }

    fn thumbnail(&self) -> Result<Thumbnail> {
        let texture = Texture::new(self.gpu(), "thumbnail", [THUMBNAIL_SIDE; 2], Rgba8Unorm);
        let bindings = Bindings::new()
            .constants("entry", &self.parameters([0; 2]))
            .texture("below", &self.below.heights)
            .texture("result", &self.heights)
            .texture("thumbnail", &texture);
        let mut commands = Commands::new(self.gpu());
        commands.run("stack/thumbnail", texture.size(), &bindings);
        commands.submit()?;
        Ok(texture.read(self.gpu())?.into())
    }

    /// Runs a kernel over the whole map from `source` to `result` once for each of `passes`, and then from that result
    /// back with the next. Their number must be even, so that the last writes `heights`.
    pub fn ping_pong(&self, kernel: &'static str, cost: usize, passes: &[Bindings]) -> Result<()> {
        let mut textures = [&self.heights, &self.scratch.spare];
        for (index, pass) in passes.iter().enumerate() {
            (self.report)(index as f32 / passes.len() as f32)?;
            self.run(
                kernel,
                Bounds::ALL,
                cost,
                &pass.clone().texture("source", textures[0]).texture("result", textures[1]),
            )?;
            textures.reverse();
        }
        Ok(())
    }

    /// Applies the entry's strength and mask and the earlier protections, and records its footprint.
    fn blend(mut self, entry: &StackEntry) -> Result<Stage> {
        let (gpu, size) = (self.gpu(), self.window().size);
        let CommonSettings { name, strength, mask, protect, .. } = &entry.common;
        let is_river = self.shared_footprint == Some(RIVERS);
        let adds_clearance = *protect || is_river;
        let clearances = Texture::new(gpu, "clearances", if adds_clearance { size } else { [1; 2] }, Rg32Float);
        let blending = Blending {
            strength: *strength as f32,
            protects: (*protect).into(),
            is_river: is_river.into(),
            is_erosion: (entry.group() == Group::Erosion).into(),
        };
        let bindings = Bindings::new()
            .constants("blending", &blending)
            .texture("mask", &self.field_texture::<CommonSettings>("mask", mask)?)
            .texture("clearances", &self.below.clearances)
            .texture("clearances_next", &clearances);
        self.run("stack/blend", Bounds::ALL, 2, &bindings)?;

        let mut stage = self.below.clone();
        stage.bytes = cell_count(size) as u64 * if adds_clearance { 12 } else { 4 };
        if !name.is_empty() || self.shared_footprint.is_some() {
            let values: Vec<f32> = self.scratch.footprint.read(gpu)?;
            if !name.is_empty() {
                stage.footprints.insert(name, Footprint::of(size, &values));
            }
            if let Some(shared) = self.shared_footprint {
                let mut union = stage.footprints.values(shared, size);
                union.iter_mut().zip(values).for_each(|(earlier, own)| *earlier = earlier.max(own));
                stage.footprints.insert(shared, Footprint::of(size, &union));
            }
        }
        if *protect {
            let distances: Vec<[f32; 2]> = clearances.read(gpu)?;
            let protected: Vec<_> =
                distances.iter().map(|[distance, _]| (1.0 - distance / self.cell()).max(0.0)).collect();
            stage.footprints.insert(PROTECTED, Footprint::of(size, &protected));
        }
        if self.stack.cache.is_kept() {
            stage.thumbnails.push(self.thumbnail()?);
        }
        if adds_clearance {
            stage.clearances = clearances;
        }
        stage.bytes += self.erosion.as_ref().map_or(0, |erosion| erosion.bytes());
        stage.erosions.extend(self.erosion);
        stage.warnings.clone_from(self.inputs.warnings);
        stage.heights = self.heights;
        Ok(stage)
    }
}
