//! Each export, read back by its target's own rule and with none of Landform's readers.

use std::collections::HashMap;
use std::io::Cursor;

use landform::{Engine, Export, World};
use serde_json::Value;

use crate::support::*;
use crate::testing::Extremes;

const CELLS: [u32; 2] = [41, 29];
const CELL: f64 = 10.0;
const RULES: &str = "surface.ragged = 0\nsurface.types = [
    { name = 'High/../Rock', priority = 9, color = '#ff0000', altitude = { from = 330, fade = 20 } },
    { name = 'never', priority = 8, likelihood = 0 },
    { name = 'a', priority = 7, likelihood = 0.1 }, { name = 'A', priority = 6, likelihood = 0.13 },
    { name = 'b', priority = 5, likelihood = 0.17 }, { name = 'low', color = '#00ff00' }]";

/// At metres east and south of the first cell's centre. No turn or mirror leaves it the same, and the north-east is
/// highest.
fn lopsided(east: f64, south: f64) -> f64 {
    200.0 + 0.5 * east - 0.2 * south - 7e-4 * east * south
}

fn land(folder: &Folder, tables: &str) -> World {
    folder.raster("land.tif", CELLS, |column, row| lopsided(CELL * column, CELL * row));
    folder.world(&format!("terrain = {{ file = 'land.tif', cell_size = {CELL} }}\n{RULES}\n{tables}"))
}

fn export(folder: &Folder, world: &World, export: Export) -> Value {
    export.write(world, folder.path("")).unwrap();
    serde_json::from_slice(&folder.read("manifest.json")).unwrap()
}

fn numbers<const N: usize>(list: &Value) -> [f64; N] {
    std::array::from_fn(|index| list[index].as_f64().unwrap())
}

fn png(folder: &Folder, name: &Value) -> Vec<u8> {
    folder.pictures(name.as_str().unwrap()).remove(0).1
}

/// `point` gives the metres east, south and up of the sample at a column and a row of the file. Padding beyond the land
/// must continue the heights of its edges.
#[track_caller]
fn assert_on_the_land(what: &str, manifest: &Value, point: impl Fn(f64, f64, usize) -> [f64; 3]) {
    let [columns, rows] = numbers(&manifest["size"]).map(|side: f64| side as usize);
    let code = (manifest["max"].as_f64().unwrap() - manifest["min"].as_f64().unwrap()) / 65_535.0;
    let miss = (0..columns * rows).map(|index| point((index % columns) as f64, (index / columns) as f64, index));
    let miss = miss.map(|[east, south, up]| (up - lopsided(east.min(400.0), south.min(280.0))).abs()).greatest();
    assert_under(&format!("{what}, in codes"), miss / code, 0.55);
}

fn codes(folder: &Folder, name: &Value) -> Vec<u16> {
    png(folder, name).as_chunks().0.iter().map(|code| u16::from_be_bytes(*code)).collect()
}

/// The red channel of an EXR that has 32-bit RGB and no alpha.
fn exr_values(folder: &Folder, name: &Value) -> Vec<f32> {
    let image = exr::prelude::read_first_flat_layer_from_file(folder.path(name.as_str().unwrap())).unwrap();
    let channels = &image.layer_data.channel_data.list;
    assert_eq!(channels.iter().map(|channel| channel.name.to_string()).collect::<String>(), "BGR");
    let exr::prelude::FlatSamples::F32(red) = &channels[2].sample_data else { panic!("not 32 bits") };
    red.clone()
}

