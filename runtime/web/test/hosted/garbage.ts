// Measures what frames put on the JavaScript heap.

import { Instance, Pose } from "limber-web";
import { Animator } from "limber-web/three";
import { Float32BufferAttribute, Mesh, Vector3 } from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { loadGraph, loadModel } from "./files.js";

const CHARACTERS = 20;
const FRAMES = 1200;
/** An engine boxes numbers until it has compiled a function, which it does in the background. */
const MOST_ROUNDS = 12;
const STEP = 1 / 60;

type Frame = (character: number, frame: number) => void;

function heapUsed(): number {
  const { memory } = performance as { memory?: { usedJSHeapSize: number } };
  return memory?.usedJSHeapSize ?? process.memoryUsage().heapUsed;
}

function playAll(play: Frame): void {
  for (let frame = 0; frame < FRAMES; frame++) {
    for (let character = 0; character < CHARACTERS; character++) play(character, frame);
  }
}

/** The bytes for each character and frame, in the first round that has fewer than `bound`, or else the last. */
async function measure(play: Frame, bound: number): Promise<number> {
  let bytes = Number.NaN;
  for (let round = 0; round < MOST_ROUNDS && !(bytes < bound); round++) {
    await new Promise((resolve) => setTimeout(resolve, 10));
    const before = heapUsed();
    playAll(play);
    const grown = heapUsed() - before;
    // A heap that has shrunk was collected, so there was garbage.
    bytes = grown < 0 ? Number.POSITIVE_INFINITY : grown / (FRAMES * CHARACTERS);
  }
  return bytes;
}

export async function garbage(hero: string, props: string, model: string, bound: number) {
  const [heroGraph, propsGraph, { scene }] = await Promise.all([loadGraph(hero), loadGraph(props), loadModel(model)]);
  const crowd = <Character>(make: (seed: number) => Character) =>
    Array.from({ length: CHARACTERS }, (_, seed) => make(seed));
  const totals = new Float64Array(1);
  const look = new Vector3(0.5, 2, 100);
  // A fraction that is worked out here would be boxed here, before Limber gets it.
  const steer = (character: Instance, frame: number) => {
    look.x = (frame % 40) - 20.5;
    character.set("look", look);
    character.set("speed", frame % 6);
    character.set("crouch", frame > 1000);
    character.set("action", frame % 300 < 100 ? "wave" : "none");
    if (frame % 400 === 200) character.fire("jump");
  };

  const instances = crowd((seed) => new Instance(heroGraph, { seed }));
  const pose = new Pose(heroGraph);
  const matrices = pose.modelMatrices();
  const snapshot = new Uint8Array(instances[0].snapshotSize);
  const playInstance: Frame = (index, frame) => {
    const character = instances[index];
    steer(character, frame);
    character.update(STEP);
    character.applyRootMotion();
    character.pose(pose).modelMatrices(matrices);
    for (const event of character.events) totals[0] += event.weight;
    if (character.isInState("Ground/Move")) totals[0] += character.rootMotion.z;
    character.saveInto(snapshot);
    if (index === 0) character.restore(snapshot);
  };

  const heroes = crowd((seed) => new Animator(clone(scene), heroGraph, { seed }));
  const face = new Mesh();
  face.geometry.morphAttributes.position = [Object.assign(new Float32BufferAttribute([], 3), { name: "effort" })];
  face.updateMorphTargets();
  const walkers = crowd((seed) => new Animator(clone(scene).add(face.clone()), propsGraph, { seed }));
  let hits = 0;
  for (const walker of walkers) {
    walker.socket("weapon");
    walker.addEventListener("hit", () => hits++);
  }
  const playAnimators: Frame = (index, frame) => {
    steer(heroes[index], frame);
    heroes[index].update(STEP);
    walkers[index].update(STEP);
  };

  const kept: object[] = [];
  return {
    instance: await measure(playInstance, bound),
    animator: await measure(playAnimators, bound),
    control: await measure((index, frame) => (kept[index] = { frame }), bound),
    hits,
  };
}
