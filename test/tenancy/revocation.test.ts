// Runs on PostgreSQL too.
import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Tollgate } from '../../src/client/index.ts';
import { newUser } from '../support/cli.ts';
import { databaseOf, readTable, sqliteTest } from '../support/database.ts';
import { follow } from '../support/replicas.ts';
import { manualClock, startTollgate, WITH_GITHUB } from '../support/server.ts';
import { newVisitor } from '../support/visitor.ts';

const DASHBOARD = { 'x-tollgate-dashboard': '1' };
const KEYS = '/v1/api_keys';

async function issue(issuer, kind = 'admin', more = {}) {
  const { id, key } = await issuer.post(KEYS, { name: kind, kind, ...more });
  return { ...issuer.as(key), id };
}

/** Sends the headers, and leaves the body to the caller. */
async function begin({ url, key }, method, path, headers = {}) {
  const sending = request(url + path, {
    method,
    headers: { authorization: `Bearer ${key}`, expect: '100-continue', ...headers },
  });
  onTestFinished(() => sending.destroy());
  sending.on('error', () => {}).flushHeaders();
  const reply = once(sending, 'response').then(async ([message]) => ({
    status: message.statusCode,
    ...JSON.parse(await text(message)),
  }));
  await once(sending, 'continue');
  return { sending, reply };
}

const ENDED = { status: 401, error: { code: 'invalid_api_key' } };

describe('a key that ends', () => {
  test('does nothing with a body that comes late, even before any watch has noticed', async () => {
    const tollgate = await startTollgate();
    const body = JSON.stringify({ name: 'late', value: 'a late value' });
    for (const headers of [{ 'content-length': body.length }, {}]) {
      const admin = await issue(tollgate);
      const { sending, reply } = await begin(admin, 'POST', '/v1/secrets', headers);
      await admin.get('/v1/me');
      // As another replica would, which this one learns of only at its next check.
      await using db = await databaseOf(tollgate);
      await db.deleteFrom('api_keys').where('id', '=', admin.id).execute();
      sending.end(body);
      expect(await reply).toMatchObject(ENDED);
    }
    expect(await readTable(tollgate, 'secrets')).toEqual([]);
  });

  test('stops its exec, upload, download and streams, and its addresses with them', async () => {
    const tollgate = await startTollgate();
    const [admin, session] = [await issue(tollgate), await tollgate.newSession()];
    await session.sh('truncate -s 1G large');
    const client = new Tollgate({ url: admin.url, apiKey: admin.key });
    const link = await admin.post('/api/v3.1/files/upload/request', { filename: 'a.txt' });

    const exec = admin.call('POST', `${session.path}/exec`, {
      command: ['sh', '-c', 'echo private; sleep 600'],
    });
    const upload = await begin(admin, 'PUT', `${session.path}/files`);
    const download = await client.sessions.getFiles(session.id);
    const downloadCut = once(download, 'error');
    const stream = await follow(admin, `${session.path}/events/stream`);
    const followed = Array.fromAsync(client.sessions.events(session.id, { follow: true })).catch(
      (error) => error,
    );
    const leases = async () => (await readTable(tollgate, 'leases')).length;
    await expect.poll(leases).toBe(3);

    await tollgate.delete(`${KEYS}/${admin.id}`);
    expect(await exec).toMatchObject({ status: 401, body: { error: ENDED.error } });
    expect(await upload.reply).toMatchObject(ENDED);
    download.resume();
    expect(await downloadCut).toMatchObject([{ status: 401, message: expect.stringContaining('revoked') }]);
    await expect.poll(() => stream.isOver).toBe(true);
    expect(stream.text).toMatch(/\n\nevent: error\ndata: .*"invalid_api_key".*revoked or has expired.*\n\n$/);
    expect(await followed).toMatchObject({ status: 401, message: expect.stringContaining('was revoked') });
    await expect.poll(leases).toBe(0);
    expect((await fetch(link.new_presigned_url, { method: 'PUT', body: 'a' })).status).toBe(401);
  });

  test("ends a browser's streams when it signs out, or its sign-in runs out", async () => {
    const clock = manualClock();
    const tollgate = await startTollgate({ clock });
    const signOut = (visitor) => visitor.open(`${tollgate.url}/sign-in`).then((page) => visitor.post(page));
    for (const end of [signOut, () => clock.advance(8 * 86_400_000)]) {
      const visitor = newVisitor();
      const signedIn = await visitor.post(await visitor.open(`${tollgate.url}/sign-in`), {
        key: tollgate.key,
      });
      const cookie = signedIn.headers
        .getSetCookie()
        .map((line) => line.split(';')[0])
        .join('; ');
      const stream = await fetch(`${tollgate.url}/v1/trigger_events/stream`, {
        headers: { cookie, ...DASHBOARD },
      });
      await end(visitor);
      expect(await stream.text()).toMatch(/event: open.*event: error.*no longer signed in/s);
    }
  });
});