/// A tile's vertices as its engine places them, row by row. Each is its two level coordinates and then its height, in
/// the engine's own unit.
fn vertices(folder: &Folder, manifest: &Value, tile: &Value) -> Vec<[f64; 3]> {
    let import = &manifest["import"];
    let number = |key: &str| import[key].as_f64().unwrap();
    let [columns, rows]: [f64; 2] = numbers(&manifest["size"]);
    let [x, y, z] = numbers(&tile["position"]);
    let places =
        (0..(columns * rows) as u32).map(|index| (f64::from(index) % columns, (f64::from(index) / columns).floor()));
    let file = &tile["height_file"];
    match manifest["for"].as_str().unwrap() {
        "unreal" => {
            // The dialog has one scale for both axes, and its Location is the centre.
            let scale = number("x_scale");
            assert_eq!(scale, number("y_scale"));
            let vertex = |((column, row), code): ((f64, f64), u16)| {
                let up = (f64::from(code) - 32_768.0) / 128.0 * number("z_scale");
                [x + (column - (columns - 1.0) / 2.0) * scale, y + (row - (rows - 1.0) / 2.0) * scale, z + up]
            };
            places.zip(codes(folder, file)).map(vertex).collect()
        }
        "unity" => {
            let [width, height, length] = numbers(&import["terrain_size"]);
            let raw = folder.read(file.as_str().unwrap());
            let vertex = |((column, row), code): ((f64, f64), &[u8; 2])| {
                let up = f64::from(u16::from_le_bytes(*code)) / 65_536.0 * height;
                [x + column / (columns - 1.0) * width, z + row / (rows - 1.0) * length, y + up]
            };
            places.zip(raw.as_chunks().0).map(vertex).collect()
        }
        _ => {
            let [west, _, north] = [0, 1, 2].map(|axis| tile["import_position"][axis].as_i64().unwrap() as f64);
            let spacing = number("vertex_spacing");
            assert!(
                (0.25..=100.0).contains(&spacing)
                    && [columns, rows, west, north].iter().all(|side| side % 256.0 == 0.0)
            );
            let vertex = |((column, row), height): ((f64, f64), f32)| {
                [(west + column) * spacing, (north + row) * spacing, f64::from(height) * number("import_scale")]
            };
            places.zip(exr_values(folder, file)).map(vertex).collect()
        }
    }
}

#[test]
fn every_plant_stands_on_its_engines_own_ground() {
    const PLANTS: &str = "[ecosystem]\nyears = 0\nspecies = [{ name = 'a', grammar = 'axiom: F', grows_with = 'any', tolerance = 9, cold = [-1000, 1000], radius = 7 }]";
    for cells in ["[200, 120]", "[70, 190]"] {
        let folder = Folder::new();
        let world =
            folder.world(&format!("terrain = {{ generator = 'ridged', cells = {cells}, cell_size = 4 }}\n{PLANTS}"));
        for options in [
            Export::new(Engine::Unreal),
            Export::new(Engine::Unreal).size(127).tiles(1, 2),
            Export::new(Engine::Unity).size(33).tiles(2, 3),
            Export::new(Engine::Godot).size(60),
            Export::new(Engine::Godot).tiles(2, 2),
        ] {
            let manifest = export(&folder, &world, options.clone());
            let is_unreal = manifest["for"] == "unreal";
            let columns = manifest["size"][0].as_u64().unwrap() as usize;
            let tiles: Vec<_> =
                manifest["tiles"].as_array().unwrap().iter().map(|tile| vertices(&folder, &manifest, tile)).collect();
            let step = [tiles[0][1][0] - tiles[0][0][0], tiles[0][columns][1] - tiles[0][0][1]];
            let index = |point: &[f64], axis: usize| point[axis] / step[axis];
            let heights: HashMap<_, _> = (tiles.iter().flatten())
                .map(|vertex| ([0, 1].map(|axis| index(vertex, axis).round() as i32), vertex[2]))
                .collect();
            let miss = |row: &Vec<f64>| {
                let plant = if is_unreal { [row[0], row[1], row[2]] } else { [row[0], row[2], row[1]] };
                let [x, y] = [0, 1].map(|axis| (index(&plant, axis) - 1e-3).max(0.0));
                let corner = |right: i32, down: i32| heights[&[x as i32 + right, y as i32 + down]];
                let along = |down| corner(0, down) + x.fract() * (corner(1, down) - corner(0, down));
                (along(0) + y.fract() * (along(1) - along(0)) - plant[2]).abs() / if is_unreal { 100.0 } else { 1.0 }
            };
            let plants = number_rows(&folder.path("plants.csv"));
            assert!(plants.len() > 300);
            assert_under(
                &format!("{cells}, {options:?}: metres off the ground"),
                plants.iter().map(miss).greatest(),
                0.05,
            );
        }
    }
}

