//! The artist's textures, ramps, drape, masks and meshes.

use std::path::Path;

use super::*;
use crate::raster::{Codes, Georeference, Samples, cells};

const RED: [u8; 3] = [200, 40, 30];
const BLUE: [u8; 3] = [30, 60, 190];

fn save_png(path: &Path, size: [u32; 2], color: impl Fn([u32; 2]) -> [u8; 3]) {
    std::fs::write(path, Codes::Rgb(&cells(size).map(color).collect::<Vec<_>>()).png(size).unwrap()).unwrap();
}

fn open(folder: &Path, text: &str) -> Result<World> {
    std::fs::write(folder.join("scene.toml"), format!("picture.quality = 'draft'\n{text}")).unwrap();
    World::new(&Gpu::for_tests(), &Scene::open(folder.join("scene.toml"))?)
}

/// The exported colour map of 64² samples, which are `stride` cells apart.
fn colors(world: &World, stride: f64) -> Vec<[u8; 3]> {
    Baker::new(world)
        .unwrap()
        .bake(&Samples { corner: [0; 2], size: [64; 2], stride: [stride; 2], origin: [0; 2] })
        .unwrap()
        .colors
}

#[track_caller]
fn assert_near(found: [u8; 3], expected: [u8; 3], tolerance: u8) {
    assert!(found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= tolerance), "{found:?} for {expected:?}");
}

#[test]
fn a_drape_lies_where_its_position_says_and_a_saved_world_holds_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut flat = Raster::new([64; 2], vec![0.0; 64 * 64]);
    flat.place = Some(Georeference { corner: [1000.0, 9640.0], ..Georeference::local([64; 2], [10.0; 2]) });
    flat.save(folder.path().join("flat.tif")).unwrap();
    // It covers the columns 10 to 30 and the rows 20 to 60, and its northern half is red.
    save_png(&folder.path().join("photo.png"), [40, 80], |[_, y]| if y < 40 { RED } else { BLUE });
    std::fs::write(folder.path().join("photo.pgw"), "5\r\n0\r\n0\r\n-5\r\n1102.5\r\n9437.5\r\n").unwrap();
    let text = "terrain.file = 'flat.tif'
        surface = { drape = { file = 'photo.png', brightness = 1 }, types = [{ name = 'a', color = '#00a000' }] }";
    let world = open(folder.path(), text).unwrap();
    let draped = colors(&world, 1.0);
    for ([x, y], expected) in [([10, 20], RED), ([29, 38], RED), ([10, 41], BLUE), ([29, 59], BLUE)] {
        assert_near(draped[64 * y + x], expected, 2);
    }
    [[9, 20], [30, 38], [15, 19], [15, 60]]
        .into_iter()
        .for_each(|[x, y]| assert_near(draped[64 * y + x], [0, 160, 0], 1));

    std::fs::copy(folder.path().join("photo.png"), folder.path().join("other.png")).unwrap();
    std::fs::write(folder.path().join("other.png.aux.xml"), "<PAMDataset><GeoTransform>").unwrap();
    let unplaced = open(folder.path(), &text.replace("photo", "other"));
    assert!(unplaced.err().unwrap().to_string().contains(".aux.xml"));

    let elsewhere = tempfile::tempdir().unwrap();
    world.save(elsewhere.path().join("a.landform")).unwrap();
    drop(folder);
    let mut resumed = World::new(world.gpu(), &Scene::open(elsewhere.path().join("a.landform")).unwrap()).unwrap();
    assert_eq!(colors(&resumed, 1.0), draped);
    resumed.set("surface.types.a.draped=0").unwrap();
    assert_near(colors(&resumed, 1.0)[64 * 30 + 20], [0, 160, 0], 1);
}

#[test]
fn a_ramp_follows_its_input_and_one_from_a_photograph_runs_from_dark_to_light() {
    let folder = tempfile::tempdir().unwrap();
    save_png(&folder.path().join("photo.png"), [32; 2], |[x, y]| if (x + y) % 2 == 0 { [230, 220, 150] } else { BLUE });
    let land = "terrain = { generator = 'slope', cells = [64, 64], cell_size = 10, height_range = [0, 63] }";
    let ramp = "input = 'altitude', range = [10, 50], noise = 0, colors = ['#c8281e', '#00a000', '#1e3cbe']";
    let mut world =
        open(folder.path(), &format!("{land}\nsurface.types = [{{ name = 'a', ramp = {{ {ramp} }} }}]")).unwrap();
    let at_height = |world: &World, height: usize| colors(world, 1.0)[64 * (63 - height) + 30];
    for (height, expected, tolerance) in [(3, RED, 1), (30, [0, 160, 0], 12), (58, BLUE, 1)] {
        assert_near(at_height(&world, height), expected, tolerance);
    }
    world.set("surface.types.a.ramp.brightness=1").unwrap();
    world.set("surface.types.a.ramp.photo=photo.png").unwrap();
    assert_near(at_height(&world, 20), BLUE, 1);
    assert_near(at_height(&world, 40), [230, 220, 150], 1);
}

