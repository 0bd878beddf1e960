//! The bar at the bottom of the window: the simulated time, the pace, the grid and the controls.

use egui::Ui;

use crate::app::model::{Session, Tool};

pub(super) fn show(ui: &mut Ui, session: &Session) {
    let world = &session.world;
    let time = world.time();
    let [columns, rows] = world.size();
    let pace = if session.is_playing() {
        format!("{:.1}× real time", session.pacer.achieved_pace)
    } else {
        String::from(if session.playing { "waiting" } else { "paused" })
    };
    let controls = match session.brush.tool {
        _ if world.planet().is_some() => "Drag slides, Shift+drag turns and tilts, scroll zooms, a click lands",
        Tool::Look => "Drag turns, Shift+drag pans, scroll zooms, W A S D Q E move",
        _ => "Left button uses the tool, right button turns, scroll zooms",
    };
    ui.horizontal(|ui| {
        ui.monospace(format!(
            "{}:{:02}:{:04.1}",
            time as u64 / 3600,
            time as u64 / 60 % 60,
            (time % 60.0 * 10.0).floor() / 10.0
        ));
        for text in [pace, format!("{} steps", world.steps()), format!("{columns} × {rows} cells"), world.gpu().name()]
        {
            ui.separator();
            ui.label(text);
        }
        ui.separator();
        match &session.document.job {
            Some(job) => ui.colored_label(ui.visuals().warn_fg_color, format!("{}…", job.title)),
            None => ui.weak(controls),
        };
    });
}
