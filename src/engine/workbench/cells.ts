import { once } from 'node:events';
import { DAY, SECOND } from '../../base/clock.ts';
import { sweep } from '../../base/database/batches.ts';
import { TollgateError } from '../../base/errors.ts';
import { fitEach, sizeOf } from '../../base/fit.ts';
import { newId } from '../../base/ids.ts';
import { readJson } from '../../base/json.ts';
import type { Limits } from '../../base/limits.ts';
import { explain } from '../../base/log.ts';
import type { Parts } from '../../base/parts.ts';
import type { Errand } from '../../base/peers.ts';
import { requestContext } from '../../base/request-context.ts';
import { isHeld } from '../../base/work/claims.ts';
import { refuseKnownValues } from '../../credentials/known-values/refuse.ts';
import { watchKey } from '../../tenancy/key-watch.ts';
import type { Access } from '../../tenancy/keys.ts';
import { type Envelope, envelope, failure } from '../execution/envelope.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import { answerHelper, type HelperParts } from './helpers.ts';
import { type Cell, OUTPUT_FOLDER, STREAMS } from './kernel.ts';
import { findOrClaimReplica } from './store.ts';
import type { CellOutcome } from './workbenches.ts';

/** Room for the envelope, the notice and the paths of the files. */
const FRAME_CHARS = 900;
const RESTARTED =
  'The workbench was started anew for this cell. Variables of earlier cells are gone, and files are kept.';

type Source = Pick<Cell, 'language' | 'code'>;

interface RemoteCell {
  workspaceId: string;
  keyId: string | undefined;
  id: string;
  source: Source;
  mustAnswerInAMinute: boolean;
  access: Access | undefined;
}

const CELL: Errand<RemoteCell> = { name: 'cell', what: 'the workbench' };

const topicOf = (id: string): string => `late_cells/${id}`;

/**
 * Runs a cell once, on the replica that holds its workbench. With `mustAnswerInAMinute`, a caller that would wait longer gets its id,
 * and the cell goes on.
 */
export async function runCell(
  parts: HelperParts,
  session: ToolSession,
  source: Source,
  mustAnswerInAMinute: boolean,
): Promise<Envelope> {
  const { host } = parts.workbenches;
  const { workspaceId, keyId, id } = session;
  const access = requestContext.getStore()?.caller;
  const fix = 'Take it out. Tools and proxy_execute add the credential themselves.';
  await refuseKnownValues(parts, workspaceId, { code: source.code }, fix);
  const holder = await findOrClaimReplica(parts, host, id);
  if (holder === host.instance.id) return runHere(parts, { ...session, access }, source, mustAnswerInAMinute);
  return host.peers
    .ask(holder, CELL, { workspaceId, keyId, id, source, mustAnswerInAMinute, access })
    .then(async (reply): Promise<Envelope> => readJson(await reply.text()))
    .catch((error) => failure(explain(error, parts.log)));
}

/** Runs the cells that other replicas pass to this one. */
export function serveRemoteCells(parts: HelperParts): void {
  parts.workbenches.host.peers.register(CELL, async (cell) => {
    const session = { ...(await parts.toolSessions.get(cell, cell.id)), access: cell.access };
    return Response.json(await runHere(parts, session, cell.source, cell.mustAnswerInAMinute));
  });
}

