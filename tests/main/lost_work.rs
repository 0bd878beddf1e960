//! No command replaces an input, and no signal loses a run.

use landform::{Engine, Export, Renderer, World};
#[cfg(target_os = "linux")]
use landform::{Layer, Scene};

use crate::support::*;

#[test]
fn no_spelling_of_a_path_lets_an_output_replace_the_heightmap() {
    let folder = Folder::new();
    folder.raster("height.tif", [8, 8], |x, y| x * y).write("scene.toml", "terrain.file = './height.tif'");
    folder.succeed("export height.tif --for unreal --size 127 --plants 0 --out maps");
    let kept = ["height.tif", "maps/height.png"].map(|name| folder.read(name));
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut commands = vec![
        "run height.tif --out . --erode".to_owned(),
        "run scene.toml --out maps/..".to_owned(),
        "run scene.toml --out new/..".to_owned(),
        "run scene.toml --out . --set terrain.generator=flat".to_owned(),
        format!("run height.tif --out {}", folder.path("").display()),
        "export height.tif --for gis --out .".to_owned(),
        "export maps/height.png --for unreal --out maps".to_owned(),
        "render maps/height.png --out maps/height.png".to_owned(),
        "render maps/height.png --out maps/new/../height.png".to_owned(),
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("height.tif", folder.path("link.tif")).unwrap();
        std::os::unix::fs::symlink(".", folder.path("here")).unwrap();
        commands.extend(["run link.tif --out .", "run height.tif --out here"].map(String::from));
    }
    commands.iter().for_each(|command| folder.refuse(command, &["would replace the input"]));
    assert!(["height.tif", "maps/height.png"].map(|name| folder.read(name)) == kept);
    assert!(!folder.path("new").exists() && !folder.path("world.landform").exists());
}

#[test]
fn every_file_of_a_run_or_an_export_is_checked_against_the_inputs() {
    let folder = Folder::new();
    let systems = "water.gauges = [{ name = 'a', at = [5, 5] }]\nwater.sections = [{ line = [[0, 30], [80, 30]] }]\nerosion = {}\nsnow = {}\necosystem.years = 0\ndla = { particles = 9, mesh = true }";
    // A switched-off table still names its file, and never reads it.
    let naming =
        |name: &str| format!("terrain.cells = [8, 8]\n{systems}\ncarve = {{ enabled = false, rain = 'out/{name}' }}");
    let mut world = folder.world(&naming("unused"));
    type Write = fn(&mut World, &std::path::Path) -> Result<String, landform::Error>;
    let writers: [Write; 6] = [
        |world, out| landform::Run::start(world, out, std::time::Instant::now())?.finish(world),
        |world, out| Export::new(Engine::Unreal).size(127).tiles(2, 1).most_plants(1).write(world, out),
        |world, out| Export::new(Engine::Unity).most_plants(1).write(world, out),
        |world, out| Export::new(Engine::Godot).most_plants(0).write(world, out),
        |world, out| Export::new(Engine::Blender).most_plants(0).write(world, out),
        |world, out| Export::new(Engine::Gis).most_plants(1).write(world, out),
    ];
    for write in writers {
        let out = folder.path("out");
        write(&mut world, &out).unwrap();
        // No setting can read a mesh, so an export's meshes are not checked.
        for name in folder.names("out").iter().filter(|name| *name != "plants" && *name != "landscape.glb") {
            let mut world = folder.world(&naming(name));
            let refusal = write(&mut world, &out).err().unwrap_or_else(|| panic!("{name} was replaced"));
            assert!(refusal.to_string().contains("would replace the input"), "{name}: {refusal}");
        }
        std::fs::remove_dir_all(out).unwrap();
    }
}

#[test]
fn the_library_and_the_plant_command_protect_inputs_too() {
    let folder = Folder::new();
    folder.write("plants.csv", "species,x,y\noak,5,5\n").write("twig.svg", "axiom: F");
    let world = folder.world("terrain.cells = [8, 8]\necosystem = { points = 'plants.csv', species = ['oak'] }");
    assert!(world.write_plants(folder.path("")).is_err() && world.save(folder.path("scene.toml")).is_err());
    assert!(Renderer::new(gpu()).save_png(&world, 4, 4, folder.path("plants.csv")).is_err());
    folder.refuse("plant twig.svg --out twig.svg", &["would replace the input"]);
    assert_eq!(folder.read("plants.csv"), b"species,x,y\noak,5,5\n");
}

