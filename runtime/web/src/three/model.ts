import { Bone, Group, type Object3D, SkinnedMesh } from "three";
import type { SceneNode } from "../rig.js";

/** The objects under a character as they were before it was animated, in the form that a rig is made from. */
export class Model {
  /** The first holds all the others, as a glTF file's scene does. */
  readonly nodes: SceneNode[] = [];
  /** The object of each node. The first is not in the scene until {@link drive} puts it there. */
  readonly objects: Object3D[] = [];
  readonly #root: Object3D;
  readonly #holder = new Group();

  constructor(root: Object3D) {
    this.#root = root;
    this.#add(this.#holder, -1, root.children);
  }

  #add(object: Object3D, parent: number, children: Object3D[]): void {
    const index = this.objects.push(object) - 1;
    this.nodes.push({
      name: nameInFile(object) ?? object.name,
      parent,
      isBone: object instanceof Bone,
      rest: {
        translation: object.position.clone(),
        // Quantised files have rotations that are not quite of unit length.
        rotation: object.quaternion.clone().normalize(),
        scale: object.scale.clone(),
      },
    });
    for (const child of children) this.#add(child, index, child.children);
  }

  /** The objects of the nodes that a rig drives. */
  drive(nodes: readonly number[]): Object3D[] {
    // Meshes that no joint moves still take the import settings, and the root is the game's to place.
    if (nodes.includes(0)) {
      for (const [index, { parent }] of this.nodes.entries()) {
        if (parent === 0) this.#holder.add(this.objects[index]);
      }
      this.#root.add(this.#holder);
    }
    for (const object of this.objects) {
      // Bounds are worked out once, and an import scale changes them.
      if (object instanceof SkinnedMesh) Object.assign(object, { boundingBox: null, boundingSphere: null });
    }
    return nodes.map((node) => this.objects[node]);
  }

  /** Undoes {@link drive}, and the poses since. */
  release(nodes: readonly number[]): void {
    for (const node of nodes) {
      const { translation, rotation, scale } = this.nodes[node].rest;
      this.objects[node].position.copy(translation);
      this.objects[node].quaternion.copy(rotation);
      this.objects[node].scale.copy(scale);
    }
    for (const child of [...this.#holder.children]) this.#root.add(child);
    this.#holder.removeFromParent();
  }
}

/** `GLTFLoader` changes names, and keeps a node's own here. */
export function nameInFile(object: Object3D): string | undefined {
  return typeof object.userData.name === "string" ? object.userData.name : undefined;
}
