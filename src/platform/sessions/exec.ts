import { addAbortListener } from 'node:events';
import { z } from 'zod';
import { MINUTE, SECOND } from '../../base/clock.ts';
import { invalidField } from '../../base/errors.ts';
import type { Limits } from '../../base/limits.ts';
import type { Parts } from '../../base/parts.ts';
import { capture } from '../../sandbox/capture.ts';
import type { Actor } from '../../tenancy/keys.ts';
import { commandSchema } from '../environments/config.ts';
import { requireCredit } from '../ledger/ledger.ts';
import { actAs } from './access/acting.ts';
import { requireRight } from './access/rights.ts';
import { requireBudget } from './cost/budget.ts';
import { type ShareParts, sharedIfKept } from './kept/share.ts';
import { type HeldLease, holdLease } from './leases.ts';
import { type PrepareParts, prepared } from './preparation/prepare.ts';
import type { SessionRow } from './rows.ts';
import { agentSandbox } from './sandbox.ts';
import { renewSessionKey } from './session-key.ts';
import { requireAwake } from './status.ts';
import { supervise } from './supervise.ts';
import { timeoutSeconds } from './terminal/wire.ts';

type ExecParts = PrepareParts & ShareParts & Parts<'pricing'>;

export const execRequestSchema = z.strictObject({
  command: commandSchema,
  stdin: z.string().default(''),
  timeout_seconds: timeoutSeconds,
});

export const execResultSchema = z
  .object({
    exit_code: z.int(),
    stdout: z.string(),
    stderr: z.string(),
    timed_out: z.boolean(),
    out_of_memory: z.boolean().describe('A process was killed for passing limits.sandbox_memory_bytes'),
    out_of_disk: z
      .boolean()
      .describe('It passed limits.sandbox_disk_bytes and was stopped, as the end of stderr says'),
    truncated: z
      .boolean()
      .describe('An output was longer than limits.exec_output_bytes, and only its start is here'),
    notice: z
      .string()
      .optional()
      .describe('Set if a secret in the command or its input became its placeholder'),
  })
  .meta({ id: 'ExecResult' });

/** Runs one command with the files, variables and gate that the session's agent has. `signal` stops it. */
export async function exec(
  parts: ExecParts,
  session: SessionRow,
  actor: Actor,
  { command, stdin, timeout_seconds }: z.output<typeof execRequestSchema>,
  signal: AbortSignal,
): Promise<z.infer<typeof execResultSchema>> {
  const { limits } = parts;
  const timeoutMs = timeLimitSeconds(limits, timeout_seconds) * SECOND;
  await using lease = await holdExecLease(parts, session, actor);
  const seen = await prepared(parts, lease.session, lease, signal);
  const spec = sharedIfKept(parts, seen, await agentSandbox(parts, seen, { command }));
  const ended = await supervise(parts, lease, spec, timeoutMs, (process) => {
    addAbortListener(signal, process.stop);
    return capture(process, stdin, limits.exec_output_bytes);
  });
  const { exitCode, ...output } = ended.result;
  if (ended.outOfDisk) output.stderr += `tollgate: ${ended.outOfDisk.message}\n`;
  return {
    exit_code: exitCode,
    ...output,
    timed_out: ended.timedOut,
    out_of_memory: ended.ranOutOfMemory,
    out_of_disk: ended.outOfDisk !== undefined,
  };
}

export function timeLimitSeconds({ run_minutes }: Limits, wanted: number | undefined): number {
  const max = (run_minutes * MINUTE) / SECOND;
  if ((wanted ?? max) <= max) return wanted ?? max;
  throw invalidField(
    'timeout_seconds',
    `must be at most ${max}, unless the operator raises limits.run_minutes.`,
  );
}

/** Throws unless the session may start a command now. */
export async function holdExecLease(parts: ExecParts, session: SessionRow, actor: Actor): Promise<HeldLease> {
  await requireCredit(parts, session.workspace_id);
  return holdLease(parts, session.id, 'exec', async (change) => {
    await requireRight(change.trx, actor, change.session, 'work');
    requireAwake(change.session);
    requireBudget(change.session, change.instance);
    await actAs(change, actor.personId);
    await renewSessionKey(change);
  });
}
