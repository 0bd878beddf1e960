//! Refracts a plane wave over the sea floor, by the fast marching method (Sethian 1996).

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::TAU;

use glam::{DVec2, IVec2, UVec2};

use super::GRAVITY;
use crate::raster::cells;
use crate::terrain::Terrain;

const MAX_SIDE: u32 = 768;
/// Waves cross shallower water, and the shore, at the speed that they have at this depth in metres.
const LEAST_DEPTH: f64 = 0.8;
/// Exposure falls to about a third over land whose cross-section above the sea has this many square metres.
const LAND_DECAY: f64 = 150.0;
/// The exposure of a shore that faces away from the waves.
const LEE_EXPOSURE: f64 = 0.35;

/// The waves that reach the map.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Incident {
    pub sea_level: f64,
    pub period: f64,
    /// The unit vector along which they travel, with x east and y south.
    pub direction: DVec2,
}

impl Incident {
    pub fn deep_speed(&self) -> f64 {
        GRAVITY * self.period / TAU
    }

    fn speed(&self, depth: f64) -> f64 {
        let deep_wavenumber = TAU / (self.deep_speed() * self.period);
        self.deep_speed() * (deep_wavenumber * depth.max(LEAST_DEPTH)).tanh().sqrt()
    }
}

/// A grid over the map.
pub(super) struct WaveField {
    pub size: [u32; 2],
    /// The seconds after which a crest arrives, their gradient to the east and the south, and the exposure from 0 to 1.
    pub nodes: Vec<[f32; 4]>,
}

#[derive(Clone, Copy)]
struct Node {
    depth: f64,
    time: f64,
    exposure: f64,
    is_final: bool,
}

struct Front {
    size: IVec2,
    cell: DVec2,
    nodes: Vec<Node>,
}

impl WaveField {
    pub fn solve(terrain: &Terrain, incident: Incident) -> Self {
        let size = terrain.grid.size.map(|side| side.min(MAX_SIDE));
        let cell = DVec2::from(terrain.grid.extent()) / UVec2::from(size).as_dvec2();
        let places = || cells(size).map(|place| UVec2::from(place).as_ivec2());
        let node = |place: IVec2| {
            let point = ((place.as_dvec2() + 0.5) * cell).as_vec2();
            let depth = incident.sea_level - f64::from(terrain.height_near(point.x, point.y));
            Node { depth, time: f64::INFINITY, exposure: 0.0, is_final: false }
        };
        let mut front = Front { size: UVec2::from(size).as_ivec2(), cell, nodes: places().map(node).collect() };
        front.march(places(), incident);
        let result = |place: IVec2| {
            let gradient = front.gradient(place);
            let facing = (0.6 + gradient.normalize_or_zero().dot(incident.direction)).clamp(0.0, 1.0);
            let node = front.at(place);
            let exposure = node.exposure * (LEE_EXPOSURE + (1.0 - LEE_EXPOSURE) * facing);
            if node.is_final {
                [node.time, gradient.x, gradient.y, exposure].map(|value| value as f32)
            } else {
                [0.0; 4]
            }
        };
        Self { size, nodes: places().map(result).collect() }
    }
}

impl Front {
    /// The index of a place, or of the nearest one on the grid.
    fn index(&self, place: IVec2) -> usize {
        let place = place.clamp(IVec2::ZERO, self.size - 1);
        (place.y * self.size.x + place.x) as usize
    }

    fn at(&self, place: IVec2) -> Node {
        self.nodes[self.index(place)]
    }

