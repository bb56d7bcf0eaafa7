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
  /** Set unless it is a `tollgate serve`. Such a server may end at any moment that no command holds it. */
  isInBackground?: boolean;
}

type RecordedServer = RunningServer & { instanceId: string };

/** Lets the CLI find a server. The file is deleted with that instance's scratch folder. */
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

/** The data folder's `tollgate serve` processes. */
export async function runningServers(dataDir: string): Promise<RunningServer[]> {
  const recorded = (await recordedServers(dataDir)).filter(({ isInBackground }) => !isInBackground);
  const answers = await Promise.all(recorded.map((server) => isRunning(server).catch(() => false)));
  return recorded.filter((_, at) => answers[at]);
}

/** A record outlives a server that was killed. */
export async function recordedServers(dataDir: string): Promise<RecordedServer[]> {
  const read = async (instanceId: string): Promise<RecordedServer> => ({
    ...readJson(await readFile(fileOf(dataDir, instanceId), 'utf8')),
    instanceId,
  });
  const instanceIds = await readdir(join(dataDir, DATA_FILES.scratch)).catch(() => []);
  return (await Promise.all(instanceIds.map((id) => read(id).catch(() => [])))).flat();
}

/** Another program may have the server's port by now, so check the instance id. */
async function isRunning({ url, instanceId }: RecordedServer): Promise<boolean> {
  const { body } = await request(`${url}/healthz`, { signal: AbortSignal.timeout(HEALTH_TIMEOUT_MS) });
  return Object(readJson(await body.text())).instance_id === instanceId;
}

function fileOf(dataDir: string, instanceId: string): string {
  return join(dataDir, DATA_FILES.scratch, instanceId, 'server.json');
}
