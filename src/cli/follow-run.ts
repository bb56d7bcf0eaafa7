import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError, type Run, type Session, type SessionEvent, type Tollgate } from '../client/index.ts';
import { askForDecision, type Choice } from './approval-prompt.ts';
import { describeOutcome } from './approval-text.ts';
import { note, print } from './terminal.ts';
import { formatEvent } from './transcript.ts';

/** Long enough to ride out a restart of the server. */
const RECONNECT_ATTEMPTS = 30;
const RECONNECT_DELAY_MS = 1000;

export function printEvent(event: SessionEvent, asJson = false): void {
  const text = asJson ? JSON.stringify(event) : formatEvent(event);
  if (text !== undefined) print(text);
}

type Outcome = Run['status'] | 'unknown';
type Position = Pick<Session, 'id' | 'last_event_seq'>;

/**
 * Shows a run's transcript until it finishes, and returns its status. At a terminal it asks about each approval, and
 * also follows the run that a late answer starts. `signal` interrupts the run.
 */
export async function followRun(
  client: Tollgate,
  session: Position,
  runId: string,
  signal: AbortSignal,
  show: (event: SessionEvent) => void,
): Promise<Outcome> {
  const choices = new Map<string, Choice>();
  let seq = session.last_event_seq;
  let outcome = await followOne(client, session, runId, signal, async (event) => {
    seq = event.seq;
    show(event);
    if (event.type !== 'approval.requested' || !process.stdin.isTTY || signal.aborted) return;
    const choice = await askForDecision(client, event.data.id);
    if (!choice) return;
    await client.approvals[choice](event.data.id).then(
      () => choices.set(event.data.id, choice),
      (error) => note(error.message),
    );
  });
  if (outcome === 'unknown' || signal.aborted) return outcome;
  for (const [id, choice] of choices) {
    // Repeating the decision starts a follow-up run, if the first run ended before its agent learned of it.
    const { follow_up_run_id } = await client.approvals[choice](id);
    if (!follow_up_run_id) continue;
    outcome = await followRun(client, { ...session, last_event_seq: seq }, follow_up_run_id, signal, show);
    break;
  }
  if (outcome === 'unknown') return outcome;
  for (const [id, choice] of choices) {
    const approval = await client.approvals[choice](id);
    if (approval.outcome === 'waiting') note(describeOutcome(approval));
  }
  return outcome;
}

async function followOne(
  client: Tollgate,
  session: Position,
  runId: string,
  signal: AbortSignal,
  show: (event: SessionEvent) => Promise<void>,
): Promise<Outcome> {
  // If the interrupt fails, the server is gone, and the stream below will report that.
  const interrupt = (): void => void client.sessions.interrupt(session.id).catch(() => {});
  if (signal.aborted) interrupt();
  signal.addEventListener('abort', interrupt);

  let seq = session.last_event_seq;
  for (let failures = 0; failures < RECONNECT_ATTEMPTS; failures++) {
    try {
      for await (const event of client.sessions.events(session.id, { after: seq, follow: true })) {
        [seq, failures] = [event.seq, 0];
        if (event.run_id !== runId) continue;
        await show(event);
        if (event.type === 'run.finished') return event.data.status;
      }
    } catch (error) {
      if (error instanceof ApiError && error.status === 401) throw error;
      if (failures === 0) note('Lost the server. Reconnecting; Ctrl-C gives up.');
    }
    if (signal.aborted) break;
    await sleep(RECONNECT_DELAY_MS);
  }
  note(`The run's outcome is unknown. Once the server is back, see: tollgate sessions events ${session.id}`);
  return 'unknown';
}
