// Bad input of each sort, and what it throws.

import { Graph, Instance, LimberError, Pose, Rig, Skin } from "limber-web";
import { Animator } from "limber-web/three";
import { Group } from "three";
import { loadBytes, loadGraph, loadModel } from "./files.js";

/** What plain JavaScript can pass. */
const wrong = (value: unknown) => value as never;

async function outcome(attempt: () => unknown): Promise<string> {
  try {
    await attempt();
    return "nothing was thrown";
  } catch (error) {
    return error instanceof LimberError ? `${error.code}: ${error.message}` : `another error: ${error}`;
  }
}

function disposed<Resource extends { dispose(): void }>(resource: Resource): Resource {
  resource.dispose();
  resource.dispose();
  return resource;
}

export async function refusals(props: string, bench: string, model: string) {
  const [graph, other, bytes] = await Promise.all([loadGraph(props), loadGraph(bench), loadBytes(props)]);
  const { scene } = await loadModel(model);
  const [it, untouched, pose] = [new Instance(graph), new Instance(graph), new Pose(graph)];
  const guestOf = (change: (host: Instance) => void) => {
    const host = new Instance(other);
    const guest = host.plug("bench", it);
    change(host);
    return guest;
  };
  const attempts = {
    missingFile: () => loadGraph("target/work/nothing.limber"),
    notAnExport: () => loadGraph(model),
    empty: () => Graph.parse(new Uint8Array()),
    cutShort: () => Graph.parse(bytes.subarray(0, 100), "cut.limber"),
    changed: () => Graph.parse(bytes.map((byte, at) => (at === 500 ? byte ^ 1 : byte))),
    newer: () => Graph.parse(bytes.map((byte, at) => (at === 8 ? 99 : byte))),
    parameter: () => it.set("flaot", 1),
    trigger: () => it.fire("trigegr"),
    socket: () => pose.socketMatrix("wepon"),
    slot: () => it.unplug("seat"),
    joint: () => new Skin(graph, ["tail"], it.getWorldTransform()),
    nul: () => it.set("id", "a\0b"),
    textForFloat: () => it.set("float", "3"),
    fractionForInt: () => it.set("int", 1.5),
    numberForBool: () => it.set("bool", 1),
    numberForTarget: () => it.set("target", 1),
    setTrigger: () => it.set("trigger", true),
    fireFloat: () => it.fire("float"),
    notFinite: () => it.set("float", Number.NaN),
    halfVector: () => it.set("vector", wrong({ x: 1, y: 2 })),
    farJoint: () => it.set("target", { position: { x: 0, y: 0, z: 0 }, space: 999 }),
    backwards: () => it.update(-1),
    noStep: () => it.update(wrong(undefined)),
    shortMatrix: () => it.setWorldTransform([1, 0, 0]),
    detail: () => it.pose(pose, wrong("high")),
    shortArray: () => pose.modelMatrices(new Float32Array(16)),
    shortSnapshot: () => it.saveInto(new Uint8Array(8)),
    beyondPose: () => pose.setLocalTransforms(pose.localTransforms(), 1),
    otherObject: () => it.pose(wrong(graph)),
    noObject: () => new Instance(wrong({})),
    parent: () => new Rig(graph, [{ name: "", parent: 5, isBone: true, rest: graph.sockets[0].offset }]),
    otherDataset: () => it.setDataset(other),
    otherSnapshot: () => it.restore(new Instance(other).save()),
    cutSnapshot: () => it.restore(it.save().subarray(0, 40)),
    otherModel: () => new Animator(new Group(), graph),
    freedGraph: () => new Instance(disposed(Graph.parse(bytes))),
    freedInstance: () => disposed(new Instance(graph)).update(0),
    freedPose: () => it.pose(disposed(new Pose(graph))),
    freedAnimator: () => disposed(new Animator(scene, graph)).update(0),
    guestOfFreedHost: () => guestOf((host) => host.dispose()).set("float", 1),
    unpluggedGuest: () => guestOf((host) => host.unplug("bench")).set("float", 1),
    replacedGuest: () => guestOf((host) => host.plug("bench", it)).set("float", 1),
  };
  const outcomes = {} as Record<keyof typeof attempts, string>;
  for (const name of Object.keys(attempts) as (keyof typeof attempts)[]) outcomes[name] = await outcome(attempts[name]);
  for (const instance of [it, untouched]) instance.update(0.25);
  return { outcomes, after: [...it.save()], untouched: [...untouched.save()] };
}

/** CRC-32, as an export's header has it. */
function checksum(bytes: Uint8Array): number {
  let sum = -1;
  for (const byte of bytes) {
    sum ^= byte;
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
  }
  return ~sum;
}

/** Changes each `stride`th byte of an export in turn, under a checksum that matches, and plays what loads. */
export async function damage(path: string, stride: number): Promise<Record<string, number>> {
  const [CHECKSUM, CONTENT] = [16, 20];
  const [bytes] = await Promise.all([loadBytes(path), loadGraph(path)]);
  const counts: Record<string, number> = {};
  for (let at = CONTENT; at < bytes.length; at += stride) {
    const damaged = bytes.slice();
    damaged[at] ^= 1 + (at % 255);
    new DataView(damaged.buffer).setInt32(CHECKSUM, checksum(damaged.subarray(CONTENT)), true);
    const result = await outcome(() => playBriefly(Graph.parse(damaged)));
    const sort = result.startsWith("another") ? `${result} at ${at}` : result.split(":")[0];
    counts[sort] = (counts[sort] ?? 0) + 1;
  }
  return counts;
}

function playBriefly(graph: Graph): void {
  const [instance, pose] = [new Instance(graph), new Pose(graph)];
  for (let frame = 0; frame < 3; frame++) {
    instance.update(0.3);
    instance.pose(pose).modelMatrices();
  }
  for (const resource of [graph, instance, pose]) resource.dispose();
}

/** The current states of a graph that is plugged into itself, after it has played and been restored. */
export async function nest(path: string, slot: string, guests: number): Promise<number> {
  const graph = await loadGraph(path);
  let top = new Instance(graph);
  for (let level = 0; level < guests; level++) {
    const host = new Instance(graph);
    host.plug(slot, top);
    top = host;
  }
  top.update(0.1);
  top.pose(new Pose(graph));
  top.restore(top.save());
  top.reload(graph);
  top.update(0.1);
  return top.states.length;
}
