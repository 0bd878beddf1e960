//! How steps are batched, and how often the CPU waits for them.

use std::ops::ControlFlow;

use super::*;
use crate::fields::SurfaceWater;
use crate::gpu::Counters;

const HILLS: &str = "terrain = { cells = [23, 17], cell_size = 2, height_range = [0, 6], feature_size = 20 }";
/// A flood whose steps lengthen as it drains, a storm whose steps shorten, and a lake whose steps stay the same.
const WATERS: [&str; 3] = [
    "water = { pools = [{ from = [9, 9], to = [25, 25], level = 12 }], edges = 'open' }",
    "water = { rain = 20000, gauges = [{ name = 'a', at = [9, 9] }] }\n[erosion]",
    "water.level = 5",
];

#[test]
fn a_thousand_steps_take_at_most_eight_round_trips() {
    for water in WATERS {
        let [mut counted, mut timed] = [(); 2].map(|()| world(&format!("{HILLS}\n{water}")));
        let by_count = Counters::during(|| counted.step(1000).unwrap());
        let by_time = Counters::during(|| timed.advance(counted.time()).unwrap());
        println!(
            "{} round trips by count, and {} for {} steps by time",
            by_count.round_trips,
            by_time.round_trips,
            timed.steps()
        );
        // A count of steps needs no round trip at all if its last submission has ended by the time it is asked for.
        assert!(by_count.waits > 0 && by_count.round_trips <= 1, "{water}: {by_count:?}");
        assert!(by_time.round_trips <= 8, "{water}: {by_time:?}");
        assert_eq!(timed.time(), counted.time());
        assert!((990..1100).contains(&timed.steps()), "{water}: {} steps", timed.steps());
    }
}

#[test]
fn a_run_to_a_time_is_the_same_however_often_it_is_stopped_and_resumed() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("stopped.landform");
    let [mut whole, mut stopped] = [(); 2].map(|()| world(&format!("{HILLS}\n{}", WATERS[0])));
    let goal = whole.goal_after(150.0).unwrap();
    whole.advance(150.0).unwrap();
    let mut stops = 0;
    while stopped.time() < 150.0 {
        let first = stopped.steps();
        let stop =
            |world: &World| if world.steps() > first { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        stopped.run_until(goal, stop).unwrap();
        stopped.save(&file).unwrap();
        stopped = World::new(whole.gpu(), &Scene::open(&file).unwrap()).unwrap();
        stops += 1;
    }
    assert!(stops > 3 && stopped.steps() == whole.steps());
    let bits = |world: &World| world.fields().texture::<SurfaceWater>().read::<u32>(world.gpu()).unwrap();
    assert!(bits(&whole) == bits(&stopped));
}

#[test]
fn every_step_of_a_very_short_run_has_a_length() {
    let mut world = world(&format!("{HILLS}\n{}", WATERS[2]));
    for nanoseconds in [1, 2, 3, 9, 1000] {
        let (steps, time) = (world.steps(), world.state().clock.time());
        world.advance(f64::from(nanoseconds) * 1e-9).unwrap();
        assert_eq!((world.state().clock.time() - time).as_nanos(), nanoseconds as u128);
        assert_eq!(world.steps(), steps + 1);
    }
}
