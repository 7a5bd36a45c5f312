import type { Object3D } from "three";
import { LimberError } from "../error.js";
import type { Graph } from "../graph.js";
import type { Pose } from "../pose.js";
import { Rig } from "../rig.js";
import { TRANSFORM_FLOATS } from "../wasm/abi.js";
import type { Model } from "./model.js";

/** The bones and other objects of a model that a skeleton moves. */
export class Bones {
  readonly #model: Model;
  readonly #rig: Rig;
  readonly #transforms: Float32Array;
  #objects: Object3D[] = [];

  /** It leaves the model as it is, until {@link attach}. */
  constructor(model: Model, graph: Graph) {
    this.#model = model;
    this.#rig = new Rig(graph, model.nodes);
    this.#transforms = new Float32Array(this.#rig.nodes.length * TRANSFORM_FLOATS);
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
  }

  objectOf(joint: number): Object3D | undefined {
    return this.#model.objects[this.#rig.jointNodes[joint]];
  }

  apply(pose: Pose): void {
    const transforms = this.#rig.transforms(pose, this.#transforms);
    const objects = this.#objects;
    for (let index = 0; index < objects.length; index++) {
      const { position, quaternion, scale } = objects[index];
      const start = index * TRANSFORM_FLOATS;
      position.fromArray(transforms, start);
      quaternion.fromArray(transforms, start + 3);
      scale.fromArray(transforms, start + 7);
    }
  }

  /** Puts the model back at rest. */
  dispose(): void {
    this.#model.release(this.#rig.nodes);
    this.#rig.dispose();
  }
}
