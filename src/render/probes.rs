//! Questions about the live surface. Their answers come as downloads, so a frame need not wait for them.

use glam::Vec3;

use super::{Camera, Renderer};
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Commands, Download, mirror};
use crate::world::World;

mirror! {
    struct Ray {
        origin: [f32; 3],
        _padding: f32,
        direction: [f32; 3],
        _more_padding: f32,
    }
}

mirror! {
    struct Footing {
        metres: [f32; 2],
    }
}

impl Renderer {
    /// Starts to find where a ray meets the surface last drawn. The download holds the point, then 1 if there is one.
    pub(crate) fn pick(&self, world: &World, [origin, direction]: [Vec3; 2]) -> Result<Option<Download>> {
        let maps = self.kit.as_ref().and_then(|kit| kit.maps.as_ref());
        let Some(maps) = maps.filter(|maps| maps.world == world.revision.world) else { return Ok(None) };
        let ray = Ray { origin: origin.into(), direction: direction.into(), ..bytemuck::Zeroable::zeroed() };
        let bindings = world.fields.bindings().texture("relief", maps.relief()).constants("ray", &ray);
        ask(world, "render/pick", bindings).map(Some)
    }
}

impl Camera {
    /// Starts to find how far the surface under the eye has risen since the start, for [`Camera::over`].
    pub fn sound(&self, world: &World) -> Result<Download> {
        let footing = Footing { metres: self.footing(world).unwrap_or_default().into() };
        ask(world, "render/footing", world.fields.bindings().flag("DIVES", self.dives).constants("footing", &footing))
    }
}

fn ask(world: &World, kernel: &'static str, bindings: Bindings) -> Result<Download> {
    let answer = Buffer::zeroed(&world.gpu, "answer", size_of::<[f32; 4]>());
    let mut commands = Commands::new(&world.gpu);
    commands.run(kernel, [1, 1], &bindings.buffer("answer", &answer));
    commands.submit()?;
    Ok(answer.download(&world.gpu))
}
