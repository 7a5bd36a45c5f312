//! The task list, its buffers, and what the debugger sees.

use limber_runtime::parts::TaskKind;
use limber_runtime::{Detail, Id};
use limber_testing::{Player, assert_all_near, assert_near, play};

use super::machines::abc;

/// Every tree of blends over `samples` clips, up to mirroring, with its x. Where the
/// sides differ, the larger is second at every other level.
fn trees(samples: usize) -> Vec<(String, f32)> {
    let mut by_size = vec![Vec::new(), vec![("@A".to_owned(), 0.0)]];
    for size in 2..=samples {
        let mut found = Vec::new();
        for small in 1..=size / 2 {
            for (at, a) in by_size[small].iter().enumerate() {
                for b in &by_size[size - small][if 2 * small == size { at } else { 0 }..] {
                    let a = if small == 1 { &("@B".to_owned(), 8.0) } else { a };
                    let (a, b) = if size % 2 == 0 { (a, b) } else { (b, a) };
                    let blend = format!(
                        "<RangeBlend(value: 0.25, inputs: [(pose: {}), (pose: {}, at: 1)])>",
                        a.0, b.0
                    );
                    found.push((blend, a.1 * 0.75 + b.1 * 0.25));
                }
            }
        }
        by_size.push(found);
    }
    by_size.swap_remove(samples)
}

#[test]
fn any_tree_of_twelve_samples_runs_in_four_buffers() {
    let trees = trees(12);
    assert_eq!(trees.len(), 451, "the twelfth Wedderburn-Etherington number");
    for (tree, x) in trees {
        let mut it = play(&format!("clip A 0 0 0\n clip B 8 8 0\n result {tree}"));
        assert_near(it.step(0.1).x(), x);
        assert_eq!(it.task_count(), 23);
        assert!(it.buffer_count() <= 4, "{tree}");
        assert_eq!(it.tasks().iter().map(|task| task.buffers).max(), Some(it.buffer_count()));
    }
}

#[test]
fn tasks_are_listed_in_order_and_each_has_a_pose() {
    let mut it = abc("way A B length: 1");
    let tasks = it.step(0.0).step(0.25).tasks();
    let sample = |clip: &str| TaskKind::Sample { clip: clip.into(), time: 0.25 };
    let kinds: Vec<TaskKind> = tasks.iter().map(|task| task.kind.clone()).collect();
    assert_eq!(kinds, [sample("A"), sample("B"), TaskKind::Blend { weight: 0.25 }]);
    assert_eq!(tasks[2].inputs, [0, 1]);
    let Player { instance, scratch } = &mut it;
    assert_all_near(
        [0, 1, 2].map(|task| instance.task_pose(task, scratch).unwrap().joint(1).translation.x),
        &[0.0, 10.0, 2.5],
    );
    assert!(instance.task_pose(3, scratch).is_none());
    assert!(instance.pose(scratch, Detail::NoPose).is_none());
}

#[test]
fn activity_gives_the_weights_of_states_and_the_progress_of_transitions() {
    let mut it = abc("way A B length: 1\n way B C length: 1, easing: In");
    assert!(it.activity().nodes.is_empty());
    let activity = it.step(0.0).step(0.25).step(0.5).activity();
    let states = ["A", "B", "C"].map(|state| activity.nodes[&Id::new(state)]);
    assert_all_near(states.map(|state| state.weight), &[0.1875, 0.5625, 0.25]);
    assert_all_near(states.map(|state| state.fraction), &[0.75, 0.75, 0.5]);
    assert_eq!(states.map(|state| state.current), [false, false, true]);
    let way = activity.transitions[&Id::new("B-C")];
    assert_eq!((way.progress, way.from), (0.5, Some(Id::new("B"))));
    assert!(it.step(1.0).activity().transitions.is_empty());
}
