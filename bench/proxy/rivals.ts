import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromCondaForge, fromNpm } from '../../test/support/program-cache.ts';

// Each gives the command for a proxy that ends TLS, swaps the placeholder for the key, and prints a line when ready.

export function mitmproxy({ folder, port, caFile, placeholder, key }) {
  const addon = join(folder, 'inject.py');
  writeFileSync(
    addon,
    `
def running():
    print("ready", flush=True)

def request(flow):
    headers = flow.request.headers
    if flow.request.host == "localhost" and "authorization" in headers:
        headers["authorization"] = headers["authorization"].replace("${placeholder}", "${key}")
`,
  );
  return [
    join(fromCondaForge('mitmproxy=12.2.1'), 'mitmdump'),
    ...['--quiet', '--listen-host=127.0.0.1', `--listen-port=${port}`, `--scripts=${addon}`],
    ...[`--set=confdir=${folder}`, `--set=ssl_verify_upstream_trusted_ca=${caFile}`],
  ];
}

/** Its proxy alone, without its sandbox or its bridges. */
export function sandboxRuntime({ port, placeholder, key }) {
  const name = '@anthropic-ai/sandbox-runtime';
  const modules = join(fromNpm(`${name}@0.0.84`), name, 'dist/sandbox');
  const script = `
    import { createHttpProxyServer } from '${modules}/http-proxy.js';
    import { createMitmCA } from '${modules}/mitm-ca.js';
    createHttpProxyServer({
      filter: (_port, host) => host === 'localhost',
      mitmCA: createMitmCA({}),
      mutateHeaders(headers) {
        headers.authorization = headers.authorization.replace('${placeholder}', '${key}');
      },
    }).listen(${port}, '127.0.0.1', () => console.log('ready'));`;
  return [process.execPath, '--input-type=module', '--eval', script];
}
