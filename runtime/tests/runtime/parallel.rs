//! Crowds on several threads.

#[path = "../../examples/crowd/extra.rs"]
mod extra;

use limber_runtime::parallel::{self, ScratchPool};
use limber_runtime::{InputError, Scratch};
use rayon::ThreadPoolBuilder;

use crate::hero;

#[test]
fn a_crowd_on_four_threads_matches_a_plain_loop() {
    let graph = hero::graph();
    let (mut instances, mut extras) = extra::crowd(&graph, 203).unwrap();
    let (mut plain_instances, mut plain_extras) = (instances.clone(), extras.clone());
    let threads = |count| ThreadPoolBuilder::new().num_threads(count).build().unwrap();
    // Made for one thread, so that it has to grow.
    let pool = threads(1).install(|| ScratchPool::new(graph.skeleton()));
    let (four, mut scratch, mut events) = (threads(4), Scratch::new(graph.skeleton()), 0);

    for frame in 0..120 {
        for (instance, extra) in plain_instances.iter_mut().zip(&mut plain_extras) {
            extra.steer(instance, frame).unwrap();
            instance.update(extra::STEP).unwrap();
            extra.show(instance, &mut scratch, &graph);
        }
        four.install(|| {
            instances
                .iter_mut()
                .zip(&extras)
                .for_each(|(instance, extra)| extra.steer(instance, frame).unwrap());
            parallel::update(&mut instances, extra::STEP).unwrap();
            parallel::for_each(&mut instances, &mut extras, &pool, |instance, extra, scratch| {
                extra.show(instance, scratch, &graph);
            });
        });
        assert!(extras == plain_extras, "frame {frame}");
        for (instance, plain) in instances.iter().zip(&plain_instances) {
            assert_eq!(instance.events(), plain.events());
            events += instance.events().len();
        }
    }
    assert!(events > 0 && extras[0].matrices != extras[10].matrices, "the crowd did nothing");
}

#[test]
fn a_bad_time_step_changes_nobody() {
    let (mut instances, _) = extra::crowd(&hero::graph(), 100).unwrap();
    assert_eq!(parallel::update(&mut instances, -1.0), Err(InputError::TimeStep));
    assert!(instances.iter().all(|instance| instance.time() == 0.0));
}

#[test]
#[should_panic = "each instance needs one item of data"]
fn data_must_match_the_instances() {
    let pool = ScratchPool::new(hero::graph().skeleton());
    parallel::for_each(&mut [], &mut [()], &pool, |_, _, _| {});
}
