import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { AllParts } from '../../../base/parts.ts';
import type { Finding } from '../../../sandbox/driver.ts';
import { installedInHome } from './installed.ts';
import { KINDS } from './kinds.ts';
import type { ToolchainSettings } from './wanted.ts';

/** For `tollgate doctor`. The folders of a cluster are in its image, and are checked when a pod starts. */
export async function toolchainsFinding(
  { offer, from_home }: ToolchainSettings,
  isCluster: boolean,
  variables: AllParts['variables'],
): Promise<Finding> {
  const name = 'toolchains';
  const broken = Object.entries(offer).find(([, folder]) => !isCluster && !existsSync(join(folder, 'bin')));
  if (broken) {
    const fix = 'In toolchains.offer, give the folder that holds its bin folder.';
    return { name, status: 'warning', detail: `${broken[0]} is offered, and ${broken[1]} has no bin.`, fix };
  }
  const kinds = isCluster || from_home === false ? [] : Object.keys(KINDS);
  const inHome = (await Promise.all(kinds.map((kind) => installedInHome(kind, variables)))).flat();
  const own = [...new Set(inHome.map(({ name, version }) => `${name}@${version}`))].join(', ');
  const detail = [
    'those in /usr',
    Object.keys(offer).join(', '),
    own && (from_home ? own : `unless the server is shared, ${own}`),
  ];
  return { name, status: 'ok', detail: detail.filter(Boolean).join('; ') };
}
