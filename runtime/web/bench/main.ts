// Times 200 characters beside three.js's mixer and beside the native runtime, and weighs the module.

import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { HOSTS } from "../test/support/hosts.js";
import { project, SAMPLES } from "../test/support/projects.js";
import type * as Crowds from "./crowds.js";

const CHARACTERS = 200;
const ROUNDS = 60;
/** Short rounds are the likelier to run undisturbed, and a browser's clock counts tenths of a millisecond. */
const FRAMES: Record<Crowds.Kind, number> = { mixer: 3, animator: 10, matrices: 20 };
/** In metres. The mixer blends rotations along arcs and one after another, so the poses are not the same. */
const MOST_APART = 0.005;
const CLIPS = ["walk", "jog", "run", "walk_heavy"];

// The mixer leaves travel in the pose, and plays a loop with its seam.
const markup = CLIPS.map((clip) => `${JSON.stringify(clip)}: (looping: true, close_seam: false, root_motion: false)`);
const graph = readFileSync("../peers/src/blend.graph.ron", "utf8")
  .replace(`model: ""`, `model: "model.glb"`)
  .replace(/"CLIP (\d)"/g, (_, index) => JSON.stringify(CLIPS[index]));
const blend = project("bench", `${SAMPLES}/mannequin.glb`, `(version: 1, clips: {${markup}})`, graph);

const cargo = ["bench", "--quiet", "--locked", "--manifest-path", "wasm/Cargo.toml", "--bench", "native", "--"];
const native = spawn(
  process.env.CARGO ?? "cargo",
  [...cargo, `../${blend.export}`, `${CHARACTERS}`, `${FRAMES.matrices}`],
  {
    stdio: ["pipe", "pipe", "inherit"],
  },
);
const nativeTimes = createInterface(native.stdout)[Symbol.asyncIterator]();

async function timeNative(): Promise<number> {
  native.stdin.write("\n");
  const line = await nativeTimes.next();
  if (line.done) throw new Error("the native benchmark has stopped");
  return Number(line.value);
}

const verdict = (isMet: boolean) => (isMet ? "met" : "MISSED");

for (const [name, open] of Object.entries(HOSTS)) {
  const host = await open();
  const crowds = host.load<typeof Crowds>("bench/crowds");
  const { apart, joints, tracks } = await crowds.spawn(blend.model, blend.export, CLIPS, CHARACTERS);
  if (!(apart < MOST_APART)) throw new Error(`the mixer and the animator put a bone ${apart} m apart`);

  const best = { mixer: Infinity, animator: Infinity, matrices: Infinity, native: Infinity };
  const note = (kind: keyof typeof best, milliseconds: number, frames: number) => {
    best[kind] = Math.min(best[kind], (milliseconds * 1000) / frames / CHARACTERS);
  };
  for (let round = 0; round < ROUNDS; round++) {
    note("native", await timeNative(), FRAMES.matrices);
    for (const kind of ["matrices", "animator", "mixer"] as const) {
      note(kind, await crowds.time(kind, FRAMES[kind]), FRAMES[kind]);
    }
  }
  await host.close();

  const [gain, loss] = [best.mixer / best.animator, best.matrices / best.native];
  const show = (time: number) => `${time.toFixed(2)} µs`;
  console.log(
    `${name}: ${joints} joints, ${tracks.join(", ")} tracks, bones ${(apart * 1000).toFixed(1)} mm apart at most`,
  );
  console.log(
    `  AnimationMixer ${show(best.mixer)}, Animator ${show(best.animator)}: ${gain.toFixed(2)}× (at least 4: ${verdict(gain >= 4)})`,
  );
  console.log(
    `  WebAssembly ${show(best.matrices)}, native ${show(best.native)}: ${loss.toFixed(2)}× (at most 2: ${verdict(loss <= 2)})`,
  );
}
native.stdin.end();

const module = readFileSync("dist/limber.wasm");
const [plain, gzip, brotli] = [module, gzipSync(module, { level: 9 }), brotliCompressSync(module)].map((it) =>
  Math.ceil(it.length / 1000),
);
console.log(
  `limber.wasm: ${plain} KB, ${brotli} KB with Brotli, ${gzip} KB gzipped (under 200: ${verdict(gzip < 200)})`,
);
