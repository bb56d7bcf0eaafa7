import { z } from 'zod';
import { differenceOf, requireBase } from '../../base/conflicts.ts';
import { type Database, durably, lock } from '../../base/database/database.ts';
import { invalidField, notFound } from '../../base/errors.ts';
import { newId } from '../../base/ids.ts';
import { copyJson, readJson } from '../../base/json.ts';
import { tooLarge } from '../../base/limits.ts';
import type { Parts } from '../../base/parts.ts';
import { isAwsCredentials, partsOf } from '../../credentials/aws.ts';
import { noteNewValue } from '../../credentials/known-values/changes.ts';
import type { KnownValue } from '../../credentials/known-values/known-values.ts';
import type { Secret } from '../../credentials/secret.ts';
import type { Binding } from '../../egress/bindings.ts';
import type { BoundSecret } from '../../egress/bound-secrets.ts';
import type { PlaceholderShape } from '../../egress/placeholders.ts';
import { addToHistory } from '../../tenancy/history/history.ts';
import { AWS_PLACEHOLDER, bindingsFitting } from './aws.ts';
import { everySealedValue, keepDeleted, retire, retiredValuesOf } from './retired.ts';
import type { SecretRow } from './rows.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
    secrets: Secrets;
  }
}

export const variableName = z
  .string()
  .regex(
    /^[A-Za-z_]\w{0,127}$/,
    'must be a variable name: letters, digits and "_", such as ANTHROPIC_API_KEY.',
  );

type OpenedSecret = Omit<BoundSecret, 'placeholder'>;

interface SecretSettings {
  bindings?: Binding[] | undefined;
  placeholder?: PlaceholderShape | undefined;
}

const ANTHROPIC = { host: 'api.anthropic.com', path: '/v1' };
const GITHUB = {
  bindings: [{ host: 'api.github.com' }, { host: 'github.com' }, { host: 'uploads.github.com' }],
  // An OAuth token's form, since some clients turn down a classic "ghp_" token.
  placeholder: { prefix: 'gho_', length: 40 },
};

/** The settings that a new secret gets from its name, where it is given none. */
const WELL_KNOWN: ReadonlyMap<string, SecretSettings> = new Map(
  Object.entries({
    ANTHROPIC_API_KEY: { bindings: [{ ...ANTHROPIC, header: 'x-api-key' }] },
    ANTHROPIC_AUTH_TOKEN: { bindings: [ANTHROPIC] },
    CLAUDE_CODE_OAUTH_TOKEN: { bindings: [ANTHROPIC], placeholder: { prefix: 'sk-ant-oat01-' } },
    OPENAI_API_KEY: {
      bindings: [{ host: 'api.openai.com', path: '/v1' }],
      placeholder: { prefix: 'sk-', length: 51 },
    },
    OPENROUTER_API_KEY: {
      bindings: [{ host: 'openrouter.ai', path: '/api/v1' }],
      placeholder: { prefix: 'sk-or-v1-', length: 73 },
    },
    GEMINI_API_KEY: {
      bindings: [{ host: 'generativelanguage.googleapis.com', header: 'x-goog-api-key' }],
      placeholder: { prefix: 'AIza', length: 39 },
    },
    GITHUB_TOKEN: GITHUB,
    GH_TOKEN: GITHUB,
    HF_TOKEN: { bindings: [{ host: 'huggingface.co' }], placeholder: { prefix: 'hf_', length: 37 } },
  }),
);

/** A workspace's secrets, encrypted at rest. Only the proxy opens them. */
export class Secrets {
  readonly #parts: Parts<'db' | 'clock' | 'limits' | 'vault'>;
  #revision = 0;

  constructor(parts: Parts<'db' | 'clock' | 'limits' | 'vault'>) {
    this.#parts = parts;
  }

  /** Goes up when this process changes a secret, so that a cache need not wait to expire. */
  get revision(): number {
    return this.#revision;
  }

