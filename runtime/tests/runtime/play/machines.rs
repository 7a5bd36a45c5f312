//! Choosing transitions, interrupting them, and nesting machines.

use limber_runtime::Id;
use limber_testing::{Player, assert_all_near, assert_near, play};

/// Three states that hold x at 0, 10 and 20, and three triggers.
pub const ABC: &str = "
    clip A 0 0 1 looping: true
    clip B 10 10 1 looping: true
    clip C 20 20 1 looping: true
    Trigger a
    Trigger b
    Trigger c
    state m A pose: @A
    state m B pose: @B
    state m C pose: @C
";

pub fn abc(lines: &str) -> Player {
    play(&format!("{ABC}{lines}"))
}

#[test]
fn an_interrupted_blend_goes_on_under_the_new_one() {
    let mut it = abc("way A B condition: $b, length: 1\n way B C condition: $c, length: 1");
    assert_near(it.on("b").step(0.0).x(), 0.0);
    assert_near(it.on("c").step(0.5).x(), 5.0);
    assert_near(it.step(0.25).x(), 10.625);
    assert_near(it.step(0.75).x(), 20.0);
    assert_eq!(it.task_count(), 1);
}

#[test]
fn a_forced_return_starts_the_state_again_over_a_frozen_pose() {
    let mut it =
        abc("way A B condition: $b, length: 0.25\n way B A condition: $a, length: 0.25, forced: true");
    it.on("b").step(0.0);
    assert_near(it.on("a").step(0.1).x(), 4.0);
    // A is frozen at 0 under B, which is now 80% in, and A starts again over both at 40%.
    assert_near(it.step(0.1).x(), 8.0 * 0.6);
    it.step(0.4);
    assert_near(it.activity().nodes[&Id::new("A")].weight, 1.0);
    assert_near(it.time_of("A"), 0.5);
}

#[test]
fn an_unforced_return_waits_until_the_state_has_blended_out() {
    let mut it =
        abc("Bool back\n way A B condition: $b, length: 0.25\n way B A condition: $back, length: 0.25");
    it.on("b").step(0.0).on("back");
    assert_eq!(it.trace(5, 0.05, Player::state), ["B", "B", "B", "B", "A"]);
}

#[test]
fn a_skipped_transition_is_forgotten_and_the_next_is_tried() {
    let ways = "way A B condition: $b, length: 1\n way B A condition: $a\n way B C condition: $c";
    let mut it = abc(ways);
    assert_eq!(it.on("b").step(0.0).on("a").step(0.1).step(2.0).state(), "B");
    assert_eq!(abc(ways).on("b").step(0.0).on("a").on("c").step(0.1).state(), "C");
}

#[test]
fn a_state_restarts_from_its_frozen_self() {
    for restart in ["way A A condition: $go", "global m A condition: $go, restart: true"] {
        let mut it = play(&format!("clip A 0 10 1\n Trigger go\n state m A pose: @A\n {restart}"));
        assert_near(it.on("go").step(0.6).x(), 6.0);
        assert_all_near(it.trace(2, 0.1, Player::x), &[3.5, 2.0]);
    }
}

#[test]
fn a_second_freeze_takes_in_the_first() {
    let mut it = play("clip A 0 10 1\n Trigger go\n state m A pose: @A\n way A A condition: $go");
    it.on("go").step(0.6);
    assert_near(it.on("go").step(0.1).x(), 3.5);
    assert_near(it.x(), 3.5);
    assert_near(it.step(0.1).x(), (3.5 + 1.0) / 2.0);
}

#[test]
fn a_frozen_pose_whose_tasks_were_skipped_has_no_weight() {
    let mut it = play("clip A 0 10 1\n Trigger go\n state m A pose: @A\n way A A condition: $go");
    it.on("go").step(0.9).step(0.5);
    it.on("go").update(0.1).unwrap();
    assert_near(it.step(0.1).x(), 1.0);
}

#[test]
fn a_frozen_pose_has_no_events_and_gives_its_root_motion_away() {
    let mut it = play(
        "clip A 0 0 1 travel: (0, 0, 2), events: [(id: 'late', time: 0.65)]
         Trigger go
         state m A pose: @A
         way A A condition: $go",
    );
    it.on("go").step(0.6).step(0.1);
    assert_near(it.ahead(), 0.2);
    assert_eq!(it.heard(), "");
}

