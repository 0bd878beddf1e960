//! The crest lines of a mountain or a ridge, as a tree of segments. The land is the highest of the cones that hang from
//! them, so valleys lie between the spurs. Heights are fractions of the summit's, and lengths are in radii.

use glam::Vec2;

use crate::gpu::{Bindings, Buffer, Gpu, shader_struct};
use crate::random::Random;

shader_struct!("stack/ridge_lines", RidgeSegment);

/// The segments of a main ridge. A spur has half as many as the line that it leaves.
const MAIN_SEGMENTS: u32 = 8;
/// A line with fewer segments has no spurs.
const MIN_BRANCHING_SEGMENTS: u32 = 4;

pub(super) struct RidgeLines {
    segments: Vec<RidgeSegment>,
    pub random: Random,
}

impl RidgeLines {
    pub fn new(seed: u32) -> Self {
        Self { segments: Vec::new(), random: Random::new(seed) }
    }

    pub fn len(&self) -> usize {
        self.segments.len()
    }

    pub fn add_segment(&mut self, from: Vec2, to: Vec2, heights: [f32; 2]) {
        self.segments.push(RidgeSegment { start: from.into(), end: to.into(), heights });
    }

    /// Adds a ridge that descends from a summit of height 1 at the origin.
    pub fn add_main_ridge(&mut self, direction: Vec2, length: f32) {
        self.add_descent(Vec2::ZERO, 1.0, direction, length, MAIN_SEGMENTS);
    }

    /// Adds a spur that leaves a crest, on the side that `direction` points to.
    pub fn add_spur(&mut self, start: Vec2, height: f32, direction: Vec2) {
        let length = height * self.random.between(0.7, 1.05);
        self.add_descent(start, height, direction, length, MIN_BRANCHING_SEGMENTS);
    }

    /// Adds a line that wanders down to 0 over shoulders and cols, with spurs on alternate sides.
    fn add_descent(&mut self, start: Vec2, top: f32, direction: Vec2, length: f32, count: u32) {
        let (mut place, mut height) = (start, top);
        let mut side = if self.random.fraction() < 0.5 { 1.0 } else { -1.0 };
        for index in 1..=count {
            let heading = direction.rotate(Vec2::from_angle(self.random.between(-0.45, 0.45)));
            let next = place + heading * length / count as f32;
            let left = 1.0 - index as f32 / count as f32;
            let next_height = top * left.powf(0.9) * (1.0 + (1.0 - left).sqrt() * self.random.between(-0.16, 0.2));
            self.add_segment(place, next, [height, next_height]);
            (place, height) = (next, next_height.min(top));
            if count >= MIN_BRANCHING_SEGMENTS && index + 1 < count {
                side = -side;
                let away = direction.rotate(Vec2::from_angle(side * self.random.between(0.8, 1.25)));
                let spur_length = height * self.random.between(0.55, 0.9);
                self.add_descent(place, height, away, spur_length, count / 2);
            }
        }
    }

    pub fn bind(&self, gpu: &Gpu) -> Bindings {
        Bindings::new().buffer("segments", &Buffer::structs(gpu, "segments", &self.segments))
    }
}
