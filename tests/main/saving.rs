//! Saved worlds.

use std::io::{Cursor, Read, Write};

use landform::{Scene, World};
use proptest::prelude::*;

use crate::support::*;

/// Every system, with every kind of file. A new system joins this scene.
const EVERYTHING: &str = "
    terrain = { file = 'bed.tif', nodata = 'wall', cell_size = 7.5 }
    carve = { years = 2e3, rain = 'rain.tif' }
    [water]
    flowing = true
    rain = { file = 'rain.tif', scale = 300 }
    evaporation = 20
    level = 1503
    edges = { north = 'open', west = { level = 'wave.csv' }, east = { flow = 9 } }
    sources = [{ at = [100, 100], radius = 12, flow = [[0, 0], [30, 20]] }]
    gauges = [{ name = 'a, \"b\"', at = [20, 20] }, { name = '=c', at = [100, 100] }]
    gauge_interval = 0.7
    [erosion]
    [surface]
    mask1 = { file = 'wood.tif', scale = 0.5 }
    types = [{ name = 'a', priority = 1, expression = 'mask1 * (slope < 20)' }, { name = 'b', trees = 1 }]
    [ecosystem]
    time_lapse = 900
    species = ['hazel', { name = 'own', file = 'own.lsys', radius = 2, tolerance = 5, grows_with = 'any' }]
    agents = [{ at = [100, 100], radius = 30, roam = 50 }]
    [weather]
    time_lapse = 5000
    temperature = -6
    lightning = 900
    [clouds]
    cells = [24, 20]
    time_lapse = 3
    cover = 0.8
    [snow]
    depth = 'wood.tif'
    [moisture]
    [fire]
    ignitions = [{ at = [200, 100], time = 9 }]
    [dla]
    cells = [32, 24]
    mask = { file = 'wood.tif', scale = 0.1 }
    seeds = 'ring'
    [vegetation]
    [sky]";

fn everything() -> Folder {
    let folder = Folder::new();
    folder.raster("bed.tif", [31, 23], |x, y| {
        if (x, y) == (20.0, 4.0) { f64::NAN } else { 1500.0 + x + 2.0 * (0.7 * y).sin() }
    });
    folder
        .raster("rain.tif", [4, 3], |x, _| x)
        .raster("wood.tif", [2, 2], |x, y| x + y)
        .write("wave.csv", "0,1503\n20,1506\n40,1503")
        .write("own.lsys", "axiom: F\nF -> F[+F]F")
        .write("scene.toml", EVERYTHING);
    folder
}

#[test]
fn steps_then_saving_then_more_steps_give_the_same_bytes_as_one_run() {
    let folder = everything();
    folder.succeed("run scene.toml --out whole --steps 150");
    let stops = [0, 37, 64];
    stops.iter().for_each(|first| drop(folder.succeed(&format!("run scene.toml --out first{first} --steps {first}"))));
    // A saved world needs nothing beside it.
    ["bed.tif", "rain.tif", "wood.tif", "wave.csv", "own.lsys", "scene.toml"]
        .iter()
        .for_each(|name| std::fs::remove_file(folder.path(name)).unwrap());

    for first in stops {
        folder.succeed(&format!("run first{first}/world.landform --out rest --steps {}", 150 - first));
        for name in [
            "world.landform",
            "height.tif",
            "water.tif",
            "water_max.tif",
            "sediment.tif",
            "gauges.csv",
            "plants.csv",
            "populations.csv",
            "snow.tif",
            "moisture.tif",
            "cloud_cover.tif",
            "burn.tif",
        ] {
            assert!(
                folder.read(&format!("whole/{name}")) == folder.read(&format!("rest/{name}")),
                "{name} differs after a stop at {first}"
            );
        }
        assert_eq!(folder.report("whole")["since_time_0"], folder.report("rest")["since_time_0"]);
    }
    assert!(folder.read("whole/gauges.csv").starts_with(b"time,\"a, \"\"b\"\"\",'=c\n0,"));
}

