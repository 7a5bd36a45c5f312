//! Datasets, empty slots, and changing dataset while playing.

use limber_runtime::SwapError;
use limber_testing::{Player, Sketch, assert_all_near, assert_near, play};

use super::GAITS;
use super::machines::ABC;

#[test]
fn a_dataset_inherits_overrides_and_clears_and_packs_only_what_it_uses() {
    let sketch = Sketch::new(
        "clip A 1 1 1\n clip B 3 3 1\n clip Heavy 9 9 1\n clip Spare 0 0 1\n slot Spare
         Dataset heavy slots: {'slot-A': Clip('Heavy')}
         Dataset hurt parent: 'heavy', slots: {'slot-B': Cleared}
         Dataset twin parent: 'hurt', slots: {'slot-B': Clip('Heavy')}
         result <RangeBlend(value: 0.5, inputs: [(pose: @A), (pose: @B, at: 1)])>",
    );
    for (dataset, clips, x) in
        [("default", "A B", 2.0), ("heavy", "Heavy B", 6.0), ("hurt", "Heavy", 9.0), ("twin", "Heavy", 9.0)]
    {
        let graph = sketch.graph(dataset);
        assert_eq!(graph.dataset(), dataset);
        assert_eq!(graph.clips().map(|clip| clip.0).collect::<Vec<_>>().join(" "), clips);
        assert_near(Player::new(graph).step(0.1).x(), x);
    }
}

#[test]
fn nothing_leads_into_a_state_with_no_pose() {
    let mut it =
        play(&format!("{ABC} state m E pose: @Empty\n entry m E\n way A E\n global m E\n global m B"));
    assert_eq!(it.trace(2, 0.1, Player::state), ["B", "B"]);
}

#[test]
fn with_nothing_left_the_result_is_the_rest_pose() {
    for result in
        ["@Empty", "<RangeBlend(inputs: [(pose: @Empty)])>", "<Selector(options: [(pose: @Empty)])>", "#m"]
    {
        assert_eq!(play(&format!("result {result}")).step(0.1).xs(), [0.0, 0.0, 1.0]);
    }
}

#[test]
fn a_dataset_changes_in_mid_blend() {
    let sketch = Sketch::new(&format!(
        "{ABC} clip Two 2 2 1\n way A B length: 1\n Dataset other slots: {{'slot-A': Clip('Two'), 'slot-B': Clip('C')}}"
    ));
    let mut it = Player::new(sketch.graph("default"));
    it.step(0.0).step(0.5).set_dataset(sketch.graph("other")).unwrap();
    assert_all_near([it.x(), it.step(0.0).x(), it.step(0.5).x()], &[11.0, 11.0, 20.0]);
}

#[test]
fn sync_times_carry_over_without_a_jump() {
    for result in ["@Walk", "<RangeBlend(inputs: [(pose: @Walk)])>"] {
        let sketch = Sketch::new(&format!(
            "{GAITS} Dataset fast slots: {{'slot-Walk': Clip('Run')}}\n result {result}"
        ));
        let mut it = Player::new(sketch.graph("default"));
        it.step(0.75).set_dataset(sketch.graph("fast")).unwrap();
        assert_all_near([it.step(0.1).time_of("Run"), it.ahead()], &[0.35, 0.4]);
    }
}

#[test]
fn a_current_state_that_loses_its_pose_drops_out_and_can_still_be_left() {
    let sketch = Sketch::new(&format!(
        "{ABC} way A B length: 1\n way B C condition: $c, length: 0\n Dataset bare slots: {{'slot-B': Cleared}}"
    ));
    let mut it = Player::new(sketch.graph("default"));
    it.step(0.0).step(0.5).set_dataset(sketch.graph("bare")).unwrap();
    assert_all_near([it.step(0.1).x(), it.on("c").step(0.1).x()], &[0.0, 20.0]);
}

#[test]
fn a_ranged_event_ends_when_its_clip_is_swapped_for_another() {
    let sketch = Sketch::new(
        "clip A 0 0 1 events: [(id: 'a', length: 1)]\n clip B 0 0 1 events: [(id: 'b', length: 1)]
         Dataset other slots: {'slot-A': Clip('B')}\n result @A",
    );
    let mut it = Player::new(sketch.graph("default"));
    it.step(0.1).set_dataset(sketch.graph("other")).unwrap();
    assert_eq!(it.step(0.1).heard(), "a- b+");
}

#[test]
fn an_export_of_another_graph_is_refused() {
    let mut it = play(ABC);
    let other = Sketch::new(&format!("{ABC} way A B")).graph("default");
    assert_eq!(it.step(0.1).set_dataset(other), Err(SwapError::OtherGraph));
    assert_eq!(it.step(0.1).state(), "A");
}

#[test]
fn a_layer_blend_that_loses_its_base_drops_out_with_its_layers() {
    let sketch = Sketch::new(
        "clip A 4 4 1\n clip Base 10 10 1\n clip Over 20 20 1 travel: (0, 0, 1)
         state m A pose: @A
         state m B pose: <LayerBlend(base: @Base, layers: [<Layer(source: @Over, root_motion: true)>])>
         way A B length: 1\n Dataset bare slots: {'slot-Base': Cleared}",
    );
    let mut it = Player::new(sketch.graph("default"));
    it.step(0.0).step(0.4).set_dataset(sketch.graph("bare")).unwrap();
    assert_all_near([it.step(0.1).x(), it.ahead()], &[4.0, 0.0]);
}
