//! New land around a map, quilted from patches of the map itself (after Efros and Freeman 2001).
//!
//! A square lattice reaches from the map to the horizon. Each node shows the land around some point of the map, perhaps
//! mirrored, and blends into its neighbours halfway to them. Nodes are filled outward. Each takes the candidate that
//! best matches its neighbours where they overlap, and a guide that sets the broad relief. No patch has the map's summit.
//! `shaders/render/surround.wgsl` draws it.

use glam::{IVec2, UVec2, Vec2, Vec2Swizzles, ivec2};
use noise::{NoiseFn, Perlin};

use super::Terrain;
use crate::random::Random;
use crate::raster::cells;

/// The lattice's steps along the map's longer side, and beyond each of its sides, as in the shader.
const STEPS: i32 = 5;
const HALO: i32 = 14;
const SIDE: i32 = STEPS + 2 * HALO + 1;
/// Two nodes blend over this range of the way between them.
const OVERLAP: [f32; 2] = [0.25, 0.75];
const CANDIDATES: usize = 1200;
/// The weight of the guide against that of one neighbour.
const GUIDE_WEIGHT: f32 = 0.35;
/// The weight, in the open sea, of any ground that rises over halfway from the sea floor to the surface.
const SHOAL_WEIGHT: f32 = 30.0;
/// Each use of a candidate raises its cost by this fraction.
const REUSE_PENALTY: f32 = 0.6;
/// The guide's ranges and basins are about this many steps apart.
const GUIDE_WAVELENGTH: f32 = 3.3;

const DIRECTIONS: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];

/// What one node shows.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct HorizonPatch {
    /// The point at the node, in metres east and south of the centre of the map's north-west cell.
    source: Vec2,
    /// Each component is -1 where that axis is mirrored, and otherwise 1.
    flip: Vec2,
}

pub(crate) struct Horizon {
    /// Row by row from the north.
    pub patches: Vec<HorizonPatch>,
}

/// The rectangle between the centres of the map's outer cells.
#[derive(Clone, Copy)]
struct Frame<'a> {
    terrain: &'a Terrain,
    first: Vec2,
    span: Vec2,
    /// The lattice's step, in metres.
    pitch: f32,
}

/// A patch, with the heights that it is matched by.
#[derive(Clone)]
struct Candidate {
    patch: HorizonPatch,
    /// Those where it overlaps the neighbour in each of `DIRECTIONS`.
    overlaps: [[f32; 15]; 4],
    mean: f32,
    highest: f32,
}

impl<'a> Frame<'a> {
    fn of(terrain: &'a Terrain) -> Self {
        let first = Vec2::from(terrain.grid.centre([0, 0]).map(|metres| metres as f32));
        let span = Vec2::from(terrain.grid.extent().map(|side| side as f32)) - 2.0 * first;
        Self { terrain, first, span, pitch: span.max_element() / STEPS as f32 }
    }

    /// The point of the map that a patch shows at an offset from its node. The map is mirrored at its edges.
    fn point(&self, patch: HorizonPatch, offset: Vec2) -> Vec2 {
        let tiles = (patch.source + patch.flip * offset) / self.span;
        self.first + (tiles - 2.0 * (0.5 * tiles + 0.5).floor()).abs() * self.span
    }

    fn height(&self, patch: HorizonPatch, offset: Vec2) -> f32 {
        let point = self.point(patch, offset);
        self.terrain.height_near(point.x, point.y)
    }

    fn candidate(&self, patch: HorizonPatch) -> Candidate {
        // Two neighbours list the points of their overlap in the same order.
        let overlaps = DIRECTIONS.map(|direction| {
            let (along, across) = (direction.abs().as_vec2(), direction.abs().yx().as_vec2());
            std::array::from_fn(|index| {
                let from_middle =
                    0.15 * ((index / 5) as f32 - 1.0) * along + 0.22 * ((index % 5) as f32 - 2.0) * across;
                self.height(patch, self.pitch * (0.5 * direction.as_vec2() + from_middle))
            })
        });
        let border = overlaps.as_flattened().iter().sum::<f32>() / overlaps.as_flattened().len() as f32;
        let middle = self.height(patch, Vec2::ZERO);
        let highest = overlaps.as_flattened().iter().copied().fold(middle, f32::max);
        Candidate { patch, overlaps, mean: border + 0.3 * (middle - border), highest }
    }

    /// Random patches that lie on the map and away from its summit, from the lowest up.
    fn candidates(&self, seed: u32) -> Vec<Candidate> {
        let probes = cells([65; 2]).map(|probe| UVec2::from(probe).as_vec2() / 64.0 * self.span);
        let height = |source: &Vec2| self.height(HorizonPatch { source: *source, flip: Vec2::ONE }, Vec2::ZERO);
        let summit = probes.max_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or_default();
        let margin = Vec2::splat(0.5 * self.pitch).min(0.5 * self.span);
        let mut random = Random::new(seed);
        let mut pair = || Vec2::new(random.between(0.0, 1.0), random.between(0.0, 1.0));
        let patches = std::iter::repeat_with(|| HorizonPatch {
            source: margin + pair() * (self.span - 2.0 * margin),
            flip: (pair() - 0.5).signum(),
        });
        let is_clear = |patch: &HorizonPatch| (patch.source - summit).abs().max_element() > 0.9 * self.pitch;
        let mut all: Vec<_> = patches.take(CANDIDATES).filter(is_clear).map(|patch| self.candidate(patch)).collect();
        all.sort_by(|a, b| a.mean.total_cmp(&b.mean));
        all
    }
}

