//! The geometry of lightning bolts. Each is a diffusion-limited aggregation (DLA) cluster grown up from one root, then
//! hung upside down and pruned.

use std::collections::hash_map::{Entry, HashMap};

use glam::{UVec3, Vec2, Vec3, Vec3Swizzles};

use crate::dla::{Node, Recipe, Seeds, Tree};
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Gpu, shader_struct};
use crate::random::Random;
use crate::world::World;

/// The number of different bolt shapes.
const SHAPES: u32 = 6;
const MAX_VISIBLE: usize = 4;
/// How long a flash lasts in the window, in real seconds. The water's pace converts it to simulated time.
const FLASH_SECONDS: f64 = 0.5;
/// Side branches shorter than this many lattice cells are pruned.
const MIN_BRANCH_CELLS: u32 = 11;

shader_struct!("render/particles/bolt", LightningBolt);

/// A cache of the bolt shapes that have been grown so far.
#[derive(Default)]
pub(super) struct Bolts {
    /// Maps a shape's index to its buffer of segments, and their count.
    shapes: HashMap<u32, (Buffer, u32)>,
}

impl Bolts {
    /// Grows every shape now, if lightning will strike this world. Growing one waits for the GPU.
    pub fn grow_ahead(&mut self, world: &World) -> Result<()> {
        let shapes = if world.next_lightning_strike().is_some() { SHAPES } else { 0 };
        (0..shapes).try_for_each(|index| self.shape(world.gpu(), index).map(drop))
    }

    /// A shape's buffer of segments, and their count.
    fn shape(&mut self, gpu: &Gpu, index: u32) -> Result<&(Buffer, u32)> {
        Ok(match self.shapes.entry(index) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => {
                let links = grow_segments(gpu, index)?;
                unknown.insert((Buffer::array(gpu, "links", &links), links.len() as u32))
            }
        })
    }

    /// Returns the bindings and the quad count of each bolt that is visible now.
    pub fn visible(&mut self, world: &World) -> Result<Vec<(Bindings, u32)>> {
        let now = world.time();
        let terrain = world.terrain();
        // `pace` is the simulated seconds in each second of the window, so a flash looks as long at any pace.
        let seconds = FLASH_SECONDS * world.settings().water.clone().unwrap_or_default().pace;
        // A bolt starts just inside the clouds or, under a clear sky, well above the highest peak.
        let clear_top = f64::from(terrain.height_range[1] + (0.4 * terrain.width()).min(1500.0));
        let top = world
            .clouds()
            .map_or(clear_top, |clouds| clouds.base_and_thickness()[0] + 0.1 * clouds.base_and_thickness()[1]);
        let mut flashes = Vec::new();
        for strike in world.lightning_strikes(now - seconds, now).into_iter().rev().take(MAX_VISIBLE) {
            let (links, count) = self.shape(world.gpu(), strike.seed % SHAPES)?;
            let bolt = LightningBolt {
                base: strike.metres,
                // The high bits of the seed give a random rotation about the vertical.
                turn: Vec2::from_angle((strike.seed >> 20) as f32).into(),
                top: top as f32,
                age: ((now - strike.time) / seconds) as f32,
                min_cloud_cover: strike.min_cloud_cover,
                cloud_layer_width: world.clouds().map_or(1.0, |clouds| clouds.width as f32),
            };
            let bindings =
                Bindings::new().buffer("links", links).buffer("bolt", &Buffer::structs(world.gpu(), "bolt", &[bolt]));
            // Each segment is two quads: a glow and a streak.
            flashes.push((bindings, 2 * *count));
        }
        Ok(flashes)
    }
}

/// Grows one bolt and returns its segments. Each has two ends, with its brightness in the first end's w. The bolt is
/// one unit high, and meets the ground at the origin.
fn grow_segments(gpu: &Gpu, seed: u32) -> Result<Vec<[[f32; 4]; 2]>> {
    let scattered_seeds = 0;
    let particles = 9000;
    let recipe = Recipe::new(UVec3::new(160, 160, 128), Seeds::Root, scattered_seeds, particles, seed);
    let Tree { mut nodes } = Tree::of(&recipe.grow(gpu)?).smoothed(2);
    let mut random = Random::new(seed);
    // Sine waves and jitter move the nodes off the lattice, so that the bolt meanders.
    let phases = 9.0 * random.direction();
    for Node { position, .. } in &mut nodes {
        let meander =
            (0.11 * position.z + phases).map(f32::sin) + 0.4 * (0.29 * position.z + phases.yzx()).map(f32::sin);
        *position += 0.5 * random.direction() + 5.0 * meander.with_z(0.0);
    }
    // The main channel runs from the highest node back to the root, at full brightness.
    let tip = (0..nodes.len()).max_by(|a, b| nodes[*a].position.z.total_cmp(&nodes[*b].position.z)).unwrap_or(0);
    let mut strengths = vec![0.0; nodes.len()];
    std::iter::successors(Some(tip), |at| nodes[*at].parent).for_each(|at| strengths[at] = 1.0);
    // A real discharge favours its tips more than diffusion does, so the cluster is narrowed and most branches are
    // dropped.
    let to_bolt_space = |at: usize| {
        ((nodes[at].position - nodes[tip].position) / nodes[tip].position.z * Vec3::new(0.75, 0.75, -1.0)).xzy()
    };
    let mut links = Vec::new();
    for (at, node) in nodes.iter().enumerate() {
        let Some(parent) = node.parent else { continue };
        // A side branch is more likely near the ground, and follows its largest subtree. Longer ones are brighter.
        let forks = node.tip_distance >= MIN_BRANCH_CELLS
            && random.fraction() < 0.15 + f64::from(node.position.z / nodes[tip].position.z);
        let continues_branch = nodes[parent].main_child == Some(at) && strengths[parent] < 1.0;
        if strengths[at] == 0.0 && strengths[parent] > 0.0 && (forks || continues_branch) {
            strengths[at] = (0.03 + 0.005 * node.tip_distance as f32).min(0.4);
        }
        if strengths[at] > 0.0 {
            links.push([to_bolt_space(at).extend(strengths[at]).into(), to_bolt_space(parent).extend(0.0).into()]);
        }
    }
    Ok(links)
}
