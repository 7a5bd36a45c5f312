// The package as a user gets it: packed, and installed into an empty project outside the checkout.

import assert from "node:assert/strict";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { after, test } from "node:test";
import { openChromium } from "./support/hosts.js";
import { nativeHeroLines } from "./support/native.js";
import { exportDataset, run, sample } from "./support/projects.js";

const hero = sample("hero", "hero");
const heavy = exportDataset(hero, "heavy");
const expected = nativeHeroLines(hero.folder, hero.export, heavy);

const game = mkdtempSync(join(tmpdir(), "limber-game-"));
after(() => rmSync(game, { recursive: true }));
const archive = run("npm", ["pack", "--silent", "--pack-destination", game]).trim();
writeFileSync(join(game, "package.json"), `{ "type": "module" }`);
run("npm", ["install", "--offline", archive], game);
for (const file of [hero.export, heavy, "target/js/test/hosted/hero.js"])
  copyFileSync(file, join(game, basename(file)));

const PLAY = `import("./hero.js").then((hero) => hero.play("default.limber", "heavy.limber"))`;

test("the C program plays 1,200 frames that all differ", () => {
  assert.equal(new Set(expected.map((line) => line.slice(-16))).size, 1200);
});

test("hero gives the native runtime's bits in Node", () => {
  const printed = run(process.execPath, ["-e", `${PLAY}.then((lines) => console.log(JSON.stringify(lines)))`], game);
  assert.deepEqual(JSON.parse(printed), expected);
});

test("hero gives the native runtime's bits in Chromium", async (t) => {
  const imports = { "limber-web": "./node_modules/limber-web/dist/index.js" };
  writeFileSync(join(game, "index.html"), `<script type="importmap">${JSON.stringify({ imports })}</script>`);
  const browser = await openChromium(game, "index.html");
  t.after(browser.close);
  assert.deepEqual(await browser.page.evaluate(PLAY), expected);
});
