//! The cost of a step in texture copies: the median of several runs of `landform run --profile`.
//! Arguments, if any, are the grid sides to measure.

use std::process::{Command, Stdio};

use serde_json::Value;

const RUNS: usize = 5;
const STEPS: &str = "96";

fn profile(side: u32, erodes: bool) -> Value {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let mut command = Command::new(env!("CARGO_BIN_EXE_landform"));
    command.args(["run", "alpine", "--profile", "--steps", STEPS, "--out"]).arg(folder.path()).stdout(Stdio::null());
    command.arg(format!("--set=terrain.cells=[{side},{side}]")).arg(format!("--set=erosion.enabled={erodes}"));
    // Neither changes the cost of a step, and both are slow to set up.
    command.args(["--set=carve.enabled=false", "--set=water.flowing=false"]);
    command
        .args(["clouds", "snow", "moisture", "fire", "ecosystem"].map(|table| format!("--set={table}.enabled=false")));
    assert!(command.status().expect("landform starts").success());
    serde_json::from_slice(&std::fs::read(folder.path().join("report.json")).expect("a report")).expect("JSON")
}

fn main() {
    let given: Vec<u32> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    println!(
        "{:<18}{:>7}{:>10}{:>10}{:>9}{:>16}  adapter",
        "step", "cells", "step ms", "copy ms", "copies", "least to most"
    );
    for side in if given.is_empty() { vec![512, 1024] } else { given } {
        for (name, erodes) in [("water", false), ("water and erosion", true)] {
            let times = |report: &Value| ["step_ms", "copy_ms"].map(|key| report[key].as_f64().expect("a time"));
            let copies = |report: &Value| times(report)[0] / times(report)[1];
            let mut reports: Vec<_> = (0..RUNS).map(|_| profile(side, erodes)).collect();
            reports.sort_by(|a, b| copies(a).total_cmp(&copies(b)));
            let (median, [least, most]) = (&reports[RUNS / 2], [0, RUNS - 1].map(|run| copies(&reports[run])));
            let [step_ms, copy_ms] = times(median);
            println!(
                "{name:<18}{side:>6}²{step_ms:>10.2}{copy_ms:>10.2}{:>9.2}{least:>8.2} to {most:.2}  {}",
                copies(median),
                median["adapter"].as_str().unwrap_or_default()
            );
        }
    }
}
