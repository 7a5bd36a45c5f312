//! Different faults, each planted in a sample that is clean without it.

use limber_document::kinds::FindingKind::{self, Flicker, NoPose, Pop, Slide, Stuck, Unreached};

use super::Sample;

struct Fault {
    what: &'static str,
    sample: &'static str,
    /// Each is a text in the sample's graph or markup, and what takes its place.
    edits: &'static [(&'static str, &'static str)],
    kind: FindingKind,
    /// The key of the item that has to be blamed.
    place: &'static str,
}

const FAULTS: [Fault; 25] = [
    Fault {
        what: "a behaviour matrix that does not blend",
        sample: "pet",
        edits: &[(r#"drop: "land", blend: 0.35"#, r#"drop: "land", blend: 0.0"#)],
        kind: Pop,
        place: "life",
    },
    Fault {
        what: "a state that outstays its plugged-in graph",
        sample: "bench",
        edits: &[(r#"condition: "bench-idle-or""#, r#"condition: "bench-idle-not-use""#)],
        kind: NoPose,
        place: "bench",
    },
    Fault {
        what: "a one-shot that does not fade in",
        sample: "footwork",
        edits: &[(r#"mask: "get-upper", shots"#, r#"mask: "get-upper", fade_in: 0.0, shots"#)],
        kind: Pop,
        place: "emotes",
    },
    Fault {
        what: "a step in the weight of a state in a layer",
        sample: "layers",
        edits: &[("(x: 0.4, y: 0.9)", "(x: 0.4, y: 1.0), (x: 0.401)")],
        kind: Pop,
        place: "flinch",
    },
    Fault {
        what: "a clip that never ends",
        sample: "jump",
        edits: &[(r#"slot: "jump-flight-slot")"#, r#"slot: "jump-flight-slot", speed: 0.0)"#)],
        kind: Stuck,
        place: "flight",
    },
    Fault {
        what: "a cut between two attacks",
        sample: "combat",
        edits: &[(r#"is-b", length: 0.15"#, r#"is-b", length: 0.0"#)],
        kind: Pop,
        place: "to-b",
    },
    Fault {
        what: "a blend of two frames, deep in the hierarchy",
        sample: "hero",
        edits: &[(r#"crouched-move-and", length: 0.25"#, r#"crouched-move-and", length: 0.03"#)],
        kind: Pop,
        place: "crouched-move-go",
    },
    Fault {
        what: "a clip whose time wraps in mid-swing",
        sample: "combat",
        edits: &[(
            r#""a-clip": Clip(slot: "attack-a-slot"),"#,
            r#""a-clip": DrivenClip(slot: "attack-a-slot", time: "wrapped"), "elapsed": TimeInState(),
            "wrapped": Remainder(value: "elapsed", step: 0.4),"#,
        )],
        kind: Pop,
        place: "a-clip",
    },
    Fault {
        what: "a layer whose weight snaps at a speed",
        sample: "layers",
        edits: &[(
            r#"source: "actions"),"#,
            r#"source: "actions", weight: "slow"), "slow": SelectFloat(condition: "fast", if_true: 0.0, if_false: 1.0),
            "fast": Compare(a: "pace", b: 4.0), "pace": Parameter(of: "speed"),"#,
        )],
        kind: Pop,
        place: "action-layer",
    },
    Fault {
        what: "a joint offset that a bool switches on",
        sample: "slide",
        edits: &[
            (r#"pose: "body","#, r#"pose: "nod","#),
            (
                r#""body": StateMachine("#,
                r#""nod": JointOffset(pose: "body", turn: (60.0, 0.0, 0.0), weight: "on", joint: "head"),
                "on": SelectFloat(condition: "low", if_true: 1.0, if_false: 0.0), "low": Parameter(of: "crouch"),
                "body": StateMachine("#,
            ),
        ],
        kind: Pop,
        place: "nod",
    },
    Fault {
        what: "root motion at one and a half times the stride",
        sample: "locomotion",
        edits: &[
            (r#"name: "Move", pose: "gaits""#, r#"name: "Move", pose: "hurry""#),
            (r#""gaits": Velo"#, r#""hurry": RootMotion(pose: "gaits", speed_scale: 1.5), "gaits": Velo"#),
        ],
        kind: Slide,
        place: "hurry",
    },
    Fault {
        what: "sync markers on the wrong feet",
        sample: "locomotion",
        edits: &[(
            r#"[(id: "left"), (id: "right", time: 0.3667)]"#,
            r#"[(id: "right"), (id: "left", time: 0.3667)]"#,
        )],
        kind: Slide,
        place: "gaits",
    },
    Fault {
        what: "a layer without its mask",
        sample: "layers",
        edits: &[(r#", mask: "wave-mask""#, "")],
        kind: Slide,
        place: "wave-clip",
    },
    Fault {
        what: "a long blend that takes only its target's root motion",
        sample: "locomotion",
        edits: &[(
            r#""idle-move-above", easing"#,
            r#""idle-move-above", length: 2.0, root_motion: Target, easing"#,
        )],
        kind: Slide,
        place: "idle-move-go",
    },
    Fault {
        what: "lowered hips without IK on one leg",
        sample: "reach",
        edits: &[(r#"TwoBoneIk(pose: "left-leg""#, r#"TwoBoneIk(pose: "crouch-hips""#)],
        kind: Slide,
        place: "crouch-hips",
    },
    Fault {
        what: "a way out that needs a speed below the range",
        sample: "locomotion",
        edits: &[("is: AtMost, b: 0.1", "is: Below, b: 0.0")],
        kind: Stuck,
        place: "move",
    },
    Fault {
        what: "an event that blocks the way out for ever",
        sample: "slide",
        edits: &[("when: ElapsedBelow, seconds: 0.4", "when: ElapsedAbove")],
        kind: Stuck,
        place: "skid",
    },
    Fault {
        what: "a way out whose window closes before the clip ends",
        sample: "vault",
        edits: &[
            (r#""leap-idle-finished": Finished()"#, r#""leap-idle-finished": Parameter(of: "turn")"#),
            (
                r#""leap-idle-finished", easing"#,
                r#""leap-idle-finished", window: (from: 0.7, to: 0.9), easing"#,
            ),
        ],
        kind: Stuck,
        place: "leap",
    },
    Fault {
        what: "thresholds that overlap",
        sample: "locomotion",
        edits: &[("is: AtMost, b: 0.1", "is: AtMost, b: 0.15")],
        kind: Flicker,
        place: "idle-move-go",
    },
    Fault {
        what: "a global transition that restarts while its ID is held",
        sample: "combat",
        edits: &[(r#"is-d", length: 0.15"#, r#"is-d", restart: true, length: 0.15"#)],
        kind: Flicker,
        place: "to-d",
    },
    Fault {
        what: "a way back that forgets one of the attacks",
        sample: "hero",
        edits: &[(
            r#""fight-ground-attacking": Parameter(of: "attacking")"#,
            r#""fight-ground-attacking": IdIs(id: "which", one_of: ["A", "B", "C", "E"]), "which": Parameter(of: "attack")"#,
        )],
        kind: Flicker,
        place: "fight-ground-go",
    },
    Fault {
        what: "an entry state whose slot is empty",
        sample: "jump",
        edits: &[(r#""idle-slot": Clip("idle"),"#, "")],
        kind: NoPose,
        place: "idle",
    },
    Fault {
        what: "a state that stays after its graph is unplugged",
        sample: "bench",
        edits: &[(r#"condition: "turret-idle-or""#, r#"condition: "turret-idle-not-use""#)],
        kind: NoPose,
        place: "turret",
    },
    Fault {
        what: "a transition that an earlier one always beats",
        sample: "hero",
        edits: &[("is: Below, b: 12.5", "is: Below, b: 7.0")],
        kind: Unreached,
        place: "take-off-flight-10m",
    },
    Fault {
        what: "an entry override that waits for a misspelt tag",
        sample: "slide",
        edits: &[(r#"EventPresent(ids: ["crouching"])"#, r#"EventPresent(ids: ["crouched"])"#)],
        kind: Unreached,
        place: "from-crouch",
    },
];

#[test]
fn each_is_found_at_its_place_and_makes_a_test_that_fails_until_it_is_mended() {
    let mut missed = Vec::new();
    for Fault { what, sample, edits, kind, place } in FAULTS {
        let faulty = Sample::edited(sample, edits);
        let findings = faulty.open_findings(0);
        let summary = super::summary(&findings);
        println!("{what}: {summary:?}");
        let Some(finding) = findings.iter().find(|it| it.kind == kind && it.place.as_str() == place) else {
            missed.push((what, summary));
            continue;
        };
        // Without a pose to return to, a jump cannot end either.
        assert!(findings.len() == 1 || (kind == NoPose && sample == "jump"), "{what}: {summary:?}");
        let test = faulty.test_of(finding);
        let failures = faulty.failures(&test);
        assert!(matches!(&failures[..], [only] if only.step == test.script.len()), "{what}: {failures:?}");
        assert_eq!(Sample::edited(sample, &[]).failures(&test), [], "{what}");
    }
    assert!(missed.is_empty(), "{missed:#?}");
}
