import { chmodSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { codex } from '../../src/platform/harnesses/codex.ts';
import { newUser } from '../support/cli.ts';
import { scratchFolder, writeFiles } from '../support/scratch.ts';

async function checksOf(user, ...args) {
  const { code, stdout } = await user.tollgate(['doctor', '--json', ...args]);
  const { ok, checks } = JSON.parse(stdout);
  return { code, ok, ...Object.fromEntries(checks.map((check) => [check.name, check])) };
}

test('passes a machine that can run agents, and says which limits and harnesses it has', async () => {
  const user = newUser({ files: { 'tollgate.toml': 'limits.sandbox_processes = 77' } });
  const folder = join(user.dataDir, 'harnesses/codex', codex.program.version);
  writeFiles(folder, { codex: '', 'codex-code-mode-host': '', rg: '' });
  expect(await checksOf(user)).toMatchObject({
    code: 0,
    ok: true,
    isolation: { status: 'ok', fix: null },
    'memory limit': { detail: expect.stringMatching(/^4 GB .* by (cgroup v[12]|rlimit)/) },
    'process limit': { detail: expect.stringMatching(/^77 .* by (cgroup v[12]|rlimit)/) },
    'processor limit': { detail: expect.stringMatching(/hard limit/) },
    'disk limit': { detail: expect.stringContaining('A hard limit for one file only') },
    git: { status: 'ok' },
    codex: { status: 'ok' },
    'claude-code': {
      status: 'warning',
      fix: expect.stringContaining('tollgate harness install claude-code'),
    },
  });
});

test('reports every fault at once, each with its fix, and makes nothing', async () => {
  const user = newUser({
    files: { 'tollgate.toml': 'limits.sandbox_proceses = 1' },
    env: { PATH: scratchFolder() },
  });
  const { code, stdout } = await user.tollgate(['doctor']);
  expect(code).toBe(1);
  expect(stdout).toMatch(/✗ settings .*Did you mean "sandbox_processes"/);
  expect(stdout).toMatch(/✗ bubblewrap .*\n.*sudo apt-get install bubblewrap/);
  expect(stdout).not.toContain('memory limit');
  expect(existsSync(user.dataDir)).toBe(false);
});

test('fails where bubblewrap cannot isolate, or the data folder cannot be made, and warns of an old git', async () => {
  const bin = scratchFolder({ git: '#!/bin/sh\necho git version 2.9.5' });
  chmodSync(join(bin, 'git'), 0o755);
  symlinkSync('/bin/false', join(bin, 'bwrap'));
  const user = newUser({ files: { file: '' }, env: { PATH: bin } });
  expect(await checksOf(user, '--data-dir', 'file/data')).toMatchObject({
    code: 1,
    ok: false,
    bubblewrap: { status: 'ok' },
    isolation: { status: 'failed', fix: expect.stringContaining('Allow unprivileged user namespaces') },
    'data folder': { status: 'failed' },
    git: { status: 'warning', fix: 'Install git 2.38 or newer.' },
  });
});
