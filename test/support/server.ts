import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setDefaultCACertificates } from 'node:tls';
import { onTestFinished } from 'vitest';
import { createLog } from '../../src/base/log.ts';
import { parseConfig } from '../../src/server/config.ts';
import { startServer } from '../../src/server/server.ts';
import { apiFor, OPERATOR_KEY } from './api.ts';
import { databaseVariables, migratedFolder } from './database.ts';
import { GITHUB_TOKEN, startGitHub } from './hosts.ts';
import { TEST_CA } from './test-ca.ts';

setDefaultCACertificates([TEST_CA]);

/** No test waits for an app's pace, unless it sets one. */
function unpaced(toolkits = {}) {
  const fast = ['github', 'gmail', 'googlecalendar', 'linear', 'notion', 'slack'].map((slug) => [
    slug,
    { pace: 1e6, ...toolkits[slug] },
  ]);
  return { ...toolkits, ...Object.fromEntries(fast) };
}

/** A real server in this process. `hosts` are the stand-ins for public hosts, from `startHost`. */
export async function startTollgate({ config = {}, hosts = [], clock, dataDir, variables } = {}) {
  // Reserving takes two programs and 30 MB, so it is left to the tests that bring a data folder of their own.
  const reservesSpace = dataDir !== undefined;
  dataDir ??= await migratedFolder();
  const logs = [];
  const connect_to = Object.assign({}, ...hosts.map((host) => host.connectTo));
  const server = await startServer({
    host: '127.0.0.1',
    port: 0,
    dataDir,
    config: parseConfig({
      ...config,
      toolkits: unpaced(config.toolkits),
      outbound: { connect_to, ...config.outbound },
    }),
    variables: { TOLLGATE_API_KEY: OPERATOR_KEY, ...databaseVariables(dataDir), ...variables },
    log: createLog('debug', { write: (line) => logs.push(line) }),
    clock,
    reservesSpace,
  });
  onTestFinished(() => server.close());
  return { ...apiFor(server.url, OPERATOR_KEY), dataDir, logs, drain: server.drain, close: server.close };
}

export const WITH_GITHUB = { tools: { composio: { toolkits: ['github'] } } };

/** A server with one GitHub account connected. */
export async function startWithGitHub({ beforeRelay, ...options } = {}) {
  const github = await startGitHub(beforeRelay);
  const tollgate = await startTollgate({ ...options, hosts: [github] });
  const account = await tollgate.post('/v1/integrations/composio/github/connect', { token: GITHUB_TOKEN });
  return { tollgate, github, account };
}

/** A clock that moves only when told. Time passes with `advance`, and `jump` sets the date without any passing. */
export function manualClock() {
  let time = Date.UTC(2030, 0, 1);
  let elapsed = 1;
  return {
    now: () => time,
    elapsed: () => elapsed,
    jump(ms) {
      time += ms;
    },
    advance(ms) {
      time += ms;
      elapsed += ms;
    },
  };
}

/** The folder that each running sandbox has. */
export function sandboxesOf({ dataDir }) {
  const scratch = join(dataDir, 'run');
  return readdirSync(scratch)
    .flatMap((server) => readdirSync(join(scratch, server)))
    .filter((name) => name.startsWith('sandbox-'));
}
