//! The samples as files: canonical, free of problems, tidy, and written out whole.

use std::fs;
use std::path::PathBuf;

use glam::Vec2;
use limber_document::arrange::{Frame, Frames};
use limber_document::kinds::{Comment, Conduit, GraphSlot, PoseSlot, StateMachine};
use limber_document::{Document, Key, Part, Scope, Spot, arrange};
use limber_project::{Project, samples};

use super::{path_of, sample};

fn projects() -> impl Iterator<Item = (PathBuf, Project)> {
    let paths = samples::ALL.iter().map(|sample| path_of(sample.name, sample.name));
    paths
        .chain([path_of("bench", "sitting"), path_of("burden", "gait")])
        .map(|path| (path.clone(), Project::open(&path).unwrap()))
}

fn canvases(document: &Document) -> impl Iterator<Item = Scope> {
    document.items().flat_map(|(key, item)| item.kind.parts().iter().map(|&part| key.scope(part)))
}

#[test]
fn each_is_canonical_and_has_no_problems() {
    for (path, project) in projects() {
        assert_eq!(project.document().to_text(), fs::read_to_string(&path).unwrap(), "{path:?}");
        assert_eq!(project.build().problems, [], "{path:?}");
    }
}

#[test]
fn parameters_have_their_documented_names_and_types() {
    let expected = [
        (
            "hero",
            "float speed, bool crouch, bool slide, trigger jump, float distance, id attack, id action, target look, target hand, float height",
        ),
        ("locomotion", "float speed"),
        ("combat", "id attack"),
        ("slide", "bool crouch, bool slide"),
        ("jump", "trigger jump, float distance"),
        ("layers", "float speed, id action"),
        ("strafe", "float direction, float speed, float aim_yaw, float aim_pitch"),
        ("reach", "target look, target hand, float height"),
        (
            "hills",
            "float speed, float left height, vector left normal, float right height, vector right normal",
        ),
        (
            "footwork",
            "float speed, float locking, id emote, float left height, vector left normal, float right height, vector right normal",
        ),
        ("roam", "vector velocity, trigger attack"),
        ("vault", "trigger go, trigger turn, target land, float angle"),
        ("ragdoll", "trigger hit, trigger die"),
        ("springs", "float speed, trigger twirl, vector wind"),
        (
            "pet",
            "float activation, bool may_sleep, trigger next, trigger previous, bool pressed, bool dragged",
        ),
        ("flee", "float speed"),
        ("burden", "float speed, bool laden"),
        ("bench", "bool use"),
        ("windmill", "id state, float wind"),
    ];
    assert!(samples::ALL.iter().map(|sample| sample.name).eq(expected.map(|(name, _)| name)));
    for (name, parameters) in expected {
        let found: Vec<_> =
            sample(name).parameters().iter().map(|it| format!("{} {}", it.kind, it.name)).collect();
        assert_eq!(found.join(", "), parameters);
    }
}

#[test]
fn each_opens_on_a_comment_and_every_comment_fits_its_box() {
    const PADDING: f32 = 10.0;
    const LETTER: Vec2 = Vec2::new(6.3, 16.0);
    for (path, project) in projects() {
        let document = project.document();
        assert!(
            document.all::<Comment>(&document.entrance(&Key::root()).unwrap()).next().is_some(),
            "{path:?}"
        );
        for comment in document.items().filter_map(|(key, _)| document.get::<Comment>(key)) {
            let room = ((Vec2::new(comment.width, comment.height) - 2.0 * PADDING) / LETTER).as_uvec2();
            let (lines, _) = comment.text.split(' ').fold((1, 0), |(lines, used), word| {
                let length = word.len() as u32;
                if used + length > room.x { (lines + 1, length + 1) } else { (lines, used + length + 1) }
            });
            assert!(lines <= room.y, "{path:?}: {}", comment.text);
        }
    }
}

#[test]
fn no_boxes_overlap() {
    for (path, project) in projects() {
        for canvas in canvases(project.document()) {
            let frames: Vec<_> = arrange::frames(project.document(), &canvas).into_iter().collect();
            for (at, (spot, frame)) in frames.iter().enumerate() {
                let other = frames[..at].iter().find(|other| frame.touches(other.1, 8.0));
                assert_eq!(other, None, "{path:?}: {spot}");
            }
        }
    }
}

