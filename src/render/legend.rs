//! The legend of an overlay: what it shows, and its colour scale.

use epaint::emath::Align2;
use epaint::text::{FontsView, LayoutJob, TextWrapping};
use epaint::{Color32, FontId, Mesh, Rect, Shape, pos2, vec2};

use crate::error::{Error, Result};
use crate::expr::Expression;
use crate::scene::FloodMap;
use crate::settings::{Color, Table};
use crate::surface::{INPUTS, Overlay, SurfaceSettings, TerrainType};
use crate::world::World;

/// The sequential and the diverging colour map. Both lighten evenly from their dark ends, so that they can be read
/// without colour vision.
const SEQUENTIAL: [u32; 5] = [0x2b1d52, 0x2f5d94, 0x27998c, 0x86cb5c, 0xfbe96a];
const DIVERGING: [u32; 5] = [0x1f4f9c, 0x82add4, 0xf0eee6, 0xe69a68, 0xa82a24];

/// An overlay with its title, the values at the ends of its colour ramp, and that ramp.
pub(crate) struct Legend {
    pub overlay: Overlay,
    title: String,
    pub range: [f32; 2],
    /// Whether the ramp is even in the logarithm of the value. Both ends are then positive.
    pub is_logarithmic: bool,
    pub ramp: [Color; 5],
}

impl Legend {
    /// Returns the legend of the world's overlay, or `None` if there is no overlay.
    pub fn of(world: &World) -> Result<Option<Self>> {
        let settings = world.settings();
        let picture = &world.settings().picture;
        // The overlay is the canvas (the setting that is being painted with a brush), a map of the flood, a terrain
        // type's weight, or an expression, in that order of precedence. `usual` is its default range.
        let (overlay, title, usual) = if let Some(canvas) = world.canvas() {
            let unit = if canvas.spec.unit.is_empty() { String::new() } else { format!(" ({})", canvas.spec.unit) };
            (Overlay::Canvas, format!("{}{unit}", canvas.key), canvas.spec.slider.unwrap_or(canvas.spec.limits))
        } else if let Some(map) = picture.flood_map {
            let (title, highest) = match map {
                FloodMap::Depth => ("Greatest depth (m)", 3.0),
                FloodMap::Speed => ("Greatest speed (m/s)", 4.0),
                FloodMap::Hazard => ("Hazard: greatest depth × speed (m²/s)", 2.0),
                FloodMap::Arrival => {
                    ("Time of arrival (s)", 60.0 * (world.time() / 60.0).max(1.0).log2().ceil().exp2())
                }
            };
            (Overlay::FloodMap(map as u32), title.to_owned(), [0.0, highest])
        } else if let Some(name) = picture.overlay_type.as_ref().filter(|name| !name.is_empty()) {
            let types = settings.surface().map(SurfaceSettings::ranked).unwrap_or_default();
            let Some(rank) = types.iter().position(|kind| kind.name.eq_ignore_ascii_case(name)) else {
                let names: Vec<_> = types.iter().map(|kind| kind.name.as_str()).collect();
                let known = if names.is_empty() { "none".into() } else { names.join(", ") };
                let error =
                    Error::at_key("picture.overlay_type", format!("no type is called `{name}`; there are: {known}"));
                return Err(world.scene().origins.locate(error));
            };
            (Overlay::Weight(rank), format!("Weight of {name}"), [0.0, 1.0])
        } else if let Some(text) = &picture.overlay {
            let names = [INPUTS, &settings.names_in_rules()].concat();
            let expression = Expression::parse(text, &names).map_err(|diagnostic| Error::new(diagnostic.problem))?;
            let specs: Vec<_> = TerrainType::default().entries().iter().map(|entry| entry.spec).collect();
            let spec_of = |input: &str| specs.iter().find(|spec| spec.name == input);
            let unit = expression
                .lone_input()
                .and_then(|input| spec_of(names[input]))
                .map(|spec| spec.unit)
                .filter(|unit| !unit.is_empty());
            let unit = unit.map_or(String::new(), |unit| format!(" ({unit})"));
            let usual = estimate_range(&expression, &names, |input| match input {
                "altitude" => world.terrain().height_range,
                _ => spec_of(input).and_then(|spec| spec.slider).unwrap_or([0.0, 1.0]).map(|end| end as f32),
            });
            (Overlay::Expression(text.clone()), format!("{}{unit}", text.trim()), usual)
        } else {
            return Ok(None);
        };
        let [low, high] =
            picture.overlay_range.filter(|_| world.canvas().is_none()).unwrap_or(usual).map(|end| end as f32);
        let range = [low, if low == high { low + low.abs().max(1.0) } else { high }];
        // A range that is symmetric about zero takes the diverging colours.
        let ramp = if range[0] == -range[1] { DIVERGING } else { SEQUENTIAL }.map(Color::hex);
        let is_logarithmic = world.canvas().is_some_and(|canvas| canvas.spec.logarithmic) && range[0] > 0.0;
        Ok(Some(Self { overlay, title, range, is_logarithmic, ramp }))
    }

