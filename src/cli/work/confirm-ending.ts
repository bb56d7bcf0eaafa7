import type { Session, Tollgate } from '../../client/index.ts';
import { unfetchedWork } from '../../client/unfetched.ts';
import { CliError, EXIT } from '../exit.ts';
import { agrees } from '../prompts.ts';
import { note } from '../terminal.ts';

/** How long to look for unfetched work. */
const CHECK_MS = 30_000;

/** Warns if ending the session may delete work that was never fetched. At a terminal it asks, and throws on a no. */
export async function confirmEnding(client: Tollgate, { id, status }: Session): Promise<void> {
  if (status === 'ended' || status === 'failed') return;
  const warning = await warningFor(client, id);
  if (!warning) return;
  note(`Warning: ${warning}.`);
  if (process.stdin.isTTY && process.stderr.isTTY && !(await agrees('End it all the same?', false))) {
    throw new CliError(`It was not ended. Keep its work with: tollgate sessions files ${id}`, EXIT.failed);
  }
}

async function warningFor(client: Tollgate, id: string): Promise<string | undefined> {
  // A session must always be able to end, even if its files cannot be read.
  const summary = await client.changes
    .summary(id, { signal: AbortSignal.timeout(CHECK_MS) })
    .catch(() => undefined);
  if (!summary) return 'whether this deletes work that was never fetched could not be checked';
  const work = unfetchedWork(summary);
  return work && `this deletes work that was never fetched: ${work}`;
}
