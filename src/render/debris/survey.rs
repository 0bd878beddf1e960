//! Lists the debris of the whole map, for an export.

use glam::{DVec2, Vec3};

use super::lattice::{DebrisLattice, lattices};
use super::{Piece, PieceCounts};
use crate::debris::DebrisSettings;
use crate::error::Result;
use crate::gpu::{Buffer, Commands, Rectangle};
use crate::random::Random;
use crate::raster::{cell_count, cells};
use crate::render::Baker;
use crate::surface::ExpressionMaps;
use crate::world::World;

/// The sites on a side of the square that one submission tests. Tests use a small one, so that they cross seams.
const BLOCK_SIDE: u32 = if cfg!(test) { 96 } else { 512 };
/// A class with more sites than this on the map is too fine to list, and so is every smaller one.
const MAX_SITES: f64 = 5e7;

pub(crate) struct DebrisSurvey {
    /// From the largest down. They have neither a height nor a lean.
    pub pieces: Vec<Piece>,
    /// Whether any smaller pieces were left out.
    pub is_partial: bool,
    /// The mean factor on the colours of each kind's models.
    pub colors: Vec<Vec3>,
}

/// Lists the largest pieces, up to `most` of them.
pub(crate) fn survey_debris(
    world: &World,
    baker: &Baker,
    settings: &DebrisSettings,
    most: usize,
) -> Result<DebrisSurvey> {
    let (gpu, grid) = (world.gpu(), world.grid());
    let mut commands = Commands::new(gpu);
    let mut rule_maps = ExpressionMaps::new(gpu);
    let whole = (grid.size, &Rectangle::whole(grid.size));
    rule_maps.evaluate(&mut commands, &baker.bindings, &baker.rules, &settings.mapped(), whole)?;
    commands.submit()?;
    let placed = Buffer::zeroed(gpu, "pieces", cell_count([BLOCK_SIDE; 2]) * size_of::<Piece>());
    let bindings = baker.bindings.clone().texture("debris_rules", &rule_maps.0).buffer("pieces", &placed);

    let all = lattices(world, &baker.rules, settings);
    let mut survey =
        DebrisSurvey { pieces: Vec::new(), is_partial: false, colors: vec![Vec3::ONE; settings.kinds.len()] };
    for (index, lattice) in all.iter().enumerate() {
        survey.colors[lattice.kind as usize] = Vec3::from(lattice.color).midpoint(lattice.tint.into());
        let sites = (DVec2::from(grid.extent()) / f64::from(lattice.spacing)).ceil();
        let is_full = survey.pieces.get(most.saturating_sub(1)).is_some_and(|last| last.size >= lattice.sizes[1]);
        if is_full || sites.element_product() > MAX_SITES {
            survey.is_partial = true;
            break;
        }
        gpu.report("Placing the debris", index, all.len())?;
        for block in cells((sites / f64::from(BLOCK_SIDE)).ceil().as_uvec2().into()) {
            let first = block.map(|index| (index * BLOCK_SIDE) as i32);
            let square = DebrisLattice { first, side: BLOCK_SIDE, reach: 1e30, ..*lattice };
            let counts = Buffer::structs(gpu, "piece_counts", &[PieceCounts::default()]);
            let mut commands = Commands::new(gpu);
            let bindings = bindings.clone().constants("lattice", &square).buffer("piece_counts", &counts);
            commands.run("render/debris/scatter", [BLOCK_SIDE; 2], &bindings);
            commands.submit()?;
            let count = counts.read::<PieceCounts>(gpu)?[0].placed as usize;
            if count > 0 {
                survey.pieces.extend(&placed.read::<Piece>(gpu)?[..count]);
            }
            if survey.pieces.len() > most.saturating_mul(4) {
                survey.keep_largest(most);
            }
        }
        survey.keep_largest(most);
    }
    Ok(survey)
}

impl DebrisSurvey {
    /// Sorts the pieces into an order that does not depend on that of the GPU's threads, and keeps the first.
    fn keep_largest(&mut self, most: usize) {
        // Pieces of one size are in a random order, so that a limit thins them evenly.
        let key = |piece: &Piece| {
            let [east, _, south] = piece.position.map(f32::to_bits);
            (!piece.size.to_bits(), Random::child(east, south), east, south, piece.model)
        };
        self.pieces.sort_by_cached_key(key);
        self.is_partial |= self.pieces.len() > most;
        self.pieces.truncate(most);
    }
}
