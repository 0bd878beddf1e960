//! The place of clouds, snow, soil water and fire in a world: what each reads of the rest, and when it runs.
//! `fire.rs` has how a fire is lit.

use super::World;
use crate::error::Result;
use crate::fields::{Account, Inputs, Rainfall};
use crate::gpu::{Bindings, Commands};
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
        let inputs = &mut Inputs::new(&mut self.scene.assets, &mut self.warnings, self.terrain.georeferenced);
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
            let inputs = &mut Inputs::new(&mut self.scene.assets, &mut self.warnings, self.terrain.georeferenced);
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
        self.water.soil_room = settings.moisture().map_or(1.0, |moisture| moisture.capacity as f32);
        self.fields.keep(&self.gpu, "blaze", settings.fire().is_some());
        self.revision.fields += 1;
        Ok(())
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

    pub(super) fn rainfall(&self) -> Rainfall {
        Rainfall { steady: self.water.steady_rain(), ..self.clouds.as_ref().map_or(Rainfall::NONE, Clouds::rainfall) }
    }

    pub(super) fn locale(&self, settings: &Settings) -> Locale {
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
