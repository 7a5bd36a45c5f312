//! Each way to change a document, and its undo history.

use std::path::Path;

use glam::Vec2;
use limber_document::edit::{Condition, History, NewState, Refusal, Socket, Transaction};
use limber_document::kinds::{
    And, Clip, Comparison, Conduit, Fill, Mask, Not, RangeBlend, State, StateMachine, Transition,
};
use limber_document::{Content, Document, Key, Override, Part, Scope, Spot, arrange};
use limber_runtime::{Id, Value};
use limber_testing::{Player, Sketch, assert_all_near, assert_mentions, assert_near, key};

const CLIPS: &str = "clip A 0 0 1\n clip B 10 10 1 events: [(id: 'hit', time: 0.5)]\n";
const TWO: &str = "Bool go\n Float f\n state m A pose: @A\n state m B pose: @B\n";

fn sketch(lines: &str) -> Sketch {
    Sketch::new(&format!("{CLIPS}{lines}"))
}

fn player(sketch: &Sketch) -> Player {
    Player::new(sketch.graph("default"))
}

fn socket(item: &str, pin: usize) -> Socket {
    Socket { key: key(item), pin }
}

#[track_caller]
fn refusal<T: std::fmt::Debug>(
    sketch: &mut Sketch,
    edit: impl FnOnce(&mut Transaction<'_>) -> Result<T, Refusal>,
) -> Refusal {
    let before = sketch.document.to_text();
    let refusal = Transaction::apply(&mut sketch.document, edit).unwrap_err();
    assert_eq!(sketch.document.to_text(), before);
    refusal
}

fn condition(document: &Document, way: &Key) -> String {
    document.condition_text(&document.get::<Transition>(way).unwrap().condition)
}

#[test]
fn a_machine_is_built_from_nothing_and_plays() {
    let mut sketch = sketch("Bool go\n result None");
    let (nested, off) = sketch.edit(|edit| {
        let machine = edit.start_with_machine();
        let a = edit.add_state(&machine, NewState::Clip("A".into()), Some(Vec2::ZERO))?;
        let outer = edit.add_state(&machine, NewState::Machine, None)?;
        let Content::Machine(inner) = edit.content(&outer) else { panic!("no machine") };
        let (inner, slot) = (inner.clone(), edit.slot_for("B")?);
        edit.add_state(&inner, NewState::Slot(slot.clone()), None)?;
        let nested = edit.add_state(&inner, NewState::Tree, None)?;
        edit.play_slot(&nested, slot)?;
        let way = edit.add_entry_override(&nested)?;
        edit.add_condition(&Socket { key: way, pin: 0 }, Condition::Flag(key("go"), true))?;
        let logic = edit.add_conduit(&a, &outer)?.scope(Part::Logic);
        let way = edit.children(&logic).next().unwrap().0.clone();
        edit.type_condition(&Socket { key: way, pin: 0 }, "always")?;
        Ok((nested, edit.add_state(&inner, NewState::Off, None)?))
    });
    assert_eq!(sketch.document.content(&off), Content::Off);
    sketch.edit(|edit| edit.remove(&[off]));
    assert_eq!(player(&sketch).step(0.1).state(), "Machine/B");
    assert_eq!(player(&sketch).on("go").step(0.1).state(), "Machine/State");
    assert_eq!(sketch.document.find_path("Machine/State"), Some(nested));
    assert_eq!((sketch.document.children(&Scope::Slots).count(), sketch.build().problems), (2, vec![]));
}

#[test]
fn a_state_per_clip_follows_its_parameter() {
    let mut sketch = sketch("");
    sketch.edit(|edit| edit.add_state_per_clip(&key("m"), &["A".into(), "B".into()]));
    assert_eq!(sketch.build().problems, []);
    let mut it = player(&sketch);
    assert_near(it.step(0.1).put("clip", Value::Id(Id::new("B"))).step(0.1).step(0.2).x(), 10.0);
}

#[test]
fn conditions_join_with_and() {
    let mut sketch = sketch(&format!("{TWO} Id id\n way A B"));
    for added in [
        Condition::Compare(key("f"), Comparison::Above, 0.1),
        Condition::Flag(key("go"), false),
        Condition::Is(key("id"), "x".into()),
        Condition::Finished,
        Condition::Remaining(0.5),
        Condition::Event("hit".into(), true),
    ] {
        sketch.edit(|edit| edit.add_condition(&socket("A-B", 0), added));
    }
    let expected = "f > 0.1 and not go and id is x and finished and time remaining <= 0.5 and event hit";
    assert_eq!(condition(&sketch.document, &key("A-B")), expected);
    assert_eq!(sketch.document.all::<And>(&key("A~B").scope(Part::Logic)).count(), 1);
    assert_mentions(
        refusal(&mut sketch, |edit| edit.add_condition(&socket("A-B", 1), Condition::Finished)),
        &["float"],
    );
}

#[test]
fn a_condition_that_does_not_fit_is_refused_inside_a_not_or_an_and_too() {
    let mut sketch = sketch(&format!(
        "{TWO} way A B condition: <And(inputs: [$go])>\n Virtual v value: <And(inputs: [$go])>"
    ));
    for (item, wrong) in [
        ("A-B", Condition::Flag(key("f"), true)),
        ("A-B", Condition::Flag(key("f"), false)),
        ("A-B", Condition::Compare(key("go"), Comparison::Above, 0.0)),
        ("A-B", Condition::Is(key("lost"), "x".into())),
        ("v", Condition::Finished),
        ("v", Condition::Flag(key("v"), true)),
    ] {
        refusal(&mut sketch, |edit| edit.add_condition(&socket(item, 0), wrong));
    }
}

#[test]
fn an_override_starts_as_a_copy_of_the_global_transition() {
    let mut sketch = sketch(&format!("{TWO} global m B condition: <Not(input: $go)>, length: 0.7"));
    let conduit = sketch.edit(|edit| edit.add_conduit(&key("A"), &key("B")));
    let (way, settings) = sketch.document.all::<Transition>(&conduit.scope(Part::Logic)).next().unwrap();
    assert_eq!((condition(&sketch.document, way), settings.length.constant), ("not go".into(), 0.7));
    assert_eq!(
        (sketch.document.conduit_role(&conduit), sketch.build().has_errors()),
        (Override::Overrides, false)
    );
    assert_eq!(sketch.edit(|edit| edit.block(&key("A"), &key("B"))), conduit);
    assert_eq!(sketch.document.conduit_role(&conduit), Override::Blocks);
}

#[test]
fn wires_are_checked_and_a_pose_moves_to_its_new_pin() {
    let mut sketch = sketch(
        "result <blend=RangeBlend(value: <a=Abs(value: <b=Abs(value: 1)>)>, inputs: [(pose: @A), (pose: @B, at: 1)])>
         item root/pose flag Not()\n Virtual v value: <far=Not()>",
    );
    for (source, item, words) in
        [("flag", "a", "takes a float"), ("a", "b", "cycle"), ("far", "flag", "another canvas")]
    {
        assert_mentions(refusal(&mut sketch, |edit| edit.connect(&key(source), &socket(item, 0))), &[words]);
    }
    let added = sketch.edit(|edit| edit.add_input(&key("blend")));
    sketch.edit(|edit| edit.connect(&key("clip-B"), &added));
    let inputs = &sketch.document.get::<RangeBlend>(&key("blend")).unwrap().inputs;
    assert_eq!((inputs[1].pose.get(), inputs[2].at), (None, 2.0));
    assert_near(player(&sketch).step(0.1).x(), 5.0);
    sketch.edit(|edit| edit.disconnect(&socket("blend", 0)));
    assert_near(player(&sketch).step(0.1).x(), 0.0);
    refusal(&mut sketch, |edit| edit.add_input(&key("a")));
    refusal(&mut sketch, |edit| edit.add_at(&Scope::root(), State::default(), Vec2::ZERO));
}

#[test]
fn a_row_of_an_and_without_its_wire_leaves_the_result_alone() {
    let mut sketch = sketch(&format!("{TWO} way A B condition: <both=And(inputs: [$go, <Finished()>])>"));
    sketch.edit(|edit| edit.remove(&[key("Finished")]));
    assert_eq!(player(&sketch).on("go").step(0.1).state(), "B");
}

#[test]
fn deleting_takes_along_what_would_mean_nothing() {
    let mut sketch = sketch(&format!(
        "{TWO} way A B condition: $go\n way B B condition: <Not(input: $go)>\n global m A\n entry m A"
    ));
    sketch.edit(|edit| {
        edit.settle(&key("A").scope(Part::Pose));
        edit.remove(&[key("A"), key("go"), key("slot-A")])
    });
    let text = sketch.document.to_text();
    assert!(!["\"A", "-A\"", "\"go\"", "EntryOverride"].iter().any(|trace| text.contains(trace)), "{text}");
    assert_eq!(sketch.document.get::<StateMachine>(&key("m")).unwrap().entry.get(), Some(&key("B")));
    assert!(!sketch.build().has_errors());
    refusal(&mut sketch, |edit| edit.remove(&[Key::default_dataset()]));
}

#[test]
fn datasets_are_derived_filled_reset_and_deleted() {
    let (mut sketch, slot) = (sketch("result @A"), key("slot-A"));
    let (parent, child) = sketch.edit(|edit| {
        let parent = edit.derive_dataset(&key("default"), "heavy")?;
        edit.fill(&parent, &slot, Some(Fill::Clip("B".into())))?;
        Ok((parent.clone(), edit.derive_dataset(&parent, "heavy")?))
    });
    assert_eq!(sketch.document.name(&child), Some("heavy 2"));
    refusal(&mut sketch, |edit| edit.set_parent(&parent, &child));
    for (fill, clip) in [(Some(Fill::Cleared), None), (None, Some("B"))] {
        sketch.edit(|edit| edit.fill(&child, &slot, fill));
        assert_eq!(sketch.document.cell(&child, &slot).clip, clip);
    }
    assert_eq!(
        sketch.document.match_by_name(&parent, &["a_light", "a_heavy"]),
        [(slot.clone(), "a_heavy".into())]
    );
    sketch.edit(|edit| edit.remove(&[parent]));
    assert_eq!(sketch.document.cell(&child, &slot).clip, Some("B"));
}

#[test]
fn order_can_be_swapped_where_it_means_something() {
    let mut sketch = sketch(&format!("{TWO} way A A\n way A B\n Dataset other"));
    sketch.edit(|edit| edit.swap_order(&key("A~A"), &key("A~B")));
    assert_eq!(player(&sketch).step(0.1).state(), "B");
    for (a, b) in [("A~B", "go"), ("A~B", "A"), ("default", "other")] {
        refusal(&mut sketch, |edit| edit.swap_order(&key(a), &key(b)));
    }
}

#[test]
fn renaming_an_id_reaches_the_graph_and_the_markup() {
    let mut sketch =
        sketch("state m B pose: @B\n state m A pose: @A\n way B A condition: <EventPresent(ids: ['hit'])>");
    sketch.edit(|edit| edit.rename_id(&"hit".into(), &"strike".into()));
    let mut it = player(&sketch);
    assert_eq!([it.step(0.6).heard(), it.state()], ["strike", "A"]);
}

#[test]
fn a_mask_feathers_down_a_branch() {
    let (mut mask, skeleton) = (Mask::default(), Sketch::skeleton());
    mask.set_branch(&skeleton, Sketch::BODY, 0.9, 2);
    assert_all_near(mask.weights_on(&skeleton), &[0.0, 0.3, 0.6, 0.0]);
    mask.set_branch(&skeleton, Sketch::ROOT, 0.0, 0);
    assert!(mask.weights.is_empty());
}

#[test]
fn adding_at_a_place_moves_nothing_else() {
    let (mut sketch, canvas) = (sketch(&format!("{TWO} way A B")), key("m").scope(Part::States));
    let before = arrange::frames(&sketch.document, &canvas);
    let state = sketch.edit(|edit| edit.add_state(&key("m"), NewState::Tree, Some(Vec2::new(7.2, -300.0))));
    let mut after = arrange::frames(&sketch.document, &canvas);
    assert_eq!(after.remove(&state.into()).unwrap().min, Vec2::new(7.0, -300.0));
    assert_eq!(after, before);
}

#[test]
fn states_paste_into_another_graph_with_all_that_they_need() {
    let source = sketch(&format!(
        "{TWO} Virtual fast value: <Compare(a: $f, b: 1)>\n state m C pose: @A\n way A B condition: $fast\n way A C"
    ));
    let text = source.document.copy(&[key("A"), key("B")], Path::new(".")).unwrap();
    let (mut target, canvas) = (sketch("Float f default: 2"), key("m").scope(Part::States));
    let pasted = target.edit(|edit| edit.paste(&text, Path::new("."), &canvas, Vec2::new(40.0, 50.0)));
    assert_eq!((pasted.len(), target.build().problems), (3, vec![]));
    assert_near(player(&target).step(0.1).step(0.1).x(), 5.0);
    let corner =
        pasted.iter().filter_map(|key| target.document.position(&key.clone().into())).reduce(Vec2::min);
    assert_eq!(corner, Some(Vec2::new(40.0, 50.0)));

    target.edit(|edit| edit.paste(&text, Path::new("."), &canvas, Vec2::ZERO));
    let document = &target.document;
    assert!(document.named(&canvas, "A 2").is_some() && !target.build().has_errors());
    assert_eq!([Scope::Parameters, Scope::Slots].map(|list| document.children(&list).count()), [2, 2]);
    assert_eq!(document.all::<Conduit>(&canvas).count(), 2);
    refusal(&mut target, |edit| edit.paste(&text, Path::new("."), &Scope::root(), Vec2::ZERO));
    refusal(&mut target, |edit| edit.paste("hello", Path::new("."), &canvas, Vec2::ZERO));
}

#[test]
fn pasted_nodes_lose_their_links_to_what_stayed_behind() {
    let mut sketch = sketch(&format!(
        "{TWO} global m B condition: <not=Not(input: $go)>\n state m C pose: #inner\n state inner D pose: @A"
    ));
    let text = sketch.document.copy(&[key("not"), key("to-B")], Path::new(".")).unwrap();
    for (machine, target) in [("m", Some(key("B"))), ("inner", None)] {
        let pasted = sketch
            .edit(|edit| edit.paste(&text, Path::new("."), &key(machine).scope(Part::Global), Vec2::ZERO));
        assert_eq!(sketch.document.get::<Not>(&pasted[0]).unwrap().input.source, None);
        let way = sketch.document.get::<Transition>(&pasted[1]).unwrap();
        assert_eq!((way.condition.source.as_ref(), way.to.get()), (Some(&pasted[0]), target.as_ref()));
    }
}

#[test]
fn a_gesture_is_one_step_and_undo_shows_the_place() {
    let (Sketch { mut document, .. }, mut history) = (sketch(TWO), History::default());
    let before = document.to_text();
    let mut speed = |history: &mut History, gesture, speed| {
        history.edit(&mut document, "Speed", gesture, |edit| {
            edit.update(&key("clip-A"), |clip: &mut Clip| clip.speed = speed)
        })
    };
    speed(&mut history, None, 1.0).unwrap();
    assert_eq!((history.undo_label(), history.is_modified()), (None, false));
    for (gesture, value) in [(1, 2.0), (1, 3.0), (2, 4.0)] {
        speed(&mut history, Some(gesture), value).unwrap();
    }
    history.undo(&mut document);
    assert_eq!(document.get::<Clip>(&key("clip-A")).unwrap().speed, 3.0);
    let place = history.undo(&mut document).unwrap().place;
    assert_eq!(place, Some((key("A").scope(Part::Pose), Some(key("clip-A")))));
    assert_eq!((document.to_text(), history.is_modified()), (before, false));

    let logic = history.logic_revision();
    let moved = history.edit(&mut document, "Move", None, |edit| {
        edit.place(Spot::Item(key("A")), Vec2::ONE);
        Ok(())
    });
    assert_eq!((moved, history.logic_revision(), history.redo_label()), (Ok(()), logic, None));
}
