import { type ReactNode, useState } from 'react';
import { Upload } from '../../../../src/client/calls.ts';
import type { ReportedImport } from '../../../../src/engine/imports/wire.ts';
import { api } from '../../api.ts';
import { FormButton } from '../../components/dialog.tsx';
import { Field, Select, TextArea, type Values } from '../../components/form.tsx';
import { Choice } from '../../components/page.tsx';
import { splitList } from '../../format.ts';
import { ImportOutcome } from './import-details.tsx';
import { zipFolder } from './zip-folder.ts';

const KINDS = { openapi: 'OpenAPI', graphql: 'GraphQL', mcp: 'MCP server' };

type Kind = keyof typeof KINDS;

const AUTHS: [value: string, text: string][] = [
  ['', 'As it says itself'],
  ['none', 'None'],
  ['bearer', 'Bearer token'],
  ['basic', 'User name and password'],
  ['header', 'Key in a header'],
  ['query', 'Key in the query'],
];

const FOLDER_INPUT = { webkitdirectory: '' };

/** The fields of each source, by the name of its button. */
const SOURCES: Record<Kind, Record<string, ReactNode>> = {
  openapi: {
    URL: (
      <>
        <Address name="openapi_url" example="https://example.com/openapi.json" />
        <DescriptionFields />
      </>
    ),
    'File or archive': (
      <>
        <Field
          name="file"
          label="Description"
          type="file"
          hint="OpenAPI 2, 3.0 or 3.1, in JSON or YAML. If it is in several files, a zip or tar archive of them."
          required
        />
        <DescriptionFields />
      </>
    ),
    Folder: (
      <>
        <Field
          name="file"
          label="Folder"
          type="file"
          hint="Its JSON, YAML and Markdown files are sent, except hidden ones."
          required
          {...FOLDER_INPUT}
        />
        <DescriptionFields />
      </>
    ),
  },
  graphql: {
    Endpoint: (
      <>
        <Address name="graphql_url" example="https://api.example.com/graphql" />
        <Credential />
      </>
    ),
    'Schema file': (
      <>
        <Field name="file" label="Schema" type="file" hint="SDL, or the JSON of an introspection." required />
        <Address name="base_url" label="Endpoint" example="https://api.example.com/graphql" />
        <Credential />
      </>
    ),
  },
  mcp: {
    URL: (
      <>
        <Address name="mcp_url" example="https://mcp.example.com/mcp" />
        <Credential />
      </>
    ),
    Package: (
      <>
        <Field
          name="mcp_package"
          label="Package"
          placeholder="tavily-mcp@0.2.22"
          hint="From npm. It is pinned by its hash, and runs only in a sandbox."
          required
        />
        <PackageFields>
          <Field name="bin" label="Program" hint="If the package has several." />
        </PackageFields>
      </>
    ),
    Snippet: (
      <>
        <TextArea
          name="mcp_servers"
          label="Snippet"
          className="mono"
          rows={7}
          spellCheck={false}
          placeholder={'{ "mcpServers": { … } }'}
          hint="From the server's README. A key in it is not kept: connect an account afterwards."
          required
        />
        <PackageFields>
          <Field name="server_name" label="Server" hint="If the snippet has several." />
        </PackageFields>
      </>
    ),
    Command: (
      <>
        <Field
          name="mcp_command"
          label="Command"
          hint="For a server in Python or Go: its name under [mcp_servers.commands] in tollgate.toml."
          required
        />
        <PackageFields />
      </>
    ),
  },
};

export function ImportToolkit(): ReactNode {
  return (
    <FormButton
      label="Import toolkit"
      verb="Import"
      action={importToolkit}
      outcome={(made) => <ImportOutcome of={made} />}
    >
      <Source />
    </FormButton>
  );
}

