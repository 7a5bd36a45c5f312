//! Graphs that use other graph files.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use limber_document::edit::{Refusal, Transaction};
use limber_document::kinds::{Clip, Fill, Number, Side, Slot, State, Subgraph};
use limber_document::{Document, Isolation, Key, Part, Scope, Severity};
use limber_project::{Project, samples};
use limber_runtime::Value;
use limber_teams::{diff, merge};
use limber_testing::{Player, Sketch, assert_all_near, assert_mentions, key};
use tempfile::TempDir;

const CLIPS: &str = "clip A 1 1 1\nclip B 5 5 1\nclip C 9 9 1\n";
/// Its pose is 1 + 4 × mix.
const MIXER: &str = "Float mix default: 0.25
    result <fade=RangeBlend(value: $mix, inputs: [(pose: @A, at: 0.0), (pose: @B, at: 1.0)])>";

/// A graph in which every subgraph node's file is `inner`.
fn around(inner: &str, outer: &str) -> Sketch {
    let inner = Arc::new(Sketch::new(&format!("{CLIPS}{inner}")).document);
    let mut outer = Sketch::new(&format!("{CLIPS}{outer}"));
    outer.document.include(|_| Ok(inner.clone()));
    outer
}

fn within(node: &str, item: &str) -> Key {
    key(item).within(&key(node))
}

#[test]
fn a_parameter_takes_its_wire_its_value_or_else_its_default() {
    let x = |inputs: &str| {
        let outer = format!("Float knob default: 0.5\nresult <Subgraph(file: 'f', inputs: {{{inputs}}})>");
        Player::new(around(MIXER, &outer).graph("default")).step(0.1).x()
    };
    assert_all_near([x(""), x("'mix': Float(0.75)"), x("'mix': Wire($knob)")], &[2.0, 4.0, 3.0]);
}

#[test]
fn the_game_sees_only_the_outer_parameters_and_two_uses_run_apart() {
    let inner = "Bool go\nstate m Off pose: @A\nstate m On pose: @B\nway Off On condition: $go, length: 0.0";
    let outer = "Bool first\nBool second
        result <RangeBlend(value: 0.25, inputs: [(pose: <Subgraph(file: 'f', inputs: {'go': Wire($first)})>, at: 0.0), \
        (pose: <Subgraph(file: 'f', inputs: {'go': Wire($second)})>, at: 1.0)])>";
    let mut it = Player::new(around(inner, outer).graph("default"));
    assert!(it.graph().parameters().iter().map(|it| &it.name).eq(["first", "second"]));
    assert_all_near([it.step(0.1).x(), it.on("second").step(0.1).x()], &[1.0, 0.75 * 1.0 + 0.25 * 5.0]);
    assert_all_near([it.on("first").step(0.1).x()], &[5.0]);
}

#[test]
fn its_virtual_parameters_start_afresh_with_the_state_around_it() {
    let inner = "Float goal\nVirtual eased gives: Float, value: <Ease(value: $goal, time: 10.0)>
        result <RangeBlend(value: $eased, inputs: [(pose: @A, at: 0.0), (pose: @B, at: 1.0)])>";
    let outer = "Float goal\nBool away
        state m In pose: <Subgraph(file: 'f', inputs: {'goal': Wire($goal)})>\nstate m Out pose: @C
        way In Out condition: $away, length: 0.0\nway Out In condition: <Not(input: $away)>, length: 0.0";
    let mut it = Player::new(around(inner, outer).graph("default"));
    it.step(0.1).on("away").step(0.1).float("goal", 1.0).step(0.1);
    // An ease that starts takes its input's value at once.
    assert_all_near([it.off("away").step(0.1).x()], &[5.0]);
}

