//! Volumes of noise that repeat on every axis. Their values are spread about a half, with a deviation of `SPREAD`.

use glam::{IVec3, UVec3, Vec3};

use crate::random::Random;

const SPREAD: f32 = 0.15;

pub(super) struct Pattern {
    pub size: [u32; 3],
    values: Vec<f32>,
}

impl Pattern {
    fn points(size: [u32; 3]) -> impl Iterator<Item = UVec3> {
        let [columns, rows, layers] = size;
        (0..columns * rows * layers)
            .map(move |index| UVec3::new(index % columns, index / columns % rows, index / (columns * rows)))
    }

    fn index(&self, point: IVec3) -> usize {
        let size = UVec3::from(self.size).as_ivec3();
        point.rem_euclid(size).dot(IVec3::new(1, size.x, size.x * size.y)) as usize
    }

    /// Midpoint displacement (Fournier, Fussell and Carpenter 1982). Sides are powers of two, and one layer gives the flat form.
    pub fn midpoint(size: [u32; 3], seed: u32) -> Self {
        let (mut pattern, mut random) =
            (Self { size, values: vec![0.0; size.iter().product::<u32>() as usize] }, Random::new(seed));
        let coarsest = size[0] / 4;
        for step in (0..=coarsest.ilog2()).rev().map(|power| 1 << power) {
            // Centres of cubes first, then of faces, then of edges. Each takes the mean of the nearest points that are set.
            for odd_axes in (0..=3).rev() {
                for point in Self::points(size.map(|side| side.div_ceil(step))) {
                    let (odd, place) = ((point % 2).as_ivec3(), (point * step).as_ivec3());
                    if odd.element_sum() != odd_axes || (odd_axes == 0 && step < coarsest) {
                        continue;
                    }
                    let corners = (0..8).map(|bits| odd * (2 * IVec3::new(bits & 1, bits >> 1 & 1, bits >> 2) - 1));
                    let mean =
                        corners.map(|corner| pattern.values[pattern.index(place + corner * step as i32)]).sum::<f32>()
                            / 8.0;
                    let index = pattern.index(place);
                    pattern.values[index] = mean + random.between(-1.0, 1.0) * (step as f32).powf(0.8);
                }
            }
        }
        pattern.levelled()
    }

    /// Four octaves of Perlin's noise. Turbulence sums their sizes instead.
    pub fn noise(seed: u32, is_turbulent: bool) -> Self {
        const SIDE: u32 = 64;
        let octave = |point: Vec3, period: u32| {
            let (corner, within) = ((point * period as f32).as_uvec3(), (point * period as f32).fract());
            let blend = within * within * (3.0 - 2.0 * within);
            let share = |offset: UVec3| {
                let key = ((corner + offset) % period).dot(UVec3::new(1, SIDE, SIDE * SIDE));
                let bytes = Random::child(seed.wrapping_add(period), key).to_le_bytes();
                let gradient = Vec3::new(bytes[0].into(), bytes[1].into(), bytes[2].into()) - 127.5;
                gradient.dot(within - offset.as_vec3())
                    * Vec3::select(offset.cmpeq(UVec3::ONE), blend, 1.0 - blend).element_product()
            };
            let value: f32 = Self::points([2; 3]).map(share).sum();
            (if is_turbulent { value.abs() } else { value }) / period as f32
        };
        let value =
            |point: UVec3| [3, 6, 13, 25].map(|period| octave(point.as_vec3() / SIDE as f32, period)).iter().sum();
        Self { size: [SIDE; 3], values: Self::points([SIDE; 3]).map(value).collect() }.levelled()
    }

    fn levelled(mut self) -> Self {
        let count = self.values.len() as f64;
        let mean = (self.values.iter().map(|value| f64::from(*value)).sum::<f64>() / count) as f32;
        let deviation =
            (self.values.iter().map(|value| f64::from(value - mean).powi(2)).sum::<f64>() / count).sqrt() as f32;
        self.values.iter_mut().for_each(|value| *value = 0.5 + SPREAD * (*value - mean) / deviation);
        self
    }

    pub fn texels(&self) -> Vec<[u8; 4]> {
        self.values.iter().map(|value| [(255.0 * value) as u8; 4]).collect()
    }

    /// The value that this share of a pattern is over. The logistic curve stands in for the normal one.
    pub fn threshold(share: f64) -> f32 {
        0.5 + SPREAD * ((1.0001 - share) / (share + 1e-4)).ln() as f32 / 1.7
    }
}
