//! The commands that do many edits at once. Each is one step to undo.

use eframe::egui::{Key, Modifiers};
use limber_document::kinds::{State, Transition};
use limber_document::{Name, Part};

use super::driver::Editor;
use super::steps::GRAPH;

impl Editor {
    /// Clicks the first, and the others with Shift.
    #[track_caller]
    pub fn select_each(&mut self, labels: &[&str]) {
        self.click(labels[0]);
        self.holding(Modifiers::SHIFT, |editor| labels[1..].iter().for_each(|label| editor.click(*label)));
    }

    /// Chooses these in the Clips panel.
    #[track_caller]
    pub fn choose_clips(&mut self, clips: &[&str]) {
        for (index, clip) in clips.iter().enumerate() {
            self.fill("Find a clip", clip);
            let modifiers = if index == 0 { Modifiers::NONE } else { Modifiers::COMMAND };
            self.holding(modifiers, |editor| editor.click(format!("Clip {clip}")));
        }
    }

    /// Checks that one undo brings back this text, and that one redo leads here again.
    #[track_caller]
    pub fn assert_one_step_from(&mut self, before: &str) {
        let after = self.text();
        assert_ne!(after, before, "nothing has changed");
        self.undo();
        assert_eq!(self.text(), before);
        self.redo();
        assert_eq!(self.text(), after);
    }

    /// The first transition of the conduit between two states.
    #[track_caller]
    pub fn transition_between(&self, from: &str, to: &str) -> &Transition {
        let conduit = self.document().conduit(&self.key(from), &self.key(to)).unwrap();
        self.document().all::<Transition>(&conduit.scope(Part::Logic)).next().unwrap().1
    }
}

#[test]
fn several_clips_dropped_on_a_machine_make_a_state_each() {
    let mut editor = Editor::on_mannequin();
    let before = editor.text();
    editor.fill("Find a clip", "attack");
    editor.select_each(&["Clip attack_a", "Clip attack_d"]);
    editor.drag_clip("attack_b", (GRAPH, 0.6, 0.3));
    let states: Vec<String> = editor.labels().into_iter().filter(|it| it.starts_with("State ")).collect();
    assert_eq!(states.len(), 4, "{states:?}");
    for (index, state) in states.iter().enumerate() {
        assert!(editor.rect(state).area() > 0.0, "{state} is out of sight");
        assert!(states[..index].iter().all(|other| !editor.rect(other).intersects(editor.rect(state))));
    }
    assert!(editor.shows("4 × State") && !editor.shows("Layer weight"));
    assert_eq!(editor.sampled_clips(), ["attack_a"]);
    editor.assert_one_step_from(&before);
}

#[test]
fn a_shared_setting_changes_in_all_selected_conduits_and_leaves_their_others() {
    let mut editor = Editor::on_sample("locomotion");
    let before = editor.text();
    editor.select_each(&["Conduit Idle to Move", "Conduit Move to Idle"]);
    assert!(editor.shows("Length (mixed)") && editor.shows("Easing"));
    let ways = |editor: &Editor| {
        [("Idle", "Move"), ("Move", "Idle")].map(|(from, to)| editor.transition_between(from, to).clone())
    };
    let mut expected = ways(&editor);
    editor.click("Synchronised");
    expected.iter_mut().for_each(|way| way.synchronised = true);
    assert_eq!(ways(&editor), expected);
    let synchronised = editor.text();

    editor.fill("Length", "0.5");
    expected.iter_mut().for_each(|way| way.length.constant = 0.5);
    assert_eq!(ways(&editor), expected);
    editor.assert_one_step_from(&synchronised);
    (0..2).for_each(|_| editor.undo());
    assert_eq!(editor.text(), before);
}

#[test]
fn a_mixed_number_is_made_alike_by_typing_the_one_on_show() {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("Conduit Idle to Move");
    editor.fill("Length", "0.5");
    editor.select_each(&["Conduit Idle to Move", "Conduit Move to Idle"]);
    editor.fill("Length", "0.5");
    assert_eq!(editor.transition_between("Move", "Idle").length.constant, 0.5);
}

