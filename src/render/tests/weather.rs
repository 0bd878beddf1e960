use super::*;

/// The sun straight overhead, and a breeze.
const NOON: &str = "sky = { hour = 12, latitude = 0, day = 80, wind_speed = 6 }";

#[test]
fn a_cloud_shows_where_it_is_shades_the_ground_under_it_and_is_hidden_by_a_hill() {
    let land = format!("terrain = {{ generator = 'flat', cells = [32, 32], width = 8000 }}\n{NOON}");
    let seen = |opacity: u32, camera: &str| {
        let clouds = format!(
            "clouds = {{ kind = 'cumulus', cover = 0, rain = 0, shafts = 0, opacity = {opacity}, placed = [{{ at = [4000, 4000] }}] }}"
        );
        Picture::of(&world(&format!("{land}\n{clouds}\ncamera = {camera}")), 64)
    };
    // Seen from the side, the one cloud is in the middle of the picture, and (4, 20) is clear sky.
    let [clear, clouded] = [0, 1].map(|opacity| seen(opacity, "{ target_height = 1300, distance = 7000, pitch = 0 }"));
    assert!(clouded.at(32, 32)[0] > clear.at(32, 32)[0] + 15 && clouded.at(4, 20) == clear.at(4, 20));
    let [clear, clouded] = [0, 1].map(|opacity| seen(opacity, "{ distance = 400, pitch = 60 }"));
    assert!(clouded.brightness(32, 32) < clear.brightness(32, 32) * 2 / 3);

    // A steep hillside fills this view at night, so the clouds behind it must make no difference.
    let wall = |cover: f64| {
        let tables = format!(
            "clouds = {{ cover = {cover}, rain = 0, shafts = 0, base = 100, thickness = 400 }}\nsky.hour = 23.9\nsky.moon_phase = 0\ncamera = {{ distance = 20, target_height = 40, heading = 90, pitch = 30 }}"
        );
        Picture::of(&sculpted(|x, _| (x - 320.0).max(0.0) * 9.0, &tables), 32)
    };
    // A cover over 0.45 would make the sky overcast, and dim the light on the hillside.
    assert!(wall(0.0).distance(&wall(0.45)) < 1.0);
}

#[test]
fn a_lake_mirrors_a_cloud_and_a_block_from_above_keeps_only_its_own() {
    let seen = |opacity: u32, tables: &str| {
        let land = "terrain = { generator = 'flat', cells = [32, 32], width = 8000 }\nwater.depth = 50";
        let air = "sky = { hour = 12, latitude = 0, day = 80, wind_speed = 0 }\nclouds.rain = 0\nclouds.shafts = 0";
        Picture::of(&world(&format!("{land}\n{air}\nclouds.opacity = {opacity}\n{tables}")), 64)
    };
    // The cloud is as far above the horizon as the middle of the picture is below it.
    let lake = "clouds.cover = 0\nclouds.kind = 'cumulus'\nclouds.placed = [{ at = [4000, 7500] }]\n\
        camera = { target = [4000, 1500], target_height = 50, distance = 100, heading = 0, pitch = 12 }";
    let [clear, clouded] = [0, 1].map(|opacity| seen(opacity, lake));
    assert!(clouded.at(32, 32)[0] > clear.at(32, 32)[0] + 15 && clouded.at(2, 32) == clear.at(2, 32));

    let [clear, clouded] =
        [0, 1].map(|opacity| seen(opacity, "clouds.cover = 1\ncamera = { pitch = 80, distance = 30000 }"));
    // From high above, clouds cover the block of land in the middle, but not the backdrop beside it at column 4.
    assert!(clouded.at(32, 32)[0] > clear.at(32, 32)[0] + 40 && clouded.at(4, 32) == clear.at(4, 32));
}

