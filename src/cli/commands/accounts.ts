import { type GlobalOptions, withClient } from '../connection.ts';
import { readSecret } from '../prompts.ts';
import { note, plain, print, printTable } from '../terminal.ts';

export function connect(
  slug: string,
  { alias, ...options }: GlobalOptions & { alias?: string },
): Promise<void> {
  return withClient(options, async (client) => {
    const toolkit = await client.getToolkit(slug);
    if (process.stdin.isTTY) note(toolkit.token_directions ?? '');
    const token = await readSecret(`a ${toolkit.name} token`);
    const { account_id, user_name } = await client.connect(toolkit.slug, { token, alias, verify: true });
    print(plain(`Connected ${toolkit.name}${user_name ? ` as ${user_name}` : ''} (${account_id}).`));
    if (!user_name) note(`${toolkit.name} did not say whose token it is, so it is unchecked.`);
  });
}

export async function list(options: GlobalOptions): Promise<void> {
  const accounts = await withClient(options, (client) => client.listAccounts());
  printTable(
    ['ID', 'APP', 'USER', 'ALIAS', 'STATUS'],
    accounts.map(({ account_id, toolkit, user_name, alias, status }) => [
      account_id,
      toolkit,
      user_name ?? '',
      alias ?? '',
      status,
    ]),
    'No accounts yet. Add one with: tollgate connect github',
  );
}

export async function disconnect(accountId: string, options: GlobalOptions): Promise<void> {
  const { message } = await withClient(options, (client) => client.disconnect(accountId));
  print(plain(`Disconnected. ${message}`));
}
