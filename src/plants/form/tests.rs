use glam::{Vec3, Vec3Swizzles, vec3};

use super::*;
use crate::plants::{SpeciesSettings, library_names};
use crate::settings::Curve;
use crate::testing::Extremes;

/// Grows the L-system in `text` for `stage` steps, or for that much time if it is timed.
fn drawn(text: &str, stage: f64) -> Skeleton {
    Form::Grammar(Box::new(LSystem::parse(text).unwrap())).grow(stage, 1).unwrap()
}

fn joints(skeleton: &Skeleton) -> Vec<Vec3> {
    skeleton.limbs.iter().flat_map(|limb| &limb.joints).map(|joint| joint.position).collect()
}

fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

#[test]
fn the_turtle_goes_where_each_symbol_says() {
    for (word, end) in [
        ("FF(2)", vec3(0.0, 3.0, 0.0)),
        ("+F", Vec3::NEG_X),
        ("-F", Vec3::X),
        ("&F", Vec3::NEG_Z),
        ("^F", Vec3::Z),
        ("/+F", Vec3::Z),
        ("\\+F", Vec3::NEG_Z),
        ("f(3)|F", vec3(0.0, 2.0, 0.0)),
        ("[+f]-(30)F(2)", vec3(1.0, 3f32.sqrt(), 0.0)),
        ("+$^F", Vec3::Y),
    ] {
        let found = *joints(&drawn(&format!("angle: 90\naxiom: {word}"), 0.0)).last().unwrap();
        assert!(found.abs_diff_eq(end, 1e-5), "{word} ends at {found}");
    }
}

#[test]
fn tropism_bends_shapes_replace_and_polygons_close() {
    let tip = |bend: f32| *joints(&drawn(&format!("tropism: {bend}\nangle: 90\naxiom: -FFFF"), 0.0)).last().unwrap();
    assert!(tip(0.0).y.abs() < 1e-5 && tip(0.3).y < -1.0 && (tip(0.3).y + tip(-0.3).y).abs() < 1e-4);

    // The leaves are squares with sides of 2 and 3, so their area is 13.
    let leaves = drawn("angle: 90\naxiom: FL(2)FL(3)\nshape: L(s) -> [{.f(s).+f(s).+f(s).}]", 0.0);
    let quads = leaves.mesh(Budget::WHOLE).unwrap().quads;
    let area: f32 = quads
        .iter()
        .filter(|quad| quad.part == crate::mesh::Part::Polygon)
        .map(|quad| quad.area_normal().length())
        .sum();
    assert!((area - 13.0).abs() < 1e-4, "{area}");
}

#[test]
fn a_limb_is_a_closed_tube_that_tapers() {
    // `!` sets the limb's diameter: 1 at its base, and 0.5 toward its tip, 8 units up.
    let mesh = drawn("axiom: !(1)F(4)!(0.5)F(4)", 0.0).mesh(Budget::WHOLE).unwrap();
    let widest_at = |height: f32| {
        mesh.positions().filter(|point| (point.y - height).abs() < 0.01).map(|point| point.xz().length()).greatest()
    };
    assert!((widest_at(0.0) - 0.5).abs() < 1e-3 && (widest_at(8.0) - 0.25).abs() < 1e-3);
    assert!(mesh.quads.iter().all(|quad| quad.area_normal().dot(quad.corners[0].normal) > 0.0));
    // The tube is open only at its base.
    let opening: Vec3 = mesh.quads.iter().map(|quad| quad.area_normal()).sum();
    assert!(
        opening.xz().length() < 1e-4 && (opening.y / (std::f32::consts::PI * 0.25) - 1.0).abs() < 0.05,
        "{opening}"
    );
}

#[test]
fn a_bare_exclamation_mark_narrows_the_rest_of_its_branch() {
    let radii = |word: &str| {
        let skeleton = drawn(&format!("axiom: !(1){word}"), 0.0);
        skeleton.limbs.iter().map(|limb| limb.joints.last().unwrap().radius).collect::<Vec<_>>()
    };
    // Each `!` multiplies the radius by 0.7.
    let [plain, once, twice, aside] = ["FFF", "F!FF", "F!F!F", "F[!+F]FF"].map(radii);
    assert!((once[0] / plain[0] - 0.7).abs() < 1e-4 && (twice[0] / plain[0] - 0.49).abs() < 1e-4, "{once:?} {twice:?}");
    assert!(aside.contains(&plain[0]) && aside.contains(&once[0]), "{aside:?}");
}

