import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Upload } from '../../../../src/client/calls.ts';
import type { Dataset } from '../../../../src/platform/compute/artifacts/datasets.ts';
import type { Model } from '../../../../src/platform/compute/artifacts/models.ts';
import { api, url } from '../../api.ts';
import { ConfirmButton, FormButton } from '../../components/dialog.tsx';
import { Field } from '../../components/form.tsx';
import { Page, Section } from '../../components/page.tsx';
import { Empty } from '../../components/states.tsx';
import { PagedTable } from '../../components/table.tsx';
import { Time } from '../../components/values.tsx';
import { bytes, number } from '../../format.ts';
import { useList } from '../../queries.ts';
import { DeployModel } from './deployments.tsx';

const SHARED_COLUMNS = {
  Size: ({ size_bytes }: Dataset | Model) => bytes(size_bytes),
  Created: ({ created_at }: Dataset | Model) => <Time at={created_at} />,
};

export function ArtifactsPage(): ReactNode {
  const upload = (
    <FormButton
      label="Upload dataset"
      verb="Upload"
      action={(_, form) => api.call('POST /v1/datasets', {}, new Upload(new FormData(form)))}
    >
      <Field name="name" label="Name" required />
      <Field name="file" label="File" type="file" hint="JSONL: one JSON object on each line." required />
    </FormButton>
  );
  return (
    <Page title="Models and data" about="What training jobs write, and what they read.">
      <Section title="Models">
        <PagedTable
          label="Models"
          list={useList('GET /v1/models')}
          empty={
            <Empty icon="data" title="No models yet">
              A <Link href="/jobs">training job</Link> makes one.
            </Empty>
          }
          columns={{
            Name: ({ id, name, training_job_id }) => (
              <Link className="subject" href={url`/jobs/${training_job_id}`}>
                {name} <small className="mono">{id}</small>
              </Link>
            ),
            Files: ({ num_files }) => number(num_files),
            ...SHARED_COLUMNS,
          }}
          actions={(model) => (
            <>
              <DeployModel id={model.id} />
              <Delete artifact={model} />
            </>
          )}
        />
      </Section>
      <Section title="Datasets" actions={upload}>
        <PagedTable
          label="Datasets"
          list={useList('GET /v1/datasets')}
          empty={
            <Empty icon="data" title="No datasets yet">
              Upload a JSONL file for a job to train on.
            </Empty>
          }
          columns={{
            Name: ({ id, name }) => (
              <strong>
                {name} <small className="mono">{id}</small>
              </strong>
            ),
            Rows: ({ num_rows }) => number(num_rows),
            ...SHARED_COLUMNS,
          }}
          actions={(dataset) => <Delete artifact={dataset} />}
        />
      </Section>
    </Page>
  );
}

function Delete({ artifact: { id, name, object } }: { artifact: Dataset | Model }): ReactNode {
  return (
    <ConfirmButton
      label="Delete"
      subject={name}
      action={() => api.call(`DELETE /v1/${object}s/{id}`, { id })}
    >
      Its files are deleted for good.
    </ConfirmButton>
  );
}