    /// Starts the plane wave wherever the map's edge is under the sea, and follows it to every node.
    fn march(&mut self, places: impl Iterator<Item = IVec2>, incident: Incident) {
        let diagonal = (self.size.as_dvec2() * self.cell).length();
        // The times are positive, so their bits sort as they do.
        let mut queue = BinaryHeap::new();
        for place in places {
            let index = self.index(place);
            if (place.min_element() == 0 || (self.size - place).min_element() == 1) && self.nodes[index].depth > 0.0 {
                let time = (diagonal + (place.as_dvec2() * self.cell).dot(incident.direction)) / incident.deep_speed();
                self.nodes[index] = Node { time, exposure: 1.0, ..self.nodes[index] };
                queue.push(Reverse((time.to_bits(), place.to_array())));
            }
        }
        while let Some(Reverse((_, place))) = queue.pop() {
            let place = IVec2::from(place);
            let index = self.index(place);
            if std::mem::replace(&mut self.nodes[index].is_final, true) {
                continue;
            }
            for next in [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].map(|step| place + step) {
                // A place beyond the grid stands for this one, which is final.
                let index = self.index(next);
                let updated = (!self.nodes[index].is_final).then(|| self.updated(next, incident));
                if let Some(updated) = updated.filter(|updated| updated.time < self.nodes[index].time) {
                    self.nodes[index] = updated;
                    queue.push(Reverse((updated.time.to_bits(), next.to_array())));
                }
            }
        }
    }

    /// A node with the time and the exposure that its final neighbours give it, by upwind differences.
    fn updated(&self, place: IVec2, incident: Incident) -> Node {
        let here = self.at(place);
        let slowness = 1.0 / incident.speed(here.depth);
        let upwind = IVec2::AXES.map(|axis| {
            let [a, b] = [place - axis, place + axis].map(|other| self.at(other));
            let [a, b] =
                [a, b].map(|node| Node { time: if node.is_final { node.time } else { f64::INFINITY }, ..node });
            if a.time < b.time { a } else { b }
        });
        let times = DVec2::from(upwind.map(|node| node.time));
        let mut time = (times + slowness * self.cell).min_element();
        if time > times.max_element() {
            let weights = (self.cell * self.cell).recip();
            let total = weights.element_sum();
            let root = (total * slowness * slowness - weights.element_product() * (times.x - times.y).powi(2)).sqrt();
            time = (weights.dot(times) + root) / total;
        }
        let shares = (time - times).max(DVec2::ZERO) / (self.cell * self.cell);
        let passed = [0, 1].map(|axis| match upwind[axis] {
            Node { depth, exposure, .. } if depth > 0.0 => exposure,
            // No wave crosses land into other water.
            _ if here.depth > 0.0 => 0.0,
            Node { depth, exposure, .. } => exposure * (self.cell[axis] * depth / LAND_DECAY).exp(),
        });
        Node { time, exposure: shares.dot(passed.into()) / shares.element_sum().max(1e-30), ..here }
    }

    fn gradient(&self, place: IVec2) -> DVec2 {
        let along = |axis: IVec2| {
            let [before, after] = [place - axis, place + axis].map(|other| other.clamp(IVec2::ZERO, self.size - 1));
            (self.at(after).time - self.at(before).time) / f64::from((after - before).element_sum())
        };
        DVec2::from(IVec2::AXES.map(along)) / self.cell
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fields::Grid;

    /// A plane beach that rises to the east, with a pond behind it.
    fn beach() -> Terrain {
        let (size, cell) = ([200, 400], [5.0; 2]);
        let grid = Grid::local(size, cell);
        let is_pond = |column, row| (190..196).contains(&column) && (100..300).contains(&row);
        let heights =
            cells(size).map(|[column, row]| if is_pond(column, row) { -3.0 } else { 0.4 * (column as f32 - 160.0) });
        Terrain::of(grid.clone(), grid.raster(heights.collect()), false)
    }

    #[test]
    fn crests_turn_toward_a_beach_by_snells_law_and_reach_no_pond() {
        for angle in [-35f64, 20.0] {
            let incident = Incident { sea_level: 0.0, period: 6.0, direction: DVec2::from_angle(angle.to_radians()) };
            let field = WaveField::solve(&beach(), incident);
            for column in [120, 145, 155] {
                let [_, east, south, exposure] = field.nodes[200 * 200 + column].map(f64::from);
                let speed = incident.speed(0.4 * (160 - column) as f64);
                let expected = angle.to_radians().sin() * speed / incident.deep_speed();
                assert!((south / east.hypot(south) - expected).abs() < 0.02, "{east}, {south} against {expected}");
                assert!(exposure > 0.99);
            }
            assert!(field.nodes[200 * 200 + 193][3] < 0.01);
        }
    }
}
