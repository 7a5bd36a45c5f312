//! The behaviour matrix and the random selector.

use limber_document::kinds::{BehaviourMatrix, Behaviours};
use limber_document::reflect::List;
use limber_runtime::{Id, Instance};
use limber_testing::{Player, Sketch, assert_all_near, assert_mentions, key, play};

const NAMES: [&str; 6] = ["Idle", "Sit", "Sleep", "Left", "Right", "Special"];
const ROWS: [&str; 6] = [
    "40, 20, 10, 10, 10, 10",
    "30, 40, 20, 10, 10, 10",
    "20, 20, 60, 0, 0, 0",
    "40, 10, 0, 20, 20, 10",
    "40, 10, 0, 20, 20, 10",
    "50, 20, 10, 10, 10, 0",
];

/// State `n` holds x at `n`. Each has a bool of its name that enables it, and a float `NAMEScale`.
fn pet_script(fields: &str) -> String {
    let (mut script, mut states) = (String::new(), String::new());
    for (index, (name, length)) in NAMES.iter().zip([2.0, 4.0, 6.0, 1.0, 1.0, 0.2]).enumerate() {
        script += &format!("clip {name} {index} {index} {length} looping: {}\n", index < 5);
        script += &format!("Bool {name} default: true\n Float {name}Scale default: 1\n");
        let mobility = if matches!(*name, "Left" | "Right") { name } else { "Still" };
        states += &format!(
            "(name: '{name}', pose: @{name}, enabled: ${name}, scale: ${name}Scale, mobility: {mobility}, weights: [{}]), ",
            ROWS[index]
        );
    }
    script
        + "Float activation default: 8\n Trigger next\n Trigger previous\n Bool pressed\n Bool dragged\n Trigger landed
           clip Poke 10 10 0\n clip Giggle 11 11 1 looping: false\n clip Land 12 12 0.3 looping: false\n clip Hang 13 13 0\n"
        + &format!(
            "result <pet=BehaviourMatrix(states: [{states}], activation: $activation, next: $next, previous: $previous, \
             pressed: $pressed, dragged: $dragged, landed: $landed, {fields})>"
        )
}

const HOOKS: &str = "click_start: @Poke, click_end: @Giggle, drop: @Land, drag: @Hang";

fn pet(seed: u64) -> Player {
    let graph = Sketch::new(&pet_script(HOOKS)).graph("default");
    Player { instance: Instance::with_seed(graph.clone(), seed), ..Player::new(graph) }
}

fn counts(it: &Player) -> Vec<u32> {
    it.matrix(Id::new("pet")).unwrap().counts
}

fn draws(it: &Player) -> u32 {
    counts(it).iter().sum()
}

/// A matrix of two states, A and B, whose clips take x from 0 and from 10 at one metre a second.
fn pair(clips: [&str; 2], rows: [&str; 2], fields: &str) -> Player {
    play(&format!(
        "clip A {}\n clip B {}\n Bool a default: true\n Bool b default: true\n result <pet=BehaviourMatrix(states: [\
         (name: 'A', pose: @A, enabled: $a, weights: [{}], mobility: Left), (name: 'B', pose: @B, enabled: $b, weights: [{}])], {fields})>",
        clips[0], clips[1], rows[0], rows[1]
    ))
}

#[test]
fn a_hundred_thousand_decisions_match_each_row_of_the_long_run_table() {
    type Setup = fn(&mut Player) -> &mut Player;
    let table: [(Setup, [f64; 6]); 7] = [
        (|it| it, [0.3380, 0.2084, 0.1890, 0.0970, 0.0970, 0.0706]),
        (|it| it.off("Sleep"), [0.4099, 0.2310, 0.0, 0.1320, 0.1320, 0.0950]),
        (|it| it.float("SpecialScale", 3.0), [0.3150, 0.1860, 0.1721, 0.0833, 0.0833, 0.1603]),
        (|it| it.float("activation", 0.0), [0.5212, 0.1540, 0.1232, 0.0719, 0.0719, 0.0578]),
        (|it| it.float("IdleScale", 2.0), [0.5212, 0.1540, 0.1232, 0.0719, 0.0719, 0.0578]),
        (|it| it.float("activation", 12.0), [0.1957, 0.2477, 0.2459, 0.1167, 0.1167, 0.0772]),
        (|it| it.float("activation", 16.0), [0.0226, 0.2902, 0.3187, 0.1435, 0.1435, 0.0816]),
    ];
    let mut worst = 0.0f64;
    for (seed, (setup, expected)) in (0..).zip(table) {
        let mut it = pet(seed);
        setup(&mut it).step(0.0);
        while draws(&it) < 100_000 {
            it.step(1000.0);
        }
        let factors: Vec<f64> =
            it.matrix(Id::new("pet")).unwrap().columns.iter().map(|column| column.0).collect();
        let predicted = Behaviours::default().long_run(0, &factors);
        for (to, expected) in expected.into_iter().enumerate() {
            let share =
                f64::from(counts(&it).iter().skip(to).step_by(6).sum::<u32>()) / f64::from(draws(&it));
            worst = worst.max((share - expected).abs());
            assert!((predicted[to] - expected).abs() < 0.00006, "{predicted:?}");
        }
    }
    println!("the shares are within {worst:.4} of the table");
    assert!(worst < 0.01);
}

