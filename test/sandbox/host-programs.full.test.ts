import { expect, test } from 'vitest';
import { startHost } from '../support/hosts.ts';
import { caddy, chromium, java, maven, python } from '../support/programs/debian.ts';
import { startTollgate } from '../support/server.ts';

// Debian's own programs, from the machine's /usr, with no option that a user would not give outside a sandbox.
// They are not shown the proxy variables, so each finds the proxy as a program that ignores those does.

async function setUp(respond) {
  const site = await startHost('site.example', respond);
  const tollgate = await startTollgate({ hosts: [site] });
  const session = await tollgate.newSession({ network: { allow: ['site.example'] } });
  async function run(script) {
    const { exit_code, stdout, stderr } = await session.sh(
      `set -e; unset {HTTP,HTTPS}_PROXY {http,https}_proxy\n${script}`,
    );
    expect(exit_code, stdout + stderr).toBe(0);
    return stdout;
  }
  return { site, run };
}

test('Java makes random numbers and speaks TLS through the proxy, and Maven downloads', async () => {
  const parent = '<groupId>a</groupId><artifactId>parent</artifactId><version>1</version>';
  const pom = (body) =>
    `<project><modelVersion>4.0.0</modelVersion>${body}<packaging>pom</packaging></project>`;
  const { site, run } = await setUp(({ url }, response) =>
    response
      .writeHead(url.endsWith('.sha1') || url.endsWith('.md5') ? 404 : 200)
      .end(url === '/' ? 'hello' : pom(parent)),
  );
  const repository =
    '<repositories><repository><id>central</id><url>https://site.example/m2</url></repository></repositories>';
  const printed = await run(`
    echo 'class A { public static void main(String[] words) throws Exception {
      System.out.println(java.util.UUID.randomUUID().version());
      new java.net.URL("https://site.example/").openStream().transferTo(System.out);
    } }' > A.java
    ${java()} -XX:TieredStopAtLevel=1 A.java
    echo '${pom(`<parent>${parent}</parent><artifactId>child</artifactId>${repository}`)}' > pom.xml
    ${maven()} --batch-mode --quiet validate`);
  expect(printed).toMatch(/^4\nhello/);
  expect(site.requests.map(({ url }) => url)).toContain('/m2/a/parent/1/parent-1.pom');
});

test('Chromium opens a page through the proxy, and has fonts to draw it with', async () => {
  const page =
    '<span>text</span><script>document.write("width " + document.querySelector("span").offsetWidth)</script>';
  const { run } = await setUp((_request, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end(page),
  );
  expect(await run(`${chromium()} --headless --dump-dom https://site.example/`)).toMatch(/width [1-9]/);
});

test("a Go program with a bare Transport, Caddy's reverse proxy, reaches a host", async () => {
  const { run } = await setUp();
  const printed = await run(`
    ${caddy()} reverse-proxy --from :8000 --to https://site.example --change-host-header >&2 &
    until curl -s localhost:8000; do kill -0 $!; sleep 0.05; done`);
  expect(printed).toBe('ok');
});

test('the tables of services, protocols, media types and systems are there, and no private file is', async () => {
  const { run } = await setUp();
  const printed = await run(`
    ${python()} -c 'import mimetypes, socket; print(socket.getservbyname("https"), socket.getprotobyname("tcp"), mimetypes.guess_type("a.odt")[0])'
    . /etc/os-release; echo $ID
    ls /etc/{shadow,environment,pip.conf,npmrc,machine-id,maven/settings.xml,apt} 2>/dev/null || true`);
  expect(printed).toMatch(/^443 6 application\/vnd.oasis.opendocument.text\n\w+\n$/);
});
