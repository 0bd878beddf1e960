//! Rivers and lakes as they would stand if the rain, sources and edges of time 0 had always held.
//!
//! This is the diffusive wave at rest, solved on the CPU. Each pass shares the discharge out down
//! the water's surface, and then finds, from the outlets up, the surface that Manning's law needs to
//! carry it. Inertia is left out, so the first seconds of a run still adjust a little.

use super::forcing::Supply;
use crate::error::Result;
use crate::fields::{Fields, Grid};
use crate::gpu::Gpu;
use crate::raster::{Lattice, Raster};

const PASSES: u32 = 6;
/// Keeps the surface of a lake falling toward its outlet, in metres a cell.
const LEAST_FALL: f64 = 1e-7;
/// With no friction, nothing would bound the speed.
const LEAST_MANNING: f32 = 0.01;

struct Flow<'a> {
    grid: &'a Grid,
    lattice: Lattice,
    ground: &'a [f32],
    supplies: &'a [Supply],
    /// Whether each cell is sea, which takes any amount.
    is_sea: Vec<bool>,
    surface: Vec<f64>,
    /// In m³/s.
    discharge: Vec<f32>,
    is_wet: Vec<bool>,
}

/// Adds the steady flow to the water that is there. `heights` has no data at walls.
pub(super) fn start(gpu: &Gpu, fields: &Fields, heights: &Raster, supplies: &[Supply], sea: Option<f64>) -> Result<()> {
    let (mut flow, mut order) = Flow::brimming(&fields.grid, fields.wraps, heights, supplies, sea);
    for pass in 0..PASSES {
        flow.share_out(&order);
        flow.back_up(&order, if pass == 0 { 1.0 } else { 0.5 });
        order.iter_mut().for_each(|(surface, index)| *surface = flow.surface[*index as usize]);
        order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    }
    flow.share_out(&order);

    let mut texels = fields.water.read::<[f32; 4]>(gpu)?;
    let mut depths = fields.water_mean.read::<f32>(gpu)?;
    let columns = fields.grid.size[0] as usize;
    let texel_of = |index: usize| (index / columns + 1) * (columns + 2) + index % columns + 1;
    for index in (0..depths.len()).filter(|index| flow.is_wet[*index] && !flow.is_sea[*index]) {
        let depth = (flow.surface[index] - f64::from(flow.ground[index])) as f32;
        if depth > depths[index] {
            (depths[index], texels[texel_of(index)][1]) = (depth, depth);
            for (other, step, share) in flow.shares(index) {
                let axis = usize::from(step[0] == 0);
                let speed = share * flow.discharge[index] / (depth * fields.grid.cell[1 - axis] as f32);
                // A face's speed is kept by the cell to its west or north.
                texels[texel_of(if step[axis] > 0 { index } else { other })][2 + axis] = speed * step[axis] as f32;
            }
        }
    }
    fields.water.write(gpu, &texels)?;
    fields.water_max.write(gpu, &depths)?;
    fields.water_mean.write(gpu, &depths)
}

impl<'a> Flow<'a> {
    /// Every depression full and no depth elsewhere, with the cells and their surfaces from the outlets up.
    fn brimming(
        grid: &'a Grid,
        wraps: [bool; 2],
        heights: &'a Raster,
        supplies: &'a [Supply],
        sea: Option<f64>,
    ) -> (Self, Vec<(f64, u32)>) {
        let (lattice, ground) = (Lattice { size: grid.size, wraps, joins_corners: false }, &heights.values);
        let sea = sea.unwrap_or(f64::MIN);
        let is_sea: Vec<bool> = ground.iter().map(|ground| f64::from(*ground) < sea).collect();
        let mut surface: Vec<f64> = ground.iter().map(|ground| f64::from(*ground)).collect();
        let is_outlet = |index: &usize| is_sea[*index] || supplies[*index].beyond.is_some();
        let mut keys = ground.clone();
        for index in (0..ground.len()).filter(is_outlet).filter(|index| !ground[*index].is_nan()) {
            surface[index] = surface[index].max(sea).max(supplies[index].beyond.map_or(f64::MIN, f64::from));
            keys[index] = surface[index] as f32;
        }
        let mut order = Vec::new();
        for [cell, below] in lattice.flood(&keys, (0..ground.len()).filter(is_outlet)) {
            if cell != below {
                surface[cell as usize] = surface[cell as usize].max(surface[below as usize] + LEAST_FALL);
            }
            order.push((surface[cell as usize], cell));
        }
        order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let (discharge, is_wet) = (vec![0.0; ground.len()], vec![false; ground.len()]);
        (Self { grid, lattice, ground, supplies, is_sea, surface, discharge, is_wet }, order)
    }

