import { formatBytes } from '../../base/limits.ts';
import { counted } from '../terminal.ts';
import { type OutputOptions, report, reportList } from './output.ts';

export function list(options: OutputOptions): Promise<void> {
  return reportList(
    options,
    (client) => client.setupResults.list(),
    {
      ID: ({ id }) => id,
      ENVIRONMENT: ({ environment_name }) => environment_name,
      KIND: ({ kind }) => kind,
      DISK: ({ disk_bytes }) => formatBytes(disk_bytes),
      MADE: ({ created_at }) => created_at,
      USED: ({ used_at }) => used_at,
    },
    'No results are kept. The first session of an environment with a setup makes one.',
  );
}

export function clear(options: OutputOptions): Promise<void> {
  return report(
    options,
    (client) => client.setupResults.clear(),
    ({ cleared }) => `Cleared ${counted(cleared, 'result')}. The next sessions run their setups again.`,
  );
}
