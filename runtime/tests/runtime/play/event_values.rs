//! Events that carry a number, an ID or a joint.

use limber_document::Code;
use limber_runtime::{EventValue, Id};
use limber_testing::{Player, Sketch, play};

const CLIP: &str = "clip A 0 1 1 events: [(id: 'hit', time: 0.1, value: Number(25.5)), (id: 'plain', time: 0.1), \
    (id: 'step', time: 0.1, length: 0.3, value: Id('gravel')), (id: 'spark', time: 0.1, value: Joint('arm'))]";

fn values(it: &Player) -> Vec<Option<EventValue>> {
    it.events().iter().map(|event| event.value).collect()
}

#[test]
fn a_clips_events_carry_their_values_whatever_their_weight_and_to_their_end() {
    let gravel = Some(EventValue::Id(Id::new("gravel")));
    let blend = "<RangeBlend(value: 0.75, synchronised: false, inputs: [(pose: @A), (pose: @B, at: 1)])>";
    let mut it = play(&format!("{CLIP}\n clip B 0 1 1\n result {blend}"));
    let arm = Some(EventValue::Joint(Sketch::ARM as u16));
    assert_eq!(values(it.step(0.2)), [Some(EventValue::Number(25.5)), None, gravel, arm]);
    assert_eq!((it.events()[0].weight, it.name_of(Id::new("gravel"))), (0.25, Some("gravel")));
    assert_eq!(it.step(0.3).step(0.1).heard(), "step-");
    assert_eq!(values(&it), [gravel]);
}

#[test]
fn a_state_and_an_emit_node_carry_values_too() {
    let mut it = play(
        "clip B 0 1 1\n result #m
        state m S pose: <Emit(pose: @B, when: true, id: 'e', value: Joint('leg'))>, tags: ['t'], \
        events: [(id: 'in', when: ElapsedBelow, seconds: 1, value: Number(-2))]",
    );
    let leg = Some(EventValue::Joint(Sketch::LEG as u16));
    assert_eq!(values(it.step(0.1)), [None, Some(EventValue::Number(-2.0)), leg]);
}

#[test]
fn a_snapshot_keeps_the_values_of_reported_and_of_lasting_events() {
    let script = format!("{CLIP}\n result @A");
    let (mut it, mut copy) = (play(&script), play(&script));
    let mut bytes = vec![0; it.step(0.2).snapshot_size()];
    let length = it.save(&mut bytes).unwrap();
    copy.restore(&bytes[..length]).unwrap();
    assert_eq!(copy.events(), it.events());
    // The clip has gone, so the end of its event can only come from the snapshot.
    copy.reload(Sketch::new("clip B 0 1 1\n result @B").graph("default"));
    assert_eq!(values(copy.step(0.1)), [Some(EventValue::Id(Id::new("gravel")))]);
    assert_eq!(copy.name_of(Id::new("gravel")), Some("gravel"));
}

#[test]
fn a_recordings_digest_tells_two_values_apart() {
    let digest = |value: &str| {
        play(&format!("clip A 0 1 1 events: [(id: 'hit', value: {value})]\n result @A"))
            .step(0.1)
            .results_digest()
    };
    assert_ne!(digest("Number(1)"), digest("Number(2)"));
    assert_ne!(digest("Joint('root')"), digest("Nothing"));
}

#[test]
fn a_joint_that_the_model_lacks_is_reported() {
    let problems = |script: &str| Sketch::new(script).build().problems;
    let in_markup = problems("clip A 0 1 1 events: [(id: 'spark', value: Joint('tail'))]\n result @A");
    assert_eq!(in_markup.iter().map(|it| it.code).collect::<Vec<_>>(), [Code::MissingJoint]);
    assert!(["`spark`", "`A`", "`tail`", "Clips panel"].iter().all(|it| in_markup[0].message.contains(it)));
    for (joint, code) in [("tail", Code::MissingJoint), ("", Code::BadSetting)] {
        let found =
            problems(&format!("clip A 0 1 1\n result <Emit(pose: @A, id: 'e', value: Joint('{joint}'))>"));
        assert_eq!(found.iter().map(|it| it.code).collect::<Vec<_>>(), [code]);
    }
}
