//! ozz-animation-rs: four sampling jobs, a blending job and a local-to-model job.
//!
//! A character owns only what it must, its sampling contexts and its matrices. The local poses are
//! shared, which keeps them in the cache.

mod archive;

use std::cell::RefCell;
use std::rc::Rc;

use limber_runtime::glam::Mat4;
use ozz_animation_rs::{
    Animation, Archive, BlendingJobRc, BlendingLayer, LocalToModelJobRef, OzzError, SamplingContext,
    SamplingJobRef, Skeleton, SoaTransform,
};

use crate::library::{Crowd, Library, PEER_TOLERANCE, blend_at_once};
use crate::work::{STEP, Work};
use crate::{Fallible, curves};

pub const LIBRARY: Library =
    Library { name: "ozz-rs", spawn, plays_all: false, blend: blend_at_once, tolerance: PEER_TOLERANCE };

type Locals = Rc<RefCell<Vec<SoaTransform>>>;

struct Characters {
    skeleton: Rc<Skeleton>,
    clips: Vec<(Animation, Locals)>,
    blending: BlendingJobRc,
    blended: Locals,
    phase_step: f32,
    characters: Vec<Character>,
    clip_bytes: usize,
}

struct Character {
    phase: f32,
    contexts: [SamplingContext; 4],
    matrices: Vec<ozz_glam::Mat4>,
}

fn spawn(work: &Work, phases: &[f32]) -> Fallible<Box<dyn Crowd>> {
    let bytes = archive::skeleton(work.skeleton());
    let skeleton = Rc::new(Skeleton::from_archive(&mut Archive::new(&bytes[..])?)?);
    let locals = || Rc::new(RefCell::new(vec![SoaTransform::default(); skeleton.num_soa_joints()]));
    let (mut blending, blended) = (BlendingJobRc::default(), locals());
    blending.set_skeleton(skeleton.clone());
    blending.set_output(blended.clone());

    let channels = curves::channels(work);
    let (mut clips, mut clip_bytes) = (Vec::new(), 0);
    for (index, clip) in work.clips.iter().enumerate() {
        let (bytes, sampled) = (archive::animation(&channels, index, clip.duration)?, locals());
        blending.layers_mut().push(BlendingLayer::with_weight(sampled.clone(), 0.25));
        clips.push((Animation::from_archive(&mut Archive::new(&bytes[..])?)?, sampled));
        clip_bytes += bytes.len();
    }
    let character = |&phase: &f32| Character {
        phase,
        contexts: std::array::from_fn(|_| SamplingContext::new(skeleton.num_joints())),
        matrices: vec![ozz_glam::Mat4::IDENTITY; skeleton.num_joints()],
    };
    let (characters, phase_step) = (phases.iter().map(character).collect(), STEP / work.cycle());
    Ok(Box::new(Characters { skeleton, clips, blending, blended, phase_step, characters, clip_bytes }))
}

impl Characters {
    fn try_frame(&mut self) -> Result<(), OzzError> {
        for character in &mut self.characters {
            character.phase += self.phase_step;
            if character.phase >= 1.0 {
                character.phase = character.phase.fract();
            }
            for ((animation, sampled), context) in self.clips.iter().zip(&mut character.contexts) {
                let mut sampled = sampled.borrow_mut();
                let mut sampling = SamplingJobRef::default();
                sampling.set_animation(animation);
                sampling.set_context(context);
                sampling.set_ratio(character.phase);
                sampling.set_output(&mut sampled);
                sampling.run()?;
            }
            self.blending.run()?;

            let blended = self.blended.borrow();
            let mut to_model = LocalToModelJobRef::default();
            to_model.set_skeleton(&self.skeleton);
            to_model.set_input(&blended);
            to_model.set_output(&mut character.matrices);
            to_model.run()?;
        }
        Ok(())
    }
}

impl Crowd for Characters {
    fn frame(&mut self) {
        self.try_frame().expect("the jobs are valid");
    }

    fn matrices(&self, character: usize) -> Vec<Mat4> {
        let matrices = self.characters[character].matrices.iter();
        matrices.map(|matrix| Mat4::from_cols_array(&matrix.to_cols_array())).collect()
    }

    fn clip_bytes(&self) -> Option<usize> {
        Some(self.clip_bytes)
    }
}
