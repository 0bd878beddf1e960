//! The reference for the time step, the shallow-water step and the mean depth.

use glam::IVec2;

use super::{EAST, Plane, SOUTH, storm};
use crate::fields::{MeanDepth, Sediment, SurfaceWater};
use crate::testing::Extremes;
use crate::water::GRAVITY;
use crate::world::World;

const AXES: [IVec2; 2] = [EAST, SOUTH];
/// The depth in metres above which a cell is wet.
const WET: f64 = 1e-6;

pub(super) struct FlowState {
    pub ground: Plane,
    pub depth: Plane,
    /// Through the east faces and the south faces.
    pub velocities: [Plane; 2],
    pub sediment: Plane,
}

impl FlowState {
    pub fn read(world: &World) -> Self {
        let [ground, depth, east, south] =
            [0, 1, 2, 3].map(|channel| Plane::read(world, world.fields().texture::<SurfaceWater>(), channel));
        Self {
            ground,
            depth,
            velocities: [east, south],
            sediment: Plane::read(world, world.fields().texture::<Sediment>(), 0),
        }
    }

    /// One step, as long as the one that `world` has just taken.
    pub fn step(&self, world: &World) -> Self {
        let settings = world.settings().water().unwrap();
        let cell_size = world.grid().cell;
        let dt = f64::from(world.state().clock.save().wait(world.gpu()).unwrap().uniform().dt);
        let map = &self.depth;

        // North and south take their water first, and east and west share what is left.
        let courant = |axis: usize, cell| self.velocities[axis][cell] * dt / cell_size[axis];
        let demand = |axis: usize, cell| courant(axis, cell).max(0.0) - courant(axis, cell - AXES[axis]).min(0.0);
        let limiter = |axis: usize, cell| {
            let remaining = 1.0 - demand(1, cell);
            if axis == 0 && demand(0, cell) > remaining { remaining / demand(0, cell) } else { 1.0 }
        };
        let upwind = |axis: usize, cell| if courant(axis, cell) > 0.0 { cell } else { cell + AXES[axis] };
        let water_flux = [0, 1].map(|axis| {
            map.derive(|cell| courant(axis, cell) * self.depth[upwind(axis, cell)] * limiter(axis, upwind(axis, cell)))
        });
        let sediment_flux = [0, 1].map(|axis| {
            map.derive(|cell| {
                water_flux[axis][cell] * self.sediment[upwind(axis, cell)] / self.depth[upwind(axis, cell)].max(WET)
            })
        });
        let after = |amount: &Plane, through: &[Plane; 2]| {
            let gain = |cell| (0..2).map(|axis| through[axis][cell - AXES[axis]] - through[axis][cell]).sum::<f64>();
            map.derive(|cell| amount[cell] + if map.on_map(cell) { gain(cell) } else { 0.0 })
        };
        let depth = after(&self.depth, &water_flux);

        let next_velocity = |axis: usize, cell: IVec2| {
            let along = AXES[axis];
            let across = AXES[1 - axis];
            let velocities = &self.velocities[axis];
            let ahead = cell + along;
            // Momentum comes from the four faces around this one. Each entry holds the cell that the water comes from,
            // the face whose velocity it carries, and twice its flux.
            let inflows = [
                (cell, cell - along, water_flux[axis][cell - along] + water_flux[axis][cell]),
                (ahead, ahead, -water_flux[axis][cell] - water_flux[axis][ahead]),
                (
                    cell - across,
                    cell - across,
                    water_flux[1 - axis][cell - across] + water_flux[1 - axis][ahead - across],
                ),
                (cell + across, cell + across, -water_flux[1 - axis][cell] - water_flux[1 - axis][ahead]),
            ];
            let sill = |face: IVec2| self.ground[face].max(self.ground[face + along]);
            let surface = |cell| self.ground[cell] + depth[cell];
            let level = surface(cell).max(surface(ahead));
            if level - sill(cell) <= WET {
                return 0.0;
            }
            let discharge = |face| (velocities[face] * self.depth[upwind(axis, face)]).abs();
            let slip = |face| {
                let open = (level - sill(face)) / (level - sill(cell));
                open.max(discharge(face) / discharge(cell).max(1e-12)).min(1.0).powi(2)
            };
            let mean_depth = ((depth[cell] + depth[ahead]) / 2.0).max(WET);
            let weights = inflows.map(|(source, face, both)| {
                (face, if map.on_map(source) { both.max(0.0) / 2.0 / mean_depth } else { 0.0 })
            });
            let total = weights.iter().map(|(_, weight)| weight).sum::<f64>().max(1.0);
            let mixing =
                weights.map(|(face, weight)| slip(face) * weight / total * (velocities[face] - velocities[cell]));
            let mixed = velocities[cell] + mixing.iter().sum::<f64>();

            let free = mixed - GRAVITY * dt * (surface(ahead) - surface(cell)) / cell_size[axis];
            let (from, to, direction) = if free > 0.0 { (cell, ahead, along) } else { (ahead, cell, -along) };
            let upwind_depth = depth[from];
            if upwind_depth <= WET {
                return 0.0;
            }
            let rise = self.ground[to] - self.ground[from];
            let is_ridge = self.ground[to - across].max(self.ground[to + across]) < self.ground[to];
            let is_crest = rise > 0.0 && (is_ridge || self.ground[to + direction] - self.ground[to] < rise / 2.0);
            let from_side = water_flux[1 - axis][to - across].max(-water_flux[1 - axis][to]).max(0.0);
            let side_inflow = from_side * cell_size[1 - axis] / dt;
            let approach = velocities[cell - direction].hypot(side_inflow / upwind_depth);
            let head = (upwind_depth - rise + approach * approach / (2.0 * GRAVITY)).max(0.0);
            let limit = if is_crest { crest_discharge(head, side_inflow) / upwind_depth } else { f64::INFINITY };
            let cross = [cell, ahead, cell - across, ahead - across]
                .map(|face| self.velocities[1 - axis][face])
                .iter()
                .sum::<f64>()
                / 4.0;
            let drag = dt * GRAVITY * settings.manning.scale.powi(2) / upwind_depth.powf(4.0 / 3.0);
            after_friction(free.abs(), cross, drag).min(limit).min(cell_size[axis] / dt).copysign(free)
        };
        let velocities = [0, 1].map(|axis| map.derive(|cell| next_velocity(axis, cell)));

        // The rates are in mm/h.
        let net_rain = (settings.rain.scale - settings.evaporation) / 3.6e6 * dt;
        let rained_on = map.derive(|cell| {
            if map.on_map(cell) && self.ground[cell] < super::WALL_THRESHOLD {
                (depth[cell] + net_rain).max(0.0)
            } else {
                depth[cell]
            }
        });
        let sediment = after(&self.sediment, &sediment_flux);
        Self { ground: self.ground.clone(), depth: rained_on, velocities, sediment }
    }
}

