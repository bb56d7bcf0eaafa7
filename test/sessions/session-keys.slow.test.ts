import { describe, expect, test } from 'vitest';
import { DAY, HOUR } from '../../src/base/clock.ts';
import { MasterKey } from '../../src/credentials/encryption.ts';
import { reveal } from '../../src/credentials/reveal.ts';
import { Vault } from '../../src/credentials/vault.ts';
import { sessionKeyPlace } from '../../src/platform/sessions/session-key.ts';
import { inParts } from '../support/api.ts';
import { failWrites, readTable } from '../support/database.ts';
import { manualClock, startTollgate } from '../support/server.ts';

const VERI = { tools: { veri: true } };
const BEARER = '-H "Authorization: Bearer $VERI_API_KEY"';
const MASTER_KEY = Buffer.alloc(32, 7);

const IN_SCOPE = [
  /^GET \/v1\/(me|gpu\/catalog|cost\/estimate|regions)$/,
  /^(GET|POST) \/v1\/(training_jobs|deployments|datasets)$/,
  /^GET \/v1\/(training_jobs|deployments|datasets|models)(\/none)?$/,
  /^(GET \/v1\/training_jobs\/none\/logs|POST \/v1\/training_jobs\/none\/cancel)$/,
  /^(DELETE \/v1\/deployments\/none|POST \/v1\/deployments\/none\/(stop|wake|chat\/completions))$/,
  /^\w+ \/mcp$/,
];

async function startWithKey({ environment = VERI, ...options } = {}) {
  const variables = { TOLLGATE_MASTER_KEY: MASTER_KEY.toString('base64') };
  const tollgate = await startTollgate({ ...options, variables });
  const session = await tollgate.newSession(environment);
  // The API never hands the key out: only the proxy has it.
  const [{ sealed_session_key }] = await readTable(tollgate, 'sessions');
  const holder = tollgate.as(
    reveal(new Vault(new MasterKey(MASTER_KEY)).open(sealed_session_key, sessionKeyPlace(session.id))),
  );
  return { tollgate, session, holder };
}

/** Makes each request from the sandbox, and gives its status and its error code. */
async function callsFrom(session, requests) {
  const script = `(async () => {
    for (const { method, path, body } of JSON.parse(fs.readFileSync(0))) {
      const accept = "application/json, text/event-stream";
      const headers = { accept, authorization: "Bearer " + process.env.VERI_API_KEY, "content-type": "application/json" };
      const reply = await fetch(process.env.VERI_API_URL + path, { method, headers, body: JSON.stringify(body) });
      console.log(reply.status, (await reply.json().catch(() => ({}))).error?.code);
    }
  })()`;
  const { stdout } = await session.sh(`node -e '${script}'`, { stdin: JSON.stringify(requests) });
  return stdout.trim().split('\n');
}

