import assert from "node:assert/strict";
import { test } from "node:test";
import type * as Garbage from "./hosted/garbage.js";
import { props } from "./support/fixtures.js";
import { HOSTS } from "./support/hosts.js";
import { sample } from "./support/projects.js";

/** Bytes for a character and frame. The smallest object has 12, and reading the heap's size takes a few in all. */
const BOUND = 0.1;

const hero = sample("garbage-hero", "hero");
const fixture = props("garbage-props");

for (const [name, open] of Object.entries(HOSTS)) {
  test(`a frame makes no garbage in ${name}`, async (t) => {
    const host = await open();
    t.after(host.close);
    const bytes = await host
      .load<typeof Garbage>("test/hosted/garbage")
      .garbage(hero.export, fixture.export, hero.model, BOUND);
    t.diagnostic(JSON.stringify(bytes));
    assert.ok(bytes.control >= 12, "the measure misses an object in each frame");
    assert.ok(bytes.hits > 0);
    assert.ok(bytes.instance < BOUND && bytes.animator < BOUND);
  });
}
