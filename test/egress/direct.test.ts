import { expect, test } from 'vitest';
import { startHost } from '../support/hosts.ts';
import { startTollgate } from '../support/server.ts';

test('a program that ignores the proxy variables meets the same gate, by name or by address', async () => {
  const [api, wiki, local] = [await startHost('api.example'), await startHost(), await startHost()];
  const tollgate = await startTollgate({
    hosts: [api, { connectTo: { '10.1.2.3:8080': wiki.address } }],
    config: { outbound: { allow_private: [local.address, '10.1.2.3:8080'] } },
  });
  const value = 'the-real-value-0123456789';
  await tollgate.post('/v1/secrets', { name: 'KEY', value, bindings: [{ host: 'api.example' }] });
  const session = await tollgate.newSession({
    secrets: ['KEY'],
    network: { allow: ['10.1.2.3:8080', local.address] },
  });
  const { stdout } = await session.sh(`
    get() { curl -s --noproxy '*' -o /dev/null -w '%{http_code} %header{x-tollgate-refusal}\\n' "$@"; }
    get https://api.example/ -H "authorization: Bearer $KEY"
    get http://10.1.2.3:8080/
    get http://${local.address}/
    get https://other.example/
    get http://10.1.2.3:8081/
    get https://other.example/ --connect-to ::api.example:
    printf 'SSH-2.0-client\\r\\n' | curl -s --noproxy '*' telnet://api.example:22
    read < <(node -e "http.createServer((_, r) => r.writeHead(201).end()).listen(${local.server.address().port}, console.log)")
    get http://${local.address}/`);
  expect(stdout.split(/ ?\n/)).toEqual([
    ...['200', '200', '200'],
    ...['403 host_not_allowed', '403 host_not_allowed', '403 host_mismatch'],
    ...['201', ''],
  ]);
  expect(api.requests.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${value}`]);
  expect([wiki.requests.length, local.requests.length]).toEqual([1, 1]);
  expect((await session.events('egress.refused')).at(-1).data).toMatchObject({
    method: 'CONNECT',
    message: expect.stringContaining('add "api.example:22" to both network.allow and network.tunnel'),
  });
});
