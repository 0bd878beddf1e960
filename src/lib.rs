//! Landform simulates landscapes on the GPU: rain falls, rivers form, and the ground erodes.
//!
//! A [`Scene`] describes a [`World`], which runs on a [`Gpu`]. Its layers come back as [`Raster`]s, a [`Renderer`]
//! draws it, and an [`Export`] writes it for a game engine. The crate's `examples` folder has three whole programs.
//!
//! ```
//! use landform::{Gpu, Layer, Raster, Scene, World};
//!
//! // A plane of 64 × 64 cells of 10 m, which falls toward the east.
//! let heights = (0..64 * 64).map(|index| (63 - index % 64) as f32 * 0.2).collect();
//! let mut scene = Scene::from_toml("[water]\nedges.east = 'open'")?;
//! scene.set_raster("terrain.file", &Raster::from_values(64, 64, heights)?.with_cell_size(10.0)?)?;
//!
//! let mut world = World::new(&Gpu::new()?, &scene)?;
//! world.set("water.rain=80")?;
//! world.advance(600.0)?;
//! assert!(world.layer(Layer::VelocityX)?.values().iter().any(|velocity| *velocity > 0.05));
//! println!("{:.0} m³ have run off", world.mass_balance()?.water.removed);
//! # Ok::<(), landform::Error>(())
//! ```
//!
//! # Features
//!
//! `app` is the window, and `cli` is the `landform` command. Both are on by default. A program that only uses the
//! library can set `default-features = false`, and then builds no windowing or command-line crate.

#![warn(missing_docs)]
// The window and the commands are the only callers of some internals, which a library-only build leaves unused.
#![cfg_attr(not(all(feature = "app", feature = "cli")), allow(dead_code, unused_imports))]

// The commands in `cli::headless` name the public API as any other program would.
extern crate self as landform;

mod aggregation;
#[cfg(feature = "app")]
mod app;
mod ash;
mod carve;
#[cfg(feature = "cli")]
mod cli;
mod coast;
mod debris;
mod dla;
mod dunes;
mod error;
mod evolution;
mod export;
mod expr;
mod fields;
mod files;
mod fire;
mod glaciers;
mod gpu;
mod lsystem;
mod meanders;
mod mesh;
mod planet;
mod plants;
mod random;
mod raster;
mod render;
mod scene;
mod series;
mod settings;
mod stack;
mod surface;
mod system;
mod table;
mod terrain;
mod testing;
mod vector;
mod volcanism;
mod water;
mod weather;
mod world;

/// Runs the program in the manual's page on the library as a test.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
pub use error::{Error, ErrorKind};
pub use export::{Build, Engine, Export};
pub use gpu::{Gpu, WaterKernel};
pub use lsystem::LSystem;
pub use raster::Raster;
pub use render::{Camera, Film, Renderer, write_animated_png, write_exr, write_png};
pub use scene::Scene;
pub use water::{DischargeRecord, GaugeRecord};
/// The version of wgpu that [`Gpu::from_device`] and [`LiveTextures`] use.
pub use wgpu;
pub use world::{Balance, Brush, Goal, Layer, LiveTextures, MassBalance, Readback, Run, World};
