import type { DailyUsage } from '../../client/index.ts';
import { dollars } from '../terminal.ts';
import { type OutputOptions, printList, report } from './output.ts';

type Row = DailyUsage['data'][number];

export function usage({
  days,
  by,
  ...options
}: OutputOptions & { days: number; by: 'day' | 'environment' | 'toolkit' }): Promise<void> {
  const sum = (rows: Row[], field: 'tool_calls' | 'tool_calls_usd' | 'tokens'): number =>
    rows.reduce((total, row) => total + row[field], 0);
  return report(
    options,
    (client) => client.billing.usage({ days }),
    ({ data }) => {
      const groups = [...Map.groupBy(data, (row) => row[by] ?? '(the model)')];
      if (groups.length > 1) groups.push(['Total', data]);
      printList(
        groups,
        {
          [by.toUpperCase()]: ([name]) => name,
          'TOOL CALLS': ([, rows]) => sum(rows, 'tool_calls').toLocaleString('en'),
          'THEIR COST': ([, rows]) => dollars(sum(rows, 'tool_calls_usd')),
          TOKENS: ([, rows]) => sum(rows, 'tokens').toLocaleString('en'),
        },
        'No tool calls or tokens in that time.',
      );
    },
  );
}
