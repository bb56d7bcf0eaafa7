import type { Tollgate } from '../../client/index.ts';
import type { InvitedPerson, Person } from '../../tenancy/people/wire.ts';
import { cancelled } from '../exit.ts';
import { agrees } from '../prompts.ts';
import { note, plain, print } from '../terminal.ts';
import { type OutputOptions, printList, report, reportList } from './output.ts';

interface PeopleOptions extends OutputOptions {
  workspace?: string;
}

const ROLES = { admin: 'an admin', member: 'a member' };

export function add(
  email: string,
  options: PeopleOptions & { role: Person['role']; name?: string },
): Promise<void> {
  const { role, name, workspace } = options;
  return reportInvitation(options, ({ people }) =>
    people.create({ email, role, name, workspace_id: workspace }),
  );
}

export function invite(person: string, options: PeopleOptions): Promise<void> {
  return reportInvitation(options, ({ people }) =>
    people.invite(person, { workspace_id: options.workspace }),
  );
}

function reportInvitation(
  options: PeopleOptions,
  ask: (client: Tollgate) => Promise<InvitedPerson>,
): Promise<void> {
  return report(
    options,
    async (client, isOwnServer) => {
      const invited = await ask(client);
      if (isOwnServer) {
        note(
          `No server is running for the link to reach. Start one with "tollgate serve", and then run: tollgate people invite ${invited.email}`,
        );
      }
      return invited;
    },
    ({ email, role, signed_in_at, invitation }) => {
      print(invitation.url);
      note(
        `Send that link to ${email}, who is ${ROLES[role]}. It works once, until ${invitation.expires_at}.`,
      );
      if (signed_in_at === null) return;
      note(
        'They have signed in before. Unless they sign in through a provider, accepting it ends their keys, MCP clients and personal accounts.',
      );
    },
  );
}

export function list(options: PeopleOptions): Promise<void> {
  return reportList(
    options,
    (client) => client.people.list({ workspace_id: options.workspace }),
    {
      EMAIL: ({ email }) => email,
      NAME: ({ name }) => name,
      ROLE: ({ role }) => role,
      'LAST SIGN-IN': ({ signed_in_at }) => signed_in_at ?? 'never',
      ID: ({ id }) => id,
    },
    'Nobody has been added. Add someone with: tollgate people add EMAIL',
  );
}

export function role(person: string, role: Person['role'], options: PeopleOptions): Promise<void> {
  return report(
    options,
    (client) => client.people.update(person, { role, workspace_id: options.workspace }),
    ({ email }) => `${email} is ${ROLES[role]}.`,
  );
}

export function remove(person: string, options: PeopleOptions & { yes?: boolean }): Promise<void> {
  const where = { workspace_id: options.workspace };
  let email = person;
  return report(
    options,
    async ({ people }) => {
      const found = await people.get(person, where);
      email = found.email;
      if (!options.yes && process.stdin.isTTY) {
        note(
          'Their sign-ins, keys, MCP clients, personal accounts, sessions, jobs and deployments stop, and their triggers are paused.',
        );
        if (!(await agrees(`Remove ${email}?`, false))) throw cancelled();
      }
      return people.remove(found.id, where);
    },
    ({ remaining_keys }) => {
      print(plain(`Removed ${email}. Their sessions are paused, and keep their files.`));
      if (remaining_keys.length === 0) return;
      print('They made these keys, which still work:');
      printList(
        remaining_keys,
        {
          ID: ({ id }) => id,
          NAME: ({ name }) => name,
          KIND: ({ kind }) => kind,
          PERSON: ({ person_email }) => person_email ?? 'nobody',
        },
        '',
      );
      note(
        `Replace each, and end it with: tollgate keys revoke ID${options.workspace ? ` --workspace ${options.workspace}` : ''}`,
      );
    },
  );
}
