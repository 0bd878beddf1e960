//! The command line.

use crate::support::*;

const DRAFT: &str = "--set picture.quality=draft";
const SMALL: &str = "--set ecosystem.limit=3000 --set terrain.cells=[48,48]";

fn files_in(folder: &Folder, name: &str) -> Vec<String> {
    let mut names: Vec<_> = std::fs::read_dir(folder.path(name))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn the_presets_are_listed_and_some_print_as_scenes_that_run_the_same_and_draw() {
    let list = Folder::new().succeed("presets");
    let names: Vec<_> = list.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(
        names,
        [
            "alpine",
            "meadow",
            "arctic",
            "desert",
            "island",
            "enchanted-forest",
            "dam-break",
            "tsunami",
            "wildfire",
            "reef",
            "planet",
            "sandbox",
            "ranges",
            "canyon",
            "level",
            "glacier",
            "dunes",
            "meanders",
            "coast",
            "volcano",
            "catchment"
        ]
    );
    assert_printed_presets_run_the_same_and_draw(["dam-break", "tsunami", "planet"]);
}

#[test]
#[ignore = "compiles the shaders of every preset"]
fn each_preset_prints_as_a_scene_that_runs_the_same_and_draws() {
    let list = Folder::new().succeed("presets");
    assert_printed_presets_run_the_same_and_draw(list.lines().filter_map(|line| line.split(' ').next()));
}

fn assert_printed_presets_run_the_same_and_draw<'a>(names: impl IntoIterator<Item = &'a str>) {
    let folder = Folder::new();
    for name in names {
        let options = match name {
            "reef" => format!("{SMALL} --time 5 --set dla.particles=500 --set ecosystem.species=['finger-coral']"),
            "planet" => "--time 5 --set planet.cells=[64,32] --set planet.subdivisions=2".into(),
            _ => format!("{SMALL} --time 120"),
        };
        folder.run(&folder.succeed(&format!("presets {name}")), &options);
        folder.succeed(&format!("run {name} --out direct {options}"));
        assert!(folder.read("out/world.landform") == folder.read("direct/world.landform"), "{name}");
        if ["dam-break", "tsunami"].contains(&name) {
            let rows = folder.gauges();
            assert!(
                (1..3).all(|gauge| rows.iter().any(|row| row[gauge] > rows[0][gauge] + 2.0)),
                "the flood of {name} misses a gauge"
            );
        }

        folder.succeed("render out/world.landform --out a.png --size 120x70 --set picture.quality=draft");
        let (size, pixels) = &folder.pictures("a.png")[0];
        let shades: std::collections::HashSet<_> = pixels.chunks(3).map(|pixel| pixel[1] / 8).collect();
        assert!(*size == (120, 70) && shades.len() > 8, "{name}");
    }
}

#[test]
fn a_file_appears_when_its_system_runs() {
    let always = ["height.tif", "report.html", "report.json", "world.landform"];
    for (tables, extra) in [
        ("", &[][..]),
        ("water.enabled = false", &[]),
        ("[water]", &["discharge.csv", "water.tif", "water_max.tif"]),
        ("[erosion]", &["sediment.tif"]),
    ] {
        let folder = Folder::new();
        let report = folder.run(&format!("terrain.cells = [5, 4]\n{tables}"), "--steps 3");
        let mut expected = [&always[..], extra].concat();
        expected.sort();
        assert_eq!(files_in(&folder, "out"), expected);
        assert_eq!((&report["steps"], &report["cells"]), (&3.into(), &[5, 4].into()));
    }
}

#[test]
fn profiling_lists_the_kernels_and_changes_no_result() {
    let folder = Folder::new();
    let table = folder.succeed(&format!("run alpine {SMALL} --steps 40 --out timed --profile"));
    folder.succeed(&format!("{SMALL} run alpine --steps 40 --out plain"));
    assert!(["water/step", "water/entrainment", "water/mass_wasting"].iter().all(|kernel| table.contains(kernel)));
    let report = folder.report("timed");
    assert!(["copy_ms", "step_ms", "setup_s", "stepping_s"].iter().all(|key| report[key].as_f64() > Some(0.0)));
    assert!(folder.read("timed/world.landform") == folder.read("plain/world.landform"));
}

#[test]
fn frames_are_numbered_and_show_time_passing() {
    let folder = Folder::new();
    folder.succeed(&format!("render dam-break {SMALL} --out film/f.png --size 40x30 --frames 3 --time 30 {DRAFT}"));
    assert_eq!(files_in(&folder, "film"), ["f_0000.png", "f_0001.png", "f_0002.png"]);
    assert!(folder.read("film/f_0000.png") != folder.read("film/f_0002.png"));
}