/// Returns the furthest that a joint or a sprig's tip of either plant is from the other plant, as a fraction of the
/// size.
fn gap(plants: [&Skeleton; 2]) -> f32 {
    let [first, second] = plants.map(|plant| {
        let limbs =
            plant.limbs.iter().flat_map(|limb| limb.joints.windows(2).map(|pair| [pair[0].position, pair[1].position]));
        limbs.chain(plant.cards.iter().map(|card| [card.base, card.base + card.along])).collect::<Vec<_>>()
    });
    let one_way = |from: &[[Vec3; 2]], to: &[[Vec3; 2]]| {
        let distance =
            |point: Vec3, [start, end]: [Vec3; 2]| {
                point.distance(start.lerp(
                    end,
                    ((point - start).dot(end - start) / start.distance_squared(end).max(1e-20)).clamp(0.0, 1.0),
                ))
            };
        from.iter().map(|[_, end]| to.iter().map(|line| distance(*end, *line)).least()).greatest()
    };
    one_way(&first, &second).max(one_way(&second, &first)) / plants[1].size()
}

#[test]
fn timed_growth_has_no_jump_when_a_rule_fires() {
    let textbook = "timed: true\naxiom: (A,0)\n(A,3) -> (S,0)[+(B,0)](S,0)\n(B,2) -> (S,0)";
    let doubling = "timed: true\naxiom: (F,0)\n(F,1) -> (F,0)[+(F,0)][-(F,0)](F,0)";
    let [cactus, fern] = ["cactus", "fern"].map(|name| {
        SpeciesSettings::from_library(name).unwrap().grammar_text(&mut Default::default()).unwrap().unwrap().1
    });
    // Each grammar comes with two ages at which one of its rules fires.
    for (text, firings) in [(textbook, [3.0, 5.0]), (doubling, [1.0, 3.0]), (&cactus, [4.0, 6.5]), (&fern, [2.0, 2.12])]
    {
        for time in firings {
            let [before, after, later] = [-1e-4, 1e-4, 0.5].map(|offset| drawn(text, time + offset));
            let jump = gap([&before, &after]);
            let growth = gap([&after, &later]);
            println!("at {time}: a jump of {jump:.1e} of the size, and {growth:.2} in the next half");
            assert!(jump < 1e-3 && growth > 0.01, "{text} at {time}: {jump}, {growth}");
        }
    }
}

#[test]
fn every_species_in_the_library_has_ages_and_variants() {
    assert!(library_names().count() >= 10);
    let gpu = crate::gpu::Gpu::for_tests();
    for name in library_names() {
        let mut warnings = Vec::new();
        let mut assets = Default::default();
        let inputs = &mut crate::fields::Inputs::new(&mut assets, &mut warnings, false);
        let specimens = SpeciesSettings::from_library(name).unwrap().specimens(&gpu, inputs).unwrap();
        // A species has five specimens, from a sapling at index 0 to mature plants at 2, 3 and 4. All are one unit
        // tall.
        let parts = specimens.each_ref().map(|specimen| joints(specimen).len() + specimen.cards.len());
        assert!(warnings.is_empty() && parts[0] < parts[4], "{name}: {parts:?} {warnings:?}");
        assert!(specimens.iter().all(|specimen| (specimen.bounds()[1].y - 1.0).abs() < 1e-4));
        assert!(joints(&specimens[3]) != joints(&specimens[4]), "{name} has no variants");
    }
}

/// A curve that has one value throughout a tree's growth.
fn constant(value: f64) -> Curve {
    Curve::of(&[[0.0, value]])
}

/// Returns a measurement's mean over eight seeds, before and after a change to a baseline strand tree. The baseline has
/// the default settings, except that its strands split later and less often. It is a bundle of strands that grow for 64
/// steps: together as a trunk up to step 17, and then apart as a crown.
fn effect(what: &str, change: impl Fn(&mut StrandSettings), figure: impl Fn(&Skeleton) -> f32) -> [f32; 2] {
    let usual = StrandSettings { split: Curve::of(&[[0.5, 0.0], [0.6, 0.03]]), ..Default::default() };
    let mut changed = usual.clone();
    change(&mut changed);
    let figures = [usual, changed].map(|strands| mean((1..=8).map(|seed| figure(&strands.grow(strands.steps, seed)))));
    println!("{what}: {figures:.3?}");
    figures
}

