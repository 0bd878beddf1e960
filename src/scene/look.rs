//! The tables of the picture. The weather reads the sky's time, place and wind too.

use crate::settings::{choice, settings};
use crate::surface::{Climate, check_expression};

/// The latitude of a terrain with no position, in degrees: that of the Alps.
pub(super) const DEFAULT_LATITUDE: f64 = 46.0;

choice! {
    enum Quality { Auto = "auto", Draft = "draft", Medium = "medium", High = "high" }
}

choice! {
    enum Surround { Auto = "auto", Block = "block", Sea = "sea", Horizon = "horizon" }
}

settings! {
    struct SkySettings {
        /// Off gives the default daylight, and keeps these values.
        enabled: bool = true;
        /// The solar time: the sun is highest at 12.
        hour: f64 = 16.3 => unit("h").range(0.0, 24.0);
        /// Degrees north of the equator. By default that of a georeferenced terrain, or else 46.
        latitude: Option<f64> = None => unit("°").range(-90.0, 90.0).suggest(&[DEFAULT_LATITUDE]);
        /// The day of the year.
        day: f64 = 235.0 => range(1.0, 366.0);
        /// 0 and 1 are a new moon, and 0.5 is a full one. The moon follows the sun by this fraction of a day.
        moon_phase: f64 = 0.42 => range(0.0, 1.0);
        /// Dust and droplets in the air. 0.2 is a clear day, and 1 hides hills 15 km away. Below 0.2, the aerial
        /// perspective of clear air fades too.
        haze: f64 = 0.2 => range(0.0, 1.0);
        /// How thickly fog lies in the valleys. At 1 the eye sees 200 m along their floors.
        fog: f64 = 0.0 => range(0.0, 1.0);
        /// The height over a valley's floor at which fog has thinned to about a third. By default 4% of the land's
        /// height.
        fog_depth: Option<f64> = None => unit("m").limits(1e-3, 1e5).log_slider(2.0, 500.0).suggest(&[50.0]);
        /// Where the wind comes from, clockwise from north. It moves clouds, fire, waves and plants, and lays snow and
        /// dunes.
        wind_from: f64 = 270.0 => unit("°").limits(-360.0, 360.0).slider(0.0, 360.0);
        /// The wind speed. At 0, lakes are as smooth as mirrors.
        wind_speed: f64 = 3.0 => unit("m/s").limits(0.0, 100.0).slider(0.0, 25.0);
        /// Brightens or darkens the picture.
        exposure: f64 = 0.0 => unit("stops").range(-4.0, 4.0);
    }
}

settings! {
    struct VegetationSettings {
        /// Off draws no plants, and keeps these values.
        enabled: bool = true;
        /// The height of the grass.
        grass_height: f64 = 0.45 => unit("m").limits(0.001, 10.0).slider(0.05, 2.0);
        /// The distance between tufts in the thickest grass.
        grass_spacing: f64 = 0.25 => unit("m").limits(0.001, 100.0).slider(0.1, 2.0);
        /// The fraction of the tufts that are flowers. They grow in patches.
        flowers: f64 = 0.06 => range(0.0, 1.0);
        /// Whether plants cast shadows with their own shapes. Off leaves only the soft shade of the canopy.
        shadows: bool = true;
    }
}

settings! {
    struct WaveSettings {
        /// Off leaves the sea level, and keeps these values.
        enabled: bool = true;
        /// The significant wave height in open water: the mean of the highest third.
        height: f64 = 1.4 => unit("m").limits(0.0, 30.0).slider(0.0, 6.0);
        /// The time between the crests of the strongest waves.
        period: f64 = 7.0 => unit("s").limits(1.0, 30.0).slider(3.0, 16.0);
        /// Where they come from, clockwise from north. By default `sky.wind_from`.
        from: Option<f64> = None => unit("°").limits(-360.0, 360.0).slider(0.0, 360.0).suggest(&[270.0]);
        /// How far the directions of the waves scatter about that. A swell from afar has about 10°.
        spread: f64 = 25.0 => unit("°").range(0.0, 90.0);
    }
}

