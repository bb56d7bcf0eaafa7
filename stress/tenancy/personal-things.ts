import { runBatch } from '../support/api.ts';
import { readOf } from '../support/app.ts';
import { startServerIn, THINGS } from './things.ts';

const CONNECT = '/v1/integrations/composio/github/connect';
const like = (...kinds) => Object.fromEntries(kinds.map((kind) => [kind, THINGS[kind]]));

/** Saves the environments that the people of a workspace share. Each acts through the personal accounts of whoever runs it. */
export async function saveEnvironments(api) {
  const composio = { toolkits: ['github'], accounts: 'personal' };
  const save = (name, more) =>
    api.post('/v1/environments', {
      name,
      harness: 'command',
      command: ['cat'],
      tools: { composio },
      ...more,
    });
  await save('kept', { keep_alive_minutes: 60 });
  await save('prepared', { setup: ['true'] });
  await save('held', { tools: { composio: { ...composio, require_approval: { toolkits: ['github'] } } } });
  return (await save('plain')).id;
}

const newSession = (api, environment_id) => api.post('/v1/sessions', { environment_id });
const personOf = async (api) => (await api.get('/v1/me')).person.id;

/** As `THINGS`, for what belongs to one person. */
export const PERSONAL_THINGS = {
  ...like('signInToken', 'mcpClient', 'session', 'sessionWithFiles', 'run', 'process', 'connection'),
  ...like('toolSession', 'result', 'file'),
  key: async ({ api, name }) =>
    (await api.post('/v1/api_keys', { name, kind: 'member', person_id: await personOf(api) })).id,
  account: async ({ api, name }) =>
    (await api.post(CONNECT, { personal: true, alias: name, token: `token-of-${name}` })).account_id,
  connectLink: async ({ api }) =>
    (await api.post(CONNECT, { personal: true })).redirect_url.split('/').at(-1),
  sessionWithServer: async ({ api }) => startServerIn(api, (await newSession(api, 'kept')).id),
  async setupResult({ api }) {
    await api.post(`/v1/sessions/${(await newSession(api, 'prepared')).id}/prepare`);
    return (await api.get('/v1/setup_results')).data[0].id;
  },
  sessionWithApproval: (maker) => sessionThatCalled(maker, 'held'),
  ...like('approval', 'approvalInSession'),
  sessionWithCall: (maker) => sessionThatCalled(maker, 'plain'),
  toolCall: async ({ api, need }) =>
    (await api.get(`/v1/tool_calls?session_id=${await need('sessionWithCall')}`)).data[0].id,
};

async function sessionThatCalled({ api, name, need }, environment) {
  await need('account');
  const { id, tool_session_id } = await newSession(api, environment);
  await runBatch(api, tool_session_id, [readOf(name)]);
  return id;
}
