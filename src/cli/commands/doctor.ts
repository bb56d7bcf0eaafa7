import { dataFolder } from '../../base/data-folder.ts';
import { diagnose } from '../../server/doctor.ts';
import { type GlobalOptions, noteUnusedLogin } from '../connection.ts';
import { EXIT } from '../exit.ts';
import { findConfig } from '../find-config.ts';
import { plain, print, styled } from '../terminal.ts';

const MARKS = { ok: ['green', '✓'], warning: ['yellow', '!'], failed: ['red', '✗'] } as const;

export async function doctor(options: GlobalOptions & { config?: string; json?: boolean }): Promise<void> {
  await noteUnusedLogin(options);
  const dataDir = dataFolder(options.dataDir);
  const checks = await diagnose(dataDir, findConfig(['.', dataDir], options.config));
  const ok = checks.every(({ status }) => status !== 'failed');
  process.exitCode = ok ? EXIT.ok : EXIT.failed;
  if (options.json) {
    print(JSON.stringify({ ok, checks: checks.map(({ fix = null, ...check }) => ({ ...check, fix })) }));
    return;
  }

  const width = Math.max(...checks.map(({ name }) => name.length));
  for (const { name, status, detail, fix } of checks) {
    const [colour, mark] = MARKS[status];
    print(`${styled(colour, mark)} ${name.padEnd(width)}  ${plain(detail)}`);
    if (fix) print(`${' '.repeat(width + 4)}${fix}`);
  }
  print(ok ? '\nThis machine can run agents.' : '\nThis machine cannot run agents until each ✗ is fixed.');
}
