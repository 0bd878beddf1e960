//! The flows that laws of their own give: those of most boundaries, of levees and of culverts.
//!
//! Before each step, a small kernel for each kind of law writes its values into slots, and two more put those into the
//! water's texture. The step then moves the water as usual, so it stays conserved. `shaders/water/imposed.wgsl` has the
//! step's side of this.

use std::collections::BTreeMap;

use glam::IVec2;

use super::culverts::Culverts;
use super::edges::{self, Boundary};
use super::forcing::{CellForcing, manning_squared};
use super::outfalls::{self, Outfall};
use super::structures::Structures;
use super::{WaterSettings, levees};
use crate::error::{Result, bail};
use crate::fields::{Inputs, SurfaceWater};
use crate::gpu::{Bindings, Buffer, Commands, ShaderStruct, shader_struct};
use crate::system::State;

/// The threads in a workgroup of the laws' kernels.
const THREADS: u32 = 64;
/// The most slots, which keeps each kernel within one row of workgroups.
const MAX_SLOTS: u32 = 2_000_000;
/// The values of the first two slots, which never change: `FREE` of `shaders/water/laws/shared.wgsl`, and a closed
/// face.
const FIXED_SLOTS: [f32; 2] = [1e30, 0.0];
const CLOSED_SLOT: u32 = 1;

shader_struct!("water/laws/shared", Friction);
shader_struct!("water/laws/texel", ImposedTexel);

/// Hands out the slots, and notes which texel of the water each one changes.
#[derive(Default)]
pub(super) struct Slots {
    taken: u32,
    /// By row and column: the slots of the cell's two faces, and those that add to its depth.
    texels: BTreeMap<[i32; 2], ([u32; 2], Vec<u32>)>,
}

impl Slots {
    /// A slot for the velocity through a cell's face toward `direction`.
    pub fn face(&mut self, cell: IVec2, direction: IVec2) -> u32 {
        let slot = self.take();
        self.set_face(cell, direction, slot);
        slot
    }

    pub fn close_face(&mut self, cell: IVec2, direction: IVec2) {
        self.set_face(cell, direction, CLOSED_SLOT);
    }

    /// A slot that adds to a cell's depth.
    pub fn depth(&mut self, cell: IVec2) -> u32 {
        let slot = self.take();
        self.texels.entry([cell.y, cell.x]).or_default().1.push(slot);
        slot
    }

    fn set_face(&mut self, cell: IVec2, direction: IVec2, slot: u32) {
        let owner = cell + direction.min(IVec2::ZERO);
        self.texels.entry([owner.y, owner.x]).or_default().0[usize::from(direction.y != 0)] = slot;
    }

    fn take(&mut self) -> u32 {
        self.taken += 1;
        self.taken - 1 + FIXED_SLOTS.len() as u32
    }
}

