import { ENGINE, eventually, runBatch } from '../support/api.ts';
import { readOf } from '../support/app.ts';
import { descriptionOf } from './stage.ts';

export const REPOSITORY = { owner: 'mona', repo: 'shop' };
export const skillCalled = (name) =>
  `# ${name}\n\nRead a repository.\n\n## Steps\n\n1. \`GITHUB_GET_A_REPOSITORY\`\n`;

const idOf = async (made) => (await made).id;
const lastPart = (url) => url.split('/').at(-1);
const addPerson = (api, name, role = 'member') =>
  api.post('/v1/people', { email: `${name}@example.com`, role });
const SESSIONS = `${ENGINE}/tool_router/session`;

async function until(api, path, holds) {
  const found = await eventually(async () => holds(await api.get(path)));
  if (!found) throw new Error(`${path} did not get ready: ${JSON.stringify(await api.get(path))}`);
  return found;
}

const startJob = (api, entrypoint, rest) =>
  idOf(api.post('/v1/training_jobs', { script: { entrypoint }, ...rest }));

/**
 * How to make each thing that a request can name. Each returns what a request names it by.
 * `name` is new each time, and `need` gives the workspace's usual thing of another kind.
 */
export const THINGS = {
  workspace: async ({ api }) => (await api.get('/v1/me')).workspace.id,
  key: ({ api, name }) => idOf(api.post('/v1/api_keys', { name, kind: 'member' })),
  person: ({ api, name }) => idOf(addPerson(api, name)),
  invitation: async ({ api, name }) => lastPart((await addPerson(api, name)).invitation.url),
  signInToken: async ({ api }) => lastPart((await api.post('/v1/sign_in_links')).url),
  secret: ({ api, name }) =>
    idOf(api.post('/v1/secrets', { name: name.toUpperCase(), value: `value of ${name}` })),
  async secretName({ api, name, app }) {
    const bindings = [{ host: new URL(app.url).host }];
    return (await api.post('/v1/secrets', { name: name.toUpperCase(), value: `value of ${name}`, bindings }))
      .name;
  },
  async environment({ api, name, need }) {
    await need('account');
    const tools = { composio: { toolkits: ['github'] } };
    return idOf(api.post('/v1/environments', { name, harness: 'command', command: ['cat'], tools }));
  },
  environmentName: async ({ api, need }) =>
    (await api.get(`/v1/environments/${await need('environment')}`)).name,
  async mcpClient({ api, name, need, browser }) {
    const redirect_uri = 'http://localhost/';
    const { client_id } = await api.post('/oauth/register', {
      client_name: name,
      redirect_uris: [redirect_uri],
    });
    const [{ issuer }, { key }] = [
      await api.get('/.well-known/oauth-authorization-server'),
      await api.get('/v1/me'),
    ];
    const { id, version } = await api.get(`/v1/environments/${await need('environment')}`);
    const query = new URLSearchParams({
      ...{ response_type: 'code', client_id, redirect_uri, resource: `${issuer}/environments/${id}/mcp` },
      ...{ code_challenge: 'a'.repeat(43), code_challenge_method: 'S256' },
    });
    const answer = `answer=allow&shown=${key.id}+${id}+${version}`;
    await api.call('POST', `/oauth/authorize?${query}`, answer, { headers: await browser() });
    return (await api.get('/v1/mcp_clients')).data.find((client) => client.name === name).id;
  },

  session: async ({ api, need }) =>
    idOf(api.post('/v1/sessions', { environment_id: await need('environment') })),
  async sessionWithFiles({ api, need }) {
    const { id } = await api.post('/v1/sessions', { environment_id: await need('environment') });
    await api.post(`/v1/sessions/${id}/exec`, { command: ['sh', '-c', 'git init; echo >a'] });
    return id;
  },
  async run({ api, name, need }) {
    const runs = `/v1/sessions/${await need('session')}/runs`;
    const { id } = await api.post(runs, { prompt: name });
    await until(api, `${runs}/${id}`, ({ status }) => status === 'completed');
    return id;
  },
  async personWithCall({ api, name, need }) {
    const { id } = await addPerson(api, name, 'admin');
    const { key } = await api.post('/v1/api_keys', { name, kind: 'admin', person_id: id });
    const session = await api.as(key).post('/v1/sessions', { environment_id: await need('environment') });
    await runBatch(api.as(key), session.tool_session_id, [readOf('mona')]);
    await until(api, `/v1/tool_calls/feed?position=0&person_id=${id}`, ({ data }) => data.length > 0);
    return id;
  },
  toolCall: async ({ api, need }) =>
    (await api.get(`/v1/tool_calls?person_id=${await need('personWithCall')}`)).data[0].id,
  sessionWithCall: async ({ api, need }) =>
    (await api.get(`/v1/tool_calls/${await need('toolCall')}`)).session_id,
  process: async ({ api, need, signal }) =>
    startedId(api, `/v1/sessions/${await need('session')}/processes`, { command: ['cat'] }, signal),
  async setupResult({ api, name }) {
    const environment = { name, harness: 'command', command: ['cat'], setup: ['true'] };
    await api.post(`/v1/sessions/${await idOf(api.post('/v1/sessions', { environment }))}/prepare`);
    return (await api.get('/v1/setup_results')).data[0].id;
  },
  async sessionWithServer({ api, name }) {
    const environment = { name, harness: 'command', command: ['cat'], keep_alive_minutes: 60 };
    return startServerIn(api, await idOf(api.post('/v1/sessions', { environment })));
  },
  connection: async ({ api, need, signal }) =>
    startedId(api, `/v1/sessions/${await need('sessionWithServer')}/connections`, { port: 3000 }, signal),

  dataset: ({ api, name }) => idOf(api.post('/v1/datasets', { name, rows: [{ name }] })),
  async job({ api, name }) {
    const id = await startJob(api, `echo ${name} | tee $VERI_OUTPUT_DIR/model.txt`, { output_name: name });
    await api.get(`/v1/training_jobs/${id}/logs`);
    return id;
  },
  async runningJob({ api }) {
    const id = await startJob(api, 'sleep 600');
    await until(api, `/v1/training_jobs/${id}`, ({ status }) => status === 'running');
    return id;
  },
  model: async ({ api, make }) => (await api.get(`/v1/training_jobs/${await make('job')}`)).model_id,
  async deployment({ api, name, need }) {
    const { id } = await api.post('/v1/deployments', { name, model: await need('model'), engine: 'text' });
    await until(api, `/v1/deployments/${id}`, ({ status }) => status === 'serving');
    return id;
  },
  deploymentName: async ({ api, need }) =>
    (await api.get(`/v1/deployments/${await need('deployment')}`)).name,
  async stoppedDeployment({ api, name, need }) {
    const { id } = await api.post('/v1/deployments', { name, model: await need('model'), engine: 'text' });
    return idOf(api.post(`/v1/deployments/${id}/stop`));
  },

  async trigger({ api, name, need }) {
    const watch = { trigger_slug: 'GITHUB_ISSUE_ADDED_EVENT', trigger_config: REPOSITORY };
    return idOf(
      api.post('/v1/triggers', { name, environment_id: await need('environment'), prompt: name, ...watch }),
    );
  },
  async firing({ api, name, need }) {
    const firings = `/v1/triggers/${await need('trigger')}/firings`;
    const { id } = await api.post(firings, { data: { title: name } });
    await until(api, `${firings}/${id}`, ({ run_status }) => run_status === 'completed');
    return id;
  },
  webhook: ({ api, name, app }) =>
    idOf(api.post('/v1/webhooks', { url: `${app.url}/${name}`, events: ['session.budget_reached'] })),
  async delivery({ api, need }) {
    const deliveries = `/v1/webhooks/${await need('webhook')}/deliveries`;
    await api.post('/v1/sessions', { environment_id: await need('environment'), budget_usd: 0 });
    return until(api, deliveries, ({ data: [newest] }) => newest?.status === 'delivered' && newest.id);
  },
  async approval({ api, name, need }) {
    const require_approval = { toolkits: ['github'] };
    const { session_id } = await api.post(SESSIONS, { user_id: await need('user'), require_approval });
    await api.post(`${SESSIONS}/${session_id}/execute`, readOf(name));
    return (await api.get('/v1/approvals')).data[0].id;
  },
  async sessionWithApproval({ api, name, need }) {
    await need('account');
    const tools = { composio: { toolkits: ['github'], require_approval: { toolkits: ['github'] } } };
    await api.post('/v1/environments', { name, harness: 'command', command: ['cat'], tools });
    const { id, tool_session_id } = await api.post('/v1/sessions', { environment_id: name });
    await runBatch(api, tool_session_id, [readOf(name)]);
    return id;
  },
  approvalInSession: async ({ api, make }) =>
    (await api.get(`/v1/approvals?session_id=${await make('sessionWithApproval')}`)).data[0].id,
  async credit({ operator, name, need }) {
    const workspace_id = await need('workspace');
    return idOf(operator.post('/v1/billing/credits', { workspace_id, amount_usd: 1, description: name }));
  },

  async authConfig({ api, name }) {
    return (await api.post(`${ENGINE}/auth_configs`, { toolkit: { slug: 'github' }, auth_config: { name } }))
      .auth_config.id;
  },
  async account({ api, name, need }) {
    const state = { authScheme: 'OAUTH2', val: { access_token: `token-of-${name}` } };
    const connection = { user_id: await need('workspace'), alias: name, state };
    return idOf(
      api.post(`${ENGINE}/connected_accounts`, { auth_config: { id: await need('authConfig') }, connection }),
    );
  },
  async user({ need }) {
    await need('account');
    return need('workspace');
  },
  async gmailAccount({ api, name }) {
    const { auth_config } = await api.post(`${ENGINE}/auth_configs`, { toolkit: { slug: 'gmail' } });
    const connection = {
      user_id: name,
      state: { authScheme: 'OAUTH2', val: { access_token: `token-of-${name}` } },
    };
    return idOf(api.post(`${ENGINE}/connected_accounts`, { auth_config, connection }));
  },
  async connectLink({ api, need }) {
    const { session_id } = await api.post(SESSIONS, {
      user_id: await need('user'),
      multi_account: { enable: true, max_accounts_per_toolkit: 10 },
    });
    const call = {
      slug: 'COMPOSIO_MANAGE_CONNECTIONS',
      arguments: { toolkits: [{ name: 'github', action: 'add' }] },
    };
    const { data } = await api.post(`${SESSIONS}/${session_id}/execute_meta`, call);
    if (!data.results.github.redirect_url) throw new Error(JSON.stringify(data));
    return lastPart(data.results.github.redirect_url);
  },
  async oauthState({ api, make, browser }) {
    const reply = await api.call('POST', `/link/${await make('connectLink')}`, 'scheme=OAUTH2', {
      headers: await browser(),
    });
    return new URL(JSON.parse(reply.text).location).searchParams.get('state');
  },
  toolSession: async ({ api, need }) =>
    (await api.post(SESSIONS, { user_id: await need('user') })).session_id,
  async result({ api, name, need }) {
    const tool = { ...readOf(name, 'large'), fields: ['description'] };
    return (await runBatch(api, await need('toolSession'), [tool])).data.results[0].result_id;
  },
  async file({ api, name, need }) {
    const path = `${SESSIONS}/${await need('toolSession')}/mounts/files/upload_url`;
    await api.put(new URL((await api.post(path, { mount_relative_path: name })).upload_url).pathname, name);
    return name;
  },
  async downloadToken({ api, need }) {
    const path = `${SESSIONS}/${await need('toolSession')}/mounts/files/download_url`;
    return lastPart((await api.post(path, { mount_relative_path: await need('file') })).download_url);
  },
  uploadToken: async ({ api, name }) =>
    lastPart((await api.post(`${ENGINE}/files/upload/request`, { filename: name })).new_presigned_url),
  async upload({ api, name }) {
    const { key, new_presigned_url } = await api.post(`${ENGINE}/files/upload/request`, { filename: name });
    await api.put(new URL(new_presigned_url).pathname, name);
    return key;
  },
  async instance({ api, name, need }) {
    const watch = {
      connected_account_id: await need('account'),
      trigger_config: { ...REPOSITORY, repo: name },
    };
    return (await api.post(`${ENGINE}/trigger_instances/GITHUB_ISSUE_ADDED_EVENT/upsert`, watch)).trigger_id;
  },
  subscription: ({ api, name, app }) =>
    idOf(api.post(`${ENGINE}/webhook_subscriptions`, { webhook_url: `${app.url}/${name}` })),
  inboundWebhook: async ({ api, make, word }) =>
    idOf(api.post('/v1/inbound_webhooks', { account_id: await make('account'), secret: word.repeat(3) })),

  skill: ({ api, name }) => idOf(api.post('/v1/skills', skillCalled(name))),
  toolkit: async ({ api, name, app }) =>
    (await api.post(`/v1/toolkits/upload?slug=${name}&auth=none`, descriptionOf(name, app.url))).slug,
  toolkitWithAccounts: async ({ api, name, app }) =>
    (await api.post(`/v1/toolkits/upload?slug=${name}&auth=bearer`, descriptionOf(name, app.url))).slug,
  async sessionWithCalls({ api, name, need }) {
    const tools = { composio: { toolkits: [await need('toolkit')] } };
    await api.post('/v1/environments', { name, harness: 'command', command: ['cat'], tools });
    const { id, tool_session_id } = await api.post('/v1/sessions', { environment_id: name });
    await runBatch(api, tool_session_id, [{ tool_slug: await need('tool') }]);
    await until(api, `/v1/billing/transactions?subject_id=${id}`, ({ data }) => data.length > 0);
    return id;
  },
  tool: async ({ need }) => `${await need('toolkit')}_GET_USER`.toUpperCase(),
  async mcpToolkit({ api, name, app }) {
    await api.post('/v1/toolkits', { slug: name, mcp_url: `${app.url}/mcp`, auth: 'bearer' });
    await api.post(`/v1/integrations/composio/${name}/connect`, { token: `token-of-${name}` });
    await api.post('/v1/toolkits', { slug: name });
    // The server's tool has changed by now, so a change waits.
    return (await api.post(`/v1/toolkits/${name}/server/refresh`)).toolkit;
  },
  packagedToolkit: async ({ api, name }) =>
    (await api.post('/v1/toolkits', { slug: name, mcp_command: 'notes' })).slug,
  async mcpAccount({ api, name, app }) {
    await api.post('/v1/toolkits', { slug: 'notes', mcp_url: `${app.url}/mcp`, auth: 'bearer' });
    return (await api.post('/v1/integrations/composio/notes/connect', { token: `token-of-${name}` }))
      .account_id;
  },
};

/** The id in the first event of a stream, which stays open. */
async function startedId(api, path, request, signal) {
  const { body } = await api.open('POST', path, request, { signal });
  body.on('error', () => {});
  const events = body[Symbol.asyncIterator]();
  for (let text = ''; ; text += (await events.next()).value) {
    const [, id] = /"id":"(\w+)"/.exec(text) ?? [];
    if (id) return id;
  }
}

/** Leaves a server on port 3000 of a session that keeps its sandbox. */
export async function startServerIn(api, id) {
  const server = `node -e 'net.createServer((c) => c.on("error", () => {}).resume()).listen(3000, () => console.log())'`;
  await api.post(`/v1/sessions/${id}/exec`, { command: ['bash', '-c', `read < <(${server})`] });
  return id;
}
