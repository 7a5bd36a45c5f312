// `limber bindings --lang typescript`, as tsc sees it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { Graph, Instance } from "limber-web";
import { props } from "./support/fixtures.js";
import { limber, type Project, project, SAMPLES, sample } from "./support/projects.js";

const OPENING = `import { Graph, Instance, Pose, Skin } from "limber-web"; \
import { Animator, GraphLoader } from "limber-web/three"; import { Group, Vector3 } from "three"; \
import type Names from "./names.js"; const graph = await Graph.load<Names>(""); const it = new Instance(graph); \
const pose = new Pose(graph); const animator = new Animator(new Group(), await new GraphLoader<Names>().loadAsync(""));`;

/** The lines of a game that tsc refuses. */
function refused({ folder, graph }: Project, lines: string[]): string[] {
  limber("bindings", graph, "--lang", "typescript", "-o", `${folder}/names.ts`);
  writeFileSync(`${folder}/game.ts`, [OPENING, ...lines].join("\n"));
  const flags = ["--ignoreConfig", "--noEmit", "--strict", "--module", "nodenext", "--pretty", "false"];
  const { stdout } = spawnSync("node_modules/.bin/tsc", [...flags, `${folder}/game.ts`], { encoding: "utf8" });
  const errors = stdout.split("\n").filter((line) => /^\S/.test(line));
  return [...new Set(errors.map((error) => lines[Number(/game\.ts\((\d+),/.exec(error)?.[1]) - 2] ?? error))];
}

test("tsc takes the right names and types, and refuses the wrong ones", () => {
  const right = [
    `it.set("bool", true); it.set("int", 1); it.set("float", 0.5); it.set("id", "none"); it.fire("trigger");`,
    `it.set("vector", new Vector3()); it.set("target", new Vector3()); it.set("target", null);`,
    `it.get("float").toFixed(); it.get("target")?.position.x; it.curve("effort");`,
    `it.events.some((event) => event.name === "hit" && event.id === "gravel");`,
    `it.pose(pose).socketMatrix("hat"); animator.socket("weapon"); animator.addEventListener("step", () => {});`,
    `const any: Graph = graph; new Skin(graph, [], []).matrices(pose); new Instance(any).set("other", 1);`,
  ];
  const wrong = [
    `it.set("flaot", 1);`,
    `it.set("float", true);`,
    `it.set("bool", 1);`,
    `it.set("id", "nnoe");`,
    `it.set("vector", null);`,
    `it.set("trigger", true);`,
    `it.fire("bool");`,
    `it.get("bool").toFixed();`,
    `it.curve("efort");`,
    `it.events.some((event) => event.name === "hti");`,
    `it.events.some((event) => event.id === "grass");`,
    `it.unplug("seat");`,
    `pose.socketMatrix("wepon");`,
    `animator.set("flaot", 1);`,
    `animator.socket("wepon");`,
    `animator.addEventListener("stpe", () => {});`,
  ];
  assert.deepEqual(refused(props("bindings"), [...right, ...wrong]), wrong);
});

test("graph slots and pose slots are told apart", () => {
  const right = [`it.plug("bench", it).set("use", true); it.supplyPose("cutscene", pose);`];
  const wrong = [`it.unplug("cutscene");`, `it.withdrawPose("bench");`];
  assert.deepEqual(refused(sample("bindings-slots", "bench"), [...right, ...wrong]), wrong);
});

test("names stay text however odd they are", async () => {
  const names = ["__proto__", "constructor", "class", "2d", "a b", 'a"b', "a\\", "*/", "//", "a\nb", "a\u2028b"];
  names.push("`$" + "{a}`", "\ufeffa", "速度", "é", "e\u0301", "🦀", "long ".repeat(99));
  const ron = (name: string) => `"${[...name].map((it) => `\\u{${it.codePointAt(0)?.toString(16)}}`).join("")}"`;
  const parameters = names.map((name, index) => `"p${index}": Int(name: ${ron(name)})`);
  const odd = project(
    "bindings-odd",
    `${SAMPLES}/mannequin.glb`,
    "(version: 1)",
    `(version: 1, model: "model.glb", pose: "body", parameters: {${parameters}},
      datasets: {"default": Dataset(name: "default")}, graphs: {
        "root/pose": {"body": StateMachine(entry: "only")},
        "body/states": {"only": State(name: "Only", pose: "slot", tags: [${names.map(ron)}])},
        "only/pose": {"slot": PoseSlot(name: "slot")},
      })`,
  );
  const literal = (name: string) => JSON.stringify(name).replace("\u2028", "\\u2028");
  const right = names.map(
    (name) => `it.set(${literal(name)}, 1); animator.addEventListener(${literal(name)}, () => {});`,
  );
  const wrong = names.map((name) => `it.set(${literal(`${name}_`)}, 1);`);
  assert.deepEqual(refused(odd, [...right, ...wrong]), wrong);

  const it = new Instance(await Graph.load(odd.export));
  for (const [index, name] of names.entries()) it.set(name, index);
  assert.deepEqual(
    names.map((name) => it.get(name)),
    [...names.keys()],
  );
  it.update(0.1);
  assert.deepEqual(it.events.map((event) => event.name).sort(), [...names].sort());
});
