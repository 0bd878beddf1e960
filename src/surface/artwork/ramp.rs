//! Colour ramps, from a list of colours or from a photograph.

use glam::Vec3;

use crate::error::{Result, bail};
use crate::fields::FileContents;
use crate::raster::{Image, Transfer};
use crate::settings::{Color, FileName, settings};
use crate::surface::{MappedExpression, check_expression};

/// The colours that a ramp is stored as, as in `shaders/surface/artwork.wgsl`.
const STOPS: usize = 64;
/// A photograph is shrunk to this many pixels on a side first, which averages out its grain.
const PHOTO_SIDE: u32 = 256;
/// This fraction of a photograph's pixels is left out at each end, as deep shadow and glare are not the ground's colours.
const PHOTO_TAILS: f32 = 0.02;

settings! {
    struct RampSettings {
        /// What the colours follow: an input of the rules, or an expression of them. By default `height`.
        input: Option<String> = None => checked(check_expression);
        /// The values of the input that take the first colour and the last.
        range: [f64; 2] = [0.0, 1.0];
        /// Colours at even steps through that range.
        colors: Vec<Color> = vec![Color::hex(0x4a4032), Color::hex(0xb0a488)] => at_most(STOPS);
        /// A photograph whose colours, from its darkest to its lightest, take the place of `colors`.
        photo: Option<FileName> = None;
        /// Multiplies the photograph's colours, which are usually brighter than the ground's albedo.
        brightness: f64 = 0.6 => limits(0.0, 16.0).slider(0.2, 2.0).needs("photo", &[]);
        /// How far fine noise shifts the colours along the ramp, as a fraction of its length.
        noise: f64 = 0.1 => range(0.0, 1.0);
    }
}

impl RampSettings {
    /// The ramp that `surface.variety` gives to turf of these two colours. It runs from lush to dry, and its numbers are
    /// chosen for looks.
    pub fn for_turf(color: Color, tint: Color, variety: f64) -> Self {
        const DRYNESS: &str =
            "0.6 * noise + 0.006 * slope + 0.35 * wind + 0.35 * sun - 0.6 * moisture + clamp(2 * curvature, -0.2, 0.2)";
        let shifted = |color: Color, factors: [f32; 3]| {
            Color::from_linear(
                (Vec3::from(color.linear()) * Vec3::ONE.lerp(factors.into(), variety as f32)).min(Vec3::ONE).into(),
            )
        };
        let colors = vec![
            shifted(color, [0.5, 0.62, 0.8]),
            shifted(color, [0.75, 0.85, 0.95]),
            color,
            tint,
            shifted(tint, [1.18, 1.04, 1.2]),
            shifted(tint, [1.12, 0.86, 1.1]),
        ];
        Self { input: Some(DRYNESS.into()), range: [0.0, 1.2], colors, noise: 0.2, ..Self::default() }
    }

    pub fn mapped(&self) -> MappedExpression {
        MappedExpression { text: self.input.clone().unwrap_or("height".into()), range: self.range }
    }

    /// Interpolates `colors`, and returns linear ones.
    pub(super) fn stops(&self) -> Result<[Vec3; STOPS]> {
        let Some(last) = self.colors.len().checked_sub(1) else { bail!("a ramp needs a colour or a `photo`") };
        // Equal steps look equal in the square roots of linear colours.
        let root = |index: usize| Vec3::from(self.colors[index.min(last)].linear()).map(f32::sqrt);
        Ok(std::array::from_fn(|stop| {
            let place = (stop * last) as f32 / (STOPS - 1) as f32;
            root(place as usize).lerp(root(place as usize + 1), place.fract()).powf(2.0)
        }))
    }
}

pub(super) struct PhotoRamp {
    pub photo: FileContents,
    pub stops: [Vec3; STOPS],
}

impl PhotoRamp {
    /// Sorts a photograph's opaque pixels by luminance, and takes each stop as the mean of an equal share of them.
    pub fn lift(photo: &FileContents) -> Result<Self> {
        let stops = photo.decode(|bytes| {
            let image = Image::decode(bytes)?;
            let small = image.resized(image.size.map(|side| side.min(PHOTO_SIDE)), Transfer::Srgb);
            let opaque = small.pixels.into_iter().filter(|pixel| pixel[3] == 255);
            let mut colors: Vec<_> = opaque.map(|pixel| Transfer::Srgb.decode(pixel).truncate()).collect();
            if colors.is_empty() {
                bail!("none of it is opaque");
            }
            let luminance = |color: &Vec3| color.dot(Vec3::new(0.2126, 0.7152, 0.0722));
            colors.sort_by(|a, b| luminance(a).total_cmp(&luminance(b)));
            let tail = (PHOTO_TAILS * colors.len() as f32) as usize;
            let kept = &colors[tail..colors.len() - tail];
            Ok(std::array::from_fn(|stop| {
                let first = stop * kept.len() / STOPS;
                let share = &kept[first..((stop + 1) * kept.len() / STOPS).max(first + 1)];
                share.iter().sum::<Vec3>() / share.len() as f32
            }))
        })?;
        Ok(Self { photo: photo.clone(), stops })
    }
}
