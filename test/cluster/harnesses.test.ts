import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HARNESSES } from '../../src/platform/harnesses/index.ts';
import { say, use } from '../support/anthropic-model.ts';
import { harnessPackage } from '../support/harness-package.ts';
import { MODEL_APIS, sessionMaker } from '../support/harness-session.ts';
import { install } from './installation.ts';
import { run } from './kubectl.ts';

/** Claude Code has the-job.test.ts. */
const OTHERS = ['codex', 'gemini', 'opencode'];

/** A link would lead out of the claim. */
async function copyHarness(harness, dataDir) {
  const folder = join(dataDir, 'harnesses', harness);
  mkdirSync(folder, { recursive: true });
  const target = join(folder, HARNESSES[harness].program.version);
  await run('cp', ['--archive', harnessPackage(harness).programs, target]);
  await run('chown', ['--recursive', '1000:1000', join(dataDir, 'harnesses')]);
}

test('each other harness starts through its built launcher, and runs a command in its pod', {
  timeout: 600_000,
}, async () => {
  const models = await Promise.all(OTHERS.map((harness) => MODEL_APIS[harness].start()));
  const { service, dataDir } = await install({ hosts: models });
  for (const [index, harness] of OTHERS.entries()) {
    await copyHarness(harness, dataDir);
    const session = await (await sessionMaker(service, harness))();
    models[index].willDo(
      () => [use('Bash', { command: 'hostname' })],
      () => [say('Done.')],
    );
    expect.soft(await session.run('Where are you?'), harness).toMatchObject({ output: 'Done.' });
    expect
      .soft(await session.events('tool_result'), harness)
      .toMatchObject([{ data: { content: 'sandbox' } }]);
  }
});
