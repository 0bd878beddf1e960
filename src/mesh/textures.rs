//! The procedural textures of bark and of leaf cards. Each is painted once, nearly grey, and takes its colour from a
//! quad.

use std::f32::consts::{PI, TAU};
use std::sync::OnceLock;

use glam::{Vec2, Vec3, vec2};
use noise::{NoiseFn, Perlin};

use super::Picture;
use crate::random::Random;
use crate::raster::cells;
use crate::settings::{Choice, choice};

const PLANT_TEXTURE_SIDE: u32 = 256;
const TWIG: Vec3 = Vec3::new(0.72, 0.5, 0.55);

choice! {
    enum PlantTexture {
        Smooth = "smooth", Furrowed = "furrowed", Papery = "papery", Ringed = "ringed", Ribbed = "ribbed",
        Oval = "oval", Round = "round", Lobed = "lobed", Narrow = "narrow", Needles = "needles", Tuft = "tuft", Frond = "frond",
        Lance = "lance", Grass = "grass", Blossom = "blossom", Polyps = "polyps",
    }
}

impl PlantTexture {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::default().names().len()).map(|index| {
            let mut texture = Self::default();
            texture.choose(index);
            texture
        })
    }

    /// Returns the texture. Its texels hold the square root of the albedo, which is close to sRGB. A sprig stands on
    /// the bottom edge.
    pub fn picture(self) -> &'static Picture {
        static PAINTED: [OnceLock<Picture>; PlantTexture::Polyps as usize + 1] = [const { OnceLock::new() }; _];
        PAINTED[self as usize].get_or_init(|| self.paint())
    }

    /// Returns the width of a leaf card, which is a quad that shows this texture, for a length of 1.
    pub fn aspect(self) -> f32 {
        match self {
            Self::Lance => 0.13,
            Self::Narrow | Self::Frond => 0.36,
            Self::Needles => 0.7,
            _ => 1.0,
        }
    }

    fn paint(self) -> Picture {
        let mut canvas = Canvas {
            picture: Picture::clear([PLANT_TEXTURE_SIDE; 2]),
            aspect: self.aspect(),
            random: Random::new(self as u32),
        };
        let oval = |along: f32| (PI * along.powf(0.75)).sin().max(0.0).powf(0.8);
        let lobed = |along: f32| (PI * along.powf(1.25)).sin().max(0.0).powf(0.6) * (0.8 + 0.2 * (26.0 * along).cos());
        // This outline is a heart with a short point and a serrated edge.
        let toothed = |along: f32| {
            let disc = (1.0 - (2.0 * along / 0.92 - 1.0).powi(2)).max(0.0).sqrt();
            disc.max(1.6 * (1.0 - along).min(along)) * (1.0 - 0.12 * (11.0 * along).fract())
        };
        match self {
            Self::Smooth | Self::Furrowed | Self::Papery | Self::Ringed | Self::Ribbed | Self::Polyps => {
                return self.bark();
            }
            Self::Oval => canvas.spray(0.125, 0.33, &oval),
            Self::Round => canvas.row(Vec2::ZERO, vec2(0.0, 0.62), 6, 1.0, [0.34, 0.42], &toothed),
            Self::Lobed => canvas.spray(0.15, 0.3, &lobed),
            Self::Narrow => canvas.row(Vec2::ZERO, vec2(0.0, 0.8), 30, 0.5, [0.2, 0.11], &oval),
            Self::Needles => canvas.fir(),
            Self::Tuft => canvas.pine(),
            Self::Frond => canvas.frond(&oval),
            Self::Lance => canvas.leaf(Vec2::ZERO, Vec2::Y, 0.06, Vec3::splat(0.9), &|along| oval(along).sqrt()),
            Self::Grass => canvas.grass(),
            Self::Blossom => canvas.blossom(&oval),
        }
        canvas.picture
    }

    /// Paints an opaque, tiling pattern of bark or coral in shades of grey.
    fn bark(self) -> Picture {
        let perlin = Perlin::new(1);
        // Noise sampled on a torus tiles in both directions. `across` and `along` are the torus's radii, and so the
        // noise's frequencies in u and v.
        let noise = |uv: Vec2, across: f32, along: f32| {
            let [x, y] = [Vec2::from_angle(TAU * uv.x) * across, Vec2::from_angle(TAU * uv.y) * along];
            perlin.get([x.x + 0.3, x.y + 0.6, y.x + 0.2, y.y + 0.7].map(f64::from)) as f32
        };
        let tone = |uv: Vec2| {
            let grain = 0.1 * noise(uv, 11.0, 5.0) + 0.08 * noise(uv, 1.0, 1.0);
            match self {
                Self::Furrowed => {
                    0.5 + 0.42 * (5.0 * (noise(uv, 2.6, 0.5) + 0.3 * noise(uv, 6.0, 3.0)).abs()).min(1.0) + grain
                }
                Self::Papery => {
                    0.96 + 0.4 * grain
                        - (7.0 * (noise(uv, 0.7, 2.4) + 0.6 * noise(uv, 2.5, 12.0) - 0.3)).clamp(0.0, 0.68)
                }
                Self::Ringed => 0.6 + 0.35 * (6.0 * uv.y + 0.3 * noise(uv, 1.0, 2.0)).rem_euclid(1.0).sqrt() + grain,
                Self::Ribbed => 0.55 + 0.4 * (PI * 14.0 * uv.x).sin().abs().powf(1.5) + 0.5 * grain,
                Self::Polyps => 0.86 + 0.3 * noise(uv, 2.6, 2.6) + 0.6 * grain,
                _ => 0.9,
            }
        };
        let texel = |[x, y]: [u32; 2]| {
            Vec3::splat(tone(vec2(x as f32, y as f32) / PLANT_TEXTURE_SIDE as f32).min(1.0)).extend(1.0)
        };
        Picture { size: [PLANT_TEXTURE_SIDE; 2], texels: cells([PLANT_TEXTURE_SIDE; 2]).map(texel).collect() }
    }
}

