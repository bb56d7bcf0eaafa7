import { posix } from 'node:path';
import { text } from 'node:stream/consumers';
import { TollgateError } from '../../../base/errors.ts';
import { newId } from '../../../base/ids.ts';
import { tooLarge } from '../../../base/limits.ts';
import type { Parts } from '../../../base/parts.ts';
import type { SessionRow } from '../rows.ts';
import { quotaOf, volumesOf } from '../sandbox.ts';
import { type FileHelperParts, runTask, type Task } from './helper.ts';
import { EXIT } from './scripts/prelude.ts';
import { DELIVER, STAGE } from './scripts/upload.ts';
import { type Finds, findStoredValues } from './stored-values.ts';
import type { LeftOut } from './wire.ts';

export type UploadParts = FileHelperParts & Parts<'knownValues'>;

/**
 * Adds a tar archive's files to the working folder and to the baseline, less whatever holds a value that Tollgate
 * stores or issued. An upload that is broken, cut or in conflict changes nothing.
 */
export async function putFiles(
  parts: UploadParts,
  session: SessionRow,
  archive: AsyncIterable<Uint8Array>,
): Promise<LeftOut[]> {
  const { knownValues, limits } = parts;
  const known = await knownValues.of(session.workspace_id);
  const staging = newId('upload');
  const explain: Task['explain'] = (exitCode, complaint) => {
    if (exitCode === EXIT.tooLarge) return tooLarge('The folder', limits, 'folder_bytes');
    const cause = known.text(complaint);
    return new TollgateError(
      'invalid_archive',
      exitCode === EXIT.clash
        ? `"${cause}" is a folder in only one of the archive and the working folder, so nothing was changed. Remove one of them.`
        : `The files could not be unpacked (${cause || 'the upload was cut off'}). Send a whole, uncompressed tar archive.`,
    );
  };

  const quota = quotaOf(limits, session.id);
  // For a moment it is in the staging folder, the baseline and the working folder.
  const disk = {
    ...quota,
    volumes: [volumesOf(session.id).baseline, ...quota.volumes],
    isUpload: true,
    copies: 3,
  };
  const stage = { script: STAGE, args: [staging, limits.folder_bytes], input: archive, disk, explain };
  const finds = await runTask(parts, session.id, stage, (output) => findStoredValues(output, known));
  const deliver = { script: DELIVER, args: [staging], input: removalsOf(finds), explain };
  const cuts = await runTask(parts, session.id, deliver, text);
  return known.json(describe(finds, cuts.split('\0')));
}

function removalsOf({ files, histories }: Finds): Buffer {
  const fields = [
    ...histories.flatMap(({ path, objects }) => ['history', path, objects.join('\n')]),
    ...files.flatMap(({ path }) => ['file', path, '']),
  ];
  return Buffer.concat(fields.flatMap((field) => [Buffer.from(field), Buffer.of(0)]));
}

function describe({ files, histories }: Finds, cuts: string[]): LeftOut[] {
  const listOf = (names: string[]): string => new Intl.ListFormat('en').format(new Set(names));
  const restored = new Set(cuts.slice(histories.length * 2));
  return [
    ...files.map(({ path, names }) => ({
      path: String(path),
      message: `Left out ${path}: it holds ${listOf(names)}.${restored.has(String(path)) ? ' The agent gets its committed version.' : ''}`,
    })),
    ...histories.map(({ path: bytes, names, objects }, index) => {
      const path = posix.normalize(String(bytes));
      const [file, keptCommit] = cuts.slice(index * 2);
      const what = `the history${path === '.git' ? '' : ` in ${path}`}${keptCommit ? ', but for its newest commit' : ''}`;
      const why =
        objects.length === 0
          ? 'git cannot read it'
          : `${file ? `${file} in a commit` : 'a commit'} holds ${listOf(names)}`;
      return { path, message: `Left out ${what}: ${why}.` };
    }),
  ];
}
