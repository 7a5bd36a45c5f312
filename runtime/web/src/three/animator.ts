import type { Object3D } from "three";
import { unknownName } from "../error.js";
import type { GraphEvent } from "../events.js";
import type { Graph } from "../graph.js";
import { Instance, type InstanceOptions } from "../instance.js";
import { Pose } from "../pose.js";
import type { Detail, Names, RootMotion } from "../types.js";
import { Bones } from "./bones.js";
import { Model } from "./model.js";
import { Morphs } from "./morphs.js";
import { moveByRootMotion, readPlace, writePlace } from "./motion.js";
import { Sockets } from "./sockets.js";

/** Hears an event. The object is reused, so keep a copy: `{ ...event }`. */
export type Listener<N extends Names = Names> = (event: GraphEvent<N>) => void;

/**
 * A character that plays on a three.js model, in place of an `AnimationMixer`. Each {@link update} moves the model,
 * poses its bones, morph targets and sockets, and calls the listeners.
 */
export class Animator<N extends Names = Names> extends Instance<N> {
  /** The object in whose space the character plays. It is usually a glTF file's `scene`. */
  readonly root: Object3D;
  /**
   * Moves {@link root} instead of the animator, around obstacles for instance, or not at all. It is called in each
   * update before the pose is made, so feet and springs know where the character has gone.
   */
  onRootMotion: ((motion: Readonly<RootMotion>) => void) | null = null;
  /** How much of the pose to compute. At `"no-pose"` the model still travels, and keeps its last pose. */
  detail: Detail = "full";

  readonly #model: Model;
  readonly #morphs: Morphs;
  readonly #sockets: Sockets;
  /** A list is replaced and never changed, so a listener can add and remove others. */
  readonly #listeners = new Map<string, readonly Listener<N>[]>();
  #bones: Bones;
  #pose: Pose<N>;
  /** The dataset that last filled the pose. */
  #posedBy: Graph<N>;

  /** The model under `root` must be at rest. Give each character a copy of its own, from `SkeletonUtils.clone`. */
  constructor(root: Object3D, graph: Graph<N>, options?: InstanceOptions) {
    super(graph, options);
    this.root = root;
    this.#model = new Model(root);
    this.#morphs = new Morphs(this.#model);
    this.#sockets = new Sockets(root);
    this.#bones = new Bones(this.#model, graph);
    this.#pose = new Pose(graph);
    this.#posedBy = graph;
    this.#bones.attach();
    this.#bones.apply(this.#pose);
  }

  /** Advances by `dt` seconds, which may be 0, and shows the result on the model. */
  override update(dt: number): void {
    readPlace(this, this.root);
    super.update(dt);
    if (this.onRootMotion === null) {
      moveByRootMotion(this, this.root);
      this.applyRootMotion();
    } else {
      this.onRootMotion(this.rootMotion);
      readPlace(this, this.root);
    }
    this.#show();
    if (this.#listeners.size > 0) this.#dispatch();
  }

  /** Calls `listener` after each update that reports the event. One that lasts has `began` and `ended`. */
  addEventListener(name: N["events"], listener: Listener<N>): void {
    const listeners = this.#listeners.get(name) ?? [];
    if (!listeners.includes(listener)) this.#listeners.set(name, [...listeners, listener]);
  }

  /** Undoes {@link addEventListener}. */
  removeEventListener(name: N["events"], listener: Listener<N>): void {
    const others = this.#listeners.get(name)?.filter((other) => other !== listener) ?? [];
    if (others.length > 0) this.#listeners.set(name, others);
    else this.#listeners.delete(name);
  }

  /** An object that follows a socket, to add props to, in metres. It is hidden while the dataset lacks the socket. */
  socket(name: N["sockets"]): Object3D {
    const object = this.#sockets.get(name, this.graph);
    this.#sockets.apply(this.#pose, this.#posedBy);
    return object;
  }

  /** The object that stands for a joint, given by its name in Limber or by its index. */
  bone(joint: string | number): Object3D {
    const names = this.graph.joints.map(({ name }) => name);
    const object = this.#bones.objectOf(typeof joint === "string" ? names.indexOf(joint) : joint);
    if (object !== undefined) return object;
    const found = names.filter((_, index) => this.#bones.objectOf(index) !== undefined);
    throw unknownName("joint", String(joint), found);
  }

  /** Goes back to a snapshot and shows its pose. Without {@link onRootMotion}, the model goes back to its place too. */
  override restore(snapshot: Uint8Array | ArrayBuffer): void {
    super.restore(snapshot);
    if (this.onRootMotion === null) writePlace(this, this.root);
    this.#show();
  }

  /** Changes to any other graph for this model, usually an edited one, and carries on. */
  override reload(graph: Graph<N>): void {
    const bones = new Bones(this.#model, graph);
    super.reload(graph);
    this.#bones.dispose();
    this.#pose.dispose();
    this.#bones = bones;
    this.#pose = new Pose(graph);
    this.#posedBy = graph;
    bones.attach();
    bones.apply(this.#pose);
    this.#show();
  }

  /** Frees the character, takes its sockets off the model, and puts the model back at rest. */
  override dispose(): void {
    if (this.disposed) return;
    this.#sockets.dispose();
    this.#morphs.release();
    this.#bones.dispose();
    this.#pose.dispose();
    super.dispose();
  }

  #show(): void {
    if (!this.givesPose(this.detail)) return;
    this.pose(this.#pose, this.detail);
    this.#posedBy = this.graph;
    this.#bones.apply(this.#pose);
    this.#morphs.apply(this);
    this.#sockets.apply(this.#pose, this.graph);
  }

  #dispatch(): void {
    const events = this.events;
    for (let index = 0; index < events.length; index++) {
      const listeners = this.#listeners.get(events[index].name);
      for (let at = 0; listeners !== undefined && at < listeners.length; at++) listeners[at](events[index]);
    }
  }
}
