//! Writing a world for game engines, Blender and GIS. docs/exporting.md has what each of them expects.

mod blender;
mod build;
mod checks;
mod debris;
mod gis;
mod land;
mod layout;
mod manifest;
mod maps;
mod paths;
mod plants;
mod relief_masks;
mod steps;
mod water_maps;

use std::path::Path;

use serde_json::{Value, json};

use crate::error::Result;
use crate::fields::Overview;
use crate::planet::Planet;
use crate::world::World;
pub use build::Build;
use land::ExportData;
pub(crate) use layout::Layout;

/// The program that an [`Export`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// An Unreal Engine landscape.
    Unreal,
    /// A Unity terrain.
    Unity,
    /// Godot's Terrain3D.
    Godot,
    /// An EXR, and one `.glb` with the ground, the water and the plants.
    Blender,
    /// GeoTIFFs of the layers, the masks and the terrain types.
    Gis,
}

impl Engine {
    pub(crate) const ALL: [Self; 5] = [Self::Unreal, Self::Unity, Self::Godot, Self::Blender, Self::Gis];

    pub(crate) fn title(self) -> &'static str {
        ["Unreal", "Unity", "Godot", "Blender", "GIS"][self as usize]
    }
}

/// Writes a world's heights, maps and plants as one program expects them, with a `manifest.json`.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Export {
    pub(crate) engine: Engine,
    pub(crate) size: Option<u32>,
    pub(crate) tiles: [u32; 2],
    pub(crate) tile: Option<[u32; 2]>,
    pub(crate) most_plants: Option<u32>,
    pub(crate) most_debris: Option<u32>,
}

impl Export {
    /// One tile, at the engine's size that suits the world's cells.
    pub fn new(engine: Engine) -> Self {
        Self { engine, size: None, tiles: [1; 2], tile: None, most_plants: None, most_debris: None }
    }

    /// The samples along a tile's longer side.
    pub fn size(self, size: u32) -> Self {
        Self { size: Some(size), ..self }
    }

    /// Cuts the land into tiles. They share their border samples, except for Godot.
    pub fn tiles(self, columns: u32, rows: u32) -> Self {
        Self { tiles: [columns, rows], ..self }
    }

    /// Writes only one of the tiles, with the bytes that it has among all of them. Tile 0, 0 is in the north-west.
    pub fn tile(self, column: u32, row: u32) -> Self {
        Self { tile: Some([column, row]), ..self }
    }

    /// Keeps only this many plants, the tallest. By default all, or 50,000 for Blender.
    pub fn most_plants(self, count: u32) -> Self {
        Self { most_plants: Some(count), ..self }
    }

    /// Keeps only this many pieces of debris, the largest. By default 200,000, or 20,000 for Blender.
    pub fn most_debris(self, count: u32) -> Self {
        Self { most_debris: Some(count), ..self }
    }

    /// Writes each file into `folder`, atomically, and the manifest last. Returns what to do with them, in words.
    pub fn write(&self, world: &World, folder: impl AsRef<Path>) -> Result<String> {
        let folder = folder.as_ref();
        self.prepare(world, folder)?;
        if let Some(planet) = world.planet() {
            return self.write_planet(world, planet, folder);
        }
        let layout = Layout::new(self, world.grid())?;
        let land = ExportData::of(world, &layout, &Overview::None)?;
        let mut manifest = manifest::describe(&layout, &land);
        let plants = plants::gather(world, &land, &layout, self)?;
        write_tiles(world, &land, &layout, folder, &mut manifest)?;
        paths::write(&paths::gather(world, &land), &land.grid, &layout, folder, &mut manifest)?;
        if let Some(plants) = &plants {
            manifest["plants"] = plants.write(&layout, &land.grid, folder)?;
        }
        let debris = debris::gather(world, &land, &layout, self)?;
        if let Some(debris) = &debris {
            manifest["debris"] = debris.write(&layout, &land.grid, folder)?;
        }
        if self.engine == Engine::Blender {
            manifest["mesh_file"] = blender::write(&land, &layout, plants.as_ref(), debris.as_ref(), folder)?.into();
        }
        manifest::write(&manifest, folder)
    }

    fn write_planet(&self, world: &World, planet: &Planet, folder: &Path) -> Result<String> {
        let heights = planet.heights(world.gpu())?;
        let name = if self.engine == Engine::Gis { "height.tif" } else { "height.exr" };
        if self.engine == Engine::Gis {
            heights.save(folder.join(name))
        } else {
            heights.save_exr(&folder.join(name))
        }?;
        planet.write(world.gpu(), folder)?;
        let [min, max] = heights.statistics().map_or([0.0; 2], |found| [found.min, found.max]);
        let manifest = json!({
            "for": self.engine.title().to_lowercase(), "import": {},
            "height_file": name, "size": heights.size, "min": min, "max": max,
            "color_file": "color.png", "mesh_file": "planet.glb",
            "steps": ["The maps are equirectangular. In planet.glb the sea is a sphere with a radius of 1."],
        });
        manifest::write(&manifest, folder)
    }
}

/// Writes the rasters or the images of the layout's tiles, and returns their names.
fn write_tiles(
    world: &World,
    land: &ExportData,
    layout: &Layout,
    folder: &Path,
    manifest: &mut Value,
) -> Result<Vec<String>> {
    match layout.engine {
        Engine::Gis => gis::write(world, land, layout, folder, manifest),
        _ => maps::write(land, layout, folder, manifest),
    }
}
