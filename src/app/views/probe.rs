//! Samples of the ground and the water, which follow the world at least one frame late.

use egui::Context;
use glam::Vec2;

use crate::error::Result;
use crate::gpu::Download;
use crate::system::Revision;
use crate::world::{ProfileSample, RiverSample, World};

/// `Place` says where the samples are taken.
pub(in crate::app) struct Probe<Place = [Vec2; 2], Sample = ProfileSample> {
    /// The place and the world's revision at the last request.
    requested: Option<(Place, Revision)>,
    pending: Option<Download>,
    pub samples: Vec<Sample>,
    /// The place of `samples`.
    sampled: Option<Place>,
}

/// Samples a river from a point down.
pub(in crate::app) type RiverProbe = Probe<Vec2, RiverSample>;

impl<Place, Sample> Default for Probe<Place, Sample> {
    fn default() -> Self {
        Self { requested: None, pending: None, samples: Vec::new(), sampled: None }
    }
}

impl<Place: Copy + PartialEq, Sample: bytemuck::Pod> Probe<Place, Sample> {
    /// Whether the samples are of this place.
    pub fn is_of(&self, place: Place) -> bool {
        self.sampled == Some(place)
    }

    /// Takes in the samples that have arrived, and calls `request` for new ones if the place or the world has changed.
    /// It never waits. If the GPU has failed there are none, and the frame reports that failure.
    fn update(
        &mut self,
        context: &Context,
        world: &World,
        place: Option<Place>,
        request: impl FnOnce(Place) -> Result<Download>,
    ) {
        let Some(place) = place else { return *self = Self::default() };
        if let Some(samples) = self.pending.as_ref().and_then(|pending| pending.poll(world.gpu())) {
            self.samples = samples.unwrap_or_default();
            self.sampled = self.requested.map(|(place, _)| place);
            self.pending = None;
        }
        if self.pending.is_none() && self.requested.replace((place, world.revision())) != self.requested {
            self.pending = request(place).ok();
        }
        if self.pending.is_some() {
            context.request_repaint();
        }
    }
}

impl Probe {
    /// The latest of `count` samples along a line.
    pub fn read(&mut self, context: &Context, world: &World, line: Option<[Vec2; 2]>, count: u32) -> &[ProfileSample] {
        self.update(context, world, line, |line| world.probe(line, count));
        &self.samples
    }
}

impl RiverProbe {
    /// The latest samples of the river that runs from a point, as far as the sea.
    pub fn read(&mut self, context: &Context, world: &World, source: Option<Vec2>) -> &[RiverSample] {
        self.update(context, world, source, |source| world.trace_river(source));
        let sea = world.settings().sea_level().unwrap_or(f64::MIN);
        let is_river = |sample: &&RiverSample| sample.depth >= 0.0 && f64::from(sample.height) >= sea;
        self.samples.truncate(self.samples.iter().take_while(is_river).count());
        &self.samples
    }
}
