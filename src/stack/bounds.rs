//! Rectangles of the map, in metres east and south of its north-west corner.

use glam::{DVec2, UVec2, Vec2};

use crate::fields::Grid;

#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub min: Vec2,
    pub max: Vec2,
}

impl Bounds {
    pub const ALL: Self = Self { min: Vec2::MIN, max: Vec2::MAX };

    /// The part of the whole map that a window covers.
    pub fn of(window: &Grid) -> Self {
        let (corner, cell) = (UVec2::from(window.origin()), DVec2::from(window.cell));
        let [min, max] = [corner, corner + UVec2::from(window.size)].map(|cells| (cells.as_dvec2() * cell).as_vec2());
        Self { min, max }
    }

    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Self {
        let none = Self { min: Vec2::MAX, max: Vec2::MIN };
        points.into_iter().fold(none, |all, point| all.union(Self { min: point, max: point }))
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    /// The first cell of a grid or a window that it touches, and the one past the last.
    pub fn cells(self, grid: &Grid) -> [UVec2; 2] {
        let cell = DVec2::from(grid.cell).as_vec2();
        [self.min / cell, (self.max / cell).ceil()]
            .map(|cells| cells.as_uvec2().saturating_sub(grid.origin().into()).min(grid.size.into()))
    }
}