#[test]
fn finished_stays_true_through_a_nested_machine() {
    let mut it = play(
        "clip A 0 10 1\n clip B 20 20 1\n Bool go
         state m Outer pose: #inner
         state inner A pose: @A
         state m B pose: @B
         way Outer B condition: <And(inputs: [<Finished()>, $go])>, length: 0",
    );
    assert_all_near(it.trace(5, 0.5, Player::x), &[5.0, 10.0, 10.0, 10.0, 10.0]);
    assert_eq!(it.on("go").step(0.5).states(), ["B"]);
}

#[test]
fn time_remaining_counts_speed() {
    for fast in ["@A(speed: 2)", "<SpeedScale(pose: @A, scale: 2)>", "@A(speed: -2)"] {
        let mut it = play(&format!(
            "clip A 0 0 1\n state m A pose: {fast}\n state m B pose: @A
             way A B condition: <Compare(a: <TimeRemaining()>, is: AtMost, b: 0.4)>"
        ));
        assert_eq!(it.trace(6, 1.0 / 60.0, Player::state), ["A", "A", "A", "A", "A", "B"], "{fast}");
    }
}

#[test]
fn a_state_entered_again_starts_its_machines_afresh() {
    let mut it = play(
        "clip P 0 10 1\n clip Q 50 50 1\n Trigger next\n Trigger swap
         state m In pose: #inner
         state m Out pose: @Q
         state inner P pose: @P
         state inner Q pose: @Q
         way P Q condition: $next, length: 5
         way In Out condition: $swap, length: 0
         way Out In condition: $swap, length: 0",
    );
    assert_eq!(it.on("next").step(0.3).step(0.3).states(), ["In", "In/Q"]);
    it.on("swap").step(0.1).on("swap").on("next").step(0.1);
    assert_eq!(it.states(), ["In", "In/P"], "a machine checks no transitions in the update that starts it");
    assert_all_near([it.x(), it.step(0.1).x()], &[0.0, 1.0]);
}

#[test]
fn no_update_shows_the_rest_pose() {
    let mut it = play(
        "clip A 10 10 1
         state m One pose: #one
         state m Two pose: #two
         state one P pose: #deep
         state deep Q pose: @A
         state two R pose: @A
         way One Two length: 0
         way Two One length: 0",
    );
    assert_all_near(it.trace(6, 0.1, Player::x), &[10.0; 6]);
}

#[test]
fn instant_transitions_hop_once_an_update() {
    let mut it = abc("way A B length: 0\n way B A length: 0");
    assert_eq!(it.trace(4, 0.0, Player::state), ["B", "A", "B", "A"]);
}

#[test]
fn machines_inside_an_outgoing_state_start_nothing() {
    let mut it = play(
        "clip A 0 0 1\n clip B 10 10 1\n Trigger go\n Trigger next
         state m In pose: #inner
         state m Out pose: @A
         state inner P pose: @A
         state inner Q pose: @B
         way P Q condition: $next, length: 0
         way In Out condition: $go, length: 1",
    );
    assert_near(it.on("go").step(0.1).on("next").step(0.1).x(), 0.0);
    assert_eq!(it.states(), ["Out"]);
}

#[test]
fn conduits_come_in_their_order_and_before_global_transitions() {
    assert_eq!(abc("way A C\n way A B").step(0.1).state(), "C");
    assert_eq!(abc("global m C\n way A B").step(0.1).state(), "B");
    assert_eq!(abc("global m C\n global m B").step(0.1).state(), "C");
    assert_near(abc("way A B length: 1\n way A B length: 0").step(0.0).step(0.5).x(), 5.0);
}

#[test]
fn a_conduit_blocks_or_overrides_a_global_transition_from_its_own_state_only() {
    let globals = "global m C condition: $c, length: 0\n global m B condition: $b, length: 0\n";
    let mut blocked = abc(&format!("{globals} block A C"));
    assert_eq!(blocked.on("c").step(0.1).state(), "A");
    assert_eq!(blocked.on("b").step(0.1).on("c").step(0.1).state(), "C");

    let mut overridden = abc(&format!("{globals} way A C condition: $a, length: 1"));
    assert_eq!(overridden.on("c").step(0.1).state(), "A");
    assert_near(overridden.on("a").step(0.1).step(0.5).x(), 10.0);
}

