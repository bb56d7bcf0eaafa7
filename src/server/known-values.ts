import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import type { Expression, ExpressionBuilder, SqlBool } from 'kysely';
import { DATA_FILES } from '../base/data-folder.ts';
import type { Tables } from '../base/database/tables.ts';
import type { AllParts } from '../base/parts.ts';
import { basicPair } from '../credentials/credential.ts';
import type { SourceName } from '../credentials/known-values/changes.ts';
import type { KnownValue, Source } from '../credentials/known-values/known-values.ts';
import { Secret, type SecretFields } from '../credentials/secret.ts';
import type { AccountRow } from '../engine/accounts/rows.ts';
import type { Toolkit } from '../engine/toolkit/toolkit.ts';
import { signingSecretOf } from '../engine/triggers/inbound.ts';
import { Webhooks } from '../webhooks/store.ts';
import type { Config } from './config.ts';

/** Every table that holds a workspace's credentials. If two hold the same value, the later table gives its name. */
export function sourcesOf(getParts: () => AllParts): Record<SourceName, Source> {
  return {
    async webhooks(...wanted) {
      const rows = await getParts().db.selectFrom('webhooks').selectAll().where(isWanted(wanted)).execute();
      const webhooks = new Webhooks(getParts());
      return openLazily(rows, (row) => named(`the signing secret of ${row.id}`, webhooks.secretsOf(row)));
    },
    async inbound_webhooks(...wanted) {
      const { db, vault } = getParts();
      const rows = await db.selectFrom('inbound_webhooks').selectAll().where(isWanted(wanted)).execute();
      return openLazily(rows, (row) =>
        named(`the webhook secret of ${row.account_id}`, [signingSecretOf(vault, row)]),
      );
    },
    async auth_configs(...wanted) {
      const { db, authConfigs } = getParts();
      const rows = await db.selectFrom('auth_configs').selectAll().where(isWanted(wanted)).execute();
      return openLazily(rows, (row) =>
        named(`the client secret of the ${row.toolkit} OAuth app`, [authConfigs.ownClientOf(row)?.secret]),
      );
    },
    async accounts(...wanted) {
      const { db, catalogs, accounts } = getParts();
      const rows = await db.selectFrom('accounts').selectAll().where(isWanted(wanted)).execute();
      if (rows.length === 0) return [];
      const catalog = await catalogs.current(wanted[0]);
      return openLazily(rows, (row) =>
        named(
          `the credential of the ${row.toolkit} account ${row.id}`,
          privateFields(row, accounts.valuesOf(row), catalog.findToolkit(row.toolkit)),
        ),
      );
    },
    secrets: async (workspaceId) =>
      openLazily(await getParts().secrets.everyValue(workspaceId), (open) => open()),
  };
}

function isWanted([workspaceId, ids]: Parameters<Source>) {
  return (row: ExpressionBuilder<Tables, never>): Expression<SqlBool> => {
    const owned = row as unknown as ExpressionBuilder<Tables, SourceName>;
    return owned.and([owned('workspace_id', '=', workspaceId), ...(ids ? [owned('id', 'in', ids)] : [])]);
  };
}

/** Opens each row only when its turn comes, since that is most of the work. */
function* openLazily<Row>(rows: Row[], open: (row: Row) => KnownValue[]): Generator<KnownValue> {
  for (const row of rows) {
    try {
      yield* open(row);
    } catch {
      // A damaged row fails where it is used, and must not stop the rest of its workspace.
    }
  }
}

/** All but the fields that are known to be public, so that a new kind of field is private. */
function privateFields(
  { auth_scheme }: AccountRow,
  { client_id: _public, site_id: _site, oauth_provider: _provider, ...values }: SecretFields,
  toolkit: Toolkit | undefined,
): Secret[] {
  for (const { name } of toolkit?.hostFields ?? []) delete values[name];
  if (auth_scheme !== 'BASIC' || !values.password?.length) return Object.values(values);
  return [values.password, basicPair(values)];
}

function named(name: string, values: (Secret | string | undefined)[]): KnownValue[] {
  return values.flatMap((value) =>
    value ? { name, secret: typeof value === 'string' ? new Secret(value) : value } : [],
  );
}

/** The variables in which the operator gives credentials. */
export function secretVariableNames({ search, sign_in, workbench, toolkits }: Config): string[] {
  return [
    'TOLLGATE_API_KEY',
    'TOLLGATE_METRICS_TOKEN',
    'COMPOSIO_API_KEY',
    'PGPASSWORD',
    search.api_key_env,
    sign_in?.client_secret_env,
    workbench.llm?.api_key_env,
    ...Object.values(toolkits).flatMap((table) => [table.client_secret_env, table.api_key_env]),
  ].flatMap((name) => name || []);
}

/** The server's own credentials, which are known in every workspace. */
export function operatorValues(
  config: Config,
  variables: AllParts['variables'],
  dataDir: string,
  masterKey: Secret,
): KnownValue[] {
  return [
    ...secretVariableNames(config).flatMap((name) =>
      named(`the server's ${name}`, [variables[name]?.trim()]),
    ),
    ...named("the server's master key", [masterKey]),
    ...named("the server's database password", passwordsIn(variables.TOLLGATE_DATABASE_URL)),
    ...named("the password of the server's proxy", [config.outbound.proxy?.password]),
    // The operator may have chosen it, and then it has no shape to be found by.
    ...named('a Tollgate key', [operatorKeyIn(dataDir)]),
  ];
}

function passwordsIn(url = ''): string[] {
  const passwords = [/^[^/]*\/\/[^:/]*:([^/]*)@/, /[?&]password=([^&]*)/].flatMap(
    (place) => place.exec(url.trim())?.[1] ?? [],
  );
  return passwords.flatMap((password) => [password, percentDecode(password)]);
}

function operatorKeyIn(dataDir: string): string | undefined {
  try {
    return readFileSync(join(dataDir, DATA_FILES.operatorKey), 'utf8').trim();
  } catch {
    return undefined;
  }
}
