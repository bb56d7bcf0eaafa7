import { Readable } from 'node:stream';
import pMap from 'p-map';
import { figure } from '../bench/support/report.ts';
import { memoryOf } from '../bench/support/server.ts';
import { padded, sendTooMuch, tarHead } from './limits/uploads.ts';
import { newSession, setUpAgents } from './support/agent.ts';
import { ENGINE, runBatch, toolCall } from './support/api.ts';
import { answer, readOf, startApp } from './support/app.ts';
import { end } from './support/clean-up.ts';
import { memoryCap } from './support/memory-cap.ts';
import { option } from './support/options.ts';
import { claim, claimThat } from './support/report.ts';
import { install } from './support/server.ts';

// The limits on what the server is sent, at their defaults, with the server in a cgroup that caps its memory.

const CAP_MB = option('cap-mb', 1024);
const STREAM_BYTES = option('stream-mb', 2048) * 2 ** 20;
const QUICK_MS = option('quick-ms', 2000);

const app = await startApp(({ repo }, response) => {
  const stream = (...body) => Readable.from(padded(...body)).pipe(response);
  if (repo === 'endless') return stream('"', 'a', 2 * limits.app_reply_bytes);
  if (repo === 'dense') return response.end(`[${'{},'.repeat(limits.app_reply_bytes / 3 - 2)}{}]`);
  if (repo === 'largest') return stream('{"id":1,"description":"a"}', ' ', limits.app_reply_bytes);
  if (repo === 'long') return answer(response, { description: `${'word '.repeat(20_000)}END` });
  return false;
});
const installation = install({
  config: {
    ...app.config,
    limits: {
      dataset_bytes: STREAM_BYTES,
      folder_bytes: STREAM_BYTES,
      requests_per_minute: option('per-minute', 60_000),
    },
  },
});
const server = await installation.serve({ wrapper: await memoryCap(CAP_MB) });
const limits = await server.get('/v1/limits');
await setUpAgents(server);
const session = await newSession(server);
const { workspace } = await server.get('/v1/me');
const mcpPath = `/tool_router/${session.tool_session_id}/mcp`;

async function timed(work) {
  const startedAt = performance.now();
  return { ...(await work()), ms: performance.now() - startedAt };
}

/** A tool's failure comes inside a 200. */
function claimRefused(limit, what, { status, text, ms }, statuses = [400, 413, 429]) {
  const isRefused = statuses.includes(status) && text.includes(`limits.${limit}`) && ms < QUICK_MS;
  claimThat(`${limit}: ${what}: ${status} in ${Math.round(ms)} ms`, isRefused, text);
}

const JSON_BODY = { method: 'POST', type: 'application/json', head: '{"name":"', filler: 'a' };
const FORM_HEAD = '--edge\r\ncontent-disposition: form-data; name="file"; filename="a.jsonl"\r\n\r\n';
const UPLOADS = [
  ['request_bytes', 'a JSON request', { ...JSON_BODY, path: '/v1/secrets' }],
  ['request_bytes', 'an MCP request', { ...JSON_BODY, path: mcpPath }],
  [
    'toml_bytes',
    'a TOML file',
    { method: 'POST', path: '/v1/environments', type: 'application/toml', filler: '# a\n' },
  ],
  ['description_bytes', 'an API description', { ...JSON_BODY, path: '/v1/toolkits/upload?slug=large' }],
  [
    'dataset_bytes',
    'a dataset',
    {
      method: 'POST',
      path: '/v1/datasets',
      type: 'multipart/form-data; boundary=edge',
      head: FORM_HEAD,
      filler: `{"text":"${'a'.repeat(8000)}"}\n`,
    },
  ],
  [
    'folder_bytes',
    'a working folder',
    {
      method: 'PUT',
      path: `/v1/sessions/${session.id}/files`,
      type: 'application/x-tar',
      head: tarHead(2 * STREAM_BYTES),
      filler: 'a',
    },
  ],
];
for (const [limit, what, upload] of UPLOADS) {
  claimRefused(limit, `${what}, of stated length`, await sendTooMuch(server, upload, limits[limit], true));
  claimRefused(limit, `${what}, in chunks`, await sendTooMuch(server, upload, limits[limit], false));
}

const post = (path, body) => timed(() => server.call('POST', path, body));
const batchOf = (count, repo) =>
  toolCall('COMPOSIO_MULTI_EXECUTE_TOOL', { tools: Array(count).fill(readOf(session.id, repo)) });