#[test]
fn a_tag_is_given_to_all_selected_states() {
    let mut editor = Editor::on_sample("combat");
    let before = editor.text();
    editor.select_each(&["State A", "State B"]);
    editor.click("Add to tags");
    editor.fill("Tags 1", "busy");
    let tags = |name| editor.document().get::<State>(&editor.key(name)).unwrap().tags.clone();
    let busy = vec![Name("busy".into())];
    assert_eq!(["A", "B", "C"].map(tags), [busy.clone(), busy, Vec::new()]);
    (0..2).for_each(|_| editor.undo());
    assert_eq!(editor.text(), before);
}

#[test]
fn folded_states_are_named_and_still_reached() {
    let mut editor = Editor::on_sample("combat");
    let before = editor.text();
    editor.select_each(&["State A", "State B"]);
    editor.press_with(Modifiers::COMMAND, Key::G);
    editor.enter("Light");
    assert!(editor.shows("State Light") && !editor.shows("State A"));
    for (attack, state) in [("B", "Light/B"), ("A", "Light/A"), ("C", "C")] {
        editor.choose("Value of attack", attack);
        editor.play(0.2);
        assert_eq!(editor.states().last().unwrap(), state);
    }
    editor.undo();
    editor.assert_one_step_from(&before);
}

#[test]
fn like_conduits_become_one_global_transition() {
    let mut editor = Editor::on_sample("locomotion");
    editor.add((GRAPH, 0.6, 0.92), "wave");
    editor.rename("Wave");
    editor.join("State Idle", "State Wave");
    editor.join("State Move", "State Wave");
    let before = editor.text();
    editor.right_click("Conduit Idle to Wave");
    editor.click("Turn like conduits into a global transition");
    assert!(editor.shows("Global transition to Wave") && editor.shows("Conduit Idle to Move"));
    assert!(!editor.shows("Conduit Idle to Wave") && !editor.shows("Conduit Move to Wave"));
    editor.assert_one_step_from(&before);
}

#[test]
fn unlike_conduits_are_refused_with_the_reason() {
    let mut editor = Editor::on_sample("locomotion");
    editor.select_each(&["Conduit Idle to Move", "Conduit Move to Idle"]);
    editor.choose("Build", "Turn like conduits into a global transition");
    editor.label_with("lead to different states");
    assert!(!editor.is_modified());
}

#[test]
fn an_id_is_renamed_in_the_graph_and_in_the_markup() {
    let mut editor = Editor::on_sample("combat");
    let before = editor.text();
    editor.choose("Edit", "Rename an ID everywhere…");
    editor.click("ID to rename");
    editor.enter("none");
    editor.enter("rest");
    editor.click("Only here");
    assert_eq!(editor.text(), before.replace("\"none\"", "\"rest\""));
    editor.undo();
    assert_eq!(editor.text(), before);

    let hits = |editor: &Editor, id: &str| {
        editor.document().markup().values().flat_map(|clip| &clip.events).filter(|it| it.id.0 == id).count()
    };
    editor.run_from_palette("rename an id");
    editor.click("ID to rename");
    editor.enter("hit");
    editor.type_text("strike");
    editor.click("Rename");
    assert_eq!([hits(&editor, "hit"), hits(&editor, "strike")], [0, 5]);
    editor.undo();
    assert_eq!([hits(&editor, "hit"), hits(&editor, "strike")], [5, 0]);
}

#[test]
fn find_leads_to_a_state_in_a_nested_machine() {
    let mut editor = Editor::on_sample("hero");
    editor.press_with(Modifiers::COMMAND, Key::F);
    editor.type_text("takeoff");
    assert!(!editor.shows("Outline Ground") && !editor.shows("State TakeOff"));
    editor.click(format!("Outline {}", editor.document().path(&editor.key("Jump/TakeOff"))));
    assert!(editor.shows("State TakeOff"));
    editor.press_with(Modifiers::COMMAND, Key::F);
    editor.type_text("no such thing");
    assert!(editor.shows("Nothing has that name."));
}

#[test]
fn a_mixed_number_stays_mixed_until_another_is_entered() {
    let mut editor = Editor::on_sample("locomotion");
    editor.select_each(&["Conduit Idle to Move", "Conduit Move to Idle"]);
    editor.click("Length");
    editor.type_text("9");
    assert!(!editor.is_modified() && editor.shows("Length (mixed)"));
}