#[test]
fn clouds_move_no_further_across_a_tick_than_between_two() {
    for kind in ["automaton", "cumulus", "noise"] {
        let mut world = world(&format!(
            "{PLAIN}\n{NOON}\ncamera = {{ pitch = -35, distance = 5, field_of_view = 90 }}\npicture.particles = false\nclouds = {{ kind = '{kind}', cover = 0.4 }}"
        ));
        let mut renderer = Renderer::new(world.gpu());
        // The cloud simulation steps, or ticks, every 15 s. The pictures are at 12, 14, 16 and 18 s.
        let pictures = [12.0, 2.0, 2.0, 2.0].map(|seconds| {
            world.advance(seconds).unwrap();
            Picture(renderer.render(&world, 96, 96).unwrap())
        });
        let [before, across, after] = [0, 1, 2].map(|index| pictures[index].distance(&pictures[index + 1]));
        println!("{kind}: {before:.2}, {across:.2}, {after:.2}");
        assert!(before > 0.2 && across < 1.3 * before.max(after));
    }
}

#[test]
fn a_fire_glows_at_night_and_has_flames_and_smoke() {
    let night = |tables: &str| {
        let fire = "fire = { head_start = 20, ignitions = [{ at = [320, 320], radius = 30 }] }";
        Picture::of(
            &world(&format!("{PLAIN}\nsky.hour = 23\ncamera = {{ distance = 200, pitch = 10 }}\n{fire}\n{tables}")),
            96,
        )
    };
    let [whole, bare] = ["", "picture.particles = false"].map(night);
    // The fire is at the middle pixel, (4, 90) is ground far from it, and (48, 38) is in the flames above it.
    let [red, _, blue] = bare.at(48, 48);
    assert!(red > 150 && red > 2 * blue && bare.brightness(4, 90) < 200);
    assert!(whole.brightness(48, 38) > bare.brightness(48, 38) + 20);
}

#[test]
fn smoke_leans_downwind_high_over_the_flames() {
    let smoke = |wind_from: u32| {
        let [with, without] = [true, false].map(|shown| {
            let fire = "fire = { head_start = 20, ignitions = [{ at = [320, 320], radius = 30 }] }";
            let camera = "camera = { distance = 700, heading = 0, pitch = 0, target_height = 100 }";
            let sky = format!("sky = {{ hour = 12, wind_speed = 3, wind_from = {wind_from} }}");
            Picture::of(&world(&format!("{PLAIN}\n{sky}\n{camera}\n{fire}\npicture.particles = {shown}")), 64)
        });
        // Compare only the sky from 100 m up, which no flame reaches.
        [0..28, 36..64].map(|columns| {
            let pixels = columns.flat_map(|x| (0..32).map(move |y| (x, y)));
            pixels.map(|(x, y)| (with.brightness(x, y) - without.brightness(x, y)).abs()).sum::<i32>()
        })
    };
    // Each pair is how much smoke changes the west and the east of the sky, in a west wind and then in an east wind.
    let [[west, east], [blown_west, blown_east]] = [270, 90].map(smoke);
    assert!(east > 500 + 5 * west && blown_west > 500 + 5 * blown_east, "{west} {east} {blown_west} {blown_east}");
}

#[test]
fn rain_and_snow_fall_only_under_cloud_and_spray_only_at_a_fall() {
    // This is how much the particles change a world's picture.
    let particles = |make: &dyn Fn(&str) -> World| {
        let [with, without] =
            [true, false].map(|shown| Picture::of(&make(&format!("picture.particles = {shown}")), 160));
        with.distance(&without)
    };
    let falling = |cover: u32, temperature: i32| {
        particles(&|shown| {
            world(&format!(
                "{PLAIN}\nwater.rain = 20\nclouds = {{ kind = 'noise', cover = {cover} }}\nweather.temperature = {temperature}\nsnow.depth = 0\ncamera.distance = 30\n{shown}"
            ))
        })
    };
    assert!(falling(0, 20) == 0.0 && falling(1, 20) > 0.02 && falling(1, -30) > 0.02);
    // The river runs east over a step 20 m long whose gradient is `height`. At 0 the ground is level.
    let spray = |height: f32| {
        particles(&|shown| {
            let river = "water = { sources = [{ at = [280, 320], radius = 30, flow = 300 }], edges = 'open' }\ncamera = { distance = 150, heading = 270 }";
            let mut world = sculpted(
                |x, _| height * (330.0 - x).clamp(0.0, 20.0),
                &format!("{river}\npicture.quality = 'medium'\n{shown}"),
            );
            world.advance(30.0).unwrap();
            world
        })
    };
    assert!(spray(0.0) == 0.0 && spray(1.5) > 0.2);
}

