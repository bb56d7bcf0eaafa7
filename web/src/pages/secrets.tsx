import { type ReactNode, useState } from 'react';
import type { SecretInfo } from '../../../src/platform/secrets/routes.ts';
import { api } from '../api.ts';
import { BaseVersion, baseVersionIn } from '../components/conflict.tsx';
import { ConfirmButton, FormButton } from '../components/dialog.tsx';
import { Field, Select, type Values } from '../components/form.tsx';
import { Page } from '../components/page.tsx';
import { Empty } from '../components/states.tsx';
import { PagedTable } from '../components/table.tsx';
import { Time } from '../components/values.tsx';
import { splitList } from '../format.ts';
import { useList } from '../queries.ts';

const PLACES: [string, string][] = [
  ['header', 'A header'],
  ['query', 'A query parameter'],
  ['path', 'The path, right after the address above'],
];

export function SecretsPage(): ReactNode {
  return (
    <Page
      title="Secrets"
      about="A sandbox gets a placeholder. The gate swaps in the real value, and only on the hosts listed here."
      actions={
        <>
          <AddAwsCredentials />
          <AddSecret look="primary" />
        </>
      }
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
        actions={({ id, name, version, bindings }) => (
          <>
            <FormButton
              label="Rotate"
              title={`Rotate ${name}`}
              verb="Rotate"
              isVersioned
              action={(values) => save({ ...values, name })}
            >
              <BaseVersion of={version} />
              {bindings.some(({ aws }) => aws) ? (
                <AwsFields />
              ) : (
                <Field
                  name="value"
                  label="New value"
                  type="password"
                  hint="Running sessions use it at once. Its hosts stay as they are."
                  required
                />
              )}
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
  const [place, setPlace] = useState('header');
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
      <Select
        name="place"
        label="Sent in"
        options={PLACES}
        onChange={({ target }) => setPlace(target.value)}
        value={place}
      />
      {place === 'header' && (
        <Field
          name="header"
          label="Header"
          placeholder="authorization"
          hint="The header that carries it to those hosts."
        />
      )}
      {place === 'query' && (
        <Field
          name="query"
          label="Parameter"
          placeholder="key"
          hint="The query parameter whose whole value it is."
          required
        />
      )}
    </FormButton>
  );
}

function AddAwsCredentials(): ReactNode {
  return (
    <FormButton label="Add AWS credentials" verb="Save" isVersioned action={save}>
      <Field
        name="name"
        label="Name"
        placeholder="AWS"
        hint="An environment that lists it gets placeholders in the usual AWS variables."
        required
      />
      <AwsFields />
      <Field
        name="hosts"
        label="Hosts"
        placeholder="bedrock-runtime.us-east-1.amazonaws.com"
        hint="Whose requests the gate signs, separated by commas."
        required
      />
      <Field name="services" label="Services" placeholder="bedrock, s3" hint="Any, if empty." />
      <Field name="regions" label="Regions" placeholder="us-east-1" hint="Any, if empty." />
    </FormButton>
  );
}

function AwsFields(): ReactNode {
  return (
    <>
      <Field name="access_key_id" label="Access key id" required />
      <Field name="secret_access_key" label="Secret access key" type="password" required />
      <Field
        name="session_token"
        label="Session token"
        type="password"
        hint="Only temporary credentials have one."
      />
    </>
  );
}

export function Bindings({ of }: { of: SecretInfo['bindings'] }): ReactNode {
  if (of.length === 0) return <span className="quiet">No host</span>;
  const lines = of.map((binding) => {
    const { methods = [], host, path = '' } = binding;
    const place = placeOf(binding);
    return `${methods.join('/')} ${host}${path} ${place ? `(${place})` : ''}`.trim();
  });
  return <span className="mono lines">{lines.join('\n')}</span>;
}

function placeOf({ header, query, in_path, aws }: SecretInfo['bindings'][number]): string | undefined {
  if (query) return `?${query}=`;
  if (in_path) return 'next in the path';
  if (!aws) return header;
  return ['AWS signature', aws.services, aws.regions, aws.allow_minting && 'may mint credentials']
    .flat()
    .filter(Boolean)
    .join(', ');
}

async function save(values: Values): Promise<unknown> {
  const { name = '', value, hosts, header, query, place, services, regions } = values;
  const { access_key_id, secret_access_key = '', session_token } = values;
  const in_path = place === 'path' || undefined;
  if ((header ?? query ?? in_path) && !hosts) {
    throw new Error('A header, a parameter or the path has no effect without hosts. Add some.');
  }
  const aws = access_key_id ? { access_key_id, secret_access_key, session_token } : undefined;
  const limits = aws && {
    services: services ? splitList(services) : undefined,
    regions: regions ? splitList(regions) : undefined,
  };
  const bindings = splitList(hosts).map((address) => {
    const [host = '', path] = address.replace(/^https:\/\//, '').split(/(\/.*)/);
    return { host, path, header, query, in_path, aws: limits };
  });
  return api.call(
    'POST /v1/secrets',
    {},
    {
      name: name.trim(),
      value,
      aws,
      bindings: hosts ? bindings : undefined,
      base_version: baseVersionIn(values),
    },
  );
}
