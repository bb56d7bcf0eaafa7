import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { Readable } from 'node:stream';

// An API that answers only to the real key. Arguments: the port, the key, and a PEM file with its certificate and key.
const [port, key, pemFile] = process.argv.slice(2);
const pem = readFileSync(pemFile);
const REPLY = JSON.stringify({ text: 'r'.repeat(239) });
const block = randomBytes(2 ** 20);

createServer({ cert: pem, key: pem, keepAliveTimeout: 60_000 }, (request, response) => {
  request.resume().on('end', () => {
    const megabytes = Number(/^\/download\/(\d+)$/.exec(request.url)?.[1]);
    if (request.headers.authorization !== `Bearer ${key}`) response.writeHead(401).end();
    else if (request.url === '/echo') response.end(key);
    else if (megabytes) {
      response.writeHead(200, { 'content-length': megabytes * block.length });
      Readable.from(Array(megabytes).fill(block)).pipe(response);
    } else response.writeHead(200, { 'content-type': 'application/json', 'content-length': 250 }).end(REPLY);
  });
}).listen(Number(port), '127.0.0.1', () => console.log('ready'));
