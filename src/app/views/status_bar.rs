//! The bar at the bottom of the window: the simulated time, the pace, the grid, and the controls or the work
//! in the background.

use egui::{Button, Ui};

use super::context::ViewContext;
use super::timeline::years_text;
use crate::app::actions::Action;
use crate::app::model::{TimeScale, Tool};

pub(super) fn show(ui: &mut Ui, view: &mut ViewContext) {
    let session = view.session;
    let world = &session.world;
    let time = world.time();
    let [columns, rows] = world.size();
    let is_geological = session.time_scale() == TimeScale::Ages;
    let pace = if session.is_evolving() {
        format!("{} a second", years_text(session.pacer.achieved_pace.max(0.0)))
    } else if session.is_playing() {
        format!("{:.1}× real time", session.pacer.achieved_pace)
    } else {
        String::from(if session.playing { "waiting" } else { "paused" })
    };
    let (clock, steps) = if is_geological && world.settings().has_geology() {
        (years_text(world.years()), format!("{} steps", world.geological_steps()))
    } else {
        let seconds = (time % 60.0 * 10.0).floor() / 10.0;
        (
            format!("{}:{:02}:{seconds:04.1}", time as u64 / 3600, time as u64 / 60 % 60),
            format!("{} steps", world.steps()),
        )
    };
    let controls = match session.brush.tool {
        _ if world.planet().is_some() => "Drag slides, Shift+drag turns and tilts, scroll zooms, a click lands",
        Tool::Look => "Drag turns, Shift+drag pans, scroll zooms, W A S D Q E move",
        _ => "Left button uses the tool, right button turns, scroll zooms",
    };
    ui.horizontal(|ui| {
        ui.monospace(clock);
        for text in [pace, steps, format!("{columns} × {rows} cells"), world.gpu().name()] {
            ui.separator();
            ui.label(text);
        }
        ui.separator();
        let busy_color = ui.visuals().warn_fg_color;
        match session.tiled_build.as_ref().map(|build| build.progress()) {
            Some(progress) if progress.is_stopping => drop(ui.colored_label(busy_color, "Stopping the build…")),
            Some(progress) => {
                view.button(ui, Button::new("Stop building").small(), Action::StopTiledBuild);
                ui.colored_label(busy_color, format!("{}: {:.0}%", progress.task, 100.0 * progress.fraction));
            }
            None => {}
        }
        if let Some(job) = &session.document.job {
            ui.colored_label(busy_color, format!("{}…", job.title));
        } else if session.tiled_build.is_none() {
            ui.weak(controls);
        }
    });
}
