import { useToolkit } from './apps.ts';
import { startHost } from './hosts.ts';

export const KEY = 'key-of-the-test-account';

/**
 * A toolkit connected with a pasted key to mocks under its real host names, whose per-account label is "acme".
 * `answer` sets what they reply from then on.
 */
export async function mockApp(toolkit) {
  const requests = [];
  let reply = { body: {} };
  const names = [toolkit.baseUrl, ...(toolkit.otherOrigins ?? [])].map(
    (url) => new URL(url.replace('{subdomain}', 'acme')).host,
  );
  function respond(request, response) {
    const url = new URL(request.url, `https://${request.headers.host}`);
    requests.push({
      ...request,
      query: Object.fromEntries(url.searchParams),
      json: () => JSON.parse(request.body),
    });
    const { status = 200, headers, body } = reply;
    response
      .writeHead(status, headers)
      .end(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  }
  const hosts = await Promise.all(names.map((name) => startHost(name, respond)));
  const values = { api_key: KEY, token: KEY, username: KEY, password: 'password', subdomain: 'acme' };
  return {
    ...useToolkit(toolkit, { hosts, scheme: toolkit.auth.at(-1).scheme, values }),
    requests,
    sent: () => requests.at(-1),
    answer(body, { status, headers } = {}) {
      reply = { body, status, headers };
    },
  };
}
