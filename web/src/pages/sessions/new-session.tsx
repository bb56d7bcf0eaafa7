import { type ReactNode, useState } from 'react';
import { Link, useLocation } from 'wouter';
import type { Environment } from '../../../../src/platform/environments/routes.ts';
import type { Allowance } from '../../../../src/platform/sessions/cost/allowance.ts';
import type { Trigger } from '../../../../src/platform/triggers/wire.ts';
import { api, url } from '../../api.ts';
import { FormButton } from '../../components/dialog.tsx';
import { Field, numberOf, Select, type Values } from '../../components/form.tsx';
import { Loaded } from '../../components/states.tsx';
import { useWholeList } from '../../queries.ts';

/** Starts from the version that was on the page, so that a later save cannot change what the session gets. */
export function NewSession({
  environment,
  look = 'primary',
}: {
  environment?: Environment;
  look?: 'primary' | null;
}): ReactNode {
  const [, navigate] = useLocation();

  async function start({ environment_id, ...values }: Values): Promise<void> {
    if (!environment_id) throw new Error('A session needs an environment. Create one first.');
    const { id } = await api.call(
      'POST /v1/sessions',
      {},
      {
        environment_id,
        environment_version: numberOf(values.environment_version),
        ...allowanceOf(values),
      },
    );
    navigate(url`/sessions/${id}`);
  }

  return (
    <FormButton label="New session" verb="Start" look={look ?? undefined} action={start}>
      {environment ? (
        <>
          <input type="hidden" name="environment_id" value={environment.id} />
          <SeenVersion of={environment} />
        </>
      ) : (
        <EnvironmentField />
      )}
      <AllowanceFields />
    </FormButton>
  );
}

/** It stays as it was when the environment was chosen, however the page behind the dialog is refreshed. */
function SeenVersion({ of }: { of: Environment }): ReactNode {
  const [version] = useState(of.version);
  return <input type="hidden" name="environment_version" value={version} />;
}

export function EnvironmentField({ chosen }: { chosen?: string | undefined }): ReactNode {
  const list = useWholeList('GET /v1/environments');
  const [pickedId, pick] = useState(chosen);
  const picked = list.data?.find(({ id }, _at, all) => id === pickedId || all.length === 1);
  return (
    <Loaded query={list}>
      {(environments) =>
        environments.length === 0 ? (
          <p className="notice warn">
            <span>
              This workspace has no <Link href="/environments">environment</Link> yet.
            </span>
          </p>
        ) : (
          <>
            <Select
              name="environment_id"
              label="Environment"
              defaultValue={chosen}
              options={environments.map(({ id, name }) => [id, name])}
              hint={
                chosen && !environments.some(({ id }) => id === chosen) && 'The one that it had was deleted.'
              }
              onChange={({ target }) => pick(target.value)}
              required
            />
            {picked && <SeenVersion key={picked.id} of={picked} />}
          </>
        )
      }
    </Loaded>
  );
}

export function AllowanceFields({
  of,
}: {
  of?: Pick<Trigger, 'tool_call_cap' | 'budget_usd'> | undefined;
}): ReactNode {
  return (
    <>
      <Field
        name="tool_call_cap"
        label="Cap on tool calls"
        type="number"
        min={0}
        defaultValue={of?.tool_call_cap ?? undefined}
        hint="The session pauses when it gets there. Only an operator may raise it past an admin's or the server's."
      />
      <Field
        name="budget_usd"
        label="Budget in dollars"
        type="number"
        min={0}
        step="any"
        defaultValue={of?.budget_usd ?? undefined}
        hint="For sandbox time. Once it is spent, no new run starts."
      />
    </>
  );
}

export function allowanceOf({ tool_call_cap, budget_usd }: Values): Allowance {
  return { tool_call_cap: numberOf(tool_call_cap), budget_usd: numberOf(budget_usd) ?? null };
}
