import { TAKES_NEW_SESSION } from '../../../base/errors.ts';
import { environmentOf } from '../placeholders.ts';
import { agentSandbox, quotaOf, type SessionSandboxParts } from '../sandbox.ts';
import type { Preparation, PreparationParts } from './preparation.ts';

export type SetupParts = PreparationParts & SessionSandboxParts;

export async function runSetup(parts: SetupParts, preparation: Preparation): Promise<void> {
  const { session } = preparation;
  for (const command of environmentOf(session).setup ?? []) {
    await preparation.announce(`$ ${command}`);
    const sandbox = await agentSandbox(parts, session, { command: ['/bin/sh', '-ec', command] });
    await preparation.run({
      spec: { ...sandbox, disk: quotaOf(parts.limits, session.id) },
      what: `The setup command "${command}"`,
      code: 'setup_failed',
      advise: () => `Fix the project or the environment's setup. ${TAKES_NEW_SESSION}`,
    });
  }
}