const nested = (depth) =>
  `{"user_id":"${workspace.id}","ignored":${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}}`;
const secretOf = (bytes) => ({ name: 'LARGE', value: 'a'.repeat(bytes) });
const EXECUTE = `${ENGINE}/tools/execute/GITHUB_GET_THE_AUTHENTICATED_USER`;

claimRefused('json_depth', 'one level too many', await post(EXECUTE, nested(limits.json_depth + 1)));
claimRefused(
  'json_depth',
  'a whole request of brackets',
  await post(EXECUTE, '['.repeat(limits.request_bytes)),
);
claimRefused(
  'json_values',
  'a whole request of values',
  await post(EXECUTE, `[${'0,'.repeat(limits.request_bytes / 2 - 2)}0]`),
);
claimRefused(
  'secret_bytes',
  'one byte too many',
  await post('/v1/secrets', secretOf(limits.secret_bytes + 1)),
);
claimRefused('batch_tools', 'one tool too many', await post(mcpPath, batchOf(limits.batch_tools + 1)), [200]);
claimThat('batch_tools: none of them was sent', app.hitsOf(session.id) === 0, app.hitsOf(session.id));
claimRefused(
  'app_reply_bytes',
  'a reply that is too long',
  await post(mcpPath, batchOf(1, 'endless')),
  [200],
);
claimRefused('app_reply_bytes', 'one of nothing but values', await post(mcpPath, batchOf(1, 'dense')), [200]);

for (const [repo, what] of [
  ['endless', 'are too long'],
  ['largest', 'are just within it'],
]) {
  const { data } = await runBatch(
    server,
    session.tool_session_id,
    Array(limits.batch_tools).fill(readOf(session.id, repo)),
  );
  const unclear = data.results.flatMap(({ error }) =>
    error?.includes('limits.app_reply_bytes') || (!error && repo === 'largest') ? [] : String(error),
  );
  claim(`app_reply_bytes: a whole batch of replies that ${what}`, unclear);
}

const long = await runBatch(server, session.tool_session_id, [
  { ...readOf(session.id, 'long'), fields: ['description'] },
]);
const rest = await runBatch(server, session.tool_session_id, [
  {
    tool_slug: 'TOLLGATE_READ_RESULT',
    arguments: { result_id: long.data.results[0].result_id, path: 'description', offset: 99_000 },
  },
]);
const { length } = JSON.stringify(long);
claimThat(
  `tool_result_chars: cut to ${length}, and the rest can be read`,
  length <= limits.tool_result_chars && JSON.stringify(rest).includes('END'),
  rest,
);

const atTheLimit = {
  request_bytes: () => post('/v1/secrets', JSON.stringify(secretOf(20)).padEnd(limits.request_bytes)),
  json_depth: () => post(EXECUTE, nested(limits.json_depth)),
  secret_bytes: () => post('/v1/secrets', secretOf(limits.secret_bytes)),
  batch_tools: () => post(mcpPath, batchOf(limits.batch_tools)),
  app_reply_bytes: () => post(mcpPath, batchOf(1, 'largest')),
};
const refused = await Array.fromAsync(Object.entries(atTheLimit), async ([limit, send]) => {
  const { status, text } = await send();
  return status < 300 && !text.includes('limits.') ? [] : `${limit}: ${status} ${text}`;
});
claim(`exactly at the limit is accepted: ${Object.keys(atTheLimit).join(', ')}`, refused.flat());

// The minute may turn once on the way, which starts the count again.
const flooder = server.as((await server.post('/v1/api_keys', { name: 'flood', kind: 'member' })).key);
let [accepted, refusal] = [0];
await pMap(Array(16), async () => {
  while (!refusal && accepted < 2.1 * limits.requests_per_minute) {
    const reply = await timed(() => flooder.call('GET', '/v1/limits'));
    if (reply.status === 200) accepted++;
    else refusal = reply;
  }
});
claimRefused(
  'requests_per_minute',
  `after ${accepted} requests`,
  refusal ?? { text: 'This machine is too slow to reach it. Lower --per-minute.' },
);
claimThat(
  'requests_per_minute: no request was refused early',
  accepted >= limits.requests_per_minute,
  accepted,
);

const { error } = await runBatch(server, session.tool_session_id, [readOf(session.id)]);
claimThat('the server lives, and serves another key', !error, error);
claim('it logged no error', installation.loggedErrors());
figure(`its peak memory, under a cap of ${CAP_MB} MB`, memoryOf(server.pid, 'VmHWM'), 'MB');
await end();
