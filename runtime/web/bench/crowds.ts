// Crowds that blend four clips evenly and in step, in Node or in a browser.

import { Instance, Pose } from "limber-web";
import { Animator } from "limber-web/three";
import { AnimationClip, AnimationMixer, type Object3D, Vector3 } from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { loadGraph, loadModel } from "../test/hosted/files.js";

const STEP = 1 / 60;

export type Kind = "mixer" | "animator" | "matrices";

let frames: Record<Kind, () => void>;

function placesUnder(root: Object3D): Vector3[] {
  return root.getObjectsByProperty("isBone", true).map((bone) => bone.getWorldPosition(new Vector3()));
}

/** Makes the crowds. Returns how far apart the mixers and the animators put a bone, at most, and what they play. */
export async function spawn(model: string, exported: string, names: string[], length: number) {
  const [{ scene, animations }, graph] = await Promise.all([loadModel(model), loadGraph(exported)]);
  const clips = names.map((name) => AnimationClip.findByName(animations, name)?.optimize() as AnimationClip);
  const cycle = clips.reduce((sum, clip) => sum + clip.duration, 0) / clips.length;
  const crowd = <Member extends { update(dt: number): unknown }>(make: () => Member) =>
    Array.from({ length }, (_, index) => {
      const member = make();
      member.update(index / length);
      return member;
    });

  const mixers = crowd(() => {
    const mixer = new AnimationMixer(clone(scene));
    for (const clip of clips) mixer.clipAction(clip).setDuration(cycle).setEffectiveWeight(0.25).play();
    return mixer;
  });
  const animators = crowd(() => new Animator(clone(scene), graph));
  const instances = crowd(() => new Instance(graph));
  const pose = new Pose(graph);
  const matrices = instances.map(() => pose.modelMatrices());
  frames = {
    mixer: () => {
      for (const mixer of mixers) mixer.update(STEP);
    },
    animator: () => {
      for (const animator of animators) animator.update(STEP);
    },
    matrices: () => {
      for (let index = 0; index < length; index++) {
        instances[index].update(STEP);
        instances[index].pose(pose).modelMatrices(matrices[index]);
      }
    },
  };

  const distances = animators.flatMap(({ root }, index) => {
    const theirs = placesUnder(mixers[index].getRoot() as Object3D);
    return placesUnder(root).map((place, bone) => place.distanceTo(theirs[bone]));
  });
  return {
    apart: Math.max(...distances),
    joints: graph.joints.length,
    tracks: clips.map((clip) => clip.tracks.length),
  };
}

/** The milliseconds that so many frames of a crowd take. */
export function time(kind: Kind, count: number): number {
  // The other crowds have emptied the caches.
  frames[kind]();
  const start = performance.now();
  for (let frame = 0; frame < count; frame++) frames[kind]();
  return performance.now() - start;
}
