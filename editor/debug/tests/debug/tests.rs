//! Graph tests: their files, their failures, and making them from recordings.

use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use limber_debug::test::{Bench, Case, Coverage, Draft, GraphTest, Report, Step, draft, junit};
use limber_debug::{HeadlessCharacter, Recording, Replay};
use limber_document::{Build, Key};
use limber_project::{Project, samples};
use limber_runtime::{Detail, Instance, Value};
use limber_testing::assert_mentions;

use super::no_physics;

struct Sample {
    folder: tempfile::TempDir,
    project: Project,
    build: Build,
}

impl Sample {
    fn new(name: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let project = Project::open(&samples::find(name).unwrap().write(folder.path()).unwrap()).unwrap();
        Self { build: project.build(), project, folder }
    }

    fn bench(&self) -> Bench<'_> {
        Bench { project: &self.project, build: &self.build, physics: &no_physics }
    }

    fn run(&self, script: &str) -> Report {
        self.bench().run(&read(script).unwrap(), self.folder.path())
    }

    fn failures(&self, script: &str) -> Vec<String> {
        self.run(script)
            .failures
            .into_iter()
            .map(|failure| format!("{}: {}", failure.step, failure.message))
            .collect()
    }

    /// Frames of uneven length, as a window gives them.
    fn record(&self, frames: usize, mut inputs: impl FnMut(usize, &mut Instance)) -> Recording {
        let mut character = HeadlessCharacter::new(
            Instance::new(self.build.loaded(&Key::default_dataset()).unwrap()),
            no_physics(),
        );
        character.recording = Some(Recording::default());
        for frame in 0..frames {
            inputs(frame, &mut character.instance);
            character.step([0.015, 0.019, 0.016][frame % 3], Detail::Full).unwrap();
        }
        character.recording.unwrap()
    }

    fn draft(&self, recording: &Recording, frames: Range<usize>) -> Draft {
        let made = draft(
            &self.bench(),
            recording,
            &mut Replay::of(recording, Vec::new()),
            frames,
            self.folder.path(),
        )
        .unwrap();
        let reread = GraphTest::from_text(Path::new("made"), &made.test.to_text()).unwrap();
        assert_eq!(reread, made.test);
        assert_eq!(self.bench().run(&reread, self.folder.path()).failures, []);
        made
    }
}

fn read(script: &str) -> Result<GraphTest, String> {
    let text = format!("(\n version: 1,\n graph: \"g\",\n script: [{}],\n)", script.replace('\'', "\""));
    GraphTest::from_text(Path::new("it.test.ron"), &text).map_err(|error| error.to_string())
}

#[test]
fn expectations_hold_or_say_why_not() {
    let it = Sample::new("locomotion");
    // 2 s at 1.4 m/s, less half of the blend from idle.
    let walk = "Set('speed', 1.4), Play(120), State('Move'), NotState('Idle'), Event('step_left')";
    assert_eq!(it.failures(&format!("{walk}, Travelled(metres: 2.65, within: 0.15)")), [""; 0]);

    let slow = it.failures("Set('speed', 0.08), Play(10), State('Move'), Event('step_left'), Travelled(metres: 1.0, within: 0.1)");
    assert_eq!(
        slow[0].lines().collect::<Vec<_>>(),
        [
            "3: State(\"Move\") at frame 9: the current states are: Idle.",
            "At frame 0, Starting in Idle was chosen: it is the entry state, and no override held.",
            "At frame 9, Idle to Move did not fire: speed is 0.08, needs more than 0.1.",
        ]
    );
    assert_mentions(&slow[1], &["4: ", "the events in frames 0 to 9 were: none", "Idle at frame 0"]);
    assert_mentions(&slow[2], &["5: ", "it has travelled 0 m"]);
    let moving = it.failures("Play(5), Set('speed', 2), Play(5), NotState('Move'), Joint(name: 'head', at: (0.0, 9.0, 0.0), within: 1.0)");
    assert_mentions(&moving[0], &["At frame 5, Idle to Move fired: speed is 2, which is more than 0.1."]);
    assert_mentions(&moving[1], &["it is at (", " m away"]);
}

