import type { ReactNode } from 'react';
import { call, url } from '../api.ts';
import { ConfirmButton, FormButton } from '../components/dialog.tsx';
import { Field, Select } from '../components/form.tsx';
import { Page, Section } from '../components/page.tsx';
import { PagedTable } from '../components/table.tsx';
import { Badge, Copyable, Time } from '../components/values.tsx';
import { useList } from '../queries.ts';
import { useViewer } from '../viewer.ts';

interface Named {
  id: string;
  name: string;
  created_at: string;
}

const KINDS: [kind: string, text: string][] = [
  ['member', 'Member: runs sessions and decides approvals'],
  ['admin', 'Admin: also manages accounts, secrets and keys'],
  ['operator', 'Operator: also manages the server'],
];

export function KeysPage(): ReactNode {
  const viewer = useViewer();
  const mayManage = (kind: string): boolean => kind !== 'operator' || viewer.kind === 'operator';
  const create = (
    <FormButton
      label="Create key"
      verb="Create"
      look="primary"
      action={(values) => call<{ key: string }>('POST', '/v1/api_keys', values)}
      outcome={({ key }) => <ShownOnce text={key} />}
    >
      <Field name="name" label="Name" placeholder="Who or what will use it" required />
      <Select name="kind" label="Kind" options={KINDS.filter(([kind]) => mayManage(kind))} required />
    </FormButton>
  );
  return (
    <Page
      title="API keys"
      about="For people and programs that call Tollgate. A sandbox never holds one."
      actions={create}
    >
      <PagedTable
        label="API keys"
        list={useList<Named & { kind: string }>('/v1/api_keys')}
        empty={null}
        columns={{
          Name: ({ name }) => <strong>{name}</strong>,
          Kind: ({ kind }) => <Badge>{kind}</Badge>,
          Created: ({ created_at }) => <Time at={created_at} />,
        }}
        actions={({ id, name, kind }) =>
          mayManage(kind) && (
            <ConfirmButton
              label="Revoke"
              subject={name}
              action={() => call('DELETE', url`/v1/api_keys/${id}`)}
            >
              It stops working at once, and every browser that signed in with it is signed out.
            </ConfirmButton>
          )
        }
      />
      {viewer.may('listWorkspaces') && <Workspaces />}
    </Page>
  );
}

function Workspaces(): ReactNode {
  const create = (
    <FormButton
      label="Create workspace"
      verb="Create"
      action={(values) => call<{ api_key: { key: string } }>('POST', '/v1/workspaces', values)}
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
        list={useList<Named>('/v1/workspaces')}
        empty={null}
        columns={{
          Name: ({ name }) => <strong>{name}</strong>,
          ID: ({ id }) => <span className="mono">{id}</span>,
          Created: ({ created_at }) => <Time at={created_at} />,
        }}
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
