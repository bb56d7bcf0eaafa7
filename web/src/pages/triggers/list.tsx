import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Trigger } from '../../../../src/platform/triggers/wire.ts';
import { url } from '../../api.ts';
import { Page } from '../../components/page.tsx';
import { Empty } from '../../components/states.tsx';
import { PagedTable } from '../../components/table.tsx';
import { Status, Time } from '../../components/values.tsx';
import { LIVE, useList } from '../../queries.ts';
import { NewTrigger } from './form.tsx';

export function TriggersPage(): ReactNode {
  return (
    <Page
      title="Triggers"
      about="Start an agent, in a session of its own, for each event in an app or on a schedule."
      actions={<NewTrigger />}
    >
      <PagedTable
        label="Triggers"
        list={useList('GET /v1/triggers', {}, LIVE)}
        empty={
          <Empty icon="trigger" title="No triggers yet">
            Triage each new issue, say, or post a digest every morning.
          </Empty>
        }
        columns={{
          Name: ({ id, name }) => (
            <Link className="subject" href={url`/triggers/${id}`}>
              {name}
            </Link>
          ),
          'Fires on': (trigger) => <span className="mono">{causeOf(trigger)}</span>,
          Status: ({ status, error }) => (
            <span>
              <Status of={status} /> <small>{error?.message}</small>
            </span>
          ),
          Person: ({ person_email }) => person_email,
          Created: ({ created_at }) => <Time at={created_at} />,
        }}
      />
    </Page>
  );
}

export function causeOf({ trigger_slug, cron, timezone }: Trigger): string {
  return trigger_slug ?? `${cron} (${timezone ?? 'UTC'})`;
}
