//! Tests through the public library and the `landform` command. One binary keeps the build short.

mod blender;
mod boundaries;
mod builds;
mod carving;
mod channels;
#[allow(dead_code)]
#[path = "../../src/world/html/chart.rs"]
mod chart;
mod coast;
mod commands;
mod dla;
mod dunes;
mod ecosystem;
mod erosion;
mod evolution;
mod exporting;
mod field_data;
mod fields;
mod fire;
mod first_release;
mod flood_results;
mod flowing;
mod forcing;
mod generators;
mod geomorphometry;
mod glaciers;
// Compiling the commands here, outside the crate, proves that they use only its public API.
#[allow(dead_code)]
#[path = "../../src/cli/headless/mod.rs"]
mod headless;
mod heightmaps;
mod inputs;
mod landforms;
mod layering;
mod library;
mod losses;
mod lost_work;
mod meanders;
mod planet;
mod plant;
mod saving;
mod series;
mod snapshots;
mod stack;
mod stack_scenes;
mod stored;
mod storms;
mod stream_power;
mod structures;
mod support;
#[path = "../../src/testing.rs"]
mod testing;
mod validation;
mod volcanism;
mod waiting;
mod waves;
mod weather;
#[cfg(target_os = "linux")]
mod window;
