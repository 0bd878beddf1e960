//! The real window, on an X server of its own, driven by xdotool.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::*;

const WIDTH: usize = 1360;
/// Only a broken window takes this long, however busy the machine.
const PATIENCE: Duration = Duration::from_secs(120);

/// Ends its process when the test does.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Desktop {
    display: String,
    _server: Process,
    folder: Folder,
}

impl Desktop {
    fn start() -> Self {
        let folder = Folder::new();
        let mut command = Command::new("Xvfb");
        command
            .args([
                "-displayfd",
                "1",
                "-noreset",
                "-nolisten",
                "tcp",
                "-screen",
                "0",
                &format!("{WIDTH}x820x24"),
                "-fbdir",
            ])
            .arg(folder.path(""));
        let mut server =
            Process(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("scripts/test installs Xvfb"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { display: format!(":{number}"), _server: server, folder }
    }

    fn xdotool(&self, arguments: &str) -> bool {
        Command::new("xdotool")
            .env("DISPLAY", &self.display)
            .args(arguments.split(' '))
            .output()
            .expect("scripts/test installs xdotool")
            .status
            .success()
    }

    /// Red, green and blue, from the XWD file that the server keeps of its screen.
    fn pixel(&self, x: usize, y: usize) -> [i32; 3] {
        let screen = self.folder.read("Xvfb_screen0");
        let header = |word: usize| u32::from_be_bytes(screen[4 * word..][..4].try_into().unwrap()) as usize;
        let pixel = &screen[header(0) + 12 * header(19) + 4 * (y * WIDTH + x)..];
        [pixel[2], pixel[1], pixel[0]].map(i32::from)
    }
}

fn wait_for(what: &str, mut happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !happened() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

#[test]
fn the_window_shows_the_land_and_takes_keys_and_a_brush() {
    let desktop = Desktop::start();
    let scene = "terrain = { generator = 'flat', cells = [48, 48] }\ncamera = { pitch = 80, distance = 400 }\nsurface.types = [{ name = 'clay', color = '#b06030' }]\n[water]";
    let scene = desktop.folder.write("scene.toml", scene).path("scene.toml");
    let mut app =
        Process(landform().arg(scene).env("DISPLAY", &desktop.display).env_remove("WAYLAND_DISPLAY").spawn().unwrap());
    let redness = || {
        let [red, _, blue] = desktop.pixel(880, 420);
        red - blue
    };
    wait_for("the ground", || redness() > 50);
    wait_for("the window's title", || desktop.xdotool("search --name scene.toml windowfocus --sync"));

    // Pause, take the water brush, and hold it down.
    assert!(desktop.xdotool("mousemove 880 420 key space 4 mousedown 1"));
    wait_for("poured water", || redness() < -20);
    desktop.xdotool("mouseup 1 key ctrl+q");
    wait_for("the window to close", || app.0.try_wait().unwrap().is_some());
    assert!(app.0.wait().unwrap().success());
}
