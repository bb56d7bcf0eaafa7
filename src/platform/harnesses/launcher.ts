import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { PROGRAMS_DIR } from '../../sandbox/driver.ts';
import { EXTENSION, sourcesIn, under } from '../../sandbox/own-sources.ts';
import type { LauncherOptions } from './launchers/options.ts';

const SOURCES = join(import.meta.dirname, 'launchers');
const UNDER_ETC = 'tollgate/launcher';

/** Comes first in a shell's PATH, so that a harness which a person types starts through its launcher too. */
export const BY_HAND_DIR = `/etc/${UNDER_ETC}/bin`;

const sources = new Map<string, Record<string, string>>();

/** The command of a run that starts a harness through its file in `launchers/`, and the files that this takes. */
export function launcherOf(
  harness: string,
  options: Omit<LauncherOptions, 'program'> & { program?: string },
): { command: string[]; etcFiles: Record<string, string> } {
  const start = [`${PROGRAMS_DIR}/node`, '--no-warnings', `/etc/${UNDER_ETC}/${harness}${EXTENSION}`];
  const { program } = options;
  const missing = `The server does not have this program. Install it with: tollgate harness install ${harness}`;
  const byHand = `#!/bin/sh
[ -x ${program} ] || { echo "${missing}" >&2; exit 127; }
exec ${start.join(' ')} by-hand "$@"
`;
  const files = {
    ...sourcesOf(harness),
    'options.json': JSON.stringify(options),
    ...(program && { [program.replace(PROGRAMS_DIR, 'bin')]: byHand }),
  };
  return { command: [...start, 'run'], etcFiles: under(UNDER_ETC, files) };
}

/** Each file is a mount, so a harness gets only its own and the shared ones. */
function sourcesOf(harness: string): Record<string, string> {
  const known = sources.get(harness);
  if (known) return known;
  const own = ['gemini', 'opencode'].includes(harness) ? `${harness}|acp-` : harness;
  const isNeeded = new RegExp(`^(${own}|options|package|project)`);
  const files = Object.fromEntries(
    Object.entries(sourcesIn(SOURCES)).filter(([name]) => isNeeded.test(name)),
  );
  if (harness === 'codex') {
    const parser = createRequire(import.meta.url).resolve('smol-toml');
    files['node_modules/smol-toml/index.js'] = readFileSync(parser, 'utf8');
  }
  sources.set(harness, files);
  return files;
}
