//! One frame of the window. It runs the views in turn, and applies their actions to the model in between.

use std::time::{Duration, Instant};

use super::actions::Action;
use super::model::Session;
use super::views::{FrameTimes, ShowPicture, Views};
use crate::error::Result;

/// How often a paused window redraws while another thread builds, saves or exports.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Runs the whole interface once. It knows nothing of winit, so tests can call it.
pub(super) fn run(
    ui: &mut egui::Ui,
    session: &mut Session,
    views: &mut Views,
    show_picture: ShowPicture,
) -> Result<()> {
    let mut since = Instant::now();
    // Each call returns the seconds since the call before.
    let mut lap = || std::mem::replace(&mut since, Instant::now()).elapsed().as_secs_f64();
    // In a development build, F9 simulates the loss of the GPU device, to try out the recovery.
    #[cfg(debug_assertions)]
    if ui.input(|input| input.key_pressed(egui::Key::F9)) {
        session.world.gpu().lose();
    }
    apply(views.read_shortcuts(ui, session), ui, session, views)?;
    apply(views.show_dialog(ui, session), ui, session, views)?;
    apply(views.show_panels(ui, session), ui, session, views)?;
    let had_background_work = session.has_background_work();
    let panels = lap();
    session.update(ui.input(|input| input.stable_dt))?;
    let simulation = lap();
    apply(views.read_picture_input(ui, session)?, ui, session, views)?;
    if let Some(shot) = views.viewport.frame_shot(ui, session) {
        session.prepare_picture(shot)?;
    }
    views.show_picture(ui, session, show_picture)?;
    views.profiler.record(FrameTimes { panels, simulation, picture: lap() });
    // The panels show the result of work that has just ended only in the next frame.
    if had_background_work || session.has_background_work() {
        ui.request_repaint_after(POLL_INTERVAL);
    }
    if session.has_steps_in_flight || session.is_busy() || session.timeline.wanted.is_some() {
        ui.request_repaint();
    }
    session.autosave_in().into_iter().for_each(|delay| ui.request_repaint_after(delay));
    Ok(())
}

/// Applies actions in order, and puts off those that need the world while a task has it. The views have already been
/// drawn from the old model, so a change asks for another frame.
fn apply(actions: Vec<Action>, ui: &egui::Ui, session: &mut Session, views: &mut Views) -> Result<()> {
    // These two are emitted in nearly every frame, and must not keep a paused window drawing.
    if actions.iter().any(|action| !matches!(action, Action::CommitChanges | Action::SetPictureSize(_))) {
        ui.request_repaint();
    }
    for action in std::mem::take(&mut views.deferred).into_iter().chain(actions) {
        if !session.is_busy() || action.leaves_world_alone() {
            action.apply(session)?;
        } else if !matches!(action, Action::CommitChanges | Action::TimeMovingFrame(_)) {
            views.deferred.push(action);
        }
    }
    Ok(())
}
