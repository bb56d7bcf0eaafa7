import type { ReactNode } from 'react';
import { Link, useLocation, useParams } from 'wouter';
import { type JsonObject, jsonIn } from '../../../../src/base/json.ts';
import type { Trigger } from '../../../../src/platform/triggers/wire.ts';
import { api, url } from '../../api.ts';
import { ActionButton } from '../../components/action-button.tsx';
import { ConfirmButton, FormButton } from '../../components/dialog.tsx';
import { TextArea } from '../../components/form.tsx';
import { Facts, Page, Section } from '../../components/page.tsx';
import { Empty, Loaded, Problem } from '../../components/states.tsx';
import { PagedTable } from '../../components/table.tsx';
import { Status, Time } from '../../components/values.tsx';
import { count } from '../../format.ts';
import { LIVE, useGet, useList } from '../../queries.ts';
import { EditTrigger } from './form.tsx';
import { causeOf } from './list.tsx';

export function TriggerPage(): ReactNode {
  const { id = '' } = useParams();
  return (
    <Loaded query={useGet('GET /v1/triggers/{id}', { id }, LIVE)}>
      {(trigger) => <TriggerView trigger={trigger} />}
    </Loaded>
  );
}

function TriggerView({ trigger }: { trigger: Trigger }): ReactNode {
  const [, navigate] = useLocation();
  const { id, name, status, environment_id, trigger_config } = trigger;
  const environment = useGet('GET /v1/environments/{id}', { id: environment_id });
  const actions = (
    <>
      <ActionButton
        action={() => api.call(`POST /v1/triggers/{id}/${status === 'paused' ? 'resume' : 'pause'}`, { id })}
      >
        {status === 'paused' ? 'Resume' : 'Pause'}
      </ActionButton>
      <EditTrigger trigger={trigger} />
      <ConfirmButton
        label="Delete"
        subject={name}
        action={() => api.call('DELETE /v1/triggers/{id}', { id }).then(() => navigate('/triggers'))}
      >
        Its history and the runs that are waiting are deleted. Those in progress go on.
      </ConfirmButton>
    </>
  );
  return (
    <Page title={name} parent={['Triggers', '/triggers']} badge={<Status of={status} />} actions={actions}>
      <Problem error={trigger.error} />
      <div className="card padded">
        <Facts
          of={{
            'Fires on': (
              <span className="mono">
                {causeOf(trigger)} {trigger_config && JSON.stringify(trigger_config)}
              </span>
            ),
            'Made by': trigger.person_email,
            Next: trigger.next_tick_at && <Time at={trigger.next_tick_at} />,
            'Last checked': trigger.last_polled_at && <Time at={trigger.last_polled_at} />,
            Environment: environment.error ? (
              environment_id
            ) : (
              <Link href={url`/environments/${environment_id}`}>
                {environment.data?.name ?? environment_id}
              </Link>
            ),
            Limits: `${count(trigger.max_concurrent_runs, 'run')} at once, ${trigger.max_runs_per_hour} an hour`,
            Prompt: <span className="lines">{trigger.prompt}</span>,
          }}
        />
      </div>
      <Firings id={id} isScheduled={trigger.cron !== null} />
    </Page>
  );
}

function Firings({ id, isScheduled }: { id: string; isScheduled: boolean }): ReactNode {
  const fire = isScheduled ? (
    <ActionButton action={() => api.call('POST /v1/triggers/{id}/firings', { id })}>Run now</ActionButton>
  ) : (
    <FormButton
      label="Try an event"
      verb="Run"
      action={({ data = '' }) =>
        api.call('POST /v1/triggers/{id}/firings', { id }, { data: (jsonIn(data) ?? data) as JsonObject })
      }
    >
      <TextArea
        name="data"
        label="The event, as JSON"
        placeholder='{"title": "It crashes"}'
        hint="This starts a real run."
        required
      />
    </FormButton>
  );
  return (
    <Section title="History" actions={fire}>
      <PagedTable
        label="History"
        list={useList('GET /v1/triggers/{id}/firings', { id }, LIVE)}
        empty={
          <Empty icon="trigger" title="It has not fired yet">
            Each time that it does is listed here, with its session.
          </Empty>
        }
        columns={{
          Fired: ({ created_at }) => <Time at={created_at} />,
          Status: ({ status, run_status, error }) => (
            <span>
              <Status of={run_status ?? status} /> <small>{error?.message}</small>
            </span>
          ),
          Session: ({ session_id }) =>
            session_id && (
              <Link className="mono" href={url`/sessions/${session_id}`}>
                {session_id}
              </Link>
            ),
        }}
        actions={({ id: firing_id, status }) =>
          status === 'started' && (
            <ActionButton action={() => api.call('POST /v1/triggers/{id}/firings', { id }, { firing_id })}>
              Run again
            </ActionButton>
          )
        }
      />
    </Section>
  );
}