#[test]
fn a_texture_tiles_at_its_size_near_the_eye_and_is_its_mean_from_afar() {
    let folder = tempfile::tempdir().unwrap();
    save_png(&folder.path().join("stripes.png"), [64; 2], |[x, _]| if x % 32 < 16 { RED } else { BLUE });
    let types = "surface.types = [{ name = 'a', texture = { color = 'stripes.png', size = 4 } }]";
    let world = open(folder.path(), &format!("{PLAIN}\n{types}")).unwrap();
    // The samples are 1/8 m apart, so a stripe is 8 of them wide, except where one shift of the texture meets another.
    let near = colors(&world, 0.0125);
    let stripes = near.chunks(64).flat_map(|row| row.chunk_by(|a, b| (a[0] > a[2]) == (b[0] > b[2])));
    let mut widths: Vec<_> = stripes.map(<[_]>::len).collect();
    widths.sort_unstable();
    assert_eq!(widths[widths.len() * 3 / 4], 8, "{widths:?}");
    // This is the mean of the two in linear light.
    assert_near(colors(&world, 1.0)[2000], [148, 51, 140], 2);
}

#[test]
fn a_normal_map_tilts_the_light_by_its_convention() {
    let folder = tempfile::tempdir().unwrap();
    // Its green points up the image, which is north, and so away from the noon sun.
    save_png(&folder.path().join("normal.png"), [4; 2], |_| [128, 172, 245]);
    let texture = "texture = { normal = 'normal.png', size = 900, bump = 2 }";
    let text = format!("{PLAIN}\n{MAP}\nsky.hour = 12\nsurface.types = [{{ name = 'a', {texture} }}]");
    let mut world = open(folder.path(), &text).unwrap();
    let away = Picture::of(&world, 32).brightness(16, 16);
    world.set("surface.types.a.texture.normal_convention=directx").unwrap();
    let toward = Picture::of(&world, 32).brightness(16, 16);
    assert!(toward > away + 100, "{toward} against {away}");
}

#[test]
fn rules_read_any_number_of_named_masks() {
    let masks: Vec<_> = (0..8)
        .map(|index| format!("{{ name = 'm{index}', value = {{ expression = 'x > {}' }} }}", 80 * index))
        .collect();
    let types = "{ name = 'a', color = '#c8281e', priority = 1, expression = 'm5 * (1 - m7)' }, { name = 'b', color = '#1e3cbe' }";
    let mut world = world(&format!("{PLAIN}\nsurface = {{ masks = [{}], types = [{types}] }}", masks.join(",")));
    let row = colors(&world, 1.0);
    [(30, BLUE), (48, RED), (61, BLUE)].into_iter().for_each(|(x, expected)| assert_near(row[640 + x], expected, 2));
    world.set("surface.masks.m7.value=0").unwrap();
    assert_near(colors(&world, 1.0)[640 + 61], RED, 2);
    for name in ["slope", "m1", "two words", ""] {
        assert!(world.set(&format!("surface.masks.0.name='{name}'")).unwrap_err().to_string().contains(".name`"));
    }
}

