import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, Run, Session, SessionEvent } from '../client/client.ts';
import { note, print } from './terminal.ts';
import { formatEvent } from './transcript.ts';

/** Long enough to ride out a restart of the server. */
const RECONNECT_ATTEMPTS = 30;
const RECONNECT_DELAY_MS = 1000;

export function printEvent(event: SessionEvent, asJson = false): void {
  const text = asJson ? JSON.stringify(event) : formatEvent(event);
  if (text !== undefined) print(text);
}

/** Shows a run's transcript until it finishes, and says how it did. `signal` interrupts the run. */
export async function followRun(
  client: Client,
  session: Session,
  run: Run,
  signal: AbortSignal,
  show: (event: SessionEvent) => void,
): Promise<Run['status'] | 'unknown'> {
  // If this fails, the server is gone, and the stream below finds that out.
  const interrupt = (): void => void client.act(session.id, 'interrupt').catch(() => {});
  if (signal.aborted) interrupt();
  signal.addEventListener('abort', interrupt);

  let seq = session.last_event_seq;
  for (let failures = 0; failures < RECONNECT_ATTEMPTS; failures++) {
    try {
      for await (const event of client.streamEvents(session.id, seq)) {
        [seq, failures] = [event.seq, 0];
        if (event.run_id !== run.id) continue;
        show(event);
        if (event.type === 'run.finished') return event.data.status;
      }
    } catch {
      if (failures === 0) note('Lost the server. Reconnecting; Ctrl-C gives up.');
    }
    if (signal.aborted) break;
    await sleep(RECONNECT_DELAY_MS);
  }
  note(`The run's outcome is unknown. Once the server is back, see: tollgate sessions events ${session.id}`);
  return 'unknown';
}
