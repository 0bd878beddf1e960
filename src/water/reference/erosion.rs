//! The reference for the kernels `entrainment` and `mass_wasting`.

use std::f64::consts::PI;

use glam::IVec2;

use super::flow::FlowState;
use super::{EAST, Plane, SOUTH, storm};
use crate::fields::Ground;
use crate::water::erosion::{Erosion, ErosionSettings, Rule};
use crate::world::World;

/// In kg/m³.
const WATER_DENSITY: f64 = 1000.0;
/// The excess shear stress at which the capacity is half of its maximum, in Pa.
const HALF_LOAD_STRESS: f64 = 400.0;
/// The fraction of the capacity that the simple rule entrains, whatever the water already carries.
const SIMPLE_RULE_RATE: f64 = 0.3;
/// Water counts as still when it is well under this speed, in m/s.
const STILL_SPEED: f64 = 0.3;
/// Still water that is deeper than this many metres smooths its bed no faster.
const SMOOTHING_DEPTH: f64 = 2.0;
/// The depth of soil that wholly covers the bedrock, in metres.
const SOIL_COVER: f64 = 0.2;
/// The frequency of the strata's second sine wave, relative to the first. The two never repeat together.
const SECOND_STRATA_FREQUENCY: f64 = 0.382;
/// For stability, entrainment and deposition change a height difference by at most one part in this many.
const ENTRAINMENT_DIVISOR: f64 = 4.0;
/// For stability, mass wasting moves at most one part in this many of the drop to each neighbour.
const WASTING_DIVISOR: f64 = 12.0;
/// The neighbours among which a cell's soil can be shared.
const NEIGHBOURS: f64 = 8.0;

struct Reference<'a> {
    settings: &'a ErosionSettings,
    manning: f64,
    /// The simulated time that the erosion step covers.
    seconds: f64,
    flow: FlowState,
    base: Plane,
    change: Plane,
    soil: Plane,
    /// The unit discharge that erodes banks, in m²/s.
    bank_discharge: Plane,
    /// The depth of still water, under which the bed is smoothed.
    still_depth: Plane,
}

