import type { EgressEntry, Session, SessionAction } from '../../client/client.ts';
import { type GlobalOptions, withClient } from '../connection.ts';
import { printEvent } from '../follow-run.ts';
import { dollars, note, plain, print, printTable } from '../terminal.ts';
import { formatUsage } from '../transcript.ts';

export async function list(options: GlobalOptions & { limit: number }): Promise<void> {
  const sessions = await withClient(options, (client) => client.listSessions(options.limit));
  printTable(
    ['ID', 'ENVIRONMENT', 'STATUS', 'TOOL CALLS', 'COST', 'CREATED'],
    sessions.map((session) => [
      session.id,
      session.environment_name,
      statusOf(session),
      `${session.tool_calls} of ${session.tool_call_cap}`,
      dollars(session.usage.total_usd),
      session.created_at,
    ]),
    'No sessions yet. Start one with: tollgate run "..."',
  );
}

export async function show(id: string, options: GlobalOptions): Promise<void> {
  printSession(await withClient(options, (client) => client.getSession(id)));
}

export async function update(
  id: string,
  { cap, budget, ...options }: GlobalOptions & { cap?: number; budget?: number },
): Promise<void> {
  printSession(
    await withClient(options, (client) =>
      client.updateSession(id, { tool_call_cap: cap, budget_usd: budget }),
    ),
  );
}

export async function act(action: SessionAction, id: string, options: GlobalOptions): Promise<void> {
  const session = await withClient(options, (client) => client.act(id, action));
  print(`${session.id} is ${statusOf(session)}.`);
}

export function events(
  id: string,
  options: GlobalOptions & { follow?: boolean; json?: boolean },
): Promise<void> {
  return withClient(options, async (client) => {
    for await (const event of options.follow ? client.streamEvents(id, 0) : await client.listEvents(id)) {
      printEvent(event, options.json);
    }
  });
}

export function egress(
  id: string,
  options: GlobalOptions & { refused?: boolean; json?: boolean },
): Promise<void> {
  return withClient(options, async (client) => {
    let isEmpty = true;
    for await (const page of client.listEgress(id)) {
      for (const entry of page.filter(({ verdict }) => !options.refused || verdict === 'refused')) {
        print(options.json ? JSON.stringify(entry) : plain(formatEgress(entry)));
        isEmpty = false;
      }
    }
    if (isEmpty) note(`The audit log has no ${options.refused ? 'refused ' : ''}requests from this session.`);
  });
}

function formatEgress({
  created_at,
  verdict,
  status,
  method,
  host,
  port,
  path,
  code,
  secrets,
}: EgressEntry): string {
  const request = `${method} ${host}${port === 443 ? '' : `:${port}`}${path}`;
  const used = secrets.length > 0 && `with ${secrets.join(', ')}`;
  return [created_at, verdict, status ?? '---', request, code, used].filter(Boolean).join('  ');
}

function printSession(session: Session): void {
  print(`Session     ${session.id}`);
  print(plain(`Environment ${session.environment_name}, version ${session.environment_version}`));
  print(`Status      ${statusOf(session)}`);
  if (session.budget_usd !== null) print(`Budget      ${dollars(session.budget_usd)} of sandbox time`);
  print(formatUsage(session));
}

function statusOf({ status, failure_code }: Session): string {
  return failure_code ? `${status} (${failure_code})` : status;
}