#[test]
fn unreal_gets_whole_components_of_one_size_and_the_maps_true_shape() {
    for (cells, size, expected) in [
        ("[200, 120]", 505, [505, 316]),
        ("[9, 300]", 1009, [64, 1009]),
        ("[300, 3]", 4033, [4033, 127]),
        ("[2, 200]", 8129, [255, 8129]),
    ] {
        let folder = Folder::new();
        let world = folder.world(&format!("terrain.cells = {cells}"));
        let manifest = export(&folder, &world, Export::new(Engine::Unreal).size(size));
        assert_eq!(manifest["size"], serde_json::json!(expected));
        // The holes hide exactly the padding.
        let [columns, rows] = world.size();
        let land = codes(&folder, &manifest["masks"]["holes"]["file"]).iter().filter(|code| **code == 0).count() as u32;
        let shorter = f64::from(land / size - 1) * manifest["import"]["y_scale"].as_f64().unwrap() / 100.0;
        let spacing = manifest["spacing"][0].as_f64().unwrap();
        assert!((-1e-6..spacing).contains(&(shorter - 10.0 * f64::from(columns.min(rows) - 1))), "{cells}");
    }
}

#[test]
fn unreal_tiles_come_back_within_a_code_and_share_their_borders() {
    let folder = Folder::new();
    let manifest = export(&folder, &land(&folder, ""), Export::new(Engine::Unreal).size(127).tiles(2, 2));
    assert!(manifest["steps"].to_string().contains("tiled import, decline it"));
    for tile in manifest["tiles"].as_array().unwrap() {
        let raw = folder.read(&tile["height_file"].as_str().unwrap().replace(".png", ".r16"));
        assert!(
            raw.as_chunks().0.iter().map(|code| u16::from_le_bytes(*code)).eq(codes(&folder, &tile["height_file"]))
        );
        let vertices = vertices(&folder, &manifest, tile);
        assert_on_the_land("Unreal", &manifest, |_, _, index| vertices[index].map(|centimetres| centimetres / 100.0));
    }

    let layers: Vec<_> =
        manifest["layers"].as_array().unwrap().iter().map(|layer| png(&folder, &layer["file"])).collect();
    assert!(
        layers.len() == 5
            && (0..127 * 127).all(|index| layers.iter().map(|layer| u32::from(layer[index])).sum::<u32>() == 255)
    );
    for stem in ["height", "color", "normal", "flow", "layer_high____rock", "layer_a2", "layer_low"] {
        let [here, east, south] =
            ["x0_y0", "x1_y0", "x0_y1"].map(|tile| png(&folder, &format!("{stem}_{tile}.png").into()));
        let line = here.len() / 127;
        let pixel = here.len() / (127 * 127);
        assert_eq!(here[126 * line..], south[..line], "{stem}");
        assert!(
            here.chunks(line).zip(east.chunks(line)).all(|(here, east)| here[line - pixel..] == east[..pixel]),
            "{stem}"
        );
    }
    // The high corner is red rock, and slopes down to the west and the south.
    let [color, normal, rock] =
        ["color", "normal", "layer_high____rock"].map(|stem| png(&folder, &format!("{stem}_x1_y0.png").into()));
    assert!(rock[126] == 255 && rock[126 * 127] == 0 && color[3 * 126] > 200 && color[3 * 126 + 1] < 20);
    assert!(normal[3 * 126] < 100 && normal[3 * 126 + 1] > 150);
}

#[test]
fn the_flow_mask_lies_in_the_valley_of_a_map_that_is_wider_than_its_drainage_grid() {
    let folder = Folder::new();
    folder.raster("land.tif", [2600, 24], |column, row| 0.5 * (column - 1950.0).abs() + 0.01 * row);
    let world = folder.world("terrain = { file = 'land.tif', cell_size = 1 }");
    export(&folder, &world, Export::new(Engine::Blender).size(2600));
    let flow = codes(&folder, &"flow.png".into());
    assert_eq!((0..2600).max_by_key(|column| flow[12 * 2600 + column]), Some(1950));
}

