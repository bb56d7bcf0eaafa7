import { sql } from 'kysely';
import { describe, expect, test } from 'vitest';
import { createLog } from '../../src/base/log.ts';
import { withTimeLimit } from '../../src/server/time-limit.ts';
import { newUser } from '../support/cli.ts';
import { FOREVER, startJob } from '../support/compute.ts';
import { databaseOf, databaseVariables } from '../support/database.ts';
import { GITHUB_TOKEN, startHost } from '../support/hosts.ts';
import { connect, runTool } from '../support/imports.ts';
import { scrape } from '../support/metrics.ts';
import { atTerminal } from '../support/pty.ts';
import { startNotes } from '../support/remote-mcp.ts';
import { startTollgate } from '../support/server.ts';
import { startReceiver } from '../support/triggers.ts';

const TOKEN = 'the-token-of-this-scraper';

const entriesOf = ({ logs }) => logs.map((line) => JSON.parse(line));

/** Has every query of `table` fail, until what it returns is disposed of. */
async function hide(tollgate, table) {
  const db = await databaseOf(tollgate);
  await sql.raw(`alter table ${table} rename to hidden`).execute(db);
  return {
    async [Symbol.asyncDispose]() {
      await sql.raw(`alter table hidden rename to ${table}`).execute(db);
      await db.destroy();
    },
  };
}

/** Someone whose `tollgate serve` uses the kind of database that is under test. */
async function newOperator(options) {
  const user = newUser(options);
  Object.assign(user.env, await databaseVariables(user.dataDir));
  return user;
}

describe('/readyz', () => {
  test('needs no key, and fails only for as long as the database does', async () => {
    const tollgate = await startTollgate();
    const anyone = tollgate.as();
    expect(await anyone.get('/readyz')).toEqual({ status: 'ready' });
    {
      await using _ = await hide(tollgate, 'instances');
      expect(await anyone.call('GET', '/readyz')).toMatchObject({
        status: 503,
        body: { error: { code: 'database_unavailable' } },
      });
      expect((await anyone.get('/healthz')).status).toBe('ok');
    }
    expect(await anyone.get('/readyz')).toEqual({ status: 'ready' });
  });

  test('gives up on a silent database, and asks it nothing more until it has answered', async () => {
    const questions = [];
    const ask = withTimeLimit(5, () => new Promise((answer) => questions.push(answer)));
    for (const _ of [1, 2]) await expect(ask()).rejects.toThrow('No answer in 5 ms');
    expect(questions).toHaveLength(1);
    const late = ask();
    questions[0]('late');
    expect(await late).toBe('late');
    const next = ask();
    questions[1]('fresh');
    expect(await next).toBe('fresh');
  });
});

