import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { request } from 'undici';
import { DATA_FILES } from '../base/data-folder.ts';
import { noRoomToStart } from '../base/disk.ts';
import { codeOf } from '../base/errors.ts';
import { readJson } from '../base/json.ts';

const HEALTH_TIMEOUT_MS = 3000;

export interface RunningServer {
  url: string;
  /** The settings file that it started with. */
  config: string | undefined;
}

/** Lets the CLI find a `tollgate serve`. The file is deleted with that instance's scratch folder. */
export async function recordServer(
  dataDir: string,
  instanceId: string,
  server: RunningServer,
): Promise<void> {
  const path = fileOf(dataDir, instanceId);
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(path, JSON.stringify(server));
  } catch (error) {
    throw codeOf(error) === 'ENOSPC' ? noRoomToStart(dataDir) : error;
  }
}

export async function runningServers(dataDir: string): Promise<RunningServer[]> {
  const instanceIds = await readdir(join(dataDir, DATA_FILES.scratch)).catch(() => []);
  const found = await Promise.all(instanceIds.map((id) => readIfRunning(dataDir, id).catch(() => [])));
  return found.flat();
}

/** The file outlives a killed server, and another program may have its port now, so check the instance id. */
async function readIfRunning(dataDir: string, instanceId: string): Promise<RunningServer[]> {
  const server: RunningServer = readJson(await readFile(fileOf(dataDir, instanceId), 'utf8'));
  const { body } = await request(`${server.url}/healthz`, { signal: AbortSignal.timeout(HEALTH_TIMEOUT_MS) });
  return Object(readJson(await body.text())).instance_id === instanceId ? [server] : [];
}

function fileOf(dataDir: string, instanceId: string): string {
  return join(dataDir, DATA_FILES.scratch, instanceId, 'server.json');
}
