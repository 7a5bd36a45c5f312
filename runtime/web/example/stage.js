// The floor, the light and the camera. Nothing here knows of Limber.

import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

const BACKGROUND = 0x272a31;

export const scene = new THREE.Scene();
export const camera = new THREE.PerspectiveCamera(35, 1, 0.1, 100);
export const renderer = new THREE.WebGLRenderer({
  canvas: document.querySelector("canvas") ?? undefined,
  antialias: true,
});

const controls = new OrbitControls(camera, renderer.domElement);
const [LIGHT, DARK] = [84, 72].map((grey) => [grey, grey + 4, grey + 14, 255]);
const squares = new THREE.DataTexture(Uint8Array.from([LIGHT, DARK, DARK, LIGHT].flat()), 2, 2);
const floor = new THREE.Mesh(new THREE.PlaneGeometry(64, 64, 8, 8), new THREE.MeshLambertMaterial({ map: squares }));
const sun = new THREE.DirectionalLight(0xffffff, 2.5);
/** What travels with the character. */
const escort = new THREE.Group().add(sun, sun.target);
const step = new THREE.Vector3();

scene.add(floor, escort, new THREE.HemisphereLight(0xffffff, 0x404858, 1.5));
scene.background = new THREE.Color(BACKGROUND);
scene.fog = new THREE.Fog(BACKGROUND, 6, 24);
squares.wrapS = squares.wrapT = THREE.RepeatWrapping;
squares.repeat.setScalar(32);
squares.colorSpace = THREE.SRGBColorSpace;
squares.needsUpdate = true;
floor.rotateX(-Math.PI / 2);
sun.position.set(-3, 6, 4);
sun.castShadow = floor.receiveShadow = renderer.shadowMap.enabled = true;
camera.position.set(-3, 1.8, 4);
controls.target.set(0, 0.9, 0);

function resize() {
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener("resize", resize);
resize();

/** @param {THREE.Vector3} place Where the character stands. */
export function draw(place) {
  step.subVectors(place, escort.position).setY(0);
  escort.position.add(step);
  camera.position.add(step);
  controls.target.add(step);
  controls.update();
  // The pattern repeats every 2 m, so the floor keeps up unnoticed.
  floor.position.copy(escort.position).divideScalar(2).round().multiplyScalar(2);
  renderer.render(scene, camera);
}