#[test]
fn the_share_of_time_weights_each_entry_by_its_hold() {
    let (mut it, mut seen) = (pet(1), [0.0f32; 6]);
    for _ in 0..100_000 {
        it.update(1.7).unwrap();
        let state = it.state();
        seen[NAMES.iter().position(|name| *name == state).unwrap()] += 1e-5;
    }
    let expected = [0.2353, 0.2901, 0.3947, 0.0338, 0.0338, 0.0123];
    assert!(seen.iter().zip(expected).all(|(seen, expected)| (seen - expected).abs() < 0.01), "{seen:?}");
}

#[test]
fn a_seed_gives_one_sequence_at_any_frame_rate_and_another_seed_another() {
    let sequence = |seed: u64, rate: u16| {
        let mut it = pet(seed);
        let mut route: Vec<String> =
            (0..rate * 200).map(|_| it.step(1.0 / f32::from(rate)).state()).collect();
        route.dedup();
        route.truncate(30);
        route
    };
    assert!(
        [24, 60, 144].iter().all(|&rate| sequence(7, rate) == sequence(7, 30)) && sequence(7, 30).len() == 30
    );
    assert_ne!(sequence(8, 30), sequence(7, 30));

    let (mut fine, mut coarse) = (pet(7), pet(7));
    fine.trace(8001, 0.125, |_| ());
    coarse.step(1000.125);
    assert_eq!((fine.state(), counts(&fine)), (coarse.state(), counts(&coarse)));
    assert!(draws(coarse.step(f32::MAX)) < 11_000);
}

#[test]
fn a_state_holds_for_its_length_or_the_least_hold_and_a_new_one_blends_in_from_its_start() {
    let mut it = pair(["0 0.2 0.2", "10 13 3"], ["0, 1", "1, 0"], "blend: 0.2");
    assert_all_near(it.trace(8, 0.1, Player::x), &[0.1, 0.2, 0.2, 0.2, 0.2, 5.15, 10.2, 10.3]);
    assert_eq!([it.step(2.69).state(), it.step(0.02).state()], ["B", "A"]);
    // 0.01 s is left over from that hold.
    assert_eq!([it.step(0.48).state(), it.step(0.0).state(), it.step(0.01).state()], ["A", "A", "B"]);
}

#[test]
fn drawn_again_a_loop_plays_on_and_a_one_shot_restarts_without_a_blend() {
    let mut looping = pair(["0 0.4 0.4 looping: true", "10 10 1"], ["1, 0", "1, 0"], "");
    assert_all_near(looping.trace(7, 0.1, Player::x), &[0.1, 0.2, 0.3, 0.0, 0.1, 0.2, 0.3]);
    // A row without weight stays too, and counts.
    let mut once = pair(["0 0.4 0.4 looping: false", "10 10 1"], ["0, 0", "1, 0"], "");
    assert_all_near(once.trace(7, 0.1, Player::x), &[0.1, 0.2, 0.3, 0.4, 0.0, 0.1, 0.2]);
    assert_eq!((counts(&looping), counts(&once)), (vec![1, 0, 0, 0], vec![1, 0, 0, 0]));
}

#[test]
fn a_disabled_state_is_left_at_once_and_with_all_disabled_the_pose_plays_on() {
    let mut it = pair(["0 9 9", "10 19 9"], ["1, 0", "0, 1"], "blend: 0");
    assert_eq!((it.step(0.1).state(), it.mobility()), ("A".into(), Some(-1.0)));
    assert_all_near([it.off("a").off("b").step(0.1).x(), it.step(20.0).x()], &[0.2, 9.0]);
    assert_eq!((it.mobility(), draws(&it)), (Some(0.0), 0));
    // Its row leads only to itself, so the ring decides.
    assert_eq!((it.on("b").step(0.0).state(), draws(&it)), ("B".into(), 1));
    assert_all_near([pair(["0 9 9", "10 19 9"], ["1, 1", "1, 1"], "").off("a").step(0.1).x()], &[10.1]);
}

#[test]
fn next_and_previous_go_round_the_enabled_states_without_a_draw() {
    let mut it = pet(0);
    it.off("Sit").off("Sleep").float("LeftScale", 0.0);
    let visits = [(); 4].map(|()| (it.on("next").step(0.01).state(), it.mobility().unwrap()));
    assert_eq!(
        visits,
        [("Left", -1.0), ("Right", 1.0), ("Special", 0.0), ("Idle", 0.0)].map(|it| (it.0.to_owned(), it.1))
    );
    assert_eq!((it.on("previous").step(0.01).state(), draws(&it)), ("Special".into(), 0));
    assert_eq!(it.off("Idle").off("Left").off("Right").on("next").step(0.01).state(), "Special");
}

