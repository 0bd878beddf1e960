use super::*;
use crate::Scene;
use crate::world::Dab;

const SIZE: [u32; 2] = [96, 64];

fn plain(tables: &str) -> World {
    let text = format!("terrain = {{ generator = 'flat', cells = [64, 64], cell_size = 10 }}\n{tables}");
    World::new(&Gpu::for_tests(), &Scene::from_toml(&text).unwrap()).unwrap()
}

fn picture(world: &World) -> Vec<[u8; 4]> {
    Renderer::with_quality(&world.gpu, Quality::DRAFT).render(world, SIZE[0], SIZE[1]).unwrap()
}

fn pixel(picture: &[[u8; 4]], x: u32, y: u32) -> [i32; 4] {
    picture[(y * SIZE[0] + x) as usize].map(i32::from)
}

const FROM_ABOVE: &str = "camera = { pitch = 90, heading = 0, distance = 500 }\nsky.haze = 0\n";

#[test]
fn north_is_up_and_water_gets_bluer_and_darker_with_depth() {
    let pools = "water.pools = [{ from = [0, 320], to = [320, 640], level = 20 }, { from = [320, 320], to = [640, 640], level = 0.6 }]";
    let picture = picture(&plain(&format!("{FROM_ABOVE}{pools}")));
    let [deep, shallow, dry] = [(24, 12), (72, 12), (48, 52)].map(|(x, y)| pixel(&picture, x, y));
    let blueness = |[red, _, blue, _]: [i32; 4]| blue - red;
    assert!(
        blueness(deep) > blueness(shallow) && blueness(shallow) > blueness(dry) + 10,
        "{deep:?} {shallow:?} {dry:?}"
    );
    assert!(deep[1] < shallow[1]);
}

#[test]
fn a_film_of_rain_is_not_painted_as_water() {
    let [red, _, blue, _] = pixel(&picture(&plain(&format!("{FROM_ABOVE}water.depth = 0.01"))), 48, 32);
    assert!(red > blue);
}

#[test]
fn a_hill_that_is_raised_shades_the_side_away_from_the_sun() {
    let mut world = plain(&format!("{FROM_ABOVE}sky.hour = 17\nsky.latitude = 0\nsky.day = 81"));
    let mut renderer = Renderer::new(&world.gpu);
    renderer.render(&world, SIZE[0], SIZE[1]).unwrap();
    world.dab(&Dab { centre: [320.0; 2], radius: 60.0, ground: 70.0, water: 0.0, _padding: 0.0 }).unwrap();
    let picture = renderer.render(&world, SIZE[0], SIZE[1]).unwrap();
    assert!(pixel(&picture, 68, 32)[0] + 15 < pixel(&picture, 28, 32)[0]);
}

#[test]
fn plants_grow_where_the_rules_say_and_not_under_water() {
    let counts = |cover: &str, depth: f64| {
        let camera = "camera = { pitch = 20, distance = 6 }\nvegetation.grass_height = 1";
        let world = plain(&format!("{camera}\nwater.depth = {depth}\nsurface.types = [{{ name = 'a', {cover} }}]"));
        let mut renderer = Renderer::with_quality(&world.gpu, Quality::DRAFT);
        renderer.render(&world, SIZE[0], SIZE[1]).unwrap();
        renderer.plants.map(|plants| plants.count(&world.gpu))
    };
    let [trees, no_grass] = counts("trees = 1", 0.0);
    let [no_trees, grass] = counts("grass = 1", 0.0);
    assert!(trees > 300 && grass > 300 && no_grass + no_trees == 0, "{trees} {grass} {no_grass} {no_trees}");
    let [thinned, _] = counts("trees = 0.5", 0.0);
    assert!((0.35..0.6).contains(&(thinned as f32 / trees as f32)));
    assert_eq!(counts("trees = 1, grass = 1", 2.0), [0, 0]);
}

#[test]
fn no_backdrop_shows_through_the_ground_between_levels_of_detail() {
    let ground = "terrain = { cells = [700, 513], cell_size = 2, hurst = 0.5, height_range = [0, 30] }\nsurface.types = [{ name = 'a', color = '#ff0000' }]";
    let camera = "camera = { pitch = 58, distance = 150, field_of_view = 70 }\nsky.haze = 0";
    let world = World::new(&Gpu::for_tests(), &Scene::from_toml(&format!("{ground}\n{camera}")).unwrap()).unwrap();
    let coarse = Quality { quad_pixels: 50.0, ..Quality::DRAFT };
    let picture = Renderer::with_quality(&world.gpu, coarse).render(&world, 400, 400).unwrap();
    assert_eq!(picture.iter().filter(|[red, _, blue, _]| blue >= red).count(), 0);
}

#[test]
fn a_pick_finds_the_point_that_the_camera_looks_at() {
    let world = plain("camera = { target = [200, 500], distance = 300, pitch = 35, heading = 140 }");
    let mut renderer = Renderer::with_quality(&world.gpu, Quality::DRAFT);
    renderer.render(&world, SIZE[0], SIZE[1]).unwrap();
    let camera = Camera::new(&world.settings().camera, &world.terrain, 1.0);
    let hit = |direction| {
        renderer.pick(&world, camera.eye(), direction).unwrap().unwrap().wait::<glam::Vec4>(&world.gpu).unwrap()[0]
    };
    assert!(hit(camera.ray(Vec2::ZERO)).abs_diff_eq(glam::Vec4::new(200.0, 0.0, 140.0, 1.0), 0.01));
    assert_eq!(hit(Vec3::new(0.6, 0.8, 0.0)).w, 0.0);
}
