import assert from "node:assert/strict";
import { test } from "node:test";
import { openChromium } from "./support/hosts.js";
import { folder, run } from "./support/projects.js";

test("the example's controls steer the character", async (t) => {
  run("example/export", []);
  const { page, origin, close } = await openChromium();
  t.after(close);
  const errors: unknown[] = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.setViewportSize({ width: 900, height: 560 });
  await page.goto(`${origin}/example/`);
  const shown = (output: string, text: RegExp) => page.locator(`output[name=${output}]`, { hasText: text }).waitFor();

  await shown("states", /Ground\/Idle/);
  await page.getByLabel("speed").fill("3");
  await shown("states", /Ground\/Move/);
  await shown("footsteps", /[1-9]/);
  await page.getByLabel("look at the camera").check();
  await page.locator("[name=action]").selectOption("wave");
  await shown("states", /Wave/);
  await Promise.all([page.waitForResponse(/hero\.heavy\.limber/), page.locator("[name=clips]").selectOption("heavy")]);
  await page.screenshot({ path: `${folder("example")}/page.png` });
  await page.getByRole("button", { name: "Jump" }).click();
  await shown("states", /Jump/);
  assert.deepEqual(errors, []);
});
