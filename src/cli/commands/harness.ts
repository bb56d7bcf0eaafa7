import type { HarnessInfo, Tollgate } from '../../client/index.ts';
import { CliError } from '../exit.ts';
import { interruptibly } from '../interrupts.ts';
import { agrees } from '../prompts.ts';
import { withProgress } from '../terminal.ts';
import { type OutputOptions, report, reportList } from './output.ts';

export function install(name: string, options: OutputOptions): Promise<void> {
  return report(
    options,
    async (client) => {
      const missing = await missingHarness(client, name);
      return missing ? fetchHarness(client, missing) : client.harnesses.install(name);
    },
    ({ version }) => (version ? `${name} ${version} is installed.` : `${name} needs no installing.`),
  );
}

export function list(options: OutputOptions): Promise<void> {
  return reportList(
    options,
    (client) => client.harnesses.list(),
    {
      NAME: ({ name }) => name,
      VERSION: ({ version }) => version,
      INSTALLED: ({ installed }) => (installed ? 'yes' : 'no'),
    },
    'This server has no harness.',
  );
}

/** Offers to install the harness if the server lacks it. Returns whether the server has it now. */
export async function offerHarness(client: Tollgate, name: string, hasAgreed: boolean): Promise<boolean> {
  const missing = await missingHarness(client, name);
  if (!missing) return true;
  if (!(await mayInstall(client))) return false;
  const question = `${name} ${missing.version} is not installed. Fetch it from npm into Tollgate's folder?`;
  if (!hasAgreed && !(await agrees(question))) return false;
  await fetchHarness(client, missing);
  return true;
}

export async function ensureHarness(client: Tollgate, name: string, hasAgreed: boolean): Promise<void> {
  if (await offerHarness(client, name, hasAgreed)) return;
  const fix = (await mayInstall(client))
    ? 'Pass --yes, or install it with'
    : "Ask the server's operator to run";
  throw new CliError(`The harness "${name}" is not installed. ${fix}: tollgate harness install ${name}`);
}

async function mayInstall(client: Tollgate): Promise<boolean> {
  return (await client.api.call('GET /v1/me')).key.kind === 'operator';
}

async function missingHarness(client: Tollgate, name: string): Promise<HarnessInfo | undefined> {
  return (await client.harnesses.list()).find((harness) => harness.name === name && !harness.installed);
}

function fetchHarness(client: Tollgate, { name, version }: HarnessInfo): Promise<HarnessInfo> {
  const label = `Fetching ${name} ${version} from npm. It is large, so this can take a minute.`;
  // Ctrl-C ends npm too. Waiting for the reply lets a server in this process remove the partial download.
  return withProgress(label, () => interruptibly(() => client.harnesses.install(name)));
}
