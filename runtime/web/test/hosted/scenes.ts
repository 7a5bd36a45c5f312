// Plays and draws models with three.js, in a browser.

import { Animator, GraphLoader } from "limber-web/three";
import * as three from "three";
import { loadModel, url } from "./files.js";

export interface Take {
  model: string;
  export: string;
  frames: number;
  /** Each parameter's name, its value, and the frame before which it is set. */
  inputs: [string, string | number | boolean, number][];
}

const PICTURE_SIZE = 500;

async function play(take: Take, onFrame: (animator: Animator) => void = () => {}): Promise<Animator> {
  const graph = await new GraphLoader().loadAsync(url(take.export).href);
  const animator = new Animator((await loadModel(take.model)).scene, graph);
  for (let frame = 0; frame < take.frames; frame++) {
    for (const [name, value] of take.inputs.filter((input) => input[2] === frame)) {
      if (graph.parameters.some((it) => it.name === name && it.type === "trigger")) animator.fire(name);
      else animator.set(name, value);
    }
    animator.update(1 / 60);
    onFrame(animator);
  }
  return animator;
}

/** For each frame, where three.js has each joint in the world, and the weights of the morph targets. */
export async function track(take: Take) {
  const frames: { joints: Record<string, number[]>; morphs: number[] }[] = [];
  await play(take, (animator) => {
    const place = (name: string) => animator.bone(name).getWorldPosition(new three.Vector3()).toArray();
    const morphs: number[] = [];
    animator.root.traverse((it) => morphs.push(...((it as three.Mesh).morphTargetInfluences ?? [])));
    frames.push({ joints: Object.fromEntries(animator.graph.joints.map(({ name }) => [name, place(name)])), morphs });
  });
  return frames;
}

/** The last frame as the animator shows it, and as an `AnimationMixer` shows a bake of it, as PNG in base 64. */
export async function draw(take: Take, bake: string, facing: number): Promise<string[]> {
  const { root } = await play(take);
  const baked = await loadModel(bake);
  const mixer = new three.AnimationMixer(baked.scene);
  const action = mixer.clipAction(baked.animations[0]).setLoop(three.LoopOnce, 1).play();
  action.clampWhenFinished = true;
  mixer.update(take.frames);

  baked.scene.updateMatrixWorld();
  const bounds = new three.Box3().setFromObject(baked.scene, true).getBoundingSphere(new three.Sphere());
  const camera = new three.PerspectiveCamera(32, 1, bounds.radius / 10, bounds.radius * 10);
  // The editor's preview looks from this side of a body that has this yaw.
  camera.position.setFromSphericalCoords(3.6 * bounds.radius, Math.PI / 2 - 0.2, facing - 0.66).add(bounds.center);
  camera.lookAt(bounds.center);
  const renderer = new three.WebGLRenderer({ alpha: true });
  renderer.setSize(PICTURE_SIZE, PICTURE_SIZE);
  const pictures = [root, baked.scene].map((model) => {
    const sun = new three.DirectionalLight(0xffffff, 2).translateX(-1).translateZ(1);
    renderer.render(new three.Scene().add(model, sun, new three.AmbientLight(0xffffff, 1.2)), camera);
    return renderer.domElement.toDataURL().split(",")[1];
  });
  renderer.dispose();
  return pictures;
}
