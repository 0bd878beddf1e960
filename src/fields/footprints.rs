//! Footprints: where each named entry of the terrain stack acted, from 0 to 1.

use std::sync::Arc;

use crate::error::{Result, bail};
use crate::gpu::{Buffer, Gpu};
use crate::raster::{cell_count, cells};

/// The ground that entries with `protect` keep as it is.
pub(crate) const PROTECTED: &str = "protected";
/// The channels of all `river` entries.
pub(crate) const RIVERS: &str = "rivers";
/// The gullies that `detail` entries cut.
pub(crate) const FINE_WEAR: &str = "fine_wear";
/// The footprints that every scene may read, whatever its entries are called.
pub(crate) const SHARED_FOOTPRINTS: [&str; 3] = [PROTECTED, RIVERS, FINE_WEAR];

/// The words before the cells in a packed footprint: the corner and the size of its bounding rectangle.
const HEADER_WORDS: usize = 4;

/// A mask that holds one byte for each cell of its bounding rectangle. `shaders/surface/footprints.wgsl` reads the same
/// words.
#[derive(Clone)]
pub(crate) struct Footprint(Arc<[u32]>);

impl Footprint {
    /// Packs a value from 0 to 1 for each cell of a grid.
    pub fn of(size: [u32; 2], values: &[f32]) -> Self {
        let code = |[column, row]: [u32; 2]| (255.0 * values[(row * size[0] + column) as usize]).round() as u8;
        let (mut corner, mut end) = (size, [0; 2]);
        for cell in cells(size).filter(|cell| code(*cell) > 0) {
            corner = [0, 1].map(|axis| corner[axis].min(cell[axis]));
            end = [0, 1].map(|axis| end[axis].max(cell[axis] + 1));
        }
        let sides = [0, 1].map(|axis| end[axis].saturating_sub(corner[axis]));
        let mut codes: Vec<_> = cells(sides).map(|[x, y]| code([corner[0] + x, corner[1] + y])).collect();
        codes.resize(codes.len().next_multiple_of(4), 0);
        let words = codes.as_chunks().0.iter().map(|four| u32::from_le_bytes(*four));
        Self(corner.into_iter().chain(sides).chain(words).collect())
    }

    /// The most words that a footprint on a grid of this size has.
    pub fn max_words(size: [u32; 2]) -> usize {
        HEADER_WORDS + cell_count(size).div_ceil(4)
    }

    /// Takes back the `words` of a footprint, unless they are inconsistent.
    pub fn from_words(words: Vec<u32>) -> Option<Self> {
        let &[_, _, columns, rows] = words.first_chunk()?;
        (words.len() == Self::max_words([columns, rows])).then(|| Self(words.into()))
    }

    pub fn words(&self) -> &[u32] {
        &self.0
    }

    pub fn at(&self, cell: [u32; 2]) -> f32 {
        let [column, row] = [0, 1].map(|axis| cell[axis].wrapping_sub(self.0[axis]));
        if column >= self.0[2] || row >= self.0[3] {
            return 0.0;
        }
        let index = row as usize * self.0[2] as usize + column as usize;
        f32::from(self.0[HEADER_WORDS + index / 4].to_le_bytes()[index % 4]) / 255.0
    }
}

/// Footprints by name. One that is absent, as that of a disabled entry is, covers nothing.
#[derive(Clone, Default)]
pub(crate) struct Footprints(Vec<(String, Footprint)>);

impl Footprints {
    pub fn get(&self, name: &str) -> Option<&Footprint> {
        self.iter().find(|(own, _)| *own == name).map(|(_, footprint)| footprint)
    }

    /// Adds a footprint, in place of any of that name.
    pub fn insert(&mut self, name: &str, footprint: Footprint) {
        self.0.retain(|(own, _)| own != name);
        self.0.push((name.to_owned(), footprint));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Footprint)> {
        self.0.iter().map(|(name, footprint)| (name.as_str(), footprint))
    }

    /// A footprint's value at each cell of a grid.
    pub fn values(&self, name: &str, size: [u32; 2]) -> Vec<f32> {
        let footprint = self.get(name);
        cells(size).map(|cell| footprint.map_or(0.0, |footprint| footprint.at(cell))).collect()
    }

    /// The footprints of a grid's `size` cells from `corner` on.
    pub fn cropped(&self, corner: [u32; 2], size: [u32; 2]) -> Self {
        let crop = |(name, footprint): (&str, &Footprint)| {
            let values: Vec<_> = cells(size).map(|[x, y]| footprint.at([corner[0] + x, corner[1] + y])).collect();
            (name.to_owned(), Footprint::of(size, &values))
        };
        Self(self.iter().map(crop).collect())
    }

    /// Uploads some footprints, after the offset of each.
    pub fn upload(&self, gpu: &Gpu, names: &[String]) -> Result<Buffer> {
        let mut words = vec![0; names.len()];
        for (index, name) in names.iter().enumerate() {
            words[index] = words.len() as u32;
            words.extend(self.get(name).map_or(&[0; HEADER_WORDS][..], Footprint::words));
        }
        if size_of_val(&words[..]) > gpu.max_buffer_bytes() {
            bail!("the footprints that the surface rules read do not fit in a buffer of {}; read fewer", gpu.name());
        }
        Ok(Buffer::array(gpu, "footprints", &words))
    }
}
