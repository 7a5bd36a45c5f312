//! Switching a node off by an event.

use limber_testing::{assert_all_near, play};

const CLIPS: &str =
    "clip A 0 0 2 events: [(id: 'busy', time: 0.5, length: 0.5)]\n clip B 0 0 2\n Float mix\n";

fn offset_over(pose: &str, fade: f32) -> String {
    format!(
        "{CLIPS} result <JointOffset(pose: {pose}, joint: 'body', shift: (1, 0, 0), off_during: (event: 'busy', fade: {fade}))>"
    )
}

#[test]
fn a_ranged_event_switches_a_node_off_and_on_again_with_a_fade() {
    let mut it = play(&offset_over("@A", 0.4));
    let expected = [1.0, 1.0, 1.0, 1.0, 1.0, 0.75, 0.5, 0.25, 0.0, 0.0, 0.25, 0.5, 0.75, 1.0];
    assert_all_near(it.trace(14, 0.1, |it| it.x()), &expected);
}

#[test]
fn an_event_counts_by_its_clips_share_of_the_input() {
    let mut it =
        play(&offset_over("<RangeBlend(value: $mix, inputs: [(pose: @B), (pose: @A, at: 1)])>", 0.0));
    it.step(0.6);
    assert_all_near([0.0, 0.3, 1.0].map(|mix| it.float("mix", mix).step(0.01).x()), &[1.0, 0.7, 0.0]);
}

#[test]
fn a_node_that_starts_inside_its_event_starts_off() {
    let mut it = play(&offset_over("@A", 0.4).replace("time: 0.5", "time: 0"));
    assert_all_near([it.step(0.01).x()], &[0.0]);
}