#[test]
fn a_slot_takes_the_outer_fill_and_else_that_of_its_own_dataset_of_the_same_name() {
    let inner = "result @A\nDataset big slots: {'slot-A': Clip('B')}";
    let outer = "result <sub=Subgraph(file: 'f')>\nDataset big\nDataset bigger parent: 'big'\nDataset other";
    let (mut sketch, slot) = (around(inner, outer), within("sub", "slot-A"));
    let xs = |sketch: &Sketch| {
        ["default", "other", "big", "bigger"].map(|dataset| Player::new(sketch.graph(dataset)).step(0.1).x())
    };
    assert_eq!(sketch.document.name(&slot), Some("f/A"));
    assert_all_near(xs(&sketch), &[1.0, 1.0, 5.0, 5.0]);
    sketch.edit(|edit| edit.fill(&key("default"), &slot, Some(Fill::Clip("C".into()))));
    assert_all_near(xs(&sketch), &[9.0, 9.0, 5.0, 5.0]);
    sketch.edit(|edit| edit.fill(&key("big"), &slot, Some(Fill::Clip("A".into()))));
    assert_all_near(xs(&sketch), &[9.0, 9.0, 1.0, 1.0]);
    sketch.edit(|edit| edit.fill(&key("default"), &slot, Some(Fill::Cleared)));
    assert_all_near(xs(&sketch), &[0.0, 0.0, 1.0, 1.0]);

    sketch.edit(|edit| edit.remove(&[key("sub")]));
    assert!(!sketch.document.to_text().contains("sub>"));
}

#[test]
fn an_outer_fill_beats_what_the_subgraphs_dataset_only_inherits() {
    let datasets = "Dataset tired parent: 'heavy'\nDataset heavy slots:";
    let mut sketch = around(
        &format!("result @A\n{datasets} {{'slot-A': Clip('B')}}"),
        &format!("result <sub=Subgraph(file: 'f')>\n{datasets} {{}}"),
    );
    let x = |sketch: &Sketch| Player::new(sketch.graph("tired")).step(0.1).x();
    assert_all_near([x(&sketch)], &[5.0]);
    sketch.edit(|edit| edit.fill(&key("heavy"), &within("sub", "slot-A"), Some(Fill::Clip("C".into()))));
    assert_all_near([x(&sketch)], &[9.0]);
}

fn warnings(sketch: &Sketch) -> Vec<String> {
    sketch.build().problems.iter().map(|problem| format!("{}: {}", problem.key, problem.message)).collect()
}

#[test]
fn datasets_match_in_any_letter_case_and_the_same_spelling_comes_first() {
    let x = |sketch: &Sketch, dataset| Player::new(sketch.graph(dataset)).step(0.1).x();
    let inner = "result @A\nDataset Übel slots: {'slot-A': Clip('B')}\nDataset tired parent: 'Übel'";
    let mut sketch =
        around(inner, "result <sub=Subgraph(file: 'f')>\nDataset üBEL\nDataset Tired parent: 'üBEL'");
    assert_all_near([x(&sketch, "üBEL"), x(&sketch, "Tired")], &[5.0, 5.0]);
    assert_eq!(warnings(&sketch), [""; 0]);
    // An outer fill still beats what the subgraph's dataset only inherits.
    sketch.edit(|edit| edit.fill(&key("üBEL"), &within("sub", "slot-A"), Some(Fill::Clip("C".into()))));
    assert_all_near([x(&sketch, "Tired")], &[9.0]);

    let inner =
        "result @A\nDataset big slots: {'slot-A': Clip('B')}\nDataset Big slots: {'slot-A': Clip('C')}";
    let sketch = around(inner, "result <Subgraph(file: 'f')>\nDataset big\nDataset Big\nDataset BIG");
    assert_all_near(["big", "Big", "BIG"].map(|dataset| x(&sketch, dataset)), &[5.0, 9.0, 5.0]);
}