    /// The surfaces beside a cell that water may fall to, each with its axis. A wall's is NaN.
    fn sides(&self, index: usize) -> impl Iterator<Item = (f64, usize)> {
        let inside = self.lattice.around(index).map(|(other, step)| (self.surface[other], usize::from(step[0] == 0)));
        let is_side_edge = self.lattice.around(index).filter(|(_, step)| step[0] != 0).count() < 2;
        let edge = move |beyond: f32| (f64::from(beyond), usize::from(!is_side_edge));
        inside.chain(self.supplies[index].beyond.map(edge))
    }

    /// A face's slope times its width, which is its part of a cell's outflow.
    fn pull(&self, fall: f64, axis: usize) -> f64 {
        fall.max(0.0) / self.grid.cell[axis] * self.grid.cell[1 - axis]
    }

    /// The lower neighbours, each with the step to it and its share of the outflow.
    fn shares(&self, index: usize) -> impl Iterator<Item = (usize, [i32; 2], f32)> + use<> {
        let here = self.surface[index];
        let whole: f64 = self.sides(index).map(|(side, axis)| self.pull(here - side, axis)).sum();
        let mut shares = [None; 4];
        for (share, (other, step)) in shares.iter_mut().zip(self.lattice.around(index)) {
            let pull = self.pull(here - self.surface[other], usize::from(step[0] == 0));
            *share = (pull > 0.0).then(|| (other, step, (pull / whole) as f32));
        }
        shares.into_iter().flatten()
    }

    fn share_out(&mut self, order: &[(f64, u32)]) {
        let area = self.grid.cell_area() as f32;
        self.discharge.iter_mut().zip(self.supplies).for_each(|(discharge, supply)| *discharge = supply.rate * area);
        for index in order.iter().rev().map(|(_, index)| *index as usize) {
            self.discharge[index] = self.discharge[index].max(0.0);
            for (other, _, share) in self.shares(index) {
                self.discharge[other] += share * self.discharge[index];
            }
        }
    }

    /// Moves each surface `blend` of the way to the one that carries its discharge.
    fn back_up(&mut self, order: &[(f64, u32)], blend: f64) {
        for index in order.iter().map(|(_, index)| *index as usize) {
            if self.is_sea[index] {
                self.is_wet[index] = true;
                continue;
            }
            let mut sides = [(f64::MAX, 0); 4];
            sides.iter_mut().zip(self.sides(index)).for_each(|(slot, side)| *slot = side);
            let lowest = sides.iter().map(|(side, _)| *side).fold(f64::MAX, f64::min);
            let (ground, now) = (f64::from(self.ground[index]), self.surface[index]);
            let floor = ground.max(lowest + LEAST_FALL);
            let is_flowing = self.discharge[index] > 0.0;
            let wanted = floor + if is_flowing { self.head(index, &sides, floor, lowest) } else { 0.0 };
            self.surface[index] = (now + blend * (wanted - now)).max(floor);

            // Still water stands only where moving water has led to it.
            let is_dry_side = |(other, _): (usize, _)| self.surface[other] == lowest && !self.is_wet[other];
            self.is_wet[index] = is_flowing || (floor > ground && !self.lattice.around(index).any(is_dry_side));
        }
    }

    /// How far above `floor` a cell's surface carries its discharge. Newton's method, on logarithms.
    fn head(&self, index: usize, sides: &[(f64, usize); 4], floor: f64, lowest: f64) -> f64 {
        let wanted = self.discharge[index] * self.supplies[index].manning.max(LEAST_MANNING);
        let mut head = (self.surface[index] - floor).max(1e-4);
        for _ in 0..12 {
            let surface = floor + head;
            let (mut pull, mut slopes) = (0.0, [0f64; 2]);
            for &(side, axis) in sides {
                pull += self.pull(surface - side, axis);
                slopes[axis] = slopes[axis].max((surface - side) / self.grid.cell[axis]);
            }
            let depth = surface - f64::from(self.ground[index]);
            let steepness = (slopes[0] * slopes[0] + slopes[1] * slopes[1]).sqrt().sqrt();
            let miss = ((depth as f32).ln() * 5.0 / 3.0 + ((pull / steepness) as f32 / wanted).ln()).clamp(-20.0, 20.0);
            let power = 5.0 / 3.0 * head / depth + 0.5 * head / (surface - lowest);
            head = (head * f64::from((-miss / power.max(0.5) as f32).min(5.0).exp())).max(1e-9);
            if miss.abs() < 0.2 {
                break;
            }
        }
        head
    }
}
