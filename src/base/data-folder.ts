import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** The files of a data folder that both the server and the CLI know. */
export const DATA_FILES = {
  database: 'tollgate.db',
  /** Stands in for `database` in a folder whose rows are in PostgreSQL. */
  postgresMark: 'uses-postgresql',
  /** Exists until a restore into the folder has finished. */
  restoreMark: 'restore-incomplete',
  /** Replaces `restoreMark` once the files are whole, until a server starts. Only the database knows if it committed. */
  restoreCommitMark: 'restore-committing',
  masterKey: 'master.key',
  operatorKey: 'operator.key',
  /** Has a folder for each running instance, which is deleted once that instance is gone. */
  scratch: 'run',
  /** Likewise, for the copy of the machine's /etc that sandboxes see. */
  etcCopies: 'etc',
  volumes: 'volumes',
  /** The unpacked packages of MCP servers. One that is lost is fetched again. */
  packages: 'packages',
  /** The images of environments, unpacked. One that is lost is pulled again. */
  images: 'images',
  /** Copies of the server's programs that run in any image. */
  toolboxes: 'toolboxes',
  /** A file that is deleted to free space when the disk is full. */
  reserve: 'reserve',
  config: 'tollgate.toml',
};

/** Where the CLI keeps what it remembers between commands, whichever server it talks to. */
export function stateFolder(): string {
  return join(process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'tollgate');
}

export function dataFolder(chosen: string | undefined): string {
  const { TOLLGATE_DATA_DIR, XDG_DATA_HOME } = process.env;
  return resolve(
    chosen || TOLLGATE_DATA_DIR || join(XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'tollgate'),
  );
}
