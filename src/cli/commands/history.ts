import { authorOf, headlineOf } from '../../client/history-text.ts';
import type { HistoryEntry } from '../../tenancy/history/routes.ts';
import { note, plain, print, styled } from '../terminal.ts';
import { type ListOptions, report } from './output.ts';

interface HistoryOptions extends ListOptions {
  type?: HistoryEntry['subject_type'];
  person?: string;
}

export function history(name: string | undefined, options: HistoryOptions): Promise<void> {
  const { type, person, limit } = options;
  return report(
    options,
    (client) => client.history.list({ subject: name, subject_type: type, person, limit }),
    (entries) => {
      if (entries.length === 0) note('No change on record matches.');
      for (const entry of entries) {
        print(`${entry.created_at}  ${styled('bold', `${authorOf(entry)} ${headlineOf(entry)}`)}`);
        for (const line of entry.details) print(`    ${plain(line)}`);
      }
    },
  );
}
