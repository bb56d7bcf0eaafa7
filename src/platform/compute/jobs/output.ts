import { TollgateError } from '../../../base/errors.ts';
import type { Parts } from '../../../base/parts.ts';
import { capture } from '../../../sandbox/capture.ts';
import type { ModelFile } from '../artifacts/models.ts';
import { inVolume, STDERR_BYTES } from '../volumes.ts';

export const OUTPUT_DIR = '/output';

const LISTING_BYTES = 16 * 2 ** 20;

/** An engine would follow a model's links to its own files, and its errors reach the agent. So each link is deleted, or
 * is rewritten to go up first and only then down: no chain of such links can get out of the folder.
 * In latin1, a name that is not UTF-8 keeps its bytes. */
const CONFINE_LINKS = `
const { readFileSync, readlinkSync, symlinkSync, unlinkSync } = require('node:fs');
const { relative, resolve } = require('node:path');
const bytes = (name) => Buffer.from(name, 'latin1');
for (const link of readFileSync(0, 'latin1').split('\\0').slice(0, -1)) {
  const folder = resolve('${OUTPUT_DIR}', link, '..');
  const target = resolve(folder, readlinkSync(bytes(link), 'latin1'));
  unlinkSync(bytes(link));
  if ((target + '/').startsWith('${OUTPUT_DIR}/')) symlinkSync(bytes(relative(folder, target) || '.'), bytes(link));
  else process.stdout.write(bytes('link ' + link.slice(2) + '\\0'));
}`;

// The files are on disk before the job is called complete.
const SEAL = `
set -eo pipefail
chmod -R u+rwX,ug-s .
find . ! -type f,d,l -delete
if [[ $(find . -type l -printf . -quit) ]]; then find . -type l -print0 | node -e "$1"; fi
find . -type f -printf '%s %P\\0'
sync --file-system .`;

interface Output {
  files: ModelFile[];
  /** The links that led out of the folder. */
  removedLinks: string[];
}

/** Makes what a job wrote safe to serve and to unpack, and lists it. */
export async function sealOutput({ sandboxes }: Parts<'sandboxes'>, volume: string): Promise<Output> {
  const process = await sandboxes.spawn(
    inVolume(volume, 'write', ['bash', '-c', SEAL, 'seal', CONFINE_LINKS]),
  );
  const { exitCode, stdout, stderr, truncated } = await capture(process, '', LISTING_BYTES);
  if (exitCode !== 0 || truncated) {
    const cause = truncated ? 'it has too many files' : stderr.slice(0, STDERR_BYTES).trim();
    throw new TollgateError(
      'invalid_archive',
      `The output could not be listed (${cause}). Put only the model's files in VERI_OUTPUT_DIR.`,
    );
  }
  const output: Output = { files: [], removedLinks: [] };
  for (const [, size, path = ''] of stdout.matchAll(/(\w+) ([^\0]+)\0/g)) {
    if (size === 'link') output.removedLinks.push(path);
    else output.files.push({ path, size_bytes: Number(size) });
  }
  return output;
}
