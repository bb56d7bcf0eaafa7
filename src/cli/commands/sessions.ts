import type { Session } from '../../client/index.ts';
import type { PullRequestWishes } from '../../platform/sessions/git/wire.ts';
import { withClient } from '../connection.ts';
import { CliError } from '../exit.ts';
import { printEvent } from '../follow-run.ts';
import { dollars, plain, print } from '../terminal.ts';
import { formatUsage } from '../transcript.ts';
import { confirmEnding } from '../work/confirm-ending.ts';
import { type ListOptions, type OutputOptions, report, reportList } from './output.ts';

export function list({ limit, person, ...options }: ListOptions & { person?: string }): Promise<void> {
  return reportList(
    options,
    (client) => client.sessions.list({ limit, person_id: person }),
    {
      ID: ({ id }) => id,
      ENVIRONMENT: ({ environment_name }) => environment_name,
      PERSON: ({ person_email }) => person_email,
      STATUS: (session) => `${statusOf(session)}${session.kept_since ? ', sandbox kept' : ''}`,
      'TOOL CALLS': ({ tool_calls, tool_call_cap }) => `${tool_calls} of ${tool_call_cap}`,
      COST: ({ usage }) => dollars(usage.total_usd),
      CREATED: ({ created_at }) => created_at,
    },
    person
      ? `No session of ${person} is open to you.`
      : 'No sessions yet. Start one with: tollgate run "..."',
  );
}

export function show(id: string, options: OutputOptions): Promise<void> {
  return report(options, (client) => client.sessions.get(id), printSession);
}

export function update(
  id: string,
  { cap, budget, ...options }: OutputOptions & { cap?: number; budget?: number },
): Promise<void> {
  return report(
    options,
    (client) => client.sessions.update(id, { tool_call_cap: cap, budget_usd: budget }),
    printSession,
  );
}

export function share(
  id: string,
  person: string | undefined,
  { work, ...options }: OutputOptions & { work?: boolean },
): Promise<void> {
  if (person === undefined) {
    if (work) throw new CliError('Say who may work in it: an address, or "everyone".');
    return reportList(
      options,
      (client) => client.sessions.shares(id),
      { 'SHARED WITH': ({ person_email }) => person_email ?? 'everyone', TO: ({ access }) => access },
      `It is shared with nobody. Share it with: tollgate sessions share ${id} ADDRESS`,
    );
  }
  return report(
    options,
    (client) => client.sessions.share(id, person, { access: work ? 'work' : 'view' }),
    ({ person_email }) =>
      `${person_email ?? 'Everyone in the workspace'} can now ${work ? 'work in' : 'view'} ${id}.`,
  );
}

export function unshare(id: string, person: string, options: OutputOptions): Promise<void> {
  return report(
    options,
    async (client) => ({
      ...(await client.sessions.unshare(id, person)),
      left: await client.sessions.shares(id),
    }),
    ({ left }) => {
      const others = left.map(({ person_email }) => person_email ?? 'everyone').join(', ');
      return `Took back the share with ${person}.${others && ` It is still shared with: ${others}`}`;
    },
  );
}

export function pullRequest(
  id: string,
  { title, body, base, draft, repository, ...options }: OutputOptions & PullRequestWishes,
): Promise<void> {
  return report(
    options,
    (client) => client.sessions.openPullRequest(id, { title, body, base, draft, repository }),
    ({ is_new, url, branch }) =>
      print(plain(`${is_new ? 'Opened' : 'Updated'} ${url} from the branch ${branch}`)),
  );
}

export function act(
  action: 'interrupt' | 'pause' | 'resume',
  id: string,
  options: OutputOptions,
): Promise<void> {
  return report(
    options,
    (client) => client.sessions[action](id),
    (session) => `${session.id} is ${statusOf(session)}.`,
  );
}

export function stop(id: string, options: OutputOptions): Promise<void> {
  return report(
    options,
    (client) => client.sessions.stop(id),
    (session) => `${session.id} has no process left. Its files stay.`,
  );
}

export function end(id: string, { yes, ...options }: OutputOptions & { yes?: boolean }): Promise<void> {
  return report(
    options,
    async (client) => {
      if (!yes) await confirmEnding(client, await client.sessions.get(id));
      return client.sessions.end(id);
    },
    (session) => `${session.id} is ${statusOf(session)}.`,
  );
}

export function events(
  id: string,
  { follow, ...options }: OutputOptions & { follow?: boolean },
): Promise<void> {
  return withClient(options, async (client) => {
    for await (const event of client.sessions.events(id, { follow })) printEvent(event, options.json);
  });
}

function printSession(session: Session): void {
  print(`Session     ${session.id}`);
  if (session.person_email) print(plain(`Person      ${session.person_email}`));
  const source = session.environment_id ? `version ${session.environment_version}` : 'from a file';
  print(plain(`Environment ${session.environment_name}, ${source}`));
  if (session.image) print(plain(`Image       ${session.image}`));
  print(`Status      ${statusOf(session)}`);
  if (session.kept_since) {
    print(
      `Sandbox     kept since ${session.kept_since}, until it is idle for ${session.keep_alive_minutes} min`,
    );
  }
  if (session.budget_usd !== null) print(`Budget      ${dollars(session.budget_usd)} of sandbox time`);
  print(formatUsage(session));
}

function statusOf({ status, failure_code, is_held_by_admin, person_id }: Session): string {
  if (is_held_by_admin && person_id && ['idle', 'paused'].includes(status))
    return `${status} (held by an admin)`;
  return failure_code ? `${status} (${failure_code})` : status;
}
