import assert from "node:assert/strict";
import { test } from "node:test";
import { Graph, Instance, Pose, Skin } from "limber-web";
import { Matrix4, Quaternion, SkinnedMesh, Vector3 } from "three";
import { loadModel } from "./hosted/files.js";
import { props } from "./support/fixtures.js";
import { assertNear } from "./support/near.js";
import { exportDataset, limber, project, SAMPLES, sample } from "./support/projects.js";

const fixture = props("instance");
const graph = await Graph.load(fixture.export);
const joint = (name: string) => graph.joints.findIndex((it) => it.name === name);
const matrixOf = (pose: Pose, index: number) => new Matrix4().fromArray(pose.modelMatrices(), 16 * index);

test("a graph lists what `limber inspect` does", () => {
  const { joints, parents, parameters, dataset } = JSON.parse(limber("inspect", fixture.export, "--json"));
  const expected = joints.map((name: string, index: number) => ({ name, parent: parents[index] ?? -1 }));
  assert.deepEqual([graph.joints, graph.parameters, graph.dataset], [expected, parameters, dataset]);
  const [{ name, joint: carrier, offset }] = graph.sockets;
  assert.deepEqual([name, carrier, offset.translation], ["weapon", joint("hand_r"), { x: 0, y: 0.25, z: 0 }]);
});

test("each type of parameter keeps its value", () => {
  const it = new Instance(graph);
  const position = { x: 1, y: -2, z: 0.5 };
  const rotation = { x: 0.5, y: -0.5, z: 0.5, w: 0.5 };
  assert.deepEqual([it.get("id"), it.get("target"), it.get("trigger")], ["none", null, false]);
  for (const [name, value] of [
    ["bool", true],
    ["int", -7],
    ["float", 2.5],
    ["id", "速度 🦀"],
    ["id", ""],
    ["vector", position],
    ["target", { position, rotation, space: "character" }],
    ["target", { position, rotation, space: joint("head") }],
    ["target", null],
  ] as const) {
    it.set(name, value);
    assert.deepEqual(it.get(name), value);
  }
  it.set("target", new Vector3(1, -2, 0.5));
  assert.deepEqual(it.get("target"), { position, rotation: { x: 0, y: 0, z: 0, w: 1 }, space: "world" });
  it.fire("trigger");
  assert.equal(it.get("trigger"), true);
});

test("events carry their values, and a ranged one begins and ends", () => {
  const it = new Instance(graph);
  it.update(0.375);
  assert.deepEqual(
    it.events.map(({ name, kind, valueType, number, id, joint }) => [name, kind, valueType, number, id, joint]),
    [
      ["hit", "instant", "number", 2.5, "", 0],
      ["step", "instant", "id", 0, "gravel", 0],
      ["spark", "instant", "joint", 0, "", joint("foot_l")],
    ],
  );
  it.update(0.25);
  const [window] = it.events.map((event) => ({ ...event }));
  assert.deepEqual([window.name, window.kind, window.began, window.ended], ["window", "ranged", true, false]);
  assertNear([window.fraction, window.weight], [0.5, 1]);
  it.update(0.2);
  it.update(0.1);
  assert.deepEqual([window.ended, it.events.length, it.events[0].ended], [false, 1, true]);
});

test("an update gives time, states, curves and root motion", () => {
  const it = new Instance(graph);
  it.update(0.25);
  assert.deepEqual([it.time, it.states, it.curves], [0.25, ["Moving"], ["effort"]]);
  assert.deepEqual([it.isInState("Moving"), it.isInState("Still")], [true, false]);
  // The walk goes at 1.4 m/s, and its curve rises from 0 to 1 in its second.
  const { x, y, z, yaw } = it.rootMotion;
  assertNear([x, y, z, yaw, it.curve("effort")], [0, 0, 0.35, 0, 0.25], 1e-3);
  it.setWorldTransform(new Matrix4().makeRotationY(Math.PI / 2).elements);
  it.applyRootMotion();
  assertNear(it.getWorldTransform().subarray(12, 15), [0.35, 0, 0], 1e-3);
});

test("local transforms compose to the model matrices, and can be replaced", () => {
  const it = new Instance(graph);
  it.update(0.3);
  const pose = it.pose(new Pose(graph));
  pose.setLocalTransforms([1, 2, 3, 0, 1, 0, 0, 2, 2, 2], joint("spine"));
  const locals = pose.localTransforms();
  assertNear(locals.subarray(10 * joint("spine"), 10 * joint("spine") + 3), [1, 2, 3]);
  for (const [index, { parent }] of graph.joints.entries()) {
    const [translation, scale] = [0, 7].map((at) => new Vector3().fromArray(locals, 10 * index + at));
    const local = new Matrix4().compose(translation, new Quaternion().fromArray(locals, 10 * index + 3), scale);
    if (parent >= 0) local.premultiply(matrixOf(pose, parent));
    assertNear(matrixOf(pose, index).elements, local.elements);
  }
});

