//! Tests through the public library and the `landform` command. One binary keeps the build short.

mod commands;
mod erosion;
mod field_data;
mod forcing;
mod inputs;
mod saving;
mod support;
mod waves;
#[cfg(target_os = "linux")]
mod window;
