import type { ReactNode } from 'react';
import { spellOutHidden } from '../../../../src/base/hidden-characters.ts';
import { api } from '../../api.ts';
import { FormButton } from '../../components/dialog.tsx';
import { Field, Select, TextArea } from '../../components/form.tsx';
import { LIVE, useGet } from '../../queries.ts';

export function PullRequestButton({ id }: { id: string }): ReactNode {
  const repositories = useGet('GET /v1/sessions/{id}/environment', { id }).data?.repositories ?? [];
  return (
    <FormButton
      label="Open a pull request"
      verb="Push and open"
      action={({ title, body, base, repository }) =>
        api.call('POST /v1/sessions/{id}/pull_request', { id }, { title, body, base, repository })
      }
      outcome={({ is_new, number, url }) => (
        <p>
          {is_new ? 'Opened' : 'Updated'} <PullRequestLink url={url}>pull request {number}</PullRequestLink>.
        </p>
      )}
    >
      <p>This pushes the agent's work, committed or not. If a pull request is open already, it is updated.</p>
      {repositories.length > 1 && (
        <Select
          label="Repository"
          name="repository"
          required
          options={repositories.map(({ url }) => [url, url])}
        />
      )}
      <Field label="Title" name="title" hint="The first commit's subject, if empty" />
      <TextArea label="Description" name="body" hint="A list of the commits, if empty" />
      <Field label="Merge into" name="base" hint="The branch that was cloned, if empty" />
    </FormButton>
  );
}

/** Nothing until the session has pushed a branch. */
export function Branches({ id, isOver }: { id: string; isOver: boolean }): ReactNode {
  const branches = useGet('GET /v1/sessions/{id}/branches', { id }, isOver ? {} : LIVE).data?.data ?? [];
  if (branches.length === 0) return null;
  return (
    <section className="card padded stack" aria-label="Branches">
      <h2>Branches</h2>
      {branches.map(({ repository, name, pull_request_url }) => (
        <div key={`${repository} ${name}`}>
          <div className="mono lines">{spellOutHidden(name)}</div>
          <small>
            {repository}{' '}
            {pull_request_url && <PullRequestLink url={pull_request_url}>Pull request</PullRequestLink>}
          </small>
        </div>
      ))}
    </section>
  );
}

function PullRequestLink({ url, children }: { url: string; children: ReactNode }): ReactNode {
  return (
    <a href={url} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}