#[test]
fn a_unity_terrain_starts_in_the_south_and_its_splats_sum_to_one() {
    let folder = Folder::new();
    let manifest = export(&folder, &land(&folder, ""), Export::new(Engine::Unity));
    let raw = folder.read("height.raw");
    let import = &manifest["import"];
    let [width, height, length] = numbers(&import["terrain_size"]);
    let [_, base, _] = numbers(&import["position"]);
    assert_eq!((raw.len(), width, length), (2 * 65 * 65, 400.0, 280.0));
    assert_on_the_land("Unity", &manifest, |column, row, index| {
        let code = f64::from(u16::from_le_bytes(raw.as_chunks().0[index]));
        [column / 64.0 * width, length - row / 64.0 * length, base + code / 65_536.0 * height]
    });
    let [first, second, normal] = ["splat0.png", "splat1.png", "normal.png"].map(|name| png(&folder, &name.into()));
    let mut pixels = first.chunks(4).zip(second.chunks(4));
    assert!(
        pixels.all(|(first, second)| first.iter().chain(second).map(|weight| u32::from(*weight)).sum::<u32>() == 255)
    );
    assert!(first.len() == 4 * 64 * 64 && first[4 * 63] == 255 && first[4 * 63 * 64] == 0 && normal[3 * 64 + 1] < 100);
    assert!(manifest["steps"].to_string().contains("Terrain Tools"));
}

#[test]
fn terrain3d_gets_whole_regions_a_control_map_and_a_neutral_roughness() {
    let folder = Folder::new();
    let manifest = export(&folder, &land(&folder, ""), Export::new(Engine::Godot));
    let vertices = vertices(&folder, &manifest, &manifest["tiles"][0]);
    assert_on_the_land("Godot", &manifest, |_, _, index| vertices[index]);
    assert!(png(&folder, &manifest["color_file"]).chunks(4).all(|texel| texel[3] == 128));

    let [first, second] = ["splat0.png", "splat1.png"].map(|name| png(&folder, &name.into()));
    let spacing = manifest["spacing"][0].as_f64().unwrap();
    for (index, bits) in exr_values(&folder, &manifest["control_file"]).into_iter().map(f32::to_bits).enumerate() {
        let weights = [&first[4 * index..][..4], &second[4 * index..][..4]].concat();
        let [base, overlay] = [bits >> 27, bits >> 22 & 31].map(|id| f64::from(weights[id as usize]));
        let blend = f64::from(bits >> 14 & 255) / 255.0;
        assert!(weights.iter().filter(|weight| f64::from(**weight) > overlay).count() <= 1 && base >= overlay);
        assert!((blend - if base == 255.0 { 0.0 } else { overlay / (base + overlay) }).abs() < 0.005);
        // Of the flags, only that of a hole may be set, and only on padding.
        assert_eq!(bits & 0x3fff, if vertices[index][1] >= 280.0 + spacing { 4 } else { 0 });
    }
}

#[test]
fn terrain3d_gets_a_spacing_that_it_accepts() {
    // Coarse cells get more samples. Where that cannot help, the whole land is scaled.
    for (cell, size, is_scaled) in
        [(900.0, None, false), (0.5, None, false), (900.0, Some(256), true), (0.01, None, true)]
    {
        let folder = Folder::new();
        let world = folder.world(&format!("terrain = {{ generator = 'slope', cells = [41, 9], cell_size = {cell} }}"));
        let options = size.into_iter().fold(Export::new(Engine::Godot), Export::size);
        let manifest = export(&folder, &world, options);
        let scale = manifest["world_scale"].as_f64().unwrap();
        assert_eq!(scale != 1.0, is_scaled, "{cell}");
        // The slope rises from 0 to 15% of the map's width, toward the north.
        let vertices = vertices(&folder, &manifest, &manifest["tiles"][0]);
        let expected = |south: f64| 0.15 * 41.0 * cell * (1.0 - south / scale / (8.0 * cell)).max(0.0) * scale;
        let miss = vertices.iter().map(|[_, south, up]| (up - expected(*south)).abs()).greatest();
        assert_under("the slope", miss / expected(0.0), 1e-4);
    }
}

