//! Heightmaps as other programs write them. `tests/fixtures/gdal/make` says what each fixture holds.

use std::io::Write;

use landform::{Layer, Raster, Renderer, Scene, World};

use crate::support::*;

fn fixture(name: &str) -> Raster {
    Raster::open(format!("tests/fixtures/gdal/{name}")).unwrap()
}

#[track_caller]
fn assert_range(what: &str, values: &[f64], [low, high]: [f64; 2]) {
    let known = || values.iter().copied().filter(|value| !value.is_nan());
    assert_under(what, (known().least() - low).abs() + (known().greatest() - high).abs(), 1e-3);
}

fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(*name, zip::write::SimpleFileOptions::DEFAULT).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn declared_scales_and_units_give_metres() {
    assert_range("a scale in the geo tags", &values(&fixture("scaled-z.tif")), [382.0, 1048.0]);
    assert_range("centimetres", &values(&fixture("centimetres.tif")), [38.2, 104.8]);
    // A scene that corrected for the scale by hand keeps its land.
    let world = Folder::new()
        .with_gdal_files(&["scaled-z.tif"])
        .world("terrain = { file = 'scaled-z.tif', height_scale = 0.1 }");
    assert_range("a scale that is given twice", &layer(&world, Layer::Height), [382.0, 1048.0]);
}

#[test]
fn transparent_cells_and_srtm_voids_have_no_data() {
    let transparent = values(&fixture("alpha.tif"));
    assert!(transparent[0].is_nan());
    assert_range("beside alpha", &transparent, [4264.0, 10_480.0]);

    let tile = [20, 32_767, 194, -32_768, 50, 32_767, 60, 70, 32_767].map(i16::to_be_bytes);
    let heights = Folder::new().write("N42W072.hgt", tile.as_flattened()).values("N42W072.hgt");
    assert_range("an SRTM tile", &heights, [20.0, 194.0]);
    assert_eq!(heights.iter().filter(|height| height.is_nan()).count(), 4);
}

#[test]
fn a_tiff_with_no_position_holds_codes() {
    let folder = Folder::new().with_gdal_files(&["grey-codes.tif", "rgb-codes.tif"]);
    for name in ["grey-codes.tif", "rgb-codes.tif"] {
        let world = folder.world(&format!("terrain = {{ file = '{name}', height_range = [100, 400] }}"));
        assert_range(name, &layer(&world, Layer::Height), [100.0, 400.0]);
        let world = folder.world(&format!("terrain.file = '{name}'"));
        assert!(warns(&world, "terrain.height_range") && layer(&world, Layer::Height).into_iter().greatest() < 100.0);
    }
}

#[test]
fn eight_bits_padded_to_sixteen_are_deterraced() {
    let folder = Folder::new();
    let codes: Vec<_> = (0..128 * 4).flat_map(|index: u16| (257 * (index % 128 / 8)).to_be_bytes()).collect();
    let mut encoder = png::Encoder::new(std::fs::File::create(folder.path("padded.png")).unwrap(), 128, 4);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.write_header().unwrap().write_image_data(&codes).unwrap();
    let world = folder.world("terrain = { file = 'padded.png', height_range = [0, 255], deterrace = true }");
    let heights = layer(&world, Layer::Height);
    assert_under(
        "the ramp's steps",
        heights[32..96].windows(2).map(|pair| (pair[1] - pair[0] - 0.125).abs()).greatest(),
        0.01,
    );
    assert!(warns(&folder.world("terrain.file = 'padded.png'"), "only 8 bits"));
}

#[test]
fn cells_are_measured_on_the_ground_of_their_own_planet() {
    for (name, metres) in [("mercator.tif", 103.0), ("mars.tif", 463.1)] {
        assert_under(
            name,
            fixture(name).cell_size().unwrap().map(|side| (side - metres).abs()).into_iter().greatest(),
            0.5,
        );
    }
}

#[test]
fn outputs_keep_the_datum_of_a_prj_file() {
    let folder = Folder::new().with_gdal_files(&["nad27.asc", "nad27.prj"]);
    folder.run("terrain.file = 'nad27.asc'", "");
    let mut tiff = tiff::decoder::Decoder::new(std::io::Cursor::new(folder.read("out/height.tif"))).unwrap();
    let keys = tiff.get_tag_u16_vec(tiff::tags::Tag::GeoKeyDirectoryTag).unwrap();
    // Key 2048 is the geographic system, and EPSG:4267 is NAD27.
    assert!(keys.as_chunks().0.contains(&[2048, 0, 1, 4267]), "{keys:?}");
}

