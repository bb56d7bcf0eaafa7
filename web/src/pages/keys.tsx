import type { ReactNode } from 'react';
import type { Body } from '../../../src/client/calls.ts';
import type { ApiKey, Workspace } from '../../../src/tenancy/wire.ts';
import { api } from '../api.ts';
import { FormButton } from '../components/dialog.tsx';
import { Field, Select } from '../components/form.tsx';
import { Page, Section } from '../components/page.tsx';
import { Empty } from '../components/states.tsx';
import { PagedTable } from '../components/table.tsx';
import { Badge, Copyable, Time } from '../components/values.tsx';
import { type LoadingList, useList, useWholeList } from '../queries.ts';
import { useViewer } from '../viewer.ts';
import { LoginCommand } from './welcome.tsx';

type Kind = Body<'POST /v1/api_keys'>['kind'];

const KINDS: [kind: Kind, text: string][] = [
  ['member', 'Member: runs sessions and decides approvals'],
  ['admin', 'Admin: also manages accounts, secrets and keys'],
  ['operator', 'Operator: also manages the server'],
];

export function KeysPage(): ReactNode {
  const viewer = useViewer();
  const keys = useList('GET /v1/api_keys');
  const ofSessions = useList('GET /v1/api_keys', { of_sessions: true });
  const nameOf = (id: string): ReactNode =>
    keys.data?.find((key) => key.id === id)?.name ?? <small className="mono">{id}</small>;
  return (
    <Page
      title="API keys"
      about={
        viewer.kind === 'member'
          ? 'Your own keys, for programs that call Tollgate as you.'
          : 'For people and programs that call Tollgate. A sandbox never holds one.'
      }
      actions={<CreateKey />}
    >
      <Keys label="API keys" list={keys} nameOf={nameOf} />
      {viewer.person && (
        <Section title="The command line gets its own key">
          <LoginCommand />
        </Section>
      )}
      {Boolean(ofSessions.data?.length) && (
        <Section title="Keys that the proxy holds for sessions">
          <Keys label="Keys of sessions" list={ofSessions} nameOf={nameOf} />
        </Section>
      )}
      {viewer.may('listWorkspaces') && <Workspaces />}
    </Page>
  );
}

function Keys({
  label,
  list,
  nameOf,
}: {
  label: string;
  list: LoadingList<ApiKey>;
  nameOf(id: string): ReactNode;
}): ReactNode {
  const viewer = useViewer();
  const showsPeople = viewer.kind !== 'member' && list.data?.some(({ person_id }) => person_id);
  return (
    <PagedTable<ApiKey>
      label={label}
      list={list}
      empty={<Empty icon="key" title="No keys" />}
      columns={{
        Name: ({ name }) => <strong>{name}</strong>,
        Kind: ({ kind }) => <Badge>{kind.replace('_', ' ')}</Badge>,
        ...(showsPeople && { Person: ({ person_email }) => person_email }),
        'Issued by': ({ issued_by }) => issued_by && nameOf(issued_by),
        Created: ({ created_at }) => <Time at={created_at} />,
        ...(list.data?.some(({ expires_at }) => expires_at) && {
          Expires: ({ expires_at }) => <Time at={expires_at} />,
        }),
      }}
      actions={({ id, name, kind }) =>
        (kind !== 'operator' || viewer.kind === 'operator') && (
          <FormButton
            label="Revoke"
            title={`Revoke ${name}?`}
            verb="Revoke"
            look="danger"
            action={({ with_issued }) => api.call('DELETE /v1/api_keys/{id}', { id, with_issued })}
          >
            <p>It stops working at once, and every browser that signed in with it is signed out.</p>
            <IssuedKeys id={id} />
          </FormButton>
        )
      }
    />
  );
}

/** Without a workspace, it is for the viewer's own. */
function CreateKey({ workspace }: { workspace?: Workspace }): ReactNode {
  const viewer = useViewer();
  const mayMakeOperator = viewer.kind === 'operator' && !workspace;
  return (
    <FormButton
      label={workspace ? 'Issue key' : 'Create key'}
      title={workspace && `Issue a key for ${workspace.name}`}
      verb="Create"
      look={workspace ? undefined : 'primary'}
      action={({ name = '', kind = 'member', person_id }) =>
        api.call(
          'POST /v1/api_keys',
          {},
          { name, kind: kind as Kind, person_id, workspace_id: workspace?.id },
        )
      }
      outcome={({ key }) => <ShownOnce text={key} />}
    >
      <Field name="name" label="Name" placeholder="Who or what will use it" required />
      {viewer.kind !== 'member' && (
        <>
          <Select
            name="kind"
            defaultValue="member"
            label="Kind"
            options={KINDS.filter(([kind]) => kind !== 'operator' || mayMakeOperator)}
            required
          />
          <KeyHolder workspace={workspace} />
        </>
      )}
    </FormButton>
  );
}

function KeyHolder({ workspace }: { workspace: Workspace | undefined }): ReactNode {
  const people = useWholeList('GET /v1/people', { workspace_id: workspace?.id }).data ?? [];
  if (people.length === 0) return null;
  return (
    <Select
      name="person_id"
      label="Belongs to"
      hint="A person's key acts as them, and ends when they are removed."
      options={[['', 'Nobody'], ...people.map(({ id, email }): [string, string] => [id, email])]}
    />
  );
}

function IssuedKeys({ id }: { id: string }): ReactNode {
  const issued = useWholeList('GET /v1/api_keys', { issued_by: id }).data ?? [];
  if (issued.length === 0) return null;
  return (
    <Select
      name="with_issued"
      label="The keys that it issued"
      hint={issued.map(({ name }) => name).join(', ')}
      options={[
        ['false', 'Keep them working'],
        ['true', 'Revoke them too'],
      ]}
      required
    />
  );
}

function Workspaces(): ReactNode {
  const create = (
    <FormButton
      label="Create workspace"
      verb="Create"
      action={({ name = '' }) => api.call('POST /v1/workspaces', {}, { name })}
      outcome={({ api_key }) => <ShownOnce text={api_key.key} />}
    >
      <Field
        name="name"
        label="Name"
        hint="It shares nothing with this one. You get its first admin key."
        required
      />
    </FormButton>
  );
  return (
    <Section title="Workspaces" actions={create}>
      <PagedTable
        label="Workspaces"
        list={useList('GET /v1/workspaces')}
        empty={null}
        columns={{
          Name: ({ name }) => <strong>{name}</strong>,
          ID: ({ id }) => <span className="mono">{id}</span>,
          Created: ({ created_at }) => <Time at={created_at} />,
        }}
        actions={(workspace) => <CreateKey workspace={workspace} />}
      />
    </Section>
  );
}

export function ShownOnce({ text, what = 'key' }: { text: string; what?: string }): ReactNode {
  return (
    <>
      <p>Copy the {what} now. It is never shown again.</p>
      <Copyable text={text} />
    </>
  );
}
