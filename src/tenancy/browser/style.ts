/** For the sign-in and Connect Link pages, which load nothing else. */
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f4f5f7, #101216); --card: light-dark(#fff, #1a1d23); --line: light-dark(#d5d9e0, #363b45);
  --text: light-dark(#181b20, #e8eaee); --quiet: light-dark(#59616e, #a0a8b5);
  --accent: light-dark(#1d5bd6, #7fabff); --alarm: light-dark(#b3261e, #ff9d94);
}
* { box-sizing: border-box; }
body { margin: 0; padding: 10vh 1rem 2rem; background: var(--page); color: var(--text); font: 1rem/1.5 system-ui, sans-serif; }
main { max-width: 30rem; margin: auto; padding: 2rem; background: var(--card); border: 1px solid var(--line); border-radius: .75rem; overflow-wrap: anywhere; }
h1 { margin: .25rem 0 1rem; font-size: 1.5rem; line-height: 1.25; }
h2 { margin: 1.5rem 0 1rem; font-size: 1rem; }
h2 + p { margin-top: -.5rem; }
a { color: var(--accent); }
code { font-size: .875em; }
ul { margin-top: -.5rem; padding-left: 1.25rem; }
label { display: block; margin: 1rem 0; font-weight: 600; }
input, select, button { display: block; width: 100%; padding: .625rem .75rem; border-radius: .5rem; font: inherit; }
label.choice { display: flex; gap: .5rem; font-weight: 400; }
label.choice input { width: auto; }
input, select { margin-top: .25rem; border: 1px solid var(--quiet); background: none; color: inherit; font-weight: 400; }
button { border: 0; background: var(--accent); color: var(--card); font-weight: 600; cursor: pointer; }
button + button { margin-top: .75rem; }
button.plain { border: 1px solid var(--quiet); background: none; color: inherit; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
details { margin-top: 1.5rem; padding-top: 1rem; border-top: 1px solid var(--line); }
summary { color: var(--quiet); cursor: pointer; }
.brand { margin: 0; color: var(--quiet); font-size: .8125rem; font-weight: 600; letter-spacing: .06em; text-transform: uppercase; }
.aside { display: block; color: var(--quiet); font-size: .875rem; font-weight: 400; }
.code { font: 600 2rem/1.25 ui-monospace, monospace; letter-spacing: .1em; text-align: center; }
.alert { padding: .75rem 1rem; border: 1px solid var(--alarm); border-radius: .5rem; color: var(--alarm); }
`;
