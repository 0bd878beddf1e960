//! Landform simulates landscapes on the GPU: rain falls, rivers gather, and the ground wears away.
//!
//! A [`Scene`] describes a [`World`], which runs on a [`Gpu`]. Its layers come back as
//! [`Raster`]s, a [`Renderer`] draws it, and an [`Export`] writes it for a game engine.
//!
//! ```
//! use landform::{Engine, Export, Gpu, Layer, Scene, World};
//!
//! # let scratch = tempfile::tempdir().unwrap();
//! # let folder = scratch.path();
//! let mut scene = Scene::from_toml("terrain.cells = [64, 64]\n[water]\n[erosion]\n[surface]")?;
//! scene.set("water.rain=80")?;
//! let mut world = World::new(&Gpu::new()?, &scene)?;
//! world.advance(600.0)?;
//! assert!(world.layer(Layer::Water)?.values().iter().any(|depth| *depth > 0.0));
//!
//! world.save(folder.join("storm.landform"))?;
//! println!("{}", Export::new(Engine::Unity).write(&world, folder)?);
//! # Ok::<(), landform::Error>(())
//! ```

#![warn(missing_docs)]

mod app;
mod carve;
mod cli;
mod dla;
mod error;
mod export;
mod expr;
mod fields;
mod files;
mod fire;
mod gpu;
mod lsystem;
mod mesh;
mod planet;
mod plants;
mod random;
mod raster;
mod render;
mod scene;
mod settings;
mod surface;
mod table;
mod terrain;
mod water;
mod weather;
mod world;

#[doc(hidden)]
pub use cli::main;
pub use error::Error;
pub use export::{Engine, Export};
pub use gpu::Gpu;
pub use lsystem::LSystem;
pub use raster::Raster;
pub use render::Renderer;
pub use scene::Scene;
pub use world::{Layer, World};
