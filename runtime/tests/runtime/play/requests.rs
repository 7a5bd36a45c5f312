//! What starts with a transition's target sees the request or the trigger that started it.

use limber_runtime::{Id, Value};
use limber_testing::{Player, assert_near, play};

const CLIPS: &str = "clip A 1 1 1\n clip B 5 5 1\n clip C 9 9 1\n state m Rest pose: @A\n";
const ASKED: &str = "<IdIs(id: $go, one_of: ['Stab'])>";

/// Plays `inside`, which has the state `Attack`, after each way of going there. `GO` in it is the condition.
fn after_each_way(inside: &str, check: impl Fn(&mut Player, &str)) {
    let inputs = [
        ("Request go", ASKED, Value::Id(Id::new("Stab"))),
        ("Trigger go", "$go", Value::Bool(true)),
        ("Trigger go buffer: 1", "$go", Value::Bool(true)),
    ];
    for (parameter, condition, value) in inputs {
        for way in ["way Rest Attack", "global m Attack"] {
            for length in [0.0, 0.05] {
                let script = format!("{CLIPS}{parameter}\n{inside}\n{way} condition: GO, length: {length}");
                let mut it = play(&script.replace("GO", condition));
                it.step(0.1).put("go", value).step(0.1).step(0.1);
                assert_ne!(it.value("go"), Some(value), "{script}");
                check(&mut it, &script);
            }
        }
    }
}

#[test]
fn entry_overrides_see_it_at_any_depth() {
    let inside = "state m Attack pose: #kinds
        state kinds Chop pose: @B\n state kinds Stab pose: #heights\n entry kinds Stab condition: GO
        state heights Low pose: @B\n state heights High pose: @C\n entry heights High condition: GO";
    after_each_way(inside, |it, script| assert_eq!(it.state(), "Attack/Stab/High", "{script}"));
}

#[test]
fn selectors_and_holds_see_it() {
    let one = "<SelectFloat(condition: GO)>";
    let blend =
        |value: &str| format!("<RangeBlend(value: {value}, inputs: [(pose: @B), (pose: @C, at: 1)])>");
    for pose in [
        "<Selector(options: [(condition: GO, pose: @C), (pose: @B)])>".to_owned(),
        format!("<RandomSelector(options: [(weight: 0, pose: @B), (weight: {one}, pose: @C)])>"),
        blend(&format!("<Hold(value: {one})>")),
        format!("<SpeedScale(pose: @C, scale: <Hold(value: {one})>)>"),
        // It would take a million seconds to come down from 1.
        blend(&format!("<Ease(value: {one}, time: 1000000)>")),
    ] {
        after_each_way(&format!("state m Attack pose: {pose}"), |it, _| {
            assert_near(it.x(), 9.0);
            assert!(it.time_of("C") > 0.0);
        });
    }
}

#[test]
fn an_ease_that_only_the_first_update_reads_starts_from_it() {
    let inside = "state m Attack pose: <LayerBlend(base: @B, layers: [<Layer(source: @C, \
                  weight: <Ease(value: <SelectFloat(condition: GO)>, time: 1000000)>)>])>";
    after_each_way(inside, |it, _| assert_near(it.x(), 9.0));
}

#[test]
fn a_request_starts_only_one_transition_however_it_is_read() {
    let through_floats =
        "<Compare(a: <Abs(value: <IdToFloat(id: $go, table: [(id: 'Stab', value: 1)])>)>, b: 0.5)>";
    for condition in [ASKED, through_floats] {
        for length in [0.0, 0.05] {
            let mut it = play(&format!(
                "{CLIPS} Request go\n Virtual asked value: {condition}
                 result <LayerBlend(base: #m, layers: [<Layer(source: #over)>])>
                 state m Attack pose: #kinds\n way Rest Attack condition: $asked, length: {length}
                 state kinds Chop pose: @B\n state kinds Stab pose: @B\n state kinds Again pose: @B
                 entry kinds Stab condition: $asked\n way Stab Again condition: $asked, length: 0
                 state over Calm pose: @C\n state over Startled pose: @C\n way Calm Startled condition: $asked"
            ));
            it.step(0.1).put("go", Value::Id(Id::new("Stab"))).step(0.1).step(0.1);
            assert_eq!(it.states(), ["Attack", "Calm", "Attack/Stab"], "{condition}, {length}");
        }
    }
}

/// A leads to B on `go`, but only once `open` is set.
fn buffered() -> Player {
    let script = "clip A 0 0 1\n clip B 1 1 1\n Request ask buffer: 0.25\n Bool open\n state m A pose: @A\n state m B pose: @B
        way A B condition: <And(inputs: [$open, <IdIs(id: $ask, one_of: ['go'])>])>\n result #m";
    let mut it = play(script);
    it.put("ask", Value::Id("go".into()));
    it
}

#[test]
fn a_buffered_request_waits_for_its_time_and_is_used_up_once() {
    let empty = Some(Value::Id(Id::NONE));
    let mut early = buffered();
    assert_eq!(early.step(0.1).step(0.1).on("open").step(0.01).state(), "B");
    assert_eq!(early.value("ask"), empty);

    let mut late = buffered();
    assert_eq!(late.step(0.1).step(0.1).step(0.05).value("ask"), empty);
    assert_eq!(late.on("open").step(0.01).state(), "A");
}

#[test]
fn a_snapshot_keeps_the_time_that_a_request_has_left() {
    let mut it = buffered();
    let mut bytes = vec![0; it.step(0.2).snapshot_size()];
    let length = it.save(&mut bytes).unwrap();
    for (wait, state) in [(0.04, "B"), (0.06, "A")] {
        let mut copy = buffered();
        copy.restore(&bytes[..length]).unwrap();
        assert_eq!(copy.step(wait).on("open").step(0.01).state(), state);
    }
}
