//! The window. It simulates nothing itself: it drives a `World` and shows a `Renderer`'s picture.
//!
//! It has three parts, and each imports only those before it: `model`, `actions` and `views`. `frame` joins them, and
//! this file runs that in winit's event loop.

mod actions;
mod frame;
mod model;
mod screen;
#[cfg(test)]
mod tests;
mod views;

use std::io::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use crate::error::{Error, Result};
use crate::gpu::WaterKernel;
use crate::render::Renderer;
use crate::scene::Scene;
use model::{Dialog, Session, Transition};
use screen::Screen;
use views::{Viewport, Views};

/// How often to look for an edited scene, and in a development build for edited shaders.
const RELOAD_INTERVAL: Duration = Duration::from_millis(500);

/// A device that fails again sooner than this after being reopened is taken to be broken for good.
const MIN_RECOVERY_INTERVAL: Duration = Duration::from_secs(20);

/// Shows the scene until the window is closed, behind the start page if `shows_start_page`. `is_interrupted` tells
/// whether a signal has asked the program to end.
pub(crate) fn open(
    scene: Scene,
    adapter: Option<String>,
    kernel: Option<WaterKernel>,
    shows_start_page: bool,
    is_interrupted: fn() -> bool,
) -> Result<()> {
    let mut builder = EventLoop::builder();
    // winit reports dropped files on X11 and not on Wayland, and most Wayland desktops offer both.
    #[cfg(target_os = "linux")]
    if has_x11() {
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(&mut builder);
    }
    let event_loop = builder.build().map_err(|cause| {
        // winit starts its message with a place in its own source.
        let cause = cause.to_string();
        let cause = cause
            .split_once(".rs:")
            .and_then(|(_, rest)| rest.split_once(": "))
            .map_or(cause.as_str(), |(_, cause)| cause);
        Error::new(format!("cannot open a window: {cause}\n`landform render` and `landform run` need no display"))
    })?;
    let mut app = App {
        scene,
        adapter,
        kernel,
        shows_start_page,
        is_interrupted,
        running: None,
        recovered_at: None,
        outcome: Ok(()),
    };
    event_loop.run_app(&mut app).map_err(Error::new)?;
    app.outcome
}

struct App {
    scene: Scene,
    adapter: Option<String>,
    kernel: Option<WaterKernel>,
    shows_start_page: bool,
    is_interrupted: fn() -> bool,
    running: Option<Running>,
    /// When a failed device was last replaced.
    recovered_at: Option<Instant>,
    /// What to return once the event loop has ended.
    outcome: Result<()>,
}

/// What exists only while the window is open.
struct Running {
    screen: Screen,
    session: Session,
    views: Views,
    /// When the interface next wants to be drawn, if ever.
    repaint_at: Option<Instant>,
    /// When to look for edited files next.
    reload_at: Instant,
}

impl App {
    /// Opens the window and its device, and starts to build the world.
    fn start(&self, event_loop: &ActiveEventLoop) -> Result<Running> {
        let attributes = Window::default_attributes()
            .with_title("Landform")
            .with_inner_size(winit::dpi::LogicalSize::new(1360, 820));
        let window = event_loop
            .create_window(attributes)
            .map_err(|cause| Error::new(format!("cannot open a window: {cause}")))?;
        let screen = Screen::new(Arc::new(window), self.adapter.as_deref(), self.kernel)?;
        let mut session = Session::new(&screen.gpu, self.scene.clone(), home())?;
        if self.shows_start_page || !session.document.autosave.orphans.is_empty() {
            session.show_dialog(Dialog::Start);
        }
        if cfg!(target_os = "linux") && !has_x11() {
            let notice = "On Wayland, files cannot be dropped on this window. Use Open in the File menu.";
            session.notice = Some(session.notice.take().map_or(notice.into(), |first| format!("{first}\n{notice}")));
        }
        Ok(Running::new(screen, session))
    }

    /// Opens a new device in the same window if the old one has failed. It returns `cause` as the error if the device
    /// is sound, or was replaced less than `MIN_RECOVERY_INTERVAL` ago.
    fn recover(&mut self, cause: Error) -> Result<()> {
        let failed_recently =
            self.recovered_at.replace(Instant::now()).is_some_and(|last| last.elapsed() < MIN_RECOVERY_INTERVAL);
        let failed = self.running.take_if(|running| running.screen.gpu.check().is_err() && !failed_recently);
        let Some(Running { screen, session, views, .. }) = failed else { return Err(cause) };
        // Direct3D 12 cannot make a new device while anything holds the lost one.
        drop(views);
        let _ = writeln!(std::io::stderr(), "warning: {cause}; opening it again");
        let recovery = session.into_recovery(cause);
        let screen = Screen::new(screen.into_window(), self.adapter.as_deref(), self.kernel)?;
        let session = recovery.restore(&screen.gpu, home())?;
        self.running = Some(Running::new(screen, session));
        Ok(())
    }

