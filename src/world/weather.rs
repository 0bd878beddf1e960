//! The place of clouds, snow, soil water and fire in a world: what each reads of the rest, and when it runs.

use std::time::Duration;

use glam::DVec2;

use super::{Layer, World};
use crate::error::Result;
use crate::fields::{Account, Inputs, Rainfall};
use crate::fire::{Fire, Torch};
use crate::gpu::{Bindings, Commands};
use crate::raster::cells;
use crate::scene::Settings;
use crate::scene::archive::Saved;
use crate::water::{Bounds, SPELL_STEPS};
use crate::weather::{CloudSettings, Clouds, Locale, Weather};

/// The spells of water steps between two spreadings of snow and soil water, and between two looks at the plants.
const SPREAD_SPELLS: u64 = 4;
const COVER_SPELLS: u64 = 16;

impl World {
    /// Refuses settings that `reweather` could not take, and reads their files, so that a saved world holds them.
    pub(super) fn check_weather(&mut self, settings: &Settings) -> Result<()> {
        for (index, ignition) in settings.fire().iter().flat_map(|fire| &fire.ignitions).enumerate() {
            self.fields.grid.cell_at(ignition.at, &format!("fire.ignitions.{index}.at"))?;
        }
        for (index, strike) in settings.weather.strikes.iter().enumerate().filter(|_| settings.is_on_land()) {
            self.fields.grid.cell_at(strike.at, &format!("weather.strikes.{index}.at"))?;
        }
        let weather = self.weather(settings);
        let inputs = &mut Inputs {
            assets: &mut self.scene.assets,
            warnings: &mut self.warnings,
            georeferenced: self.terrain.georeferenced,
        };
        if settings.clouds().is_some_and(|clouds| !clouds.placed.is_empty() && !clouds.kind.is_heaped()) {
            inputs.warn("clouds.placed", "only `automaton`, `cumulus` and `cirrus` clouds can be placed");
        }
        weather.given(&self.gpu, &self.fields.grid, inputs).map(drop)
    }

    /// Starts, changes or ends each system to suit the world's settings. It has run under `last` until now, unless it is new.
    pub(super) fn reweather(&mut self, last: Option<&Settings>) -> Result<()> {
        let (settings, now) = (self.settings().clone(), self.time());
        if let Some(last) = last.filter(|last| last.weather.time_lapse != settings.weather.time_lapse) {
            self.almanac.days.restart(now, last.weather.days_an_hour());
        }
        self.recloud(&settings, last.and_then(Settings::clouds))?;

        let wanted = [settings.snow().is_some(), settings.moisture().is_some()];
        let kept = ["snowpack", "soil_water"].map(|name| self.fields.keeps(name));
        if wanted != kept {
            let before = self.volumes()?[0];
            self.fields.keep(&self.gpu, "snowpack", wanted[0]);
            self.fields.keep(&self.gpu, "soil_water", wanted[1]);
            let (ruled, weather) = (self.rules(&settings).bind(self.ruled_land()?)?, self.weather(&settings));
            let inputs = &mut Inputs {
                assets: &mut self.scene.assets,
                warnings: &mut self.warnings,
                georeferenced: self.terrain.georeferenced,
            };
            weather.fill(
                &self.gpu,
                ruled,
                &mut self.fields,
                [0, 1].map(|store| wanted[store] && !kept[store]),
                now,
                inputs,
            )?;
            // A store that comes or goes takes its water with it.
            let gain = (self.volumes()?[0] - before) / self.fields.grid.cell_area() * f64::from(last.is_some());
            self.fields
                .ledger
                .carried
                .add(if gain > 0.0 { Account::WaterAdded } else { Account::WaterRemoved }, gain.abs());
        }
        self.water.leaves_rain = wanted.contains(&true);
        self.fields.keep(&self.gpu, "blaze", settings.fire().is_some());
        self.revision.fields += 1;
        Ok(())
    }

