import { type OutputOptions, printList, report } from './output.ts';

export function listClients(options: OutputOptions): Promise<void> {
  return report(
    options,
    (client) => client.mcpClients.list(),
    (clients) =>
      printList(
        clients,
        {
          ID: ({ id }) => id,
          NAME: ({ name }) => name,
          'PUBLISHED BY': ({ published_by }) => published_by ?? 'unverified',
          ENVIRONMENT: ({ environment_name }) => environment_name,
          ...(clients.some(({ person_id }) => person_id) && { PERSON: ({ person_email }) => person_email }),
          ACTIVE: ({ active_at }) => active_at ?? 'never',
        },
        'No MCP client is connected. To connect one, give it the URL that the dashboard shows under MCP clients.',
      ),
  );
}

export function revokeClient(id: string, options: OutputOptions): Promise<void> {
  return report(
    options,
    (client) => client.mcpClients.revoke(id),
    () => `Revoked ${id}.`,
  );
}
