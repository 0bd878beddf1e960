//! The plots of the gauges' levels and of the discharges, with any measurements over them.

use egui::{Color32, Ui};
use egui_plot::{Legend, Line, Plot, PlotUi, Points};

use super::widgets::series_color;
use crate::world::World;

/// A longer hydrograph is thinned to at most this many points.
const MAX_PLOTTED_ROWS: usize = 1500;
const MAX_PLOTTED_LINES: usize = 12;
const NOT_YET: &str = "They record while the world plays.";

/// A plot's title, and the function that shows it.
type Titled = (&'static str, fn(&mut Ui, &World));

/// The plots that this world has anything for.
pub(super) fn of(world: &World) -> Vec<Titled> {
    let has_lines = world.flow_system().discharges().names.len() > 1;
    let has_discharges = world.settings().water().is_some_and(|water| has_lines || water.rain.varies_with_time());
    let plots: [(bool, Titled); 2] = [
        (!world.gauge_system().table().names.is_empty(), ("Gauges: metres risen", levels)),
        (has_discharges, ("Discharge: m³/s", discharges)),
    ];
    plots.into_iter().filter_map(|(is_shown, plot)| is_shown.then_some(plot)).collect()
}

/// Plots how far the level at each gauge has risen since its first reading.
fn levels(ui: &mut Ui, world: &World) {
    let gauges = world.gauge_system().table();
    if gauges.values.is_empty() {
        return drop(ui.label(NOT_YET));
    }
    let rows = gauges.rows();
    let rows = rows.clone().step_by(rows.len().div_ceil(MAX_PLOTTED_ROWS).max(1));
    over_time("gauges").show(ui, |plot| {
        let levels = gauges.latest.iter().flat_map(|(_, levels)| levels);
        for (index, (name, level)) in gauges.names.iter().zip(levels).enumerate().take(MAX_PLOTTED_LINES) {
            // A row holds the time and then each gauge's level, and `values` starts with the first row.
            let column = index + 1;
            let first_level = gauges.values[column];
            let points: Vec<_> = rows.clone().map(|row| [row[0], row[column] - first_level]).collect();
            plot.line(Line::new(format!("{name}, now at {level:.2} m"), points).color(series_color(index)).width(1.5));
            observed(plot, name, &world.gauge_system().observed[index], first_level, series_color(index));
        }
    });
}

/// Plots what leaves the map, and what passes each section and culvert.
fn discharges(ui: &mut Ui, world: &World) {
    let table = world.flow_system().discharges();
    let times = table.times(MAX_PLOTTED_ROWS);
    over_time("discharges").show(ui, |plot| {
        for (column, name) in table.names.iter().enumerate().take(MAX_PLOTTED_LINES) {
            let points: Vec<_> =
                times.iter().zip(table.flows(column, &times)).map(|(time, flow)| [*time, flow]).collect();
            plot.line(Line::new(name, points).color(series_color(column)).width(1.5));
            if let Some(section) =
                column.checked_sub(1).and_then(|index| world.flow_system().structures().sections.get(index))
            {
                observed(plot, name, &section.observed, 0.0, series_color(column));
            }
        }
    });
}

fn over_time(id: &str) -> Plot<'static> {
    let legend = Legend::default().position(egui_plot::Corner::LeftTop).background_alpha(0.3);
    // By default so low a plot may label only its zero.
    let y_axis = egui_plot::AxisHints::new_y().label_spacing(10.0..=12.0).min_thickness(40.0);
    Plot::new(id).legend(legend).include_y(0.0).include_y(0.01).custom_y_axes(vec![y_axis]).x_axis_label("seconds")
}

/// Plots measurements as dots, less `datum`.
fn observed(plot: &mut PlotUi, name: &str, points: &[[f64; 2]], datum: f64, color: Color32) {
    if !points.is_empty() {
        let thinned = points.iter().step_by(points.len().div_ceil(MAX_PLOTTED_ROWS));
        let points: Vec<_> = thinned.map(|[time, value]| [*time, value - datum]).collect();
        plot.points(Points::new(format!("{name}, observed"), points).color(color).radius(2.5));
    }
}
