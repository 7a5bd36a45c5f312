// The game of `runtime/capi/examples/hero.c`.

import { Graph, Instance, Pose, type Source } from "limber-web";

const FRAMES = 1200;

/** 64-bit FNV-1a. */
class Hash {
  sum = 0xcbf29ce484222325n;

  add(data: ArrayBufferView): this {
    for (const byte of new Uint8Array(data.buffer, data.byteOffset, data.byteLength)) {
      this.sum = BigInt.asUintN(64, (this.sum ^ BigInt(byte)) * 0x100000001b3n);
    }
    return this;
  }
}

/** Stands in for the player. */
function steer(hero: Instance, frame: number): void {
  hero.set("look", { x: (frame % 40) - 20, y: 2, z: 100 });
  hero.set("speed", frame < 700 ? (frame % 350) / 64 : 0);
  hero.set("slide", frame >= 560 && frame <= 660);
  hero.set("crouch", frame >= 780 && frame <= 840);
  hero.set("action", frame >= 60 && frame <= 140 ? "wave" : "none");
  hero.set("attack", frame >= 900 && frame <= 1000 ? "C" : "none");
  if (frame === 200) hero.fire("jump");
}

function playFrame(hero: Instance, pose: Pose, frame: number): void {
  steer(hero, frame);
  hero.update((14 + (frame % 5)) / 1024);
  hero.applyRootMotion();
  hero.pose(pose, frame % 7 === 6 ? "no-ik" : "full");
}

function describe(hero: Instance, pose: Pose, frame: number): string {
  const hash = new Hash().add(hero.getWorldTransform()).add(pose.modelMatrices());
  const words = [frame, "tasks", hero.taskCount];
  for (const event of hero.events) {
    hash.add(BigUint64Array.of(new Hash().add(new TextEncoder().encode(event.name)).sum));
    hash.add(Float32Array.of(event.weight, event.fraction)).add(Uint32Array.of(event.count));
    hash.add(Uint8Array.from([event.outgoing, event.began, event.ended], Number));
    if (event.kind === "instant" || event.began) words.push(event.name);
  }
  return [...words, hash.sum.toString(16).padStart(16, "0")].join(" ");
}

/** A line for each frame, as the C program prints it but for the position, which is in the hash. */
export async function play(first: Source, otherDataset: Source): Promise<string[]> {
  const graph = await Graph.load(first);
  const hero = new Instance(graph, { seed: 7 });
  const pose = new Pose(graph);
  graph.dispose();
  const lines = [];
  for (let frame = 0; frame < FRAMES; frame++) {
    if (frame % 50 === 45) {
      const snapshot = hero.save();
      for (let ahead = 0; ahead < 10; ahead++) playFrame(hero, pose, (frame + 150 + ahead) % FRAMES);
      hero.restore(snapshot);
    }
    if (frame === 480) hero.setDataset(await Graph.load(otherDataset));
    playFrame(hero, pose, frame);
    lines.push(describe(hero, pose, frame));
  }
  return lines;
}
