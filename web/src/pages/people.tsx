import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { InvitedPerson, Person } from '../../../src/tenancy/people/wire.ts';
import type { ApiKey } from '../../../src/tenancy/wire.ts';
import { api } from '../api.ts';
import { FormButton } from '../components/dialog.tsx';
import { Field, Select, type Values } from '../components/form.tsx';
import { Page } from '../components/page.tsx';
import { Empty } from '../components/states.tsx';
import { PagedTable } from '../components/table.tsx';
import { Badge, Copyable, Time } from '../components/values.tsx';
import { useList } from '../queries.ts';

type Role = Person['role'];

const ROLES: [role: Role, text: string][] = [
  ['member', 'Member: works in their own sessions'],
  ['admin', 'Admin: sees and manages the whole workspace'],
];

interface Removal {
  email: string;
  keys: ApiKey[];
}

export function PeoplePage(): ReactNode {
  // A removed person's row is gone, with its dialog, so the page itself names the keys that they left.
  const [removals, setRemovals] = useState<Removal[]>([]);
  return (
    <Page title="People" about="Who can sign in to this workspace as themselves." actions={<AddPerson />}>
      {removals.map(({ email, keys }) => (
        <p key={email} className="notice warn" role="status">
          <span>
            {email} made keys that still work: <strong>{keys.map(({ name }) => name).join(', ')}</strong>.
            Replace and revoke them under <Link href="/keys">API keys</Link>.
          </span>
        </p>
      ))}
      <PagedTable
        label="People"
        list={useList('GET /v1/people')}
        empty={
          <Empty icon="person" title="Nobody has been added">
            Add people once you share this server. Each then has their own sessions, keys and accounts.
          </Empty>
        }
        columns={{
          Person: ({ email, name }) => (
            <>
              <strong>{email}</strong> {name && <small>{name}</small>}
            </>
          ),
          Role: ({ role }) => <Badge>{role}</Badge>,
          'Last sign-in': ({ signed_in_at }) => (signed_in_at ? <Time at={signed_in_at} /> : 'Never'),
        }}
        actions={(person) => (
          <>
            <EditPerson person={person} />
            <InviteAgain person={person} />
            <RemovePerson person={person} onKeysLeft={(left) => setRemovals((known) => [...known, left])} />
          </>
        )}
      />
    </Page>
  );
}

function AddPerson(): ReactNode {
  return (
    <FormButton
      label="Add person"
      verb="Add"
      look="primary"
      action={({ email = '', role, name }) =>
        api.call('POST /v1/people', {}, { email, role: role as Role, name })
      }
      outcome={(invited) => <InvitationLink {...invited} />}
    >
      <Field
        name="email"
        type="email"
        label="Email"
        hint="No mail is sent. You get a link to pass on."
        required
      />
      <Field name="name" label="Name" />
      <Select name="role" label="Role" defaultValue="member" options={ROLES} required />
    </FormButton>
  );
}

function EditPerson({ person: { id, email, name, role } }: { person: Person }): ReactNode {
  const save = (values: Values): Promise<Person> =>
    api.call('PATCH /v1/people/{id}', { id }, { name: values.name ?? null, role: values.role as Role });
  return (
    <FormButton label="Edit" title={`Edit ${email}`} verb="Save" action={save}>
      <Field name="name" label="Name" defaultValue={name ?? ''} />
      <Select
        name="role"
        label="Role"
        hint="Their sign-ins and keys follow at once."
        defaultValue={role}
        options={ROLES}
        required
      />
    </FormButton>
  );
}

function InviteAgain({ person: { id, email, signed_in_at } }: { person: Person }): ReactNode {
  return (
    <FormButton
      label="Invite"
      title={`Make a new link for ${email}?`}
      verb="Make link"
      action={() => api.call('POST /v1/people/{id}/invitations', { id }, {})}
      outcome={(invited) => <InvitationLink {...invited} />}
    >
      <p>Their last link stops working.</p>
      {signed_in_at && (
        <p>
          They have signed in before. Unless they sign in through a provider, accepting the link ends their
          earlier sign-ins, keys, MCP clients and personal accounts.
        </p>
      )}
    </FormButton>
  );
}

function InvitationLink({ email, invitation }: InvitedPerson): ReactNode {
  return (
    <>
      <p>
        Send this link to {email}, and to nobody else. It works once, within seven days, and is never shown
        again.
      </p>
      <Copyable text={invitation.url} />
    </>
  );
}

function RemovePerson({
  person: { id, email },
  onKeysLeft,
}: {
  person: Person;
  onKeysLeft(removal: Removal): void;
}): ReactNode {
  async function remove(): Promise<void> {
    const { remaining_keys: keys } = await api.call('DELETE /v1/people/{id}', { id });
    if (keys.length > 0) onKeysLeft({ email, keys });
  }
  return (
    <FormButton label="Remove" title={`Remove ${email}?`} verb="Remove" look="danger" action={remove}>
      <ul>
        <li>Their sign-ins, keys and MCP clients stop working at once.</li>
        <li>Their runs, commands, jobs and deployments stop, and their open approvals expire.</li>
        <li>Their personal accounts are disconnected.</li>
        <li>Their triggers are paused until an admin resumes them.</li>
      </ul>
      <p>
        Their sessions cannot go on, but you can still fetch the files. Adding them again brings nothing back.
      </p>
    </FormButton>
  );
}
