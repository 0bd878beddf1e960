//! The twin of `dissolve` and `slide`.

use std::f64::consts::PI;

use glam::IVec2;

use super::flow::Flow;
use super::{EAST, Plane, SOUTH, storm};
use crate::gpu::{Bindings, Commands};
use crate::water::erosion::{ErosionSettings, Rule, erode};
use crate::world::World;

struct Twin<'a> {
    settings: &'a ErosionSettings,
    seconds: f64,
    flow: Flow,
    base: Plane,
    change: Plane,
    soil: Plane,
    /// The discharge that cuts banks, and the depth that smooths beds.
    cutting: Plane,
    stillness: Plane,
}

impl Twin<'_> {
    fn is_ground(&self, cell: IVec2) -> bool {
        self.base.on_map(cell) && self.flow.ground[cell] < 1e8
    }

    fn rock_softness(&self, cell: IVec2) -> f64 {
        let phase = PI * (self.base[cell] + self.change[cell] - self.soil[cell]) / self.settings.strata_thickness;
        let bed = ((0.7 * phase.sin() + 0.3 * (0.382 * phase).sin() + 0.4) / 0.8).clamp(0.0, 1.0);
        self.settings.rock_erodibility * (1.0 - self.settings.strata_contrast * bed * bed * (3.0 - 2.0 * bed))
    }

    fn dissolve(&mut self, cell: IVec2) {
        let (settings, flow) = (self.settings, &self.flow);
        let (depth, suspended, is_simple) = (flow.depth[cell], flow.sediment[cell], settings.rule == Rule::Simple);
        let outflows = [
            (-EAST, -flow.speeds[0][cell - EAST]),
            (EAST, flow.speeds[0][cell]),
            (-SOUTH, -flow.speeds[1][cell - SOUTH]),
            (SOUTH, flow.speeds[1][cell]),
        ];
        let [west, east, north, south] = outflows.map(|(_, speed)| speed.max(0.0));
        let speed = (west + east).hypot(north + south);
        let excess =
            (1000.0 * 9.81 * 0.03f64.powi(2) * speed * speed / depth.max(1e-6).cbrt() - settings.threshold).max(0.0);
        let vigour = excess / (excess + 400.0);
        let room = settings.capacity * settings.time_lapse * vigour * depth;

        let (mut fall, mut headroom) = (0f64, depth);
        for (offset, outflow) in outflows.into_iter().filter(|(offset, _)| self.is_ground(cell + *offset)) {
            let rise = flow.ground[cell + offset] - flow.ground[cell];
            fall = fall.max(if outflow > 0.0 { -rise } else { 0.0 });
            headroom = headroom.max(rise + flow.depth[cell + offset]);
        }
        let share = |rate: f64| 1.0 - (-rate * self.seconds).exp();
        let hunger = if is_simple { 0.3 * room } else { (room - suspended).max(0.0) }
            * share(speed / settings.uptake_length)
            * (1.0 - settings.hardness.scale);
        let from_soil = hunger.min(self.soil[cell]);
        let cut = (from_soil + (hunger - from_soil) * self.rock_softness(cell)).min(fall / 4.0);
        let dropped = if depth > 1e-6 {
            ((suspended - room).max(0.0) * share(settings.settling / depth)).min(headroom / 4.0)
        } else {
            suspended
        };

        self.flow.sediment[cell] += if is_simple { 0.0 } else { cut } - dropped;
        self.change[cell] += dropped - cut;
        self.soil[cell] = (self.soil[cell] - cut).max(0.0) + dropped;
        self.cutting[cell] = if is_simple { 0.0 } else { vigour * speed * depth };
        self.stillness[cell] = if vigour > 0.0 { 0.0 } else { depth.min(2.0) * (-(speed / 0.3).powi(2)).exp() };
    }

    /// The ground that goes from `high` to its neighbour `low`, `run` metres away.
    fn shed(&self, high: IVec2, low: IVec2, run: f64) -> f64 {
        let settings = self.settings;
        let fall = self.base[high] + self.change[high] - self.base[low] - self.change[low];
        if fall <= 0.0 || !self.is_ground(high) || !self.is_ground(low) {
            return 0.0;
        }
        let diffused = settings.time_lapse * self.seconds / (2.0 * run * run);
        let slid = |angle: f64| {
            (settings.sliding * diffused).min(1.0 / 12.0) * (fall - angle.to_radians().tan() * run).max(0.0)
        };
        let rock = self.rock_softness(high);
        let talus = slid(settings.talus_angle).min(self.soil[high] / 8.0) + slid(settings.rock_angle) * rock;
        let undercut = settings.bank_cutting * self.cutting[low] * fall.min(self.flow.depth[low]);
        let smoothed = settings.smoothing * self.stillness[high].min(self.stillness[low]) * fall;
        let softness = rock + (1.0 - rock) * (self.soil[high] / 0.2).min(1.0);
        (talus + (undercut + smoothed) * diffused * softness).min(fall / 12.0) * (1.0 - settings.hardness.scale)
    }

    fn slide(&mut self, [width, height]: [f64; 2]) {
        let offsets =
            || (-1..=1).flat_map(|y| (-1..=1).map(move |x| IVec2::new(x, y))).filter(|offset| *offset != IVec2::ZERO);
        let run = |offset: IVec2| (f64::from(offset.x) * width).hypot(f64::from(offset.y) * height);
        let lost = self.base.derive(|cell| offsets().map(|offset| self.shed(cell, cell + offset, run(offset))).sum());
        let gained = self.base.derive(|cell| offsets().map(|offset| self.shed(cell + offset, cell, run(offset))).sum());
        self.change = self.base.derive(|cell| self.change[cell] + gained[cell] - lost[cell]);
        self.soil = self.base.derive(|cell| (self.soil[cell] - lost[cell]).max(0.0) + gained[cell]);
    }
}