settings! {
    struct CameraSettings {
        /// The map point that the camera looks at. By default the map's centre.
        target: Option<[f64; 2]> = None => point();
        /// The height of that point. By default on the ground.
        target_height: Option<f64> = None => unit("m").limits(-1e7, 1e7);
        /// How far the camera is from it. By default the map fills the picture.
        distance: Option<f64> = None => unit("m").limits(1e-3, 1e9).log_slider(2.0, 100_000.0).suggest(&[2000.0]);
        /// The direction of view, clockwise from north.
        heading: f64 = 25.0 => unit("°").limits(-360.0, 360.0).slider(0.0, 360.0);
        /// How steeply the camera looks down.
        pitch: f64 = 30.0 => unit("°").range(-90.0, 90.0);
        /// The angle from the bottom of the picture to the top.
        field_of_view: f64 = 40.0 => unit("°").range(1.0, 120.0);
        /// Looks straight down with north up, and no perspective, haze or fog. `target` and `distance` still choose the
        /// part shown.
        map: bool = false;
        /// Lets the eye go under the sea, and puts the target on its floor.
        dive: bool = false;
        /// Stands at `target`, with the eye 1.7 m over the ground or the water. `distance` and `target_height` are then
        /// ignored.
        walk: bool = false;
        /// Starts a film at the path's first waypoint, and not at this view.
        from_path: bool = false;
        /// Views that `render --frames` flies through after this one, at even intervals.
        path: Vec<Waypoint> = Vec::new() => at_most(MAX_WAYPOINTS);
    }
}

pub(crate) const MAX_WAYPOINTS: usize = 256;

settings! {
    struct Waypoint {
        /// The map point to look at. Any key that is left out keeps its previous value.
        target: Option<[f64; 2]> = None => point();
        /// The height of that point. By default a new target is on the ground.
        target_height: Option<f64> = None => unit("m").limits(-1e7, 1e7);
        /// How far the camera is from it.
        distance: Option<f64> = None => unit("m").limits(1e-3, 1e9).log_slider(2.0, 100_000.0).suggest(&[2000.0]);
        /// The direction of view. It turns through every degree between, so 360 more is a whole circle.
        heading: Option<f64> = None => unit("°").limits(-36_000.0, 36_000.0).slider(0.0, 720.0);
        /// How steeply the camera looks down.
        pitch: Option<f64> = None => unit("°").range(-90.0, 90.0).suggest(&[30.0]);
        /// The angle from the bottom of the picture to the top.
        field_of_view: Option<f64> = None => unit("°").range(1.0, 120.0).suggest(&[40.0]);
        /// As `camera.walk`. Between two waypoints that walk, the eye follows the ground.
        walk: Option<bool> = None;
        /// The solar time. Past 24 is the next day.
        hour: Option<f64> = None => unit("h").limits(0.0, 2400.0).slider(0.0, 48.0).suggest(&[12.0]);
        /// As `surface.climate`.
        climate: Option<Climate> = None;
        /// As `dla.shown`.
        growth: Option<f64> = None => range(0.0, 1.0).suggest(&[1.0]);
    }
}

impl CameraSettings {
    /// The view at each waypoint of the path, each of which keeps from the one before what it leaves out.
    pub fn waypoint_views(&self) -> impl Iterator<Item = Self> {
        self.path.iter().scan(self.clone(), |view, point| {
            *view = Self {
                target: point.target.or(view.target),
                target_height: point.target_height.or(view.target_height.filter(|_| point.target.is_none())),
                distance: point.distance.or(view.distance),
                heading: point.heading.unwrap_or(view.heading),
                pitch: point.pitch.unwrap_or(view.pitch),
                field_of_view: point.field_of_view.unwrap_or(view.field_of_view),
                walk: point.walk.unwrap_or(view.walk),
                ..view.clone()
            };
            Some(view.clone())
        })
    }