#[test]
fn a_dataset_that_no_outer_one_matches_is_reported() {
    let inner = "result @A\nDataset armed\nDataset heavy parent: 'armed'";
    let user = "result <sub=Subgraph(file: 'legs.graph.ron')>";
    // `armed` plays through `heavy`.
    assert_eq!(warnings(&around(inner, &format!("{user}\nDataset heavy"))), [""; 0]);
    let middle = around(inner, &format!("{user}\nDataset armed\nDataset haevy"));
    let found = warnings(&middle);
    assert_eq!(found.len(), 1);
    assert_mentions(&found[0], &["sub: The dataset `heavy` of legs.graph.ron", "of this graph"]);

    // Names are matched one file at a time, so it is the file in the middle that lacks it.
    let datasets = "Dataset armed\nDataset haevy\nDataset heavy";
    let mut outer = Sketch::new(&format!("{CLIPS}result <mid=Subgraph(file: 'body.graph.ron')>\n{datasets}"));
    outer.document.include(|_| Ok(Arc::new(middle.document.clone())));
    let found = warnings(&outer);
    assert_eq!(found.len(), 1);
    assert_mentions(&found[0], &["mid>sub: The dataset `heavy`", "no dataset of body.graph.ron"]);
}

#[test]
fn a_parameter_is_traced_through_the_pins_both_ways() {
    let sketch = around(MIXER, "Float knob\nresult <sub=Subgraph(file: 'f', inputs: {'mix': Wire($knob)})>");
    let (document, reader) = (&sketch.document, within("sub", "get-mix"));
    assert_eq!(document.parameter_behind(&reader), Some(&key("knob")));
    assert_eq!(document.readers(&key("knob")), [&key("get-knob"), &reader]);
}

#[test]
fn it_can_be_soloed_and_its_ids_are_offered_for_the_outer_parameter() {
    let inner = "Id move\nstate m A pose: @A\nstate m B pose: @B\nway A B condition: <IdIs(id: $move, one_of: ['leap'])>";
    let outer = "Id act\nstate m Rest pose: @C\nstate m Busy pose: <sub=Subgraph(file: 'f', inputs: {'move': Wire($act)})>";
    let sketch = around(inner, outer);
    assert!(sketch.document.names_for(&key("act")).iter().map(|name| &name.0).eq(["leap"]));
    let solo = sketch.build().isolated(&key("default"), &Isolation::Solo(key("sub"))).unwrap();
    assert_all_near([Player::new(solo.graph).step(0.1).x()], &[1.0]);
}

#[test]
fn what_is_included_cannot_be_edited_or_used_and_is_never_saved() {
    let mut sketch = around("state m A pose: @A", "result <sub=Subgraph(file: 'parts/legs.graph.ron')>");
    let (text, state, slot) = (sketch.document.to_text(), within("sub", "A"), within("sub", "slot-A"));
    assert!(!text.contains("sub>") && !text.contains("State("));
    type Edit<'a> = &'a dyn Fn(&mut Transaction<'_>) -> Result<(), Refusal>;
    let add = |edit: &mut Transaction<'_>, scope: Scope, slot: Option<Key>| {
        edit.add(&scope, Clip { slot: slot.into(), ..Clip::default() });
        Ok(())
    };
    let edits: [Edit; 5] = [
        &|edit| edit.update(&state, |state: &mut State| state.name = "B".into()),
        &|edit| edit.remove(std::slice::from_ref(&state)),
        &|edit| {
            edit.tidy(&within("sub", "m").scope(Part::States));
            Ok(())
        },
        &|edit| add(edit, state.scope(Part::Pose), None),
        &|edit| add(edit, Scope::root(), Some(slot.clone())),
    ];
    for edit in edits {
        assert_mentions(
            Transaction::apply(&mut sketch.document, edit).unwrap_err(),
            &["legs.graph.ron", "Open"],
        );
        assert_eq!((sketch.document.to_text(), sketch.document.name(&state)), (text.clone(), Some("A")));
    }
    let taken = Document::from_text("a.ron".as_ref(), "(version: 1,\nslots: {\"a>b\": Slot()})").unwrap_err();
    assert_mentions(taken, &["a.ron:2", "a>b", "Take it out"]);
}

