// Runs the same modules in Node and in Chromium.

import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, join } from "node:path";
import { chromium, type Page } from "playwright-core";
import sirv from "sirv";

/** A module's functions, as they are called from outside its host. Arguments and results are plain data. */
export type Remote<Module> = {
  [Name in keyof Module]: Module[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

export interface Host {
  /** `path` is that of a source file without its ending, from the package's folder. */
  load<Module>(path: string): Remote<Module>;
  close(): Promise<void>;
}

export interface Browser extends Host {
  page: Page;
  origin: string;
}

function remote<Module>(call: (name: string, args: unknown[]) => Promise<unknown>): Remote<Module> {
  const method = (name: string) => (name === "then" ? undefined : (...args: unknown[]) => call(name, args));
  return new Proxy({}, { get: (_, name: string) => method(name) }) as Remote<Module>;
}

export async function openNode(): Promise<Host> {
  return {
    load: (path) => remote(async (name, args) => (await import(`../../${path}.js`))[name](...args)),
    close: async () => {},
  };
}

function findChromium(): string {
  const name = process.env.CHROMIUM ?? "chromium";
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));
  const found = [name, ...onPath].find(existsSync);
  if (found === undefined) throw new Error(`there is no \`${name}\`; set CHROMIUM to a Chromium or a Chrome`);
  return found;
}

/** A page that is served from `root`. */
export async function openChromium(root = ".", page = "test/support/page.html"): Promise<Browser> {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ["--enable-unsafe-swiftshader", "--enable-precise-memory-info"],
  });
  const server = createServer(sirv(root, { dev: true })).listen(0, "127.0.0.1");
  await once(server.unref(), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const tab = await browser.newPage();
  await tab.goto(`${origin}/${page}`);
  return {
    page: tab,
    origin,
    load: (path) =>
      remote((name, args) =>
        tab.evaluate(async (it) => (await import(it.url))[it.name](...it.args), {
          url: `/target/js/${path}.js`,
          name,
          args,
        }),
      ),
    close: async () => {
      await browser.close();
      server.close();
    },
  };
}

export const HOSTS: Record<string, () => Promise<Host>> = { Node: openNode, Chromium: openChromium };
