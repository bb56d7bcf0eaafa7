import { type ReactNode, useState } from 'react';
import { Link, useLocation } from 'wouter';
import { Upload } from '../../../../src/client/calls.ts';
import type { ReportedImport } from '../../../../src/engine/imports/wire.ts';
import { api, url } from '../../api.ts';
import { ConfirmButton, FormButton } from '../../components/dialog.tsx';
import { Field, Select, type Values } from '../../components/form.tsx';
import { Choice, Section } from '../../components/page.tsx';
import { Code } from '../../components/values.tsx';
import { count } from '../../format.ts';
import { useGet, useWholeList } from '../../queries.ts';

const SOURCES = { openapi_url: 'OpenAPI URL', file: 'OpenAPI file', mcp_url: 'MCP server' };
const AUTHS: [value: string, text: string][] = [
  ['', 'As it says itself'],
  ['none', 'None'],
  ['bearer', 'Bearer token'],
  ['basic', 'User name and password'],
  ['header', 'Key in a header'],
  ['query', 'Key in the query'],
];

export function ImportToolkit(): ReactNode {
  const [source, setSource] = useState<keyof typeof SOURCES>('openapi_url');
  const [auth, setAuth] = useState('');
  const outcome = (made: ReportedImport): ReactNode => (
    <>
      <p>
        Imported <Link href={url`/integrations/${made.slug}`}>{made.name}</Link> with{' '}
        {count(made.tools_count, 'tool')}.
      </p>
      <Report of={made} />
    </>
  );
  return (
    <FormButton label="Import toolkit" verb="Import" action={importToolkit} outcome={outcome}>
      <Choice label="Source" options={SOURCES} value={source} onChange={setSource} />
      {source === 'file' ? (
        <Field
          key="file"
          name="file"
          label="Description"
          type="file"
          hint="OpenAPI 2, 3.0 or 3.1, in JSON or YAML."
          required
        />
      ) : (
        <Field
          name={source}
          label="Address"
          type="url"
          placeholder={
            source === 'mcp_url' ? 'https://mcp.example.com/mcp' : 'https://example.com/openapi.json'
          }
          required
        />
      )}
      <Field
        name="slug"
        label="Slug"
        hint="Begins the name of each tool. A toolkit that was imported under it is updated."
      />
      {source !== 'mcp_url' && (
        <Field
          name="base_url"
          label="The API's address"
          type="url"
          hint="If the description gives none, or the wrong one."
        />
      )}
      <Select
        name="auth"
        label="Credential"
        options={AUTHS}
        value={auth}
        onChange={({ target }) => setAuth(target.value)}
      />
      {['header', 'query'].includes(auth) && (
        <Field name="key_name" label="The key's name" placeholder="X-API-Key" required />
      )}
    </FormButton>
  );
}

function importToolkit(values: Values, form: HTMLFormElement): Promise<ReportedImport> {
  const file = new FormData(form).get('file');
  return file instanceof Blob
    ? api.call('POST /v1/toolkits/upload', values, new Upload(file))
    : api.call('POST /v1/toolkits', {}, values);
}

/** Shows nothing for a built-in toolkit. */
export function ImportDetails({ slug }: { slug: string }): ReactNode {
  const [, navigate] = useLocation();
  const isImported = useWholeList('GET /v1/toolkits').data?.some((each) => each.slug === slug) ?? false;
  const { data: imported } = useGet('GET /v1/toolkits/{slug}', { slug }, { enabled: isImported });
  if (!imported) return null;
  const actions = (
    <>
      {imported.kind === 'mcp' && (
        <FormButton
          label="List its tools again"
          verb="List"
          action={({ mcp_url }) => api.call('POST /v1/toolkits', {}, { slug, mcp_url })}
        >
          <Field
            name="mcp_url"
            label="Address"
            type="url"
            defaultValue={imported.url ?? ''}
            hint="With its query, if it had one."
            required
          />
        </FormButton>
      )}
      <ConfirmButton
        label="Delete"
        subject={imported.name}
        dependentsOf={['GET /v1/toolkits/{slug}/dependents', { slug }]}
        action={() => api.call('DELETE /v1/toolkits/{slug}', { slug }).then(() => navigate('/integrations'))}
      >
        Its tools, accounts and OAuth apps are deleted.
      </ConfirmButton>
    </>
  );
  return (
    <Section title="Import" actions={actions}>
      <p className="quiet">From {imported.url ?? 'an uploaded file'}.</p>
      <Report of={imported} />
    </Section>
  );
}

function Report({ of: { status, notes, skipped } }: { of: ReportedImport }): ReactNode {
  const lines = [...notes, ...skipped.map(({ operation, reason }) => `Skipped ${operation}: ${reason}`)];
  return (
    <>
      {status === 'needs_account' && (
        <p className="notice warn">
          This server lists its tools only to an account. Connect one, then list its tools again.
        </p>
      )}
      {lines.length > 0 && <Code value={lines.join('\n')} />}
    </>
  );
}
