//! The effects that read the depth buffer: ambient occlusion, contact shadows and reflections.

use super::vegetation::world_with_plants;
use super::*;
use crate::testing::Extremes;

const SIDE: u32 = 96;

/// The ratio of each pixel's red with these effects to that without them, if it shows the reddish ground in both.
fn darkening(mut world: World) -> Vec<Option<f32>> {
    world.set("picture.bloom=0").unwrap();
    let shot = Shot::whole([SIDE; 2], ViewCamera::of(&world, &world.settings().camera, 1.0), 0.0);
    let [without, with] = [false, true].map(|is_detailed| {
        let quality = QualitySettings { is_detailed, ..QualitySettings::still(crate::scene::Quality::Medium) };
        Renderer::new(world.gpu()).draw(&world, &shot, quality).unwrap().read::<[u8; 4]>(world.gpu()).unwrap()
    });
    let ratio = |([red, green, ..], with): ([u8; 4], [u8; 4])| {
        (red > green && red > 90).then(|| f32::from(with[0]) / f32::from(red))
    };
    without.into_iter().zip(with).map(ratio).collect()
}

#[test]
fn a_plane_does_not_shade_itself_from_any_angle() {
    for (pitch, heading, hour) in [(4, 250, 7), (4, 80, 7), (35, 10, 12), (80, 250, 17)] {
        let view = format!("camera = {{ distance = 30, pitch = {pitch}, heading = {heading} }}\nsky.hour = {hour}");
        let ground = "surface.types = [{ name = 'a', material = 'plain', color = '#e08070' }]";
        let ratios = darkening(sculpted(|x, y| 0.1 * x - 0.05 * y, &format!("{view}\n{ground}")));
        let errors: Vec<_> = ratios.iter().flatten().map(|ratio| (ratio - 1.0).abs()).collect();
        let error = errors.iter().copied().greatest();
        assert!(errors.len() > 2000 && error < 0.025, "{error} in {} pixels at a pitch of {pitch}", errors.len());
    }
}

#[test]
fn a_plant_darkens_the_ground_at_its_foot_even_with_no_shadow_maps() {
    let view = "camera = { target = [320, 320], distance = 7, pitch = 30, heading = 90 }\nvegetation.shadows = false";
    let ratios = darkening(world_with_plants("sagebrush", "320,320,0.8", &format!("{view}\nsky.hour = 12")));
    let count_under = |limit: f32| {
        let rows = || ratios.chunks(SIDE as usize);
        [0..48, 48..96].map(|half| {
            rows().flat_map(|row| row[half.clone()].iter().flatten()).filter(|ratio| **ratio < limit).count()
        })
    };
    // The camera looks east at noon, so the contact shadow falls to the left. The occlusion is fainter, and all around.
    let [occluded, shadowed] = [0.98, 0.7].map(count_under);
    assert!(occluded[1] > 50 && shadowed[0] > 20 && shadowed[0] > 2 * shadowed[1], "{occluded:?} {shadowed:?}");
}

#[test]
fn calm_water_mirrors_a_single_tree_under_it() {
    let reflection = |tree_x: u32| {
        let view = "camera = { target = [320, 320], target_height = 2, distance = 50, pitch = 2, heading = 0 }";
        let tables =
            format!("{view}\nwater.depth = 0.3\nsky = {{ wind_speed = 0, hour = 12 }}\npicture.quality = 'medium'");
        let picture = Picture::of(&world_with_plants("spruce", &format!("{tree_x},320,2.5"), &tables), SIDE);
        // The mean column of some rows, weighted by how much darker each is than the right edge, and the darker ones' count.
        let shape = |rows: std::ops::Range<usize>| {
            let column = |x: usize| rows.clone().map(|y| picture.brightness(x, y)).sum::<i32>() / rows.len() as i32;
            let darkening: Vec<_> = (0..SIDE as usize).map(|x| (column(93) - column(x) - 25).max(0)).collect();
            let moment: i32 = darkening.iter().zip(0..).map(|(darkening, x)| darkening * x).sum();
            (moment as f32 / darkening.iter().sum::<i32>() as f32, darkening.iter().filter(|by| **by > 0).count())
        };
        [shape(34..44), shape(56..66)]
    };
    for [tree, mirrored] in [312, 326].map(reflection) {
        assert!((tree.0 - mirrored.0).abs() < 2.0 && tree.1.abs_diff(mirrored.1) < 6, "{tree:?} {mirrored:?}");
    }
}

#[test]
fn tiles_share_their_bloom_and_exposure_and_see_past_their_seams() {
    let land = "terrain.cells = [64, 64]\ncamera = { pitch = 12, distance = 12 }\n[surface]\n[vegetation]";
    let world = world(&format!("picture = {{ quality = 'medium', bloom = 0.2, auto_exposure = 1 }}\n{land}"));
    // In tests, a picture of 246² pixels takes two rows of tiles, which meet at row 126.
    let tiled = Picture::of(&world, 246);
    let shot = Shot::whole([246; 2], ViewCamera::of(&world, &world.settings().camera, 1.0), 0.0);
    let quality = QualitySettings::still(world.settings().picture.quality);
    // The whole picture takes the same four samples as the tiles, or the aliasing of the grass would swamp a seam.
    let mut renderer = Renderer::new(world.gpu());
    let draw =
        |sample| Picture(renderer.draw(&world, &Shot { sample, ..shot }, quality).unwrap().read(world.gpu()).unwrap());
    let wholes: Vec<_> = crate::render::antialiasing::Sample::rotated_grid().map(draw).collect();
    let row_sum = |picture: &Picture, y: usize| (0..246).map(|x| picture.brightness(x, y)).sum::<i32>();
    let row_error = |y| wholes.iter().map(|whole| row_sum(&tiled, y) - row_sum(whole, y)).sum::<i32>() / (4 * 246);
    let errors: Vec<_> = (110..142).chain([10, 230]).map(row_error).collect();
    assert!(errors.iter().all(|error| error.abs() < 12), "{errors:?}");
}
