import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { Page } from '../../components/page.tsx';
import { Loaded } from '../../components/states.tsx';
import { useGet } from '../../queries.ts';
import { ApprovalCard } from './card.tsx';

/** Where the link in an agent's message leads. */
export function ApprovalPage(): ReactNode {
  const query = useGet('GET /v1/approvals/{id}', { id: useParams().id ?? '' });
  return (
    <Page
      title="Approval"
      parent={['Approvals', '/approvals']}
      about="An approved call runs once, with exactly the arguments shown, when the agent repeats it."
    >
      <Loaded query={query}>{(approval) => <ApprovalCard approval={approval} isCopy linksSession />}</Loaded>
    </Page>
  );
}
