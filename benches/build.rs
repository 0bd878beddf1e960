//! The time for each tile and the peak memory of a tiled build of the preset `level`, at 4,097² and at 16,385².

use std::time::Instant;

use landform::{Build, Engine, Export, Gpu, Scene};

const TILE: u32 = 1025;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (gpu, scene) = (Gpu::new()?, Scene::open("level")?);
    println!("On {}:", gpu.name());
    // The small world comes before and after the large one, which shows how far the machine's speed has drifted.
    for tiles in [4, 16, 4] {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
        let export = Export::new(Engine::Unity).size(TILE).tiles(tiles, tiles);
        let began = Instant::now();
        let mut build = Build::new(&gpu, &scene, &export, folder.path(), 0.0, 0.0)?;
        let overview = began.elapsed().as_secs_f64();
        build.write()?;
        let each = (began.elapsed().as_secs_f64() - overview) / f64::from(tiles * tiles);
        let sizes = std::fs::read_dir(folder.path())?.map(|entry| Ok(entry?.metadata()?.len()));
        let gigabytes = sizes.sum::<std::io::Result<u64>>()? as f64 / 1e9;
        let side = tiles * (TILE - 1) + 1;
        println!(
            "{side}²: overview {overview:.1} s, {each:.2} s a tile, {gigabytes:.2} GB of files, {}",
            peak_memory()
        );
    }
    Ok(())
}

/// The most that the process has held so far, which includes a software adapter's memory. Only Linux tells.
fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse().ok());
    kibibytes
        .map_or("memory unknown".into(), |kibibytes: f64| format!("at most {:.2} GB in memory", kibibytes * 1024e-9))
}
