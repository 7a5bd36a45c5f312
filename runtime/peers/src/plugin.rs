//! A peer in another language, from a shared library that has these functions:
//!
//! ```c
//! void *peer_spawn(const Description *work, const float *start_seconds, size_t characters);
//! void peer_frame(void *crowd, float dt);
//! void peer_matrices(void *crowd, size_t character, float *out); /* It is not timed. */
//! size_t peer_clip_bytes(void *crowd);
//! void peer_free(void *crowd);
//! ```
//!
//! It is taken to blend as ozz does. A transform is ten floats: the rotation, the translation and the scale.

use std::ffi::c_void;
use std::path::Path;
use std::sync::OnceLock;

use limber_runtime::Pose;
use limber_runtime::glam::Mat4;

use crate::Fallible;
use crate::library::{Crowd, Library, blend_at_once};
use crate::work::{STEP, Work};
use crate::workload::{Anatomy, Output, Workload};

/// The C++ ozz normalises rotations with an estimate, whose errors add up along a limb. Leaving a layer out is far worse.
pub const LIBRARY: Library =
    Library { name: "plug-in", spawn, plays_all: true, blend: blend_at_once, tolerance: 0.01 };

static LOADED: OnceLock<libloading::Library> = OnceLock::new();

#[repr(C)]
struct Clip {
    duration: f32,
    /// The seconds in which it loops once.
    period: f32,
    frames: usize,
    times: *const f32,
    /// For each frame, each joint's.
    transforms: *const f32,
}

/// What follows `clips` is as in [`Anatomy`], and is null or zero for a workload without layers.
#[repr(C)]
struct Description {
    workload: Workload,
    output: Output,
    joints: usize,
    /// -1 for a root.
    parents: *const i32,
    rest: *const f32,
    clips: [Clip; 4],
    mask: *const f32,
    gaze: [usize; 4],
    legs: [[usize; 3]; 2],
    forward: [f32; 3],
    look_target: [f32; 3],
    foot_targets: [[f32; 3]; 2],
}

struct Characters {
    crowd: *mut c_void,
    joints: usize,
    frame: unsafe extern "C" fn(*mut c_void, f32),
    matrices: unsafe extern "C" fn(*mut c_void, usize, *mut Mat4),
    clip_bytes: unsafe extern "C" fn(*mut c_void) -> usize,
    free: unsafe extern "C" fn(*mut c_void),
}

pub fn load(path: &Path) -> Fallible<()> {
    // SAFETY: whoever names the library vouches for it, here and in every call below.
    let library = unsafe { libloading::Library::new(std::path::absolute(path)?) }?;
    LOADED.set(library).map_err(|_| "there can be only one plug-in".into())
}

fn floats(pose: &Pose) -> Vec<f32> {
    pose.iter().flat_map(|joint| joint.to_channels()).collect()
}

fn spawn(work: &Work, phases: &[f32]) -> Fallible<Box<dyn Crowd>> {
    let (library, skeleton) = (LOADED.get().ok_or("no plug-in is loaded")?, work.skeleton());
    let anatomy = work.workload.has_layers().then(|| Anatomy::of(&work.model)).transpose()?;
    let parents =
        Vec::from_iter((0..skeleton.len()).map(|it| skeleton.parent(it).map_or(-1, |it| it as i32)));
    let rest = floats(skeleton.rest_pose());
    let times = work.clips.each_ref().map(crate::work::key_times);
    let frames: [Vec<f32>; 4] = std::array::from_fn(|clip| {
        times[clip].iter().flat_map(|&time| floats(&work.source_pose(&work.clips[clip], time))).collect()
    });
    let description = Description {
        workload: work.workload,
        output: work.output,
        joints: skeleton.len(),
        parents: parents.as_ptr(),
        rest: rest.as_ptr(),
        clips: std::array::from_fn(|clip| Clip {
            duration: work.clips[clip].duration,
            period: work.period(clip),
            frames: times[clip].len(),
            times: times[clip].as_ptr(),
            transforms: frames[clip].as_ptr(),
        }),
        mask: anatomy.as_ref().map_or(std::ptr::null(), |it| it.mask.as_ptr()),
        gaze: anatomy.as_ref().map(|it| it.gaze).unwrap_or_default(),
        legs: anatomy.as_ref().map(|it| it.legs).unwrap_or_default(),
        forward: work.model.body().forward().into(),
        look_target: anatomy.as_ref().map(|it| it.look_target.into()).unwrap_or_default(),
        foot_targets: anatomy.as_ref().map(|it| it.foot_targets.map(Into::into)).unwrap_or_default(),
    };
    let starts = Vec::from_iter(phases.iter().map(|phase| phase * work.cycle()));
    type Spawn = unsafe extern "C" fn(&Description, *const f32, usize) -> *mut c_void;
    // SAFETY: see `load`.
    unsafe {
        Ok(Box::new(Characters {
            joints: skeleton.len(),
            frame: *library.get(b"peer_frame")?,
            matrices: *library.get(b"peer_matrices")?,
            clip_bytes: *library.get(b"peer_clip_bytes")?,
            free: *library.get(b"peer_free")?,
            crowd: library.get::<Spawn>(b"peer_spawn")?(&description, starts.as_ptr(), starts.len()),
        }))
    }
}

impl Crowd for Characters {
    fn frame(&mut self) {
        // SAFETY: see `load`.
        unsafe { (self.frame)(self.crowd, STEP) }
    }

    fn matrices(&self, character: usize) -> Vec<Mat4> {
        let mut matrices = vec![Mat4::IDENTITY; self.joints];
        // SAFETY: see `load`.
        unsafe { (self.matrices)(self.crowd, character, matrices.as_mut_ptr()) };
        matrices
    }

    fn clip_bytes(&self) -> Option<usize> {
        // SAFETY: see `load`.
        Some(unsafe { (self.clip_bytes)(self.crowd) })
    }
}

impl Drop for Characters {
    fn drop(&mut self) {
        // SAFETY: see `load`.
        unsafe { (self.free)(self.crowd) }
    }
}
