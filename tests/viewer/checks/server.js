// `stepprof view --serve`

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";

/** Gives `use` the address of a server, and ends the server afterwards. */
async function serving(workshop, words, use) {
  const server = spawn(workshop.command, ["view", ...words, "--serve"], { cwd: workshop.directory });
  const ended = once(server, "exit");
  try {
    for await (const address of createInterface({ input: server.stdout })) {
      return await use(new URL(address));
    }
    assert.fail("the server gave no address");
  } finally {
    server.kill();
    await ended;
  }
}

async function statusOf({ port }, path, host = `127.0.0.1:${port}`) {
  const [response] = await once(get({ host: "127.0.0.1", port, path, headers: { host }, agent: false }), "response");
  response.resume();
  return response.statusCode;
}

/** The addresses on which the kernel has a listener at a port, in its hexadecimal. */
function listenersAt(port) {
  const listener = new RegExp(`(\\w+):${Number(port).toString(16).padStart(4, "0")} 0+:0000 0A`, "gi");
  return ["/proc/net/tcp", "/proc/net/tcp6"].filter((table) => existsSync(table))
    .flatMap((table) => [...readFileSync(table, "utf8").matchAll(listener)].map((match) => match[1]));
}

export const serverChecks = {
  async "the server is on loopback, and wants its token and a local Host"(_, workshop) {
    const run = workshop.synthetic();
    const first = await serving(workshop, [run], async (url) => {
      const root = url.pathname;
      assert.match(root, /^\/[0-9a-f]{32}\/$/);
      assert.deepEqual(listenersAt(url.port), ["0100007F"]);
      for (const [path, host, status] of [
        [root, undefined, 200], [`${root}since/0`, "localhost:9", 200], [`${root}other`, undefined, 404],
        ["/", undefined, 403], ["/since/0", undefined, 403], [`${root.slice(0, -2)}x/`, undefined, 403],
        [root, "elsewhere.invalid", 403], [`${root}since/0`, "localhost.invalid:80", 403],
      ]) {
        assert.equal(await statusOf(url, path, host), status, `${path} at ${host}`);
      }
      assert.match(workshop.attempt(["view", run, "--serve", "--port", url.port]).stderr, /cannot listen on port/);
      return url;
    });
    await serving(workshop, [run, "--port", first.port], (url) => {
      assert.equal(url.port, first.port);
      assert.notEqual(url.pathname, first.pathname);
    });
  },

  async "a served page follows a live run, and keeps the user's view"(viewer, workshop) {
    const job = spawn(workshop.command, ["run", "-o", "live", "--", workshop.stepper], { cwd: workshop.directory });
    const ended = once(job, "exit");
    const calls = (count) => viewer.page.locator("tr", { hasText: "plain" }).getByText(count, { exact: true });
    try {
      job.stdin.write("\n");
      while (!existsSync(join(workshop.directory, "live/.stepprof-run")) && job.exitCode === null) {
        await pause(20);
      }
      await serving(workshop, ["live", "--steps", "2:"], async (url) => {
        await viewer.open(url.href, { view: "tree" });
        await viewer.page.locator("#status.problem").waitFor();
        assert.match((await viewer.texts("main"))[0], /Waiting/);

        job.stdin.write("\n");
        await calls("1").waitFor();
        assert.deepEqual(await viewer.texts("#status"), ["live"]);
        await viewer.search("pla");
        await viewer.page.getByLabel("Select plain").check();
        const colour = await viewer.colourOf(".swatch");

        job.stdin.end("\n\n");
        await viewer.page.locator("#status", { hasText: "ended" }).waitFor();
        assert.equal(await calls("3").count(), 1);
        assert.deepEqual(await viewer.texts("td .keyed"), ["plain"]);
        assert.equal(await viewer.page.locator("input:checked:focus").count(), 1);
        assert.equal(await viewer.colourOf(".swatch"), colour);
      });
    } finally {
      job.stdin.end();
      await ended;
    }
  },
};

export const missingServerChecks = {
  "a build without the server says so"(_, workshop) {
    const { status, stderr } = workshop.attempt(["view", workshop.synthetic(), "--serve"]);
    assert.match(stderr, /built without cpp-httplib/);
    assert.equal(status, 2);
  },
};