#[test]
fn a_misspelt_name_fails_and_never_passes() {
    let it = Sample::new("locomotion");
    for (step, cure) in [
        ("NotState('Mvoe')", "The nearest is `Move`"),
        ("NoEvent('step_lft')", "there is no event `step_lft`"),
        ("Set('sped', 1)", "The nearest is `speed`"),
        ("Set('speed', true)", "Write a number"),
        ("Dataset('hevy')", "heavy"),
        ("Joint(name: 'haed', at: (0.0, 0.0, 0.0), within: 9.0)", "The nearest is `head`"),
    ] {
        assert_mentions(&it.failures(&format!("Play(1), {step}, State('Idle')"))[0], &[cure]);
    }
}

#[test]
fn a_file_that_could_not_be_a_test_is_refused() {
    for (script, cure) in [
        ("Play(1)", "expects nothing"),
        ("State('A')", "Put Play(1) before it"),
        ("Play(4000000000), State('A')", "Split it"),
        ("Play(1), Travelled(metres: 1.0, within: NaN)", "0 or more"),
        ("Ply(1)", "it.test.ron:4:"),
    ] {
        assert_mentions(read(script).unwrap_err(), &["it.test.ron", cure]);
    }
}

#[test]
fn coverage_lists_what_no_test_reached() {
    let it = Sample::new("locomotion");
    let mut coverage = Coverage::new(it.project.document(), &it.build);
    coverage.add(it.run("Play(1), State('Idle')").replay.lanes());
    assert_eq!(
        coverage.unreached(it.project.document()),
        ["state Move", "transition Idle to Move", "transition Move to Idle"]
    );
    coverage.add(it.run("Play(1), Set('speed', 1), Play(1), State('Move')").replay.lanes());
    assert_eq!(
        (coverage.total, coverage.unreached(it.project.document())),
        (4, vec!["transition Move to Idle".to_owned()])
    );
}

#[test]
fn a_sliders_drag_becomes_a_few_lines() {
    let it = Sample::new("locomotion");
    let speed = |frame: usize| (frame as f32 * 0.04 - 1.0).clamp(0.0, 2.0) * f32::from(frame < 200);
    let recording =
        it.record(300, |frame, hero| hero.set_value("speed", Value::Float(speed(frame))).unwrap());
    let Draft { test, is_faithful } = it.draft(&recording, 0..300);
    let states: Vec<&str> = test
        .script
        .iter()
        .filter_map(|step| if let Step::State(path) = step { Some(&**path) } else { None })
        .collect();
    assert_eq!(
        (is_faithful, &*test.graph, states),
        (true, "locomotion.graph.ron", vec!["Idle", "Move", "Idle"])
    );
    assert!(
        test.script.len() < 25 && test.script.contains(&Step::Event("step_left".into())),
        "{}",
        test.to_text()
    );

    // A stretch in mid-character needs only the speed that it found.
    let middle = it.draft(&recording, 150..180);
    assert!(
        middle.is_faithful
            && middle.test.to_text().contains("[\n        Set(\"speed\", 2.0),\n        Play("),
        "{}",
        middle.test.to_text()
    );
}

#[test]
fn a_stretch_that_depends_on_an_earlier_trigger_takes_that_in() {
    let it = Sample::new("jump");
    let trigger = it
        .build
        .loaded(&Key::default_dataset())
        .unwrap()
        .parameters()
        .iter()
        .find(|info| info.is_fleeting())
        .unwrap()
        .name
        .clone();
    let recording = it.record(80, |frame, hero| {
        if frame == 20 {
            hero.set_value(&trigger, Value::Bool(true)).unwrap()
        }
    });
    let Draft { test, is_faithful } = it.draft(&recording, 30..50);
    assert!(is_faithful && test.script.contains(&Step::Fire(trigger)), "{}", test.to_text());
}

#[test]
fn names_stay_text_in_junit_xml() {
    let case = |name: &str, failures: &[&str]| Case {
        suite: "a&b".into(),
        name: name.into(),
        time: Duration::from_millis(250),
        failures: failures.iter().map(|&text| text.into()).collect(),
    };
    let xml = junit(&[case("a\u{1b}b\u{ffff}\nc", &[]), case("\"><x", &["1 < 2\u{1}\n]]>"])]);
    assert_mentions(
        xml,
        &[
            r#"<testsuite name="a&amp;b" tests="2""#,
            r#"failures="1" time="0.500">"#,
            "name=\"a\u{fffd}b\u{fffd}\u{fffd}c\"",
            r#"name="&quot;&gt;&lt;x""#,
            "<failure message=\"1 &lt; 2\u{fffd}\">1 &lt; 2\u{fffd}\n]]&gt;</failure>",
        ],
    );
}
