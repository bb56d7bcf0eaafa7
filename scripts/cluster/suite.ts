import { postgresProgram } from '../../test/support/postgres.ts';
import claudeCode from '../../test/support/programs/claude-code.ts';
import codex from '../../test/support/programs/codex.ts';
import { busybox, dockerRegistry } from '../../test/support/programs/debian.ts';
import gemini from '../../test/support/programs/gemini.ts';
import gitea from '../../test/support/programs/gitea.ts';
import opencode from '../../test/support/programs/opencode.ts';
import { keeper, loadImage, runInside, start, stop } from './cluster.ts';

const VITEST = ['vitest', 'run', '--config=test/cluster/vitest.config.ts'];

/** Returns the exit code. */
export async function runSuite(): Promise<number> {
  // Nothing can be installed from inside the cluster.
  for (const install of [claudeCode, codex, gemini, opencode, gitea, dockerRegistry, busybox]) install();
  postgresProgram('postgres');

  const isOwnCluster = !keeper();
  if (isOwnCluster) await start({ staysUp: false });
  try {
    loadImage('server');
    return Math.max(
      runInside(['node', 'test/cluster/as-replica.ts', ...VITEST, 'test/cluster/driver']),
      runInside([...VITEST, '--exclude=test/cluster/driver*']),
    );
  } finally {
    if (isOwnCluster) await stop();
  }
}
