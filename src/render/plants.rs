//! Grass and trees. A kernel tries each point of a lattice around the eye against the surface
//! rules and appends those that grow; indirect draws then build their shapes.

use glam::{Vec2, Vec3Swizzles};

use super::Camera;
use crate::fields::Grid;
use crate::gpu::{Bindings, Buffer, Commands, Geometry, Gpu, mirror};

/// The vertices of one plant, as the shaders build it.
const NEAR_TREE_VERTICES: u32 = 3 * 10 * 8;
const FAR_TREE_VERTICES: u32 = 3;
const TUFT_VERTICES: u32 = 3 * 7;

mirror! {
    struct Planting {
        first: [i32; 2],
        count: [u32; 2],
        /// Plants shrink to nothing toward the rim of this disc.
        centre: [f32; 2],
        reach: f32,
        spacing: f32,
        height: f32,
        seed: u32,
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Trees,
    Grass,
}

pub(super) struct Plants {
    kind: Kind,
    /// Lattice points a side. The list has room for all of them, so it cannot overflow.
    side: u32,
    instances: Buffer,
    draws: Buffer,
}

impl Plants {
    pub fn new(gpu: &Gpu, kind: Kind, side: u32) -> Self {
        let instances = Buffer::zeroed(gpu, "plants", (side * side) as usize * size_of::<[f32; 4]>());
        Self { kind, side, instances, draws: Buffer::array(gpu, "draws", &[[0u32; 4]; 2]) }
    }

    /// Fills the list for this view, and returns the bindings that draw it.
    pub fn scatter(
        &self,
        gpu: &Gpu,
        commands: &mut Commands,
        scene: &Bindings,
        view: (&Grid, &Camera),
        [height, spacing]: [f64; 2],
        seed: u32,
    ) -> Bindings {
        let (grid, camera) = view;
        let spacing = spacing as f32;
        let points = (Vec2::from(grid.extent().map(|side| side as f32)) / spacing).ceil();
        let count = points.min(Vec2::splat(self.side as f32));
        let centre = camera.eye().xz().clamp(Vec2::ZERO, points * spacing);
        let planting = Planting {
            first: (centre / spacing - count / 2.0)
                .clamp(Vec2::ZERO, (points - count).max(Vec2::ZERO))
                .as_ivec2()
                .into(),
            count: count.as_uvec2().into(),
            centre: centre.into(),
            reach: if count == points { 1e12 } else { spacing * self.side as f32 / 2.0 },
            spacing,
            height: height as f32,
            seed,
        };
        let near_vertices = if self.kind == Kind::Trees { NEAR_TREE_VERTICES } else { TUFT_VERTICES };
        self.draws.write(gpu, &[[near_vertices, 0, 0, 0], [FAR_TREE_VERTICES, 0, 0, 0]]);

        let bindings = scene.clone().buffer("plants", &self.instances);
        let scatter = bindings
            .clone()
            .buffer("draws", &self.draws)
            .constants("planting", &planting)
            .flag("TREES", self.kind == Kind::Trees);
        commands.run("render/scatter", planting.count, &scatter);
        bindings
    }

    #[cfg(test)]
    pub fn count(&self, gpu: &Gpu) -> u32 {
        self.draws.read::<[u32; 4]>(gpu).unwrap().iter().map(|[_, instances, ..]| instances).sum()
    }

    /// The shaders that draw the list, each with its geometry.
    pub fn draws(&self) -> Vec<(&'static str, Geometry<'_>)> {
        let shaders: &[_] =
            if self.kind == Kind::Trees { &["render/near_tree", "render/far_tree"] } else { &["render/grass"] };
        shaders.iter().zip(0..).map(|(shader, index)| (*shader, Geometry::Indirect(&self.draws, index))).collect()
    }
}
