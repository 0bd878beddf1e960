//! The look of the seasons.

use super::vegetation::world_with_plants;
use super::*;

/// A climate whose growing season runs from 10 April to 6 November.
const TEMPERATE: &str = "weather.temperature = 9\npicture.seasons = true";

/// The mean colour of what a tree hides of the sky, and the number of those pixels.
fn crown(species: &str, settings: &[&str], side: u32) -> ([f32; 3], usize) {
    let camera = "camera = { target = [320, 320], target_height = 12, distance = 45, pitch = -12, heading = 0 }";
    let mut world =
        world_with_plants(species, "320,320,", &format!("{camera}\n{TEMPERATE}\nsky = {{ hour = 12, haze = 0 }}"));
    settings.iter().for_each(|setting| world.set(setting).unwrap());
    let picture = Picture::of(&world, side);
    let side = side as usize;
    let sky = (0..side * 6 / 10).flat_map(|y| (0..side).map(move |x| (x, y)));
    let differs = |(x, y): &(usize, usize)| {
        picture.at(*x, *y).iter().zip(picture.at(0, *y)).map(|(a, b)| (a - b).abs()).sum::<i32>() > 50
    };
    let hidden: Vec<_> = sky.filter(differs).map(|(x, y)| picture.at(x, y)).collect();
    (
        [0, 1, 2].map(|channel| hidden.iter().map(|pixel| pixel[channel] as f32).sum::<f32>() / hidden.len() as f32),
        hidden.len(),
    )
}

#[test]
fn an_oak_buds_turns_and_sheds_as_a_mesh_and_as_an_impostor() {
    // At draft quality, the larger picture has a mesh.
    for side in [64, 400] {
        let [spring, summer, autumn, winter] =
            [120, 200, 294, 20].map(|day| crown("oak", &[&format!("sky.day={day}")], side));
        let redness = |([red, green, _], _): ([f32; 3], usize)| red / green;
        assert!(redness(summer) < 0.9 && redness(autumn) > 1.2, "{summer:?} {autumn:?}");
        assert!(redness(spring) < 1.0 && spring.0[1] > 1.1 * summer.0[1], "{spring:?} {summer:?}");
        assert!(winter.1 > 0 && winter.1 < summer.1 * 6 / 10, "{winter:?} {summer:?}");
    }
}

#[test]
fn leaves_follow_the_hemisphere_and_the_temperature_and_an_evergreen_keeps_its_own() {
    let cover = |species, settings: &[&str]| crown(species, settings, 64).1 as f32;
    let full = cover("oak", &["sky.day=200"]);
    for (settings, has_leaves) in [
        (["sky.day=20", "picture.seasons=false"], true),
        (["sky.day=20", "sky.latitude=-47"], true),
        (["sky.day=200", "sky.latitude=-47"], false),
        (["sky.day=20", "sky.latitude=3"], true),
        (["sky.day=20", "weather.temperature=21"], true),
        (["sky.day=115", "weather.temperature=2"], false),
    ] {
        // The sun is kept behind the camera, where the sky is even.
        let heading = if settings[1].contains('-') { "camera.heading=180" } else { "camera.heading=0" };
        assert_eq!(cover("oak", &[settings[0], settings[1], heading]) > 0.75 * full, has_leaves, "{settings:?}");
    }
    assert!(cover("spruce", &["sky.day=20"]) > 0.9 * cover("spruce", &["sky.day=200"]));
}

#[test]
fn boughs_hold_snow_only_in_a_frost() {
    let brightness = |temperature: i32| {
        let view = "camera = { target = [320, 320], target_height = 12, distance = 45, pitch = 25 }\nsky = { hour = 12, day = 20 }";
        let tables = format!("{view}\nsnow.depth = 0.2\nweather.temperature = {temperature}\npicture.seasons = true");
        let picture = Picture::of(&world_with_plants("spruce", "320,320,", &tables), 64);
        (20..40).map(|y| picture.brightness(32, y)).sum::<i32>() / 20
    };
    let [frost, thaw] = [2, 13].map(brightness);
    assert!(frost > thaw + 50, "{frost} {thaw}");
}

#[test]
fn grass_dries_in_heat_and_in_winter_and_still_water_freezes() {
    let colour = |ground: &str, temperature: i32, day: u32| {
        let lawn = "surface.types = [{ name = 'a', material = 'grass', color = '#4f8f3a' }]";
        let season =
            format!("picture.seasons = true\nweather.temperature = {temperature}\nsky = {{ day = {day}, hour = 12 }}");
        let picture = Picture::of(&world(&format!("{PLAIN}\n{MAP}\n{lawn}\n{season}\n{ground}")), 16);
        [0, 1, 2].map(|channel| picture.0.iter().map(|pixel| f32::from(pixel[channel])).sum::<f32>() / 256.0)
    };
    let [mild, hot, cold] = [(5, 210), (20, 210), (5, 20)].map(|(temperature, day)| colour("", temperature, day));
    assert!(mild[0] < 0.8 * mild[1] && hot[0] > 0.95 * hot[1] && cold[0] > 0.95 * cold[1], "{mild:?} {hot:?} {cold:?}");
    let [open, frozen] = [14, 0].map(|temperature| colour("water.depth = 5", temperature, 30));
    assert!(frozen[0] > open[0] + 80.0, "{open:?} {frozen:?}");
}

#[test]
fn an_overwintering_forest_is_sown_under_seasonal_snow() {
    let plants = |tables: &str| {
        let forest = "ecosystem = { years = 0, species = ['spruce'] }\nsurface.snow_line = 2000";
        let world = world(&format!("{PLAIN}\n{forest}\n{tables}"));
        let folder = tempfile::tempdir().unwrap();
        world.write_plants(folder.path()).unwrap();
        std::fs::read_to_string(folder.path().join("plants.csv")).unwrap().lines().count() - 1
    };
    let [bare, buried, hardy] = ["", "snow.depth = 0.5", "snow.depth = 0.5\nsurface.overwinter = true"].map(plants);
    assert!(bare > 20 && buried == 0 && hardy == bare, "{bare} {buried} {hardy}");
}
