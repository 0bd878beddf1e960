//! Draws rocks and debris. Kernels scatter the pieces around the eye and set them on the ground, and each view then
//! culls them into a list for each kind and level of detail. `src/debris` describes where they lie.

mod lattice;
mod models;
mod survey;

use glam::{Vec2, Vec3Swizzles};

pub(crate) use survey::survey_debris;

use super::appearance::Appearance;
use super::map_updates::{MapUpdates, UpdateBudget};
use super::{QualitySettings, Shot};
use crate::debris::{DebrisSettings, LODS, MAX_KINDS};
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Commands, Draw, Geometry, Gpu, shader_struct};
use crate::surface::{ExpressionMaps, MappedExpression, Rules};
use crate::world::World;
use lattice::{DebrisLattice, lattices};
use models::DebrisModels;

/// The most pieces around the eye, for each site of one lattice.
const PIECES_PER_SITE: u32 = 6;
/// `LIST_WORDS` in `shaders/render/debris/piece.wgsl`.
const LIST_WORDS: usize = 1024 + 8192 + 40_960 + 131_072;

shader_struct!("render/debris/piece", Piece);
shader_struct!("render/debris/piece", PieceCounts);
shader_struct!("render/debris/batch", DebrisDraw);

pub(super) struct DebrisRenderer {
    quality: QualitySettings,
    rule_maps: ExpressionMaps,
    /// Its first input is the world's identity.
    rule_updates: MapUpdates<(u64, Rules, Vec<MappedExpression>)>,
    /// `None` while no debris is drawn.
    loaded: Option<(DebrisModels, PieceBuffers)>,
    /// Counts the times that the models were uploaded.
    uploads: u64,
}

struct PieceBuffers {
    pieces: Buffer,
    counts: Buffer,
    lists: Buffer,
    dispatch: Buffer,
    draws: Buffer,
}

/// All that the pieces depend on but the fields and the eye.
#[derive(Clone, PartialEq)]
pub(super) struct DebrisKey {
    world: u64,
    uploads: u64,
    settings: DebrisSettings,
    rules: Rules,
    has_bedrock: bool,
}

/// The pieces of one picture, which each of its views culls for itself.
pub(super) struct PlacedDebris<'a> {
    models: &'a DebrisModels,
    buffers: &'a PieceBuffers,
    pub key: DebrisKey,
}

/// The draws of one view.
pub(super) struct VisibleDebris(Vec<(Bindings, Geometry)>);

impl DebrisRenderer {
    pub fn new(gpu: &Gpu, quality: QualitySettings) -> Self {
        Self {
            quality,
            rule_maps: ExpressionMaps::new(gpu),
            rule_updates: MapUpdates::new(gpu),
            loaded: None,
            uploads: 0,
        }
    }

    /// Scatters the pieces around the eye, and sets them on the ground. Returns `None` if no debris is drawn.
    pub fn place(
        &mut self,
        commands: &mut Commands,
        globals: &Bindings,
        world: &World,
        appearance: &Appearance,
        shot: &Shot,
    ) -> Result<Option<PlacedDebris<'_>>> {
        let Some(settings) = &appearance.debris else {
            if self.loaded.is_some() {
                *self = Self { uploads: self.uploads, ..Self::new(world.gpu(), self.quality) };
            }
            return Ok(None);
        };
        self.update_rule_maps(commands, globals, world, (&appearance.rules, settings), shot)?;
        let (shapes, side) = (world.debris_shapes(), self.quality.debris_lattice);
        self.loaded.take_if(|(models, _)| !models.are_made_from(shapes));
        self.uploads += u64::from(self.loaded.is_none());
        let (models, buffers) = self.loaded.get_or_insert_with(|| {
            (
                DebrisModels::new(world.gpu(), shapes),
                PieceBuffers::new(world.gpu(), PIECES_PER_SITE * side * side, shapes.len()),
            )
        });