/// Returns the first strands, which are the longest.
fn roots(tree: &Skeleton) -> impl Iterator<Item = &skeleton::Limb> {
    tree.limbs.iter().filter(|limb| limb.joints.len() == tree.limbs[0].joints.len())
}

/// Returns the position, after this many steps of growth, of each limb that starts at the ground.
fn tips(tree: &Skeleton, step: usize) -> Vec<Vec3> {
    roots(tree).map(|limb| limb.joints[step].position).collect()
}

/// Returns the points' mean distance from their centroid.
fn spread(points: &[Vec3]) -> f32 {
    let middle = points.iter().sum::<Vec3>() / points.len() as f32;
    mean(points.iter().map(|point| point.distance(middle)))
}

/// Returns the number of groups of strands that touch, and the strands' mean radius.
fn trunks(tree: &Skeleton, step: usize) -> (usize, f32) {
    let joints: Vec<_> = roots(tree).map(|limb| limb.joints[step]).collect();
    let mut groups: Vec<_> = (0..joints.len()).collect();
    for (a, b) in (0..joints.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
        if joints[a].position.distance(joints[b].position) < joints[a].radius + joints[b].radius {
            let from = groups[a];
            let to = groups[b];
            groups.iter_mut().filter(|group| **group == from).for_each(|group| *group = to);
        }
    }
    (groups.iter().collect::<std::collections::HashSet<_>>().len(), mean(joints.iter().map(|joint| joint.radius)))
}

/// Returns each limb's steps of growth, as vectors.
fn steps(tree: &Skeleton) -> impl Iterator<Item = Vec<Vec3>> {
    tree.limbs.iter().map(|limb| limb.joints.windows(2).map(|pair| pair[1].position - pair[0].position).collect())
}

/// Returns the mean ratio of a strand's end-to-end distance to its length. Strands of 50 steps or fewer, such as the
/// offshoots in the crown, are left out.
fn straightness(tree: &Skeleton) -> f32 {
    let long = steps(tree).filter(|steps| steps.len() > 50);
    mean(long.map(|steps| steps.iter().sum::<Vec3>().length() / steps.iter().map(|step| step.length()).sum::<f32>()))
}

/// Step 17 is the top of the trunk. `effect` measures the baseline tree, and then the changed one.
#[test]
fn strong_noise_spreads_the_strands() {
    let [calm, noisy] = effect(
        "metres from the trunk's middle",
        |strands| strands.noise = constant(2.0),
        |tree| spread(&tips(tree, 17)),
    );
    assert!(noisy > 2.5 * calm);
}

#[test]
fn strong_upward_gravity_straightens_them() {
    let [usual, pulled] = effect("span over length", |strands| strands.gravity = constant(1.5), straightness);
    assert!(pulled > 0.98 && 1.0 - pulled < 0.2 * (1.0 - usual));
}

/// Strands attract each other only within the cohesion radius. Step 17 is the top of the trunk.
#[test]
fn a_small_radius_gives_several_thin_trunks() {
    let small = |strands: &mut StrandSettings| strands.cohesion_radius = constant(0.8);
    let [one, several] = effect("trunks", small, |tree| trunks(tree, 17).0 as f32);
    let [thick, thin] = effect("their strands' radius", small, |tree| trunks(tree, 17).1);
    assert!(one < 1.5 && several > 4.0 && thin < 0.8 * thick);
}

#[test]
fn no_avoidance_gives_a_tangled_ball() {
    // `weightless_trunk` turns gravity off wherever avoidance is 0, which here is the whole tree. Nothing then opposes
    // cohesion, which pulls the strands into a ball.
    let huddled = |strands: &mut StrandSettings| {
        strands.avoidance = constant(0.0);
        strands.weightless_trunk = true;
        strands.cohesion = constant(1.2);
        strands.cohesion_radius = constant(5.0);
    };
    // Step 64 is the last, so these are the tips of the crown.
    let [crown, ball] = effect("metres from the crown's middle", huddled, |tree| spread(&tips(tree, 64)));
    let [straight, tangled] = effect("span over length", huddled, straightness);
    assert!(ball < 0.3 * crown && tangled < 0.7 * straight);
}

