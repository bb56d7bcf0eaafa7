import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { Router } from 'wouter';
import { ROUTING } from './address.ts';
import { App } from './app.tsx';
import { ignoreDoubleClicks } from './double-clicks.ts';
import { queryClient } from './queries.ts';
import './styles/index.css';

// A Connect Link comes back with a query, which says nothing that the account's own status does not.
history.replaceState(null, '', location.pathname + location.hash);
ignoreDoubleClicks();

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <Router {...ROUTING}>
        <App />
      </Router>
    </QueryClientProvider>
  </StrictMode>,
);