fn ground(world: &World) -> [Plane; 3] {
    [0, 1, 2].map(|channel| Plane::read(world, &world.fields.ground, channel))
}

#[test]
fn a_batch_of_erosion_agrees_with_its_twin() {
    for (edges, rule) in [("open", "transport"), ("wrap", "transport"), ("wall", "simple")] {
        let erosion = format!(
            "rule = '{rule}'\nuptake_length = 20\nsoil = 0.3\nhardness = 0.2\nstrata_thickness = 2\nsmoothing = 0.01\nrock_angle = 45"
        );
        let mut world = storm(&format!("edges = '{edges}'\n[erosion]\n{erosion}"), 87);
        let settings = world.settings().erosion().unwrap().clone();
        let [base, change, soil] = ground(&world);
        let (sediment, zero) = (Flow::read(&world).sediment, base.derive(|_| 0.0));
        let seconds = world.water.clock.reading.batch.into();
        let mut twin = Twin {
            settings: &settings,
            seconds,
            flow: Flow::read(&world),
            base,
            change: change.clone(),
            soil: soil.clone(),
            cutting: zero.clone(),
            stillness: zero,
        };
        twin.base.map_cells().for_each(|cell| twin.dissolve(cell));
        twin.slide(world.fields.grid.cell);

        let mut commands = Commands::new(&world.gpu);
        erode(&mut commands, &mut world.fields, &settings, 1.0, &world.water.clock.bind(Bindings::new()));
        commands.submit().unwrap();

        let [_, found_change, found_soil] = ground(&world);
        twin.change.assert_matched_by(&found_change, &change, 3e-5);
        twin.soil.assert_matched_by(&found_soil, &soil, 3e-5);
        if rule == "transport" {
            twin.flow.sediment.assert_matched_by(&Flow::read(&world).sediment, &sediment, 3e-5);
        }
    }
}
