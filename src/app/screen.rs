//! The window's surface, and egui's input and output on it.

use std::sync::Arc;
use std::time::Duration;

use wgpu::CurrentSurfaceTexture;
use winit::event::WindowEvent;
use winit::window::Window;

use super::views::{Picture, ShowPicture};
use crate::error::{Error, Result, bail};
use crate::gpu::{Gpu, Texture, WaterKernel};

/// How long to wait before trying a surface that had nothing to draw on.
const RETRY: Duration = Duration::from_millis(100);

pub(super) struct Screen {
    pub gpu: Gpu,
    window: Arc<Window>,
    title: String,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// False if the surface must be configured again before the next frame.
    is_configured: bool,
    input: egui_winit::State,
    painter: egui_wgpu::Renderer,
    /// The id under which each `Picture` is registered with egui.
    pictures: [Option<egui::TextureId>; 2],
}

impl Screen {
    pub fn new(window: Arc<Window>, adapter: Option<&str>, kernel: Option<WaterKernel>) -> Result<Self> {
        let (gpu, instance, surface) = Gpu::for_window(Arc::clone(&window), adapter)?;
        let gpu = gpu.with_kernel(kernel.unwrap_or(gpu.water_kernel));
        let Some(mut config) = surface.get_default_config(&gpu.adapter, 1, 1) else {
            bail!("{} cannot draw in this window", gpu.name())
        };
        config.format = egui_wgpu::preferred_framebuffer_format(&surface.get_capabilities(&gpu.adapter).formats)
            .map_err(Error::new)?;
        config.present_mode = wgpu::PresentMode::AutoVsync;

        let context = egui::Context::default();
        super::views::apply_theme(&context);
        let max_side = Some(gpu.max_texture_side() as usize);
        let input = egui_winit::State::new(
            context,
            egui::ViewportId::ROOT,
            &window,
            Some(window.scale_factor() as f32),
            None,
            max_side,
        );
        let painter = egui_wgpu::Renderer::new(
            &gpu.device,
            config.format,
            egui_wgpu::RendererOptions { dithering: false, ..Default::default() },
        );
        Ok(Self {
            gpu,
            window,
            title: String::new(),
            instance,
            surface,
            config,
            is_configured: false,
            input,
            painter,
            pictures: [None; 2],
        })
    }

    /// Drops the surface and returns the window, so that another device can draw in it.
    pub fn into_window(self) -> Arc<Window> {
        self.window
    }

    pub fn set_title(&mut self, title: &str) {
        if self.title != title {
            self.window.set_title(title);
            self.title = title.to_owned();
        }
    }

    pub fn context(&self) -> &egui::Context {
        self.input.egui_ctx()
    }

    pub fn redraw(&self) {
        self.window.request_redraw();
    }

    /// Passes an input event to egui, and asks for a frame if egui wants one.
    pub fn handle_event(&mut self, event: &WindowEvent) {
        if self.input.on_window_event(&self.window, event).repaint {
            self.redraw();
        }
    }

    /// Runs the interface and presents it. Returns how soon it wants to run again.
    pub fn frame(&mut self, mut interface: impl FnMut(&mut egui::Ui, ShowPicture) -> Result<()>) -> Result<Duration> {
        let Some(target) = self.acquire()? else { return Ok(RETRY) };
        let Self { gpu, painter, pictures, input, window, .. } = self;
        let mut show_picture = |which: Picture, texture: &Texture| {
            let view = &texture.view;
            let filter = wgpu::FilterMode::Linear;
            let id = *pictures[which as usize]
                .get_or_insert_with(|| painter.register_native_texture(&gpu.device, view, filter));
            painter.update_egui_texture_from_wgpu_texture(&gpu.device, view, filter, id);
            id
        };
        let mut outcome = Ok(());
        let raw_input = input.take_egui_input(window);
        let mut output = input.egui_ctx().run_ui(raw_input, |ui| {
            if let Err(error) = interface(ui, &mut show_picture) {
                outcome = Err(error);
            }
        });
        input.handle_platform_output(window, std::mem::take(&mut output.platform_output));

        let delay = output
            .viewport_output
            .get(&egui::ViewportId::ROOT)
            .map_or(Duration::MAX, |viewport| viewport.repaint_delay);
        if let Err(fault) = self.gpu.check() {
            output.textures_delta.clear();
            return Err(fault);
        }
        self.paint(output, &target.texture);
        self.window.pre_present_notify();
        self.gpu.queue.present(target);
        outcome.and(self.gpu.check()).map(|()| delay)
    }

    /// The surface's next texture. `None` while the window is hidden or has no size, or its surface is being replaced.
    fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        let size: [u32; 2] = self.window.inner_size().into();
        let [width, height] = size.map(|side| side.min(self.gpu.max_texture_side()));
        if width == 0 || height == 0 {
            return Ok(None);
        }
        if !self.is_configured || [width, height] != [self.config.width, self.config.height] {
            self.config.width = width;
            self.config.height = height;
            self.is_configured = true;
            self.gpu.configure(&self.surface, &self.config);
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(target) => return Ok(Some(target)),
            CurrentSurfaceTexture::Suboptimal(target) => {
                self.is_configured = false;
                return Ok(Some(target));
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded | CurrentSurfaceTexture::Validation => {}
            CurrentSurfaceTexture::Outdated => self.is_configured = false,
            CurrentSurfaceTexture::Lost => {
                self.surface = self.instance.create_surface(Arc::clone(&self.window)).map_err(Error::new)?;
                self.is_configured = false;
            }
        }
        self.gpu.check().map(|()| None)
    }

    /// Draws egui's output into the surface's texture.
    fn paint(&mut self, mut output: egui::FullOutput, target: &wgpu::Texture) {
        let Gpu { device, queue, .. } = &self.gpu;
        for (id, changes) in output.textures_delta.set.drain() {
            changes.iter().for_each(|change| self.painter.update_texture(device, queue, id, change));
        }
        let shapes = self.input.egui_ctx().tessellate(output.shapes, output.pixels_per_point);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [target.width(), target.height()],
            pixels_per_point: output.pixels_per_point,
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = self.painter.update_buffers(device, queue, &mut encoder, &shapes, &screen);

        let view = &target.create_view(&Default::default());
        let color =
            wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() };
        let pass = encoder
            .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() });
        self.painter.render(&mut pass.forget_lifetime(), &shapes, &screen);
        self.gpu.submit_finished(uploads.into_iter().chain([encoder.finish()]));
        output.textures_delta.free.drain().for_each(|id| self.painter.free_texture(&id));
    }
}
