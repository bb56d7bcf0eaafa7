import { z } from 'zod';
import type { Database } from '../../../base/database/database.ts';
import { findRow } from '../../../base/database/queries.ts';
import { readJson } from '../../../base/json.ts';
import { environmentOf } from '../placeholders.ts';
import type { SessionRow } from '../rows.ts';

const line = z
  .string()
  .trim()
  .min(1)
  .max(250)
  .regex(/^\P{Cc}*$/u, 'must be one line of text.');

export const gitAuthorSchema = z.strictObject({ name: line, email: line });

export type GitAuthor = z.output<typeof gitAuthorSchema>;

const AGENT: GitAuthor = { name: 'Agent', email: 'agent@sandbox.invalid' };
/** The address that Claude Code itself signs with. */
const CLAUDE: GitAuthor = { name: 'Claude', email: 'noreply@anthropic.com' };

export const CO_AUTHOR = 'Co-authored-by';

/** The author of a person's commits, unless they name another. */
export async function authorFor(db: Database, personId: string | null): Promise<GitAuthor | undefined> {
  const person = personId && (await findRow(db, 'people', { id: personId }));
  return person ? { name: line.safeParse(person.name).data ?? person.email, email: person.email } : undefined;
}

/** Who a session's commits are by. With nobody to name, they are the agent's own, and have no trailer. */
export function authorshipOf(session: SessionRow): { author: GitAuthor; trailer?: string } {
  const agent = environmentOf(session).harness === 'claude-code' ? CLAUDE : AGENT;
  if (session.git_author === null) return { author: AGENT };
  return { author: readJson(session.git_author), trailer: `${CO_AUTHOR}: ${agent.name} <${agent.email}>` };
}
