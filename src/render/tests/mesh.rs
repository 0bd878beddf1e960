//! Levels of detail.

use super::*;
use crate::render::patches::PatchSelection;
use crate::testing::Extremes;

/// Pure red ground in clear air, so that any pixel with as much blue as red shows the backdrop.
const RED_HILLS: &str = "terrain = { cells = [700, 513], cell_size = 2, hurst = 0.5, height_range = [0, 12] }
    surface.types = [{ name = 'a', material = 'rock', color = '#ff0000' }]
    sky = { haze = 0, hour = 12 }";

#[test]
fn no_backdrop_shows_through_the_ground_at_any_border_between_levels_of_detail() {
    // Each view is all ground, and together they cross every level and the map's edge.
    for (surround, camera, is_detailed) in [
        ("block", "pitch = 58, distance = 150, field_of_view = 70", false),
        ("block", "pitch = 43, distance = 14, field_of_view = 80, heading = 217", true),
        ("horizon", "pitch = 50, distance = 120, field_of_view = 80, target = [10, 20], heading = 300", false),
    ] {
        let world = world(&format!("{RED_HILLS}\ncamera = {{ {camera} }}\npicture.surround = '{surround}'"));
        let quality = QualitySettings {
            quad_pixels: 50.0,
            is_detailed,
            ..QualitySettings::still(world.settings().picture.quality)
        };
        let shot = Shot::whole([500; 2], ViewCamera::of(&world, &world.settings().camera, 1.0), 0.0);
        let view = View::new(&world, &Appearance::new(&world, Some(&shot.camera)).unwrap(), &shot);
        // Quads of 1 radian ask for the coarsest mesh. A patch's `stride` is the size of its quads, and the nearest is
        // first.
        let patches = PatchSelection::new(world.terrain(), &view, 1.0, surround == "horizon").patches();
        assert!(patches.iter().any(|patch| patch.stride > 2.0 * patches[0].stride), "{camera}: too few levels");

        let pixels =
            Renderer::new(world.gpu()).draw(&world, &shot, quality).unwrap().read::<[u8; 4]>(world.gpu()).unwrap();
        assert_eq!(pixels.iter().filter(|[red, _, blue, _]| blue >= red).count(), 0, "{camera}");
    }
}

#[test]
fn the_picture_changes_no_more_when_a_patch_splits_than_when_none_does() {
    let world = world(&format!("{RED_HILLS}\ncamera = {{ pitch = 25, distance = 100 }}").replace("0, 12]", "0, 90]"));
    let mut renderer = Renderer::new(world.gpu());
    let quality = QualitySettings::still(world.settings().picture.quality);
    let mut camera = ViewCamera::of(&world, &world.settings().camera, 1.0);
    // The camera moves forward by 10 cm a frame, and each frame is kept with its number of patches.
    let frames: Vec<_> = (0..30)
        .map(|_| {
            camera.target += 0.1 * camera.forward();
            let shot = Shot::whole([120; 2], camera, 0.0);
            let view = View::new(&world, &Appearance::new(&world, Some(&shot.camera)).unwrap(), &shot);
            let patches = PatchSelection::new(world.terrain(), &view, 1.0, false).patches().len();
            (patches, Picture(renderer.draw(&world, &shot, quality).unwrap().read(world.gpu()).unwrap()))
        })
        .collect();
    // This is the greatest change from one frame to the next, among those that gain patches or among the rest.
    let most = |splits: bool| {
        let pairs = frames.windows(2).filter(|pair| (pair[0].0 < pair[1].0) == splits);
        pairs.map(|pair| pair[0].1.distance(&pair[1].1)).greatest()
    };
    assert!(most(true) < 1.3 * most(false), "{} {}", most(true), most(false));
}

/// A cliff of bare rock on cells of 10 m, which rises to the north.
const CLIFF: &str = "terrain = { generator = 'slope', cells = [64, 64], cell_size = 10, height_range = [0, 600] }
    camera = { target = [320, 320], distance = 25, pitch = 15, heading = 10 }
    picture = { quality = 'medium', supersampling = 1, dip = 15 }";

