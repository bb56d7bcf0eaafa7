import { once } from 'node:events';
import { connect } from 'node:net';
import { connect as connectTls } from 'node:tls';

// A closed loop of keep-alive POSTs, written to the socket as bytes so that the client costs little. It prints the
// requests per second. It is plain JavaScript, so that it also runs from standard input in a sandbox.
const { port, proxy, connections, seconds } = JSON.parse(process.argv[2]);
const request = Buffer.from(
  `POST /v1/things HTTP/1.1\r\nhost: localhost:${port}\r\nauthorization: Bearer ${process.env.KEY}\r\n` +
    `content-type: application/json\r\ncontent-length: 200\r\n\r\n${JSON.stringify({ text: 'q'.repeat(189) })}`,
);

async function open() {
  const socket = connect({ host: '127.0.0.1', port, ...proxy, noDelay: true });
  if (proxy) {
    socket.write(`CONNECT localhost:${port} HTTP/1.1\r\nhost: localhost:${port}\r\n\r\n`);
    await once(socket, 'data');
  }
  // Each proxy has a CA of its own. Only the handshake would differ, and it is not timed.
  const tls = connectTls({ socket, servername: 'localhost', rejectUnauthorized: false });
  await once(tls, 'secureConnect');
  return tls.setEncoding('latin1');
}

let answered = 0;
for (const tls of await Promise.all(Array.from({ length: connections }, open))) {
  let reply = '';
  tls.on('data', (text) => {
    reply += text;
    if (!reply.startsWith('HTTP/1.1 200')) throw new Error(reply);
    if (!reply.endsWith('"}') && !reply.endsWith('\r\n0\r\n\r\n')) return;
    // The body of a chunked reply can come before its end does.
    if (reply.endsWith('"}') && !/content-length/i.test(reply)) return;
    answered++;
    reply = '';
    tls.write(request);
  });
  tls.on('close', () => process.exit(1)).write(request);
}

const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
// Not timed: V8 drops compiled code while a process waits for its turn.
await wait(2000);
const [before, startedAt] = [answered, performance.now()];
await wait(seconds * 1000);
console.log(
  JSON.stringify({ rate: ((answered - before) * 1000) / (performance.now() - startedAt), answered }),
);
process.exit();
