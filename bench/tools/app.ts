import { createServer } from 'node:http';

// An app that answers only to the real token: at once, or after 100 ms for a read of a repository. Arguments: the port and the token.
const [port, token] = process.argv.slice(2);
const REPLY = JSON.stringify({ login: 'mona', id: 1, bio: 'b'.repeat(200) });

createServer({ keepAliveTimeout: 60_000 }, ({ method, url, headers }, response) => {
  if (headers.authorization !== `Bearer ${token}`) return response.writeHead(401).end();
  const answer = () => response.writeHead(200, { 'content-type': 'application/json' }).end(REPLY);
  return method === 'GET' && url.startsWith('/repos/') ? setTimeout(answer, 100) : answer();
}).listen(Number(port), '127.0.0.1');
