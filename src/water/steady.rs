//! A steady start: rivers and lakes as they would stand if the rain, sources and edges of time 0 had always held.
//!
//! This is the steady diffusive wave, solved on the CPU. With discharge Q in m³/s, Manning's n, depth h in metres, face
//! width w in metres and the water surface's slope S, each cell satisfies
//!
//! ```text
//! Q = Σ_faces w · h^(5/3) · S_face / (n · √|S|)
//! ```
//!
//! Each pass accumulates the discharge down the water's surface with multiple flow directions, and then computes the
//! backwater from the outlets up. Inertia is left out, so the first seconds of a run still adjust a little.

use super::flow::MaxDepth;
use super::forcing::CellForcing;
use crate::error::Result;
use crate::fields::{Fields, Grid, MeanDepth, SurfaceWater};
use crate::raster::{Lattice, Raster};

/// The passes of flow accumulation and backwater.
const PASSES: u32 = 6;
/// The drop from cell to cell that keeps a lake's surface falling toward its outlet, in metres.
const MIN_DROP: f64 = 1e-7;
/// A surface this many metres over the ground is a lake's, and two within as much of each other are one lake's.
const LAKE_DEPTH: f64 = 1e-3;
/// The least friction that the solver uses. With none, nothing would bound the speed.
const MIN_MANNING: f32 = 0.01;
/// Stands for a neighbour that is a wall or off the map.
const NONE: u32 = u32::MAX;

struct SteadyFlow<'a> {
    /// A cell's width and height in metres.
    cell: [f64; 2],
    /// The index of each cell's neighbour to the east, south, west and north.
    neighbours: Vec<[u32; 4]>,
    ground: &'a [f32],
    forcing: &'a [CellForcing],
    /// Whether each cell is sea, which takes any amount.
    is_sea: Vec<bool>,
    /// The height of the water's surface in metres; NaN where no outlet can be reached.
    surface: Vec<f64>,
    /// The flow through each cell, in m³/s.
    discharge: Vec<f32>,
    is_wet: Vec<bool>,
}

/// Solves the steady flow, and writes its depth and velocity wherever it is deeper than the water that is there.
/// `heights` has no data at walls, and ground below `sea` is an outlet.
pub(super) fn add_steady_flow(
    fields: &Fields,
    heights: &Raster,
    forcing: &[CellForcing],
    sea: Option<f64>,
) -> Result<()> {
    let mut flow = SteadyFlow::with_filled_depressions(&fields.grid, fields.wraps, heights, forcing, sea);
    for pass in 0..PASSES {
        let order = flow.accumulate_flow();
        // After the first pass the surface moves only halfway, which damps oscillation between passes.
        flow.solve_backwater(&order, if pass == 0 { 1.0 } else { 0.5 });
    }
    flow.accumulate_flow();
    flow.wet_whole_lakes();

    let mut texels = fields.read::<SurfaceWater>()?;
    let mut depths: Vec<f32> = bytemuck::cast_vec(fields.read::<MeanDepth>()?);
    let columns = fields.grid.size[0] as usize;
    let texel_of = |index: usize| (index / columns + 1) * (columns + 2) + index % columns + 1;
    for index in (0..depths.len()).filter(|index| flow.is_wet[*index] && !flow.is_sea[*index]) {
        let depth = (flow.surface[index] - f64::from(flow.ground[index])) as f32;
        if depth > depths[index] {
            depths[index] = depth;
            texels[texel_of(index)].depth = depth;
            let faces = flow.neighbours[index].into_iter().zip(flow.outflow_fractions(index)).enumerate();
            for (side, (other, fraction)) in faces.filter(|(_, (other, fraction))| *other != NONE && *fraction > 0.0) {
                // The sides are east, south, west and north, so `side % 2` is the axis and the first two face forward.
                let speed = fraction * flow.discharge[index] / (depth * fields.grid.cell[1 - side % 2] as f32);
                // A face's speed is kept by the cell to its west or north.
                let (owner_index, speed) = if side < 2 { (index, speed) } else { (other as usize, -speed) };
                let owner = &mut texels[texel_of(owner_index)];
                *(if side % 2 == 0 { &mut owner.east_velocity } else { &mut owner.south_velocity }) = speed;
            }
        }
    }
    fields.write(&texels)?;
    fields.write::<MaxDepth>(bytemuck::cast_slice(&depths))?;
    fields.write::<MeanDepth>(bytemuck::cast_slice(&depths))
}

