import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Body } from '../../../../src/client/calls.ts';
import type { Deployment, Job } from '../../../../src/platform/compute/workloads/wire.ts';
import { url } from '../../api.ts';
import { Field, numberOf, Select, type Values } from '../../components/form.tsx';
import { Facts, Section } from '../../components/page.tsx';
import { Loaded, Problem } from '../../components/states.tsx';
import { Status, Time } from '../../components/values.tsx';
import { duration, usd } from '../../format.ts';
import { useGet } from '../../queries.ts';
import { EgressLog } from '../sessions/egress.tsx';

// What jobs and deployments have in common.

type Workload = Job | Deployment;

export const WORKLOAD_AMOUNTS = ['Cost', 'Created'];

export const WORKLOAD_COLUMNS = {
  Status: ({ status }: Workload) => <Status of={status} />,
  Hardware: hardwareOf,
  Cost: ({ cost_usd }: Workload) => usd(cost_usd),
  Created: ({ created_at }: Workload) => <Time at={created_at} />,
};

export function WorkloadFacts({ of, more }: { of: Workload; more: Record<string, ReactNode> }): ReactNode {
  return (
    <>
      <Problem error={of.failure_message ? { message: of.failure_message } : null} />
      <div className="card padded">
        <Facts
          of={{
            ...more,
            Hardware: hardwareOf(of),
            Cost: `${usd(of.cost_usd)} for ${duration(of.billed_seconds)}, at ${usd(of.usd_per_hour)} an hour`,
            'Launched by': of.session_id && (
              <Link className="mono" href={url`/sessions/${of.session_id}`}>
                {of.session_id}
              </Link>
            ),
            Created: <Time at={of.created_at} />,
          }}
        />
      </div>
    </>
  );
}

export function Requests({ of }: { of: Workload }): ReactNode {
  // Its last requests are recorded a moment after it has ended, so the list is always kept fresh.
  return (
    <Section title="Egress log">
      <EgressLog of={of} isOver={false} />
    </Section>
  );
}

export function HardwareFields(): ReactNode {
  return (
    <Loaded query={useGet('GET /v1/gpu/catalog')}>
      {({ catalog }) => (
        <>
          <Select
            name="gpu_type"
            label="Hardware"
            options={catalog.map(({ gpu_type }) => [gpu_type, gpu_type])}
            required
          />
          {catalog.length > 1 && (
            <Field name="gpu_count" label="GPUs" type="number" min={1} placeholder="1" />
          )}
        </>
      )}
    </Loaded>
  );
}

export function hardwareIn({ gpu_type, gpu_count }: Values): Body<'POST /v1/training_jobs'>['gpu'] {
  // Until the catalog has loaded the type is missing, which the server then says.
  return { gpu_type: gpu_type as string, gpu_count: numberOf(gpu_count) };
}

function hardwareOf({ gpu }: Workload): string {
  return gpu.gpu_count > 1 ? `${gpu.gpu_count} × ${gpu.gpu_type}` : gpu.gpu_type;
}
