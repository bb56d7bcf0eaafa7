import type { Session, Tollgate } from '../client/index.ts';
import { note } from './terminal.ts';
import { formatEvent } from './transcript.ts';

/** Gets a session ready, with its log on standard error, so that the output of the command that follows stays its own. */
export async function prepareSession(client: Tollgate, session: Session, signal: AbortSignal): Promise<void> {
  if (session.is_prepared) return;
  let after = session.last_event_seq;
  async function show(options: { follow?: boolean; signal?: AbortSignal }): Promise<void> {
    for await (const event of client.sessions.events(session.id, { ...options, after })) {
      after = event.seq;
      const text =
        event.type.startsWith('setup.') || event.type === 'egress.refused' ? formatEvent(event) : '';
      if (text) process.stderr.write(`${text}\n`);
    }
  }
  const done = new AbortController();
  const following = show({ follow: true, signal: done.signal }).catch(() => {});
  try {
    await client.sessions.prepare(session.id, { signal });
  } finally {
    done.abort();
    await following;
    // The reply can overtake the last events.
    await show({}).catch(() => note('The rest of the log could not be read.'));
  }
}
