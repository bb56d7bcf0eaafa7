import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { newSession, promptFor } from '../support/agent.ts';
import { ENGINE, eventually, runBatch } from '../support/api.ts';
import { readOf } from '../support/app.ts';
import { randomFor } from '../support/random.ts';
import { WRITES } from './writes.ts';

const CAPPED_SESSIONS = 3;
const CALLERS_PER_SESSION = 4;
const OAUTH_USERS = 12;

/** Every way to run a metered tool. Each returns one error, or none, for each tool. */
const WAYS = [
  async (api, { id, tool_session_id }, random) => {
    const tools = Array(random.between(1, 5)).fill(readOf(id));
    const { data, error } = await runBatch(api, tool_session_id, tools);
    return data?.results?.map((item) => item.error) ?? [error];
  },
  async (api, { id, tool_session_id }) => [
    (await api.post(`${ENGINE}/tool_router/session/${tool_session_id}/execute`, readOf(id))).error,
  ],
  async (api, { id, tool_session_id }) => {
    const request = { toolkit_slug: 'github', method: 'GET', endpoint: `/repos/${id}/shop` };
    await api.post(`${ENGINE}/tool_router/session/${tool_session_id}/proxy_execute`, request);
    return [undefined];
  },
];

export const callAs = (api, { userId }) =>
  api.post(`${ENGINE}/tools/execute/GITHUB_GET_THE_AUTHENTICATED_USER`, { user_id: userId, arguments: {} });

/**
 * Keeps the servers in `serving` busy, picking one anew for each step, and records what they acknowledge.
 * Take a server out of that set before killing it: its failures are then expected.
 */
export async function startLoad(serving, provider) {
  const record = { writes: [], grants: [], errors: [] };
  let isOver = false;

  function fail(server, text) {
    if (serving.has(server)) record.errors.push({ at: performance.now(), text });
  }

  function keep(name, pauseMs, step) {
    const random = randomFor(name);
    return (async () => {
      for (let turn = 0; !isOver; await sleep(random.between(0, 2 * pauseMs))) {
        const server = random.pick([...serving]);
        await (server && step(server, random, `${name}_${turn++}`))?.catch((error) =>
          fail(server, error.message),
        );
      }
    })();
  }
  const acknowledged = (name, holds) => record.writes.push({ name, holds });
  const exists = (path) => acknowledged(path, async (api) => (await api.call('GET', path)).status === 200);

  async function openSession(api, cap) {
    const session = await newSession(api, cap);
    exists(`/v1/sessions/${session.id}`);
    return session;
  }

  /** Callers that race each other to a session's cap, and then move to a new session. */
  function raceToCaps(slot) {
    let current = null;
    return Array.from({ length: CALLERS_PER_SESSION }, (_, caller) =>
      keep(`caller_${slot}_${caller}`, 10, async (api, random) => {
        if (caller === 0) current ??= await openSession(api, random.between(5, 60));
        const session = current;
        if (!session) return;
        const errors = await random
          .pick(WAYS)(api, session, random)
          .catch((error) => [error.message]);
        for (const error of errors.filter(Boolean)) {
          if (!error.includes('reached its cap')) throw new Error(error);
          if (current === session) current = null;
        }
      }),
    );
  }

  const { auth_config } = await [...serving][0].post(`${ENGINE}/auth_configs`, {
    toolkit: { slug: 'github' },
  });
  function refreshOften(user) {
    let held = null;
    return keep(`user_${user}`, 100, async (api, _random, userId) => {
      if (!held || 'spentTwice' in held) {
        const { grant, tokens } = provider.newGrant(user % 2 === 0);
        const connection = { user_id: userId, state: { authScheme: 'OAUTH2', val: tokens } };
        await api.post(`${ENGINE}/connected_accounts`, { auth_config, connection });
        held = Object.assign(grant, { userId });
        record.grants.push(held);
      }
      // On every server at once, so that they race to refresh.
      await pMap([...serving], async (server) => {
        const { error } = await callAs(server, held).catch(({ message }) => ({ error: message }));
        if (error && !('spentTwice' in held)) fail(server, error);
      });
    });
  }

  async function startAndAwait(api, path, body) {
    const { id } = await api.post(path, body);
    exists(`${path}/${id}`);
    const isDone = async () => !/queued|provisioning|running/.test((await api.get(`${path}/${id}`)).status);
    await eventually(async () => isOver || isDone());
  }

  const { workspace } = await [...serving][0].get('/v1/me');
  const workers = [
    ...Array.from({ length: CAPPED_SESSIONS }, (_, slot) => raceToCaps(slot)).flat(),
    ...Array.from({ length: OAUTH_USERS }, (_, user) => refreshOften(user)),
    ...Object.entries(WRITES).map(([kind, write]) =>
      keep(kind.toLowerCase(), 100, async (api, _random, name) => acknowledged(name, await write(api, name))),
    ),
    // No meter counts these, so they are stored by a write of their own.
    keep('direct', 10, async (api, _random, owner) => {
      const { tool_slug, ...call } = readOf(owner);
      const { error } = await api.post(`${ENGINE}/tools/execute/${tool_slug}`, {
        ...call,
        user_id: workspace.id,
      });
      if (error) throw new Error(error);
    }),
    keep('runs', 50, async (api, random) => {
      const { id } = await openSession(api, random.between(5, 40));
      await startAndAwait(api, `/v1/sessions/${id}/runs`, promptFor(id, 20, 10));
    }),
    keep('jobs', 200, (api) =>
      startAndAwait(api, '/v1/training_jobs', {
        script: { entrypoint: 'sleep 0.3; date >$VERI_OUTPUT_DIR/a' },
      }),
    ),
  ];

  return async function stop() {
    isOver = true;
    await Promise.all(workers);
    return record;
  };
}
