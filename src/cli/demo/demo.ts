import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { Readable } from 'node:stream';
import { createEmulator } from 'emulate';
import { create, WriteEntry } from 'tar';
import { randomHex } from '../../base/ids.ts';
import { readJson } from '../../base/json.ts';
import { createLog } from '../../base/log.ts';
import { Tollgate } from '../../client/index.ts';
import { parseConfig } from '../../server/config.ts';
import { startServer } from '../../server/server.ts';
import { CliError, EXIT } from '../exit.ts';
import { temporaryFolder } from '../folder/git.ts';
import { followRun, printEvent } from '../follow-run.ts';
import { interruptibly } from '../interrupts.ts';
import { print, styled } from '../terminal.ts';
import { formatUsage } from '../transcript.ts';

const OWNER = 'demo-user';
const REPO = 'shop';
const CAP = 5;

// The agent is TypeScript in a checkout and JavaScript in the built package.
const EXTENSION = extname(import.meta.filename);
const AGENT = `agent${EXTENSION.replace('.', '.m')}`;

const ENVIRONMENT = `
name = "demo"
harness = "command"
command = ["node", "${AGENT}"]
run_timeout_minutes = 1
secrets = ["ANTHROPIC_API_KEY"]
env = { REPOSITORY = "${OWNER}/${REPO}" }
tools.composio.toolkits = ["github"]
`;

const TODOS_BY_FILE = {
  'src/cart.js': ['Keep the cart when the page reloads', 'Refuse a negative quantity'],
  'src/checkout.js': ['Retry a payment that times out'],
};

const INTRODUCTION = `A scripted agent, with no model behind it, runs in the real sandbox behind the real gate.
GitHub is a local emulator, and nothing here uses the network or your own data. The cap is ${CAP} tool calls.
`;

/** Runs the demo on a temporary server and a GitHub emulator. */
export function demo(): Promise<void> {
  return interruptibly(async (signal) => {
    await using cleanUp = new AsyncDisposableStack();
    const token = `ghp_${randomHex(36)}`;
    const seed = {
      tokens: { [token]: { login: OWNER } },
      github: { users: [{ login: OWNER }], repos: [{ owner: OWNER, name: REPO }] },
    };
    const github = await createEmulator({ service: 'github', port: 0, seed });
    cleanUp.defer(() => github.close());
    const githubUrl = github.url.replace('localhost', '127.0.0.1');

    const dataDir = cleanUp.use(await temporaryFolder()).path;
    const key = randomHex(48);
    const config = parseConfig({ toolkits: { github: { base_url: githubUrl, pace: 100 } } });
    const server = await startServer({
      host: '127.0.0.1',
      port: 0,
      dataDir,
      config,
      variables: { TOLLGATE_API_KEY: key },
      log: createLog('warn'),
    });
    cleanUp.defer(() => server.close());
    await server.checkSandboxes();

    print(`${styled('bold', 'Tollgate demo')}\n${styled('dim', INTRODUCTION)}`);
    const client = new Tollgate({ url: server.url, apiKey: key });
    await client.secrets.set({ name: 'ANTHROPIC_API_KEY', value: `made-up-${randomHex(32)}` });
    await client.accounts.connect('github', { token });
    const environment = await client.environments.save(ENVIRONMENT);
    const session = await client.sessions.create({ environment_id: environment.id, tool_call_cap: CAP });
    await client.sessions.putFiles(session.id, await sampleFolder());
    const run = await client.runs.create(session.id, {
      prompt: 'Open an issue for every TODO in this folder',
    });
    await followRun(client, session, run.id, signal, printEvent);
    signal.throwIfAborted();

    const after = await client.sessions.get(session.id);
    if (after.failure_code !== 'tool_call_cap') {
      throw new CliError('The demo did not reach its end. The cause is above.', EXIT.failed);
    }
    print(`\n${formatUsage(after)}\n\nGitHub now has:`);
    await printIssues(githubUrl, token);
    print('\nTo do this with a real agent, go to a project and run: tollgate init');
  });
}

async function sampleFolder(): Promise<Readable> {
  const sources = Object.entries(TODOS_BY_FILE).map(
    ([path, todos]) => [path, todos.map((todo) => `/* TODO: ${todo} */\n`).join('')] as const,
  );
  const files = [
    ...sources,
    [AGENT, await readFile(join(import.meta.dirname, `agent${EXTENSION}`), 'utf8')] as const,
  ];
  return Readable.fromWeb(
    create(
      {},
      files.map(([path, text]) => new WriteEntry({ path, mode: 0o644, mtime: new Date() }, text)),
    ),
  );
}

async function printIssues(githubUrl: string, token: string): Promise<void> {
  const reply = await fetch(`${githubUrl}/repos/${OWNER}/${REPO}/issues`, {
    headers: { authorization: `Bearer ${token}` },
  });
  const issues = readJson(await reply.text()) as { number: number; title: string; user: { login: string } }[];
  for (const { number, title, user } of issues.sort((a, b) => a.number - b.number)) {
    print(`  #${number} ${title} (by ${user.login})`);
  }
}
