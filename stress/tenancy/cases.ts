import { createHmac } from 'node:crypto';
import { toolCall } from '../support/api.ts';
import { readOf } from '../support/app.ts';
import { descriptionOf } from './stage.ts';
import { REPOSITORY, skillCalled } from './things.ts';

// In a request, <kind> is the workspace's usual thing of that kind (see things.ts), and <new kind> one for that request
// alone. $name is an unused name, and $app the app's address. Routes are written without /v1 or the engine's prefix.

/** What a path parameter names, by the segment before it. A DELETE gets a new one. */
export const PARAMETERS = {
  'api_keys/{id}': '<key>',
  'approvals/{id}': '<approval>',
  'auth_configs/{id}': '<authConfig>',
  'composio/{account_id}': '<account>',
  'composio/{toolkit}': '<toolkitWithAccounts>',
  'connections/{connection_id}': '<connection>',
  'connected_accounts/{id}': '<account>',
  'datasets/{id}': '<dataset>',
  'deliveries/{delivery_id}': '<delivery>',
  'deployments/{id}': '<deployment>',
  'environments/{id}': '<environment>',
  'environments/{name}': '<environment>',
  'firings/{firing_id}': '<firing>',
  'inbound_webhooks/{id}': '<inboundWebhook>',
  'manage/{id}': '<instance>',
  'mcp_clients/{id}': '<mcpClient>',
  'models/{id}': '<model>',
  'people/{id}': '<person>',
  'processes/{process_id}': '<process>',
  'runs/{run_id}': '<run>',
  'secrets/{id}': '<secret>',
  'session/{id}': '<toolSession>',
  'sessions/{id}': '<session>',
  'skills/{id}': '<skill>',
  'tool_execution/{id}': '<toolCall>',
  'tool_router/{id}': '<toolSession>',
  'tool_calls/{id}': '<toolCall>',
  'toolkits/{slug}': '<toolkit>',
  'tools/{slug}': '<tool>',
  'training_jobs/{id}': '<job>',
  'transactions/{id}': '<credit>',
  'triggers/{id}': '<trigger>',
  'webhook_subscriptions/{id}': '<subscription>',
  'webhooks/{id}': '<webhook>',
};

/** Fields that look like ids and are not Tollgate's. */
export const NOT_IDS = [
  'POST /toolkits client_id',
  'POST /environments model',
  'POST /auth_configs auth_config',
];

/** The reply holds nothing of any workspace, so the owner's shows only that the route answers. */
const NOBODYS = { isNobodys: true };

const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';
const ENVIRONMENT = { name: '$name', harness: 'command', command: ['cat'] };
const READ = readOf('mona');
const PROXIED = { method: 'GET', endpoint: '/user' };
const SCRIPT = { entrypoint: 'true' };
const WATCH = { trigger_slug: 'GITHUB_ISSUE_ADDED_EVENT', trigger_config: REPOSITORY };
const EMAIL = { recipient_email: 'ada@example.com', subject: 'A file', body: 'Here' };
const ON_SERVER = { params: { slug: '<mcpToolkit>' } };
const CALL_FILTERS = [
  { session_id: '<sessionWithCall>' },
  { account_id: '<account>' },
  { user_id: '<user>' },
  { person_id: '<personWithCall>' },
];
const CHAT = { messages: [{ role: 'user', content: 'Hello' }] };

const bodies = (...all) => all.map((body) => ({ body }));
const queries = (...all) => all.map((query) => ({ query }));
const onNew = (kind, rest) => ({ params: { id: `<new ${kind}>` }, ...rest });
const batchOf = (tool) => toolCall('COMPOSIO_MULTI_EXECUTE_TOOL', { tools: [tool] });
const signature = ({ word }) => ({
  'x-github-event': 'ping',
  'content-type': 'application/json',
  'x-hub-signature-256': `sha256=${createHmac('sha256', word.repeat(3)).update('{}').digest('hex')}`,
});

