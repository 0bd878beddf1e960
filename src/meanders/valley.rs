//! The land that the rivers started in, on a coarse grid: where the largest one runs, and how high its banks are.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::centreline::Centreline;
use crate::fields::Grid;
use crate::random::Random;
use crate::raster::{Lattice, Raster, cells};

/// The most cells along a side.
const MAX_SIDE: u32 = 256;
/// A traced river starts where it drains this fraction of what it does at its mouth.
const HEAD_FRACTION: f32 = 0.02;
/// Banks that stand this many of the channel's depths over its level give way half as fast.
const HALVING_BANK: f64 = 4.0;
/// So do those on ground with this slope.
const HALVING_SLOPE: f64 = 0.08;
/// A river cuts at most this many of its depths into a valley's floor, to even out its slope.
const MAX_CUT_DEPTHS: f64 = 3.0;
/// A river slows from the second of these widths from the map's edge, and stops at the first.
const EDGE_WIDTHS: [f64; 2] = [2.0, 6.0];

#[derive(Clone)]
pub(super) struct Valley {
    pub grid: Grid,
    pub heights: Vec<f32>,
}

impl Valley {
    pub fn grid_for(map: &Grid) -> Grid {
        map.spanned_by(MAX_SIDE.min(map.size[0].max(map.size[1])))
    }

    pub fn of(map: &Grid, heights: Vec<f32>) -> Self {
        let grid = Self::grid_for(map);
        Self { heights: Raster::new(map.size, heights).resampled(grid.size).values, grid }
    }

    /// Interpolates values on this grid bilinearly, at metres east and south of the map's corner.
    pub fn sample(&self, values: &[f32], point: DVec2) -> f64 {
        let last = DVec2::from(self.grid.size.map(f64::from)) - 1.0;
        let point = (point / DVec2::from(self.grid.cell) - 0.5).clamp(DVec2::ZERO, last);
        let [low, high] = [point.floor(), point.ceil()].map(|corner| corner.as_uvec2());
        let at = |column: u32, row: u32| f64::from(values[(row * self.grid.size[0] + column) as usize]);
        let along = |row: u32| at(low.x, row) + point.x.fract() * (at(high.x, row) - at(low.x, row));
        along(low.y) + point.y.fract() * (along(high.y) - along(low.y))
    }

    pub fn height_at(&self, point: DVec2) -> f64 {
        self.sample(&self.heights, point)
    }

    /// How readily a bank gives way, from 0 to 1, at a point that has the river's level as its z.
    pub fn mobility(&self, point: DVec3, width: f64, depth: f64) -> f64 {
        let height = self.height_at(point.xy());
        let slope =
            DVec2::from([DVec2::X, DVec2::Y].map(|axis| self.height_at(point.xy() + width * axis) - height)) / width;
        let bank = (height - point.z).max(0.0) / depth;
        let to_edge = point.xy().min(DVec2::from(self.grid.extent()) - point.xy()).min_element() / width;
        let resistance = 1.0 + (bank / HALVING_BANK).powi(2) + (slope.length() / HALVING_SLOPE).powi(2);
        ((to_edge - EDGE_WIDTHS[0]) / (EDGE_WIDTHS[1] - EDGE_WIDTHS[0])).clamp(0.0, 1.0) / resistance
    }

    /// The course of the river that drains the most land, from its head to the sea or the map's edge.
    pub fn largest_river(&self, sea_level: Option<f64>) -> Vec<DVec2> {
        let lattice = Lattice { size: self.grid.size, wraps: [false; 2], has_diagonals: true };
        let is_outlet =
            |cell: &usize| lattice.neighbours(*cell).count() < 8 || Some(self.heights[*cell].into()) < sea_level;
        // An edge takes only the rivers that reach it at its lowest, so that none ends on a level side of a plain.
        let is_sea = |cell: usize| Some(self.heights[cell].into()) < sea_level;
        let outlets = (0..self.heights.len()).filter(is_outlet);
        let lowest = outlets.clone().map(|cell| self.heights[cell]).fold(f32::MAX, f32::min);
        let middle = DVec2::from(self.grid.extent()) / 2.0;
        let centres: Vec<_> = cells(self.grid.size).map(|cell| DVec2::from(self.grid.centre(cell))).collect();
        let off_centre = |cell: &usize| centres[*cell].distance(middle) as u64;
        let mouth = outlets.clone().filter(|cell| self.heights[*cell] == lowest).min_by_key(off_centre);
        let links = lattice.priority_flood(&self.heights, outlets.filter(|cell| is_sea(*cell) || Some(*cell) == mouth));

        let mut areas = vec![1f32; self.heights.len()];
        let mut main_donors: Vec<Option<usize>> = vec![None; self.heights.len()];
        for [cell, receiver] in links.iter().rev().map(|link| link.map(|cell| cell as usize)) {
            if cell != receiver {
                areas[receiver] += areas[cell];
                let is_largest = main_donors[receiver].is_none_or(|other| areas[cell] > areas[other]);
                main_donors[receiver] = if is_largest { Some(cell) } else { main_donors[receiver] };
            }
        }
        let mouth = (0..areas.len()).max_by(|a, b| areas[*a].total_cmp(&areas[*b])).unwrap_or(0);
        let upstream = std::iter::successors(Some(mouth), |cell| main_donors[*cell]);
        let course = upstream.take_while(|cell| areas[*cell] >= HEAD_FRACTION * areas[mouth]);
        let mut course: Vec<_> = course.map(|cell| centres[cell]).collect();
        course.reverse();
        course
    }

    /// Gives a line the long profile of a river of this depth.
    pub fn grade(&self, line: &mut Centreline, depth: f64) {
        line.grade(|point| self.height_at(point), MAX_CUT_DEPTHS * depth);
    }
}

/// A line along a course of two or more points, with slight bends for the meanders to grow from.
pub(super) fn wandering_line(course: &[DVec2], width: f64, seed: u32) -> Centreline {
    let straight = Centreline::through(course.iter().copied(), width, 1.5);
    let (mut line, mut random) = (straight.clone(), Random::new(seed));
    for index in 1..line.0.len() - 1 {
        line.0[index] += (4.0 * width * (random.fraction() - 0.5) * straight.normal(index)).extend(0.0);
    }
    (0..16).for_each(|_| line.smooth());
    line.resample(width, true);
    line
}
