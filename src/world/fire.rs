//! Fire's place in a world: what it reads of the weather, and how it is lit.

use glam::DVec2;

use super::{Layer, World};
use crate::error::Result;
use crate::fire::{Fire, Torch};
use crate::gpu::Commands;
use crate::raster::cells;
use crate::scene::Settings;

impl World {
    /// Warns of each fire that was lit at time 0 and did not catch.
    pub(super) fn check_first_fires(&mut self) -> Result<()> {
        let ignitions = self.scene.settings.fire().map_or(&[][..], |fire| &fire.ignitions);
        if ignitions.iter().all(|ignition| ignition.time > 0.0) {
            return Ok(());
        }
        let (burn, grid) = (self.layer(Layer::Burn)?, &self.fields.grid);
        let alight = cells(grid.size).filter(|[column, row]| burn.at(*column, *row) > 0.0);
        let alight: Vec<_> = alight.map(|cell| DVec2::from(grid.centre(cell))).collect();
        for (index, ignition) in ignitions.iter().enumerate().filter(|(_, ignition)| ignition.time == 0.0) {
            let (centre, reach) = (grid.to_metres(ignition.at).into(), ignition.radius + grid.cell[0] + grid.cell[1]);
            if !alight.iter().any(|place| place.distance(centre) <= reach) {
                self.warnings.push(format!("fire.ignitions.{index}: nothing caught; the ground there is bare, too moist, or under water, snow or rain"));
            }
        }
        Ok(())
    }

    pub(super) fn give_fire_its_head_start(&mut self) -> Result<()> {
        let Some((fire, settings)) = self.fire(self.settings()).zip(self.settings().fire()) else { return Ok(()) };
        let (count, fire) =
            fire.leading(settings.head_start as f32, self.fields.grid.cell[0].min(self.fields.grid.cell[1]) as f32);
        (0..count).try_for_each(|_| {
            let mut commands = Commands::new(&self.gpu);
            fire.spread(&mut commands, self.around(self.fields.bindings()), &mut self.fields);
            commands.submit().and_then(|()| self.gpu.wait())
        })
    }

    /// `centre` is in metres east and south of the north-west corner. With no `[fire]` nothing catches.
    pub(crate) fn ignite(&mut self, centre: [f32; 2], radius: f32) -> Result<()> {
        self.put_torch(Torch { centre, radius, least_cover: 0.0 })
    }

    pub(super) fn put_torch(&mut self, torch: Torch) -> Result<()> {
        let Some(fire) = self.fire(self.settings()) else { return Ok(()) };
        let mut commands = Commands::new(&self.gpu);
        fire.ignite(&mut commands, self.around(self.fields.bindings()), &mut self.fields, torch);
        self.revision.fields += 1;
        commands.submit()
    }

    pub(super) fn fire(&self, settings: &Settings) -> Option<Fire> {
        let years_an_hour =
            settings.ecosystem().map_or(settings.weather.days_an_hour() / 365.25, |ecosystem| ecosystem.time_lapse);
        Some(Fire::new(
            settings.fire()?,
            self.rainfall(),
            self.locale(settings).wind,
            years_an_hour,
            self.water.soil_room,
        ))
    }
}
