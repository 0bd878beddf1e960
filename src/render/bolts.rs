//! The bolts of lightning. Each is a cluster that grew up from one root, hung upside down and pruned.

use std::collections::hash_map::{Entry, HashMap};

use glam::{UVec3, Vec2, Vec3, Vec3Swizzles};

use crate::dla::{Node, Recipe, Seeds, Tree};
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Gpu, mirror};
use crate::random::Random;
use crate::world::World;

const SHAPES: u32 = 6;
const MOST_AT_ONCE: usize = 4;
/// As the window shows it, at the water's pace.
const SECONDS: f64 = 0.5;
/// Shorter branches are pruned, in cells.
const SHORTEST: u32 = 11;

mirror! {
    /// `shaders/render/particles/bolt.wgsl` explains these.
    struct Bolt {
        foot: [f32; 2],
        turn: [f32; 2],
        top: f32,
        age: f32,
        least_cover: f32,
        sky_width: f32,
    }
}

#[derive(Default)]
pub(super) struct Bolts {
    /// Each shape's links, and their count.
    shapes: HashMap<u32, (Buffer, u32)>,
}

impl Bolts {
    /// What each one that shows now binds, and its count of quads.
    pub fn flashing(&mut self, world: &World) -> Result<Vec<(Bindings, u32)>> {
        let (now, terrain) = (world.time(), &world.terrain);
        let seconds = SECONDS * world.settings().water.clone().unwrap_or_default().pace;
        let clear_top = f64::from(terrain.height_range[1] + (0.4 * terrain.width()).min(1500.0));
        let top = world.clouds.as_ref().map_or(clear_top, |clouds| clouds.slab()[0] + 0.1 * clouds.slab()[1]);
        let mut flashes = Vec::new();
        for stroke in world.strokes(now - seconds, now).into_iter().rev().take(MOST_AT_ONCE) {
            let (links, count) = match self.shapes.entry(stroke.seed % SHAPES) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(unknown) => {
                    let links = links(&world.gpu, *unknown.key())?;
                    unknown.insert((Buffer::array(&world.gpu, "links", &links), links.len() as u32))
                }
            };
            let bolt = Bolt {
                foot: stroke.metres,
                turn: Vec2::from_angle((stroke.seed >> 20) as f32).into(),
                top: top as f32,
                age: ((now - stroke.time) / seconds) as f32,
                least_cover: stroke.least_cover,
                sky_width: world.clouds.as_ref().map_or(1.0, |clouds| clouds.width as f32),
            };
            let bindings =
                Bindings::new().buffer("links", links).buffer("bolt", &Buffer::structs(&world.gpu, "bolt", &[bolt]));
            flashes.push((bindings, 2 * *count));
        }
        Ok(flashes)
    }
}

/// Each has two ends, with a strength in the first. The bolt is 1 high, and meets the ground at the origin.
fn links(gpu: &Gpu, seed: u32) -> Result<Vec<[[f32; 4]; 2]>> {
    let recipe = Recipe::new(UVec3::new(160, 160, 128), Seeds::Root, 0, 9000, seed);
    let (Tree { mut nodes }, mut random) = (Tree::of(&recipe.grow(gpu)?).smoothed(2), Random::new(seed));
    let phases = 9.0 * random.direction();
    for Node { place, .. } in &mut nodes {
        let meander = (0.11 * place.z + phases).map(f32::sin) + 0.4 * (0.29 * place.z + phases.yzx()).map(f32::sin);
        *place += 0.5 * random.direction() + 5.0 * meander.with_z(0.0);
    }
    let tip = (0..nodes.len()).max_by(|a, b| nodes[*a].place.z.total_cmp(&nodes[*b].place.z)).unwrap_or(0);
    let mut strengths = vec![0.0; nodes.len()];
    std::iter::successors(Some(tip), |at| nodes[*at].parent).for_each(|at| strengths[at] = 1.0);
    // A real discharge favours its tips more than diffusion does, so the cluster is narrowed and most branches are dropped.
    let hung =
        |at: usize| ((nodes[at].place - nodes[tip].place) / nodes[tip].place.z * Vec3::new(0.75, 0.75, -1.0)).xzy();
    let mut links = Vec::new();
    for (at, node) in nodes.iter().enumerate() {
        let Some(parent) = node.parent else { continue };
        let forks = node.reach >= SHORTEST && random.share() < 0.15 + f64::from(node.place.z / nodes[tip].place.z);
        let goes_on = nodes[parent].heir == Some(at) && strengths[parent] < 1.0;
        if strengths[at] == 0.0 && strengths[parent] > 0.0 && (forks || goes_on) {
            strengths[at] = (0.03 + 0.005 * node.reach as f32).min(0.4);
        }
        if strengths[at] > 0.0 {
            links.push([hung(at).extend(strengths[at]).into(), hung(parent).extend(0.0).into()]);
        }
    }
    Ok(links)
}
