import { readJson } from '../../base/json.ts';
import type { Parts } from '../../base/parts.ts';
import { partsOf } from '../../credentials/aws.ts';
import { HOW_TO_GRANT, inWords, refuseIn } from '../../credentials/known-values/refuse.ts';
import { Scrubber } from '../../credentials/scrubber/scrubber.ts';
import { REDACTED } from '../../credentials/scrubber/values.ts';
import type { EnvironmentConfig } from '../environments/config.ts';
import { boundSecretsOf, type PlaceholderParts } from './placeholders.ts';
import type { SessionRow } from './rows.ts';

type InputParts = PlaceholderParts & Parts<'knownValues'>;

// What people send into a session. A secret that it was granted becomes its placeholder, with which a request works.

interface Cleaned<Input> {
  clean: Input;
  /** For the sender. Undefined if nothing was replaced. */
  notice: string | undefined;
}

/** A known value that the session was not granted is redacted. */
export async function cleanPrompt(
  parts: InputParts,
  session: SessionRow,
  prompt: string,
): Promise<Cleaned<string>> {
  const known = await parts.knownValues.of(session.workspace_id);
  const names = known.namesIn(prompt);
  if (names.length === 0) return { clean: prompt, notice: undefined };
  const granted = await toPlaceholders(parts, session);
  return {
    clean: granted.and(known).text(prompt),
    notice: noticeOf('The prompt', names, granted.namesIn(prompt)),
  };
}

/** A known value that the session was not granted is refused, since the command would do something else without it. */
export async function cleanCommand<Request extends object>(
  parts: InputParts,
  session: SessionRow,
  request: Request,
): Promise<Cleaned<Request>> {
  const known = await parts.knownValues.of(session.workspace_id);
  if (known.json(request) === request) return { clean: request, notice: undefined };
  const granted = await toPlaceholders(parts, session);
  const clean = granted.json(request);
  refuseIn(known, clean, `Take it out. ${HOW_TO_GRANT}`);
  const names = granted.namesIn(JSON.stringify(request));
  return { clean, notice: noticeOf('The command', names, names) };
}

/** The session as its sandbox may see it: a value in its environment may have been stored since it began. */
export async function withCleanEnvironment(parts: InputParts, session: SessionRow): Promise<SessionRow> {
  const known = await parts.knownValues.of(session.workspace_id);
  const config: EnvironmentConfig = readJson(session.environment);
  // The gate enforces these, so they must stay as they were written.
  const { network, permissions } = config;
  return {
    ...session,
    environment: JSON.stringify({ ...known.json(config), network, permissions }),
    user_instructions: known.json(session.user_instructions),
  };
}

export async function toPlaceholders(parts: InputParts, session: SessionRow): Promise<Scrubber> {
  const secrets = (await boundSecretsOf(parts, session)).filter(
    ({ mcpServer, value }) => !mcpServer && !value.isCommon,
  );
  return new Scrubber(
    secrets.flatMap(({ name, value, placeholder }) =>
      partsOf(value).map((secret) => ({ secret, standIn: placeholder, name: `the secret ${name}` })),
    ),
  );
}

/** `granted` are those of `names` that became placeholders. */
export function noticeOf(what: string, names: string[], granted: string[]): string {
  const outcome = names.every((name) => granted.includes(name))
    ? 'The sandbox gets a placeholder instead, which works in requests to its hosts.'
    : `The sandbox gets ${granted.length > 0 ? 'a placeholder or ' : ''}${REDACTED} instead. ${HOW_TO_GRANT}`;
  return `${what} held ${inWords(names)}. ${outcome}`;
}