    /// The rectangle that the legend covers, in the lower left corner of `picture`.
    pub fn card(picture: Rect) -> Rect {
        Rect::from_min_size(picture.left_bottom() + vec2(12.0, -76.0), vec2(260.0, 64.0))
    }

    /// The shapes that draw the legend in the lower left corner of `picture`.
    pub fn shapes(&self, fonts: &mut FontsView, picture: Rect) -> Vec<Shape> {
        let card = Self::card(picture);
        let bar = Rect::from_min_size(card.min + vec2(12.0, 27.0), vec2(236.0, 12.0));
        let mut shapes = vec![Shape::rect_filled(card, 5.0, Color32::from_black_alpha(205))];
        let mut title = LayoutJob::simple_singleline(self.title.clone(), FontId::proportional(14.0), Color32::WHITE);
        title.wrap = TextWrapping::truncate_at_width(bar.width());
        shapes.push(Shape::galley(card.min + vec2(12.0, 6.0), fonts.layout_job(title), Color32::WHITE));

        // The colour bar has two vertices at each of the five stops, and two triangles from each stop to the next.
        let mut mesh = Mesh::default();
        for (Color([red, green, blue]), stop) in self.ramp.into_iter().zip(0..) {
            let x = bar.left() + bar.width() * stop as f32 / 4.0;
            [bar.top(), bar.bottom()]
                .into_iter()
                .for_each(|y| mesh.colored_vertex(pos2(x, y), Color32::from_rgb(red, green, blue)));
            mesh.indices.extend([0, 1, 2, 1, 2, 3].into_iter().filter(|_| stop < 4).map(|corner| 2 * stop + corner));
        }
        shapes.push(Shape::mesh(mesh));

        let [low, high] = self.range;
        let decimals = (2.0 - (high - low).abs().log10()).clamp(0.0, 6.0) as usize;
        for (fraction, anchor) in [(0.0, Align2::LEFT_TOP), (0.5, Align2::CENTER_TOP), (1.0, Align2::RIGHT_TOP)] {
            let place = bar.left_bottom() + vec2(fraction * bar.width(), 3.0);
            let value = match self.is_logarithmic {
                true => format!("{:.0e}", low * (high / low).powf(fraction)),
                false => format!("{:.decimals$}", low + fraction * (high - low)),
            };
            shapes.push(Shape::text(fonts, place, anchor, value, FontId::proportional(12.0), Color32::WHITE));
        }
        shapes
    }
}

/// Estimates an expression's least and greatest value, from 400 random trials in which each input takes one of nine
/// values across its `usual` range.
fn estimate_range(expression: &Expression, names: &[&str], usual: impl Fn(&str) -> [f32; 2]) -> [f64; 2] {
    let value = |trial: u32| {
        expression.evaluate(|input| {
            let input = names[input];
            // Hashing the trial with the input's name gives an input one value throughout a trial.
            let bits = input
                .bytes()
                .fold(trial, |bits, byte| (bits ^ u32::from(byte)).wrapping_mul(0x9e37_79b1).rotate_left(15));
            let [low, high] = usual(input);
            low + (high - low) * (bits % 9) as f32 / 8.0
        })
    };
    (0..400)
        .map(value)
        .map(f64::from)
        .fold([f64::MAX, f64::MIN], |[low, high], value| [low.min(value), high.max(value)])
}