  /** Setting a name again rotates its value, and keeps each of its settings unless another is given. */
  async set(
    workspaceId: string,
    name: string,
    value: Secret,
    { bindings: given, placeholder, base_version }: SecretSettings & { base_version?: number | undefined },
  ): Promise<SecretRow> {
    const { db, vault, clock, limits } = this.#parts;
    if (value.length > limits.secret_bytes) throw tooLarge('The secret', limits, 'secret_bytes');
    if (placeholder && partsOf(value).some((part) => part.isIn(placeholder.prefix))) {
      throw invalidField(
        'placeholder.prefix',
        'holds the value, and agents can read it. Give only its start.',
      );
    }
    const changed = {
      sealed_value: vault.seal(value, placeOf(workspaceId, name)),
      updated_at: clock.now(),
      ...(placeholder && { placeholder: JSON.stringify(placeholder) }),
    };
    const wellKnown: SecretSettings | undefined = isAwsCredentials(value)
      ? { placeholder: AWS_PLACEHOLDER }
      : WELL_KNOWN.get(name);
    const row = await durably(db, async (trx) => {
      await lock(trx, `secrets/${workspaceId}`);
      const [former] = await findByNames(trx, workspaceId, [name]);
      if (!former && base_version) throw notFound('secret', name);
      const usual: Binding[] = former ? readJson(former.bindings) : (wellKnown?.bindings ?? []);
      const bindings = bindingsFitting(value, given ?? usual);
      const kept = former && {
        bindings: readJson(former.bindings),
        placeholder: readJson(former.placeholder),
      };
      const wanted = { bindings, placeholder: placeholder ?? kept?.placeholder };
      // The values are not compared, since the answer would confirm a guess.
      const difference = ['+ its value', ...differenceOf(kept, copyJson(wanted))];
      if (former) {
        requireBase(`The secret ${name}`, former, base_version, difference);
        await retire(trx, former, changed.updated_at);
      }
      const version = (former?.version ?? 0) + 1;
      const saved = await trx
        .insertInto('secrets')
        .values({
          id: newId('sec'),
          workspace_id: workspaceId,
          name,
          bindings: JSON.stringify(bindings),
          placeholder: JSON.stringify(wellKnown?.placeholder ?? { prefix: '' }),
          version,
          created_at: changed.updated_at,
          ...changed,
        })
        .onConflict((conflict) =>
          conflict
            .columns(['workspace_id', 'name'])
            .doUpdateSet({ ...changed, bindings: JSON.stringify(bindings), version }),
        )
        .returningAll()
        .executeTakeFirstOrThrow();
      await noteNewValue(trx, 'secrets', saved);
      const action = former ? 'changed' : 'created';
      await addToHistory(trx, { type: 'secret', action, subject: saved, details: difference }, clock.now());
      return saved;
    });
    this.#revision++;
    return row;
  }

  /** Every secret's bindings, by its name. No value is opened. */
  async bindings(workspaceId: string): Promise<Map<string, Binding[]>> {
    const rows = await this.#parts.db
      .selectFrom('secrets')
      .select(['name', 'bindings'])
      .where('workspace_id', '=', workspaceId)
      .orderBy('name')
      .execute();
    return new Map(rows.map(({ name, bindings }) => [name, readJson(bindings)]));
  }

  async placeholderShapes(workspaceId: string, names: string[]): Promise<Map<string, PlaceholderShape>> {
    const rows = await findByNames(this.#parts.db, workspaceId, names);
    return new Map(rows.map(({ name, placeholder }) => [name, readJson(placeholder)]));
  }

  async delete(workspaceId: string, idOrName: string): Promise<SecretRow> {
    const row = await durably(this.#parts.db, async (trx) => {
      await lock(trx, `secrets/${workspaceId}`);
      const secret = await getSecret(trx, workspaceId, idOrName);
      await keepDeleted(trx, secret, this.#parts.clock.now());
      await trx.deleteFrom('secrets').where('id', '=', secret.id).execute();
      await noteNewValue(trx, 'secrets', secret);
      await addToHistory(
        trx,
        { type: 'secret', action: 'deleted', subject: secret },
        this.#parts.clock.now(),
      );
      return secret;
    });
    this.#revision++;
    return row;
  }

  /** The values that the workspace's secrets have or lately had, each to be opened when it is wanted. */
  async everyValue(workspaceId: string): Promise<(() => KnownValue[])[]> {
    const { db, vault, clock } = this.#parts;
    return (await everySealedValue(db, workspaceId, clock.now())).map(
      ({ name, sealed_value, phrase }) =>
        () =>
          partsOf(vault.open(sealed_value, placeOf(workspaceId, name))).map((secret) => ({
            name: `${phrase} ${name}`,
            secret,
          })),
    );
  }

  /** The secrets among `names` that still exist, by name. */
  async open(workspaceId: string, names: string[]): Promise<Map<string, OpenedSecret>> {
    const { db, vault } = this.#parts;
    const rows = await findByNames(db, workspaceId, names);
    const retired = await retiredValuesOf(db, rows);
    return new Map(
      rows.map(({ id, name, sealed_value, bindings }) => {
        const place = placeOf(workspaceId, name);
        const formerValues = retired
          .filter(({ secret_id }) => secret_id === id)
          .map((former) => vault.open(former.sealed_value, place));
        const value = vault.open(sealed_value, place);
        return [name, { name, value, formerValues, bindings: readJson(bindings) }];
      }),
    );
  }
}

export function getSecret(db: Database, workspaceId: string, idOrName: string): Promise<SecretRow> {
  return db
    .selectFrom('secrets')
    .selectAll()
    .where('workspace_id', '=', workspaceId)
    .where((row) => row.or({ id: idOrName, name: idOrName }))
    .executeTakeFirstOrThrow(() => notFound('secret', idOrName));
}

async function findByNames(db: Database, workspaceId: string, names: string[]): Promise<SecretRow[]> {
  if (names.length === 0) return [];
  return db
    .selectFrom('secrets')
    .selectAll()
    .where('workspace_id', '=', workspaceId)
    .where('name', 'in', names)
    .execute();
}

function placeOf(workspaceId: string, name: string): string {
  return `secrets/${workspaceId}/${name}`;
}
