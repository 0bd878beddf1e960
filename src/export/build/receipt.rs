//! The record that a build leaves of each finished tile, from which it goes on after an interruption.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::{Error, Result};
use crate::export::plants::Model;
use crate::files;

#[derive(Serialize, Deserialize)]
pub(super) struct Receipt {
    /// A hash of the overview that the tile was made from.
    pub overview: u64,
    /// The name and the length of each of its files.
    pub files: Vec<(String, u64)>,
    pub height_range: [f32; 2],
    pub plants: usize,
    pub models: Vec<Model>,
    /// Only the first tile keeps the manifest, which is the same for all.
    pub manifest: Option<Value>,
}

impl Receipt {
    /// A tile's receipt, if it is from this overview and all its files are still there.
    pub fn read(folder: &Path, tile: [u32; 2], overview: u64) -> Option<Self> {
        let receipt: Self =
            serde_json::from_slice(&files::read(&path(folder, tile), files::MAX_TEXT_BYTES).ok()?).ok()?;
        let is_there =
            |(name, length): &(String, u64)| folder.join(name).metadata().is_ok_and(|file| file.len() == *length);
        (receipt.overview == overview && receipt.files.iter().all(is_there)).then_some(receipt)
    }

    /// Marks a tile as unfinished, before its files are replaced.
    pub fn withdraw(folder: &Path, tile: [u32; 2]) {
        std::fs::remove_file(path(folder, tile)).ok();
    }

    pub fn write(&self, folder: &Path, tile: [u32; 2]) -> Result<()> {
        files::write(&path(folder, tile), &serde_json::to_vec(self).map_err(Error::new)?)
    }
}

fn path(folder: &Path, [x, y]: [u32; 2]) -> PathBuf {
    folder.join(format!("{}/tile_x{x}_y{y}.json", super::OWN_FOLDER))
}