impl Reference<'_> {
    fn is_ground(&self, cell: IVec2) -> bool {
        self.base.on_map(cell) && self.flow.ground[cell] < super::WALL_THRESHOLD
    }

    /// The erodibility of the bedrock under a cell, relative to soil. Hard and soft strata alternate with height.
    fn bedrock_erodibility(&self, cell: IVec2) -> f64 {
        let phase = PI * (self.base[cell] + self.change[cell] - self.soil[cell]) / self.settings.strata_thickness;
        // This runs from 0 in a soft stratum to 1 in a hard one.
        let bed = ((0.7 * phase.sin() + 0.3 * (SECOND_STRATA_FREQUENCY * phase).sin() + 0.4) / 0.8).clamp(0.0, 1.0);
        self.settings.rock_erodibility * (1.0 - self.settings.strata_contrast * bed * bed * (3.0 - 2.0 * bed))
    }

    /// Exchanges one cell's ground with its suspended sediment, and notes what mass wasting needs of its water.
    fn entrain(&mut self, cell: IVec2) {
        let settings = self.settings;
        let flow = &self.flow;
        let depth = flow.depth[cell];
        let suspended = flow.sediment[cell];
        let is_simple = settings.rule == Rule::Simple;
        let outflows = [
            (-EAST, -flow.velocities[0][cell - EAST]),
            (EAST, flow.velocities[0][cell]),
            (-SOUTH, -flow.velocities[1][cell - SOUTH]),
            (SOUTH, flow.velocities[1][cell]),
        ];
        let [west, east, north, south] = outflows.map(|(_, speed)| speed.max(0.0));
        let speed = (west + east).hypot(north + south);
        let excess = (WATER_DENSITY * crate::water::GRAVITY * self.manning.powi(2) * speed * speed
            / depth.max(1e-6).cbrt()
            - settings.threshold)
            .max(0.0);
        let transport_stage = excess / (excess + HALF_LOAD_STRESS);
        let capacity = settings.capacity * settings.time_lapse * transport_stage * depth;

        // Erosion is limited by the greatest drop to a neighbour that the water runs to, and deposition by the height
        // of the highest water surface in this cell or a neighbour.
        let mut drop_height = 0f64;
        let mut headroom = depth;
        for (offset, outflow) in outflows.into_iter().filter(|(offset, _)| self.is_ground(cell + *offset)) {
            let rise = flow.ground[cell + offset] - flow.ground[cell];
            drop_height = drop_height.max(if outflow > 0.0 { -rise } else { 0.0 });
            headroom = headroom.max(rise + flow.depth[cell + offset]);
        }
        let fraction = |rate: f64| 1.0 - (-rate * self.seconds).exp();
        let entrained = if is_simple { SIMPLE_RULE_RATE * capacity } else { (capacity - suspended).max(0.0) }
            * fraction(speed / settings.uptake_length)
            * (1.0 - settings.hardness.scale);
        let from_soil = entrained.min(self.soil[cell]);
        let eroded = (from_soil + (entrained - from_soil) * self.bedrock_erodibility(cell))
            .min(drop_height / ENTRAINMENT_DIVISOR);
        let deposited = if depth > 1e-6 {
            ((suspended - capacity).max(0.0) * fraction(settings.settling / depth)).min(headroom / ENTRAINMENT_DIVISOR)
        } else {
            suspended
        };

        self.flow.sediment[cell] += if is_simple { 0.0 } else { eroded } - deposited;
        self.change[cell] += deposited - eroded;
        self.soil[cell] = (self.soil[cell] - eroded).max(0.0) + deposited;
        self.bank_discharge[cell] = if is_simple { 0.0 } else { transport_stage * speed * depth };
        self.still_depth[cell] = if transport_stage > 0.0 {
            0.0
        } else {
            depth.min(SMOOTHING_DEPTH) * (-(speed / STILL_SPEED).powi(2)).exp()
        };
    }

    /// The thickness of ground in metres that goes from `high` to its neighbour `low`, `run` metres away.
    fn wasting_flux(&self, high: IVec2, low: IVec2, run: f64) -> f64 {
        let settings = self.settings;
        let drop_height = self.base[high] + self.change[high] - self.base[low] - self.change[low];
        if drop_height <= 0.0 || !self.is_ground(high) || !self.is_ground(low) {
            return 0.0;
        }
        let diffused = settings.time_lapse * self.seconds / (2.0 * run * run);
        let slumped = |angle: f64| {
            (settings.sliding * diffused).min(1.0 / WASTING_DIVISOR)
                * (drop_height - angle.to_radians().tan() * run).max(0.0)
        };
        let rock = self.bedrock_erodibility(high);
        let talus =
            slumped(settings.talus_angle).min(self.soil[high] / NEIGHBOURS) + slumped(settings.rock_angle) * rock;
        let undercut = settings.bank_cutting * self.bank_discharge[low] * drop_height.min(self.flow.depth[low]);
        let smoothed = settings.smoothing * self.still_depth[high].min(self.still_depth[low]) * drop_height;
        let erodibility = rock + (1.0 - rock) * (self.soil[high] / SOIL_COVER).min(1.0);
        (talus + (undercut + smoothed) * diffused * erodibility).min(drop_height / WASTING_DIVISOR)
            * (1.0 - settings.hardness.scale)
    }

    /// Moves ground between each cell and its eight neighbours. The cell's size is in metres.
    fn waste_slopes(&mut self, [cell_width, cell_height]: [f64; 2]) {
        let offsets =
            || (-1..=1).flat_map(|y| (-1..=1).map(move |x| IVec2::new(x, y))).filter(|offset| *offset != IVec2::ZERO);
        let run = |offset: IVec2| (f64::from(offset.x) * cell_width).hypot(f64::from(offset.y) * cell_height);
        let lost =
            self.base.derive(|cell| offsets().map(|offset| self.wasting_flux(cell, cell + offset, run(offset))).sum());
        let gained =
            self.base.derive(|cell| offsets().map(|offset| self.wasting_flux(cell + offset, cell, run(offset))).sum());
        self.change = self.base.derive(|cell| self.change[cell] + gained[cell] - lost[cell]);
        self.soil = self.base.derive(|cell| (self.soil[cell] - lost[cell]).max(0.0) + gained[cell]);
    }
}

/// The ground's starting height, its change since, and its soil depth.
fn ground(world: &World) -> [Plane; 3] {
    [0, 1, 2].map(|channel| Plane::read(world, world.fields().texture::<Ground>(), channel))
}

#[test]
fn an_erosion_step_agrees_with_its_reference() {
    for (edges, rule, manning) in [("open", "transport", 0.03), ("wrap", "transport", 0.06), ("wall", "simple", 0.02)] {
        let erosion = format!(
            "rule = '{rule}'\nuptake_length = 20\nsoil = 0.3\nhardness = 0.2\nstrata_thickness = 2\nsmoothing = 0.01\nrock_angle = 45"
        );
        let mut world = storm(&format!("edges = '{edges}'\nmanning = {manning}\n[erosion]\n{erosion}"), 87);
        let settings = world.settings().erosion().unwrap().clone();
        let [base, change, soil] = ground(&world);
        let sediment = FlowState::read(&world).sediment;
        let zero = base.derive(|_| 0.0);
        let seconds = world.state().clock.save().wait(world.gpu()).unwrap().uniform().erosion_interval.into();
        let mut reference = Reference {
            settings: &settings,
            manning,
            seconds,
            flow: FlowState::read(&world),
            base,
            change: change.clone(),
            soil: soil.clone(),
            bank_discharge: zero.clone(),
            still_depth: zero,
        };
        reference.base.map_cells().for_each(|cell| reference.entrain(cell));
        reference.waste_slopes(world.grid().cell);

        world.step_only::<Erosion>().unwrap();

        let [_, found_change, found_soil] = ground(&world);
        reference.change.assert_matched_by(&found_change, &change, 3e-5);
        reference.soil.assert_matched_by(&found_soil, &soil, 3e-5);
        if rule == "transport" {
            reference.flow.sediment.assert_matched_by(&FlowState::read(&world).sediment, &sediment, 3e-5);
        }
    }
}