sqliteTest(
  'a body that stalls or trickles is a 408, and one that keeps up may take longer than the wait',
  async () => {
    const tollgate = await startTollgate({ config: { limits: { request_wait_seconds: 1 } } });
    const post = (headers) => begin(tollgate, 'POST', KEYS, headers);
    const [stalled, trickling, steady] = [await post({ 'content-length': 100 }), await post(), await post()];
    const startedAt = performance.now();
    const timer = setInterval(() => {
      trickling.sending.write(' ');
      steady.sending.write(' '.repeat(10_000));
    }, 20);
    const late = await Promise.all([
      stalled.reply,
      trickling.reply,
      sleep(1100 - (performance.now() - startedAt)),
    ]);
    clearInterval(timer);
    expect(late.slice(0, 2)).toMatchObject(
      Array(2).fill({ status: 408, error: { code: 'request_timeout' } }),
    );
    steady.sending.end('{"name": "steady", "kind": "member"}');
    expect((await steady.reply).status).toBe(201);
  },
);

describe('keys', () => {
  test('of every kind are listed with their issuer, and can be revoked with all that they issued', async () => {
    const tollgate = await startTollgate();
    const first = await issue(tollgate);
    const second = await issue(first);
    const successor = await issue(first);
    const { session_id } = await second.post('/api/v3.1/tool_router/session', { user_id: 'ann' });
    const { key } = await second.post(`/api/v3.1/tool_router/session/${session_id}/keys`);
    const session = await second.newSession(WITH_GITHUB);
    const idsOf = async (query) => (await tollgate.get(KEYS + query)).data.map(({ id }) => id);
    const { data: issued } = await tollgate.get(`${KEYS}?issued_by=${second.id}`);
    expect(issued).toMatchObject([
      { kind: 'tool_session', subject_id: (await session.get()).tool_session_id, issued_by: second.id },
      { kind: 'tool_session', subject_id: session_id, issued_by: second.id },
    ]);
    expect(await idsOf('')).toHaveLength(5);
    expect(await idsOf('?of_sessions=true')).toEqual([issued[0].id]);
    expect(await idsOf('?issued_by=key_%25')).toEqual([]);

    await tollgate.delete(`${KEYS}/${issued[0].id}`);
    // Revoking the key in between does not hide what that one issued.
    expect((await tollgate.delete(`${KEYS}/${second.id}`)).revoked_issued).toEqual([]);
    const mcp = () => tollgate.as(key).call('GET', `/tool_router/${session_id}/mcp`);
    expect((await mcp()).status).toBe(405);
    const { revoked_issued } = await successor.delete(`${KEYS}/${first.id}?with_issued=true`);
    expect([revoked_issued, (await mcp()).status]).toEqual([[issued[1].id], 401]);

    await issue(successor, 'member');
    const user = newUser({ env: { TOLLGATE_URL: tollgate.url, TOLLGATE_API_KEY: tollgate.key } });
    expect((await user.tollgate(['keys', 'revoke', successor.id])).stderr).toContain(
      `revoke ${successor.id} --with-issued`,
    );
    expect((await user.tollgate(['keys', 'revoke', successor.id, '--with-issued'])).stdout).toContain(
      '1 key that it issued',
    );
    expect(await idsOf('')).toHaveLength(1);
  });

  test('never leave a workspace without an admin, and an operator issues one for any workspace', async () => {
    const tollgate = await startTollgate();
    const { id: workspace_id, api_key } = await tollgate.post('/v1/workspaces', { name: 'other' });
    const first = tollgate.as(api_key.key);
    const refused = { status: 409, body: { error: { code: 'last_admin_key' } } };
    expect(await first.call('DELETE', `${KEYS}/${api_key.id}`)).toMatchObject(refused);
    const own = (await tollgate.get('/v1/me')).workspace.id;
    expect((await first.call('POST', KEYS, { name: 'a', kind: 'admin', workspace_id: own })).status).toBe(
      404,
    );

    const second = await issue(tollgate, 'admin', { workspace_id });
    expect((await second.get('/v1/me')).workspace.id).toBe(workspace_id);
    const both = await Promise.all(
      [api_key.id, second.id].map((id) =>
        tollgate.call('DELETE', `${KEYS}/${id}?workspace_id=${workspace_id}`),
      ),
    );
    expect(both.map(({ status }) => status).sort()).toEqual([200, 409]);
    expect((await tollgate.get(`${KEYS}?workspace_id=${workspace_id}`)).data).toHaveLength(1);
  });
});
