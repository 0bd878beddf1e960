//! A field that is being painted. It joins the scene as a raster when a stroke ends.

use super::{Dab, World};
use crate::error::{Error, Result};
use crate::fields::{Inputs, Values};
use crate::gpu::{Commands, Texture};
use crate::raster::Raster;
use crate::scene::Settings;
use crate::settings::{Entry, Field, Slot, Spec, entry_at, table_at};

pub(crate) struct Canvas {
    pub key: String,
    pub spec: Spec,
    pub texture: Texture,
    /// The setting that it shows.
    field: Field,
}

impl World {
    /// Shows the field at `key` over the land, or none.
    pub(crate) fn set_canvas(&mut self, settings: &Settings, key: Option<&str>) -> Result<()> {
        let last = self.canvas.take();
        let Some(key) = key else {
            self.revision.fields += u64::from(last.is_some());
            return Ok(());
        };
        let mut settings = settings.clone();
        let (spec, field) = field_at(&mut settings, key).map(|(spec, field)| (spec, field.clone()))?;
        self.canvas = last.filter(|last| last.key == key && last.field == field);
        if self.canvas.is_some() {
            return Ok(());
        }
        table_at(&mut settings, key.rsplit_once('.').unwrap_or_default().0).into_iter().for_each(|table| table.reset());
        let (default, grid) = (field_at(&mut settings, key)?.1.scale as f32, &self.fields.grid);
        let mut inputs = Inputs::new(&mut self.scene.assets, &mut self.warnings, self.terrain.georeferenced);
        let values = match inputs.declared_field(grid, key, &field, (spec.limits, default))? {
            Values::Uniform(value) => vec![value; grid.cell_count()],
            Values::Cells(values) => values,
        };
        let texture = Texture::new(&self.gpu, "canvas", grid.size, wgpu::TextureFormat::R32Float);
        texture.write(&self.gpu, &values)?;
        self.canvas = Some(Canvas { key: key.to_owned(), spec, texture, field });
        self.revision.fields += 1;
        Ok(())
    }

    /// Moves the canvas toward the dab's level.
    pub(crate) fn paint(&mut self, dab: &Dab) -> Result<()> {
        let Some(canvas) = &self.canvas else { return Ok(()) };
        let (mut commands, bindings) = (Commands::new(&self.gpu), self.fields.bindings().constants("dab", dab));
        commands.run("world/paint", self.fields.grid.size, &bindings.texture("canvas", &canvas.texture));
        self.revision.fields += 1;
        commands.submit()
    }

    /// Makes `settings` refer to what has been painted.
    pub(crate) fn keep_canvas(&mut self, settings: &mut Settings) -> Result<()> {
        let Some(Canvas { key, texture, field, .. }) = &mut self.canvas else { return Ok(()) };
        let raster = Raster::new(texture.size(), texture.read(&self.gpu)?);
        *field = Field { scale: 1.0, file: Some(self.scene.assets.hold(key, &raster)?) };
        *field_at(settings, key)?.1 = field.clone();
        Ok(())
    }
}

fn field_at<'a>(settings: &'a mut Settings, key: &str) -> Result<(Spec, &'a mut Field)> {
    match entry_at(settings, key) {
        Some(Entry { spec, slot: Slot::Field(field) }) => Ok((spec, field)),
        _ => Err(Error::at_key(key, "this scene has no such field")),
    }
}
