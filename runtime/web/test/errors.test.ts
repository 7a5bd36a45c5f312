import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import type * as Refusals from "./hosted/refusals.js";
import { props } from "./support/fixtures.js";
import { HOSTS } from "./support/hosts.js";
import { project, run, SAMPLES, sample } from "./support/projects.js";

const fixture = props("errors");
const bench = sample("errors-bench", "bench");

const EXPECTED: Record<keyof Awaited<ReturnType<typeof Refusals.refusals>>["outcomes"], RegExp> = {
  missingFile: /^io: .*nothing\.limber: cannot be read: .*Check the path/,
  notAnExport: /^bad-data: .*model\.glb: this is not a Limber export/,
  empty: /^bad-data: /,
  cutShort: /^bad-data: cut\.limber: the export is cut short/,
  changed: /^bad-data: the export is damaged/,
  newer: /^newer-format: .*version 99/,
  parameter: /^not-found: .*`flaot`; it has bool, trigger, int, float/,
  trigger: /^not-found: .*`trigegr`/,
  socket: /^not-found: .*`wepon`; it has weapon/,
  slot: /^not-found: .*`seat`/,
  joint: /^not-found: .*`tail`/,
  nul: /^invalid-argument: .*U\+0000/,
  textForFloat: /^wrong-type: .*`float`.*set it to a number/,
  fractionForInt: /^wrong-type: .*whole number/,
  numberForBool: /^wrong-type: .*true or false/,
  numberForTarget: /^wrong-type: .*`target`/,
  setTrigger: /^wrong-type: .*call `fire`/,
  fireFloat: /^wrong-type: .*`float`/,
  notFinite: /^invalid-argument: .*finite/,
  halfVector: /^invalid-argument: .*finite/,
  farJoint: /^mismatch: .*skeleton/,
  backwards: /^invalid-argument: .*time step/,
  noStep: /^invalid-argument: .*time step/,
  shortMatrix: /^invalid-argument: .*matrix/,
  detail: /^invalid-argument: .*`high`.*no-ik/,
  shortArray: /^short-buffer: .*16, and needs 448/,
  shortSnapshot: /^short-buffer: /,
  beyondPose: /^mismatch: 28 joints from 1/,
  otherObject: /^invalid-argument: .*pose/,
  noObject: /^invalid-argument: .*graph/,
  parent: /^invalid-argument: .*node 5/,
  otherDataset: /^mismatch: .*another graph/,
  otherSnapshot: /^mismatch: .*another export/,
  cutSnapshot: /^bad-data: .*snapshot/,
  otherModel: /^mismatch: .*28 of the joints, such as `root`/,
  freedGraph: /^disposed: the graph/,
  freedInstance: /^disposed: the instance/,
  freedPose: /^disposed: the pose/,
  freedAnimator: /^disposed: the instance/,
  guestOfFreedHost: /^disposed: /,
  unpluggedGuest: /^disposed: /,
  replacedGuest: /^disposed: /,
};

/** Machines inside each other around a graph slot, which is the last of the 640 levels that a graph may have. */
const MACHINES = 639;
const levels = Array.from({ length: MACHINES }, (_, level) => {
  const inner = level + 1 < MACHINES ? `StateMachine(entry: "s${level + 1}")` : `GraphSlot(name: "inner")`;
  return `"m${level}/states": {"s${level}": State(name: "S", pose: "m${level + 1}")},
    "s${level}/pose": {"m${level + 1}": ${inner}},`;
});
const deep = project(
  "errors-deep",
  `${SAMPLES}/mannequin.glb`,
  "(version: 1)",
  `(version: 1, model: "model.glb", pose: "m0", datasets: {"default": Dataset(name: "default")},
    graphs: {"root/pose": {"m0": StateMachine(entry: "s0")}, ${levels.join("\n")}})`,
);

for (const [name, open] of Object.entries(HOSTS)) {
  describe(`in ${name}`, async () => {
    const host = await open();
    after(host.close);
    const hosted = host.load<typeof Refusals>("test/hosted/refusals");

    test("bad input throws a LimberError and changes nothing", async () => {
      const { outcomes, after, untouched } = await hosted.refusals(fixture.export, bench.export, fixture.model);
      for (const [attempt, outcome] of Object.entries(outcomes)) {
        assert.match(outcome, EXPECTED[attempt as keyof typeof EXPECTED], `${attempt} gave ${outcome}`);
      }
      assert.deepEqual(after, untouched);
    });

    test("an export that is damaged under a right checksum is refused or plays", async (t) => {
      const counts = await hosted.damage(fixture.export, 7);
      t.diagnostic(JSON.stringify(counts));
      assert.deepEqual(Object.keys(counts).sort(), ["bad-data", "newer-format", "nothing was thrown"]);
    });

    test("the deepest graph, with another as its guest, fits the stack and the memory", async () => {
      assert.equal(await hosted.nest(deep.export, "inner", 1), 2 * MACHINES);
    });
  });
}

test("a module that is missing or is none is an error, after which the right one loads", () => {
  const script = `
    import { Graph, init } from "limber-web";
    const report = (error) => console.log(error.code);
    try { Graph.parse(new Uint8Array()); } catch (error) { report(error); }
    await init("nothing.wasm").catch(report);
    await init("package.json").catch(report);
    console.log((await Graph.load("${fixture.export}")).dataset);`;
  assert.equal(run(process.execPath, ["--input-type=module", "-e", script]), "no-module\nio\nno-module\ndefault\n");
});
