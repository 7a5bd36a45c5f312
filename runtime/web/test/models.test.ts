// Models as `GLTFLoader` reads them, against `limber run` and `limber bake`.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { after, test } from "node:test";
import { PNG } from "pngjs";
import type * as Scenes from "./hosted/scenes.js";
import { openChromium } from "./support/hosts.js";
import { assertNear } from "./support/near.js";
import { limber, type Project, project, sample } from "./support/projects.js";

const FRAMES = 100;
const CORPUS = process.env.LIMBER_CORPUS;
const inCorpus = (path: string) => resolve(CORPUS ?? "", path);

interface Case {
  make(name: string): Project;
  inputs: Scenes.Take["inputs"];
  needsCorpus?: boolean;
  /** The yaw of its body at rest. */
  facing?: number;
  /** A curve, and the place of its morph target among all of the model's. */
  morph?: [string, number];
}

const CASES: Record<string, Case> = {
  hero: {
    make: (name) => sample(name, "hero"),
    inputs: [
      ["speed", 3, 0],
      ["jump", true, 30],
    ],
  },
  footwork: { make: (name) => sample(name, "footwork"), inputs: [["speed", 2, 10]] },
  vault: {
    make: (name) => sample(name, "vault"),
    inputs: [
      ["angle", 120, 0],
      ["turn", true, 5],
    ],
  },
  springs: {
    make: (name) => sample(name, "springs", "fox.glb"),
    inputs: [
      ["speed", 1.5, 0],
      ["twirl", true, 50],
    ],
  },
  knight: {
    needsCorpus: true,
    make: (name) => project(name, inCorpus("rigs/Knight.glb"), "(version: 1)"),
    inputs: [
      ["clip", "Dodge_Left", 0],
      ["clip", "Running_A", 30],
      ["clip", "1H_Melee_Attack_Chop", 65],
    ],
  },
  fox: {
    needsCorpus: true,
    make: (name) => {
      const markup = `(version: 2, import: (scale: 0.01), clips: {"Run": (travel: (0.0, 0.0, 3.0))})`;
      return project(name, inCorpus("rigs/Fox.glb"), markup);
    },
    inputs: [["clip", "Run", 20]],
  },
  vrm: {
    needsCorpus: true,
    make: (name) => {
      const curves = `[(id: "ah", keys: [(time: 0.0, value: 0.0), (time: 2.0, value: 1.0)], shape: Linear)]`;
      const markup = `(version: 2, files: {${JSON.stringify(inCorpus("mocap/WalkPivotTurn1.bvh"))}: ()},
        clips: {"WalkPivotTurn1": (start: 0.0, end: 6.0, looping: false, curves: ${curves})})`;
      return project(name, inCorpus("vrm/Godette_vrm_v4.vrm"), markup);
    },
    inputs: [],
    morph: ["ah", 5],
    facing: Math.PI,
  },
  scenery: {
    needsCorpus: true,
    make: (name) => project(name, inCorpus("rigs/InterpolationTest.glb"), "(version: 2, import: (scale: 0.1))"),
    inputs: [["clip", "Linear Translation", 0]],
  },
};

const browser = await openChromium();
after(browser.close);
const scenes = browser.load<typeof Scenes>("test/hosted/scenes");

/** The share of the pixels that either picture covers, that only one of them does. */
function difference([first, second]: PNG[]): number {
  let [covered, different] = [0, 0];
  for (let at = 0; at < first.data.length; at += 4) {
    if (first.data[at + 3] > 0 || second.data[at + 3] > 0) covered++;
    if (first.data[at + 3] !== second.data[at + 3]) different++;
  }
  assert.ok(covered > (first.width * first.height) / 50, "next to nothing was drawn");
  return different / covered;
}

for (const [name, { make, inputs, needsCorpus, morph, facing = 0 }] of Object.entries(CASES)) {
  const skip = needsCorpus && CORPUS === undefined && "LIMBER_CORPUS is not set";
  test(`${name}: joints are within 1 mm of \`limber run\`'s, and it looks as its bake does`, { skip }, async (t) => {
    const { folder, graph, model, export: exported } = make(`models-${name}`);
    const take = { model, export: exported, frames: FRAMES, inputs };
    const flags = ["--frames", `${FRAMES}`, ...inputs.map(([name, value, frame]) => `--set=${name}=${value}@${frame}`)];

    const lines = limber("run", graph, "--joints", "all", ...flags)
      .trim()
      .split("\n");
    const frames = await scenes.track(take);
    let furthest = 0;
    for (const [frame, { joints, morphs }] of frames.entries()) {
      const expected = JSON.parse(lines[frame]);
      assert.deepEqual(Object.keys(joints).sort(), Object.keys(expected.joints).sort());
      for (const [joint, place] of Object.entries(joints)) {
        furthest = Math.max(furthest, Math.hypot(...place.map((it, axis) => it - expected.joints[joint][axis])));
      }
      if (morph)
        assertNear(
          morphs,
          morphs.map((_, index) => (index === morph[1] ? expected.curves[morph[0]] : 0)),
        );
    }
    t.diagnostic(`the furthest joint is ${(furthest * 1000).toFixed(4)} mm off`);
    assert.ok(furthest < 0.001);
    assert.notDeepEqual(frames[0].joints, frames[FRAMES - 1].joints);

    limber("bake", graph, "-o", `${folder}/bake.glb`, ...flags);
    const pictures = (await scenes.draw(take, `${folder}/bake.glb`, facing)).map((it) => Buffer.from(it, "base64"));
    writeFileSync(`${folder}/animator.png`, pictures[0]);
    writeFileSync(`${folder}/bake.png`, pictures[1]);
    const share = difference(pictures.map((picture) => PNG.sync.read(picture)));
    t.diagnostic(`the outlines differ in ${(share * 100).toFixed(2)}% of their pixels`);
    assert.ok(share < 0.01);
  });
}
