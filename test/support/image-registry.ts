import { spawn } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Header } from 'tar';
import { IMAGE_ARCHITECTURE } from '../../src/sandbox/driver.ts';
import { busybox, dockerRegistry } from './programs/debian.ts';

// Benchmarks use this too, so it knows nothing of the test runner.

const OCI = 'application/vnd.oci.image';
const APPLETS = 'sh cat chown echo env grep head id ls mkdir rm sed sleep stat stty touch true wget';

/** An archive of `[path, content]` pairs. A content is a file's text or bytes, or the fields of a header with a `body`. */
export function tarOf(entries) {
  const blocks = entries.flatMap(([path, content]) => {
    const { body = '', ...fields } =
      typeof content === 'string' || Buffer.isBuffer(content) ? { body: content } : content;
    const bytes = Buffer.from(body);
    const header = new Header({
      path,
      type: 'File',
      mode: 0o755,
      mtime: new Date(1e12),
      size: bytes.length,
      ...fields,
    });
    header.encode();
    return [header.block, bytes, Buffer.alloc(-bytes.length & 511)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(10_240)]);
}

export const layerOf = (entries) => gzipSync(tarOf(entries), { level: 1 });
export const symlink = (linkpath) => ({ type: 'SymbolicLink', linkpath });

/** A shell and the usual programs, with no bash and no C library, much like Alpine. */
export function busyboxLayer() {
  return layerOf([
    ['bin/busybox', readFileSync(busybox())],
    ...APPLETS.split(' ').map((name) => [`bin/${name}`, symlink('busybox')]),
    ['etc/passwd', 'root:x:0:0:root:/root:/bin/sh\n'],
    ['etc/group', 'root:x:0:\n'],
  ]);
}

/** Debian's docker-registry, on a Unix socket or, if `isOnPort`, on a free port. `settings` go into its config.yml. */
export async function launchRegistry({ isOnPort = false, settings = {} } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'tollgate-test-'));
  const socketPath = join(folder, 'socket');
  const http = isOnPort ? { addr: '127.0.0.1:0' } : { net: 'unix', addr: socketPath };
  const storage = { filesystem: { rootdirectory: folder } };
  writeFileSync(join(folder, 'config.yml'), JSON.stringify({ version: 0.1, storage, http, ...settings }));
  const child = spawn(dockerRegistry(), ['serve', join(folder, 'config.yml')], {
    env: {},
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const address = await new Promise((resolve, reject) => {
    let log = '';
    child.stderr.on('data', (text) => {
      log += text;
      const [, listening] = /listening on ([^"]+)"/.exec(log) ?? [];
      if (listening) resolve(listening);
    });
    child.on('exit', () => reject(new Error(log)));
  });
  const target = isOnPort ? { host: '127.0.0.1', port: address.split(':')[1] } : { socketPath };

  async function send(method, path, body, headers) {
    const [reply] = await once(request({ ...target, method, path, headers }).end(body), 'response');
    const text = (await reply.toArray()).join('');
    if (reply.statusCode >= 300) throw new Error(`${method} ${path}: ${text}`);
    return reply.headers;
  }
  const describe = (mediaType, bytes) => ({
    mediaType,
    digest: `sha256:${hash('sha256', bytes)}`,
    size: bytes.length,
  });

  /** Pushes REPOSITORY:TAG, and gives its descriptor. With `manifests`, it is an index of those. */
  async function push(
    name,
    {
      layers = [busyboxLayer()],
      env = [],
      architecture = IMAGE_ARCHITECTURE,
      manifests,
      rootfs,
      headers,
    } = {},
  ) {
    const [repository, tag] = name.split(':');
    async function upload(mediaType, bytes) {
      const descriptor = describe(mediaType, bytes);
      const { location } = await send('POST', `/v2/${repository}/blobs/uploads/`, undefined, headers);
      const { pathname, search } = new URL(location);
      await send('PUT', `${pathname}${search}&digest=${descriptor.digest}`, bytes, headers);
      return descriptor;
    }
    const platform = { os: 'linux', architecture };
    const config = Buffer.from(JSON.stringify({ ...platform, config: { Env: env }, rootfs }));
    const parts = manifests
      ? { manifests }
      : {
          config: await upload(`${OCI}.config.v1+json`, config),
          layers: await Promise.all(
            layers.map((bytes) =>
              upload(`${OCI}.layer.v1.tar${{ 31: '+gzip', 40: '+zstd' }[bytes[0]] ?? ''}`, bytes),
            ),
          ),
        };
    const mediaType = `${OCI}.${manifests ? 'index' : 'manifest'}.v1+json`;
    const manifest = Buffer.from(JSON.stringify({ schemaVersion: 2, mediaType, ...parts }));
    await send('PUT', `/v2/${repository}/manifests/${tag}`, manifest, {
      ...headers,
      'content-type': mediaType,
    });
    return { ...describe(mediaType, manifest), platform };
  }

  async function stop() {
    if (child.kill()) await once(child, 'exit');
    rmSync(folder, { recursive: true, force: true });
  }
  return { address, target, folder, push, stop };
}
