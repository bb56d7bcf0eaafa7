import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { fromDebian, fromNpm } from '../test/support/program-cache.ts';
import { withImage } from './support/image.ts';
import { figure, median, millisecondsOf, target } from './support/report.ts';
import { childrenOf, memoryOf, serve } from './support/server.ts';

const WARM_UP_ROUNDS = 3;
const ROUNDS = 25;
const IDLE_SESSIONS = 1000;

/** A server whose sessions have a secret and the built-in MCP server, as a real agent's do. */
async function withServer(use, config = {}) {
  const server = await serve({ config });
  try {
    await server.call('POST', '/v1/secrets', {
      name: 'ANTHROPIC_API_KEY',
      value: 'the-model-key-of-this-benchmark',
    });
    async function starterFor(settings) {
      const environment = await server.call('POST', '/v1/environments', {
        name: 'bench',
        harness: 'command',
        command: ['true'],
        secrets: ['ANTHROPIC_API_KEY'],
        tools: { composio: { toolkits: ['github'] } },
        ...settings,
      });
      return async () => {
        const { id } = await server.call('POST', '/v1/sessions', { environment_id: environment.id });
        const result = await server.call('POST', `/v1/sessions/${id}/exec`, { command: ['true'] });
        if (result.exit_code !== 0) throw new Error(`The command failed: ${result.stderr}`);
      };
    }
    await use(server, await starterFor(), starterFor);
  } finally {
    await server.stop();
  }
}

fromDebian('ripgrep', 'rg');
const srt = join(fromNpm('@anthropic-ai/sandbox-runtime@0.0.84'), '.bin/srt');
const home = mkdtempSync(join(tmpdir(), 'tollgate-bench-'));
process.on('exit', () => rmSync(home, { recursive: true, force: true }));
const srtTrue = () =>
  promisify(execFile)(process.execPath, [srt, 'true'], {
    cwd: home,
    env: { PATH: process.env.PATH, HOME: home },
  });

/** The median time of each, in rounds that alternate. */
async function race(...sides) {
  const times = sides.map(() => []);
  for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
    for (const [index, side] of sides.entries()) times[index].push(await millisecondsOf(side));
  }
  return times.map((each) => median(each.slice(WARM_UP_ROUNDS)));
}

await withServer(async (_server, newSessionAndCommand) => {
  const [ours, theirs] = await race(newSessionAndCommand, srtTrue);
  figure('a new session and its first command', ours, 'ms');
  figure('srt true', theirs, 'ms');
  target('start-up, against sandbox-runtime', ours / theirs, { atMost: 0.25 });
});

await withImage((image, config) =>
  withServer(async (_server, newSessionAndCommand, starterFor) => {
    const [inImage, plain] = await race(await starterFor({ name: 'image', image }), newSessionAndCommand);
    figure('a new session with an image, and its first command', inImage, 'ms');
    target('start-up with an image, against none', inImage / plain, { atMost: 1.5 });
  }, config),
);

await withServer(async ({ pid }, newSessionAndCommand) => {
  await newSessionAndCommand();
  const [memory, processes] = [memoryOf(pid), childrenOf(pid).length];
  for (let count = 0; count < IDLE_SESSIONS; count++) await newSessionAndCommand();
  // Long enough for the server's upkeep to have looked at them all.
  await sleep(2000);
  const name = `${IDLE_SESSIONS.toLocaleString('en')} idle sessions`;
  target(`memory added by ${name}`, memoryOf(pid) - memory, { atMost: 100, unit: 'MB' });
  target(`processes added by ${name}`, childrenOf(pid).length - processes, { atMost: 0 });
});