        let bindings = buffers.bind(globals.clone()).texture("debris_rules", &self.rule_maps.0);
        let eye = shot.camera.eye();
        // Brushes and displaced rock move the ground, so a little of the height is not counted.
        let eye_height = (0.8 * (eye.y - world.terrain().height_near(eye.x, eye.z)) - 5.0).max(0.0);
        // Like displaced rock, bedrock needs full detail, and would hide contours.
        let has_bedrock = self.quality.is_detailed && !appearance.is_annotated();
        for lattice in lattices(world, &appearance.rules, settings) {
            let reach = lattice.spacing * (side / 2 - 1) as f32;
            let first = (eye.xz() / lattice.spacing - Vec2::splat(side as f32 / 2.0)).round().as_ivec2().into();
            let is_drawn = has_bedrock || lattice.is_bedrock == 0;
            if is_drawn && (eye_height < reach || shot.is_warm_up) {
                let around_eye = DebrisLattice { first, side, reach, eye_height, ..lattice };
                commands.run("render/debris/scatter", [side; 2], &bindings.clone().constants("lattice", &around_eye));
            }
        }
        commands.run("render/debris/dispatch_arguments", [1, 1], &bindings);
        commands.run_indirect("render/debris/settle", &buffers.dispatch, &bindings);
        let key = DebrisKey {
            world: world.revision().world,
            uploads: self.uploads,
            settings: settings.clone(),
            rules: appearance.rules.clone(),
            has_bedrock,
        };
        Ok(Some(PlacedDebris { models, buffers, key }))
    }

    /// Reads back the pieces of the last picture, and the length of each list that it drew.
    #[cfg(test)]
    pub fn read(&self, gpu: &Gpu) -> (Vec<Piece>, Vec<u32>) {
        let (_, buffers) = self.loaded.as_ref().unwrap();
        let mut pieces = buffers.pieces.read(gpu).unwrap();
        pieces.truncate(buffers.dispatch.read::<u32>(gpu).unwrap()[3] as usize);
        (pieces, buffers.draws.read::<DebrisDraw>(gpu).unwrap().iter().map(|draw| draw.listed).collect())
    }

    fn update_rule_maps(
        &mut self,
        commands: &mut Commands,
        globals: &Bindings,
        world: &World,
        (rules, settings): (&Rules, &DebrisSettings),
        shot: &Shot,
    ) -> Result<()> {
        let budget = UpdateBudget::of(world, shot, self.quality);
        let expressions = settings.mapped();
        let inputs = (world.revision().world, rules.clone(), expressions.clone());
        let due = self.rule_updates.due(world, inputs, budget.lags.lighting, budget);
        let size = world.grid().size;
        due.iter().try_for_each(|part| self.rule_maps.evaluate(commands, globals, rules, &expressions, (size, part)))
    }
}

impl PieceBuffers {
    fn new(gpu: &Gpu, capacity: u32, kinds: usize) -> Self {
        Self {
            pieces: Buffer::zeroed(gpu, "pieces", capacity as usize * size_of::<Piece>()),
            counts: Buffer::structs(gpu, "piece_counts", &[PieceCounts::default()]),
            lists: Buffer::zeroed(gpu, "piece_lists", kinds * LIST_WORDS * size_of::<u32>()),
            dispatch: Buffer::array(gpu, "piece_dispatch", &[0u32; 4]),
            draws: Buffer::structs(gpu, "debris_draws", &[DebrisDraw::default(); MAX_KINDS * LODS]),
        }
    }

    fn bind(&self, bindings: Bindings) -> Bindings {
        (bindings
            .buffer("pieces", &self.pieces)
            .buffer("piece_counts", &self.counts)
            .buffer("piece_lists", &self.lists))
        .buffer("piece_dispatch", &self.dispatch)
        .buffer("debris_draws", &self.draws)
    }
}

impl PlacedDebris<'_> {
    /// Culls the pieces against the view that `globals` binds. Its draws must be recorded before the next view's cull.
    pub fn cull(&self, commands: &mut Commands, globals: &Bindings) -> VisibleDebris {
        let bindings = self.buffers.bind(globals.clone()).buffer("batches", &self.models.batches);
        commands.run_indirect("render/debris/cull", &self.buffers.dispatch, &bindings);
        commands.run("render/debris/draw_arguments", [self.models.lists.len() as u32, 1], &bindings);
        let draw = |(index, list): (usize, &models::ListModel)| {
            let offset = (index * size_of::<DebrisDraw>()) as u64;
            (list.bind(bindings.clone()), Geometry::Indirect(list.indices.clone(), self.buffers.draws.clone(), offset))
        };
        VisibleDebris(self.models.lists.iter().enumerate().map(draw).collect())
    }
}

impl VisibleDebris {
    pub fn draws(&self) -> impl Iterator<Item = Draw<'_>> {
        self.draws_of("render/debris/draw")
    }

    pub fn shadow_draws(&self) -> impl Iterator<Item = Draw<'_>> {
        self.draws_of("render/debris/shadow")
    }

    fn draws_of(&self, shader: &'static str) -> impl Iterator<Item = Draw<'_>> {
        self.0.iter().map(move |(bindings, geometry)| (shader, bindings, geometry.clone()))
    }
}