#[test]
fn wires_of_different_pins_merge_and_a_diff_names_the_pin() {
    let version = |inputs: &str| {
        Sketch::new(&format!("Float knob\nitem root/pose n Parameter(of: 'knob')\nresult <sub=Subgraph(file: 'f', inputs: {{{inputs}}})>"))
            .document
    };
    let (base, ours, theirs) = (version(""), version("'a': Wire('n')"), version("'b': Float(2.0)"));
    let merged = merge(&base, &ours, &theirs);
    assert_eq!(merged.problems, []);
    assert_eq!(merged.document.to_text(), version("'a': Wire('n'), 'b': Float(2.0)").to_text());
    let changes: Vec<String> = diff(&ours, &merged.document).iter().map(ToString::to_string).collect();
    assert_eq!(changes, ["f: input b not set → 2"]);
    assert_eq!(merge(&base, &theirs, &version("'b': Float(3.0)")).problems.len(), 1);
}

#[test]
fn a_deletion_that_a_merge_takes_back_brings_the_nodes_clips_and_wires_back() {
    let (_folder, project) = Folder::new();
    let (base, node, source) = (project.document(), key("laden-gait"), key("laden-speed"));
    let edited = |edit: &dyn Fn(&mut Transaction<'_>) -> Result<(), Refusal>| {
        let mut document = base.clone();
        Transaction::apply(&mut document, edit).map(|()| document).unwrap()
    };
    let fill = |slot| {
        edited(&|edit| {
            edit.fill(&key("default"), &within("laden-gait", slot), Some(Fill::Clip("run".into())))
        })
    };
    let cases = [
        (&node, edited(&|edit| edit.update(&node, |node: &mut Subgraph| node.name = "heavy".into()))),
        (&node, fill("jog-slot")),
        (&node, fill("walk-slot")),
        (&source, edited(&|edit| edit.set(&source, Number { value: 2.0 }))),
    ];
    for (deleted, theirs) in cases {
        let mut merged = merge(base, &edited(&|edit| edit.remove(std::slice::from_ref(deleted))), &theirs);
        let conflicts: Vec<Key> =
            merged.document.children(&Scope::Conflicts).map(|(key, _)| key.clone()).collect();
        assert_eq!(conflicts.len(), 1, "{deleted}");
        merged.document = limber_testing::settled(merged.document, Side::Theirs);
        assert_eq!(merged.document.to_text(), theirs.to_text());
    }
}

/// The `burden` sample, whose graph uses `gait.graph.ron` twice.
struct Folder(TempDir);

impl Folder {
    fn new() -> (Self, Project) {
        let folder = Self(tempfile::tempdir().unwrap());
        let path = samples::find("burden").unwrap().write(folder.0.path()).unwrap();
        (folder, Project::open(&path).unwrap())
    }

    fn at(&self, name: &str) -> PathBuf {
        self.0.path().join(format!("{name}.graph.ron"))
    }

    fn rewrite(&self, name: &str, change: impl FnOnce(String) -> String) {
        fs::write(self.at(name), change(fs::read_to_string(self.at(name)).unwrap())).unwrap();
    }

    /// Writes a graph that has a subgraph node for each of these files. The first is its result.
    fn write_user(&self, name: &str, used: &[&str]) {
        let nodes = used
            .iter()
            .enumerate()
            .map(|(n, file)| format!("\"n{n}\": Subgraph(file: \"{file}.graph.ron\"),"));
        let nodes: String = nodes.collect();
        let text = format!(
            "(version: 1, model: \"mannequin.glb\", pose: \"n0\", graphs: {{\"root/pose\": {{{nodes}}}}})"
        );
        fs::create_dir_all(self.at(name).parent().unwrap()).unwrap();
        fs::write(self.at(name), text).unwrap();
    }