/// The most m²/s that may pass through one face onto a crest. Its vector sum with the `side_inflow` is the critical flow
/// for the energy `head`, but it is never less than an equal share of that.
fn crest_discharge(head: f64, side_inflow: f64) -> f64 {
    let critical = GRAVITY.sqrt() * (2.0 / 3.0 * head).powf(1.5);
    (critical.powi(2) - side_inflow.powi(2)).max(0.0).sqrt().max(critical / 2f64.sqrt())
}

/// The speed after implicit friction, given the frictionless speed `free` and the speed `cross` on the other axis. It
/// takes one Newton step toward the root of `speed · (1 + drag · √(speed² + cross²)) = free`.
fn after_friction(free: f64, cross: f64, drag: f64) -> f64 {
    let along = (0.25 + drag * free).sqrt() - 0.5;
    let across = drag * cross.abs();
    // The first guess blends the exact roots for flow that is all along the axis and all across it.
    let guess = free / (1.0 + along.max(across).max(0.62 * (along + across)));
    let speed = guess.hypot(cross).max(1e-10);
    guess - (guess * (1.0 + drag * speed) - free) / (1.0 + drag * (speed + guess * guess / speed))
}

#[test]
fn one_newton_step_solves_the_friction_however_stiff_it_is() {
    for drag in [0.0, 0.01, 1.0, 100.0, 1e6] {
        for cross in (-40..40).map(|power| 1.2f64.powi(power)) {
            let speed = after_friction(1.0 + drag * cross.hypot(1.0), cross, drag);
            assert!((speed - 1.0).abs() < 0.01, "drag {drag} and cross speed {cross} gave {speed}");
        }
    }
}

#[test]
fn a_step_agrees_with_its_reference_at_every_kind_of_edge() {
    for edges in ["'wall'", "'open'", "'wrap'", "{ west = { level = 2004 }, south = { level = 2006 }, east = 'open' }"]
    {
        let mut world = storm(&format!("edges = {edges}\n[erosion]"), 41);
        let before = FlowState::read(&world);
        world.step(1).unwrap();
        let expected = before.step(&world);
        let found = FlowState::read(&world);
        expected.depth.assert_matched_by(&found.depth, &before.depth, 2e-5);
        expected.sediment.assert_matched_by(&found.sediment, &before.sediment, 2e-6);
        for axis in 0..2 {
            expected.velocities[axis].assert_matched_by(&found.velocities[axis], &before.velocities[axis], 1e-4);
        }
    }
}

#[test]
fn the_time_step_is_half_a_cell_of_the_fastest_wave() {
    let mut world = storm("", 20);
    for _ in 0..10 {
        let flow = FlowState::read(&world);
        let last = f64::from(world.state().clock.stable_step());
        let wave =
            |cell| (GRAVITY * flow.depth[cell]).sqrt() + flow.velocities[0][cell].hypot(flow.velocities[1][cell]);
        // The Courant number is 0.5, a cell's shorter side is 2 m, and a step may be at most a tenth longer than the
        // last.
        let expected = (0.5 * 2.0 / flow.depth.map_cells().map(wave).greatest()).min(1.1 * last);
        let start = world.time();
        world.step(1).unwrap();
        assert!(((world.time() - start) / expected - 1.0).abs() < 1e-5);
    }
}

#[test]
fn the_average_depth_agrees_with_its_reference() {
    let mut world = storm("memory = 5", 24);
    let before = Plane::read(&world, world.fields().texture::<MeanDepth>(), 0);
    let start = world.time();
    world.step(8).unwrap();
    let depth = FlowState::read(&world).depth;
    // The mean is updated every 32 steps, whose time it takes to be four times that of the last eight. Its time
    // constant is 5 s.
    let span = 4.0 * (world.time() - start);
    let expected = before.derive(|cell| before[cell] + (depth[cell] - before[cell]) * span / (5.0 + span));
    expected.assert_matched_by(&Plane::read(&world, world.fields().texture::<MeanDepth>(), 0), &before, 1e-5);
}
