import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { freePort, untilServing } from '../../bench/support/server.ts';
import gitea from './programs/gitea.ts';

const settings = (folder, port, publicUrl) => `
RUN_USER = ${userInfo().username}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
WORK_PATH = ${folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = ${publicUrl}/
DISABLE_SSH = true
OFFLINE_MODE = true
LFS_START_SERVER = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2$1000$32
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = Fatal
`;

/** A real Gitea on loopback, with one admin and a token that may do anything. Starting it is slow: share it, and `stop` it. */
export async function startGitea({ publicUrl } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'tollgate-gitea-'));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const config = join(folder, 'app.ini');
  writeFileSync(config, settings(folder, port, publicUrl ?? url));

  const program = gitea();
  // Each push starts Gitea three more times, as hooks, and a quarter of a start is the collecting of garbage.
  const env = { PATH: '/usr/bin:/bin', HOME: folder, GITEA_WORK_DIR: folder, GOGC: '400' };
  const options = { cwd: folder, env };
  const child = spawn(program, ['web', '--config', config], { ...options, stdio: ['ignore', 2, 2] });
  const exited = once(child, 'exit');
  await untilServing(`${url}/api/healthz`, child);

  const [user, password] = ['mona', 'the-password-of-this-test'];
  const account = [`--username=${user}`, `--password=${password}`, `--email=${user}@example.com`];
  const { stdout } = await promisify(execFile)(
    program,
    ['admin', 'user', 'create', '--config', config, ...account, '--admin', '--access-token'],
    options,
  );
  const [token] = /\b[0-9a-f]{40}\b/.exec(stdout);

  return {
    url,
    address: `127.0.0.1:${port}`,
    user,
    password,
    token,
    /** Calls /api/v1 as the user. The call must succeed. */
    async api(method, path, body) {
      const reply = await fetch(`${url}/api/v1${path}`, {
        method,
        headers: { authorization: `token ${token}`, 'content-type': 'application/json' },
        body: body && JSON.stringify(body),
      });
      const text = await reply.text();
      if (!reply.ok) throw new Error(`${method} ${path}: ${reply.status} ${text}`);
      return text && JSON.parse(text);
    },
    async stop() {
      child.kill('SIGKILL');
      await exited;
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
