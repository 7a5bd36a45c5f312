import { readFileSync } from "node:fs";
import { type Project, project, SAMPLES } from "./projects.js";

/** The mannequin with each type of parameter, events that carry values, a curve and sockets. */
export function props(name: string): Project {
  const [markup, graph] = ["clips", "graph"].map((kind) => readFileSync(`test/fixtures/props.${kind}.ron`, "utf8"));
  return project(name, `${SAMPLES}/mannequin.glb`, markup, graph);
}
