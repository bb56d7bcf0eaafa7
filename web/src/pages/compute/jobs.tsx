import type { ReactNode } from 'react';
import { Link, useLocation, useParams } from 'wouter';
import { api, url } from '../../api.ts';
import { ConfirmButton, FormButton } from '../../components/dialog.tsx';
import { Field, Select, TextArea, type Values } from '../../components/form.tsx';
import { Page } from '../../components/page.tsx';
import { Empty, Loaded } from '../../components/states.tsx';
import { PagedTable } from '../../components/table.tsx';
import { Status } from '../../components/values.tsx';
import { postOnce } from '../../post-once.ts';
import { LIVE, useGet, useList, useWholeList } from '../../queries.ts';
import { DeployModel } from './deployments.tsx';
import { Log } from './log.tsx';
import {
  HardwareFields,
  hardwareIn,
  Requests,
  WORKLOAD_AMOUNTS,
  WORKLOAD_COLUMNS,
  WorkloadFacts,
} from './workload.tsx';

export function JobsPage(): ReactNode {
  return (
    <Page
      title="Training jobs"
      about="Each runs a script in a sandbox of its own, and keeps what it writes as a model."
      actions={<NewJob />}
    >
      <PagedTable
        label="Training jobs"
        list={useList('GET /v1/training_jobs', {}, LIVE)}
        empty={
          <Empty icon="job" title="No jobs yet">
            Start one here, or let an agent: set <code>veri = true</code> under <code>[tools]</code> in its
            environment.
          </Empty>
        }
        amounts={WORKLOAD_AMOUNTS}
        columns={{
          Job: ({ id, output_name }) => (
            <Link className="subject" href={url`/jobs/${id}`}>
              {output_name}
            </Link>
          ),
          ...WORKLOAD_COLUMNS,
        }}
      />
    </Page>
  );
}

function NewJob(): ReactNode {
  const [, navigate] = useLocation();
  const datasets = useWholeList('GET /v1/datasets').data ?? [];

  async function start({ entrypoint = '', dataset_id, output_name, ...values }: Values): Promise<void> {
    const job = { script: { entrypoint }, dataset_id, output_name, gpu: hardwareIn(values) };
    navigate(url`/jobs/${(await postOnce('POST /v1/training_jobs', job)).id}`);
  }

  return (
    <FormButton label="New job" verb="Start" look="primary" action={start}>
      <TextArea
        name="entrypoint"
        label="Script"
        className="mono"
        spellCheck={false}
        hint="Shell commands. What they write to $VERI_OUTPUT_DIR becomes the model."
        required
      />
      <Select
        name="dataset_id"
        label="Dataset"
        options={[['', 'None'], ...datasets.map(({ id, name }): [string, string] => [id, name])]}
      />
      <Field name="output_name" label="Name of the model" />
      <HardwareFields />
    </FormButton>
  );
}

export function JobPage(): ReactNode {
  const { id = '' } = useParams();
  const cancel = (
    <ConfirmButton
      label="Stop"
      subject="this job"
      action={() => api.call('POST /v1/training_jobs/{id}/cancel', { id })}
    >
      It is cancelled, and what it has written is discarded.
    </ConfirmButton>
  );
  return (
    <Loaded query={useGet('GET /v1/training_jobs/{id}', { id }, LIVE)}>
      {(job) => (
        <Page
          title={job.output_name}
          parent={['Training jobs', '/jobs']}
          badge={<Status of={job.status} />}
          actions={job.ended_at ? job.model_id && <DeployModel id={job.model_id} /> : cancel}
        >
          <WorkloadFacts
            of={job}
            more={{
              Script: <span className="mono lines">{job.entrypoint}</span>,
              Dataset: job.dataset_id && <span className="mono">{job.dataset_id}</span>,
              Model: job.model_id && (
                <Link className="mono" href="/models">
                  {job.model_id}
                </Link>
              ),
            }}
          />
          <Log of={job} />
          <Requests of={job} />
        </Page>
      )}
    </Loaded>
  );
}