    fn errors(&self, name: &str) -> Vec<String> {
        problems(&Project::open(&self.at(name)).unwrap(), Severity::Error)
    }
}

fn problems(project: &Project, severity: Severity) -> Vec<String> {
    let found = project.build().problems.into_iter().filter(|problem| problem.severity == severity);
    found.map(|problem| format!("{}: {}", project.document().path(&problem.key), problem.message)).collect()
}

fn states_at_speed(project: &Project, speed: f32) -> Vec<String> {
    let mut it = Player::new(project.build().loaded(&key("default")).unwrap());
    it.set_value("speed", Value::Float(speed)).unwrap();
    it.step(0.1).states()
}

#[test]
fn a_changed_file_is_followed_and_a_renamed_parameter_keeps_its_wire() {
    let (folder, mut project) = Folder::new();
    let text = project.document().to_text();
    assert_eq!(states_at_speed(&project, 1.0), ["Free", "Free/Move"]);
    folder.rewrite("gait", |text| {
        text.replace("name: \"speed\"", "name: \"pace\"").replace("b: 0.1", "b: 2.0")
    });
    project.refresh_subgraphs();
    assert_eq!(states_at_speed(&project, 1.0), ["Free", "Free/Idle"]);
    assert_eq!(states_at_speed(&project, 3.0), ["Free", "Free/Move"]);
    assert_eq!((project.document().to_text(), project.history().is_modified()), (text, false));
}

#[test]
fn what_a_file_has_lost_is_kept_and_reported_until_it_is_removed() {
    let (folder, mut project) = Folder::new();
    let (text, node) = (project.document().to_text(), key("laden-gait"));
    folder.rewrite("gait", |text| {
        text.replace("walk-slot", "stroll-slot")
            .replace("\"speed\":", "\"pace\":")
            .replace("of: \"speed", "of: \"pace")
    });
    project.refresh_subgraphs();
    let warnings = problems(&project, Severity::Warning).join("\n");
    assert_mentions(
        warnings,
        &["Laden/laden: Its file has no parameter \"speed\"", "its slot \"walk-slot\""],
    );
    assert!(project.document().has_leftovers(&node) && project.document().to_text() == text);

    project.edit("Remove", None, |edit| edit.remove_leftovers(&node)).unwrap();
    let cleaned = project.document().to_text();
    assert!(
        !cleaned.contains("walk-slot")
            && !cleaned.contains("Wire(\"laden-speed")
            && cleaned.contains("run-slot")
    );
    assert!(!project.document().has_leftovers(&node));
}

#[test]
fn a_missing_or_broken_file_is_an_error_at_its_node_and_loses_nothing() {
    let (folder, mut project) = Folder::new();
    let text = project.document().to_text();
    folder.rewrite("gait", |text| text.replace("max: 6.0", "mux: 6.0"));
    project.refresh_subgraphs();
    assert_mentions(&problems(&project, Severity::Error)[0], &["Free/free: ", "gait.graph.ron:6", "`max`"]);
    fs::remove_file(folder.at("gait")).unwrap();
    project.refresh_subgraphs();
    assert_mentions(&problems(&project, Severity::Error)[1], &["gait.graph.ron: the file does not exist"]);
    assert_eq!((project.build().problems.len(), project.document().to_text()), (2, text));
    assert_eq!(project.build().export(&key("default")), None);
}

#[test]
fn two_nodes_of_one_name_get_a_warning() {
    let (_folder, mut project) = Folder::new();
    let rename = |node: &mut Subgraph| node.name = "free".into();
    project.edit("Rename", None, |edit| edit.update(&key("laden-gait"), rename)).unwrap();
    assert_mentions(problems(&project, Severity::Warning).join("\n"), &["Laden/free: Another", "`free 2`"]);
}

