//! The tables that change only the picture.

use crate::settings::settings;

settings! {
    struct SkySettings {
        /// Off gives the default daylight, and keeps these values.
        enabled: bool = true;
        /// The solar time: the sun is highest at 12.
        hour: f64 = 16.3 => unit("h").range(0.0, 24.0);
        /// Degrees north of the equator.
        latitude: f64 = 46.0 => unit("°").range(-90.0, 90.0);
        /// The day of the year.
        day: f64 = 235.0 => range(1.0, 366.0);
        /// How much the air veils the far side of the map.
        haze: f64 = 0.2 => range(0.0, 1.0);
        /// Brightens or darkens the picture.
        exposure: f64 = 0.0 => unit("stops").range(-4.0, 4.0);
    }
}

settings! {
    struct VegetationSettings {
        /// Off draws no plants, and keeps these values.
        enabled: bool = true;
        /// The height of a grown tree.
        tree_height: f64 = 22.0 => unit("m").limits(0.01, 500.0).slider(2.0, 60.0);
        /// The distance between trees in the thickest forest.
        tree_spacing: f64 = 10.0 => unit("m").limits(0.01, 1000.0).slider(3.0, 50.0);
        /// The height of the grass.
        grass_height: f64 = 0.45 => unit("m").limits(0.001, 10.0).slider(0.05, 2.0);
        /// The distance between tufts in the thickest grass.
        grass_spacing: f64 = 0.25 => unit("m").limits(0.001, 100.0).slider(0.1, 2.0);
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
    }
}