/// A leaf's relative half width, as a function of the position along it from 0 to 1.
type Outline<'a> = &'a dyn Fn(f32) -> f32;

/// A leaf card being painted. Points are measured from the middle of the bottom edge, and the top edge is at 1.
struct Canvas {
    picture: Picture,
    aspect: f32,
    random: Random,
}

impl Canvas {
    /// Paints a leaf from `base` to `base + axis`.
    fn leaf(&mut self, base: Vec2, axis: Vec2, half_width: f32, color: Vec3, outline: Outline) {
        // A margin keeps the leaf from bleeding into the opposite edge.
        let side = PLANT_TEXTURE_SIDE as f32;
        let scale = vec2(1.0 / self.aspect, -0.96) * PLANT_TEXTURE_SIDE as f32;
        let to_texel = |point: Vec2| point * scale + vec2(0.5, 0.98) * side;
        let ends = [base, base + axis].map(to_texel);
        let pad = half_width * scale.abs() + 1.0;
        let [low, high] = [ends[0].min(ends[1]) - pad, ends[0].max(ends[1]) + pad]
            .map(|end| end.clamp(Vec2::ONE, Vec2::splat(side - 1.0)).as_uvec2());
        for [x, y] in cells((high - low).into()).map(|[x, y]| [low.x + x, low.y + y]) {
            let offset = (vec2(x as f32, y as f32) + 0.5 - ends[0]) / scale;
            let along = offset.dot(axis) / axis.length_squared();
            let across = offset.perp_dot(axis.normalize());
            if (0.0..=1.0).contains(&along) {
                let cover = ((half_width * outline(along) - across.abs()) * side + 0.5).clamp(0.0, 1.0);
                // The two halves of a leaf catch the light differently.
                let fold = if across > 0.0 { 1.0 } else { 0.92 } * (0.9 + 0.1 * along);
                let texel = &mut self.picture.texels[(y * PLANT_TEXTURE_SIDE + x) as usize];
                *texel = texel.lerp((color * fold).extend(1.0), cover);
            }
        }
    }

    /// Paints a tapering stem from `base` to `base + axis`.
    fn stem(&mut self, base: Vec2, axis: Vec2, half_width: f32, color: Vec3) {
        self.leaf(base, axis, half_width, color, &|along| 1.0 - 0.5 * along);
    }

    /// Returns a random tint for one leaf.
    fn green(&mut self) -> Vec3 {
        Vec3::new(self.random.between(0.88, 1.0), 1.0, 0.95) * self.random.between(0.76, 1.0)
    }

    /// Paints a twig with leaves on alternate sides and one at its tip. `spread` is their mean angle from the twig in
    /// radians, `length` is theirs, and `width` is their half width in lengths.
    fn row(&mut self, base: Vec2, axis: Vec2, count: u32, spread: f32, [length, width]: [f32; 2], outline: Outline) {
        self.stem(base, axis, 0.005, TWIG);
        for index in 1..=count {
            let side = if index == count { 0.0 } else { [1.0, -1.0][index as usize % 2] };
            let direction = Vec2::from_angle(side * spread * self.random.between(0.65, 1.35)).rotate(axis.normalize());
            let length = length * self.random.between(0.8, 1.1);
            let color = self.green();
            self.leaf(base + axis * index as f32 / count as f32, length * direction, width * length, color, outline);
        }
    }

