//! Every error and warning, each on the item that it concerns.

use limber_document::Severity::{Error, Warning};
use limber_document::edit::Transaction;
use limber_document::markup::ClipMarkup;
use limber_document::{Kind, Problem, Scope, Severity, Topic, compile};
use limber_runtime::Graph;
use limber_testing::{Sketch, assert_mentions, key};

const CLIPS: &str = "
    clip A 0 0 1\n clip B 0 0 1\n clip Add 0 1 1 additive: RestPose
    clip Walk 0 0 1 markers: [(id: 'left'), (id: 'right', time: 0.5)]
";
const TWO: &str = "state m A pose: @A\n state m B pose: @B\n";

fn problems(script: &str) -> Vec<Problem> {
    let build = Sketch::new(&format!("{CLIPS}{}", script.replace("TWO", TWO))).build();
    let export = build.export(&key("default"));
    assert_eq!(export.is_none(), build.problems.iter().any(|problem| problem.blocks(&key("default"))));
    export.inspect(|bytes| drop(Graph::from_bytes(bytes).unwrap()));
    build.problems
}

/// Each case is a graph, the item of its only problem of this severity, and words from the message.
#[track_caller]
fn assert_found(severity: Severity, cases: &[(&str, &str, &str)]) {
    for (script, item, words) in cases {
        let all = problems(script);
        let found: Vec<&Problem> = all.iter().filter(|problem| problem.severity <= severity).collect();
        let is_it =
            |it: &Problem| it.severity == severity && it.key == key(item) && it.message.contains(words);
        assert!(matches!(found[..], [only] if is_it(only)), "{script}\n{all:#?}");
    }
}

#[test]
fn wires_and_settings() {
    assert_found(
        Error,
        &[
            ("result <it=SpeedScale()>", "it", "not connected"),
            ("result <it=Clip()>", "it", "not set"),
            ("result <it=Clip(slot: 'lost')>", "it", "does not exist"),
            ("Bool b\n result <it=Clip(slot: 'b')>", "it", "not a slot"),
            ("Bool b\n result <it=SpeedScale(pose: @A, scale: $b)>", "it", "takes a float"),
            ("TWO way A B\n state m C pose: 'clip-A'", "C", "another canvas"),
            ("result @A(speed: NaN)", "clip-A", "Set it between"),
            ("result <it=RangeBlend()>", "it", "No pose"),
            ("result <it=Selector(options: [])>", "it", "No pose"),
            (
                "result <RangeBlend(inputs: [(pose: @A), (pose: 'clip-A', at: 1)])>",
                "clip-A",
                "only one input",
            ),
            ("result <it=SpeedScale(pose: 'it')>", "it", "itself"),
            ("result <SpeedScale(pose: @A, scale: <it=Abs(value: <Abs(value: 'it')>)>)>", "it", "itself"),
            ("result <SpeedScale(pose: @A, scale: <it=TimeInState()>)>", "it", "reads a state"),
            ("result <it=VelocityBlend(clips: [<SpeedScale(pose: @A)>])>", "it", "not a clip node"),
            (
                "result <SpeedScale(pose: @A, scale: <TargetAngle(target: <it=JointTarget(joint: 'tail')>)>)>",
                "it",
                "`tail`",
            ),
            (
                "result <Selector(options: [(pose: <GraphSlot(name: 'x')>), (pose: <it=GraphSlot(name: 'x')>)])>",
                "it",
                "Rename",
            ),
            ("result @A\n item nobody/pose it Not()", "it", "no item"),
            ("TWO item m/states it Not()", "it", "cannot lie"),
        ],
    );
}

#[test]
fn parameters_masks_and_datasets() {
    assert_found(
        Error,
        &[
            ("result @A\n Virtual v value: <Not(input: $v)>", "v", "itself"),
            ("result @A\n Virtual v value: <it=Finished()>", "it", "virtual parameter"),
            ("result @A\n Virtual v value: <it=EventPresent(ids: ['x'])>", "it", "virtual parameter"),
            ("result @A\n Virtual v gives: Float, value: <it=Hold()>", "it", "virtual parameter"),
            ("result @A\n Bool b\n item parameters it Float(name: 'b')", "it", "Rename"),
            ("result @A\n item parameters it Float(name: ' ')", "it", "empty"),
            ("result @A\n Float f default: inf", "f", "finite"),
            ("result @A\n Mask it weights: {'arm': 2}", "it", "between 0 and 1"),
            ("result @A\n Dataset it parent: 'it'", "it", "itself"),
            ("result @A\n Dataset it slots: {'lost': Cleared}", "it", "not a slot"),
            ("result @A\n Dataset d slots: {'slot-A': Clip('Wlak')}", "slot-A", "`Walk`"),
            ("result @Odd\n clip Odd 0 0 1 additive: OtherClip", "slot-Odd", "reference clip"),
            ("result @Odd\n clip Odd 0 0 1 start: 0.8, end: 0.2", "slot-Odd", "`Odd`"),
        ],
    );
}

