//! The plants of a tiled build. Each tile sows its own part of one lattice, or takes its part of those that an
//! ecosystem has grown in the overview, since their competition spans the whole map.

use glam::{DVec2, UVec2, Vec2};

use super::sowing::{Sower, SowingPlan};
use super::system::evaluate_habitat;
use super::{Ecosystem, EcosystemSettings, Plant, SpeciesTable};
use crate::error::Result;
use crate::fields::Inputs;
use crate::raster::Raster;
use crate::system::State;

const PLANS: &str = "plants.plans";
const GROWN: &str = "plants.grown";

/// Records the ecosystem's plants in the overview, down to the `most` tallest. With no ecosystem, or if sowing up to
/// `most` gives more than it has, it records how to sow instead.
pub(crate) fn keep_plants(
    state: &State,
    settings: &EcosystemSettings,
    ecosystem: Option<&Ecosystem>,
    most: Option<u32>,
    inputs: &mut Inputs,
) -> Result<()> {
    let grown = ecosystem.map(|ecosystem| ecosystem.population(&state.gpu)).transpose()?.map(|all| all.plants);
    let may_sow =
        |plants: &Vec<Plant>| settings.points.is_none() && most.is_some_and(|most| most as usize > plants.len());
    let mut plans = Vec::new();
    if grown.as_ref().is_none_or(may_sow) {
        let table = table(state, settings, inputs)?;
        let (sites, capacity) = (table.bind(evaluate_habitat(state)?), most.unwrap_or(settings.limit) as usize);
        plans = Sower { table: &table }.plan(&state.gpu, &sites, |_| true, capacity, inputs)?;
    }
    let sown: f64 = plans.iter().map(|plan| plan.count).sum();
    if let Some(mut plants) = grown.filter(|plants| !plants.is_empty() && plants.len() as f64 >= sown) {
        plans.clear();
        let height = |plant: &Plant| plant.height(&settings.species[plant.species()]);
        plants.sort_by(|a, b| height(b).total_cmp(&height(a)));
        plants.truncate(most.unwrap_or(u32::MAX) as usize);
        let rows = plants.iter().flat_map(|plant| plant.to_row()).collect();
        inputs.overview.keep(GROWN, &Raster::new([Plant::COLUMNS as u32, plants.len() as u32], rows));
    }
    inputs.overview.keep_value(PLANS, &plans)
}

/// The plants of a window, with their positions on the whole map. Those near its border lack their halo.
pub(crate) fn plants_of_window(state: &State, settings: &EcosystemSettings, inputs: &mut Inputs) -> Result<Vec<Plant>> {
    let (table, grid) = (table(state, settings, inputs)?, state.grid());
    let (sower, bindings) = (Sower { table: &table }, table.bind(evaluate_habitat(state)?));
    let plans: Vec<SowingPlan> = inputs.overview.kept_value(PLANS)?;
    let grown = inputs.overview.find(GROWN).map_or(&[][..], |rows| rows.values.as_chunks().0);
    let index_of = |plant: &Plant| {
        let cell = (Vec2::from(plant.position).as_dvec2() / DVec2::from(grid.cell)).as_uvec2();
        let cell = cell.min(UVec2::from(grid.part().whole) - 1).checked_sub(grid.origin().into())?;
        cell.cmplt(grid.size.into()).all().then(|| grid.index(cell.into()))
    };
    let grown: Vec<_> =
        grown.iter().map(|row| Plant::from_row(*row)).filter(|plant| index_of(plant).is_some()).collect();

    let mut plants = Vec::new();
    for species in 0..settings.species.len() {
        let plan = plans.iter().find(|plan| plan.species == species && plan.sows_any());
        if plan.is_none() && !grown.iter().any(|plant| plant.species() == species) {
            continue;
        }
        let sites = sower.sites(&state.gpu, &bindings, species)?;
        let site_of = |plant: &Plant| index_of(plant).map(|index| sites[index]);
        let sown = plan.into_iter().flat_map(|plan| sower.scatter(plan, &sites));
        plants.extend(sown.filter_map(|plant| site_of(&plant).map(|[_, fitness]| plant.with_fitness(fitness))));
        // The finer ground may have a road, a river or a cliff where the overview had none. A survey stands as it is.
        let can_stand =
            |plant: &&Plant| settings.points.is_some() || site_of(plant).is_some_and(|[chance, _]| chance > 0.0);
        plants.extend(grown.iter().filter(|plant| plant.species() == species).filter(can_stand));
    }
    Ok(plants)
}

fn table(state: &State, settings: &EcosystemSettings, inputs: &mut Inputs) -> Result<SpeciesTable> {
    SpeciesTable::without_meshes(&state.gpu, settings, state.config.environment.site.seed, state.grid(), inputs)
}
