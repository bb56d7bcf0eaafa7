import type { Approval } from '../../engine/approvals/wire.ts';
import type { PersonFields } from '../../tenancy/people/wire.ts';
import type { ApprovalEventType } from '../../webhooks/events.ts';
import type { Failure, HarnessEvent, TokenCounts } from '../harnesses/harness.ts';
import type { RunRow, SessionRow } from './rows.ts';

interface Refusal {
  code: string;
  message: string;
  method: string;
  host: string;
  /** Without the query. */
  path: string;
  /** The harness makes this request of its own accord, and does well without it. */
  expected: boolean;
}

export type EventBody =
  | HarnessEvent
  | { type: 'session.status'; data: { status: SessionRow['status']; failure_code: string | null } }
  | { type: 'session.tool_call_cap_reached'; data: { tool_calls: number; cap: number } }
  | { type: 'session.budget_reached'; data: { budget_usd: number; sandbox_usd: number } }
  | { type: 'setup.step' | 'setup.output'; data: { text: string } }
  | { type: 'sandbox.started'; data: { keep_alive_minutes: number } }
  | { type: 'sandbox.stopped'; data: Failure }
  | { type: 'run.started'; data: { prompt: string } & Partial<PersonFields> }
  | {
      type: 'run.finished';
      data: { status: RunRow['status']; error: Failure | null } & Partial<PersonFields>;
    }
  | { type: 'usage'; data: { scope: 'tool_call'; count: number; tools: string[] } }
  | { type: 'usage'; data: { scope: 'model'; count: number } & TokenCounts }
  | { type: ApprovalEventType; data: Approval }
  | { type: 'egress.refused'; data: Refusal }
  | { type: 'transcript.pruned'; data: { retention_days: number } };

/** One entry of a transcript. `seq` starts at 1 and has no gaps, until the transcript is pruned. */
export type SessionEvent = EventBody & { seq: number; run_id: string | null; created_at: string };
