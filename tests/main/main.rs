//! Tests through the public library and the `landform` command. One binary keeps the build short.

mod carving;
mod commands;
mod dla;
mod ecosystem;
mod erosion;
mod exporting;
mod field_data;
mod fire;
mod floors;
mod flowing;
mod forcing;
mod generators;
mod inputs;
mod judge;
mod planet;
mod plant;
mod saving;
mod snapshots;
mod stored;
mod support;
mod waves;
mod weather;
#[cfg(target_os = "linux")]
mod window;