#[test]
fn snow_that_alternates_from_cell_to_cell_is_no_checkerboard() {
    let folder = Folder::new();
    folder.raster("snow.tif", [128, 128], |column, row| (column + row) % 2.0);
    let world =
        folder.world("terrain = { generator = 'flat', cells = [128, 128] }\nsnow.depth = 'snow.tif'\n[surface]");
    export(&folder, &world, Export::new(Engine::Unreal).size(127));
    for name in ["snow.png", "layer_snow.png", "color.png"] {
        let bytes = png(&folder, &name.into());
        // This takes each pixel's first byte, and compares the two diagonals of each square of four.
        let code = |column: usize, row: usize| f64::from(bytes[(127 * row + column) * (bytes.len() / (127 * 127))]);
        let squares = (2..124).flat_map(|y| (2..124).map(move |x| (x, y)));
        let contrasts: Vec<_> = squares
            .map(|(x, y)| (code(x, y) + code(x + 1, y + 1) - code(x + 1, y) - code(x, y + 1)).abs() / 2.0)
            .collect();
        assert_under(name, sum(&contrasts) / contrasts.len() as f64, 6.0);
        assert!(code(60, 60) > 50.0, "{name}");
    }
}

#[test]
fn a_river_shows_in_the_water_mask_beside_a_deep_sea() {
    let folder = Folder::new();
    folder.raster("depth.tif", CELLS, |column, _| if column < 10.0 { 90.0 } else { 0.5 });
    let manifest = export(&folder, &land(&folder, "water.depth = 'depth.tif'"), Export::new(Engine::Unity));
    for (mask, white) in [("water", 1.0), ("water_depth", 90.0)] {
        let river = codes(&folder, &manifest["masks"][mask]["file"])[40];
        assert_eq!(manifest["masks"][mask]["white"], white);
        assert_under(mask, f64::from(river) / 65_535.0 * white - 0.5, 2e-3);
    }
}

#[test]
fn blender_gets_the_ground_the_water_and_the_plants_in_one_file() {
    let folder = Folder::new();
    let plants = "[ecosystem]\nspecies = [{ name = '=x', grammar = 'axiom: F', grows_with = 'any', tolerance = 9, cold = [-99, 99] }]";
    let manifest = export(
        &folder,
        &land(&folder, &format!("water.level = 180\n{plants}")),
        Export::new(Engine::Blender).most_plants(40),
    );
    let bytes = folder.read("landscape.glb");
    let file = gltf::Gltf::from_slice(&bytes).unwrap();
    let surface = |name: &str| {
        let primitive = file.meshes().find(|mesh| mesh.name() == Some(name)).unwrap().primitives().next().unwrap();
        let reader = primitive.reader(|_| file.blob.as_deref());
        let corners: Vec<_> = reader.read_positions().unwrap().map(glam::Vec3::from).collect();
        let indices: Vec<_> = reader.read_indices().unwrap().into_u32().map(|index| corners[index as usize]).collect();
        assert!(indices.as_chunks().0.iter().all(|[a, b, c]| (b - a).cross(c - a).y > 0.0), "{name} faces down");
        corners
    };
    let ground = surface("ground");
    assert_eq!(ground.len(), 41 * 29);
    assert_on_the_land("Blender", &manifest, |_, _, index| {
        [ground[index].x, ground[index].z, ground[index].y].map(f64::from)
    });
    assert!(surface("water").iter().all(|corner| (corner.y - 180.0).abs() < 1.1 && corner.z > 50.0));

    let document: Value = serde_json::from_slice(&gltf::Glb::from_slice(&bytes).unwrap().json).unwrap();
    let mut count = 0;
    for node in document["nodes"].as_array().unwrap() {
        let Some(index) = node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"].as_u64() else {
            continue;
        };
        let accessor = file.accessors().nth(index as usize).unwrap();
        for [east, up, south] in gltf::accessor::Iter::<[f32; 3]>::new(accessor, |_| file.blob.as_deref()).unwrap() {
            assert!(
                (f64::from(up) - lopsided(f64::from(east).clamp(0.0, 400.0), f64::from(south).clamp(0.0, 280.0))).abs()
                    < 0.6
            );
            count += 1;
        }
    }
    assert_eq!((count, number_rows(&folder.path("plants.csv")).len()), (40, 40));
    assert!(String::from_utf8(folder.read("plants.csv")).unwrap().contains("\n'=x,"));
    gltf::Gltf::from_slice(&folder.read(manifest["plants"]["meshes"][0].as_str().unwrap())).unwrap();
}

