//! Fields whose files hold class codes or features, and not the values themselves.

use std::collections::{BTreeSet, HashMap};

use super::{Grid, Inputs};
use crate::error::{Error, Result, bail};
use crate::files;
use crate::raster::{Raster, Resampling};
use crate::series::parse_classes;
use crate::settings::{Classes, Field, FileName, Lookup, Spec};
use crate::vector::Feature;

/// The most classes that a message lists.
const MAX_LISTED: usize = 20;

/// The value of each class, by `class_key`.
type ClassValues = HashMap<String, f64>;

impl Inputs<'_> {
    /// Replaces each code of a raster with its class's value. A class that lies on the terrain and has no value is
    /// refused, unless the field has `elsewhere`.
    pub(super) fn reclassify(
        &mut self,
        raster: &mut Raster,
        grid: &Grid,
        file: &FileName,
        field: &Field,
        spec: &Spec,
    ) -> Result<()> {
        let classes = self.class_values(field, spec)?.unwrap_or_default();
        if let Some(class) = classes.keys().filter(|class| class.parse::<f32>().is_err()).min() {
            bail!("the class `{class}` is not a number, as a raster's codes are");
        }
        if let Some(value) = raster.values.iter().find(|value| value.is_finite() && value.fract() != 0.0) {
            let problem =
                format!("it holds {value}, which is no class code; resample a map of classes by nearest neighbour");
            return Err(Error::in_file(&file.0, problem));
        }
        let by_code: HashMap<i64, f64> =
            classes.iter().filter_map(|(class, value)| Some((class.parse().ok()?, *value))).collect();
        let value_of = |code: f32| by_code.get(&(code as i64)).copied().or(field.lookup.elsewhere);
        let is_unlisted = |code: f32| !code.is_nan() && value_of(code).is_none();
        let unlisted: BTreeSet<_> =
            raster.values.iter().filter(|code| is_unlisted(**code)).map(|code| *code as i64).collect();
        if !unlisted.is_empty() {
            let mut mask = raster.clone();
            mask.map(|code| is_unlisted(code).into());
            let shares = self.fit(&mask, grid, file, Resampling::Conservative)?.values;
            if self.on_land(grid, &shares).any(|share| share > 1e-3) {
                return Err(Error::in_file(&file.0, unlisted_classes(unlisted.iter())));
            }
        }
        raster.map(|code| {
            value_of(code).filter(|_| !code.is_nan()).map_or(f32::NAN, |value| (value * field.scale) as f32)
        });
        Ok(())
    }

    /// The value of the last feature of a GeoJSON file that covers each cell, or NaN if none does.
    pub(super) fn rasterised(&mut self, grid: &Grid, file: &FileName, field: &Field, spec: &Spec) -> Result<Vec<f32>> {
        let classes = self.class_values(field, spec)?;
        let features = self.features(grid, file)?;
        let mut values = vec![f32::NAN; grid.cell_count()];
        let mut missed = 0;
        for feature in &features {
            let mut cells = Vec::new();
            feature.shapes.iter().for_each(|shape| shape.rasterise(&grid.place, grid.size, |cell| cells.push(cell)));
            if cells.is_empty() {
                missed += 1;
                continue;
            }
            let value = feature_value(feature, field, classes.as_ref(), spec)
                .map_err(|cause| Error::in_file(&file.0, cause))?;
            cells.into_iter().for_each(|cell| values[grid.index(cell)] = (value * field.scale) as f32);
        }
        if missed == features.len() && !grid.is_window() {
            let doubt = "none of its features covers a cell of the terrain; does it name its right coordinate system?";
            self.doubt(file, doubt, "the default everywhere")?;
        } else if missed > 0 {
            let count = features.len();
            self.warn(&file.0, &format!("{missed} of its {count} features are off the map, or cover no cell's centre"));
        }
        Ok(values)
    }

    fn class_values(&mut self, field: &Field, spec: &Spec) -> Result<Option<ClassValues>> {
        let listed = match &field.lookup.classes {
            None => return Ok(None),
            Some(Classes::Listed(listed)) => listed.clone(),
            Some(Classes::File(file)) => {
                let text = files::text(&self.assets.bytes(file, files::MAX_TEXT_BYTES)?);
                parse_classes(&text, spec.name).map_err(|cause| Error::in_file(&file.0, cause))?
            }
        };
        let mut values = ClassValues::new();
        for (class, value) in listed {
            check_value(&format!("the class `{class}`"), value * field.scale, spec)?;
            if values.insert(class_key(&class), value).is_some_and(|earlier| earlier != value) {
                bail!("the class `{class}` is listed twice");
            }
        }
        Ok(Some(values))
    }
}

/// Refuses keys that do not suit the field's kind of file, and values outside the limits of `spec`.
pub(super) fn check_lookup(field: &Field, spec: &Spec) -> Result<()> {
    let Lookup { property, value, elsewhere, .. } = &field.lookup;
    if !field.is_vector() && (property.is_some() || value.is_some()) {
        bail!("`property` and `value` are for a .geojson file, and this is a raster");
    }
    let given = [("`value`", value), ("`elsewhere`", elsewhere)].into_iter();
    given
        .filter_map(|(name, value)| Some((name, (*value)?)))
        .try_for_each(|(name, value)| check_value(name, value * field.scale, spec))
}

fn check_value(subject: &str, value: f64, spec: &Spec) -> Result<()> {
    let [low, high] = spec.limits;
    if !(low..=high).contains(&value) {
        bail!("{subject} gives {value}, outside {low} to {high}");
    }
    Ok(())
}

/// A feature's value before the field's scale. With no `property` and no `value`, the property is named like the
/// setting.
fn feature_value(feature: &Feature, field: &Field, classes: Option<&ClassValues>, spec: &Spec) -> Result<f64> {
    let Lookup { property, value, elsewhere, .. } = &field.lookup;
    let name = property.as_deref().or(value.is_none().then_some(spec.name));
    let own = match (name, classes) {
        (Some(name), Some(classes)) => feature.text(name).map(|class| {
            classes.get(&class_key(&class)).copied().or(*elsewhere).ok_or_else(|| Error::new(unlisted_classes([class])))
        }),
        (Some(name), None) => {
            feature.number(name, spec.unit, spec.limits.map(|limit| limit / field.scale.max(1e-30))).transpose()
        }
        (None, _) => None,
    };
    own.or(value.map(Ok)).unwrap_or_else(|| {
        bail!(
            "feature {} has no `{}`, and its properties are {}; write `{{ file, value }}` or `{{ file, property }}`",
            feature.number,
            name.unwrap_or_default(),
            feature.property_names()
        )
    })
}

/// A class's name in the form that it is looked up by, so that `Forest` is `forest` and `11.0` is `11`.
fn class_key(class: &str) -> String {
    class.trim().parse::<f64>().map_or_else(|_| class.trim().to_lowercase(), |code| code.to_string())
}

fn unlisted_classes(classes: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    let listed: Vec<_> = classes.into_iter().take(MAX_LISTED).map(|class| format!("`{class}`")).collect();
    format!("`classes` gives no value for {}; add each, or set `elsewhere`", listed.join(", "))
}
