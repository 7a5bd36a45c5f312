import assert from "node:assert/strict";
import { test } from "node:test";
import { Graph } from "limber-web";
import { Animator } from "limber-web/three";
import { Float32BufferAttribute, Group, Mesh, type Object3D, Vector3 } from "three";
import { loadModel } from "./hosted/files.js";
import { props } from "./support/fixtures.js";
import { assertNear } from "./support/near.js";
import { exportDataset, project, SAMPLES } from "./support/projects.js";

const fixture = props("animator");
const graph = await Graph.load(fixture.export);
const armed = await Graph.load(exportDataset(fixture, "armed"));

const spawn = async (of = graph) => new Animator((await loadModel(fixture.model)).scene, of);
const place = (object: Object3D) => object.getWorldPosition(new Vector3()).toArray();

function placesUnder(root: Object3D): number[] {
  const places: number[] = [];
  root.traverse((object) => places.push(...place(object)));
  return places;
}

test("root motion moves the model the way that it faces, at its scale, under its parent", async () => {
  const animator = await spawn();
  new Group().translateY(3).add(animator.root);
  animator.root.rotateY(Math.PI / 2).scale.setScalar(2);
  animator.update(0.5);
  // The walk goes at 1.4 m/s.
  assertNear(place(animator.root), [1.4, 3, 0], 2e-3);
  assertNear(animator.getWorldTransform().subarray(12, 15), place(animator.root));
});

test("a game can move the model itself", async () => {
  const animator = await spawn();
  animator.onRootMotion = (motion) => animator.root.position.setX(motion.z);
  animator.update(0.5);
  assertNear(place(animator.root), [0.7, 0, 0], 1e-3);
  assertNear(animator.getWorldTransform().subarray(12, 15), place(animator.root));
});

test("listeners hear their events, until they are removed", async () => {
  const animator = await spawn();
  const heard: string[] = [];
  const once = () => {
    heard.push("once");
    animator.removeEventListener("step", once);
  };
  animator.addEventListener("step", once);
  animator.addEventListener("step", once);
  animator.addEventListener("step", (event) => heard.push(event.id));
  for (let frame = 0; frame < 16; frame++) animator.update(0.125);
  assert.deepEqual(heard, ["once", "gravel", "gravel"]);
});

test("a listener can dispose of the character", async () => {
  const animator = await spawn();
  animator.addEventListener("hit", () => animator.dispose());
  animator.update(0.375);
  assert.ok(animator.disposed);
});

test("a socket follows its bone and its dataset", async () => {
  const animator = await spawn();
  const weapon = animator.socket("weapon");
  animator.update(0.3);
  assertNear(
    place(weapon),
    animator
      .bone("hand_r")
      .localToWorld(new Vector3(0, 0.25, 0))
      .toArray(),
  );
  assert.throws(() => animator.socket("hat"), /no socket `hat`; it has weapon/);
  assert.throws(() => animator.bone("tail"), /no joint `tail`; it has root, hips/);

  animator.setDataset(armed);
  const hat = animator.socket("hat");
  animator.update(0.1);
  assertNear([...place(weapon), ...place(hat)], [...place(animator.bone("hand_l")), ...place(animator.bone("head"))]);
  assert.ok(hat.visible);
  animator.setDataset(graph);
  animator.update(0.1);
  assert.deepEqual([weapon.visible, hat.visible], [true, false]);
});

test("a morph target follows the curve of its name, and is the game's while there is none", async () => {
  const face = new Mesh();
  const target = (name: string) => Object.assign(new Float32BufferAttribute([], 3), { name });
  face.geometry.morphAttributes.position = [target("smile"), target("effort")];
  face.updateMorphTargets();
  const weights = face.morphTargetInfluences?.fill(0.9) ?? [];
  const animator = new Animator((await loadModel(fixture.model)).scene.add(face), graph);
  animator.update(0.25);
  assertNear(weights, [0.9, 0.25], 1e-3);
  animator.setDataset(armed);
  animator.update(0.25);
  assert.deepEqual(weights, [0.9, 0.9]);
});

test("a bone's Euler angles behave as any object's do, while it plays and afterwards", async () => {
  const animator = await spawn();
  const [bone, plain] = [animator.bone("thigh_l"), new Group()];
  const changes: ((object: Object3D) => unknown)[] = [
    () => {},
    (object) => (object.rotation.y += 2),
    (object) => (object.rotation.order = "YXZ"),
    (object) => object.rotation.reorder("ZXY"),
    (object) => object.rotation.set(4, 0.2, 0.3),
    (object) => object.rotateX(0.5),
  ];
  const compare = (change: (typeof changes)[number]) => {
    for (const object of [bone, plain]) change(object);
    assert.deepEqual(bone.rotation.clone().toArray(), plain.rotation.toArray());
    assert.deepEqual(bone.quaternion.toArray(), plain.quaternion.toArray());
  };
  for (const change of changes) {
    animator.update(0.1);
    plain.quaternion.copy(bone.quaternion);
    compare(change);
  }
  animator.dispose();
  plain.quaternion.copy(bone.quaternion);
  changes.forEach(compare);
});

test("restoring a snapshot puts the model back", async () => {
  const animator = await spawn();
  new Group().rotateY(1).translateX(2).add(animator.root);
  animator.update(0.3);
  const [snapshot, before] = [animator.save(), placesUnder(animator.root)];
  animator.update(0.4);
  animator.root.rotateY(2);
  animator.restore(snapshot);
  assertNear(placesUnder(animator.root), before);
});

test("without a pose the model travels and its bones stay", async () => {
  const animator = await spawn();
  animator.update(0.25);
  const before = animator.bone("thigh_l").quaternion.toArray();
  animator.detail = "no-pose";
  animator.update(0.25);
  assert.deepEqual(animator.bone("thigh_l").quaternion.toArray(), before);
  assertNear(place(animator.root), [0, 0, 0.7], 1e-3);
});

test("a reload takes on another import scale, and disposing leaves the model at rest", async () => {
  const { scene } = await loadModel(fixture.model);
  const rest = placesUnder(scene);
  const animator = new Animator(scene, graph);
  animator.onRootMotion = () => {};
  animator.socket("weapon");
  animator.update(0.3);
  const shin = () =>
    new Vector3(...place(animator.bone("shin_l"))).distanceTo(new Vector3(...place(animator.bone("foot_l"))));
  const length = shin();
  const halved = project("animator-halved", `${SAMPLES}/mannequin.glb`, "(version: 2, import: (scale: 0.5))");
  animator.reload(await Graph.load(halved.export));
  animator.update(0.1);
  assertNear([shin()], [length / 2], 1e-3);
  animator.dispose();
  assertNear(placesUnder(scene), rest);
});
