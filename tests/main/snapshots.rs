//! Tiny pictures that must stay roughly as they are. `UPDATE_SNAPSHOTS=1 cargo test snapshots` takes them again.

use crate::support::*;

const FOLDER: &str = "tests/fixtures";
/// Uncarved, because carving lays its valleys out differently on each adapter.
const ISLAND: &str = "seed = 3
    terrain = { generator = 'island', cells = [96, 96], width = 3000, height_range = [-40, 500] }
    camera = { pitch = 12, distance = 2400, target_height = 100 }
    water.level = 0
    [surface]
    [vegetation]";

#[test]
fn pictures_stay_close_to_their_snapshots() {
    let folder = Folder::new();
    folder.write("scene.toml", ISLAND);
    for (name, settings) in [
        ("meadow-afternoon", "sky.hour=15"),
        ("arctic-sunset", "sky.hour=18.5 --set surface.climate=arctic --set camera.heading=260 --set sky.fog=0.3"),
        ("desert-map", "camera={map=true} --set surface.climate=desert --set picture={quality='draft',contours=true}"),
    ] {
        folder.succeed(&format!("render scene.toml --out new.png --size 96x54 --set {settings}"));
        let kept = std::path::absolute(format!("{FOLDER}/{name}.png")).unwrap();
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            std::fs::copy(folder.path("new.png"), &kept).unwrap();
        }
        let [new, old] = ["new.png", kept.to_str().unwrap()].map(|path| folder.pictures(path).remove(0).1);
        let squares = new.iter().zip(&old).map(|(new, old)| f64::from(new.abs_diff(*old)).powi(2));
        assert_under(
            &format!("{name}: the RMS difference of codes"),
            (squares.sum::<f64>() / new.len() as f64).sqrt(),
            4.0,
        );
    }
}