#[test]
fn displaced_rock_has_no_cracks_and_is_picked_where_it_is_drawn() {
    const SIDE: u32 = 200;
    let world = world(&format!("{CLIFF}\nsurface.types = [{{ name = 'a', material = 'rock', color = '#ff0000' }}]"));
    let mut renderer = Renderer::new(world.gpu());
    let pixels = renderer.render_linear(&world, SIDE, SIDE).unwrap();
    assert!(pixels.iter().all(|pixel| pixel[3] < 150.0), "the backdrop shows");

    let camera = ViewCamera::of(&world, &world.settings().camera, 1.0);
    let (mut errors, mut displacements) = (Vec::new(), Vec::new());
    for [x, y] in crate::raster::cells([7; 2]).map(|cell| cell.map(|side| 10 + 30 * side)) {
        let point = (2.0 * Vec2::new(x as f32 + 0.5, y as f32 + 0.5) / SIDE as f32 - 1.0) * Vec2::new(1.0, -1.0);
        let hit =
            renderer.pick(&world, camera.ray(point)).unwrap().unwrap().wait::<glam::Vec4>(world.gpu()).unwrap()[0];
        errors.push(((hit.truncate() - camera.eye()).dot(camera.forward()) - pixels[(y * SIDE + x) as usize][3]).abs());
        displacements.push(world.terrain().height_near(hit.x, hit.z) - hit.y);
    }
    // At a silhouette, the mesh and the ray may find different ledges.
    errors.sort_by(f32::total_cmp);
    assert!(errors[24] < 0.25 && errors[44] < 1.0, "{errors:?}");
    assert!(
        displacements.iter().copied().greatest() > 6.0 && displacements.iter().all(|depth| *depth > -0.01),
        "{displacements:?}"
    );
}

#[test]
fn plants_and_debris_stand_on_displaced_rock_as_it_is_drawn() {
    const SIDE: u32 = 400;
    let bare = format!("{CLIFF}\nsurface.types = [{{ name = 'a', material = 'rock', grass = 0.6 }}]");
    let covered =
        world(&format!("{bare}\nvegetation = {{}}\ndebris.kinds = [{{ name = 'a', size = [0.3, 0.5], cover = 0.1 }}]"));
    let mut renderer = Renderer::new(covered.gpu());
    renderer.render(&covered, 100, 100).unwrap();
    let resources = renderer.resources.as_ref().unwrap();
    let pieces = resources.debris.read(covered.gpu()).0.iter().map(|piece| piece.position.into()).collect();
    let feet = [resources.vegetation.bases(covered.gpu()), pieces];

    let bare = world(&bare);
    let depths = renderer.render_linear(&bare, SIDE, SIDE).unwrap();
    let camera = ViewCamera::of(&bare, &bare.settings().camera, 1.0);
    for feet in feet {
        // This is how far a foot floats in front of the bare rock that its pixel shows.
        let gap = |foot: &Vec3| {
            let point = camera.project(bare.terrain(), *foot).filter(|point| point.abs().max_element() < 0.95)?;
            let pixel = ((Vec2::new(point.x, -point.y) + 1.0) * SIDE as f32 / 2.0).as_uvec2();
            Some(depths[(pixel.y * SIDE + pixel.x) as usize][3] - (*foot - camera.eye()).dot(camera.forward()))
        };
        let mut gaps: Vec<_> = feet.iter().filter_map(gap).collect();
        gaps.sort_by(f32::total_cmp);
        // A foot on a ledge over the eye is hidden behind its edge, and so has a negative gap.
        assert!(gaps.len() > 30 && gaps[gaps.len() / 2].abs() < 0.15 && gaps[gaps.len() * 9 / 10] < 0.4, "{gaps:?}");
        assert!(feet.iter().map(|foot| bare.terrain().height_near(foot.x, foot.z) - foot.y).greatest() > 4.0);
    }
}

#[test]
fn the_eye_stays_over_a_flood() {
    let world = world(&format!("{PLAIN}\ncamera = {{ pitch = 0, distance = 10 }}\nwater.depth = 8"));
    let camera = ViewCamera::of(&world, &world.settings().camera, 1.0);
    // The eye must stand its usual 1.7 m over 8 m of water.
    let risen = camera.query_ground(&world).unwrap().wait(world.gpu()).unwrap()[0];
    assert!((camera.raised_above_surface(&world, risen).eye().y - 9.7).abs() < 1e-3);
}

#[test]
fn a_walker_stands_on_a_glacier_and_not_in_it() {
    let world = world(&format!("{PLAIN}\ncamera.walk = true\nglaciers.thickness = 50"));
    let camera = ViewCamera::of(&world, &world.settings().camera, 1.0);
    let risen = camera.query_ground(&world).unwrap().wait(world.gpu()).unwrap()[0];
    assert!((camera.raised_above_surface(&world, risen).eye().y - 51.7).abs() < 1e-3);
}
