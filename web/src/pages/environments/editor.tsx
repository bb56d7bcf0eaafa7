import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useLocation, useParams } from 'wouter';
import { jsonIn } from '../../../../src/base/json.ts';
import type { Params } from '../../../../src/client/calls.ts';
import type { Environment } from '../../../../src/platform/environments/routes.ts';
import { api, url } from '../../api.ts';
import { conflictingVersion } from '../../components/conflict.tsx';
import { ConfirmButton } from '../../components/dialog.tsx';
import { Page } from '../../components/page.tsx';
import { Empty, Loaded, Problem } from '../../components/states.tsx';
import { toast } from '../../components/toast.tsx';
import { Badge, Code } from '../../components/values.tsx';
import { STEADY, useAction, useDebounced, useGet, useWholeList } from '../../queries.ts';
import { useViewer } from '../../viewer.ts';
import { NewSession } from '../sessions/new-session.tsx';
import { GrantsView } from './grants.tsx';
import { McpUrl } from './mcp-url.tsx';
import { TEMPLATE, tomlFile, toToml } from './toml.ts';
import { TomlInput } from './toml-input.tsx';

const PARENT: [string, string] = ['Environments', '/environments'];

export function NewEnvironmentPage(): ReactNode {
  if (useViewer().may('saveEnvironment')) return <Editor />;
  return (
    <Page title="New environment" parent={PARENT}>
      <Empty icon="secret" title="Only an admin can create an environment">
        Ask one, or sign in with an admin's key.
      </Empty>
    </Page>
  );
}

export function EnvironmentPage(): ReactNode {
  const mayEdit = useViewer().may('saveEnvironment');
  return (
    <Loaded query={useGet('GET /v1/environments/{id}', { id: useParams().id ?? '' })}>
      {(saved) =>
        mayEdit ? (
          <Editor saved={saved} />
        ) : (
          <Page
            title={saved.name}
            parent={PARENT}
            badge={<Badge>v{saved.version}</Badge>}
            actions={<NewSession environment={saved} />}
          >
            <McpUrl of={saved} />
            <Code value={toToml(saved)} />
          </Page>
        )
      }
    </Loaded>
  );
}

interface Draft {
  text: string;
  /** The saved version that it was begun from, or 0 for none. */
  base: number;
}

/** An edit outlasts leaving the page, as connecting an account does. */
function useDraft(key: string): [Draft | null, (draft: Draft | null) => void] {
  const [draft, setDraft] = useState(
    () => (jsonIn(sessionStorage.getItem(key) ?? '') ?? null) as Draft | null,
  );
  return [
    draft,
    (edited) => {
      setDraft(edited);
      if (edited === null) sessionStorage.removeItem(key);
      else sessionStorage.setItem(key, JSON.stringify(edited));
    },
  ];
}

function Editor({ saved }: { saved?: Environment }): ReactNode {
  const [, navigate] = useLocation();
  const [draft, setDraft] = useDraft(`tollgate-draft-${saved?.id ?? 'new'}`);
  const { text, base } = draft ?? { text: saved ? toToml(saved) : TEMPLATE, base: saved?.version ?? 0 };
  const settled = useDebounced(text);
  const preview = useQuery({
    queryKey: ['preview', settled],
    queryFn: ({ signal }) => api.call('POST /v1/environments/preview', {}, tomlFile(settled), { signal }),
    gcTime: 0,
    ...STEADY,
  });
  const save = useAction(async (over: Params<'POST /v1/environments'>) => {
    const { id, name, version } = await api.call('POST /v1/environments', over, tomlFile(text));
    setDraft(null);
    toast(`Saved ${name} as version ${version}.`);
    navigate(url`/environments/${id}`);
  });
  const environments = useWholeList('GET /v1/environments').data;
  const namesake = environments?.find(
    ({ id, name }) => name === preview.data?.grants?.name && id !== saved?.id,
  );

  const conflicting = conflictingVersion(save.error);

  const actions = (
    <>
      {draft !== null && (
        <button
          type="button"
          onClick={() => {
            setDraft(null);
            save.reset();
          }}
        >
          Discard changes
        </button>
      )}
      {saved && draft === null && (
        <>
          <ConfirmButton
            label="Delete"
            subject={saved.name}
            dependentsOf={['GET /v1/environments/{id}/dependents', { id: saved.id }]}
            action={() =>
              api.call('DELETE /v1/environments/{id}', { id: saved.id }).then(() => navigate(PARENT[1]))
            }
          >
            Its sessions carry on, but no new one can start from it.
          </ConfirmButton>
          <NewSession environment={saved} />
        </>
      )}
      {(!saved || draft !== null) && (
        <button
          type="button"
          className="primary"
          disabled={save.isPending}
          onClick={() => save.mutate({ base_version: base, base_id: saved?.id })}
        >
          Save
        </button>
      )}
    </>
  );
  return (
    <Page
      title={saved?.name ?? 'New environment'}
      parent={PARENT}
      badge={saved && <Badge>v{saved.version}</Badge>}
      about="Saving makes a new version, and keeps no comments. A session keeps the version that it began with."
      actions={actions}
    >
      <Problem error={save.error} />
      {conflicting !== undefined && (
        <div className="row end">
          <button type="button" className="danger" onClick={() => save.mutate({ base_version: conflicting })}>
            Replace version {conflicting} with mine
          </button>
        </div>
      )}
      {saved && base !== saved.version && save.isIdle && (
        <p className="notice warn">
          Version {saved.version} was saved after you began this edit of version {base}. Save shows the
          difference first.
        </p>
      )}
      {namesake && save.isIdle && (
        <p className="notice warn">
          There is already an environment named {namesake.name}. Save shows the difference first.
        </p>
      )}
      {saved && <McpUrl of={saved} />}
      <div className="columns">
        <TomlInput
          text={text}
          problem={preview.data?.problem}
          onChange={(edited) => {
            setDraft({ text: edited, base });
            if (!save.isPending) save.reset();
          }}
        />
        <div className="stack">
          <Loaded query={preview}>{({ grants }) => <GrantsView grants={grants} />}</Loaded>
        </div>
      </div>
    </Page>
  );
}
