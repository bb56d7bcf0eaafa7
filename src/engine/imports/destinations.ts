import type { Database } from '../../base/database/database.ts';
import { TollgateError } from '../../base/errors.ts';
import type { About } from '../openapi/compiled.ts';
import { withoutQuery } from './fetch.ts';

/** Everywhere that a credential of this scheme is sent, and the form in which it is held. */
function destinationOf({ baseUrl, auth }: About, scheme: string): string {
  const method = auth.find((each) => each.scheme === scheme);
  return JSON.stringify([
    baseUrl,
    method?.scheme,
    method && 'keys' in method && method.keys.map(({ field }) => field),
    method && 'tokenUrl' in method && method.tokenUrl,
    method && 'revocation' in method && method.revocation?.url,
  ]);
}

/** People gave their credentials to one app. An import must never be the way to send them to another. */
export async function refuseMovingCredentials(
  db: Database,
  workspaceId: string,
  before: About | undefined,
  after: About,
): Promise<void> {
  const { slug } = after;
  const owner = { workspace_id: workspaceId, toolkit: slug };
  const held = await db
    .selectFrom('accounts')
    .select('auth_scheme')
    .where((row) => row.and(owner))
    .where('sealed_credential', 'is not', null)
    .union(
      db
        .selectFrom('auth_configs')
        .select('auth_scheme')
        .where((row) => row.and(owner))
        .where('sealed_client', 'is not', null),
    )
    .execute();
  const moved = held.find(
    ({ auth_scheme }) => !before || destinationOf(before, auth_scheme) !== destinationOf(after, auth_scheme),
  );
  if (!moved) return;
  if (!before) {
    throw new TollgateError(
      'in_use',
      `Credentials of an earlier toolkit "${slug}" remain, and would be sent to this one. Delete its auth configs, or give another slug.`,
    );
  }
  const change =
    before.baseUrl === after.baseUrl
      ? `how or where its ${moved.auth_scheme} credentials are sent`
      : `its address from ${withoutQuery(before.baseUrl)} to ${withoutQuery(after.baseUrl)}`;
  throw new TollgateError(
    'in_use',
    `"${slug}" has accounts or an OAuth app, and this import would change ${change}. Give the same address and auth as before, or another slug, or first run: tollgate toolkits delete ${slug}`,
  );
}
