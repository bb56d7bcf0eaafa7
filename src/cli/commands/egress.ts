import type { EgressEntry } from '../../client/index.ts';
import { withClient } from '../connection.ts';
import { note, plain, print } from '../terminal.ts';
import { type OutputOptions, printJson } from './output.ts';

const NOUNS = { sessions: 'session', jobs: 'job', deployments: 'deployment', toolkits: 'toolkit' };

export function egress(
  subject: keyof typeof NOUNS,
  id: string,
  options: OutputOptions & { refused?: boolean },
): Promise<void> {
  return withClient(options, async (client) => {
    let isEmpty = true;
    for await (const entry of client[subject].egress(id)) {
      if (options.refused && entry.verdict !== 'refused') continue;
      if (options.json) printJson(entry, 0);
      else print(plain(formatEgress(entry, subject === 'sessions')));
      isEmpty = false;
    }
    if (isEmpty)
      note(`The audit log has no ${options.refused ? 'refused ' : ''}requests from this ${NOUNS[subject]}.`);
  });
}

function formatEgress(entry: EgressEntry, namesWorkload: boolean): string {
  const { created_at, verdict, status, method, host, port, path, code, secrets, workload_id, count } = entry;
  const request = `${method} ${host}${port === 443 || host === '*' ? '' : `:${port}`}${path}`;
  const used = secrets.length > 0 && `with ${secrets.join(', ')}`;
  const sender = namesWorkload && workload_id && `by ${workload_id}`;
  const total = count && `${count} more that day`;
  return [created_at, verdict, status ?? '---', request, total, code, used, sender]
    .filter(Boolean)
    .join('  ');
}
