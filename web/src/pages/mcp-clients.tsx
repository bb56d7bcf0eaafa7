import type { ReactNode } from 'react';
import type { Item } from '../../../src/client/calls.ts';
import { api } from '../api.ts';
import { ConfirmButton } from '../components/dialog.tsx';
import { Page, Section } from '../components/page.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { PagedTable, Table } from '../components/table.tsx';
import { Badge, Copyable, Time } from '../components/values.tsx';
import { useList, useWholeList } from '../queries.ts';

export function McpClientsPage(): ReactNode {
  const clients = useList('GET /v1/mcp_clients');
  return (
    <Page
      title="MCP clients"
      about="Programs such as Claude, ChatGPT and Cursor that use an environment's tools from outside a sandbox."
    >
      <PagedTable<Item<'GET /v1/mcp_clients'>>
        label="Connected clients"
        list={clients}
        empty={
          <Empty icon="client" title="No client is connected">
            Paste one of the URLs below into a client. It sends you here to allow it.
          </Empty>
        }
        columns={{
          Name: ({ name }) => <strong>{name}</strong>,
          'Published by': ({ published_by }) => published_by ?? <Badge tone="warn">unverified</Badge>,
          Environment: ({ environment_name }) => environment_name,
          ...(clients.data?.some(({ person_id }) => person_id) && {
            Person: ({ person_email }) => person_email,
          }),
          Connected: ({ created_at }) => <Time at={created_at} />,
          Active: ({ active_at }) => <Time at={active_at} />,
        }}
        actions={({ id, name }) => (
          <ConfirmButton
            label="Revoke"
            subject={name}
            action={() => api.call('DELETE /v1/mcp_clients/{id}', { id })}
          >
            It stops working at once. To work again, it must be allowed again.
          </ConfirmButton>
        )}
      />
      <Section title="URLs to paste">
        <Urls />
      </Section>
    </Page>
  );
}

function Urls(): ReactNode {
  return (
    <Loaded query={useWholeList('GET /v1/environments')}>
      {(all) => {
        const environments = all.filter(({ mcp_url }) => mcp_url);
        if (environments.length === 0) return <p className="quiet">No saved environment has tools yet.</p>;
        return (
          <Table
            label="URLs to paste"
            items={environments}
            columns={{
              Environment: ({ name }) => <strong>{name}</strong>,
              URL: ({ mcp_url }) => mcp_url && <Copyable text={mcp_url} />,
            }}
          />
        );
      }}
    </Loaded>
  );
}
