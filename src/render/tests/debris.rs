//! Where debris lies, and how it is drawn and exported.

use super::*;
use crate::{Engine, Export};

fn survey(world: &World) -> Vec<Piece> {
    survey_debris(world, &Baker::new(world).unwrap(), world.settings().debris().unwrap(), usize::MAX).unwrap().pieces
}

#[test]
fn a_kind_covers_its_share_of_the_ground_where_its_rule_holds_and_is_sorted_by_size() {
    let mask = "surface.masks = [{ name = 'west', value = { expression = 'x < 320' } }]";
    let kind = "name = 'a', size = [1, 4], cover = 0.1, expression = '0.5 * west'";
    let mut world = world(&format!("{PLAIN}\n{mask}\ndebris.kinds = [{{ {kind} }}]"));
    let pieces = survey(&world);
    let covered: f32 = pieces.iter().map(|piece| piece.size * piece.size * world.debris_shapes()[0].area).sum();
    assert!((covered / (315.0 * 630.0) / 0.05 - 1.0).abs() < 0.06, "{covered}");
    assert!(pieces.iter().all(|piece| piece.position[0] < 325.0 && (1.0..=4.0).contains(&piece.size)));

    world.set("debris.kinds.a.largest='1.5 + altitude'").unwrap();
    let sorted = survey(&world);
    assert!(sorted[0].size < 1.51 && sorted.len() >= pieces.iter().filter(|piece| piece.size < 1.49).count());
}

#[test]
fn boulders_lie_under_a_cliff_and_not_on_it() {
    // A cliff of 80 m runs from north to south, between 300 and 340 m east.
    let world = sculpted(
        |x, _| 2.0 * (x - 300.0).clamp(0.0, 40.0) + 0.05 * x,
        "debris.kinds = ['boulders']\nsurface.snow_line = 9000",
    );
    let pieces = survey(&world);
    let per_metre = |from: f32, to: f32| {
        pieces.iter().filter(|piece| (from..to).contains(&piece.position[0])).count() as f32 / (to - from)
    };
    let foot = per_metre(275.0, 295.0);
    assert!(foot > 10.0 && foot > 10.0 * per_metre(10.0, 120.0) && foot > 10.0 * per_metre(360.0, 600.0), "{foot}");
    assert_eq!(per_metre(308.0, 332.0), 0.0);
}

#[test]
fn crags_fit_their_cliff_stand_upright_and_shrink_from_the_eye() {
    let look = "debris.kinds = ['crags']
        surface.snow_line = 9000
        picture = { quality = 'medium', supersampling = 1, dip = 0 }
        camera = { target = [320, 320], heading = 90, pitch = 10, distance = 250 }";
    // The cliff runs from north to south through the middle of the map, and rises 3 m in 2.
    let cliff = |height: f32| sculpted(move |x, _| (1.5 * (x - 320.0)).clamp(-0.5 * height, 0.5 * height), look);
    let drawn = |world: &World| {
        let mut renderer = Renderer::new(world.gpu());
        renderer.render(world, 16, 16).unwrap();
        let (mut pieces, _) = renderer.resources.as_ref().unwrap().debris.read(world.gpu());
        pieces.sort_by(|a, b| b.size.total_cmp(&a.size));
        pieces
    };
    let mut world = cliff(240.0);
    let (low, high) = (drawn(&cliff(45.0)), drawn(&world));
    assert!(low.len() > 20 && low[0].size < 70.0 && high[0].size > 90.0, "{} {}", low[0].size, high[0].size);
    assert!(high.iter().all(|piece| piece.lean == [0.0; 2] && (piece.position[0] - 320.0).abs() < 100.0));

    let [east, _, south] = high[0].position;
    world.set(&format!("camera={{target=[{east},{}],walk=true}}", 640.0 - south)).unwrap();
    let is_same = |piece: &Piece| (piece.turn, piece.model) == (high[0].turn, high[0].model);
    let is_there = |piece: &Piece| (piece.position[0] - east).hypot(piece.position[2] - south) < 10.0;
    let entered = drawn(&world).into_iter().find(|piece| is_same(piece) && is_there(piece)).unwrap();
    assert!(entered.size < 0.5 * high[0].size, "{}", entered.size);
}

