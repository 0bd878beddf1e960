//! Copies on the GPU of the fields that a brush can change, for undo.
//!
//! A snapshot is copied on write. It starts empty, and must be extended over any tiles before they change. So a stroke
//! on a paused world costs only its own tiles, and the whole map is copied only if the simulation then runs.

use std::collections::HashSet;

use glam::UVec2;

use super::Region;
use crate::error::{Error, ErrorKind, Result};
use crate::fields::{CellField, FieldSpec, Ground, Persistence};
use crate::gpu::{Bindings, Commands, Texture, TextureCopy, shader_struct};
use crate::scene::Settings;
use crate::world::World;

/// A copy of the whole map must leave the GPU this many bytes, for the work of a frame.
const SPARE_BYTES: u64 = 128 << 20;

shader_struct!("world/undo_balance", UndoBalance);

/// The land at one moment, wherever it has changed since.
#[derive(Default)]
pub(crate) struct Snapshot {
    /// In the order in which they were copied. Where two overlap, the earlier holds the snapshot's moment.
    patches: Vec<Patch>,
    /// The tiles that the patches cover. It is not kept up once the snapshot is whole.
    tiles: HashSet<UVec2>,
    is_whole: bool,
}

/// A region of each field that was allocated.
struct Patch {
    region: Region,
    /// `World::land_revision` when it was copied.
    land_revision: [u64; 2],
    fields: Vec<(&'static str, Texture)>,
}

impl Patch {
    fn texture(&self, spec: &FieldSpec) -> Option<&Texture> {
        self.fields.iter().find(|(name, _)| *name == spec.name).map(|(_, texture)| texture)
    }
}

impl Snapshot {
    /// Its GPU memory in bytes.
    pub fn bytes(&self) -> usize {
        let textures = self.patches.iter().flat_map(|patch| &patch.fields).map(|(_, texture)| texture);
        textures.map(|texture| crate::raster::cell_count(texture.size()) * texture.texel_bytes() as usize).sum()
    }

    /// Whether it holds every cell, so that nothing can change which it lacks.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// Copies the tiles of `region` that it lacks. It fails if the GPU has no room for a whole map.
    pub fn extend(&mut self, world: &World, region: Region) -> Result<()> {
        if self.is_whole {
            return Ok(());
        }
        if region == Region::whole(world.grid()) {
            world.check_room_for_snapshot()?;
            self.patches.push(world.copy_patch(region)?);
            self.is_whole = true;
            return Ok(());
        }
        let lacking = region.tiles().filter(|tile| self.tiles.insert(*tile)).map(|tile| (tile, tile));
        if let Some((first, last)) = lacking.reduce(|(first, last), (tile, _)| (first.min(tile), last.max(tile))) {
            self.patches.push(world.copy_patch(Region::of_tiles(world.grid(), first, last))?);
        }
        Ok(())
    }

    /// The present land in the same tiles, which is what a redo needs once this has been restored.
    pub fn counterpart(&self, world: &World) -> Result<Self> {
        let mut present = Self::default();
        // A whole patch is always the last, and makes the others needless.
        self.patches.iter().rev().try_for_each(|patch| present.extend(world, patch.region))?;
        Ok(present)
    }

    /// The copy of the ground that holds a cell, and the cell's texel in it.
    pub(super) fn ground_at(&self, cell: UVec2) -> Option<(&Texture, UVec2)> {
        let patch = self.patches.iter().find(|patch| patch.region.contains(cell))?;
        Some((patch.texture(&Ground::SPEC)?, cell - patch.region.low))
    }
}

impl World {
    /// Puts a snapshot's fields back. The clocks run on, and the mass balance counts the difference.
    pub(crate) fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        snapshot.patches.iter().rev().try_for_each(|patch| self.restore_patch(patch))?;
        self.state.revision.sculpted += 1;
        if snapshot.patches.iter().any(|patch| patch.land_revision != self.land_revision()) {
            let clock = &mut self.state.geological_clock;
            (clock.is_terrain_stale, clock.are_rivers_stale) = (true, true);
        }
        let Some(region) = snapshot.patches.iter().map(|patch| patch.region).reduce(Region::hull) else {
            return Ok(());
        };
        self.finish_edit(region)?;
        let present_step = self.steps();
        self.scheduler.request_readbacks(&mut self.state, present_step);
        Ok(())
    }