/// The conduits and the arrow to the entry state.
fn arrows(document: &Document, machine: &Key) -> Vec<[Spot; 2]> {
    let state = |key: Option<&Key>| Spot::Item(key.unwrap().clone());
    let entry = state(document.get::<StateMachine>(machine).unwrap().entry.get());
    let conduits = document.all::<Conduit>(&machine.scope(Part::States));
    let arrows = conduits.map(|(_, conduit)| [state(conduit.from.get()), state(conduit.to.get())]);
    arrows.chain([[Spot::Box(machine.scope(Part::Entry)), entry]]).collect()
}

fn line(frames: &Frames, arrow: &[Spot; 2]) -> [Vec2; 2] {
    arrow.each_ref().map(|spot| frames[spot].min + frames[spot].size / 2.0)
}

fn cross(one: [Vec2; 2], other: [Vec2; 2]) -> bool {
    let parts =
        |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0;
    parts(one, other) && parts(other, one)
}

/// A line passes through a box if it crosses one of these.
fn diagonals(frame: Frame) -> [[Vec2; 2]; 2] {
    let (min, max) = (frame.min, frame.max());
    [[min, max], [Vec2::new(min.x, max.y), Vec2::new(max.x, min.y)]]
}

#[test]
fn machines_fit_a_small_window_and_their_arrows_cross_nothing() {
    for (path, project) in projects() {
        let document = project.document();
        for canvas in canvases(document).filter(|canvas| canvas.part() == Some(Part::States)) {
            let frames = arrange::frames(document, &canvas);
            let min = frames.values().map(|frame| frame.min).reduce(Vec2::min).unwrap();
            let max = frames.values().map(|frame| frame.max()).reduce(Vec2::max).unwrap();
            assert!((max - min).cmple(Vec2::new(700.0, 330.0)).all(), "{path:?}: {canvas} is {}", max - min);

            let arrows = arrows(document, canvas.owner().unwrap());
            for arrow in &arrows {
                let boxes = frames.iter().filter(|(spot, _)| !arrow.contains(spot));
                let others = arrows.iter().map(|other| line(&frames, other));
                let mut obstacles = boxes.flat_map(|(_, &frame)| diagonals(frame)).chain(others);
                assert!(!obstacles.any(|other| cross(line(&frames, arrow), other)), "{path:?}: {arrow:?}");
            }
        }
    }
}

#[test]
fn written_samples_share_a_folder_and_export_like_their_sources() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path().join("not yet/made");
    for sample in samples::ALL {
        let written = sample.write(&folder).unwrap();
        assert_eq!(written, folder.join(format!("{}.graph.ron", sample.name)));
        let [copy, source] = [written, path_of(sample.name, sample.name)]
            .map(|path| Project::open(&path).unwrap().build().export(&Key::default_dataset()).unwrap());
        assert!(copy == source, "{}", sample.name);
    }

    let bench = Project::open(&folder.join("bench.graph.ron")).unwrap();
    let guest = &bench.document().get::<GraphSlot>(&"bench-graph".parse().unwrap()).unwrap().preview;
    assert_eq!(Project::open(&bench.resolve(guest)).unwrap().build().problems, []);
    let clip = &bench.document().get::<PoseSlot>(&"cutscene-pose".parse().unwrap()).unwrap().preview;
    assert!(bench.assets().unwrap().model().find_clip(clip).is_some());
}

#[test]
fn writing_a_sample_never_replaces_an_edited_file() {
    let (folder, jump) = (tempfile::tempdir().unwrap(), samples::find("jump").unwrap());
    let graph = jump.write(folder.path()).unwrap();
    assert_eq!(jump.write(folder.path()).as_ref(), Ok(&graph));

    let model = folder.path().join("mannequin.glb");
    fs::remove_file(&model).unwrap();
    fs::write(&graph, "edited").unwrap();
    assert_eq!(jump.write(folder.path()).unwrap_err().path, graph);
    assert_eq!(fs::read_to_string(&graph).unwrap(), "edited");
    assert!(!model.exists());
}
