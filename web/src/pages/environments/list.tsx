import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Environment } from '../../../../src/platform/environments/routes.ts';
import { url } from '../../api.ts';
import { Page } from '../../components/page.tsx';
import { Empty } from '../../components/states.tsx';
import { PagedTable } from '../../components/table.tsx';
import { Time } from '../../components/values.tsx';
import { useList } from '../../queries.ts';
import { useViewer } from '../../viewer.ts';
import { NewSession } from '../sessions/new-session.tsx';
import { SetupResults } from './setup-results.tsx';

export function EnvironmentsPage(): ReactNode {
  const mayCreate = useViewer().may('saveEnvironment');
  return (
    <Page
      title="Environments"
      about="The recipe for a session. An agent gets what its environment lists, and nothing else."
      actions={
        mayCreate && (
          <Link className="button primary" href="/environments/new">
            Create environment
          </Link>
        )
      }
    >
      <PagedTable
        label="Environments"
        list={useList('GET /v1/environments')}
        empty={
          <Empty icon="environment" title="No environments yet">
            {mayCreate ? 'Create one, and see what it grants as you type.' : 'Ask an admin to create one.'}
          </Empty>
        }
        columns={{
          Name: ({ id, name, version }) => (
            <Link className="subject" href={url`/environments/${id}`}>
              {name} <small>v{version}</small>
            </Link>
          ),
          Harness: ({ config }) => config.harness,
          Toolkits: toolkitsOf,
          Updated: ({ updated_at }) => <Time at={updated_at} />,
        }}
        actions={(environment) => <NewSession environment={environment} look={null} />}
      />
      <SetupResults />
    </Page>
  );
}

function toolkitsOf({ config }: Environment): string {
  if (!config.tools?.composio) return 'none';
  const { toolkits = {} } = config.tools.composio;
  const { enable, disable } = Array.isArray(toolkits) ? { enable: toolkits, disable: [] } : toolkits;
  if (enable) return enable.join(', ') || 'none';
  return disable?.length ? `all but ${disable.join(', ')}` : 'all';
}
