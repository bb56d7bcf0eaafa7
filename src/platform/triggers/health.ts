import { codeOf, TollgateError } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import { workspaceUser } from '../../engine/accounts/accounts.ts';
import { accountFor } from '../../engine/triggers/account.ts';
import type { TriggerInstanceRow } from '../../engine/triggers/rows.ts';
import { triggerType } from '../../engine/triggers/types.ts';
import { type CheckEnvironmentParts, checkEnvironment } from '../environments/check-environment.ts';
import { savedRecipe } from '../environments/environments.ts';
import { toolConfigOf } from '../integrations/built-in/config.ts';
import { refusePersonalAccounts } from './personal-accounts.ts';
import type { TriggerRow } from './rows.ts';
import { removedMakerOf } from './triggers.ts';

export type HealthParts = CheckEnvironmentParts & Parts<'installer'>;

/** Why the trigger cannot work, as far as that can be told now and without asking any app. */
export async function obstacleTo(
  parts: HealthParts,
  trigger: TriggerRow,
  instance: TriggerInstanceRow | undefined,
): Promise<TollgateError | undefined> {
  try {
    await checkStart(parts, trigger);
    if (instance) await checkAccount(parts, trigger, instance);
    return undefined;
  } catch (error) {
    if (error instanceof TollgateError && error.status < 500) return error;
    throw error;
  }
}

async function checkStart(parts: HealthParts, trigger: TriggerRow): Promise<void> {
  const { name, workspace_id, environment_id } = trigger;
  const maker = await removedMakerOf(parts.db, trigger);
  if (maker) {
    const message = `${maker.email} made it, and was removed from the workspace. Read its prompt, and take it over with: tollgate triggers resume ${name}`;
    throw new TollgateError('person_removed', message);
  }
  const { config } = await savedRecipe(parts.db, workspace_id, environment_id).catch((error) => {
    if (codeOf(error) !== 'not_found') throw error;
    const message = `Its environment was deleted. Edit the trigger and choose another: tollgate triggers update ${name} --environment NAME`;
    throw new TollgateError('not_found', message);
  });
  refusePersonalAccounts(config);
  await checkEnvironment(parts, workspace_id, config, { isSaved: true });
  parts.installer.programsOf(config.harness);
  const tools = config.tools?.composio;
  if (tools?.connected_accounts && parts.composio.backend !== 'hosted') {
    await toolConfigOf(parts, workspaceUser(workspace_id), tools);
  }
}

async function checkAccount(
  parts: Parts<'db' | 'accounts' | 'catalogs'>,
  { name, workspace_id, account_holder }: TriggerRow,
  { slug, account_id }: TriggerInstanceRow,
): Promise<void> {
  const { toolkit } = triggerType(await parts.catalogs.of(workspace_id), slug);
  if (await parts.db.selectFrom('accounts').select('id').where('id', '=', account_id).executeTakeFirst()) {
    await accountFor(parts, workspaceUser(workspace_id), toolkit, account_id);
    return;
  }
  const again = account_holder
    ? `Connect the same user again with: tollgate connect ${toolkit.slug}. Or edit`
    : `If no other is connected, run: tollgate connect ${toolkit.slug}. Then edit`;
  throw new TollgateError(
    'no_connected_account',
    `Its ${toolkit.name} account was disconnected. ${again} the trigger and choose an account: tollgate triggers update ${name} --account ID`,
  );
}
