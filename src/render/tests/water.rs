//! The look of water.

use super::*;
use crate::fields::SurfaceWater;

fn blueness([red, _, blue]: [i32; 3]) -> i32 {
    blue - red
}

#[test]
fn north_is_up_and_water_gets_bluer_and_darker_with_depth() {
    let pools = "water.pools = [{ from = [0, 320], to = [320, 640], level = 20 }, { from = [320, 320], to = [640, 640], level = 0.6 }]";
    let picture = Picture::of(&world(&format!("{PLAIN}\n{MAP}\n{pools}")), 64);
    // The deep pool is the north-west quarter of the map, the shallow one is the north-east, and the south is dry.
    let [deep, shallow, dry] = [(16, 16), (48, 16), (32, 48)].map(|(x, y)| picture.at(x, y));
    assert!(
        blueness(deep) > blueness(shallow) && blueness(shallow) > blueness(dry) + 10,
        "{deep:?} {shallow:?} {dry:?}"
    );
    assert!(deep[1] < shallow[1]);
}

#[test]
fn a_film_of_rain_is_not_painted_as_water_and_a_stream_one_cell_wide_is() {
    assert!(blueness(Picture::of(&world(&format!("{PLAIN}\n{MAP}\nwater.depth = 0.01")), 8).at(4, 4)) < 0);

    let water = "water = { sources = [{ at = [322.5, 630], flow = 3 }], edges = 'open' }";
    // The valley runs south along column 64 of the map's 128.
    let mut valley = sculpted(|x, y| 0.3 * (x - 322.5).abs() - 0.004 * y, &format!("{MAP}\n{water}"));
    valley.advance(600.0).unwrap();
    let depths = valley.layer(crate::Layer::Water).unwrap();
    assert!(depths.at(64, 64) > 0.1 && depths.at(63, 64) + depths.at(65, 64) < 0.01, "{}", depths.at(64, 64));
    // The stream must also show when it is half a pixel wide.
    for side in [256, 64] {
        let picture = Picture::of(&valley, side);
        let [river, bank] = [0, 4].map(|aside| picture.at(side as usize / 2 + aside, side as usize / 2));
        assert!(blueness(river) > blueness(bank) + 10 && river[0] + 20 < bank[0], "{river:?} {bank:?}");
    }
}

#[test]
fn a_still_lake_mirrors_a_cliff_where_geometry_puts_it() {
    let surface = "surface.types = [{ name = 'a', color = '#ff2000' }]\nsky = { hour = 12, wind_speed = 0 }\npicture.quality = 'medium'";
    let camera = "camera = { target = [320, 540], target_height = 0, distance = 400, heading = 0, pitch = 2 }";
    let world = sculpted(|_, y| if y < 100.0 { 60.0 } else { -30.0 }, &format!("{surface}\n{camera}\nwater.level = 0"));
    let picture = Picture::of(&world, 200);
    // The red cliff meets the lake near the middle of the 200 rows, so its reflection must reach as far below as it
    // does above.
    let red: Vec<_> = (0..200).filter(|y| blueness(picture.at(100, *y)) < -20).collect();
    let above = 100 - red[0];
    let below = red[red.len() - 1] - 99;
    assert!(above > 35 && above.abs_diff(below) <= 3, "{above} {below}");
}

#[test]
fn ripples_travel_at_the_speed_of_the_flow() {
    let water =
        "water = { depth = 3, manning = 0, edges = 'wrap' }\nsky = { hour = 12, latitude = 25, wind_speed = 0 }";
    let world = world(&format!("{PLAIN}\ncamera = {{ map = true, distance = 27.475 }}\n{water}"));
    // A texel is the bed, the depth, and the velocity east and south. The texture has a border of one cell.
    world.fields().texture::<SurfaceWater>().write(world.gpu(), &vec![[0f32, 3.0, 2.0, 0.0]; 66 * 66]).unwrap();
    let mut renderer = Renderer::new(world.gpu());
    let [early, late] = [1.0, 1.3]
        .map(|seconds| Picture(renderer.render_at(&world, &world.settings().camera, [200; 2], seconds).unwrap()));
    // This compares the pictures with the later one moved west by `shift` − 10 pixels.
    let mismatch = |shift: &usize| {
        let pixels = crate::raster::cells([170, 200]).map(|[x, y]| [x as usize + 10, y as usize]);
        pixels.map(|[x, y]| (early.brightness(x, y) - late.brightness(x + shift - 10, y)).abs()).sum::<i32>()
    };
    // A pixel is 0.1 m, so 0.3 s at 2 m/s is 6 of them.
    assert_eq!((0..30).min_by_key(mismatch), Some(10 + 6));
}

