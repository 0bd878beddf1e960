//! A frozen copy of the world, which the viewport shows on one side of a wipe.

use std::cell::RefCell;

use super::Session;
use crate::error::Result;
use crate::render::{QualitySettings, Renderer};
use crate::world::World;

pub(in crate::app) struct Comparison {
    pub world: World,
    pub renderer: RefCell<Renderer>,
    /// The quality that its renderer is prepared for.
    pub quality: QualitySettings,
}

impl Session {
    /// Freezes a copy of the world as it is now, or drops the one that there is.
    pub fn toggle_comparison(&mut self) -> Result<()> {
        if self.comparison.take().is_some() || !self.is_live() {
            return Ok(());
        }
        let quality = self.picture_quality(self.draft.picture.quality);
        let copy = move |world: &mut World| -> Result<_> {
            let world = World::new(world.gpu(), &world.checkpoint().wait(world.gpu())?)?;
            Ok(Comparison { renderer: Renderer::warmed_up(&world, &[quality])?.into(), world, quality })
        };
        self.run_task(copy, |session, copied| copied.map(|comparison| session.comparison = Some(comparison)))
    }
}