#[test]
fn little_kept_speed_gives_a_jagged_line() {
    let turns = |tree: &Skeleton| {
        mean(steps(tree).flat_map(|steps| {
            steps
                .windows(2)
                .map(|pair| f32::from(pair[0].angle_between(pair[1]).to_degrees() > 25.0))
                .collect::<Vec<_>>()
        }))
    };
    let [smooth, jagged] = effect("the share of steps that turn by 25°", |strands| strands.kept_speed = 0.05, turns);
    assert!(jagged > 2.5 * smooth);
}

#[test]
fn late_downward_gravity_gives_a_weeping_willow() {
    // Each point is a fraction of the growth and the gravity then, which pulls up where it is positive.
    let late = |strands: &mut StrandSettings| {
        strands.gravity = Curve::of(&[[0.0, 0.15], [0.1, 0.6], [0.42, 0.14], [0.65, 0.0], [0.8, -0.8]])
    };
    // A twig hangs if its last step points at least 45° below the horizontal.
    let hanging =
        |tree: &Skeleton| mean(steps(tree).map(|steps| f32::from(steps[steps.len() - 1].normalize().y < -0.7)));
    let [upright, weeping] = effect("the share of twigs that hang", late, hanging);
    let [_, height] = effect("height", late, |tree| tree.bounds()[1].y);
    assert!(upright < 0.2 && weeping > 0.85 && height > 10.0);
}

#[test]
fn strands_fuse_over_buttresses_and_neighbours_join_in_an_arch() {
    // Step 0 is on the ground, and step 17 is the top of the trunk.
    let [foot, _] =
        effect("the roots' spread over the trunk's", |_| (), |tree| spread(&tips(tree, 0)) / spread(&tips(tree, 17)));
    assert!(foot > 3.0);
    let arch = SpeciesSettings::from_library("arch").unwrap().strands.unwrap();
    for seed in 1..=8 {
        let tree = arch.grow(arch.steps, seed);
        // This is the least distance in metres between the strands of the arch's two trees, after some steps.
        let apart = |step| {
            let tips = tips(&tree, step);
            let (left, right) = tips.split_at(arch.roots as usize);
            left.iter().flat_map(|a| right.iter().map(|b| a.distance(*b))).least()
        };
        assert!(
            apart(10) > 8.0 && (25..50).any(|step| apart(step) < 0.8),
            "seed {seed}: {:.1?}",
            (0..60).step_by(3).map(apart).collect::<Vec<_>>()
        );
    }
}

#[test]
fn levelling_spreads_a_crown_and_aerial_roots_prop_it() {
    let squatness = |tree: &Skeleton| tree.size() / tree.bounds()[1].y;
    let levelling = Curve::of(&[[0.3, 0.0], [0.4, 0.5]]);
    let [round, flat] = effect("squatness", |tree| tree.levelling = levelling.clone(), squatness);
    assert!(flat > 1.2 * round);

    // A foot is a limb that starts on the ground, as an aerial root does once it has reached it.
    let feet = |tree: &Skeleton| tree.limbs.iter().filter(|limb| limb.joints[0].position.y <= 1e-5).count() as f32;
    let [bare, propped] = effect("feet", |tree| tree.aerial_roots = constant(0.05), feet);
    assert!(propped > bare + 10.0);
}

#[test]
fn the_curves_give_the_step_the_radius_the_splitting_and_the_reach_of_avoidance() {
    let [_, step] = effect(
        "step",
        |strands| strands.step_length = constant(0.5),
        |tree| mean(steps(tree).next().unwrap().iter().map(|step| step.length())),
    );
    assert!((step - 0.5).abs() < 0.05);
    let [_, radius] = effect(
        "radius",
        |strands| strands.strand_radius = constant(0.05),
        |tree| tree.limbs[0].joints.last().unwrap().radius,
    );
    assert!((radius - 0.05).abs() < 0.005);
    let [split, whole] = effect(
        "limbs",
        |strands| strands.split = constant(0.0),
        |tree| tree.limbs.len() as f32 / roots(tree).count() as f32,
    );
    assert!(whole == 1.0 && split > 1.5);
    let [wide, blind] = effect(
        "crown",
        |strands| strands.avoidance_radius = constant(0.0),
        |tree| spread(&tips(tree, tree.limbs[0].joints.len() - 1)),
    );
    assert!(wide > 1.5 * blind);
}