#[test]
fn machines_and_layers() {
    assert_found(
        Error,
        &[
            ("TWO state m Off off: true", "Off", "inside a layer"),
            ("TWO item m/states twin State(name: 'A')", "twin", "Rename"),
            ("TWO way A B\n item m/states it Conduit(from: 'A', to: 'B')", "it", "same states"),
            ("TWO way A B window: (from: 0.8, to: 0.2)", "A-B", "closes before"),
            ("TWO way A B length: -1", "A-B", "0 or more"),
            (
                "TWO state m C pose: #inner\n state inner D pose: @A\n global m D",
                "to-D",
                "state of this machine",
            ),
            ("result <it=StateMachine()>\n item it/states S State(name: 'S')", "it", "no entry state"),
            ("result <it=VelocityBlend(clips: [@A, @B])>", "it", "travel velocity"),
            ("result @Add", "root", "additive"),
            ("TWO state m C pose: @Add", "m", "mixes"),
            ("result <it=RangeBlend(inputs: [(pose: @A), (pose: @Add, at: 1)])>", "it", "mixes"),
            ("result <LayerBlend(base: @A, layers: [<it=Layer(source: @Add)>])>", "it", "is additive"),
            (
                "result <LayerBlend(base: @A, layers: [<it=Layer(source: @B, mode: Additive)>])>",
                "it",
                "full pose",
            ),
        ],
    );
}

#[test]
fn warnings() {
    assert_found(
        Warning,
        &[
            ("TWO", "B", "Nothing leads"),
            ("TWO way A B condition: false", "B", "Give the way to it a condition"),
            ("TWO global m B\n block A B", "B", "Nothing that can start leads"),
            ("TWO way A B\n block B A", "B~A", "no transitions"),
            (
                "TWO global m B window: ()\n state m C pose: @A\n way A C\n item A~C/logic it Transition()",
                "it",
                "never starts",
            ),
            (
                "TWO Bool b\n way A B condition: $b\n item A~B/logic it Transition(condition: $b)",
                "it",
                "never starts",
            ),
            (
                "TWO Bool b\n global m B condition: $b\n item m/global it Transition(to: 'B', condition: $b)",
                "it",
                "never starts",
            ),
            ("TWO way A B length: 0\n way B A length: 0", "A", "A to B to A"),
            ("TWO way A B condition: <it=EventPresent(ids: ['never'])>", "it", "`never`"),
            (
                "state m A pose: @Walk\n state m B pose: @B\n way A B condition: <it=Finished()>",
                "it",
                "never finishes",
            ),
            ("TWO way A B\n Float spare", "spare", "Nothing uses"),
            ("result @A\n slot B", "slot-B", "Nothing uses"),
            ("result <it=RangeBlend(inputs: [(pose: @A), (pose: @Walk, at: 1)])>", "it", "pair up"),
            ("state m A pose: @A\n state m B pose: @Walk\n way A B synchronised: true", "A", "pair up"),
            (
                "result <it=LayerBlend(base: @A, layers: [<Layer(source: @Walk, synchronised: true)>])>",
                "it",
                "pair up",
            ),
            ("result <it=RangeBlend(inputs: [(pose: @A), (pose: @B)])>", "it", "Two inputs"),
            ("TWO way A B\n Dataset bare slots: {'slot-B': Cleared}", "B", "no clip"),
            ("state m A pose: @A\n state m B\n way A B", "B", "plays nothing"),
            ("result @Empty", "root", "rest pose"),
            ("result None", "root", "rest pose"),
            ("result #m", "m", "no states"),
            ("result @A\n Mask it weights: {'tail': 1}", "it", "`tail`"),
            (
                "result <SpeedScale(pose: @A, scale: <TargetAngle(target: <it=JointTarget(joint: 'arm')>)>)>",
                "it",
                "last pose",
            ),
        ],
    );
}

