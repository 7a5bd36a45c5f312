import type { Object3D, Quaternion } from "three";
import { LimberError } from "../error.js";
import type { Graph } from "../graph.js";
import type { Pose } from "../pose.js";
import { Rig } from "../rig.js";
import { TRANSFORM_FLOATS } from "../wasm/abi.js";
import { deferEuler } from "./euler.js";
import type { Model } from "./model.js";

/** The bones and other objects of a model that a skeleton moves. */
export class Bones {
  readonly #model: Model;
  readonly #rig: Rig;
  /** Those that were last applied. */
  #transforms: Float32Array;
  #spare: Float32Array;
  #objects: Object3D[] = [];
  #quaternions: Quaternion[] = [];
  #undoDeferrals: (() => void)[] = [];

  /** It leaves the model as it is, until {@link attach}. */
  constructor(model: Model, graph: Graph) {
    this.#model = model;
    this.#rig = new Rig(graph, model.nodes);
    this.#transforms = new Float32Array(this.#rig.nodes.length * TRANSFORM_FLOATS).fill(Number.NaN);
    this.#spare = this.#transforms.slice();
    const missing = graph.joints.filter((_, joint) => this.#rig.jointNodes[joint] < 0);
    if (missing.length === 0) return;
    const lack = `the model has no object for ${missing.length} of the joints, such as \`${missing[0].name}\``;
    const message = `${lack}. Use the model that the graph was made for.`;
    if (2 * missing.length > graph.joints.length) {
      this.#rig.dispose();
      throw new LimberError("mismatch", message);
    }
    console.warn(`Limber: ${message}`);
  }

  attach(): void {
    this.#objects = this.#model.drive(this.#rig.nodes);
    this.#quaternions = this.#objects.map((object) => object.quaternion);
    this.#undoDeferrals = this.#objects.map(deferEuler);
  }

  objectOf(joint: number): Object3D | undefined {
    return this.#model.objects[this.#rig.jointNodes[joint]];
  }

  /**
   * Most bones only turn. As with an `AnimationMixer`, a position or a scale is left alone while the pose keeps it,
   * which spares a crowd many cache misses.
   */
  apply(pose: Pose): void {
    const before = this.#transforms;
    const transforms = this.#rig.transforms(pose, this.#spare);
    this.#transforms = transforms;
    this.#spare = before;
    const objects = this.#objects;
    const quaternions = this.#quaternions;
    for (let index = 0; index < objects.length; index++) {
      const position = index * TRANSFORM_FLOATS;
      const rotation = position + 3;
      const scale = position + 7;
      if (!isSameVector(transforms, before, position)) objects[index].position.fromArray(transforms, position);
      if (!isSameVector(transforms, before, scale)) objects[index].scale.fromArray(transforms, scale);
      quaternions[index].fromArray(transforms, rotation);
    }
  }

  /** Puts the model back at rest. */
  dispose(): void {
    for (const undo of this.#undoDeferrals) undo();
    this.#model.release(this.#rig.nodes);
    this.#rig.dispose();
  }
}

function isSameVector(first: Float32Array, second: Float32Array, at: number): boolean {
  return first[at] === second[at] && first[at + 1] === second[at + 1] && first[at + 2] === second[at + 2];
}
