// The `hero` sample, steered from a form whose controls are named after its parameters.

import { Animator, GraphLoader } from "limber-web/three";
import { Timer } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { camera, draw, renderer, scene } from "./stage.js";

const exports = new GraphLoader().setPath("/example/assets/");
const [model, graph] = await Promise.all([
  new GLTFLoader().loadAsync("/example/assets/mannequin.glb"),
  exports.loadAsync("hero.default.limber"),
]);
model.scene.traverse((object) => {
  object.castShadow = true;
});
scene.add(model.scene);
const hero = new Animator(model.scene, graph);

const form = document.forms[0];
for (const name of ["speed", "height", "distance"]) {
  form[name].addEventListener("input", () => hero.set(name, form[name].valueAsNumber));
}
for (const name of ["crouch", "slide"]) {
  form[name].addEventListener("input", () => hero.set(name, form[name].checked));
}
for (const name of ["attack", "action"]) {
  form[name].addEventListener("input", () => hero.set(name, form[name].value));
}
form.jump.addEventListener("click", () => hero.fire("jump"));
form.clips.addEventListener("input", async () => {
  hero.setDataset(await exports.loadAsync(`hero.${form.clips.value}.limber`));
});

for (const name of ["step_left", "step_right"]) {
  hero.addEventListener(name, (event) => {
    if (event.weight > 0.5) form.footsteps.value++;
  });
}
setInterval(() => {
  form.states.value = hero.states.join(", ");
}, 100);

const timer = new Timer();
timer.connect(document);
renderer.setAnimationLoop(() => {
  hero.set("look", form.watch.checked ? camera.position : null);
  hero.update(timer.update().getDelta());
  draw(hero.root.position);
});
