//! The state that systems share: textures with one texel for each cell, the grid, and the mass balance.

mod assets;
mod balance;
mod common;
mod field_expression;
mod footprints;
mod grid;
mod inputs;
mod lookup;
mod overview;
mod spec;
mod window;

pub(crate) use assets::{Assets, FileContents, utf8_name};
pub(crate) use balance::{BalanceCounters, Flux, FluxTotals, Quantity};
pub(crate) use common::*;
pub(crate) use field_expression::{FIELD_INPUTS, GroundBelow, Spring, check_field_expression};
pub(crate) use footprints::{FINE_WEAR, Footprint, Footprints, PROTECTED, RIVERS, SHARED_FOOTPRINTS};
pub(crate) use grid::{Grid, MAX_SIDE};
pub(crate) use inputs::{Inputs, Values};
pub(crate) use overview::Overview;
pub(crate) use spec::{Buffering, CellField, FieldSpec, FieldUse, Persistence, Storage, field};

use crate::error::Result;
use crate::gpu::{Bindings, Gpu, PingPong, Texture, shader_struct};

shader_struct!("fields/grid", GridUniform);

/// The textures of every declared field.
///
/// A field that is not allocated is one texel of zeros, so a shader can read it whether or not its system runs.
#[derive(Clone)]
pub(crate) struct Fields {
    pub grid: Grid,
    /// Whether the map is periodic from west to east, and from north to south.
    pub wraps: [bool; 2],
    pub balance: BalanceCounters,
    gpu: Gpu,
    slots: Vec<Slot>,
}

/// One field and its textures.
#[derive(Clone)]
pub(crate) struct Slot {
    spec: FieldSpec,
    is_allocated: bool,
    /// The back buffer is full size only for `Buffering::Double`.
    textures: PingPong,
}

impl Slot {
    fn new(gpu: &Gpu, grid: &Grid, spec: FieldSpec, is_allocated: bool) -> Self {
        let front_size = if is_allocated { spec.size(grid) } else { [1; 2] };
        let back_size = if spec.buffering == Buffering::Double { front_size } else { [1; 2] };
        let texture = |size| Texture::new(gpu, spec.name, size, spec.format());
        Self { spec, is_allocated, textures: PingPong::of(texture(front_size), texture(back_size)) }
    }
}

impl Fields {
    /// Registers the fields in `specs`, and allocates none of them.
    pub fn new(gpu: &Gpu, grid: Grid, specs: &[FieldSpec]) -> Self {
        let slots = specs.iter().map(|spec| Slot::new(gpu, &grid, *spec, false)).collect();
        Self { grid, wraps: [false; 2], balance: BalanceCounters::new(gpu), gpu: gpu.clone(), slots }
    }

    /// The same fields, allocated alike and zeroed, on another grid.
    pub fn zeroed_on(&self, grid: Grid) -> Self {
        let slots = self.slots.iter().map(|slot| Slot::new(&self.gpu, &grid, slot.spec, slot.is_allocated)).collect();
        Self { grid, wraps: self.wraps, balance: BalanceCounters::new(&self.gpu), gpu: self.gpu.clone(), slots }
    }

    /// Allocates a field as zeros, or frees it. Returns its former textures if that was a change, for `put_back`.
    pub fn set_allocated(&mut self, spec: &FieldSpec, is_allocated: bool) -> Option<Slot> {
        let index = self.index_of(spec);
        let slot = &mut self.slots[index];
        (slot.is_allocated != is_allocated)
            .then(|| std::mem::replace(slot, Slot::new(&self.gpu, &self.grid, *spec, is_allocated)))
    }

    /// Undoes a call of `set_allocated`, with the field's contents.
    pub fn put_back(&mut self, slot: Slot) {
        let index = self.index_of(&slot.spec);
        self.slots[index] = slot;
    }

    pub fn is_allocated(&self, spec: &FieldSpec) -> bool {
        self.slots[self.index_of(spec)].is_allocated
    }

    /// Whether the field `F` is allocated.
    pub fn has<F: CellField>(&self) -> bool {
        self.is_allocated(&F::SPEC)
    }

    /// The texture that holds the present values of `F`.
    pub fn texture<F: CellField>(&self) -> &Texture {
        self.pair::<F>()
    }

    pub fn texture_of(&self, spec: &FieldSpec) -> &Texture {
        &self.slots[self.index_of(spec)].textures
    }

    /// The front and back buffers of `F`.
    pub fn pair<F: CellField>(&self) -> &PingPong {
        &self.slots[self.index_of(&F::SPEC)].textures
    }

    /// Reads every texel of `F` back from the GPU, with its ghost cells if it has any.
    pub fn read<F: CellField>(&self) -> Result<Vec<F>> {
        self.texture::<F>().read(&self.gpu)
    }

    /// Replaces every texel of `F`, with its ghost cells if it has any.
    pub fn write<F: CellField>(&self, texels: &[F]) -> Result<()> {
        self.texture::<F>().write(&self.gpu, texels)
    }

    /// The allocated fields, each with its present texture.
    pub fn allocated(&self) -> impl Iterator<Item = (&FieldSpec, &Texture)> {
        self.slots.iter().filter(|slot| slot.is_allocated).map(|slot| (&slot.spec, &*slot.textures))
    }

    /// The allocated fields that a saved world holds.
    pub fn saved(&self) -> impl Iterator<Item = (&FieldSpec, &Texture)> {
        self.allocated().filter(|(spec, _)| spec.persistence != Persistence::Transient)
    }

    /// Binds the grid, the mass balance counters and the present texture of every field, under its name.
    pub fn bindings(&self) -> Bindings {
        let grid = GridUniform {
            size: self.grid.size.map(u32::cast_signed),
            cell: self.grid.cell.map(|side| side as f32),
            wraps: self.wraps.map(u32::from),
            origin: self.grid.origin().map(u32::cast_signed),
            whole_size: self.grid.part().whole.map(u32::cast_signed),
            is_window: self.grid.is_window().into(),
            ..Default::default()
        };
        let shared = Bindings::new().constants("grid", &grid).buffer("mass_balance", &self.balance.shards);
        self.slots.iter().fold(shared, |bindings, slot| bindings.texture(slot.spec.name, &slot.textures))
    }

    /// Binds `F` as `name` to read and `name_next` to write, and swaps the two. The kernel must write every texel.
    pub fn advance<F: CellField>(&mut self, bindings: Bindings) -> Bindings {
        self.advance_if::<F>(true, bindings)
    }

    /// Like `advance`, for a kernel that an override flag can stop from writing `F`. If it does not write, both names
    /// are still bound, and nothing is swapped.
    pub fn advance_if<F: CellField>(&mut self, is_written: bool, bindings: Bindings) -> Bindings {
        let index = self.index_of(&F::SPEC);
        if is_written && F::SPEC.buffering == Buffering::SharedScratch {
            let indices = [index, self.index_of(&Scratch::SPEC)];
            let [own, scratch] = self.slots.get_disjoint_mut(indices).expect("the scratch field is another field");
            return bindings.exchange(F::SPEC.name, own.textures.front_mut(), scratch.textures.front_mut());
        }
        bindings.advance_if(is_written, F::SPEC.name, &mut self.slots[index].textures)
    }

    fn index_of(&self, spec: &FieldSpec) -> usize {
        let index = self.slots.iter().position(|slot| slot.spec.name == spec.name);
        index.unwrap_or_else(|| panic!("no system declares the field `{}`", spec.name))
    }
}
