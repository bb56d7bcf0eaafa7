import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { DAY } from '../base/clock.ts';
import { dataFolder, stateFolder } from '../base/data-folder.ts';
import { digest } from '../base/ids.ts';
import { ApiError, type Once } from '../client/index.ts';
import { chosenServer, type GlobalOptions } from './connection.ts';
import { CliError } from './exit.ts';
import { note } from './terminal.ts';

/**
 * For a request that moves money or starts paid work. Its Idempotency-Key stays on disk until the server has
 * answered, so running the command again after a lost reply retries the request and does not duplicate it.
 */
export async function onlyOnce<Reply>(
  { dataDir }: GlobalOptions,
  request: unknown,
  send: (once: Once) => Promise<Reply>,
): Promise<Reply> {
  const server = await chosenServer({ dataDir });
  const name = digest(JSON.stringify([server?.url ?? dataFolder(dataDir), request]));
  const path = join(stateFolder(), 'unanswered', name);
  // After a day, the same command counts as a new request, such as next month's credit of the same amount.
  const lastTriedAt = (await stat(path).catch(() => undefined))?.mtimeMs ?? 0;
  const earlier = Date.now() - lastTriedAt < DAY ? await readFile(path, 'utf8') : '';
  const idempotencyKey = earlier || randomUUID();
  if (!earlier) {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 })
      .then(() => writeFile(path, idempotencyKey, { flush: true }))
      .catch(() =>
        note(
          `Cannot write in ${dirname(path)}, so a repeat of this command would count twice. Set XDG_STATE_HOME.`,
        ),
      );
  }

  const forget = (): Promise<void> => rm(path, { force: true }).catch(() => {});
  const reply = await send({ idempotencyKey }).catch(async (error) => {
    const refusal = error instanceof ApiError && error.status && error.status < 500 ? error : undefined;
    if (!refusal) {
      note('It may or may not have gone through. Run the same command again: it takes effect only once.');
    } else if (!earlier || refusal.code === 'call_in_progress') {
      await forget();
      if (earlier)
        throw new CliError(
          'An earlier try of this command has not finished, or its server stopped. Check whether it took effect: running it again now makes a new request.',
        );
    }
    throw error;
  });
  await forget();
  if (earlier) note('An earlier try of this command got no answer. The two count as one.');
  return reply;
}
