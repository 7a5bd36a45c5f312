import { LimberError } from "./error.js";
import { EventPool, type GraphEvent } from "./events.js";
import type { Graph } from "./graph.js";
import { getParameter, setParameter } from "./parameters.js";
import type { Pose } from "./pose.js";
import { Resource } from "./resource.js";
import { bytesOf } from "./source.js";
import type { Detail, Input, Matrix, Names, ParameterName, RootMotion, TriggerName, Value } from "./types.js";
import { DETAILS, MATRIX_FLOATS, type Pointer, ROOT_MOTION } from "./wasm/abi.js";
import { boolResult, check, copiedText, floatResult, listResult, wordResult } from "./wasm/call.js";
import { expectRoom, heap, heapBytes, stage, stageBytes, withCopies } from "./wasm/memory.js";
import { out, wasm } from "./wasm/module.js";
import { encode, idOf, nameAt, stageName } from "./wasm/names.js";
import { Motion, readMatrix, writeMatrix, writeRootMotion } from "./wasm/structs.js";

/** How a character starts. */
export interface InstanceOptions {
  /** A whole number for the graph's random choices, 0 unless given. Give each member of a crowd its own. */
  seed?: number | bigint;
  /** @internal */
  plugged?: Plugged;
}

/** How a guest reaches the host that owns it. */
interface Plugged {
  pointer: Pointer;
  onChange(): void;
  onDispose(): void;
}

const NO_MOTION = new Motion();

/** The buffers that tasks work in. A module has one thread, so all characters share them. */
let scratch: Pointer = 0;

/** One character's parameters, states and clocks, with the results of its last update. */
export class Instance<N extends Names = Names> extends Resource {
  #graph: Graph<N>;
  #curves: readonly string[] | undefined;
  readonly #plugged: Plugged | undefined;
  readonly #guests = new Map<string, Resource>();
  readonly #events = new EventPool();
  readonly #motion = new Motion();

  /** A character that starts in its first update. */
  constructor(graph: Graph<N>, options: InstanceOptions = {}) {
    const { seed = 0, plugged } = options;
    const pointer = plugged?.pointer ?? wordResult(wasm.limber_instance_new(graph.pointer, BigInt(seed), out));
    super("instance", pointer, plugged ? leaveToHost : wasm.limber_instance_free);
    scratch ||= wordResult(wasm.limber_scratch_new(graph.pointer, out));
    this.#graph = graph;
    this.#plugged = plugged;
  }

  /** The graph being played. */
  get graph(): Graph<N> {
    return this.#graph;
  }

