import { getCACertificates } from 'node:tls';
import type { Limits } from '../../base/limits.ts';
import type { Parts } from '../../base/parts.ts';
import {
  type DiskQuota,
  HOME_DIR,
  PROGRAMS_DIR,
  type SandboxSpec,
  WORKSPACE_DIR,
} from '../../sandbox/driver.ts';
import { downloadRoots } from '../environments/registries.ts';
import { runtimeFiles, sandboxVariables } from '../environments/runtimes.ts';
import { MCP_CONFIG } from '../harnesses/harness.ts';
import { backendOf } from '../integrations/backends.ts';
import { type Addition, combine } from './additions.ts';
import { type GateParts, gateFor } from './gate.ts';
import { gitAddition } from './git/settings.ts';
import { imageAddition } from './image.ts';
import { packageManagersAddition } from './package-managers.ts';
import { environmentOf, grantedVariables, mcpConfigOf, mcpServersOf } from './placeholders.ts';
import { volumesOfResult } from './preparation/setup/rows.ts';
import type { SessionRow } from './rows.ts';
import { toolchainsAddition } from './toolchains.ts';
import { userInstructionsAddition } from './user-instructions.ts';

export type SessionSandboxParts = GateParts & Parts<'images' | 'proxy' | 'sandboxes' | 'toolchains'>;

const USUAL_PATH = [PROGRAMS_DIR, '/usr/local/bin', '/usr/bin', '/bin'];

const DEFAULT_VARIABLES = {
  USER: 'agent',
  SHELL: '/bin/bash',
  LANG: 'C.UTF-8',
};

const ADDITIONS: ((parts: SessionSandboxParts, session: SessionRow) => Addition | Promise<Addition>)[] = [
  imageAddition,
  toolchainsAddition,
  packageManagersAddition,
  gitAddition,
  (_parts, session) => userInstructionsAddition(session),
];

export function volumesOf(sessionId: string): Record<'home' | 'workspace' | 'baseline', string> {
  return {
    home: `${sessionId}-home`,
    workspace: `${sessionId}-workspace`,
    baseline: `${sessionId}-baseline`,
  };
}

/** For the two volumes that the agent can write. */
export function quotaOf({ sandbox_disk_bytes }: Limits, sessionId: string): DiskQuota {
  const { home, workspace } = volumesOf(sessionId);
  return {
    volumes: [workspace, home],
    limitBytes: sandbox_disk_bytes,
    setting: 'limits.sandbox_disk_bytes',
    files: "The session's files",
    remedy: `Delete some with "tollgate exec --session ${sessionId} -- rm PATH"`,
  };
}

interface Launch {
  command: string[];
  /** The environment's own variables outrank these. */
  env?: Record<string, string>;
  programs?: Record<string, string>;
}

/** The sandbox of a run or an exec: the session's files, its placeholders, and its gate. */
export async function agentSandbox(
  parts: SessionSandboxParts,
  session: SessionRow,
  launch: Launch,
): Promise<SandboxSpec> {
  // An agent does not work without the tools that its environment promised.
  if (session.hosted_mcp_url) backendOf(parts, session).keyOf(session);
  const { home, workspace } = volumesOf(session.id);
  const { env, network } = environmentOf(session);
  const { path, ...added } = combine(await Promise.all(ADDITIONS.map((add) => add(parts, session))));
  const variables = {
    ...DEFAULT_VARIABLES,
    PATH: [...new Set([...path, ...USUAL_PATH])].join(':'),
    ...added.env,
    ...launch.env,
    ...env,
    ...grantedVariables(session),
  };
  // A tunnelled host shows its own certificate, so its clients need the CAs that the server trusts too.
  const otherAuthorities = network.tunnel.length > 0 ? getCACertificates() : [];
  const hosts = await namedHosts(parts, session);
  return {
    ...added,
    ...launch,
    image: added.image && { ...added.image, ...changesToImage(session) },
    cwd: WORKSPACE_DIR,
    env: sandboxVariables(variables, hosts),
    volumes: { [HOME_DIR]: home, [WORKSPACE_DIR]: workspace },
    disk: { ...quotaOf(parts.limits, session.id), mayStartOverLimit: true },
    etcFiles: {
      [MCP_CONFIG.underEtc]: `${JSON.stringify(mcpConfigOf(session), null, 2)}\n`,
      ...added.etcFiles,
      ...runtimeFiles(parts.proxy.caCertificate, otherAuthorities),
    },
    namedHosts: hosts,
    onEgress: parts.proxy.connectionHandlerFor(gateFor(parts, session)),
  };
}

function changesToImage({ setup_result_id: id }: SessionRow): Partial<SandboxSpec['image']> {
  return id === null ? {} : { changes: { volume: volumesOfResult(id).system, areWritable: false } };
}

/** Every host that the session's environment names, directly or through a secret or an MCP server. */
export async function namedHosts(parts: Parts<'secrets'>, session: SessionRow): Promise<string[]> {
  const { secrets, network, repositories = [] } = environmentOf(session);
  const stored = await parts.secrets.bindings(session.workspace_id);
  const bound = secrets.flatMap((name) => stored.get(name) ?? []).map(({ host }) => host);
  const registries = downloadRoots(network).map(({ host }) => host);
  return [
    ...network.allow,
    ...registries,
    ...bound,
    ...repositories.map(({ url }) => new URL(url).host),
    ...mcpServersOf(session).map(({ url }) => url.host),
  ];
}