    /// Ends the event loop with this outcome.
    fn stop(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        self.outcome = outcome;
        event_loop.exit();
    }
}

fn has_x11() -> bool {
    std::env::var_os("DISPLAY").is_some_and(|display| !display.is_empty())
}

/// Where the preferences and the autosaves are kept.
fn home() -> Option<std::path::PathBuf> {
    dirs::data_local_dir().map(|folder| folder.join("landform"))
}

impl Running {
    fn new(screen: Screen, session: Session) -> Self {
        screen.context().set_zoom_factor(session.preferences.scale);
        let views = Views::default();
        let now = Instant::now();
        Self { screen, session, views, repaint_at: Some(now), reload_at: now }
    }

    /// Draws one frame, and updates the title and the time of the next.
    fn frame(&mut self) -> Result<()> {
        let Self { screen, session, views, .. } = &mut *self;
        let began = Instant::now();
        let delay = screen.frame(|ui, show_picture| frame::run(ui, session, views, show_picture))?;
        views.profiler.finish(began.elapsed().as_secs_f64());
        let mark = if session.document.is_unsaved() { "*" } else { "" };
        screen.set_title(format!("{}{mark} - Landform", session.document.name).trim_start_matches(" - "));
        self.repaint_at = Instant::now().checked_add(delay);
        Ok(())
    }

    /// Takes in edits to the scene's files and, in a development build, to the shaders.
    fn reload(&mut self) {
        self.reload_at = Instant::now() + RELOAD_INTERVAL;
        if self.session.reload_changed_files() {
            self.repaint_at = Some(Instant::now());
        }
        if let Some(outcome) = cfg!(debug_assertions).then(|| self.screen.gpu.reload_shaders()).flatten() {
            self.session.problem = outcome.err().map(|error| error.to_string());
            self.views.viewport = Viewport::default();
            self.session.replace_renderer(Renderer::new(&self.screen.gpu));
            self.repaint_at = Some(Instant::now());
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.running.is_none() {
            match self.start(event_loop) {
                Ok(running) => self.running = Some(running),
                Err(error) => self.stop(event_loop, Err(error)),
            }
        }
    }

    fn new_events(&mut self, _: &ActiveEventLoop, _: StartCause) {
        if let Some(running) = self.running.as_mut().filter(|running| running.reload_at <= Instant::now()) {
            running.reload();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(running) = &mut self.running else { return };
        match event {
            WindowEvent::CloseRequested => {
                running.session.request(Transition::Quit);
                if running.session.quitting { event_loop.exit() } else { running.screen.redraw() }
            }
            WindowEvent::RedrawRequested => match running.screen.gpu.clone().guard(|| running.frame()) {
                Ok(()) if running.session.quitting => event_loop.exit(),
                Ok(()) => {}
                Err(cause) => self.recover(cause).unwrap_or_else(|error| self.stop(event_loop, Err(error))),
            },
            WindowEvent::DroppedFile(path) => {
                running.session.open(&path);
                running.screen.redraw();
            }
            other => running.screen.handle_event(&other),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        // The loop wakes at least once in each `RELOAD_INTERVAL`.
        if (self.is_interrupted)() {
            return event_loop.exit();
        }
        let Some(running) = &mut self.running else { return };
        if running.repaint_at.take_if(|due| *due <= Instant::now()).is_some() {
            running.screen.redraw();
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(
            running.repaint_at.unwrap_or(running.reload_at).min(running.reload_at),
        ));
    }

    /// Autosaves unsaved work, and drops the surface while the display is still connected. Every way out comes through
    /// here. That includes Cmd+Q on macOS, after which the event loop never returns.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        let Some(Running { screen, mut session, .. }) = self.running.take() else { return };
        let _ = match screen.gpu.guard(|| session.autosave_before_exit()) {
            Ok(Some(path)) => {
                writeln!(std::io::stderr(), "The unsaved work is in {}, and the next start offers it.", path.display())
            }
            Ok(None) => Ok(()),
            Err(cause) => writeln!(std::io::stderr(), "warning: the unsaved work could not be autosaved: {cause}"),
        };
    }
}
