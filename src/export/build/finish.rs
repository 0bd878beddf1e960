//! The files that all the tiles of a build share, which are written once every tile is there.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};

use serde_json::Value;

use super::receipt::Receipt;
use super::{Build, plant_settings, plants_file};
use crate::error::Result;
use crate::export::paths::{self, LaidPath};
use crate::export::plants::{self, Model};
use crate::export::{Engine, manifest};
use crate::fields::Inputs;
use crate::files;
use crate::mesh::write_glb;
use crate::plants::EcosystemSettings;
use crate::raster::cells;

impl Build {
    /// Writes the paths, the plants and the manifest.
    pub(super) fn finish(&mut self, receipts: &[Receipt]) -> Result<String> {
        let mut manifest = receipts.iter().find_map(|receipt| receipt.manifest.clone()).unwrap_or_default();
        let ranges = receipts.iter().map(|receipt| receipt.height_range);
        let [low, high] = ranges.fold([f32::MAX, f32::MIN], |[low, high], own| [low.min(own[0]), high.max(own[1])]);
        let [least, most]: [f32; 2] = self.overview.kept_value("export.range")?;
        if !matches!(self.layout.engine, Engine::Unreal | Engine::Unity) {
            (manifest["min"], manifest["max"]) = (low.into(), high.into());
        } else if low < least || high > most {
            self.warnings.push(format!(
                "the heights run from {low} to {high} m, and were cut off at the overview's {least} to {most}; raise `terrain.cells`"
            ));
        }
        let laid: Vec<LaidPath> = self.overview.kept_value("paths")?;
        paths::write(&laid, &self.grid, &self.layout, &self.folder, &mut manifest)?;
        if let Some(settings) = plant_settings(&self.scene, &self.export) {
            manifest["plants"] = self.join_plants(&settings, receipts)?;
        }
        manifest::write(&manifest, &self.folder)
    }

    /// Joins the tiles' tables of plants, writes the meshes that they name, and returns their part of the manifest.
    fn join_plants(&self, settings: &EcosystemSettings, receipts: &[Receipt]) -> Result<Value> {
        files::write_atomically(&self.folder.join(plants::FILE), |out| {
            out.write_all(plants::HEADER.as_bytes())?;
            for tile in cells(self.layout.tiles) {
                let mut table = BufReader::new(std::fs::File::open(self.folder.join(plants_file(tile)))?);
                table.skip_until(b'\n')?;
                std::io::copy(&mut table, out)?;
            }
            Ok(())
        })?;
        let models: BTreeSet<&Model> = receipts.iter().flat_map(|receipt| &receipt.models).collect();
        let (mut assets, mut warnings, mut names) = (self.scene.assets.clone(), Vec::new(), Vec::new());
        for (index, species) in settings.species.iter().enumerate() {
            let own = models.iter().filter(|model| model.species == index);
            let own: Vec<_> = own.filter_map(|model| Some((model, model.file(self.layout.engine)?))).collect();
            if own.is_empty() {
                continue;
            }
            let specimens = species.specimens(&self.gpu, &mut Inputs::new(&mut assets, &mut warnings, false))?;
            for (model, name) in own {
                write_glb(&self.folder.join(names.push_mut(name)), &model.stem, &model.mesh(species, &specimens)?)?;
            }
        }
        let mut part = plants::describe(receipts.iter().map(|receipt| receipt.plants).sum(), &names);
        part["tile_files"] = cells(self.layout.tiles).map(plants_file).collect();
        Ok(part)
    }
}