test("a socket and a skin follow their joints", async () => {
  const it = new Instance(graph);
  it.update(0.3);
  const pose = it.pose(new Pose(graph));
  const weapon = matrixOf(pose, joint("hand_r")).multiply(new Matrix4().makeTranslation(0, 0.25, 0));
  assertNear(pose.socketMatrix("weapon"), weapon.elements);

  const mesh = (await loadModel(fixture.model)).scene.getObjectByProperty("isSkinnedMesh", true);
  assert.ok(mesh instanceof SkinnedMesh);
  const names = mesh.skeleton.bones.map((bone) => bone.name).reverse();
  const inverses = [...mesh.skeleton.boneInverses].reverse();
  const skin = new Skin(
    graph,
    names,
    inverses.flatMap((matrix) => matrix.elements),
  );
  const expected = names.flatMap((name, index) => matrixOf(pose, joint(name)).multiply(inverses[index]).elements);
  assertNear(skin.matrices(pose), expected);
});

test("a snapshot in a kept array puts another instance in the same state", () => {
  const [first, second] = [new Instance(graph, { seed: 3 }), new Instance(graph)];
  first.set("int", 5);
  first.update(0.5);
  const kept = new Uint8Array(first.snapshotSize);
  assert.deepEqual(kept.slice(0, first.saveInto(kept)), first.save());
  second.restore(kept);
  assert.deepEqual([second.time, second.get("int")], [0.5, 5]);
});

test("a change of dataset keeps the state and changes the curves", async () => {
  const it = new Instance(graph);
  it.update(0.25);
  assert.deepEqual(it.curves, ["effort"]);
  it.setDataset(await Graph.load(exportDataset(fixture, "armed")));
  assert.deepEqual([it.graph.dataset, it.time, it.curves], ["armed", 0.25, []]);
});

test("a guest plays in its slot until it is disposed of", async () => {
  const bench = await Graph.load(sample("instance-bench", "bench").export);
  const host = new Instance(bench);
  assert.deepEqual(host.curves, []);
  const guest = host.plug("bench", new Instance(graph));
  guest.set("int", 4);
  host.set("use", true);
  const play = () => {
    for (let frame = 0; frame < 120; frame++) host.update(1 / 60);
  };
  play();
  assert.deepEqual([host.states[0], guest.get("int"), host.curves], ["Bench", 4, ["effort"]]);
  assertNear([host.rootMotion.z], [1.4 / 60], 1e-3);

  guest.dispose();
  play();
  assert.deepEqual([host.states, host.curves], [["Idle"], []]);
});

test("a supplied pose shows until it is withdrawn, and its root motion counts once", async () => {
  const text = `(version: 1, model: "model.glb", pose: "slot", datasets: {"default": Dataset(name: "default")},
    graphs: {"root/pose": {"slot": PoseSlot(name: "cutscene")}})`;
  const it = new Instance(
    await Graph.load(project("instance-slot", `${SAMPLES}/mannequin.glb`, "(version: 1)", text).export),
  );
  const [supplied, shown] = [new Pose(graph), new Pose(graph)];
  supplied.setLocalTransforms([0, 9, 0, 0, 0, 0, 1, 1, 1, 1]);
  it.supplyPose("cutscene", supplied, { x: 1, y: 2, z: 3, yaw: 0.5 });
  it.update(0.1);
  assertNear([it.rootMotion.x, it.rootMotion.y, it.rootMotion.z, it.rootMotion.yaw], [1, 2, 3, 0.5]);
  it.update(0.1);
  assert.equal(it.rootMotion.z, 0);
  assertNear(it.pose(shown).localTransforms(), supplied.localTransforms());
  it.withdrawPose("cutscene");
  it.update(0.1);
  assertNear(it.pose(shown).localTransforms(), new Pose(graph).localTransforms());
});

test("results are right after the memory has grown", () => {
  const it = new Instance(graph);
  it.update(0.3);
  const pose = it.pose(new Pose(graph));
  const before = pose.modelMatrices();
  assert.throws(() => Graph.parse(new Uint8Array(64 << 20)), /not a Limber export/);
  assert.deepEqual(pose.modelMatrices(), before);
});
