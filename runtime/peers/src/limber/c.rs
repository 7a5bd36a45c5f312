//! Limber through its C API, with one call for the whole crowd.

use std::ffi::{CStr, CString};
use std::ptr::{null, null_mut};

use limber_capi::*;
use limber_runtime::glam::{Mat4, Quat};
use limber_runtime::{Skeleton, Target, Transform};

use super::graph;
use crate::Fallible;
use crate::library::{Crowd, Library};
use crate::work::{STEP, Work, compose};
use crate::workload::Output;

pub const LIBRARY: Library = Library { name: "limber-c", spawn, ..super::LIBRARY };

struct Characters {
    skeleton: Skeleton,
    scratch: *mut LimberScratch,
    members: Vec<LimberCrowdMember>,
    output: Output,
    matrices: Vec<Mat4>,
    locals: Vec<LimberTransform>,
}

fn check(status: LimberStatus) -> Fallible<()> {
    // SAFETY: the message ends in a zero.
    let message = || unsafe { CStr::from_ptr(limber_last_error()) }.to_string_lossy().into();
    if status == LIMBER_OK { Ok(()) } else { Err(message()) }
}

fn spawn(work: &Work, phases: &[f32]) -> Fallible<Box<dyn Crowd>> {
    let (bytes, targets, joints) = (graph::export(work)?, graph::targets(work)?, work.skeleton().len());
    let mut all = Characters {
        skeleton: work.skeleton().clone(),
        scratch: null_mut(),
        members: Vec::new(),
        output: work.output,
        matrices: vec![Mat4::IDENTITY; joints * phases.len()],
        locals: vec![Transform::IDENTITY.into(); joints * phases.len()],
    };
    let (matrices, locals) = (all.matrices.as_mut_ptr().cast::<LimberMatrix>(), all.locals.as_mut_ptr());
    // SAFETY: each handle is one that the library has just given, and each member's part lies inside its buffer.
    unsafe {
        let mut graph = null_mut();
        check(limber_graph_load(bytes.as_ptr().cast(), bytes.len(), &mut graph))?;
        check(limber_scratch_new(graph, &mut all.scratch))?;
        for (index, phase) in phases.iter().enumerate() {
            let mut instance = null_mut();
            check(limber_instance_new(graph, 0, &mut instance))?;
            for &(name, at) in &targets {
                let parameter = LimberTargetParameter { id: limber_id(CString::new(name)?.as_ptr()) };
                check(limber_set_target(instance, parameter, &Target::at(at).into()))?;
            }
            check(limber_instance_update(instance, phase * work.cycle()))?;
            all.members.push(LimberCrowdMember {
                instance,
                dt: STEP,
                detail: LIMBER_DETAIL_FULL,
                world: null_mut(),
                matrices: if work.output == Output::Matrices {
                    matrices.add(index * joints)
                } else {
                    null_mut()
                },
                matrix_capacity: joints,
                skin: null(),
                transforms: if work.output == Output::Locals {
                    locals.add(index * joints)
                } else {
                    null_mut()
                },
                transform_capacity: joints,
                rig: null(),
            });
        }
        check(limber_graph_free(graph))?;
    }
    Ok(Box::new(all))
}

impl Crowd for Characters {
    fn frame(&mut self) {
        // A C program could not inline the call.
        let update = std::hint::black_box(limber_crowd_update as unsafe extern "C" fn(_, _, _) -> _);
        // SAFETY: the members' handles and buffers last as long as `self`.
        check(unsafe { update(self.members.as_ptr(), self.members.len(), self.scratch) })
            .expect("all is valid");
    }

    fn matrices(&self, character: usize) -> Vec<Mat4> {
        let own = character * self.skeleton.len()..(character + 1) * self.skeleton.len();
        let transform = |&LimberTransform { translation, rotation: r, scale }| Transform {
            translation: translation.into(),
            rotation: Quat::from_xyzw(r.x, r.y, r.z, r.w),
            scale: scale.into(),
        };
        match self.output {
            Output::Matrices => self.matrices[own].to_vec(),
            Output::Locals => compose(&self.skeleton, self.locals[own].iter().map(transform)),
        }
    }
}

impl Drop for Characters {
    fn drop(&mut self) {
        // SAFETY: each handle is freed once.
        unsafe {
            self.members.iter().for_each(|member| _ = limber_instance_free(member.instance));
            limber_scratch_free(self.scratch);
        }
    }
}
