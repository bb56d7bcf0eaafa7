import { MINUTE } from '../../../base/clock.ts';
import { TollgateError } from '../../../base/errors.ts';
import { readJson } from '../../../base/json.ts';
import type { Parts } from '../../../base/parts.ts';
import { capture } from '../../../sandbox/capture.ts';
import { HOME_DIR } from '../../../sandbox/driver.ts';
import { describeModel, type ModelFile } from '../artifacts/models.ts';
import { addArtifact } from '../artifacts/store.ts';
import { inVolume, STDERR_BYTES } from '../volumes.ts';
import type { WorkloadLease } from '../workloads/lease.ts';
import { startSandbox, type WorkloadSandboxParts } from '../workloads/sandbox.ts';
import { failure, topicOf } from '../workloads/store.ts';
import type { JobSpec } from '../workloads/wire.ts';
import { type Script, withUnixText } from './script.ts';

export type RunJobParts = WorkloadSandboxParts & Parts<'db' | 'clock' | 'knownValues' | 'notifier'>;

const DATA_DIR = '/data';
const OUTPUT_DIR = '/output';
const NAMED_LINKS = 5;

const WRITE_FILES = `
const { mkdirSync, readFileSync, writeFileSync } = require('node:fs');
for (const [path, text] of Object.entries(JSON.parse(readFileSync(0, 'utf8')))) {
  mkdirSync(require('node:path').dirname(path), { recursive: true });
  writeFileSync(path, text, { mode: 0o755 });
}`;

const LISTING_BYTES = 16 * 2 ** 20;

/**
 * An engine would follow a model's links to its own files, and its errors reach the agent. So each link is deleted, or
 * is rewritten to go up first and only then down: no chain of such links can get out of the folder.
 * In latin1, a name that is not UTF-8 keeps its bytes.
 */
const CONFINE_LINKS = `
const { readFileSync, readlinkSync, symlinkSync, unlinkSync } = require('node:fs');
const { relative, resolve } = require('node:path');
const bytes = (name) => Buffer.from(name, 'latin1');
for (const link of readFileSync(0, 'latin1').split('\\0').slice(0, -1)) {
  const folder = resolve('${OUTPUT_DIR}', link, '..');
  const target = resolve(folder, readlinkSync(bytes(link), 'latin1'));
  unlinkSync(bytes(link));
  if ((target + '/').startsWith('${OUTPUT_DIR}/')) symlinkSync(bytes(relative(folder, target) || '.'), bytes(link));
  else process.stdout.write(bytes('link ' + link.slice(2) + '\\0'));
}`;

// The files are on disk before the job is called complete.
const SEAL = `
set -eo pipefail
chmod -R u+rwX,ug-s .
find . ! -type f,d,l -delete
if [[ $(find . -type l -printf . -quit) ]]; then find . -type l -print0 | node -e "$1"; fi
find . -type f -printf '%s %P\\0'
sync --file-system .`;

interface Output {
  files: ModelFile[];
  /** The links that led out of the folder. */
  removedLinks: string[];
}

