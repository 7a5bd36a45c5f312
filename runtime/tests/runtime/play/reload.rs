//! Carrying on in an edited graph.

use limber_testing::{Player, Sketch, assert_all_near, assert_near, play};

use super::GAITS;
use super::machines::ABC;

fn reload<'a>(it: &'a mut Player, script: &str) -> &'a mut Player {
    it.reload(Sketch::new(script).graph("default"));
    it
}

#[test]
fn a_blend_under_way_takes_its_new_length_without_a_jump() {
    let graph = |length| format!("{ABC} way A B condition: $b, length: {length}");
    for (length, later) in [(2.0, 6.0), (0.5, 9.0), (0.0, 10.0)] {
        let mut it = play(&graph(1.0));
        reload(it.on("b").step(0.0).step(0.5), &graph(length));
        assert_all_near([it.x(), it.step(0.2).x(), it.time_of("B")], &[5.0, later, 0.7]);
    }
}

#[test]
fn a_new_length_leaves_the_time_in_state_alone() {
    let graph = |length| {
        format!("{ABC} way A B length: {length}\n way B C condition: <Compare(a: <TimeInState()>, b: 0.75)>")
    };
    let mut it = play(&graph(1));
    assert_eq!(reload(it.step(0.0).step(0.5), &graph(4)).trace(3, 0.1, Player::state), ["B", "B", "C"]);
}

#[test]
fn states_parameters_and_lasting_events_carry_over() {
    let graph = |extra| {
        format!(
            "{GAITS} {extra}\n Float w\n Trigger go\n state m Idle pose: @Walk\n state m Move pose: #inner, tags: ['moving']
             state inner Go pose: <RangeBlend(value: $w, inputs: [(pose: @Walk), (pose: @Run, at: 1)])>
             way Idle Move condition: $go, length: 0"
        )
    };
    let mut it = play(&graph(""));
    it.float("w", 0.5).on("go").step(0.0).step(0.1);
    assert_eq!(reload(&mut it, &(graph("") + "\n Bool added")).step(0.1).heard(), "moving");
    assert_all_near([it.time_of("Walk"), it.time_of("Run")], &[0.25, 0.55]);
    assert_eq!(reload(&mut it, ABC).step(0.1).states(), ["A"]);
    assert_eq!(it.heard(), "moving-");
}

#[test]
fn a_frozen_pose_carries_over() {
    let script = "clip A 0 10 1\n Trigger go\n state m A pose: @A\n way A A condition: $go";
    let mut it = play(script);
    assert_near(reload(it.on("go").step(0.6), script).step(0.1).x(), 3.5);
}

#[test]
fn choices_made_from_earlier_values_carry_over() {
    for pose in [
        "<Selector(options: [(pose: @B, condition: <Compare(a: $w)>), (pose: @A)])>",
        "<RangeBlend(value: <Hold(value: $w)>, synchronised: false, inputs: [(pose: @A), (pose: @B(speed: 2), at: 1), (pose: @B, at: 2)])>",
    ] {
        let script = format!("clip A 0 10 1\n clip B 50 50 1\n Float w\n state m S pose: {pose}");
        let mut it = play(&script);
        reload(it.step(0.2).float("w", 2.0).step(0.2), &script);
        assert_all_near([it.x(), it.step(0.2).x()], &[4.0, 6.0]);
    }
}

#[test]
fn a_guest_plays_on_through_its_own_reload_and_its_hosts() {
    let (host, guest) = ("state m S pose: <GraphSlot(name: 'seat')>", "clip A 0 10 1\n result @A");
    let mut it = play(host);
    let seat = it.graph().graph_slot("seat").unwrap();
    it.plug(seat, play(guest).instance).unwrap();
    assert_near(reload(it.step(0.2), host).step(0.2).x(), 4.0);
    it.plugged_mut(seat).unwrap().reload(Sketch::new(&guest.replace("@A", "@A(speed: 2)")).graph("default"));
    assert_near(it.step(0.2).x(), 8.0);
}