    /// Adds this view to the end of its own path, to be reached by the shorter turn. A film starts at the first one
    /// added.
    pub fn bookmark(&mut self) {
        let last_heading = self.waypoint_views().last().map_or(self.heading, |view| view.heading);
        self.from_path |= self.path.is_empty();
        self.path.push(Waypoint {
            target: self.target,
            target_height: self.target_height.filter(|_| !self.walk),
            distance: self.distance.filter(|_| !self.walk),
            heading: Some(self.heading + 360.0 * ((last_heading - self.heading) / 360.0).round().clamp(-99.0, 99.0)),
            pitch: Some(self.pitch),
            field_of_view: Some(self.field_of_view),
            walk: Some(self.walk),
            ..Default::default()
        });
    }
}

choice! {
    enum FloodMap { Depth = "depth", Speed = "speed", Hazard = "hazard", Arrival = "arrival" }
}

settings! {
    struct PictureSettings {
        /// How much work goes into a picture. `auto` is `high` for a saved picture. In the window it is the best that
        /// holds 30 frames a second, or `draft` on a software adapter.
        quality: Quality = Quality::Auto;
        /// A saved picture is drawn this many times as wide, and averaged down. By default 2 at `high` quality, and
        /// otherwise 1.
        supersampling: Option<u32> = None => range(1.0, 4.0).suggest(&[2.0]);
        /// The fraction of the light that spreads into a glow around bright things. `draft` has none.
        bloom: f64 = 0.015 => limits(0.0, 1.0).slider(0.0, 0.3);
        /// How far the exposure follows what is in view. At 0 it follows only the sun, and at 1 the picture's mean is a
        /// middle grey. `sky.exposure` is added to it.
        auto_exposure: f64 = 0.0 => range(0.0, 1.0);
        /// Multiplies the stops by which each pixel is over or under a middle grey.
        contrast: f64 = 1.0 => limits(0.25, 3.0).slider(0.6, 1.6);
        /// The strength of colours. 0 gives greys.
        saturation: f64 = 1.0 => limits(0.0, 4.0).slider(0.0, 2.0);
        /// The white balance, from blue at -1 to amber at 1.
        warmth: f64 = 0.0 => range(-1.0, 1.0);
        /// What lies around the map: nothing, so that it is a cut `block`; an open `sea`; or more land out to a
        /// `horizon`. `auto` is a sea around an island, and otherwise a block.
        surround: Surround = Surround::Auto;
        /// Colours the land by an input of the surface rules, such as `slope`, or by any expression of them.
        overlay: Option<String> = None => checked(check_expression).excludes("overlay_type");
        /// Colours the land by the weight of the terrain type that has this name.
        overlay_type: Option<String> = None => excludes("overlay");
        /// Colours the flooded land by the greatest `depth`, `speed` or `hazard` so far, or by the time of `arrival`.
        flood_map: Option<FloodMap> = None;
        /// The values at the two ends of the overlay's scale. By default the expression's range over the usual values
        /// of its inputs.
        overlay_range: Option<[f64; 2]> = None => suggest(&[0.0, 1.0]);
        /// How many times as far light gets through water as it does in a mountain lake. A coral sea has about 4.
        water_clarity: f64 = 1.0 => limits(0.01, 1000.0).log_slider(0.2, 10.0);
        /// How steeply the beds of rock are drawn to dip toward the south-east. It does not tilt those that erode.
        dip: f64 = 2.0 => unit("°").range(-60.0, 60.0);
        /// Shows the season of `sky.day` at each height: buds, autumn colour, bare branches, snow on boughs, dry grass
        /// and ice on lakes. The temperatures are those of `[weather]`.
        seasons: bool = false;
        /// Draws flames, smoke, drifting foam, spray, rain and falling snow.
        particles: bool = true;
        /// How long a patch of foam drifts with the current before it is gone. 0 gives none.
        foam_life: f64 = 15.0 => unit("s").limits(0.0, 120.0).slider(0.0, 60.0);
        /// Draws each plant as the circle in which it competes: red if it dominates a neighbour, yellow if it is old,
        /// and otherwise green.
        circles: bool = false;
        /// Draws lines of equal height, with every fifth heavier.
        contours: bool = false;
        /// The height between contours, if `contours` is on. By default a round number that gives about 30.
        contour_interval: Option<f64> = None => unit("m").limits(1e-4, 1e5).log_slider(1.0, 500.0).suggest(&[50.0]);
    }
}
