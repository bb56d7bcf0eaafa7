import { randomBytes, sign, X509Certificate } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { storedBytes } from '../support/cli.ts';
import { startHost } from '../support/hosts.ts';
import { layerOf } from '../support/image-registry.ts';
import { startImageRegistry } from '../support/images.ts';
import { startReplicas } from '../support/replicas.ts';
import { scratchFolder } from '../support/scratch.ts';
import { manualClock, startTollgate } from '../support/server.ts';
import { certificateFor, TEST_CA } from '../support/test-ca.ts';

const LOGIN = 'robot:the-password-of-the-robot';
const BASIC = `Basic ${btoa(LOGIN)}`;
const HTPASSWD = 'robot:$2b$04$abcdefghijklmnopqrstuu8.lzVEdR.817cTYHOPT/ZQs8oCBQOgC\n';
const MB = 2 ** 20;

const withNote = (note, ...more) => ({ layers: [layerOf([['note', note], ...more])] });
const noteIn = async (session) => (await session.sh('cat /note')).stdout;
const unpacked = ({ dataDir }) => readdirSync(join(dataDir, 'images/roots'));
const unfinished = ({ dataDir }) =>
  readdirSync(join(dataDir, 'volumes')).filter((name) => name.startsWith('image'));

/** A token in the form that docker-registry checks. */
async function tokenFor(name, actions) {
  const { cert, key } = await certificateFor('auth.example.com');
  const header = { alg: 'ES256', x5c: [new X509Certificate(cert).raw.toString('base64')] };
  const claims = {
    iss: 'test',
    aud: 'registry',
    exp: 2 ** 32,
    access: [{ type: 'repository', name, actions }],
  };
  const signed = [header, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  return `${signed}.${sign('sha256', Buffer.from(signed), { key, dsaEncoding: 'ieee-p1363' }).toString('base64url')}`;
}

/** A registry that sends its clients to blobs.example.com for each blob. `serve` may change or hold back a layer. */
async function startWithStore(settings, serve = (bytes) => bytes) {
  const middleware = { storage: [{ name: 'redirect', options: { baseurl: 'https://blobs.example.com' } }] };
  const registry = await startImageRegistry(undefined, { middleware, ...settings });
  const store = await startHost('blobs.example.com', async ({ url }, response) => {
    const bytes = readFileSync(join(registry.folder, url));
    response.end(bytes[0] === 0x1f ? await serve(bytes) : bytes);
  });
  return { registry, store };
}

test("a private image takes the workspace's own login, which goes only where it is bound", async () => {
  const folder = scratchFolder({ htpasswd: HTPASSWD, 'ca.pem': TEST_CA });
  const realm = 'https://auth.example.com/token';
  const token = { realm, service: 'registry', issuer: 'test', rootcertbundle: join(folder, 'ca.pem') };
  const [{ registry, store }, basic, auth] = await Promise.all([
    startWithStore({ auth: { token } }),
    startImageRegistry('basic.example.com', {
      auth: { htpasswd: { realm: 'x', path: join(folder, 'htpasswd') } },
    }),
    startHost('auth.example.com', async ({ url, headers }, response) => {
      const [, name] = new URL(url, realm).searchParams.get('scope').split(':');
      response.end(
        JSON.stringify({ token: await tokenFor(name, headers.authorization === BASIC ? ['pull'] : []) }),
      );
    }),
  ]);
  const headers = { authorization: `Bearer ${await tokenFor('team/dev', ['pull', 'push'])}` };
  const { digest } = await registry.push('team/dev:1', { ...withNote('by token'), headers });
  await basic.push('team/dev:1', { ...withNote('by password'), headers: { authorization: BASIC } });
  const tollgate = await startTollgate({ hosts: [registry, store, basic, auth] });
  const setLogin = (value, ...hosts) =>
    tollgate.post('/v1/secrets', { name: 'LOGIN', value, bindings: hosts.map((host) => ({ host })) });
  const from = (host) =>
    tollgate.newSession({ image: `${host}.example.com/team/dev:1`, image_secret: 'LOGIN' });

  await expect(from('basic')).rejects.toThrow('tollgate secrets set LOGIN');
  await setLogin('robot:a-password-that-is-wrong', 'basic.example.com');
  await expect(from('basic')).rejects.toThrow('refused the login in the secret LOGIN');
  await setLogin(LOGIN, 'basic.example.com');
  await expect(from('registry')).rejects.toThrow('is not bound to auth.example.com');
  // Any registry can name this service, and would be handed its token.
  await setLogin(LOGIN, 'auth.example.com');
  await expect(from('registry')).rejects.toThrow(
    /is not bound to registry.example.com.*--host auth.example.com --host registry.example.com/,
  );
  expect(auth.requests).toEqual([]);
  await setLogin(LOGIN, 'basic.example.com', 'auth.example.com', 'registry.example.com');
  expect(await noteIn(await from('basic'))).toBe('by password');
  const session = await from('registry');
  expect(await noteIn(session)).toBe('by token');
  expect(store.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);
  expect((await session.sh('env')).stdout).not.toContain('LOGIN');
  rmSync(join(tollgate.dataDir, 'toolboxes'), { recursive: true });
  expect([storedBytes(tollgate.dataDir), tollgate.logs].join()).not.toMatch(/password-of-the-robot|cm9ib3Q6/);

  const other = tollgate.as((await tollgate.post('/v1/workspaces', { name: 'other' })).api_key.key);
  await expect(other.newSession({ image: `registry.example.com/team/dev@${digest}` })).rejects.toThrow(
    /image_unavailable.*or it is private.*image_secret/,
  );
});

test('an image that is missing, corrupt, too large or stopped gets the cause, and leaves nothing', async () => {
  let serve = (bytes) => bytes;
  const { registry, store } = await startWithStore({}, (bytes) => serve(bytes));
  await Promise.all([
    registry.push('dev:1', withNote('whole')),
    registry.push('dev:s390x', { ...withNote(''), architecture: 's390x' }),
    registry.push('dev:bomb', withNote(Buffer.alloc(20 * MB))),
    registry.push('dev:link', withNote('', ['stolen', { type: 'Link', linkpath: '../etc/passwd' }])),
  ]);
  const clock = manualClock();
  const tollgate = await startTollgate({
    hosts: [registry, store],
    clock,
    config: { limits: { image_cache_bytes: 5 * MB } },
  });
  const from = (tag) => tollgate.newSession({ image: `registry.example.com/dev:${tag}` });

  await expect(tollgate.newSession({ image: 'https://example.com/Dev' })).rejects.toThrow(
    'image must name an image',
  );
  await expect(from('none')).rejects.toThrow('does not have it. Check the name and the tag.');
  await expect(from('s390x')).rejects.toThrow('It is for linux/s390x. Build it for linux/');
  expect((await tollgate.get('/v1/sessions')).data).toEqual([]);
  await expect(noteIn(await from('bomb'))).rejects.toThrow(
    /does not fit in the 5 MB.*limits.image_cache_bytes/,
  );
  await expect(noteIn(await from('link'))).rejects.toThrow(/cannot be unpacked \(ENOENT/);

  const session = await from(1);
  // The time in a gzip header is under no checksum, so only the digest shows this.
  serve = (bytes) => bytes.fill(1, 4, 5);
  await expect(noteIn(session)).rejects.toThrow('has another digest');
  const asked = Promise.withResolvers();
  serve = () => new Promise(asked.resolve);
  const stalled = noteIn(session).catch(String);
  await asked.promise;
  await session.act('pause');
  expect(await stalled).toContain('was stopped');
  expect([existsSync(join(tollgate.dataDir, 'images/roots')), unfinished(tollgate)]).toEqual([false, []]);

  serve = (bytes) => bytes;
  await session.act('resume');
  expect(await noteIn(session)).toBe('whole');
  await registry.stop();
  clock.advance(60_000);
  expect(await noteIn(await from(1))).toBe('whole');
});

test('replicas share a cache, which drops what no session is using and pulls it again', async () => {
  const { registry, store } = await startWithStore();
  for (const name of ['a', 'b'])
    await registry.push(`${name}:latest`, withNote(name, ['weight', randomBytes(3 * MB)]));
  const { a, b } = await startReplicas({
    hosts: [registry, store],
    config: { limits: { image_cache_bytes: 5 * MB } },
  });
  const from = (replica, name) => replica.newSession({ name, image: `registry.example.com/${name}` });
  const sessions = [await from(a, 'a'), await from(a, 'a'), await from(b, 'a')];
  mkdirSync(join(a.dataDir, 'volumes/image-inst_killed-1/half'), { recursive: true });
  store.requests.length = 0;
  expect(await Promise.all(sessions.map(noteIn))).toEqual(['a', 'a', 'a']);
  expect(store.requests.length).toBeLessThanOrEqual(2);
  expect([unpacked(a).length, unfinished(a)]).toEqual([1, []]);

  const run = await sessions[0].start('echo working; node -e "setTimeout(() => {}, 60000)"');
  await sessions[0].untilSaid('working');
  const second = await from(b, 'b');
  await expect(noteIn(second)).rejects.toThrow(/beside 3 MB that sessions are using now/);
  await sessions[0].act('pause');
  await sessions[0].finished(run);
  expect([await noteIn(second), await noteIn(sessions[1]), unpacked(a).length]).toEqual(['b', 'a', 1]);
  expect((await sessions[1].events('setup.step')).at(-1).data.text).toMatch(/^Pulling/);
});