#[test]
fn an_xyz_grid_is_read_in_any_order_and_with_any_separator() {
    let folder = Folder::new();
    let point = |index: u32, mark: &str| {
        let (column, row) = (index % 3, index / 3);
        format!("{}{mark}{}{mark}{}\r\n", 2_600_001 + 2 * column, 1_200_003 - 2 * row, 400.25 + f64::from(index))
    };
    for (header, mark, order) in [
        ("X Y Z\r\n", " ", [0, 1, 2, 3, 4, 5]),
        ("", ",", [3, 4, 5, 0, 1, 2]),
        ("\u{feff}x;y;z\n\n", ";", [3, 0, 4, 1, 5, 2]),
    ] {
        folder.write("land.xyz", header.to_owned() + &order.map(|index| point(index, mark)).concat());
        let raster = Raster::open(folder.path("land.xyz")).unwrap();
        assert_eq!(
            (raster.values(), raster.cell_size()),
            (&[400.25, 401.25, 402.25, 403.25, 404.25, 405.25][..], Some([2.0; 2]))
        );
    }
    folder
        .write("cloud.xyz", "0 0 1\n1.3 0.2 2\n0.4 1.9 3\n2.2 2.7 4\n")
        .refuse("info cloud.xyz", &["cloud.xyz", "grid"]);
    folder.write("far.xyz", "0 3 5\n3 3 6\n1 1e12 7\n3 1 8\n").refuse("info far.xyz", &["far.xyz", "grid"]);
}