/** Runs a job's script to its end or its time limit, and keeps what it wrote as a model. */
export async function runJob(parts: RunJobParts, lease: WorkloadLease): Promise<void> {
  const { db, clock, compute, notifier } = parts;
  const { id, input_id, spec } = lease.workload;
  const { timeout_minutes }: JobSpec = readJson(spec);
  const deadline = clock.elapsed() + timeout_minutes * MINUTE;
  const stored = await db
    .deleteFrom('job_scripts')
    .where('job_id', '=', id)
    .returning('script')
    .executeTakeFirst();
  // Cancelling a job deletes its script.
  if (!stored) return;
  // A value may have been stored while the job waited.
  const known = await parts.knownValues.of(lease.workload.workspace_id);
  const { entrypoint, files, env } = withUnixText(known.json(readJson(stored.script)));
  const [home, output] = [await lease.newVolume(), await lease.newVolume('model')];
  await writeFiles(parts, home, files);

  await using sandbox = await startSandbox(parts, lease, {
    command: ['/bin/bash', '-c', '--', entrypoint],
    env: { ...env, VERI_DATA_DIR: DATA_DIR, VERI_OUTPUT_DIR: OUTPUT_DIR },
    volumes: { [HOME_DIR]: home, [OUTPUT_DIR]: output },
    readOnlyVolumes: { [DATA_DIR]: input_id ?? (await lease.newVolume()) },
    hostFolders: compute.settings.host_folders,
    allow: { hosts: compute.settings.allow, setting: 'compute.allow in tollgate.toml' },
  });
  await lease.update({ status: 'running' });

  for await (const _ of notifier.watch(topicOf(id), sandbox.over)) {
    if (clock.elapsed() < deadline) continue;
    const message = `The job passed its time limit of ${timeout_minutes} minutes. Make it shorter, or raise timeout_minutes, which compute.job_minutes bounds.`;
    return await lease.update(failure('timeout', message));
  }
  if (lease.stopped.aborted) return;

  const exit_code = await sandbox.finished;
  const outOfDisk = await sandbox.diskFailure();
  if (outOfDisk) return await lease.update({ ...outOfDisk, exit_code });
  if (exit_code === 0) return await complete(parts, lease, output);
  if (await sandbox.wasEvicted) {
    return await lease.update(
      failure('evicted', "The cluster removed the job's pod, or lost its node. Create it again."),
    );
  }
  const cause =
    (await sandbox.memoryFailure()) ??
    failure('script_failed', `The script exited with code ${exit_code}. Its log has what it printed.`);
  await lease.update({ ...cause, exit_code });
}

async function writeFiles(parts: RunJobParts, volume: string, files: Script['files']): Promise<void> {
  if (Object.keys(files).length === 0) return;
  const process = await parts.sandboxes.spawn(inVolume(volume, 'write', ['node', '-e', WRITE_FILES]));
  const { exitCode, stderr } = await capture(process, JSON.stringify(files), STDERR_BYTES);
  if (exitCode !== 0) throw new Error(`A job's files could not be written: ${stderr}`);
}

async function complete(parts: RunJobParts, lease: WorkloadLease, output: string): Promise<void> {
  const { workload, log, update } = lease;
  const completed = { status: 'completed', exit_code: 0 } as const;
  const { files, removedLinks } = await sealOutput(parts, output);
  if (removedLinks.length > 0) {
    const named = removedLinks.slice(0, NAMED_LINKS).join(', ');
    await log.note(`Links out of VERI_OUTPUT_DIR are not kept, such as: ${named}. Copy the files instead.`);
  }
  if (files.length === 0) {
    await log.note('The script wrote no file in VERI_OUTPUT_DIR, so there is no model.');
    return update(completed);
  }
  const { output_name }: JobSpec = readJson(workload.spec);
  await update({ ...completed, output_id: output }, (trx) =>
    addArtifact(trx, {
      ...describeModel(workload.id, files),
      id: output,
      workspace_id: workload.workspace_id,
      kind: 'model',
      name: output_name,
      created_at: parts.clock.now(),
    }),
  );
}

/** Makes what a job wrote safe to serve and to unpack, and lists it. */
async function sealOutput({ sandboxes }: RunJobParts, volume: string): Promise<Output> {
  const command = ['bash', '-c', SEAL, 'seal', CONFINE_LINKS];
  const process = await sandboxes.spawn(inVolume(volume, 'write', command));
  const { exitCode, stdout, stderr, truncated } = await capture(process, '', LISTING_BYTES);
  if (exitCode !== 0 || truncated) {
    const cause = truncated ? 'it has too many files' : stderr.slice(0, STDERR_BYTES).trim();
    throw new TollgateError(
      'invalid_archive',
      `The output could not be listed (${cause}). Put only the model's files in VERI_OUTPUT_DIR.`,
    );
  }
  const output: Output = { files: [], removedLinks: [] };
  for (const [, size, path = ''] of stdout.matchAll(/(\w+) ([^\0]+)\0/g)) {
    if (size === 'link') output.removedLinks.push(path);
    else output.files.push({ path, size_bytes: Number(size) });
  }
  return output;
}
