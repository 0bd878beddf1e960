//! Chooses the variant of the water step, by timing both once on each adapter.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::World;
use crate::error::Result;
use crate::fields::Grid;
use crate::files::{cache_file, write_atomically};
use crate::gpu::{Gpu, WaterKernel};
use crate::scene::archive::KernelRecord;
use crate::scene::{Scene, Settings};

/// A grid with fewer cells steps quickly with either variant, so it is not worth a trial.
const MIN_TIMED_CELLS: usize = 256 * 256;
const VARIANTS: [WaterKernel; 2] = [WaterKernel::Tiled, WaterKernel::March];
/// Each variant is timed this many times, in turns, and its best time counts.
const ROUNDS: usize = 3;

/// The variant for a world. `saved` is the one that it ran with before, if it is resuming.
pub(super) fn choose(gpu: &Gpu, grid: &Grid, settings: &Settings, saved: Option<&KernelRecord>) -> WaterKernel {
    if gpu.water_kernel != WaterKernel::Auto {
        return gpu.water_kernel;
    }
    // A driver may round the variants differently, so a run resumes exactly only with the one that it had.
    let kept = saved.filter(|saved| saved.adapter == gpu.name()).and_then(|saved| variant_named(&saved.name));
    let is_worth_timing = grid.cell_count() >= MIN_TIMED_CELLS && settings.water().is_some();
    let usual = if gpu.is_software() { WaterKernel::March } else { WaterKernel::Tiled };
    kept.or_else(|| is_worth_timing.then(|| fastest(gpu).ok()).flatten()).unwrap_or(usual)
}

fn variant_named(name: &str) -> Option<WaterKernel> {
    name.parse().ok().filter(|kernel| VARIANTS.contains(kernel))
}

/// The faster variant on this adapter, as this process or an earlier one found it.
fn fastest(gpu: &Gpu) -> Result<WaterKernel> {
    static WINNERS: Mutex<BTreeMap<String, WaterKernel>> = Mutex::new(BTreeMap::new());
    // The lock is held through the trial, so that two trials do not slow each other.
    let mut winners = WINNERS.lock().unwrap_or_else(PoisonError::into_inner);
    let key = format!("{}, Landform {}", gpu.identity(), env!("CARGO_PKG_VERSION"));
    let winner = match (winners.get(&key), cache_file("kernels.json")) {
        (Some(winner), _) => *winner,
        (None, Some(file)) => remembered(&file, &key, || trial(gpu))?,
        (None, None) => trial(gpu)?,
    };
    winners.insert(key, winner);
    Ok(winner)
}

/// The variant that `file` holds under `key`, or else the winner of `trial`, which is then added to it.
fn remembered(file: &Path, key: &str, trial: impl FnOnce() -> Result<WaterKernel>) -> Result<WaterKernel> {
    let stored = std::fs::read(file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let mut winners: BTreeMap<String, String> = stored.unwrap_or_default();
    if let Some(winner) = winners.get(key).and_then(|name| variant_named(name)) {
        return Ok(winner);
    }
    let winner = trial()?;
    winners.insert(key.to_owned(), winner.to_string());
    // If the cache cannot be written, the next run only repeats the trial.
    write_atomically(file, |out| Ok(serde_json::to_writer_pretty(out, &winners)?)).ok();
    Ok(winner)
}

/// Steps a storm on eroding hills with each variant, and returns the faster.
fn trial(gpu: &Gpu) -> Result<WaterKernel> {
    let (side, steps) = if gpu.is_software() { (300, 4) } else { (1024, 32) };
    let scene = Scene::from_toml(&format!(
        "terrain.cells = [{side}, {side}]\nwater = {{ rain = 50, depth = 0.05 }}\n[erosion]"
    ))?;
    let mut entrants = Vec::new();
    for kernel in VARIANTS {
        let mut world = World::new(&gpu.with_kernel(kernel), &scene)?;
        world.warm_up()?;
        world.step(steps)?;
        entrants.push((world, Duration::MAX));
    }
    for _ in 0..ROUNDS {
        for (world, best) in &mut entrants {
            let began = Instant::now();
            world.step(steps)?;
            *best = began.elapsed().min(*best);
        }
    }
    entrants.sort_by_key(|(_, best)| *best);
    Ok(entrants[0].0.kernel())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_adapters_winner_is_timed_once_and_a_damaged_cache_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let file = &folder.path().join("kernels.json");
        let never = || panic!("it was timed again");
        assert_eq!(remembered(file, "one", || Ok(WaterKernel::Tiled)).unwrap(), WaterKernel::Tiled);
        assert_eq!(remembered(file, "two", || Ok(WaterKernel::March)).unwrap(), WaterKernel::March);
        assert_eq!(remembered(file, "one", never).unwrap(), WaterKernel::Tiled);
        for damaged in ["{", r#"{ "one": "auto" }"#] {
            std::fs::write(file, damaged).unwrap();
            assert_eq!(remembered(file, "one", || Ok(WaterKernel::March)).unwrap(), WaterKernel::March);
            assert_eq!(remembered(file, "one", never).unwrap(), WaterKernel::March);
        }
    }

    #[test]
    fn a_saved_world_keeps_its_variant_on_the_same_adapter_unless_another_is_asked_for() {
        let gpu = Gpu::for_tests().with_kernel(WaterKernel::Auto);
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("saved.landform");
        let scene = Scene::from_toml("terrain.cells = [8, 8]\n[water]").unwrap();
        let usual = World::new(&gpu, &scene).unwrap();
        for (kernel, other) in VARIANTS.into_iter().zip(VARIANTS.into_iter().rev()) {
            World::new(&gpu.with_kernel(kernel), &scene).unwrap().save(&file).unwrap();
            let saved = Scene::open(&file).unwrap();
            assert_eq!(World::new(&gpu, &saved).unwrap().kernel(), kernel);
            assert_eq!(World::new(&gpu.with_kernel(other), &saved).unwrap().kernel(), other);
            let elsewhere = KernelRecord { name: kernel.to_string(), adapter: "another".into() };
            assert_eq!(choose(&gpu, usual.grid(), usual.settings(), Some(&elsewhere)), usual.kernel());
        }
    }
}