#[test]
fn an_animation_flies_along_the_path_and_ends_on_its_last_view() {
    let folder = Folder::new();
    let land = "terrain.cells = [40, 40]\npicture.quality = 'draft'";
    let path = "path = [{ heading = 200, hour = 9 }, { distance = 300, climate = 'arctic' }]";
    folder.write("flight.toml", format!("{land}\ncamera = {{ distance = 500, {path} }}\n[surface]"));
    folder.write(
        "end.toml",
        format!("{land}\ncamera = {{ distance = 300, heading = 200 }}\nsky.hour = 9\nsurface.climate = -1"),
    );
    folder.succeed("render flight.toml --out film.png --size 48x32 --frames 5 --animated");
    let frames = folder.pictures("film.png");
    assert!(frames.len() == 5 && frames.windows(2).all(|pair| pair[0] != pair[1]));
    for (scene, frame) in [("flight", 0), ("end", 4)] {
        folder.succeed(&format!("render {scene}.toml --out still.png --size 48x32"));
        let still = &folder.pictures("still.png")[0].1;
        let difference = still.iter().zip(&frames[frame].1).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>();
        assert_under("the mean difference of codes", difference / still.len() as f64, 0.5);
    }
}

#[test]
fn bad_arguments_are_explained() {
    let folder = Folder::new();
    folder.write("file", "").write("plain.toml", "terrain.cells = [4, 4]");
    for (arguments, expected) in [
        ("run alpin --out out", "did you mean `alpine`?"),
        ("presets kilimanjaro", "alpine, meadow, arctic, desert, island"),
        ("run alpine --out out --set water.rian=3", "did you mean `rain`?"),
        ("run alpine --out out --set water.rain", "key=value"),
        ("run alpine --out out --time -1", "0 or more"),
        ("run plain.toml --out out --time 1e30", "cannot run for"),
        ("run alpine --out out --time 1 --steps 1", "cannot be used with"),
        ("run alpine --out out --set terrain.cells=[16000,16000]", "would fit"),
        ("run alpine --out out --adapter abacus", "this machine has"),
        ("run plain.toml --out file/out", "cannot write"),
        ("render alpine --out a.png --size 0x9", "1920x1080"),
        ("render alpine --out a.jpg", ".png"),
        ("render alpine --out a.png --animated", "--frames"),
        ("render alpine --out a.png --set picture.overlay=slop", "did you mean `slope`?"),
        ("render tsunami --out a.png --set picture.overlay_type=lava", "there are: snow, ash, rock"),
        ("run tsunami --out out --set surface.mask2=missing.png", "missing.png"),
        ("info missing.tif", "missing.tif"),
        ("--set terrain.read.units=feet info a.tif", "come after it"),
        ("plant staghorn --out a.glb --adapter abacus", "this machine has"),
        ("--adapter abacus plant staghorn --out a.glb", "this machine has"),
    ] {
        folder.refuse(arguments, &[expected]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_grid_that_has_no_room_is_refused_with_a_size_that_has() {
    let limited = "set -f; ulimit -v 4000000; exec \"$0\" run alpine --out out --adapter llvmpipe --set terrain.cells=[5700,5700]";
    let folder = Folder::new();
    let mut shell = std::process::Command::new("sh");
    let output = shell.args(["-c", limited]).arg(program()).current_dir(folder.path("")).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(1) && message.contains("has room for") && message.contains("would fit"),
        "{message}"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_adapter_or_display_it_says_what_to_do_and_info_still_works() {
    let folder = Folder::new();
    folder.raster("a.tif", [3, 2], |x, y| if x + y == 0.0 { f64::NAN } else { x });
    let bare = |arguments: &[&str]| {
        let mut command = landform();
        command.current_dir(folder.path("")).env("VK_ICD_FILENAMES", "none").env("VK_DRIVER_FILES", "none");
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").args(arguments).output().unwrap()
    };
    for (arguments, expected) in
        [(&["run", "alpine", "--out", "out"][..], "mesa-vulkan-drivers"), (&[], "landform render")]
    {
        let output = bare(arguments);
        assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains(expected));
    }
    let info: serde_json::Value = serde_json::from_slice(&bare(&["info", "a.tif", "--json"]).stdout).unwrap();
    assert_eq!(
        ["width", "height", "min", "max", "mean", "nodata_cells"].map(|key| info[key].as_f64().unwrap()),
        [3.0, 2.0, 0.0, 2.0, 1.2, 1.0]
    );
}

#[test]
fn the_kernel_can_be_chosen_and_the_report_names_it() {
    let folder = Folder::new();
    let [tiled, march] = ["tiled", "march"].map(|kernel| {
        let report = folder.run("terrain.cells = [40, 20]\nwater.rain = 900", &format!("--steps 30 --kernel {kernel}"));
        assert_eq!(report["kernel"], kernel);
        folder.read("out/water.tif")
    });
    assert!(tiled == march);
    let output = folder.landform("run scene.toml --out out --kernel fast");
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("auto, tiled or march"));
}

#[test]
#[ignore = "a long check"]
fn the_bench_passes_its_checks_and_times_steps_carving_and_frames() {
    let report: serde_json::Value = serde_json::from_str(&Folder::new().succeed("bench --json --quick")).unwrap();
    assert!(report["passed"] == true && report["adapter"] == gpu().name() && report["kernels_agree"] == true);
    let results = report["results"].as_array().unwrap();
    assert!(results.iter().all(|result| result["ms"].as_f64().unwrap() > 0.0 && result["cells"][0] == 256));
    for work in ["Water step (tiled)", "Water and erosion step (march)", "Geological", "Carving", "Frame"] {
        assert!(results.iter().any(|result| result["name"].as_str().unwrap().starts_with(work)), "{work}");
    }
}

#[test]
fn a_trace_lists_each_kernel_that_ran_changes_no_result_and_replaces_no_file() {
    let folder = Folder::new();
    folder.run("terrain.cells = [16, 16]\nwater.rain = 500", "--steps 300");
    let run = || {
        let arguments = "run scene.toml --out traced --steps 300".split(' ');
        landform().current_dir(folder.path("")).env("LANDFORM_TRACE", "trace.json").args(arguments).output().unwrap()
    };
    assert!(run().status.success());
    assert!(folder.read("traced/water.tif") == folder.read("out/water.tif"));

    let trace = String::from_utf8(folder.read("trace.json")).unwrap();
    let events: Vec<serde_json::Value> =
        serde_json::from_str(&format!("{}]", trace.trim_end_matches([',', '\n']))).unwrap();
    let of_clock =
        |category| events.iter().filter(move |event| event["name"] == "system/clock" && event["cat"] == category);
    assert_eq!(of_clock("compile").count(), 1);
    // Only some backends can write a timestamp inside a pass.
    if cfg!(target_os = "linux") {
        let starts: Vec<_> = of_clock("kernel").map(|event| event["ts"].as_f64().unwrap()).collect();
        assert!(starts.len() >= 300 && starts.is_sorted() && starts[0] < starts[299], "{starts:?}");
    }

    let again = run();
    assert!(again.status.code() == Some(1) && String::from_utf8_lossy(&again.stderr).contains("LANDFORM_TRACE"));
    assert!(folder.read("trace.json") == trace.as_bytes());
}

#[test]
fn an_exr_has_the_librarys_linear_pixels_and_depth_and_a_film_numbers_its_files() {
    use exr::prelude::{ReadChannels, ReadLayers, ReadSpecificChannel, Vec2};
    let folder = Folder::new();
    let world = folder.world("terrain.cells = [16, 16]\npicture.quality = 'draft'\ncamera.pitch = 8");
    let expected = landform::Renderer::new(gpu()).render_linear(&world, 24, 10).unwrap();
    folder.succeed("render scene.toml --out a.EXR --size 24x10");
    let channels = exr::prelude::read().no_deep_data().largest_resolution_level().specific_channels();
    let store = |pixels: &mut Vec<[f32; 4]>, Vec2(x, y): Vec2<usize>, pixel: (f32, f32, f32, f32)| {
        pixels[y * 24 + x] = pixel.into()
    };
    let reader = channels
        .required("R")
        .required("G")
        .required("B")
        .required("Z")
        .collect_pixels(|_, _| vec![[0.0; 4]; 240], store);
    let found = reader
        .first_valid_layer()
        .all_attributes()
        .from_file(folder.path("a.EXR"))
        .unwrap()
        .layer_data
        .channel_data
        .pixels;
    assert!(found.as_flattened().iter().zip(expected.as_flattened()).all(|(a, b)| (a - b).abs() <= 1e-3 * b));
    assert!(found.iter().any(|pixel| pixel[3] == 1e9) && found.iter().any(|pixel| pixel[3] < 1e4));

    assert_eq!(folder.succeed("render scene.toml --out f.exr --size 8x8 --frames 2"), "f_0000.exr\nf_0001.exr\n");
    folder.refuse("render scene.toml --out f.exr --frames 2 --animated", &["only a PNG can be animated"]);
}
