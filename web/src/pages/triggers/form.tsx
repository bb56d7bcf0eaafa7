import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import type { Body } from '../../../../src/client/calls.ts';
import type { Trigger } from '../../../../src/platform/triggers/wire.ts';
import { api, url } from '../../api.ts';
import { AsFirstSeen, BaseVersion, baseVersionIn } from '../../components/conflict.tsx';
import { FormButton } from '../../components/dialog.tsx';
import { Field, numberOf, Select, TextArea, type Values } from '../../components/form.tsx';
import { argumentsOf, SchemaFields } from '../../components/schema-fields.tsx';
import { Problem } from '../../components/states.tsx';
import { useWholeList } from '../../queries.ts';
import { AllowanceFields, allowanceOf, EnvironmentField } from '../sessions/new-session.tsx';
import { AccountField, WatchedAccountField } from './account-field.tsx';

export function NewTrigger(): ReactNode {
  const [, navigate] = useLocation();
  const [slug, setSlug] = useState('');
  const { data: types = [], error } = useWholeList('GET /api/v3.1/triggers_types');
  const type = types.find((each) => each.slug === slug);
  const causes = types.map(({ slug, name, toolkit }): [string, string] => [slug, `${toolkit.name}: ${name}`]);

  async function create(values: Values): Promise<void> {
    const event = type && {
      trigger_slug: slug,
      trigger_config: argumentsOf(type.config, values),
    };
    const { id } = await api.call(
      'POST /v1/triggers',
      {},
      {
        name: values.name ?? '',
        ...changesIn(values),
        ...event,
      },
    );
    navigate(url`/triggers/${id}`);
  }

  return (
    <FormButton label="Create trigger" verb="Create" look="primary" action={create}>
      <Problem error={error} />
      <Field name="name" label="Name" placeholder="triage-issues" required />
      <Select
        label="Fires on"
        options={[['schedule', 'A schedule'], ...causes]}
        value={slug || 'schedule'}
        hint={type?.description}
        onChange={({ target }) => setSlug(target.value)}
        required
      />
      {type ? <SchemaFields key={slug} schema={type.config} /> : <ScheduleFields />}
      {type && <AccountField key={type.toolkit.slug} toolkit={type.toolkit} />}
      <RunFields fields={Object.keys(type?.payload.properties ?? {})} />
    </FormButton>
  );
}

export function EditTrigger({ trigger }: { trigger: Trigger }): ReactNode {
  return (
    <FormButton
      label="Edit"
      title={`Edit ${trigger.name}`}
      verb="Save"
      isVersioned
      action={(values) =>
        api.call(
          'PATCH /v1/triggers/{id}',
          { id: trigger.id },
          {
            ...changesIn(values),
            base_version: baseVersionIn(values),
            tool_call_cap: numberOf(values.tool_call_cap) ?? null,
          },
        )
      }
    >
      <AsFirstSeen value={trigger}>
        {(seen) => (
          <>
            <BaseVersion of={seen.version} />
            {seen.cron ? <ScheduleFields of={seen} /> : <WatchedAccountField of={seen} />}
            <RunFields of={seen} fields={[]} />
          </>
        )}
      </AsFirstSeen>
    </FormButton>
  );
}

function ScheduleFields({ of }: { of?: Trigger }): ReactNode {
  return (
    <>
      <Field
        name="cron"
        label="Schedule"
        defaultValue={of?.cron ?? ''}
        placeholder="0 9 * * 1-5"
        hint="As in cron: minute, hour, day, month and day of the week."
        required
      />
      <Field
        name="timezone"
        label="Time zone"
        defaultValue={of?.timezone ?? Intl.DateTimeFormat().resolvedOptions().timeZone}
        required
      />
    </>
  );
}

/** `fields` are those of the event. */
function RunFields({ of, fields }: { of?: Trigger; fields: string[] }): ReactNode {
  const hint =
    fields.length > 0 && `It can name the event's fields: ${fields.map((field) => `{{${field}}}`).join(' ')}`;
  return (
    <>
      <EnvironmentField chosen={of?.environment_id} />
      <TextArea name="prompt" label="Prompt" defaultValue={of?.prompt} hint={hint} required />
      <details>
        <summary>Limits</summary>
        <div className="stack">
          <Field
            name="max_concurrent_runs"
            label="Runs at once"
            type="number"
            min={1}
            defaultValue={of?.max_concurrent_runs}
          />
          <Field
            name="max_runs_per_hour"
            label="Runs an hour"
            type="number"
            min={1}
            defaultValue={of?.max_runs_per_hour}
          />
          <AllowanceFields of={of} />
        </div>
      </details>
    </>
  );
}

function changesIn(values: Values): Omit<Body<'POST /v1/triggers'>, 'name'> {
  // With no environment to choose from it is missing, which the server then says.
  const environment_id = values.environment_id as string;
  const { account, prompt = '', cron, timezone, max_concurrent_runs, max_runs_per_hour } = values;
  return {
    ...{ environment_id, account, prompt, cron, timezone, ...allowanceOf(values) },
    max_concurrent_runs: numberOf(max_concurrent_runs),
    max_runs_per_hour: numberOf(max_runs_per_hour),
  };
}
