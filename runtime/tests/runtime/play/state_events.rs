//! What states emit, and the conditions that read events.

use limber_testing::{Player, assert_all_near, assert_near, play};

const EVENTS: &str =
    "tags: ['tag'], events: [(id: 'in'), (id: 'full', when: FullyIn), (id: 'out', when: Exit)]";

fn through(length: f32) -> Player {
    play(&format!(
        "clip A 0 0 1\n Trigger go
         state m A pose: @A\n state m B pose: @A, {EVENTS}\n state m C pose: @A
         way A B length: {length}\n way B C condition: $go, length: {length}"
    ))
}

#[test]
fn a_state_tells_its_entry_stay_and_exit() {
    let mut it = through(0.2);
    assert_eq!(it.trace(4, 0.1, Player::heard), ["in+ tag+", "in tag", "full+ in- tag", "full tag"]);
    assert_eq!(it.on("go").trace(4, 0.1, Player::heard), ["full out+ tag", "full- out~ tag-", "out-", ""]);
}

#[test]
fn entry_and_exit_last_one_update_without_a_blend() {
    let mut it = through(0.0);
    assert_eq!(it.trace(2, 0.1, Player::heard), ["in+ tag+", "full+ in- tag"]);
    assert_eq!(it.on("go").trace(2, 0.1, Player::heard), ["full out+ tag", "full- out- tag-"]);
}

#[test]
fn state_events_carry_the_blend_weight() {
    let mut it = through(0.4);
    assert_all_near(it.trace(3, 0.1, |it| it.named("tag")[0].weight), &[0.0, 0.25, 0.5]);
}

#[test]
fn states_inside_a_state_that_is_left_exit_with_it() {
    let mut it = play(&format!(
        "clip A 0 0 1\n Trigger go
         state m Outer pose: #inner\n state inner B pose: @A, {EVENTS}\n state m C pose: @A
         way Outer C condition: $go, length: 0"
    ));
    assert_eq!(it.step(0.1).heard(), "in+ tag+");
    assert_eq!(it.on("go").trace(2, 0.1, Player::heard), ["full+ in- out+ tag", "full- out- tag-"]);
}

#[test]
fn timed_events_follow_elapsed_and_remaining_time() {
    for (when, expected) in [
        ("ElapsedBelow", ["t+", "t-", "", ""]),
        ("ElapsedAbove", ["", "t+", "t", "t"]),
        ("RemainingAbove", ["t+", "t", "t-", ""]),
        ("RemainingBelow", ["", "", "t+", "t"]),
    ] {
        let mut it = play(&format!(
            "clip A 0 0 1\n state m A pose: @A, events: [(id: 't', when: {when}, seconds: 0.4)]"
        ));
        assert_eq!(it.trace(4, 0.25, Player::heard), expected, "{when}");
    }
}

#[test]
fn conditions_ask_for_any_or_all_events_silent_ones_included() {
    for (fields, expected) in [
        ("ids: ['nope', 'quiet']", ["A", "B"]),
        ("ids: ['nope', 'quiet'], all: true", ["A", "A"]),
        ("ids: ['tag', 'quiet'], all: true", ["A", "B"]),
    ] {
        let mut it = play(&format!(
            "clip A 0 0 1\n clip Q 0 0 1 events: [(id: 'quiet', time: 0.5)]
             state m A pose: <RangeBlend(inputs: [(pose: @A), (pose: @Q, at: 1)])>, tags: ['tag']
             state m B pose: @A\n way A B condition: <EventPresent({fields})>"
        ));
        assert_eq!(it.trace(2, 0.3, Player::state), expected, "{fields}");
        assert_eq!(it.named("quiet"), []);
    }
}

#[test]
fn outgoing_events_count_only_on_request() {
    for (fields, expected) in
        [("within: Anywhere", "B"), ("outgoing: true", "B"), ("within: Anywhere, outgoing: true", "C")]
    {
        let mut it = play(&format!(
            "clip A 0 0 1 events: [(id: 'hit', time: 0.15)]\n clip B 0 0 1
             state m A pose: @A\n state m B pose: @B\n state m C pose: @B
             way A B length: 1\n way B C condition: <EventPresent(ids: ['hit'], {fields})>"
        ));
        assert_eq!(it.step(0.1).step(0.1).state(), expected, "{fields}");
    }
}

#[test]
fn a_layer_sees_the_events_of_its_base_only_on_request() {
    for (within, expected) in [("State", "Q"), ("Anywhere", "R")] {
        let mut it = play(&format!(
            "clip A 0 0 1
             result <LayerBlend(base: #m, layers: [<Layer(source: #over)>])>
             state m P pose: @A, tags: ['base']
             state over Q pose: @A\n state over R pose: @A
             way Q R condition: <EventPresent(ids: ['base'], within: {within})>"
        ));
        assert_eq!(it.trace(2, 0.1, Player::state), [expected; 2]);
    }
}

#[test]
fn the_fraction_through_a_ranged_event_is_a_value() {
    let mut it = play(
        "clip A 0 0 1 events: [(id: 'open', time: 0.2, length: 0.4)]\n clip Dial 0 1 1\n slot Dial
         result <LayerBlend(base: @A, layers: [<Layer(source: <Pose(slot: 'slot-Dial', time: <EventFraction(id: 'open')>)>)>])>",
    );
    assert_all_near(it.trace(3, 0.15, Player::x), &[0.0, 0.25, 0.625]);
    assert_near(it.step(0.3).step(0.1).x(), 0.0);
}