#[test]
fn hooks_interrupt_by_priority_and_end_in_the_rest_state() {
    let mut it = pet(0);
    assert_eq!(it.on("previous").step(0.1).on("previous").step(0.1).mobility(), Some(1.0));
    assert_eq!((it.on("pressed").step(0.1).state(), it.mobility()), ("Click start".into(), Some(0.0)));
    assert_eq!(it.on("next").step(30.0).state(), "Click start");
    assert_eq!(it.off("pressed").step(0.1).state(), "Click end");
    // A press has a lower priority, and a release an equal one.
    assert_eq!(it.on("pressed").step(0.5).state(), "Click end");
    assert_eq!([it.off("pressed").step(0.1).step(0.9).state(), it.step(0.1).state()], ["Click end", "Idle"]);

    assert_eq!(it.on("pressed").step(0.1).on("dragged").step(0.1).step(30.0).state(), "Drag");
    assert_eq!(it.off("pressed").off("dragged").step(0.1).state(), "Idle");
    assert_eq!([it.on("landed").step(0.1).state(), it.on("pressed").step(0.2).state()], ["Drop", "Drop"]);
    assert_eq!([it.step(0.1).state(), it.on("landed").step(0.1).state()], ["Idle", "Idle"]);
    assert_eq!(draws(&it), 0);

    let mut bare = play(&pet_script(""));
    assert_eq!(bare.on("pressed").on("dragged").step(0.1).state(), "Idle");
}

#[test]
fn each_bad_table_names_the_node_and_the_cell_or_setting() {
    let good = pet_script("");
    for (script, words) in [
        ("result <pet=BehaviourMatrix(states: [])>".to_owned(), "has 0 states"),
        (good.replace("[20, 20, 60, 0, 0, 0]", "[20, 20]"), "row of Sleep has 2 weights, and there are 6"),
        (good.replace("20, 20, 60", "20, -1, 60"), "from Sleep to Sit is -1"),
        (good.replace("20, 20, 60", "inf, 1, 60"), "from Sleep to Idle is inf"),
        (good.replace("20, 20, 60", "NaN, 1, 60"), "from Sleep to Idle is NaN"),
        (good.replace("scale: $SitScale", "scale: -2"), "Scale is -2"),
        (good.replace("name: 'Sit'", "name: 'Idle'"), "Two states are called `Idle`"),
        (good.replace("mobility: Still", "rest: true"), "4 states are the rest state"),
        (pet_script("min_hold: 0"), "Min hold is 0"),
        (pet_script("blend: -1"), "Blend is -1"),
    ] {
        let build = Sketch::new(&script).build();
        assert_eq!((build.export(&key("default")), &build.problems[0].key), (None, &key("pet")));
        assert_mentions(&build.problems[0].message, &[words]);
    }
    let trap = Sketch::new(&good.replace("20, 20, 60", "0, 0, 0")).build();
    assert!(
        !trap.has_errors() && trap.problems.iter().any(|it| it.message.contains("Nothing can follow Sleep"))
    );
}

#[test]
fn adding_moving_and_removing_a_state_does_the_same_to_its_column() {
    let mut states = BehaviourMatrix::default().states;
    states.swap_rows(0, 2);
    states.remove_row(1);
    states.add_row();
    assert_eq!((&*states[0].name, &*states[0].weights.0), ("Sleep", &[60.0, 20.0, 0.0, 0.0, 0.0, 10.0][..]));
}

fn chosen(fields: &str, seed: u64) -> Vec<usize> {
    let options = "[(pose: @A), (pose: @Empty, weight: 9), (pose: @B, weight: 3), (pose: @C, weight: 0)]";
    let sketch = Sketch::new(&format!(
        "clip A 0 0 1\n clip B 1 1 1\n clip C 2 2 1
         state m S pose: <RandomSelector(options: {options}, {fields})>\n way S S length: 0"
    ));
    let graph = sketch.graph("default");
    Player { instance: Instance::with_seed(graph.clone(), seed), ..Player::new(graph) }.trace(
        4000,
        0.1,
        |it| it.x().round() as usize,
    )
}

#[test]
fn a_random_selector_draws_by_weight_and_can_avoid_repeats() {
    let free = chosen("avoid_repeats: false", 1);
    let share = |option| free.iter().filter(|&&it| it == option).count() as f32 / 4000.0;
    assert!((share(0) - 0.25).abs() < 0.02 && (share(1) - 0.75).abs() < 0.02 && share(2) == 0.0);
    assert!(free == chosen("avoid_repeats: false", 1) && free != chosen("avoid_repeats: false", 2));
    assert!(chosen("", 1).windows(2).all(|pair| pair[0] + pair[1] == 1));
}

#[test]
fn one_nodes_draws_do_not_change_anothers() {
    let route = |base: &str| {
        let script = pet_script("").replace("result <pet=", &format!("clip N 0 0 1\n state m S pose: {base}\n way S S length: 0\n result <LayerBlend(base: #m, layers: [<Layer(source: <pet="));
        play(&format!("{script})>])>")).trace(300, 0.5, |it| it.states().pop())
    };
    assert_eq!(route("@N"), route("<RandomSelector(options: [(pose: @N(random_start: true)), (pose: @N)])>"));
}
