import { join } from 'node:path';
import { z } from 'zod';
import { invalidField } from '../../../base/errors.ts';
import { PROGRAMS_DIR } from '../../../sandbox/driver.ts';
import { EXTENSION, sourcesIn, under } from '../../../sandbox/own-sources.ts';
import type { Harness, HarnessSettings } from '../harness.ts';
import type { RunnerOptions } from './inside/runner.ts';

const SOURCES = join(import.meta.dirname, 'inside');
const UNDER_ETC = 'tollgate/acp';

const startSeconds = z.coerce.number().positive().max(3600).default(120);

/** Where the sandbox has one of the `files` of `launchRunner`. */
export function pathBeside(name: string): string {
  return `/etc/${UNDER_ETC}/${name}`;
}

/** Where the sandbox has a file of the folder `inside`, which is named without its extension. */
export function pathInside(name: string): string {
  return pathBeside(name + EXTENSION);
}

export function checkStartSeconds({ env }: HarnessSettings): void {
  if (startSeconds.safeParse(env?.ACP_START_SECONDS).success) return;
  throw invalidField('env.ACP_START_SECONDS', 'must be a number of seconds, up to 3600.');
}

/** Starts the runner, which starts the agent. `files` go beside it, by their names. */
export function launchRunner(
  { env }: HarnessSettings,
  conversationId: string,
  agent: Omit<RunnerOptions, 'startSeconds'>,
  files: Record<string, string> = {},
): Required<ReturnType<Harness['launch']>> {
  const options: RunnerOptions = { ...agent, startSeconds: startSeconds.parse(env?.ACP_START_SECONDS) };
  return {
    command: [
      `${PROGRAMS_DIR}/node`,
      '--no-warnings',
      pathInside('runner'),
      pathBeside('runner.json'),
      conversationId,
    ],
    env: {},
    etcFiles: under(UNDER_ETC, { ...sourcesIn(SOURCES), ...files, 'runner.json': JSON.stringify(options) }),
  };
}
