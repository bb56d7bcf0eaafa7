import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { apiFor } from './api.ts';
import { atEnd, scratchFolder } from './clean-up.ts';

const KEY = 'the-operator-key-of-this-scenario';
const CHECKOUT = join(import.meta.dirname, '../..');

/** Settings and data that outlive the `tollgate serve` processes which `launch` and `serve` start on them. */
export function install({ config = {}, databaseUrl, folder = scratchFolder() } = {}) {
  const [configFile, logFile, dataDir] = ['tollgate.toml', 'log', 'data'].map((name) => join(folder, name));
  writeFileSync(configFile, stringify(config));
  const variables = {
    PATH: process.env.PATH,
    NODE_COMPILE_CACHE: join(CHECKOUT, 'node_modules/.cache/tollgate/v8'),
    TOLLGATE_API_KEY: KEY,
    TOLLGATE_MASTER_KEY: randomBytes(32).toString('base64'),
    ...(databaseUrl && { TOLLGATE_DATABASE_URL: databaseUrl }),
  };

  /** `wrapper` is a command that becomes the one which follows it. */
  function launch({ wrapper = [] } = {}) {
    // The process gives this as its OAuth client secret, so the provider knows which one is asking.
    const name = `process-${randomBytes(8).toString('hex')}`;
    const [program, ...words] = [...wrapper, process.execPath, join(CHECKOUT, 'bin/tollgate.js'), 'serve'];
    const log = openSync(logFile, 'a');
    const child = spawn(program, [...words, '--port=0', `--data-dir=${dataDir}`, `--config=${configFile}`], {
      env: { ...variables, APP_SECRET: name },
      stdio: ['ignore', 'pipe', log],
    });
    closeSync(log);
    const exited = once(child, 'exit');
    const endWith = (signal) => () => {
      child.kill(signal);
      const insist = setTimeout(() => child.kill('SIGKILL'), 30_000);
      return exited.finally(() => clearTimeout(insist));
    };
    // SIGINT stops it at once and in order, so that its sandboxes leave no cgroups behind.
    atEnd(endWith('SIGINT'));
    const url = new Promise((resolve) => {
      let output = '';
      child.stdout.on('data', (chunk) => {
        output += chunk;
        const [, address] = /serving at (http:\S+),/.exec(output) ?? [];
        if (address) resolve(address);
      });
      void exited.then(() => resolve(undefined));
    });
    const isAlive = () => child.exitCode === null && child.signalCode === null;
    return { name, pid: child.pid, url, isAlive, kill: endWith('SIGKILL'), stop: endWith('SIGINT') };
  }

  async function serve(options) {
    const startedAt = performance.now();
    const server = launch(options);
    const url = await server.url;
    if (!url) throw new Error(`The server did not start: ${readFileSync(logFile, 'utf8').slice(-2000)}`);
    return { ...server, ...apiFor(url, KEY), readyMs: performance.now() - startedAt };
  }

  const loggedErrors = () => readFileSync(logFile, 'utf8').match(/^.*"level":"(error|fatal)".*$/gm) ?? [];
  return { dataDir, logFile, launch, serve, loggedErrors };
}