/**
 * The requests for a route that needs more than its path. `status` is the owner's, where that is no success.
 * `refusal` is the intruder's, where a secret address may show that it exists.
 * `takesTheName` is for a request that gives the intruder a thing of the owner's name.
 * `next` is a second request, for an id that is looked up only then.
 * `ownerSends` replaces a parameter that is itself a credential: the intruder has only the id behind it.
 */
export const CASES = {
  'GET /': { ...NOBODYS, status: [200, 404, 503] },
  'GET /approval/{id}': { ...NOBODYS, params: { id: 'none' }, status: [200, 303] },
  'GET /assets/{file}': { ...NOBODYS, params: { file: 'none.js' }, status: [404, 503] },
  'GET /healthz': NOBODYS,
  'GET /readyz': NOBODYS,
  'GET /metrics': NOBODYS,
  'GET /openapi.json': NOBODYS,
  // Only the master key opens it, so no workspace is its owner.
  'POST /peer/{errand}': { ...NOBODYS, params: { errand: 'chat' }, body: '{}', status: [401] },
  'GET /limits': NOBODYS,
  'GET /harnesses': NOBODYS,
  'POST /harnesses/{harness}/install': { ...NOBODYS, params: { harness: 'command' } },
  'GET /gpu/catalog': NOBODYS,
  'GET /regions': NOBODYS,
  'GET /cost/estimate': { ...NOBODYS, query: { gpu_type: 'cpu', duration_minutes: '1' } },
  'GET /toolkits/categories': NOBODYS,
  'GET /triggers_types': NOBODYS,
  'GET /triggers_types/list/enum': NOBODYS,
  'GET /triggers_types/{slug}': { ...NOBODYS, params: { slug: WATCH.trigger_slug } },
  'GET /webhook_subscriptions/event_types': NOBODYS,
  'GET /internal/sdk/realtime/credentials': { ...NOBODYS, status: [404] },

  'POST /api_keys': [
    { body: { name: '$name', kind: 'member' } },
    { body: { name: '$name', kind: 'member', workspace_id: '<workspace>' } },
    { body: { name: '$name', kind: 'member', person_id: '<person>' } },
  ],
  'GET /api_keys': [{}, { query: { person_id: '<person>' } }, { query: { workspace_id: '<workspace>' } }],
  'DELETE /api_keys/{id}': [{}, { query: { workspace_id: '<workspace>', with_issued: 'true' } }],
  'GET /history': [{}, { query: { subject: '<secret>' } }],
  'POST /people': bodies(
    { email: '$name@example.com', role: 'member' },
    { email: '$name@example.com', role: 'member', workspace_id: '<workspace>' },
  ),
  'GET /people': [{}, { query: { workspace_id: '<workspace>' } }],
  'GET /people/{id}': [{}, { query: { workspace_id: '<workspace>' } }],
  'PATCH /people/{id}': bodies({ name: '$name' }, { name: '$name', workspace_id: '<workspace>' }),
  'POST /people/{id}/invitations': bodies({}, { workspace_id: '<workspace>' }),
  'DELETE /people/{id}': [{}, { query: { workspace_id: '<workspace>' } }],
  'GET /invitations/{token}': { params: { token: '<person>' }, ownerSends: { token: '<new invitation>' } },
  'POST /invitations/{token}': { params: { token: '<person>' }, ownerSends: { token: '<new invitation>' } },
  'GET /tool_calls': queries({}, ...CALL_FILTERS),
  'GET /tool_calls/feed': queries(...[{}, ...CALL_FILTERS].map((filter) => ({ ...filter, position: '0' }))),
  'POST /workspaces': { body: { name: '$name' } },
  'POST /sign_in_links': NOBODYS,
  'POST /sign-in': { ...NOBODYS, body: 'key=none', status: [401] },
  'POST /sign-in/provider': { ...NOBODYS, status: [404] },
  'GET /sign-in/callback': { ...NOBODYS, status: [403] },
  'POST /sign-in/workspace': { ...NOBODYS, status: [403] },
  'POST /logins': NOBODYS,
  // A login is no workspace's until a browser answers it, and then only its secret collects the key.
  'POST /logins/{id}/key': {
    ...NOBODYS,
    params: { id: 'none' },
    body: { secret: 'none', name: '$name' },
    status: [404],
  },
  'GET /login/{id}': { ...NOBODYS, params: { id: 'none' }, status: [404] },
  'POST /login/{id}': { ...NOBODYS, params: { id: 'none' }, status: [404] },
  'POST /sign-out': NOBODYS,
  'GET /sign-in/{token}': { params: { token: '<key>' }, ownerSends: { token: '<new signInToken>' } },
  'POST /sign-in/{token}': { params: { token: '<key>' }, ownerSends: { token: '<new signInToken>' } },
  'POST /secrets': { body: { name: '<new secretName>', value: 'another value' }, takesTheName: true },
  'POST /environments': [
    // `base_id` is only compared with the caller's own environment of that name, and a new name has none.
    { body: ENVIRONMENT, query: { base_id: '<environment>', base_version: '1' }, isNobodys: true },
    { body: { ...ENVIRONMENT, secrets: ['<secretName>'] } },
    { body: { ...ENVIRONMENT, tools: { composio: { toolkits: ['<toolkit>'] } } } },
    {
      body: { ...ENVIRONMENT, tools: { composio: { connected_accounts: { github: '<account>' } } } },
      next: { path: '/v1/sessions', body: { environment_id: '$name' } },
    },
  ],
  'GET /environments/{id}': [{}, { params: { id: '<environmentName>' } }],
  'POST /environments/preview': bodies(
    'name = "a"\nharness = "codex"\nsecrets = ["<secretName>"]',
    'name = "a"\nharness = "command"\ncommand = ["cat"]\n[tools.composio]\nconnected_accounts = { github = "<account>" }',
  ),
  'POST /integrations/composio/{toolkit}/connect': { body: {} },

  'POST /sessions': bodies(
    { environment_id: '<environment>' },
    { environment_id: '<environmentName>' },
    { environment: { ...ENVIRONMENT, secrets: ['<secretName>'] } },
  ),
  'GET /sessions': queries({}, { person_id: '<personWithCall>' }),
  'DELETE /setup_results': NOBODYS,
  'PATCH /sessions/{id}': { body: { tool_call_cap: 7 } },
  'PUT /sessions/{id}/shares/{person}': { params: { person: 'everyone' }, body: {} },
  'DELETE /sessions/{id}/shares/{person}': { params: { person: 'everyone' }, status: [200, 404] },
  'POST /sessions/{id}/pause': onNew('session'),
  'POST /sessions/{id}/stop': onNew('session'),
  'POST /sessions/{id}/end': onNew('session'),
  'POST /sessions/{id}/runs': { body: { prompt: 'Go' } },
  'POST /sessions/{id}/exec': { body: { command: ['true'] } },
  'PUT /sessions/{id}/files': { body: '\0'.repeat(10_240) },
  'POST /sessions/{id}/files/sync': {
    ...onNew('session'),
    query: { baseline: EMPTY_TREE },
    body: '\0'.repeat(10_240),
  },
  'GET /sessions/{id}/files/content': { params: { id: '<sessionWithFiles>' }, query: { path: 'a' } },
  'GET /sessions/{id}/changes/pack': { query: { from: EMPTY_TREE, to: EMPTY_TREE } },
  'POST /sessions/{id}/changes/commits': {
    params: { id: '<sessionWithFiles>' },
    body: { repository: '', want: [], have: [] },
  },
  'POST /sessions/{id}/changes/receipts': {
    body: { kind: 'origin', place: 'a', snapshot: null, commits: [] },
  },
  'POST /sessions/{id}/connections': { params: { id: '<sessionWithServer>' }, body: { port: 3000 } },
  'POST /sessions/{id}/connections/{connection_id}/input': {
    params: { id: '<sessionWithServer>' },
    body: { data: 'YQ==' },
  },
  // The session has no repository, which only its owner is told.
  'POST /sessions/{id}/pull_request': { body: {}, status: [409] },
  'POST /sessions/{id}/processes': { body: { command: ['true'] } },
  'POST /sessions/{id}/processes/{process_id}/input': { body: { data: 'YQ==' } },

  'POST /datasets': { body: { name: '$name', rows: [{ a: 1 }] } },
  'POST /training_jobs': { body: { script: SCRIPT, dataset_id: '<dataset>' } },
  'POST /training_jobs/{id}/cancel': onNew('runningJob'),
  'POST /deployments': { body: { name: '$name', model: '<model>', engine: 'text' } },
  'GET /deployments/{id}': [{}, { params: { id: '<deploymentName>' } }],
  'GET /deployments/{id}/logs': { query: { follow: 'false' } },
  'DELETE /deployments/{id}': onNew('stoppedDeployment'),
  'POST /deployments/{id}/stop': onNew('deployment'),
  'POST /deployments/{id}/wake': onNew('stoppedDeployment'),
  'POST /deployments/{id}/chat/completions': { body: CHAT },
  'POST /mcp': bodies(
    toolCall('list_datasets', {}),
    toolCall('get_dataset', { id: '<dataset>' }),
    toolCall('get_training_job_logs', { id: '<job>' }),
    toolCall('create_training_job', { script: SCRIPT, dataset_id: '<dataset>' }),
    toolCall('create_chat_completion', { id: '<deployment>', ...CHAT }),
  ),
  'GET /mcp': { ...NOBODYS, status: [405] },
  'DELETE /mcp': { ...NOBODYS, status: [405] },

  'POST /triggers': {
    body: { environment_id: '<environment>', prompt: 'Go', account: '<account>', ...WATCH },
  },
  'PATCH /triggers/{id}': { body: { environment_id: '<environment>', account: '<account>' } },
  'POST /triggers/{id}/pause': onNew('trigger'),
  'POST /triggers/{id}/firings': { body: { firing_id: '<firing>' } },
  'POST /webhooks': { body: { url: '$app/$name' } },
  'PATCH /webhooks/{id}': { body: { url: '$app/$name' } },
  'GET /billing/balance': [{}, { query: { workspace_id: '<workspace>' } }],
  'GET /billing/transactions': [
    {},
    ...queries({ workspace_id: '<workspace>' }, { subject_id: '<sessionWithCalls>' }),
  ],
  'POST /billing/transactions/{id}/corrections': { body: { amount_usd: 0, workspace_id: '<workspace>' } },
  'POST /billing/credits': { body: { amount_usd: 1, workspace_id: '<workspace>' } },
  'GET /approvals': [{}, { query: { session_id: '<sessionWithApproval>' } }],
  'GET /approvals/{id}': [{}, { params: { id: '<approvalInSession>' } }],
  'POST /approvals/{id}/approve': [onNew('approval'), onNew('approvalInSession')],
  'POST /approvals/{id}/deny': [onNew('approval'), onNew('approvalInSession')],

  'POST /tool_router/session': bodies(
    { user_id: '<user>', connected_accounts: { github: '<account>' } },
    { user_id: 'ada', auth_configs: { github: '<authConfig>' } },
    { user_id: 'ada', toolkits: ['<toolkit>'] },
  ),
  'PATCH /tool_router/session/{id}': onNew('toolSession', {
    body: { connected_accounts: { github: '<account>' }, auth_configs: { github: '<authConfig>' } },
  }),
  'POST /tool_router/session/{id}/search': { body: { queries: [{ use_case: 'read a github repository' }] } },
  'POST /tool_router/session/{id}/execute': bodies(
    { ...READ, account: '<account>' },
    { tool_slug: '<tool>' },
  ),
  'POST /tool_router/session/{id}/execute_meta': bodies(
    { slug: 'COMPOSIO_MULTI_EXECUTE_TOOL', arguments: { tools: [{ ...READ, account: '<account>' }] } },
    { slug: 'COMPOSIO_GET_TOOL_SCHEMAS', arguments: { tool_slugs: ['<tool>'] }, account: '<account>' },
  ),
  'POST /tool_router/session/{id}/proxy_execute': {
    body: { ...PROXIED, toolkit_slug: 'github', account: '<account>' },
  },
  'POST /tool_router/session/{id}/link': { body: { toolkit: '<toolkitWithAccounts>' } },
  'POST /tool_router/session/{id}/mounts/files/upload_url': { body: { mount_relative_path: 'a' } },
  'POST /tool_router/session/{id}/mounts/files/download_url': { body: { mount_relative_path: '<file>' } },
  'POST /tool_router/session/{id}/mounts/files/delete': { body: { mount_relative_path: '<new file>' } },
  'POST /tool_router/{id}/mcp': bodies(
    batchOf({ ...READ, account: '<account>' }),
    batchOf({ tool_slug: 'TOLLGATE_READ_RESULT', arguments: { result_id: '<result>' } }),
    toolCall('COMPOSIO_REMOTE_BASH_TOOL', { command: 'true' }),
  ),
  'GET /.well-known/oauth-protected-resource/environments/{name}/mcp': NOBODYS,
  'GET /.well-known/oauth-authorization-server': NOBODYS,
  'GET /.well-known/openid-configuration': { ...NOBODYS, status: [404] },
  'GET /oauth/keys': NOBODYS,
  // The consent page looks an environment up by its name, in the workspace of whoever is signed in.
  'GET /oauth/authorize': { ...NOBODYS, status: [400] },
  'POST /oauth/authorize': { ...NOBODYS, body: 'answer=allow', status: [400] },
  'POST /oauth/register': { ...NOBODYS, body: { redirect_uris: ['http://localhost/'] } },
  'POST /oauth/token': {
    ...NOBODYS,
    body: 'grant_type=refresh_token&refresh_token=<mcpClient>',
    status: [400],
  },
  'POST /oauth/revoke': { ...NOBODYS, body: 'token=<mcpClient>' },
  'POST /environments/{name}/mcp': bodies(batchOf({ ...READ, account: '<account>' })),
  'GET /environments/{name}/mcp': { status: [405] },
  'DELETE /environments/{name}/mcp': { status: [405] },
  'GET /tool_router/{id}/mcp': { status: [405] },
  'DELETE /tool_router/{id}/mcp': { status: [405] },
  'POST /files/upload/request': { ...NOBODYS, body: { filename: 'a' } },
  'GET /tool_files/{token}': { params: { token: '<upload>' }, ownerSends: { token: '<downloadToken>' } },
  'PUT /tool_files/{token}': {
    params: { token: '<upload>' },
    ownerSends: { token: '<new uploadToken>' },
    body: 'a',
  },

  'GET /tools': queries(
    { toolkit_slug: '<toolkit>', user_id: '<user>' },
    { toolkit_slug: '<toolkit>' },
    { tool_slugs: '<tool>' },
    { auth_config_ids: '<authConfig>' },
  ),
  'GET /tools/{slug}': queries({}, { user_id: '<user>' }),
  'POST /tools/execute/proxy': { body: { ...PROXIED, connected_account_id: '<account>' } },
  'POST /tools/execute/{slug}': [
    { params: { slug: '<tool>' }, body: { user_id: 'ada' } },
    {
      params: { slug: 'GMAIL_CREATE_EMAIL_DRAFT' },
      body: {
        connected_account_id: '<gmailAccount>',
        arguments: { ...EMAIL, attachment: { s3key: '<upload>' } },
      },
    },
    ...bodies(
      { arguments: REPOSITORY, user_id: '<user>' },
      { arguments: REPOSITORY, entity_id: '<user>' },
      { arguments: REPOSITORY, connected_account_id: '<account>' },
    ).map((each) => ({ ...each, params: { slug: READ.tool_slug } })),
  ],
  'GET /toolkits': { query: { limit: '1000' } },
  'POST /toolkits/{slug}/check': [
    { body: {} },
    { params: { slug: 'github' }, body: { account_id: '<account>' } },
  ],
  'GET /toolkits/{slug}/oauth_app': [{ status: [404] }, { ...NOBODYS, params: { slug: 'slack' } }],
  'GET /toolkits/{slug}/requests': { params: { slug: '<packagedToolkit>' } },
  'GET /toolkits/{slug}/server': ON_SERVER,
  'PATCH /toolkits/{slug}/server': { ...ON_SERVER, body: { follow: false } },
  'POST /toolkits/{slug}/server/refresh': ON_SERVER,
  'POST /toolkits/{slug}/server/accept': { ...ON_SERVER, body: { changes: ['none'] }, status: [404] },
  'GET /connect/{toolkit}/client.json': { ...NOBODYS, params: { toolkit: 'notion_mcp' }, status: [404] },
  'POST /toolkits/multi': { body: { toolkits: ['<toolkit>'] } },
  'POST /toolkits': bodies(
    { slug: '$name', openapi_url: '$app/openapi.json' },
    { slug: 'notes', mcp_url: '$app/mcp', auth: 'bearer', account_id: '<mcpAccount>' },
  ),
  'POST /toolkits/upload': { query: { slug: '$name' }, body: descriptionOf('Shop', '$app') },
  'POST /skills': { body: skillCalled('$name') },

  'POST /auth_configs': { body: { toolkit: { slug: '<toolkit>' } } },
  'GET /auth_configs': [{}, { query: { search: '<authConfig>' } }],
  'PATCH /auth_configs/{id}': { body: { name: '$name' } },
  'PATCH /auth_configs/{id}/{status}': { params: { id: '<new authConfig>', status: 'DISABLED' } },
  'POST /connected_accounts': {
    body: { auth_config: { id: '<authConfig>' }, connection: { user_id: 'ada' } },
  },
  'POST /connected_accounts/link': { body: { auth_config_id: '<authConfig>', user_id: '<user>' } },
  'GET /connected_accounts': [
    {},
    ...queries(
      { user_ids: '<user>' },
      { auth_config_ids: '<authConfig>' },
      { connected_account_ids: '<account>' },
    ),
  ],
  'PATCH /connected_accounts/{id}': { body: { alias: '$name' } },
  'PATCH /connected_accounts/{id}/status': onNew('account', { body: { enabled: false } }),
  'POST /connected_accounts/{id}/revoke': onNew('account'),
  'GET /link/{token}': { params: { token: '<connectLink>' }, refusal: [401, 403] },
  'POST /link/{token}': { params: { token: '<connectLink>' }, body: 'scheme=OAUTH2', refusal: [401, 403] },
  'GET /connect/{toolkit}/callback': {
    params: { toolkit: 'github' },
    query: { state: '<oauthState>', code: 'a' },
    refusal: 403,
  },

  'POST /trigger_instances/{slug}/upsert': bodies(
    { user_id: '<user>', trigger_config: REPOSITORY },
    { connected_account_id: '<account>', trigger_config: REPOSITORY },
  ).map((each) => ({ ...each, params: { slug: WATCH.trigger_slug } })),
  'GET /trigger_instances/active': [
    {},
    ...queries(
      { trigger_ids: '<instance>' },
      { user_ids: '<user>' },
      { connected_account_ids: '<account>' },
      { auth_config_ids: '<authConfig>' },
    ),
  ],
  'PATCH /trigger_instances/manage/{id}': onNew('instance', { body: { status: 'disable' } }),
  'GET /trigger_events/stream': { query: { instance_id: '<instance>', after: '0' } },
  'POST /webhook_subscriptions': { body: { webhook_url: '$app/$name' } },
  'PATCH /webhook_subscriptions/{id}': { body: { webhook_url: '$app/$name' } },
  'POST /inbound_webhooks': { body: { account_id: '<account>' } },
  'POST /hooks/{hook}': {
    params: { hook: '<inboundWebhook>' },
    body: '{}',
    headers: signature,
    refusal: 401,
  },
};
