import type { Client, HarnessInfo } from '../../client/client.ts';
import { type GlobalOptions, withClient } from '../connection.ts';
import { CliError } from '../exit.ts';
import { interruptibly } from '../interrupts.ts';
import { agrees } from '../prompts.ts';
import { note, print, printTable } from '../terminal.ts';

export async function install(name: string, options: GlobalOptions): Promise<void> {
  const { version } = await withClient(options, async (client) =>
    fetchHarness(client, name, await missingHarness(client, name)),
  );
  print(version ? `${name} ${version} is installed.` : `${name} needs no installing.`);
}

export async function list(options: GlobalOptions): Promise<void> {
  const harnesses = await withClient(options, (client) => client.listHarnesses());
  printTable(
    ['NAME', 'VERSION', 'INSTALLED'],
    harnesses.map(({ name, version, installed }) => [name, version ?? '', installed ? 'yes' : 'no']),
    'This server has no harness.',
  );
}

/** Offers to install the harness if the server lacks it. */
export async function ensureHarness(client: Client, name: string, hasAgreed: boolean): Promise<void> {
  const missing = await missingHarness(client, name);
  if (!missing) return;
  if (
    !hasAgreed &&
    !(await agrees(`${name} ${missing.version} is not installed. Fetch it from npm into Tollgate's folder?`))
  ) {
    throw new CliError(
      `The harness "${name}" is not installed. Pass --yes, or install it with: tollgate harness install ${name}`,
    );
  }
  await fetchHarness(client, name, missing);
}

async function missingHarness(client: Client, name: string): Promise<HarnessInfo | undefined> {
  return (await client.listHarnesses()).find((harness) => harness.name === name && !harness.installed);
}

function fetchHarness(client: Client, name: string, missing: HarnessInfo | undefined): Promise<HarnessInfo> {
  if (missing) note(`Fetching ${name} ${missing.version} from npm. It is large, so this can take a minute.`);
  // Ctrl-C ends npm too; waiting for the answer lets a server in this process remove the partial download.
  return interruptibly(() => client.installHarness(name));
}
