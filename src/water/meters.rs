//! The GPU's side of the discharges: its logs of what leaves the map, and of what passes each section and culvert.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::time::Duration;

use glam::{DVec2, IVec2};

use super::culverts::{CulvertCell, Culverts};
use super::discharge::DischargeTable;
use super::structures::{SectionLine, Structures};
use crate::error::{Error, Result};
use crate::fields::Grid;
use crate::gpu::{Bindings, Buffer, Commands, Download, Gpu, Pending, shader_struct};
use crate::system::{MAX_STEPS_PER_SUBMISSION, State};
use crate::vector::GridLine;

/// The rows of `shaders/water/outflow_log.wgsl`.
const OUTFLOW_ROWS: u64 = 2 * MAX_STEPS_PER_SUBMISSION;
/// The threads that `shaders/water/sections.wgsl` gives each section.
const THREADS: u32 = 64;
/// The `kind` of a term that counts a culvert's change of a cell's depth. Those of faces are their axes.
const TRANSFER: u32 = 2;
const MAX_TERMS: usize = 4_000_000;

shader_struct!("water/sections", SectionTerm);

pub(super) struct Meters {
    /// The number of sections and culverts.
    count: usize,
    terms: Bindings,
    outflow_log: Buffer,
    section_log: Buffer,
    cell_area: f64,
    /// Each readback that has not been collected, oldest first.
    pending: VecDeque<Readback>,
}

/// The logs after a submission, and the steps that are new in them.
#[derive(Clone)]
struct Readback {
    outflow: Download,
    sections: Option<Download>,
    steps: RangeInclusive<u64>,
}

impl Meters {
    /// Refuses a section that no water could pass.
    pub fn new(state: &State, structures: &Structures, culverts: &Culverts) -> Result<Self> {
        let (mut ranges, mut terms) = (Vec::new(), Vec::new());
        let mut add = |own: Vec<SectionTerm>| {
            ranges.push([terms.len(), terms.len() + own.len()].map(|end| end as u32));
            terms.extend(own);
            if terms.len() > MAX_TERMS {
                return Err(Error::at_key("water.sections", format!("they cross over {MAX_TERMS} faces of cells")));
            }
            Ok(())
        };
        for section in &structures.sections {
            add(section_terms(state.grid(), section, culverts)?)?;
        }
        for law in &culverts.laws {
            add(culverts.cells[law.ends[2] as usize..law.ends[3] as usize]
                .iter()
                .map(|cell| transfer(cell, 1.0))
                .collect())?;
        }
        let gpu = &state.gpu;
        Ok(Self {
            count: ranges.len(),
            terms: (Bindings::new().buffer("sections", &Buffer::array(gpu, "sections", &ranges)))
                .buffer("section_terms", &Buffer::structs(gpu, "section_terms", &terms)),
            outflow_log: Buffer::zeroed(gpu, "outflow_log", OUTFLOW_ROWS as usize * size_of::<[u32; 4]>()),
            section_log: Buffer::array(
                gpu,
                "section_log",
                &vec![0f32; MAX_STEPS_PER_SUBMISSION as usize * ranges.len()],
            ),
            cell_area: state.grid().cell_area(),
            pending: VecDeque::new(),
        })
    }

    /// Binds the log that the water step writes.
    pub fn bind(&self, bindings: Bindings) -> Bindings {
        bindings.buffer("outflow_log", &self.outflow_log)
    }

    /// Records the kernel that logs the coming step's flow through the sections. `slots` binds the culverts' transfers.
    pub fn record(&self, commands: &mut Commands, state: &State, slots: impl FnOnce() -> Bindings) {
        if self.count > 0 {
            let bindings = state.bindings().and(&self.terms).and(&slots()).buffer("section_log", &self.section_log);
            commands.run("water/sections", [THREADS * self.count as u32, 1], &bindings);
        }
    }

    pub fn request_readback(&mut self, gpu: &Gpu, steps: RangeInclusive<u64>) {
        if !steps.is_empty() {
            let sections = (self.count > 0).then(|| self.section_log.download(gpu));
            self.pending.push_back(Readback { sections, outflow: self.outflow_log.download(gpu), steps });
        }
    }

    /// Adds the readbacks that have arrived to the table. It never waits.
    pub fn collect(&mut self, table: &mut DischargeTable) -> Result<()> {
        let has_arrived = |readback: &mut Readback| {
            readback.outflow.has_arrived() && readback.sections.iter().all(Download::has_arrived)
        };
        while let Some(Readback { outflow, sections, steps }) = self.pending.pop_front_if(has_arrived) {
            let sections = sections.map(|log| log.arrived()).transpose()?.unwrap_or_default();
            ingest(table, &outflow.arrived()?, &sections, steps, self.cell_area);
        }
        Ok(())
    }

    /// The table with all that has been submitted.
    pub fn completed(&self, mut table: DischargeTable) -> Pending<DischargeTable> {
        let (pending, cell_area) = (self.pending.clone(), self.cell_area);
        Pending::new(move |gpu| {
            for Readback { outflow, sections, steps } in pending {
                let sections = sections.map(|log| log.wait(gpu)).transpose()?.unwrap_or_default();
                ingest(&mut table, &outflow.wait(gpu)?, &sections, steps, cell_area);
            }
            Ok(table)
        })
    }
}

fn ingest(
    table: &mut DischargeTable,
    outflow: &[[u32; 4]],
    sections: &[f32],
    steps: RangeInclusive<u64>,
    cell_area: f64,
) {
    let count = sections.len() / MAX_STEPS_PER_SUBMISSION as usize;
    for step in steps {
        let [seconds, nanoseconds, fraction, whole] = outflow[(step % OUTFLOW_ROWS) as usize];
        let left = f64::from(whole) + f64::from(fraction) / 2f64.powi(32);
        let passed = sections[(step % MAX_STEPS_PER_SUBMISSION) as usize * count..][..count]
            .iter()
            .map(|depth| f64::from(*depth));
        table.add_step(
            Duration::new(seconds.into(), nanoseconds),
            std::iter::once(left).chain(passed).map(|depth| depth * cell_area),
        );
    }
}

/// The faces that a section separates, and the culverts' cells that lie across it from their middles.
fn section_terms(grid: &Grid, section: &SectionLine, culverts: &Culverts) -> Result<Vec<SectionTerm>> {
    let line = GridLine::new(&grid.place, section.points.iter().copied());
    let face = |crossing: crate::vector::Crossing| SectionTerm {
        cell: crossing.cell.into(),
        kind: crossing.axis as u32,
        weight: crossing.sign as f32,
        ..Default::default()
    };
    let mut terms: Vec<_> = line.crossings(grid.size).into_iter().map(face).collect();
    if terms.is_empty() {
        let problem = format!("`{}` lies off the map, or is too short to part two cells", section.name);
        return Err(Error::at_key(&section.key, problem));
    }
    let centre = |cell: &CulvertCell| IVec2::from(cell.cell).as_dvec2();
    for law in &culverts.laws {
        let [first, _, second, end] = law.ends.map(|index| index as usize);
        let middle = DVec2::midpoint(centre(&culverts.cells[first]), centre(&culverts.cells[second]));
        let transfers =
            culverts.cells[first..end].iter().map(|cell| transfer(cell, line.net_crossings(middle, centre(cell))));
        terms.extend(transfers.filter(|term| term.weight != 0.0));
    }
    Ok(terms)
}

fn transfer(cell: &CulvertCell, weight: f64) -> SectionTerm {
    SectionTerm { kind: TRANSFER, slot: cell.slot, weight: weight as f32, ..Default::default() }
}
