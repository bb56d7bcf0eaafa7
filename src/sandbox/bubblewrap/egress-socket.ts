import { once } from 'node:events';
import { chmod, open } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';

export interface EgressSocket {
  path: string;
  /** Stops listening and cuts every connection. */
  close(): Promise<void>;
}

/** Listens in `folder`, which must be private: any process that reaches the socket speaks for its sandbox. */
export async function listenForEgress(
  folder: string,
  onConnection: (connection: Socket) => void,
): Promise<EgressSocket> {
  const connections = new Set<Socket>();
  const server = createServer((connection) => {
    connections.add(connection);
    connection.once('close', () => connections.delete(connection));
    onConnection(connection);
  });

  // A socket's address holds only 107 bytes, so name the folder by a descriptor, however deep it is.
  const handle = await open(folder);
  async function close(): Promise<void> {
    server.close();
    for (const connection of connections) connection.destroy();
    await handle.close();
  }

  const path = join(folder, 'proxy.sock');
  try {
    await once(server.listen(`/proc/self/fd/${handle.fd}/proxy.sock`), 'listening');
    await chmod(path, 0o666);
  } catch (error) {
    await close();
    throw error;
  }
  return { path, close };
}