pub(super) struct ImposedFlows {
    /// Each kernel that has work, with its threads, in the order in which they run.
    kernels: Vec<(&'static str, u32)>,
    buffers: Bindings,
    boundaries: Vec<Boundary>,
    outfalls: Vec<Outfall>,
    pub culverts: Culverts,
    /// The most that an edge ever adds to one cell, in m/s.
    pub peak_inflow: f64,
    /// The deepest water that a sea ever holds, in metres.
    pub peak_edge_depth: f64,
}

impl ImposedFlows {
    pub fn new(state: &State, settings: &WaterSettings, structures: &Structures, inputs: &mut Inputs) -> Result<Self> {
        let (gpu, grid, bed) = (&state.gpu, state.grid(), state.bed());
        let mut slots = Slots::default();
        let boundaries = Boundary::all(grid, &bed, &settings.edges, &mut slots, inputs)?;
        let buffers = edges::bind(gpu, &boundaries, &mut slots);
        let mut outfalls = Vec::new();
        if settings.enabled && super::has_open_nodata(&state.config) {
            outfalls = outfalls::find(&state.terrain.heights, &bed, &mut slots);
            outfalls::warn_of_walled_outlet(&state.terrain.heights, &outfalls, &settings.edges, inputs);
        }
        let weirs = levees::weirs(grid, &bed, &structures.levees, &mut slots, inputs);
        let culverts = Culverts::new(grid, &bed, &structures.culverts, &mut slots)?;
        if slots.taken > MAX_SLOTS {
            bail!("the levees, the culverts and the rim of the terrain's data take over {MAX_SLOTS} faces of cells");
        }

        let (mut texels, mut depth_slots) = (Vec::new(), Vec::new());
        for ([row, column], (faces, depths)) in slots.texels {
            let first = depth_slots.len() as u32;
            depth_slots.extend(depths);
            texels.push(ImposedTexel { cell: [column, row], faces, depths: [first, depth_slots.len() as u32] });
        }
        let kernels = [
            ("water/laws/edges", THREADS as usize * boundaries.len()),
            ("water/laws/outfalls", outfalls.len()),
            ("water/laws/weirs", weirs.len()),
            ("water/laws/culverts", culverts.laws.len()),
            ("water/laws/gather", texels.len()),
            ("water/laws/scatter", texels.len()),
        ];
        let values = [&FIXED_SLOTS[..], &vec![0.0; slots.taken as usize]].concat();
        let buffers = (buffers.buffer("imposed", &Buffer::array(gpu, "imposed", &values)))
            .buffer("depth_slots", &Buffer::array(gpu, "depth_slots", &depth_slots))
            .buffer("patches", &Buffer::array(gpu, "patches", &vec![[0f32; 4]; texels.len()]))
            .and(&bind_structs(state, "imposed_texels", &texels))
            .and(&bind_structs(state, "outfalls", &outfalls))
            .and(&bind_structs(state, "weirs", &weirs))
            .and(&bind_structs(state, "culverts", &culverts.laws))
            .and(&bind_structs(state, "culvert_cells", &culverts.cells));
        Ok(Self {
            kernels: kernels
                .into_iter()
                .filter(|(_, threads)| *threads > 0)
                .map(|(name, threads)| (name, threads as u32))
                .collect(),
            buffers,
            peak_inflow: boundaries.iter().map(|boundary| boundary.peak_inflow(grid)).fold(0.0, f64::max),
            peak_edge_depth: boundaries.iter().map(Boundary::peak_depth).fold(0.0, f64::max),
            boundaries,
            outfalls,
            culverts,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.kernels.is_empty()
    }

    /// Binds the slots as `imposed`.
    pub fn slots(&self) -> Bindings {
        self.buffers.only(&["imposed"])
    }

    /// Records the kernels that impose the flows of the step that the clock has just chosen.
    pub fn record(&self, commands: &mut Commands, state: &State, settings: &WaterSettings) {
        if self.is_empty() {
            return;
        }
        let friction = Friction { manning_squared: manning_squared(settings), ..Default::default() };
        let bindings = (state.bindings().and(&self.buffers).constants("friction", &friction))
            .texture("patched", state.fields.texture::<SurfaceWater>());
        self.kernels.iter().for_each(|(kernel, threads)| commands.run(kernel, [*threads, 1], &bindings));
    }

    /// Adds the present inflows and the outlets to the forcing of a steady start, which knows no levee or culvert.
    pub fn add_to(&self, forcing: &mut [CellForcing], state: &State) {
        self.boundaries.iter().for_each(|boundary| boundary.add_to(forcing, state.grid(), state.clock.seconds()));
        for outfall in &self.outfalls {
            let index = state.grid().index(outfall.cell.map(i32::cast_unsigned));
            let level = state.terrain.heights.values[index] - outfall.drop;
            forcing[index].outlet_level = Some(forcing[index].outlet_level.map_or(level, |other| other.min(level)));
        }
    }
}

fn bind_structs(state: &State, name: &str, items: &[impl ShaderStruct]) -> Bindings {
    Bindings::new().buffer(name, &Buffer::structs(&state.gpu, name, items))
}