function Source(): ReactNode {
  const [kind, setKind] = useState<Kind>('openapi');
  const [chosen, setChosen] = useState('');
  const names = Object.keys(SOURCES[kind]);
  const source = names.includes(chosen) ? chosen : String(names[0]);
  const options = Object.fromEntries(names.map((name) => [name, name]));
  return (
    <>
      <Choice label="Kind" options={KINDS} value={kind} onChange={setKind} />
      <Choice label="Source" options={options} value={source} onChange={setChosen} />
      <div key={kind + source} className="stack">
        {SOURCES[kind][source]}
      </div>
    </>
  );
}

function Address({
  name,
  label = 'Address',
  example,
}: {
  name: string;
  label?: string;
  example: string;
}): ReactNode {
  return <Field name={name} label={label} type="url" placeholder={example} required />;
}

/** The slug, and the options that few imports need. */
function SlugAndMore({ children }: { children?: ReactNode }): ReactNode {
  return (
    <>
      <Field
        name="slug"
        label="Slug"
        hint="Begins the name of each tool. An import that has it is updated, and keeps the options that you leave empty."
      />
      <details>
        <summary>More options</summary>
        <div className="stack">
          {children}
          <label className="row">
            <input type="checkbox" name="reset_options" value="true" /> Forget the earlier import's options
          </label>
        </div>
      </details>
    </>
  );
}

function DescriptionFields(): ReactNode {
  return (
    <>
      <Field
        name="base_url"
        label="The API's address"
        type="url"
        hint="If the description gives none, or the wrong one."
      />
      <Credential>
        <Field
          name="other_origins"
          label="Other origins"
          placeholder="https://upload.example.com"
          hint="For operations that have a host of their own. Each gets the API's credential."
        />
        <Field
          name="entry"
          label="Root file"
          hint="Its path, if a folder or an archive has several descriptions."
        />
      </Credential>
    </>
  );
}

function Credential({ children }: { children?: ReactNode }): ReactNode {
  const [auth, setAuth] = useState('');
  return (
    <>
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
      {auth === 'header' && <Field name="key_prefix" label="What goes before the key" placeholder="Token" />}
      <SlugAndMore>{children}</SlugAndMore>
    </>
  );
}

function PackageFields({ children }: { children?: ReactNode }): ReactNode {
  return (
    <>
      <Field
        name="hosts"
        label="Hosts"
        placeholder="api.tavily.com"
        hint="All that it may reach, separated by commas. A server with a key needs them, and the key goes nowhere else."
      />
      <Field
        name="key_variable"
        label="The key's variable"
        placeholder="TAVILY_API_KEY"
        hint="Its name only. The server gets a placeholder there, and never the key."
      />
      <SlugAndMore>
        {children}
        <Field name="key_header" label="The key's header" hint="If it is not Authorization or X-API-Key." />
        <TextArea name="args" label="Arguments" rows={2} spellCheck={false} hint="One a line." />
        <TextArea
          name="variables"
          label="Variables"
          rows={2}
          spellCheck={false}
          hint="NAME=VALUE, one a line. None may hold a credential."
        />
      </SlugAndMore>
    </>
  );
}

async function importToolkit(
  { hosts, args, variables, ...values }: Values,
  form: HTMLFormElement,
): Promise<ReportedImport> {
  const input = form.querySelector<HTMLInputElement>('[type=file]');
  const files = Array.from(input?.files ?? []);
  const description = input?.webkitdirectory ? await zipFolder(files) : files[0];
  if (description) return api.call('POST /v1/toolkits/upload', values, new Upload(description));
  const lists = {
    hosts: hosts === undefined ? undefined : splitList(hosts),
    args: linesOf(args),
    variables:
      variables === undefined ? undefined : Object.fromEntries(linesOf(variables)?.map(variableIn) ?? []),
  };
  return api.call('POST /v1/toolkits', {}, { ...values, ...lists });
}

function linesOf(text: string | undefined): string[] | undefined {
  return text?.split('\n').flatMap((line) => line.trim() || []);
}

function variableIn(line: string, at: number): [string, string] {
  const [, name, value] = /^(\w+)\s*=\s*(.*)$/.exec(line) ?? [];
  if (name !== undefined && value !== undefined) return [name, value];
  throw new Error(`Variable ${at + 1} is not NAME=VALUE. Write it as in REGION=eu.`);
}
