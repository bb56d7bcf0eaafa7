import type { ReactNode } from 'react';
import type { SecretInfo } from '../../../src/platform/secrets/routes.ts';
import { api } from '../api.ts';
import { BaseVersion, baseVersionIn } from '../components/conflict.tsx';
import { ConfirmButton, FormButton } from '../components/dialog.tsx';
import { Field, type Values } from '../components/form.tsx';
import { Page } from '../components/page.tsx';
import { Empty } from '../components/states.tsx';
import { PagedTable } from '../components/table.tsx';
import { Time } from '../components/values.tsx';
import { splitList } from '../format.ts';
import { useList } from '../queries.ts';

export function SecretsPage(): ReactNode {
  return (
    <Page
      title="Secrets"
      about="A sandbox gets a placeholder. The gate swaps in the real value, and only on the hosts listed here."
      actions={<AddSecret look="primary" />}
    >
      <PagedTable
        label="Secrets"
        list={useList('GET /v1/secrets')}
        empty={
          <Empty icon="secret" title="No secrets yet">
            Begin with your model's key, such as <code>ANTHROPIC_API_KEY</code>.
          </Empty>
        }
        columns={{
          Name: ({ name }) => <strong className="mono">{name}</strong>,
          'Sent only to': ({ bindings }) => <Bindings of={bindings} />,
          Updated: ({ updated_at }) => <Time at={updated_at} />,
        }}
        actions={({ id, name, version }) => (
          <>
            <FormButton
              label="Rotate"
              title={`Rotate ${name}`}
              verb="Rotate"
              isVersioned
              action={(values) => save({ ...values, name })}
            >
              <BaseVersion of={version} />
              <Field
                name="value"
                label="New value"
                type="password"
                hint="Running sessions use it at once. Its hosts stay as they are."
                required
              />
            </FormButton>
            <ConfirmButton
              label="Delete"
              subject={name}
              dependentsOf={['GET /v1/secrets/{id}/dependents', { id }]}
              action={() => api.call('DELETE /v1/secrets/{id}', { id })}
            >
              Its placeholders stop working at once, also in running sessions.
            </ConfirmButton>
          </>
        )}
      />
    </Page>
  );
}

export function AddSecret({ name, look }: { name?: string; look?: 'primary' }): ReactNode {
  return (
    <FormButton label="Add secret" verb="Save" look={look} isVersioned action={save}>
      <Field
        name="name"
        label="Name"
        defaultValue={name}
        placeholder="ANTHROPIC_API_KEY"
        hint="The variable that holds its placeholder."
        required
      />
      <Field
        name="value"
        label="Value"
        type="password"
        hint="Stored encrypted, and never shown again."
        required
      />
      <Field
        name="hosts"
        label="Hosts"
        placeholder="api.example.com/v1"
        hint="Where it may be sent, separated by commas. The usual names for Anthropic, OpenAI and GitHub keys need none."
      />
      <Field
        name="header"
        label="Header"
        placeholder="authorization"
        hint="The header that carries it to those hosts."
      />
    </FormButton>
  );
}

export function Bindings({ of }: { of: SecretInfo['bindings'] }): ReactNode {
  if (of.length === 0) return <span className="quiet">No host</span>;
  const lines = of.map(({ methods = [], host, path = '', header }) =>
    `${methods.join('/')} ${host}${path} ${header ? `(${header})` : ''}`.trim(),
  );
  return <span className="mono lines">{lines.join('\n')}</span>;
}

async function save(values: Values): Promise<unknown> {
  const { name = '', value = '', hosts, header } = values;
  if (header && !hosts)
    throw new Error('A header has no effect without hosts. Add some, or clear the header.');
  const bindings = splitList(hosts).map((address) => {
    const [host = '', path] = address.replace(/^https:\/\//, '').split(/(\/.*)/);
    return { host, path, header };
  });
  return api.call(
    'POST /v1/secrets',
    {},
    {
      name: name.trim(),
      value,
      bindings: hosts ? bindings : undefined,
      base_version: baseVersionIn(values),
    },
  );
}
