import type { DailyUsage } from '../../client/index.ts';
import { callsOfPeople } from '../../client/usage-by-person.ts';
import { onlyOnce } from '../only-once.ts';
import { dollars, note, print } from '../terminal.ts';
import { type ListOptions, type OutputOptions, printList, report, reportList } from './output.ts';

interface LedgerOptions extends OutputOptions {
  workspace?: string;
  description?: string;
}

export function balance(options: LedgerOptions): Promise<void> {
  return report(
    options,
    (client) => client.billing.balance({ workspace_id: options.workspace }),
    ({ balance_usd, require_credit }) => {
      print(exactDollars(balance_usd));
      if (require_credit && balance_usd <= 0) {
        note('Nothing new starts until the operator adds credit, with: tollgate billing credit USD');
      }
    },
  );
}

export function transactions({ limit, workspace, ...options }: LedgerOptions & ListOptions): Promise<void> {
  return reportList(
    options,
    (client) => client.billing.transactions({ limit, workspace_id: workspace }),
    {
      ID: ({ id }) => id,
      TIME: ({ created_at }) => created_at,
      AMOUNT: ({ amount_usd }) => exactDollars(amount_usd),
      BALANCE: ({ balance_usd }) => exactDollars(balance_usd),
      FOR: ({ subject_id }) => subject_id,
      DESCRIPTION: ({ description }) => description,
    },
    'No credits or charges yet.',
  );
}

export function credit(usd: number, { workspace, description, ...options }: LedgerOptions): Promise<void> {
  const request = { amount_usd: usd, workspace_id: workspace, description };
  return report(
    options,
    (client) => onlyOnce(options, request, (once) => client.billing.credit(request, once)),
    ({ amount_usd, balance_usd }) =>
      `Added ${exactDollars(amount_usd)}. The balance is ${exactDollars(balance_usd)}.`,
  );
}

export function correct(
  id: string,
  usd: number,
  { workspace, description, ...options }: LedgerOptions,
): Promise<void> {
  return report(
    options,
    (client) => client.billing.correct(id, { amount_usd: usd, workspace_id: workspace, description }),
    (entry) =>
      `${id} now counts as ${exactDollars(usd)}, by the entry ${entry.id} of ${exactDollars(entry.amount_usd)}.`,
  );
}

/** To the millionth, as the ledger is: a second of sandbox time costs less than a hundredth of a cent. */
function exactDollars(usd: number): string {
  return usd.toLocaleString('en', { style: 'currency', currency: 'USD', maximumFractionDigits: 6 });
}

export function usage(
  options: OutputOptions & { days: number; by: 'day' | 'environment' | 'toolkit' | 'person' },
): Promise<void> {
  const { days, by } = options;
  const sum = (rows: DailyUsage['data'], field: 'tool_calls' | 'tool_calls_usd' | 'tokens'): number =>
    rows.reduce((total, row) => total + row[field], 0);
  return report(
    options,
    (client) => client.billing.usage({ days }),
    (used) => {
      if (by === 'person') return printUsageByPerson(used);
      const { data } = used;
      const groups = [...Map.groupBy(data, (row) => (row[by] ?? '(the model)') || '(no environment)')];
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

function printUsageByPerson(used: DailyUsage): void {
  const rows = callsOfPeople(used);
  const groups = [...Map.groupBy(rows, ({ person }) => person)];
  if (groups.length > 1) groups.push(['Total', rows]);
  printList(
    groups,
    {
      PERSON: ([name]) => name,
      'TOOL CALLS': ([, own]) => own.reduce((total, row) => total + row.tool_calls, 0).toLocaleString('en'),
    },
    'No tool calls in that time.',
  );
}
