import { stringify } from 'csv-stringify/sync';
import { CSV_HEADINGS, CSV_OPTIONS, csvCells, visibleJson } from '../../client/call-text.ts';
import type { Query } from '../../client/calls.ts';
import type { Tollgate, ToolCallRecord } from '../../client/index.ts';
import { timeOf } from '../../client/times.ts';
import { callLines, printCall, printCallers, printCalls } from '../call-table.ts';
import { withClient } from '../connection.ts';
import { CliError } from '../exit.ts';
import { interruptibly } from '../interrupts.ts';
import { note } from '../terminal.ts';
import { type ListOptions, report } from './output.ts';

const TABLE_ROWS = 50;
const ROWS_BEFORE_FOLLOWING = 10;
/** How many of a target's calls are added up by person. */
const MAX_ADDED_UP = 10_000;

type Filters = Omit<Query<'GET /v1/tool_calls'>, 'after' | 'limit'>;

interface CallsOptions extends ListOptions, Pick<Filters, 'tool' | 'target' | 'outcome' | 'since' | 'until'> {
  person?: string;
  app?: string;
  session?: string;
  account?: string;
  user?: string;
  writes?: boolean;
  unknownTarget?: boolean;
  follow?: boolean;
  csv?: boolean;
}

export function calls(id: string | undefined, options: CallsOptions): Promise<void> {
  const { limit, follow, json, csv } = options;
  const filters = filtersOf(options);
  if (id !== undefined) {
    if (follow || csv || Object.values(filters).some(Boolean))
      throw new CliError('An id names one call. Leave out the id, or every option but --json.');
    return report(options, (client) => client.toolCalls.get(id), printCall);
  }
  return withClient(options, (client) => {
    if (follow)
      return interruptibly((signal) => printEach(followed(client, filters, limit, signal), options));
    if (json || csv) return printEach(client.toolCalls.each({ ...filters, limit }), options);
    return printTable(client, filters, limit ?? TABLE_ROWS);
  });
}

function filtersOf({ person, tool, target, outcome, ...options }: CallsOptions): Filters {
  const time = (name: 'since' | 'until'): string | undefined => {
    const typed = options[name];
    const found = typed && timeOf(typed, name);
    if (found || !typed) return found;
    throw new CliError(
      `--${name} is not a time. Give one such as today, 2h, 7d, 2027-01-31 or "2027-01-31 09:30".`,
    );
  };
  const [since, until] = [time('since'), time('until')];
  if (since && until && Date.parse(since) >= Date.parse(until))
    throw new CliError('--since is not before --until, so no call could match. Swap them.');
  if (person && !/@|^per_/.test(person))
    throw new CliError('--person takes a whole address. See who there is with: tollgate people list');
  return {
    [person?.startsWith('per_') && !person.includes('@') ? 'person_id' : 'person_email']: person,
    toolkit: options.app,
    tool,
    target,
    outcome,
    session_id: options.session,
    account_id: options.account,
    user_id: options.user,
    is_write: options.writes,
    has_unknown_target: options.unknownTarget,
    since,
    until,
  };
}

/** Whoever asks about a target wants to know who reached it, also beyond the rows that are shown. */
async function printTable(client: Tollgate, filters: Filters, rows: number): Promise<void> {
  const found: ToolCallRecord[] = [];
  const limit = filters.target ? Math.max(rows, MAX_ADDED_UP) : rows;
  for await (const call of client.toolCalls.each({ ...filters, limit: limit + 1 }))
    found.push({ ...call, arguments: null });
  printCalls(found.slice(0, rows));
  if (found.length === 0 && (filters.target || filters.tool || filters.toolkit))
    note('A name must match whole, as in: --target acme/shop --app github --tool GITHUB_CREATE_AN_ISSUE');
  if (found.length > rows) note(`These are the newest ${rows}. For more, use --limit, --json or --csv.`);
  if (!filters.target) return;
  printCallers(found.slice(0, limit));
  if (found.length > limit)
    note(`Only the newest ${limit.toLocaleString('en')} calls were read. Narrow them down with --since.`);
  // A write such as raw GraphQL may have reached the target without naming it, and through any app.
  const unknown = { ...filters, target: undefined, has_unknown_target: true, limit: 1 };
  if ((await client.toolCalls.list(unknown)).length > 0)
    note(
      'Some writes could not say where they went. To see them, put --unknown-target in place of --target.',
    );
}

/** The newest calls, oldest first, and then each one that ends. One that was under way comes again with its outcome. */
async function* followed(
  client: Tollgate,
  filters: Filters,
  limit: number | undefined,
  signal: AbortSignal,
): AsyncGenerator<ToolCallRecord> {
  // Asked for first, so that no call falls between the list and the feed.
  const { position } = await client.toolCalls.feed(filters);
  const count = limit ?? (filters.since ? undefined : ROWS_BEFORE_FOLLOWING);
  const earlier = count === 0 ? [] : await client.toolCalls.list({ ...filters, limit: count });
  const printed = new Map(earlier.map(({ id, outcome }) => [id, outcome]));
  yield* earlier.reverse();
  note('Following. Stop with Ctrl-C.');
  for await (const call of client.toolCalls.follow({ ...filters, position }, { signal }))
    if (printed.get(call.id) !== call.outcome) yield call;
}

/** Goes no faster than its reader, and ends when that has gone, as `head` does. */
async function printEach(found: AsyncIterable<ToolCallRecord>, { json, csv }: CallsOptions): Promise<void> {
  const write = (text: string): Promise<boolean> =>
    new Promise((resolve) => process.stdout.write(text, (error) => resolve(!error)));
  const lineOf = callLines();
  if (csv) await write(stringify([CSV_HEADINGS], { bom: true }));
  for await (const call of found) {
    const text = csv
      ? stringify([csvCells(call)], CSV_OPTIONS)
      : `${json ? visibleJson(call) : lineOf(call)}\n`;
    if (!(await write(text))) return;
  }
}