#[test]
fn sound_graphs_have_no_problems() {
    for script in [
        "TWO entry m B",
        // The first global transition does not apply in its own target, nor where it is blocked.
        "TWO Bool b\n global m A condition: $b\n global m B condition: $b",
        "TWO Bool b\n state m C pose: @A\n global m B condition: $b, restart: true\n global m C condition: $b\n block A B\n way C B window: ()",
        "TWO way A B window: ()\n way A B length: 0\n way B A condition: <Finished()>",
        // The second starts while B is still blending out, when the first is skipped.
        "TWO Bool b\n way A B condition: $b\n way A B condition: $b, forced: true",
        "result <GraphSlot(name: 'seat')>",
        "result <PoseSlot(name: 'scene')>",
        "result @A\n item root/pose loose SpeedScale()",
        "result <LayerBlend(base: @A, layers: [<Layer(source: #m, mode: Additive)>])>
         state m Off off: true\n state m On pose: @Add\n way Off On",
    ] {
        assert_eq!(problems(script), [], "{script}");
    }
}

#[test]
fn one_pass_finds_everything_with_errors_first() {
    let found = problems(
        "Float spare
         state m A pose: <blend=RangeBlend(value: <id=IdToFloat()>, inputs: [(pose: <empty=Clip()>), (pose: @A(speed: 1e9), at: 1)])>
         state m B pose: <LayerBlend(layers: [<Layer(source: <deep=SpeedScale()>)>])>
         state m C pose: @Walk\n way A C length: -1\n Dataset d slots: {'slot-Walk': Clip('Gone')}",
    );
    let mut errors: Vec<&str> =
        found.iter().take_while(|it| it.severity == Error).map(|it| it.key.as_str()).collect();
    errors.sort();
    assert_eq!(errors, ["A-C", "LayerBlend", "clip-A", "deep", "empty", "id", "slot-Walk"]);
    assert!(["spare", "B"].iter().all(|item| found.iter().any(|problem| problem.key == key(item))));
}

#[test]
fn a_datasets_problem_names_it_and_blocks_only_its_export() {
    let sketch = Sketch::new(&format!(
        "{CLIPS} state m Ground pose: #inner\n state inner Move pose: <it=RangeBlend(inputs: [(pose: @A), (pose: @B, at: 1)])>
         Dataset odd slots: {{'slot-B': Clip('Add')}}\n Dataset odder parent: 'odd'"
    ));
    let build = sketch.build();
    assert_mentions(build.problems[0].text(&sketch.document), &["datasets odd, odder", "`Add`"]);
    assert_eq!(sketch.document.path(&build.problems[0].key), "Ground/Move/Range blend");
    assert_eq!(["default", "odd"].map(|dataset| build.export(&key(dataset)).is_some()), [true, false]);
}

#[test]
fn a_missing_model_or_clip_is_one_problem() {
    let mut sketch = Sketch::new(&format!("{CLIPS}{TWO} way A B"));
    let build = compile(&sketch.document, Err("It is missing."));
    assert_eq!((build.problems.len(), build.export(&key("default"))), (1, None));
    let markup = ClipMarkup { looping: Some(true), ..ClipMarkup::default() };
    sketch.edit(|edit| {
        edit.set_markup("Gone", markup);
        Ok(())
    });
    assert_mentions(&sketch.build().problems[0].message, &["`Gone`", "kept"]);
}

#[test]
fn every_kind_with_its_default_settings_is_reported_or_plays() {
    let sketch = Sketch::new(&format!("{CLIPS}{TWO} way A B"));
    for kind in Kind::all() {
        let scopes = ["root/pose", "m/states", "m/entry", "m/global", "A/layer", "A~B/logic"];
        for scope in scopes.map(|scope| scope.parse().unwrap()).into_iter().chain([Scope::Parameters]) {
            let mut document = sketch.document.clone();
            let added = Transaction::apply(&mut document, |edit| Ok(edit.add(&scope, kind.clone()))).unwrap();
            let build = compile(&document, Ok(&sketch.assets));
            let reported = build.problems.iter().any(|it| it.key == added && it.severity == Error);
            assert!(reported || kind.fits(&document, &scope), "{kind:?} in {scope}");
            build.export(&key("default")).inspect(|bytes| drop(Graph::from_bytes(bytes).unwrap()));
        }
    }
}

