//! The `dla` generator. The branches of a few clusters are crests, each as high as it is far from its tips, and the
//! ground falls away from them at one slope. Valleys are the gaps that no walker could get down.

use glam::{DVec2, IVec2, Vec2};

use crate::dla::{Recipe, Seeds, Tree};
use crate::error::Result;
use crate::fields::Grid;
use crate::gpu::Gpu;
use crate::raster::{Raster, cells};

/// The cells of the lattice across one massif, and the most along the map.
const MASSIF_CELLS: f64 = 72.0;
const MOST_CELLS: f64 = 1024.0;
const FILLED: f32 = 0.19;
/// In cells of the lattice: how far a crest's flank runs out for each root of a step to its furthest tip.
const STATURE: f32 = 1.9;
/// And how far its foot runs on past that.
const FOOT: f32 = 12.0;
const NOISE_SHARE: f32 = 0.3;

/// A link of a branch, in cells of the lattice.
#[derive(Clone, Copy)]
struct Crest {
    /// Two ends, with the heights there.
    ends: [(Vec2, f32); 2],
}

/// `noise` runs from 0 to 1. It becomes heights, at no particular scale.
pub(super) fn raise(gpu: &Gpu, noise: &mut Raster, grid: &Grid, massif: f64, seed: u32, tiles: bool) -> Result<()> {
    let extent = DVec2::from(grid.extent());
    let side = (massif / MASSIF_CELLS).clamp(extent.max_element() / MOST_CELLS, extent.max_element() / 24.0);
    let size = (extent / side).round().as_uvec2().max(glam::UVec2::splat(8));
    let (span, area) = (size.as_vec2(), size.element_product() as f32);
    let massifs = (1.7 * area / (MASSIF_CELLS * MASSIF_CELLS) as f32).ceil() as u32;
    let recipe = Recipe::new(size.extend(1), Seeds::Scatter, massifs, (FILLED * area) as u32, seed);
    let Tree { nodes } = Tree::of(&recipe.grow(gpu)?).smoothed(3);

    let end = |index: usize| (nodes[index].place.truncate(), STATURE * (nodes[index].reach as f32 + 0.3).sqrt());
    let mut crests = vec![Vec::new(); area as usize];
    for (index, node) in nodes.iter().enumerate() {
        // A spur starts from its parent no higher than its own flank would.
        let (place, height) = end(node.parent.unwrap_or(index));
        let crest = Crest { ends: [end(index), (place, height.min(end(index).1 + 0.7))] };
        let cell = node.place.truncate().as_uvec2().min(size - 1);
        crests[(cell.y * size.x + cell.x) as usize].push(crest);
    }
    let reach = nodes.iter().enumerate().map(|(index, _)| end(index).1).fold(0.0, f32::max).ceil() as i32 + FOOT as i32;

    // Each cell of the lattice keeps the few crests that may be the highest somewhere in it.
    let rivals = |cell: [u32; 2]| {
        let (cell, mut near) = (glam::UVec2::from(cell).as_ivec2(), Vec::new());
        for offset in cells([2 * reach as u32 + 1; 2]) {
            let other = cell + glam::UVec2::from(offset).as_ivec2() - reach;
            let wrapped = other.rem_euclid(size.as_ivec2());
            if tiles || wrapped == other {
                let shift = (other - wrapped).as_vec2();
                let moved = |crest: &Crest| Crest { ends: crest.ends.map(|(place, height)| (place + shift, height)) };
                near.extend(crests[wrapped.dot(IVec2::new(1, size.x as i32)) as usize].iter().map(moved));
            }
        }
        let middle = cell.as_vec2() + 0.5;
        let best = near.iter().map(|crest| crest.over(middle)).fold(f32::MIN, f32::max);
        near.retain(|crest| crest.over(middle) > best - 1.5);
        near
    };
    let rivals: Vec<_> = cells(size.into()).map(rivals).collect();
    for (cell, value) in cells(grid.size).zip(&mut noise.values) {
        let place = (DVec2::from(grid.centre(cell)) / extent).as_vec2() * span;
        let cell = place.as_uvec2().min(size - 1);
        let height =
            rivals[(cell.y * size.x + cell.x) as usize].iter().map(|crest| crest.over(place)).fold(-FOOT, f32::max);
        // The feet of the flanks level out.
        let eased = height.midpoint(height.hypot(5.0));
        *value = eased * (1.0 + NOISE_SHARE * *value) + 6.0 * NOISE_SHARE * *value;
    }
    Ok(())
}

impl Crest {
    fn over(&self, place: Vec2) -> f32 {
        let [(start, from), (end, to)] = self.ends;
        let share = ((place - start).dot(end - start) / start.distance_squared(end).max(1e-9)).clamp(0.0, 1.0);
        from + share * (to - from) - place.distance(start.lerp(end, share))
    }
}