fn index_of(node: IVec2) -> Option<usize> {
    let place = node + HALO;
    (place.min_element() >= 0 && place.max_element() < SIDE).then_some((place.y * SIDE + place.x) as usize)
}

impl Horizon {
    /// Quilts the land around a terrain. Where the map's edge is under `sea_level`, the sea goes on.
    pub fn new(terrain: &Terrain, sea_level: Option<f64>, seed: u32) -> Self {
        let frame = Frame::of(terrain);
        let sea_level = sea_level.map_or(f32::MIN, |level| level as f32);
        let candidates = frame.candidates(seed);
        let land =
            &candidates[candidates.partition_point(|candidate| candidate.mean < sea_level).min(candidates.len() - 1)..];
        let last_on_map = (frame.span / frame.pitch - 1e-3).ceil().as_ivec2();
        let nearest_on_map = |node: IVec2| node.clamp(IVec2::ZERO, last_on_map);
        let own = |node: IVec2| frame.candidate(HorizonPatch { source: frame.pitch * node.as_vec2(), flip: Vec2::ONE });
        let noise = Perlin::new(seed);
        let guide = |node: IVec2| {
            let edge = own(nearest_on_map(node)).mean;
            let quantile = 0.55 + 0.75 * noise.get((node.as_vec2() / GUIDE_WAVELENGTH + 0.31).as_dvec2().to_array());
            let own_relief = land[((quantile * land.len() as f64) as usize).min(land.len() - 1)].mean;
            let freedom = (0.5 * (node - nearest_on_map(node)).as_vec2().length()).min(1.0);
            if edge < sea_level { edge.min(candidates[0].mean) } else { edge + freedom * (own_relief - edge) }
        };

        let mut nodes: Vec<_> = cells([SIDE as u32; 2]).map(|place| UVec2::from(place).as_ivec2() - HALO).collect();
        nodes.sort_by_key(|node| (node - nearest_on_map(*node)).length_squared());
        let mut placed: Vec<Option<Candidate>> = vec![None; nodes.len()];
        let mut uses = vec![0.0; candidates.len()];
        for (node, index) in nodes.into_iter().filter_map(|node| Some((node, index_of(node)?))) {
            if node == nearest_on_map(node) {
                placed[index] = Some(own(node));
                continue;
            }
            let wanted = guide(node);
            let neighbours = DIRECTIONS.map(|direction| placed[index_of(node + direction)?].as_ref());
            let cost = |(candidate, uses): (&Candidate, &f32)| {
                let seam = |(side, neighbour): (usize, &Option<&Candidate>)| {
                    let pairs = candidate.overlaps[side].iter().zip((*neighbour)?.overlaps[side ^ 1]);
                    Some(pairs.map(|(own, other)| (own - other).powi(2)).sum::<f32>() / 15.0)
                };
                let seams: f32 = neighbours.iter().enumerate().filter_map(seam).sum();
                // The sea may repeat, as nothing in it shows.
                let repeats = if candidate.mean < sea_level { 0.0 } else { *uses };
                let emerged =
                    if wanted < sea_level { (candidate.highest - 0.5 * (wanted + sea_level)).max(0.0) } else { 0.0 };
                (seams + GUIDE_WEIGHT * (candidate.mean - wanted).powi(2) + SHOAL_WEIGHT * emerged * emerged)
                    * (1.0 + REUSE_PENALTY * repeats)
            };
            let costs = candidates.iter().zip(&uses).map(cost).enumerate();
            let best = costs.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(best, _)| best);
            uses[best] += 1.0;
            placed[index] = Some(candidates[best].clone());
        }
        Self { patches: placed.into_iter().flatten().map(|candidate| candidate.patch).collect() }
    }

    /// The ground's height at a point, in metres east and south of the map's north-west corner. `horizon_land_at` in
    /// `shaders/render/horizon.wgsl` is its GPU counterpart.
    pub fn height_at(&self, terrain: &Terrain, point: Vec2) -> f32 {
        let frame = Frame::of(terrain);
        let width = frame.span.max_element();
        let outside = point.distance(point.clamp(frame.first, frame.first + frame.span)) / width;
        let phase = point.yx() / width;
        let warp = 0.07 * (5.0 * phase + 2.0 * phase.yx() + 1.0).map(f32::sin)
            + 0.025 * (13.0 * phase - 4.0 * phase.yx()).map(f32::sin);
        let place = (point + width * warp * outside / (outside + 0.1) - frame.first) / frame.pitch;
        let ramp = ((place - place.floor() - OVERLAP[0]) / (OVERLAP[1] - OVERLAP[0])).clamp(Vec2::ZERO, Vec2::ONE);
        let blend = ramp * ramp * (3.0 - 2.0 * ramp);
        let share = |corner: IVec2| {
            let node = place.floor().as_ivec2().clamp(IVec2::splat(-HALO), IVec2::splat(SIDE - HALO - 2)) + corner;
            let weight = Vec2::select(corner.cmpeq(IVec2::ONE), blend, 1.0 - blend).element_product();
            Some(weight * frame.height(self.patches[index_of(node)?], frame.pitch * (place - node.as_vec2())))
        };
        [ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(1, 1)].into_iter().filter_map(share).sum()
    }
}
