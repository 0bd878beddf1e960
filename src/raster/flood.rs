//! The way out of every cell, through depressions too (Metz, Mitasova and Harmon 2011).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Steps to the neighbours: east, south, west and north, and then the corners.
const STEPS: [[i32; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];

/// How the cells of a grid adjoin.
#[derive(Clone, Copy)]
pub(crate) struct Lattice {
    pub size: [u32; 2],
    pub wraps: [bool; 2],
    pub joins_corners: bool,
}

impl Lattice {
    /// The neighbours of the cell at `index`, each with its place in `STEPS`.
    pub fn around(&self, index: usize) -> impl Iterator<Item = (usize, usize)> {
        let cell = [index as u32 % self.size[0], index as u32 / self.size[0]];
        let moved = move |axis: usize, step: [i32; 2]| match cell[axis].wrapping_add_signed(step[axis]) {
            place if place < self.size[axis] => Some(place as usize),
            _ => self.wraps[axis].then(|| (self.size[axis] - 1 - cell[axis]) as usize),
        };
        let steps = STEPS.into_iter().take(if self.joins_corners { 8 } else { 4 }).enumerate();
        steps.filter_map(move |(side, step)| Some((moved(1, step)? * self.size[0] as usize + moved(0, step)?, side)))
    }

    /// Spreads from the outlets, always from the lowest ground reached so far, and never into NaN.
    /// Returns each cell in that order with the one that it was reached from, which for an outlet is itself.
    pub fn flood(&self, heights: &[f32], outlets: impl Iterator<Item = usize>) -> Vec<[u32; 2]> {
        let mut reached: Vec<bool> = heights.iter().map(|height| height.is_nan()).collect();
        let mut found = Vec::with_capacity(heights.len());
        // Of equal heights the first found goes first, so level ground drains by the shortest way.
        let mut front = BinaryHeap::new();
        let key = |index: usize, order: usize| Reverse(u64::from(ordered_bits(heights[index])) << 32 | order as u64);
        for index in outlets.filter(|index| !std::mem::replace(&mut reached[*index], true)) {
            front.push(key(index, found.len()));
            found.push([index as u32; 2]);
        }
        let mut order = Vec::with_capacity(heights.len());
        while let Some(Reverse(lowest)) = front.pop() {
            let link = found[lowest as u32 as usize];
            order.push(link);
            for (index, _) in self.around(link[0] as usize) {
                if !std::mem::replace(&mut reached[index], true) {
                    front.push(key(index, found.len()));
                    found.push([index as u32, link[0]]);
                }
            }
        }
        order
    }
}

/// Bits that sort as the numbers do.
fn ordered_bits(value: f32) -> u32 {
    if value.is_sign_negative() { !value.to_bits() } else { value.to_bits() | 1 << 31 }
}