#[test]
fn a_global_transition_skips_its_own_target() {
    let mut it = abc("global m B length: 0");
    it.step(0.1).step(0.1).step(0.1);
    assert_near(it.time_of("B"), 0.2);
}

#[test]
fn a_global_transition_reads_the_current_state() {
    let mut it = abc(
        "way A B condition: $b\n global m C condition: <Compare(a: <TimeInState()>, is: AtLeast, b: 0.3)>",
    );
    it.on("b").step(0.2);
    assert_eq!(it.trace(3, 0.1, Player::state), ["B", "B", "C"]);
}

#[test]
fn entry_overrides_are_read_in_order_and_only_at_the_start() {
    let overrides = "entry m B condition: $b\n entry m C condition: $c";
    assert_eq!(abc(overrides).on("b").on("c").step(0.1).state(), "B");
    assert_eq!(abc(overrides).on("c").step(0.1).state(), "C");
    assert_eq!(abc(overrides).step(0.1).on("c").step(0.1).state(), "A");
}

#[test]
fn entry_overrides_at_any_depth_see_the_tags_of_the_state_just_left() {
    for (tag, expected) in [("low", "To/Mid/Low"), ("high", "To/Mid/Plain")] {
        let mut it = play(&format!(
            "clip A 0 0 1
             state m From pose: #source
             state source Tagged pose: @A, tags: ['{tag}']
             state m To pose: #mid
             state mid Mid pose: #deep
             state deep Plain pose: @A
             state deep Low pose: @A
             entry deep Low condition: <EventPresent(ids: ['low'])>
             way From To"
        ));
        assert_eq!(it.step(0.1).state(), expected);
    }
}

#[test]
fn a_trigger_lasts_one_update_used_or_not() {
    let mut it = abc("way A B condition: $b, length: 0\n way B C condition: $c");
    assert_eq!(it.on("b").on("c").step(0.0).step(0.0).state(), "B");
}

#[test]
fn a_buffered_trigger_waits_for_its_time_or_its_first_use() {
    let graph = |wait: f32| {
        abc(&format!(
            "Trigger early buffer: 0.3
             Virtual pressed value: $early
             way A B condition: <And(inputs: [$pressed, <Compare(a: <TimeInState()>, is: AtLeast, b: {wait})>])>
             way B C condition: $early"
        ))
    };
    assert_eq!(graph(0.1).on("early").trace(2, 0.1, Player::state), ["B", "B"]);
    assert_eq!(graph(0.3).on("early").trace(4, 0.1, Player::state), ["A", "A", "B", "B"]);
    assert_eq!(graph(0.4).on("early").trace(4, 0.1, Player::state), ["A"; 4]);
}

#[test]
fn many_global_transitions_on_one_id_are_taken_as_they_would_be_one_by_one() {
    use limber_runtime::{Id, Value};
    use limber_testing::random::{Dice, seeds};
    for seed in seeds(30) {
        let dice = &mut Dice::new(seed);
        // Some IDs start several transitions, and some of those are blocked or lead to no pose.
        let mut script = "Id pick\n Bool never\n clip A 0 1 1\n".to_owned();
        for state in 0..12 {
            let (pose, ids) = (dice.pick(&["@A", "@A", "@A", "@Empty"]), [dice.below(8), dice.below(8)]);
            script += &format!("state m S{state} pose: {}\n", if state == 0 { "@A" } else { pose });
            let condition = format!("[<IdIs(id: $pick, one_of: ['i{}', 'i{}'])>]", ids[0], ids[1]);
            script += &format!("global m S{state} condition: {condition}, forced: {}\n", dice.one_in(2));
        }
        script += &format!("block S0 S{}", 1 + dice.below(11));
        // Inside an Or, a condition is no longer a plain comparison.
        let [mut table, mut plain] = [["<IdIs", ")>,"], ["<Or(inputs: [<IdIs", ")>, $never])>,"]]
            .map(|[open, close]| play(&script.replace("[<IdIs", open).replace(")>],", close)));
        let mut visited = std::collections::BTreeSet::new();
        for _ in 0..200 {
            let pick = Value::Id(Id::new(&format!("i{}", dice.below(9))));
            let states = [&mut table, &mut plain].map(|it| it.put("pick", pick).step(0.07).state());
            assert_eq!(states[0], states[1], "seed {seed}");
            visited.insert(table.state());
        }
        assert!(visited.len() > 3);
    }
}
