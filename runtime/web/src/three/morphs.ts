import { Group, Mesh } from "three";
import type { Instance } from "../instance.js";
import { type Model, nameInFile } from "./model.js";

interface Morph {
  influences: number[];
  index: number;
  /** Its index among the character's curves. */
  curve: number;
  rest: number;
}

/** The morph targets that follow curves. The others are the game's to set. */
export class Morphs {
  readonly #model: Model;
  #morphs: Morph[] = [];
  /** The curves that the targets were looked up among. */
  #curves: readonly string[] | undefined;
  #values: Float32Array | undefined;

  constructor(model: Model) {
    this.#model = model;
  }

  apply(instance: Instance): void {
    if (instance.curves !== this.#curves) this.#find(instance);
    const morphs = this.#morphs;
    if (morphs.length === 0) return;
    const values = instance.curveValues(this.#values);
    for (let at = 0; at < morphs.length; at++) {
      const { influences, index, curve } = morphs[at];
      influences[index] = values[curve];
    }
  }

  /** Gives the targets their weights back. */
  release(): void {
    for (const { influences, index, rest } of this.#morphs) influences[index] = rest;
    this.#morphs = [];
  }

  #find(instance: Instance): void {
    this.release();
    this.#curves = instance.curves;
    this.#values = instance.curveValues();
    for (const mesh of this.#model.objects) {
      if (!(mesh instanceof Mesh) || mesh.morphTargetInfluences === undefined) continue;
      const influences = mesh.morphTargetInfluences;
      const names = targetNames(mesh);
      for (const [index, rest] of influences.entries()) {
        const curve = instance.morphCurve(partName(mesh), names[index] ?? "", index);
        if (curve !== undefined) this.#morphs.push({ influences, index, curve: instance.curves.indexOf(curve), rest });
      }
    }
  }
}

/** A node with several materials is loaded as a group of meshes. */
function partName(mesh: Mesh): string {
  const group = mesh.parent instanceof Group ? nameInFile(mesh.parent) : undefined;
  return nameInFile(mesh) ?? group ?? mesh.name;
}

function targetNames(mesh: Mesh): (string | undefined)[] {
  // VRM 0 has the names on its primitives, where three.js does not look.
  const inFile: unknown = mesh.userData.targetNames ?? mesh.geometry.userData.targetNames;
  if (Array.isArray(inFile)) return inFile.map(String);
  const names: string[] = [];
  for (const [name, index] of Object.entries(mesh.morphTargetDictionary ?? {})) {
    // three.js calls an unnamed target by its number.
    if (name !== String(index)) names[index] = name;
  }
  return names;
}