#[test]
fn each_dialects_symbols_keep_their_own_meanings() {
    let houdini = |word: &str| format!("dialect: houdini\nangle: 90\npremise: {word}");
    let fractint = |word: &str| format!("A {{\nAngle 4\nAxiom {word}\n}}");
    for (text, end) in [
        (houdini("F\"F\"(0.2)F_(0.1)F"), vec3(0.0, 2.6, 0.0)),
        (houdini("Hh[\"]+F"), vec3(1.0, 1.0, 0.0)),
        (houdini(";(2)+F@(2)+F"), vec3(-1.0, -1.0, 0.0)),
        (houdini("*+F~(0)F"), vec3(-2.0, 0.0, 0.0)),
        (fractint("F+f"), vec3(1.0, 1.0, 0.0)),
        (fractint("G@3[@9]!+F@I3F"), vec3(1.0, -4.0, 0.0)),
        (fractint("M\\90D/180@Q4C2D"), vec3(1.0, -1.0, 0.0)),
    ] {
        let skeleton = drawn(&text, 0.0);
        let found = *joints(&skeleton).last().unwrap();
        assert!(found.abs_diff_eq(end, 1e-5) && skeleton.cards.is_empty(), "{text} ends at {found}");
    }
    assert_eq!(drawn(&houdini("FJ"), 0.0).cards.len(), 1);
    assert!(joints(&drawn(&houdini("~(30)F"), 0.0))[1].xz().length() > 0.01);
}

#[test]
fn an_svgs_frame_holds_wide_leaves_and_thick_limbs() {
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    for text in ["leaf: round\naxiom: F(0.1)~(5)", "axiom: F(0.1)&(90)@(9)", "axiom: !(3)F"] {
        drawn(text, 0.0).write_svg(&path).unwrap();
        let svg = std::fs::read_to_string(&path).unwrap();
        let numbers = |element: &str, name: &str| -> Vec<f32> {
            let value = element.split_once(&format!(" {name}=\"")).and_then(|(_, rest)| rest.split('"').next());
            value.into_iter().flat_map(|value| value.split([' ', ','])).map(|number| number.parse().unwrap()).collect()
        };
        let frame = numbers(&svg, "viewBox");
        for element in svg.lines().filter(|line| line.contains("points")) {
            let reach = numbers(element, "stroke-width").first().map_or(0.0, |width| width / 2.0);
            let points = numbers(element, "points");
            assert!(
                points
                    .iter()
                    .zip(frame[2..].iter().cycle())
                    .all(|(place, side)| (reach..=side - reach).contains(place)),
                "{text}"
            );
        }
    }
}

#[test]
fn a_crooked_limb_curves_and_tapers_and_keeps_its_foot_and_its_branch() {
    use super::skeleton::{Joint, Limb};
    let limb = |ends: [[f32; 3]; 2]| {
        let joints = ends.map(|end| Joint { position: end.into(), radius: 0.1 }).into();
        Limb { joints, color: glam::Vec3::ONE, tip: None }
    };
    for seed in 0..8 {
        let limbs = vec![limb([[0.0; 3], [0.0, 10.0, 0.0]]), limb([[0.0, 6.0, 0.0], [4.0, 8.0, 0.0]])];
        let mut plant = Skeleton { limbs, ..Default::default() };
        plant.make_crooked(1.0, seed);
        let [trunk, branch] = [0, 1].map(|index| &plant.limbs[index].joints);
        let (foot, tip) = (trunk[0], trunk[trunk.len() - 1]);
        let from_chord =
            trunk.iter().map(|joint| joint.position.reject_from(tip.position).length()).fold(0.0, f32::max);
        assert!(foot.position == glam::Vec3::ZERO && (0.1..1.5).contains(&from_chord), "{from_chord}");
        assert!(foot.radius > 0.13 && tip.radius < 0.06);
        assert!(trunk.iter().any(|joint| joint.position.distance(branch[0].position) < 0.25));
    }
}
