//! Five minutes of random wishes, under the settings that the set-up makes. Run with `--nocapture` for the measurements.

use std::path::{Path, PathBuf};

use glam::Vec3;
use limber_document::{Assets, Document};
use limber_import::Model;
use limber_project::Project;
use limber_testing::Player;
use limber_testing::samples::sample;

use super::trial::{Looks, Trial, export, matching_graph, with_takes};
use super::{Walker, sample_file};

/// `scale` is the character's size beside the person whose takes it plays.
fn assert_obeys(name: &str, (document, assets): (&Document, &Assets), takes: &[String], scale: f32) {
    let mut own = Looks::of_takes(document, assets, takes);
    let mut trial =
        Trial::run(&export(document, assets), assets.model().body(), 0, 300.0, [3.0 * scale, scale]);
    let (slide, pop) = (trial.looks.slide(), trial.looks.pop);
    println!("{name}: {} wishes, worst errors {:.2?} of their bounds", trial.wishes, trial.worst);
    println!(
        "  slide {slide:.3} m/s against {:.3}, acceleration {pop:.0} m/s² against {:.0}",
        own.slide(),
        own.pop
    );
    assert_eq!(trial.misses, [""; 0], "{name}");
    assert!(slide <= own.slide() && pop <= 1.5 * own.pop, "{name}");
}

#[test]
fn the_sample_obeys_and_looks_as_its_takes_do() {
    let project = Project::open(&sample_file("roam/roam.graph.ron")).unwrap();
    let assets = project.assets().unwrap();
    let takes = assets.model().clips.iter().map(|clip| clip.name.clone()).filter(|name| name != "attack_a");
    assert_obeys("roam", (project.document(), assets), &Vec::from_iter(takes), 1.0);
}

#[test]
fn after_a_stop_the_sample_settles_into_its_idle() {
    let mut it = Walker { player: Player::new(sample("roam")), controller: Default::default() };
    for speed in [0.0, 1.4, 3.0] {
        it.wish(Vec3::X * speed).play(2.0);
        it.wish(Vec3::ZERO).play(3.0);
        assert!(it.take().0.starts_with("stand"), "{:?}", it.take());
    }
}

fn assert_capture_obeys(model: impl Fn(&Path, &[PathBuf]) -> PathBuf) {
    let corpus = PathBuf::from(std::env::var_os("LIMBER_CORPUS").unwrap());
    let files = std::fs::read_dir(corpus.join("mocap")).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = files.filter(|path| path.extension().is_some_and(|it| it == "bvh")).collect();
    files.sort();
    let model = model(&corpus, &files);
    let (assets, takes) = with_takes(&model, &files);
    let leg_length = |model: &Model| model.body().leg_length().unwrap();
    let scale = leg_length(assets.model()) / (0.01 * leg_length(&Model::load(&files[0]).unwrap()));
    assert_obeys(&model.display().to_string(), (&matching_graph(&assets, &takes), &assets), &takes, scale);
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn capture_on_its_own_skeleton() {
    assert_capture_obeys(|_, takes| takes[0].clone());
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn capture_on_the_mannequin() {
    assert_capture_obeys(|_, _| sample_file("mannequin.glb"));
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn capture_on_the_knight() {
    assert_capture_obeys(|corpus, _| corpus.join("rigs/Knight.glb"));
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn capture_on_a_vrm() {
    assert_capture_obeys(|corpus, _| corpus.join("vrm/Godette_vrm_v4.vrm"));
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn capture_on_a_skeleton_whose_rest_pose_is_a_heap_of_bones() {
    assert_capture_obeys(|corpus, _| corpus.join("rigs/jesse_dance.bvh"));
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn with_no_idle_among_its_takes_a_standing_character_keeps_its_place_and_its_facing() {
    let corpus = PathBuf::from(std::env::var_os("LIMBER_CORPUS").unwrap());
    let files =
        ["WalkStopTurn1", "Run1", "JogPivotTurn1"].map(|take| corpus.join(format!("mocap/{take}.bvh")));
    let (assets, takes) = with_takes(&corpus.join("rigs/pab_arnaud.fbx"), &files);
    let player = Player::new(export(&matching_graph(&assets, &takes), &assets));
    let mut it = Walker { player, controller: Default::default() };
    for _ in 0..60 {
        it.play(1.0);
        let (ahead, place) =
            (it.controller.transform().matrix3.z_axis, it.controller.transform().translation);
        assert!(ahead.z > 45_f32.to_radians().cos() && place.length() < 0.2, "{ahead} at {place}");
    }
}