describe('/metrics', () => {
  test("takes the scraper's token, which opens nothing else, and still answers when the database fails", async () => {
    const tollgate = await startTollgate({ variables: { TOLLGATE_METRICS_TOKEN: `${TOKEN}\n` } });
    const scraper = tollgate.as(TOKEN);
    const healthy = await scrape(scraper);
    expect(healthy).toMatchObject({ tollgate_database_up: 1, tollgate_draining: 0 });
    expect(healthy.process_resident_memory_bytes).toBeGreaterThan(1e7);
    expect(healthy.process_open_fds).toBeGreaterThan(3);
    expect(healthy).toHaveProperty('nodejs_eventloop_lag_p99_seconds');
    expect((await scraper.call('GET', '/v1/me')).status).toBe(401);
    expect((await tollgate.as(`${TOKEN}x`).call('GET', '/metrics')).status).toBe(401);

    await using _ = await hide(tollgate, 'sessions');
    const failures = async () => (await scrape(scraper))['tollgate_chore_failures_total{chore="sessions"}'];
    await expect.poll(failures).toBeGreaterThan(0);
    expect((await scrape(scraper)).tollgate_database_up).toBe(0);
  });

  test('a token that is easy to guess stops the start', async () => {
    await expect(startTollgate({ variables: { TOLLGATE_METRICS_TOKEN: 'x' } })).rejects.toThrow('24 or more');
  });

  test("counts a failure inside a 200 as a failure, and has none of a tenant's words", async () => {
    const slack = await startHost('slack.com', ({ url }, response) => {
      const answer = url.includes('chat.postMessage') ? { ok: false, error: 'is_archived' } : { ok: true };
      response.setHeader('content-type', 'application/json');
      response.end(JSON.stringify(answer));
    });
    const notes = await startNotes();
    const tollgate = await startTollgate({ hosts: [slack, notes] });
    await connect(tollgate, 'slack', 'xoxb-1-2-abc');
    const { slug } = await tollgate.post('/v1/toolkits', { mcp_url: notes.url });
    await runTool(tollgate, 'SLACK_SEND_MESSAGE', { channel: 'C0123456789', markdown_text: 'Hello' });
    for (const id of [1, 2, 404, 'one']) await runTool(tollgate, 'NOTES_GET_NOTE', { id }).catch(() => {});
    await tollgate.call('GET', '/a-private-word');

    const metrics = await scrape(tollgate);
    expect(metrics).toMatchObject({
      'tollgate_tool_calls_total{toolkit="slack",outcome="failure"}': 1,
      'tollgate_tool_calls_total{toolkit="imported",outcome="success"}': 2,
      'tollgate_tool_calls_total{toolkit="imported",outcome="failure"}': 1,
      'tollgate_tool_refusals_total{code="invalid_arguments"}': 1,
      tollgate_tool_call_duration_seconds_count: 4,
      tollgate_tool_calls_in_flight: 0,
      'tollgate_http_requests_total{method="POST",route="/v1/toolkits",status="201"}': 1,
      'tollgate_http_requests_total{method="GET",route="unmatched",status="404"}': 1,
      'tollgate_http_request_duration_seconds_count{method="GET",route="/v1/me"}': 5,
    });
    const { workspace } = await tollgate.get('/v1/me');
    expect(Object.keys(metrics).join()).not.toMatch(new RegExp(`${slug}|${workspace.id}|private-word`, 'i'));
  });

  test('shows what is at work, and what the proxy decided', async () => {
    const open = await startHost('open.example');
    const receiver = Object.assign(await startReceiver(), { status: 500 });
    const tollgate = await startTollgate({
      hosts: [open, receiver],
      config: { compute: { running_jobs: 1 } },
    });
    await tollgate.post('/v1/webhooks', { url: receiver.url, events: ['run.started'] });
    const session = await tollgate.newSession({ network: { allow: ['open.example'] } });
    await session.start('curl -s https://open.example https://closed.example; echo asked; sleep 100');
    await session.untilSaid('asked');
    await (await startJob(tollgate, FOREVER)).until('running');
    await startJob(tollgate, FOREVER);
    expect(await scrape(tollgate)).toMatchObject({
      'tollgate_sessions{status="running"}': 1,
      'tollgate_sessions{status="idle"}': 0,
      'tollgate_session_work{kind="run"}': 1,
      'tollgate_workloads_running{kind="training_job"}': 1,
      'tollgate_workloads_queued{kind="training_job"}': 1,
      tollgate_webhook_deliveries_pending: 1,
      'tollgate_proxy_requests_total{verdict="allowed",code="none"}': 1,
      'tollgate_proxy_requests_total{verdict="refused",code="host_not_allowed"}': 1,
    });
  });
});