describe('scope', () => {
  test('the sandbox has a placeholder in its variables and its MCP config, and the proxy makes it the key', async () => {
    const { tollgate, session, holder } = await startWithKey();
    const { stdout } = await session.sh('echo $VERI_API_URL $VERI_API_KEY; cat ~/.mcp.json');
    const [url, placeholder] = stdout.split(/\s/);
    expect(url).toBe('https://veri.tollgate.internal');
    expect(JSON.parse(stdout.slice(stdout.indexOf('{'))).mcpServers).toEqual({
      veri: { type: 'http', url: `${url}/mcp`, headers: { Authorization: `Bearer ${placeholder}` } },
    });
    expect(JSON.parse((await session.curl(`${BEARER} $VERI_API_URL/v1/me`)).body)).toMatchObject({
      workspace: { name: 'default' },
      key: { kind: 'session_key' },
    });
    expect((await tollgate.as(placeholder).call('GET', '/v1/me')).status).toBe(401);
    const seen = [await session.sh('env; cat ~/.mcp.json'), await session.get(), tollgate.logs];
    expect(JSON.stringify([...seen, await tollgate.get('/v1/api_keys')])).not.toContain(holder.key);
  });

  test('every route but those of its scope answers 403, and from the sandbox so do those that need no key', async () => {
    const { tollgate, session, holder } = await startWithKey();
    const routes = Object.entries((await tollgate.get('/openapi.json')).paths).flatMap(
      ([template, methods]) =>
        Object.entries(methods).map(([verb, operation]) => {
          const [method, path] = [verb.toUpperCase(), template.replace(/\{\w+\}/g, 'none')];
          const isInScope = IN_SCOPE.some((pattern) => pattern.test(`${method} ${path}`));
          return { method, path, isInScope, needsKey: operation['x-key-kinds'].length > 0 };
        }),
    );
    expect(routes.filter(({ needsKey }) => !needsKey).length).toBeGreaterThan(5);

    const fromSandbox = await callsFrom(session, routes);
    for (const [index, { method, path, isInScope, needsKey }] of routes.entries()) {
      const outcomes = [fromSandbox[index]];
      if (needsKey) {
        const { status, body } = await holder.call(method, path);
        outcomes.push(`${status} ${body.error?.slug ?? body.error?.code}`);
      }
      const expected = isInScope ? /^(?!40[13])\d{3} / : /^403 session_key_scope$/;
      for (const outcome of outcomes) expect.soft(outcome, `${method} ${path}`).toMatch(expected);
    }
  });

  test('no path leads round the scope, and no other key can be brought', async () => {
    const { tollgate, session } = await startWithKey({ environment: { ...VERI, network: { allow: ['*'] } } });
    const refusals = {
      [`${BEARER} --path-as-is $VERI_API_URL/v1/me/../../sign-in`]: 'session_key_scope',
      [`${BEARER} $VERI_API_URL/mcp/%2e%2e/healthz`]: 'session_key_scope',
      [`${BEARER} $VERI_API_URL/v1/members`]: 'session_key_scope',
      [`-H 'Authorization: Bearer ${inParts(tollgate.key)}' $VERI_API_URL/v1/me`]: 'host_not_allowed',
      [`${BEARER} -H 'x-api-key: ${inParts(tollgate.key)}' $VERI_API_URL/v1/me`]: 'host_not_allowed',
      [`${BEARER} -H "Cookie: tollgate_sign_in=1" $VERI_API_URL/v1/me`]: 'host_not_allowed',
      [`${BEARER} https://composio.tollgate.internal/v1/me`]: 'placeholder_out_of_scope',
    };
    for (const [args, refusal] of Object.entries(refusals)) {
      expect.soft(await session.curl(args), args).toMatchObject({ status: 403, refusal });
    }
    expect((await session.curl('$VERI_API_URL/healthz')).status).toBe(401);
  });

  test('without tools.veri there is no key, no variable and no way in', async () => {
    const tollgate = await startTollgate();
    const session = await tollgate.newSession({ tools: { veri: false } });
    expect((await session.sh('env; cat ~/.mcp.json')).stdout).not.toMatch(/VERI_|veri\./);
    expect((await session.curl('https://veri.tollgate.internal/v1/me')).refusal).toBe('host_not_allowed');
  });

  test('a permission rule holds for its tool, and for the route that does the same', async () => {
    const permissions = {
      allow: ['mcp__veri__*'],
      deny: ['mcp__veri__list_datasets', 'mcp__veri__get_training_job_logs'],
    };
    const { session } = await startWithKey({ environment: { ...VERI, permissions } });
    const call = (name) => ({
      method: 'POST',
      path: '/mcp',
      body: { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name } },
    });
    const get = (path) => ({ method: 'GET', path });
    expect(
      await callsFrom(session, [
        call('list_datasets'),
        get('/v1/datasets'),
        call('list_models'),
        get('/v1/models'),
      ]),
    ).toEqual([...['403 mcp_tool_denied', '403 mcp_tool_denied'], ...['200 undefined', '200 undefined']]);
    expect((await session.curl(`${BEARER} "$VERI_API_URL"'/v1/training_jobs/a\\logs'`)).status).toBe(403);
  });
});

describe('lifetime', () => {
  const hoursLeft = (holder, clock) => async () => {
    const { body } = await holder.call('GET', '/v1/me');
    return body.error?.code ?? (Date.parse(body.key.expires_at) - clock.now()) / HOUR;
  };

  test('is a day at a time while the session is awake, and starts again when it wakes', async () => {
    const clock = manualClock();
    const { tollgate, session, holder } = await startWithKey({ clock });
    const left = hoursLeft(holder, clock);
    const witness = await tollgate.newSession();
    expect(await left()).toBe(24);
    clock.advance(23 * HOUR);
    await expect.poll(left).toBe(24);

    // A renewal is not activity: a day after it was made, the session pauses, and its key runs out.
    clock.advance(HOUR);
    await expect.poll(session.get).toMatchObject({ status: 'paused' });
    await witness.act('resume');
    clock.advance(DAY);
    await expect.poll(witness.get).toMatchObject({ status: 'paused' });
    expect(await left()).toBe('invalid_api_key');

    await session.act('resume');
    expect(await left()).toBe(24);
    await session.act('pause');
    clock.advance(2 * DAY);
    expect((await session.run(`curl -s ${BEARER} $VERI_API_URL/v1/me`)).output).toContain('session_key');
  });

  test('is never more than seven days', async () => {
    const clock = manualClock();
    const { session, holder } = await startWithKey({ clock });
    await session.act('pause');
    clock.advance(7 * DAY - 5 * HOUR);
    await session.act('resume');
    expect(await hoursLeft(holder, clock)()).toBe(5);
    clock.advance(5 * HOUR);
    expect(await session.curl(`${BEARER} $VERI_API_URL/v1/me`)).toMatchObject({
      status: 401,
      body: expect.stringContaining('expired at 2030-01-08T00:00:00.000Z. Start a new session.'),
    });
  });

  test('ends with the session, and a start that fails leaves no key', async () => {
    const { tollgate, session, holder } = await startWithKey();
    await session.start('sleep 100');
    await session.act('end');
    expect((await holder.call('GET', '/v1/me')).status).toBe(401);

    await failWrites(tollgate, 'update of status on sessions', "new.status = 'idle'");
    expect((await tollgate.call('POST', '/v1/sessions', { environment_id: 'test' })).status).toBe(500);
    expect((await tollgate.get('/v1/sessions')).data[0].status).toBe('failed');
    expect(await readTable(tollgate, 'api_keys')).toMatchObject([{ kind: 'operator' }]);
  });
});
