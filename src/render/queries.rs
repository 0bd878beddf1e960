//! Queries of the live surface on the GPU. Their results come as downloads, so that a frame need not wait for them.

use glam::Vec3;

use super::{Renderer, ViewCamera};
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Commands, Download, shader_struct};
use crate::world::World;

shader_struct!("render/pick", PickRay);
shader_struct!("render/ground_query", GroundQuery);

impl Renderer {
    /// Starts to intersect a ray with the surface last drawn. The download holds the point, and then 1 for a hit or 0
    /// for a miss. It is `None` until this world's land has been drawn.
    pub(crate) fn pick(&self, world: &World, [origin, direction]: [Vec3; 2]) -> Result<Option<Download>> {
        let resources = self
            .resources
            .as_ref()
            .filter(|resources| resources.maps.as_ref().is_some_and(|maps| maps.world == world.revision().world));
        let Some(surface) = resources.and_then(|resources| resources.drawn_surface.clone()) else { return Ok(None) };
        let ray = PickRay { origin: origin.into(), direction: direction.into(), ..Default::default() };
        let bindings = surface.constants("ray", &ray);
        run_query(world, "render/pick", bindings).map(Some)
    }
}

impl ViewCamera {
    /// Starts to find how far the surface under the eye has risen since the start, for
    /// [`ViewCamera::raised_above_surface`].
    pub fn query_ground(&self, world: &World) -> Result<Download> {
        let query = GroundQuery { map_pos: self.ground_point(world).unwrap_or_default().into() };
        run_query(
            world,
            "render/ground_query",
            world.fields().bindings().flag("CAN_DIVE", self.dives).constants("query", &query),
        )
    }
}

/// Runs a one-thread kernel, and starts to download its result of up to four floats.
fn run_query(world: &World, kernel: &'static str, bindings: Bindings) -> Result<Download> {
    let result = Buffer::zeroed(world.gpu(), "result", size_of::<[f32; 4]>());
    let mut commands = Commands::new(world.gpu());
    commands.run(kernel, [1, 1], &bindings.buffer("result", &result));
    commands.submit()?;
    Ok(result.download(world.gpu()))
}