#[test]
fn snow_shows_on_untextured_ground() {
    let snowy = |depth: u32| Picture::of(&world(&format!("{PLAIN}\n{MAP}\n{NOON}\nsnow.depth = {depth}")), 16);
    assert!(snowy(1).brightness(8, 8) > snowy(0).brightness(8, 8) + 60);
}

#[test]
fn haze_under_a_cloud_is_brighter_in_the_sun_and_the_moon_lights_clouds_by_night() {
    let seen = |sky: &str, keys: &str| {
        let land = "terrain = { generator = 'flat', cells = [32, 32], width = 8000 }";
        let clouds =
            format!("clouds = {{ kind = 'cumulus', cover = 0, rain = 0, placed = [{{ at = [4000, 4000] }}], {keys} }}");
        Picture::of(
            &world(&format!(
                "{land}\n{sky}\n{clouds}\ncamera = {{ target_height = 1300, distance = 5000, pitch = 0 }}"
            )),
            64,
        )
    };
    let [plain, hazy] = ["shafts = 0", "shafts = 1"].map(|keys| seen(NOON, keys));
    // This is the light that haze adds to a column below the cloud. Column 32 is in its shadow, and column 6 is not.
    let added = |x: usize| (42..50).map(|y| hazy.brightness(x, y) - plain.brightness(x, y)).sum::<i32>();
    assert!(added(6) > added(32) + 8, "{} beside the cloud, and {} under it", added(6), added(32));

    let night = "sky = { hour = 0, latitude = 0, day = 80, moon_phase = 0.5 }";
    let [clear, clouded] = ["opacity = 0", "opacity = 1"].map(|keys| seen(night, keys));
    assert!(clouded.brightness(32, 30) > clear.brightness(32, 30) + 10);
}

#[test]
fn cirrus_veils_the_sky_between_other_clouds_and_a_raining_cloud_is_darker() {
    let sky = |clouds: &str| {
        let view = "camera = { pitch = -60, distance = 10, field_of_view = 90 }\nsky.hour = 10";
        Picture::of(&world(&format!("{PLAIN}\n{view}\npicture.particles = false\nclouds = {{ {clouds} }}")), 96)
    };
    let [plain, veiled, raining] =
        ["rain = 0", "rain = 0, cirrus = 0.6", "rain = 20"].map(|more| sky(&format!("cover = 0.45, {more}")));
    let is_blue = |pixel: &&[u8; 4]| i32::from(pixel[2]) > i32::from(pixel[0]) + 60;
    let [before, after] = [&plain, &veiled].map(|picture| picture.0.iter().filter(is_blue).count());
    assert!(before > 500 && (before / 10..before * 8 / 10).contains(&after), "{before}, {after}");
    let darker = plain.0.iter().zip(&raining.0).filter(|(dry, wet)| i32::from(wet[1]) < i32::from(dry[1]) - 12).count();
    assert!(darker > 300, "{darker}");
}

#[test]
fn a_veil_alone_looks_as_it_does_over_an_empty_volume_and_draft_leaves_it_out() {
    let sky = |quality: &str, clouds: &str| {
        let view = "camera = { pitch = -60, distance = 10, field_of_view = 90 }\nsky.hour = 10";
        Picture::of(&world(&format!("{PLAIN}\n{view}\npicture.quality = '{quality}'\n{clouds}")), 48)
    };
    let veil =
        |shafts: f64| format!("clouds = {{ cover = 0, orographic = 0, rain = 0, cirrus = 0.6, shafts = {shafts} }}");
    let differing = |one: &Picture, other: &Picture| {
        one.0.iter().zip(&other.0).filter(|(one, other)| one[0].abs_diff(other[0]) > 2).count()
    };
    let alone = sky("medium", &veil(0.0));
    // The faintest haze makes the volume be marched.
    assert_eq!(differing(&alone, &sky("medium", &veil(1e-6))), 0);
    assert!(differing(&alone, &sky("medium", "")) > 500);
    assert_eq!(differing(&sky("draft", &veil(0.0)), &sky("draft", "")), 0);
}
