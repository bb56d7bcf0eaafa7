import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

export const answer = (response, body, status = 200) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));

/** A read that tells the app whose call it is (`owner`), and which (`repo`). */
export const readOf = (owner, repo = 'shop') => ({
  tool_slug: 'GITHUB_GET_A_REPOSITORY',
  arguments: { owner, repo },
});

/**
 * Stands in for GitHub, and is the witness of what was sent: `hits` counts the requests for each repository owner.
 * `intercept` sees each request first, and returns something truthy if it has taken it over.
 */
export async function startApp(intercept = () => false) {
  const hits = new Map();
  const server = createServer({ keepAliveTimeout: 15_000 }, async (message, response) => {
    const [, owner, repo] = /^\/repos\/([^/]+)\/([^/?]+)/.exec(message.url) ?? [];
    if (owner) hits.set(owner, (hits.get(owner) ?? 0) + 1);
    const token = message.headers.authorization?.replace('Bearer ', '');
    const body = await text(message).catch(() => '');
    if (await intercept({ path: message.url, owner, repo, token, body }, response)) return;
    answer(response, { id: 1, login: 'mona', name: repo, full_name: `${owner}/${repo}` });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = `127.0.0.1:${server.address().port}`;
  const url = `http://${address}`;
  const github = {
    base_url: url,
    authorize_url: `${url}/authorize`,
    token_url: `${url}/token`,
    revoke_url: `${url}/revoke`,
    client_id: 'tollgate',
    client_secret_env: 'APP_SECRET',
  };
  return {
    url,
    hitsOf: (owner) => hits.get(owner) ?? 0,
    owners: () => [...hits.keys()],
    /** For tollgate.toml. */
    config: { toolkits: { github }, outbound: { allow_private: [address] } },
    close: () => server.close().closeAllConnections(),
  };
}