    /// Once the plants are there: gives fire its fuel and erosion its roots, if either needs them and has none yet.
    pub(super) fn provide_cover(&mut self) -> Result<()> {
        let settings = self.settings();
        let is_wanted = settings.fire().is_some() || (settings.erosion().is_some() && settings.ecosystem().is_some());
        if self.fields.keep(&self.gpu, "plant_cover", is_wanted) && is_wanted {
            let mut commands = Commands::new(&self.gpu);
            self.cover(&mut commands)?;
            commands.submit()?;
        }
        self.keep_appointments(0, false)
    }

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
            commands.submit()
        })
    }

    pub(super) fn resume_clouds(&mut self, saved: &Saved) -> Result<()> {
        let (Some(state), Some(settings)) = (saved.summary.clouds, saved.settings.clouds()) else { return Ok(()) };
        let settings = CloudSettings { cells: state.cells, ..settings.clone() };
        let mut clouds =
            Clouds::new(&self.gpu, &settings, self.locale(&saved.settings), &self.fields.grid, self.time());
        for ((name, _), texture) in state.shapes().into_iter().zip(clouds.arrays()) {
            texture.write(&self.gpu, &saved.arrays[name])?;
        }
        clouds.resume(&self.gpu, &self.fields.bindings(), state)?;
        self.clouds = Some(clouds);
        Ok(())
    }

    /// Records what follows the water's latest step.
    pub(super) fn step_weather(&mut self, commands: &mut Commands, settings: &Settings) -> Result<()> {
        if self.water.ends_spells(1) {
            self.live_spell(commands, settings);
        }
        if self.fields.keeps("plant_cover") && self.water.ends_spells(COVER_SPELLS) {
            self.cover(commands)
        } else {
            Ok(())
        }
    }

    /// Brings the weather and fire up to the water's time, in the middle of a spell.
    pub(super) fn catch_up(&mut self) -> Result<()> {
        if self.water.ends_spells(1) {
            return Ok(());
        }
        let mut commands = Commands::new(&self.gpu);
        self.live_spell(&mut commands, &self.settings().clone());
        commands.submit()?;
        self.water.clock.restart_spell(&self.gpu);
        self.revision.fields += 1;
        Ok(())
    }

    fn live_spell(&mut self, commands: &mut Commands, settings: &Settings) {
        let (weather, around) = (self.weather(settings), self.around(Bindings::new()));
        weather.live(commands, &mut self.fields, self.water.ends_spells(SPREAD_SPELLS), |fields| fields.and(&around));
        if let Some(fire) = self.fire(settings) {
            fire.spread(commands, self.around(self.fields.bindings()), &mut self.fields);
        }
    }

    /// Steps that are short enough for a fire to keep its speed, and for snow and soil to follow the seasons.
    pub(super) fn kept_short(&self, bounds: Bounds) -> Bounds {
        let side = self.fields.grid.cell[0].min(self.fields.grid.cell[1]) as f32;
        let burning = self.fire(self.settings()).map_or(f32::MAX, |fire| fire.longest_spell(side));
        let longest = burning.min(self.weather(self.settings()).longest_spell()) / SPELL_STEPS as f32;
        Bounds { longest: bounds.longest.min(longest.max(1e-6)), ..bounds }
    }

    /// When the clouds next change or a fire is next lit, if ever.
    pub(super) fn next_appointment(&self) -> Option<Duration> {
        let tick = self.clouds.as_ref().and_then(|clouds| clouds.state.calendar.due(clouds.ticks_an_hour()));
        let times = self.settings().fire().into_iter().flat_map(|fire| &fire.ignitions).map(|ignition| ignition.time);
        let stroke = self.settings().fire().and_then(|_| self.next_stroke(self.almanac.lit?));
        let times = times.filter(|time| Some(*time) > self.almanac.lit).chain(stroke);
        times.filter_map(|time| Duration::try_from_secs_f64(time).ok()).chain(tick).min()
    }

    /// The ticks that the clouds are behind the water, whole and part.
    pub(crate) fn ticks_owed(&self) -> f64 {
        self.clouds.as_ref().map_or(0.0, |clouds| clouds.state.calendar.owed(self.time(), clouds.ticks_an_hour()))
    }

    /// Lights the fires that are due, and has the clouds live up to `most` of their ticks. The rest are written off if it `forgives`.
    pub(super) fn keep_appointments(&mut self, most: u32, forgives: bool) -> Result<()> {
        let (owed, now) = (self.ticks_owed().floor(), self.time());
        if let Some(clouds) = self.clouds.as_mut().filter(|_| owed >= 1.0 && most > 0) {
            let lived = most.min(owed as u32);
            clouds.tick(&self.gpu, &self.fields.bindings(), lived)?;
            clouds.state.calendar.settle(if forgives { owed } else { lived.into() });
            self.revision.clouds += 1;
        }
        let lit = self.almanac.lit.replace(now);
        let ignitions = self.settings().fire().map(|fire| fire.ignitions.clone()).unwrap_or_default();
        for ignition in ignitions.iter().filter(|ignition| Some(ignition.time) > lit && ignition.time <= now) {
            self.ignite(self.fields.grid.to_metres(ignition.at).map(|metres| metres as f32), ignition.radius as f32)?;
        }
        for stroke in self.strokes(lit.unwrap_or(-1.0), now) {
            self.put_torch(Torch { centre: stroke.metres, radius: 0.0, least_cover: stroke.least_cover })?;
        }
        Ok(())
    }

    /// `centre` is in metres east and south of the north-west corner. With no `[fire]` nothing catches.
    pub(crate) fn ignite(&mut self, centre: [f32; 2], radius: f32) -> Result<()> {
        self.put_torch(Torch { centre, radius, least_cover: 0.0 })
    }

    fn put_torch(&mut self, torch: Torch) -> Result<()> {
        let Some(fire) = self.fire(self.settings()) else { return Ok(()) };
        let mut commands = Commands::new(&self.gpu);
        fire.ignite(&mut commands, self.around(self.fields.bindings()), &mut self.fields, torch);
        self.revision.fields += 1;
        commands.submit()
    }

    /// The days that the time-lapse has moved the date on.
    pub(crate) fn days_passed(&self) -> f64 {
        self.almanac.days.owed(self.time(), self.settings().weather.days_an_hour())
    }

    /// Adds the clock, the rain's pattern and the clouds' cover.
    pub(crate) fn around(&self, bindings: Bindings) -> Bindings {
        let overcast = self.clouds.as_ref().map_or(&self.fields.nothing, |clouds| &clouds.overcast);
        self.water.bind(bindings).texture("overcast", overcast)
    }

    pub(crate) fn weather<'a>(&self, settings: &'a Settings) -> Weather<'a> {
        Weather {
            settings: &settings.weather,
            snow: settings.snow(),
            moisture: settings.moisture(),
            locale: self.locale(settings),
            calendar: self.almanac.days,
            rainfall: self.rainfall(),
            has_rivers: settings.water().is_some(),
        }
    }

    fn rainfall(&self) -> Rainfall {
        Rainfall { steady: self.water.steady_rain(), ..self.clouds.as_ref().map_or(Rainfall::NONE, Clouds::rainfall) }
    }

    fn fire(&self, settings: &Settings) -> Option<Fire> {
        let years_an_hour =
            settings.ecosystem().map_or(settings.weather.days_an_hour() / 365.25, |ecosystem| ecosystem.time_lapse);
        let capacity = settings.moisture().map_or(1.0, |moisture| moisture.capacity);
        Some(Fire::new(settings.fire()?, self.rainfall(), self.locale(settings).wind, years_an_hour, capacity))
    }

    fn locale(&self, settings: &Settings) -> Locale {
        let (sky, [low, high]) =
            (settings.sky().cloned().unwrap_or_default(), self.terrain.height_range.map(f64::from));
        let around = settings.surroundings(self.terrain.height_range);
        Locale {
            day: sky.day.floor() + sky.hour / 24.0,
            latitude: sky.latitude,
            wind: -sky.upwind() * sky.wind_speed as f32,
            heights: [low.max(settings.sea_level().unwrap_or(low)).min(high), high],
            snow_line: settings.surface().cloned().unwrap_or_default().lasting_snow(&around),
            seed: settings.seed,
        }
    }

    fn recloud(&mut self, settings: &Settings, last: Option<&CloudSettings>) -> Result<()> {
        let Some(wanted) = settings.clouds() else {
            self.clouds = None;
            return Ok(());
        };
        let (locale, now, land) = (self.locale(settings), self.time(), self.fields.bindings());
        let form = |clouds: &CloudSettings| CloudSettings {
            rain: 0.0,
            time_lapse: 0.0,
            opacity: 0.0,
            shafts: 0.0,
            ..clouds.clone()
        };
        let mut kept = self.clouds.take().filter(|clouds| clouds.suits(wanted));
        let is_reformed = kept.is_none() || last.map(form) != Some(form(wanted));
        kept.iter_mut().for_each(|clouds| clouds.retune(wanted, locale, now));
        let clouds =
            self.clouds.insert(kept.unwrap_or_else(|| Clouds::new(&self.gpu, wanted, locale, &self.fields.grid, now)));
        self.revision.clouds += u64::from(is_reformed);
        if is_reformed { clouds.start(&self.gpu, &land) } else { Ok(()) }
    }
}
