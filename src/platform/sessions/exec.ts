import { z } from 'zod';
import { MINUTE, SECOND } from '../../base/clock.ts';
import { invalidField } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import { capture } from '../../sandbox/capture.ts';
import { commandSchema } from '../environments/config.ts';
import { requireCredit } from '../ledger/credit.ts';
import { requireBudget } from './cost/budget.ts';
import { withCleanEnvironment } from './input.ts';
import { acquireLease, releaseLease } from './leases.ts';
import type { SessionRow } from './rows.ts';
import { agentSandbox, type SessionSandboxParts } from './sandbox.ts';
import { renewSessionKey } from './session-key.ts';
import { requireAwake } from './status.ts';
import { supervise } from './supervise.ts';

type ExecParts = SessionSandboxParts & Parts<'notifier' | 'pricing' | 'sandboxes'>;

export const execRequestSchema = z.strictObject({
  command: commandSchema,
  stdin: z.string().default(''),
  timeout_seconds: z.number().positive().optional().describe("The operator's limit for a run if omitted"),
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
  { command, stdin, timeout_seconds }: z.output<typeof execRequestSchema>,
  signal: AbortSignal,
): Promise<z.infer<typeof execResultSchema>> {
  const { sessions, limits } = parts;
  const maxMs = limits.run_minutes * MINUTE;
  const timeoutMs = timeout_seconds === undefined ? maxMs : timeout_seconds * SECOND;
  if (timeoutMs > maxMs) {
    throw invalidField(
      'timeout_seconds',
      `must be at most ${maxMs / SECOND}, unless the operator raises limits.run_minutes.`,
    );
  }

  await requireCredit(parts, session.workspace_id);
  const lease = await sessions.change(session.id, async (change) => {
    requireAwake(change.session);
    requireBudget(change.session, change.instance);
    await renewSessionKey(change);
    return acquireLease(change, 'exec');
  });
  try {
    const spec = await agentSandbox(parts, await withCleanEnvironment(parts, session), { command });
    const { result, timedOut, ranOutOfMemory, outOfDisk } = await supervise(
      parts,
      lease,
      spec,
      timeoutMs,
      (process) => {
        if (signal.aborted) process.stop();
        signal.addEventListener('abort', process.stop);
        return capture(process, stdin, limits.exec_output_bytes);
      },
    );
    const { exitCode, ...output } = result;
    if (outOfDisk) output.stderr += `tollgate: ${outOfDisk.message}\n`;
    return {
      exit_code: exitCode,
      ...output,
      timed_out: timedOut,
      out_of_memory: ranOutOfMemory,
      out_of_disk: outOfDisk !== undefined,
    };
  } finally {
    await sessions.settle(session.id, (change) => releaseLease(change, lease.id));
  }
}