  /** Sets a parameter. It keeps its value until it is set again, unless it is a request. */
  set<Name extends ParameterName<N>>(name: Name, value: Input<N, Name>): void {
    setParameter(this.pointer, name, this.#graph.typeOf(name), value);
  }

  /** A parameter's present value. A vector or a target is a new object. */
  get<Name extends ParameterName<N>>(name: Name): Value<N, Name> {
    return getParameter(this.pointer, name, this.#graph.typeOf(name)) as Value<N, Name>;
  }

  /** Sets a trigger. It clears itself after the next update, or after its buffer time. */
  fire(trigger: TriggerName<N>): void {
    this.#graph.typeOf(trigger);
    check(wasm.limber_fire(this.pointer, idOf(trigger)));
  }

  /** Advances by `dt` seconds, which may be 0. It gives root motion, events and curves, but computes no pose. */
  update(dt: number): void {
    check(wasm.limber_instance_update(this.pointer, dt));
  }

  /** Computes the last update's pose into `target`, and returns that. Skip it for a character that nobody sees. */
  pose(target: Pose<N>, detail: Detail = "full"): Pose<N> {
    check(wasm.limber_instance_run_tasks(this.pointer, scratch, levelOf(detail), target.pointer));
    return target;
  }

  /** Whether `pose` would compute one. At `"far"` it does when it is this character's turn. */
  givesPose(detail: Detail): boolean {
    return boolResult(wasm.limber_instance_gives_pose(this.pointer, levelOf(detail), out));
  }

  /** How many tasks the last update recorded, which is a measure of what its pose costs. */
  get taskCount(): number {
    return wordResult(wasm.limber_instance_task_count(this.pointer, out));
  }

  /** The seconds that all updates so far add up to. */
  get time(): number {
    check(wasm.limber_instance_time(this.pointer, out));
    return heap().getFloat64(out, true);
  }

  /** The way that a behaviour matrix asks the game to walk the character: -1 for left, 1 for right, or 0. */
  get mobility(): number {
    return floatResult(wasm.limber_instance_mobility(this.pointer, out));
  }

  /** The events of the last update, those of guests included. The list and its objects are reused. */
  get events(): readonly GraphEvent<N>[] {
    return this.#events.read(this.pointer);
  }

  /** The path of the current state of each running machine, outermost first. It makes a new list, for logs. */
  get states(): string[] {
    return listResult(wasm.limber_instance_state_count(this.pointer, out), (index) =>
      copiedText((buffer, capacity) => wasm.limber_instance_state(this.pointer, index, buffer, capacity)),
    );
  }

  /** Whether one of the current {@link states} has this path, such as `"Ground/Move"`. */
  isInState(path: string): boolean {
    return boolResult(wasm.limber_instance_is_in_state(this.pointer, stageName(path), out));
  }

  /** How far the last update moved the character. The object is reused. */
  get rootMotion(): Readonly<RootMotion> {
    check(wasm.limber_instance_root_motion(this.pointer, out));
    return this.#motion.read(out);
  }

  /** Moves and turns the character's world transform by the last update's root motion. */
  applyRootMotion(): void {
    const world = out + ROOT_MOTION.size;
    check(wasm.limber_instance_root_motion(this.pointer, out));
    check(wasm.limber_instance_world_transform(this.pointer, world));
    check(wasm.limber_apply_root_motion(out, world));
    check(wasm.limber_instance_set_world_transform(this.pointer, world));
  }

  /** Where the character stands, in `target` or a new array. An update does not move it. */
  getWorldTransform(): Float32Array;
  getWorldTransform<Target extends Matrix>(target: Target): Target;
  getWorldTransform(target: Matrix = new Float32Array(MATRIX_FLOATS)): Matrix {
    check(wasm.limber_instance_world_transform(this.pointer, out));
    return readMatrix(out, target);
  }

  /** Says where the character stands, for graphs that lock feet, swing springs or read targets in the world. */
  setWorldTransform(world: Readonly<Matrix>): void {
    writeMatrix(out, world);
    check(wasm.limber_instance_set_world_transform(this.pointer, out));
  }

  /** The names of the curves. It is the same array until the graph or its guests change. */
  get curves(): readonly N["curves"][] {
    return this.#curves ?? this.#listCurves();
  }

  #listCurves(): readonly string[] {
    this.#curves = listResult(wasm.limber_instance_curve_count(this.pointer, out), (index) => {
      check(wasm.limber_instance_curve_id(this.pointer, index, out));
      return nameAt(out, this.pointer);
    });
    return this.#curves;
  }

  /** A curve's value after the last update. It is 0 while no clip has the curve. */
  curve(name: N["curves"]): number {
    return floatResult(wasm.limber_instance_curve(this.pointer, idOf(name), out));
  }

  /** The value of each of the {@link curves}, in `target` or a new array. */
  curveValues(target: Float32Array = new Float32Array(this.curves.length)): Float32Array {
    const curves = this.curves;
    expectRoom(target, curves.length);
    for (let index = 0; index < curves.length; index++) {
      // A number that is returned from a function may be boxed, which is garbage.
      check(wasm.limber_instance_curve(this.pointer, idOf(curves[index]), out));
      target[index] = heap().getFloat32(out, true);
    }
    return target;
  }

  /**
   * The curve that drives a morph target, if there is one. `part` is the name of the node with the mesh, `shape` that
   * of the target or `""`, and `index` its place among the mesh's.
   */
  morphCurve(part: string, shape: string, index: number): N["curves"] | undefined {
    withCopies((copy) => {
      check(wasm.limber_instance_morph_curve(this.pointer, copy(encode(part)), copy(encode(shape)), index, out));
    });
    return nameAt(out, this.pointer) || undefined;
  }

  /** Changes to another dataset of the same graph, in mid-blend too. */
  setDataset(graph: Graph<N>): void {
    check(wasm.limber_instance_set_dataset(this.pointer, graph.pointer));
    this.#graph = graph;
    this.#forgetCurves();
  }

  /** Changes to any other graph, usually an edited one, and carries on. Whatever has no match starts afresh. */
  reload(graph: Graph<N>): void {
    check(wasm.limber_instance_reload(this.pointer, graph.pointer));
    this.#graph = graph;
    this.#forgetCurves();
  }

  /** A number of bytes that holds any snapshot, until the graph or its guests change. */
  get snapshotSize(): number {
    return wordResult(wasm.limber_instance_snapshot_size(this.pointer, out));
  }

  /** The whole state, as new bytes. Equal states give equal bytes. */
  save(): Uint8Array {
    const capacity = this.snapshotSize;
    const block = stage(capacity);
    const length = wordResult(wasm.limber_instance_save(this.pointer, block, capacity, out));
    return heapBytes().slice(block, block + length);
  }

  /** As {@link save}, but into an array that is kept for it. Returns the number of bytes written. */
  saveInto(target: Uint8Array): number {
    const capacity = this.snapshotSize;
    const block = stage(capacity);
    const length = wordResult(wasm.limber_instance_save(this.pointer, block, capacity, out));
    expectRoom(target, length);
    // `set` would need a new view for each length.
    const bytes = heapBytes();
    for (let index = 0; index < length; index++) target[index] = bytes[block + index];
    return length;
  }

  /** Goes back to a snapshot of any instance of the same export and guests. Bytes after the snapshot are ignored. */
  restore(snapshot: Uint8Array | ArrayBuffer): void {
    const bytes = bytesOf(snapshot);
    check(wasm.limber_instance_restore(this.pointer, stageBytes(bytes), bytes.length));
  }

  /**
   * Puts a copy of `guest` into a graph slot, and returns that copy, to set its parameters. The host updates it, and
   * reports its events and root motion. Disposing of the copy unplugs it.
   */
  plug<Guest extends Names>(slot: N["graphSlots"], guest: Instance<Guest>): Instance<Guest> {
    check(wasm.limber_instance_plug(this.pointer, stageName(slot), guest.pointer));
    const pointer = wordResult(wasm.limber_instance_guest(this.pointer, stageName(slot), out));
    const onDispose = () => {
      if (this.#guests.get(slot) === copy) this.unplug(slot);
    };
    const copy = new Instance(guest.graph, { plugged: { pointer, onChange: () => this.#forgetCurves(), onDispose } });
    this.#release(slot);
    this.#guests.set(slot, copy);
    return copy;
  }

  /** Empties a graph slot, in mid-blend too, and disposes of its guest. */
  unplug(slot: N["graphSlots"]): void {
    check(wasm.limber_instance_unplug(this.pointer, stageName(slot)));
    this.#release(slot);
  }

  /** Copies a pose into a pose slot, where it stays. `motion` counts for the next update only. */
  supplyPose(slot: N["poseSlots"], pose: Pose, motion: Readonly<RootMotion> = NO_MOTION): void {
    writeRootMotion(out, motion);
    check(wasm.limber_instance_supply_pose(this.pointer, stageName(slot), pose.pointer, out));
  }

  /** Empties a pose slot, from the next update on. */
  withdrawPose(slot: N["poseSlots"]): void {
    check(wasm.limber_instance_withdraw_pose(this.pointer, stageName(slot)));
  }

  /** Frees the character and its guests. */
  override dispose(): void {
    for (const slot of this.#guests.keys()) this.#release(slot);
    super.dispose();
    this.#plugged?.onDispose();
  }

  /** Lets go of the object that stands for a slot's guest. */
  #release(slot: string): void {
    const guest = this.#guests.get(slot);
    this.#guests.delete(slot);
    guest?.dispose();
    this.#forgetCurves();
  }

  #forgetCurves(): void {
    this.#curves = undefined;
    this.#plugged?.onChange();
  }
}

function leaveToHost(): void {}

function levelOf(detail: Detail): number {
  const level = DETAILS.indexOf(detail);
  if (level < 0) throw new LimberError("invalid-argument", `there is no detail \`${detail}\`; use one of ${DETAILS}`);
  return level;
}