#[test]
fn a_limit_thins_pieces_of_one_size_evenly() {
    let world = world(&format!("{PLAIN}\ndebris.kinds = [{{ name = 'a', size = [2, 2] }}]"));
    let kept = survey_debris(&world, &Baker::new(&world).unwrap(), world.settings().debris().unwrap(), 400).unwrap();
    let north_west = kept.pieces.iter().filter(|piece| piece.position[0].max(piece.position[2]) < 320.0).count();
    assert!(kept.is_partial && (70..130).contains(&north_west), "{north_west}");
}

#[test]
fn a_misspelt_or_repeated_kind_is_refused() {
    let mut world = world(PLAIN);
    for (kinds, cause) in
        [("'boulder'", "`boulders`"), ("{ name = 'a', like = 'tor' }", "scree"), ("'logs', 'Logs'", "two kinds")]
    {
        let message = world.set(&format!("debris.kinds=[{kinds}]")).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

const STONES: &str = "debris.kinds = [{ name = '=Red, stones', size = [1, 2], cover = 0.08, color = '#ff0000' }]
    surface.types = [{ name = 'a', color = '#808080' }]";

#[test]
fn pieces_take_coarser_models_with_distance_and_cast_shadows() {
    let view =
        "camera = { distance = 6, pitch = 14 }\nsky.hour = 17\npicture = { quality = 'medium', supersampling = 1 }";
    let mut world = world(&format!("{PLAIN}\n{STONES}\n{view}"));
    let mut renderer = Renderer::new(world.gpu());
    let with = Picture(renderer.render(&world, 230, 230).unwrap());
    let (_, listed) = renderer.resources.as_ref().unwrap().debris.read(world.gpu());
    assert!(listed[1] > 0 && listed[2] > 3 * listed[1] && listed[3] > 3 * listed[2], "{listed:?}");

    world.set("debris.enabled=false").unwrap();
    let without = Picture(renderer.render(&world, 230, 230).unwrap());
    let is_shadow = |(with, without): (&[u8; 4], &[u8; 4])| with[0] <= with[2] && with[1] < without[1] / 4 * 3;
    let shadowed = with.0.iter().zip(&without.0).filter(|pair| is_shadow(*pair)).count();
    assert!(shadowed > 1500, "{shadowed}");
}

#[test]
fn an_export_lists_the_largest_of_the_pieces_that_are_drawn() {
    let world = world(&format!("{PLAIN}\n{STONES}\ncamera = {{ distance = 3, pitch = 30 }}"));
    let mut renderer = Renderer::new(world.gpu());
    renderer.render(&world, 32, 32).unwrap();
    let (drawn, _) = renderer.resources.as_ref().unwrap().debris.read(world.gpu());
    let all = survey(&world);
    let near: Vec<_> = drawn
        .iter()
        .filter(|piece| (Vec3::from(piece.position) - Vec3::new(320.0, 0.0, 320.0)).length() < 25.0)
        .collect();
    let is_same =
        |a: &Piece, b: &Piece| (a.position[0], a.size, a.turn, a.model) == (b.position[0], b.size, b.turn, b.model);
    assert!(near.len() > 50 && near.iter().all(|piece| all.iter().any(|other| is_same(piece, other))));

    let folder = tempfile::tempdir().unwrap();
    let steps = Export::new(Engine::Unity).most_debris(500).write(&world, folder.path()).unwrap();
    assert!(steps.contains(&format!("largest 500 pieces of debris, down to {:.2} m", all[499].size)), "{steps}");
    let rows: Vec<_> =
        csv::Reader::from_path(folder.path().join("debris.csv")).unwrap().records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 500);
    for row in rows {
        let [x, z, up] = [1, 3, 7].map(|column| row[column].parse::<f32>().unwrap());
        // Unity counts north, from the centre of the south-west cell.
        assert!(
            all[..500].iter().any(|piece| (piece.position[0] - 5.0 - x).hypot(635.0 - piece.position[2] - z) < 0.01)
        );
        assert!(row[0].ends_with("Red, stones") && !row[0].starts_with('=') && up == 1.0);
        assert!(folder.path().join(&row[10]).is_file());
    }
}
