import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { api } from '../../api.ts';
import { ActionButton } from '../../components/action-button.tsx';
import { onSubmit } from '../../components/form.tsx';
import { Problem } from '../../components/states.tsx';
import { useAction, useDebounced } from '../../queries.ts';

const REACTION_MS = 500;

export function Composer({ id, isRunning }: { id: string; isRunning: boolean }): ReactNode {
  const [prompt, setPrompt] = useState('');
  const run = useAction(() =>
    api.call('POST /v1/sessions/{id}/runs', { id }, { prompt }).then(() => setPrompt('')),
  );
  const canSend = !isRunning && !run.isPending && prompt.trim() !== '';
  // A click just after a run has finished by itself was meant for Stop run.
  const wasRunning = useDebounced(isRunning, REACTION_MS);

  function sendOnEnter(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    if (canSend) run.mutate();
  }

  return (
    <form className="composer" onSubmit={onSubmit(() => run.mutate())}>
      <Problem error={run.error} />
      <textarea
        aria-label="Prompt"
        placeholder="Tell the agent what to do"
        rows={1}
        value={prompt}
        onChange={({ target }) => setPrompt(target.value)}
        onKeyDown={sendOnEnter}
      />
      {isRunning ? (
        <ActionButton action={() => api.call('POST /v1/sessions/{id}/interrupt', { id })}>
          Stop run
        </ActionButton>
      ) : (
        <button type="submit" className="primary" disabled={!canSend || wasRunning}>
          Send
        </button>
      )}
    </form>
  );
}
