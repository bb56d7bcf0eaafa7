// Notion refuses a code block in any language but these.
const LANGUAGES = (
  'abap,abc,agda,arduino,ascii art,assembly,bash,basic,bnf,c,c#,c++,clojure,coffeescript,coq,css,dart,dhall,diff,' +
  'docker,ebnf,elixir,elm,erlang,f#,flow,fortran,gherkin,glsl,go,graphql,groovy,haskell,hcl,html,idris,java,' +
  'javascript,json,julia,kotlin,latex,less,lisp,livescript,llvm ir,lua,makefile,markdown,markup,matlab,mathematica,' +
  'mermaid,nix,notion formula,objective-c,ocaml,pascal,perl,php,powershell,prolog,protobuf,purescript,python,r,' +
  'racket,reason,ruby,rust,sass,scala,scheme,scss,shell,smalltalk,solidity,sql,swift,toml,typescript,vb.net,' +
  'verilog,vhdl,visual basic,webassembly,xml,yaml'
).split(',');

const ALIASES: Record<string, string[]> = {
  'c#': ['cs', 'csharp'],
  'c++': ['cpp'],
  docker: ['dockerfile'],
  go: ['golang'],
  hcl: ['terraform', 'tf'],
  javascript: ['js', 'jsx', 'mjs'],
  json: ['jsonc', 'jsonl'],
  kotlin: ['kt'],
  latex: ['tex'],
  markdown: ['md'],
  python: ['py'],
  ruby: ['rb'],
  rust: ['rs'],
  shell: ['sh', 'zsh', 'console'],
  typescript: ['ts', 'tsx'],
  yaml: ['yml'],
};

/** Notion's name for the language of a code fence. */
export function languageOf(written = ''): string {
  const whole = written.trim().toLowerCase();
  const [word = ''] = whole.split(/\s/);
  const isMeant = (language: string): boolean =>
    [whole, word].includes(language) || ALIASES[language]?.includes(word) === true;
  return LANGUAGES.find(isMeant) ?? 'plain text';
}