async function runHere(
  parts: HelperParts,
  session: ToolSession,
  source: Source,
  mustAnswerInAMinute: boolean,
): Promise<Envelope> {
  const { workbenches } = parts;
  const key = session.access && watchKey(parts, session.access);
  const cell: Cell = {
    ...source,
    id: newId('cell'),
    revoked: key?.revoked,
    answer: (call, ended) => answerHelper(parts, session, call, ended),
  };
  const reply = workbenches
    .run(session, cell)
    .finally(key?.[Symbol.dispose])
    .then(
      (outcome) => present(parts, cell, outcome),
      (error) => envelope({}, explain(error, parts.log).message),
    );
  if (!mustAnswerInAMinute) return reply;
  const timeout = waitTimeout(parts.limits);
  const early = await Promise.race([reply, once(timeout, 'abort').then(() => undefined)]);
  if (early) return early;

  // The cell outlasts its caller's wait. Its reply will be kept for a day, where any server can read it.
  const row = { id: cell.id, tool_session_id: session.id, instance_id: workbenches.host.instance.id };
  await parts.db
    .insertInto('late_cells')
    .values({ ...row, created_at: parts.clock.now() })
    .execute();
  async function storeReply(): Promise<void> {
    const sealed_reply = parts.cipher.seal(JSON.stringify(await reply), `late_cells/${cell.id}`);
    await parts.db.updateTable('late_cells').set({ sealed_reply }).where('id', '=', cell.id).execute();
    parts.notifier.notify(topicOf(cell.id));
  }
  workbenches.inBackground(storeReply());
  return stillRunning(cell.id);
}

function waitTimeout(limits: Limits): AbortSignal {
  return AbortSignal.timeout(Math.ceil(limits.cell_wait_seconds * SECOND));
}

function stillRunning(cell_id: string): Envelope {
  return envelope(
    { cell_id, status: 'running', results: '', stdout: '', stderr: '' },
    `The cell is still running. For its output, call this tool again with cell_id "${cell_id}", which runs nothing. Without that, the code would run twice.`,
  );
}

function present({ limits }: Parts<'limits'>, { id, language }: Cell, outcome: CellOutcome): Envelope {
  const { outputs, error, kernelId, isRestarted } = outcome;
  const streams = STREAMS.filter((stream) => language === 'python' || stream !== 'results');
  // The error appears twice in the reply.
  const fitted = fitEach(
    streams.map((stream) => outputs[stream]),
    limits.tool_result_chars - FRAME_CHARS - 2 * sizeOf(error),
  );
  const fields = streams.flatMap((stream, at) => [
    [stream, fitted[at]],
    ...(fitted[at] === outputs[stream] ? [] : [[`${stream}_file_path`, `${OUTPUT_FOLDER}/${id}.${stream}`]]),
    ...(language === 'bash' ? [[`${stream}Lines`, linesIn(outputs[stream])]] : []),
  ]);
  return envelope(
    {
      ...Object.fromEntries(fields),
      ...(language === 'python' && { error }),
      ...(isRestarted && { notice: RESTARTED }),
      sandbox_id_suffix: kernelId.slice(-4),
    },
    error || null,
  );
}

function linesIn(text: string): number {
  let lines = text === '' || text.endsWith('\n') ? 0 : 1;
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) lines++;
  return lines;
}

/** Waits for the reply of a cell that was reported as still running. */
export async function awaitCell(
  { db, cipher, limits, notifier }: Parts<'db' | 'cipher' | 'limits' | 'notifier'>,
  session: ToolSession,
  id: string,
): Promise<Envelope> {
  for await (const _ of notifier.watch(topicOf(id), waitTimeout(limits))) {
    const cell = await db
      .selectFrom('late_cells')
      .select(['sealed_reply', isHeld('late_cells.instance_id').as('is_held')])
      .where((row) => row.and({ id, tool_session_id: session.id }))
      .executeTakeFirst();
    if (!cell) {
      throw new TollgateError(
        'not_found',
        'This session has no such cell: each is kept for a day. To run new code, leave out cell_id.',
      );
    }
    if (cell.sealed_reply) return readJson(cipher.open(cell.sealed_reply, `late_cells/${id}`));
    if (!cell.is_held) {
      throw new TollgateError(
        'sandbox_unavailable',
        'Its server stopped before the cell finished. Check what it did before repeating it.',
      );
    }
  }
  return stillRunning(id);
}

export async function forgetLateCells({ db, clock }: Parts<'db' | 'clock'>): Promise<void> {
  await sweep(db, 'late_cells', (rows) => rows.where('created_at', '<=', clock.now() - DAY));
}