#[test]
fn gis_layers_keep_the_inputs_place_and_nodata_and_show_the_erosion() {
    let folder = Folder::new();
    let row = |row: u32| {
        Vec::from_iter((0..21).map(|column| {
            if row + column == 0 { -77.0 } else { lopsided(10.0 * f64::from(column), 10.0 * f64::from(row)) }
                .to_string()
        }))
    };
    let rows: Vec<_> = (0..11).map(|index| row(index).join(" ")).collect();
    folder.write(
        "dem.ASC",
        format!(
            "ncols 21\nnrows 11\nxllcorner 5000\nyllcorner 7000\ncellsize 10\nnodata_value -77\n{}",
            rows.join("\n")
        ),
    );
    folder.write(
        "scene.toml",
        "terrain = { file = 'dem.ASC', nodata = 'wall' }\nwater = { rain = 3000, edges = 'open' }\n[erosion]",
    );
    folder.succeed("export scene.toml --for GIS --out . --time 600 --tiles 2x1");
    let read = |name: &str| {
        let mut tiff = tiff::decoder::Decoder::new(Cursor::new(folder.read(name))).unwrap();
        let tie = tiff.get_tag_f64_vec(tiff::tags::Tag::ModelTiepointTag).unwrap();
        assert_eq!(tiff.get_tag_ascii_string(tiff::tags::Tag::GdalNodata).unwrap(), "-77.0");
        let tiff::decoder::DecodingResult::F32(values) = tiff.read_image().unwrap() else { panic!("not float32") };
        ([tie[3], tie[4]], values)
    };
    let [(west, left), (east, right), (_, wear), (_, deposit)] =
        ["height_x0_y0.tif", "height_x1_y0.tif", "total_wear_x1_y0.tif", "total_deposit_x1_y0.tif"].map(read);
    assert_eq!((west, east, left[0], left[10]), ([5000.0, 7110.0], [5100.0, 7110.0], -77.0, right[0]));
    let restored = |index: usize| f64::from(right[index] + wear[index] - deposit[index]);
    assert!(
        (0..121).all(|index| (restored(index) - lopsided(10.0 * (10 + index % 11) as f64, 10.0 * (index / 11) as f64))
            .abs()
            < 1e-3)
    );
    assert!(wear.iter().any(|metres| *metres > 0.005));
}

#[test]
fn a_size_that_the_engine_lacks_is_refused() {
    let folder = Folder::new();
    folder.refuse("export alpine --for unreal --size 1024 --out out", &["1009"]);
    folder.refuse("export alpine --for unity --tiles 0x2 --out out", &["tiles"]);
    folder.refuse("export planet --for unity --out out", &["planet.site"]);
}

#[test]
fn one_command_erodes_a_heightmap_for_unreal_and_keeps_its_shape() {
    let folder = Folder::new();
    folder.raster("land.tif", CELLS, |column, row| lopsided(CELL * column, CELL * row));
    assert!(folder.succeed("export land.tif --for unreal --out . --erode --plants 0").contains("Set Scale to X"));
    let manifest: Value = serde_json::from_slice(&folder.read("manifest.json")).unwrap();
    let [worn, peak] = [&manifest["masks"]["wear"]["white"], &manifest["max"]].map(|metres| metres.as_f64().unwrap());
    assert!((1.0..60.0).contains(&worn) && (380.0..401.0).contains(&peak), "{worn}, {peak}");
}
