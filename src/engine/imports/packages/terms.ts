import { invalidField } from '../../../base/errors.ts';
import type { Parts } from '../../../base/parts.ts';
import { refuseKnownValues } from '../../../credentials/known-values/refuse.ts';
import { isBuiltInHost } from '../../../egress/bindings.ts';
import type { PackagedServerSpec } from '../../toolkit/mcp-server.ts';
import type { Importer } from '../imports.ts';
import { isCredential, optionsIn } from './credentials.ts';

const USUAL_HEADERS = ['authorization', 'x-api-key'];
const MAX_VARIABLES = 100;
const USE_KEY_VARIABLE = `Name a variable in key_variable, and connect an account with the key. Where an argument or another variable needs the key, write that name as \${NAME}.`;

/** What the admin gives a packaged server, once it is checked: its arguments, variables, key and hosts. */
export async function termsOf(
  parts: Parts<'knownValues' | 'mcpServers'>,
  { workspaceId, request }: Importer,
): Promise<Pick<PackagedServerSpec, 'args' | 'variables' | 'key' | 'network'>> {
  const { args = [], variables = {}, key_variable, key_header } = request;
  const hosts = [...new Set(request.hosts?.map((host) => host.toLowerCase()))].sort();
  const unused = (['auth', 'client_id', 'client_secret'] as const).find(
    (field) => request[field] !== undefined,
  );
  if (unused)
    throw invalidField(unused, 'has no effect with a packaged server. Use key_variable and key_header.');
  if (key_header && !key_variable)
    throw invalidField('key_header', 'has no effect without key_variable. Add that.');
  if (key_variable && hosts.length === 0)
    throw invalidField(
      'hosts',
      'is missing. Name the hosts that the key may be sent to, such as api.example.com.',
    );
  if (hosts.some((host) => isBuiltInHost(host.replace(/:\d+$/, ''))))
    throw invalidField('hosts', "names one of Tollgate's own hosts, which no package may reach. Remove it.");

  const names = Object.keys(variables);
  if (names.length > MAX_VARIABLES) throw invalidField('variables', `must be at most ${MAX_VARIABLES}.`);
  const fixed = [...names, key_variable ?? ''].find((name) => parts.mcpServers.fixedVariables.includes(name));
  if (fixed)
    throw invalidField(
      fixed === key_variable ? 'key_variable' : `variables.${fixed}`,
      'is set by the sandbox itself, and cannot be changed.',
    );
  if (key_variable && names.includes(key_variable))
    throw invalidField(
      `variables.${key_variable}`,
      'is the key_variable, which gets a placeholder. Remove it.',
    );

  await refuseKnownValues(parts, workspaceId, { args, variables }, USE_KEY_VARIABLE);
  const settings = [
    ...Object.entries(variables).map(([name, value]) => ({ field: `variables.${name}`, name, value })),
    ...optionsIn(args).map((option, at) => ({ field: `args[${at}]`, ...option })),
  ];
  for (const { field, name, value } of settings) {
    if (isCredential(name, value.replaceAll(`\${${key_variable}}`, '')))
      throw invalidField(
        field,
        `looks like a credential, which must not reach a sandbox. ${USE_KEY_VARIABLE}`,
      );
  }
  const headers = key_header ? [key_header.toLowerCase()] : USUAL_HEADERS;
  return {
    args,
    variables,
    ...(key_variable && { key: { variable: key_variable, headers } }),
    network: { hosts },
  };
}