    /// Whether these settings would free a field that undo restores, and so change it everywhere.
    pub(crate) fn would_free_undoable_field(&self, settings: &Settings) -> bool {
        let declared = self.scheduler.declared_fields(&settings.config(self.terrain(), &[]));
        let is_freed = |spec: &FieldSpec| declared.iter().any(|field| field.spec.name == spec.name && !field.is_needed);
        self.undoable_fields().any(|(spec, _)| is_freed(spec))
    }

    /// Changes with each geological step, and whenever evolved land replaces the terrain.
    fn land_revision(&self) -> [u64; 2] {
        [self.state.geological_clock.steps(), self.state.revision.terrain]
    }

    fn check_room_for_snapshot(&self) -> Result<()> {
        let bytes_per_cell: u32 = self.undoable_fields().map(|(_, texture)| texture.texel_bytes()).sum();
        let bytes = u64::from(bytes_per_cell) * self.grid().cell_count() as u64;
        if bytes > SPARE_BYTES / 8 && self.gpu().available_memory(bytes + SPARE_BYTES) < bytes + SPARE_BYTES {
            return Err(Error::of_kind(ErrorKind::OutOfMemory, "the GPU has no room for a copy of the land"));
        }
        Ok(())
    }

    /// The width of the ghost cells that a patch has around its region. They hold the velocities through the west and
    /// north edges, which only a step changes, so only a whole map needs them.
    fn border(&self, spec: &FieldSpec, region: Region) -> u32 {
        (spec.ghost_cells && region == Region::whole(self.grid())).into()
    }

    /// A texture of zeros for a field's patch.
    fn blank_patch(&self, spec: &FieldSpec, region: Region) -> Texture {
        let size = region.size().map(|side| side + 2 * self.border(spec, region));
        Texture::new(self.gpu(), "undo", size, spec.format())
    }

    fn copy_patch(&self, region: Region) -> Result<Patch> {
        let fields: Vec<_> =
            self.undoable_fields().map(|(spec, _)| (spec.name, self.blank_patch(spec, region))).collect();
        self.gpu().copy_textures(self.undoable_fields().zip(&fields).map(|((spec, from), (_, to))| {
            let from_corner = (region.first_texel(spec) - self.border(spec, region)).into();
            TextureCopy { from, from_corner, to, to_corner: [0; 2], size: to.size() }
        }))?;
        Ok(Patch { region, land_revision: self.land_revision(), fields })
    }

    fn restore_patch(&self, patch: &Patch) -> Result<()> {
        let size = patch.region.size();
        let mut commands = Commands::new(self.gpu());
        let mut restored = Vec::new();
        for (spec, present) in self.undoable_fields() {
            // A field that was allocated since was all zeros.
            let texture = patch.texture(spec).cloned().unwrap_or_else(|| self.blank_patch(spec, patch.region));
            let border = self.border(spec, patch.region);
            let corner = patch.region.first_texel(spec);
            if let Some(storage) = spec.storage {
                let balance = UndoBalance {
                    channels: std::array::from_fn(|channel| storage.channels.contains(&channel).into()),
                    corner: corner.as_ivec2().into(),
                    size: size.map(u32::cast_signed),
                    added: storage.quantity.added() as u32,
                    removed: storage.quantity.removed() as u32,
                    border: border.cast_signed(),
                    ..Default::default()
                };
                let bindings = (Bindings::new().buffer("mass_balance", &self.fields().balance.shards))
                    .constants("undo", &balance)
                    .texture("present", present)
                    .texture("restored", &texture);
                commands.run("world/undo_balance", size, &bindings);
            }
            restored.push((texture, present, corner - border));
        }
        commands.submit()?;
        self.gpu().copy_textures(restored.iter().map(|(from, to, corner)| TextureCopy {
            from,
            from_corner: [0; 2],
            to,
            to_corner: (*corner).into(),
            size: from.size(),
        }))
    }

    fn undoable_fields(&self) -> impl Iterator<Item = (&FieldSpec, &Texture)> {
        self.fields().allocated().filter(|(spec, _)| spec.persistence == Persistence::SavedAndUndone)
    }
}
