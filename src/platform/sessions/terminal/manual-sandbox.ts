import type { Parts } from '../../../base/parts.ts';
import type { SandboxSpec } from '../../../sandbox/driver.ts';
import { HARNESSES } from '../../harnesses/index.ts';
import { BY_HAND_DIR } from '../../harnesses/launcher.ts';
import { environmentOf, mcpConfigOf } from '../placeholders.ts';
import type { SessionRow } from '../rows.ts';
import { agentSandbox, type SessionSandboxParts } from '../sandbox.ts';

export type ManualSandboxParts = SessionSandboxParts & Parts<'installer'>;

/** The harness, ready for a run or to be typed. Its programs are missing if the server does not have them. */
export function harnessAddition(
  { installer }: Parts<'installer'>,
  session: SessionRow,
): Record<'env' | 'etcFiles' | 'programs', Record<string, string>> {
  const config = environmentOf(session);
  const { harness } = config;
  const { mcpServers } = mcpConfigOf(session);
  const { env, etcFiles } = HARNESSES[harness].launch(config, session.conversation_id, mcpServers);
  return {
    env,
    etcFiles: { ...etcFiles, 'bash.bashrc': String.raw`PS1='\u@\h:\w\$ '` },
    programs: installer.isInstalled(harness) ? installer.programsOf(harness) : {},
  };
}

/** The agent's sandbox for a person's own command, with the harness ready to be typed if the server has it. */
export async function manualSandbox(
  parts: ManualSandboxParts,
  session: SessionRow,
  command: string[],
  terminal: (SandboxSpec['terminal'] & { type: string }) | undefined,
): Promise<SandboxSpec> {
  const { env, etcFiles, programs } = harnessAddition(parts, session);
  const sandbox = await agentSandbox(parts, session, {
    command,
    env: { ...env, ...(terminal && { TERM: terminal.type }) },
    programs,
  });
  if (HARNESSES[environmentOf(session).harness].takesAgentSetup) {
    sandbox.env.PATH = `${BY_HAND_DIR}:${sandbox.env.PATH}`;
  }
  return { ...sandbox, etcFiles: { ...sandbox.etcFiles, ...etcFiles }, terminal };
}