#[test]
fn markup_outside_its_clip_is_reported() {
    let left_out = |markup: &str| {
        let found = problems(&format!("result @M\n clip M 0 0 1 {markup}"));
        assert!(found.iter().all(|it| it.severity == Warning && it.topic == Topic::Markup("M".into())));
        found.into_iter().map(|problem| problem.message).collect::<Vec<_>>()
    };
    for (markup, words) in [
        (
            "events: [(id: 'hit', time: 1.5)]",
            "event `hit` at 1.5 s is outside the clip `M`, which plays from 0 to 1 s",
        ),
        ("events: [(id: 'hit', time: -0.5, length: 0.25)]", "event `hit` at -0.5 s"),
        ("markers: [(id: 'left', time: 2)]", "sync marker `left` at 2 s"),
        ("end: 0.5, events: [(id: 'hit', time: 0.75)]", "widen the trim"),
    ] {
        let found = left_out(markup);
        assert_eq!(found.len(), 1, "{markup}");
        assert_mentions(&found[0], &[words, "Clips panel"]);
    }
    for markup in [
        "events: [(id: 'first'), (id: 'last', time: 1)], markers: [(id: 'left', time: 1)]",
        "events: [(id: 'partly', time: 0.75, length: 1)]",
        "end: 2, events: [(id: 'held', time: 1.5)]",
    ] {
        assert_eq!(left_out(markup), [""; 0]);
    }
}

#[test]
fn empty_ids_and_space_around_names_are_reported() {
    assert_found(
        Warning,
        &[
            (
                "result @M\n clip M 0 0 1 events: [(time: 0.5)]",
                "root",
                "event at 0.5 s in the clip `M` has an empty ID",
            ),
            (
                "result @M\n clip M 0 0 1 markers: [(id: ' ')]",
                "root",
                "sync marker at 0 s in the clip `M` has an empty",
            ),
            (
                "result @M\n clip M 0 0 1 curves: [(keys: [()])]",
                "root",
                "curve in the clip `M` has an empty ID",
            ),
            (
                "result @M\n clip M 0 0 1 events: [(id: 'hit ')]",
                "root",
                "`hit ` in the clip `M` ends with a space",
            ),
            (
                "result @M\n clip M 0 0 1 markers: [(id: ' left')]",
                "root",
                "` left` in the clip `M` starts with a space",
            ),
            ("result @M\n clip M 0 0 1 curves: [(id: 'blink ')]", "root", "curve `blink `"),
            ("TWO Id i\n way A B condition: <it=IdIs(id: $i, one_of: ['x', ''])>", "it", "ID is empty"),
            (
                "Id i\n result <SpeedScale(pose: @A, scale: <it=IdToFloat(id: $i, table: [()])>)>",
                "it",
                "ID is empty",
            ),
            (
                "TWO Id i\n way A B condition: <it=IdIs(id: $i, one_of: ['x '])>",
                "it",
                "ID `x ` ends with a space",
            ),
            (
                "TWO Id i default: ' x'\n way A B condition: <IdIs(id: $i, one_of: ['x'])>",
                "i",
                "starts with a space",
            ),
            ("TWO way A B condition: <IdIs(id: <it=Name()>, one_of: ['x'])>", "it", "ID is empty"),
            ("state m A pose: @A, tags: ['busy ']", "A", "ID `busy ` ends"),
            (
                "TWO item parameters it Bool(name: 'b ')\n way A B condition: $it",
                "it",
                "name `b ` ends with a space",
            ),
            ("result @A\n item datasets it Dataset(name: ' big')", "it", "name ` big` starts with a space"),
            ("result <it=PoseSlot(name: 'scene\\t')>", "it", "ends with a space"),
            (
                "result @A\n Dataset big\n item datasets it Dataset(name: 'Big')",
                "it",
                "`Big` and `big` differ only in",
            ),
        ],
    );
    assert_found(Error, &[("state m A pose: @A, tags: ['']", "A", "is empty")]);
    // An empty default, a space inside a name, and a node that nothing is wired from yet.
    let fine =
        "TWO Id i\n way A B condition: <IdIs(id: $i, one_of: ['high kick'])>\n item A/pose loose IdIs()";
    assert_eq!(problems(fine), []);
    assert_eq!(problems("TWO Request r\n way A B condition: <Not(input: <IdIs(id: $r)>)>"), []);
    assert_eq!(problems("TWO Id i\n way A B condition: <IdIs(id: $i)>"), []);
}
