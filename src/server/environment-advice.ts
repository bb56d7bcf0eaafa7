// What the CLI needs to know about environments and this machine, without starting a server.
import type { AllParts } from '../base/parts.ts';
import { validate } from '../base/validation.ts';
import { type EnvironmentConfig, environmentConfigSchema } from '../platform/environments/config.ts';
import { chooseToolchain } from '../platform/environments/toolchains/choose.ts';
import { installedInHome, installedInSystem } from '../platform/environments/toolchains/installed.ts';
import { howToInstall } from '../platform/environments/toolchains/kinds.ts';
import { splitName } from '../platform/environments/toolchains/wanted.ts';

/** Whether environment.toml may have these settings. */
export function areValidSettings(settings: object): boolean {
  return environmentConfigSchema.safeParse({ name: 'any', harness: 'command', ...settings }).success;
}

/** A file's settings as a server would save them, with their defaults. */
export function environmentConfigOf(document: unknown): EnvironmentConfig {
  return validate(environmentConfigSchema, document);
}

/** What a session of the user's own server would get for a name such as "node@20". */
export async function describeToolchain(wanted: string, variables: AllParts['variables']): Promise<string> {
  const { name, version } = splitName(wanted);
  const installed = await Promise.all([installedInHome(name, variables), installedInSystem(wanted)]);
  const chosen = await chooseToolchain(wanted, installed.flat(), variables);
  return chosen
    ? `${wanted}: ${chosen.version}, in ${chosen.folder}`
    : `${wanted}: not found on this machine. ${howToInstall(name, version)}`;
}
