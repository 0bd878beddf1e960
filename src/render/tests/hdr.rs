//! Radiance is linear until one pass tone-maps it.

use super::*;
use crate::testing::Extremes;

const SIDE: u32 = 48;

fn linear(world: &World) -> Vec<[f32; 4]> {
    Renderer::new(world.gpu()).render_linear(world, SIDE, SIDE).unwrap()
}

/// Grey ground that fills the picture.
fn grey(color: &str, picture: &str) -> Picture {
    let ground = format!("surface.types = [{{ name = 'a', color = '{color}' }}]");
    Picture::of(&world(&format!("{PLAIN}\n{MAP}\n{ground}\npicture = {{ {picture} }}")), 16)
}

/// Over a background B, any number of layers blended in linear light give C + T·B, with the same C and T for every B.
#[test]
fn smoke_blends_in_linear_light() {
    let over = |color: &str, has_smoke: bool| {
        let fire = "fire = { head_start = 20, ignitions = [{ at = [320, 320], radius = 30 }] }";
        let view = "camera = { distance = 700, pitch = 60 }\nsky = { hour = 12, wind_speed = 3 }";
        let ground = format!("surface.types = [{{ name = 'a', color = '{color}', grass = 1 }}]");
        linear(&world(&format!("{PLAIN}\n{fire}\n{view}\n{ground}\npicture.particles = {has_smoke}")))
    };
    let [bare, smoky] =
        [false, true].map(|has_smoke| ["#202020", "#808080", "#e0e0e0"].map(|color| over(color, has_smoke)));
    let transmittance = |pixel: usize, from: usize| {
        (smoky[from + 1][pixel][1] - smoky[from][pixel][1]) / (bare[from + 1][pixel][1] - bare[from][pixel][1])
    };
    let is_hazy_ground =
        |pixel: &usize| bare[2][*pixel][1] > 2.0 * bare[1][*pixel][1] && (0.2..0.8).contains(&transmittance(*pixel, 1));
    let pixels: Vec<_> = (0..bare[0].len()).filter(is_hazy_ground).collect();
    assert!(pixels.len() > 20, "{}", pixels.len());
    let error = pixels.iter().map(|pixel| (transmittance(*pixel, 0) - transmittance(*pixel, 1)).abs()).greatest();
    assert!(error < 0.02, "{error}");
}

#[test]
fn linear_pixels_have_the_exposure_and_each_surfaces_depth() {
    let view = |stops: f32| {
        linear(&world(&format!(
            "{PLAIN}\nsky.exposure = {stops}\ncamera = {{ distance = 100, pitch = 10, field_of_view = 60 }}"
        )))
    };
    let (plain, brighter) = (view(0.0), view(3.0));
    assert!(plain.iter().zip(&brighter).all(|(plain, brighter)| brighter[1] == 8.0 * plain[1]));
    assert!(brighter.iter().any(|pixel| pixel[1] > 2.0), "highlights are not clipped");
    // A ray that is `tangent` below the view axis meets level ground at h / (sin p + tangent · cos p) along that axis.
    let (sine, cosine) = 10f32.to_radians().sin_cos();
    for row in [24, 30, 47] {
        let tangent = (2.0 * (row as f32 + 0.5) / SIDE as f32 - 1.0) * 30f32.to_radians().tan();
        let depth = plain[(row * SIDE + 5) as usize][3];
        assert!((depth * (sine + tangent * cosine) / (100.0 * sine) - 1.0).abs() < 2e-3, "{depth} in row {row}");
    }
    assert_eq!(plain[5][3], 1e9);
    // A map's depths differ by the ground's heights.
    let steps = linear(&sculpted(|x, _| 100.0 * (x / 320.0).floor(), MAP));
    assert!((steps[500 / 48 * 48 + 5][3] - steps[500 / 48 * 48 + 40][3] - 100.0).abs() < 0.05);
}

#[test]
fn bloom_spreads_a_highlight_and_leaves_an_even_picture_alone() {
    let [without, with] = [0.0, 0.5].map(|bloom| grey("#808080", &format!("quality = 'medium', bloom = {bloom}")));
    assert!(with.distance(&without) < 1.0, "{}", with.distance(&without));

    let night = |bloom: f32| {
        let fire = "fire = { head_start = 20, ignitions = [{ at = [320, 320], radius = 30 }] }";
        let picture = format!("picture = {{ quality = 'medium', particles = false, bloom = {bloom} }}");
        Picture::of(
            &world(&format!("{PLAIN}\nsky.hour = 23\ncamera = {{ distance = 200, pitch = 10 }}\n{fire}\n{picture}")),
            SIDE,
        )
    };
    // The fire is at the middle, and these pixels are of the sky over it.
    let (without, with) = (night(0.0), night(0.7));
    let [near, far] = [17, 1].map(|row| with.at(24, row)[0] - without.at(24, row)[0]);
    assert!(near > 10 && near > 2 * far, "{near} {far}");
}

#[test]
fn auto_exposure_brings_dark_and_bright_ground_to_one_grey() {
    let [dark, bright] = ["#404040", "#d0d0d0"]
        .map(|color| [0.0, 0.5, 1.0].map(|strength| grey(color, &format!("auto_exposure = {strength}")).at(8, 8)[1]));
    assert!(dark.is_sorted() && bright[0] > bright[1] && bright[1] > bright[2], "{dark:?} {bright:?}");
    assert!(bright[0] - dark[0] > 100 && (bright[2] - dark[2]).abs() <= 3, "{dark:?} {bright:?}");
}

#[test]
fn auto_exposure_does_not_brighten_a_planet_for_the_space_around_it() {
    let [fixed, adapting] =
        [0, 1].map(|strength| Picture::of(&world(&format!("picture.auto_exposure = {strength}\n[planet]")), 16));
    assert!(fixed.brightness(8, 8) > 0 && fixed.0 == adapting.0);
}

#[test]
fn grading_changes_what_each_setting_names() {
    let [red, green, blue] = grey("#c06030", "saturation = 0").at(8, 8);
    assert!((red - green).abs() <= 1 && (blue - green).abs() <= 1);
    let [plain, warm] = ["", "warmth = 1"].map(|grading| grey("#808080", grading).at(8, 8));
    assert!(warm[0] > plain[0] + 8 && warm[2] < plain[2] - 8, "{warm:?} {plain:?}");
    let [dark, bright] =
        ["#303030", "#d0d0d0"].map(|color| grey(color, "contrast = 1.4").at(8, 8)[1] - grey(color, "").at(8, 8)[1]);
    assert!(dark < -5 && bright > 5, "{dark} {bright}");
}
