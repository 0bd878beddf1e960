//! Waves and surf.

use super::*;

/// A beach of 1 in 40 that rises to the east, and meets the sea 500 m from the west edge.
fn beach(tables: &str) -> World {
    sculpted(|x, _| (x - 500.0) / 40.0, &format!("water.level = 0\nsky.hour = 12\n{tables}"))
}

#[test]
fn waves_move_the_surface_by_their_significant_height() {
    const SIDE: u32 = 160;
    let view = "camera = { distance = 260, pitch = 90, heading = 0, field_of_view = 90 }\npicture = { quality = 'medium', supersampling = 1 }";
    let world = world(&format!("{PLAIN}\n{view}\nwater.level = 200\nwaves = {{ height = 4, period = 9 }}"));
    let depths: Vec<_> =
        Renderer::new(world.gpu()).render_linear(&world, SIDE, SIDE).unwrap().iter().map(|pixel| pixel[3]).collect();
    let mean = depths.iter().sum::<f32>() / depths.len() as f32;
    let deviation = (depths.iter().map(|depth| (depth - mean).powi(2)).sum::<f32>() / depths.len() as f32).sqrt();
    assert!((mean - 260.0).abs() < 0.2 && (deviation - 1.0).abs() < 0.15, "{mean}, {deviation}");
}

#[test]
fn waves_break_further_out_when_they_are_higher_and_wet_the_sand() {
    // A pixel is a cell of 5 m. Foam is bright in red, which water absorbs.
    let first_foam =
        |picture: &Picture| (2..98).find(|x| (10..118).filter(|y| picture.at(*x, *y)[0] > 185).count() > 8);
    let [calm, low, high] = [0.0, 1.0, 3.0]
        .map(|height| Picture::of(&beach(&format!("{MAP}\npicture.quality = 'medium'\nwaves.height = {height}")), 128));
    assert_eq!(first_foam(&calm), None);
    for (picture, height) in [(&low, 1.0), (&high, 3.0)] {
        // The highest of a set break first, in water about twice as deep as the significant height.
        let depth = (500.0 - 5.0 * first_foam(picture).unwrap() as f32) / 40.0;
        assert!((1.2..3.0).contains(&(depth / height)), "{height} m breaks in {depth} m");
    }
    let darkest = |picture: &Picture, x| (10..118).map(|y| picture.brightness(x, y)).min().unwrap();
    assert!(darkest(&high, 109) < darkest(&calm, 109) - 30, "sand 1.2 m over the sea is wet");
    assert_eq!(darkest(&high, 122), darkest(&calm, 122));
}

#[test]
fn waves_with_no_sea_get_a_warning() {
    let warnings = |tables: &str| world(&format!("{PLAIN}\n{tables}\n[waves]")).warnings().join(" ");
    assert!(warnings("water.depth = 3").contains("`water.level`"));
    assert_eq!(warnings("water.level = 3"), "");
}