impl<'a> SteadyFlow<'a> {
    /// The first guess: every depression full, and no depth elsewhere. Ground that walls cut off from every outlet
    /// stays dry.
    fn with_filled_depressions(
        grid: &Grid,
        wraps: [bool; 2],
        heights: &'a Raster,
        forcing: &'a [CellForcing],
        sea: Option<f64>,
    ) -> Self {
        let lattice = Lattice { size: grid.size, wraps, has_diagonals: false };
        let ground = &heights.values;
        let sea = sea.unwrap_or(f64::MIN);
        let is_sea: Vec<bool> = ground.iter().map(|ground| f64::from(*ground) < sea).collect();
        let outlets = (0..ground.len()).filter(|index| is_sea[*index] || forcing[*index].outlet_level.is_some());
        let mut floors = ground.clone();
        for index in outlets.clone() {
            floors[index] = floors[index].max(sea as f32).max(forcing[index].outlet_level.unwrap_or(f32::MIN));
        }
        let mut surface = vec![f64::NAN; ground.len()];
        let mut neighbours = vec![[NONE; 4]; ground.len()];
        for [cell, below] in
            lattice.priority_flood(&floors, outlets).into_iter().map(|link| link.map(|cell| cell as usize))
        {
            // An outlet is listed as draining to itself. Its surface is then still NaN, which `max` passes over.
            surface[cell] = f64::from(floors[cell]).max(surface[below] + MIN_DROP);
        }
        for (index, sides) in neighbours.iter_mut().enumerate() {
            for (other, side) in lattice.neighbours(index).filter(|(other, _)| !ground[*other].is_nan()) {
                sides[side] = other as u32;
            }
        }
        let discharge = vec![0.0; ground.len()];
        let is_wet = vec![false; ground.len()];
        Self { cell: grid.cell, neighbours, ground, forcing, is_sea, surface, discharge, is_wet }
    }

    /// The water level to the east, south, west and north of a cell; `f64::MAX` where water cannot go. An outlet's
    /// level takes the first side that has no neighbour.
    fn sides(&self, index: usize) -> [f64; 4] {
        let mut beyond = self.forcing[index].outlet_level;
        self.neighbours[index].map(|other| match other {
            NONE => beyond.take().map_or(f64::MAX, f64::from),
            _ => self.surface[other as usize],
        })
    }

    /// The downhill slope from `surface` to each of the four levels in `sides`, or 0 where that side is higher.
    fn slopes(&self, surface: f64, sides: [f64; 4]) -> [f32; 4] {
        std::array::from_fn(|side| ((surface - sides[side]).max(0.0) / self.cell[side % 2]) as f32)
    }

    /// Each face's slope times its width. A cell's outflow is divided in proportion to these.
    fn outflow_weights(&self, slopes: [f32; 4]) -> [f32; 4] {
        std::array::from_fn(|side| slopes[side] * self.cell[1 - side % 2] as f32)
    }

    /// The fraction of a cell's discharge that leaves to the east, south, west and north.
    fn outflow_fractions(&self, index: usize) -> [f32; 4] {
        let outflow_weights = self.outflow_weights(self.slopes(self.surface[index], self.sides(index)));
        let whole = outflow_weights.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        outflow_weights.map(|weight| weight / whole)
    }

    /// Accumulates the discharge down the surface. Returns the cells in topological order, each after all its donors.
    fn accumulate_flow(&mut self) -> Vec<u32> {
        let area = (self.cell[0] * self.cell[1]) as f32;
        self.discharge.iter_mut().zip(self.forcing).for_each(|(discharge, cell)| *discharge = cell.rate * area);
        let surface = &self.surface;
        let is_above = |upper: u32, lower: u32| {
            upper != NONE && lower != NONE && surface[upper as usize] > surface[lower as usize]
        };
        let donors =
            |(sides, cell): (&[u32; 4], u32)| sides.iter().filter(|other| is_above(**other, cell)).count() as u8;
        let mut unvisited_donors: Vec<u8> = self.neighbours.iter().zip(0..).map(donors).collect();
        let is_headwater = |cell: &u32| unvisited_donors[*cell as usize] == 0 && !surface[*cell as usize].is_nan();
        let mut ready: Vec<u32> = (0..unvisited_donors.len() as u32).filter(is_headwater).collect();
        let mut order = Vec::with_capacity(unvisited_donors.len());
        while let Some(cell) = ready.pop() {
            order.push(cell);
            let discharge = self.discharge[cell as usize].max(0.0);
            self.discharge[cell as usize] = discharge;
            let faces = self.neighbours[cell as usize].into_iter().zip(self.outflow_fractions(cell as usize));
            for (other, fraction) in faces.filter(|(other, _)| is_above(cell, *other)) {
                self.discharge[other as usize] += fraction * discharge;
                unvisited_donors[other as usize] -= 1;
                if unvisited_donors[other as usize] == 0 {
                    ready.push(other);
                }
            }
        }
        order
    }

