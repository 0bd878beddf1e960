mod antialiasing;
mod artwork;
mod debris;
mod growth;
mod hdr;
mod horizon;
mod landforms;
mod light;
mod mesh;
mod moving;
mod orbit;
mod screen_space;
mod seasons;
mod vegetation;
mod water;
mod waves;
mod weather;

use glam::{Vec2, Vec3};

use super::*;
use crate::world::Dab;
use crate::{Raster, Scene};

/// Level ground, 640 m square.
const PLAIN: &str = "terrain = { generator = 'flat', cells = [64, 64], cell_size = 10 }";
/// A view straight down with north up, in which the land just fills the picture.
const MAP: &str = "camera.map = true";

/// Builds a world from TOML, at draft quality unless that chooses another.
fn world(tables: &str) -> World {
    let mut scene = Scene::from_toml(tables).unwrap();
    if !tables.contains("quality") {
        scene.set("picture.quality=draft").unwrap();
    }
    World::new(&Gpu::for_tests(), &scene).unwrap()
}

/// Builds a world of 128² cells of 5 m. `height` takes metres east and south.
fn sculpted(height: impl Fn(f32, f32) -> f32, tables: &str) -> World {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ground.tif");
    let heights = crate::raster::cells([128; 2]).map(|[x, y]| height(5.0 * x as f32 + 2.5, 5.0 * y as f32 + 2.5));
    Raster::new([128; 2], heights.collect()).save(&path).unwrap();
    world(&format!("terrain = {{ file = '{}', cell_size = 5 }}\n{tables}", path.display()))
}

/// A square picture.
struct Picture(Vec<[u8; 4]>);

impl Picture {
    /// Draws the world from its scene's camera, `side` pixels square.
    fn of(world: &World, side: u32) -> Self {
        Self(Renderer::new(world.gpu()).render(world, side, side).unwrap())
    }

    fn at(&self, x: usize, y: usize) -> [i32; 3] {
        let [red, green, blue, _] = self.0[y * self.0.len().isqrt() + x];
        [red, green, blue].map(i32::from)
    }

    /// Returns the sum of a pixel's red, green and blue, from 0 to 765.
    fn brightness(&self, x: usize, y: usize) -> i32 {
        self.at(x, y).iter().sum()
    }

    /// Returns the mean absolute difference between the two pictures' 8-bit channels.
    fn distance(&self, other: &Self) -> f32 {
        let codes = self.0.as_flattened().iter().zip(other.0.as_flattened());
        codes.map(|(a, b)| f32::from(a.abs_diff(*b))).sum::<f32>() / (3 * self.0.len()) as f32
    }
}

/// A point of the picture runs from -1 to 1, with y up. The expected hit is in metres east and south of the north-west
/// corner, whereas a camera's target has y north. A hit's w is 1, and a miss's is 0.
#[test]
fn a_pick_finds_the_point_under_the_pointer_in_a_view_and_on_a_map() {
    for (camera, point, expected) in [
        ("{ target = [200, 500], distance = 300, pitch = 35, heading = 140 }", Vec2::ZERO, [200.0, 140.0]),
        ("{ map = true }", Vec2::new(0.5, -0.25), [480.0, 400.0]),
    ] {
        let world = world(&format!("{PLAIN}\ncamera = {camera}"));
        let mut renderer = Renderer::new(world.gpu());
        renderer.render(&world, 16, 16).unwrap();
        let ray = ViewCamera::of(&world, &world.settings().camera, 1.0).ray(point);
        let hit = |ray| renderer.pick(&world, ray).unwrap().unwrap().wait::<glam::Vec4>(world.gpu()).unwrap()[0];
        assert!(hit(ray).abs_diff_eq(glam::Vec4::new(expected[0], 0.0, expected[1], 1.0), 0.05), "{}", hit(ray));
        assert_eq!(hit([ray[0], Vec3::new(0.6, 0.8, 0.0)]).w, 0.0);
    }
}

#[test]
fn an_overlay_has_its_legends_colours_and_contours_lie_at_their_heights() {
    // Three terraces, at 0, 100 and 200 m, take the first, middle and last of the ramp's five stops.
    let steps = sculpted(|x, _| 100.0 * (x / 214.0).floor(), &format!("{MAP}\npicture.overlay = 'altitude'"));
    let picture = Picture::of(&steps, 320);
    let legend = Legend::of(&steps).unwrap().unwrap();
    // Each case has a column of pixels on a terrace, and that of its stop on the legend's bar, 43 pixels from the
    // bottom.
    for (column, stop, on_legend) in [(50, 0, 24), (160, 2, 142), (270, 4, 259)] {
        for found in [picture.at(column, 40), picture.at(on_legend, 320 - 43)] {
            assert!(
                found.iter().zip(legend.ramp[stop].0).all(|(a, b)| (a - i32::from(b)).abs() < 5),
                "{found:?} at stop {stop}"
            );
        }
    }

    let lowered = sculpted(|x, _| 100.0 * (x / 214.0).floor(), "picture.overlay = 'altitude - 100 * mask1'");
    assert_eq!(Legend::of(&lowered).unwrap().unwrap().range, [-100.0, 200.0]);

    // This slope rises by 0.5 m a pixel, so it has a contour every 20 pixels. Column 10 lies between two.
    let ramp =
        sculpted(|x, _| 0.1 * (x - 2.5), &format!("{MAP}\npicture = {{ contours = true, contour_interval = 10 }}"));
    let picture = Picture::of(&ramp, 128);
    let inked: Vec<_> = (4..124).filter(|x| picture.brightness(*x, 64) < picture.brightness(10, 64) - 90).collect();
    assert_eq!(inked, [20, 40, 60, 80, 99, 100, 101, 120], "the fifth is heavier");
}

#[test]
fn a_picture_in_tiles_has_no_seams_and_supersampling_only_smooths_it() {
    let land =
        "terrain.cells = [64, 64]\ncamera = { pitch = 12, distance = 500 }\nwater.level = 30\n[surface]\n[vegetation]";
    let plain = world(land);
    let shot = Shot::whole([300; 2], ViewCamera::of(&plain, &plain.settings().camera, 1.0), 0.0);
    let mut renderer = Renderer::new(plain.gpu());
    let whole = renderer.draw(&plain, &shot, QualitySettings::still(plain.settings().picture.quality)).unwrap();
    let whole = Picture(whole.read(plain.gpu()).unwrap());
    // In tests a tile is 240 pixels wide, so this picture takes four. Distances are mean differences of 8-bit channels.
    let tiled = Picture::of(&plain, 300);
    assert!(tiled.distance(&whole) < 0.6, "{}", tiled.distance(&whole));

    let finer = Picture::of(&world(&format!("picture.supersampling = 3\n{land}")), 300);
    assert!((0.3..5.0).contains(&finer.distance(&whole)), "{}", finer.distance(&whole));
}