#[test]
fn a_file_that_is_missing_damaged_or_too_large_is_named_and_the_last_look_stays() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    save_png(&path("good.png"), [8; 2], |_| RED);
    save_png(&path("wide.png"), [16_385, 1], |_| RED);
    std::fs::write(path("cut.png"), &std::fs::read(path("good.png")).unwrap()[..50]).unwrap();
    std::fs::write(path("cut.glb"), b"glTF\x02\0\0\0\xff\0\0\0").unwrap();
    std::fs::File::create(path("huge.glb")).unwrap().set_len(crate::mesh::MAX_GLB_BYTES + 1).unwrap();
    let types = "surface.types = [{ name = 'a', texture.color = 'good.png' }]";
    let mut world = open(folder.path(), &format!("{PLAIN}\n{types}")).unwrap();
    let before = colors(&world, 1.0);
    let images =
        ["surface.types.a.texture.color=FILE", "surface.types.a.ramp={photo='FILE'}", "surface.drape={file='FILE'}"];
    let meshes = ["debris={kinds=[{name='a',file='FILE'}]}", "ecosystem={species=[{name='a',file='FILE'}]}"];
    let bad_images = [("none.png", "os error 2"), ("cut.png", "damaged"), ("wide.png", "limit is 16384")];
    let bad_meshes = [("none.glb", "os error 2"), ("cut.glb", "damaged"), ("huge.glb", "limit of 256 MiB")];
    let cases = images.map(|key| (key, bad_images)).into_iter().chain(meshes.map(|key| (key, bad_meshes)));
    for (assignment, (file, cause)) in cases.flat_map(|(key, files)| files.map(|file| (key, file))) {
        let message = world.set(&assignment.replace("FILE", file)).unwrap_err().to_string();
        assert!(message.contains(file) && message.contains(cause), "{assignment}: {message}");
    }
    assert!(world.set("surface.types.a.texture.normal=good.png").unwrap_err().to_string().contains("normal map"));
    assert_eq!(colors(&world, 1.0), before);
}

#[test]
fn a_glb_is_drawn_with_its_texture_as_a_species_and_as_a_rock_and_is_read_again() {
    use crate::mesh::{MeshTexture, Picture as Texels, write_glb};
    let folder = tempfile::tempdir().unwrap();
    let block = world(&format!("{PLAIN}\ndebris.kinds = ['boulders']")).debris_shapes()[0].variants[0][2].clone();
    let save = |color: Vec3| {
        let texture = MeshTexture::Imported(Texels { size: [1; 2], texels: vec![color.extend(1.0)] }.into());
        let model = crate::mesh::Model { textures: vec![texture], ..block.clone() };
        write_glb(&folder.path().join("a.glb"), "a", &model.mesh()).unwrap();
    };
    std::fs::write(folder.path().join("one.csv"), "x,y,radius\n320,320,4\n").unwrap();
    for table in [
        "ecosystem = { points = 'one.csv', species = [{ name = 'a', file = 'a.glb', height = 8 }] }\nvegetation.grass_height = 0.001",
        "debris.kinds = [{ name = 'a', file = 'a.glb', size = [4, 6], cover = 0.6 }]",
    ] {
        save(Vec3::X);
        let view = "camera = { distance = 14, pitch = 50, field_of_view = 60 }\nsky.hour = 12";
        let mut world = open(folder.path(), &format!("{PLAIN}\n{view}\n{table}")).unwrap();
        let mut renderer = Renderer::new(world.gpu());
        let mut share_of = |world: &World, channel: usize| {
            let pixels = renderer.render(world, 300, 300).unwrap();
            pixels.iter().filter(|pixel| pixel[channel] / 2 > pixel[2 - channel].max(20)).count() as f32 / 9e4
        };
        assert!(share_of(&world, 0) > 0.1 && share_of(&world, 2) < 0.02, "{table}");
        save(Vec3::Z);
        world.reload_look_file("a.glb").unwrap();
        assert!(share_of(&world, 2) > 0.1 && share_of(&world, 0) < 0.02, "{table}");
    }
}

#[test]
fn variety_makes_turf_drier_on_ridges_than_in_hollows_and_leaves_other_types_alone() {
    let ridges =
        |tables: &str| colors(&sculpted(|x, _| 12.0 * (x / 40.0 * std::f32::consts::FRAC_PI_2).cos(), tables), 1.0);
    let redness = |colors: &[[u8; 3]], column: usize| {
        colors.chunks(64).map(|row| f32::from(row[column][0]) / f32::from(row[column][1])).sum::<f32>() / 64.0
    };
    let turf = "surface.types = [{ name = 'a', material = 'grass', color = '#4b6429' }]\nsurface.patch_size = 5";
    let [plain, varied] = [0, 1].map(|variety| ridges(&format!("{turf}\nsurface.variety = {variety}")));
    // Column 32 is a ridge, and 48 a hollow.
    assert!((redness(&plain, 32) - redness(&plain, 48)).abs() < 0.01);
    assert!(redness(&varied, 32) > redness(&varied, 48) + 0.05, "{} {}", redness(&varied, 32), redness(&varied, 48));
    let soil = turf.replace("'grass'", "'soil'");
    assert_eq!(ridges(&soil), ridges(&format!("{soil}\nsurface.variety = 1")));
}
