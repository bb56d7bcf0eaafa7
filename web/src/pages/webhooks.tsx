import type { ReactNode } from 'react';
import { Link, useLocation, useParams } from 'wouter';
import type { Webhook } from '../../../src/webhooks/wire.ts';
import { api, url } from '../api.ts';
import { ActionButton } from '../components/action-button.tsx';
import { ConfirmButton, FormButton } from '../components/dialog.tsx';
import { Field } from '../components/form.tsx';
import { Facts, Page, Section } from '../components/page.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { PagedTable } from '../components/table.tsx';
import { Status, Time } from '../components/values.tsx';
import { splitList } from '../format.ts';
import { LIVE, useGet, useList } from '../queries.ts';
import { ShownOnce } from './keys.tsx';

const showSecret = ({ secret = '' }: Webhook): ReactNode => <ShownOnce what="signing secret" text={secret} />;

export function WebhooksPage(): ReactNode {
  const add = (
    <FormButton
      label="Add webhook"
      verb="Add"
      look="primary"
      action={({ url = '', events }) =>
        api.call('POST /v1/webhooks', {}, { url, events: events ? splitList(events) : undefined })
      }
      outcome={showSecret}
    >
      <Field name="url" label="URL" type="url" placeholder="https://example.com/tollgate" required />
      <Field
        name="events"
        label="Events"
        placeholder="run.finished, approval.*"
        hint="Separated by commas. Without any, it gets them all."
      />
    </FormButton>
  );
  return (
    <Page title="Webhooks" about="The workspace's events, signed and sent to your own servers." actions={add}>
      <PagedTable
        label="Webhooks"
        list={useList('GET /v1/webhooks')}
        empty={
          <Empty icon="webhook" title="No webhooks yet">
            Add one to hear when a run finishes, a call waits for approval or a job ends.
          </Empty>
        }
        columns={{
          URL: (webhook) => (
            <Link className="subject" href={url`/webhooks/${webhook.id}`}>
              {webhook.url}
            </Link>
          ),
          Events: ({ events }) => eventsIn(events),
          Added: ({ created_at }) => <Time at={created_at} />,
        }}
      />
    </Page>
  );
}

export function WebhookPage(): ReactNode {
  const [, navigate] = useLocation();
  const { id = '' } = useParams();
  const actions = (
    <>
      <FormButton
        label="Rotate secret"
        verb="Rotate"
        action={() => api.call('POST /v1/webhooks/{id}/rotate_secret', { id })}
        outcome={showSecret}
      >
        <p>For a day, the old secret signs too.</p>
      </FormButton>
      <ConfirmButton
        label="Delete"
        subject="this webhook"
        action={() => api.call('DELETE /v1/webhooks/{id}', { id }).then(() => navigate('/webhooks'))}
      >
        Deliveries that have not arrived are dropped.
      </ConfirmButton>
    </>
  );
  return (
    <Loaded query={useGet('GET /v1/webhooks/{id}', { id })}>
      {(webhook) => (
        <Page title={new URL(webhook.url).host} parent={['Webhooks', '/webhooks']} actions={actions}>
          <div className="card padded">
            <Facts
              of={{
                URL: <span className="mono">{webhook.url}</span>,
                Events: eventsIn(webhook.events),
                Format: webhook.format,
              }}
            />
          </div>
          <Deliveries id={id} />
        </Page>
      )}
    </Loaded>
  );
}

function Deliveries({ id }: { id: string }): ReactNode {
  return (
    <Section title="Deliveries">
      <PagedTable
        label="Deliveries"
        list={useList('GET /v1/webhooks/{id}/deliveries', { id }, LIVE)}
        empty={
          <Empty icon="webhook" title="Nothing has been sent">
            Each event is listed here, with its attempts.
          </Empty>
        }
        columns={{
          Event: ({ type }) => <strong className="mono">{type}</strong>,
          Status: ({ status, attempts }) => (
            <span>
              <Status of={status} /> <small>{attempts.at(-1)?.error}</small>
            </span>
          ),
          Attempts: ({ attempts }) => attempts.length,
          Time: ({ created_at }) => <Time at={created_at} />,
        }}
        actions={({ id: delivery_id }) => (
          <ActionButton
            action={() =>
              api.call('POST /v1/webhooks/{id}/deliveries/{delivery_id}/replay', { id, delivery_id })
            }
          >
            Send again
          </ActionButton>
        )}
      />
    </Section>
  );
}

function eventsIn(events: string[]): string {
  return events.includes('*') ? 'all' : events.join(', ');
}
