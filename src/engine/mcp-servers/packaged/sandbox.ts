import { TollgateError } from '../../../base/errors.ts';
import type { Parts } from '../../../base/parts.ts';
import { PROGRAMS_DIR, type SandboxSpec } from '../../../sandbox/driver.ts';
import { mapValues, own } from '../../openapi/json.ts';
import type { PackagedServerSpec } from '../../toolkit/mcp-server.ts';
import type { PackageStore } from './npm/store.ts';
import { programOf } from './npm/tarballs.ts';

const PACKAGE_DIR = '/opt/package';
const DEFAULT_VARIABLES = {
  PATH: `${PROGRAMS_DIR}:/usr/local/bin:/usr/bin:/bin`,
  USER: 'agent',
  LANG: 'C.UTF-8',
};

/** A sandbox with the server's program, read-only, and nothing to write but its own /tmp. */
export async function sandboxOf(
  parts: Parts<'mcpSettings'>,
  store: PackageStore,
  { program, args, variables, key, etc = {} }: PackagedServerSpec,
  placeholder: string,
): Promise<SandboxSpec> {
  const filled = (text: string): string => (key ? text.replaceAll(`\${${key.variable}}`, placeholder) : text);
  const { command, ...folders } = await launchOf(parts, store, program);
  return {
    ...folders,
    command: [...command, ...args.map(filled)],
    cwd: '/tmp',
    env: {
      ...DEFAULT_VARIABLES,
      ...mapValues(variables, filled),
      ...(key && { [key.variable]: placeholder }),
    },
    volumes: {},
    etcFiles: etc,
  };
}

async function launchOf(
  { mcpSettings }: Parts<'mcpSettings'>,
  store: PackageStore,
  program: PackagedServerSpec['program'],
): Promise<Pick<SandboxSpec, 'command' | 'hostFolders' | 'dataFolders'>> {
  if ('package' in program) {
    const file = `${PACKAGE_DIR}/${programOf(program.package)}`;
    return {
      command: /\.[cm]?js$/.test(file) ? [`${PROGRAMS_DIR}/node`, file] : [file],
      dataFolders: { [PACKAGE_DIR]: await store.folderOf(program.package) },
    };
  }
  const allowed = own(mcpSettings.commands, program.command);
  if (allowed) return { command: allowed.command, hostFolders: allowed.folders };
  throw new TollgateError(
    'package_unavailable',
    `The command "${program.command}" is no longer allowed. The operator allows it under [mcp_servers.commands] in tollgate.toml.`,
  );
}