#[test]
fn a_resumed_world_counts_from_where_it_stopped_and_takes_new_weather_but_not_new_ground() {
    let folder = everything();
    folder.succeed("run scene.toml --out out --time 0.3");
    folder.succeed(
        "run out/world.landform --out out --time 10.1 --set water.edges=wall --set water.rain=0 --set clouds.rain=0 --set water.sources=[]",
    );
    let report = folder.report("out");
    assert_eq!(
        [&report["simulated_s"], &report["since_time_0"]["simulated_s"], &report["water"]["added"]],
        [10.1, 10.4, 0.0]
    );
    folder.refuse("run out/world.landform --out out --set terrain.cells=[8,8]", &["already started"]);
}

/// The world with one entry changed.
fn tampered(world: &[u8], target: &str, change: impl Fn(Vec<u8>) -> Vec<u8>) -> Vec<u8> {
    let mut original = zip::ZipArchive::new(Cursor::new(world)).unwrap();
    let mut copy = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..original.len() {
        let mut entry = original.by_index(index).unwrap();
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes).unwrap();
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        copy.start_file(&name, zip::write::SimpleFileOptions::DEFAULT).unwrap();
        copy.write_all(&if name == target { change(bytes) } else { bytes }).unwrap();
    }
    copy.finish().unwrap().into_inner()
}

#[test]
fn a_damaged_or_newer_world_is_refused_by_name() {
    let folder = everything();
    folder.succeed("run scene.toml --out out --steps 3");
    let world = folder.read("out/world.landform");
    let edited = |from: &'static str, to: &'static str| {
        tampered(&world, "manifest.json", |bytes| String::from_utf8(bytes).unwrap().replacen(from, to, 1).into_bytes())
    };
    for (bytes, cause) in [
        (world[..world.len() / 2].to_vec(), "cut short"),
        (edited("\"format\": 1", "\"format\": 99"), "newer Landform"),
        (edited("31,", "4000000000,"), "over the limit"),
        (edited("31,", "30,"), "ground.npy"),
        (edited("31,", "16000,"), "the manifest needs"),
        (tampered(&world, "files/0", |_| vec![0; 65 << 20]), "inflates"),
        (edited("\"steps\": 3", "\"steps\": 4"), "clock"),
        (
            tampered(&world, "water.npy", |bytes| [&bytes[..bytes.len() - 4], &f32::NAN.to_le_bytes()].concat()),
            "not finite",
        ),
    ] {
        folder.write("bad.landform", bytes).refuse("run bad.landform --out out", &["bad.landform", cause]);
    }
    assert!(folder.read("out/world.landform") == world);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_world_with_any_number_of_its_manifest_changed_is_refused_by_name_or_opens(
        which in any::<prop::sample::Index>(),
        number in prop::sample::select(&["0", "1", "-1", "65536", "4294967295", "18446744073709551615", "1e38", "1e300"][..]),
    ) {
        let world = tampered(&std::fs::read("tests/fixtures/format-1.landform").unwrap(), "manifest.json", |bytes| {
            let mut words: Vec<_> = str::from_utf8(&bytes).unwrap().split_inclusive([' ', ',', '\n']).map(str::to_owned).collect();
            let mut numbers: Vec<_> = words.iter_mut().filter(|word| word.starts_with(|first: char| first.is_ascii_digit())).collect();
            let word = which.get_mut(&mut numbers);
            let end = word.len() - 1;
            word.replace_range(..end, number);
            words.concat().into_bytes()
        });
        let folder = Folder::new();
        match Scene::open(folder.write("odd.landform", world).path("odd.landform")) {
            Ok(scene) => drop(World::new(gpu(), &scene).and_then(|world| world.save(folder.path("copy.landform")))),
            Err(error) => prop_assert!(error.to_string().contains("odd.landform"), "{}", error),
        }
    }
}

