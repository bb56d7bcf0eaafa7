// Tells whether web/dist was built from the present code. Like setup.js, it runs on Node 20, before any package.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const WEB = fileURLToPath(new URL('../../web', import.meta.url));
export const STAMP_PATH = join(WEB, 'dist/stamp');

/** The files of src/ that the bundle holds. The build fails if one is missing here. */
export const SHARED_FILES = [
  'base/clock.ts',
  'base/hidden-characters.ts',
  'base/json.ts',
  'client/api-error.ts',
  'client/call-text.ts',
  'client/calls.ts',
  'client/dependent-headings.ts',
  'client/environment-template.ts',
  'client/history-text.ts',
  'client/import-words.ts',
  'client/open-server.ts',
  'client/times.ts',
  'client/tool-counts.ts',
  'client/toolkit-words.ts',
  'client/transport.ts',
  'client/unfetched.ts',
  'client/usage-by-person.ts',
];

export function currentStamp() {
  const sources = readdirSync(join(WEB, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.(tsx?|css|svg)$/.test(name))
    .map((name) => join('src', name));
  const digest = createHash('sha256');
  for (const file of [
    ...sources.sort(),
    'index.html',
    '../package-lock.json',
    ...SHARED_FILES.map((file) => `../src/${file}`),
    '../scripts/dashboard/build.ts',
  ]) {
    digest.update(readFileSync(join(WEB, file)));
  }
  return digest.digest('hex');
}

export function isDashboardCurrent() {
  return existsSync(STAMP_PATH) && readFileSync(STAMP_PATH, 'utf8') === currentStamp();
}