#[test]
fn foam_from_a_rapid_rides_the_current_for_its_life_and_stays_on_the_water() {
    // A channel 200 m wide runs east at 2 m/s. Only from 100 to 120 m is it shallow enough for whitewater.
    let reach = |life: u32| {
        let [with, without] = [life, 0].map(|life| {
            let camera =
                "camera = { target = [320, 320], distance = 18300, field_of_view = 2, heading = 0, pitch = 90 }";
            let picture = format!("picture = {{ quality = 'medium', foam_life = {life} }}");
            let world = world(&format!("{PLAIN}\n{camera}\n{picture}\nwater.depth = 0\nsky.hour = 12"));
            // A texel is the bed, the depth, and the velocity east and south. The texture has a border of one cell.
            let water = crate::raster::cells([66; 2]).map(|[x, y]| match (x, y) {
                (11..=12, 23..=42) => [0f32, 0.15, 4.0, 0.0],
                (_, 23..=42) => [0.0, 0.6, 2.0, 0.0],
                _ => [0.0; 4],
            });
            world.fields().texture::<SurfaceWater>().write(world.gpu(), &water.collect::<Vec<_>>()).unwrap();
            Picture::of(&world, 128)
        });
        let pixels = crate::raster::cells([128; 2]).map(|pixel| pixel.map(|place| place as usize));
        let foam: Vec<_> = pixels.filter(|[x, y]| with.brightness(*x, *y) > without.brightness(*x, *y) + 3).collect();
        // A pixel is 5 m, so the rapid starts at column 20 and the channel spans rows 44 to 84. The result is the
        // metres that foam reaches beyond the rapid.
        assert!(foam.iter().all(|[x, y]| *x >= 17 && (42..86).contains(y)), "{foam:?}");
        5.0 * foam.iter().map(|[x, _]| *x).max().unwrap() as f32 - 120.0
    };
    // Lifetimes vary by a fifth, and a patch of foam gets too faint to see before its life ends.
    let [short, long] = [30, 90].map(reach);
    assert!((35.0..80.0).contains(&short) && (105.0..225.0).contains(&long), "{short} {long}");
}

#[test]
fn water_on_a_steep_face_falls_in_white_streaks_that_run_down_it() {
    // A sheet runs south down a face of 60°, toward the camera.
    let picture = |speed: f32| {
        let camera = "camera = { target = [320, 320], distance = 60, heading = 0, pitch = 10, field_of_view = 30 }";
        let tables = format!("{camera}\npicture = {{ quality = 'medium', particles = false }}\nsky.hour = 12");
        let world = sculpted(|_, y| -1.73 * y, &format!("{tables}\nwater.depth = 0"));
        let texture = world.fields().texture::<SurfaceWater>();
        // A texel is the bed, the depth, and the velocity east and south.
        let texels: Vec<[f32; 4]> = texture.read(world.gpu()).unwrap();
        texture
            .write(world.gpu(), &texels.iter().map(|[bed, ..]| [*bed, 0.5, 0.0, speed]).collect::<Vec<_>>())
            .unwrap();
        Picture::of(&world, 96)
    };
    let [falling, creeping] = [5.0, 0.2].map(picture);
    let pixels = || crate::raster::cells([80; 2]).map(|pixel| pixel.map(|place| place as usize + 6));
    let brightness = |picture: &Picture| pixels().map(|[x, y]| picture.brightness(x, y)).sum::<i32>() / 6400;
    assert!(brightness(&falling) > brightness(&creeping) + 150, "{} {}", brightness(&falling), brightness(&creeping));
    let [across, down] = [[3, 0], [0, 3]].map(|[right, lower]| {
        pixels().map(|[x, y]| (falling.brightness(x, y) - falling.brightness(x + right, y + lower)).abs()).sum::<i32>()
    });
    assert!(across > 2 * down, "{across} {down}");
}
