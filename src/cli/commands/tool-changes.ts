import { spellOutHidden } from '../../base/hidden-characters.ts';
import type { McpServerInfo, Tollgate, ToolChange } from '../../client/index.ts';
import { withClient } from '../connection.ts';
import { CliError, cancelled, EXIT } from '../exit.ts';
import { agrees } from '../prompts.ts';
import { counted, note, print, styled, withProgress } from '../terminal.ts';
import { type OutputOptions, printJson, printResult, report } from './output.ts';

const COLOURS = { '+': 'green', '-': 'red' } as const;

export function changes(slug: string | undefined, options: OutputOptions): Promise<void> {
  if (slug) return report(options, (client) => client.mcpServers.get(slug), printServer);
  return report(options, serversWithChanges, (servers) => {
    if (servers.length === 0) note('No change to any tool is waiting.');
    servers.forEach(printServer);
  });
}

async function serversWithChanges(client: Tollgate): Promise<McpServerInfo[]> {
  const waiting = await client.mcpServers.waiting();
  return Promise.all(waiting.map(({ toolkit }) => client.mcpServers.get(toolkit)));
}

/** It sends the ids of the changes that it printed, so a later change cannot slip in while the admin reads. */
export function accept(
  slug: string,
  ids: string[],
  options: OutputOptions & { yes?: boolean },
): Promise<void> {
  return withClient(options, async (client) => {
    const server = await client.mcpServers.get(slug);
    const chosen = ids.length > 0 ? changesNamed(server, ids) : server.changes;
    if (chosen.length === 0) return printResult(options, server, `No change to ${slug} is waiting.`);
    printChanges(chosen, options.json ? process.stderr : process.stdout);
    const howMany = counted(chosen.length, 'change');
    if (!options.yes) {
      if (!process.stdin.isTTY && ids.length === 0)
        throw new CliError(
          'Nothing was accepted, since there is no terminal to ask. Give the ids, or --yes.',
        );
      if (process.stdin.isTTY && !(await agrees(`Accept ${howMany} to ${slug}?`, false))) throw cancelled();
    }
    const after = await client.mcpServers.accept(slug, { changes: chosen.map(({ id }) => id) });
    printResult(options, after, `Accepted ${howMany} to ${slug}.`);
    noteWaiting(slug, after.changes.length);
  });
}

function changesNamed({ toolkit, changes }: McpServerInfo, ids: string[]): ToolChange[] {
  const unknown = ids.find((id) => !changes.some((change) => change.id === id));
  if (!unknown) return changes.filter(({ id }) => ids.includes(id));
  throw new CliError(
    `No change "${unknown}" is waiting, so nothing was accepted. The server may have changed the tool again. Run: tollgate toolkits changes ${toolkit}`,
  );
}

export async function refresh(slug: string, options: OutputOptions): Promise<void> {
  const server = await withClient(options, (client) =>
    withProgress('Asking the server for its tools.', () => client.mcpServers.refresh(slug)),
  );
  if (options.json) printJson(server);
  if (server.problem) throw new CliError(problemOf(server), EXIT.failed);
  if (!options.json) printServer(server);
}

export function follow(
  slug: string,
  options: OutputOptions & { off?: boolean; yes?: boolean },
): Promise<void> {
  return report(
    options,
    async (client) => {
      const waiting = options.off ? [] : (await client.mcpServers.get(slug)).changes;
      printChanges(waiting, options.json ? process.stderr : process.stdout);
      const question = `Accept ${counted(waiting.length, 'change')} to ${slug}, and every later one unseen?`;
      if (waiting.length > 0 && process.stdin.isTTY && !options.yes && !(await agrees(question, false)))
        throw cancelled();
      return client.mcpServers.update(slug, { follow: !options.off });
    },
    ({ follow }) =>
      follow
        ? `Following ${slug}: its new and changed tools reach agents without a review.`
        : `Not following ${slug}: its new and changed tools wait for an admin.`,
  );
}

export function noteWaiting(slug: string, count: number): void {
  if (count > 0)
    note(
      `${slug} has ${counted(count, 'change')} waiting for review. Run: tollgate toolkits changes ${slug}`,
    );
}

/** For a toolkit's page. */
export function serverFacts({ listed_at, follow, problem }: McpServerInfo): Record<string, string | null> {
  return {
    'Last listed': listed_at,
    Followed:
      listed_at &&
      (follow ? 'yes, so its changes take effect unseen' : 'no, so any change waits for an admin'),
    'Last problem': problem && spellOutHidden(problem),
  };
}

function printServer(server: McpServerInfo): void {
  const { toolkit: slug, changes, follow, listed_at } = server;
  if (server.problem) note(problemOf(server));
  if (changes.length > 0) {
    printChanges(changes, process.stdout);
    note(`Agents get none of this until you run: tollgate toolkits accept ${slug}`);
  } else if (!listed_at) print(`${slug} has not listed its tools yet. Run: tollgate connect ${slug}`);
  else if (follow) print(`You follow ${slug}, so no change waits. It last listed its tools at ${listed_at}.`);
  else print(`No change to ${slug} is waiting. It last listed its tools at ${listed_at}.`);
}

function problemOf({ toolkit, problem }: McpServerInfo): string {
  return `The last check of ${toolkit} failed, so it keeps its earlier tools. ${spellOutHidden(problem ?? '')}`;
}

/** A server wrote every line, so nothing in one is hidden or dropped. */
function printChanges(changes: ToolChange[], stream: NodeJS.WriteStream): void {
  for (const { id, tool, kind, diff } of changes) {
    const lines = diff.split('\n').map((line) => {
      const colour = COLOURS[line.charAt(0) as keyof typeof COLOURS] ?? 'reset';
      return styled(colour, spellOutHidden(line), stream);
    });
    const heading = `${kind === 'added' ? 'New' : 'Changed'}: ${spellOutHidden(tool)}  ${id}`;
    stream.write(`${styled('bold', heading, stream)}\n${lines.join('\n')}\n\n`);
  }
}
