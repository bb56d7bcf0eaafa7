import { once } from 'node:events';
import { chmod, type FileHandle, mkdir, open } from 'node:fs/promises';
import { createServer, type Server, type Socket } from 'node:net';
import { join } from 'node:path';

/**
 * The Unix sockets that one sandbox can connect to. It sees their folder read-only, and the server only ever
 * listens there. The folder's parent must be private: any process that reaches a socket speaks for the sandbox.
 */
export class SocketFolder {
  readonly path: string;
  readonly #handle: FileHandle;
  readonly #open = new Set<Server | Socket>();
  #isClosed = false;

  private constructor(path: string, handle: FileHandle) {
    this.path = path;
    this.#handle = handle;
  }

  static async create(path: string): Promise<SocketFolder> {
    await mkdir(path);
    await chmod(path, 0o755);
    return new SocketFolder(path, await open(path));
  }

  /** Closing the server that this returns removes its socket, and leaves its connections open. */
  async listen(name: string, onConnection: (connection: Socket) => void): Promise<Server> {
    if (this.#isClosed) throw new Error('The sandbox has ended');
    const server = createServer((connection) => onConnection(this.#tracked(connection)));
    // A socket's address holds only 107 bytes, so name the folder by a descriptor, however deep it is.
    await once(this.#tracked(server).listen(`/proc/self/fd/${this.#handle.fd}/${name}`), 'listening');
    await chmod(join(this.path, name), 0o666);
    return server;
  }

  /** Stops listening and cuts every connection. */
  async close(): Promise<void> {
    this.#isClosed = true;
    for (const each of this.#open) 'destroy' in each ? each.destroy() : each.close();
    await this.#handle.close();
  }

  #tracked<Closable extends Server | Socket>(closable: Closable): Closable {
    this.#open.add(closable);
    closable.once('close', () => this.#open.delete(closable));
    return closable;
  }
}
