//! The `bench` command: it checks a GPU against closed forms, times it, and prints a table for a bug report.

mod checks;
mod timings;

use serde_json::json;

use super::headless::{Options, Result, print};
use crate::gpu::{Gpu, WaterKernel};
use checks::Check;
use timings::Timing;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Print JSON in place of a table
    #[arg(long)]
    json: bool,
    /// Time only small grids and pictures
    #[arg(long)]
    quick: bool,
    /// Use the GPU whose name contains this, instead of the best one
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    /// Check and time only this variant of the water step: tiled or march [default: both]
    #[arg(long, value_name = "VARIANT")]
    kernel: Option<WaterKernel>,
}

/// Runs the checks and the timings. It fails if any check does. `earlier` are the options before the command's name.
pub(super) fn bench(arguments: &Arguments, earlier: &Options) -> Result<()> {
    use WaterKernel::{Auto, March, Tiled};
    let gpu = Gpu::headless(arguments.adapter.as_deref().or(earlier.adapter.as_deref()))?;
    let asked = arguments.kernel.or(earlier.kernel).unwrap_or(gpu.water_kernel);
    let gpu = gpu.with_kernel(asked);
    let kernels = if asked == Auto { vec![Tiled, March] } else { vec![asked] };
    // The table is printed row by row, so that a driver's crash leaves the rows before it.
    let show = |row: String| if arguments.json { Ok(()) } else { print(&row) };

    let system = format!("{} {}", std::env::consts::OS, std::env::consts::ARCH);
    show(format!("Landform {} on {system}\n{}", env!("CARGO_PKG_VERSION"), gpu.identity()))?;
    show(format!("\n{:<44}{:>12}{:>12}", "Check", "Error", "Bound"))?;
    let mut checks = Vec::new();
    checks::run(&gpu, &kernels, &mut |check: Check| {
        let verdict = if check.has_passed() { "ok" } else { "FAILED" };
        show(format!("{:<44}{:>12.1e}{:>12.1e}  {verdict}", check.name, check.error, check.bound))?;
        checks.push(check);
        Ok(())
    })?;
    let are_same = (kernels.len() > 1).then(|| checks::variants_agree(&gpu)).transpose()?;
    if let Some(are_same) = are_same {
        show(format!("The two kernels give {}.", if are_same { "the same bytes" } else { "different roundings" }))?;
    }

    show(format!("\n{:<44}{:>12}{:>12}", "Work", "Cells", "ms"))?;
    let mut results = Vec::new();
    timings::run(&gpu, &kernels, arguments.quick, &mut |Timing { name, side, ms }| {
        results.push(json!({ "name": name, "cells": [side, side], "ms": ms }));
        show(format!("{name:<44}{:>12}{ms:>12.2}", format!("{side} × {side}")))
    })?;

    let passed = checks.iter().all(Check::has_passed);
    if arguments.json {
        let as_json = |check: &Check| json!({ "name": check.name, "error": check.error, "bound": check.bound, "passed": check.has_passed() });
        let report = json!({
            "version": env!("CARGO_PKG_VERSION"),
            "system": system,
            "adapter": gpu.name(),
            "driver": gpu.identity(),
            "passed": passed,
            "checks": checks.iter().map(as_json).collect::<Vec<_>>(),
            "kernels_agree": are_same,
            "results": results,
        });
        print(&format!("{report:#}"))?;
    }
    if !passed {
        return Err("this GPU failed a check, so its results cannot be trusted; please report what was printed".into());
    }
    Ok(())
}
