import { expect, test } from 'vitest';
import { json, startForge } from '../support/forge.ts';
import { startHost } from '../support/hosts.ts';
import { startTollgate } from '../support/server.ts';

const OID = 'a'.repeat(64);
const url = 'https://git.example/acme/shop.git';

test('a sandbox cannot steer an LFS transfer by what the host repeats of its request', async () => {
  const uploads = [];
  // GitLab puts the object's id into the address unchecked, and many servers believe X-Forwarded-Host.
  const forge = await startForge('git.example', 'acme/shop', { 'a.txt': 'one\n' }, (request, response) => {
    const { method, headers, body } = request;
    if (method === 'PUT') return json(response, 200, uploads.push(request.url));
    const objects = JSON.parse(body).objects.map(({ oid, size }) => {
      const href = `https://${headers['x-forwarded-host'] ?? 'git.example'}/acme/shop.git/store/${oid}`;
      return { oid, size, actions: { upload: { href, header: { Authorization: headers.authorization } } } };
    });
    json(response, 200, { objects }, 'application/vnd.git-lfs+json');
  });
  forge.token = 'the-token-of-this-forge';
  const other = await startHost('other.example', (_request, response) => response.end());
  const tollgate = await startTollgate({ hosts: [forge, other] });
  await tollgate.post('/v1/secrets', { name: 'TOKEN', value: forge.token });
  const session = await tollgate.newSession({ repositories: [{ url, secret: 'TOKEN' }] });

  const { stdout } = await session.sh(`
    key=$(echo url=${url} | git credential fill | sed -n s/^password=//p)
    upload() {
      oid=$1; shift
      curl -s -u "x:$key" -d '{"objects":[{"size":1,"oid":"'$oid'"}]}' "$@" ${url}/info/lfs/objects/batch >/tmp/batch
      grep -o 'https:[^"]*' /tmp/batch | xargs -r curl -so /dev/null -u "x:$key" -X PUT -d x
    }
    upload ${OID} -H x-forwarded-host:other.example
    upload ../../../api/v4/user; cat /tmp/batch`);
  expect(other.requests).toEqual([]);
  expect(uploads).toEqual([`/acme/shop.git/store/${OID}`]);
  expect(JSON.parse(stdout).objects).toMatchObject([{ error: { code: 422 } }]);
});