    /// From the outlets up, moves each cell's surface a fraction `blend` of the way to the one that carries its
    /// discharge.
    fn solve_backwater(&mut self, order: &[u32], blend: f64) {
        let mut is_done = vec![false; self.surface.len()];
        for index in order.iter().rev().map(|cell| *cell as usize) {
            is_done[index] = true;
            if self.is_sea[index] {
                self.is_wet[index] = true;
                continue;
            }
            let ground = f64::from(self.ground[index]);
            let now = self.surface[index];
            let mut sides = self.sides(index);
            // An upstream cell has yet to be raised in this pass, so it is not an outlet.
            let upstream = sides
                .iter_mut()
                .zip(self.neighbours[index])
                .filter(|(_, other)| *other != NONE && !is_done[*other as usize]);
            upstream.for_each(|(side, _)| *side = f64::MAX);
            let lowest = sides.into_iter().fold(f64::MAX, f64::min);
            let floor = ground.max(lowest + MIN_DROP);
            let is_flowing = self.discharge[index] > 0.0;
            let wanted = floor + if is_flowing { self.head(index, sides, floor, lowest) } else { 0.0 };
            self.surface[index] = (now + blend * (wanted - now)).max(floor);

            // Still water stands only where moving water has led to it.
            let is_dry_outlet = |(other, side): (u32, f64)| {
                side == lowest && if other == NONE { side <= ground } else { !self.is_wet[other as usize] }
            };
            self.is_wet[index] =
                is_flowing || (floor > ground && !self.neighbours[index].into_iter().zip(sides).any(is_dry_outlet));
        }
    }

    /// Wets the rest of each lake that holds any water. A part of one may lead to a second spill point that is as low,
    /// and over which nothing flows.
    fn wet_whole_lakes(&mut self) {
        let is_ponded = |cell: usize| self.surface[cell] > f64::from(self.ground[cell]) + LAKE_DEPTH;
        let mut front: Vec<_> = (0..self.ground.len()).filter(|cell| self.is_wet[*cell] && is_ponded(*cell)).collect();
        while let Some(cell) = front.pop() {
            for other in self.neighbours[cell].into_iter().filter(|other| *other != NONE).map(|other| other as usize) {
                let is_reached = self.surface[other] < self.surface[cell] + LAKE_DEPTH;
                if is_ponded(other) && is_reached && !std::mem::replace(&mut self.is_wet[other], true) {
                    front.push(other);
                }
            }
        }
    }

    /// The height above `floor` at which a cell's surface carries its discharge by Manning's law, given the levels on
    /// its `sides`, of which `lowest` is the least. It uses Newton's method on logarithms.
    fn head(&self, index: usize, sides: [f64; 4], floor: f64, lowest: f64) -> f64 {
        let wanted = self.discharge[index] * self.forcing[index].manning.max(MIN_MANNING);
        let mut head = ((self.surface[index] - floor) as f32).max(1e-3);
        for _ in 0..12 {
            let surface = floor + f64::from(head);
            let depth = (surface - f64::from(self.ground[index])) as f32;
            let fall = (surface - lowest) as f32;
            let slopes = self.slopes(surface, sides);
            // This is √|S|, from the steeper side on each axis.
            let steepness = (slopes[0].max(slopes[2]).powi(2) + slopes[1].max(slopes[3]).powi(2)).sqrt().sqrt();
            let conveyed = self.outflow_weights(slopes).iter().sum::<f32>() / steepness.max(1e-12);
            let residual = (depth.ln() * 5.0 / 3.0 + (conveyed / wanted).ln()).clamp(-20.0, 20.0);
            let exponent = 5.0 / 3.0 * head / depth + 0.5 * head / fall;
            head = (head * (-residual / exponent.max(0.5)).min(5.0).exp()).max(1e-9);
            // A thin sheet on a slope follows a single power law, so its first Newton step is exact.
            if residual.abs() < 0.2 || head.max(depth) < 0.05 * fall {
                break;
            }
        }
        head.into()
    }
}