describe('the log', () => {
  const idOf = ({ headers }) => headers.get('x-request-id');

  test('every reply has an id, which is the one that was sent if that is well formed', async () => {
    const tollgate = await startTollgate();
    const sent = async (path, id) =>
      idOf(await tollgate.call('GET', path, undefined, { 'x-request-id': id }));
    for (const path of ['/v1/me', '/sign-in', '/nowhere']) expect(await sent(path, 'lb-7:a')).toBe('lb-7:a');
    const { key } = await tollgate.post('/v1/api_keys', { name: 'mine', kind: 'member' });
    const made = await Promise.all(
      ['', 'two words', '"}', 'x'.repeat(129), key].map((id) => sent('/v1/me', id)),
    );
    for (const id of made) expect(id).toMatch(/^[\da-f-]{36}$/);
    expect(new Set(made).size).toBe(made.length);
  });

  test("an unexpected error's message, its cause and its request have one id, among requests at once", async () => {
    const tollgate = await startTollgate();
    await using _ = await hide(tollgate, 'auth_configs');
    const replies = await Promise.all([1, 2, 3].map(() => tollgate.call('GET', '/api/v3/auth_configs')));
    for (const reply of replies) {
      const request_id = idOf(reply);
      expect(reply.body.error).toMatchObject({ request_id, message: expect.stringContaining(request_id) });
      await expect
        .poll(() => entriesOf(tollgate).filter((entry) => entry.request_id === request_id))
        .toMatchObject([
          { level: 'error', err: { message: expect.stringContaining('auth_configs') } },
          {
            level: 'info',
            msg: 'request',
            method: 'GET',
            route: '/api/v3/auth_configs',
            status: 500,
            error: 'internal_error',
          },
        ]);
    }
  });

  test("a tool call's line has its request's id, and no line has a token, path or query", async () => {
    const github = await startHost('api.github.com', (_request, response) =>
      response.end('{"login":"mona"}'),
    );
    const tollgate = await startTollgate({ hosts: [github] });
    await connect(tollgate, 'github', GITHUB_TOKEN);
    const { workspace } = await tollgate.get('/v1/me');
    for (const path of ['/link/hush', '/sign-in/hush', '/hush', '/v1/sessions?after=hush']) {
      await tollgate.call('GET', path);
    }
    const reply = await tollgate.call('POST', '/api/v3/tools/execute/GITHUB_GET_THE_AUTHENTICATED_USER', {
      user_id: workspace.id,
    });
    await expect
      .poll(() => entriesOf(tollgate).filter(({ request_id }) => request_id === idOf(reply)))
      .toMatchObject([
        { msg: 'tool call' },
        { msg: 'request', workspace: workspace.id, ms: expect.any(Number) },
      ]);
    expect(entriesOf(tollgate).map(({ route }) => route)).toContain('/link/{token}');
    expect(tollgate.logs.join()).not.toMatch(new RegExp(`hush|${GITHUB_TOKEN}|${tollgate.key}`));
  });

  test('has the causes of an error, and none of the data that a library hung on it', () => {
    const lines = [];
    const log = createLog('info', { write: (line) => lines.push(line) });
    try {
      new URL('https://hush@');
    } catch (err) {
      log.error({ err: Object.assign(err, { cause: new Error('the reason') }) }, 'failed');
    }
    expect(JSON.parse(lines[0]).err).toMatchObject({
      code: 'ERR_INVALID_URL',
      message: 'Invalid URL: the reason',
    });
    expect(lines[0]).not.toContain('hush');
  });

  test('is all JSON, with a stream that broke off too, and the server outlives its reader', async () => {
    const user = await newOperator({ files: { 'tollgate.toml': '' } });
    const { api, output, child } = await user.serve();
    const session = await api.newSession();
    {
      await using _ = await hide(user, 'events');
      await api.call('GET', `${session.path}/events/stream`).catch(() => {});
    }
    await expect.poll(() => output.stderr).toMatch(/a library reported an error.*\/stream".*\n$/s);
    expect(entriesOf({ logs: output.stderr.trim().split('\n') })).toContainEqual(
      expect.objectContaining({
        level: 'warn',
        err: expect.objectContaining({ message: expect.stringContaining('events') }),
      }),
    );
    child.stderr.destroy();
    for (const _ of [1, 2, 3]) await api.get('/v1/me');
  });

  test('has nothing below its level', async () => {
    const user = await newOperator({ files: { 'tollgate.toml': '[log]\nlevel = "error"' } });
    const { api, output } = await user.serve();
    await api.get('/v1/me');
    await using _ = await hide(user, 'environments');
    await api.call('GET', '/v1/environments');
    await expect.poll(() => output.stderr).toContain('"level":"error"');
    expect(output.stderr).not.toContain('"level":"info"');
  });

  test('in a terminal it is text, without the requests that went well', async () => {
    const user = await newOperator({ env: { TOLLGATE_API_KEY: TOKEN } });
    const terminal = await atTerminal(user, 'serve --port 0');
    await terminal.until(/is serving at/);
    const [url] = /http:\/\/[\d.:]+/.exec(terminal.screen());
    const headers = { 'x-api-key': TOKEN };
    expect((await fetch(`${url}/v1/me`, { headers })).status).toBe(200);
    {
      await using _ = await hide(user, 'environments');
      await fetch(`${url}/v1/environments`, { headers });
    }
    await terminal.until(/\d\d:\d\d:\d\d request .*route=\/v1\/environments status=500/);
    expect(terminal.screen()).toMatch(/unexpected error request_id=.*\n.*environments/);
    expect(terminal.screen()).not.toMatch(/\/v1\/me|"level"/);
    terminal.type('\x03');
    await terminal.done;
  });
});
