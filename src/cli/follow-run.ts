import type { Client, Run, Session, SessionEvent } from '../client/client.ts';
import { CliError, EXIT } from './exit.ts';
import { print } from './terminal.ts';
import { formatEvent } from './transcript.ts';

export function printEvent(event: SessionEvent, asJson = false): void {
  const text = asJson ? JSON.stringify(event) : formatEvent(event);
  if (text !== undefined) print(text);
}

/** Starts a run and shows its transcript until it finishes. `signal` interrupts it. */
export async function followRun(
  client: Client,
  session: Session,
  prompt: string,
  signal: AbortSignal,
  show: (event: SessionEvent) => void,
): Promise<Run['status']> {
  const run = await client.createRun(session.id, prompt);
  // If this fails, the server is gone, and the stream below says so.
  const interrupt = (): void => void client.act(session.id, 'interrupt').catch(() => {});
  if (signal.aborted) interrupt();
  signal.addEventListener('abort', interrupt);
  try {
    for await (const event of client.followEvents(session.id, session.last_event_seq)) {
      if (event.run_id !== run.id) continue;
      show(event);
      if (event.type === 'run.finished') return event.data.status;
    }
  } finally {
    signal.removeEventListener('abort', interrupt);
  }
  throw new CliError(
    `The transcript ended before the run did. See: tollgate sessions events ${session.id}`,
    EXIT.failed,
  );
}