#[test]
fn a_world_resumes_into_its_own_folder_and_spares_its_original_heightmap() {
    let folder = Folder::new();
    folder.raster("height.tif", [8, 8], |x, y| x * y).succeed("run height.tif --out out --steps 2");
    folder.succeed("run out/world.landform --out out --steps 2");
    let mut inside = landform();
    assert!(
        inside
            .current_dir(folder.path("out"))
            .args("run world.landform --out . --steps 2".split(' '))
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(folder.report("out")["since_time_0"]["steps"], 6);
    folder.refuse("run out/world.landform --out .", &["would replace the input"]);
    let elsewhere = landform()
        .current_dir(folder.path("out"))
        .args("export world.landform --for gis --out ..".split(' '))
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&elsewhere.stderr).contains("would replace the input"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_heightmap_with_a_latin_1_name_gives_a_world_that_reopens() {
    use std::os::unix::ffi::OsStrExt;

    let folder = Folder::new().with_gdal_files(&["nad27.asc", "nad27.prj"]);
    let path = folder.path("").join(std::ffi::OsStr::from_bytes(b"H\xf6he.asc"));
    std::fs::rename(folder.path("nad27.asc"), &path).unwrap();
    std::fs::rename(folder.path("nad27.prj"), path.with_extension("prj")).unwrap();
    let world = World::new(gpu(), &Scene::open(&path).unwrap()).unwrap();
    assert!(!warns(&world, "names no unit"));
    world.save(folder.path("a.landform")).unwrap();
    let reopened = World::new(gpu(), &Scene::open(folder.path("a.landform")).unwrap()).unwrap();
    assert_eq!(layer(&reopened, Layer::Height), layer(&world, Layer::Height));
}

/// Starts an endless run under a shell's `prelude`, and waits for its first checkpoint.
#[cfg(unix)]
fn endless_run(folder: &Folder, prelude: &str) -> Process {
    folder.write("scene.toml", "terrain.cells = [24, 16]\nwater = { rain = 90, edges = 'open' }\n[erosion]");
    let script = format!("{prelude} exec \"$0\" run scene.toml --out out --steps 1000000000000 --checkpoint 0.2");
    let mut shell = std::process::Command::new("sh");
    let run = Process(shell.args(["-c", &script]).arg(program()).current_dir(folder.path("")).spawn().unwrap());
    wait_for("a checkpoint", || folder.path("out/world.landform").exists());
    run
}

#[cfg(unix)]
#[test]
fn any_signal_saves_the_run_however_often_it_comes() {
    for name in ["INT", "TERM", "HUP"] {
        let folder = Folder::new();
        let mut run = endless_run(&folder, "");
        wait_for("the run to end", || {
            run.signal(name);
            run.0.try_wait().unwrap().is_some()
        });
        assert_eq!(run.exit_code(), Some(130), "{name}");
        assert_eq!(
            folder.names("out"),
            [
                "discharge.csv",
                "height.tif",
                "report.html",
                "report.json",
                "sediment.tif",
                "water.tif",
                "water_max.tif",
                "world.landform"
            ]
        );
    }
}

#[cfg(unix)]
#[test]
fn a_run_under_nohup_outlives_a_hangup_and_its_checkpoint_outlives_a_kill() {
    let folder = Folder::new();
    let mut run = endless_run(&folder, "trap '' HUP;");
    run.signal("HUP");
    for _ in 0..2 {
        let last = folder.read("out/world.landform");
        wait_for("another checkpoint", || folder.read("out/world.landform") != last);
    }
    run.signal("KILL");
    assert!(run.exit_code().is_none() && !folder.path("out/report.json").exists());

    folder.succeed("run out/world.landform --out resumed --steps 20");
    folder
        .succeed(&format!("run scene.toml --out whole --steps {}", folder.report("resumed")["since_time_0"]["steps"]));
    assert!(folder.read("resumed/world.landform") == folder.read("whole/world.landform"));
}

#[cfg(unix)]
#[test]
fn a_signal_in_the_middle_of_a_file_leaves_no_temporary_one() {
    let folder = Folder::new();
    folder.write("scene.toml", "terrain.cells = [8, 8]");
    let arguments = "render scene.toml --out film.apng --frames 100000 --size 16x16".split(' ');
    let mut film = Process(landform().args(arguments).current_dir(folder.path("")).spawn().unwrap());
    wait_for("the temporary file", || folder.names("").len() > 1);
    film.signal("TERM");
    assert_eq!((film.exit_code(), folder.names("")), (Some(130), vec!["scene.toml".to_owned()]));
}
