import type { ReactNode } from 'react';
import { api } from '../../api.ts';
import { ActionButton } from '../../components/action-button.tsx';
import { Section } from '../../components/page.tsx';
import { PagedTable } from '../../components/table.tsx';
import { Time } from '../../components/values.tsx';
import { bytes } from '../../format.ts';
import { useList } from '../../queries.ts';
import { useViewer } from '../../viewer.ts';

export function SetupResults(): ReactNode {
  const results = useList('GET /v1/setup_results');
  const mayClear = useViewer().may('clearSetupResults');
  if (!results.data?.length) return null;
  return (
    <Section
      title="Setups that new sessions start from"
      actions={
        mayClear && <ActionButton action={() => api.call('DELETE /v1/setup_results')}>Clear all</ActionButton>
      }
    >
      <PagedTable
        label="Setups"
        list={results}
        empty={null}
        columns={{
          Environment: ({ environment_name }) => environment_name,
          Kind: ({ kind }) => kind,
          Disk: ({ disk_bytes }) => bytes(disk_bytes),
          Made: ({ created_at }) => <Time at={created_at} />,
          Used: ({ used_at }) => <Time at={used_at} />,
        }}
      />
    </Section>
  );
}
