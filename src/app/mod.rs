//! The window. It simulates nothing itself: it drives a `World` and shows a `Renderer`'s picture.

mod brush;
mod budget;
mod builder;
mod curve;
mod formula;
mod navigation;
mod orbit;
mod panel;
mod populations;
mod rules;
mod screen;
mod session;
mod studio;
#[cfg(test)]
mod tests;
mod viewport;
mod widgets;

use std::sync::Arc;
use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use crate::error::{Error, Result};
use crate::scene::{Scene, presets};
use screen::Screen;
use session::Session;
use viewport::Viewport;

/// How often a development build looks for edited shaders.
const RELOAD_INTERVAL: Duration = Duration::from_millis(500);

/// The longest side that a preset starts with on the software adapter.
const SOFTWARE_SIDE: u32 = 512;

/// Shows the scene until the window is closed.
pub(crate) fn open(scene: Scene, adapter: Option<String>) -> Result<()> {
    let event_loop = EventLoop::new().map_err(|cause| {
        // winit starts its message with a place in its own source.
        let cause = cause.to_string();
        let cause = cause
            .split_once(".rs:")
            .and_then(|(_, rest)| rest.split_once(": "))
            .map_or(cause.as_str(), |(_, cause)| cause);
        Error::new(format!("cannot open a window: {cause}\n`landform render` and `landform run` need no display"))
    })?;
    let mut app = App { scene, adapter, running: None, outcome: Ok(()) };
    event_loop.run_app(&mut app).map_err(Error::new)?;
    app.outcome
}

/// Halves a preset's grid until the software adapter can keep it moving, and says so. A grid that the user chose stays.
fn lighten(scene: &mut Scene) -> Option<String> {
    let usual = Scene::open(presets::find(&scene.name)?.name).ok()?.settings.terrain;
    let terrain = &mut scene.settings.terrain;
    let [columns, rows] =
        usual.cells.filter(|_| !scene.origins.is_overridden("terrain.cells") && terrain.width.is_some())?;
    let shrink = columns.max(rows).div_ceil(SOFTWARE_SIDE);
    let [across, down] = *terrain.cells.insert([columns / shrink, rows / shrink]);
    (shrink > 1).then(|| {
        format!(
            "With no GPU, this started on {across} × {down} cells, not {columns} × {rows}. Change that under Terrain."
        )
    })
}

struct App {
    scene: Scene,
    adapter: Option<String>,
    running: Option<Running>,
    outcome: Result<()>,
}

struct Running {
    screen: Screen,
    session: Session,
    viewport: Viewport,
    /// When the interface next wants to be drawn, if ever.
    repaint_at: Option<Instant>,
    reload_at: Option<Instant>,
}

impl App {
    fn start(&self, event_loop: &ActiveEventLoop) -> Result<Running> {
        let attributes = Window::default_attributes()
            .with_title("Landform")
            .with_inner_size(winit::dpi::LogicalSize::new(1360, 820));
        let window = event_loop
            .create_window(attributes)
            .map_err(|cause| Error::new(format!("cannot open a window: {cause}")))?;
        let screen = Screen::new(Arc::new(window), self.adapter.as_deref())?;
        let mut scene = self.scene.clone();
        let notice = screen.gpu.is_software().then(|| lighten(&mut scene)).flatten();
        let mut session = Session::new(&screen.gpu, scene)?;
        session.notice = notice;
        let reload_at = cfg!(debug_assertions).then(Instant::now);
        Ok(Running {
            viewport: Viewport::new(&screen.gpu),
            screen,
            session,
            repaint_at: Some(Instant::now()),
            reload_at,
        })
    }

    fn stop(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        self.outcome = outcome;
        event_loop.exit();
    }
}

impl Running {
    fn frame(&mut self) -> Result<()> {
        let Self { screen, session, viewport, .. } = self;
        screen.set_title(&format!("{} - Landform", session.name()));
        let delay = screen.frame(|ui, show_picture| {
            panel::show(ui, session);
            session.update(ui.input(|input| input.stable_dt))?;
            viewport.show(ui, session, show_picture)
        })?;
        self.repaint_at = Instant::now().checked_add(delay);
        Ok(())
    }

    fn reload_shaders(&mut self) {
        self.reload_at = Some(Instant::now() + RELOAD_INTERVAL);
        if let Some(outcome) = self.screen.gpu.reload_shaders() {
            self.session.problem = outcome.err().map(|error| error.to_string());
            self.viewport = Viewport::new(&self.screen.gpu);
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
        if let Some(running) =
            self.running.as_mut().filter(|running| running.reload_at.is_some_and(|due| due <= Instant::now()))
        {
            running.reload_shaders();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(running) = &mut self.running else { return };
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::RedrawRequested => match running.frame() {
                Ok(()) if !running.session.quitting => {}
                outcome => self.stop(event_loop, outcome),
            },
            WindowEvent::DroppedFile(path) => {
                running.session.open(&path);
                running.screen.redraw();
            }
            other => running.screen.take(&other),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(running) = &mut self.running else { return };
        if running.repaint_at.take_if(|due| *due <= Instant::now()).is_some() {
            running.screen.redraw();
        }
        let wake_at = running.repaint_at.into_iter().chain(running.reload_at).min();
        event_loop.set_control_flow(wake_at.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    /// The surface must go while the display is still connected.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.running = None;
    }
}