#[test]
fn naming_a_file_on_resuming_reads_it_afresh() {
    let folder = Folder::new();
    folder.write("q.csv", "0,1").run("terrain.cells = [4, 4]\nwater.edges.west.flow = 'q.csv'", "");
    folder.write("q.csv", "0,5");
    for (options, added) in [("", 10.0), ("--set water.edges.west.flow=q.csv", 50.0)] {
        folder.succeed(&format!("run out/world.landform --out next --time 10 {options}"));
        assert_under("the inflow", balance_terms(&folder.report("next"), "water")[1] - added, 1e-3);
    }
}

/// A limit on a file's size stands in for a full disk. It is set only once the run has all its memory, because newer
/// software adapters keep theirs in a file, and crash if that cannot grow.
#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported_and_leaves_the_last_world_whole() {
    use std::process::{Command, Stdio};
    let folder = Folder::new();
    folder.write("scene.toml", "terrain.cells = [100, 100]\nwater.rain = 90");
    let script = "trap '' XFSZ; exec \"$0\" run scene.toml --out out --steps 1000000000000 --checkpoint 0.2";
    let mut shell = Command::new("sh");
    let mut run = Process(
        shell.args(["-c", script]).arg(program()).current_dir(folder.path("")).stderr(Stdio::piped()).spawn().unwrap(),
    );
    wait_for("a checkpoint", || folder.path("out/world.landform").exists());
    assert!(
        Command::new("prlimit").args(["--fsize=4096", "--pid", &run.0.id().to_string()]).status().unwrap().success()
    );
    run.signal("INT");
    let message = std::io::read_to_string(run.0.stderr.take().unwrap()).unwrap();
    assert!(run.exit_code() == Some(1) && message.contains("world.landform: cannot write"), "{message}");
    assert_eq!(folder.names("out"), ["world.landform"]);
    landform::World::new(gpu(), &landform::Scene::open(folder.path("out/world.landform")).unwrap()).unwrap();
}

#[cfg(unix)]
#[test]
fn a_kill_during_a_save_leaves_the_old_world_whole() {
    let folder = Folder::new();
    folder.run("terrain.cells = [8, 8]", "");
    let old = folder.read("out/world.landform");
    let arguments = "run scene.toml --out out --set terrain.cells=[1500,1500]";

    let is_saving = || {
        let mut entries = std::fs::read_dir(folder.path("out")).unwrap().flatten();
        entries.any(|entry| {
            entry.file_name().to_string_lossy().starts_with(".tmp") && entry.metadata().is_ok_and(|file| file.len() > 0)
        })
    };
    let mut run = landform().args(arguments.split(' ')).current_dir(folder.path("")).spawn().unwrap();
    while !is_saving() {
        assert!(run.try_wait().unwrap().is_none(), "it ended before it was seen saving");
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    run.kill().and_then(|()| run.wait()).unwrap();
    assert!(folder.read("out/world.landform") == old);
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_leaves_a_world_that_resumes_exactly() {
    let folder = Folder::new();
    folder.write("scene.toml", "terrain.cells = [24, 16]\nwater = { rain = 90, edges = 'open' }\n[erosion]");
    let arguments = "run scene.toml --out out --steps 1000000000000".split(' ');
    let mut run = landform().args(arguments).current_dir(folder.path("")).spawn().unwrap();
    let catches_it = |id: u32| {
        let status = std::fs::read_to_string(format!("/proc/{id}/status")).unwrap();
        let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u64::from_str_radix(caught.trim(), 16).unwrap() & 2 != 0
    };
    while !catches_it(run.id()) {
        assert!(run.try_wait().unwrap().is_none(), "it ended by itself");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    std::process::Command::new("sh").args(["-c", &format!("sleep 0.2; kill -INT {}", run.id())]).status().unwrap();
    assert_eq!(run.wait().unwrap().code(), Some(130));

    let steps = folder.report("out")["steps"].as_u64().unwrap();
    folder.succeed("run out/world.landform --out resumed --steps 50");
    folder.succeed(&format!("run scene.toml --out whole --steps {}", steps + 50));
    assert!(folder.read("resumed/world.landform") == folder.read("whole/world.landform"));
}
