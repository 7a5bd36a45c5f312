//! The state machines of real mods. These run only when `LIMBER_CORPUS` names a folder with them in `forge/`.

use std::path::{Path, PathBuf};

use glam::Vec3;
use limber_import::Model;

use super::comparison::Host::{OneOf, Stamp};
use super::comparison::{Host, compare};
use super::{Block, assert_at, play};

const DEBUG_MOD: &str = "forgedebugmodelanimation";
const CYCLE: (&str, Host) = ("cycle_length", OneOf(&[4.0, 2.0, 1.0]));
const CLICK: (&str, Host) = ("click_time", Stamp);

fn machine(owner: &str, name: &str) -> PathBuf {
    let corpus = std::env::var_os("LIMBER_CORPUS").expect("set LIMBER_CORPUS");
    Path::new(&corpus).join(format!("forge/{owner}/assets/{owner}/asms/block/{name}.json"))
}

macro_rules! match_the_formulas {
    ($($name:ident in $owner:expr, $hosts:expr, $warnings:expr;)*) => {$(
        #[test]
        #[ignore = "needs LIMBER_CORPUS"]
        fn $name() {
            let path = machine($owner, stringify!($name));
            compare(&path, &$hosts);
            assert_eq!(Model::load(&path).unwrap().warnings.len(), $warnings);
        }
    )*};
}

match_the_formulas! {
    engine in DEBUG_MOD, [CYCLE, CLICK], 0;
    engine2 in DEBUG_MOD, [CYCLE, CLICK, ("offset", OneOf(&[0.0, 0.75, 9.0]))], 0;
    rotatest in DEBUG_MOD, [], 0;
    warded_chest in "thaumicaugmentation", [("anim_time", OneOf(&[0.5, 0.5, 2.0, 0.0])), ("open_time", Stamp)], 0;
    impetus_diffuser in "thaumicaugmentation", [], 0;
    projector in "openblocks", [("last_change", Stamp)], 0;
    edgar_allen_block_lever in "testmod", [CLICK], 0;
    one_shot in "testmod", [CYCLE, CLICK], 0;
    wind in "emergingtechnology", [], 0;
    // An unknown `!` event, and an element out of range.
    harvester in "emergingtechnology", [], 2;
    crusher in "realreactors", [CYCLE], 0;
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn the_engine_turns_boops_and_stops_at_the_end_of_its_cycle() {
    let path = machine(DEBUG_MOD, "engine");
    let mut engine = play(&path);
    engine.float("cycle_length", 4.0).until(1.25);
    engine.assert_turned("ring", Vec3::Y, 90.0);
    assert_at(engine.carried("ring", Vec3::splat(0.5)), [0.5, 0.5 + 0.335, 0.5]);
    assert_at(engine.carried("ring", Vec3::new(0.0, 0.25, 0.0)), [0.0, 0.585, 1.0]);
    assert_at(engine.part("chamber").scale, [1.0; 3]);
    assert_at(engine.part("trunk").scale, [0.0; 3]);

    assert_eq!([1.9, 2.0, 2.1].map(|time| engine.until(time).told().join(" ")), ["", "", "boop"]);

    engine.until(5.0).float("click_time", 5.0).ask("stopping");
    assert_eq!([7.9, 8.0].map(|time| engine.until(time).state()), ["stopping", "default"]);
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn the_chest_opens_in_half_a_second() {
    let path = machine("thaumicaugmentation", "warded_chest");
    let mut chest = play(&path);
    chest.until(10.0).float("anim_time", 0.5).float("open_time", 10.0).ask("opening");
    for (time, degrees, state) in [(10.2, 36.0, "opening"), (10.5, 89.999, "open"), (10.6, 90.0, "open")] {
        chest.until(time).assert_turned("lid", Vec3::X, degrees);
        assert_eq!(chest.state(), state);
    }
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn the_lever_slides_by_a_blend() {
    let path = machine("testmod", "edgar_allen_block_lever");
    let mut lever = play(&path);
    lever.until(2.0).float("click_time", 2.0).ask("opening").until(2.25);
    assert_at(lever.part("slide").translation, [0.125, 0.0, 0.0]);
}
