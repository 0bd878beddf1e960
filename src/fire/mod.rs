//! Wildfire: a front that crosses each cell at a speed set by its fuel, its dryness, the slope and the wind.
//! It runs once for each spell of water steps, and moves at most two cells in one. docs/fire.md has the model.

use glam::Vec2;

use crate::fields::{Fields, Rainfall};
use crate::gpu::{Bindings, Buffer, Commands, mirror};
use crate::settings::settings;

settings! {
    struct FireSettings {
        /// Off puts every fire out and heals its scar, and keeps these values.
        enabled: bool = true;
        /// The seconds that a fire lives in each second of the water's.
        time_lapse: f64 = 1.0 => unit("×").limits(0.0, 1e4).log_slider(0.1, 100.0);
        /// How fast it crosses thick, dry fuel on the level, with no wind.
        speed: f64 = 0.12 => unit("m/s").limits(1e-4, 100.0).log_slider(0.01, 2.0);
        /// What each metre a second of wind adds to its speed downwind, as a share of that.
        wind: f64 = 0.7 => range(0.0, 5.0);
        /// What a slope of 45° adds to its speed uphill, likewise.
        slope: f64 = 7.0 => range(0.0, 30.0);
        /// The ground's moisture at which nothing burns.
        too_moist: f64 = 0.75 => limits(0.01, 100.0).slider(0.1, 2.0);
        /// How long a scar takes to heal, at the pace of `ecosystem.time_lapse`, or with no ecosystem that of `weather.time_lapse`.
        recovery: f64 = 12.0 => unit("years").limits(3.0, 1e6).log_slider(3.0, 100.0);
        /// How long the fires that are lit at time 0 have already burnt.
        head_start: f64 = 0.0 => unit("s").limits(0.0, 1e5).slider(0.0, 3600.0).at_start();
        /// Fires that are lit on purpose.
        ignitions: Vec<Ignition> = Vec::new() => at_most(256);
    }
}

settings! {
    struct Ignition {
        /// Where it is lit.
        at: [f64; 2] = [0.0; 2] => point().required();
        /// How far around that.
        radius: f64 = 15.0 => unit("m").limits(0.0, 1e7).log_slider(1.0, 500.0);
        /// When, on the water's clock.
        time: f64 = 0.0 => unit("s").limits(0.0, 4e9).slider(0.0, 3600.0);
    }
}

mirror! {
    /// `shaders/fire/fuel.wgsl` explains these.
    pub(crate) struct Fire {
        rainfall: Rainfall,
        wind: [f32; 2],
        speed: f32,
        slope_push: f32,
        time_lapse: f32,
        healing: f32,
        too_moist: f32,
        capacity: f32,
        lead: f32,
        _padding: [f32; 3],
    }
}

mirror! {
    /// `shaders/fire/ignite.wgsl` explains these.
    pub(crate) struct Torch {
        centre: [f32; 2],
        radius: f32,
        least_cover: f32,
    }
}

impl Fire {
    /// `wind` is in m/s, and `capacity` is the soil's room for water.
    pub fn new(settings: &FireSettings, rainfall: Rainfall, wind: Vec2, years_an_hour: f64, capacity: f32) -> Self {
        Self {
            rainfall,
            wind: (wind * settings.wind as f32).into(),
            speed: settings.speed as f32,
            slope_push: settings.slope as f32,
            time_lapse: settings.time_lapse as f32,
            healing: (years_an_hour / 3600.0 / settings.recovery) as f32,
            too_moist: settings.too_moist as f32,
            capacity,
            lead: 0.0,
            _padding: [0.0; 3],
        }
    }

    /// The longest spell in which its front, on a slope of 1 in 2, crosses no more than one cell of this side.
    pub fn longest_spell(&self, side: f32) -> f32 {
        side / (self.speed * self.time_lapse * (1.0 + Vec2::from(self.wind).length() + 0.5 * self.slope_push))
    }

    /// The spells that make up these seconds before time starts, and the fire of each.
    pub fn leading(self, seconds: f32, side: f32) -> (u32, Self) {
        let fire = Self { time_lapse: 1.0, ..self };
        let count = (seconds / fire.longest_spell(side)).ceil().min(4000.0);
        (count as u32, Self { lead: (seconds / count).min(fire.longest_spell(side)), ..fire })
    }

    /// One spell. `around` binds the fields, the clock, the rain's pattern and the clouds.
    pub fn spread(&self, commands: &mut Commands, around: Bindings, fields: &mut Fields) {
        self.run("fire/spread", commands, around, fields);
    }

    pub fn ignite(&self, commands: &mut Commands, around: Bindings, fields: &mut Fields, torch: Torch) {
        let torch = Buffer::structs(commands.gpu(), "torch", &[torch]);
        self.run("fire/ignite", commands, around.buffer("torch", &torch), fields);
    }

    fn run(&self, kernel: &'static str, commands: &mut Commands, around: Bindings, fields: &mut Fields) {
        fields.provide_spare(commands.gpu());
        let bindings = around.constants("fire", self).exchange("blaze", &mut fields.blaze, &mut fields.spare);
        commands.run(kernel, fields.grid.size, &bindings);
    }
}
