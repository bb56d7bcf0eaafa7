import { spawn } from 'node:child_process';
import { once } from 'node:events';
import https from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { git, repository } from './projects.ts';
import { scratchFolder } from './scratch.ts';
import { certificateFor } from './test-ca.ts';

export const json = (response, status, body, type = 'application/json') =>
  response.writeHead(status, { 'content-type': type }).end(JSON.stringify(body));

/**
 * git's own HTTP server as the host `name`, with one repository at `path`. It takes the password `forge.token`.
 * `other` answers whatever is not git's, and gets the request's body as text.
 */
export async function startForge(name, path, files, other = (_request, response) => json(response, 404, {})) {
  const [root, work] = [scratchFolder(), repository(files)];
  const bare = join(root, `${path}.git`);
  git(root, 'clone', '--bare', work, bare);
  const server = https.createServer(await certificateFor(name), async (message, response) => {
    const { method, url, headers } = message;
    const { pathname, search } = new URL(url, `https://${name}`);
    const [, service] = /(\/info\/refs|\/git-(upload|receive)-pack)$/.exec(pathname) ?? [];
    if (!service) return other({ method, url, headers, body: await text(message) }, response);
    if (atob(headers.authorization?.slice('Basic '.length) ?? '').split(':')[1] !== forge.token) {
      return response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    }
    const env = {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: headers['git-protocol'] ?? '',
      REMOTE_USER: 'mona',
      REQUEST_METHOD: method,
      PATH_INFO: pathname,
      QUERY_STRING: search.slice(1),
      CONTENT_TYPE: headers['content-type'] ?? '',
      HTTP_CONTENT_ENCODING: headers['content-encoding'] ?? '',
    };
    const backend = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
    message.pipe(backend.stdin).on('error', () => {});
    const output = Buffer.concat(await backend.stdout.toArray());
    const end = output.indexOf('\r\n\r\n');
    const fields = Object.fromEntries(
      String(output.subarray(0, end))
        .split('\r\n')
        .map((line) => line.split(': ')),
    );
    response.writeHead(Number.parseInt(fields.Status ?? '200', 10), fields).end(output.subarray(end + 4));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const forge = {
    token: undefined,
    work,
    bare,
    connectTo: { [`${name}:443`]: `127.0.0.1:${server.address().port}` },
  };
  return forge;
}
