import { mkdir, mkdtemp, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MINUTE, SECOND } from '../../../../base/clock.ts';
import { TollgateError } from '../../../../base/errors.ts';
import { tooLarge } from '../../../../base/limits.ts';
import { NpmFailure } from '../../../../base/npm.ts';
import type { Parts } from '../../../../base/parts.ts';

export const FETCH_MINUTES = 10;

/** A folder in which npm works for one package, and the signal that ends that work. */
export interface Staging {
  folder: string;
  signal: AbortSignal;
}

const ADVICE: [RegExp, string][] = [
  [/^E404$/, "The server's npm registry does not have it, or something that it depends on. Check the name."],
  [/^(ETARGET|ENOVERSIONS)$/, 'The registry has no such version of it, or of something that it depends on.'],
  [
    /^(EALLOW|EUNSUPPORTEDPROTOCOL)/,
    "It depends on a git repository, a URL or a file, or on a package that brings its own tree of packages. Only the registry's packages are fetched, so have the operator install it and allow it under [mcp_servers.commands].",
  ],
  [/^EINTEGRITY$/, "A download does not match the registry's own hash. Check the server's npm registry."],
  [
    /CERT|^UNABLE_TO_VERIFY/,
    "The server does not trust its npm registry's certificate. Add that CA to the file that NODE_EXTRA_CA_CERTS names, and restart.",
  ],
  [/./, 'Check that the server can reach its npm registry.'],
];

export function cannotFetch(what: string, why: string): TollgateError {
  return new TollgateError('package_unavailable', `${what} could not be fetched. ${why}`);
}

/** Runs `work` within the limits on time and size, and leaves nothing behind. `what` names the package. */
export async function withStaging<Result>(
  { limits, stop }: Parts<'limits' | 'stop'>,
  parent: string,
  what: string,
  work: (staging: Staging) => Promise<Result>,
): Promise<Result> {
  await mkdir(parent, { recursive: true });
  const folder = await mkdtemp(join(parent, 'download-'));
  const ended = new AbortController();
  const timer = setTimeout(
    () => ended.abort(cannotFetch(what, `It took more than ${FETCH_MINUTES} minutes.`)),
    FETCH_MINUTES * MINUTE,
  );
  const watch = setInterval(async () => {
    const downloaded = await sizeOf(join(folder, 'cache'));
    if (downloaded > limits.package_bytes) ended.abort(tooLarge(what, limits, 'package_bytes'));
  }, SECOND);
  try {
    // Without it, npm would take a folder further up for its project, and read that one's settings.
    await writeFile(join(folder, 'package.json'), '{}');
    return await work({ folder, signal: AbortSignal.any([ended.signal, stop.stopping]) });
  } catch (error) {
    stop.refuseIfStopping();
    ended.signal.throwIfAborted();
    if (!(error instanceof NpmFailure)) throw error;
    const [, advice] = ADVICE.find(([code]) => code.test(error.reason)) ?? [];
    throw cannotFetch(what, `npm failed (${error.reason}). ${advice}`);
  } finally {
    clearTimeout(timer);
    clearInterval(watch);
    ended.abort();
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** npm moves files about meanwhile, so one that is gone counts as empty. */
async function sizeOf(folder: string): Promise<number> {
  let total = 0;
  for (const name of await readdir(folder, { recursive: true }).catch(() => []))
    total += (await stat(join(folder, name)).catch(() => undefined))?.size ?? 0;
  return total;
}
