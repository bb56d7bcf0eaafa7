import { spawn } from 'node:child_process';
import { createHmac, hash } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { expect, onTestFinished } from 'vitest';
import { freePort } from '../../bench/support/server.ts';
import { sendAnswer } from './anthropic-model.ts';
import { startHost } from './hosts.ts';
import seaweedfs from './programs/seaweedfs.ts';
import { scratchFolder } from './scratch.ts';

export const AWS_KEYS = {
  access_key_id: 'AKIAREALKEYIDOFATEST',
  secret_access_key: 'real/Secret+AccessKeyOfThisTest0123456789',
};
export const SESSION_TOKEN = 'realSession/Token+OfThisTest0123456789==';

/** A real S3 server on loopback, which takes only requests that are signed with AWS_KEYS. Returns its port. */
export async function startSeaweed() {
  const credentials = [{ accessKey: AWS_KEYS.access_key_id, secretKey: AWS_KEYS.secret_access_key }];
  const folder = scratchFolder({
    's3.json': JSON.stringify({
      identities: [{ name: 'admin', credentials, actions: ['Admin', 'Read', 'Write', 'List'] }],
    }),
  });
  const ports = {};
  for (const part of ['master', 'volume', 'filer', 's3']) {
    for (const name of [`${part}.port`, `${part}.port.grpc`]) ports[name] = await freePort();
  }
  const flags = [
    ...['-ip=127.0.0.1', '-ip.bind=127.0.0.1', `-dir=${folder}`, '-master.telemetry=false'],
    ...['-master.raftHashicorp', '-master.electionTimeout=100ms', '-master.heartbeatInterval=50ms'],
    ...['-master.volumeSizeLimitMB=100', '-volume.max=30', '-volume.minFreeSpace=0'],
    ...[
      '-s3',
      `-s3.config=${join(folder, 's3.json')}`,
      '-s3.port.iceberg=0',
      `-s3.localSocket=${folder}/s3`,
      `-filer.localSocket=${folder}/filer`,
    ],
    ...Object.entries(ports).map(([name, port]) => `-${name}=${port}`),
  ];
  const child = spawn(seaweedfs(), ['server', ...flags], {
    cwd: folder,
    env: { HOME: folder },
    stdio: 'ignore',
  });
  const exited = once(child, 'exit');
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await exited;
  });
  const port = ports['s3.port'];
  await expect
    .poll(async () => (await fetch(`http://127.0.0.1:${port}`)).status, { timeout: 60_000 })
    .toBe(403);
  return port;
}

const encode = (text) =>
  encodeURIComponent(text).replace(/[!'()*]/g, (c) => `%${c.charCodeAt(0).toString(16).toUpperCase()}`);

/** Checks a request to a service other than S3 as AWS describes it, without the library that the proxy signs with. */
export function isSigned({ method, url, headers, body }) {
  const [, id, scope, names, signature] =
    /Credential=(\w+)\/(\S+), SignedHeaders=(\S+), Signature=(\w+)/.exec(headers.authorization) ?? [];
  if (id !== AWS_KEYS.access_key_id || headers['x-amz-security-token'] !== SESSION_TOKEN) return false;
  const [path, query] = url.split('?');
  const canonical = [
    method,
    path.split('/').map(encode).join('/'),
    [...new URLSearchParams(query)]
      .map((pair) => pair.map(encode).join('='))
      .sort()
      .join('&'),
    ...names.split(';').map((name) => `${name}:${headers[name]}`),
    '',
    names,
    hash('sha256', body),
  ];
  const text = ['AWS4-HMAC-SHA256', headers['x-amz-date'], scope, hash('sha256', canonical.join('\n'))].join(
    '\n',
  );
  const hmac = (key, data) => createHmac('sha256', key).update(data).digest();
  return (
    signature ===
    [...scope.split('/'), text].reduce(hmac, `AWS4${AWS_KEYS.secret_access_key}`).toString('hex')
  );
}

/** Bedrock's runtime, scripted as `startModel` is. */
export async function startBedrock(name, steps) {
  const turns = [];
  const host = await startHost(name, (request, response) => {
    if (!isSigned(request)) return response.writeHead(403).end('{"message":"The signature does not match."}');
    if (!request.url.endsWith('/invoke-with-response-stream')) return response.writeHead(404).end('{}');
    turns.push(JSON.parse(request.body));
    response.writeHead(200, { 'content-type': 'application/vnd.amazon.eventstream' });
    sendAnswer(turns.length, steps.shift(), (event) => response.write(frameOf(event)));
    response.end();
  });
  return { ...host, turns };
}

/** One message of AWS's binary event stream. */
function frameOf(event) {
  const word = (number) => Buffer.from(number.toString(16).padStart(8, '0'), 'hex');
  const withChecksum = (...parts) => Buffer.concat([...parts, word(crc32(Buffer.concat(parts)))]);
  const headers = Buffer.concat(
    Object.entries({
      ':event-type': 'chunk',
      ':content-type': 'application/json',
      ':message-type': 'event',
    }).map(([name, value]) =>
      Buffer.from([name.length, ...Buffer.from(name), 7, 0, value.length, ...Buffer.from(value)]),
    ),
  );
  const payload = Buffer.from(
    JSON.stringify({ bytes: Buffer.from(JSON.stringify(event)).toString('base64') }),
  );
  return withChecksum(
    withChecksum(word(16 + headers.length + payload.length), word(headers.length)),
    headers,
    payload,
  );
}
