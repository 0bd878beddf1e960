//! A field setting, which is one with a value at each cell, while it is being painted. It becomes a raster of the scene
//! when a stroke ends.

use super::Dab;
use crate::error::{Error, Result};
use crate::evolution::Evolution;
use crate::fields::Values;
use crate::gpu::{Commands, Texture};
use crate::raster::Raster;
use crate::scene::Settings;
use crate::settings::{Entry, Field, Slot, Spec, entry_at, table_at};
use crate::world::World;

/// This field is painted as it acts, with `evolution.follow` folded in. A stroke on low ground would otherwise do
/// nothing.
const UPLIFT: &str = "evolution.uplift";

#[derive(Clone)]
pub(crate) struct Canvas {
    /// The dotted key of the setting.
    pub key: String,
    pub spec: Spec,
    /// The value at each cell.
    pub texture: Texture,
    /// The setting's value when the texture was last loaded or committed.
    field: Field,
    /// The `evolution.follow` that is folded into the texture, if one is.
    follow: Option<f64>,
}

impl World {
    /// Loads the field setting at `key` into a texture to be painted and drawn over the land. `None` removes it.
    pub(crate) fn set_canvas(&mut self, settings: &Settings, key: Option<&str>) -> Result<()> {
        let last = self.canvas.take();
        let Some(key) = key else {
            self.state.revision.fields += u64::from(last.is_some());
            return Ok(());
        };
        let mut settings = settings.clone();
        let (spec, field) = field_at(&mut settings, key).map(|(spec, field)| (spec, field.clone()))?;
        let follow = self.settings().evolution().filter(|_| key == UPLIFT).map(|evolution| evolution.follow);
        self.canvas = last.filter(|last| last.key == key && last.field == field && last.follow == follow);
        if self.canvas.is_some() {
            return Ok(());
        }
        // Cells with no data take the default, which is what the key holds once its table is reset.
        table_at(&mut settings, key.rsplit_once('.').unwrap_or_default().0).into_iter().for_each(|table| table.reset());
        let default = field_at(&mut settings, key)?.1.scale as f32;
        let grid = &self.state.fields.grid;
        let mut inputs = self.state.inputs(&mut self.scene.assets, &mut self.warnings);
        let mut values = match inputs.declared_field(grid, key, &field, (spec, default))? {
            Values::Uniform(value) => vec![value; grid.cell_count()],
            Values::Cells(values) => values,
        };
        if let Some(follow) = follow {
            let shares = Evolution::uplift_shares(&self.state, follow)?;
            values.iter_mut().zip(shares).for_each(|(value, share)| *value *= share);
        }
        let texture = Texture::new(&self.state.gpu, "canvas", grid.size, wgpu::TextureFormat::R32Float);
        texture.write(&self.state.gpu, &values)?;
        self.canvas = Some(Canvas { key: key.to_owned(), spec, texture, field, follow });
        self.state.revision.fields += 1;
        Ok(())
    }

    /// Blends the painted field toward the level of `dab`, one application of the brush, within its radius.
    pub(crate) fn paint(&mut self, dab: &Dab) -> Result<()> {
        let Some(canvas) = &self.canvas else { return Ok(()) };
        let mut commands = Commands::new(&self.state.gpu);
        let region = dab.region(self.grid());
        let bindings = self.state.fields.bindings().constants("dab", &dab.within(region));
        commands.run("world/paint", region.size(), &bindings.texture("canvas", &canvas.texture));
        self.state.revision.fields += 1;
        commands.submit()
    }

    /// Reads the painted field back, and stores it as a raster of the scene.
    pub(crate) fn store_canvas(&mut self) -> Result<()> {
        let Some(Canvas { key, texture, field, follow, .. }) = &mut self.canvas else { return Ok(()) };
        let raster = Raster::new(texture.size(), texture.read(&self.state.gpu)?);
        *field = field.with_pattern(Field::raster(self.scene.assets.hold(key, &raster)?, 1.0));
        *follow = follow.map(|_| 0.0);
        Ok(())
    }

    /// Makes the painted field's key in `settings` name the raster that was last stored.
    pub(crate) fn assign_canvas(&self, settings: &mut Settings) -> Result<()> {
        let Some(Canvas { key, field, follow, .. }) = &self.canvas else { return Ok(()) };
        *field_at(settings, key)?.1 = field.clone();
        settings.evolution.iter_mut().zip(follow).for_each(|(evolution, follow)| evolution.follow = *follow);
        Ok(())
    }
}

/// The field setting at a dotted key, with its declaration. Any absent table on the way is created.
fn field_at<'a>(settings: &'a mut Settings, key: &str) -> Result<(Spec, &'a mut Field)> {
    match entry_at(settings, key) {
        Some(Entry { spec, slot: Slot::Field(field) }) => Ok((field.pattern_spec(spec), field)),
        _ => Err(Error::at_key(key, "this scene has no such field")),
    }
}