#[test]
fn a_fault_inside_is_found_by_its_path_through_the_node() {
    let (folder, _) = Folder::new();
    folder.rewrite("gait", |text| text.replace("Clip(slot: \"jog-slot\")", "Clip()"));
    assert_mentions(
        folder.errors("burden").join("\n"),
        &["Free/free/Move/Clip: Slot is not set", "Laden/laden/Move/"],
    );
}

#[test]
fn a_cycle_of_files_is_an_error_that_names_them() {
    let (folder, _) = Folder::new();
    folder.write_user("a", &["parts/b"]);
    folder.write_user("parts/b", &["../gait", "../c"]);
    folder.write_user("c", &["gait"]);
    assert_eq!(folder.errors("a"), [""; 0]);
    folder.write_user("c", &["a"]);
    let cycle = "a.graph.ron uses b.graph.ron, which uses c.graph.ron, which uses a.graph.ron";
    assert_mentions(&folder.errors("a")[0], &["cycle", cycle]);
    folder.write_user("outside", &["a"]);
    assert_mentions(&folder.errors("outside")[0], &[cycle]);
    folder.write_user("itself", &["itself"]);
    assert_mentions(&folder.errors("itself")[0], &["itself.graph.ron uses itself.graph.ron"]);
}

#[test]
fn files_that_nest_too_deep_or_multiply_past_the_limit_are_refused() {
    let (folder, _) = Folder::new();
    for level in 1..=33 {
        let inner = |stem: &str| if level == 1 { "gait".to_owned() } else { format!("{stem}{}", level - 1) };
        folder.write_user(&format!("deep{level}"), &[&inner("deep")]);
        folder.write_user(&format!("wide{level}"), &[inner("wide").as_str(); 10]);
    }
    assert_eq!(folder.errors("deep32"), [""; 0]);
    assert_mentions(&folder.errors("deep33")[0], &["32 files deep"]);
    assert_mentions(&folder.errors("wide20")[0], &["2000000 items"]);
}

#[test]
fn files_that_would_be_copied_too_often_are_refused_before_any_is() {
    let (folder, _) = Folder::new();
    folder.write_user("twice0", &[]);
    for level in 1..=31 {
        folder.write_user(&format!("twice{level}"), &[format!("twice{}", level - 1).as_str(); 2]);
    }
    // One item of a megabyte, a thousand times.
    let tag = "x".repeat(1 << 20);
    fs::write(folder.at("bulky"), format!("(version: 1, slots: {{\"s\": Slot(name: \"{tag}\")}})")).unwrap();
    folder.write_user("many", &["bulky"; 1000]);
    // One of the two would fit.
    folder.write_user("uneven", &["twice10", "twice18"]);

    // `twiceN` has 4 × 2^N items, which is within their limit up to 18.
    for (name, limit) in
        [("twice18", "500 MB"), ("many", "500 MB"), ("uneven", "500 MB"), ("twice31", "2000000 items")]
    {
        let project = Project::open(&folder.at(name)).unwrap();
        assert_mentions(&problems(&project, Severity::Error)[0], &[limit, "Use fewer"]);
        assert_eq!(project.document().items().len(), project.document().own_items().count(), "{name}");
    }
    // Each of the 2^9 - 2 uses has the item for its graph and each of the 2^8 - 1 outer ones two nodes, beside the
    // outermost graph and its dataset.
    let project = Project::open(&folder.at("twice8")).unwrap();
    assert_eq!(project.document().items().len(), 510 + 2 * 255 + 2);
}

