import { join } from 'node:path';
import type { Parts } from '../../base/parts.ts';
import type { Toolchain } from '../environments/toolchains/installed.ts';
import { kindOf } from '../environments/toolchains/kinds.ts';
import { visibleParts } from '../environments/toolchains/visible-parts.ts';
import type { Addition } from './additions.ts';
import { environmentOf } from './placeholders.ts';
import type { SessionRow } from './rows.ts';

const SYSTEM_FOLDERS = ['/usr/local', '/usr'];

/** Found again for each sandbox, so that what the server no longer offers is no longer seen. */
export async function toolchainsAddition(
  { toolchains, sandboxes }: Parts<'toolchains' | 'sandboxes'>,
  session: SessionRow,
): Promise<Addition> {
  const found = await toolchains.require(environmentOf(session).toolchains, session.created_at);
  if (found.length === 0) return {};
  const apart = found.filter(({ folder }) => !SYSTEM_FOLDERS.includes(folder));
  // A pod has all of its image. The folder is named only so that the pod checks that it is there.
  const partsOf = async (toolchain: Toolchain): Promise<string[]> =>
    sandboxes.cluster ? [toolchain.folder] : visibleParts(toolchain);
  const parts = await Promise.all(found.filter(({ isSystem }) => !isSystem).map(partsOf));
  // The system's Node must come before Tollgate's own.
  const hasSystemNode = found.some((toolchain) => toolchain.name === 'node' && !apart.includes(toolchain));
  const folders = [...apart.map(({ folder }) => folder), ...(hasSystemNode ? SYSTEM_FOLDERS : [])];
  // A setup's result is kept by this too, since a folder's name need not change with its version.
  const versions = { TOLLGATE_TOOLCHAINS: found.map(({ name, version }) => `${name}@${version}`).join(' ') };
  return {
    hostFolders: parts.flat(),
    path: folders.map((folder) => join(folder, 'bin')),
    env: Object.assign(
      versions,
      ...found.map(({ name, folder, version }) => kindOf(name)?.env?.(folder, version)),
    ),
  };
}
