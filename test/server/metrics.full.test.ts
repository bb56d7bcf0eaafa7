import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT, codeBlocks } from '../support/cli.ts';
import promtool from '../support/programs/promtool.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startWithGitHub, WITH_GITHUB } from '../support/server.ts';

const check = (args, options) => spawnSync(promtool(), ['check', ...args], { encoding: 'utf8', ...options });

test("Prometheus's own tool finds no fault in the metrics, and the manual names each of them", async () => {
  const { tollgate } = await startWithGitHub();
  const session = await tollgate.newSession(WITH_GITHUB);
  await session.execute([
    { tool_slug: 'GITHUB_GET_THE_AUTHENTICATED_USER' },
    { tool_slug: 'GITHUB_NO_SUCH' },
  ]);
  // Some of the process's figures begin with the first scrape.
  await tollgate.get('/metrics');
  const input = String(await tollgate.get('/metrics'));
  expect(input).toContain('tollgate_tool_calls_total{toolkit="github",outcome="success"} 1');
  expect(check(['metrics'], { input })).toMatchObject({ status: 0, stdout: '', stderr: '' });

  const manual = readFileSync(join(CHECKOUT, 'docs/operations.md'), 'utf8');
  const names = Array.from(input.matchAll(/^# TYPE tollgate_(\w+)/gm), ([, name]) => name);
  expect(names.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});

test("it accepts the manual's scrape settings", () => {
  const cwd = scratchFolder({ 'prometheus.yml': codeBlocks('docs/operations.md', 'yaml')[0] });
  expect(check(['config', '--syntax-only', 'prometheus.yml'], { cwd }).status).toBe(0);
});
