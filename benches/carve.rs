//! The time to generate and carve a world: the median `setup_s` of several runs of `landform run`.
//! Arguments, if any, are the grid sides to measure.

use std::process::{Command, Stdio};

const RUNS: usize = 3;
const PLAIN: &str = "terrain = { generator = 'flat', cell_size = 100 }
    carve = { years = 'steady', area_exponent = 0.5, talus_angle = 90, creep = 0 }";

fn seconds(scene: &str, side: u32) -> f64 {
    let folder = tempfile::tempdir().expect("a scratch folder");
    std::fs::write(folder.path().join("scene.toml"), scene).expect("the scene is written");
    let mut command = Command::new(env!("CARGO_BIN_EXE_landform"));
    command.args(["run", "scene.toml", "--out", ".", &format!("--set=terrain.cells=[{side},{side}]")]);
    assert!(command.current_dir(folder.path()).stdout(Stdio::null()).status().expect("landform starts").success());
    let report = std::fs::read(folder.path().join("report.json")).expect("a report");
    serde_json::from_slice::<serde_json::Value>(&report).expect("JSON")["setup_s"].as_f64().expect("a time")
}

fn main() {
    let given: Vec<u32> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    println!("{:<18}{:>7}{:>10}{:>16}", "scene", "cells", "seconds", "least to most");
    for (name, scene) in [("plain, steady", PLAIN), ("empty [carve]", "[carve]")] {
        for &side in if given.is_empty() { &[512, 1024, 2048][..] } else { &given } {
            let mut times = [(); RUNS].map(|()| seconds(scene, side));
            times.sort_by(f64::total_cmp);
            println!("{name:<18}{side:>6}²{:>10.2}{:>8.2} to {:.2}", times[RUNS / 2], times[0], times[RUNS - 1]);
        }
    }
}
