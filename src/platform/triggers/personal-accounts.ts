import { TollgateError } from '../../base/errors.ts';
import type { EnvironmentConfig } from '../environments/config.ts';
import { usesPersonalAccounts } from '../integrations/tool-settings.ts';

/** An admin could edit the environment and have it run as the trigger's maker, who would not even be there. */
export function refusePersonalAccounts(config: EnvironmentConfig): void {
  if (!usesPersonalAccounts(config)) return;
  throw new TollgateError(
    'unsupported_setting',
    `The environment "${config.name}" has accounts = "personal", and a trigger runs with no person there to act as. Choose an environment that uses the workspace's accounts.`,
    { param: 'environment_id' },
  );
}
