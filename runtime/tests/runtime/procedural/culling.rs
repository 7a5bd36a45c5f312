//! What a masked layer hides is not computed. That must never show.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{DT, RIGS, Rig, furthest};

/// Long runs of joints share a weight, so that whole blocks of eight are hidden.
fn random_mask(rig: &Rig, random: &mut Xoshiro256PlusPlus) -> String {
    let mut weight = 1.0;
    let entry = |name: &String| {
        if random.random_bool(0.12) {
            weight = [0.0, 0.0, 1.0, 1.0, 0.5][random.random_range(0..5)];
        }
        format!("'{name}': {weight},")
    };
    rig.model.skeleton.names().iter().map(entry).collect()
}

/// `MASK(` and `)KSAM` stand around each mask's name.
fn random_pose(depth: u32, random: &mut Xoshiro256PlusPlus) -> String {
    if depth == 0 {
        return ["@IDLE", "@WALK", "@RUN", "@LEAP"][random.random_range(0..4)].into();
    }
    let [under, over] = [(); 2].map(|()| random_pose(random.random_range(0..depth), random));
    let (mask, weight) = (random.random_range(0..3), [1.0, 1.0, 0.6][random.random_range(0..3)]);
    let mode = ["Override", "Override", "Override", "ModelSpace"][random.random_range(0..4)];
    let layer = format!("<Layer(source: {over}, mode: {mode}, weight: {weight}, mask: MASK(m{mask})KSAM)>");
    let layers = format!("<LayerBlend(base: {under}, layers: [{layer}])>");
    match random.random_range(0..4) {
        0 => format!("<LookAt(pose: {layers}, target: $at, head: 'HEAD')>"),
        _ => layers,
    }
}

#[test]
fn a_named_mask_gives_the_pose_of_the_same_mask_scaled_by_one() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for rig in &*RIGS {
        for _ in 0..24 {
            let masks: String = (0..3)
                .map(|mask| format!("Mask m{mask} weights: {{{}}}\n", random_mask(rig, &mut random)))
                .collect();
            let script =
                format!("{masks} Target at\n Float one default: 1\n result {}", random_pose(3, &mut random));
            // Nothing is known beforehand of a scaled mask, so all its joints are computed.
            let forms =
                [("<NamedMask(mask: '", "')>"), ("<ScaleMask(by: $one, mask: <NamedMask(mask: '", "')>)>")];
            let [named, scaled] = forms.map(|(before, after)| {
                let mut game = rig.play(&script.replace("MASK(", before).replace(")KSAM", after));
                game.aim("at", glam::Vec3::new(1.0, 1.0, 2.0)).step(0.2).step(DT).points()
            });
            // A sampled rotation is normalised at another moment, which moves a joint by far less than this.
            assert!(furthest(&named, &scaled) < 1e-4, "{}: {script}", rig.name);
        }
    }
}
