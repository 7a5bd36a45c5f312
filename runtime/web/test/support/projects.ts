// Graphs and exports for the tests, made by the `limber` command. Paths are from the package's folder, which is the
// working directory and the root of the browser's server.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";

export const SAMPLES = "../../samples";

export function run(program: string, args: string[], cwd?: string): string {
  return execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 28 });
}

export function limber(...args: string[]): string {
  return run(process.env.LIMBER ?? "limber", args);
}

/** An empty folder, which is kept afterwards to be looked at. */
export function folder(name: string): string {
  const path = `target/work/${name}`;
  rmSync(path, { recursive: true, force: true });
  mkdirSync(path, { recursive: true });
  return path;
}

export interface Project {
  folder: string;
  graph: string;
  model: string;
  /** The export of the default dataset. */
  export: string;
}

export function exportDataset(project: Omit<Project, "export">, dataset: string): string {
  const path = `${project.folder}/${dataset}.limber`;
  limber("export", project.graph, "--dataset", dataset, "-o", path);
  return path;
}

function exported(project: Omit<Project, "export">): Project {
  return { ...project, export: exportDataset(project, "default") };
}

/** One of the editor's samples, in the folder `name`. */
export function sample(name: string, which: string, model = "mannequin.glb"): Project {
  const path = folder(name);
  return exported({ folder: path, graph: limber("new", path, "--sample", which).trim(), model: `${path}/${model}` });
}

/** A copy of a model with this markup, and with this graph or else one that has a state for each clip. */
export function project(name: string, source: string, markup: string, graphText?: string): Project {
  const path = folder(name);
  const model = `${path}/model${source.slice(source.lastIndexOf("."))}`;
  const graph = `${path}/model.graph.ron`;
  copyFileSync(source, model);
  writeFileSync(`${path}/model.clips.ron`, markup);
  if (graphText === undefined) limber("new", path, "--model", model);
  else writeFileSync(graph, graphText);
  return exported({ folder: path, graph, model });
}