#[test]
fn a_raw_file_of_floats_and_a_barely_rotated_tiff_are_read() {
    let folder = Folder::new();
    let heights: Vec<_> = (0..64 * 64).map(|index| 100.0 + 0.37 * (index % 64 + index / 64) as f32).collect();
    folder.write("float.raw", heights.iter().flat_map(|height| height.to_le_bytes()).collect::<Vec<_>>());
    let raster = Raster::open(folder.path("float.raw")).unwrap();
    assert_eq!((raster.width(), raster.values()), (64, &heights[..]));

    for (rotation, is_read) in [(1e-13, true), (0.5, false)] {
        let mut encoder =
            tiff::encoder::TiffEncoder::new(std::fs::File::create(folder.path("turned.tif")).unwrap()).unwrap();
        let mut image = encoder.new_image::<tiff::encoder::colortype::Gray32Float>(64, 64).unwrap();
        let matrix = [[5.0, rotation, 0.0, 1e5], [rotation, -5.0, 0.0, 1e6], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
        image.encoder().write_tag(tiff::tags::Tag::ModelTransformationTag, matrix.as_flattened()).unwrap();
        image.write_data(&heights).unwrap();
        assert_eq!(
            Raster::open(folder.path("turned.tif")).ok().and_then(|raster| raster.cell_size()),
            is_read.then_some([5.0; 2])
        );
    }
}

#[test]
fn a_format_that_is_not_read_is_named_with_the_command_that_converts_it() {
    let folder = Folder::new().with_gdal_files(&["lerc.tif", "netcdf.nc"]);
    folder.write("packed.zip", zipped(&[("a/dem.nc", &folder.read("netcdf.nc"))]));
    folder.refuse("info lerc.tif", &["LERC", "gdal_translate lerc.tif lerc-converted.tif"]);
    folder.refuse("run netcdf.nc --out out", &["NetCDF", "gdal_translate netcdf.nc netcdf-converted.tif"]);
    folder.refuse("info packed.zip", &["NetCDF", "gdal_translate /vsizip/packed.zip/a/dem.nc"]);
}

#[test]
fn no_refusal_of_a_damaged_file_shows_debug_output() {
    let folder = Folder::new().with_gdal_files(&["alpha.tif"]);
    let whole = folder.read("alpha.tif");
    for index in 0..whole.len() {
        let mut bytes = whole.clone();
        bytes[index] ^= 0x15;
        let Err(error) = Raster::open(folder.write("odd.tif", bytes).path("odd.tif")) else { continue };
        let message = error.to_string();
        assert!(!["Some(", "None", "Unknown(", "{ ", "Error"].iter().any(|mark| message.contains(mark)), "{message}");
    }
}

#[test]
fn a_raster_is_read_inside_a_zip_or_a_gz_with_its_prj() {
    let folder = Folder::new().with_gdal_files(&["nad27.asc", "nad27.prj"]);
    let [grid, projection] = ["nad27.asc", "nad27.prj"].map(|name| folder.read(name));
    let mut gz = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gz.write_all(&grid).unwrap();
    folder.write("nad27.asc.gz", gz.finish().unwrap());
    folder.write(
        "one.zip",
        zipped(&[("readme.txt", b"Hello"), ("d/a.asc", &grid), ("d/a.prj", &projection), ("__MACOSX/d/._a.asc", b"?")]),
    );
    let plain = fixture("nad27.asc");
    for name in ["nad27.asc.gz", "one.zip"] {
        let packed = Raster::open(folder.path(name)).unwrap();
        assert_eq!(
            (packed.values(), packed.cell_size(), packed.warnings()),
            (plain.values(), plain.cell_size(), plain.warnings())
        );
    }
    folder
        .write("two.zip", zipped(&[("a.asc", &grid), ("b.asc", &grid)]))
        .refuse("info two.zip", &["a.asc, b.asc", "terrain.read.entry"]);
    folder.succeed("info two.zip --set terrain.read.entry=b.asc");
}

#[test]
fn a_list_of_tiles_is_one_mosaic_that_a_saved_world_keeps() {
    let folder = Folder::new().with_gdal_files(&["south.tif", "flat-utm.tif"]);
    for (name, [column, row]) in
        [("nw.asc", [0.0, 0.0]), ("ne.asc", [3.0, 0.0]), ("sw.asc", [0.0, 2.0]), ("se.asc", [3.0, 2.0])]
    {
        folder.grid(name, [3, 2], [1000.0 + 10.0 * column, 2020.0 - 10.0 * row], 10.0, |x, y| {
            column + x + 6.0 * (row + y)
        });
    }
    folder.run("terrain.file = ['se.asc', 'nw.asc', 'sw.asc', 'ne.asc']", "");
    assert_eq!(folder.values("out/height.tif"), Vec::from_iter((0..24).map(f64::from)));
    assert!(warns(&folder.world("terrain.file = ['nw.asc', 'se.asc']"), "50.0% of their bounding box"));
    folder
        .write("mixed.toml", "terrain.file = ['south.tif', 'flat-utm.tif']")
        .refuse("run mixed.toml --out o", &["EPSG:25832", "EPSG:32755"]);

    std::fs::remove_file(folder.path("se.asc")).unwrap();
    let world = World::new(gpu(), &Scene::open(folder.path("out/world.landform")).unwrap()).unwrap();
    assert_eq!(world.map_point([0.0, 0.0]), [1000.0, 2040.0]);
    assert!(world.get("terrain.file").unwrap().unwrap().contains("\"se.asc\", \"nw.asc\""));
}

#[test]
fn a_georeferenced_terrain_sets_the_default_latitude() {
    let folder = Folder::new().with_gdal_files(&["south.tif"]);
    let picture = |sky: &str| {
        let world =
            folder.world(&format!("terrain = {{ file = 'south.tif', height_scale = 0.01 }}\n[surface]\n[sky]\n{sky}"));
        let pixels = Renderer::new(gpu()).render(&world, 48, 32).unwrap();
        pixels.as_flattened().iter().copied().map(f64::from).collect::<Vec<_>>()
    };
    let own = picture("");
    assert_under("against 16° S", relative_error(&own, &picture("latitude = -16")), 1e-3);
    assert!(relative_error(&own, &picture("latitude = 46")) > 0.01);
}

#[test]
fn a_bare_heightmap_says_that_it_starts_wet_and_erodes() {
    let folder = Folder::new().with_gdal_files(&["flat-utm.tif"]);
    let warnings = folder.warnings("run flat-utm.tif --out out --steps 1");
    assert!(warnings.contains("rivers and lakes full") && warnings.contains("erodes"), "{warnings}");
    assert_eq!(
        folder
            .write("plain.toml", "terrain.file = 'flat-utm.tif'\n[water]")
            .warnings("run plain.toml --out out --steps 1"),
        ""
    );
}

#[test]
fn a_bare_heightmap_starts_with_its_own_heights() {
    let folder = Folder::new();
    folder.raster("peaks.tif", [40, 30], |x, y| 2500.0 + 9.0 * x + 40.0 * (y / 3.0).sin());
    folder.succeed("run peaks.tif --out out --time 0");
    assert_eq!(folder.values("out/height.tif"), folder.values("peaks.tif"));
}