    /// Returns the base and the axis of `count` side twigs of a flat bough, and last those of its main stem. `spread`
    /// is their mean angle from the stem in radians, and `longest` bounds their length.
    fn twigs(&mut self, count: u32, spread: f32, longest: f32) -> Vec<[Vec2; 2]> {
        let twig = |index: u32| {
            let up = (index as f32 + 0.6) / count as f32;
            let direction =
                Vec2::from_angle([1.0, -1.0][index as usize % 2] * spread * self.random.between(0.85, 1.15))
                    .rotate(Vec2::Y);
            [
                vec2(0.0, 0.78 * up),
                direction * longest * (1.0 - 0.72 * up * up) * (0.7 + up).min(1.0) * self.random.between(0.8, 1.0),
            ]
        };
        (0..count).map(twig).chain([[Vec2::ZERO, vec2(0.0, 0.86)]]).collect()
    }

    /// Paints a bough of broad leaves. `length` is a leaf's, and `width` is its half width in lengths.
    fn spray(&mut self, length: f32, width: f32, outline: Outline) {
        for [base, axis] in self.twigs(7, 0.85, 0.46) {
            self.row(base, axis, (17.0 * axis.length()) as u32 + 1, 0.9, [length, width], outline);
        }
    }

    /// Paints a bough with rows of short needles.
    fn fir(&mut self) {
        for [base, axis] in self.twigs(17, 0.8, 0.42) {
            self.leaf(base, axis, 0.014, Vec3::splat(0.7), &|_| 1.0);
            self.row(base, axis, (150.0 * axis.length()) as u32, 0.8, [0.045, 0.1], &|along| 1.0 - 0.5 * along);
        }
    }

    /// Paints twigs that end in tufts of long needles.
    fn pine(&mut self) {
        for [base, axis] in self.twigs(6, 0.8, 0.44) {
            self.stem(base, axis, 0.008, TWIG);
            for _ in 0..90 {
                let turn = self.random.between(-1.0, 1.0);
                let color = self.green();
                let direction = Vec2::from_angle(1.3 * turn).rotate(axis.normalize()) * self.random.between(0.09, 0.14);
                let place = base + axis * (1.0 - 0.55 * turn.abs() * self.random.between(0.0, 1.0));
                self.stem(place, direction, 0.0045, color);
            }
        }
    }

    /// Paints a stem with pairs of leaflets that shorten toward its tip.
    fn frond(&mut self, outline: Outline) {
        for index in 0..32 {
            let up = (index / 2) as f32 / 16.0;
            let color = self.green().lerp(Vec3::splat(0.9), 0.5);
            let direction = Vec2::from_angle([1.25, -1.25][index % 2]).rotate(Vec2::Y) * 0.18 * (1.0 - up.powf(1.6));
            self.leaf(vec2(0.0, up + 0.01), direction, 0.026 * (1.0 - 0.4 * up), color, outline);
        }
        self.stem(Vec2::ZERO, Vec2::Y, 0.006, Vec3::splat(0.75));
    }

    /// Paints a clump of curved blades.
    fn grass(&mut self) {
        for _ in 0..46 {
            let lean = self.random.between(-1.0, 1.0);
            let length = self.random.between(0.5, 1.0);
            let color = self.green();
            let root = 0.1 * lean + self.random.between(-0.08, 0.08);
            let point = |fraction: f32| {
                vec2(
                    root + 0.32 * lean * fraction * fraction,
                    length * fraction * (1.0 - 0.3 * lean.abs() * fraction * fraction),
                )
            };
            for [from, to] in (0..8).map(|piece| [piece as f32 / 8.0, (piece + 1) as f32 / 8.0]) {
                let outline = |along: f32| 1.0 - 0.9 * (from + (to - from) * along).powi(3);
                self.leaf(point(from), 1.1 * (point(to) - point(from)), 0.008, color * (0.8 + 0.2 * to), &outline);
            }
        }
    }

    /// Paints a daisy from above: a ring of petals around a yellow disc.
    fn blossom(&mut self, outline: Outline) {
        for index in 0..19 {
            let direction = Vec2::from_angle(TAU * index as f32 / 19.0) * self.random.between(0.43, 0.48);
            let tone = self.random.between(0.95, 1.0);
            self.leaf(vec2(0.0, 0.5), direction, 0.055, Vec3::splat(tone), &|along| outline(1.0 - along));
        }
        let disc = |along: f32| (1.0 - (2.0 * along - 1.0).powi(2)).sqrt();
        self.leaf(vec2(0.0, 0.35), vec2(0.0, 0.3), 0.15, Vec3::new(1.0, 0.8, 0.15), &disc);
    }
}
