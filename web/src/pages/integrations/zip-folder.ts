import { api } from '../../api.ts';
import { bytes } from '../../format.ts';

const PART_FILE = /\.(json|ya?ml|md|markdown|graphqls?|gql)$/i;
const HIDDEN = /(^|\/)(\.|node_modules\/)/;

/** The files of a description's folder, as one archive to upload. */
export async function zipFolder(files: File[]): Promise<Blob> {
  const pathOf = (file: File): string => file.webkitRelativePath.replace(/^[^/]*\//, '');
  const parts = files.filter((file) => PART_FILE.test(file.name) && !HIDDEN.test(pathOf(file)));
  if (parts.length === 0)
    throw new Error('That folder has no JSON, YAML or GraphQL file. Choose the folder of the description.');

  const [{ zipSync }, limits] = await Promise.all([import('fflate'), api.call('GET /v1/limits')]);
  const size = parts.reduce((sum, file) => sum + file.size, 0);
  if (size > limits.description_bytes) {
    throw new Error(
      `Its files have ${bytes(size)}, and the limit is ${bytes(limits.description_bytes)}. Choose the folder of the description alone, or raise limits.description_bytes.`,
    );
  }
  const entries = await Promise.all(
    parts.map(async (file) => [pathOf(file), new Uint8Array(await file.arrayBuffer())]),
  );
  // Uncompressed, since compressing would freeze the page for longer than it saves.
  return new Blob([zipSync(Object.fromEntries(entries), { level: 0 }) as Uint8Array<ArrayBuffer>]);
}
