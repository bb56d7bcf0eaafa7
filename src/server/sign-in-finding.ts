import { systemClock } from '../base/clock.ts';
import { messageOf } from '../base/errors.ts';
import { Outbound } from '../base/outbound/outbound.ts';
import { splitVariables } from '../credentials/variables.ts';
import type { Finding } from '../sandbox/driver.ts';
import { CALLBACK_PATH, IdentityProvider } from '../tenancy/provider/provider.ts';
import type { Config } from './config.ts';
import { secretVariableNames } from './known-values.ts';

const DEFAULT_URL = 'http://127.0.0.1:4700';

/** Asks the sign-in provider, if there is one. A problem is a warning, since keys work and agents run without it. */
export async function checkSignIn(config: Config, variables: NodeJS.ProcessEnv): Promise<Finding[]> {
  const { sign_in: settings, limits } = config;
  if (!settings) return [];
  const name = 'sign-in';
  const publicUrl = config.public_url?.replace(/\/+$/, '') ?? DEFAULT_URL;
  const outbound = new Outbound(config.outbound);
  const parts = { clock: systemClock, limits, outbound, publicUrl };
  try {
    await new IdentityProvider(
      { ...parts, ...splitVariables(variables, secretVariableNames(config)) },
      settings,
    ).check();
  } catch (error) {
    return [
      { name, status: 'warning', detail: `Nobody can sign in at ${settings.issuer}.`, fix: messageOf(error) },
    ];
  } finally {
    await outbound.close();
  }
  const detail = `${settings.issuer}, which must allow the redirect URI ${publicUrl}${CALLBACK_PATH}`;
  if (config.public_url) return [{ name, status: 'ok', detail }];
  return [
    {
      name,
      status: 'warning',
      detail,
      fix: 'Set public_url to the address at which people reach this server.',
    },
  ];
}
