import { TollgateError } from '../../../base/errors.ts';
import type { AllParts } from '../../../base/parts.ts';
import { capture } from '../../../sandbox/capture.ts';
import type { SandboxDriver } from '../../../sandbox/driver.ts';

const USUAL_NAMES = ['chromium', 'chromium-browser'];
const PATH = '/usr/local/bin:/usr/bin:/bin';
const NOT_FOUND = 100;
/** Prints the path of the first of its arguments that is a program, and then that program's version. */
const TRIAL = `for name; do command -v "$name" && exec "$name" --version; done; exit ${NOT_FOUND}`;
const OUTPUT_BYTES = 1000;
const FIX =
  'Install it under /usr, as with "apt-get install chromium", or set mcp_servers.browser.chromium and list its folder in mcp_servers.browser.folders.';

export interface Chromium {
  path: string;
  version: string;
}

/** Asks a sandbox, since on a cluster it has other programs than the server. Throws the cause and the fix. */
export async function findChromium(
  sandboxes: SandboxDriver,
  { chromium, folders }: AllParts['mcpSettings']['browser'],
): Promise<Chromium> {
  const command = ['/bin/sh', '-c', TRIAL, 'sh', ...(chromium ? [chromium] : USUAL_NAMES)];
  const env = { PATH, HOME: '/tmp' };
  const trial = await sandboxes.spawn({ command, cwd: '/', env, volumes: {}, hostFolders: folders });
  const { exitCode, stdout, stderr } = await capture(trial, '', OUTPUT_BYTES);
  const [path = '', version = ''] = stdout.trim().split('\n');
  if (exitCode === 0) return { path, version: version.trim() };
  const cause =
    exitCode === NOT_FOUND
      ? `a sandbox finds none ${chromium ? `at ${chromium}` : 'on its PATH'}`
      : `${path} does not run in a sandbox (${stderr.trim()})`;
  throw new TollgateError('sandbox_unavailable', `The browser needs Chromium, and ${cause}. ${FIX}`);
}
