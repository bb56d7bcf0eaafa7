import type { ReactNode } from 'react';
import { Link, useLocation, useParams } from 'wouter';
import type { Reply } from '../../../../src/client/calls.ts';
import type { Deployment } from '../../../../src/platform/compute/workloads/wire.ts';
import { api, SERVER_URL, url } from '../../api.ts';
import { ActionButton } from '../../components/action-button.tsx';
import { ConfirmButton, FormButton } from '../../components/dialog.tsx';
import { Field, TextArea, type Values } from '../../components/form.tsx';
import { Page } from '../../components/page.tsx';
import { Empty, Loaded } from '../../components/states.tsx';
import { PagedTable } from '../../components/table.tsx';
import { Code, Status } from '../../components/values.tsx';
import { duration } from '../../format.ts';
import { LIVE, useGet, useList } from '../../queries.ts';
import { Log } from './log.tsx';
import {
  HardwareFields,
  hardwareIn,
  Requests,
  WORKLOAD_AMOUNTS,
  WORKLOAD_COLUMNS,
  WorkloadFacts,
} from './workload.tsx';

export function DeploymentsPage(): ReactNode {
  return (
    <Page title="Deployments" about="Each serves a model behind an OpenAI-style chat API.">
      <PagedTable
        label="Deployments"
        list={useList('GET /v1/deployments', {}, LIVE)}
        empty={
          <Empty icon="deployment" title="No deployments yet">
            Deploy one of the <Link href="/models">models</Link> that a training job made.
          </Empty>
        }
        amounts={WORKLOAD_AMOUNTS}
        columns={{
          Name: ({ id, name, engine }) => (
            <Link className="subject" href={url`/deployments/${id}`}>
              {name} <small>{engine}</small>
            </Link>
          ),
          ...WORKLOAD_COLUMNS,
        }}
      />
    </Page>
  );
}

export function DeployModel({ id }: { id: string }): ReactNode {
  const [, navigate] = useLocation();

  async function deploy({ name = '', engine = '', model_file, ...values }: Values): Promise<void> {
    const deployment = { model: id, name, engine, model_file, gpu: hardwareIn(values) };
    navigate(url`/deployments/${(await api.call('POST /v1/deployments', {}, deployment)).id}`);
  }

  return (
    <FormButton label="Deploy" title="Deploy this model" verb="Deploy" action={deploy}>
      <Field name="name" label="Name" placeholder="support-bot" required />
      <Field
        name="engine"
        label="Engine"
        defaultValue="llama.cpp"
        hint="llama.cpp, vllm, or one that the operator added."
        required
      />
      <Field name="model_file" label="File" hint="Which one to serve, if several fit the engine." />
      <HardwareFields />
    </FormButton>
  );
}

export function DeploymentPage(): ReactNode {
  const { id = '' } = useParams();
  return (
    <Loaded query={useGet('GET /v1/deployments/{id}', { id }, LIVE)}>
      {(deployment) => <DeploymentView deployment={deployment} />}
    </Loaded>
  );
}

function DeploymentView({ deployment }: { deployment: Deployment }): ReactNode {
  const [, navigate] = useLocation();
  const { id, name, status, engine, model, scale_to_zero_window_seconds: idleSeconds } = deployment;
  const isOff = status === 'stopped' || status === 'failed';
  const ask = ({ content }: Values): Promise<Reply<'POST /v1/deployments/{id}/chat/completions'>> =>
    api.call(
      'POST /v1/deployments/{id}/chat/completions',
      { id },
      { messages: [{ role: 'user', content }], max_tokens: 512 },
    );
  const actions = (
    <>
      {!isOff && (
        <FormButton
          label="Try it"
          title={`Ask ${name}`}
          verb="Ask"
          action={ask}
          outcome={(reply) => <Code value={reply.choices?.[0]?.message?.content ?? reply} />}
        >
          <TextArea name="content" label="Message" required />
        </FormButton>
      )}
      <ActionButton action={() => api.call(`POST /v1/deployments/{id}/${isOff ? 'wake' : 'stop'}`, { id })}>
        {isOff ? 'Wake' : 'Stop'}
      </ActionButton>
      <ConfirmButton
        label="Delete"
        subject={name}
        action={() => api.call('DELETE /v1/deployments/{id}', { id }).then(() => navigate('/deployments'))}
      >
        It stops answering. Its model stays.
      </ConfirmButton>
    </>
  );
  return (
    <Page
      title={name}
      parent={['Deployments', '/deployments']}
      badge={<Status of={status} />}
      actions={actions}
    >
      <WorkloadFacts
        of={deployment}
        more={{
          Endpoint: <span className="mono">{SERVER_URL + url`/v1/deployments/${id}/chat/completions`}</span>,
          Model: (
            <Link className="mono" href="/models">
              {model}
            </Link>
          ),
          Engine: engine,
          'Scales to zero': idleSeconds === null ? 'never' : `after ${duration(idleSeconds)} with no call`,
        }}
      />
      {/* Its stream ends when it stops, and it has more to say once it is woken. */}
      <Log key={status} of={deployment} />
      <Requests of={deployment} />
    </Page>
  );
}