#[test]
fn choosing_a_file_wires_it_up_in_one_step_and_saving_elsewhere_keeps_it() {
    let (folder, _) = Folder::new();
    let mut project = Project::for_model(&folder.0.path().join("mannequin.glb")).unwrap();
    let add = |edit: &mut Transaction<'_>| {
        let node = edit.add(&Scope::root(), Subgraph::default());
        edit.update(&Key::root(), |graph: &mut limber_document::kinds::Graph| {
            graph.pose = node.clone().into()
        })?;
        Ok(node)
    };
    let node = project.edit("Add", None, add).unwrap();
    let before = project.document().to_text();
    project.choose_graph_file(&node, &folder.at("burden")).unwrap();
    assert_eq!(states_at_speed(&project, 1.0), ["Free", "Free/Move"]);
    let slots = project.document().all::<Slot>(&Scope::Slots).map(|(_, slot)| &slot.name);
    assert!(slots.filter(|name| name.ends_with("walk")).eq(["burden/free/walk", "burden/laden/walk"]));
    let laden_walk = within("laden-gait", "walk-slot").within(&node);
    assert_eq!(project.document().cell(&key("default"), &laden_walk).clip, Some("walk_heavy"));

    project.undo();
    assert_eq!(
        (project.document().to_text(), project.document().item(&laden_walk).is_none()),
        (before, true)
    );
    project.redo();
    fs::create_dir(folder.0.path().join("moved")).unwrap();
    project.save(&folder.at("moved/user")).unwrap();
    assert_eq!(
        states_at_speed(&Project::open(&folder.at("moved/user")).unwrap(), 1.0),
        ["Free", "Free/Move"]
    );
}

#[test]
fn a_copy_of_the_node_keeps_its_clips_and_a_copy_from_inside_is_ordinary_nodes() {
    let (folder, mut project) = Folder::new();
    let tire = |edit: &mut Transaction<'_>| {
        let tired = edit.derive_dataset(&key("default"), "tired")?;
        edit.fill(&tired, &within("laden-gait", "jog-slot"), Some(Fill::Cleared)).map(|()| tired)
    };
    let tired = project.edit("Derive", None, tire).unwrap();
    let mut paste = |what: Key, scope: Scope| {
        let text = project.document().copy(&[what], folder.0.path()).unwrap();
        project
            .edit("Paste", None, |edit| edit.paste(&text, folder.0.path(), &scope, Default::default()))
            .unwrap()
            .remove(0)
    };
    let node = paste(key("laden-gait"), key("free").scope(Part::Pose));
    let state = paste(within("free-gait", "move"), key("body").scope(Part::States));
    let document = project.document();
    assert_eq!(document.cell(&key("default"), &key("walk-slot").within(&node)).clip, Some("walk_heavy"));
    assert_eq!(document.cell(&tired, &key("jog-slot").within(&node)).clip, None);
    assert_eq!([&key("laden-gait"), &node].map(|node| document.title(node)), ["laden", "laden 2"]);
    assert_eq!(document.subtree(&state).iter().filter(|key| document.get::<Clip>(key).is_some()).count(), 3);
    assert_eq!(problems(&project, Severity::Error), [""; 0]);
}

#[test]
fn a_node_pasted_in_another_folder_still_uses_the_same_file() {
    let (folder, _) = Folder::new();
    folder.write_user("parts/user", &["../gait"]);
    folder.write_user("outer", &["parts/user"]);
    folder.write_user("far/away/empty", &[]);
    for (source, node) in
        [("burden", key("free-gait")), ("parts/user", key("n0")), ("outer", within("n0", "n0"))]
    {
        let source = Project::open(&folder.at(source)).unwrap();
        let text = source.document().copy(&[node], source.folder()).unwrap();
        for (target, path) in [("burden", "gait.graph.ron"), ("far/away/empty", "../../gait.graph.ron")] {
            let mut target = Project::open(&folder.at(target)).unwrap();
            let home = target.folder().to_owned();
            let paste =
                |edit: &mut Transaction<'_>| edit.paste(&text, &home, &Scope::root(), Default::default());
            let pasted = target.edit("Paste", None, paste).unwrap().remove(0);
            assert_eq!(target.document().get::<Subgraph>(&pasted).unwrap().file, path);
            assert!(target.document().item(&key("move").within(&pasted)).is_some());
        }
    }
}
